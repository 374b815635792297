"""The true angles of a swing, and from their amplitude its small-angle period.

A column of angles is taken at its word. A film shows the amplitude only through the camera, in three ways: how much
the path curves, how the bob lingers at its ends, and how the period shortens as the swing decays. One fit of motion
and pinhole camera uses all three. It is made under each of several priors, and the results are weighted by how
probable the track makes them: Bayesian model averaging.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.motion import MOST_AMPLITUDE_RAD, PARAMETERS, AmplitudeAndPhase, Motion, on_circle
from pendweb.analysis.swing.period import PeriodFit
from pendweb.analysis.swing.pinhole import Pinhole, fit_circle
from pendweb.analysis.swing.priors import FROM_ABOVE, PRIORS, USUAL, Imperfections, Prior
from pendweb.analysis.swing.results import PeriodBudget
from pendweb.analysis.swing.samples import flattening_px, median, tracker_bias_px
from pendweb.analysis.swing.waveform import MOTION_PRIORS, Waveform, ellipse_share, fit_motion, in_slices
from pendweb.records import Caution, Floats, Mask, Quantity, Signal, Track
from pendweb.slices import Slices

# The shape of the swing repeats, so more points than these tell little more about it than the tracker's own bias.
MOST_POINTS = 1200
SETTLED_DEVIATIONS = 0.35
CREDIBLE = 0.05
# When the best pendulum misses the swing by this share of its amplitude, its angles mean nothing.
HOPELESS_MISFIT = 0.25
# A phase that wanders would pass for a period that creeps. Its bend is the slowest part and so the largest: this
# many times the rest.
BEND_IN_WANDERS = 5.0
# A long run is expected to turn no further than one of this many swings: else nobody would go on filming.
MOST_PRECESSION_SWINGS = 70

# People hold a camera upright or on its side, give or take this.
ROLL_SPREAD_RAD = math.radians(12)
# A prior is not fitted when, by the look of the first fit, it is this many times less probable, as a logarithm.
NEGLIGIBLE_LOG_EVIDENCE = 10.0
# What a right model adds to χ², beyond a free-form curve: about one for each number that describes the shape.
USUAL_EXCESS_CHI_SQUARED = 12.0
# Beyond this many times that, the fit starts again with less trust in the track, lest it twist the camera to suit.
MOST_VARIANCE_FACTOR = 2.0
MOST_TRIES = 3
# So rare a prior is believed only of a track that bears it out fully.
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
# After the motion's own, the parameters are the logarithm of the arc's half length, its slope, and the imperfections.
FIRST_IMPERFECTION = PARAMETERS + 2
# Limits that keep a wild trial step in bounds: for the first two, and for an imperfection in its spreads.
LARGEST_EXTRA, LARGEST_IMPERFECTION = 100.0, 4.0
# Nobody films a swing as narrow as this. It is something that slides, or a pendulum seen from above.
STRAIGHT_PATH_RAD = math.radians(0.6)


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The motion and the camera that fit best under one prior, and their posterior probability."""

    motion: Motion
    covariance: Floats  # of the motion's parameters
    probability: float
    misfit_share: float  # of the amplitude: how far the shape of the swing is from a free pendulum's
    camera: Pinhole | None = None
    least_off_square_rad: float = 0.0


@dataclass(frozen=True, eq=False)
class ModelAverage:
    """All hypotheses about the true angles, each weighted by its probability."""

    hypotheses: tuple[Hypothesis, ...]
    creep: float = 0.0  # the share by which the period changes more, or less, than the recorded angle explains

    @property
    def likeliest(self) -> Hypothesis:
        return max(self.hypotheses, key=lambda hypothesis: hypothesis.probability)

    @property
    def least_off_square_rad(self) -> float:
        """How far the camera is off square by the mildest hypothesis that is at all credible."""
        return min(one.least_off_square_rad for one in self.hypotheses if one.probability > CREDIBLE)

    @property
    def misfit_share(self) -> float:
        return min(one.misfit_share for one in self.hypotheses)

    def quantity(self, of: Callable[[Motion], float]) -> Quantity:
        """The mean over the hypotheses. Its uncertainty holds each one's own, and their disagreement."""
        parts = [(one.probability, one.motion.quantity(of, one.covariance)) for one in self.hypotheses]
        mean = sum(weight * part.value for weight, part in parts)
        variance = sum(weight * (part.uncertainty**2 + (part.value - mean) ** 2) for weight, part in parts)
        return Quantity(mean, math.sqrt(variance))


