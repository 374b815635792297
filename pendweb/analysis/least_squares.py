"""Least squares, linear and by Levenberg and Marquardt's method, with honest covariances."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pendweb.records import Floats, Quantity

ArrayFunction = Callable[[Floats], Floats]

# A fit has converged when a full step would move it by less than this many standard deviations.
SETTLED_DEVIATIONS = 1e-3
# Without noise there is no standard deviation to go by, only the size of the step.
SETTLED_RELATIVE_STEP = 1e-12
# The square root of the machine's precision balances rounding against curvature; a little more is safer.
DIFFERENCE_STEP = 1e-7
# Keeps the normal equations solvable. A parameter that the data cannot tell gets a huge variance.
LEAST_DAMPING = 1e-13
MOST_DAMPING = 1e10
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

    def correlated_covariance(self) -> Floats:
        """For residuals in time order whose neighbours are alike.

        Each parameter feels the noise only at the frequencies of its own column, so the noise's spectrum is
        estimated from the residuals, making up for the power that the fit itself took out of them.
        """
        count = len(self.residuals)
        columns = np.fft.fft(self.jacobian, axis=0) / math.sqrt(count)
        influence = columns @ self.unit_covariance()
        absorbed = np.sum(influence * columns.conj(), axis=1).real
        power = np.abs(np.fft.fft(self.residuals)) ** 2 / count
        noise = _around_each_bin(power) / np.maximum(_around_each_bin(1 - absorbed), 1e-9)
        return np.array((influence.conj().T @ (influence * noise[:, None])).real, dtype=np.float64)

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
) -> Fit:
    """Minimise the sum of squared residuals within bounds.

    Without a `jacobian`, differences stand in for it, which suits parameters that matter at sizes above 0.001.
    """
    parameters = np.clip(np.array(start, dtype=np.float64), lower, upper)
    low, high = (np.broadcast_to(np.asarray(bound, dtype=np.float64), parameters.shape) for bound in (lower, upper))

    def fit_at(parameters: Floats, errors: Floats) -> Fit:
        slopes = jacobian(parameters) if jacobian else _differences(residuals, parameters, errors, high)
        return Fit(parameters, errors, slopes, converged=False)

    fit, damping = fit_at(parameters, residuals(parameters)), 1e-4
    for _ in range(most_steps):
        gradient, curvature = _normal_equations(fit, low, high)
        if not np.isfinite(gradient).all():
            break
        if _has_settled(fit, gradient, curvature):
            return Fit(fit.parameters, fit.residuals, fit.jacobian)
        while True:
            trial = np.clip(fit.parameters - _damped_inverse(curvature, damping) @ gradient, low, high)
            errors = residuals(trial)
            if errors @ errors < fit.sum_of_squares:
                break
            damping *= 10
            if damping > MOST_DAMPING:  # not even a tiny step downhill helps: a minimum, to rounding
                return Fit(fit.parameters, fit.residuals, fit.jacobian)
        fit, damping = fit_at(trial, errors), max(damping / 30, LEAST_DAMPING)
    return fit


def _normal_equations(fit: Fit, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Gradient and curvature, leaving out each parameter that presses against its bound."""
    gradient = fit.jacobian.T @ fit.residuals
    free = ~(((fit.parameters <= low) & (gradient > 0)) | ((fit.parameters >= high) & (gradient < 0)))
    return gradient * free, (fit.jacobian.T @ fit.jacobian) * np.outer(free, free)


def _has_settled(fit: Fit, gradient: Floats, curvature: Floats) -> bool:
    step = _damped_inverse(curvature, LEAST_DAMPING) @ gradient
    is_within_noise = step @ gradient <= SETTLED_DEVIATIONS**2 * fit.sum_of_squares / len(fit.residuals)
    return bool(is_within_noise or np.all(np.abs(step) <= SETTLED_RELATIVE_STEP * np.abs(fit.parameters)))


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
