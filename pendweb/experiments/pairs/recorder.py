"""Two pendulums in a film: the tracker, the angles so far, and what to draw on the picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pendweb.analysis.pairs.samples import PairSamples
from pendweb.experiments.experiment import LIVE_WINDOW_S, LONG_SEARCH_S, LOST_AFTER_S, TRAIL_S, Recorder, Sight
from pendweb.experiments.pairs.angles import COLOURS, angles_plot
from pendweb.experiments.pairs.experiment import PairExperiment
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.formats.figures import Disc, Line, Point, Shapes
from pendweb.records import AnglePair, Clock, Frame, Recording
from pendweb.slices import Slices
from pendweb.vision.pairs import PairTracker
from pendweb.words.language import say

if TYPE_CHECKING:
    from pendweb.vision.marked import Trace

# The rings around the two places, as a share of the picture's longer side.
RING_SHARE = 0.03


class PairRecorder(Recorder):
    def __init__(self, experiment: PairExperiment, tracker: PairTracker, clock: Clock) -> None:
        self._experiment, self._tracker = experiment, tracker
        self._clock: Clock = clock
        self._angles: AnglePair | None = None  # as of the last refresh, once both have been seen

    @property
    def missed_until_s(self) -> float | None:
        return self._tracker.missed_until_s

    def feed(self, frame: Frame) -> None:
        self._tracker.feed(frame)

    def point_out(self, taps_px: Sequence[Point]) -> None:
        self._tracker.point_out(taps_px)

    def refresh(self, run: Run) -> tuple[Sight, Recording]:
        angles = replace(self._tracker.angles(), clock=self._clock)
        seen_s = angles.time_s[angles.is_known]
        self._angles = angles if len(seen_s) else None
        if self._angles is None:
            return "not-found" if len(angles.time_s) and np.ptp(angles.time_s) > LONG_SEARCH_S else "searching", ()
        is_lost = angles.time_s[-1] - seen_s[-1] > LOST_AFTER_S and not self._tracker.is_behind
        return "lost" if is_lost else "following", (angles,)

    def overview(self, run: Run) -> Overview | None:
        if self._angles is None:
            return None
        angles = run.in_real_time(self._angles)
        end_s = max(float(angles.time_s[-1]), LIVE_WINDOW_S)
        recent = PairSamples.of(angles).during(end_s - LIVE_WINDOW_S, end_s)
        summary = say("Both angles over the last {seconds} seconds.", seconds=LIVE_WINDOW_S)
        plot = angles_plot(recent, self._experiment.labels, summary)
        return Overview(self._experiment.headline, plot=replace(plot, x_range=(end_s - LIVE_WINDOW_S, end_s)))

    def finish(self) -> Slices[Recording]:
        angles = yield from self._tracker.finish()
        return (replace(angles, clock=self._clock),)

    def trace(self) -> "Trace | None":
        from pendweb.experiments.marking import trace_of_joints  # only marking needs it

        size_px, angles = self._tracker.frame_size_px, self._tracker.angles()
        return trace_of_joints(angles, self._tracker.places_as_seen(), size_px) if size_px else None

    def shapes(self, time_s: float) -> Shapes:
        """Rings in the colours of the plot. What was not found in a frame is not drawn on it."""
        if self._tracker.frame_size_px is None:
            return ()
        paths = self._tracker.paths_px(time_s - TRAIL_S, time_s)
        ring_px = RING_SHARE * max(self._tracker.frame_size_px)
        joints = [path[-1] for path in paths]
        shapes: list[Line | Disc] = []
        for path, colour in zip(paths[-2:], COLOURS, strict=True):
            if path[-1]:
                shapes += Line(tuple(filter(None, path)), colour, opacity=0.5), Disc(path[-1], ring_px, colour, False)
        if len(joints) == 3:
            links = zip(joints, joints[1:], COLOURS, strict=False)
            shapes += (Line((start, end), colour, 3) for start, end, colour in links if start and end)
        return tuple(shapes)
