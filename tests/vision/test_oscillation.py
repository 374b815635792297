import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.vision.oscillation import fit_oscillation

TIME_S = np.arange(120) / 30
PHASE = 2 * np.pi * TIME_S / 1.3


@given(
    period_s=st.floats(0.8, 3.2),
    amplitude_rad=st.floats(0.03, 1.0),
    phase=st.floats(0, 6.3),
    roll_rad=st.floats(0, 6.3),
)
def test_a_swing_along_an_arc_in_any_direction_has_its_period_and_reach(period_s, amplitude_rad, phase, roll_rad):
    angle_rad = amplitude_rad * np.cos(2 * np.pi * TIME_S / period_s + phase)
    oscillation = fit_oscillation(TIME_S, 100 + 200j * np.exp(1j * (angle_rad + roll_rad)), 0.9)
    assert oscillation.direction**2 == approx(np.exp(2j * roll_rad), abs=0.3)
    assert oscillation.period_s == approx(period_s, rel=0.06)
    assert oscillation.amplitude_px == approx(200 * np.sin(amplitude_rad), rel=0.1)


@pytest.mark.parametrize(
    ("path", "is_seen"),
    [
        pytest.param((4 + 50j) * np.cos(PHASE), TIME_S >= 0, id="spring"),
        pytest.param(50 * np.exp(-TIME_S) * np.cos(PHASE) + 0j, TIME_S >= 0, id="dying"),
        pytest.param(50 * np.cos(PHASE) + (20 + 15j) * TIME_S, TIME_S >= 0, id="drifting"),
        pytest.param(500 * np.cos(PHASE) + 0j, np.abs(np.cos(PHASE)) < 0.3, id="ends out of view"),
        pytest.param(50 * np.cos(PHASE) + 0j, np.abs(np.cos(PHASE)) > 0.7, id="behind a post"),
    ],
)
def test_an_awkward_swing_has_its_period(path, is_seen):
    oscillation = fit_oscillation(TIME_S[is_seen], path[is_seen], 0.9)
    assert oscillation.period_s == approx(1.3, rel=0.03)
    assert not oscillation.hops


def test_two_things_that_show_by_turns_hop():
    assert fit_oscillation(TIME_S, 50 * np.sign(np.cos(PHASE)) + 0j, 0.75).hops


def test_a_few_stray_points_do_not_hide_a_swing():
    path = 50 * np.cos(PHASE) + 0j
    path[40:50] = 120 + 30j
    assert fit_oscillation(TIME_S, path, 0.9).period_s == approx(1.3, rel=0.03)


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(50 * np.exp(1j * PHASE), id="fan"),
        pytest.param(150 * TIME_S + 40 * np.cos(PHASE) + 0j, id="walker's foot"),
        pytest.param(60 * TIME_S + 3j * np.cos(PHASE), id="walker"),
        pytest.param(50 * np.cos(PHASE / 5) + 0j, id="there and half back"),
        pytest.param(np.random.default_rng(0).normal(0, 20, len(TIME_S)) + 0j, id="noise"),
        pytest.param(np.full(len(TIME_S), 5 + 5j), id="rest"),
    ],
)
def test_other_motions_are_no_swing(path):
    assert fit_oscillation(TIME_S, path, 0.9) is None
