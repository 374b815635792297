"""How fast two runs that started a hair apart draw away from each other."""

import numpy as np

from pendweb.records import Floats

# Beyond this the two are simply in different places, and their gap has no more room to grow.
PARTED_RAD = 0.3
# The gap of an orderly swing grows too, but only in proportion to time. It passes for exponential
# neither over a hundredfold growth, nor at a pace of one e-fold in a few swings.
TELLING_GROWTH = 100
SLOWEST_E_FOLD_PERIODS = 5


class Divergence:
    """Fits a straight line to ln(gap) against time as the steps arrive, until the two have parted."""

    def __init__(self, period_s: float) -> None:
        self.parted_at_s: float | None = None
        self._period_s = period_s
        self._last_s = 0.0
        self._sums = np.zeros(5)  # over time, of 1, t, t², y and t·y

    def gaps_rad(self, states: Floats, twin_states: Floats) -> Floats:
        """The distance between states, in which a velocity counts for the angle that it would swing out to."""
        angles, velocities = np.split(states - twin_states, 2)
        return np.asarray(np.linalg.norm([*angles, *(velocities * self._period_s / (2 * np.pi))], axis=0))

    def add(self, time_s: Floats, gaps_rad: Floats) -> None:
        if self.parted_at_s is not None:
            return
        if len(parted := np.flatnonzero(gaps_rad > PARTED_RAD)):
            time_s, gaps_rad = time_s[: parted[0] + 1], gaps_rad[: parted[0] + 1]
            self.parted_at_s = float(time_s[-1])
        logs = np.log(np.maximum(gaps_rad, np.finfo(np.float64).tiny))
        terms = np.array([np.ones_like(time_s), time_s, time_s**2, logs, time_s * logs])
        self._sums += terms @ np.diff(time_s, prepend=self._last_s)
        self._last_s = float(time_s[-1])

    @property
    def rate_per_s(self) -> float | None:
        """λ in e^(λt) for this start, or None while the growth is not clearly exponential."""
        span, t, tt, y, ty = self._sums.tolist()
        if span < self._period_s or span * tt <= t * t:
            return None
        rate = (span * ty - t * y) / (span * tt - t * t)
        is_exponential = rate * span > np.log(TELLING_GROWTH) and rate * self._period_s * SLOWEST_E_FOLD_PERIODS > 1
        return rate if is_exponential else None
