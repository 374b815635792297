"""The motion in true angles, which the small-angle period needs for the amplitude's sake."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.motion import PARAMETERS, Motion, Progress, on_circle
from pendweb.analysis.swing.period import PeriodFit
from pendweb.analysis.swing.pinhole import Pinhole, fit_circle
from pendweb.analysis.swing.priors import FROM_ABOVE, PRIORS, USUAL, Imperfections, Prior
from pendweb.analysis.swing.results import PeriodBudget
from pendweb.analysis.swing.samples import flattening_px, median, tracker_bias_px
from pendweb.analysis.swing.waveform import MOTION_PRIORS, Waveform, ellipse_share, fit_motion, in_slices
from pendweb.records import Floats, Mask, Quantity, Track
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

# People hold a camera upright or on its side, give or take this.
ROLL_SPREAD_RAD = math.radians(12)
# A view is not fitted when, by the look of the first fit, it is this many times less probable, as a logarithm.
HOPELESS = 10.0
# What a right account adds to χ², beyond a free-form curve: about one for each number that describes the shape.
USUAL_STRAIN = 12.0
# Beyond this many times that, the fit starts again with less trust in the track, lest it twist the camera to suit.
BEARABLE_STRAIN = 2.0
MOST_TRIES = 3
# So rare a view is believed only of a track that bears it out fully.
RARE_SHARE = 0.02
# An arc under this share of the width that the shortening period calls for may have been filmed from above.
SUSPECT_NARROWING = 0.9
# In rendered films, the harm that a tracker's bias does grows steeply beyond this amplitude.
WIDE_SWING_RAD = math.radians(60)
LONGEST_EXPOSURE_S = 1 / 15
# A phone's main camera sees about 65° along the picture's long side.
FOCAL_LENGTH_IN_LONG_SIDES = 0.8
# A table does not say how large its picture was. People fill the frame with the pendulum.
PICTURE_IN_STRING_LENGTHS = 2.0
# After the motion's own, the parameters are the logarithm of the arc's half length, its slope, and the quirks.
FIRST_QUIRK = PARAMETERS + 2
# Limits that keep a wild trial step in bounds: for the first two, and for a quirk in its spreads.
LARGEST_EXTRA, LARGEST_QUIRK = 100.0, 4.0
# Nobody films a swing as narrow as this. It is something that slides, or a pendulum seen from above.
STRAIGHT_PATH_RAD = math.radians(0.6)


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One account of the recording, and how probable it is."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    probability: float
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's
    camera: Pinhole | None = None
    least_off_square_rad: float = 0.0


@dataclass(frozen=True, eq=False)
class ModelAverage:
    explanations: tuple[Hypothesis, ...]
    creep: float = 0.0  # the share by which the period changes more, or less, than the recorded angle explains

    @property
    def likeliest(self) -> Hypothesis:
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


class WeightedPoints:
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


def amplitude_from_angles(swing: Waveform, wander_rad: float) -> Slices[ModelAverage]:
    """For a recording that holds the angle itself. A period that does not keep to that angle is the more doubtful."""
    target = WeightedPoints(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.axes[0, 0] > 0 else start.mirrored()

    def misfit(motion: Motion, creep: Floats) -> Floats:
        return target.misfit(target.progress(motion, float(creep[0])).angle_and_speed()[0][None])

    creep = np.array([target.likely_creep(start)])
    fit = yield from in_slices(fit_motion(misfit, start, SETTLED_DEVIATIONS, creep, np.ones(1)))
    covariance = fit.unit_covariance()
    unexplained = fit.parameters[-1] ** 2 - 4 * (covariance[-1, -1] + target.creep_spread(0) ** 2)
    explanation = Hypothesis(start.with_parameters(fit.parameters), covariance, 1.0, target.misfit_share(fit.residuals))
    return ModelAverage((explanation,), math.sqrt(max(unexplained, 0)))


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


def amplitude_from_track(swing: Waveform, timing: PeriodFit, track: Track) -> Slices[ModelAverage]:
    target = WeightedPoints(swing, timing.wander_rad)
    scene = _FilmModel(swing, target, track)
    views = [_widened(view, target, scene.flattening_px) for view in PRIORS]
    for tries_left in reversed(range(MOST_TRIES)):
        first = yield from scene.fitted(views[0], scene.first_parameters)
        log_odds, strain = _log_odds({view: _foreseen(first, views[0], view) for view in views}, target)
        if strain < BEARABLE_STRAIN or not tries_left:
            break
        target.distrust(strain)
        views = [view for view in views if view.share > RARE_SHARE]
    fits = {views[0]: first}
    for view, odds in zip(views[1:], log_odds[1:], strict=True):
        if odds > log_odds.max() - HOPELESS:
            fits[view] = yield from scene.fitted(view, first.parameters[_parameters_of(view)])
    timed_rad = swing.motion.quantity(lambda motion: motion.amplitude_rad, timing.covariance)
    if scene.amplitude_rad(first) < SUSPECT_NARROWING * (timed_rad.value - 2 * timed_rad.uncertainty):
        start = scene.from_above(first, timed_rad.value)
        for view in (_widened(view, target, scene.flattening_px) for view in FROM_ABOVE):
            fits[view] = yield from scene.fitted(view, start[_parameters_of(view)])
    log_odds, strain = _log_odds(fits, target)
    odds = np.exp(log_odds - log_odds.max())
    explanations = tuple(
        scene.explanation(view, fit, probability, strain)
        for (view, fit), probability in zip(fits.items(), (odds / odds.sum()).tolist(), strict=True)
    )
    return ModelAverage(explanations)


def _widened(view: Prior, target: WeightedPoints, flattened_px: float) -> Prior:
    """By what this track shows of a wandering phase, and by what compression does to every film."""
    flattening = math.hypot(view.spreads.even_bias_across, flattened_px / target.scatter[1])
    creep = target.creep_spread(view.spreads.creep)
    return Prior(view.share, view.spreads._replace(creep=creep, even_bias_across=flattening))


class _FilmModel:
    """A camera that watches a motion."""

    def __init__(self, swing: Waveform, target: WeightedPoints, track: Track) -> None:
        self._target, self._end_s = target, swing.samples.span_s[1]
        self._start, square = _first_look(swing)
        rest_px, length_px, roll_rad = complex(*swing.leftover.mean(axis=1)), square.length_px, square.roll_rad
        quirks = USUAL._replace(creep=target.likely_creep(self._start))
        self.first_parameters = np.array([*self._start.parameters, math.log(swing.size), roll_rad, *quirks])
        self.flattening_px = flattening_px(track, rise_px=swing.size * self._start.amplitude_rad / 2)
        self._upright_rad = round(roll_rad / (math.pi / 2)) * math.pi / 2
        if track.frame_size_px:
            corner_px = centre_px = complex(*track.frame_size_px) / 2
        else:
            corner_px = PICTURE_IN_STRING_LENGTHS * length_px * (1 + 0.75j) / 2
            centre_px = rest_px - 0.5j * length_px * cmath.exp(1j * roll_rad)
        focal_length_px = FOCAL_LENGTH_IN_LONG_SIDES * 2 * max(corner_px.real, corner_px.imag)
        self._usual = Pinhole(rest_px, length_px, centre_px, 1 / focal_length_px, abs(corner_px))
        self._frame_s = min(float(median(np.diff(swing.samples.time_s))), LONGEST_EXPOSURE_S)
        # What no view foresees of the tracker's bias changes the amplitude, and its fall over the stretch.
        bias_px, wideness = tracker_bias_px(track), (self._start.amplitude_rad / WIDE_SWING_RAD) ** 3
        duration_s = float(np.ptp(swing.samples.time_s))
        doubts = Motion(
            0,
            0,
            0,
            amplitude_rad=wideness * bias_px / length_px,
            viscous_per_s=math.hypot(1, wideness) * bias_px / swing.size / duration_s / 3,
        )
        self._unforeseen = np.diag(doubts.parameters**2)
        self._swung = lru_cache(maxsize=PARAMETERS + 2)(self._swung_in_plane)

    def fitted(self, view: Prior, start: Floats) -> Slices[Fit]:
        has = np.array(view.spreads) > 0
        usual, spreads = np.array(USUAL)[has], np.array(view.spreads)[has]

        def misfit(motion: Motion, extras: Floats) -> Floats:
            camera, picture, bias = self._seen(view, motion, extras)
            roll = math.remainder(camera.roll_rad - self._upright_rad, math.tau) / ROLL_SPREAD_RAD
            return np.concatenate([self._target.misfit(picture + bias), [roll], (extras[2:] - usual) / spreads])

        limits = np.array([LARGEST_EXTRA, LARGEST_EXTRA, *LARGEST_QUIRK * spreads])
        motion, extras = self._start.with_parameters(start), start[PARAMETERS:]
        return in_slices(fit_motion(misfit, motion, SETTLED_DEVIATIONS, extras, limits))

    def amplitude_rad(self, fit: Fit) -> float:
        return self._start.with_parameters(fit.parameters).amplitude_rad

    def from_above(self, fit: Fit, amplitude_rad: float) -> Floats:
        """The parameters of a wider swing, and of a camera that looks down steeply enough to see the fit's arc."""
        motion = self._start.with_parameters(fit.parameters).with_amplitude(amplitude_rad, self._end_s)
        quirks = USUAL._replace(pitch_rad=math.acos(self.amplitude_rad(fit) / amplitude_rad))
        return np.array([*motion.parameters, *fit.parameters[PARAMETERS:FIRST_QUIRK], *quirks])

    def explanation(self, view: Prior, fit: Fit, probability: float, strain: float) -> Hypothesis:
        motion = self._start.with_parameters(fit.parameters)
        camera, picture, bias = self._seen(view, motion, fit.parameters[PARAMETERS:])
        quirks = view.quirks(fit.parameters[FIRST_QUIRK:])
        camera = replace(
            camera,
            rest_px=camera.rest_px + complex(*self._target.offset(picture + bias)),
            bias_px=lambda angle_rad: self._bias_px(quirks, np.clip(angle_rad / motion.amplitude_rad, -1, 1)),
        )
        covariance = strain * fit.unit_covariance()
        surely = np.maximum(np.abs(fit.parameters) - 2 * np.sqrt(np.abs(np.diag(covariance))), 0)
        off_square_rad = view.quirks(surely[FIRST_QUIRK:]).off_square_rad
        misfit_share = self._target.misfit_share(self._target.misfit(picture))
        return Hypothesis(
            motion,
            covariance[:PARAMETERS, :PARAMETERS] + self._unforeseen,
            probability,
            misfit_share,
            camera,
            off_square_rad,
        )

    def _seen(self, view: Prior, motion: Motion, extras: Floats) -> tuple[Pinhole, Floats, Floats]:
        """The camera, where it sees the bob, and what the tracker adds to that."""
        (log_half_length, slope_rad), quirks = extras[:2].tolist(), view.quirks(extras[2:])
        camera = self._camera(quirks, math.exp(log_half_length) / motion.amplitude_rad, slope_rad)
        place, acceleration, sideways, reach = self._swung(motion, quirks.creep)
        place = place + quirks.exposure_squared * self._frame_s**2 / 24 * acceleration
        if quirks.opening or quirks.precession_rad:
            away, turned_rad = quirks.opening * sideways, quirks.precession_rad * self._target.precession_swings
            cos, sin = np.cos(turned_rad), np.sin(turned_rad)
            place = np.stack([place[0] * cos - away * sin, place[1] - away**2 / 2, place[0] * sin + away * cos])
        return camera, camera.project(place), self._bias_px(quirks, reach)

    def _bias_px(self, quirks: Imperfections, reach: Floats) -> Floats:
        """At angles given as shares of the first amplitude."""
        powers = np.array([reach**2, reach**2 * reach])
        return np.asarray((self._target.axes.T * self._target.scatter) @ np.reshape(quirks[-4:], (2, 2)) @ powers)

    def _camera(self, quirks: Imperfections, px_per_rad: float, slope_rad: float) -> Pinhole:
        """Sized and rolled so that the arc keeps its look while the quirks vary, which eases the fit's way."""
        usual = self._usual
        rad_per_px = usual.rad_per_px * math.exp(quirks.wideness)
        unit = Pinhole(usual.rest_px, 1.0, usual.centre_px, rad_per_px, usual.half_diagonal_px, slope_rad, *quirks[:4])
        change = cmath.rect(px_per_rad, slope_rad) / unit.tangent_px
        return replace(unit, length_px=abs(change), roll_rad=slope_rad + cmath.phase(change))

    def _swung_in_plane(self, motion: Motion, creep: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Where the bob is, how it is accelerated, how a circling bob would stray, and its share of the amplitude."""
        frequency = motion.natural_frequency_rad_s
        angle, speed = self._target.progress(motion, creep).angle_and_speed(frequency)
        right, down = on_circle(angle)
        along, inward, cos = -(frequency**2) * right, speed**2, 1 + down
        acceleration = np.stack([along * cos - inward * right, -along * right - inward * cos])
        return np.stack([right, down]), acceleration, speed / frequency, angle / motion.amplitude_rad


def _first_look(swing: Waveform) -> tuple[Motion, Pinhole]:
    """The motion and the camera, if that were square on."""
    places = swing.coefficients @ swing.terms
    camera = fit_circle(places, rest=0j)
    is_mirrored = (complex(*swing.axes[0]) / camera.tangent_px).real < 0
    motion = swing.motion.mirrored() if is_mirrored else swing.motion
    amplitude_rad = (
        np.std(camera.angle_rad(places)) / np.std(motion.angle_rad(swing.samples.time_s)) * motion.amplitude_rad
    )
    return motion.with_amplitude(float(amplitude_rad), swing.samples.span_s[1]), camera


def _parameters_of(view: Prior) -> Mask:
    return np.array([1.0] * FIRST_QUIRK + list(view.spreads)) > 0


def _foreseen(fit: Fit, fitted: Prior, view: Prior) -> Fit:
    """The fit with another view's priors in place of its own, to first order."""
    kept, priors = _parameters_of(view), slice(-MOTION_PRIORS - len(USUAL), -MOTION_PRIORS)
    residuals = fit.residuals - fit.jacobian[:, ~kept] @ fit.parameters[~kept]
    scales = np.ones(len(residuals))
    scales[priors] = [old / new if new else 0.0 for old, new in zip(fitted.spreads, view.spreads, strict=True)]
    return fit_linear(fit.jacobian[:, kept] * scales[:, None], residuals * scales)


def _log_odds(fits: dict[Prior, Fit], target: WeightedPoints) -> tuple[Floats, float]:
    """By Laplace's method: a view gains by fitting well, and loses by having had freedom that it did not need.

    When even the best is strained, the track holds something that no view knows. All variances then grow by as much.
    """
    misfits = np.array([fit.sum_of_squares for fit in fits.values()])
    strain = max(1.0, float(misfits.min() - target.least_misfit) / USUAL_STRAIN)
    freedoms = [
        math.log(view.share)
        + np.linalg.slogdet(fit.unit_covariance())[1] / 2
        - sum(math.log(spread) for spread in view.spreads if spread)
        for view, fit in fits.items()
    ]
    return np.array(freedoms) - misfits / (2 * strain), strain


@dataclass(frozen=True)
class Correction:
    amplitude_rad: Quantity
    small_angle_period_s: Quantity
    budget: PeriodBudget
    period_ratio: Quantity  # the mean period over the small-angle period


def correct_for_amplitude(swing: Waveform, timing: PeriodFit, geometry: ModelAverage) -> Correction:
    span_s, ellipse = swing.samples.span_s, ellipse_share(swing)
    amplitude_rad = geometry.quantity(lambda motion: motion.amplitude_rad)
    ratio = geometry.quantity(lambda motion: motion.mean_period_s(*span_s) * motion.natural_frequency_rad_s / math.tau)
    period_s = timing.period_s.value / ratio.value
    # A path that is off by some share of the amplitude puts the amplitude's effect in doubt by about twice that.
    oddness = 2 * math.hypot(ellipse, geometry.misfit_share) * (ratio.value - 1)
    noise_s = math.sqrt(timing.period_s.uncertainty**2 - timing.jitter_s**2)
    budget = PeriodBudget(
        fit_s=math.hypot(noise_s / ratio.value, period_s * timing.step / 2),
        amplitude_s=period_s * math.hypot(ratio.relative_uncertainty, oddness, geometry.creep),
        timing_s=timing.jitter_s / ratio.value,
    )
    small_angle_period_s = Quantity(period_s, math.hypot(budget.fit_s, budget.amplitude_s, budget.timing_s))
    return Correction(amplitude_rad, small_angle_period_s, budget, ratio)


def is_straight(swing: Waveform, track: Track) -> bool:
    """Whether the path curves less than a filmed pendulum's, in a track that is good enough to show it.

    The ends of an arc rise by its half width times half its amplitude.
    """
    along, across = swing.axes @ swing.coefficients @ swing.terms
    parabola = fit_linear(np.vander(along / swing.size, 3), across + swing.errors[1])
    rise_px = parabola.quantities(parabola.correlated_covariance())[0]
    doubt_px = math.hypot(rise_px.uncertainty, flattening_px(track, rise_px.value))
    return max(abs(rise_px.value), doubt_px) < swing.size * STRAIGHT_PATH_RAD / 2
