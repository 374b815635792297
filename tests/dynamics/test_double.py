import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.dynamics.double import Bearing, DoublePendulum, Link, joint_positions
from pendweb.records import Refusal
from tests.dynamics import lagrangian

links = st.builds(
    lambda mass, length, centre, spread: Link(mass, length, centre * length, mass * (spread * length) ** 2),
    st.floats(0.05, 2),
    st.floats(0.1, 1),
    st.floats(0.2, 1),
    st.floats(0, 0.5),
)
bearings = st.builds(Bearing, st.floats(0, 1e-3), st.floats(0, 1e-3))
pendulums = st.builds(DoublePendulum, links, links, bearings, bearings, st.floats(0, 0.01))
states = st.tuples(st.floats(-7, 7), st.floats(-7, 7), st.floats(-15, 15), st.floats(-15, 15))


@given(pendulums, states)
def test_the_balance_of_forces_and_lagranges_equations_give_the_same_accelerations(pendulum, state):
    expected = lagrangian.accelerations(pendulum, state)
    assert pendulum.balance.rates(0, state)[2:] == approx(expected, rel=1e-11, abs=1e-10)


@given(pendulums, states)
def test_the_joint_forces_turn_each_link_about_its_centre_as_lagrange_says(pendulum, state):
    upper, lower = pendulum.upper, pendulum.lower
    at_pivot, at_elbow = map(np.array, pendulum.joint_forces_n(state))
    across1, across2 = ([math.cos(angle), math.sin(angle)] for angle in state[:2])
    friction1, friction2 = pendulum.pivot.moment_n_m(state[2]), pendulum.elbow.moment_n_m(state[3] - state[2])
    moment1 = -(upper.centre_m * at_pivot + (upper.length_m - upper.centre_m) * at_elbow) @ across1
    moment2 = -lower.centre_m * at_elbow @ across2
    expected = lagrangian.accelerations(pendulum, state) * [upper.inertia_kg_m2, lower.inertia_kg_m2]
    assert [moment1 + friction1 - friction2, moment2 + friction2] == approx(expected, abs=1e-9)


def test_at_rest_each_joint_carries_the_weight_below_it():
    pendulum = DoublePendulum(Link.uniform_bar(1, 0.3), Link.point_mass(2, 0.2), gravity_m_s2=10)
    assert np.array(pendulum.joint_forces_n((0, 0, 0, 0))) == approx(np.array([[0, 30], [0, 20]]))


@given(pendulums, states)
def test_the_energy_is_that_of_the_two_centres_and_the_two_spins(pendulum, state):
    upper, lower, velocities = pendulum.upper, pendulum.lower, np.array(state[2:])
    kinetic = velocities @ lagrangian.mass_matrix(pendulum, state[:2]) @ velocities / 2
    rise1 = upper.centre_m + joint_positions(*state[:2], upper.centre_m, 0)[0].y
    rise2 = upper.length_m + lower.centre_m + joint_positions(*state[:2], upper.length_m, lower.centre_m)[1].y
    potential = pendulum.gravity_m_s2 * (upper.mass_kg * rise1 + lower.mass_kg * rise2)
    assert pendulum.energy_j(state) == approx(kinetic + potential, abs=1e-10)


def test_the_published_rig_has_its_published_mode_periods():
    assert lagrangian.PUBLISHED_RIG.balance.mode_periods_s() == approx((1.1003, 0.4968), abs=5e-5)


def test_equal_point_masses_have_the_textbook_modes():
    pendulum = DoublePendulum(Link.point_mass(1, 1), Link.point_mass(1, 1), gravity_m_s2=1)
    expected = [math.tau / math.sqrt(2 + sign * math.sqrt(2)) for sign in (-1, 1)]
    assert pendulum.balance.mode_periods_s() == approx(expected)


def test_an_ensemble_moves_as_its_members_do_alone():
    masses, angles, bar = np.array([0.1, 0.2, 0.3]), np.array([1.0, 2.0, 3.0]), Link.uniform_bar(0.1, 0.2)

    def rates(mass, angle):
        pendulum = DoublePendulum(bar.resized(mass, 2 * mass), bar, Bearing(1e-3, 1e-3), drag_kg_m=0.01)
        return pendulum.balance.rates(0, (angle, -angle, angle, 2 * angle))

    assert np.transpose(rates(masses, angles)) == approx(np.array(list(map(rates, masses.tolist(), angles.tolist()))))


def test_a_resized_bar_is_still_a_uniform_bar():
    assert Link.uniform_bar(1, 1).resized(3, 0.5).inertia_kg_m2 == approx(3 * 0.5**2 / 12)


@pytest.mark.parametrize(
    ("numbers", "code"),
    [
        ((0, 1, 0.5, 0), "link-without-size"),
        ((1, math.nan, 0.5, 0), "link-without-size"),
        ((1, 1, 0, 0), "link-centre-impossible"),
        ((1, 0.2, 10, 0), "link-centre-impossible"),
        ((1, 1, 0.5, -1), "link-inertia-impossible"),
        ((0.1, 0.2, 0.1, 3300), "link-inertia-impossible"),
    ],
)
def test_an_impossible_body_is_refused(numbers, code):
    with pytest.raises(Refusal, match=code):
        Link(*numbers)
