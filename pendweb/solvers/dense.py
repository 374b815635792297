"""The motion between steps, for any method. A state lists positions, then velocities."""

import math
from collections.abc import Iterable

import numpy as np

from pendweb.records import Floats
from pendweb.solvers.integration import Integration, Knot
from pendweb.solvers.stepper import State


def between(before: Knot, after: Knot, time: float | Floats) -> State:
    """The quintic with the position, velocity and acceleration of both ends. Its error falls as dt⁶."""
    dt = after.time - before.time
    s = (time - before.time) / dt
    half = len(before.state) // 2
    positions, velocities = [], []
    for position, velocity in enumerate(range(half, 2 * half)):
        x, v, a = before.state[position], before.state[velocity] * dt, before.slope[velocity] * dt * dt
        # What the end has beyond the parabola of the start.
        extra_x = after.state[position] - x - v - a / 2
        extra_v = after.state[velocity] * dt - v - a
        extra_a = after.slope[velocity] * dt * dt - a
        cubic = 10 * extra_x - 4 * extra_v + extra_a / 2
        quartic = -15 * extra_x + 7 * extra_v - extra_a
        quintic = 6 * extra_x - 3 * extra_v + extra_a / 2
        positions.append(x + s * (v + s * (a / 2 + s * (cubic + s * (quartic + s * quintic)))))
        velocities.append((v + s * (a + s * (3 * cubic + s * (4 * quartic + s * 5 * quintic)))) / dt)
    return positions + velocities


class Follower:
    """Reads a run at times that never go back, stepping it only as far as they need."""

    def __init__(self, integration: Integration) -> None:
        self.integration = integration
        self._before = integration.knot

    def step(self, end: float = math.inf) -> Knot:
        before = self.integration.knot
        after = self.integration.step(end)
        self._before = before
        return after

    def state_at(self, time: float) -> State:
        while self.integration.knot.time < time:
            self.step()
        after = self.integration.knot
        return after.state if after.time == time else between(self._before, after, time)


def sample(integration: Integration, times: Iterable[float]) -> Floats:
    """The states at rising times, as times × unknowns, or times × unknowns × members for an ensemble."""
    follower = Follower(integration)
    return np.array([follower.state_at(float(time)) for time in times], dtype=np.float64)
