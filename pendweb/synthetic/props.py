"""All in a film but the pendulum: the wall, its clutter, and things that move or hide."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from pendweb.records import Pixels
from pendweb.synthetic.painting import Brush, Colour
from pendweb.synthetic.scene import SKIN

# Furniture is duller than most bobs: its colours stray this far from grey.
CLUTTER_TINT = 28

STRIDE_HZ = 0.9


def bare_wall(size_px: tuple[int, int], colour: Colour, random: "np.random.Generator") -> Pixels:
    """Brightest near a lamp, with faint stains."""
    x = np.linspace(0, 1, size_px[0], dtype=np.float32)[None, :]
    y = np.linspace(0, 1, size_px[1], dtype=np.float32)[:, None]
    light = 1 - 0.16 * ((x - random.uniform(0.2, 0.8)) ** 2 + (y - 0.25) ** 2)
    for across, down, phase in random.uniform(4, 30, (3, 3)).tolist():
        light += 0.006 * np.sin(across * x + phase) * np.sin(down * y + phase)
    return np.stack([(light * level).clip(0, 255).astype(np.uint8) for level in colour], axis=-1)


def add_clutter(canvas: Pixels, wall: Colour, count: int, random: "np.random.Generator") -> None:
    """Posters, shelves, pipes and knobs, anywhere, also behind the swing."""
    height, width = canvas.shape[:2]
    unit, brush = min(width, height), Brush(canvas)
    for _ in range(count):
        place = complex(random.uniform(0, width), random.uniform(0, height))
        extent = complex(*random.uniform(-0.22, 0.22, 2)) * unit
        tint = random.uniform(-CLUTTER_TINT, CLUTTER_TINT, 3) * max(wall) / 200
        red, green, blue = (np.mean(wall) * random.uniform(0.55, 1.25) + tint).clip(0, 255).tolist()
        if random.random() < 0.5:
            brush.box(place, place + extent, (red, green, blue))
        else:
            brush.stroke([(place, place + extent)], random.uniform(0.004, 0.03) * unit, (red, green, blue))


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
