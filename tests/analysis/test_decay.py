import math

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.decay import Decay, cycle_counts, fit_period_rise
from pendweb.analysis.swing import Cycles

PERIOD_S = 1.5


def cycles_of(ends_rad, period_noise_s=1e-5, rng=None):
    """As they are measured: each cycle's peak is the mean of its two ends."""
    peaks = (ends_rad[1:] + ends_rad[:-1]) / 2
    periods_s = PERIOD_S * (1 + peaks**2 / 16) + (np.diff(rng.normal(0, period_noise_s, len(ends_rad))) if rng else 0)
    return Cycles(np.cumsum(periods_s), periods_s, np.full(len(peaks), period_noise_s * math.sqrt(2)), peaks)


def viscous(quality, swings):
    return 0.3 * np.exp(-math.pi / quality * np.arange(swings + 1))


@pytest.mark.parametrize(("swings", "divisor"), [(130, 1), (70, 2), (35, 4), (18, 8)])
def test_q_is_counted_over_the_deepest_fall_that_the_run_holds(swings, divisor):
    decay = Decay.of(cycles_of(viscous(120, swings)))
    assert (decay.counted_q.divisor, decay.counted_q.quality_factor.value) == (divisor, 120)
    assert decay.decrement.value == approx(math.pi / 120)


def test_swings_to_half_are_counted_whatever_the_law_and_across_a_gap():
    cycles = cycles_of(1 / (1 / 0.3 + (np.arange(101) - 0.5) / (0.3 * 28)))
    gapped = Cycles(*(np.delete(values, range(10, 15)) for values in vars(cycles).values()))
    assert cycle_counts(gapped)[-1] == 99
    assert Decay.of(gapped).swings_until(0.5).value == 28


def test_the_uncertainties_hold_the_scatter_of_noisy_runs():
    rng = np.random.default_rng(0)
    runs = [cycles_of(viscous(123.4, 70) + rng.normal(0, 0.004, 71), 1e-4, rng) for _ in range(200)]
    for found, truth in (
        ([Decay.of(run).decrement for run in runs], math.pi / 123.4),
        ([Decay.of(run).counted_q.quality_factor for run in runs], 123.4),
    ):
        assert 0.6 < np.sqrt(np.mean([((it.value - truth) / it.uncertainty) ** 2 for it in found])) < 1.25
    rises = [fit_period_rise(run).coefficient_s_rad2 for run in runs]
    assert np.mean([abs(it.value - PERIOD_S / 16) < it.uncertainty for it in rises]) > 0.68


def test_a_swing_that_does_not_decay_gives_no_decrement_count_or_fit():
    rng = np.random.default_rng(1)
    cycles = cycles_of(0.3 + rng.normal(0, 0.003, 60))
    assert (Decay.of(cycles).decrement, Decay.of(cycles).counted_q, fit_period_rise(cycles)) == (None, None, None)
