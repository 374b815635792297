"""What is read off a graph: the steepest and shallowest lines, and where two curves cross."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.fitting.regression import CurveFit, Points
from pendweb.records import Floats, Quantity

SEARCHED_PLACES = 400


@dataclass(frozen=True)
class Line:
    gradient: float
    intercept: float


@dataclass(frozen=True)
class WorstLines:
    steepest: Line
    shallowest: Line
    meet_every_bar: bool  # otherwise no line does, and these go by the first and last points alone

    @property
    def half_range(self) -> float:
        return abs(self.steepest.gradient - self.shallowest.gradient) / 2


@dataclass(frozen=True)
class Crossing:
    x: Quantity
    y: Quantity


def worst_lines(points: Points) -> WorstLines | None:
    """Through the boxes that the error bars span. None if there are no bars, or they allow an upright line."""
    first, last = int(np.argmin(points.x)), int(np.argmax(points.x))
    room = points.x[last] - points.x[first] - points.x_uncertainty[[first, last]].sum()
    if room <= 0 or not points.have_uncertainties:
        return None
    both = points, replace(points, y=-points.y)
    by_ends = [_from_foot_to_top(each, first, last) for each in both]
    by_all = [line for each, start in zip(both, by_ends, strict=True) if (line := _through_all(each, start))]
    highest, mirrored = by_all if len(by_all) == 2 else by_ends
    lines = sorted((highest, Line(-mirrored.gradient, -mirrored.intercept)), key=lambda line: -abs(line.gradient))
    return WorstLines(lines[0], lines[1], len(by_all) == 2)


def _from_foot_to_top(points: Points, left: int, right: int) -> Line:
    """The line of the highest gradient that touches both boxes."""
    foot, top = points.y[left] - points.y_uncertainty[left], points.y[right] + points.y_uncertainty[right]
    inward = 1 if top > foot else -1
    start = points.x[left] + inward * points.x_uncertainty[left]
    run = points.x[right] - inward * points.x_uncertainty[right] - start
    gradient = float((top - foot) / run) if run > 0 else math.inf
    return Line(gradient, float(foot) - gradient * float(start))


def _through_all(points: Points, line: Line) -> Line | None:
    """The two boxes that a line misses most give a lower gradient to try, until it misses none."""
    while True:
        middle = points.y - line.gradient * points.x
        reach = points.y_uncertainty + abs(line.gradient) * points.x_uncertainty
        above, below = int(np.argmax(middle - reach)), int(np.argmin(middle + reach))
        if middle[above] - reach[above] - middle[below] - reach[below] <= 1e-9 * reach.max():
            return line
        lower = _from_foot_to_top(points, above, below)
        if points.x[below] <= points.x[above] or lower.gradient >= line.gradient:
            return None
        line = lower


@np.errstate(all="ignore")
def crossings(one: CurveFit, other: CurveFit, least: float, most: float) -> list[Crossing]:
    """Between two values of x, with the uncertainties that two independent fits give them."""

    def gap(x: Floats) -> Floats:
        return one.at(x) - other.at(x)

    places = np.linspace(least, most, SEARCHED_PLACES)
    gaps = gap(places)
    changes = np.flatnonzero(((gaps[:-1] > 0) != (gaps[1:] > 0)) & np.isfinite(gaps[:-1] + gaps[1:]))
    low, high = places[changes], places[changes + 1]
    for _ in range(50):
        middle = (low + high) / 2
        is_before = (gap(middle) > 0) == (gaps[changes] > 0)
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    found = []
    for x in low[np.abs(gap(low)) <= np.abs(gaps[changes])].tolist():  # across a pole the sign changes too
        first, second = (float(fit.slope_at(np.array(x))) for fit in (one, other))
        own, theirs, angle = one.variance_at(x), other.variance_at(x), abs(first - second)
        if angle > 0 and own >= 0 and theirs >= 0:
            y = Quantity(float(one.at(np.array(x))), math.sqrt(second**2 * own + first**2 * theirs) / angle)
            found.append(Crossing(Quantity(x, math.sqrt(own + theirs) / angle), y))
    return found
