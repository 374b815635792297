"""Frames as a camera that stood still in steady light would have seen them, and the few that are remembered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pendweb.records import Complexes, Frame, Pixels
from pendweb.vision.size import working_size

Planes = NDArray[np.float32]  # red, green and blue, each rows × columns
Plane = NDArray[np.float32]

# 30 MB, which a phone's browser can spare: four seconds of a 640 × 480 camera.
REMEMBERED_PIXELS = 10_000_000
# Long enough to recognise a swing in slow motion.
REMEMBERED_S = 20.0
UNTHINNED_SHARE = 0.7
DARK_LEVEL = 45
# A turn moves opposite corners of a window opposite ways, so this much of it leaves a centroid where it was.
SMALL_WINDOW_PX, UNSEEN_TURN_PX = 64, 0.25


class Pose(NamedTuple):
    """How the camera has moved: a stabilised place z appears in the frame at turn · z + shift."""

    turn: complex = 1 + 0j
    shift: complex = 0j

    def seen(self, place: complex) -> complex:
        return self.turn * place + self.shift

    def stabilised(self, seen: complex) -> complex:
        return (seen - self.shift) / self.turn


AT_REST = Pose()


class Box(NamedTuple):
    """Every `stride`th pixel of a rectangle, whose corner is on the same grid."""

    left: int
    top: int
    right: int
    bottom: int
    stride: int = 1

    @classmethod
    def around(cls, places: Sequence[complex], reach: float, size: tuple[int, int], stride: int = 1) -> "Box":
        """Never empty, and never beyond the picture."""
        least, most = corners(places) if len(places) > 1 else (places[0], places[0])
        left = min(max(int(least.real - reach), 0), size[0] - 1) // stride * stride
        top = min(max(int(least.imag - reach), 0), size[1] - 1) // stride * stride
        right = min(max(math.ceil(most.real + reach), left) + 1, size[0])
        bottom = min(max(math.ceil(most.imag + reach), top) + 1, size[1])
        return cls(left, top, right, bottom, stride)

    @property
    def x(self) -> Plane:
        return np.arange(self.left, self.right, self.stride, dtype=np.float32)

    @property
    def y(self) -> Plane:
        return np.arange(self.top, self.bottom, self.stride, dtype=np.float32)

    @property
    def places(self) -> Complexes:
        return np.asarray(self.x + 1j * self.y[:, None])

    def of(self, planes: Planes) -> Planes:
        return planes[..., self.top : self.bottom : self.stride, self.left : self.right : self.stride]

    def distances_from(self, place: complex) -> Plane:
        return np.asarray(np.sqrt(np.square(self.x - place.real) + np.square(self.y - place.imag)[:, None]))


@dataclass(frozen=True, eq=False)
class StabilisedFrame:
    """One frame. Stabilising costs by the pixel, so it is done only to the part that is asked for."""

    number: int
    time_s: float
    pixels: Pixels
    pose: Pose
    gain: Planes  # for each colour, what undoes the change in light

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def stabilised(self, box: Box | None = None) -> Planes:
        box = box or Box(0, 0, *self.size)
        if self.pose == AT_REST:
            planes = _as_planes(self.pixels[box.top : box.bottom : box.stride, box.left : box.right : box.stride])
        else:
            shifted = self._shifted(box)
            planes = _as_planes(self._warped(box)) if shifted is None else shifted
        planes *= self.gain
        return planes

    def _shifted(self, box: Box) -> Planes | None:
        """A window too small for the camera's turn to show in it needs only a shift, which is quicker than a warp."""
        width, height = box.right - box.left, box.bottom - box.top
        half = complex(width - 1, height - 1) / 2
        if box.stride > 1 or max(width, height) > SMALL_WINDOW_PX or abs((self.pose.turn - 1) * half) > UNSEEN_TURN_PX:
            return None
        corner = self.pose.seen(complex(box.left, box.top) + half) - half
        left, top = math.floor(corner.real), math.floor(corner.imag)
        part = _as_planes(self.pixels[max(top, 0) : top + height + 1, max(left, 0) : left + width + 1])
        if part.shape != (3, height + 1, width + 1):
            return None
        rows = part[:, :-1] + (corner.imag - top) * (part[:, 1:] - part[:, :-1])
        return np.asarray(rows[..., :-1] + (corner.real - left) * (rows[..., 1:] - rows[..., :-1]), np.float32)

    def _warped(self, box: Box) -> Pixels:
        corner, diagonal = complex(box.left, box.top), complex(box.right - box.left, box.bottom - box.top)
        turn = self.pose.turn
        reach = (abs(turn.real) + abs(turn.imag)) * max(diagonal.real, diagonal.imag) / 2 + 1
        source = Box.around([self.pose.seen(corner + diagonal / 2)], reach, self.size)
        turn, shift = turn * box.stride, self.pose.seen(corner) - complex(source.left, source.top)
        warped = cv2.warpAffine(
            self.pixels[source.top : source.bottom, source.left : source.right],
            np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]),
            (len(range(box.left, box.right, box.stride)), len(range(box.top, box.bottom, box.stride))),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(warped, np.uint8)


