"""The marking view: its tools, what they do to the work, and what is drawn."""

import cmath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pendweb.experiments.experiment import RING_RADII, TRAIL_S, MarkingTool
from pendweb.formats.figures import Colour, Curve, Disc, Drawing, Line, Plot, Point, Shapes
from pendweb.lab.events import Command, Edited, Effect, Event, Pressed, Touched
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.files import OpenVideo, VideoEnded, VideoFrame, VideoScrubbed, VideoStarted
from pendweb.lab.measure.marking.player import Player
from pendweb.lab.measure.marking.work import Draft, Work
from pendweb.lab.view import Button, Choice, Field, Part, Progress, Shown, Text, View
from pendweb.records import Caution, Mark, Refusal
from pendweb.vision.marked import Pass
from pendweb.words import explain
from pendweb.words.language import number, phrase, say

PARTS: dict[str, int] = {"bob": 0, "elbow": 0, "tip": 1}
COLOURS: tuple[Colour, Colour] = ("orange", "sky")
INSTRUCTIONS: dict[MarkingTool, str] = {
    "bob": phrase("Find a frame in which the bob is clear. Touch it, then press Follow this."),
    "elbow": phrase("Touch the elbow, where the two links meet, in a frame in which both are clear."),
    "tip": phrase("Touch the tip in the same frame, then press Follow this."),
    "pivot": phrase("Touch the point that it hangs from. Zoom out if that is outside the picture."),
    "moments": phrase("Step to each moment and mark it. After the first few, skip ahead."),
}
# Of the picture's longer side.
CROSS_SHARE, RING_SHARE = 0.035, 0.02


