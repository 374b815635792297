"""A quick sample of what `tests.benchmarks.accuracy` does in full: one short film of each condition."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.swing import measure_swing
from pendweb.records import Frame, Refusal
from pendweb.synthetic import CONDITIONS, EMPTY_SCENES, empty_film, random_film
from pendweb.vision.frames import working_pixels
from tests.benchmarks.clip_variants import VARIANTS, swings_of
from tests.benchmarks.film_cache import frames_of
from tests.films import write_film
from tests.vision.watching import fed, plain_film

FIRST_SEED = 300
DURATION_S = 12.0
# These need time for several slow swings, or put their event late in the film.
LONGER = ("slow", "slow-motion", "slow-motion-in-the-middle", "frozen", "cut", "bumped", "several-releases")
# Painting these takes long, and they differ from full HD and from one release only in size.
COSTLY = ("4k", "long-wait")
# The film itself, or its clock, is too poor for 300 ppm.
ROUGH = ("heavy-damping", "brief", "re-timed", "lost-frames")


def period_error(track, film):
    swing = measure_swing(track)
    return abs(swing.period_s.value / film.truth(swing.start_s, swing.end_s).period_s - 1)


@pytest.mark.parametrize("condition", [name for name in CONDITIONS if name not in COSTLY + ROUGH])
def test_the_period_is_found_to_300_ppm_with_no_help(condition):
    seed = FIRST_SEED + list(CONDITIONS).index(condition)
    film = random_film(seed, condition, duration_s=20.0 if condition in LONGER else DURATION_S)
    track = fed(film.frames()).finish()
    assert np.isfinite(track.x_px).mean() > (0.2 if condition == "ends-out-of-view" else 0.5)
    assert period_error(track, film) < 300e-6


@pytest.mark.parametrize("condition", ["heavy-damping", "brief"])
def test_a_few_swings_give_their_period_to_three_parts_in_a_thousand(condition):
    film = random_film(FIRST_SEED, condition, duration_s=8)
    assert period_error(fed(film.frames()).finish(), film) < 3e-3


@cache
def variants():
    film = plain_film(duration_s=5, period_s=1.1)
    return film, swings_of(Frame(frame.time_s, working_pixels(frame)) for frame in film.frames())


@pytest.mark.parametrize("form", VARIANTS)
def test_the_period_is_found_in_each_form_that_the_real_clips_are_tried_in(form):
    film, swings = variants()
    assert swings[form].period_s.value == approx(film.truth().period_s, rel=300e-6)


def test_a_vertical_spring_gives_a_period_and_no_angle():
    swing = measure_swing(fed(random_film(FIRST_SEED, "spring", duration_s=5).frames()).finish())
    assert (swing.amplitude_rad, swing.small_angle_period_s) == (None, None)
    assert [caution.code for caution in swing.cautions] == ["straight-path"]


@pytest.mark.parametrize(
    ("suffix", "conditions"),
    [
        (".mp4", ("handheld", "shadow", "uneven-frames")),
        (".mov", ("non-square-pixels", "tiny-bob", "flicker")),
        (".webm", ("360p", "hand", "people-behind")),
    ],
)
def test_the_period_is_found_to_300_ppm_in_compressed_films_of_several_conditions(suffix, conditions, tmp_path):
    film = random_film(FIRST_SEED, *conditions, duration_s=DURATION_S)
    assert period_error(fed(frames_of(write_film(film, tmp_path / f"film{suffix}"))).finish(), film) < 300e-6


@pytest.mark.parametrize("seed", range(len(EMPTY_SCENES)), ids=list(EMPTY_SCENES))
def test_a_scene_in_which_nothing_oscillates_gives_no_number(seed):
    with pytest.raises(Refusal):
        measure_swing(fed(empty_film(seed).frames()).finish())
