"""Driving an integration forward in slices of bounded work, with a second one read beside it."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from pendweb.records import Floats, Refusal
from pendweb.solvers.dense import Follower
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.stepper import Method, Rate, State

# Work is counted in evaluations of the equation. This much takes a browser about half a screen refresh.
WORK_PER_SLICE = 1000
# Choosing and recording a step costs about as much as this many evaluations.
WORK_PER_STEP = 2


@dataclass(frozen=True)
class Solver:
    method: Method
    control: StepControl

    def start(self, rate: Rate, state: State, time: float = 0.0) -> Integration:
        return Integration(self.method, rate, state, self.control, time)


@dataclass(frozen=True, eq=False)
class Steps:
    """The ends of some steps, as unknowns × steps, and the companion's states at the same times if there is one."""

    time: Floats
    states: Floats
    companion_states: Floats


class Run:
    """The steps are the same however the run is sliced. Its clock, `time`, may stand between two of them.

    A state lists positions, then velocities, and the run has blown up once they pass `top_speed`, which a drive
    raises by `top_gain` in each unit of time.
    """

    def __init__(
        self,
        integration: Integration,
        companion: Follower | None,
        top_speed: float,
        end: float = math.inf,
        top_gain: float = 0.0,
    ) -> None:
        self.integration = integration
        self.companion = companion
        self.time = integration.knot.time
        self.end = end
        self.failure: Refusal | None = None
        self._follower = Follower(integration)
        self._top_speed, self._top_gain = top_speed, top_gain
        self._unknowns = len(integration.knot.state)
        self._rows = [self._row()]

    @property
    def state(self) -> State:
        return self._follower.state_at(self.time)

    @property
    def is_over(self) -> bool:
        return self.failure is not None or self.time >= self.end

    def advance(self, target: float = math.inf, work: float = WORK_PER_SLICE) -> None:
        """Move the clock to the target, or as far as the work allows."""
        while self.time < target and work > 0 and not self.is_over:
            work -= self._try_to_move(target, work)

    def finish_step(self) -> None:
        if not self.is_over:
            self._try_to_move(math.inf, WORK_PER_SLICE)

    def take_steps(self) -> Steps | None:
        """The steps that the clock has passed since the last call, beginning with the starting state."""
        if not self._rows:
            return None
        columns = np.array(self._rows, dtype=np.float64).T
        self._rows = []
        return Steps(columns[0], columns[1 : 1 + self._unknowns], columns[1 + self._unknowns :])

    def _try_to_move(self, target: float, work: float) -> int:
        try:
            return self._move_within_a_step(target, work)
        except Refusal as refusal:
            self.failure = refusal
            return 0

    def _move_within_a_step(self, target: float, work: float) -> int:
        spent = 0
        if self.time == self.integration.knot.time:
            spent += _step(self._follower, self.end)
        knot = self.integration.knot
        stop = min(target, knot.time)
        if self.companion:
            while self.companion.integration.knot.time < stop and spent < work:
                spent += _step(self.companion, math.inf)
            stop = min(stop, self.companion.integration.knot.time)
        self.time = stop
        if stop == knot.time:
            self._rows.append(self._row())
            if math.hypot(*knot.state[self._unknowns // 2 :]) > self._top_speed + self._top_gain * stop:
                raise Refusal("blew-up", time_s=stop)
        return spent

    def _row(self) -> tuple[float, ...]:
        beside = self.companion.state_at(self.time) if self.companion else ()
        return (self.time, *self.integration.knot.state, *beside)


def sample_in_slices(
    integration: Integration, times: Floats, most_steps: int, work_per_slice: int = WORK_PER_SLICE
) -> Generator[float, None, Floats]:
    """The states at rising times, as times × unknowns. Yields the share done after each slice of work."""
    follower, work = Follower(integration), 0
    states: list[State] = []
    while len(states) < len(times):
        time = float(times[len(states)])
        if integration.knot.time < time:
            work += _step(follower, math.inf)
        else:
            states.append(follower.state_at(time))
            work += WORK_PER_STEP
        if work >= work_per_slice:
            integration.refuse_if_longer_than(most_steps, float(times[-1]))
            yield len(states) / len(times)
            work = 0
    return np.array(states, dtype=np.float64)


def _step(follower: Follower, end: float) -> int:
    follower.step(end)
    return follower.integration.method.stages + WORK_PER_STEP
