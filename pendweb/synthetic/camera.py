"""A pinhole camera with a lens, a sensor, a clock, and perhaps a hand that holds it.

A point in the picture is the complex number x + iy, in pixels, with y down.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pendweb.records import Complexes, Floats, Pixels
from pendweb.synthetic.motion import smooth_step

# A phone's main camera sees about 65° along the picture's longer side.
FOCAL_LENGTH_SIDES = 0.8
TREMOR_HZ = np.array([0.07, 0.19, 0.43, 1.13, 2.3, 5.9])
BUMP_S = 0.15


@dataclass(frozen=True)
class Camera:
    size_px: tuple[int, int] = (640, 480)
    roll_rad: float = 0.0
    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    distortion: float = 0.0  # how far the corners move outward, as a share of their distance from the middle
    exposure_s: float = 0.004
    noise: float = 2.0  # standard deviation, in grey levels
    flicker: float = 0.0
    exposure_change: float = 0.0
    tremor_px: float = 0.0
    drift_px: complex = 0j  # over the whole film
    bump: tuple[float, complex] | None = None  # when, and how far
    pixel_aspect: float = 1.0  # of the file that the film is saved to; its frames have square pixels
    readout_s: float = 0.0  # how much later a rolling shutter reads the bottom row than the top one

    @property
    def middle(self) -> complex:
        return complex(self.size_px[0] - 1, self.size_px[1] - 1) / 2

    @property
    def margin_px(self) -> int:
        """How far beyond the picture a moving camera may see."""
        return math.ceil(4 * self.tremor_px + abs(self.drift_px) + (abs(self.bump[1]) if self.bump else 0))

    def project(self, square_on: Complexes) -> Complexes:
        """Where points of the swing's plane appear, given where a perfect camera that faced it would see them."""
        flat = square_on - self.middle
        x, depth = flat.real * math.cos(self.yaw_rad), flat.real * math.sin(self.yaw_rad)
        cos, sin = math.cos(self.pitch_rad), math.sin(self.pitch_rad)
        y, depth = flat.imag * cos - depth * sin, flat.imag * sin + depth * cos
        seen = (x + 1j * y) / (1 + depth / (FOCAL_LENGTH_SIDES * max(self.size_px))) * cmath.exp(1j * self.roll_rad)
        return np.asarray(self.middle + seen * (1 + self.distortion * np.abs(seen / self.middle) ** 2))


class Recorder:
    """Turns the painted scene into what the camera records: moved, brightened and noisy."""

    def __init__(self, camera: Camera, duration_s: float, random: "np.random.Generator") -> None:
        self._camera, self._duration_s, self._random = camera, duration_s, random
        self._phases = random.uniform(0, 2 * math.pi, (4, len(TREMOR_HZ)))
        self._flicker_hz = random.uniform(2, 12)
        self._noise_limit = math.ceil(3 * camera.noise)
        # One stock of noise, read from a random place each time, is far quicker than fresh noise.
        stock = np.rint(camera.noise * random.standard_normal(200_003, np.float32))
        stock_bytes = stock.clip(-self._noise_limit, self._noise_limit).astype(np.int8).view(np.uint8)
        self._noise = np.resize(stock_bytes, 3 * math.prod(camera.size_px) + len(stock))

    def record(self, canvas: Pixels, time_s: float) -> Pixels:
        pixels = self._moved(canvas, time_s) if self._camera.margin_px else canvas
        if self._camera.flicker or self._camera.exposure_change:
            pixels = self._brightened(pixels, time_s)
        np.clip(pixels, np.uint8(self._noise_limit), np.uint8(255 - self._noise_limit), out=pixels)
        start = int(self._random.integers(len(self._noise) - pixels.size))
        pixels += self._noise[start : start + pixels.size].reshape(pixels.shape)
        return pixels

    def _moved(self, canvas: Pixels, time_s: float) -> Pixels:
        import cv2

        camera = self._camera
        sizes = 0.6 / (1 + (TREMOR_HZ / 0.4) ** 1.3)
        x, y, twist = camera.tremor_px * np.sin(2 * math.pi * TREMOR_HZ * time_s + self._phases[:3]) @ sizes
        shift = complex(x, y) + camera.drift_px * time_s / self._duration_s
        if camera.bump:
            shift += camera.bump[1] * smooth_step((time_s - camera.bump[0]) / BUMP_S)
        turn = cmath.exp(0.5j * twist / abs(camera.middle))
        shift += camera.middle - turn * (camera.middle + camera.margin_px * (1 + 1j))
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        return np.asarray(cv2.warpAffine(canvas, matrix, camera.size_px), np.uint8)

    def _brightened(self, pixels: Pixels, time_s: float) -> Pixels:
        import cv2

        flicker = self._camera.flicker * math.sin(2 * math.pi * self._flicker_hz * time_s)
        change = self._camera.exposure_change * math.tanh(3 * math.sin(0.5 * time_s + self._phases[3, 0]))
        return np.asarray(cv2.convertScaleAbs(pixels, alpha=1 + flicker + change), np.uint8)


@dataclass(frozen=True)
class FrameTiming:
    """When each frame says it was taken, and which moment it really shows. Spans and times are in playing time."""

    duration_s: float = 20.0
    rate_hz: float = 30.0
    unevenness: float = 0.0  # of the time between frames
    dropped_share: float = 0.0
    repeated_share: float = 0.0
    frozen_s: tuple[float, float] | None = None
    cut_s: tuple[float, float] | None = None  # where, and how much was taken out
    slowed: float = 1.0
    slowed_span_s: tuple[float, float] = (0.0, math.inf)
    rounded_to_ms: bool = False
    filmed_hz: float | None = None  # before an export at `rate_hz`, which shows the nearest frame at each of its ticks
    lost_share: float = 0.0  # of frames that are gone while the clock runs on evenly

    def schedule(self, random: "np.random.Generator") -> tuple[Floats, Floats]:
        """Each frame's timestamp, and the time in the scene that it shows."""
        count = round(self.duration_s * self.rate_hz)
        intervals = (1 + self.unevenness * random.uniform(-1, 1, count)) / self.rate_hz
        stamps = (np.cumsum(intervals) - intervals[0])[random.random(count) >= self.dropped_share]
        stamps -= stamps[0]
        slow_s = np.clip(stamps, *self.slowed_span_s) - self.slowed_span_s[0]
        shown = stamps - slow_s * (1 - 1 / self.slowed)
        if self.cut_s:
            shown += (stamps >= self.cut_s[0]) * self.cut_s[1]
        stale = random.random(len(stamps)) < self.repeated_share
        if self.lost_share:
            shown += np.cumsum(random.random(len(stamps)) < self.lost_share) / self.rate_hz
        if self.filmed_hz:
            shown = np.round(shown * self.filmed_hz) / self.filmed_hz
        if self.frozen_s:
            stale |= (stamps > self.frozen_s[0]) & (stamps < self.frozen_s[1])
        shown = np.maximum.accumulate(np.where(stale, 0.0, shown))
        return (stamps.round(3) if self.rounded_to_ms else stamps), shown

    def slowed_at(self, time_s: float) -> float:
        return self.slowed if self.slowed_span_s[0] <= time_s <= self.slowed_span_s[1] else 1.0
