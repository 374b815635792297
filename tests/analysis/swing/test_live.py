import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.analysis.swing import estimate, smoothed
from pendweb.analysis.swing.live import MOST_FRAMES
from pendweb.records import Track
from tests.analysis.swing.recordings import TrueSwing, filmed, hidden, noise

TRUTH = TrueSwing(duration_s=12)
TIME_S = TRUTH.times_s()[:300]
TRACK = filmed(TIME_S, TRUTH.angle_rad(TIME_S), noise_px=0.3)
CHANCE = np.random.default_rng(0).random((3, len(TIME_S)))
X_PX, Y_PX = np.where(CHANCE[0] < 0.05, CHANCE[1:] * [[640], [480]], [TRACK.x_px, TRACK.y_px])
TROUBLED = {
    "clean": TRACK,
    "most frames dropped": hidden(TRACK, CHANCE[0] < 0.6),
    "frames dropped in bursts": hidden(TRACK, np.repeat(CHANCE[1, :30] < 0.35, 10)),
    "late timestamps": filmed(TIME_S, TRUTH.angle_rad(TIME_S + 0.01 * np.log(CHANCE[0]))),
    "repeated frames": filmed(TIME_S, TRUTH.angle_rad(np.floor(TIME_S * 12) / 12)),
    "a frame that the clock missed": filmed(TIME_S, TRUTH.angle_rad(TIME_S + (TIME_S > 5) / 30)),
    "a cut": filmed(TIME_S, TRUTH.angle_rad(TIME_S + 0.6 * (TIME_S > 5))),
    "held for three seconds": filmed(TIME_S, TRUTH.angle_rad(TIME_S - 3)),
    "hidden on one side": hidden(TRACK, TRACK.x_px > 350),
    "wild points": replace(TRACK, x_px=X_PX, y_px=Y_PX),
    "on its side": filmed(TIME_S, TRUTH.angle_rad(TIME_S), roll_deg=90),
}


def first(track, frames):
    return Track(track.time_s[:frames], track.x_px[:frames], track.y_px[:frames])


@pytest.mark.parametrize("trouble", TROUBLED)
def test_ten_seconds_give_the_period_to_a_thousandth(trouble):
    reading = estimate(TROUBLED[trouble])
    assert reading.period_s.value == approx(TRUTH.mean_period_s(0, 10), rel=1e-3)
    assert reading.small_angle_period_s.value == approx(1.4, abs=3 * reading.small_angle_period_s.uncertainty)
    assert reading.amplitude_rad == approx(TRUTH.amplitude_rad(8.5), rel=0.07)


@pytest.mark.parametrize("trouble", TROUBLED)
def test_the_arc_is_right_from_the_first_swings_on(trouble):
    for frames in range(120, 300, 20):
        assert estimate(first(TROUBLED[trouble], frames)).arc.radius_px == approx(320, rel=0.1)


def test_the_angle_is_counted_from_rest():
    assert estimate(first(TRACK, 170)).angle_rad == approx(TRUTH.angle_rad(TIME_S[:170]), abs=math.radians(0.4))


def test_each_cycle_is_timed():
    reading = estimate(TRACK)
    assert len(reading.cycles.period_s) >= 5
    assert reading.cycles.period_s == approx(1.4 * (1 + reading.cycles.amplitude_rad**2 / 16), rel=1e-3)
    assert reading.recent_period_s == approx(reading.cycles.period_s[-5:].mean())


def test_the_uncertainty_shrinks_as_the_run_goes_on():
    early, late = (estimate(first(TRACK, frames)).period_s.uncertainty for frames in (120, 300))
    assert late < early / 3


def test_a_single_swing_gives_an_arc_but_no_period():
    reading = estimate(first(TRACK, 45))
    assert reading.arc.radius_px == approx(320, rel=0.1)
    assert reading.period_s is None


def test_a_bob_at_rest_gives_nothing():
    assert estimate(filmed(TIME_S, 0 * TIME_S)) is None


def test_the_estimate_outlasts_a_catch():
    reading = estimate(filmed(TIME_S, TRUTH.angle_rad(np.minimum(TIME_S, 6.5))))
    assert reading.period_s.value == approx(TRUTH.mean_period_s(0, 6.5), rel=1e-3)


def test_only_the_last_minutes_of_a_long_run_are_read():
    time_s = np.arange(54_000) / 30
    reading = estimate(filmed(time_s, 0.2 * np.cos(4.5 * time_s)))
    assert len(reading.time_s) == MOST_FRAMES
    assert reading.period_s.value == approx(math.tau / 4.5, rel=1e-5)


@given(st.lists(st.tuples(*[st.floats(0, 640) | st.just(math.nan)] * 2), max_size=80))
def test_no_track_breaks_the_estimate(places):
    reading = estimate(Track(TIME_S[: len(places)], *np.array(places, dtype=float).reshape(-1, 2).T))
    assert reading is None or np.isfinite(reading.arc.x_px).all()


def test_smoothing_lessens_the_noise_without_lag_and_keeps_gaps():
    true_rad = TRUTH.angle_rad(TIME_S)
    noisy_rad = np.where(np.abs(TIME_S - 5) < 0.3, np.nan, true_rad + noise(len(TIME_S), 0.01)[0])
    errors_rad = smoothed(TIME_S, noisy_rad) - true_rad
    assert np.array_equal(np.isnan(errors_rad), np.isnan(noisy_rad))
    assert np.nanstd(errors_rad) < 0.007
    assert smoothed(TIME_S, true_rad) == approx(true_rad, abs=1e-3)
