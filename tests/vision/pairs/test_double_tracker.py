from dataclasses import replace

import numpy as np
import pytest

from pendweb.records import Frame, Refusal
from pendweb.slices import finish
from pendweb.synthetic import FrameTiming
from pendweb.synthetic.props import Board, Wanderer
from pendweb.vision import frames as vision_frames
from pendweb.vision.pairs import DoubleTracker
from tests.lab.measure.rig import FILM as SIMPLE_FILM
from tests.pair_scenes import BARS, SIZE_PX, double_film, errors_deg, tracked_by

FILMS = {
    "plain bars through blur and clutter": double_film(look="bars", clutter=30, camera={"exposure_s": 1 / 80}),
    "thick bars with a shadow": double_film(look="bars", thickness_px=7, shadow_px=9 + 6j),
    "balls on strings, the pivot out of view": double_film(
        replace(BARS, are_bars=False, start_rad=(0.5, -0.3)), look="balls", pivot_px=160 - 40j, reach_px=260
    ),
    "a bystander and a shaky hand": double_film(
        clutter=20, behind=(Wanderer(10 + 150j, ((6, 0.3), (3j, 0.7)), 40, (40, 90, 60)),), camera={"tremor_px": 1.5}
    ),
}


def free_errors_deg(film, found):
    return errors_deg(found, film.true_angles())[:, film.time_s > (film.motion.held_s + 0.3) * film.timing.slowed]


def assert_followed(film, found):
    errors = free_errors_deg(film, found)
    assert np.isfinite(errors).mean(axis=1).min() > 0.95
    assert np.nanmedian(errors, axis=1).max() < 1
    assert np.nanmax(errors) < 10


@pytest.mark.parametrize("name", FILMS)
def test_both_links_are_found_and_followed(name):
    assert_followed(FILMS[name], tracked_by(DoubleTracker(), FILMS[name].frames()))


def test_slow_motion_is_followed_from_its_release_although_the_start_was_forgotten(monkeypatch):
    monkeypatch.setattr(vision_frames, "REMEMBERED_PIXELS", 25 * 320 * 240)
    film = double_film(replace(BARS, held_s=0.1), timing={"duration_s": 10, "rate_hz": 20, "slowed": 4})
    assert_followed(film, tracked_by(DoubleTracker(), film.frames()))


def test_a_camera_that_turns_to_smaller_pictures_keeps_its_first_seconds():
    film = double_film()
    tracker = DoubleTracker()
    for frame in film.frames():
        tracker.feed(
            frame
            if frame.time_s < 1.5
            else Frame(frame.time_s, vision_frames.resized(frame.pixels, (213, 160)), SIZE_PX)
        )
    assert_followed(film, finish(tracker.finish()))


def test_a_hidden_link_leaves_a_gap_and_never_a_guess():
    film = double_film(in_front=(Board(185 + 125j, 280 + 240j, (120, 90, 60)),))
    errors = free_errors_deg(film, tracked_by(DoubleTracker(), film.frames()))
    assert 0.05 < np.isnan(errors[1]).mean() < 0.5
    assert np.nanmax(errors) < 10


def test_two_taps_choose_one_of_two_double_pendulums():
    other = double_film(replace(BARS, start_rad=(-2.5, -1.0)), pivot_px=235 + 110j, reach_px=75)
    film = double_film(pivot_px=70 + 110j, reach_px=60, thickness_px=3)
    frames = (
        replace(one, pixels=np.hstack([one.pixels[:, :150], two.pixels[:, 150:]]))
        for one, two in zip(film.frames(), other.frames(), strict=True)
    )
    taps = [(place.real + 2, place.imag - 1) for place in film.true_joints_px(40)]
    assert_followed(film, tracked_by(DoubleTracker(taps), frames))


def test_a_simple_pendulum_is_not_taken_for_a_double_one():
    with pytest.raises(Refusal, match=r"double-(is-simple|not-found)"):
        tracked_by(DoubleTracker(), replace(SIMPLE_FILM, timing=FrameTiming(3, 20)).frames())


def test_a_tap_outside_the_picture_is_refused():
    with pytest.raises(Refusal, match="point-outside-picture"):
        DoubleTracker([(10, 10), (900, 10)]).feed(next(double_film().frames()))
