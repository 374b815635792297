"""One unbroken view at one size. Each frame is stabilised; then, by the `State`, it is searched, followed, or both.

A few times a second a review checks that the bob still swings, learns what the search has found, and picks the state.
"""

import math
from enum import Enum, auto

from pendweb.records import Complexes, Pixels
from pendweb.vision.follow import Lock
from pendweb.vision.frames import FrameBuffer, StabilisedFrame
from pendweb.vision.oscillation import LAST_RESORT_CYCLES
from pendweb.vision.positions import Positions
from pendweb.vision.search import Candidate, Search
from pendweb.vision.stabilise import Stabiliser
from pendweb.vision.strings import StringWatch


class State(Enum):
    SEARCHING = auto()  # nothing is known to swing; a bob that has stopped is still followed, in case it starts again
    COMPARING = auto()  # a bob swings, but the search may yet find a likelier one, or one nearer the tap
    RELEARNING = auto()  # the bob is missed in many frames, so the search gathers fresh examples of it
    FOLLOWING = auto()  # the bob swings and is followed well, so the search rests


REVIEW_INTERVAL_S = {State.SEARCHING: 0.25, State.COMPARING: 0.25, State.RELEARNING: 0.25, State.FOLLOWING: 0.75}
# Learning is the costliest step, so the next review waits this long after it.
PAUSE_AFTER_LEARNING_S = 0.5
# A shadow or a piece of string may be recognised just before its bob, so the search goes on after a lock.
COMPARING_S = 1.0
RELEARNING_S, RELEARNING_PERIODS = 3.0, 1.5
# It doubles each time, since a bob that is often missed may just be hidden.
FIRST_RELEARNING_PAUSE_S = 4.0
# By what factor of merit another bob must win.
CLEARLY_BETTER = 1.4
# Beside the likeliest candidate, one with less than this share of its merit is not worth learning.
WORTHY_SHARE = 0.4
# The evidence of one and a half true swings.
RIVAL_MERIT_SHARE, RIVAL_EVIDENCE = 0.5, 2.0
# Shares of the picture: how near a tap must be to a path, and how far the view may move before it is a new one.
TAP_REACH = 0.15
MOST_DRIFT = 0.3
# A tap, or the end of a film without a swing, is answered from this much of the past. More would stall a live picture.
HINDSIGHT_S = 4.5
TAP_PATIENCE_S = 8.0


