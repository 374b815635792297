"""A pendulum's motion as a pinhole camera and an imperfect tracker would record it, fitted under one prior."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit
from pendweb.analysis.swing.motion import PARAMETERS, AmplitudeAndPhase, Motion, on_circle
from pendweb.analysis.swing.pinhole import Pinhole, fit_circle, hanging_from
from pendweb.analysis.swing.pivot import Pivot
from pendweb.analysis.swing.priors import USUAL, Imperfections, Prior
from pendweb.analysis.swing.samples import bending_px, flattening_px, median, tracker_bias_px
from pendweb.analysis.swing.waveform import Waveform, fit_motion, in_slices
from pendweb.records import Floats, Mask, Track
from pendweb.slices import Slices

# The shape of the swing repeats, so more points than these tell little more about it than the tracker's own bias.
MOST_POINTS = 1200
SETTLED_DEVIATIONS = 0.35
# A fit is given up when, at the pace of its last step, it would need more than these to be of any use.
MOST_STEPS_TO_CATCH_UP = 10
CLEARLY_LESS_SCATTER = 0.85
STRAYING_ACROSS = 1.5
# A phase that wanders would pass for a period that creeps. Its bend is the slowest part and so the largest: this
# many times the rest.
BEND_IN_WANDERS = 2.5
# A long run is expected to turn no further than one of this many swings: else nobody would go on filming.
MOST_PRECESSION_SWINGS = 70

# People hold a camera upright or on its side, give or take this.
ROLL_SPREAD_RAD = math.radians(12)
# In rendered films, the harm that a tracker's bias does grows steeply beyond this amplitude.
WIDE_SWING_RAD = math.radians(60)
# A fit that needs the pivot this many times nearer the lens than the bob has bent the camera round what is no swing.
MOST_MAGNIFICATION = 5.0
LONGEST_EXPOSURE_S = 1 / 15
# A phone's main camera sees about 65° along the picture's long side.
FOCAL_LENGTH_IN_LONG_SIDES = 0.8
# A table does not say how large its picture was. People fill the frame with the pendulum.
PICTURE_IN_STRING_LENGTHS = 2.0
# After the motion's own, the parameters are the logarithm of the arc's half length, its slope, and the imperfections.
FIRST_IMPERFECTION = PARAMETERS + 2
# Limits that keep a wild trial step in bounds: for the first two, and for an imperfection in its spreads.
LARGEST_EXTRA, LARGEST_IMPERFECTION = 100.0, 4.0


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The motion and the camera that fit best under one prior, and their posterior probability."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    probability: float
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's
    camera: Pinhole | None = None
    least_off_square_rad: float = 0.0
    least_opening: float = 0.0
    circling_slowness: float = 0.0  # the share by which an elliptical path lengthens the period that the camera sees
    shutter_haste: float = 0.0  # the share by which a rolling shutter shortens it


class WeightedPoints:
    """The points to be explained, along and across the path, each weighed by the noise that matters to it."""

    def __init__(self, swing: Waveform, wander_rad: float) -> None:
        self._waveform = waveform = Waveform(swing.samples.thinned(MOST_POINTS), swing.motion)
        # Whatever makes the way out differ from the way back is left out of the points and of the model alike.
        self._asymmetries = np.linalg.qr(waveform.drift.removed_from(waveform.asymmetric_terms).T)[0]
        self._time_s = waveform.samples.time_s
        swung_rad = waveform.amplitude_and_phase.phase_rad - waveform.amplitude_and_phase.phase_rad[0]
        self.precession_swings = swung_rad / max(math.tau, swung_rad[-1] / MOST_PRECESSION_SWINGS)
        self._rad_per_creep = _rad_per_creep(waveform.amplitude_and_phase)
        self.wander_creep = BEND_IN_WANDERS * wander_rad / float(np.std(self._rad_per_creep))
        self.axes = waveform.axes
        self._least_scatter = 1e-6 * swing.size
        self._judge_noise_by(waveform.residuals)

    def _judge_noise_by(self, residuals: Floats) -> None:
        self._residuals, self.scatter = residuals, np.maximum(np.std(residuals, axis=1), self._least_scatter)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        phase_rad = self._waveform.amplitude_and_phase.phase_rad
        variances = [_variance_near(row, harmonic * phase_rad) for harmonic, row in enumerate(residuals, start=1)]
        self._noise = np.maximum(np.sqrt(variances), self.scatter)[:, None]

    def improved_by(self, fit: Fit) -> bool:
        """A path that turns as it swings is no noise. If the fit leaves clearly less than a fixed curve, it judges."""
        residuals = -fit.residuals[: self._residuals.size].reshape(self._residuals.shape) * self._noise
        is_better = np.std(residuals, axis=1, keepdims=True) < CLEARLY_LESS_SCATTER * self.scatter[:, None]
        if is_better.any():
            self._judge_noise_by(np.where(is_better, residuals, self._residuals))
        return bool(is_better.any())

    @property
    def strays_across(self) -> bool:
        """Whether the path keeps its place worse than its time, which hints that it turns."""
        return bool(self._noise[1, 0] > STRAYING_ACROSS * self._noise[0, 0])

    @property
    def least_misfit(self) -> float:
        """The χ² of the noise alone."""
        return float(np.sum((self._residuals / self._noise) ** 2))

    def inflate_variance(self, variance_factor: float) -> None:
        self._noise = self._noise * math.sqrt(variance_factor)

    def likely_creep(self, motion: Motion) -> float:
        """What keeps this motion in step with the points. In a long run a fit could not find it from afar."""
        behind_rad = self._waveform.amplitude_and_phase.phase_rad - motion.amplitude_and_phase(self._time_s).phase_rad
        return float((behind_rad - behind_rad[0]) @ self._rad_per_creep / (self._rad_per_creep @ self._rad_per_creep))

    def amplitude_and_phase(self, motion: Motion, creep: float) -> AmplitudeAndPhase:
        amplitude_rad, phase_rad = motion.amplitude_and_phase(self._time_s)
        return AmplitudeAndPhase(amplitude_rad, phase_rad + creep * self._rad_per_creep)

    def misfit(self, predicted: Floats) -> Floats:
        residuals = self._waveform.drift.removed_from(predicted - self._waveform.samples.values)
        residuals -= residuals @ self._asymmetries @ self._asymmetries.T
        return np.asarray((self.axes / self._noise) @ residuals).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray((self._waveform.samples.values - predicted).sum(axis=1) / len(self._time_s))

    def misfit_share(self, misfit: Floats) -> float:
        """Along the path, beyond the noise, as a share of the amplitude."""
        beyond_noise = np.sum((misfit[: len(self._time_s)] * self._noise[0]) ** 2 - self._residuals[0] ** 2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._waveform.sizes_at(self._time_s) ** 2))


def _rad_per_creep(amplitude_and_phase: AmplitudeAndPhase) -> Floats:
    """The phase gained by a period that grows from start to end while its mean stays the same.

    It grows as the energy falls, which is the hardest to tell from the amplitude's own effect.
    """
    amplitude_rad, phase_rad = amplitude_and_phase
    energy, swung_rad = amplitude_rad**2, phase_rad - phase_rad[0]
    gained_rad = running_integral((energy - energy[-1]) / (energy[0] - energy[-1]), swung_rad)
    return np.asarray(gained_rad - gained_rad[-1] * swung_rad / swung_rad[-1])


def _variance_near(residuals: Floats, phase_rad: Floats) -> float:
    """The variance of white noise that would disturb a wave of this phase as much."""
    wave = Fit(np.zeros(1), residuals, np.cos(phase_rad)[:, None])
    return float(wave.correlated_covariance()[0, 0] / wave.unit_covariance()[0, 0])


class _Swung(NamedTuple):
    """The bob in the plane of its swing, in string lengths to the right and down."""

    place: Floats
    velocity: Floats
    acceleration: Floats
    sideways: Floats  # how a circling bob would stray
    reach: Floats  # its angle, as a share of the first amplitude
    swept: Floats  # ∫A² dφ


class FilmModel:
    """A camera that watches a motion."""

    def __init__(self, swing: Waveform, points: WeightedPoints, track: Track, pivot: Pivot | None) -> None:
        self.points, self._end_s, self.pivot = points, swing.samples.span_s[1], pivot
        rest_px, places = complex(*swing.noisy_rest.mean(axis=1)), swing.coefficients @ swing.terms
        by_arc = fit_circle(places, rest=0j)
        square = hanging_from(pivot.place_px - rest_px, 0j) if pivot else by_arc
        self._start = _seen_square_on(swing, places, square)
        # The amplitude by the bend of the path, and by the direction of the string where that is known.
        self.arc_rad, self.string_rad = _seen_square_on(swing, places, by_arc).amplitude_rad, self._start.amplitude_rad
        self._pivot_weights = np.linalg.inv(np.linalg.cholesky(pivot.covariance_px2)) if pivot else np.empty((0, 2))
        length_px, roll_rad = square.length_px, square.roll_rad
        imperfections = USUAL._replace(creep=points.likely_creep(self._start))
        self.first_parameters = np.array([*self._start.parameters, math.log(swing.size), roll_rad, *imperfections])
        self._flattening_px = flattening_px(track, rise_px=swing.size * self._start.amplitude_rad / 2)
        self._bending_px = bending_px(track)
        self._upright_rad = round(roll_rad / (math.pi / 2)) * math.pi / 2
        if track.frame_size_px:
            corner_px = centre_px = complex(*track.frame_size_px) / 2
        else:
            corner_px = PICTURE_IN_STRING_LENGTHS * length_px * (1 + 0.75j) / 2
            centre_px = rest_px - 0.5j * length_px * cmath.exp(1j * roll_rad)
        focal_length_px = FOCAL_LENGTH_IN_LONG_SIDES * 2 * max(corner_px.real, corner_px.imag)
        self._usual = Pinhole(rest_px, length_px, centre_px, 1 / focal_length_px, abs(corner_px))
        self._frame_s = min(float(median(np.diff(swing.samples.time_s))), LONGEST_EXPOSURE_S)
        # What no prior foresees of the tracker's bias changes the amplitude, and its fall over the stretch.
        bias_px, steepness = tracker_bias_px(track), (self._start.amplitude_rad / WIDE_SWING_RAD) ** 3
        duration_s = float(np.ptp(swing.samples.time_s))
        bias_effect = Motion(
            0,
            0,
            0,
            amplitude_rad=steepness * bias_px / length_px,
            viscous_per_s=math.hypot(1, steepness) * bias_px / swing.size / duration_s / 3,
        )
        self._unmodelled = np.diag(bias_effect.parameters**2)
        self._swung = lru_cache(maxsize=PARAMETERS + 2)(self._swung_in_plane)

    def suited(self, prior: Prior) -> Prior:
        """To what this track shows of a wandering phase and a pivot, and to how every film's path is bent.

        The steadiest track still has the tracker's bias, which would else pass for a tilted camera.
        """
        along_px, across_px = self.points.scatter
        prior = prior.also_having(
            creep=self.points.wander_creep,
            even_bias_along=self._bending_px / along_px,
            odd_bias_along=self._bending_px / along_px,
            even_bias_across=self._flattening_px / across_px,
            odd_bias_across=self._bending_px / across_px,
        )
        return prior if self.pivot else prior.having(pivot_error_x=0, pivot_error_y=0)

    def fitted(self, prior: Prior, start: Floats, useless_chi_squared: float = math.inf) -> Slices[Fit]:
        """From all possible parameters. The residuals end with those of the imperfections, then the motion's priors."""
        has = np.array(prior.spreads) > 0
        usual, spreads = np.array(USUAL)[has], np.array(prior.spreads)[has]

        def misfit(motion: Motion, extras: Floats) -> Floats:
            imperfections = prior.imperfections(extras[2:])
            camera, picture, bias = self._predicted(prior, motion, extras, imperfections)
            roll = math.remainder(camera.roll_rad - self._upright_rad, math.tau) / ROLL_SPREAD_RAD
            pivot = self._pivot_misfit(camera, picture, imperfections)
            return np.concatenate([self.points.misfit(picture + bias), pivot, [roll], (extras[2:] - usual) / spreads])

        limits = np.array([LARGEST_EXTRA, LARGEST_EXTRA, *LARGEST_IMPERFECTION * spreads])
        motion, extras = self._start.with_parameters(start), start[parameters_of(prior)][PARAMETERS:]
        steps = fit_motion(misfit, motion, SETTLED_DEVIATIONS, extras, limits)
        return in_slices(_while_it_pays(steps, useless_chi_squared))

    def amplitude_rad(self, fit: Fit) -> float:
        return self._start.with_parameters(fit.parameters).amplitude_rad

    def start_at(self, amplitude_rad: float, **imperfections: float) -> Floats:
        """All possible parameters, for another amplitude and the imperfections that would go with it."""
        motion = self._start.with_amplitude(amplitude_rad, self._end_s)
        arc = self.first_parameters[PARAMETERS:FIRST_IMPERFECTION]
        return np.array([*motion.parameters, *arc, *USUAL._replace(**imperfections)])

    def hypothesis(self, prior: Prior, fit: Fit, probability: float, variance_factor: float) -> Hypothesis:
        motion = self._start.with_parameters(fit.parameters)
        imperfections = prior.imperfections(fit.parameters[FIRST_IMPERFECTION:])
        camera, picture, bias = self._predicted(prior, motion, fit.parameters[PARAMETERS:], imperfections)
        camera = replace(
            camera,
            rest_px=camera.rest_px + complex(*self.points.offset(picture + bias)),
            bias_px=lambda angle_rad: self._bias_px(imperfections, np.clip(angle_rad / motion.amplitude_rad, -1, 1)),
        )
        covariance = variance_factor * fit.unit_covariance()
        surely = np.maximum(np.abs(fit.parameters) - 2 * np.sqrt(np.abs(np.diag(covariance))), 0)
        least = prior.imperfections(surely[FIRST_IMPERFECTION:])
        misfit_share = self.points.misfit_share(self.points.misfit(picture))
        if abs(camera.pivot_px - camera.rest_px) > MOST_MAGNIFICATION * camera.length_px:
            misfit_share = math.inf
        return Hypothesis(
            motion,
            covariance[:PARAMETERS, :PARAMETERS] + self._unmodelled,
            probability,
            misfit_share,
            camera,
            least.off_square_rad,
            least.opening,
            self._circling_slowness(motion, imperfections),
            self._shutter_haste(motion, camera, imperfections),
        )

    def _pivot_misfit(self, camera: Pinhole, picture: Floats, imperfections: Imperfections) -> Floats:
        if self.pivot is None:
            return np.empty(0)
        error_px = self._usual.length_px * complex(imperfections.pivot_error_x, imperfections.pivot_error_y)
        miss_px = camera.pivot_px + complex(*self.points.offset(picture)) - self.pivot.place_px - error_px
        return np.asarray(self._pivot_weights @ [miss_px.real, miss_px.imag])

    def _turned_rad(self, motion: Motion, imperfections: Imperfections) -> Floats:
        """An ellipse of half-axes α and β turns by 3αβ/8 in each radian of phase, as Airy found."""
        swept, opening = (
            self._swung(motion, imperfections.creep).swept,
            imperfections.opening + imperfections.turning_opening,
        )
        return np.asarray(imperfections.precession_rad * self.points.precession_swings - 3 / 8 * opening * swept)

    def _circling_slowness(self, motion: Motion, imperfections: Imperfections) -> float:
        """The short axis adds β²/16 to the period, and the turning shifts the phase that is seen from the side."""
        opening, swung_rad = imperfections.opening, math.tau * (self._end_s - motion.start_s) / motion.period_s
        facing_rad = imperfections.yaw_rad + self._turned_rad(motion, imperfections)[[0, -1]]
        first_rad, last_rad = np.arctan(opening * np.tan(facing_rad)).tolist()
        swept = float(self._swung(motion, imperfections.creep).swept[-1])
        return float(opening**2 * swept / 16 + last_rad - first_rad) / swung_rad

    def _shutter_haste(self, motion: Motion, camera: Pinhole, imperfections: Imperfections) -> float:
        """A bob is read earlier while it is higher. Its phase lags as if it were A²/8 strings up, and A falls."""
        first_rad, last_rad = self.points.amplitude_and_phase(motion, 0).amplitude_rad[[0, -1]].tolist()
        gained_s = self._s_per_string(camera, imperfections)[1] * (first_rad**2 - last_rad**2) / 8
        return float(gained_s) / (self._end_s - motion.start_s)

    def _s_per_string(self, camera: Pinhole, imperfections: Imperfections) -> Floats:
        """How much later the shutter reads what is one string's length to the right, and down."""
        readout_s = self._frame_s * np.array([imperfections.readout_right, imperfections.readout_down])
        return np.asarray(readout_s * (camera.length_px / camera.half_diagonal_px))

    def _predicted(
        self, prior: Prior, motion: Motion, extras: Floats, imperfections: Imperfections
    ) -> tuple[Pinhole, Floats, Floats]:
        """The camera, where it sees the bob, and what the tracker adds to that."""
        log_half_length, slope_rad = extras[:2].tolist()
        camera = self._camera(imperfections, math.exp(log_half_length) / motion.amplitude_rad, slope_rad)
        place, velocity, acceleration, sideways, reach, _ = self._swung(motion, imperfections.creep)
        s_per_string = self._s_per_string(camera, imperfections)
        late_s = s_per_string @ place * (1 + s_per_string @ velocity)  # the shutter must catch up with the bob
        blur_s2 = imperfections.exposure_squared * self._frame_s**2 / 24
        place = place + late_s * velocity + (blur_s2 + late_s**2 / 2) * acceleration
        if prior.spreads.opening:
            progress = self.points.precession_swings / self.points.precession_swings[-1]
            away = (imperfections.opening + imperfections.reopening * progress) * sideways
            turned_rad = self._turned_rad(motion, imperfections)
            cos, sin = np.cos(turned_rad), np.sin(turned_rad)
            place = np.array([place[0] * cos - away * sin, place[1] - away**2 / 2, place[0] * sin + away * cos])
        return camera, camera.project(place), self._bias_px(imperfections, reach)

    def _bias_px(self, imperfections: Imperfections, reach: Floats) -> Floats:
        """At angles given as shares of the first amplitude."""
        powers = np.array([reach**2, reach**2 * reach])
        return np.asarray(
            (self.points.axes.T * self.points.scatter) @ np.array(imperfections[-4:]).reshape(2, 2) @ powers
        )

    def _camera(self, imperfections: Imperfections, px_per_rad: float, slope_rad: float) -> Pinhole:
        """Sized and rolled so that the arc keeps its look while the imperfections vary, which eases the fit's way."""
        usual = self._usual
        rad_per_px = usual.rad_per_px * math.exp(imperfections.wide_angle)

        def camera(length_px: float, roll_rad: float) -> Pinhole:
            lens = usual.centre_px, rad_per_px, usual.half_diagonal_px
            return Pinhole(usual.rest_px, length_px, *lens, roll_rad, *imperfections[:4])

        change = cmath.rect(px_per_rad, slope_rad) / camera(1.0, slope_rad).tangent_px
        return camera(abs(change), slope_rad + cmath.phase(change))

    def _swung_in_plane(self, motion: Motion, creep: float) -> _Swung:
        frequency = motion.natural_frequency_rad_s
        state = self.points.amplitude_and_phase(motion, creep)
        angle, speed = state.angle_and_speed(frequency)
        swept = running_integral(state.amplitude_rad**2, state.phase_rad)
        right, down = on_circle(angle)
        along, inward, cos = -(frequency**2) * right, speed**2, 1 + down
        acceleration = np.array([along * cos - inward * right, -along * right - inward * cos])
        place, velocity = np.array([right, down]), speed * np.array([cos, -right])
        return _Swung(place, velocity, acceleration, speed / frequency, angle / motion.amplitude_rad, swept)


def _while_it_pays(steps: Iterator[Fit], useless_chi_squared: float) -> Iterator[Fit]:
    before = math.inf
    for fit in steps:
        yield fit
        gain, before = before - fit.sum_of_squares, fit.sum_of_squares
        if gain < max(SETTLED_DEVIATIONS**2 / 2, (fit.sum_of_squares - useless_chi_squared) / MOST_STEPS_TO_CATCH_UP):
            return


def _seen_square_on(swing: Waveform, places: Floats, camera: Pinhole) -> Motion:
    is_mirrored = (complex(*swing.axes[0]) / camera.tangent_px).real < 0
    motion = swing.motion.mirrored() if is_mirrored else swing.motion
    amplitude_rad = (
        np.std(camera.angle_rad(places)) / np.std(motion.angle_rad(swing.samples.time_s)) * motion.amplitude_rad
    )
    return motion.with_amplitude(float(amplitude_rad), swing.samples.span_s[1])


def parameters_of(prior: Prior) -> Mask:
    """Which of all possible parameters a fit under this prior has."""
    return np.array([1.0] * FIRST_IMPERFECTION + list(prior.spreads)) > 0
