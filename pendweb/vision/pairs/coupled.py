"""The tracker of coupled pendulums: the strongest thing that swings tells at what height to look for two bobs."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pendweb.dynamics.markers import FEWEST_POSITIONS, bob_angles
from pendweb.records import AnglePair, Refusal
from pendweb.vision.lock import Lock
from pendweb.vision.pairs.strip import Strip, locked
from pendweb.vision.pairs.tracker import PairTracker
from pendweb.vision.search import Search
from pendweb.vision.shots import Shot

SEARCH_REVIEW_S, PAIR_REVIEW_S = 0.7, 2.5
CLEARLY_BETTER = 1.3
# The strip reaches this far above and below a bob: in half its widths, in its amplitudes, and in picture heights.
STRIP_HALF_WIDTHS, STRIP_AMPLITUDES, STRIP_SHARE = 2.0, 0.3, 0.05
TAPPED_STRIP_SHARE = 0.17


class CoupledTracker(PairTracker):
    """Finds both bobs by itself. Failing that, it takes a tap on each. The first angle is the left bob's."""

    _failure = Refusal("coupled-not-found")

    def angles(self) -> AnglePair:
        time_s, bobs = self._logbooks[0].time_s.copy(), [logbook.places for logbook in self._logbooks]
        if np.isfinite(bobs[0]).sum() < FEWEST_POSITIONS:
            return AnglePair(time_s, np.full(len(time_s), np.nan), np.full(len(time_s), np.nan))
        return bob_angles(time_s, bobs)

    def _start_search(self) -> None:
        super()._start_search()
        self._anywhere = Search()
        self._strip: Strip | None = None
        self._pair: tuple[Lock, Lock] | None = None
        self._best_merit = 0.0
        self._review_s = -math.inf

    def _is_settled(self, now_s: float) -> bool:
        """A bob's looks are known for sure only once it has swung clear of its own place."""
        locks = self._pair or ()
        return bool(locks) and all(lock.rhythm.amplitude_px > 2 * lock.follower.looks.radius_px for lock in locks)

    def _search(self, shot: Shot) -> None:
        if not (self._taps_px or self._pair):
            self._anywhere.look(shot)
        if self._strip:
            self._strip.look(shot)
        if shot.time_s >= self._review_s:
            self._review()
            self._review_s = shot.time_s + (PAIR_REVIEW_S if self._pair else SEARCH_REVIEW_S)

    def _search_a_last_time(self) -> Iterator[None]:
        yield
        if self._memory.shots and not self._is_settled(self._memory.shots[-1].time_s):
            self._review()

    def _review(self) -> None:
        shots = self._memory.shots
        if taps := self._tapped_places(shots[-1]):
            reach_px = TAPPED_STRIP_SHARE * shots[-1].size[1] + abs(taps[0].imag - taps[1].imag) / 2
            self._strip = self._strip or Strip((taps[0].imag + taps[1].imag) / 2, reach_px, shots)
        elif self._pair is None:
            self._choose_strip(shots)
        if self._strip and (pair := self._strip.pair(taps)) and not self._is_followed(pair):
            self._pair = pair
            self._go_back(partial(self._follow_bobs, self._strip, pair))

    def _is_followed(self, pair: tuple[Lock, Lock]) -> bool:
        return self._pair is not None and set(map(id, pair)) == set(map(id, self._pair))

    def _choose_strip(self, shots: Sequence[Shot]) -> None:
        candidate = next(iter(self._anywhere.candidates()), None)
        if candidate and candidate.merit > CLEARLY_BETTER * self._best_merit and (lock := locked(candidate, shots)):
            self._best_merit = candidate.merit
            if not (self._strip and self._strip.holds(lock)):
                around_px = STRIP_HALF_WIDTHS * lock.follower.looks.half_width_px + STRIP_SHARE * shots[-1].size[1]
                reach_px = around_px + STRIP_AMPLITUDES * lock.rhythm.amplitude_px
                self._strip = Strip(lock.rhythm.centre.imag, reach_px, shots)

    def _follow_bobs(self, strip: Strip, pair: tuple[Lock, Lock], shot: Shot) -> None:
        self._note(shot, strip.bobs_in(shot, pair[0].follower, pair[1].follower) or (None, None))