class Segment:
    def __init__(self, first: Pixels, tap: complex | None) -> None:
        """With a `tap` in the picture, only what swings past it is followed."""
        self.positions, self.string = Positions(), StringWatch()
        self._stabiliser, self._buffer = Stabiliser(first), FrameBuffer()
        self._start_over(tap, Search())

    def feed(self, time_s: float, pixels: Pixels, is_late: bool) -> None:
        frame = self._stabiliser.stabilise(len(self.positions), time_s, pixels)
        self._buffer.add(frame)
        self.positions.add(frame)
        if self._search:
            self._search.feed(frame, is_late)
        if self.lock:
            self.positions.record(frame.number, self.lock.follower.follow(frame))
        if time_s >= self._next_review_s:
            self._review()
        if bob := self.swinging_bob:
            self.string.watch(bob, self._buffer.frames, self.positions.places)

    def choose(self, tap: complex) -> None:
        """Follow what swings past the tap instead, from as far back as is remembered."""
        self.positions.erase_from(-math.inf)
        self._start_over(tap, self._search_in_hindsight())
        self._review()

    def close(self, is_last_hope: bool = False) -> None:
        """Keep only what was seen to swing. If the film has shown nothing else, a single swing will do."""
        if self.state is not State.FOLLOWING:
            self._review()
        if is_last_hope and not self._has_sure_swing():
            self._look_again()
        elif not self.swinging_bob:
            self._erase_unconfirmed()
        if bob := self.swinging_bob:
            self.string.watch(bob, self._buffer.frames, self.positions.places, is_last=True)

    @property
    def boldest_path(self) -> Complexes:
        return (self._search or Search()).boldest_path

    @property
    def latest(self) -> StabilisedFrame:
        return self._buffer.frames[-1]

    @property
    def swinging_bob(self) -> Lock | None:
        return self.lock if self.lock and self.lock.is_swinging else None

    def can_go_on_with(self, pixels: Pixels) -> bool:
        return pixels.shape == self.latest.pixels.shape and not self._stabiliser.has_strayed(MOST_DRIFT)

    def camera_travel_px(self, since_s: float) -> float:
        middle = complex(*self.latest.size) / 2
        seen = [frame.pose.seen(middle) for frame in self._buffer.since(since_s)]
        return max((abs(place - seen[-1]) for place in seen), default=0.0)

    # The states.

    def _start_over(self, tap: complex | None, search: Search) -> None:
        self.state = State.SEARCHING
        self.lock: Lock | None = None
        self.rivals: list[Lock] = []
        self._tap = tap
        self._search: Search | None = search
        self._schedule = _Schedule()
        self._next_review_s = -math.inf

    def _review(self) -> None:
        now_s = self.latest.time_s
        self._next_review_s = now_s + REVIEW_INTERVAL_S[self.state]
        if self.lock:
            self.lock.check(self.positions, now_s)
        if self._search and (candidates := self._eligible(self._search.candidates())):
            self._learn_from(candidates)
        self.state = self._next_state(now_s)
        self._search = None if self.state is State.FOLLOWING else self._search or Search(self._buffer.frames)

    def _next_state(self, now_s: float) -> State:
        bob = self.swinging_bob
        if bob is None:
            return State.SEARCHING
        if bob.is_patchy:
            self._schedule.relearn_if_due(now_s, bob.oscillation.period_s)
        if now_s < self._schedule.until_s:
            return self._schedule.state
        # The swing that was tapped may be harder to recognise than its neighbour.
        if self._miss_px(bob) > 0 and now_s < bob.won_s + TAP_PATIENCE_S:
            return State.COMPARING
        return State.FOLLOWING

    def _search_in_hindsight(self) -> Search:
        """Unlike the search that met these frames as they came, it knows the background from its first frame on."""
        search = Search(self._buffer.frames)
        for frame in self._buffer.since(self.latest.time_s - HINDSIGHT_S):
            search.feed(frame)
        return search

    def _has_sure_swing(self) -> bool:
        found_s, _ = self.positions.path_since(-math.inf)
        return bool(self.lock and (self.lock.confirmed_s is not None or (found_s < self.lock.since_s).any()))

    def _look_again(self) -> None:
        for candidate in self._eligible(self._search_in_hindsight().last_resorts())[:2]:
            old = self.lock
            lock = Lock.attempt(
                candidate, self._buffer.frames, old.merit / CLEARLY_BETTER if old else 0, LAST_RESORT_CYCLES
            )
            if lock and (old is None or lock.oscillation.evidence > old.oscillation.evidence):
                self._switch_to(lock)
                return

    # Which candidate to learn, and whether it then becomes the bob.

    def _eligible(self, candidates: list[Candidate]) -> list[Candidate]:
        """All of them or, after a tap, the one that it most likely meant."""
        if self._tap is None:
            return candidates
        tap, reach = self.latest.pose.stabilised(self._tap), TAP_REACH * min(self.latest.size)
        near = [each for each in candidates if self._miss_px(each) < reach]
        worthy = [each for each in near if each.merit > WORTHY_SHARE * near[0].merit]
        return sorted(worthy, key=lambda each: each.distance_to(tap) + abs(each.oscillation.centre - tap) / 4)[:1]

    def _miss_px(self, swing: Candidate | Lock) -> float:
        """By how much its outline fails to pass over the tap."""
        if self._tap is None:
            return 0.0
        return max(0.0, swing.distance_to(self.latest.pose.stabilised(self._tap)) - swing.extent_px)

    def _learn_from(self, candidates: list[Candidate]) -> None:
        if self.lock and not self.lock.is_swinging:
            self.lock.resume(candidates, self.positions)
        for candidate in candidates[:2]:
            if candidate.merit > WORTHY_SHARE * candidates[0].merit and (lock := self._better_lock(candidate)):
                self._switch_to(lock)
                break
        if (bob := self.swinging_bob) and self._tap is None:
            self._look_for_a_rival(bob, candidates)

    def _better_lock(self, candidate: Candidate) -> Lock | None:
        """A lock on the candidate, if nothing else swings or it beats the bob in one of three ways."""
        bob = self.swinging_bob
        if bob is None:
            return self._learn(candidate, least_merit=0.0)
        is_same = bob.is_at(candidate, bob.oscillation)
        if self._tap is not None and not is_same:
            return self._if_nearer_the_tap(candidate, bob)
        if bob.is_patchy and is_same:
            return self._if_found_more_often(candidate, bob)
        return self._if_likelier(candidate, bob, is_same)

    def _if_nearer_the_tap(self, candidate: Candidate, bob: Lock) -> Lock | None:
        lock = self._learn(candidate, WORTHY_SHARE * bob.merit)
        return lock if lock and self._miss_px(lock) < self._miss_px(bob) else None

    def _if_found_more_often(self, candidate: Candidate, bob: Lock) -> Lock | None:
        self._schedule.end()
        found_share = bob.found_share_since(self.positions, candidate.oscillation.start_s)
        lock = self._learn(candidate, bob.merit / CLEARLY_BETTER)
        return lock if lock and lock.found_share > found_share else None

    def _if_likelier(self, candidate: Candidate, bob: Lock, is_same: bool) -> Lock | None:
        if candidate.merit > CLEARLY_BETTER * bob.best_candidate_merit:
            bob.best_candidate_merit = candidate.merit
            return self._learn(candidate, bob.merit / CLEARLY_BETTER if is_same else bob.merit * CLEARLY_BETTER)
        return None

    def _learn(self, candidate: Candidate, least_merit: float) -> Lock | None:
        self._next_review_s = self.latest.time_s + PAUSE_AFTER_LEARNING_S
        return Lock.attempt(candidate, self._buffer.frames, least_merit)

    def _switch_to(self, lock: Lock) -> None:
        """Earlier positions stay if they show a swing that has ended, or this very bob. A beaten rival's do not."""
        old = self.lock
        if old and old.is_swinging and not old.is_at(lock, old.oscillation):
            old.confirmed_s = None
        self._erase_unconfirmed()
        lock.look_back(self._buffer.frames, -math.inf if old is None or old.confirmed_s is None else old.confirmed_s)
        self.positions.erase_from(lock.since_s)
        for number, place in lock.places.items():
            self.positions.record(number, place)
        self.lock = lock
        self.rivals = [rival for rival in self.rivals if not lock.is_at(rival, lock.oscillation)]
        self._stabiliser.exclude(lock.follower.search_box, lock.extent_px)
        self._schedule.compare(self.latest.time_s)

    def _erase_unconfirmed(self) -> None:
        if self.lock and self.lock.confirmed_s is None:
            self.positions.erase_from(self.lock.since_s)

    def _look_for_a_rival(self, bob: Lock, candidates: list[Candidate]) -> None:
        """Something as bob-like that swings elsewhere. A shadow or a reflection moves with the bob, and is none."""

        def is_new(other: Candidate | Lock) -> bool:
            return not any(known.is_at(other, known.oscillation) for known in (bob, *self.rivals))

        path = self.positions.path_since(bob.since_s)
        for candidate in filter(is_new, candidates):
            is_strong = candidate.merit > RIVAL_MERIT_SHARE * bob.best_candidate_merit
            if is_strong and candidate.oscillation.evidence > RIVAL_EVIDENCE and not candidate.moves_with(*path):
                rival = self._learn(candidate, RIVAL_MERIT_SHARE * bob.merit)
                if rival and is_new(rival):
                    self.rivals.append(rival)
                return


class _Schedule:
    """Comparing and relearning each last a set time. This says which one is under way, and until when."""

    def __init__(self) -> None:
        self.state, self.until_s = State.COMPARING, -math.inf
        self._next_relearning_s, self._pause_s = -math.inf, FIRST_RELEARNING_PAUSE_S

    def compare(self, now_s: float) -> None:
        self.state, self.until_s = State.COMPARING, now_s + COMPARING_S
        self._next_relearning_s = max(self._next_relearning_s, self.until_s)

    def relearn_if_due(self, now_s: float, period_s: float) -> None:
        """With exponential backoff."""
        if now_s >= self._next_relearning_s:
            self.state, self.until_s = State.RELEARNING, now_s + max(RELEARNING_S, RELEARNING_PERIODS * period_s)
            self._next_relearning_s = self.until_s + self._pause_s
            self._pause_s *= 2

    def end(self) -> None:
        self.until_s = -math.inf
