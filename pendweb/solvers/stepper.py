"""One step of a method, on any system.

A state is a short sequence of plain floats, which for a few unknowns is faster than NumPy. Only + and × touch
them, so an array in place of each float steps a whole ensemble at once.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from pendweb.solvers.tableau import Tableau

State = Sequence[Any]
Rate = Callable[[float, State], State]
# The coefficients of a row that are not zero, each with the stage that it multiplies.
Terms = tuple[tuple[int, float], ...]


class Attempt(NamedTuple):
    """Where a step leads, with the slope there and an estimate of its error if the method gives them for free."""

    state: State
    slope: State | None = None
    error: State | None = None


class Method(Protocol):
    name: str
    order: int
    error_order: int | None  # of the error estimate; None if there is none, and so the step is fixed
    stages: int
    reuses_last_slope: bool

    def attempt(self, rate: Rate, time: float, state: State, slope: State, dt: float) -> Attempt: ...


class RungeKutta:
    """Any explicit or embedded Butcher tableau."""

    def __init__(self, name: str, tableau: Tableau) -> None:
        self.name = name
        self.tableau = tableau
        self.order = tableau.order
        self.error_order = tableau.error_order
        self.stages = len(tableau.nodes)
        self.reuses_last_slope = tableau.ends_on_its_result
        self._later_stages = [(float(c), _terms(row)) for c, row in zip(tableau.nodes, tableau.matrix, strict=True)][1:]
        self._weights = _terms(tableau.weights)
        self._error_weights = _terms(tableau.error_weights)

    def attempt(self, rate: Rate, time: float, state: State, slope: State, dt: float) -> Attempt:
        slopes = [slope]
        for node, row in self._later_stages:
            trial = _moved(state, dt, row, slopes)
            slopes.append(rate(time + node * dt, trial))
        error = _moved([0.0] * len(state), dt, self._error_weights, slopes) if self._error_weights else None
        if self.reuses_last_slope:
            return Attempt(trial, slopes[-1], error)
        return Attempt(_moved(state, dt, self._weights, slopes), None, error)


def _terms(row: Sequence[Fraction]) -> Terms:
    return tuple((stage, float(weight)) for stage, weight in enumerate(row) if weight)


def _moved(state: State, dt: float, terms: Terms, slopes: Sequence[State]) -> State:
    """y + dt · Σ aⱼ kⱼ. The loop is spelled out because `sum` rounds differently from one Python to the next."""
    moved = []
    for unknown, start in enumerate(state):
        mean_slope = 0.0
        for stage, weight in terms:
            mean_slope += weight * slopes[stage][unknown]
        moved.append(start + dt * mean_slope)
    return moved
