"""The tracker of coupled pendulums: two bobs side by side that swing with nearly one period."""

import math
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from pendweb.dynamics.markers import FEWEST_POSITIONS, bob_angles
from pendweb.records import AnglePair, Floats, Refusal
from pendweb.vision.lock import Lock
from pendweb.vision.pairs.tracker import PairTracker
from pendweb.vision.search import Candidate, Search
from pendweb.vision.shots import Shot

REVIEW_S = 0.3
# Beside the first bob, its partner has a period and a contrast within these factors. Its shadow is fainter.
MOST_PERIOD_RATIO = 1.4
MOST_CONTRAST_RATIO = 2.0


class CoupledTracker(PairTracker):
    """Finds both bobs by itself. Failing that, it takes a tap on each. The first angle is the left bob's."""

    def finish(self) -> Generator[None, None, AnglePair]:
        yield
        if self._memory.shots and not self._locks:
            self._review()
        angles = self.angles()
        if not np.isfinite(angles.angle1_rad + angles.angle2_rad).any():
            raise Refusal("coupled-not-found")
        return angles

    def _start_search(self) -> None:
        self._locks: list[Lock] = []
        self._search = Search(self._memory.shots)
        self._review_s = -math.inf
        for shot in self._memory.shots:
            self._search.look(shot)

    def _look(self, shot: Shot) -> None:
        if self._locks:
            self._follow(shot)
            return
        self._search.look(shot)
        if shot.time_s >= self._review_s:
            self._review_s = shot.time_s + REVIEW_S
            self._review()

    def _review(self) -> None:
        shots = self._memory.shots
        for pair in _likely_pairs(self._search.candidates(), self._tapped_places(shots[-1])):
            locks = [lock for candidate in pair if (lock := Lock.attempt(candidate, shots))]
            if len(locks) == 2 and not locks[0].is_at(pair[1], locks[0].rhythm):
                self._locks = sorted(locks, key=lambda lock: lock.rhythm.centre.real)
                for lock in locks:
                    lock.follower.forget_motion()
                for shot in shots:
                    self._follow(shot)
            return

    def _follow(self, shot: Shot) -> None:
        """A follower that has lost its bob may find the twin. Then it is the one that has left its own side."""
        left, right = (lock.follower.follow(shot) for lock in self._locks)
        if left is not None and right is not None and right.real - left.real < self._locks[0].follower.looks.radius_px:
            left = right = None
            for lock in self._locks:
                lock.follower.forget_motion()
        for logbook, place in zip(self._logbooks, (left, right), strict=True):
            logbook.note(shot.number, place)

    def _angles_rad(self) -> tuple[Floats, Floats]:
        bobs = [logbook.places for logbook in self._logbooks]
        if min(np.isfinite(bob).sum() for bob in bobs) < FEWEST_POSITIONS:
            return np.full(len(bobs[0]), np.nan), np.full(len(bobs[0]), np.nan)
        return bob_angles(bobs)


def _likely_pairs(candidates: Sequence[Candidate], taps: Sequence[complex]) -> Iterator[tuple[Candidate, Candidate]]:
    if taps and len(candidates) > 1:
        first, second = (
            min(candidates, key=lambda each: abs(each.rhythm.centre.real - tap.real) + each.distance_to(tap))
            for tap in taps
        )
        if first is not second:
            yield first, second
        return
    for index, first in enumerate(candidates):
        yield from ((first, second) for second in candidates[index + 1 :] if _are_partners(first, second))


def _are_partners(first: Candidate, second: Candidate) -> bool:
    apart = first.rhythm.centre - second.rhythm.centre
    periods = sorted(each.rhythm.period_s for each in (first, second))
    contrasts = sorted(float(np.median([blob.contrast for blob in each.blobs])) for each in (first, second))
    return (
        abs(apart.real) > max(2 * abs(apart.imag), first.extent_px + second.extent_px)
        and periods[1] < MOST_PERIOD_RATIO * periods[0]
        and contrasts[1] < MOST_CONTRAST_RATIO * contrasts[0]
    )
