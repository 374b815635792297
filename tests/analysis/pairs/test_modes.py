from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.pairs.modes import measure_coupled
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.records import AnglePair, Refusal
from tests.pair_scenes import BEATING, measured

BEAT_S = 1 / (1 / 1.16 - 1 / 1.4)


def swing_of(duration_s=20, seed=0, **motion):
    return measure_coupled([measured(replace(BEATING, **motion), duration_s, rate_hz=30, seed=seed)])


def codes(swing):
    return [caution.code for caution in swing.cautions]


def test_a_beat_gives_both_modes_its_period_and_the_coupling():
    swing = swing_of(held_s=2)
    assert [(mode.shape, mode.period_s.value) for mode in swing.modes] == [
        ("in-phase", approx(1.4, rel=1e-3)),
        ("opposed", approx(1.16, rel=1e-3)),
    ]
    assert swing.beat_period_s.value == approx(BEAT_S, rel=2e-3)
    assert swing.coupling.value == approx((1.4**2 - 1.16**2) / (1.4**2 + 1.16**2), rel=2e-3)
    assert swing.cautions == ()


def test_the_beats_uncertainty_is_about_its_scatter():
    beats = [swing_of(seed=seed).beat_period_s for seed in range(20)]
    assert np.std([(beat.value - BEAT_S) / beat.uncertainty for beat in beats]) == approx(1, abs=0.45)


def test_the_energy_has_passed_to_the_second_pendulum_after_half_a_beat():
    time_s, energies = swing_of().measured_energies()
    first, second = energies[:, np.argmin(np.abs(time_s - BEAT_S / 2))]
    assert first < 0.05 * second


@pytest.mark.parametrize(("side", "period_s", "code"), [(1, 1.4, "in-phase"), (-1, 1.16, "opposed")])
def test_a_single_mode_is_named_and_gives_no_beat(side, period_s, code):
    swing = swing_of(start_rad=(0.2, 0.19 * side))
    assert [mode.period_s.value for mode in swing.modes] == approx([period_s], rel=1e-3)
    assert (swing.beat_period_s, swing.coupling) == (None, None)
    assert codes(swing) == [f"coupled-{code}-only"]


def test_less_than_one_beat_is_measured_with_a_warning():
    swing = swing_of(mode_periods_s=(1.4, 1.35))
    assert swing.beat_period_s.value == approx(1 / (1 / 1.35 - 1 / 1.4), rel=0.02)
    assert codes(swing) == ["coupled-under-one-beat"]


def test_two_pendulums_with_no_spring_are_not_passed_off_as_coupled():
    time_s, noise = np.arange(0, 20, 1 / 30), np.random.default_rng(0).normal(0, 0.002, (2, 600))
    swing = measure_coupled([AnglePair(time_s, *(0.2 * np.cos(np.outer([4.5, 5.2], time_s)) + noise))])
    assert (swing.beat_period_s, swing.coupling) == (None, None)
    assert codes(swing) == ["coupled-not-joined"]


def test_a_chaotic_double_pendulum_is_refused():
    with pytest.raises(Refusal, match="coupled-no-steady-swing"):
        measure_coupled([measured(duration_s=6)])


def test_noise_is_not_taken_for_a_hand():
    swing = measure_coupled([measured(BEATING, duration_s=20, rate_hz=30, noise_deg=1.5)])
    assert swing.samples.duration_s > 19
    assert swing.beat_period_s.value == approx(BEAT_S, rel=0.01)


def test_misread_rows_do_not_cut_the_recording_short():
    pair = measured(BEATING, duration_s=20, rate_hz=30)
    pair.angle1_rad[40::70] = 1
    swing = measure_coupled([pair])
    assert swing.samples.duration_s > 19
    assert swing.beat_period_s.value == approx(BEAT_S, rel=2e-3)
    assert swing.cautions == ()


def test_a_coarse_recording_that_dies_away_has_no_spikes():
    time_s = np.arange(0, 100, 0.27)
    samples = PairSamples(time_s, np.array([np.exp(-time_s / 6) * np.cos(4.5 * time_s)] * 2))
    assert len(samples.without_spikes()) >= len(samples) - 2


def test_the_step_across_a_gap_is_no_spike():
    time_s = np.delete(np.arange(0, 4, 1 / 30), range(50, 56))
    assert len(PairSamples(time_s, np.array([np.sin(time_s), 15 * time_s])).without_spikes()) == len(time_s)


def test_the_start_of_a_very_slow_beat_is_not_called_a_single_mode():
    swing = swing_of(mode_periods_s=(1.4, 1.385))
    assert swing.beat_period_s is None
    assert codes(swing)[0] == "coupled-modes-not-separated"
