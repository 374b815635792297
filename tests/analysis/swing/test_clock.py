"""Faults of the clock never pass for amplitude, and are not blamed on the apparatus."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.gravity import measure_gravity
from pendweb.analysis.plausibility import cautions_about
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import measure_swing
from pendweb.records import Signal
from pendweb.words import explain
from tests.analysis.swing.recordings import TrueSwing, codes, exported, filmed, noise

HALF_METRE = TrueSwing(math.tau * math.sqrt(0.5 / 9.81), amplitude_deg=10, duration_s=30, damping_per_s=0.005)
TIME_S = HALF_METRE.times_s()[:600]
PERIOD_S = HALF_METRE.mean_period_s(0, 20)


def shown_at(shown_s):
    return filmed(TIME_S, HALF_METRE.angle_rad(shown_s))


def hints(swing):
    setup = Setup(length_m=0.5)
    g_m_s2 = measure_gravity(setup, swing.period_s, swing.small_angle_period_s, swing.budget).g_m_s2
    cautions = cautions_about(g_m_s2, setup, swing)
    assert all(map(explain, cautions))
    return [caution.code for caution in cautions]


@pytest.mark.parametrize(
    ("filmed_hz", "rate_hz", "code"),
    [
        (30, 24, "frames-skipped"),
        (30, 25, "frames-skipped"),
        (30, 29.7, "frames-skipped"),
        (30, 29.85, "frames-skipped"),
        (29.7, 30, "frames-repeated"),
        (24, 30, "frames-repeated"),
    ],
)
def test_an_export_keeps_its_amplitude_and_the_files_clock_and_gives_the_other_reading(filmed_hz, rate_hz, code):
    swing = measure_swing(exported(replace(HALF_METRE, duration_s=20), rate_hz, filmed_hz))
    assert math.degrees(swing.amplitude_rad.value) == approx(10, abs=0.3)
    assert swing.period_s.value == approx(PERIOD_S, rel=3e-4)
    (caution,) = swing.cautions
    assert (caution.code, caution.facts["period_s"]) == (code, approx(PERIOD_S * filmed_hz / rate_hz, rel=5e-3))
    assert explain(caution)


def test_frames_lost_under_an_even_clock_give_the_true_period_as_the_other_reading():
    swing = measure_swing(shown_at(TIME_S + np.arange(len(TIME_S)) // 30 / 30))
    assert swing.period_s.value == approx(PERIOD_S * 30 / 31, rel=3e-4)
    assert swing.cautions[0].facts["period_s"] == approx(PERIOD_S, rel=5e-4)
    assert hints(swing) == ["g-far-off", "g-frames-lost"]


def test_frames_lost_at_random_are_all_counted():
    lost = np.cumsum(np.random.default_rng(1).random(len(TIME_S)) < 0.02)
    swing = measure_swing(shown_at(TIME_S + lost / 30))
    (caution,) = swing.cautions
    assert caution.facts["frames"] == lost[-1]
    assert caution.facts["period_s"] == approx(PERIOD_S, rel=1e-3)
    assert math.degrees(swing.amplitude_rad.value) == approx(10, abs=0.3)


def test_a_wrong_frame_rate_is_named_and_not_a_rod():
    swing = measure_swing(replace(shown_at(TIME_S), time_s=TIME_S * 30 / 25))
    assert hints(swing) == ["g-far-off", "g-frame-rate"]


@pytest.mark.parametrize("share", [0.004, 0.02, -0.01])
def test_a_clock_that_gathers_pace_is_warned_of_and_does_not_pass_for_amplitude(share):
    swing = measure_swing(shown_at(TIME_S + share * TIME_S * (TIME_S / 20 - 1)))
    assert math.degrees(swing.amplitude_rad.value) == approx(10, abs=0.5)
    assert codes(swing) & {"period-drifts", "timing-disagrees"}
    assert all(map(explain, swing.cautions))


def test_the_uncertainty_reaches_the_periods_of_both_halves_of_a_drifting_column_of_angles():
    shown_s = TIME_S + 0.001 * TIME_S * (TIME_S / 20 - 1)
    angles = Signal(TIME_S, HALF_METRE.angle_rad(shown_s) + noise(len(TIME_S), 3e-4)[0], "angle")
    whole, *halves = (measure_swing(angles, span_s).small_angle_period_s for span_s in (None, (0, 10), (10, 20)))
    assert all(abs(half.value - whole.value) < 1.5 * whole.uncertainty for half in halves)


@pytest.mark.parametrize("seed", range(3))
def test_frames_that_are_half_a_frame_late_for_a_while_are_jitter_and_give_no_other_reading(seed):
    late = np.round(noise(len(TIME_S), 0.6, seed, memory=0.8)[0]) / 60
    swing = measure_swing(shown_at(TIME_S + late))
    assert not codes(swing) & {"frames-skipped", "frames-repeated"}
    assert swing.period_s.value == approx(PERIOD_S, abs=3 * swing.period_s.uncertainty)
    assert math.degrees(swing.amplitude_rad.value) == approx(10, abs=1)
