"""The amplitude of a filmed swing, which a picture gives only through the way the camera sees it.

Three things bear witness to it: how much the path is curved, how the bob lingers at its ends, and how the period
shortens as the swing decays. One fit of motion and camera hears all three. It is made for several kinds of view,
and the results are averaged, each weighted by how probable the track makes it.
"""

import cmath
import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.camera import Camera, on_circle
from pendweb.analysis.swing.circle import square_view
from pendweb.analysis.swing.geometry import SETTLED_DEVIATIONS, Explanation, Geometry, Target
from pendweb.analysis.swing.motion import PARAMETERS, Motion
from pendweb.analysis.swing.quirks import FROM_ABOVE, USUAL, VIEWS, Quirks, View
from pendweb.analysis.swing.samples import flattening_px, median, tracker_bias_px
from pendweb.analysis.swing.timing import Timing
from pendweb.analysis.swing.waveform import MOTION_PRIORS, Waveform, fit_motion, in_slices
from pendweb.records import Floats, Mask, Track
from pendweb.slices import Slices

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


def fit_view(swing: Waveform, timing: Timing, track: Track) -> Slices[Geometry]:
    target = Target(swing, timing.wander_rad)
    scene = _Scene(swing, target, track)
    views = [_widened(view, target, scene.flattening_px) for view in VIEWS]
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
    return Geometry(explanations)


def _widened(view: View, target: Target, flattened_px: float) -> View:
    """By what this track shows of a wandering phase, and by what compression does to every film."""
    flattening = math.hypot(view.spreads.even_bias_across, flattened_px / target.scatter[1])
    creep = target.creep_spread(view.spreads.creep)
    return View(view.share, view.spreads._replace(creep=creep, even_bias_across=flattening))


class _Scene:
    """A camera that watches a motion."""

    def __init__(self, swing: Waveform, target: Target, track: Track) -> None:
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
        self._usual = Camera(rest_px, length_px, centre_px, 1 / focal_length_px, abs(corner_px))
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

    def fitted(self, view: View, start: Floats) -> Slices[Fit]:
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

    def explanation(self, view: View, fit: Fit, probability: float, strain: float) -> Explanation:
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
        return Explanation(
            motion,
            covariance[:PARAMETERS, :PARAMETERS] + self._unforeseen,
            probability,
            misfit_share,
            camera,
            off_square_rad,
        )

    def _seen(self, view: View, motion: Motion, extras: Floats) -> tuple[Camera, Floats, Floats]:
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

    def _bias_px(self, quirks: Quirks, reach: Floats) -> Floats:
        """At angles given as shares of the first amplitude."""
        powers = np.array([reach**2, reach**2 * reach])
        return np.asarray((self._target.axes.T * self._target.scatter) @ np.reshape(quirks[-4:], (2, 2)) @ powers)

    def _camera(self, quirks: Quirks, px_per_rad: float, slope_rad: float) -> Camera:
        """Sized and rolled so that the arc keeps its look while the quirks vary, which eases the fit's way."""
        usual = self._usual
        rad_per_px = usual.rad_per_px * math.exp(quirks.wideness)
        unit = Camera(usual.rest_px, 1.0, usual.centre_px, rad_per_px, usual.half_diagonal_px, slope_rad, *quirks[:4])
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


def _first_look(swing: Waveform) -> tuple[Motion, Camera]:
    """The motion and the camera, if that were square on."""
    places = swing.coefficients @ swing.terms
    camera = square_view(places, rest=0j)
    is_mirrored = (complex(*swing.axes[0]) / camera.tangent_px).real < 0
    motion = swing.motion.mirrored() if is_mirrored else swing.motion
    amplitude_rad = (
        np.std(camera.angle_rad(places)) / np.std(motion.angle_rad(swing.samples.time_s)) * motion.amplitude_rad
    )
    return motion.with_amplitude(float(amplitude_rad), swing.samples.span_s[1]), camera


def _parameters_of(view: View) -> Mask:
    return np.array([1.0] * FIRST_QUIRK + list(view.spreads)) > 0


def _foreseen(fit: Fit, fitted: View, view: View) -> Fit:
    """The fit with another view's priors in place of its own, to first order."""
    kept, priors = _parameters_of(view), slice(-MOTION_PRIORS - len(USUAL), -MOTION_PRIORS)
    residuals = fit.residuals - fit.jacobian[:, ~kept] @ fit.parameters[~kept]
    scales = np.ones(len(residuals))
    scales[priors] = [old / new if new else 0.0 for old, new in zip(fitted.spreads, view.spreads, strict=True)]
    return fit_linear(fit.jacobian[:, kept] * scales[:, None], residuals * scales)


def _log_odds(fits: dict[View, Fit], target: Target) -> tuple[Floats, float]:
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
