"""The witnesses of the amplitude: the string, the user's mark, the path and the timing."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.plausibility import cautions_about_decay
from pendweb.analysis.swing import estimate, measure_swing
from pendweb.records import Track
from pendweb.words import explain
from tests.analysis.swing.recordings import FRAME_PX, TrueSwing, codes, elliptical, filmed, noise, with_string

PIVOT_PX = (320, 80)
NARROW = TrueSwing(amplitude_deg=5, duration_s=12)
TIME_S = NARROW.times_s()


def amplitude_deg(swing):
    assert all(map(explain, swing.cautions))
    return swing.amplitude_rad.scaled(math.degrees(1))


def flattened():
    """A narrow arc that has lost a quarter of its height, and so looks like one of under 4°."""
    track, reach = NARROW.track(), NARROW.angle_rad(TIME_S) / math.radians(5)
    return replace(track, y_px=track.y_px + 0.3 * reach**2, bob_radius_px=10)


@pytest.mark.parametrize(
    ("track", "source"),
    [(with_string(flattened(), PIVOT_PX), "string"), (replace(flattened(), marked_pivot_px=PIVOT_PX), "mark")],
    ids=["string", "mark"],
)
def test_a_known_pivot_gives_the_angle_that_a_shallow_arc_cannot(track, source):
    swing, live = measure_swing(track), estimate(track)
    assert amplitude_deg(swing).value == approx(5, abs=0.25)
    assert amplitude_deg(swing).uncertainty < amplitude_deg(measure_swing(flattened())).uncertainty / 2
    assert math.degrees(live.cycles.amplitude_rad[0]) == approx(5, abs=0.2)
    assert (*swing.arc.pivot_px, *live.arc.pivot_px) == approx(2 * PIVOT_PX, abs=5)
    assert (swing.arc.pivot_from, live.arc.pivot_from, swing.cautions) == (source, source, ())


def test_lines_that_do_not_meet_are_no_string():
    track = with_string(TrueSwing().track(), PIVOT_PX, uncertainty_rad=0.3)
    assert measure_swing(track).arc.pivot_from == "arc"


def test_one_string_of_two_is_not_believed_against_a_clear_arc():
    swing = measure_swing(with_string(TrueSwing(amplitude_deg=35).track(), (380, 170)))
    assert amplitude_deg(swing).value == approx(35, abs=0.3)
    assert (codes(swing), swing.arc.pivot_from) == ({"string-disagrees"}, "arc")


def test_a_mark_is_used_even_against_the_arc_but_not_in_silence():
    swing = measure_swing(replace(TrueSwing(amplitude_deg=35).track(), marked_pivot_px=(380, 170)))
    assert "pivot-disagrees" in codes(swing)
    assert swing.arc.pivot_from == "mark"
    assert amplitude_deg(swing)


def test_the_string_reveals_a_camera_that_looks_down_on_a_swing_that_hardly_decays():
    truth = TrueSwing(amplitude_deg=12, duration_s=12, damping_per_s=0.002)
    pivot = filmed(np.zeros(1), np.zeros(1), pitch_deg=45, noise_px=0, length_px=-320)  # the bob mirrored in the aim
    swing = measure_swing(with_string(truth.track(pitch_deg=45), (pivot.x_px[0], pivot.y_px[0])))
    assert amplitude_deg(swing).value == approx(12, abs=1)


@pytest.mark.parametrize("pitch_deg", [-15, 25])
def test_a_tilted_camera_changes_the_strings_angle_in_the_picture_but_not_the_amplitude(pitch_deg):
    truth = TrueSwing(amplitude_deg=22, duration_s=15)
    pivot = filmed(np.zeros(1), np.zeros(1), pitch_deg=pitch_deg, noise_px=0, length_px=-320)
    end = filmed(np.zeros(1), np.radians([22]), pitch_deg=pitch_deg, noise_px=0)
    string_deg = math.degrees(math.atan2(end.x_px[0] - pivot.x_px[0], end.y_px[0] - pivot.y_px[0]))
    swing = measure_swing(with_string(truth.track(pitch_deg=pitch_deg), (pivot.x_px[0], pivot.y_px[0])))
    assert abs(string_deg - 22) > 0.5
    assert amplitude_deg(swing).value == approx(22, abs=0.3)
    assert math.degrees(swing.arc.amplitude_in_picture_rad) == approx(string_deg, abs=0.3)


@pytest.mark.parametrize(("axis", "readout_s"), [("y_px", 0.02), ("y_px", -0.03), ("x_px", 0.025)])
def test_a_rolling_shutter_does_not_pass_for_another_amplitude(axis, readout_s):
    truth = TrueSwing(amplitude_deg=45, small_angle_period_s=1.1)
    time_s, late_s = truth.times_s()[1:-1], 0
    for _ in range(4):
        track = filmed(time_s, truth.angle_rad(time_s + late_s), noise_px=0.07)
        late_s = readout_s * (getattr(track, axis) / FRAME_PX[1] - 0.6)
    swing = measure_swing(track)
    assert amplitude_deg(swing).value == approx(45, abs=0.1)
    assert swing.small_angle_period_s.value == approx(1.1, rel=1e-4)
    assert swing.period_s.value == approx(truth.mean_period_s(*time_s[[0, -1]]), abs=2 * swing.period_s.uncertainty)


@pytest.mark.parametrize("bias_px", [0.05, -0.05])
def test_the_bias_of_a_very_steady_track_does_not_pass_for_a_tilted_camera(bias_px):
    truth = TrueSwing(amplitude_deg=42, duration_s=10, damping_per_s=0.005)
    track, reach = truth.track(noise_px=0.01), truth.angle_rad(truth.times_s()) / math.radians(42)
    x_px, y_px = track.x_px + bias_px * np.sin(3 * reach), track.y_px + bias_px * np.cos(4 * reach) / 2
    swing = measure_swing(with_string(replace(track, x_px=x_px, y_px=y_px, bob_radius_px=8), PIVOT_PX))
    assert swing.small_angle_period_s.value == approx(1.4, rel=5e-5)


def test_a_harmonic_does_not_pass_for_the_swing_at_five_points_a_period():
    truth = TrueSwing(small_angle_period_s=0.9977, damping_per_s=0.002, duration_s=30)
    assert measure_swing(truth.signal(rate_hz=5)).small_angle_period_s.value == approx(0.9977, abs=5e-4)


def test_coordinates_divided_by_the_pictures_width_and_height_give_the_true_amplitude():
    track = TrueSwing(amplitude_deg=45, duration_s=15).track()
    swing = measure_swing(Track(track.time_s, track.x_px / 1920, track.y_px / 1080, clock="table"))
    assert amplitude_deg(swing).value == approx(45, abs=0.5)
    assert swing.small_angle_period_s.value == approx(1.4, rel=1e-3)


def test_an_ellipse_that_turns_is_not_taken_for_damping():
    swing = measure_swing(elliptical(0.3, focal_length_px=5000))
    assert swing.damping_per_s.value == approx(0.01, abs=0.002)
    assert swing.small_angle_period_s.value == approx(1.4, rel=5e-4)
    assert "elliptical" in codes(swing)


def test_a_cart_with_dry_friction_keeps_the_period_of_its_springs():
    """Each half swing is a cosine about a rest that friction has shifted against the motion."""
    time_s, shift_px = np.arange(265) / 30, 4.5
    half = time_s // 0.75
    x_px = (120 - (2 * half + 1) * shift_px) * np.cos(math.tau * time_s / 1.5) + shift_px * (-1) ** half
    swing = measure_swing(Track(time_s, *(np.stack([x_px, 0 * x_px]) + noise(265, 0.3) + 240), FRAME_PX))
    assert swing.period_s.value == approx(1.5, abs=2 * swing.period_s.uncertainty)
    assert (swing.amplitude_rad, codes(swing)) == (None, {"straight-path"})


@pytest.mark.parametrize(("damping_per_s", "expected"), [(0, ["no-decay"]), (0.002, [])])
def test_only_a_swing_that_surely_keeps_its_size_may_be_driven(damping_per_s, expected):
    cautions = cautions_about_decay(measure_swing(TrueSwing(damping_per_s=damping_per_s).signal()))
    assert [caution.code for caution in cautions] == expected
    assert all(map(explain, cautions))
