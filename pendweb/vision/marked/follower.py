"""Which frames it takes to follow some marks, what is kept of them, and the trace that comes of it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pendweb.records import Complexes, Frame, Mark, Mask, Refusal, StringSighting
from pendweb.vision.frames import StabilisedFrame
from pendweb.vision.marked.likeness import Likeness, Sighting, learn_bob, learn_joint
from pendweb.vision.marked.linking import Linker
from pendweb.vision.marked.plain_links import PlainLinks, is_plain
from pendweb.vision.marked.survey import Survey
from pendweb.vision.marked.trace import Trace, nearest_frame
from pendweb.vision.pairs.learning import FRAMES_TO_LEARN_FROM
from pendweb.vision.positions import NOWHERE
from pendweb.vision.size import check_picture
from pendweb.vision.strings import strings_in

# Less than a frame of any camera, and more than the rounding of its time.
INSTANT_S = 2e-4
# A time typed for the first or the last frame may be rounded away from the film.
MOST_OVERSHOOT_S = 0.25
# So many pairs of samples are searched for the string. Each is the widest of one sample and its nearest few.
STRING_LOOKS, STRING_PARTNERS = 5, 8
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
        self._marked_frames: dict[Mark, StabilisedFrame] = {}  # of a double pendulum
        self._links: PlainLinks | None = None

    def passes(self, marks: Sequence[Mark], pivot: Mark | None = None) -> Iterator[Pass]:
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
        if joints := self._plain_joints(followed):
            yield from self._follow_links(self._survey, joints, pivot)
            return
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
        full_shift = scale.enlarged(scale.reduced((0, 0)) * turn + shift)
        trace = replace(Trace.empty(self._time_s, self._parts, survey.size_px), turn=turn, shift=full_shift)
        followed = [mark for mark in marks if mark.is_followed]
        if self._links and self._plain_joints(followed):
            seen = scale.enlarged(self._links.joints * turn + shift)
            return replace(trace, seen=seen, pivot=scale.enlarged(self._links.pivot))
        hinge = np.full(len(turn), self._stabilised(pivot)) if pivot and self._parts > 1 else None
        for part in range(self._parts):
            hinge, is_unsure = self._path(marks, part, hinge)
            trace.seen[part] = scale.enlarged(hinge * turn + shift)
            trace.is_unsure[is_unsure] = True
        if not followed:
            return trace
        radius_px = self._likenesses[followed[0]].radius_px
        strings = self._strings(survey, hinge, radius_px) if self._parts == 1 and hinge is not None else ()
        return replace(trace, radius_px=radius_px * scale.across, strings=tuple(strings))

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
        if self._parts > 1:
            self._marked_frames[mark] = seen
        learn = learn_bob if self._parts == 1 else learn_joint
        self._likenesses[mark], self._sightings[mark] = learn(seen, survey.room_at(seen), place), {}

    def _plain_joints(self, marks: Sequence[Mark]) -> tuple[Mark, Mark] | None:
        """The latest elbow and tip that were marked together, if their colours cannot be followed."""
        assert self._survey
        elbows = {mark.time_s: mark for mark in marks if mark.part == 0}
        tip = next((mark for mark in reversed(marks) if mark.part == 1 and mark.time_s in elbows), None)
        if tip is None:
            return None
        joints, frame = (elbows[tip.time_s], tip), self._marked_frames[tip]
        elbow_at, tip_at = (frame.pose.seen(self._stabilised(mark)) for mark in joints)
        return joints if is_plain(frame, elbow_at, tip_at, [self._likenesses[mark] for mark in joints]) else None

    def _follow_links(self, survey: Survey, joints: tuple[Mark, Mark], pivot: Mark | None) -> Iterator[Pass]:
        samples = survey.samples_around(joints[0].time_s, FRAMES_TO_LEARN_FROM)
        elbow, tip = map(self._stabilised, joints)
        links = PlainLinks(samples, elbow, tip, self._stabilised(pivot) if pivot else None, len(self._time_s))
        yield self._pass(0, -1, lambda frame: links.look(survey.with_pixels(self._number(frame.time_s), frame)))
        self._links = links

    def _strings(self, survey: Survey, path: Complexes, radius_px: float) -> Iterator[StringSighting]:
        """From pairs of samples that are near in time and far apart in the swing."""
        unused = [sample for sample in survey.samples if np.isfinite(path[sample.number])]
        for _ in range(min(STRING_LOOKS, len(unused) // 2)):
            one = unused.pop(0)
            near = sorted(unused, key=lambda each: abs(each.time_s - one.time_s))[:STRING_PARTNERS]
            unused.remove(other := max(near, key=lambda each: abs(path[each.number] - path[one.number])))
            greys = [sample.stabilised().mean(axis=0) for sample in (one, other)]
            for seen in strings_in(greys, path[[one.number, other.number]].tolist(), radius_px):
                place = survey.scale.enlarged(complex(seen.x_px, seen.y_px))
                yield replace(seen, x_px=place.real, y_px=place.imag)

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
        first = self._likenesses[witnesses[0][0]]
        radius_px = max(first.radius_px, first.rod_px / 3)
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
