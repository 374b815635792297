"""When a simulated bob passes the bottom, and so its period."""

import math
from typing import NamedTuple

import numpy as np

from pendweb.records import Floats


class Pass(NamedTuple):
    time_s: float
    is_rightwards: bool


class LightGate:
    """At the bottom of the swing, where the angle is so straight in time that a line between steps finds the moment."""

    def __init__(self, counts_turns: bool = True) -> None:
        self.period_s: float | None = None  # between the last two passes in one direction
        self._counts_turns = counts_turns
        self._last_pass_s: dict[bool, float] = {}
        self._last_step: list[tuple[float, float]] = []

    def add(self, time_s: Floats, angle_rad: Floats) -> list[Pass]:
        steps = [*self._last_step, *zip(time_s.tolist(), angle_rad.tolist(), strict=True)]
        self._last_step = steps[-1:]
        angles = np.array([angle for _, angle in steps])
        turns = np.floor(angles / math.tau) if self._counts_turns else np.where(angles < 0, -1.0, 0.0)
        passes = []
        for step in np.flatnonzero(np.diff(turns)).tolist():
            (before_s, before), (after_s, after) = steps[step : step + 2]
            share = (math.tau * float(turns[step : step + 2].max()) - before) / (after - before)
            passes.append(found := Pass(before_s + share * (after_s - before_s), after > before))
            if found.is_rightwards in self._last_pass_s:
                self.period_s = found.time_s - self._last_pass_s[found.is_rightwards]
            self._last_pass_s[found.is_rightwards] = found.time_s
        return passes
