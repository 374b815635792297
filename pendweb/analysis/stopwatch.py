"""Rows timed by hand, and how uncertain they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.series import Point
from pendweb.analysis.setup import DEFAULT_LENGTH_UNCERTAINTY_M
from pendweb.dynamics.exact import period_ratio
from pendweb.records import Quantity, Refusal

# How much a hand on a stopwatch scatters, for rows too few to show their own scatter.
REACTION_TIME_S = 0.1
# No hand scatters more than this. Anything beyond it is a wrong row, which must not pass as bad timing.
MOST_SCATTER_S = 0.3
FEWEST_DEGREES_OF_FREEDOM = 3
# Trials that lie further apart than either of these hold a slip of the finger or a miscounted swing.
WIDEST_TRIALS_S, WIDEST_TRIALS_RATIO = 1.0, 1.5

SWINGS_LIMITS = (0.25, 100_000)
TIMING_LIMITS = {
    "swings": SWINGS_LIMITS,
    "time_uncertainty_s": (0, 1e5),
    "length_m": (1e-5, 1e4),
    "length_uncertainty_m": (0, 1e4),
    "amplitude_rad": (0, math.radians(179)),
    "mass_kg": (1e-9, 1e6),
}
TIME_LIMITS_S = (1e-3, 1e6)


@dataclass(frozen=True)
class Timing:
    """One row of a stopwatch table: the time of some swings, taken once or more."""

    times_s: tuple[float, ...]
    swings: float = 1
    time_uncertainty_s: float | None = None
    length_m: float | None = None
    length_uncertainty_m: float | None = None
    amplitude_rad: float | None = None
    mass_kg: float | None = None

    def __post_init__(self) -> None:
        checks = [(time_s, TIME_LIMITS_S) for time_s in self.times_s or (math.nan,)]
        checks += [(getattr(self, name), limits) for name, limits in TIMING_LIMITS.items()]
        for value, (least, most) in checks:
            if value is not None and not least <= value <= most:
                raise Refusal("series-impossible-value", value=float(value))

    @property
    def period_s(self) -> float:
        return sum(self.times_s) / len(self.times_s) / self.swings

    @property
    def trials_disagree(self) -> bool:
        shortest_s = min(self.times_s)
        return max(self.times_s) > min(shortest_s + WIDEST_TRIALS_S, shortest_s * WIDEST_TRIALS_RATIO)


@lru_cache(maxsize=4096)
def _period_ratio(amplitude_rad: float | None) -> float:
    """Kept, since each edit of a series asks again for all of its rows."""
    return float(period_ratio(amplitude_rad or 0))


def points_of_timings(timings: Sequence[Timing], scatter_s: float) -> list[Point]:
    """`scatter_s` is the uncertainty of one time, for rows that state none."""
    points = []
    for timing in timings:
        uncertainty_s = timing.time_uncertainty_s or scatter_s / math.sqrt(len(timing.times_s))
        period_s = Quantity(timing.period_s, uncertainty_s / timing.swings)
        length_uncertainty_m = timing.length_uncertainty_m or DEFAULT_LENGTH_UNCERTAINTY_M
        length_m = Quantity(timing.length_m, length_uncertainty_m) if timing.length_m else None
        small_angle_s = period_s.scaled(1 / _period_ratio(timing.amplitude_rad))
        points.append(Point(period_s, small_angle_s, length_m, timing.amplitude_rad, timing.mass_kg))
    return points


def timing_scatter(timings: Sequence[Timing]) -> float:
    """The uncertainty of one time: from repeated trials, else from the scatter about T ∝ √L, else a hand's.

    Trials are pooled over all rows, since three of them say too little to weigh one row against another.
    """
    deviations = [time_s - timing.period_s * timing.swings for timing in timings for time_s in timing.times_s]
    freedom = len(deviations) - len(timings)
    if freedom >= FEWEST_DEGREES_OF_FREEDOM and max(map(abs, deviations)) > 1e-9:
        return min(math.sqrt(sum(deviation**2 for deviation in deviations) / freedom), MOST_SCATTER_S)
    if len(timings) <= FEWEST_DEGREES_OF_FREEDOM:
        return REACTION_TIME_S
    shape = [t.swings * math.sqrt(t.length_m or 1) * _period_ratio(t.amplitude_rad) for t in timings]
    fit = fit_linear(np.array(shape)[:, None], np.array([timing.period_s * timing.swings for timing in timings]))
    return min(fit.scatter, MOST_SCATTER_S) if fit.scatter > 1e-9 else REACTION_TIME_S
