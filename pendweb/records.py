"""The few values that cross boundaries. All are in SI units and radians."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Axis = tuple[float, float, float]  # a unit vector: across a phone's screen, up it, and out of it
Facts = Mapping[str, float | str]
Model = Mapping[str, float | str | None]  # the part of a set-up that only one kind of experiment has
Clock = Literal["file", "capture", "media", "display", "table", "sensor"]


@dataclass(frozen=True)
class Quantity:
    """A measured value with one standard deviation of uncertainty."""

    value: float
    uncertainty: float

    @property
    def relative_uncertainty(self) -> float:
        return self.uncertainty / abs(self.value) if self.value else math.inf

    @property
    def decimals(self) -> int | None:
        """How many the uncertainty justifies. It keeps a second digit when its first is 1 or 2."""
        return max(0, -math.floor(math.log10(self.uncertainty / 3))) if 0 < self.uncertainty < math.inf else None

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        return format(self)

    def __format__(self, specification: str) -> str:
        """Both numbers in the given format, or else rounded to the uncertainty."""
        if not specification and self.decimals is None:
            return f"{self.value:.4g}"
        specification = specification or f"z.{self.decimals}f"
        return f"{self.value:{specification}} ± {self.uncertainty:{specification}}"

    def scaled(self, factor: float) -> "Quantity":
        return Quantity(self.value * factor, self.uncertainty * abs(factor))


@dataclass(frozen=True)
class Caution:
    """A reason to doubt a result. `words` turns the code and its facts into a sentence."""

    code: str
    facts: Facts = field(default_factory=dict)


class Refusal(Exception):
    """The input cannot give a result. `words` turns the code and its facts into a sentence."""

    def __init__(self, code: str, **facts: float | str) -> None:
        super().__init__(code)
        self.code = code
        self.facts: Facts = facts

    def detached(self) -> "Refusal":
        """A copy to keep: without the traceback, which holds on to all the frames and work that led here."""
        return Refusal(self.code, **self.facts)


@dataclass(frozen=True, eq=False)
class Frame:
    """An upright picture with square pixels, as rows × columns × RGB or RGBA, and when it was taken."""

    time_s: float
    pixels: Pixels
    # Width and height of the video itself, when `pixels` is a smaller copy. Tracks are in the video's own pixels.
    full_size_px: tuple[int, int] | None = None
    is_late: bool = False  # a camera already has newer ones, so whatever can wait should

    @property
    def size_px(self) -> tuple[int, int]:
        return self.full_size_px or (self.pixels.shape[1], self.pixels.shape[0])


@dataclass(frozen=True)
class StringSighting:
    """Where the bob was in one frame, and the line along which its string or rod lay, as an angle from x toward y."""

    x_px: float
    y_px: float
    direction_rad: float
    uncertainty_rad: float


@dataclass(frozen=True, eq=False)
class Track:
    """Where the bob was in each frame: x to the right, y down, NaN where it was not found.

    Positions are those of a camera that stood still. A table's track keeps the table's unit of length.
    """

    time_s: Floats
    x_px: Floats
    y_px: Floats
    frame_size_px: tuple[int, int] | None = None
    bob_radius_px: float | None = None
    # One row of (x, y) a frame: what to add to a position to find the bob in that frame's own picture.
    camera_shift_px: Floats | None = None
    clock: Clock = "file"
    cautions: tuple[Caution, ...] = ()
    # Two witnesses of the pivot, in the coordinates of the positions. The user's mark overrules the string.
    marked_pivot_px: tuple[float, float] | None = None
    string_sightings: tuple[StringSighting, ...] = ()


@dataclass(frozen=True)
class Mark:
    """The user's word that something is at this pixel of the upright picture, at this time on the file's clock."""

    time_s: float
    place_px: tuple[float, float] | None  # None removes the frame's point
    part: int = 0  # the bob or the elbow, then the tip
    is_followed: bool = True  # otherwise it is that one frame's point


@dataclass(frozen=True)
class Marks:
    """All that was done to a film by hand. Moments stand in for places where nothing can be followed."""

    places: tuple[Mark, ...] = ()
    pivot: Mark | None = None
    moments_s: tuple[float, ...] = ()
    moments_are: Literal["turns", "passages", "swings"] = "turns"
    quarter_turns: int = 0  # clockwise, to bring down to the bottom


@dataclass(frozen=True, eq=False)
class Signal:
    """One column that swings with the pendulum. Only an angle, in radians, can tell the amplitude.

    "passages" are only the moments of turning points or of passing one place, with the count of swings as values.
    """

    time_s: Floats
    values: Floats
    kind: Literal["angle", "other", "passages"]
    cautions: tuple[Caution, ...] = ()
    least_timing_s: float = 0  # no passage is timed better than this, however well they agree
    clock: Clock = "table"
    scale_uncertainty: float = 0.0  # the share by which all values may be off together
    axis: Axis | None = None  # of the swing, where a gyroscope in the bob gave the angle


@dataclass(frozen=True, eq=False)
class AnglePair:
    """One trial of a double or coupled pendulum: angles from straight down, NaN where unknown."""

    time_s: Floats
    angle1_rad: Floats
    angle2_rad: Floats
    cautions: tuple[Caution, ...] = ()
    clock: Clock | None = None

    @property
    def is_known(self) -> Mask:
        """The frames that have both angles."""
        return np.isfinite(self.angle1_rad + self.angle2_rad)


Recording = Track | Signal | tuple[AnglePair, ...]
