"""The amplitude of a filmed swing, which a picture gives only through the way the camera sees it.

Three things bear witness to it: how much the path is curved, how the bob lingers at its ends, and how the period
shortens as the swing decays. One fit of motion and camera hears all three. It is made for several kinds of view,
and the results are averaged, each weighted by how probable the track makes it.
"""

import cmath
import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.camera import Camera, on_circle
from pendweb.analysis.swing.geometry import (
    CREEP,
    NONE,
    SETTLED_DEVIATIONS,
    Explanation,
    Geometry,
    Target,
    log_evidence,
    probabilities,
)
from pendweb.analysis.swing.motion import PARAMETERS, Motion, Progress
from pendweb.analysis.swing.results import Slices
from pendweb.analysis.swing.samples import median
from pendweb.analysis.swing.waveform import MOTION_PRIORS, Waveform, fit_motion
from pendweb.records import Floats


class _Quirks(NamedTuple):
    """How a recording departs from the ideal. The first four are as in `Camera`."""

    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    distortion: float = 0.0
    widening: float = 0.0
    wideness: float = 0.0  # of the lens, as a share more than the usual
    exposure_squared: float = 0.0  # in frames: a blurred bob is seen at its mean place, inside the arc
    creep: float = 0.0  # of the period
    # Shadows and light shift where the tracker sees the bob, by the square and the cube of its angle. The unit is
    # the track's scatter: a tracker that is unsteady is likely to be biased too.
    even_bias_along: float = 0.0
    odd_bias_along: float = 0.0
    even_bias_across: float = 0.0
    odd_bias_across: float = 0.0


class _View(NamedTuple):
    share: float  # of all recordings
    spreads: _Quirks


USUAL = _Quirks(exposure_squared=0.1)
SLIGHT_BIAS, STRONG_BIAS = (0.1,) * 4, (1.5,) * 4
LENS_AND_SHUTTER = (0.3, 0.3)
TURNED = (math.radians(20), math.radians(8), 0.02, 0.005)
TIPPED = (NONE, *TURNED[1:])
SQUARE = (NONE,) * 4
STRETCHED = (math.radians(20), math.radians(20), 0.04, 0.25)
# The most forgiving comes first: its fit is where the others start.
VIEWS = (
    _View(0.25, _Quirks(*TURNED, *LENS_AND_SHUTTER, CREEP, *STRONG_BIAS)),
    _View(0.25, _Quirks(*TURNED, *LENS_AND_SHUTTER, NONE, *SLIGHT_BIAS)),
    _View(0.1, _Quirks(*TIPPED, *LENS_AND_SHUTTER, NONE, *SLIGHT_BIAS)),
    _View(0.28, _Quirks(*SQUARE, *LENS_AND_SHUTTER, NONE, *SLIGHT_BIAS)),
    _View(0.1, _Quirks(*SQUARE, *LENS_AND_SHUTTER, CREEP, *STRONG_BIAS)),
    _View(0.02, _Quirks(*STRETCHED, *LENS_AND_SHUTTER, NONE, *SLIGHT_BIAS)),
)
# People hold a camera upright or on its side, give or take this.
ROLL_SPREAD_RAD = math.radians(12)
# A view is not fitted when, by the look of the first fit, it is this many times less probable, as a logarithm.
HOPELESS = 12.0
LONGEST_EXPOSURE_S = 1 / 15
# A phone's main camera sees about 65° along the picture's long side.
FOCAL_LENGTH_IN_LONG_SIDES = 0.8
# A table does not say how large its picture was. People fill the frame with the pendulum.
PICTURE_IN_STRING_LENGTHS = 2.0
# The arc is taken to hang downward unless it clearly bends the other way, by this share of its half width.
CLEAR_SAG = 0.03
# After the motion's own, the parameters are the logarithm of the arc's half length, its slope, and the quirks.
# None comes near this size, but a wild trial step can.
LARGEST_EXTRA = 30.0


def fit_view(swing: Waveform, wander_rad: float, frame_size_px: tuple[int, int] | None) -> Slices[Geometry]:
    scene = _Scene(swing, Target(swing, wander_rad), frame_size_px)
    widest, *others = (
        _View(share, spreads._replace(creep=scene.target.creep_spread(spreads.creep))) for share, spreads in VIEWS
    )
    first = scene.fitted(widest, scene.first_parameters)
    fits = {widest: first}
    foreseen = {view: _log_odds(view, _foreseen(first, widest, view)) for view in (widest, *others)}
    for view in others:
        if foreseen[view] > max(foreseen.values()) - HOPELESS:
            yield
            fits[view] = scene.fitted(view, first.parameters)
    log_odds = np.array([_log_odds(view, fit) for view, fit in fits.items()])
    explanations = tuple(map(scene.explanation, fits.values(), probabilities(log_odds)))
    return Geometry(explanations, min(map(scene.target.misfit_share, fits.values())))


