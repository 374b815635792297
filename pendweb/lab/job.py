"""Work that must not hold up a panel: done a slice at a time, or only now and then."""

import math
from typing import Generic

from pendweb.records import Refusal
from pendweb.slices import Progressing, Value

# Frames come first: while they are late, everything else waits this many times longer.
PATIENCE_IN_HASTE = 3


class Job(Generic[Value]):
    """It can show its progress, and is cancelled by dropping it."""

    def __init__(self, slices: Progressing[Value]) -> None:
        self._slices = slices
        self.running = True
        self.share: float | None = 0.0
        self.result: Value | None = None
        self.refusal: Refusal | None = None

    def do_a_slice(self) -> None:
        if not self.running:
            return
        try:
            self.share = next(self._slices)
        except StopIteration as finished:
            self.result, self.running = finished.value, False
        except Refusal as refusal:
            self.refusal = refusal.detached()
            self.running = False


class Throttle:
    """How often a thing is redone that need not be redone for every frame."""

    def __init__(self, gap_s: float) -> None:
        self._gap_s = gap_s
        self._done_s = -math.inf

    def allows(self, now_s: float, in_haste: bool = False) -> bool:
        """Whether it is time. If so, the thing counts as done."""
        is_time = now_s >= self._done_s + self._gap_s * (PATIENCE_IN_HASTE if in_haste else 1)
        if is_time:
            self._done_s = now_s
        return is_time
