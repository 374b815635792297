"""The motion in true angles, which the small-angle period needs for the amplitude's sake."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pendweb.analysis.least_squares import Fit
from pendweb.analysis.swing.camera import Camera
from pendweb.analysis.swing.motion import Motion, Progress
from pendweb.analysis.swing.waveform import Waveform, fit_motion
from pendweb.records import Floats, Quantity

# The shape of the swing repeats, so more points than these tell little more about it than the tracker's own bias.
MOST_POINTS = 1200
SETTLED_DEVIATIONS = 0.1
CREDIBLE = 0.05
# The spread of what an account rules out.
NONE = 1e-6
# A string that stretches or untwists lets the period creep by about this share from the start to the end, which
# would pass for the amplitude's effect on it.
CREEP = 2e-3
# So does a phase that wanders. Its bend is the slowest part and so the largest: this many times the rest.
BEND_IN_WANDERS = 5.0
# An angle is as often exact as it was read from a picture that was not quite square on.
ANGLE_SHARES = (0.5, 0.5)
SCALE_ERROR = 0.03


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

    @property
    def least_off_square_rad(self) -> float:
        """How far the camera is off square by the mildest explanation that is at all credible."""
        cameras = (one.camera for one in self.explanations if one.probability > CREDIBLE)
        return min(camera.off_square_rad if camera else 0.0 for camera in cameras)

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
        swung_rad = points.progress.phase_rad - points.progress.phase_rad[0]
        self._rad_per_creep = swung_rad * (1 - swung_rad / swung_rad[-1]) / 2  # leaves the mean period alone
        self._wander_creep = BEND_IN_WANDERS * wander_rad / float(np.std(self._rad_per_creep))
        self.axes = points.axes
        self.scatter = np.maximum(np.std(points.errors, axis=1), 1e-6 * swing.size)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        variances = [
            _variance_near(errors, harmonic * points.progress.phase_rad)
            for harmonic, errors in enumerate(points.errors, start=1)
        ]
        self._noise = np.maximum(np.sqrt(variances), self.scatter)[:, None]

    def creep_spread(self, of_pendulum: float) -> float:
        return math.hypot(of_pendulum, self._wander_creep)

    def progress(self, motion: Motion, creep: float) -> Progress:
        amplitude_rad, phase_rad = motion.progress(self._time_s)
        return Progress(amplitude_rad, phase_rad + creep * self._rad_per_creep)

    def misfit(self, predicted: Floats) -> Floats:
        errors = self._points.drift.removed_from(predicted - self._points.samples.values)
        return np.asarray((self.axes / self._noise) @ errors).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray(np.mean(self._points.samples.values - predicted, axis=1))

    def misfit_share(self, fit: Fit) -> float:
        errors = fit.residuals[: self._points.errors.size].reshape(len(self._noise), -1) * self._noise
        beyond_noise = np.sum(errors**2) - np.sum(self._points.errors**2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._points.sizes_at(self._time_s) ** 2))


def fit_angles(swing: Waveform, wander_rad: float) -> Geometry:
    """For a recording that holds the angle itself, rightly or somewhat out of scale."""
    target = Target(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.coefficients[0, 0] > 0 else start.mirrored()

    def fitted(spreads: Floats) -> Fit:
        def misfit(motion: Motion, extras: Floats) -> Floats:
            creep, scale_error = extras.tolist()
            angle_rad, _ = target.progress(motion, creep).angle_and_speed()
            return np.concatenate([target.misfit((1 + scale_error) * angle_rad[None]), extras / spreads])

        return fit_motion(misfit, start, SETTLED_DEVIATIONS, np.zeros(2))

    accounts = [np.array([target.creep_spread(creep), scale]) for creep, scale in ((NONE, NONE), (CREEP, SCALE_ERROR))]
    fits = [fitted(spreads) for spreads in accounts]
    evidence = [log_evidence(fit, spreads) for fit, spreads in zip(fits, accounts, strict=True)]
    explanations = tuple(
        Explanation(start.with_parameters(fit.parameters), fit.unit_covariance(), probability)
        for fit, probability in zip(fits, probabilities(np.log(ANGLE_SHARES) + evidence), strict=True)
    )
    return Geometry(explanations, min(map(target.misfit_share, fits)))


def log_evidence(fit: Fit, spreads: ArrayLike) -> float:
    """By Laplace's method: an account gains by fitting well, and loses by having had freedom that it did not need."""
    return float(np.linalg.slogdet(fit.unit_covariance())[1] / 2 - np.log(spreads).sum() - fit.sum_of_squares / 2)


def probabilities(log_odds: Floats) -> list[float]:
    odds = np.exp(log_odds - log_odds.max())
    return list((odds / odds.sum()).tolist())


def _variance_near(errors: Floats, phase_rad: Floats) -> float:
    """The variance of white noise that would disturb a wave of this phase as much."""
    wave = Fit(np.zeros(1), errors, np.cos(phase_rad)[:, None])
    return float(wave.correlated_covariance()[0, 0] / wave.unit_covariance()[0, 0])