class FrameBuffer:
    """The latest frames, in bounded space. When it is full the older ones are thinned out, the oldest most."""

    def __init__(self, times_the_usual_space: float = 1) -> None:
        self._most_pixels = times_the_usual_space * REMEMBERED_PIXELS
        self.frames: list[StabilisedFrame] = []

    def since(self, time_s: float) -> list[StabilisedFrame]:
        return [frame for frame in self.frames if frame.time_s >= time_s]

    def add(self, frame: StabilisedFrame) -> None:
        frames = self.frames
        frames.append(frame)
        while frame.time_s - frames[0].time_s > REMEMBERED_S:
            del frames[0]
        if len(frames) * math.prod(frame.size) > self._most_pixels:
            older = frames[: round(len(frames) * (1 - UNTHINNED_SHARE))]
            gaps = [
                (after.time_s - before.time_s) / (frame.time_s - before.time_s)
                for before, after in zip(older, older[2:], strict=False)
            ]
            del frames[1 + gaps.index(min(gaps))]


def corners(places: Sequence[complex]) -> tuple[complex, complex]:
    """Of the smallest upright rectangle around the places."""
    x, y = [place.real for place in places], [place.imag for place in places]
    return complex(min(x), min(y)), complex(max(x), max(y))


def working_pixels(frame: Frame) -> Pixels:
    """At the working size or less, and without the alpha channel, which would take a quarter of the memory."""
    size = working_size(*frame.size_px)
    pixels = frame.pixels if frame.pixels.shape[1] <= size[0] else resized(frame.pixels, size)
    # One colour at a time is several times quicker than a slice.
    return pixels if pixels.shape[2] == 3 else np.stack([pixels[..., colour] for colour in range(3)], axis=-1)


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """By halves, so that interpolation skips no pixel. That is ten times faster than averaging over any area."""
    while (shape := pixels.shape[1::-1]) != size:
        halves = shape[0] >= 2 * size[0] and shape[1] >= 2 * size[1]
        step = (shape[0] // 2, shape[1] // 2) if halves else size
        pixels = np.asarray(cv2.resize(pixels, step, interpolation=cv2.INTER_LINEAR), np.uint8)
    return pixels


def is_dark(pixels: Pixels) -> bool:
    return quantile(pixels[::8, ::8, :3].max(axis=2).astype(np.float32), 0.9) < DARK_LEVEL


def _as_planes(pixels: Pixels) -> Planes:
    return pixels.transpose(2, 0, 1).astype(np.float32, order="C")


def as_bytes(planes: Planes) -> Pixels:
    return np.asarray(np.minimum(planes + 0.5, 255), np.uint8)


def median_picture(pictures: Sequence[Pixels]) -> Planes:
    """Half a bubble sort on whole pictures, which is many times faster than sorting each pixel's values."""
    rest = list(pictures)
    for _ in range(len(pictures) // 2):
        largest = rest.pop()
        for index, picture in enumerate(rest):
            rest[index], largest = np.minimum(picture, largest), np.maximum(picture, largest)
    return reduce(np.maximum, rest).astype(np.float32)


def colour_distance(one: Planes, other: Planes | Pixels) -> Plane:
    difference = one - other
    difference *= difference
    squared = difference[0] + difference[1]
    squared += difference[2]
    return np.asarray(np.sqrt(squared, out=squared))


def blurred(plane: Plane, size: int) -> Plane:
    return np.asarray(cv2.blur(plane, (size, size)), np.float32)


def quantile(values: NDArray[np.floating], share: float) -> float:
    """Without interpolation, and without the overhead of `np.quantile`."""
    return float(np.sort(values, axis=None)[int(share * (values.size - 1) + 0.5)])
