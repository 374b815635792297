"""Finding what swings: blobs are linked into trails, and each trail is tested for a pendulum's rhythm."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from pendweb.records import Pixels
from pendweb.vision.blobs import Background, Blob
from pendweb.vision.rhythm import FEWEST_POINTS, Rhythm, find_rhythm
from pendweb.vision.shots import Shot, as_bytes, median_picture

SNAPSHOTS = 7
SNAPSHOT_GAP_S = 0.55
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
# Faster frames would add cost and no news.
SHORTEST_STEP_S = 0.028
# Each is a little over one swing of the slowest pendulum that it can find.
SPANS_S = (19.0, 11.5, 7.0, 4.3, 2.7, 1.6)
# Lenient: a bob that never clears its own width leaves only crescents, which hop. Following it is the real test.
LEAST_EXPLAINED = 0.75
LONGEST_ABSENCE_S = 2.0
MOST_TRAILS = 24
MOST_LINK_COST = 3.5


@dataclass(frozen=True)
class Candidate:
    """Something that seems to swing."""

    rhythm: Rhythm
    blobs: Sequence[Blob]

    @property
    def extent_px(self) -> float:
        return median(blob.extent_px for blob in self.blobs)

    @property
    def merit(self) -> float:
        return median(blob.salience for blob in self.blobs) * self.rhythm.explained

    def distance_to(self, place: complex) -> float:
        return min(abs(blob.place - place) for blob in self.blobs)


class Trail:
    """Blobs of successive pictures that seem to be one thing."""

    def __init__(self, blob: Blob) -> None:
        self.blobs = deque([blob])
        self._velocity = 0j
        self._colour, self._log_area = blob.colour, math.log(blob.area_px2)

    def cost(self, blob: Blob, picture_px: float) -> float:
        """How unlike the next of this trail a blob is, in place, size and colour."""
        last = self.blobs[-1]
        gap_s = blob.time_s - last.time_s
        expected = last.place + self._velocity * min(gap_s, 0.1)
        leeway = last.extent_px + picture_px * min(gap_s, 0.15) + abs(expected - last.place) / 2
        return (
            abs(blob.place - expected) / leeway
            + abs(math.log(blob.area_px2) - self._log_area) / 1.5
            + math.dist(blob.colour, self._colour) / (10 + max(blob.contrast, last.contrast) / 2)
            + min(gap_s, 0.5)
            + 1 / len(self.blobs)
        )

    def extend(self, blob: Blob) -> None:
        last = self.blobs[-1]
        self._velocity = (blob.place - last.place) / (blob.time_s - last.time_s)
        rate = max(0.15, 1 / (len(self.blobs) + 1))
        self._colour = tuple(old + rate * (new - old) for old, new in zip(self._colour, blob.colour, strict=True))
        self._log_area += rate * (math.log(blob.area_px2) - self._log_area)
        self.blobs.append(blob)
        while blob.time_s - self.blobs[0].time_s > SPANS_S[0]:
            self.blobs.popleft()

    def candidate(self) -> Candidate | None:
        """The longest recent part that swings."""
        time_s = np.array([blob.time_s for blob in self.blobs])
        places = np.array([blob.place for blob in self.blobs])
        if time_s[-1] - time_s[0] < 0.9 * SPANS_S[-1]:
            return None
        for first in sorted(set(np.searchsorted(time_s, time_s[-1] - np.array(SPANS_S)).tolist())):
            if rhythm := find_rhythm(time_s[first:], places[first:], LEAST_EXPLAINED):
                return Candidate(rhythm, list(self.blobs)[first:])
        return None


class Search:
    def __init__(self, earlier: Sequence[Shot] = ()) -> None:
        """Earlier shots give it a background to start from."""
        self._snapshots: deque[Pixels] = deque(maxlen=SNAPSHOTS)
        self._snapshot_count = 0
        self._snapshot_due_s = self._seen_s = -math.inf
        self._background: Background | None = None
        self._trails: list[Trail] = []
        for shot in earlier:
            if shot.time_s >= max(self._snapshot_due_s, earlier[-1].time_s - SNAPSHOTS * SNAPSHOT_GAP_S):
                self._take_snapshot(shot)

    def look(self, shot: Shot) -> None:
        if shot.time_s - self._seen_s < SHORTEST_STEP_S:
            return
        self._seen_s = shot.time_s
        if shot.time_s >= self._snapshot_due_s:
            self._take_snapshot(shot)
        self._background = self._background or Background(median_picture(self._snapshots))
        self._link(self._background.blobs(shot.steadied(), shot.time_s), max(shot.size))

    def candidates(self) -> list[Candidate]:
        """The likeliest bob first."""
        fresh = (trail for trail in self._trails if self._seen_s - trail.blobs[-1].time_s < 0.3)
        found = (trail.candidate() for trail in fresh if len(trail.blobs) >= FEWEST_POINTS)
        return sorted(filter(None, found), key=lambda candidate: -candidate.merit)

    def _take_snapshot(self, shot: Shot) -> None:
        """At uneven times, so that no period can put the bob in the same place in all of them."""
        self._snapshots.append(as_bytes(shot.steadied()))
        self._snapshot_count += 1
        haste = min(1, self._snapshot_count / SNAPSHOTS)
        self._snapshot_due_s = shot.time_s + SNAPSHOT_GAP_S * haste * (0.5 + self._snapshot_count * GOLDEN_RATIO % 1)
        if len(self._snapshots) % 2:
            self._background = None

    def _link(self, blobs: list[Blob], picture_px: float) -> None:
        """The cheapest pairs first; a blob that is left over starts a trail."""
        costs = sorted(
            (trail.cost(blob, picture_px), trail_index, blob_index)
            for trail_index, trail in enumerate(self._trails)
            for blob_index, blob in enumerate(blobs)
        )
        free_trails, free_blobs = dict(enumerate(self._trails)), dict(enumerate(blobs))
        for cost, trail_index, blob_index in costs:
            if cost < MOST_LINK_COST and trail_index in free_trails and blob_index in free_blobs:
                free_trails.pop(trail_index).extend(free_blobs.pop(blob_index))
        self._trails += map(Trail, free_blobs.values())
        self._trails = sorted(filter(self._patience_left_s, self._trails), key=self._patience_left_s)[-MOST_TRAILS:]

    def _patience_left_s(self, trail: Trail) -> float:
        """A trail is waited for about as long as it has lasted."""
        patience_s = min(LONGEST_ABSENCE_S, 0.1 + 0.06 * len(trail.blobs))
        return max(0, trail.blobs[-1].time_s + patience_s - self._seen_s)
