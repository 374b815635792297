"""How a pinhole camera, perhaps not square on, sees the plane of the swing, and a quick fit of one that is."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.motion import on_circle
from pendweb.analysis.swing.results import Arc, PivotSource
from pendweb.analysis.swing.samples import Indices, median, robust_deviation
from pendweb.records import Floats

ARC_POINTS = 61
UNDISTORTING_ROUNDS = 6
UNBIASING_ROUNDS = 3

# The first circle goes through one typical point of each part of the path, so that neither outliers nor a bob that
# was held still for long can bend it.
PARTS = 16
NEAR_DEVIATIONS = 4.0
TRIMMING_ROUNDS = 3
# A path that hardly bends is taken for the arc of a swing of about a degree.
FLATTEST_ARC_RAD = 0.02
# The arc is taken to hang downward unless it bends the other way as clearly as a swing of this width does.
CLEAR_ARC_RAD = 0.1


@dataclass(frozen=True, eq=False)
class Pinhole:
    """A pinhole with a little distortion. Places are complex numbers, x + iy, with y down."""

    rest_px: complex  # where the bob would hang, before distortion
    length_px: float  # of the string, if it were seen square on
    centre_px: complex
    rad_per_px: float  # one over the focal length
    half_diagonal_px: float
    roll_rad: float = 0.0
    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    distortion: float = 0.0  # how far the picture's corners are pushed out, as a share of their distance
    widening: float = 0.0  # the logarithm of any further stretch along the swing
    bias_px: Callable[[Floats], Floats] = np.zeros_like  # how far off the tracker is at each angle

    @cached_property
    def _projection(self) -> Floats:
        """From (right, down, away, 1), in string lengths from the bob's rest, to (x, y, 1) from the image centre."""
        yaw, pitch, roll = (cmath.rect(1, angle) for angle in (self.yaw_rad, self.pitch_rad, self.roll_rad))
        wide = math.exp(self.widening) * yaw
        # Each of the room's axes: its place in the picture, and its depth.
        right = complex(wide.real, -wide.imag * pitch.imag), wide.imag * pitch.real
        down = complex(0, pitch.real), pitch.imag
        away = complex(-yaw.imag, -yaw.real * pitch.imag), yaw.real * pitch.real
        scale, depth_scale = self.length_px * roll, self.length_px * self.rad_per_px
        columns = [(scale * place, depth_scale * depth) for place, depth in (right, down, away)]
        columns.append((self.rest_px - self.centre_px, 1.0))
        return np.array([(place.real, place.imag, depth) for place, depth in columns]).T

    @property
    def tangent_px(self) -> complex:
        """How the bob moves in the picture as it passes its rest, for each radian."""
        x, y, depth = self._projection[:, 0].tolist()
        return complex(x, y) - (self.rest_px - self.centre_px) * float(depth)

    @property
    def pivot_px(self) -> complex:
        x, y, depth = self._projection[:, 3] - self._projection[:, 1]
        place = complex(x / depth, y / depth)
        return place * (1 + self.distortion * abs(place / self.half_diagonal_px) ** 2) + self.centre_px

    def project(self, places: Floats) -> Floats:
        """Rows of x and y for rows of right, down and, if the places leave the plane of the swing, away."""
        seen = self._projection[:, : len(places)] @ places + self._projection[:, 3:]
        place = seen[:2] / seen[2]
        return np.asarray((place * self._magnification(place) if self.distortion else place) + self._centre)

    def angle_rad(self, place_px: Floats) -> Floats:
        """The angle of the string for rows of x and y."""
        angle_rad = self._unbiased_angle_rad(place_px)
        for _ in range(0 if self.bias_px is np.zeros_like else UNBIASING_ROUNDS):
            angle_rad = self._unbiased_angle_rad(place_px - self.bias_px(angle_rad))
        return angle_rad

    def _unbiased_angle_rad(self, place_px: Floats) -> Floats:
        seen = place = place_px - self._centre
        for _ in range(UNDISTORTING_ROUNDS if self.distortion else 0):
            place = seen / np.maximum(self._magnification(place), 0.5)
        right, down, scale = np.linalg.pinv(self._projection[:, [0, 1, 3]]) @ np.vstack([place, np.ones_like(place[0])])
        return np.asarray(np.arctan2(right * np.sign(scale), (down + scale) * np.sign(scale)))

    def arc(self, amplitude_rad: float, middle_rad: float, pivot_from: PivotSource) -> Arc:
        angles = middle_rad + np.linspace(-amplitude_rad, amplitude_rad, ARC_POINTS, dtype=np.float64)
        x_px, y_px = self.project(np.stack(on_circle(angles))) + self.bias_px(angles)
        pivot_px = self.pivot_px
        return Arc((pivot_px.real, pivot_px.imag), abs(pivot_px - self.rest_px), x_px, y_px, pivot_from)

    @property
    def _centre(self) -> Floats:
        return np.array([[self.centre_px.real], [self.centre_px.imag]])

    def _magnification(self, place: Floats) -> Floats:
        return np.asarray(1 + self.distortion / self.half_diagonal_px**2 * (place[0] ** 2 + place[1] ** 2))


