"""The still background of a film."""

import numpy as np

from pendweb.records import Pixels
from pendweb.synthetic.painting import Brush, Colour

# Furniture is duller than most bobs: its colours stray this far from grey.
CLUTTER_TINT = 28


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
