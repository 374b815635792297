"""The still part of a whole view, learnt as the frames come, and the blobs that move before it."""

import math
from collections import deque
from collections.abc import Sequence

from pendweb.records import Pixels
from pendweb.vision.blobs import Background, Blob
from pendweb.vision.shots import Planes, Shot, as_bytes, median_picture

SNAPSHOTS = 7
SNAPSHOT_GAP_S = 0.55
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


class Scenery:
    def __init__(self, earlier: Sequence[Shot]) -> None:
        """Earlier shots give it a background to start from."""
        self._snapshots: deque[Pixels] = deque(maxlen=SNAPSHOTS)
        self._snapshot_count = 0
        self._snapshot_due_s = -math.inf
        self._background: Background | None = None
        for shot in earlier:
            if shot.time_s >= max(self._snapshot_due_s, earlier[-1].time_s - SNAPSHOTS * SNAPSHOT_GAP_S):
                self._take_snapshot(shot.steadied(), shot.time_s)

    def blobs(self, shot: Shot) -> list[Blob]:
        """The most salient first."""
        picture = shot.steadied()
        if shot.time_s >= self._snapshot_due_s:
            self._take_snapshot(picture, shot.time_s)
        self._background = self._background or Background(median_picture(self._snapshots))
        return self._background.blobs(picture, shot.time_s)

    def _take_snapshot(self, picture: Planes, time_s: float) -> None:
        """At uneven times, so that no period can put the bob in the same place in all of them."""
        self._snapshots.append(as_bytes(picture))
        self._snapshot_count += 1
        haste = min(1, self._snapshot_count / SNAPSHOTS)
        self._snapshot_due_s = time_s + SNAPSHOT_GAP_S * haste * (0.5 + self._snapshot_count * GOLDEN_RATIO % 1)
        if len(self._snapshots) % 2:
            self._background = None
