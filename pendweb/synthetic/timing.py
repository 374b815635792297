"""When each frame says it was taken, and which moment it really shows."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.records import Floats


@dataclass(frozen=True)
class Timing:
    """Spans and times are in playing time."""

    duration_s: float = 20.0
    rate_hz: float = 30.0
    unevenness: float = 0.0  # of the time between frames
    dropped_share: float = 0.0
    repeated_share: float = 0.0
    frozen_s: tuple[float, float] | None = None
    cut_s: tuple[float, float] | None = None  # where, and how much was taken out
    slowed: float = 1.0
    slowed_span_s: tuple[float, float] = (0.0, math.inf)
    rounded_to_ms: bool = False

    def schedule(self, random: "np.random.Generator") -> tuple[Floats, Floats]:
        """Each frame's timestamp, and the time in the scene that it shows."""
        count = round(self.duration_s * self.rate_hz)
        intervals = (1 + self.unevenness * random.uniform(-1, 1, count)) / self.rate_hz
        stamps = (np.cumsum(intervals) - intervals[0])[random.random(count) >= self.dropped_share]
        stamps -= stamps[0]
        slow_s = np.clip(stamps, *self.slowed_span_s) - self.slowed_span_s[0]
        shown = stamps - slow_s * (1 - 1 / self.slowed)
        if self.cut_s:
            shown += (stamps >= self.cut_s[0]) * self.cut_s[1]
        stale = random.random(len(stamps)) < self.repeated_share
        if self.frozen_s:
            stale |= (stamps > self.frozen_s[0]) & (stamps < self.frozen_s[1])
        shown = np.maximum.accumulate(np.where(stale, 0.0, shown))
        return (stamps.round(3) if self.rounded_to_ms else stamps), shown

    def slowed_at(self, time_s: float) -> float:
        return self.slowed if self.slowed_span_s[0] <= time_s <= self.slowed_span_s[1] else 1.0
