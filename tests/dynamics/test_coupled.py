import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from pendweb.dynamics.coupled import CoupledPendulums, beat_period_s, coupling
from pendweb.records import Refusal

PAIR = CoupledPendulums(length_m=1, mass_kg=0.5, spring_n_m=3, spring_at_m=0.3)


def after(duration_s, start):
    return solve_ivp(PAIR.rates, (0, duration_s), start, "DOP853", rtol=1e-11, atol=1e-13).y[:, -1]


@pytest.mark.parametrize(("mode", "sign"), [(0, 1), (1, -1)])
def test_a_small_swing_in_one_mode_repeats_after_that_modes_period(mode, sign):
    start = [1e-3, sign * 1e-3, 0, 0]
    assert after(PAIR.mode_periods_s()[mode], start) == approx(start, abs=1e-8)


def test_half_a_beat_hands_the_energy_to_the_other_pendulum():
    first, second, _ = PAIR.energies_j(after(beat_period_s(*PAIR.mode_periods_s()) / 2, [0.01, 0, 0, 0]))
    assert first < 0.01 * second


def test_a_wide_swing_keeps_its_energy():
    start = [1.0, -0.3, 0, 0]
    assert np.sum(PAIR.energies_j(after(10, start))) == approx(np.sum(PAIR.energies_j(start)), rel=1e-9)


def test_the_coupling_is_the_springs_share_of_the_restoring_moment():
    assert coupling(*PAIR.mode_periods_s()) == approx(3 * 0.3**2 / (0.5 * 9.80665 + 3 * 0.3**2))


def test_pendulums_with_no_spring_never_beat():
    assert beat_period_s(*CoupledPendulums(1, 1, 0, 1).mode_periods_s()) == math.inf


def test_a_spring_below_the_bobs_is_refused():
    with pytest.raises(Refusal, match="spring-impossible"):
        CoupledPendulums(1, 1, 1, 1.2)
