"""Which videos are accepted, the size at which they are tracked, and the way back to their own pixels.

The page and the terminal share all three.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from pendweb.records import Complexes, Pixels, Refusal

Where = TypeVar("Where", complex, Complexes)

# A quarter of full HD each way. Averaging pixels keeps a centroid where it was, so more would cost time and buy little.
MOST_WORKING_PIXELS = 480 * 272
SMALLEST_SIDE_PX = 32

LONGEST_S = 2 * 3600
MOST_PIXELS = 8192 * 4320
# Containers round their duration, and sound often runs on a little after the last picture.
TOLERATED_SHORTFALL_S = 1.0


def working_size(width: int, height: int) -> tuple[int, int]:
    """The picture reduced by the smallest whole factor that makes it small enough."""
    factor = math.ceil(math.sqrt(width * height / MOST_WORKING_PIXELS))
    return max(1, width // factor), max(1, height // factor)


def check_picture(width: int, height: int, chosen_px: Iterable[tuple[float, float]]) -> None:
    if min(width, height) < SMALLEST_SIDE_PX:
        raise Refusal("video-too-small", width=width, height=height)
    if not all(0 <= x <= width and 0 <= y <= height for x, y in chosen_px):
        raise Refusal("point-outside-picture", width=width, height=height)


class Scale(NamedTuple):
    """The video's pixels to one working pixel. Whole numbers are the middles of pixels, at either size."""

    across: float = 1
    down: float = 1

    @classmethod
    def between(cls, size_px: tuple[int, int], working: Pixels) -> "Scale":
        return cls(size_px[0] / working.shape[1], size_px[1] / working.shape[0])

    def enlarged(self, places: Where) -> Where:
        return (places.real + 0.5) * self.across - 0.5 + 1j * ((places.imag + 0.5) * self.down - 0.5)

    def reduced(self, point_px: tuple[float, float]) -> complex:
        return complex((point_px[0] + 0.5) / self.across - 0.5, (point_px[1] + 0.5) / self.down - 0.5)


def check_limits(width: int, height: int, duration_s: float) -> None:
    if width * height > MOST_PIXELS:
        raise Refusal("video-too-large", width=width, height=height)
    if duration_s > LONGEST_S:
        raise Refusal("video-too-long")
