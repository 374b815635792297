import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.dynamics.release import REFERENCE, Release, SimulatedSamples
from pendweb.dynamics.simple import Friction, Pendulum
from pendweb.records import Refusal
from pendweb.solvers.dense import sample
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import DORMAND_PRINCE, EULER
from pendweb.solvers.run import Solver

PERIOD_S = math.tau / math.sqrt(9.81)


def angle_after(periods, friction, start_rad=0.2):
    run = REFERENCE.start(Pendulum(linear=True, friction=friction).rate, (start_rad, 0.0))
    return sample(run, [periods * PERIOD_S])[0, 0]


def test_viscous_friction_makes_the_amplitude_fall_exponentially():
    assert angle_after(5, Friction(damping_per_s=0.02)) == approx(0.2 * math.exp(-0.02 * 5 * PERIOD_S), rel=1e-4)


def test_dry_friction_takes_the_same_angle_off_every_swing():
    assert angle_after(5, Friction(dry_rad_s2=0.05)) == approx(0.2 - 5 * 4 * 0.05 / 9.81, rel=1e-8)


def test_air_drag_makes_the_inverse_of_the_amplitude_rise_steadily():
    assert 1 / angle_after(5, Friction(drag_per_rad=0.1)) == approx(1 / 0.2 + 5 * 8 / 3 * 0.1, rel=1e-3)


def test_dry_friction_holds_the_bob_where_gravity_cannot_move_it():
    # Each half swing takes 2 × 0.04 off: 0.22, −0.14, 0.06, and then it stops at 0.02.
    assert angle_after(6, Friction(dry_rad_s2=0.04 * 9.81), start_rad=0.22) == approx(0.02, abs=1e-3)


@pytest.mark.parametrize("linear", [False, True])
def test_each_models_energy_is_kept_by_its_exact_solution(linear):
    pendulum = Pendulum(0.7, 3.7, linear)
    angle, velocity = pendulum.frictionless_swing(np.linspace(0, 9, 50), 2.0)
    at_release_j = 3.7 * 0.7 * (2.0**2 / 2 if linear else 1 - math.cos(2))
    assert pendulum.kinetic_energy_j(velocity) + pendulum.potential_energy_j(angle) == approx(at_release_j)


@given(st.lists(st.tuples(st.floats(0, 0.4), st.integers(1, 300)), max_size=20))
def test_the_steps_are_the_same_however_the_run_is_sliced(slices):
    release = Release(Pendulum(friction=Friction(damping_per_s=0.1)), 1.0)
    solver = Solver(DORMAND_PRINCE, StepControl(epsilon=1e-6))
    whole = SimulatedSamples.joined([*filter(None, release.slices(release.start(solver, 1.0)))])
    run = release.start(solver, 1.0)
    for advance_s, work in slices:
        run.advance(run.time + advance_s, work)
    run.advance(work=math.inf)
    sliced = release.samples(run.take_steps())
    assert np.array_equal([sliced.time_s, sliced.error_rad], [whole.time_s, whole.error_rad])


def test_a_fixed_run_of_too_many_steps_is_refused_before_its_first():
    release = Release(Pendulum(), 1.0)
    run = release.start(Solver(EULER, StepControl(1e-6)), 10.1)
    with pytest.raises(Refusal, match="too-many-steps"):
        next(release.slices(run))
    assert run.integration.steps == 0


def test_an_adaptive_run_of_too_many_steps_is_refused_once_its_pace_is_known():
    release = Release(Pendulum(), 1.0)
    run = release.start(Solver(DORMAND_PRINCE, StepControl()), 1e7)
    with pytest.raises(Refusal, match="too-many-steps"):
        list(release.slices(run))
    assert run.integration.steps < 3000
