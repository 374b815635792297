"""The tracker of coupled pendulums: the strongest thing that swings tells at what height to look for two bobs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import correlation

import numpy as np

from pendweb.dynamics.markers import FEWEST_POSITIONS, bob_angles
from pendweb.records import AnglePair, Caution
from pendweb.vision.appearance import Appearance, window_radius
from pendweb.vision.follow import Follower, Lock
from pendweb.vision.frames import Box, FrameBuffer, Pose, StabilisedFrame, as_bytes
from pendweb.vision.pairs.tracker import PairTracker
from pendweb.vision.search import Candidate, Search

# An attempt holds up the camera, so there are few of them and each looks at the latest swings only.
MOST_ATTEMPTS_A_REVIEW, ATTEMPT_PERIODS = 2, 3
MOST_LOCKS = 5
MOST_PERIOD_RATIO = 1.4
WIDER_SWING = 1.4
# How much fainter than a bob its partner may be. One that keeps step with it might be its shadow.
LEAST_MERIT_SHARE, LEAST_MERIT_SHARE_IN_STEP = 0.25, 0.6
IN_STEP_CORRELATION = 0.95
# How far from a bob's path a tap may be, as a share of the picture's width.
TAP_REACH = 0.08

SEARCH_REVIEW_S, PAIR_REVIEW_S = 0.7, 2.5
CLEARLY_BETTER = 1.3
# The strip reaches this far above and below a bob: in half its widths, in its amplitudes, and in picture heights.
STRIP_HALF_WIDTHS, STRIP_AMPLITUDES, STRIP_SHARE = 2.0, 0.3, 0.05
TAPPED_STRIP_SHARE = 0.17


class Strip:
    """The level strip of the picture in which two bobs swing. It leaves out their rods and the spring that joins them.

    Each bob is locked on to as a single one is, but in its own time, since one may rest while the other swings.
    """

    def __init__(self, middle_px: float, reach_px: float, frames: Sequence[StabilisedFrame]) -> None:
        width, height = frames[-1].size
        self._box = Box.around([1j * middle_px], reach_px, (width, height))._replace(left=0, right=width)
        self._buffer, self._locks = FrameBuffer(), list[Lock]()
        cut = [self._cut(frame) for frame in frames]
        self._search = Search(cut)
        for frame in cut:
            self._buffer.add(frame)
            self._search.feed(frame)

    def holds(self, lock: Lock) -> bool:
        """Whether that bob swings near the strip's middle."""
        return (
            abs(2 * lock.oscillation.centre.imag - self._box.top - self._box.bottom)
            < (self._box.bottom - self._box.top) / 2
        )

    def feed(self, frame: StabilisedFrame) -> None:
        self._buffer.add(self._cut(frame))
        self._search.feed(self._buffer.frames[-1])

    def pair(self, taps: Sequence[complex]) -> tuple[Lock, Lock] | None:
        """The two tapped bobs, or else the strongest one and its likeliest partner, once both are known."""
        fresh = [each for each in _level(self._search) if not any(_knows(lock, each) for lock in self._locks)]
        for candidate in fresh[:MOST_ATTEMPTS_A_REVIEW]:
            if lock := _lock_on(candidate, self._buffer.frames):
                self._locks = _distinct([*self._locks, lock])[:MOST_LOCKS]
        pairs = _tapped(self._locks, taps, TAP_REACH * self._box.right) if taps else _partners(self._locks)
        return next(pairs, None)

    def bobs_in(self, frame: StabilisedFrame, one: Follower, other: Follower) -> list[complex] | None:
        """The left and the right one. Twins look alike, so a follower may take either, but never both the same."""
        frame = self._cut(frame)
        first, second = one.follow(frame), other.follow(frame)
        if first is not None and second is not None and abs(first - second) < one.appearance.radius_px:
            other.forget_motion()
            second = other.follow(_without(frame, first, other.appearance))
        if first is None or second is None or abs(first.real - second.real) < one.appearance.half_width_px:
            return None
        return sorted((bob + 1j * self._box.top for bob in (first, second)), key=lambda bob: bob.real)

    def _cut(self, frame: StabilisedFrame) -> StabilisedFrame:
        pixels = np.ascontiguousarray(as_bytes(frame.stabilised(self._box)).transpose(1, 2, 0))
        return replace(frame, pixels=pixels, pose=Pose(), gain=np.ones_like(frame.gain))


def _level(search: Search) -> Iterator[Candidate]:
    """What goes up and down is the spring between the bobs."""
    return (each for each in search.candidates() if each.oscillation.is_level)


def _lock_on(candidate: Candidate, frames: Sequence[StabilisedFrame]) -> Lock | None:
    since_s = frames[-1].time_s - ATTEMPT_PERIODS * candidate.oscillation.period_s
    return Lock.attempt(candidate, [frame for frame in frames if frame.time_s >= since_s])


def _is_on(lock: Lock, other: Candidate | Lock) -> bool:
    """Whether the other is this bob or a part of it, which swings about the same upright."""
    return (
        abs(other.oscillation.centre.real - lock.oscillation.centre.real) < 1.5 * lock.follower.appearance.radius_px + 1
    )


def _knows(lock: Lock, candidate: Candidate) -> bool:
    """A bob that now swings much wider shows more of itself, and is worth learning again."""
    return _is_on(lock, candidate) and candidate.oscillation.amplitude_px < WIDER_SWING * lock.oscillation.amplitude_px


