"""A quick fit of the bob's path, as if the camera were square on."""

import cmath
import math

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.camera import Camera
from pendweb.analysis.swing.samples import Indices, median, robust_deviation
from pendweb.records import Floats

# The first circle goes through one typical point of each part of the path, so that neither strays nor a bob that
# was held still for long can bend it.
PARTS = 16
NEAR_DEVIATIONS = 4.0
TRIMMING_ROUNDS = 3
# A path that hardly bends is taken for the arc of a swing of about a degree.
FLATTEST_ARC_RAD = 0.02
# The arc is taken to hang downward unless it bends the other way as clearly as a swing of this width does.
CLEAR_ARC_RAD = 0.1


def square_view(places: Floats, rest: complex | None = None) -> Camera:
    """From rows of x and y. Unless the place of rest is given, it is the middle of the path."""
    middle = complex(*median(places))
    offsets = places[0] + 1j * places[1] - middle
    # Squares of directions have no sign, so the two ends of the path agree.
    heading = cmath.exp(0.5j * cmath.phase(complex(np.sum(offsets * offsets / (np.abs(offsets) + 1e-300)))))
    x, y = (offsets / heading).real, (offsets / heading).imag
    # The circle y = a + b·x + c·(x² + y²) stays well behaved when the arc is nearly straight.
    design = np.column_stack([np.ones_like(x), x, x**2 + y**2])
    near = typical = _typical_points(x, y)
    for _ in range(TRIMMING_ROUNDS):
        errors = np.abs(design @ fit_linear(design[near], y[near]).parameters - y)
        limit = NEAR_DEVIATIONS * max(robust_deviation(errors), robust_deviation(errors[typical]))
        near = np.flatnonzero(errors <= limit)
    a, b, c = fit_linear(design[near], y[near]).parameters.tolist()
    x, y, width = x[near], y[near], float(np.ptp(x[near])) or 1.0
    c = c if c * width > CLEAR_ARC_RAD else min(c, -FLATTEST_ARC_RAD / width)
    pivot = complex(-b, 1) / (2 * c)
    length_px = math.sqrt(abs(abs(pivot) ** 2 - a / c))
    lowest = complex(np.mean(x + 1j * y)) if rest is None else (rest - middle) / heading
    down = cmath.exp(1j * cmath.phase(lowest - pivot))
    rest_px = middle + heading * (pivot + length_px * down)
    return Camera(rest_px, length_px, rest_px, 0.0, length_px, cmath.phase(heading * down / 1j))


def _typical_points(x: Floats, y: Floats) -> Indices:
    """The point of median y in each part along x that holds more than a stray or two."""
    part = np.floor((x - x.min()) / (float(np.ptp(x)) or 1) * (PARTS - 1e-9)).astype(np.intp)
    counts = np.bincount(part)
    middles = np.cumsum(counts) - counts + counts // 2
    busy = np.sort(counts)[-3:][0]  # a bob that is held fills a part or two far more
    return np.asarray(np.lexsort((y, part))[middles[counts > busy / 4]], dtype=np.int64)
