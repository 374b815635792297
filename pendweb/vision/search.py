"""Search: blobs are linked into trails, and each trail is tested for an oscillation."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.vision.background import Blob, MedianBackground
from pendweb.vision.frames import StabilisedFrame
from pendweb.vision.oscillation import CYCLES, FEWEST_POINTS, LAST_RESORT_CYCLES, Oscillation, fit_oscillation

# Faster frames would add cost and no news.
SHORTEST_STEP_S = 0.028
# Enough to find a swing, and the frames between are followed once it is found.
LATE_STEP_S = 0.06
# Each is a little over one swing of the slowest pendulum that it can find.
SPANS_S = (19.0, 11.5, 7.0, 4.3, 2.7, 1.6)
# Lenient: a bob that never clears its own width leaves only crescents, which hop. Following it is the real test.
LEAST_EXPLAINED = 0.75
LONGEST_ABSENCE_S = 3.0
MOST_TRAILS = 24
LEAST_AREA_SHARE = 0.25
MOST_LINK_COST, ABSENCE_COST = 3.5, 1.5
# The correlation of two waves a tenth of a swing apart.
IN_STEP = 0.8


@dataclass(frozen=True)
class Candidate:
    """Something that seems to swing."""

    oscillation: Oscillation
    blobs: Sequence[Blob]

    @cached_property
    def extent_px(self) -> float:
        return median(blob.extent_px for blob in self.blobs)

    @cached_property
    def merit(self) -> float:
        return median(blob.salience for blob in self.blobs) * self.oscillation.explained * self.oscillation.width_bonus

    @property
    def hops(self) -> bool:
        """Whether it is rather two things far apart, linked by mistake."""
        return self.oscillation.hops and self.oscillation.amplitude_px > 1.5 * self.extent_px

    def distance_to(self, place: complex) -> float:
        return min(abs(blob.place - place) for blob in self.blobs)

    def moves_with(self, time_s: Floats, places: Complexes) -> bool:
        """Whether it goes the same way as that path at the same times, as a shadow or a string does."""
        if len(time_s) < FEWEST_POINTS:
            return True
        own = self.oscillation.along(np.array([blob.place for blob in self.blobs]))
        other = np.interp([blob.time_s for blob in self.blobs], time_s, self.oscillation.along(places))
        own, other = own - own.mean(), other - other.mean()
        return bool(own @ other >= IN_STEP * math.sqrt((own @ own) * (other @ other)))


class Trail:
    """Blobs of successive pictures that seem to be one thing."""

    def __init__(self, blob: Blob) -> None:
        self.blobs = deque([blob])
        self.travel_px = 0.0  # the furthest that it has been from its start
        self._velocity = 0j
        self._colour, self._log_area = blob.colour, math.log(blob.area_px2)

    def expectation(self, time_s: float, picture_px: float) -> tuple[float, ...]:
        """Of its next blob: x, y, the leeway around them, the cost of any link, contrast, log of area, and colour."""
        last = self.blobs[-1]
        gap_s = time_s - last.time_s
        step = self._velocity * min(gap_s, 0.1)
        # Once its speed is known a thing gets little leeway beyond that, or twins side by side would swap trails.
        unknown_px = picture_px * min(gap_s, 0.022 + 0.12 / len(self.blobs))
        place, leeway = last.place + step, last.extent_px + unknown_px + abs(self._velocity) * min(gap_s, 0.4) / 2
        # After an absence its place says little, so it must look the more alike.
        base_cost = min(3 * gap_s, ABSENCE_COST) + 1 / len(self.blobs)
        return place.real, place.imag, leeway, base_cost, last.contrast, self._log_area, *self._colour

    def extend(self, blob: Blob) -> None:
        last = self.blobs[-1]
        self._velocity = (blob.place - last.place) / (blob.time_s - last.time_s)
        rate = max(0.15, 1 / (len(self.blobs) + 1))
        self._colour = tuple(old + rate * (new - old) for old, new in zip(self._colour, blob.colour, strict=True))
        self._log_area += rate * (math.log(blob.area_px2) - self._log_area)
        self.blobs.append(blob)
        self.travel_px = max(self.travel_px, abs(blob.place - self.blobs[0].place))
        while blob.time_s - self.blobs[0].time_s > SPANS_S[0]:
            self.blobs.popleft()

    def worth(self, now_s: float, picture_px: float) -> float:
        """Of keeping it. It is waited for as long as it has lasted, and longer if it was crossing the picture."""
        earned_s = 0.1 + 0.06 * len(self.blobs) + LONGEST_ABSENCE_S * self.travel_px / picture_px
        left_s = self.blobs[-1].time_s + min(earned_s, LONGEST_ABSENCE_S) - now_s
        return math.sqrt(max(left_s, 0)) * self.blobs[-1].salience

    @property
    def duration_s(self) -> float:
        return self.blobs[-1].time_s - self.blobs[0].time_s

    @property
    def boldness(self) -> float:
        return self.travel_px * self.blobs[-1].salience * min(len(self.blobs), FEWEST_POINTS)

    def candidate(self, cycles: Floats) -> Candidate | None:
        """The recent part that swings most convincingly. What is mostly hidden has a wrong place, and is left out."""
        least_area_px2 = LEAST_AREA_SHARE * median(blob.area_px2 for blob in self.blobs)
        blobs = [blob for blob in self.blobs if blob.area_px2 > least_area_px2]
        time_s, places = np.array([blob.time_s for blob in blobs]), np.array([blob.place for blob in blobs])
        candidates = []
        for first in sorted(set(np.searchsorted(time_s, time_s[-1] - np.array(SPANS_S)).tolist())):
            if oscillation := fit_oscillation(time_s[first:], places[first:], LEAST_EXPLAINED, cycles):
                candidates.append(Candidate(oscillation, blobs[first:]))
        return max(
            (each for each in candidates if not each.hops), key=lambda each: each.oscillation.evidence, default=None
        )


class Search:
    def __init__(self, earlier: Sequence[StabilisedFrame] = ()) -> None:
        """Earlier frames give it a background to start from."""
        self._background = MedianBackground(earlier)
        self._seen_s = -math.inf
        self._trails: list[Trail] = []
        self._boldest: tuple[float, Trail] | None = None

    def feed(self, frame: StabilisedFrame, is_late: bool = False) -> None:
        if frame.time_s - self._seen_s >= (LATE_STEP_S if is_late else SHORTEST_STEP_S):
            self._seen_s = frame.time_s
            self._link(self._background.blobs(frame), max(frame.size))

    def candidates(self) -> list[Candidate]:
        """The likeliest bob first."""
        fresh = (trail for trail in self._trails if self._seen_s - trail.blobs[-1].time_s < 0.3)
        return _ranked(trail.candidate(CYCLES) for trail in fresh if trail.duration_s >= 0.9 * SPANS_S[-1])

    def last_resorts(self) -> list[Candidate]:
        """The same when no more frames will come: however brief, and even if no longer seen."""
        return _ranked(trail.candidate(LAST_RESORT_CYCLES) for trail in self._trails)

    @property
    def boldest_path(self) -> Complexes:
        """Of the thing that has moved most plainly, whether it swings or not."""
        return np.array([blob.place for blob in self._boldest[1].blobs] if self._boldest else [], np.complex128)

    def _link(self, blobs: list[Blob], picture_px: float) -> None:
        """Greedy nearest-neighbour linking: the cheapest pairs first. A blob that is left over starts a trail."""
        free_trails, free_blobs = dict(enumerate(self._trails)), dict(enumerate(blobs))
        if free_trails and free_blobs:
            costs = _link_costs(self._trails, blobs, picture_px).ravel()
            for pair in np.argsort(costs, kind="stable")[: np.count_nonzero(costs < MOST_LINK_COST)].tolist():
                trail_index, blob_index = divmod(pair, len(blobs))
                if trail_index in free_trails and blob_index in free_blobs:
                    free_trails.pop(trail_index).extend(free_blobs.pop(blob_index))
        self._trails += map(Trail, free_blobs.values())
        worths = {trail: trail.worth(self._seen_s, picture_px) for trail in self._trails}
        self._trails = sorted(filter(worths.get, worths), key=worths.__getitem__)[-MOST_TRAILS:]
        for trail in self._trails:
            if trail.boldness > (self._boldest[0] if self._boldest else 0):
                self._boldest = trail.boldness, trail


def _ranked(found: Iterable[Candidate | None]) -> list[Candidate]:
    return sorted(filter(None, found), key=lambda candidate: -candidate.merit)


def _link_costs(trails: Sequence[Trail], blobs: Sequence[Blob], picture_px: float) -> Floats:
    """How unlike the next of each trail (rows) each blob (columns) is, in place, size and colour."""
    expected = np.array([trail.expectation(blobs[0].time_s, picture_px) for trail in trails]).T[..., None]
    seen = np.array([(b.place.real, b.place.imag, b.contrast, math.log(b.area_px2), *b.colour) for b in blobs]).T
    x, y, leeway, base_cost, contrast, log_area = expected[:6]
    recolouring = np.sqrt(np.square(seen[4:, None] - expected[6:]).sum(axis=0))
    return np.asarray(
        np.hypot(seen[0] - x, seen[1] - y) / leeway
        + np.abs(seen[3] - log_area) / 1.5
        + recolouring / (10 + np.maximum(seen[2], contrast) / 2)
        + base_cost
    )
