"""The tracker: frames in, one at a time, and a track out, in the video's own pixels."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.records import Caution, Clock, Frame, Refusal, Track
from pendweb.vision.lock import Lock
from pendweb.vision.logbook import Logbook
from pendweb.vision.rhythm import Rhythm
from pendweb.vision.search import Candidate, Search
from pendweb.vision.shots import Memory, Places, Shot, working_pixels
from pendweb.vision.size import SMALLEST_SIDE_PX
from pendweb.vision.steadying import Steadier

SEARCH_REVIEW_S, LOCK_REVIEW_S = 0.25, 0.75
FAILED_ATTEMPT_PAUSE_S = 0.5
# A shadow may be recognised just before its bob, so the search goes on for a while after a lock.
SECOND_THOUGHTS_S = 1.2
CLEARLY_BETTER = 1.4
RIVAL_MERIT_SHARE, RIVAL_EXPLAINED = 0.5, 0.93
# Shares of the picture: how near a tap must be to a path, and how far the view may move before it is a new one.
TAP_REACH = 0.15
MOST_DRIFT_SEARCHING, MOST_DRIFT_LOCKED = 0.12, 0.3


@dataclass(frozen=True)
class Spot:
    x_px: float
    y_px: float
    radius_px: float


@dataclass(frozen=True)
class Sighting:
    """What to draw on the latest frame. `others` are the middles of other swings."""

    locked: bool = False
    bob: Spot | None = None
    others: tuple[Spot, ...] = ()


class Tracker:
    """Finds the swinging thing by itself, or the one whose path passes `point_px`."""

    def __init__(self, point_px: tuple[float, float] | None = None, clock: Clock = "file") -> None:
        self._point_px, self._clock = point_px, clock
        self._logbook = Logbook()
        self._size_px: tuple[int, int] | None = None
        self._scale = 1 + 1j  # the video's pixels to one of ours, across and down
        self._radius_px: float | None = None
        self._cautions: tuple[Caution, ...] = ()
        self._steadier: Steadier | None = None
        self._lock: Lock | None = None
        self._search: Search | None = None
        self._memory = Memory()
        self._start_search()

    @property
    def rhythm(self) -> Rhythm | None:
        """Of the latest swings, in working pixels; None unless the bob is swinging now."""
        return self._lock.rhythm if self._lock and self._swinging else None

    def feed(self, frame: Frame) -> None:
        """A frame that is no later than the last one is ignored."""
        if self._memory.shots and not frame.time_s > self._memory.shots[-1].time_s:
            return
        shot = self._shoot(frame)
        self._memory.add(shot)
        self._logbook.add(shot)
        if self._lock:
            self._logbook.note(shot.number, self._lock.follower.follow(shot))
        if self._search:
            self._search.look(shot)
        if shot.time_s >= self._review_s:
            self._review(shot)

    def choose(self, point_px: tuple[float, float]) -> None:
        """Follow what swings past this point instead, from as far back as is remembered."""
        self._point_px, self._cautions, self._radius_px = point_px, (), None
        self._logbook.erase_from(-math.inf)
        self._start_search()
        if self._memory.shots:
            self._search = Search(self._memory.shots)
            for shot in self._memory.shots:
                self._search.look(shot)
            self._review(self._memory.shots[-1])

    def sighting(self) -> Sighting:
        if self._lock is None:
            return Sighting()
        place = complex(self._logbook.places[-1])
        bob = self._spot(place, self._lock.follower.looks.radius_px) if math.isfinite(place.real) else None
        return Sighting(True, bob, tuple(self._spot(other.rhythm.centre, other.extent_px) for other in self._others))

    def camera_travel_px(self, since_s: float) -> float:
        """How far the middle of the picture has strayed in that time."""
        middle = complex(*self._memory.shots[-1].size) / 2
        seen = [shot.pose.seen(middle) for shot in self._memory.shots if shot.time_s >= since_s]
        return max(abs(place - seen[-1]) for place in seen) * self._scale.real

    def track(self) -> Track:
        """So far: one row for every frame."""
        places, seen = self._enlarged(self._logbook.places), self._enlarged(self._logbook.places_as_seen)
        shift = np.nan_to_num(np.stack([(seen - places).real, (seen - places).imag], axis=1))
        time_s, x_px, y_px = self._logbook.time_s.copy(), places.real.copy(), places.imag.copy()
        return Track(time_s, x_px, y_px, self._size_px, self._radius_px, shift, self._clock, self._cautions)

    def finish(self) -> Track:
        if self._memory.shots and self._search:
            self._review(self._memory.shots[-1])
        if not self._swinging:
            self._erase_unconfirmed()
        if not np.isfinite(self._logbook.places).any():
            raise Refusal("nothing-swings-there") if self._point_px else Refusal("nothing-swings")
        return self.track()

    def _start_search(self) -> None:
        self._lock = None
        self._search = Search()
        self._others: list[Candidate] = []
        self._swinging = False
        self._review_s = self._search_until_s = -math.inf

    def _shoot(self, frame: Frame) -> Shot:
        pixels = working_pixels(frame)
        resized = self._size_px != frame.size_px or pixels.shape != self._memory.shots[-1].pixels.shape
        most_drift = MOST_DRIFT_LOCKED if self._swinging else MOST_DRIFT_SEARCHING
        if self._steadier is None or resized or self._steadier.has_strayed(most_drift):
            self._check_size(*frame.size_px)
            self._size_px = frame.size_px
            self._scale = complex(frame.size_px[0] / pixels.shape[1], frame.size_px[1] / pixels.shape[0])
            self._steadier, self._memory = Steadier(pixels), Memory()
            self._erase_unconfirmed()
            self._start_search()
        return self._steadier.steady(len(self._logbook), frame.time_s, pixels)

    def _check_size(self, width: int, height: int) -> None:
        if min(width, height) < SMALLEST_SIDE_PX:
            raise Refusal("video-too-small", width=width, height=height)
        if self._point_px and not (0 <= self._point_px[0] <= width and 0 <= self._point_px[1] <= height):
            raise Refusal("point-outside-picture", width=width, height=height)

    def _review(self, shot: Shot) -> None:
        """Search for as long as nothing that is followed swings."""
        now_s = shot.time_s
        self._swinging = self._lock is not None and self._lock.still_swings(self._logbook, now_s)
        self._review_s = now_s + (SEARCH_REVIEW_S if self._search else LOCK_REVIEW_S)
        if self._search and (candidates := self._eligible(self._search.candidates(), shot)):
            self._consider(candidates, now_s)
        if self._swinging and now_s >= self._search_until_s:
            self._search = None
        elif self._search is None:
            self._search = Search(self._memory.shots)

    def _eligible(self, candidates: list[Candidate], shot: Shot) -> list[Candidate]:
        if self._point_px is None:
            return candidates
        seen = complex(self._point_px[0] / self._scale.real, self._point_px[1] / self._scale.imag)
        point = (seen - shot.pose.shift) / shot.pose.turn
        near = [each for each in candidates if each.distance_to(point) < each.extent_px + TAP_REACH * min(shot.size)]
        return sorted(near, key=lambda each: each.distance_to(point) + abs(each.rhythm.centre - point) / 4)[:1]

    def _consider(self, candidates: list[Candidate], now_s: float) -> None:
        lock = self._lock
        if lock and not self._swinging:
            self._swinging = any(lock.adopts(candidate, self._logbook) for candidate in candidates)
        least_merit = 0.0
        contenders = candidates
        if lock and self._swinging:
            least_merit = CLEARLY_BETTER * lock.follower.looks.merit
            contenders = [each for each in candidates if each.merit > CLEARLY_BETTER * lock.merit]
        for candidate in contenders[:2]:
            if won := Lock.attempt(candidate, self._memory.shots, least_merit):
                self._take(won, now_s)
                break
            self._review_s = now_s + FAILED_ATTEMPT_PAUSE_S
        if self._lock and self._swinging:
            self._note_others(self._lock, candidates)

    def _take(self, lock: Lock, now_s: float) -> None:
        """An earlier swing that has ended keeps its rows. One that has lost to a better candidate does not."""
        old = self._lock
        if old and self._swinging:
            old.confirmed_s = None
        self._erase_unconfirmed()
        lock.look_back(self._memory.shots, old.confirmed_s if old and old.confirmed_s else -math.inf)
        self._logbook.erase_from(lock.since_s)
        for number, place in lock.places.items():
            self._logbook.note(number, place)
        self._lock, self._swinging, self._search_until_s = lock, True, now_s + SECOND_THOUGHTS_S
        self._radius_px = lock.follower.looks.radius_px * self._scale.real

    def _erase_unconfirmed(self) -> None:
        if self._lock and self._lock.confirmed_s is None:
            self._logbook.erase_from(self._lock.since_s)

    def _note_others(self, lock: Lock, candidates: list[Candidate]) -> None:
        others = [each for each in candidates if not lock.is_at(each, lock.rhythm)]
        others = [each for each in others if each.rhythm.explained > RIVAL_EXPLAINED]
        self._others = others or self._others
        if any(
            each.merit > RIVAL_MERIT_SHARE * lock.merit and not each.rhythm.in_step_with(lock.rhythm) for each in others
        ):
            self._cautions = (Caution("several-swinging"),)

    def _enlarged(self, places: Places) -> Places:
        """Whole numbers are the middles of pixels, at either size."""
        return (places.real + 0.5) * self._scale.real - 0.5 + 1j * ((places.imag + 0.5) * self._scale.imag - 0.5)

    def _spot(self, place: complex, radius_px: float) -> Spot:
        seen = complex(self._enlarged(np.array(self._memory.shots[-1].pose.seen(place))))
        return Spot(seen.real, seen.imag, radius_px * self._scale.real)
