"""The amplitude in radians, which the small-angle period needs and a picture gives only through the view.

Three things bear witness to it: how much the path is curved, how the bob lingers at its ends, and how the period
shortens as the swing decays. One fit of motion and camera hears all three. It is made for several kinds of view,
and the results are averaged, each weighted by how probable the track makes it.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pendweb.analysis.least_squares import Fit
from pendweb.analysis.swing.camera import Camera, on_circle
from pendweb.analysis.swing.motion import LEAST_AMPLITUDE_RAD, MOST_AMPLITUDE_RAD, Motion
from pendweb.analysis.swing.waveform import Waveform, fit_motion
from pendweb.records import Floats, Quantity


class _View(NamedTuple):
    """How common a kind of view is, and how far from zero each of its departures from the ideal tends to be."""

    share: float
    yaw_rad: float
    pitch_rad: float
    distortion: float
    widening: float


NONE = 1e-5
VIEWS = (
    _View(0.4, NONE, NONE, NONE, NONE),  # set up with care
    _View(0.1, NONE, math.radians(8), 0.02, 0.005),  # straight ahead, but tipped
    _View(0.45, math.radians(20), math.radians(8), 0.02, 0.005),  # put down anywhere
    _View(0.05, math.radians(20), math.radians(20), 0.04, 0.25),  # cropped, zoomed or stretched: anything goes
)
# A phone's main camera sees about 65° along the picture's long side.
FOCAL_LENGTH_IN_LONG_SIDES = 0.8
FOCAL_LENGTH_SPREAD = 0.3
# A table does not say how large its picture was. People fill the frame with the pendulum.
PICTURE_IN_STRING_LENGTHS = 2.0
# A blurred bob is seen at its mean place during the exposure, which lasts for up to a frame: its square in frames.
USUAL_EXPOSURE_SQUARED = 0.2
EXPOSURE_SQUARED_SPREAD = 0.4
# The arc is taken to hang downward unless it clearly bends the other way, by this share of its half width.
CLEAR_SAG = 0.03
MOST_POINTS = 1200


@dataclass(frozen=True, eq=False)
class Reading:
    """The motion in true angles, as one kind of view explains it."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    weight: float
    camera: Camera | None = None


@dataclass(frozen=True, eq=False)
class Geometry:
    readings: tuple[Reading, ...]
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's

    @property
    def likeliest(self) -> Reading:
        return max(self.readings, key=lambda reading: reading.weight)

    def quantity(self, of: Callable[[Motion], float]) -> Quantity:
        """The mean over the kinds of view. Its uncertainty holds each one's own, and their disagreement."""
        parts = [(reading.weight, propagated(of, reading.motion, reading.covariance)) for reading in self.readings]
        mean = sum(weight * part.value for weight, part in parts)
        variance = sum(weight * (part.uncertainty**2 + (part.value - mean) ** 2) for weight, part in parts)
        return Quantity(mean, math.sqrt(variance))


def propagated(of: Callable[[Motion], float], motion: Motion, covariance: Floats) -> Quantity:
    """A property of a motion, with the uncertainty that its parameters give it."""
    value = of(motion)
    steps = 1e-6 * np.maximum(np.abs(motion.parameters), 1e-2)
    slopes = (
        np.array([of(motion.with_parameters(motion.parameters + nudge)) - value for nudge in np.diag(steps)]) / steps
    )
    return Quantity(value, math.sqrt(abs(slopes @ covariance[:6, :6] @ slopes)))


def fit_angles(swing: Waveform, wander_rad: float) -> Geometry:
    """For a recording that holds the angle itself."""
    target = _Target(swing, wander_rad)
    start = _with_amplitude(swing.motion, swing.size)
    start = start if swing.coefficients[0, 0] > 0 else start.mirrored()
    fit = fit_motion(lambda motion, _: target.misfit(motion.angle_rad(target.time_s)[None]), start)
    reading = Reading(start.with_parameters(fit.parameters), fit.unit_covariance(), 1.0)
    return Geometry((reading,), target.misfit_share(fit))


