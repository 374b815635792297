"""Follow: find a bob of known appearance in each frame, in a small window around where it should be.

A `Follower` does that. A `Lock` is a follower whose bob has been seen to swing, and checks that it still does.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.records import Floats
from pendweb.vision.appearance import Appearance, learn_appearance, window_radius
from pendweb.vision.background import RunningBackground
from pendweb.vision.coverage import Coverage, Patch
from pendweb.vision.frames import Box, StabilisedFrame, blurred, corners
from pendweb.vision.oscillation import CONVINCING_CYCLES, CYCLES, Oscillation, fit_oscillation
from pendweb.vision.positions import Positions
from pendweb.vision.search import SPANS_S, Candidate

# Shares of the bob's learnt area: between which a patch is still it, and between which a lost bob is believed found.
FOLLOWED_AREA, REFOUND_AREA = (0.3, 2.5), (0.55, 1.7)
# A bob that is partly hidden or touches a hand has a wrong centroid. Its area gives that away.
AREA_TOLERANCE, AREA_SPREADS = 0.1, 5.0
AREAS_REMEMBERED = 150
LONGEST_COAST_S = 0.25

LEAST_EXPLAINED = 0.9
# Shares of the frames: a bob found in fewer is not followed at all, or so patchily that it is worth learning again.
LEAST_FOUND_SHARE, PATCHY_SHARE = 0.4, 0.8
PERIOD_CHANGES = np.linspace(0.8, 1.25, 16)


class Follower:
    def __init__(self, appearance: Appearance, path: Sequence[complex]) -> None:
        """`path` is where the bob has been seen, and so where to look when it is lost."""
        self.appearance = appearance
        self.search_box = corners(path)
        self._background = RunningBackground(appearance.background)
        self._recent: deque[tuple[float, complex]] = deque(maxlen=2)
        self._areas: deque[float] = deque(maxlen=AREAS_REMEMBERED)

    def forget_motion(self) -> None:
        self._recent.clear()

    def follow(self, frame: StabilisedFrame) -> complex | None:
        """The bob's place, if it is wholly seen. Frames may come in either order of time."""
        patch = self._near_expected(frame) or self._anywhere(frame)
        if patch is None:
            return None
        self._recent.append((frame.time_s, patch.place))
        if not (self._has_usual_area(patch) and self._inside(frame, patch.place)):
            return None
        if self._background.is_due(frame.time_s):
            self.search_box = corners([*self.search_box, patch.place])
            reach = window_radius(self.appearance.extent_px) + abs(patch.place - self._recent[0][1]) / 2
            box = Box.around(self.search_box, 2 * self.appearance.extent_px + 4, frame.size, self.appearance.stride)
            self._background.refresh(frame, box, patch.place, reach)
        return patch.place

    def _near_expected(self, frame: StabilisedFrame) -> Patch | None:
        if not self._recent or abs(frame.time_s - self._recent[-1][0]) > LONGEST_COAST_S:
            return None
        (before_s, before), (last_s, last) = self._recent[0], self._recent[-1]
        known = 0 < abs(last_s - before_s) <= LONGEST_COAST_S
        step = (last - before) * (frame.time_s - last_s) / (last_s - before_s) if known else 0j
        return self._measure(frame, last + step, abs(step), FOLLOWED_AREA)

    def _anywhere(self, frame: StabilisedFrame) -> Patch | None:
        appearance = self.appearance
        stride = appearance.stride * max(1, int(appearance.half_width_px / 2 / appearance.stride))
        box = Box.around(self.search_box, 2 * appearance.extent_px + 0.1 * min(frame.size), frame.size, stride)
        alpha = self._coverage(frame, box).alpha
        side = 2 * round(appearance.extent_px / stride) + 1
        # A bob stands alone, whereas a coat of its colour is as strong around any part of it.
        alone = blurred(alpha, side) - blurred(alpha, 2 * side + 1)
        row, column = np.unravel_index(alone.argmax(), alone.shape)
        return self._measure(frame, complex(box.x[column], box.y[row]), appearance.extent_px, REFOUND_AREA)

    def _measure(
        self, frame: StabilisedFrame, guess: complex, step_px: float, areas: tuple[float, float]
    ) -> Patch | None:
        """The blur and the error of the guess both grow with the step from one frame to the next."""
        appearance = self.appearance
        reach = window_radius(appearance.extent_px) + 0.4 * step_px
        for _ in range(2):
            margin = 3 + 0.2 * (step_px + appearance.extent_px)
            box = Box.around([guess], reach + margin, frame.size, appearance.stride)
            patch = self._coverage(frame, box).patch_near(guess, reach, appearance.radius_px)
            if patch is None:
                return None
            if abs(patch.place - guess) < margin:
                return patch if areas[0] < patch.area_px2 / appearance.area_px2 < areas[1] else None
            guess = patch.place
        return None

    def _coverage(self, frame: StabilisedFrame, box: Box) -> Coverage:
        return Coverage(box, frame.stabilised(box), box.of(self._background.planes), self.appearance.palette)

    def _has_usual_area(self, patch: Patch) -> bool:
        self._areas.append(patch.area_px2)
        areas = sorted(self._areas)
        usual, upper = areas[len(areas) // 2], areas[len(areas) * 3 // 4]
        # A streak loses its faint ends, so the tolerance grows with the step from frame to frame.
        blur = abs(patch.place - self._recent[0][1]) / self.appearance.radius_px
        tolerance = max(AREA_TOLERANCE * (1 + blur / 2) * usual, AREA_SPREADS * (upper - usual))
        # A hand that has held the bob for long has spoilt the usual area, but not the learnt one.
        return min(abs(patch.area_px2 - usual), abs(patch.area_px2 - self.appearance.area_px2)) < tolerance

    def _inside(self, frame: StabilisedFrame, place: complex) -> bool:
        (width, height), seen = frame.size, frame.pose.seen(place)
        clearance = min(seen.real, seen.imag, width - 1 - seen.real, height - 1 - seen.imag)
        return clearance + 0.5 > 0.7 * self.appearance.half_width_px


@dataclass
class Lock:
    follower: Follower
    oscillation: Oscillation
    found_share: float  # of the latest frames in which it should be in view
    best_candidate_merit: float  # of those that it has come from or withstood
    places: dict[int, complex]  # by frame number, from before the lock was won
    since_s: float  # the first frame in which it was followed, looking back
    won_s: float
    confirmed_s: float | None  # the latest time at which enough swings had kept to one oscillation
    is_swinging: bool = True

    @classmethod
    def attempt(
        cls, candidate: Candidate, frames: Sequence[StabilisedFrame], least_merit: float = 0.0, cycles: Floats = CYCLES
    ) -> "Lock | None":
        """Learn the candidate's appearance and follow it through the remembered frames: it must still swing."""
        frames = [frame for frame in frames if frame.time_s >= candidate.oscillation.start_s]
        appearance = learn_appearance(candidate, frames)
        if appearance is None or appearance.merit * candidate.oscillation.width_bonus < least_merit:
            return None
        follower = Follower(appearance, [blob.place for blob in candidate.blobs])
        in_view = len(frames) * candidate.oscillation.share_in_view(frames[0].size)
        found = _follow_through(frames, follower, LEAST_FOUND_SHARE * in_view)
        time_s, places = np.array([frame.time_s for frame in found]), np.array(list(found.values()))
        oscillation = fit_oscillation(time_s, places, LEAST_EXPLAINED, cycles)
        # What hardly leaves its place has nothing to hide behind. If it comes and goes all the same, it blinks.
        if oscillation is None or (
            oscillation.amplitude_px < appearance.half_width_px and len(found) < PATCHY_SHARE * in_view
        ):
            return None
        confirmed_s = frames[-1].time_s if time_s[-1] - time_s[0] > CONVINCING_CYCLES * oscillation.period_s else None
        by_number = {frame.number: place for frame, place in found.items()}
        span_s = frames[0].time_s, frames[-1].time_s
        return cls(follower, oscillation, len(found) / in_view, candidate.merit, by_number, *span_s, confirmed_s)

    @property
    def merit(self) -> float:
        return self.follower.appearance.merit * self.oscillation.width_bonus

    @property
    def extent_px(self) -> float:
        return self.follower.appearance.extent_px

    @property
    def is_patchy(self) -> bool:
        return self.found_share < PATCHY_SHARE

    def distance_to(self, place: complex) -> float:
        return min(abs(own - place) for own in self.places.values())

    def found_share_since(self, positions: Positions, time_s: float) -> float:
        """Of the frames in which its swing keeps it in the picture."""
        height, width = self.follower.appearance.background.shape[1:]
        return positions.found_share_since(max(time_s, self.won_s)) / self.oscillation.share_in_view((width, height))

    def look_back(self, frames: Sequence[StabilisedFrame], until_s: float) -> None:
        """Follow the bob back in time for as long as it can be found, so that those frames count too."""
        follower = Follower(self.follower.appearance, list(self.places.values()))
        for frame in reversed([frame for frame in frames if until_s < frame.time_s < self.since_s]):
            if (place := follower.follow(frame)) is not None:
                self.places[frame.number], self.since_s = place, frame.time_s
            elif self.since_s - frame.time_s > max(self.oscillation.period_s, 1.5):
                break

    def check(self, positions: Positions, now_s: float) -> None:
        self.is_swinging = self._still_swings(positions, now_s)

    def _still_swings(self, positions: Positions, now_s: float) -> bool:
        """Whether the latest places keep the oscillation. Once enough swings have, the lock is confirmed."""
        start_s = now_s - max(CONVINCING_CYCLES * self.oscillation.period_s, SPANS_S[-1])
        time_s, places = positions.path_since(max(start_s, self.oscillation.start_s))
        # Of the frames before the lock was won, only those still remembered were looked at.
        if now_s - self.won_s > self.oscillation.period_s:
            self.found_share = self.found_share_since(positions, max(start_s, self.oscillation.start_s))
        if self.found_share < LEAST_FOUND_SHARE or not len(time_s) or now_s - time_s[-1] > self.oscillation.period_s:
            return False
        cycles = (time_s[-1] - time_s[0]) / self.oscillation.period_s * PERIOD_CHANGES
        oscillation = fit_oscillation(time_s, places, LEAST_EXPLAINED, cycles)
        if oscillation is None:
            return False
        if start_s >= self.oscillation.start_s:
            self.confirmed_s = now_s
        self.oscillation = oscillation
        return True

    def resume(self, candidates: Sequence[Candidate], positions: Positions) -> None:
        """It swings again if one of the candidates is this very bob, swinging anew and followed all along."""
        for candidate in candidates:
            time_s, places = positions.path_since(candidate.oscillation.start_s)
            share = self.found_share_since(positions, candidate.oscillation.start_s)
            oscillation = fit_oscillation(time_s, places, LEAST_EXPLAINED) if share >= LEAST_FOUND_SHARE else None
            if oscillation and self.is_at(candidate, oscillation):
                self.oscillation, self.found_share, self.is_swinging = oscillation, share, True
                return

    def is_at(self, other: "Candidate | Lock", oscillation: Oscillation) -> bool:
        """Whether the other swings where this bob does when it has that oscillation."""
        return (
            abs(other.oscillation.centre - oscillation.centre)
            < self.extent_px + other.extent_px + 0.1 * oscillation.amplitude_px
        )


def _follow_through(
    frames: Sequence[StabilisedFrame], follower: Follower, fewest: float
) -> dict[StabilisedFrame, complex]:
    """Where the bob is in each frame that shows it, or nothing as soon as too few of them can."""
    found = {}
    for count, frame in enumerate(frames, 1):
        if (place := follower.follow(frame)) is not None:
            found[frame] = place
        elif len(found) + len(frames) - count < fewest:
            return {}
    return found
