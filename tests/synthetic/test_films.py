import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from pendweb.synthetic import (
    AWKWARD,
    CONDITIONS,
    Bob,
    Camera,
    Film,
    FrameTiming,
    Pendulum,
    Release,
    Scene,
    hard_film,
    random_film,
)

ON_BLACK = Scene(bob=Bob(9, (200, 200, 200), shape="block"), wall=(0, 0, 0), clutter=0, string_opacity=0)


def swinging(amplitude_rad, damping_per_s=0.0, **parts):
    return Film(Pendulum(1.5, damping_per_s, (Release(0.0, amplitude_rad),)), **parts)


def angles_rad(film):
    track = film.true_track()
    return np.arctan2(track.x_px - film.scene.pivot_px.real, track.y_px - film.scene.pivot_px.imag)


@pytest.mark.parametrize("amplitude_rad", [0.05, 1.0, 2.1])
def test_the_true_motion_is_scipys(amplitude_rad):
    film = swinging(amplitude_rad, damping_per_s=0.03)

    def slopes(_, state):
        return state[1], -((2 * math.pi / 1.5) ** 2) * math.sin(state[0]) - 0.06 * state[1]

    solution = solve_ivp(slopes, (0, 20), [amplitude_rad, 0], "DOP853", film.time_s, rtol=1e-11, atol=1e-12)
    assert angles_rad(film) == approx(solution.y[0], abs=1e-4 * amplitude_rad)


@pytest.mark.parametrize("slowed", [1.0, 4.0])
def test_the_true_period_is_the_elliptic_integrals_in_playing_time(slowed):
    truth = swinging(1.0, timing=FrameTiming(slowed=slowed)).truth()
    assert truth.period_s == approx(slowed * 1.5 * 2 / math.pi * ellipk(math.sin(0.5) ** 2), rel=1e-5)
    assert (truth.small_angle_period_s, truth.amplitude_rad) == approx((slowed * 1.5, 1.0), rel=1e-5)


@pytest.mark.parametrize(
    "camera",
    [
        Camera(noise=0),
        Camera(noise=0, exposure_s=0.02),
        Camera(noise=0, roll_rad=0.1, yaw_rad=0.5, distortion=-0.03),
        Camera(noise=0, readout_s=0.03),
    ],
    ids=["sharp", "blurred", "askew", "rolling shutter"],
)
def test_the_bob_is_painted_where_the_true_track_says(camera):
    film = swinging(0.4, scene=ON_BLACK, camera=camera, timing=FrameTiming(duration_s=0.8))
    track, (y, x) = film.true_track(), np.indices((480, 640))
    centroids = [[np.average(along, weights=frame.pixels[..., 0]) for along in (x, y)] for frame in film.frames()]
    assert np.array(centroids) == approx(np.column_stack([track.x_px, track.y_px]), abs=0.06)


def test_a_seed_always_gives_the_same_pictures_and_another_seed_others():
    first, again, other = (next(random_film(seed, "handheld").frames()).pixels for seed in (5, 5, 6))
    assert (first == again).all()
    assert (first != other).mean() > 0.5


@pytest.mark.parametrize("condition", CONDITIONS)
def test_each_condition_changes_the_clean_film(condition):
    assert replace(random_film(3, condition), conditions=()) != random_film(3)


def test_hard_films_take_every_condition_alone_and_then_combined():
    names = [name for name in CONDITIONS if name not in AWKWARD]
    count = len(names)
    assert [hard_film(seed).conditions for seed in range(count)] == [(name,) for name in names]
    assert all(len(hard_film(seed).conditions) > 1 for seed in range(count, 2 * count))


def test_an_unknown_condition_is_named():
    with pytest.raises(ValueError, match="foggy"):
        random_film(0, "foggy")


def test_a_frozen_stretch_repeats_one_picture_while_the_clock_goes_on():
    frames = list(swinging(0.3, timing=FrameTiming(duration_s=1, frozen_s=(0.31, 0.61))).frames())
    repeats = [now.time_s for last, now in pairwise(frames) if (last.pixels == now.pixels).all()]
    assert repeats == approx(np.arange(10, 19) / 30)


def test_a_cut_skips_part_of_the_swing_but_none_of_the_clock():
    whole, cut = swinging(0.3), swinging(0.3, timing=FrameTiming(cut_s=(4.99, 2.0)))
    assert cut.time_s == approx(whole.time_s)
    assert angles_rad(cut)[150:-60] == approx(angles_rad(whole)[210:], abs=1e-6)


def test_a_spring_moves_along_a_line_as_a_damped_cosine_however_far():
    film = Film(Pendulum(1.5, 0.2, (Release(0.0, 0.6),), is_spring=True))
    track, pace = film.true_track(), math.sqrt((math.tau / 1.5) ** 2 - 0.2**2)
    wave = np.exp(-0.2 * film.time_s) * (np.cos(pace * film.time_s) + 0.2 / pace * np.sin(pace * film.time_s))
    assert track.x_px == approx(film.scene.pivot_px.real)
    assert track.y_px == approx(film.scene.pivot_px.imag + film.scene.string_px * (1 + 0.6 * wave), abs=0.02)
    assert film.truth().period_s == approx(math.tau / pace, rel=1e-5)


def test_a_rolling_shutter_sees_a_low_bob_late():
    plain, rolling = swinging(0.05), swinging(0.05, camera=Camera(readout_s=0.03))
    late_s = 0.03 * (380 - 239.5) / 480
    expected_rad = np.interp(plain.time_s + late_s, plain.time_s, angles_rad(plain))
    assert angles_rad(rolling)[:-1] == approx(expected_rad[:-1], abs=5e-4)


def test_an_export_shows_the_nearest_filmed_frame_at_each_even_tick():
    stamps_s, shown_s = FrameTiming(rate_hz=24, filmed_hz=30).schedule(np.random.default_rng(0))
    assert np.diff(stamps_s) == approx(1 / 24)
    assert shown_s * 30 == approx(np.round(shown_s * 30))
    assert shown_s == approx(stamps_s, abs=0.51 / 30)


def test_lost_frames_leave_the_clock_even():
    stamps_s, shown_s = FrameTiming(lost_share=0.05).schedule(np.random.default_rng(0))
    assert np.diff(stamps_s) == approx(1 / 30)
    assert set(np.round(np.diff(shown_s) * 30)) == {1, 2}
