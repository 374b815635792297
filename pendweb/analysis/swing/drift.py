"""What changes much more slowly than the swing: the place of rest, and what is left of a camera's wandering."""

import math

import numpy as np

from pendweb.analysis.swing.samples import Indices
from pendweb.records import Floats

# Sparse points are pooled over several swings, or the drift would take up all that they say.
LEAST_POINTS_PER_BLOCK = 8


class Drift:
    """Joins the means of successive swings by straight lines. Values run along their last axis."""

    def __init__(self, time_s: Floats, period_s: float) -> None:
        elapsed_s = time_s - time_s[0]
        swings_per_block = math.ceil(LEAST_POINTS_PER_BLOCK * elapsed_s[-1] / period_s / len(time_s))
        blocks = max(1, int(elapsed_s[-1] / period_s / swings_per_block))
        block = np.minimum(np.floor(elapsed_s / elapsed_s[-1] * blocks), blocks - 1)
        self._starts = np.flatnonzero(np.diff(block, prepend=-1))
        self._counts = np.diff(self._starts, append=len(time_s))
        self._centres_s = np.add.reduceat(time_s, self._starts) / self._counts
        self.knots = len(self._starts)
        self._own_place = self._place(time_s)

    def removed_from(self, values: Floats) -> Floats:
        return values - self._joined(values, *self._own_place)

    def of(self, values: Floats, time_s: Floats) -> Floats:
        """The drift of the values at other times. Beyond their ends it stays where it was."""
        return self._joined(values, *self._place(time_s))

    def _place(self, time_s: Floats) -> tuple[Indices, Floats]:
        place = np.interp(time_s, self._centres_s, np.arange(len(self._centres_s), dtype=np.float64))
        return place.astype(np.int64), place % 1

    def _joined(self, values: Floats, block: Indices, share: Floats) -> Floats:
        means = np.add.reduceat(values, self._starts, axis=-1) / self._counts
        slopes = np.diff(means, append=means[..., -1:])
        return np.asarray(means.take(block, axis=-1) + share * slopes.take(block, axis=-1))
