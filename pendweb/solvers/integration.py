"""A run of steps: choosing their size, counting their cost, and stopping when the numbers blow up."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pendweb.records import Refusal
from pendweb.solvers.stepper import Attempt, Method, Rate, State

# An error estimate holds only near the step that gave it, so the next step stays within these factors.
STRONGEST_SHRINK = 0.2
STRONGEST_GROWTH = 5.0
# A retry must be clearly shorter than the step that failed, even with a safety factor of 1.
MILDEST_RETRY = 0.95
# Nothing physical gets this large, and its square still fits a float.
BLOWN_UP = 1e100
# A last step this much longer than planned is rounding, and saves a sliver of a step after it.
ROUNDING_SLACK = 1 + 1e-7
# By now an adaptive run has found its stride, which foretells how many steps it will need.
STEPS_THAT_SHOW_THE_PACE = 2000


@dataclass(frozen=True)
class StepControl:
    """A fixed method steps by `min_dt` exactly.

    An adaptive one keeps each step's estimated error under `epsilon`, unless `min_dt` or `max_dt` overrules it.
    """

    min_dt: float = 1e-9
    max_dt: float = math.inf
    epsilon: float = 1e-9
    safety: float = 0.9

    def __post_init__(self) -> None:
        if self.min_dt > self.max_dt:
            raise Refusal("min-dt-above-max-dt", min_dt=self.min_dt, max_dt=self.max_dt)


class Knot(NamedTuple):
    """Where one step ends and the next begins."""

    time: float
    state: State
    slope: State


def length(vector: State) -> float:
    return math.hypot(*vector)


def longest_length(vectors: State) -> float:
    """The norm for an ensemble, whose members all take the step that the hardest of them needs."""
    return math.sqrt(np.max(sum(component * component for component in vectors)))


def check_step_count(steps: float, most_steps: int) -> None:
    if steps > most_steps * ROUNDING_SLACK:
        raise Refusal("too-many-steps", millions=float(f"{steps / 1e6:.4g}"), most_millions=most_steps / 1e6)


class Integration:
    """Steps depend on nothing but the arguments, so a run can be cut into slices anywhere."""

    def __init__(
        self,
        method: Method,
        rate: Rate,
        state: State,
        control: StepControl,
        start: float = 0.0,
        norm: Callable[[State], float] = length,
    ) -> None:
        self.method = method
        self.control = control
        self.knot = Knot(start, state, rate(start, state))
        self.dt = 0.0
        self.steps = self.rejected = self.held_at_min_dt = self.held_at_max_dt = 0
        self._rate = rate
        self._norm = norm
        self._start = start
        self._grid_start, self._grid_steps = start, 0
        self._wanted_dt = self._cautious_first_dt()

    @property
    def evaluations(self) -> int:
        """Calls of the equation that the steps so far have used."""
        first_slopes = min(self.steps, 1) if self.method.reuses_last_slope else self.steps
        return first_slopes + (self.steps + self.rejected) * (self.method.stages - 1)

    @property
    def epsilon(self) -> float | None:
        """None for a fixed method, which aims at none."""
        return None if self.method.error_order is None else self.control.epsilon

    def until(self, end: float) -> Iterator[Knot]:
        """Every step up to `end`, the last one cut short to land on it."""
        while self.knot.time < end:
            yield self.step(end)

    def refuse_if_longer_than(self, most_steps: int, end: float) -> None:
        """Known before the first step for a fixed method, and soon after it for an adaptive one."""
        mean_dt = self.control.min_dt if self.method.error_order is None else self.control.max_dt
        if self.steps >= STEPS_THAT_SHOW_THE_PACE:
            mean_dt = (self.knot.time - self._start) / self.steps
        check_step_count((end - self._start) / mean_dt, most_steps)

    def step(self, end: float = math.inf) -> Knot:
        try:
            time, (state, slope, _) = self._adapt(end) if self.method.error_order is not None else self._march(end)
            if not self._norm(state) < BLOWN_UP:
                raise OverflowError
            self.knot = Knot(time, state, self._rate(time, state) if slope is None else slope)
        except (OverflowError, ValueError):  # the sine of infinity is a ValueError
            raise Refusal("blew-up", time_s=self.knot.time) from None
        self.steps += 1
        return self.knot

    def _march(self, end: float) -> tuple[float, Attempt]:
        time, state, slope = self.knot
        dt = self.control.min_dt
        # A product, since a running sum of steps would gather rounding errors.
        self._grid_steps += 1
        arrival = self._grid_start + self._grid_steps * dt
        if end - time <= dt * ROUNDING_SLACK:
            arrival, dt = end, end - time
            self._grid_start, self._grid_steps = end, 0
        self.dt = dt
        return arrival, self.method.attempt(self._rate, time, state, slope, dt)

    def _adapt(self, end: float) -> tuple[float, Attempt]:
        time, state, slope = self.knot
        control = self.control
        most_growth = STRONGEST_GROWTH
        while True:
            allowed_dt = min(max(self._wanted_dt, control.min_dt), control.max_dt)
            arrival = end if end - time <= allowed_dt * ROUNDING_SLACK else time + max(allowed_dt, math.ulp(time))
            self.dt = dt = arrival - time
            attempt = self.method.attempt(self._rate, time, state, slope, dt)
            error = self._norm(attempt.error or ())
            if error <= control.epsilon:
                self.held_at_max_dt += self._wanted_dt > control.max_dt
                break
            if allowed_dt == control.min_dt:
                self.held_at_min_dt += 1
                break
            self.rejected += 1
            self._wanted_dt = dt * min(self._best_factor(error), MILDEST_RETRY)
            most_growth = 1.0
        self._wanted_dt = dt * min(self._best_factor(error), most_growth)
        return arrival, attempt

    def _best_factor(self, error: float) -> float:
        """An estimate of order q grows as dt^(q+1), which tells what step would just meet epsilon."""
        if error == 0:
            return STRONGEST_GROWTH
        factor = self.control.safety * math.pow(self.control.epsilon / error, self._error_exponent)
        return factor if factor > STRONGEST_SHRINK else STRONGEST_SHRINK  # also when the error is not a number

    def _cautious_first_dt(self) -> float:
        return math.pow(self.control.epsilon, self._error_exponent) / (1 + self._norm(self.knot.slope))

    @property
    def _error_exponent(self) -> float:
        return 1 / ((self.method.error_order or 0) + 1)
