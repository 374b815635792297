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
    merit: float
    places: dict[int, complex]  # by frame number, from before the lock was won
    since_s: float
    confirmed_s: float | None = None

    @classmethod
    def attempt(cls, candidate: Candidate, shots: Sequence[Shot], least_merit: float = 0.0) -> "Lock | None":
        """Learn the candidate's looks and follow it through the remembered shots: it must still swing."""
        shots = [shot for shot in shots if shot.time_s >= candidate.rhythm.start_s]
        looks = learn_looks(candidate, shots)
        if looks is None or looks.merit < least_merit:
            return None
        follower = Follower(looks, [blob.place for blob in candidate.blobs])
        found = [(shot, place) for shot in shots if (place := follower.follow(shot)) is not None]
        if len(found) < LEAST_FOUND_SHARE * len(shots):
            return None
        time_s, places = np.array([shot.time_s for shot, _ in found]), np.array([place for _, place in found])
        rhythm = find_rhythm(time_s, places, LEAST_EXPLAINED)
        if rhythm is None:
            return None
        return cls(follower, rhythm, candidate.merit, {shot.number: place for shot, place in found}, shots[0].time_s)

    def look_back(self, shots: Sequence[Shot], until_s: float) -> None:
        """Follow the bob back in time for as long as it can be found, so that those frames count too."""
        self.follower.forget_motion()
        for shot in reversed([shot for shot in shots if until_s < shot.time_s < self.since_s]):
            if (place := self.follower.follow(shot)) is not None:
                self.places[shot.number], self.since_s = place, shot.time_s
            elif self.since_s - shot.time_s > max(self.rhythm.period_s, 1.5):
                break
        self.follower.forget_motion()

    def still_swings(self, logbook: Logbook, now_s: float) -> bool:
        """Whether the latest places keep the rhythm. Once enough swings have, the lock is confirmed."""
        start_s = now_s - max(CONVINCING_CYCLES * self.rhythm.period_s, SPANS_S[-1])
        time_s, places, share = logbook.path_since(max(start_s, self.rhythm.start_s))
        if share < LEAST_FOUND_SHARE:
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
        time_s, places, share = logbook.path_since(candidate.rhythm.start_s)
        rhythm = find_rhythm(time_s, places, LEAST_EXPLAINED) if share >= LEAST_FOUND_SHARE else None
        if rhythm is None or not self.is_at(candidate, rhythm):
            return False
        self.rhythm = rhythm
        return True

    def is_at(self, candidate: Candidate, rhythm: Rhythm) -> bool:
        reach = self.follower.looks.extent_px + candidate.extent_px
        return abs(candidate.rhythm.centre - rhythm.centre) < reach + 0.1 * rhythm.amplitude_px
