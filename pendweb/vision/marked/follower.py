"""Which frames it takes to follow some marks, what is kept of them, and the trace that comes of it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pendweb.records import Complexes, Frame, Mark, Mask, Refusal
from pendweb.vision.marked.likeness import Likeness, Sighting, learn_likeness
from pendweb.vision.marked.linking import Linker
from pendweb.vision.marked.survey import Survey
from pendweb.vision.marked.trace import Trace, nearest_frame
from pendweb.vision.positions import NOWHERE
from pendweb.vision.size import check_picture

# Less than a frame of any camera, and more than the rounding of its time.
INSTANT_S = 2e-4
# A time typed for the first or the last frame may be rounded away from the film.
MOST_OVERSHOOT_S = 0.25
# Perspective and a hand's mark make a link's length differ by this share.
LINK_TOLERANCE = 0.25


class Pass(NamedTuple):
    """A stretch of the film whose frames are wanted, in order."""

    start_s: float
    end_s: float
    feed: Callable[[Frame], None]


class MarkFollower:
    """It keeps what it has seen, so a further mark costs only the frames that are nearer to it than to the others.

    With two parts they are the elbow and the tip of a double pendulum.
    """

    def __init__(self, parts: int, start_s: float = 0, end_s: float = math.inf) -> None:
        self._parts, self.span_s = parts, (start_s, end_s)
        self._survey: Survey | None = None
        self._time_s = np.empty(0)
        self._likenesses: dict[Mark, Likeness] = {}
        self._sightings: dict[Mark, dict[int, list[Sighting]]] = {}  # of each mark's like, by the frame's number

    def passes(self, marks: Sequence[Mark]) -> Iterator[Pass]:
        """Each must be fed before the next is asked for. Giving up half way spoils nothing. May raise a refusal."""
        followed = [mark for mark in marks if mark.is_followed]
        if self._survey is None:
            survey = Survey(followed)
            yield Pass(*self.span_s, survey.feed)
            if not survey.frames:
                raise Refusal("video-part-empty")
            self._survey, self._time_s = survey, np.array([frame.time_s for frame in survey.frames])
        for mark in followed:
            if mark not in self._likenesses:
                yield from self._learn(self._survey, mark)
        wanted: dict[int, list[Mark]] = {}
        for part in range(self._parts):
            for number, witnesses in enumerate(self._witnesses(followed, part)):
                if unseen := [mark for mark in witnesses if number not in self._sightings[mark]]:
                    wanted.setdefault(number, []).extend(unseen)
        if wanted:
            yield self._pass(min(wanted), max(wanted), partial(self._look, self._survey, wanted))

    def trace(self, marks: Sequence[Mark], pivot: Mark | None = None) -> Trace:
        """Once the passes are done. Points that were put by hand guide the path too."""
        assert self._survey
        survey, scale = self._survey, self._survey.scale
        turn, shift = np.array([frame.pose for frame in survey.frames], np.complex128).T
        anchor = None if pivot is None else np.full(len(turn), self._stabilised(pivot))
        paths, is_unsure = [], np.zeros(len(turn), np.bool_)
        for part in range(self._parts):
            path, is_part_unsure = self._path(marks, part, anchor if self._parts > 1 else None)
            paths.append(anchor := path)
            is_unsure |= is_part_unsure
        origin = scale.reduced((0, 0))
        first = next((mark for mark in marks if mark.is_followed), None)
        radius_px = self._likenesses[first].radius_px * scale.across if first else None
        seen = scale.enlarged(np.array(paths) * turn + shift)
        return Trace(
            self._time_s, seen, turn, scale.enlarged(origin * turn + shift), is_unsure, survey.size_px, radius_px
        )

    def _pass(self, first: int, last: int, feed: Callable[[Frame], None]) -> Pass:
        return Pass(max(0, float(self._time_s[first]) - INSTANT_S), float(self._time_s[last]) + INSTANT_S, feed)

    def _number(self, time_s: float) -> int:
        return nearest_frame(self._time_s, time_s)

    def _learn(self, survey: Survey, mark: Mark) -> Iterator[Pass]:
        assert mark.place_px
        number = self._number(mark.time_s)
        if abs(self._time_s[number] - mark.time_s) > MOST_OVERSHOOT_S and number in (0, len(self._time_s) - 1):
            first_s, last_s = self._time_s[[0, -1]].tolist()
            raise Refusal("mark-outside-film", time_s=mark.time_s, first_s=first_s, last_s=last_s)
        check_picture(*survey.size_px, [mark.place_px])
        if survey.marked.setdefault(mark, None) is None:
            yield self._pass(number, number, survey.keep_if_marked)
        if (frame := survey.marked.pop(mark)) is None:
            raise Refusal("video-damaged")
        seen, place = survey.with_pixels(number, frame), survey.scale.reduced(mark.place_px)
        self._likenesses[mark], self._sightings[mark] = (
            learn_likeness(seen, survey.room_at(seen), place, self._parts == 1),
            {},
        )

    def _witnesses(self, marks: Sequence[Mark], part: int) -> list[list[Mark]]:
        """For each frame, the part's first mark, so that its middle stays the same spot, and then the nearest one."""
        own = [mark for mark in marks if mark.is_followed and mark.part == part]
        if not own:
            return [[] for _ in self._time_s]
        nearest = np.abs(self._time_s[:, None] - [mark.time_s for mark in own]).argmin(axis=1)
        return [[own[0], own[index]] if index else [own[0]] for index in nearest.tolist()]

    def _look(self, survey: Survey, wanted: dict[int, list[Mark]], frame: Frame) -> None:
        number = self._number(frame.time_s)
        if number not in wanted or frame.size_px != survey.size_px:
            return
        seen = survey.with_pixels(number, frame)
        for mark in wanted.pop(number):
            likeness = self._likenesses[mark]
            found = likeness.sightings(survey.room_at(seen).scene(seen, likeness.colour))
            self._sightings[mark][number] = [
                Sighting(seen.pose.stabilised(place), strength) for place, strength in found
            ]

    def _stabilised(self, mark: Mark) -> complex:
        assert self._survey
        assert mark.place_px
        pose = self._survey.frames[self._number(mark.time_s)].pose
        return pose.stabilised(self._survey.scale.reduced(mark.place_px))

    def _path(self, marks: Sequence[Mark], part: int, hinge: Complexes | None) -> tuple[Complexes, Mask]:
        """A joint keeps its distance from the one that it hangs on, which tells two of one colour apart."""
        assert self._survey
        witnesses = self._witnesses(marks, part)
        if not witnesses[0]:
            return np.full(len(witnesses), NOWHERE), np.zeros(len(witnesses), np.bool_)
        radius_px = self._likenesses[witnesses[0][0]].radius_px
        sightings = [self._joined(number, each, radius_px) for number, each in enumerate(witnesses)]
        own = {
            self._number(mark.time_s): self._stabilised(mark) for mark in marks if mark.part == part and mark.place_px
        }
        lengths_px = [] if hinge is None else [abs(place - hinge[number]) for number, place in own.items()]
        if hinge is not None and (known_px := sorted(filter(math.isfinite, lengths_px))):
            length_px = known_px[len(known_px) // 2]
            sightings = [
                [each for each in found if not abs(abs(each.place - joint) - length_px) > LINK_TOLERANCE * length_px]
                for found, joint in zip(sightings, hinge.tolist(), strict=True)
            ]
        side_px = min(self._survey.size_px) / self._survey.scale.across
        return Linker(self._time_s, sightings, radius_px, side_px).path(own)

    def _joined(self, number: int, witnesses: Sequence[Mark], radius_px: float) -> list[Sighting]:
        """What two marks both see is one thing: at the first one's place, and as strong as either says."""
        first, *others = (list(self._sightings[mark].get(number, ())) for mark in witnesses)
        for new in (each for found in others for each in found):
            same = next((at for at, old in enumerate(first) if abs(old.place - new.place) < 1.5 * radius_px), None)
            if same is None:
                first.append(new)
            elif new.strength > first[same].strength:
                is_faint = first[same].strength < new.strength / 2
                first[same] = new if is_faint else Sighting(first[same].place, new.strength)
        return first
