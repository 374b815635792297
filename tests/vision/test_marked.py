import math
from dataclasses import replace

import numpy as np
import pytest

from pendweb.experiments.marking import marked_recording
from pendweb.records import Mark, Marks, Refusal
from pendweb.synthetic import Bob
from pendweb.vision.marked import MarkFollower
from pendweb.vision.marked.likeness import Sighting
from pendweb.vision.marked.linking import Linker
from tests.marked_scenes import RED, followed, plain_frames, small_film, true_mark
from tests.pair_scenes import double_film, errors_deg


def errors_px(trace, film):
    truth = film.true_track()
    return np.abs(trace.stabilised[0] - truth.x_px - 1j * truth.y_px)


@pytest.mark.parametrize(("frame", "miss_px"), [(0, 0), (45, 4), (-1, -3)])
def test_a_rough_mark_in_any_frame_is_followed_both_ways_to_a_fraction_of_a_pixel(frame, miss_px):
    trace, _ = followed(plain_frames(), [true_mark(small_film(), frame, miss_px)])
    assert errors_px(trace, small_film()).max() < 0.6
    assert not trace.doubtful().any()


def test_a_swing_narrower_than_its_bob_is_followed():
    film = small_film(degrees=3, duration_s=3)
    assert errors_px(followed(list(film.frames()), [true_mark(film, 25)])[0], film).max() < 1


def test_a_bob_that_the_edge_cuts_keeps_its_centre():
    film = small_film(duration_s=2, pivot_px=44 + 10j, string_opacity=0)
    assert film.true_track().x_px.min() < 3
    assert errors_px(followed(list(film.frames()), [true_mark(film, 0)])[0], film).max() < 1


def test_a_rod_is_followed_by_one_point_near_its_middle():
    """Its top never uncovers the wall, so that point lies a little low."""
    film = small_film(duration_s=2, bob=Bob(3, RED, shape="rod"))
    errors = errors_px(followed(list(film.frames()), [true_mark(film, 12)])[0], film)
    assert errors.max() < 5
    assert errors.std() < 0.5


def test_a_streak_is_taken_whole():
    film = small_film(duration_s=2, bob=Bob(1.5, RED), camera={"exposure_s": 0.04}, string_opacity=0, clutter=0)
    assert np.nanquantile(errors_px(followed(list(film.frames()), [true_mark(film, 3)])[0], film), 0.9) < 0.6


def test_the_marked_one_of_two_like_bobs_is_kept_even_while_it_is_hidden():
    def twin(brush, time_s):
        brush.ball([100 + 50 * math.sin(5 * time_s) + 45j], 6, (RED, RED), 0)

    def post(brush, _):
        brush.stroke([(115 + 90j, 115 + 150j)], 9, (60, 90, 60))

    film = small_film(duration_s=3, behind=(twin,), in_front=(post,))
    errors = errors_px(followed(list(film.frames()), [true_mark(film, 30)])[0], film)
    assert np.nanmax(errors) < 8
    assert np.isfinite(errors).mean() > 0.75


def test_a_further_mark_costs_only_the_frames_that_are_nearest_to_it():
    marks, follower = [true_mark(small_film(), 60), true_mark(small_film(), 10)], MarkFollower(1)
    followed(plain_frames(), marks[:1], follower)
    one_by_one, count = followed(plain_frames(), marks, follower)
    assert count < len(plain_frames()) / 2
    assert np.array_equal(one_by_one.seen, followed(plain_frames(), marks)[0].seen)


def test_a_second_mark_takes_the_path_off_what_it_had_caught_on():
    time_s = np.arange(60) / 30
    bob = 100 + 60 * np.sin(2 * time_s) + 50j
    decoy = bob + 3j * np.maximum(np.arange(60) - 20, 0)
    sightings = [[Sighting(one, 1), Sighting(other, 1)] for one, other in zip(bob, decoy, strict=True)]
    sightings[21:27] = [found[1:] for found in sightings[21:27]]
    linker = Linker(time_s, sightings, 4, 200)
    assert linker.path({0: bob[0]})[0][-1] == decoy[-1]
    assert np.array_equal(linker.path({0: bob[0], 50: bob[50]})[0][27:], bob[27:])


def test_a_point_that_jumps_or_is_missing_is_doubtful():
    trace, _ = followed(plain_frames(), [true_mark(small_film(), 0)])
    wrong = [Mark(1.0, (20, 20), is_followed=False), Mark(2.0, None, is_followed=False)]
    assert trace.time_s[trace.corrected(wrong).doubtful()].tolist() == pytest.approx([1.0, 2.0])


@pytest.mark.parametrize(
    ("mark", "code"), [(Mark(9, (50, 50)), "mark-outside-film"), (Mark(1, (500, 50)), "point-outside-picture")]
)
def test_a_mark_beyond_the_film_is_refused(mark, code):
    with pytest.raises(Refusal, match=code):
        followed(plain_frames(), [mark])


def test_the_string_is_seen_from_a_followed_bob():
    trace, _ = followed(plain_frames(), [true_mark(small_film(), 0)])
    to_the_pivot = [
        complex(100 - seen.x_px, 10 - seen.y_px) / np.exp(1j * seen.direction_rad) for seen in trace.strings
    ]
    assert len(to_the_pivot) >= 4
    assert np.abs(np.imag(to_the_pivot)).max() < 3


@pytest.mark.parametrize("look", ["marked-bars", "bars", "balls", "lights"])
def test_both_angles_of_a_double_pendulum_follow_from_its_marked_joints(look):
    film = double_film(timing={"duration_s": 2.5}, look=look)
    joints = film.true_joints_px(30)
    marks = [Mark(float(film.time_s[30]), (joint.real, joint.imag), part) for part, joint in enumerate(joints)]
    trace, _ = followed(list(film.frames()), marks, MarkFollower(2))
    (angles,) = marked_recording(trace, Marks(tuple(marks)))
    errors = errors_deg(angles, film.true_angles())
    assert angles.is_known.mean() > 0.85
    assert np.nanquantile(errors, 0.95) < 2
    # The same film, stored a quarter turn anticlockwise and turned back by the user.
    (turned,) = marked_recording(
        replace(trace, seen=trace.seen * -1j, pivot=trace.pivot and trace.pivot * -1j), Marks(quarter_turns=1)
    )
    assert np.nanmax(errors_deg(turned, angles)) < 0.1
