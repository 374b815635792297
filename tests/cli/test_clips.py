"""Other people's videos, from the file to the result, with no options."""

from functools import cache

import pytest
from pytest import approx

import pendweb
from pendweb.words import PendwebError
from tests.real_files import CLIPS, listed, needs_clips

# The time and the place of the bob, model-labelled.
MARKS = {"crane.mp4": (8.34, 360, 215)}


@cache
def measured(name):
    return pendweb.measure(CLIPS / name)


@pytest.mark.parametrize("clip", listed(CLIPS, "steady", "hard", "awkward", "spring"))
def test_a_real_clip_gives_its_listed_period(clip):
    assert measured(clip["file"]).period_s.value == approx(float(clip["period_s"]), rel=float(clip["tolerance"]))


@pytest.mark.parametrize("clip", listed(CLIPS, "short"))
def test_a_short_clip_gives_its_period_with_a_warning_by_itself_or_after_one_mark(clip):
    name = clip["file"]
    result = pendweb.measure(CLIPS / name, marks=[MARKS[name]]) if name in MARKS else measured(name)
    assert result.period_s.value == approx(float(clip["period_s"]), rel=float(clip["tolerance"]))
    assert "few-swings" in [warning.code for warning in result.warnings]


@pytest.mark.parametrize("clip", listed(CLIPS, "spring"))
def test_a_spring_gets_no_angle(clip):
    result = measured(clip["file"])
    assert (result.amplitude_deg, result.small_angle_period_s) == (None, None)
    assert "straight-path" in [warning.code for warning in result.warnings]


@pytest.mark.parametrize("clip", listed(CLIPS, "steady"))
def test_a_steady_clip_gives_a_sure_small_angle_period_and_no_warning(clip):
    result = measured(clip["file"])
    assert result.small_angle_period_s.relative_uncertainty < 0.002
    assert result.warnings == ()


@needs_clips
def test_the_amplitude_agrees_with_the_picture_of_a_pendulum_whose_pivot_is_in_view():
    """Its bob hangs 400 px below the pivot and first reaches 165 px to each side (model-labelled)."""
    assert measured("long-string.mp4").amplitude_deg.value == approx(24.4, abs=3)


@needs_clips
def test_the_amplitude_of_a_wide_swing_agrees_with_its_string_in_the_picture():
    """At the first turn the string stands 60° from straight down (model-labelled)."""
    assert measured("short-string.mp4").amplitude_deg.value == approx(60, abs=10)


@needs_clips
def test_a_swing_that_wanders_in_a_draught_is_not_split():
    assert len(measured("tiny-ball.mp4").free_swings) == 1


@pytest.mark.parametrize("clip", listed(CLIPS, "doubtful"))
def test_a_doubtful_clip_is_warned_of_or_refused(clip):
    try:
        codes = {warning.code for warning in measured(clip["file"]).warnings}
    except PendwebError as error:
        codes = {error.code}
    assert codes & {"nothing-swings", "too-few-swings", "no-free-swing", "not-free", "poor-fit"}
