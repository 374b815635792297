"""What a free swing gives, against SciPy's integration of the equation of motion."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pendweb.analysis.swing import measure_in_slices, measure_swing
from pendweb.records import Caution, Refusal, Signal, Track
from tests.analysis.swing.recordings import TrueSwing, codes, filmed, hidden, noise
from tests.benchmarks.coverage import LAWS, pulls, random_swing

USUAL = TrueSwing()
TIME_S = USUAL.times_s()
CHANCE = np.random.default_rng(0).random((3, len(TIME_S)))


@cache
def usual_swing():
    return measure_swing(USUAL.track())


def assert_true(swing, truth, ppm=100):
    assert swing.period_s.value == approx(truth.mean_period_s(swing.start_s, swing.end_s), rel=ppm / 2e6)
    assert swing.small_angle_period_s.value == approx(truth.small_angle_period_s, rel=ppm / 1e6)
    assert np.nanmax(np.abs(pulls(truth, swing))) < 4


@pytest.mark.parametrize(
    "truth",
    [
        USUAL,
        TrueSwing(amplitude_deg=5),
        TrueSwing(amplitude_deg=60),
        TrueSwing(0.4),
        TrueSwing(6.0, duration_s=30),
        TrueSwing(damping_per_s=0),
    ],
    ids=["usual", "5°", "60°", "fast", "slow", "frictionless"],
)
def test_a_clean_swing_gives_its_periods_to_100_ppm_with_no_warning(truth):
    swing = measure_swing(truth.track())
    assert_true(swing, truth)
    assert swing.cautions == ()


@pytest.mark.parametrize("degrees", [120, 160])
def test_a_swing_above_the_pivot_is_measured(degrees):
    truth = TrueSwing(amplitude_deg=degrees)
    swing = measure_swing(truth.track(length_px=150))
    assert swing.small_angle_period_s.value == approx(1.4, rel=3e-4)
    assert math.degrees(swing.amplitude_rad.value) == approx(degrees, abs=0.3)


def test_a_paper_bob_that_stops_within_five_swings_gives_its_damping():
    swing = measure_swing(TrueSwing(damping_per_s=0.6).track())
    assert swing.damping_per_s.value == approx(0.6, rel=0.01)
    assert swing.small_angle_period_s.value == approx(1.4, rel=1e-3)


@pytest.mark.parametrize("view", [{"yaw_deg": 40}, {"pitch_deg": 15}, {"roll_deg": 10}, {"distortion": -0.04}], ids=str)
def test_a_camera_that_is_not_square_on_does_not_spoil_the_amplitude(view):
    truth = TrueSwing(amplitude_deg=30)
    swing = measure_swing(truth.track(**view))
    assert_true(swing, truth, ppm=200)
    assert codes(swing) == ({"off-square"} if "yaw_deg" in view else set())


@pytest.mark.parametrize(
    "unseen",
    [
        CHANCE[0] < 0.6,
        np.repeat(CHANCE[0, :60] < 0.4, 10),
        np.abs(TIME_S - 10) < 2.5,
        USUAL.angle_rad(TIME_S) > 0,
        np.abs(USUAL.angle_rad(TIME_S)) < 0.13,
    ],
    ids=["at random", "in bursts", "for five seconds", "on one side", "in the middle"],
)
def test_a_bob_that_is_often_unseen_is_measured_over_the_whole_run(unseen):
    swing = measure_swing(hidden(USUAL.track(), unseen))
    assert_true(swing, USUAL, ppm=200)
    assert swing.end_s - swing.start_s > 18
    assert swing.health.tracked_share == approx(1 - unseen.mean(), abs=0.05)


def test_wild_points_are_left_out():
    track, is_wild = USUAL.track(), CHANCE[0] < 0.15
    x_px, y_px = np.where(is_wild, CHANCE[1:] * [[640], [480]], [track.x_px, track.y_px])
    swing = measure_swing(replace(track, x_px=x_px, y_px=y_px))
    assert_true(swing, USUAL)
    assert not swing.used[is_wild].any()


def test_repeated_frames_are_left_out():
    is_repeat = CHANCE[0] < 0.2
    swing = measure_swing(filmed(TIME_S, USUAL.angle_rad(np.maximum.accumulate(TIME_S * ~is_repeat))))
    assert_true(swing, USUAL)


def test_jittered_frame_times_widen_the_uncertainty_as_theory_says():
    jitter_s = 0.005
    swing = measure_swing(filmed(TIME_S, USUAL.angle_rad(TIME_S + noise(len(TIME_S), jitter_s)[0])))
    assert swing.period_s.relative_uncertainty == approx(jitter_s * math.sqrt(18 / len(TIME_S)) / 20, rel=0.4)
    assert swing.budget.timing_s > 2 * swing.budget.fit_s


def test_a_hiccup_of_the_clock_in_every_swing_does_not_overrule_the_arc():
    looped = TrueSwing(1.195, duration_s=2, damping_per_s=0)
    shown_s = (np.minimum(np.arange(len(TIME_S)) % 37, 35) + 4) / 30
    swing = measure_swing(filmed(TIME_S, looped.angle_rad(shown_s), noise_px=0.05))
    assert math.degrees(swing.amplitude_rad.value) == approx(15, abs=3)
    assert np.nanmax(swing.fitted_rad) == approx(swing.amplitude_rad.value, rel=0.01)


def test_a_few_points_on_a_late_clock_are_refused_or_honestly_uncertain():
    errors = []
    for random in map(np.random.default_rng, range(8)):
        time_s = np.cumsum(random.uniform(0.05, 0.2, 32))
        with suppress(Refusal):
            track = filmed(np.sort(time_s + random.uniform(0, 0.1, 32)), USUAL.angle_rad(time_s))
            period_s = measure_swing(track).period_s
            errors.append(abs(period_s.value - USUAL.mean_period_s(0, 4)) / period_s.uncertainty)
    assert errors
    assert max(errors) < 3


def test_half_an_hour_is_measured_as_one_swing():
    truth = TrueSwing(2.0, 20, 1800, 0.001)
    swing = measure_swing(truth.track(rate_hz=10))
    assert swing.small_angle_period_s.value == approx(2.0, rel=5e-6)
    assert swing.end_s - swing.start_s > 1790
    assert swing.friction.verdict == "viscous"


def test_the_fitted_curve_and_the_cycles_follow_the_true_motion():
    swing = usual_swing()
    assert swing.angle_rad == approx(USUAL.angle_rad(TIME_S), abs=3e-3)
    assert swing.fitted_rad == approx(USUAL.angle_rad(TIME_S), abs=2e-3)
    assert swing.fitted_rad_s[1:-1] == approx(np.gradient(USUAL.angle_rad(TIME_S), TIME_S)[1:-1], abs=0.015)
    assert swing.cycles.amplitude_rad == approx([*map(USUAL.amplitude_rad, swing.cycles.time_s)], rel=0.01)
    assert swing.cycles.period_s == approx(1.4 * (1 + swing.cycles.amplitude_rad**2 / 16), rel=3e-4)
    assert swing.arc.pivot_px == approx((320, 80), abs=3)


def test_the_budget_adds_up_to_the_uncertainty():
    swing = usual_swing()
    assert math.hypot(*vars(swing.budget).values()) == approx(swing.small_angle_period_s.uncertainty)


def test_the_work_pauses_often_enough_for_a_page_to_answer():
    assert len(list(measure_in_slices(USUAL.track()))) >= 15


def test_a_span_limits_the_measured_stretch():
    swing = measure_swing(USUAL.track(), span_s=(5, 15))
    assert (swing.start_s, swing.end_s) == approx((5, 15), abs=0.05)
    assert_true(swing, USUAL)


def test_the_recordings_own_warnings_are_kept():
    assert codes(measure_swing(replace(USUAL.signal(), cautions=(Caution("several-swinging"),)))) == {
        "several-swinging"
    }


def test_a_column_of_angles_gives_amplitude_and_small_angle_period():
    assert_true(measure_swing(USUAL.signal()), USUAL)


def test_a_stated_angle_is_believed_even_when_a_formula_made_it():
    swing = measure_swing(Signal(TIME_S, math.radians(10) * np.cos(4.83 * TIME_S), "angle"))
    assert math.degrees(swing.amplitude_rad.value) == approx(10, rel=1e-3)
    assert swing.period_s.value == approx(math.tau / 4.83, rel=1e-6)


def test_a_long_textbook_cosine_keeps_its_amplitude_though_no_pendulum_keeps_its_pace():
    time_s = np.arange(15_000) / 10
    angle_rad = 0.3 * np.exp(-time_s / 900) * np.cos(4.2 * time_s) + noise(len(time_s), 1e-3)[0]
    swing = measure_swing(Signal(time_s, angle_rad, "angle"))
    assert (swing.amplitude_rad.value, swing.damping_per_s.value) == approx((0.3, 1 / 900), rel=0.01)
    assert swing.small_angle_period_s.value == approx(math.tau / 4.2, abs=swing.small_angle_period_s.uncertainty)


def test_a_sensor_gives_a_period_but_no_amplitude():
    swing = measure_swing(Signal(TIME_S, 3 + 9.8 * np.sin(USUAL.signal().values), "other"))
    assert swing.period_s.value == approx(USUAL.mean_period_s(0, 20), rel=5e-5)
    assert (swing.amplitude_rad, swing.small_angle_period_s, swing.arc) == (None, None, None)


@pytest.mark.parametrize("law", ["dry", "viscous", "drag"])
def test_the_law_of_friction_is_named(law):
    friction = measure_swing(random_swing(0, law)[0].track()).friction
    assert friction.verdict == law
    assert getattr(friction, f"{law}_share") > 0.8


def test_a_slight_decay_cannot_tell_its_law():
    assert measure_swing(TrueSwing(damping_per_s=0.001).track(noise_px=0.5)).friction.verdict == "unknown"


def test_uncertainties_match_the_errors_under_correlated_noise_and_any_friction():
    swings = [random_swing(seed, law) for law in LAWS for seed in range(4)]
    table = np.array([pulls(truth, measure_swing(track)) for truth, track in swings])
    assert 0.6 < math.sqrt(np.nanmean(table**2)) < 1.4


@settings(max_examples=8)
@given(
    later_s=st.floats(-1e3, 1e6),
    slowed=st.floats(0.2, 8),
    zoom=st.floats(0.3, 6),
    quarter_turns=st.integers(0, 3),
    is_mirrored=st.booleans(),
)
def test_the_result_is_the_same_however_the_film_is_shifted_scaled_turned_or_mirrored(
    later_s, slowed, zoom, quarter_turns, is_mirrored
):
    track = USUAL.track()
    place = zoom * 1j**quarter_turns * ((track.x_px - 320) * (-1 if is_mirrored else 1) + 1j * (track.y_px - 240))
    width, height = (round(zoom * side) for side in track.frame_size_px[:: -1 if quarter_turns % 2 else 1])
    swing = measure_swing(
        Track(later_s + slowed * TIME_S, place.real + width / 2, place.imag + height / 2, (width, height))
    )
    for name, factor in (("period_s", slowed), ("small_angle_period_s", slowed), ("amplitude_rad", 1)):
        expected = getattr(usual_swing(), name).scaled(factor)
        assert getattr(swing, name).value == approx(expected.value, abs=expected.uncertainty / 2)


@given(st.lists(st.tuples(*[st.floats(-1e3, 1e3) | st.just(math.nan)] * 3), max_size=60))
def test_arbitrary_points_are_refused(rows):
    with pytest.raises(Refusal):
        measure_swing(Track(*np.array(rows, dtype=float).reshape(-1, 3).T))
