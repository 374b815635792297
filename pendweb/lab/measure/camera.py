"""The camera as the engine knows it: advice while aiming, the countdown, and a pace that the device can keep."""

import math
from dataclasses import replace

from pendweb.lab.events import Command
from pendweb.records import Caution, Clock, Frame
from pendweb.vision import Adviser, working_size

# Advice needs fewer frames than a measurement, and aiming should not heat the phone.
AIMING_GAP_S = 0.06
# A device gets smaller pictures when, for this long, it drops some frames or only just keeps up with the rest.
MOST_DROPPED_SHARE, MOST_LATE_SHARE, PACE_WINDOW_S = 0.1, 0.75, 3.0
# Searching costs more than following, and a change of size would lose the frames before the lock.
PACE_JUDGED_FROM_S = 4.0
# More frames than this in a second make up for fewer pixels in each.
FAST_RATE_HZ = 45
REDUCTIONS = (1, 1.5, 2)
LEAST_REDUCED_SIDE_PX = 120


def working_sizes(size_px: tuple[int, int], rate_hz: float) -> list[tuple[int, int]]:
    """The size to begin with, then ever smaller ones for a slow device."""
    width, height = working_size(*size_px)
    if rate_hz > FAST_RATE_HZ:  # by halves alone, which the page does several times more quickly
        factor = 2 ** math.ceil(math.log2(size_px[0] // width))
        width, height = size_px[0] // factor, size_px[1] // factor
    sizes_px = [(round(width / reduction), round(height / reduction)) for reduction in REDUCTIONS]
    return sizes_px[:2] + [size for size in sizes_px[2:] if min(size) >= LEAST_REDUCED_SIDE_PX]


class LiveCamera:
    def __init__(self, size_px: tuple[int, int], clock: Clock, rate_hz: float = 0) -> None:
        self.size_px, self.clock = size_px, clock
        self.advice: tuple[Caution, ...] = ()
        self.run_time_s = -math.inf  # negative until the run begins
        self._adviser: Adviser | None = Adviser()
        self._countdown_s: float | None = None
        self._zero_s: float | None = None
        self._sizes_px = working_sizes(size_px, rate_hz)
        self._window_start_s = PACE_JUDGED_FROM_S
        self._frames = self._dropped = self._late = 0

    def order(self) -> Command:
        """What to ask of the page: how large the frames should be, and how often."""
        width, height = self._sizes_px[0]
        least_gap_s = AIMING_GAP_S if self._countdown_s is None else 0
        return Command("camera.feed", {"width": width, "height": height, "least_gap_s": least_gap_s})

    def start(self, countdown_s: float) -> Command:
        self._countdown_s, self.run_time_s = countdown_s, -countdown_s
        self._adviser, self.advice = None, ()
        return self.order()

    def take(self, frame: Frame) -> Frame | None:
        """The frame on the run's own clock, or None before the run."""
        if self._adviser:
            self.advice = self._adviser.look(frame)
        if self._countdown_s is None:
            return None
        if self._zero_s is None:
            self._zero_s = frame.time_s + self._countdown_s
        self.run_time_s = frame.time_s - self._zero_s
        return replace(frame, time_s=self.run_time_s) if self.run_time_s >= 0 else None

    def keep_pace(self, dropped_frames: int, is_late: bool) -> tuple[Command, ...]:
        """Call once for each frame of the run, with the number that were dropped before it."""
        if self.run_time_s < PACE_JUDGED_FROM_S:
            return ()
        self._frames += 1 + dropped_frames
        self._dropped += dropped_frames
        self._late += is_late
        if self.run_time_s < self._window_start_s + PACE_WINDOW_S:
            return ()
        is_behind = self._dropped > MOST_DROPPED_SHARE * self._frames or self._late > MOST_LATE_SHARE * self._frames
        self._window_start_s, self._frames, self._dropped, self._late = self.run_time_s, 0, 0, 0
        if not is_behind or len(self._sizes_px) == 1:
            return ()
        del self._sizes_px[0]
        return (self.order(),)