def _distinct(locks: Sequence[Lock]) -> list[Lock]:
    """The strongest first."""
    ranked = sorted(locks, key=lambda lock: -lock.follower.appearance.merit)
    return [lock for rank, lock in enumerate(ranked) if not any(_is_on(better, lock) for better in ranked[:rank])]


def _tapped(locks: Sequence[Lock], taps: Sequence[complex], reach_px: float) -> Iterator[tuple[Lock, Lock]]:
    def miss_px(pair: tuple[Lock, Lock]) -> float:
        sides = zip(pair, sorted(tap.real for tap in taps), strict=True)
        return max(
            abs(lock.oscillation.centre.real - tap) - lock.oscillation.amplitude_px - lock.extent_px
            for lock, tap in sides
        )

    pairs = combinations(sorted(locks, key=lambda lock: lock.oscillation.centre.real), 2)
    return (pair for pair in sorted(pairs, key=miss_px) if miss_px(pair) < reach_px)


def _partners(locks: Sequence[Lock]) -> Iterator[tuple[Lock, Lock]]:
    return ((locks[0], other) for other in locks[1:] if _are_partners(locks[0], other))


def _are_partners(strong: Lock, weak: Lock) -> bool:
    apart = strong.oscillation.centre - weak.oscillation.centre
    least_share = LEAST_MERIT_SHARE_IN_STEP if _may_keep_step(strong, weak) else LEAST_MERIT_SHARE
    return (
        abs(apart.real) > max(2 * abs(apart.imag), 2 * strong.follower.appearance.half_width_px)
        and abs(math.log(strong.oscillation.period_s / weak.oscillation.period_s)) < math.log(MOST_PERIOD_RATIO)
        and weak.follower.appearance.merit > least_share * strong.follower.appearance.merit
    )


def _may_keep_step(one: Lock, other: Lock) -> bool:
    together = [
        (place.real, other.places[number].real) for number, place in one.places.items() if number in other.places
    ]
    return len(together) < FEWEST_POSITIONS or correlation(*zip(*together, strict=True)) > IN_STEP_CORRELATION


def _without(frame: StabilisedFrame, bob: complex, appearance: Appearance) -> StabilisedFrame:
    """With the room painted over a bob."""
    box, pixels = Box.around([bob], window_radius(appearance.extent_px), frame.size), frame.pixels.copy()
    pixels[box.top : box.bottom, box.left : box.right] = as_bytes(box.of(appearance.background)).transpose(1, 2, 0)
    return replace(frame, pixels=pixels)


class CoupledTracker(PairTracker):
    """Finds both bobs by itself. Failing that, it takes a tap on each. The first angle is the left bob's."""

    _failure = Caution("coupled-not-found")

    def angles(self) -> AnglePair:
        time_s, bobs = (
            self._positions_of_each[0].time_s.copy(),
            [positions.places for positions in self._positions_of_each],
        )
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
        """A bob's appearance is known for sure only once it has swung clear of its own place."""
        locks = self._pair or ()
        return bool(locks) and all(
            lock.oscillation.amplitude_px > 2 * lock.follower.appearance.radius_px for lock in locks
        )

    def _search(self, frame: StabilisedFrame) -> None:
        if not (self._taps_px or self._pair):
            self._anywhere.feed(frame)
        if self._strip:
            self._strip.feed(frame)
        if frame.time_s >= self._review_s:
            self._review()
            self._review_s = frame.time_s + (PAIR_REVIEW_S if self._pair else SEARCH_REVIEW_S)

    def _search_a_last_time(self) -> Iterator[None]:
        yield
        if self._buffer.frames and not self._is_settled(self._buffer.frames[-1].time_s):
            self._review()

    def _review(self) -> None:
        frames = self._buffer.frames
        if taps := self._tapped_places(frames[-1]):
            reach_px = TAPPED_STRIP_SHARE * frames[-1].size[1] + abs(taps[0].imag - taps[1].imag) / 2
            self._strip = self._strip or Strip((taps[0].imag + taps[1].imag) / 2, reach_px, frames)
        elif self._pair is None:
            self._choose_strip(frames)
        if self._strip and (pair := self._strip.pair(taps)) and not self._is_followed(pair):
            self._pair = pair
            self._go_back(partial(self._follow_bobs, self._strip, pair))

    def _is_followed(self, pair: tuple[Lock, Lock]) -> bool:
        return self._pair is not None and set(map(id, pair)) == set(map(id, self._pair))

    def _choose_strip(self, frames: Sequence[StabilisedFrame]) -> None:
        candidate = next(_level(self._anywhere), None)
        if candidate and candidate.merit > CLEARLY_BETTER * self._best_merit and (lock := _lock_on(candidate, frames)):
            self._best_merit = candidate.merit
            if not (self._strip and self._strip.holds(lock)):
                around_px = (
                    STRIP_HALF_WIDTHS * lock.follower.appearance.half_width_px + STRIP_SHARE * frames[-1].size[1]
                )
                reach_px = around_px + STRIP_AMPLITUDES * lock.oscillation.amplitude_px
                self._strip = Strip(lock.oscillation.centre.imag, reach_px, frames)

    def _follow_bobs(self, strip: Strip, pair: tuple[Lock, Lock], frame: StabilisedFrame) -> None:
        self._record(frame, strip.bobs_in(frame, pair[0].follower, pair[1].follower) or (None, None))
