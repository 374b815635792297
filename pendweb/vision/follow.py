"""Following a bob of known looks from shot to shot, in a small window around where it should be."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.vision.appearance import Appearance, learn_appearance, window_radius
from pendweb.vision.background import RunningBackground
from pendweb.vision.coverage import Coverage, Patch
from pendweb.vision.frames import Box, StabilisedFrame, blurred, corners
from pendweb.vision.oscillation import CONVINCING_CYCLES, Oscillation, fit_oscillation
from pendweb.vision.positions import Positions
from pendweb.vision.search import SPANS_S, Candidate

# Shares of the bob's learnt area: between which a patch is still it, and between which a lost bob is believed found.
FOLLOWED_AREA, REFOUND_AREA = (0.3, 2.5), (0.55, 1.7)
# A bob that is partly hidden or touches a hand has a wrong centroid. Its area gives that away.
AREA_TOLERANCE, AREA_SPREADS = 0.1, 5.0
AREAS_REMEMBERED = 150
# A streak loses its faint ends, so the tolerance grows with the step from frame to frame, up to this many radii.
MOST_BLUR_RADII = 4
LONGEST_COAST_S = 0.25

LEAST_EXPLAINED = 0.9
LEAST_FOUND_SHARE = 0.4
PERIOD_CHANGES = np.linspace(0.8, 1.25, 16)


class Follower:
    def __init__(self, looks: Appearance, path: Sequence[complex]) -> None:
        """`path` is where the bob has been seen, and so where to look when it is lost."""
        self.looks = looks
        self.haunt = corners(path)
        self._backdrop = RunningBackground(looks.background)
        self._recent: deque[tuple[float, complex]] = deque(maxlen=2)
        self._areas: deque[float] = deque(maxlen=AREAS_REMEMBERED)

    def forget_motion(self) -> None:
        self._recent.clear()

    def follow(self, shot: StabilisedFrame) -> complex | None:
        """The bob's place, if it is wholly seen. Shots may come in either order of time."""
        patch = self._near_expected(shot) or self._anywhere(shot)
        if patch is None:
            return None
        self._recent.append((shot.time_s, patch.place))
        if not (self._has_usual_area(patch) and self._inside(shot, patch.place)):
            return None
        if self._backdrop.is_due(shot.time_s):
            self.haunt = corners([*self.haunt, patch.place])
            reach = window_radius(self.looks.extent_px) + abs(patch.place - self._recent[0][1]) / 2
            box = Box.around(self.haunt, 2 * self.looks.extent_px + 4, shot.size, self.looks.stride)
            self._backdrop.refresh(shot, box, patch.place, reach)
        return patch.place

    def _near_expected(self, shot: StabilisedFrame) -> Patch | None:
        if not self._recent or abs(shot.time_s - self._recent[-1][0]) > LONGEST_COAST_S:
            return None
        (before_s, before), (last_s, last) = self._recent[0], self._recent[-1]
        known = 0 < abs(last_s - before_s) <= LONGEST_COAST_S
        step = (last - before) * (shot.time_s - last_s) / (last_s - before_s) if known else 0j
        return self._measure(shot, last + step, abs(step), FOLLOWED_AREA)

    def _anywhere(self, shot: StabilisedFrame) -> Patch | None:
        looks = self.looks
        stride = looks.stride * max(1, int(looks.half_width_px / 2 / looks.stride))
        box = Box.around(self.haunt, 2 * looks.extent_px + 0.1 * min(shot.size), shot.size, stride)
        cover = self._matte(shot, box).cover
        side = 2 * round(looks.extent_px / stride) + 1
        # A bob stands alone, whereas a coat of its colour is as strong around any part of it.
        alone = blurred(cover, side) - blurred(cover, 2 * side + 1)
        row, column = np.unravel_index(alone.argmax(), alone.shape)
        return self._measure(shot, complex(box.x[column], box.y[row]), looks.extent_px, REFOUND_AREA)

    def _measure(
        self, shot: StabilisedFrame, guess: complex, step_px: float, areas: tuple[float, float]
    ) -> Patch | None:
        """The blur and the error of the guess both grow with the step from one frame to the next."""
        looks = self.looks
        reach = window_radius(looks.extent_px) + 0.4 * step_px
        for _ in range(2):
            margin = 3 + 0.2 * (step_px + looks.extent_px)
            box = Box.around([guess], reach + margin, shot.size, looks.stride)
            patch = self._matte(shot, box).patch_near(guess, reach, looks.radius_px)
            if patch is None:
                return None
            if abs(patch.place - guess) < margin:
                return patch if areas[0] < patch.area_px2 / looks.area_px2 < areas[1] else None
            guess = patch.place
        return None

    def _matte(self, shot: StabilisedFrame, box: Box) -> Coverage:
        return Coverage(box, shot.steadied(box), box.of(self._backdrop.planes), self.looks.palette)

    def _has_usual_area(self, patch: Patch) -> bool:
        self._areas.append(patch.area_px2)
        areas = sorted(self._areas)
        usual, upper = areas[len(areas) // 2], areas[len(areas) * 3 // 4]
        blur = min(abs(patch.place - self._recent[0][1]) / self.looks.radius_px, MOST_BLUR_RADII)
        tolerance = max(AREA_TOLERANCE * (1 + blur / 2) * usual, AREA_SPREADS * (upper - usual))
        # A hand that has held the bob for long has spoilt the usual area, but not the learnt one.
        return min(abs(patch.area_px2 - usual), abs(patch.area_px2 - self.looks.area_px2)) < tolerance

    def _inside(self, shot: StabilisedFrame, place: complex) -> bool:
        (width, height), seen = shot.size, shot.pose.seen(place)
        clearance = min(seen.real, seen.imag, width - 1 - seen.real, height - 1 - seen.imag)
        return clearance + 0.5 > 0.7 * self.looks.half_width_px


@dataclass
class Lock:
    follower: Follower
    rhythm: Oscillation
    found_share: float  # of the latest frames
    best_candidate_merit: float  # of those that it has come from or withstood
    places: dict[int, complex]  # by frame number, from before the lock was won
    since_s: float
    won_s: float
    confirmed_s: float | None

    @classmethod
    def attempt(cls, candidate: Candidate, shots: Sequence[StabilisedFrame], least_merit: float = 0.0) -> "Lock | None":
        """Learn the candidate's looks and follow it through the remembered shots: it must still swing."""
        shots = [shot for shot in shots if shot.time_s >= candidate.rhythm.start_s]
        looks = learn_appearance(candidate, shots)
        if looks is None or looks.merit * candidate.rhythm.sweep < least_merit:
            return None
        follower = Follower(looks, [blob.place for blob in candidate.blobs])
        found = _follow_through(shots, follower)
        time_s, places = np.array([shot.time_s for shot in found]), np.array(list(found.values()))
        rhythm = fit_oscillation(time_s, places, LEAST_EXPLAINED)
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

    def look_back(self, shots: Sequence[StabilisedFrame], until_s: float) -> None:
        """Follow the bob back in time for as long as it can be found, so that those frames count too."""
        follower = Follower(self.follower.looks, list(self.places.values()))
        for shot in reversed([shot for shot in shots if until_s < shot.time_s < self.since_s]):
            if (place := follower.follow(shot)) is not None:
                self.places[shot.number], self.since_s = place, shot.time_s
            elif self.since_s - shot.time_s > max(self.rhythm.period_s, 1.5):
                break

    def still_swings(self, logbook: Positions, now_s: float) -> bool:
        """Whether the latest places keep the rhythm. Once enough swings have, the lock is confirmed."""
        start_s = now_s - max(CONVINCING_CYCLES * self.rhythm.period_s, SPANS_S[-1])
        time_s, places = logbook.path_since(max(start_s, self.rhythm.start_s))
        # Of the frames before the lock was won, only those still remembered were looked at.
        if now_s - self.won_s > self.rhythm.period_s:
            self.found_share = logbook.found_share_since(max(start_s, self.rhythm.start_s, self.won_s))
        if self.found_share < LEAST_FOUND_SHARE or not len(time_s) or now_s - time_s[-1] > self.rhythm.period_s:
            return False
        cycles = (time_s[-1] - time_s[0]) / self.rhythm.period_s * PERIOD_CHANGES
        rhythm = fit_oscillation(time_s, places, LEAST_EXPLAINED, cycles)
        if rhythm is None:
            return False
        if start_s >= self.rhythm.start_s:
            self.confirmed_s = now_s
        self.rhythm = rhythm
        return True

    def adopts(self, candidate: Candidate, logbook: Positions) -> bool:
        """Whether the candidate is this very bob, swinging anew and followed all along. If so, take up its rhythm."""
        time_s, places = logbook.path_since(candidate.rhythm.start_s)
        share = logbook.found_share_since(max(candidate.rhythm.start_s, self.won_s))
        rhythm = fit_oscillation(time_s, places, LEAST_EXPLAINED) if share >= LEAST_FOUND_SHARE else None
        if rhythm is None or not self.is_at(candidate, rhythm):
            return False
        self.rhythm, self.found_share = rhythm, share
        return True

    def is_at(self, other: "Candidate | Lock", rhythm: Oscillation) -> bool:
        """Whether the other swings where this bob does when it has that rhythm."""
        return abs(other.rhythm.centre - rhythm.centre) < self.extent_px + other.extent_px + 0.1 * rhythm.amplitude_px


def _follow_through(shots: Sequence[StabilisedFrame], follower: Follower) -> dict[StabilisedFrame, complex]:
    """Where the bob is in each shot that shows it, or nothing as soon as too few of them can."""
    found = {}
    for count, shot in enumerate(shots, 1):
        if (place := follower.follow(shot)) is not None:
            found[shot] = place
        elif count - len(found) > (1 - LEAST_FOUND_SHARE) * len(shots):
            return {}
    return found
