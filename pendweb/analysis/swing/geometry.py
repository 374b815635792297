"""The motion in true angles, which the small-angle period needs for the amplitude's sake."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.least_squares import Fit
from pendweb.analysis.swing.camera import Camera
from pendweb.analysis.swing.motion import Motion, Progress
from pendweb.analysis.swing.waveform import Waveform, fit_motion
from pendweb.records import Floats, Quantity

# The shape of the swing repeats, so more points than these tell little more about it than the tracker's own bias.
MOST_POINTS = 1200
SETTLED_DEVIATIONS = 0.1
# A phase that wanders also bends, which would pass for the amplitude's effect on the period. The bend is the
# slowest part of the wandering and so the largest: it is allowed this many times the rest.
BEND_IN_WANDERS = 5.0


@dataclass(frozen=True, eq=False)
class Explanation:
    """One account of the recording, and how probable it is."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    probability: float
    camera: Camera | None = None


@dataclass(frozen=True, eq=False)
class Geometry:
    explanations: tuple[Explanation, ...]
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's

    @property
    def likeliest(self) -> Explanation:
        return max(self.explanations, key=lambda explanation: explanation.probability)

    def quantity(self, of: Callable[[Motion], float]) -> Quantity:
        """The mean over the explanations. Its uncertainty holds each one's own, and their disagreement."""
        parts = [(one.probability, one.motion.quantity(of, one.covariance)) for one in self.explanations]
        mean = sum(weight * part.value for weight, part in parts)
        variance = sum(weight * (part.uncertainty**2 + (part.value - mean) ** 2) for weight, part in parts)
        return Quantity(mean, math.sqrt(variance))


class Target:
    """The points to be explained, along and across the path, each weighed by the noise that matters to it."""

    def __init__(self, swing: Waveform, wander_rad: float) -> None:
        evened = replace(swing.samples, values=swing.samples.values - swing.lopsided_part)
        self._points = points = Waveform(evened.thinned(MOST_POINTS), swing.motion)
        self._time_s = points.samples.time_s
        self._bend_rad = BEND_IN_WANDERS * wander_rad * _parabola(self._time_s)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        variances = [
            _variance_near(errors, harmonic * points.progress.phase_rad)
            for harmonic, errors in enumerate(points.errors, start=1)
        ]
        self._noise = np.maximum(np.sqrt(variances), 1e-6 * swing.size)[:, None]

    def progress(self, motion: Motion, bend: float) -> Progress:
        amplitude_rad, phase_rad = motion.progress(self._time_s)
        return Progress(amplitude_rad, phase_rad + bend * self._bend_rad)

    def misfit(self, predicted: Floats) -> Floats:
        errors = self._points.drift.removed_from(predicted - self._points.samples.values)
        return np.asarray((self._points.axes / self._noise) @ errors).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray(np.mean(self._points.samples.values - predicted, axis=1))

    def misfit_share(self, fit: Fit) -> float:
        errors = fit.residuals[: self._points.errors.size].reshape(len(self._noise), -1) * self._noise
        beyond_noise = np.sum(errors**2) - np.sum(self._points.errors**2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._points.sizes_at(self._time_s) ** 2))


def fit_angles(swing: Waveform, wander_rad: float) -> Geometry:
    """For a recording that holds the angle itself."""
    target = Target(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.coefficients[0, 0] > 0 else start.mirrored()

    def misfit(motion: Motion, bend: Floats) -> Floats:
        angle_rad, _ = target.progress(motion, bend[0]).angle_and_speed()
        return np.concatenate([target.misfit(angle_rad[None]), bend])

    fit = fit_motion(misfit, start, SETTLED_DEVIATIONS, np.zeros(1))
    explanation = Explanation(start.with_parameters(fit.parameters), fit.unit_covariance(), 1.0)
    return Geometry((explanation,), target.misfit_share(fit))


def _parabola(time_s: Floats) -> Floats:
    """Zero at both ends, so that it leaves the mean period alone, and with a standard deviation of one."""
    bend = (time_s - time_s[0]) * (time_s[-1] - time_s)
    return np.asarray(bend / np.std(bend))


def _variance_near(errors: Floats, phase_rad: Floats) -> float:
    """The variance of white noise that would disturb a wave of this phase as much, and no less than their own."""
    wave = Fit(np.zeros(1), errors, np.cos(phase_rad)[:, None])
    return max(float(wave.correlated_covariance()[0, 0] / wave.unit_covariance()[0, 0]), float(np.var(errors)))
