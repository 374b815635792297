"""One unbroken view at one size: search it, lock on to what swings, and search again when that stops."""

import math

from pendweb.records import Pixels
from pendweb.vision.follow import Lock
from pendweb.vision.frames import FrameBuffer, StabilisedFrame
from pendweb.vision.positions import Positions
from pendweb.vision.search import Candidate, Search
from pendweb.vision.stabilise import Stabiliser

SEARCH_REVIEW_S, LOCK_REVIEW_S = 0.25, 0.75
FAILED_ATTEMPT_PAUSE_S = 0.5
# A shadow or a piece of string may be recognised just before its bob, so the search goes on after a lock.
SECOND_THOUGHTS_S = 1.0
CLEARLY_BETTER = 1.4
# Beside the likeliest candidate, one with less than this share of its merit is not worth learning.
WORTHY_SHARE = 0.4
# A bob found in less than this share of frames is learnt again, ever more rarely, since it may just be hidden.
PATCHY_SHARE, CLEARLY_MORE_FOUND = 0.8, 0.12
FIRST_RELEARNING_PAUSE_S = 2.0
RELEARNING_S = 3.0
# The evidence of one and a half true swings.
RIVAL_MERIT_SHARE, RIVAL_EVIDENCE = 0.5, 2.0
# Shares of the picture: how near a tap must be to a path, and how far the view may move before it is a new one.
TAP_REACH = 0.15
MOST_DRIFT_SEARCHING, MOST_DRIFT_LOCKED = 0.12, 0.3
# A tap is answered from this much of the past. More would stall a live picture.
TAP_HINDSIGHT_S = 4.5
TAP_PATIENCE_S = 8.0


