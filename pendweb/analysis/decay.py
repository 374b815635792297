"""What a student works out from a table of cycles: the decrement, Q by counting, and the period's rise with θ²."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing import Cycles
from pendweb.records import Floats, Quantity

# Fewer say nothing about their own scatter.
FEWEST_CYCLES = 6
# The amplitude falls to e^(−π/k) in Q/k swings. Courses use the first few; the rest serve a short run.
Q_DIVISORS = (1, 2, 3, 4, 8, 16, 32)
# A fall of fewer times its own uncertainty may be noise.
LEAST_FALL_DEVIATIONS = 4
# Over a narrower range of amplitudes, their errors would pass for a trend of the period.
LEAST_AMPLITUDE_RANGE = 0.1


@dataclass(frozen=True)
class CountedQ:
    divisor: int
    swings: Quantity

    @property
    def share(self) -> float:
        return math.exp(-math.pi / self.divisor)

    @property
    def quality_factor(self) -> Quantity:
        return self.swings.scaled(self.divisor)


@dataclass(frozen=True, eq=False)
class Decay:
    """The peaks as they were measured. No law of friction is assumed."""

    count: Floats  # of swings since the first, the unread ones too
    peaks: Floats
    scatter: float  # of one peak

    @classmethod
    def of(cls, cycles: Cycles) -> "Decay | None":
        """Neighbouring cycles share an end, so their second differences scatter √2 times as much as each does."""
        peaks = cycles.amplitude_rad
        if len(peaks) < FEWEST_CYCLES or not np.all(peaks > 0):
            return None
        count = cycle_counts(cycles)
        return cls(count, peaks, float(np.std(np.diff(np.diff(peaks) / np.diff(count)))) / math.sqrt(2))

    @property
    def decrement(self) -> Quantity | None:
        """δ = ln(A₀/Aₙ)/n, from the first peak and the last."""
        first, last = float(self.peaks[0]), float(self.peaks[-1])
        fall = Quantity(math.log(first / last), self.scatter * math.hypot(1 / first, 1 / last))
        return fall.scaled(1 / self.count[-1]) if fall.value > LEAST_FALL_DEVIATIONS * fall.uncertainty else None

    def swings_until(self, share: float) -> Quantity | None:
        """Counted to the nearest swing. A stray low peak does not end the count, nor does a high one prolong it."""
        level = share * float(self.peaks[0])
        falling = np.sort(self.peaks)[::-1]
        if falling[-1] > level or self.peaks[0] - level < LEAST_FALL_DEVIATIONS * math.sqrt(2) * self.scatter:
            return None
        swings = float(np.interp(-level, -falling, self.count))
        if swings < 1:
            return None
        fall_per_swing = level * -math.log(share) / swings
        return Quantity(round(swings), math.hypot(0.5, self.scatter * math.hypot(1, share) / fall_per_swing))

    @property
    def counted_q(self) -> CountedQ | None:
        """Over the deepest fall that the run holds."""
        counts = ((divisor, self.swings_until(math.exp(-math.pi / divisor))) for divisor in Q_DIVISORS)
        return next((CountedQ(divisor, swings) for divisor, swings in counts if swings), None)


@dataclass(frozen=True)
class PeriodRise:
    """T = T₀ + Cθ²."""

    small_angle_period_s: Quantity
    coefficient_s_rad2: Quantity

    def at(self, amplitude_rad: Floats) -> Floats:
        return self.small_angle_period_s.value + self.coefficient_s_rad2.value * amplitude_rad**2


def cycle_counts(cycles: Cycles) -> Floats:
    """From zero. Cycles that could not be read leave their numbers out."""
    steps = np.round(2 * np.diff(cycles.time_s) / (cycles.period_s[1:] + cycles.period_s[:-1]))
    return np.concatenate([[0], np.cumsum(np.maximum(steps, 1))])[: len(cycles.time_s)]


def fit_period_rise(cycles: Cycles) -> PeriodRise | None:
    """Neighbours share an end, so their errors partly cancel. Taking them as independent errs on the safe side."""
    peaks, errors_s = cycles.amplitude_rad, cycles.period_uncertainty_s
    if len(peaks) < FEWEST_CYCLES or np.ptp(peaks) < LEAST_AMPLITUDE_RANGE * peaks.max():
        return None
    design = np.column_stack([np.ones(len(peaks)), peaks**2])
    fit = fit_linear(design, cycles.period_s, errors_s if np.all(errors_s > 0) else None)
    return PeriodRise(*fit.quantities(fit.covariance()))
