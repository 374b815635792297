"""Least squares, linear and by Levenberg and Marquardt's method, with honest covariances."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pendweb.records import Floats, Quantity

ArrayFunction = Callable[[Floats], Floats]

# Rounding can hide the last of the way down. A step that gains this share of what counts as settled is the last.
STALLED = 0.1
# Without noise there is no standard deviation to go by, only the size of the step.
SETTLED_RELATIVE_STEP = 1e-12
# The square root of the machine's precision balances rounding against curvature; a little more is safer.
DIFFERENCE_STEP = 1e-7
# Keeps the normal equations solvable. A parameter that the data cannot tell gets a huge variance.
LEAST_DAMPING = 1e-13
FIRST_DAMPING = 1e-6
MOST_DAMPING = 1e10
DAMPING_STEP = 30
# A step that multiplies the sum of squares by this much has left the valley altogether.
WORST_BEND = 1e4
# The noise's spectrum is averaged over this many bins to each side: few enough to follow its colour,
# enough to know its level to a quarter.
SPECTRUM_HALF_WIDTH_BINS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """The best parameters, with the residuals there and their derivatives, one column a parameter."""

    parameters: Floats
    residuals: Floats
    jacobian: Floats
    converged: bool = True

    @property
    def sum_of_squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def scatter(self) -> float:
        """The standard deviation of one residual, or NaN when no data are left over to tell it."""
        freedom = len(self.residuals) - len(self.parameters)
        return math.sqrt(self.sum_of_squares / freedom) if freedom > 0 else math.nan

    def unit_covariance(self) -> Floats:
        """For independent residuals that were each divided by their known uncertainty."""
        return _damped_inverse(self.jacobian.T @ self.jacobian, LEAST_DAMPING)

    def covariance(self) -> Floats:
        """For independent residuals whose size is judged by their scatter."""
        return self.unit_covariance() * self.scatter**2

    def correlated_covariance(self, series: int = 1, priors: int = 0) -> Floats:
        """For residuals in time order whose neighbours are alike: so many series in turn, then priors in deviations.

        Each parameter feels the noise only at the frequencies of its own column, so each series' spectrum is
        estimated from its residuals, making up for the power that the fit itself took out of them.
        """
        unit_covariance, observed = self.unit_covariance(), len(self.residuals) - priors
        of_priors = self.jacobian[observed:] @ unit_covariance
        covariance = of_priors.T @ of_priors
        for rows in np.split(np.arange(observed), series):
            columns = np.fft.fft(self.jacobian[rows], axis=0) / math.sqrt(len(rows))
            influence = columns @ unit_covariance
            absorbed = np.sum(influence * columns.conj(), axis=1).real
            power = np.abs(np.fft.fft(self.residuals[rows])) ** 2 / len(rows)
            noise = _around_each_bin(power) / np.maximum(_around_each_bin(1 - absorbed), 1e-9)
            covariance += (influence.conj().T @ (influence * noise[:, None])).real
        return covariance

    def quantities(self, covariance: Floats) -> tuple[Quantity, ...]:
        deviations = np.sqrt(np.abs(np.diag(covariance)))
        return tuple(map(Quantity, self.parameters.tolist(), deviations.tolist()))


def fit_linear(design: Floats, observed: Floats, uncertainties: Floats | None = None) -> Fit:
    """Fit `design @ parameters` to the observations. Residuals are model less data, over their uncertainties."""
    if uncertainties is not None:
        design, observed = design / uncertainties[:, None], observed / uncertainties
    lengths = _column_lengths(np.einsum("ij,ij->j", design, design))
    parameters = np.linalg.lstsq(design / lengths, observed, rcond=None)[0] / lengths
    return Fit(parameters, design @ parameters - observed, design)


def fit_nonlinear(
    residuals: ArrayFunction,
    start: ArrayLike,
    *,
    jacobian: ArrayFunction | None = None,
    lower: ArrayLike = -math.inf,
    upper: ArrayLike = math.inf,
    most_steps: int = 60,
    settled_deviations: float = 1e-3,
) -> Fit:
    """Minimise the sum of squared residuals within bounds.

    The fit has converged when a full step would move it by less than `settled_deviations` standard deviations.
    Without a `jacobian`, differences stand in for it, which suits parameters that matter at sizes above 0.001.
    """
    return last(fit_in_steps(residuals, start, jacobian, lower, upper, most_steps, settled_deviations))


def last(fits: Iterator[Fit]) -> Fit:
    return deque(fits, maxlen=1)[0]


def fit_in_steps(
    residuals: ArrayFunction,
    start: ArrayLike,
    jacobian: ArrayFunction | None,
    lower: ArrayLike,
    upper: ArrayLike,
    most_steps: int,
    settled_deviations: float,
) -> Iterator[Fit]:
    """`fit_nonlinear` for a caller that must pause: the fit so far, after each step."""
    parameters = np.clip(np.array(start, dtype=np.float64), lower, upper)
    low, high = (np.broadcast_to(np.asarray(bound, dtype=np.float64), parameters.shape) for bound in (lower, upper))

    def fit_at(parameters: Floats, errors: Floats) -> Fit:
        slopes = jacobian(parameters) if jacobian else _differences(residuals, parameters, errors, high)
        return Fit(parameters, errors, slopes, converged=False)

    fit, damping = fit_at(parameters, residuals(parameters)), FIRST_DAMPING
    yield fit
    for _ in range(most_steps):
        if not (np.isfinite(fit.residuals).all() and np.isfinite(fit.jacobian).all()):
            return
        valley = _Valley(fit, low, high)
        if valley.is_at_bottom(settled_deviations):
            break
        while damping <= MOST_DAMPING and not (better := valley.descend(residuals, damping)):
            damping *= DAMPING_STEP
        if not better:  # not even a tiny step downhill helps: a minimum, to rounding
            break
        earlier, fit, damping = fit, fit_at(*better), max(damping / DAMPING_STEP, LEAST_DAMPING)
        if earlier.sum_of_squares - fit.sum_of_squares < STALLED * settled_deviations**2 * np.mean(fit.residuals**2):
            break
        yield fit
    else:
        return
    yield replace(fit, converged=True)


class _Valley:
    """The sum of squares around a fit, if the residuals were linear in the parameters."""

    def __init__(self, fit: Fit, low: Floats, high: Floats) -> None:
        self._fit, self._low, self._high = fit, low, high
        self._gradient, self._curvature = fit.jacobian.T @ fit.residuals, fit.jacobian.T @ fit.jacobian

    def is_at_bottom(self, deviations: float) -> bool:
        step = self._step(self._gradient, LEAST_DAMPING)
        is_within_noise = step @ self._curvature @ step <= deviations**2 * np.mean(self._fit.residuals**2)
        return bool(is_within_noise or np.all(np.abs(step) <= SETTLED_RELATIVE_STEP * np.abs(self._fit.parameters)))

    def descend(self, residuals: ArrayFunction, damping: float) -> tuple[Floats, Floats] | None:
        """Better parameters with their residuals, if a step finds any.

        A straight step climbs the side of a valley that bends. The second try allows for the bend that the first met.
        """
        fit, gradient = self._fit, self._gradient
        for _ in range(2):
            step = self._step(gradient, damping)
            trial = np.clip(fit.parameters + step, self._low, self._high)
            errors = residuals(trial)
            if errors @ errors < fit.sum_of_squares:
                return trial, errors
            if not errors @ errors < WORST_BEND * fit.sum_of_squares:
                break
            gradient = fit.jacobian.T @ errors - self._curvature @ step
        return None

    def _step(self, gradient: Floats, damping: float) -> Floats:
        """A parameter that would cross its bound stops there, and the others make the best of that."""
        least, most = self._low - self._fit.parameters, self._high - self._fit.parameters
        step = np.zeros(len(gradient))
        free = ~(((least >= 0) & (gradient > 0)) | ((most <= 0) & (gradient < 0)))
        while free.any():
            pull = (gradient + self._curvature[:, ~free] @ step[~free])[free]
            step[free] = -_damped_inverse(self._curvature[np.ix_(free, free)], damping) @ pull
            allowed = np.clip(step, least, most)
            if not np.any(crossing := np.abs(allowed - step) > 0):
                break
            first = np.flatnonzero(crossing)[np.argmin(allowed[crossing] / step[crossing])]
            step[first], free[first] = allowed[first], False
        return step


def _differences(residuals: ArrayFunction, parameters: Floats, errors: Floats, high: Floats) -> Floats:
    steps = DIFFERENCE_STEP * np.maximum(np.abs(parameters), 1e-2)
    steps = np.where(parameters + steps > high, -steps, steps)
    return np.column_stack([residuals(parameters + nudge) - errors for nudge in np.diag(steps)]) / steps


def _damped_inverse(curvature: Floats, damping: float) -> Floats:
    """Inverted in units that make the diagonal one, so that the parameters' own units do not matter."""
    lengths = _column_lengths(np.diag(curvature))
    scales = np.outer(lengths, lengths)
    return np.linalg.inv(curvature / scales + damping * np.eye(len(lengths))) / scales


def _column_lengths(squares: Floats) -> Floats:
    return np.where(squares > 0, np.sqrt(squares), 1.0)


def _around_each_bin(spectrum: Floats) -> Floats:
    width = 2 * SPECTRUM_HALF_WIDTH_BINS + 1
    if len(spectrum) <= width:
        return np.full(len(spectrum), spectrum.mean())
    wrapped = np.concatenate([spectrum[-SPECTRUM_HALF_WIDTH_BINS:], spectrum, spectrum[:SPECTRUM_HALF_WIDTH_BINS]])
    return np.convolve(wrapped, np.full(width, 1 / width), mode="valid")