def fit_view(swing: Waveform, wander_rad: float, frame_size_px: tuple[int, int] | None) -> Geometry:
    """For a track in a picture."""
    scene = _Scene(swing, _Target(swing, wander_rad), frame_size_px)
    motion, extras = scene.start, scene.first_extras
    fits = []
    for view in VIEWS:
        fits.append(scene.fitted(view, motion, extras))
        motion, extras = motion.with_parameters(fits[-1].parameters), fits[-1].parameters[6:]
    evidence = np.array([_log_evidence(view, fit) for view, fit in zip(VIEWS, fits, strict=True)])
    weights = np.exp(evidence - evidence.max()) / np.exp(evidence - evidence.max()).sum()
    readings = tuple(scene.reading(fit, weight) for fit, weight in zip(fits, weights.tolist(), strict=True))
    return Geometry(readings, scene.target.misfit_share(fits[int(np.argmax(weights))]))


class _Target:
    """The points to be explained, along and across the path, weighed by the noise that matters to each."""

    def __init__(self, swing: Waveform, wander_rad: float) -> None:
        evened = replace(swing.samples, values=swing.samples.values - swing.lopsided_part)
        self._points = Waveform(evened.thinned(MOST_POINTS), swing.motion)
        self._axes, self._size = swing.axes, swing.size
        self.time_s = self._points.samples.time_s
        thinned = Waveform(swing.samples.thinned(MOST_POINTS), swing.motion)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        variances = [
            _variance_near(errors, harmonic * thinned.progress.phase_rad)
            for harmonic, errors in enumerate(thinned.errors, start=1)
        ]
        # A wandering phase does not average out, and would pass for the amplitude's effect on the period.
        variances[0] += (wander_rad * swing.size) ** 2 * len(self.time_s) / 2
        self._noise = np.maximum(np.sqrt(variances), 1e-6 * swing.size)[:, None]

    def misfit(self, predicted: Floats) -> Floats:
        errors = self._points.drift.removed_from(predicted - self._points.samples.values)
        return np.asarray((self._axes / self._noise) @ errors).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray(np.mean(self._points.samples.values - predicted, axis=1))

    def misfit_share(self, fit: Fit) -> float:
        errors = fit.residuals[: self._noise.size * len(self.time_s)].reshape(len(self._noise), -1) * self._noise
        beyond_noise = np.sum(errors**2) - np.sum(self._points.errors**2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._points.sizes_at(self.time_s) ** 2))


