"""A simple pendulum while it is being followed: the tracker, its latest estimate and what to draw."""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pendweb.analysis.swing import Estimate, estimate
from pendweb.experiments.experiment import LONG_SEARCH_S, LOST_AFTER_S, TRAIL_S, Recorder, Sight
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.experiments.simple.plots import Scale, arc_shapes, bob_shapes, camera_shift, live_plot, string_shapes
from pendweb.experiments.simple.readouts import live_overview
from pendweb.formats.figures import Disc, Plot, Point, Shapes
from pendweb.records import Clock, Frame, Recording, Track
from pendweb.slices import Slices
from pendweb.vision import Tracker

PATH_WIDTH_RADII = 2


class BobRecorder(Recorder):
    def __init__(self, clock: Clock, point_px: Point | None) -> None:
        self._tracker = Tracker(point_px, clock)
        self._track = self._tracker.track()
        self._estimate: Estimate | None = None
        self._trail: deque[tuple[float, Point]] = deque()
        self._now_s = 0.0
        self._seen_s: float | None = None

    def feed(self, frame: Frame) -> None:
        self._tracker.feed(frame)
        self._now_s = frame.time_s
        if bob := self._tracker.sighting().bob:
            self._trail.append((frame.time_s, (bob.x_px, bob.y_px)))
            self._seen_s = frame.time_s
        while self._trail and self._trail[0][0] < frame.time_s - TRAIL_S:
            self._trail.popleft()

    def point_out(self, taps_px: Sequence[Point]) -> None:
        """Choosing another bob discards the track, so a tap on the one that is followed changes nothing."""
        (point_px,) = taps_px
        if self._estimate:
            path = self._estimate.arc or self._track
            distance_px = np.fmin.reduce(np.hypot(path.x_px - point_px[0], path.y_px - point_px[1]), initial=math.inf)
            if distance_px < PATH_WIDTH_RADII * (self._track.bob_radius_px or 0):
                return
        self._tracker.choose(point_px)

    def refresh(self, run: Run) -> tuple[Sight, Recording]:
        self._track = self._tracker.track()
        self._estimate = self._estimated(run.in_real_time(self._track))
        return self._sight(), self._track if self._estimate else ()

    def overview(self, run: Run) -> Overview | None:
        return live_overview(run, self._estimate) if self._estimate else None

    def growing_plot(self, run: Run) -> Plot | None:
        """The last estimate, with the angles of the trail since then read off its arc. It costs no fit."""
        if (found := self._estimate) is None or found.arc is None:
            return None
        arc, shift = found.arc, complex(*camera_shift(self._track, -1))
        pivot, rest = complex(*arc.pivot_px), complex(arc.x_px[len(arc.x_px) // 2], arc.y_px[len(arc.y_px) // 2])
        since = [(time_s, complex(*place)) for time_s, place in self._trail if time_s > self._track.time_s[-1]]
        angles_rad = [cmath.phase((rest - pivot) / (place - shift - pivot)) for _, place in since]
        time_s = np.append(found.time_s, [run.real_s(time_s) for time_s, _ in since])
        grown = replace(found, time_s=time_s, angle_rad=np.append(found.angle_rad, angles_rad))
        return live_plot(grown, Scale.of_angles())

    def shapes(self, time_s: float) -> Shapes:
        sighting = self._tracker.sighting()
        arc, shift_px = self._estimate.arc if self._estimate else None, camera_shift(self._track, -1)
        shapes = arc_shapes(arc, shift_px)
        if sighting.bob:
            shapes += string_shapes(arc, shift_px, (sighting.bob.x_px, sighting.bob.y_px))
            shapes += bob_shapes([place for _, place in self._trail], sighting.bob.radius_px)
        return shapes + tuple(Disc((spot.x_px, spot.y_px), spot.radius_px, "grey", False) for spot in sighting.others)

    def finish(self) -> Slices[Recording]:
        """From here on the result draws on the picture."""
        yield None
        tracker, self._tracker, self._estimate = self._tracker, Tracker(), None
        return tracker.finish()

    def _estimated(self, track: Track) -> Estimate | None:
        return estimate(track)

    def _sight(self) -> Sight:
        if self._seen_s is None:
            return "not-found" if self._now_s > LONG_SEARCH_S else "searching"
        return "lost" if self._now_s - self._seen_s > LOST_AFTER_S else "following"
