"""The still part of the view, and the blobs that differ from it.

The search needs the whole background, and takes the median of a few snapshots. Following needs only what is behind
the bob's path, and keeps a running average of that.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pendweb.records import Pixels
from pendweb.vision.frames import (
    Box,
    Plane,
    Planes,
    StabilisedFrame,
    as_bytes,
    blurred,
    colour_distance,
    median_picture,
    quantile,
)

MOST_BLOBS = 10
LEAST_CONTRAST = 7.0  # in grey levels: compression alone changes a picture by less
NOISE_MARGIN = 2.5
# An edge in the background never quite cancels, as if it had moved this far.
EDGE_SLIP_PX = 0.35
# Cutting at a share of the strongest change nearby parts a bob from its string and its soft shadow.
SHARE_OF_PEAK = 0.4
NEARBY = np.ones((11, 11), np.uint8)

SNAPSHOTS = 7
SNAPSHOT_GAP_S = 0.55
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2

UPDATE_GAP_S = 0.2
# In grey levels: a pixel that changes by less between two snapshots shows something at rest.
STILL_CHANGE = 12.0
LEARNING_RATE = 0.6


@dataclass(frozen=True)
class Blob:
    time_s: float
    place: complex
    extent_px: float  # a disc's radius, or a little over half a rod's length
    area_px2: float
    contrast: float
    colour: tuple[float, ...]
    stretch: complex = 0j  # its second moments: the square of its long direction, from 0 if round to 1 for a line

    @property
    def salience(self) -> float:
        """Contrast counts for more than size, since shadows are large and faint."""
        return float(self.contrast * self.area_px2**0.2)


class BackgroundSubtractor:
    """Finds what differs from one fixed background."""

    def __init__(self, planes: Planes) -> None:
        self._planes = planes
        slope = np.zeros(planes.shape[1:], np.float32)
        slope[1:-1] = colour_distance(planes[:, 2:], planes[:, :-2])
        slope[:, 1:-1] += colour_distance(planes[:, :, 2:], planes[:, :, :-2])
        self._slip = blurred(slope, 3) * (EDGE_SLIP_PX / 2)

    def change(self, picture: Planes) -> tuple[Plane, float]:
        """How far each pixel is from the background, and the least change that is more than noise."""
        change = blurred(colour_distance(picture, self._planes), 3)
        threshold = max(LEAST_CONTRAST, NOISE_MARGIN * quantile(change[::8, ::8], 0.5))
        change -= self._slip
        return change, threshold

    def blobs(self, picture: Planes, time_s: float) -> list[Blob]:
        """The most salient first."""
        change, threshold = self.change(picture)
        rows, columns = (np.flatnonzero(change.max(axis=axis) > threshold) for axis in (1, 0))
        if not len(rows):
            return []
        # Before a still room, all that changes is in a small part of the picture.
        box = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
        change = np.ascontiguousarray(box.of(change))
        levels = np.minimum(np.maximum(change, 0), 255).astype(np.uint8)
        mask = (change > threshold) & (levels > np.float32(SHARE_OF_PEAK) * cv2.dilate(levels, NEARBY))
        return _blobs_in(mask.view(np.uint8), change, picture, box, time_s)


def _blobs_in(mask: Pixels, change: Plane, picture: Planes, box: Box, time_s: float) -> list[Blob]:
    """Connected components, each with its centroid and size from its image moments."""
    _, labels = cv2.connectedComponents(mask)
    where = np.flatnonzero(mask.view(np.bool_))
    label, weight = labels.ravel()[where].astype(np.intp) - 1, change.ravel()[where].astype(np.float64)
    y, x = np.divmod(where, mask.shape[1])
    y, x = y + box.top, x + box.left
    area, total = np.bincount(label), np.bincount(label, weight)
    x0, y0, xx, xy, yy, contrast, *colour = (
        np.bincount(label, weight * values) / total for values in (x, y, x * x, x * y, y * y, weight, *picture[:, y, x])
    )
    xx, xy, yy = xx - x0 * x0, xy - x0 * y0, yy - y0 * y0
    extent = np.sqrt(2 * (xx + yy + np.hypot(xx - yy, 2 * xy)) + 1)
    stretch = np.array([xx - yy, 2 * xy]) / (xx + yy + 0.5)
    rows = np.array([x0, y0, extent, area, contrast, *colour, *stretch]).T[np.argsort(-contrast * area**0.2)]
    return [
        Blob(time_s, complex(*row[:2]), row[2], row[3], row[4], tuple(row[5:8]), complex(*row[8:]))
        for row in rows[:MOST_BLOBS].tolist()
    ]


class MedianBackground:
    """The background of a whole view, learnt as the frames come, and the blobs that move before it."""

    def __init__(self, earlier: Sequence[StabilisedFrame]) -> None:
        """Earlier frames give it a background to start from."""
        self._snapshots: deque[Pixels] = deque(maxlen=SNAPSHOTS)
        self._snapshot_count = 0
        self._snapshot_due_s = -math.inf
        self._subtractor: BackgroundSubtractor | None = None
        for frame in earlier:
            if frame.time_s >= max(self._snapshot_due_s, earlier[-1].time_s - SNAPSHOTS * SNAPSHOT_GAP_S):
                self._take_snapshot(frame.stabilised(), frame.time_s)

    def blobs(self, frame: StabilisedFrame) -> list[Blob]:
        """The most salient first."""
        picture = frame.stabilised()
        if frame.time_s >= self._snapshot_due_s:
            self._take_snapshot(picture, frame.time_s)
        self._subtractor = self._subtractor or BackgroundSubtractor(median_picture(self._snapshots))
        return self._subtractor.blobs(picture, frame.time_s)

    def _take_snapshot(self, picture: Planes, time_s: float) -> None:
        """At uneven times, so that no period can put the bob in the same place in all of them."""
        self._snapshots.append(as_bytes(picture))
        self._snapshot_count += 1
        haste = min(1, self._snapshot_count / SNAPSHOTS)
        self._snapshot_due_s = time_s + SNAPSHOT_GAP_S * haste * (0.5 + self._snapshot_count * GOLDEN_RATIO % 1)
        if len(self._snapshots) % 2:
            self._subtractor = None


class _Snapshot(NamedTuple):
    time_s: float
    box: Box
    picture: Planes
    clear: NDArray[np.bool_]  # of the bob


class RunningBackground:
    """What is behind a bob's path, kept up to date as hands come and go and the light changes."""

    def __init__(self, planes: Planes) -> None:
        self.planes = planes.copy()
        self._snapshot: _Snapshot | None = None

    def is_due(self, time_s: float) -> bool:
        return self._snapshot is None or abs(time_s - self._snapshot.time_s) >= UPDATE_GAP_S

    def refresh(self, frame: StabilisedFrame, box: Box, bob: complex, reach_px: float) -> None:
        """Whatever in the box has stayed as it was since the last snapshot is background, but for the bob itself."""
        picture = frame.stabilised(box)
        clear = box.distances_from(bob) > reach_px
        if self._snapshot and self._snapshot.box == box:
            change = picture - self._snapshot.picture
            change *= change
            still = clear & self._snapshot.clear & (change[0] + change[1] + change[2] < STILL_CHANGE**2)
            behind = box.of(self.planes)
            np.subtract(picture, behind, out=change)
            change *= still * np.float32(LEARNING_RATE)
            behind += change
        self._snapshot = _Snapshot(frame.time_s, box, picture, clear)