def fit_true_angles(
    recording: Track | Signal, swing: Waveform, period: PeriodFit
) -> Slices[tuple[ModelAverage | None, list[Caution]]]:
    """Or else say why a recording that should give them does not."""
    if isinstance(recording, Track):
        if _is_straight(swing, recording):
            return None, [Caution("straight-path")]
        average = yield from _from_track(swing, period, recording)
    elif recording.kind == "angle" and swing.size < MOST_AMPLITUDE_RAD:
        average = yield from _from_angles(swing, period.wander_rad)
    else:
        return None, []
    return (None, [Caution("not-free")]) if average.misfit_share > HOPELESS_MISFIT else (average, [])


@dataclass(frozen=True)
class Correction:
    """From the mean period to the small-angle period, with its budget."""

    amplitude_rad: Quantity
    small_angle_period_s: Quantity
    budget: PeriodBudget
    period_ratio: Quantity  # the mean period over the small-angle period


def correct_for_amplitude(swing: Waveform, period: PeriodFit, average: ModelAverage) -> Correction:
    span_s, ellipse = swing.samples.span_s, ellipse_share(swing)
    amplitude_rad = average.quantity(lambda motion: motion.amplitude_rad)
    ratio = average.quantity(lambda motion: motion.mean_period_s(*span_s) * motion.natural_frequency_rad_s / math.tau)
    period_s = period.period_s.value / ratio.value
    # A path that is off by some share of the amplitude puts the amplitude's effect in doubt by about twice that.
    shape_uncertainty = 2 * math.hypot(ellipse, average.misfit_share) * (ratio.value - 1)
    noise_s = math.sqrt(period.period_s.uncertainty**2 - period.jitter_s**2)
    budget = PeriodBudget(
        fit_s=math.hypot(noise_s / ratio.value, period_s * period.step / 2),
        amplitude_s=period_s * math.hypot(ratio.relative_uncertainty, shape_uncertainty, average.creep),
        timing_s=period.jitter_s / ratio.value,
    )
    small_angle_period_s = Quantity(period_s, math.hypot(budget.fit_s, budget.amplitude_s, budget.timing_s))
    return Correction(amplitude_rad, small_angle_period_s, budget, ratio)


def _is_straight(swing: Waveform, track: Track) -> bool:
    """Whether the path curves less than a filmed pendulum's, in a track that is good enough to show it.

    The ends of an arc rise by its half width times half its amplitude. What goes up and down is taken for a spring
    unless it clearly curves.
    """
    along, across = swing.axes @ swing.coefficients @ swing.terms
    parabola = fit_linear(np.vander(along / swing.size, 3), across + swing.residuals[1])
    rise_px = parabola.quantities(parabola.correlated_covariance())[0]
    uncertainty_px = math.hypot(rise_px.uncertainty, flattening_px(track, rise_px.value))
    if abs(swing.axes[0, 1]) > abs(swing.axes[0, 0]) and abs(rise_px.value) < 3 * uncertainty_px:
        return True
    return max(abs(rise_px.value), uncertainty_px) < swing.size * STRAIGHT_PATH_RAD / 2


