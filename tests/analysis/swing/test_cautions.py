"""What is not one free swing is left out, warned of or refused."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.swing import measure_swing
from pendweb.records import Refusal, Signal, Track
from pendweb.words import explain
from tests.analysis.swing.recordings import FRAME_PX, TrueSwing, codes, elliptical, filmed, noise, stepped

FREE = TrueSwing(duration_s=30)
TIME_S = FREE.times_s()[:750]


def edited(shown_s):
    return filmed(TIME_S, FREE.angle_rad(shown_s))


def moving(x_px, y_px):
    return Track(TIME_S, *(np.broadcast_arrays(x_px, y_px) + noise(len(TIME_S), 0.1) + 200), FRAME_PX)


def warned_swing(recording):
    swing = measure_swing(recording)
    assert all(explain(caution) for caution in swing.cautions)
    return swing


@pytest.mark.parametrize(
    ("recording", "code"),
    [
        (Signal(TIME_S[:5], TIME_S[:5], "angle"), "too-few-points"),
        (TrueSwing(duration_s=1.15).track(), "too-few-swings"),
        (moving(0 * TIME_S, 0), "no-free-swing"),
        (moving(9 * TIME_S, 0), "no-free-swing"),
        (moving(90 * np.cos(4 * TIME_S), 90 * np.sin(4 * TIME_S)), "goes-round"),
    ],
    ids=["five points", "under one swing", "at rest", "passing by", "a fan"],
)
def test_what_does_not_swing_once_is_refused(recording, code):
    with pytest.raises(Refusal, match=code) as refusal:
        measure_swing(recording)
    assert explain(refusal.value)


@pytest.mark.parametrize("seed", range(6))
def test_aimless_wandering_is_refused(seed):
    with pytest.raises(Refusal):
        measure_swing(moving(*np.cumsum(noise(len(TIME_S), 1, seed, memory=0.95), axis=1)))


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: stepped(lambda time_s, speed: speed + 0.3 * (time_s == 12.2)), "pushed"),
        (lambda: stepped(lambda time_s, speed: speed * (0.7 if time_s == 12.25 else 1)), "collided"),
        (lambda: edited(TIME_S + 0.4 * (TIME_S > 11)), "time-jumps"),
    ],
    ids=["push", "collision", "cut"],
)
def test_a_jolt_is_named_and_one_side_of_it_is_measured(make, code):
    swing = warned_swing(make())
    assert codes(swing) == {code}
    assert swing.cautions[0].facts["time_s"] == approx(12, abs=1.5)
    assert swing.small_angle_period_s.value == approx(1.4, rel=2e-4)


@pytest.mark.parametrize(
    "shown_s",
    [TIME_S + (TIME_S > 11) / 30, np.where(np.abs(TIME_S - 11) < 1.5, 9.5, TIME_S), TIME_S - np.clip(TIME_S - 9, 0, 3)],
    ids=["a frame that the clock missed", "a frozen picture", "a pause"],
)
def test_a_glitch_in_the_film_changes_nothing(shown_s):
    swing = measure_swing(edited(shown_s))
    assert swing.small_angle_period_s.value == approx(1.4, rel=2e-4)
    assert swing.cautions == ()


@pytest.mark.parametrize("share", [0.007, 0.14])
def test_a_period_that_jumps_is_warned_of(share):
    swing = warned_swing(edited(TIME_S - share * np.maximum(TIME_S - 12, 0)))
    (jump,) = (caution for caution in swing.cautions if caution.code == "period-jumps")
    assert jump.facts["percent"] == approx(100 * share, rel=0.3)


def test_a_tracker_that_sticks_in_the_last_tremor_is_no_jump_of_the_period():
    truth = TrueSwing(amplitude_deg=30, damping_per_s=0.25)
    late_s = 0.01 * np.maximum(truth.times_s() - 14, 0)
    assert measure_swing(filmed(truth.times_s(), truth.angle_rad(truth.times_s() - late_s))).cautions == ()


@pytest.mark.parametrize("end_s", [1, 4])
def test_slow_motion_with_normal_ends_is_measured_in_the_middle_and_its_factor_named(end_s):
    swing = warned_swing(edited(TIME_S - 0.75 * np.clip(TIME_S - end_s, 0, 25 - 2 * end_s)))
    assert swing.small_angle_period_s.value == approx(4 * 1.4, rel=2e-4)
    assert [caution.facts["factor"] for caution in swing.cautions if caution.code == "speed-changes"] == [4]


def test_a_bob_that_bounces_off_a_wall_is_not_taken_for_free():
    assert "not-free" in codes(warned_swing(filmed(TIME_S, np.abs(FREE.angle_rad(TIME_S)))))


def test_a_slight_ellipse_widens_the_uncertainty_enough():
    period_s = measure_swing(elliptical(0.1)).small_angle_period_s
    assert abs(period_s.value - 1.4) < 2 * period_s.uncertainty < 0.005


def test_a_wide_ellipse_is_warned_of():
    assert "elliptical" in codes(warned_swing(elliptical(0.3)))


def test_a_weight_on_a_spring_is_not_taken_for_a_pendulum():
    swing = warned_swing(moving(0, 50 * np.cos(5 * TIME_S)))
    assert codes(swing) == {"straight-path"}
    assert swing.angle_rad == approx(-50 * np.cos(5 * TIME_S), abs=0.5)  # upward


def test_a_wide_swing_seen_from_straight_above_gives_a_period_and_no_amplitude():
    wide = TrueSwing(amplitude_deg=35, duration_s=25)
    swing = warned_swing(replace(moving(300 * np.sin(wide.angle_rad(TIME_S)), 0), bob_radius_px=10))
    assert swing.period_s.value == approx(wide.mean_period_s(swing.start_s, swing.end_s), rel=1e-4)
    assert (codes(swing), swing.amplitude_rad, swing.small_angle_period_s) == ({"straight-path"}, None, None)


@pytest.mark.parametrize(("amplitude_deg", "pitch_deg"), [(20, 45), (35, 60)])
def test_a_camera_that_looks_steeply_down_is_allowed_for(amplitude_deg, pitch_deg):
    track = TrueSwing(amplitude_deg=amplitude_deg, duration_s=15).track(pitch_deg=pitch_deg, noise_px=0.2, memory=0.5)
    period_s = measure_swing(track).small_angle_period_s
    assert abs(period_s.value - 1.4) < 2 * period_s.uncertainty < 0.01


def test_a_shallow_arc_that_compression_flattened_by_a_fifth_of_a_pixel_keeps_an_honest_amplitude():
    small = TrueSwing(amplitude_deg=4, duration_s=12)
    track, reach = small.track(noise_px=0.05), small.angle_rad(small.times_s()) / math.radians(4)
    swing = measure_swing(replace(track, y_px=track.y_px + 0.2 * reach**2, bob_radius_px=9))
    assert abs(math.degrees(swing.amplitude_rad.value) - 4) < 2 * math.degrees(swing.amplitude_rad.uncertainty) < 2
    assert not swing.cautions


def test_a_swing_that_slowly_grows_is_warned_of():
    (caution,) = warned_swing(filmed(TIME_S, 0.1 * (1 + 0.008 * TIME_S) * np.sin(4.5 * TIME_S))).cautions
    assert (caution.code, caution.facts["percent"]) == ("swing-grows", approx(20, abs=2))


def test_a_driven_swing_is_warned_of():
    assert "poor-fit" in codes(warned_swing(filmed(TIME_S, 0.1 * np.exp(0.04 * TIME_S) * np.sin(4.5 * TIME_S))))


def test_a_short_free_swing_amid_handling_is_warned_of():
    unsteady_s = np.cumsum(noise(len(TIME_S), 0.012, memory=0.95)[0] * (TIME_S > 7))
    angle_rad = FREE.angle_rad(TIME_S + unsteady_s) * (1 + 0.35 * np.sin(1.3 * np.maximum(TIME_S - 7, 0)))
    assert "seldom-free" in codes(warned_swing(filmed(TIME_S, angle_rad)))


def test_three_swings_give_a_result_and_a_warning():
    swing = warned_swing(TrueSwing(duration_s=4.3).track())
    assert swing.small_angle_period_s.value == approx(1.4, rel=5e-4)
    assert codes(swing) == {"few-swings"}


def test_the_shaken_ends_of_a_run_are_left_out():
    track = edited(TIME_S)
    shake_px = 12 * np.sin(40 * TIME_S) * (np.exp(-2 * TIME_S) + np.exp(2 * (TIME_S - 25)))
    swing = measure_swing(replace(track, x_px=track.x_px + shake_px, y_px=track.y_px + shake_px / 2))
    assert not swing.used[np.abs(shake_px) > 1].any()
    assert swing.small_angle_period_s.value == approx(1.4, rel=2e-4)


def test_of_two_releases_the_longer_is_measured_and_the_other_can_be_chosen():
    first = TrueSwing(amplitude_deg=25).angle_rad(np.minimum(TIME_S - 1, 7))
    track = filmed(TIME_S, np.where(TIME_S < 10, first, FREE.angle_rad(TIME_S - 12)))
    best, other = measure_swing(track), measure_swing(track, choice=0)
    spans_s = [(stretch.start_s, stretch.end_s) for stretch in best.stretches]
    assert np.array(spans_s) == approx(np.array([(1, 8), (12, 25)]), abs=0.3)
    assert (best.choice, best.cautions) == (1, ())
    assert [math.degrees(swing.amplitude_rad.value) for swing in (best, other)] == approx([15, 25], abs=0.3)
    with pytest.raises(Refusal, match="no-such-swing"):
        measure_swing(track, choice=2)