class _Scene:
    """A camera that watches a motion. Its extra parameters are, in order: the logarithm of the path's half width,
    roll, yaw, pitch, distortion, widening, the logarithm of the focal length over the usual, and exposure²."""

    def __init__(self, swing: Waveform, target: _Target, frame_size_px: tuple[int, int] | None) -> None:
        self.target = target
        self.start, half_width_px, roll_rad = _first_look(swing)
        self.first_extras = np.array([math.log(half_width_px), roll_rad, 0, 0, 0, 0, 0, USUAL_EXPOSURE_SQUARED])
        rest_px, length_px = complex(*swing.leftover.mean(axis=1)), half_width_px / self.start.amplitude_rad
        if frame_size_px:
            corner_px, centre_px = complex(*frame_size_px) / 2, complex(*frame_size_px) / 2
        else:
            corner_px = PICTURE_IN_STRING_LENGTHS * length_px * (1 + 0.75j) / 2
            centre_px = rest_px - 0.5j * length_px * cmath.exp(1j * roll_rad)
        focal_length_px = FOCAL_LENGTH_IN_LONG_SIDES * 2 * max(corner_px.real, corner_px.imag)
        self._usual = Camera(rest_px, length_px, centre_px, focal_length_px, abs(corner_px))
        self._frame_s = float(np.sort(np.diff(swing.samples.time_s))[len(swing.samples) // 2]) if frame_size_px else 0.0
        self._places = lru_cache(maxsize=8)(self._places_in_plane)

    def fitted(self, view: _View, motion: Motion, extras: Floats) -> Fit:
        usual = np.array([0, 0, 0, 0, 0, USUAL_EXPOSURE_SQUARED])
        spreads = np.array([*view[1:], FOCAL_LENGTH_SPREAD, EXPOSURE_SQUARED_SPREAD])

        def misfit(motion: Motion, extras: Floats) -> Floats:
            return np.concatenate([self.target.misfit(self._picture(motion, extras)), (extras[2:] - usual) / spreads])

        return fit_motion(misfit, motion, extras, most_steps=25)

    def reading(self, fit: Fit, weight: float) -> Reading:
        motion, extras = self.start.with_parameters(fit.parameters), fit.parameters[6:]
        camera = self._camera(motion, extras)
        rest_px = camera.rest_px + complex(*self.target.offset(self._picture(motion, extras)))
        return Reading(motion, fit.unit_covariance(), weight, replace(camera, rest_px=rest_px))

    def _camera(self, motion: Motion, extras: Floats) -> Camera:
        log_half_width, roll, yaw, pitch, distortion, widening, log_zoom = np.clip(extras[:7], -30, 30).tolist()
        return replace(
            self._usual,
            length_px=math.exp(log_half_width) / motion.amplitude_rad,
            focal_length_px=self._usual.focal_length_px * math.exp(log_zoom),
            roll_rad=roll,
            yaw_rad=yaw,
            pitch_rad=pitch,
            distortion=distortion,
            widening=widening,
        )

    def _picture(self, motion: Motion, extras: Floats) -> Floats:
        place, acceleration = self._places(motion)
        right, down = place + extras[7] * self._frame_s**2 / 24 * acceleration
        return self._camera(motion, extras).project(right, down)

    def _places_in_plane(self, motion: Motion) -> tuple[Floats, Floats]:
        """Where the bob is and how it accelerates: gravity pulls it along the arc and the string pulls it inward."""
        frequency = motion.natural_frequency_rad_s
        angle, speed = motion.progress(self.target.time_s).angle_and_speed(frequency)
        right, down = on_circle(angle)
        along, inward, cos = -(frequency**2) * right, speed**2, 1 + down
        return np.stack([right, down]), np.stack([along * cos - inward * right, -along * right - inward * cos])


def _first_look(swing: Waveform) -> tuple[Motion, float, float]:
    """The motion, the half width and the roll, if the camera were square on."""
    shares = np.linspace(-1, 1, 3)
    phases = np.arccos(shares)
    left, lowest, right = (
        complex(*place)
        for place in swing.curve(
            swing.progress._replace(amplitude_rad=np.full(3, swing.motion.amplitude_rad), phase_rad=phases)
        ).T
    )
    half_chord = (right - left) / 2
    sag = ((lowest - (left + right) / 2) / half_chord).imag
    is_mirrored = sag < 0 if abs(sag) > CLEAR_SAG else half_chord.real < 0
    amplitude_rad = 2 * math.atan(max(-sag if is_mirrored else sag, LEAST_AMPLITUDE_RAD))
    motion = _with_amplitude(swing.motion.mirrored() if is_mirrored else swing.motion, amplitude_rad)
    half_width_px = abs(half_chord) * motion.amplitude_rad / math.sin(motion.amplitude_rad)
    return motion, half_width_px, cmath.phase(-half_chord if is_mirrored else half_chord)


def _with_amplitude(motion: Motion, amplitude_rad: float) -> Motion:
    """Another amplitude, with the period changed so that the two motions keep in step for a while."""
    return replace(motion, amplitude_rad=min(max(amplitude_rad, LEAST_AMPLITUDE_RAD), MOST_AMPLITUDE_RAD - 0.1))


def _variance_near(errors: Floats, phase_rad: Floats) -> float:
    """The variance of white noise that would disturb a wave of this phase as much, and no less than their own."""
    wave = Fit(np.zeros(1), errors, np.cos(phase_rad)[:, None])
    return max(float(wave.correlated_covariance()[0, 0] / wave.unit_covariance()[0, 0]), float(np.var(errors)))


def _log_evidence(view: _View, fit: Fit) -> float:
    """By Laplace's method: a view gains by fitting well, and loses by having had freedom that it did not need."""
    freedom = np.linalg.slogdet(fit.unit_covariance())[1] / 2 - np.log(view[1:]).sum()
    return float(math.log(view.share) - fit.sum_of_squares / 2 + freedom)
