"""The usable points of a track or a signal, in one form."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Floats, Mask, Signal, Track

Indices = NDArray[np.int64]

# A point that moved less than this share of both its neighbouring steps is a repeat of the frame before.
# At a turning point a bob can do the same, and losing that one point is harmless.
REPEAT_SHARE = 0.05
# A bob looks a little different in each part of its path: the string turns, and the blur and the background change.
BIAS_IN_BOB_RADII = 0.01
# This share of that bends the path, and the rest merely shifts or stretches it.
BENDING_IN_BIASES = 0.5
# Video compression does not bother to move a bob up by a fraction of a pixel, which flattens the arc. That is worst
# in an arc that rises by only a few pixels, where no frame differs enough from the last to put it right.
SHALLOW_FLATTENING_PX, SHALLOW_RISE_PX = 0.15, 3.0
DEVIATIONS_PER_MEDIAN = 1.4826
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, eq=False)
class SwingSamples:
    """Points in order of time. `values` has a row for x and one for y, or a single row for a signal."""

    rows: Indices  # where each point stands in the recording
    time_s: Floats
    values: Floats

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, which: slice | Mask | Indices) -> "SwingSamples":
        return SwingSamples(self.rows[which], self.time_s[which], np.ascontiguousarray(self.values[:, which]))

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.time_s[0]), float(self.time_s[-1])

    def between(self, start_s: float, end_s: float) -> "SwingSamples":
        return self[np.searchsorted(self.time_s, start_s) : np.searchsorted(self.time_s, end_s, side="right")]

    def thinned(self, most: int) -> "SwingSamples":
        """About so many points, picked in a pattern that cannot fall into step with a swing."""
        if len(self) <= most:
            return self
        keep = np.arange(len(self), dtype=np.float64) * GOLDEN_RATIO % 1 < most / len(self)
        keep[-1] = True
        return self[keep]


def values_of(recording: Track | Signal) -> Floats:
    return np.stack([recording.x_px, recording.y_px] if isinstance(recording, Track) else [recording.values])


def direction_of(values: Floats) -> Floats:
    """The unit vector along which rows of x and y spread most. It points to the right or up, whichever is nearer."""
    offsets = values - values.mean(axis=1, keepdims=True)
    direction = np.linalg.eigh(offsets @ offsets.T)[1][:, -1]
    return np.asarray(direction * math.copysign(1, direction[0] - direction[1:].sum()))


def tracker_bias_px(recording: Track | Signal) -> float:
    """How far off our tracker is in a way that follows the swing, which no scatter reveals. A table does not say."""
    return BIAS_IN_BOB_RADII * (recording.bob_radius_px or 0) if isinstance(recording, Track) else 0.0


def bending_px(track: Track) -> float:
    """By about how much our tracker's bias bends the path."""
    return BENDING_IN_BIASES * tracker_bias_px(track)


def flattening_px(track: Track, rise_px: float) -> float:
    """By about how much a film errs in the height of an arc whose ends rise so far. A table does not say."""
    if not track.bob_radius_px:
        return 0.0
    shallow_px = SHALLOW_FLATTENING_PX / math.hypot(1, rise_px / SHALLOW_RISE_PX)
    return math.hypot(bending_px(track), shallow_px)


def found_in(recording: Track | Signal) -> SwingSamples:
    values = values_of(recording)
    rows = np.flatnonzero(np.isfinite(recording.time_s) & np.isfinite(values).all(axis=0)).astype(np.int64)
    rows = rows[np.argsort(recording.time_s[rows], kind="stable")]
    return SwingSamples(rows, recording.time_s[rows], values[:, rows])


def without_repeats(samples: SwingSamples) -> SwingSamples:
    """A repeated frame shows an old position at a new time."""
    steps = np.abs(np.diff(samples.values)).sum(axis=0)
    is_repeat = np.zeros(len(samples), dtype=np.bool_)
    is_repeat[2:-1] = steps[1:-1] < REPEAT_SHARE * np.minimum(steps[:-2], steps[2:])
    return samples[~is_repeat]


def median(values: Floats) -> Floats:
    """Along the last axis, the upper one of two. NumPy's own would load its masked arrays."""
    middle = values.shape[-1] // 2
    return np.partition(values, middle, axis=-1)[..., middle]


def robust_deviation(residuals: Floats) -> Floats:
    """The standard deviation along the last axis, from the median absolute residual, so outliers do not move it."""
    return DEVIATIONS_PER_MEDIAN * median(np.abs(residuals))


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The start and the stop of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
