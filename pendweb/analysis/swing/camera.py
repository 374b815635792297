"""How a camera, perhaps not square on, sees the plane in which the pendulum swings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendweb.analysis.swing.results import Arc
from pendweb.records import Floats

ARC_POINTS = 61
UNDISTORTING_ROUNDS = 6
UNBIASING_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Camera:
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
        yaw, pitch = self.yaw_rad, self.pitch_rad
        right = np.array([math.cos(yaw), math.sin(yaw) * -math.sin(pitch), math.sin(yaw) * math.cos(pitch)])
        down = np.array([0, math.cos(pitch), math.sin(pitch)])
        away = np.array([-math.sin(yaw), math.cos(yaw) * -math.sin(pitch), math.cos(yaw) * math.cos(pitch)])
        room = self.length_px * np.array([right * math.exp(self.widening), down, away]).T
        cos, sin = math.cos(self.roll_rad), math.sin(self.roll_rad)
        lens = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, self.rad_per_px]])
        rest = self.rest_px - self.centre_px
        return np.column_stack([lens @ room, [rest.real, rest.imag, 1]])

    @property
    def tangent_px(self) -> complex:
        """How the bob moves in the picture as it passes its rest, for each radian."""
        x, y, depth = self._projection[:, 0].tolist()
        return complex(x, y) - (self.rest_px - self.centre_px) * float(depth)

    @property
    def pivot_px(self) -> complex:
        return complex(*self.project(np.array([[0.0], [-1.0]]))[:, 0])

    def project(self, places: Floats) -> Floats:
        """Rows of x and y for rows of right, down and, if the places leave the plane of the swing, away."""
        seen = self._projection[:, : len(places)] @ places + self._projection[:, 3:]
        place = seen[:2] / seen[2]
        return np.asarray(place * self._magnification(place) + self._centre)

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

    def arc(self, amplitude_rad: float, middle_rad: float = 0.0) -> Arc:
        angles = middle_rad + np.linspace(-amplitude_rad, amplitude_rad, ARC_POINTS, dtype=np.float64)
        x_px, y_px = self.project(np.stack(on_circle(angles))) + self.bias_px(angles)
        pivot_px = self.pivot_px
        return Arc((pivot_px.real, pivot_px.imag), abs(pivot_px - self.rest_px), x_px, y_px)

    @property
    def _centre(self) -> Floats:
        return np.array([[self.centre_px.real], [self.centre_px.imag]])

    def _magnification(self, place: Floats) -> Floats:
        return np.asarray(1 + self.distortion / self.half_diagonal_px**2 * (place[0] ** 2 + place[1] ** 2))


def on_circle(angle_rad: Floats) -> tuple[Floats, Floats]:
    """How far the bob is to the right of its rest and below it, in string lengths."""
    return np.sin(angle_rad), -2 * np.sin(angle_rad / 2) ** 2
