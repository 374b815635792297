"""The motion in true angles, which the small-angle period needs for the amplitude's sake."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit
from pendweb.analysis.swing.camera import Camera
from pendweb.analysis.swing.motion import Motion, Progress
from pendweb.analysis.swing.waveform import Waveform, fit_motion, in_slices
from pendweb.records import Floats, Quantity
from pendweb.slices import Slices

# The shape of the swing repeats, so more points than these tell little more about it than the tracker's own bias.
MOST_POINTS = 1200
SETTLED_DEVIATIONS = 0.35
CREDIBLE = 0.05
# A phase that wanders would pass for a period that creeps. Its bend is the slowest part and so the largest: this
# many times the rest.
BEND_IN_WANDERS = 5.0
# A long run is expected to turn no further than one of this many swings: else nobody would go on filming.
MOST_PRECESSION_SWINGS = 70


@dataclass(frozen=True, eq=False)
class Explanation:
    """One account of the recording, and how probable it is."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    probability: float
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's
    camera: Camera | None = None
    least_off_square_rad: float = 0.0


@dataclass(frozen=True, eq=False)
class Geometry:
    explanations: tuple[Explanation, ...]
    creep: float = 0.0  # the share by which the period changes more, or less, than the recorded angle explains

    @property
    def likeliest(self) -> Explanation:
        return max(self.explanations, key=lambda explanation: explanation.probability)

    @property
    def least_off_square_rad(self) -> float:
        """How far the camera is off square by the mildest explanation that is at all credible."""
        return min(one.least_off_square_rad for one in self.explanations if one.probability > CREDIBLE)

    @property
    def misfit_share(self) -> float:
        return min(one.misfit_share for one in self.explanations)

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
        self.precession_swings = swung_rad / max(math.tau, swung_rad[-1] / MOST_PRECESSION_SWINGS)
        self._rad_per_creep = _rad_per_creep(points.progress)
        self._wander_creep = BEND_IN_WANDERS * wander_rad / float(np.std(self._rad_per_creep))
        self.axes = points.axes
        self.scatter = np.maximum(np.std(points.errors, axis=1), 1e-6 * swing.size)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        variances = [
            _variance_near(errors, harmonic * points.progress.phase_rad)
            for harmonic, errors in enumerate(points.errors, start=1)
        ]
        self._noise = np.maximum(np.sqrt(variances), self.scatter)[:, None]

    @property
    def least_misfit(self) -> float:
        """The χ² of the free-form curve."""
        return float(np.sum((self._points.errors / self._noise) ** 2))

    def distrust(self, variance_factor: float) -> None:
        self._noise = self._noise * math.sqrt(variance_factor)

    def creep_spread(self, of_pendulum: float) -> float:
        return math.hypot(of_pendulum, self._wander_creep)

    def likely_creep(self, motion: Motion) -> float:
        """What keeps this motion in step with the points. In a long run a fit could not find it from afar."""
        behind_rad = self._points.progress.phase_rad - motion.progress(self._time_s).phase_rad
        return float((behind_rad - behind_rad[0]) @ self._rad_per_creep / (self._rad_per_creep @ self._rad_per_creep))

    def progress(self, motion: Motion, creep: float) -> Progress:
        amplitude_rad, phase_rad = motion.progress(self._time_s)
        return Progress(amplitude_rad, phase_rad + creep * self._rad_per_creep)

    def misfit(self, predicted: Floats) -> Floats:
        errors = self._points.drift.removed_from(predicted - self._points.samples.values)
        return np.asarray((self.axes / self._noise) @ errors).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray(np.mean(self._points.samples.values - predicted, axis=1))

    def misfit_share(self, misfit: Floats) -> float:
        """Along the path, beyond the noise, as a share of the amplitude."""
        beyond_noise = np.sum((misfit[: len(self._time_s)] * self._noise[0]) ** 2 - self._points.errors[0] ** 2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._points.sizes_at(self._time_s) ** 2))


def fit_angles(swing: Waveform, wander_rad: float) -> Slices[Geometry]:
    """For a recording that holds the angle itself. A period that does not keep to that angle is the more doubtful."""
    target = Target(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.axes[0, 0] > 0 else start.mirrored()

    def misfit(motion: Motion, creep: Floats) -> Floats:
        return target.misfit(target.progress(motion, float(creep[0])).angle_and_speed()[0][None])

    creep = np.array([target.likely_creep(start)])
    fit = yield from in_slices(fit_motion(misfit, start, SETTLED_DEVIATIONS, creep, np.ones(1)))
    covariance = fit.unit_covariance()
    unexplained = fit.parameters[-1] ** 2 - 4 * (covariance[-1, -1] + target.creep_spread(0) ** 2)
    explanation = Explanation(
        start.with_parameters(fit.parameters), covariance, 1.0, target.misfit_share(fit.residuals)
    )
    return Geometry((explanation,), math.sqrt(max(unexplained, 0)))


def _rad_per_creep(progress: Progress) -> Floats:
    """The phase gained by a period that grows from start to end while its mean stays the same.

    It grows as the energy falls, which is the hardest to tell from the amplitude's own effect.
    """
    energy, swung_rad = progress.amplitude_rad**2, progress.phase_rad - progress.phase_rad[0]
    gained_rad = running_integral((energy - energy[-1]) / (energy[0] - energy[-1]), swung_rad)
    return np.asarray(gained_rad - gained_rad[-1] * swung_rad / swung_rad[-1])


def _variance_near(errors: Floats, phase_rad: Floats) -> float:
    """The variance of white noise that would disturb a wave of this phase as much."""
    wave = Fit(np.zeros(1), errors, np.cos(phase_rad)[:, None])
    return float(wave.correlated_covariance()[0, 0] / wave.unit_covariance()[0, 0])