class WeightedPoints:
    """The points to be explained, along and across the path, each weighed by the noise that matters to it."""

    def __init__(self, swing: Waveform, wander_rad: float) -> None:
        evened = replace(swing.samples, values=swing.samples.values - swing.asymmetric_part)
        self._waveform = waveform = Waveform(evened.thinned(MOST_POINTS), swing.motion)
        self._time_s = waveform.samples.time_s
        swung_rad = waveform.amplitude_and_phase.phase_rad - waveform.amplitude_and_phase.phase_rad[0]
        self.precession_swings = swung_rad / max(math.tau, swung_rad[-1] / MOST_PRECESSION_SWINGS)
        self._rad_per_creep = _rad_per_creep(waveform.amplitude_and_phase)
        self._wander_creep = BEND_IN_WANDERS * wander_rad / float(np.std(self._rad_per_creep))
        self.axes = waveform.axes
        self.scatter = np.maximum(np.std(waveform.residuals, axis=1), 1e-6 * swing.size)
        # The swing itself shows along the path; its rise and fall, at twice the pace, show across.
        variances = [
            _variance_near(residuals, harmonic * waveform.amplitude_and_phase.phase_rad)
            for harmonic, residuals in enumerate(waveform.residuals, start=1)
        ]
        self._noise = np.maximum(np.sqrt(variances), self.scatter)[:, None]

    @property
    def least_misfit(self) -> float:
        """The χ² of the free-form curve."""
        return float(np.sum((self._waveform.residuals / self._noise) ** 2))

    def inflate_variance(self, variance_factor: float) -> None:
        self._noise = self._noise * math.sqrt(variance_factor)

    def creep_spread(self, of_pendulum: float) -> float:
        return math.hypot(of_pendulum, self._wander_creep)

    def likely_creep(self, motion: Motion) -> float:
        """What keeps this motion in step with the points. In a long run a fit could not find it from afar."""
        behind_rad = self._waveform.amplitude_and_phase.phase_rad - motion.amplitude_and_phase(self._time_s).phase_rad
        return float((behind_rad - behind_rad[0]) @ self._rad_per_creep / (self._rad_per_creep @ self._rad_per_creep))

    def amplitude_and_phase(self, motion: Motion, creep: float) -> AmplitudeAndPhase:
        amplitude_rad, phase_rad = motion.amplitude_and_phase(self._time_s)
        return AmplitudeAndPhase(amplitude_rad, phase_rad + creep * self._rad_per_creep)

    def misfit(self, predicted: Floats) -> Floats:
        residuals = self._waveform.drift.removed_from(predicted - self._waveform.samples.values)
        return np.asarray((self.axes / self._noise) @ residuals).ravel()

    def offset(self, predicted: Floats) -> Floats:
        return np.asarray(np.mean(self._waveform.samples.values - predicted, axis=1))

    def misfit_share(self, misfit: Floats) -> float:
        """Along the path, beyond the noise, as a share of the amplitude."""
        beyond_noise = np.sum((misfit[: len(self._time_s)] * self._noise[0]) ** 2 - self._waveform.residuals[0] ** 2)
        return math.sqrt(max(beyond_noise, 0) / np.sum(self._waveform.sizes_at(self._time_s) ** 2))


