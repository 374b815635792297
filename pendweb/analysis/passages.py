"""The period from a list of moments: the bob's turning points, or its passages through one place."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.records import Caution, Floats, Quantity, Refusal, Signal

# A place off the middle is passed at short and long gaps in turn. One passage missed in three makes the mean 1.5.
MOST_LOPSIDED = 1.45
# A gap must be this near to a whole number of steps, and that number must be this sure.
MOST_MISCOUNT, MOST_COUNT_DEVIATION = 0.35, 0.2
# Times that stray from a steady beat by this share of the period are not those of one free swing.
UNSTEADY_SHARE = 0.04
FEW_SWINGS = 4


@dataclass(frozen=True, eq=False)
class PassageFit:
    period_s: Quantity
    time_s: Floats
    swings: Floats  # since the first passage of the recording
    residual_s: Floats
    timing_s: float  # the uncertainty of one time
    cautions: tuple[Caution, ...]

    @property
    def swing_count(self) -> float:
        return float(self.swings[-1] - self.swings[0])


def counted_passages(times_s: Iterable[float], per_swing: int = 2, least_timing_s: float = 0) -> Signal:
    """Some may be missing. Short gaps are counted first, and give the pace by which the long ones are."""
    time_s = np.array(sorted(set(times_s)), dtype=np.float64)
    if len(time_s) <= per_swing:
        raise Refusal("too-few-passages", least=per_swing + 1)
    gaps_s = np.diff(time_s)
    step_s, steps = _first_step_s(gaps_s, per_swing), np.zeros(len(gaps_s))
    counted, counted_s, step_deviation_s = 0, 0.0, 0.0
    for gap in np.argsort(gaps_s).tolist():
        ratio = gaps_s[gap] / step_s
        steps[gap] = count = max(1, round(ratio))
        if abs(ratio - count) > MOST_MISCOUNT:
            raise Refusal("passages-uneven", time_s=float(time_s[gap + 1]))
        if ratio * step_deviation_s / step_s > MOST_COUNT_DEVIATION:
            raise Refusal("passages-too-far-apart", start_s=float(time_s[gap]), end_s=float(time_s[gap + 1]))
        counted, counted_s = counted + count, counted_s + gaps_s[gap]
        if counted >= np.count_nonzero(gaps_s < 1.5 * step_s):
            # Along an unbroken row of gaps, the errors of all times but the first and the last cancel.
            rows = np.count_nonzero(np.diff(steps > 0, prepend=False) & (steps > 0))
            step_s, step_deviation_s = counted_s / counted, least_timing_s * math.sqrt(2 * rows) / counted
    return Signal(time_s, np.append(0, np.cumsum(steps)) / per_swing, "passages", least_timing_s=least_timing_s)


def _first_step_s(gaps_s: Floats, per_swing: int) -> float:
    short_s = float(np.sort(gaps_s)[len(gaps_s) // 4])
    if per_swing == 1:
        return short_s
    mean_s = float(np.sort(gaps_s[1:] + gaps_s[:-1])[(len(gaps_s) - 1) // 4]) / 2
    return mean_s if mean_s < MOST_LOPSIDED * short_s else short_s


def fit_passages(passages: Signal, span_s: tuple[float, float] | None = None) -> PassageFit:
    """The slope of time against the count of swings. The way back may have a lag of its own."""
    start_s, end_s = span_s or (-math.inf, math.inf)
    chosen = (passages.time_s >= start_s) & (passages.time_s <= end_s)
    time_s, swings = passages.time_s[chosen], passages.values[chosen]
    is_back = (swings - swings[:1]) % 1 > 0
    columns = [swings, np.ones(len(swings)), *([is_back.astype(np.float64)] if is_back.any() else [])]
    if len(time_s) < len(columns):
        raise Refusal("too-few-passages", least=3)
    fit = fit_linear(np.column_stack(columns), time_s)
    period_s, scatter_s = float(fit.parameters[0]), float(np.nan_to_num(fit.scatter))
    timing_s, count = max(scatter_s, passages.least_timing_s), float(swings[-1] - swings[0])
    if not timing_s > 0 and len(time_s) == len(columns):
        raise Refusal("too-few-passages", least=len(columns) + 1)
    # A period that drifts makes the line's slope differ from the mean between the ends, by more than noise does.
    ends_s = math.sqrt(max(0, (fit.residuals[-1] - fit.residuals[0]) ** 2 - 2 * timing_s**2))
    uncertainty_s = math.hypot(timing_s * math.sqrt(fit.unit_covariance()[0, 0]), ends_s / count)
    cautions = list(passages.cautions)
    if count < FEW_SWINGS:
        cautions.append(Caution("few-swings", {"swings": count}))
    if np.abs(fit.residuals).max() > UNSTEADY_SHARE * period_s + 2 * passages.least_timing_s:
        cautions.append(Caution("passage-strays", {"time_s": float(time_s[np.abs(fit.residuals).argmax()])}))
    return PassageFit(Quantity(period_s, uncertainty_s), time_s, swings, -fit.residuals, timing_s, tuple(cautions))