def fit_circle(places: Floats, rest: complex | None = None) -> Pinhole:
    """The square-on camera that sees these rows of x and y, by an algebraic circle fit with outliers trimmed.

    Unless the place of rest is given, it is the middle of the path.
    """
    middle = complex(*median(places))
    offsets = places[0] + 1j * places[1] - middle
    # Squares of directions have no sign, so the two ends of the path agree.
    heading = cmath.exp(0.5j * cmath.phase(complex(np.sum(offsets * offsets / (np.abs(offsets) + 1e-300)))))
    x, y = (offsets / heading).real, (offsets / heading).imag
    # The circle y = a + b·x + c·(x² + y²) stays well behaved when the arc is nearly straight.
    design = np.column_stack([np.ones_like(x), x, x**2 + y**2])
    near = typical = _typical_points(x, y)
    for _ in range(TRIMMING_ROUNDS):
        residuals = np.abs(design @ fit_linear(design[near], y[near]).parameters - y)
        limit = NEAR_DEVIATIONS * max(robust_deviation(residuals), robust_deviation(residuals[typical]))
        near = np.flatnonzero(residuals <= limit)
    a, b, c = fit_linear(design[near], y[near]).parameters.tolist()
    x, y, width = x[near], y[near], float(np.ptp(x[near])) or 1.0
    c = c if c * width > CLEAR_ARC_RAD else min(c, -FLATTEST_ARC_RAD / width)
    pivot = complex(-b, 1) / (2 * c)
    length_px = math.sqrt(abs(abs(pivot) ** 2 - a / c))
    lowest = complex(np.mean(x + 1j * y)) if rest is None else (rest - middle) / heading
    pivot_px = middle + heading * pivot
    return hanging_from(pivot_px, pivot_px + heading * cmath.rect(length_px, cmath.phase(lowest - pivot)))


def circle_about(pivot_px: complex, places: Floats) -> Pinhole:
    """The square-on camera that sees these rows of x and y swing from a known pivot."""
    strings = places[0] + 1j * places[1] - pivot_px
    return hanging_from(pivot_px, pivot_px + cmath.rect(float(median(np.abs(strings))), cmath.phase(strings.sum())))


def hanging_from(pivot_px: complex, rest_px: complex) -> Pinhole:
    """The square-on camera that sees a string between these places."""
    length_px, roll_rad = cmath.polar((rest_px - pivot_px) / 1j)
    return Pinhole(rest_px, length_px, rest_px, 0.0, length_px, roll_rad)


def _typical_points(x: Floats, y: Floats) -> Indices:
    """The point of median y in each part along x that holds more than an outlier or two."""
    part = np.floor((x - x.min()) / (float(np.ptp(x)) or 1) * (PARTS - 1e-9)).astype(np.intp)
    counts = np.bincount(part)
    middles = np.cumsum(counts) - counts + counts // 2
    busy = np.sort(counts)[-3:][0]  # a bob that is held fills a part or two far more
    return np.asarray(np.lexsort((y, part))[middles[counts > busy / 4]], dtype=np.int64)