class Editor:
    """A touch only aims. Nothing changes until a button is pressed."""

    def __init__(self, acquisition: Acquisition, video: OpenVideo, cautions: tuple[Caution, ...]) -> None:
        self._acquisition, self._video, self._player = acquisition, video, Player(video)
        self.work = Work(acquisition, video, self._player.times_s, cautions)
        self._tools = acquisition.experiment.marking_tools
        self._tool: MarkingTool = self._tools[0]
        self._aims: dict[MarkingTool, Point] = {}
        self._passes: Iterator[Pass] | None = None
        self._pass: Pass | None = None
        self._is_fed = False  # frames of an earlier pass may still be on their way
        self._share = 0.0
        self._figures: tuple[tuple[Draft, bool, str], Plot, list[float]] | None = None
        self._actions: dict[str, Callable[[], Sequence[Effect] | None]] = {
            "back": lambda: self._player.step(-1),
            "forward": lambda: self._player.step(1),
            "play": lambda: self._player.play_or_pause(*self.work.span_s),
            "next": self._next,
            "follow": self._follow,
            "put": self._put,
            "remove": self._remove,
            "turn": self.work.turn,
            "undo": self.work.undo,
            "trim-start": lambda: self._trim(self._player.time_s, None),
            "trim-end": lambda: self._trim(None, self._player.time_s),
            "trim-none": lambda: self._trim(0, self._video.duration_s),
        }

    def begin(self) -> Sequence[Effect]:
        return self._player.go_to(self._video.time_s)

    def put_down(self) -> Sequence[Effect]:
        """Stop playing or following, and show the frame again."""
        self._passes = self._pass = None
        return self._player.step(0)

    def handle(self, event: Event) -> Sequence[Effect] | None:
        match event:
            case VideoScrubbed(frame=frame):
                self._aims = self._aims if frame.time_s == self._player.time_s else {}
                self._player.take(frame)
            case VideoStarted():
                self._is_fed = self._pass is not None
            case VideoFrame(frame=frame) if self._pass and self._is_fed:
                self._pass.feed(frame)
                self._share = (frame.time_s - self._pass.start_s) / (self._pass.end_s - self._pass.start_s)
            case VideoEnded() if self._pass:
                return self._next_pass() if self._is_fed else None
            case VideoEnded():
                self._player.is_playing = False
            case Pressed(value="stop"):
                return self.put_down()
            case _ if not self._pass:
                return self._obey(event)
        return None

    def _obey(self, event: Event) -> Sequence[Effect] | None:
        match event:
            case Pressed(value=tool) if tool in self._tools:
                self._tool = self._tools[self._tools.index(tool)]
            case Pressed(value=action) if action in self._actions:
                return self._actions[action]()
            case Edited(control="mark-time", text=share):
                return self._player.go_to(float(share) * self._video.duration_s)
            case Edited(text=meaning):
                self.work.set_meaning(meaning)
            case Touched() if self._player.is_playing:
                return self._player.step(0)
            case Touched(phase="up", point=point):
                self._aim(point)
        return None

    def _aim(self, point: Point) -> None:
        is_inside = all(0 <= place <= side for place, side in zip(point, self._video.size_px, strict=True))
        if self._tool == "pivot" or (is_inside and self._tool in PARTS):
            self._aims[self._tool] = point
        if self._tool == "elbow" and self._aims.keys() == {"elbow"} and self._place_px(PARTS["tip"]) is None:
            self._tool = "tip"

    def _aimed_parts(self) -> dict[int, Point]:
        return {PARTS[tool]: point for tool, point in self._aims.items() if tool in PARTS}

    def _places_to_follow(self) -> dict[int, Point]:
        """Every part needs a mark. One that has none yet is taken from where it is shown."""
        places_px = self._aimed_parts()
        followed = {mark.part for mark in self.work.marks.places if mark.is_followed}
        for part in set(range(len(self.work.trace.seen))) - followed - set(places_px):
            if not places_px or (place_px := self._place_px(part)) is None:
                return {}
            places_px[part] = place_px
        return places_px

    def _follow(self) -> Sequence[Effect]:
        places_px = self._places_to_follow()
        return self._begin_following(places_px) if places_px else ()

    def _begin_following(self, places_px: dict[int, Point]) -> Sequence[Effect]:
        self._passes, self._player.is_playing = self.work.follow(self._player.time_s, places_px), False
        return self._next_pass()

    def _next_pass(self) -> Sequence[Command]:
        passes, self._passes, self._pass = self._passes, None, None  # so that a fault ends the following
        self._is_fed, self._share = False, 0
        if passes and (wanted := next(passes, None)):
            self._passes, self._pass = passes, wanted
            return (self._video.play(wanted.start_s, wanted.end_s),)
        self._aims = {}
        return self._player.step(0)

    def _put(self) -> Sequence[Effect]:
        """Where the next frame has no point either, it comes next."""
        work, time_s, aims = self.work, self._player.time_s, self._aimed_parts()
        if self._tool == "moments":
            work.set_moment(time_s, is_marked=True)
        elif self._tool == "pivot" and (point := self._aims.pop("pivot", None)):
            work.set_pivot(Mark(time_s, point))
        elif self._tool in PARTS and aims:
            work.put(time_s, aims)
            self._aims, later = {}, work.trace.frame_at(time_s) + 1
            if np.isnan(work.trace.seen[:, later : later + 1]).any():
                self._tool = self._tools[0]
                return self._player.step(1)
        return ()

    def _remove(self) -> None:
        if self._tool == "moments":
            self.work.set_moment(self._player.time_s, is_marked=False)
        elif self._tool == "pivot":
            self.work.set_pivot(None)
        elif self._place_px(PARTS[self._tool]):
            self.work.put(self._player.time_s, {PARTS[self._tool]: None})

    def _next(self) -> Sequence[Effect]:
        """After the last, the first."""
        times_s = self._plot_and_stops()[1]
        later_s = (time_s for time_s in times_s if time_s > self._player.wanted_s + self._video.frame_interval_s / 2)
        return self._player.go_to(next(later_s, times_s[0])) if times_s else ()

    def _trim(self, start_s: float | None, end_s: float | None) -> Sequence[Effect]:
        """An end that is now on the wrong side goes back to the video's own."""
        whole_s, (was_start_s, was_end_s) = (0, self._video.duration_s), self.work.span_s
        if start_s is None:
            start_s = was_start_s if was_start_s < (end_s or 0) else 0
        if end_s is None:
            end_s = was_end_s if was_end_s > start_s else whole_s[1]
        if start_s < end_s:
            self.work.trim(None if (start_s, end_s) == whole_s else (start_s, end_s))
        return self._begin_following({}) if self.work.needs_following else ()

    def _frame(self) -> int | None:
        """Of the trace, which may cover only a part of the video."""
        trace, time_s = self.work.trace, self._player.time_s
        frame = trace.frame_at(time_s)
        return frame if abs(trace.time_s[frame] - time_s) <= self._video.frame_interval_s / 2 else None

    def _place_px(self, part: int) -> Point | None:
        frame = self._frame()
        place = complex("nan" if frame is None else self.work.trace.seen[part, frame])
        return (place.real, place.imag) if cmath.isfinite(place) else None

    def view(self) -> View:
        player, work, is_idle = self._player, self.work, self._pass is None
        plot, stops_s = self._plot_and_stops()
        summary = say("The frame, with its points. Touch it to aim, or move the aim with the arrow keys.")
        view: dict[str, Part] = {
            "marking": Shown("idle" if is_idle else "following"),
            "status": self._status(),
            "mark-stage": Shown(str(work.marks.quarter_turns)),
            "mark-picture": Drawing(*self._video.size_px, self._shapes(), summary),
            "mark-clock": Text(f"{number(player.time_s, '.3f')} s", player.time_s),
            "mark-time": Field(str(player.wanted_s / self._video.duration_s)),
            "mark-play": Button(pressed=player.is_playing),
            "mark-plot": plot,
            "mark-result": self._result(),
            "mark-undo": Button(enabled=work.can_undo),
            "mark-whole": Button(enabled=work.draft.span_s is not None),
        }
        view |= {"mark-frame": player.picture} if player.picture else {}
        view |= {} if is_idle else {"mark-progress": Progress(round(self._share, 2)), "mark-stop": Button()}
        return view | dict(self._tool_view(len(stops_s)))

    def _tool_view(self, stops: int) -> View:
        marks, tool = self.work.marks, self._tool
        names = {"bob": "mark-bob", "elbow": "mark-elbow", "tip": "mark-tip", "pivot": "mark-pivot"}
        view: dict[str, Part] = {names.get(each, "mark-moments"): Button(pressed=each == tool) for each in self._tools}
        if tool == "moments":
            is_marked = self._player.time_s in marks.moments_s
            view["mark-meaning"] = Choice(marks.moments_are)
            view["mark-main"] = Button(say("Mark this moment"), enabled=not is_marked)
            view["mark-remove"] = Button(say("Remove the mark"), enabled=is_marked)
            view["mark-next"] = Button(say("Next mark ({count})", count=stops), enabled=stops > 0)
        elif tool == "pivot":
            view["mark-main"] = Button(say("Set the pivot"), enabled="pivot" in self._aims)
            view["mark-remove"] = Button(say("Remove the pivot"), enabled=marks.pivot is not None)
        else:
            view["mark-follow"] = Button(enabled=bool(self._places_to_follow()))
            view["mark-put"] = Button(enabled=bool(self._aimed_parts()))
            view["mark-remove"] = Button(say("Remove the point"), enabled=self._place_px(PARTS[tool]) is not None)
            view["mark-next"] = Button(say("Next doubtful frame ({count})", count=stops), enabled=stops > 0)
        return view

    def _status(self) -> Text:
        if self._pass:
            return Text(say("Following the marks through the video…"), state="running")
        if self._tool in PARTS and not self._aims and all(map(self._place_px, range(len(self.work.trace.seen)))):
            return Text(say("Play it to check the ring. Where it is wrong, touch the right place."), state="idle")
        return Text(say(INSTRUCTIONS[self._tool]), state="idle")

    def _result(self) -> Text:
        acquisition = self._acquisition
        outcome = self.work.refusal or acquisition.results.outcome(acquisition.run_id)
        if acquisition.phase == "fitting" and not self.work.refusal:
            return Text(say("Fitting the motion…"), state="fitting")
        if isinstance(outcome, Refusal):
            return Text(explain(outcome), state="failed")
        return Text(outcome.verdict, state="done") if outcome else Text(say("No result yet."), state="idle")

    def _plot_and_stops(self) -> tuple[Plot, list[float]]:
        """The stops are where Next goes. Both are kept, since the view is asked for at every frame."""
        work, is_moments = self.work, self._tool == "moments"
        basis = work.draft, is_moments, say("Time (s)")
        if self._figures is None or self._figures[0] != basis:
            is_blank = np.isnan(work.trace.seen).all()
            stops_s = list(work.marks.moments_s) if is_moments else [] if is_blank else work.doubtful_times_s().tolist()
            label, curves = self._moment_curves() if is_moments else self._place_curves()
            summary = say("Tap the plot to go to that time. The line is the frame on show.")
            plot = Plot(say("Time in the file (s)"), label, curves, summary, x_range=(0, self._video.duration_s))
            y_range = None if any(np.isfinite(curve.y).any() for curve in curves) else (0, 1)
            self._figures = basis, replace(plot, selection=work.draft.span_s, y_range=y_range), stops_s
        return self._figures[1:]

    def _moment_curves(self) -> tuple[str, tuple[Curve, ...]]:
        time_s = np.array(self.work.marks.moments_s, np.float64)
        return say("Marks"), (
            Curve(say("Marks"), time_s, np.arange(1, len(time_s) + 1, dtype=np.float64), "purple", "points"),
        )

    def _place_curves(self) -> tuple[str, tuple[Curve, ...]]:
        """Along the side of the picture that it moves more along."""
        trace, marks = self.work.trace, self.work.marks.places
        known = trace.stabilised[np.isfinite(trace.seen)]
        is_across = not len(known) or known.real.std() >= known.imag.std()
        values = trace.stabilised.real if is_across else trace.stabilised.imag
        labels = (say("Bob"),) if len(values) == 1 else (say("Elbow"), say("Tip"))
        curves = [
            Curve(label, trace.time_s, row, colour) for label, row, colour in zip(labels, values, COLOURS, strict=False)
        ]
        parts, frames = [mark.part for mark in marks], [trace.frame_at(mark.time_s) for mark in marks]
        curves += (
            [Curve(say("Marks"), trace.time_s[frames], values[parts, frames], "purple", "points")] if marks else []
        )
        return "x (px)" if is_across else "y (px)", tuple(curves)

    def _shapes(self) -> Shapes:
        trace, marks, side_px = self.work.trace, self.work.marks, max(self._video.size_px)
        shapes: list[Line | Disc] = []
        now, joints = self._frame(), [self._place_px(part) for part in range(len(trace.seen))]
        ring_px = RING_RADII * trace.radius_px if trace.radius_px else RING_SHARE * side_px
        for path, joint, colour in zip(trace.stabilised, joints, COLOURS, strict=False):
            if now is not None and joint:
                trail = (
                    path[trace.frame_at(self._player.time_s - TRAIL_S) : now + 1] * trace.turn[now] + trace.shift[now]
                )
                points = tuple((place.real, place.imag) for place in trail[np.isfinite(trail)].tolist())
                shapes += Line(points, colour, opacity=0.7), Disc(joint, ring_px, colour, filled=False)
        if (pivot := trace.stabilised_place(marks.pivot) if marks.pivot else trace.pivot) is not None:
            frame = trace.frame_at(self._player.time_s)
            pivot = complex(pivot * trace.turn[frame] + trace.shift[frame])
            joints.insert(0, (pivot.real, pivot.imag))
            shapes.append(Disc((pivot.real, pivot.imag), RING_SHARE * side_px / 2, "green"))
        shapes += (Line((start, end), "green", dashed=True) for start, end in pairwise(joints) if start and end)
        for x, y in self._aims.values():
            arm_px = CROSS_SHARE * side_px
            shapes += (Line(((x + dx / 4, y + dy / 4), (x + dx, y + dy)), "purple", 3) for dx, dy in _arms(arm_px))
        return tuple(shapes)


def _arms(length_px: float) -> tuple[Point, ...]:
    return (length_px, 0), (-length_px, 0), (0, length_px), (0, -length_px)
