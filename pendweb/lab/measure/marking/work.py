"""The marks on one video, each change to them that can be undone, and the recording that they give."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pendweb.experiments.marking import marked_passages, marked_recording, trace_of
from pendweb.formats.figures import Point, Span
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.files import OpenVideo
from pendweb.records import Caution, Floats, Mark, Marks, Recording, Refusal, Signal, Track
from pendweb.vision.marked import MarkFollower, Pass, Trace


@dataclass(frozen=True, eq=False)
class Draft:
    """The trace is as it was found or followed. Of places and moments, those that were edited last are measured."""

    marks: Marks
    trace: Trace
    span_s: Span | None
    is_by_moments: bool = False


class Work:
    """Every change goes to the stored run at once. One that gives no recording leaves the run as it was at first."""

    def __init__(
        self, acquisition: Acquisition, video: OpenVideo, times_s: Floats, cautions: tuple[Caution, ...]
    ) -> None:
        self._acquisition, self._video, self._cautions = acquisition, video, cautions
        self._parts, run = acquisition.experiment.marked_parts, acquisition.run
        self._found: Recording = acquisition.own_recording
        self._first_refusal = acquisition.refusal
        trace = trace_of(self._found) if isinstance(self._found, Track) else None
        trace = trace or (acquisition.recorder.trace() if acquisition.recorder and self._found else None)
        trace = trace or Trace.empty(times_s, self._parts, video.size_px)
        self._drafts = [Draft(run.marks, trace, run.span_s, isinstance(self._found, Signal))]
        self._follower: MarkFollower | None = None
        self._kept = self._found, run.marks
        self.refusal: Refusal | None = None
        self.trace = self._corrected()

    @property
    def draft(self) -> Draft:
        return self._drafts[-1]

    @property
    def marks(self) -> Marks:
        return self.draft.marks

    @property
    def span_s(self) -> Span:
        return self.draft.span_s or (0, self._video.duration_s)

    @property
    def can_undo(self) -> bool:
        return len(self._drafts) > 1

    @property
    def is_current(self) -> bool:
        """False once the run has been changed from elsewhere, as by the panel's own Undo."""
        run = self._acquisition.run
        return (self._acquisition.own_recording, run.marks, run.span_s) == (*self._kept, self.draft.span_s)

    def undo(self) -> None:
        if self.can_undo:
            self._drafts.pop()
            self._keep()

    def put(self, time_s: float, places_px: Mapping[int, Point | None]) -> None:
        """The points of one frame, by their part. None removes one."""
        trace = self.draft.trace
        if abs(trace.time_s[trace.frame_at(time_s)] - time_s) > self._video.frame_interval_s:
            first_s, last_s = trace.time_s[[0, -1]].tolist()
            self.refusal = Refusal("mark-outside-film", time_s=time_s, first_s=first_s, last_s=last_s)
            return
        self._change(self._with_places(time_s, places_px, is_followed=False), is_by_moments=False)

    def follow(self, time_s: float, places_px: Mapping[int, Point]) -> Generator[Pass, None, None]:
        """Nothing changes until the last pass has been fed."""
        marks, (start_s, end_s) = self._with_places(time_s, places_px, is_followed=True), self.span_s
        span_s = None if not start_s <= time_s <= end_s and places_px else self.draft.span_s
        start_s, end_s = span_s or (0, self._video.duration_s)
        follower = self._follower
        if follower is None or start_s < follower.span_s[0] or end_s > follower.span_s[1]:
            follower = self._follower = MarkFollower(self._parts, start_s, end_s)
        within = [mark for mark in marks.places if follower.span_s[0] <= mark.time_s <= follower.span_s[1]]
        try:
            yield from follower.passes(within, marks.pivot)
        except Refusal as refusal:
            self.refusal = refusal.detached()
            return
        self._change(marks, trace=follower.trace(within, marks.pivot), span_s=span_s, is_by_moments=False)

    def set_pivot(self, pivot: Mark | None) -> None:
        self._change(replace(self.marks, pivot=pivot), is_by_moments=False)

    def set_moment(self, time_s: float, is_marked: bool) -> None:
        moments_s = {*self.marks.moments_s, time_s} if is_marked else set(self.marks.moments_s) - {time_s}
        self._change(replace(self.marks, moments_s=tuple(sorted(moments_s))), is_by_moments=bool(moments_s))

    def set_meaning(self, moments_are: str) -> None:
        if moments_are in ("turns", "passages", "swings"):
            self._change(replace(self.marks, moments_are=moments_are))  # type: ignore[arg-type]

    def turn(self) -> None:
        self._change(replace(self.marks, quarter_turns=(self.marks.quarter_turns + 1) % 4))

    def trim(self, span_s: Span | None) -> None:
        self._change(self.marks, span_s=span_s)

    @property
    def needs_following(self) -> bool:
        """Whether the stretch has grown beyond what was followed."""
        follower, (start_s, end_s) = self._follower, self.span_s
        is_followed = any(mark.is_followed for mark in self.marks.places) and not self.draft.is_by_moments
        return is_followed and follower is not None and (start_s < follower.span_s[0] or end_s > follower.span_s[1])

    def doubtful_times_s(self) -> Floats:
        """Each stretch of doubtful frames by its first. A frame that was dealt with by hand is none."""
        trace, (start_s, end_s) = self.trace, self.span_s
        is_doubtful = trace.doubtful() & (trace.time_s >= start_s) & (trace.time_s <= end_s)
        is_doubtful[[trace.frame_at(mark.time_s) for mark in self.marks.places]] = False
        return np.asarray(trace.time_s[is_doubtful & ~np.append(False, is_doubtful[:-1])])

    def _with_places(self, time_s: float, places_px: Mapping[int, Point | None], is_followed: bool) -> Marks:
        others = (mark for mark in self.marks.places if not (mark.time_s == time_s and mark.part in places_px))
        new = (Mark(time_s, place_px, part, is_followed) for part, place_px in places_px.items())
        return replace(self.marks, places=(*others, *new))

    def _change(self, marks: Marks, **changes: Trace | Span | bool | None) -> None:
        draft = replace(self.draft, marks=marks, **changes)  # type: ignore[arg-type]
        if vars(draft) != vars(self.draft):
            self._drafts.append(draft)
            self._keep()

    def _corrected(self) -> Trace:
        trace = self.draft.trace
        first_s, last_s = trace.time_s[[0, -1]] + self._video.frame_interval_s * np.array([-0.5, 0.5])
        return trace.corrected(mark for mark in self.marks.places if first_s <= mark.time_s <= last_s)

    def _keep(self) -> None:
        self.trace, self.refusal = self._corrected(), None
        try:
            recording, marks = self._recording()
        except Refusal as refusal:
            self.refusal = refusal.detached()
            recording, marks = self._found, self._drafts[0].marks
        is_found = self.draft.trace is self._drafts[0].trace and not self.draft.is_by_moments and self._found
        cautions = () if is_found or recording is self._found else self._cautions
        self._acquisition.keep_marked(recording, cautions, marks, self.draft.span_s, self._first_refusal)
        self._kept = self._acquisition.own_recording, marks

    def _recording(self) -> tuple[Recording, Marks]:
        """With the marks that it rests on."""
        draft, first = self.draft, self._drafts[0]
        if (draft.marks, draft.trace, draft.is_by_moments) == (first.marks, first.trace, first.is_by_moments):
            return self._found, draft.marks
        if draft.is_by_moments:
            marks = replace(draft.marks, places=(), pivot=None)
            return marked_passages(marks, self._video.frame_interval_s), marks
        marks = replace(draft.marks, moments_s=())
        if np.isnan(self.trace.seen).all():
            return (), marks
        return marked_recording(self.trace, marks, self._found if draft.trace is first.trace else ()), marks