def _from_angles(swing: Waveform, wander_rad: float) -> Slices[ModelAverage]:
    """For a recording that holds the angle itself. A period that does not keep to that angle is the more doubtful."""
    points = WeightedPoints(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.axes[0, 0] > 0 else start.mirrored()

    def misfit(motion: Motion, creep: Floats) -> Floats:
        return points.misfit(points.amplitude_and_phase(motion, float(creep[0])).angle_and_speed()[0][None])

    creep = np.array([points.likely_creep(start)])
    fit = yield from in_slices(fit_motion(misfit, start, SETTLED_DEVIATIONS, creep, np.ones(1)))
    covariance = fit.unit_covariance()
    unexplained = fit.parameters[-1] ** 2 - 4 * (covariance[-1, -1] + points.creep_spread(0) ** 2)
    hypothesis = Hypothesis(start.with_parameters(fit.parameters), covariance, 1.0, points.misfit_share(fit.residuals))
    return ModelAverage((hypothesis,), math.sqrt(max(unexplained, 0)))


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


def _from_track(swing: Waveform, period: PeriodFit, track: Track) -> Slices[ModelAverage]:
    """Fit the film under each prior that may apply, and weigh the fits by their evidence."""
    points = WeightedPoints(swing, period.wander_rad)
    film = _FilmModel(swing, points, track)
    fits = yield from _fits_under_usual_priors(film, points)
    first = next(iter(fits.values()))
    timed_rad = swing.motion.quantity(lambda motion: motion.amplitude_rad, period.covariance)
    if film.amplitude_rad(first) < SUSPECT_NARROWING * (timed_rad.value - 2 * timed_rad.uncertainty):
        start = film.from_above(first, timed_rad.value)
        for prior in (_widened(prior, points, film.flattening_px) for prior in FROM_ABOVE):
            fits[prior] = yield from film.fitted(prior, start[_parameters_of(prior)])
    log_evidence, variance_factor = _log_evidence(fits, points)
    odds = np.exp(log_evidence - log_evidence.max())
    hypotheses = tuple(
        film.hypothesis(prior, fit, probability, variance_factor)
        for (prior, fit), probability in zip(fits.items(), (odds / odds.sum()).tolist(), strict=True)
    )
    return ModelAverage(hypotheses)


def _fits_under_usual_priors(film: "_FilmModel", points: WeightedPoints) -> Slices[dict[Prior, Fit]]:
    """The loosest prior comes first. Its fit foretells which of the others are worth fitting, and starts them off."""
    priors = [_widened(prior, points, film.flattening_px) for prior in PRIORS]
    for tries_left in reversed(range(MOST_TRIES)):
        first = yield from film.fitted(priors[0], film.first_parameters)
        foretold = {prior: _under_another_prior(first, priors[0], prior) for prior in priors}
        log_evidence, variance_factor = _log_evidence(foretold, points)
        if variance_factor < MOST_VARIANCE_FACTOR or not tries_left:
            break
        points.inflate_variance(variance_factor)
        priors = [prior for prior in priors if prior.share > RARE_SHARE]
    fits = {priors[0]: first}
    for prior, own_log_evidence in zip(priors[1:], log_evidence[1:], strict=True):
        if own_log_evidence > log_evidence.max() - NEGLIGIBLE_LOG_EVIDENCE:
            fits[prior] = yield from film.fitted(prior, first.parameters[_parameters_of(prior)])
    return fits


def _widened(prior: Prior, points: WeightedPoints, flattened_px: float) -> Prior:
    """By what this track shows of a wandering phase, and by what compression does to every film."""
    flattening = math.hypot(prior.spreads.even_bias_across, flattened_px / points.scatter[1])
    creep = points.creep_spread(prior.spreads.creep)
    return Prior(prior.share, prior.spreads._replace(creep=creep, even_bias_across=flattening))


class _FilmModel:
    """A camera that watches a motion."""

    def __init__(self, swing: Waveform, points: WeightedPoints, track: Track) -> None:
        self._points, self._end_s = points, swing.samples.span_s[1]
        self._start, square = _square_on_guess(swing)
        rest_px, length_px, roll_rad = complex(*swing.noisy_rest.mean(axis=1)), square.length_px, square.roll_rad
        imperfections = USUAL._replace(creep=points.likely_creep(self._start))
        self.first_parameters = np.array([*self._start.parameters, math.log(swing.size), roll_rad, *imperfections])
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

    def fitted(self, prior: Prior, start: Floats) -> Slices[Fit]:
        has = np.array(prior.spreads) > 0
        usual, spreads = np.array(USUAL)[has], np.array(prior.spreads)[has]

        def misfit(motion: Motion, extras: Floats) -> Floats:
            camera, picture, bias = self._predicted(prior, motion, extras)
            roll = math.remainder(camera.roll_rad - self._upright_rad, math.tau) / ROLL_SPREAD_RAD
            return np.concatenate([self._points.misfit(picture + bias), [roll], (extras[2:] - usual) / spreads])

        limits = np.array([LARGEST_EXTRA, LARGEST_EXTRA, *LARGEST_IMPERFECTION * spreads])
        motion, extras = self._start.with_parameters(start), start[PARAMETERS:]
        return in_slices(fit_motion(misfit, motion, SETTLED_DEVIATIONS, extras, limits))

    def amplitude_rad(self, fit: Fit) -> float:
        return self._start.with_parameters(fit.parameters).amplitude_rad

    def from_above(self, fit: Fit, amplitude_rad: float) -> Floats:
        """The parameters of a wider swing, and of a camera that looks down steeply enough to see the fit's arc."""
        motion = self._start.with_parameters(fit.parameters).with_amplitude(amplitude_rad, self._end_s)
        imperfections = USUAL._replace(pitch_rad=math.acos(self.amplitude_rad(fit) / amplitude_rad))
        return np.array([*motion.parameters, *fit.parameters[PARAMETERS:FIRST_IMPERFECTION], *imperfections])

    def hypothesis(self, prior: Prior, fit: Fit, probability: float, variance_factor: float) -> Hypothesis:
        motion = self._start.with_parameters(fit.parameters)
        camera, picture, bias = self._predicted(prior, motion, fit.parameters[PARAMETERS:])
        imperfections = prior.imperfections(fit.parameters[FIRST_IMPERFECTION:])
        camera = replace(
            camera,
            rest_px=camera.rest_px + complex(*self._points.offset(picture + bias)),
            bias_px=lambda angle_rad: self._bias_px(imperfections, np.clip(angle_rad / motion.amplitude_rad, -1, 1)),
        )
        covariance = variance_factor * fit.unit_covariance()
        surely = np.maximum(np.abs(fit.parameters) - 2 * np.sqrt(np.abs(np.diag(covariance))), 0)
        off_square_rad = prior.imperfections(surely[FIRST_IMPERFECTION:]).off_square_rad
        misfit_share = self._points.misfit_share(self._points.misfit(picture))
        return Hypothesis(
            motion,
            covariance[:PARAMETERS, :PARAMETERS] + self._unmodelled,
            probability,
            misfit_share,
            camera,
            off_square_rad,
        )

    def _predicted(self, prior: Prior, motion: Motion, extras: Floats) -> tuple[Pinhole, Floats, Floats]:
        """The camera, where it sees the bob, and what the tracker adds to that."""
        (log_half_length, slope_rad), imperfections = extras[:2].tolist(), prior.imperfections(extras[2:])
        camera = self._camera(imperfections, math.exp(log_half_length) / motion.amplitude_rad, slope_rad)
        place, acceleration, sideways, reach = self._swung(motion, imperfections.creep)
        place = place + imperfections.exposure_squared * self._frame_s**2 / 24 * acceleration
        if imperfections.opening or imperfections.precession_rad:
            away = imperfections.opening * sideways
            turned_rad = imperfections.precession_rad * self._points.precession_swings
            cos, sin = np.cos(turned_rad), np.sin(turned_rad)
            place = np.stack([place[0] * cos - away * sin, place[1] - away**2 / 2, place[0] * sin + away * cos])
        return camera, camera.project(place), self._bias_px(imperfections, reach)

    def _bias_px(self, imperfections: Imperfections, reach: Floats) -> Floats:
        """At angles given as shares of the first amplitude."""
        powers = np.array([reach**2, reach**2 * reach])
        return np.asarray(
            (self._points.axes.T * self._points.scatter) @ np.reshape(imperfections[-4:], (2, 2)) @ powers
        )

    def _camera(self, imperfections: Imperfections, px_per_rad: float, slope_rad: float) -> Pinhole:
        """Sized and rolled so that the arc keeps its look while the imperfections vary, which eases the fit's way."""
        usual = self._usual
        rad_per_px = usual.rad_per_px * math.exp(imperfections.wide_angle)
        unit = Pinhole(
            usual.rest_px, 1.0, usual.centre_px, rad_per_px, usual.half_diagonal_px, slope_rad, *imperfections[:4]
        )
        change = cmath.rect(px_per_rad, slope_rad) / unit.tangent_px
        return replace(unit, length_px=abs(change), roll_rad=slope_rad + cmath.phase(change))

    def _swung_in_plane(self, motion: Motion, creep: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Where the bob is, how it is accelerated, how a circling bob would stray, and its share of the amplitude."""
        frequency = motion.natural_frequency_rad_s
        angle, speed = self._points.amplitude_and_phase(motion, creep).angle_and_speed(frequency)
        right, down = on_circle(angle)
        along, inward, cos = -(frequency**2) * right, speed**2, 1 + down
        acceleration = np.stack([along * cos - inward * right, -along * right - inward * cos])
        return np.stack([right, down]), acceleration, speed / frequency, angle / motion.amplitude_rad


def _square_on_guess(swing: Waveform) -> tuple[Motion, Pinhole]:
    """The motion and the camera, if that were square on."""
    places = swing.coefficients @ swing.terms
    camera = fit_circle(places, rest=0j)
    is_mirrored = (complex(*swing.axes[0]) / camera.tangent_px).real < 0
    motion = swing.motion.mirrored() if is_mirrored else swing.motion
    amplitude_rad = (
        np.std(camera.angle_rad(places)) / np.std(motion.angle_rad(swing.samples.time_s)) * motion.amplitude_rad
    )
    return motion.with_amplitude(float(amplitude_rad), swing.samples.span_s[1]), camera


def _parameters_of(prior: Prior) -> Mask:
    return np.array([1.0] * FIRST_IMPERFECTION + list(prior.spreads)) > 0


def _under_another_prior(fit: Fit, fitted: Prior, prior: Prior) -> Fit:
    """The fit with another prior in place of its own, to first order."""
    kept, priors = _parameters_of(prior), slice(-MOTION_PRIORS - len(USUAL), -MOTION_PRIORS)
    residuals = fit.residuals - fit.jacobian[:, ~kept] @ fit.parameters[~kept]
    scales = np.ones(len(residuals))
    scales[priors] = [old / new if new else 0.0 for old, new in zip(fitted.spreads, prior.spreads, strict=True)]
    return fit_linear(fit.jacobian[:, kept] * scales[:, None], residuals * scales)


def _log_evidence(fits: dict[Prior, Fit], points: WeightedPoints) -> tuple[Floats, float]:
    """By Laplace's approximation: a prior gains by fitting well, and loses by freedom that it did not need.

    When even the best fits badly, the track holds something that no prior knows. All variances then grow by a factor
    (the square of the Birge ratio), which is returned too.
    """
    misfits = np.array([fit.sum_of_squares for fit in fits.values()])
    variance_factor = max(1.0, float(misfits.min() - points.least_misfit) / USUAL_EXCESS_CHI_SQUARED)
    occam_terms = [
        math.log(prior.share)
        + np.linalg.slogdet(fit.unit_covariance())[1] / 2
        - sum(math.log(spread) for spread in prior.spreads if spread)
        for prior, fit in fits.items()
    ]
    return np.array(occam_terms) - misfits / (2 * variance_factor), variance_factor
