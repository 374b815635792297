"""A lock on one swinging thing: how it is won, and whether it still holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.vision.follower import Follower
from pendweb.vision.logbook import Logbook
from pendweb.vision.looks import learn_looks
from pendweb.vision.rhythm import CONVINCING_CYCLES, Rhythm, find_rhythm
from pendweb.vision.search import SPANS_S, Candidate
from pendweb.vision.shots import Shot

LEAST_EXPLAINED = 0.9
LEAST_FOUND_SHARE = 0.4
PERIOD_CHANGES = np.linspace(0.8, 1.25, 16)


@dataclass
class Lock:
    follower: Follower
    rhythm: Rhythm
    found_share: float  # of the latest frames
    best_candidate_merit: float  # of those that it has come from or withstood
    places: dict[int, complex]  # by frame number, from before the lock was won
    since_s: float
    won_s: float
    confirmed_s: float | None

    @classmethod
    def attempt(cls, candidate: Candidate, shots: Sequence[Shot], least_merit: float = 0.0) -> "Lock | None":
        """Learn the candidate's looks and follow it through the remembered shots: it must still swing."""
        shots = [shot for shot in shots if shot.time_s >= candidate.rhythm.start_s]
        looks = learn_looks(candidate, shots)
        if looks is None or looks.merit * candidate.rhythm.sweep < least_merit:
            return None
        follower = Follower(looks, [blob.place for blob in candidate.blobs])
        found = _follow_through(shots, follower)
        time_s, places = np.array([shot.time_s for shot in found]), np.array(list(found.values()))
        rhythm = find_rhythm(time_s, places, LEAST_EXPLAINED)
        if rhythm is None:
            return None
        confirmed_s = shots[-1].time_s if time_s[-1] - time_s[0] > CONVINCING_CYCLES * rhythm.period_s else None
        by_number = {shot.number: place for shot, place in found.items()}
        span_s = shots[0].time_s, shots[-1].time_s
        return cls(follower, rhythm, len(found) / len(shots), candidate.merit, by_number, *span_s, confirmed_s)

    @property
    def merit(self) -> float:
        return self.follower.looks.merit * self.rhythm.sweep

    @property
    def extent_px(self) -> float:
        return self.follower.looks.extent_px

    def distance_to(self, place: complex) -> float:
        return min(abs(own - place) for own in self.places.values())

    def look_back(self, shots: Sequence[Shot], until_s: float) -> None:
        """Follow the bob back in time for as long as it can be found, so that those frames count too."""
        follower = Follower(self.follower.looks, list(self.places.values()))
        for shot in reversed([shot for shot in shots if until_s < shot.time_s < self.since_s]):
            if (place := follower.follow(shot)) is not None:
                self.places[shot.number], self.since_s = place, shot.time_s
            elif self.since_s - shot.time_s > max(self.rhythm.period_s, 1.5):
                break

    def still_swings(self, logbook: Logbook, now_s: float) -> bool:
        """Whether the latest places keep the rhythm. Once enough swings have, the lock is confirmed."""
        start_s = now_s - max(CONVINCING_CYCLES * self.rhythm.period_s, SPANS_S[-1])
        time_s, places = logbook.path_since(max(start_s, self.rhythm.start_s))
        # Of the frames before the lock was won, only those still remembered were looked at.
        if now_s - self.won_s > self.rhythm.period_s:
            self.found_share = logbook.found_share_since(max(start_s, self.rhythm.start_s, self.won_s))
        if self.found_share < LEAST_FOUND_SHARE or not len(time_s) or now_s - time_s[-1] > self.rhythm.period_s:
            return False
        cycles = (time_s[-1] - time_s[0]) / self.rhythm.period_s * PERIOD_CHANGES
        rhythm = find_rhythm(time_s, places, LEAST_EXPLAINED, cycles)
        if rhythm is None:
            return False
        if start_s >= self.rhythm.start_s:
            self.confirmed_s = now_s
        self.rhythm = rhythm
        return True

    def adopts(self, candidate: Candidate, logbook: Logbook) -> bool:
        """Whether the candidate is this very bob, swinging anew and followed all along. If so, take up its rhythm."""
        time_s, places = logbook.path_since(candidate.rhythm.start_s)
        share = logbook.found_share_since(max(candidate.rhythm.start_s, self.won_s))
        rhythm = find_rhythm(time_s, places, LEAST_EXPLAINED) if share >= LEAST_FOUND_SHARE else None
        if rhythm is None or not self.is_at(candidate, rhythm):
            return False
        self.rhythm, self.found_share = rhythm, share
        return True

    def is_at(self, other: "Candidate | Lock", rhythm: Rhythm) -> bool:
        """Whether the other swings where this bob does when it has that rhythm."""
        return abs(other.rhythm.centre - rhythm.centre) < self.extent_px + other.extent_px + 0.1 * rhythm.amplitude_px


def _follow_through(shots: Sequence[Shot], follower: Follower) -> dict[Shot, complex]:
    """Where the bob is in each shot that shows it, or nothing as soon as too few of them can."""
    found = {}
    for count, shot in enumerate(shots, 1):
        if (place := follower.follow(shot)) is not None:
            found[shot] = place
        elif count - len(found) > (1 - LEAST_FOUND_SHARE) * len(shots):
            return {}
    return found
