import gc
import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pendweb.records import Frame, Refusal
from pendweb.synthetic import Camera, Release, sample_film
from pendweb.synthetic.props import Walker, Wanderer
from pendweb.vision import Tracker, resized
from pendweb.vision.frames import REMEMBERED_PIXELS, working_pixels
from tests.films import as_rgba
from tests.vision.watching import errors_px, fed, found_share, places, plain_film, with_bob

OTHER_CENTRE = 130 + 150j


def with_a_second_swing(film):
    """A blue disc that goes 60 px to either side, once in 0.9 s."""
    other = Wanderer(OTHER_CENTRE, ((30, 1 / 0.9), (30, -1 / 0.9)), 11, (30, 70, 180))
    return replace(film, scene=replace(film.scene, behind=(other,)))


def codes(track):
    return [caution.code for caution in track.cautions]


@pytest.mark.parametrize("period_s", [0.4, 1.0, 2.0])
def test_it_locks_on_within_three_seconds_and_the_frames_before_that_count(period_s):
    film = plain_film(duration_s=3, period_s=period_s)
    tracker = fed(film.frames())
    assert tracker.sighting().locked
    assert found_share(tracker.track()) == 1


def test_the_bob_is_placed_to_a_tenth_of_a_pixel_without_bias():
    film = plain_film()
    track = fed(film.frames()).finish()
    misses = places(track) - places(film.true_track())
    assert abs(misses.mean()) < 0.2
    assert misses.std() < 0.1
    assert track.bob_radius_px == approx(film.scene.bob.radius_px, rel=0.1)


def test_the_shadow_of_the_samples_ball_is_not_taken_for_part_of_it():
    film = sample_film()
    film = replace(film, timing=replace(film.timing, duration_s=6))
    track = fed(film.frames()).finish()
    misses = places(track) - places(film.true_track())
    assert abs(misses.mean()) < 0.4
    assert misses.std() < 0.15
    assert track.bob_radius_px == approx(film.scene.bob.radius_px, rel=0.1)


def test_a_thin_rod_is_followed_as_a_whole():
    film = with_bob(plain_film(amplitude_deg=25, string_px=420), shape="rod", radius_px=3)
    track = fed(film.frames()).finish()
    angles_rad = [np.angle(places(each) - film.scene.pivot_px) for each in (track, film.true_track())]
    assert found_share(track) == 1
    assert angles_rad[0] == approx(angles_rad[1], abs=0.003)


def test_a_bob_that_never_clears_its_own_width_is_followed():
    film = with_bob(plain_film(amplitude_deg=3), radius_px=40)
    assert np.nanquantile(errors_px(fed(film.frames()).finish(), film), 0.9) < 0.5


def test_the_cameras_own_motion_is_taken_out_of_the_track_and_kept_for_drawing():
    film = plain_film(camera=Camera(bump=(3.0, 14 - 9j)))
    track = fed(film.frames()).finish()
    assert np.nanquantile(errors_px(track, film), 0.95) < 0.4
    assert track.camera_shift_px[0] == approx([0, 0], abs=0.3)
    assert track.camera_shift_px[-1] == approx([14, -9], abs=0.3)


def test_a_passer_by_in_a_bare_room_is_not_taken_for_the_cameras_motion():
    walker = Walker((640, 480), 2.0, 8.0, False, (40, 50, 110))
    track = fed(plain_film(duration_s=8, clutter=0, behind=(walker,)).frames()).finish()
    assert np.abs(track.camera_shift_px).max() < 1


@pytest.mark.parametrize("bump", [None, (1.0, 12 + 8j)], ids=["fixed", "bumped before"])
def test_a_track_goes_on_when_the_page_sends_smaller_frames(bump):
    def slowing_down(frames):
        for frame in frames:
            reduction = 1 if frame.time_s < 3 else 1.5 if frame.time_s < 6 else 2
            size = round(320 / reduction), round(240 / reduction)
            yield Frame(frame.time_s, resized(frame.pixels, size), frame.size_px)

    film = plain_film(duration_s=9, camera=Camera(bump=bump))
    track = fed(slowing_down(film.frames())).finish()
    assert found_share(track) > 0.98
    assert np.nanquantile(errors_px(track, film), 0.98) < 1


def test_frames_with_an_alpha_channel_give_the_same_track():
    film = plain_film(duration_s=3)
    with_alpha = (Frame(frame.time_s, as_rgba(frame.pixels)) for frame in film.frames())
    assert places(fed(with_alpha).finish()) == approx(places(fed(film.frames()).finish()), abs=1e-3)


def test_frames_that_come_late_or_without_a_time_are_ignored():
    frames = list(plain_film(duration_s=3).frames())
    muddled = [Frame(math.nan, frames[0].pixels), *frames[:50], frames[20], frames[49], *frames[50:]]
    assert fed(muddled).finish().time_s.tolist() == [frame.time_s for frame in frames]


