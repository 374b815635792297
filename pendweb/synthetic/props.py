"""Things other than the pendulum that get into a film."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pendweb.synthetic.painting import Brush, Colour
from pendweb.synthetic.scene import SKIN

STRIDE_HZ = 0.9


@dataclass(frozen=True)
class Walker:
    """Someone as tall as the picture who crosses it, legs swinging."""

    size_px: tuple[int, int]
    start_s: float
    crossing_s: float
    leftward: bool
    clothes: Colour

    def __call__(self, brush: Brush, time_s: float) -> None:
        share = (time_s - self.start_s) / self.crossing_s
        if not 0 < share < 1:
            return
        width, height = self.size_px
        stride = math.sin(2 * math.pi * STRIDE_HZ * time_s)
        x = (1 - share if self.leftward else share) * (width + 0.4 * height) - 0.2 * height
        hip = complex(x, height * (0.62 + 0.01 * stride**2))
        for side in (-1, 1):
            foot = hip + 0.45j * height * cmath.exp(0.35j * side * stride)
            brush.stroke([(hip, foot)], 0.04 * height, (50, 55, 75))
        brush.stroke([(hip, hip - 0.33j * height)], 0.085 * height, self.clothes)
        brush.stroke([(hip - 0.5j * height, hip - 0.48j * height)], 0.055 * height, SKIN)


@dataclass(frozen=True)
class Board:
    """Something still that hides what is behind it."""

    corner: complex
    opposite: complex
    colour: Colour

    def __call__(self, brush: Brush, time_s: float) -> None:
        brush.box(self.corner, self.opposite, self.colour)


@dataclass(frozen=True)
class Wanderer:
    """A disc whose path is a sum of circular motions, each given as (radius and phase in px, turns a second)."""

    centre: complex
    circles: tuple[tuple[complex, float], ...]
    radius_px: float
    colour: Colour

    def __call__(self, brush: Brush, time_s: float) -> None:
        place = self.centre + sum(arm * cmath.exp(2j * math.pi * hertz * time_s) for arm, hertz in self.circles)
        brush.stroke([(place, place)], self.radius_px, self.colour)


@dataclass(frozen=True)
class Blinker:
    """A lamp that pulses: periodic, but going nowhere."""

    place: complex
    radius_px: float
    period_s: float

    def __call__(self, brush: Brush, time_s: float) -> None:
        glow = float(np.sin(math.pi * time_s / self.period_s) ** 2)
        brush.stroke([(self.place, self.place)], self.radius_px, (255, 240, 90), glow)
