"""A simple pendulum while it is being followed: the tracker, its latest estimate and what to draw."""

import cmath
import math
from collections import deque
from dataclasses import replace

import numpy as np

from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Estimate, estimate
from pendweb.formats.figures import Disc, Point
from pendweb.lab.measure.overlay import TRAIL_S, Shapes, arc_shapes, bob_shapes, camera_shift
from pendweb.lab.results.run import in_real_time
from pendweb.records import Clock, Frame
from pendweb.vision import Tracker
from pendweb.words.language import say

# A bob may pass behind something, and the status line should not flicker when it does.
LOST_AFTER_S = 2.0
LONG_SEARCH_S = 8.0
PATH_WIDTH_RADII = 2


class Following:
    def __init__(self, clock: Clock, point_px: Point | None) -> None:
        self.tracker = Tracker(point_px, clock)
        self.track = self.tracker.track()
        self.estimate: Estimate | None = None
        self._trail: deque[tuple[float, Point]] = deque()
        self._now_s = 0.0
        self._seen_s: float | None = None

    def feed(self, frame: Frame) -> None:
        self.tracker.feed(frame)
        self._now_s = frame.time_s
        if bob := self.tracker.sighting().bob:
            self._trail.append((frame.time_s, (bob.x_px, bob.y_px)))
            self._seen_s = frame.time_s
        while self._trail and self._trail[0][0] < frame.time_s - TRAIL_S:
            self._trail.popleft()

    def point_out(self, point_px: Point) -> None:
        """Choosing another bob discards the track, so a tap on the one that is followed changes nothing."""
        if self.estimate:
            arc = self.estimate.arc
            distance_px = np.hypot(arc.x_px - point_px[0], arc.y_px - point_px[1]).min(initial=math.inf)
            if distance_px < PATH_WIDTH_RADII * (self.track.bob_radius_px or 0):
                return
        self.tracker.choose(point_px)

    def refresh(self, setup: Setup) -> None:
        self.track = self.tracker.track()
        self.estimate = estimate(in_real_time(self.track, setup))

    def estimate_until_now(self, setup: Setup) -> Estimate | None:
        """The last estimate, with the angles of the trail since then read off its arc. It costs no fit."""
        if self.estimate is None:
            return None
        arc, shift = self.estimate.arc, complex(*camera_shift(self.track, -1))
        pivot, rest = complex(*arc.pivot_px), complex(arc.x_px[len(arc.x_px) // 2], arc.y_px[len(arc.y_px) // 2])
        since = [(time_s, complex(*place)) for time_s, place in self._trail if time_s > self.track.time_s[-1]]
        angles_rad = [cmath.phase((rest - pivot) / (place - shift - pivot)) for _, place in since]
        time_s = np.append(self.estimate.time_s, [time_s / (setup.slowed or 1) for time_s, _ in since])
        return replace(self.estimate, time_s=time_s, angle_rad=np.append(self.estimate.angle_rad, angles_rad))

    def status(self) -> str:
        if self._seen_s is None and self._now_s > LONG_SEARCH_S:
            return say("No swing seen yet. Keep all of it in the picture, in good light.")
        if self._seen_s is None:
            return say("Looking for the swing…")
        if self._now_s - self._seen_s > LOST_AFTER_S:
            return say("The bob is lost. Bring it back into the picture, or press Stop.")
        return say("Following the bob. The longer it swings, the smaller the uncertainty.")

    def shapes(self) -> Shapes:
        sighting = self.tracker.sighting()
        shapes = arc_shapes(self.estimate.arc if self.estimate else None, camera_shift(self.track, -1))
        if sighting.bob:
            shapes += bob_shapes([place for _, place in self._trail], sighting.bob.radius_px)
        return shapes + tuple(Disc((spot.x_px, spot.y_px), spot.radius_px, "grey", False) for spot in sighting.others)