def test_both_of_two_releases_are_kept():
    film = plain_film(duration_s=14, hand=True)
    film = replace(film, pendulum=replace(film.pendulum, releases=(Release(0.3, 0.3, 5.5), Release(8.5, -0.25))))
    track = fed(film.frames()).finish()
    swinging = (track.time_s > 0.8) & (track.time_s < 5) | (track.time_s > 9)
    assert np.mean(errors_px(track, film)[swinging] < 0.5) > 0.95


def test_two_swinging_things_are_warned_of_and_both_are_shown():
    tracker = fed(with_a_second_swing(plain_film()).frames())
    sighting = tracker.sighting()
    assert codes(tracker.finish()) == ["several-swinging"]
    assert sorted(spot.y_px for spot in (sighting.bob, *sighting.others)) == approx([150, 375], abs=10)


def test_a_shadow_is_not_a_second_swinging_thing():
    assert codes(fed(plain_film(shadow_px=70 + 40j).frames()).finish()) == []


@pytest.mark.parametrize("point_px", [(150, 150), (300, 380)])
def test_a_point_chooses_what_is_followed(point_px):
    track = fed(with_a_second_swing(plain_film()).frames(), Tracker(point_px)).finish()
    assert track.y_px == approx(point_px[1], abs=15)
    assert codes(track) == []


def test_a_point_finds_a_slow_swing_though_its_quick_neighbour_is_recognised_first():
    film = plain_film(duration_s=9, period_s=3.5, amplitude_deg=12, pivot_px=130 - 150j)
    track = fed(with_a_second_swing(film).frames(), Tracker((130, 200))).finish()
    assert np.nanmax(np.abs(track.y_px - 196)) < 6


def test_a_tap_switches_to_the_other_swing_from_the_start():
    tracker = fed(with_a_second_swing(plain_film(duration_s=4)).frames(), Tracker((300, 380)))
    tracker.choose((OTHER_CENTRE.real, OTHER_CENTRE.imag))
    track = tracker.finish()
    assert track.x_px == approx(OTHER_CENTRE.real + 60 * np.cos(2 * np.pi * track.time_s / 0.9), abs=0.5)


@pytest.mark.parametrize(
    ("point_px", "code"), [((600, 30), "nothing-swings-there"), ((700, 30), "point-outside-picture")]
)
def test_a_point_with_no_swing_is_refused(point_px, code):
    with pytest.raises(Refusal, match=code):
        fed(plain_film(duration_s=3).frames(), Tracker(point_px)).finish()


def test_no_frames_and_tiny_frames_are_refused():
    with pytest.raises(Refusal, match="nothing-swings"):
        Tracker().finish()
    with pytest.raises(Refusal, match="video-too-small"):
        Tracker().feed(Frame(0.0, np.zeros((16, 200, 3), np.uint8)))


def test_only_a_bounded_number_of_frames_is_kept():
    tracker, pictures = Tracker(), []
    for frame in plain_film(duration_s=12).frames():
        pixels = working_pixels(frame)
        pictures.append(weakref.ref(pixels))
        tracker.feed(Frame(frame.time_s, pixels, frame.size_px))
    gc.collect()
    assert 0 < sum(picture() is not None for picture in pictures) <= REMEMBERED_PIXELS / (320 * 240) < len(pictures)


@settings(max_examples=40)
@given(
    size_px=st.tuples(st.integers(32, 90), st.integers(32, 90)),
    levels=st.tuples(st.sampled_from([0, 9, 128, 255]), st.sampled_from([0, 120, 255])),
    side_px=st.integers(1, 60),
    amplitude_px=st.floats(0, 80),
    height_share=st.floats(-0.1, 1.1),
    gap_s=st.sampled_from([0.02, 0.05, 0.2]),
    noise=st.sampled_from([0, 3, 60]),
)
def test_any_swinging_square_gives_a_track_or_a_refusal(
    size_px, levels, side_px, amplitude_px, height_share, gap_s, noise
):
    random, (y, x) = np.random.default_rng(0), np.indices(size_px[::-1])

    def frame(time_s):
        across = np.abs(x - size_px[0] / 2 - amplitude_px * math.sin(7 * time_s))
        inside = np.maximum(across, np.abs(y - height_share * size_px[1])) < side_px / 2
        grey = np.where(inside, levels[1], levels[0])[..., None] + noise * random.standard_normal((*x.shape, 3))
        return Frame(time_s, grey.clip(0, 255).astype(np.uint8))

    try:
        outcome = len(fed(frame(number * gap_s) for number in range(100)).finish().x_px)
    except Refusal as refusal:
        outcome = refusal.code
    assert outcome in (100, "nothing-swings")
