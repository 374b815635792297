"""Two pendulums in a film: the tracker, the angles so far, and what to draw on the picture."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from pendweb.analysis.pairs.samples import PairSamples
from pendweb.formats.figures import Disc, Line, Plot
from pendweb.lab.measure.following import LONG_SEARCH_S, LOST_AFTER_S
from pendweb.lab.measure.overlay import TRAIL_S, Shapes
from pendweb.lab.pairs.results.run import COLOURS, angles_plot
from pendweb.lab.results.plots import LIVE_WINDOW_S
from pendweb.records import AnglePair, Caution
from pendweb.vision.pairs import PairTracker
from pendweb.words.language import say

Sight = Literal["searching", "not-found", "lost", "following"]

# The rings around the two places, as a share of the picture's longer side.
RING_SHARE = 0.03


class Filming:
    def __init__(self, tracker: PairTracker) -> None:
        self.tracker = tracker
        self.angles: AnglePair | None = None  # as of the last refresh, once both have been seen

    def refresh(self) -> Sight:
        angles = self.tracker.angles()
        seen_s = angles.time_s[angles.is_known]
        self.angles = angles if len(seen_s) else None
        if self.angles is None:
            return "not-found" if len(angles.time_s) and np.ptp(angles.time_s) > LONG_SEARCH_S else "searching"
        return "lost" if angles.time_s[-1] - seen_s[-1] > LOST_AFTER_S and not self.tracker.is_behind else "following"

    def finish(self, cautions: Sequence[Caution]) -> Generator[None, None, AnglePair]:
        angles = yield from self.tracker.finish()
        return replace(angles, cautions=(*angles.cautions, *cautions))

    def plot(self, labels: tuple[str, str]) -> Plot | None:
        if self.angles is None:
            return None
        end_s = max(float(self.angles.time_s[-1]), LIVE_WINDOW_S)
        recent = PairSamples.of(self.angles).during(end_s - LIVE_WINDOW_S, end_s)
        plot = angles_plot(recent, labels, say("Both angles over the last {seconds} seconds.", seconds=LIVE_WINDOW_S))
        return replace(plot, x_range=(end_s - LIVE_WINDOW_S, end_s))

    def shapes(self, time_s: float) -> Shapes:
        """Rings in the colours of the plot. What was not found in a frame is not drawn on it."""
        if self.tracker.frame_size_px is None:
            return ()
        paths = self.tracker.paths_px(time_s - TRAIL_S, time_s)
        ring_px = RING_SHARE * max(self.tracker.frame_size_px)
        joints = [path[-1] for path in paths]
        shapes: list[Line | Disc] = []
        for path, colour in zip(paths[-2:], COLOURS, strict=True):
            if path[-1]:
                shapes += Line(tuple(filter(None, path)), colour, opacity=0.5), Disc(path[-1], ring_px, colour, False)
        if len(joints) == 3:
            links = zip(joints, joints[1:], COLOURS, strict=False)
            shapes += (Line((start, end), colour, 3) for start, end, colour in links if start and end)
        return tuple(shapes)
