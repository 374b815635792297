"""The still part of a whole view, learnt as the frames come, and the blobs that move before it."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Pixels
from pendweb.vision.blobs import Background, Blob, find_blobs
from pendweb.vision.shots import Plane, Planes, Shot, as_bytes, median_picture

SNAPSHOTS = 7
SNAPSHOT_GAP_S = 0.55
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
# What stays changed for this long has come to rest, as where a hand has been. A median takes seconds to learn that.
RESTING_S = 0.7
RESTING_CHECK_S = 0.15


class Scenery:
    def __init__(self, earlier: Sequence[Shot]) -> None:
        """Earlier shots give it a background to start from."""
        self._snapshots: deque[Pixels] = deque(maxlen=SNAPSHOTS)
        self._snapshot_count = 0
        self._snapshot_due_s = -math.inf
        self._background: Background | None = None
        self._checked_s = -math.inf
        self._changed_for_s: Plane | np.float32 = np.float32(0)
        self._stayed_changed: NDArray[np.bool_] | np.bool_ = np.True_  # since the last check
        for shot in earlier:
            if shot.time_s >= max(self._snapshot_due_s, earlier[-1].time_s - SNAPSHOTS * SNAPSHOT_GAP_S):
                self._take_snapshot(shot.steadied(), shot.time_s)

    def blobs(self, shot: Shot) -> list[Blob]:
        """The most salient first."""
        picture = shot.steadied()
        if shot.time_s >= self._snapshot_due_s:
            self._take_snapshot(picture, shot.time_s)
        self._background = self._background or Background(median_picture(self._snapshots))
        change, threshold = self._background.change(picture)
        changed = change > threshold
        self._stayed_changed = changed & self._stayed_changed
        if shot.time_s >= self._checked_s + RESTING_CHECK_S:
            self._absorb_what_rests(self._background, picture, shot.time_s)
        return find_blobs(picture, change, changed, shot.time_s)

    def _take_snapshot(self, picture: Planes, time_s: float) -> None:
        """At uneven times, so that no period can put the bob in the same place in all of them."""
        self._snapshots.append(as_bytes(picture))
        self._snapshot_count += 1
        haste = min(1, self._snapshot_count / SNAPSHOTS)
        self._snapshot_due_s = time_s + SNAPSHOT_GAP_S * haste * (0.5 + self._snapshot_count * GOLDEN_RATIO % 1)
        if len(self._snapshots) % 2:
            self._background = None

    def _absorb_what_rests(self, background: Background, picture: Planes, time_s: float) -> None:
        step_s = np.float32(min(time_s - self._checked_s, RESTING_S / 2))
        self._changed_for_s = (self._changed_for_s + step_s) * self._stayed_changed
        resting = np.flatnonzero(self._changed_for_s > RESTING_S)
        colours = as_bytes(picture.reshape(3, -1)[:, resting])
        background.planes.reshape(3, -1)[:, resting] = colours
        for snapshot in self._snapshots:
            snapshot.reshape(3, -1)[:, resting] = colours
        self._checked_s, self._stayed_changed = time_s, np.True_
