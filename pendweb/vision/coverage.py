"""How much of each pixel the bob covers, by alpha matting.

A pixel that the bob covers for the share α of its area and of the exposure shows α · bob + (1 − α) · background.
Solving that for α gives a picture whose centroid is the bob's mean place, whatever the blur and whatever is behind.
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from pendweb.vision.frames import Box, Plane, Planes

# Squared cosines between a pixel's change and the change that the bob would make: unlike it, and like it.
UNLIKE, LIKE = 0.55, 0.85
# Cover this near to none is noise, and this near to full is shading.
FAINT = 0.07
# A fast bob's streak is thin, but not thinner than this.
LEAST_PEAK = 0.15
# A small bob is mostly edge, and needs every shade of it. A large one can ignore more, and so its shadow and markings.
AMPLE_RADIUS_PX, SHADOWY = 16, 0.36
# A colour learnt from blurred pictures is too pale, so a sharp bob may seem to cover a pixel more than wholly.
MOST_ALPHA = 2.0
SETTLED_PX = 0.03
MOST_ROUNDS = 6
# On a small window a product with this is quicker than `sum`.
SUM_OF_COLOURS = np.ones(3, np.float32)


@dataclass(frozen=True, eq=False)
class Palette:
    colours: Planes  # colours × 3 × 1, the main one first
    contrast: float  # with its usual background
    emphasis: Plane  # 3 × 3, applied to every difference of colours
    least_contrast: float  # the bob cannot be told from a background that is nearer than this, after emphasis


class Patch(NamedTuple):
    place: complex
    area_px2: float


class Coverage:
    def __init__(self, box: Box, picture: Planes, background: Planes, palette: Palette) -> None:
        self.box = box
        behind = background.reshape(3, -1)
        change = palette.emphasis @ (picture.reshape(3, -1) - behind)
        contrasts = palette.emphasis @ (palette.colours - behind)
        along = SUM_OF_COLOURS @ (contrasts * change)
        power = SUM_OF_COLOURS @ (contrasts * contrasts) + 1
        alpha = along / power
        likeness = alpha * along / (SUM_OF_COLOURS @ (change * change) + 1)
        trust = np.minimum(power * palette.least_contrast**-2, 1)
        alpha = np.minimum(np.maximum(alpha, 0), MOST_ALPHA) * _ramp(likeness, UNLIKE, LIKE) * trust
        self.alpha: Plane = reduce(np.maximum, alpha).reshape(picture.shape[1:])
        self._trust: Plane = trust[0].reshape(picture.shape[1:])

    def patch_near(self, place: complex, reach_px: float, radius_px: float) -> Patch | None:
        """Mean shift: move a round window to the centroid of α in it until it stays there.

        Where the background has the bob's colour nothing can be seen, so a disc of the given radius stands in.
        """
        x, y, stride = self.box.x, self.box.y, self.box.stride
        partly_blind = self._trust.min() < 0.9
        floor = FAINT + (SHADOWY - FAINT) * min(1, radius_px / AMPLE_RADIUS_PX) ** 2
        for _ in range(MOST_ROUNDS):
            squared = np.square(x - place.real) + np.square(y - place.imag)[:, None]
            alpha = self.alpha * (squared < reach_px**2)
            peak = min(float(alpha.max()), 1.0)
            if peak < LEAST_PEAK:
                return None
            if partly_blind:
                disc = _ramp(np.sqrt(squared), radius_px + stride / 2, radius_px - stride / 2)
                alpha += (1 - self._trust) * disc * peak
            weights = _ramp(alpha, floor * peak, (1 - floor) * peak)
            across, down = weights.sum(axis=0), weights.sum(axis=1)
            step = complex(across @ x, down @ y) / float(across.sum()) - place
            place += step
            if abs(step) < (SETTLED_PX if partly_blind else (reach_px - radius_px) / 3):
                break
        return Patch(place, float(alpha.sum()) * stride**2)


def _ramp(values: Plane, low: float, high: float) -> Plane:
    """0 at `low`, 1 at `high`, and level beyond them."""
    ramp = values - low
    ramp *= 1 / (high - low)
    np.minimum(np.maximum(ramp, 0, out=ramp), 1, out=ramp)
    return ramp
