"""The textbook's damped swing θ₀ e^(−γt) cos(ωt − δ), and why it drifts out of step with a real one."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear, fit_nonlinear
from pendweb.analysis.swing import FrictionLaw
from pendweb.records import Floats, Quantity

# With few frames a swing, one swing holds too few of them to fix a phase.
FEWEST_PHASE_POINTS = 6


@dataclass(frozen=True)
class DampedCosine:
    """Time counts from the first frame of the stretch."""

    amplitude: Quantity
    damping_per_s: Quantity
    omega_rad_s: Quantity
    phase_rad: Quantity

    def at(self, elapsed_s: Floats) -> Floats:
        envelope = self.amplitude.value * np.exp(-self.damping_per_s.value * elapsed_s)
        return envelope * np.cos(self.omega_rad_s.value * elapsed_s - self.phase_rad.value)


@dataclass(frozen=True)
class PhaseDrift:
    """How far the real pendulum lags behind the textbook's by the end of the run."""

    from_amplitude_rad: float
    from_length_rad: float

    @property
    def total_rad(self) -> float:
        return self.from_amplitude_rad + self.from_length_rad


def fit_damped_cosine(elapsed_s: Floats, values: Floats, period_s: float, damping_per_s: float) -> DampedCosine:
    """Fit all four numbers, from a first guess of the period and the damping."""

    def waves(parameters: Floats) -> tuple[Floats, Floats]:
        _, damping, omega, phase = parameters
        envelope, turn = np.exp(-damping * elapsed_s), omega * elapsed_s - phase
        return envelope * np.cos(turn), envelope * np.sin(turn)

    def slopes(parameters: Floats) -> Floats:
        (cosine, sine), size = waves(parameters), parameters[0]
        return np.column_stack([cosine, -size * elapsed_s * cosine, -size * elapsed_s * sine, size * sine])

    omega = 2 * math.pi / period_s
    amplitude, phase = _amplitude_and_phase(elapsed_s, values, omega, damping_per_s)
    fit = fit_nonlinear(
        lambda parameters: parameters[0] * waves(parameters)[0] - values,
        (amplitude, damping_per_s, omega, phase),
        jacobian=slopes,
        # No pendulum's swing grows by e⁵; the bound keeps a trial step from overflowing.
        lower=(0, -5 / elapsed_s[-1], 0, -math.inf),
    )
    return DampedCosine(*fit.quantities(fit.correlated_covariance()))


def with_predicted_period(fitted: DampedCosine, period_s: Quantity, elapsed_s: Floats, values: Floats) -> DampedCosine:
    """The same decay with ω = √(g/L − γ²) from theory, set in step with the first swing."""
    damping = fitted.damping_per_s.value
    omega = math.sqrt(max((2 * math.pi / period_s.value) ** 2 - damping**2, 0))
    first = max(FEWEST_PHASE_POINTS, int(np.searchsorted(elapsed_s, 2 * math.pi / fitted.omega_rad_s.value)))
    _, phase = _amplitude_and_phase(elapsed_s[:first], values[:first], omega, damping)
    return DampedCosine(
        fitted.amplitude,
        fitted.damping_per_s,
        Quantity(omega, omega * period_s.relative_uncertainty),
        Quantity(phase, 0),
    )


def phase_drift(duration_s: float, mean_period_s: float, small_angle_period_s: float, predicted_s: float) -> PhaseDrift:
    """A wide swing is slower than a small one, and a small one is off theory if the length is."""
    real, small, predicted = (
        2 * math.pi * duration_s / period_s for period_s in (mean_period_s, small_angle_period_s, predicted_s)
    )
    return PhaseDrift(from_amplitude_rad=small - real, from_length_rad=predicted - small)


def quality_factor(period_s: float, damping_per_s: Quantity) -> Quantity | None:
    """Q = ω₀/2γ, if the damping stands clear of zero."""
    if damping_per_s.value <= 2 * damping_per_s.uncertainty:
        return None
    value = math.pi / (period_s * damping_per_s.value)
    return Quantity(value, value * damping_per_s.relative_uncertainty)


def fit_decay(law: FrictionLaw, time_s: Floats, amplitude: Floats) -> Floats:
    """The best amplitudes under one law alone: A, ln A or 1/A is a straight line, weighted by dA's share in it."""
    if len(time_s) < 2 or not np.all(amplitude > 0):
        return np.full(len(time_s), np.nan)
    line = np.column_stack([np.ones(len(time_s)), time_s - time_s[0]])
    if law == "dry":
        return line @ fit_linear(line, amplitude).parameters
    if law == "viscous":
        return np.exp(line @ fit_linear(line, np.log(amplitude), 1 / amplitude).parameters)
    inverse = line @ fit_linear(line, 1 / amplitude, 1 / amplitude**2).parameters
    return 1 / np.where(inverse > 0, inverse, np.nan)


def _amplitude_and_phase(elapsed_s: Floats, values: Floats, omega: float, damping: float) -> tuple[float, float]:
    waves = np.exp(-damping * elapsed_s) * np.stack([np.cos(omega * elapsed_s), np.sin(omega * elapsed_s)])
    cosine, sine = fit_linear(waves.T, values).parameters
    return math.hypot(cosine, sine), math.atan2(sine, cosine)