class Segment:
    def __init__(self, first: Pixels, point: complex | None) -> None:
        """With a `point` in the picture, only what swings past it is followed."""
        self.logbook = Positions()
        self._steadier, self._memory = Stabiliser(first), FrameBuffer()
        self._search: Search | None = None
        self._start_over(point)

    @property
    def latest(self) -> StabilisedFrame:
        return self._memory.shots[-1]

    def can_go_on_with(self, pixels: Pixels) -> bool:
        most_drift = MOST_DRIFT_LOCKED if self.swinging else MOST_DRIFT_SEARCHING
        return pixels.shape == self.latest.pixels.shape and not self._steadier.has_strayed(most_drift)

    def feed(self, time_s: float, pixels: Pixels, is_late: bool) -> None:
        shot = self._steadier.steady(len(self.logbook), time_s, pixels)
        self._memory.add(shot)
        self.logbook.add(shot)
        if self.lock:
            self.logbook.note(shot.number, self.lock.follower.follow(shot))
        if self._search:
            self._search.look(shot, is_late)
        if time_s >= self._review_s:
            self._review()

    def choose(self, point: complex) -> None:
        self.logbook.erase_from(-math.inf)
        self._start_over(point)
        self._search = search = Search(self._memory.shots)
        for shot in self._memory.since(self.latest.time_s - TAP_HINDSIGHT_S):
            search.look(shot)
        self._review()

    def close(self) -> None:
        """Keep only what was seen to swing."""
        if self._search:
            self._review()
        if not self.swinging:
            self._erase_unconfirmed()

    def camera_travel_px(self, since_s: float) -> float:
        middle = complex(*self.latest.size) / 2
        seen = [shot.pose.seen(middle) for shot in self._memory.since(since_s)]
        return max((abs(place - seen[-1]) for place in seen), default=0.0)

    def _start_over(self, point: complex | None) -> None:
        self._point = point
        self.lock: Lock | None = None
        self.swinging = False
        self.rivals: list[Lock] = []
        self._search = Search()
        self._review_s = self._search_until_s = self._relearn_s = -math.inf
        self._relearning_pause_s = FIRST_RELEARNING_PAUSE_S

    def _review(self) -> None:
        """Search for as long as nothing that is followed swings, or it is followed badly."""
        now_s = self.latest.time_s
        self.swinging = self.lock is not None and self.lock.still_swings(self.logbook, now_s)
        self._review_s = now_s + (SEARCH_REVIEW_S if self._search else LOCK_REVIEW_S)
        if self._search and (candidates := self._eligible(self._search.candidates())):
            self._consider(candidates)
        if self.lock and self.swinging and self.lock.found_share < PATCHY_SHARE and now_s >= self._relearn_s:
            self._search_until_s = now_s + max(RELEARNING_S, 1.5 * self.lock.rhythm.period_s)
            self._relearning_pause_s *= 2
            self._relearn_s = self._search_until_s + self._relearning_pause_s
        if self.swinging and now_s >= self._search_until_s and not self._may_find_nearer():
            self._search = None
        elif self._search is None:
            self._search = Search(self._memory.shots)

    def _may_find_nearer(self) -> bool:
        """The swing that was tapped may be harder to recognise than its neighbour."""
        lock = self.lock
        return bool(lock and self._miss_px(lock) > 0 and self.latest.time_s < lock.won_s + TAP_PATIENCE_S)

    def _miss_px(self, swing: Candidate | Lock) -> float:
        """By how much its outline fails to pass over the chosen point."""
        if self._point is None:
            return 0.0
        return max(0.0, swing.distance_to(self.latest.pose.steady(self._point)) - swing.extent_px)

    def _eligible(self, candidates: list[Candidate]) -> list[Candidate]:
        if self._point is None:
            return candidates
        point, reach = self.latest.pose.steady(self._point), TAP_REACH * min(self.latest.size)
        near = [each for each in candidates if self._miss_px(each) < reach]
        worthy = [each for each in near if each.merit > WORTHY_SHARE * near[0].merit]
        return sorted(worthy, key=lambda each: each.distance_to(point) + abs(each.rhythm.centre - point) / 4)[:1]

    def _consider(self, candidates: list[Candidate]) -> None:
        if self.lock and not self.swinging:
            self.swinging = any(self.lock.adopts(candidate, self.logbook) for candidate in candidates)
        for candidate in candidates[:2]:
            if candidate.merit > WORTHY_SHARE * candidates[0].merit and (won := self._challenge(candidate)):
                self._take_up(won)
                break
        if self.lock and self.swinging and self._point is None:
            self._look_for_a_rival(self.lock, candidates)

    def _challenge(self, candidate: Candidate) -> Lock | None:
        """A lock on the candidate, if it is nearer the tap, a likelier bob, or the same one better learnt."""
        held = self.lock if self.swinging else None
        if held is None:
            return self._attempt(candidate, 0.0)
        is_same = held.is_at(candidate, held.rhythm)
        if self._point is not None and not is_same:
            won = self._attempt(candidate, WORTHY_SHARE * held.merit)
            return won if won and self._miss_px(won) < self._miss_px(held) else None
        if held.found_share < PATCHY_SHARE and is_same:
            self._search_until_s = -math.inf
            found_share = self.logbook.found_share_since(max(candidate.rhythm.start_s, held.won_s))
            won = self._attempt(candidate, held.merit / CLEARLY_BETTER)
            return won if won and won.found_share > found_share + CLEARLY_MORE_FOUND else None
        if candidate.merit > CLEARLY_BETTER * held.best_candidate_merit:
            held.best_candidate_merit = candidate.merit
            return self._attempt(candidate, held.merit / CLEARLY_BETTER if is_same else held.merit * CLEARLY_BETTER)
        return None

    def _attempt(self, candidate: Candidate, least_merit: float) -> Lock | None:
        self._review_s = self.latest.time_s + FAILED_ATTEMPT_PAUSE_S
        return Lock.attempt(candidate, self._memory.shots, least_merit)

    def _take_up(self, lock: Lock) -> None:
        """Earlier rows stay if they show a swing that has ended, or this very bob. A beaten rival's do not."""
        old = self.lock
        if old and self.swinging and not old.is_at(lock, old.rhythm):
            old.confirmed_s = None
        self._erase_unconfirmed()
        lock.look_back(self._memory.shots, -math.inf if old is None or old.confirmed_s is None else old.confirmed_s)
        self.logbook.erase_from(lock.since_s)
        for number, place in lock.places.items():
            self.logbook.note(number, place)
        self.lock, self.swinging = lock, True
        self.rivals = [rival for rival in self.rivals if not lock.is_at(rival, lock.rhythm)]
        self._steadier.shun(lock.follower.haunt, lock.extent_px)
        self._search_until_s = self.latest.time_s + SECOND_THOUGHTS_S
        self._relearn_s = max(self._relearn_s, self._search_until_s)

    def _erase_unconfirmed(self) -> None:
        if self.lock and self.lock.confirmed_s is None:
            self.logbook.erase_from(self.lock.since_s)

    def _look_for_a_rival(self, lock: Lock, candidates: list[Candidate]) -> None:
        """Something as bob-like that swings elsewhere. A shadow or a reflection moves with the bob, and is none."""

        def is_new(other: Candidate | Lock) -> bool:
            return not any(known.is_at(other, known.rhythm) for known in (lock, *self.rivals))

        time_s, places = self.logbook.path_since(lock.since_s)
        for candidate in filter(is_new, candidates):
            is_strong = candidate.merit > RIVAL_MERIT_SHARE * lock.best_candidate_merit
            if is_strong and candidate.rhythm.evidence > RIVAL_EVIDENCE and not candidate.moves_with(time_s, places):
                rival = self._attempt(candidate, RIVAL_MERIT_SHARE * lock.merit)
                self.rivals += [rival] if rival and is_new(rival) else []
                return
