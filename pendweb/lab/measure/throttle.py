"""How often a thing is redone that need not be redone for every frame."""

import math

# Frames come first: while they are late, everything else waits this many times longer.
PATIENCE_IN_HASTE = 3


class Throttle:
    def __init__(self, gap_s: float) -> None:
        self._gap_s = gap_s
        self._done_s = -math.inf

    def allows(self, now_s: float, in_haste: bool = False) -> bool:
        """Whether it is time. If so, the thing counts as done."""
        is_time = now_s >= self._done_s + self._gap_s * (PATIENCE_IN_HASTE if in_haste else 1)
        if is_time:
            self._done_s = now_s
        return is_time