class _Scene:
    """A camera that watches a motion."""

    def __init__(self, swing: Waveform, target: Target, frame_size_px: tuple[int, int] | None) -> None:
        self.target = target
        self._start, half_length_px, roll_rad = _first_look(swing)
        self.first_parameters = np.array([*self._start.parameters, math.log(half_length_px), roll_rad, *USUAL])
        self._upright_rad = round(roll_rad / (math.pi / 2)) * math.pi / 2
        rest_px, length_px = complex(*swing.leftover.mean(axis=1)), half_length_px / self._start.amplitude_rad
        if frame_size_px:
            corner_px = centre_px = complex(*frame_size_px) / 2
        else:
            corner_px = PICTURE_IN_STRING_LENGTHS * length_px * (1 + 0.75j) / 2
            centre_px = rest_px - 0.5j * length_px * cmath.exp(1j * roll_rad)
        focal_length_px = FOCAL_LENGTH_IN_LONG_SIDES * 2 * max(corner_px.real, corner_px.imag)
        self._usual = Camera(rest_px, length_px, centre_px, 1 / focal_length_px, abs(corner_px))
        self._frame_s = min(float(median(np.diff(swing.samples.time_s))), LONGEST_EXPOSURE_S)
        self._places = lru_cache(maxsize=PARAMETERS + 2)(self._places_in_plane)

    def fitted(self, view: _View, start: Floats) -> Fit:
        usual, spreads = np.array(USUAL), np.array(view.spreads)

        def misfit(motion: Motion, extras: Floats) -> Floats:
            camera = self._camera(motion, extras)
            roll = math.remainder(camera.roll_rad - self._upright_rad, math.tau) / ROLL_SPREAD_RAD
            errors = self.target.misfit(self._picture(motion, camera, extras))
            return np.concatenate([errors, [roll], (extras[2:] - usual) / spreads])

        return fit_motion(misfit, self._start.with_parameters(start), SETTLED_DEVIATIONS, start[PARAMETERS:])

    def explanation(self, fit: Fit, probability: float) -> Explanation:
        motion, extras = self._start.with_parameters(fit.parameters), fit.parameters[PARAMETERS:]
        camera = self._camera(motion, extras)
        rest_px = camera.rest_px + complex(*self.target.offset(self._picture(motion, camera, extras)))
        return Explanation(motion, fit.unit_covariance(), probability, replace(camera, rest_px=rest_px))

    def _camera(self, motion: Motion, extras: Floats) -> Camera:
        """Sized and rolled so that the arc keeps its look while the quirks vary, which eases the fit's way."""
        log_half_length, slope_rad, *rest = np.clip(extras, -LARGEST_EXTRA, LARGEST_EXTRA).tolist()
        quirks, usual = _Quirks(*rest), self._usual
        rad_per_px = usual.rad_per_px * (1 + quirks.wideness)
        unit = Camera(usual.rest_px, 1.0, usual.centre_px, rad_per_px, usual.half_diagonal_px, slope_rad, *quirks[:4])
        change = cmath.exp(complex(log_half_length, slope_rad)) / (motion.amplitude_rad * unit.tangent_px)
        return replace(unit, length_px=abs(change), roll_rad=slope_rad + cmath.phase(change))

    def _picture(self, motion: Motion, camera: Camera, extras: Floats) -> Floats:
        quirks = _Quirks(*extras[2:].tolist())
        place, acceleration, powers = self._places(motion, quirks.creep)
        right, down = place + quirks.exposure_squared * self._frame_s**2 / 24 * acceleration
        bias = (self.target.axes.T * self.target.scatter) @ np.reshape(quirks[-4:], (2, 2)) @ powers
        return camera.project(right, down) + bias

    def _places_in_plane(self, motion: Motion, creep: float) -> tuple[Floats, Floats, Floats]:
        """Where the bob is, how gravity and the string accelerate it, and the powers that bias goes by."""
        frequency = motion.natural_frequency_rad_s
        angle, speed = self.target.progress(motion, creep).angle_and_speed(frequency)
        right, down = on_circle(angle)
        along, inward, cos = -(frequency**2) * right, speed**2, 1 + down
        acceleration = np.stack([along * cos - inward * right, -along * right - inward * cos])
        share = angle / motion.amplitude_rad
        return np.stack([right, down]), acceleration, np.stack([share**2, share**2 * share])


def _first_look(swing: Waveform) -> tuple[Motion, float, float]:
    """The motion, half the arc's length and the roll, if the camera were square on."""
    landmarks = Progress(np.full(3, swing.motion.amplitude_rad), np.array([math.pi, math.pi / 2, 0]))
    left, lowest, right = (complex(*place) for place in swing.curve(landmarks).T)
    half_chord = (right - left) / 2
    sag = ((lowest - (left + right) / 2) / half_chord).imag
    side = math.copysign(1, sag if abs(sag) > CLEAR_SAG else half_chord.real)
    motion = swing.motion if side > 0 else swing.motion.mirrored()
    motion = motion.with_amplitude(2 * math.atan(side * sag), swing.samples.span_s[1])
    half_length_px = abs(half_chord) * motion.amplitude_rad / math.sin(motion.amplitude_rad)
    return motion, half_length_px, cmath.phase(side * half_chord)


def _foreseen(fit: Fit, fitted: _View, view: _View) -> Fit:
    """The fit with another view's priors in place of its own, to first order."""
    scales = np.ones(len(fit.residuals))
    scales[-MOTION_PRIORS - len(USUAL) : -MOTION_PRIORS] = np.divide(fitted.spreads, view.spreads)
    return fit_linear(fit.jacobian * scales[:, None], fit.residuals * scales)


def _log_odds(view: _View, fit: Fit) -> float:
    return math.log(view.share) + log_evidence(fit, view.spreads)
