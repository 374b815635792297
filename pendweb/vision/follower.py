"""Following a bob of known looks from shot to shot, in a small window around where it should be."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from pendweb.vision.backdrop import Backdrop
from pendweb.vision.looks import Looks, window_radius
from pendweb.vision.matte import Matte, Patch
from pendweb.vision.shots import Box, Shot, blurred, corners

# Shares of the bob's learnt area: between which a patch is still it, and between which a lost bob is believed found.
FOLLOWED_AREA, REFOUND_AREA = (0.3, 2.5), (0.55, 1.7)
# A bob that is partly hidden or touches a hand has a wrong centroid. Its area gives that away.
AREA_TOLERANCE, AREA_SPREADS = 0.1, 5.0
AREAS_REMEMBERED = 150
# A streak loses its faint ends, so the tolerance grows with the step from frame to frame, up to this many radii.
MOST_BLUR_RADII = 4
LONGEST_COAST_S = 0.25


class Follower:
    def __init__(self, looks: Looks, path: Sequence[complex]) -> None:
        """`path` is where the bob has been seen, and so where to look when it is lost."""
        self.looks = looks
        self.haunt = corners(path)
        self._backdrop = Backdrop(looks.background)
        self._recent: deque[tuple[float, complex]] = deque(maxlen=2)
        self._areas: deque[float] = deque(maxlen=AREAS_REMEMBERED)

    def forget_motion(self) -> None:
        self._recent.clear()

    def follow(self, shot: Shot) -> complex | None:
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

    def _near_expected(self, shot: Shot) -> Patch | None:
        if not self._recent or abs(shot.time_s - self._recent[-1][0]) > LONGEST_COAST_S:
            return None
        (before_s, before), (last_s, last) = self._recent[0], self._recent[-1]
        known = 0 < abs(last_s - before_s) <= LONGEST_COAST_S
        step = (last - before) * (shot.time_s - last_s) / (last_s - before_s) if known else 0j
        return self._measure(shot, last + step, abs(step), FOLLOWED_AREA)

    def _anywhere(self, shot: Shot) -> Patch | None:
        looks = self.looks
        stride = looks.stride * max(1, int(looks.half_width_px / 2 / looks.stride))
        box = Box.around(self.haunt, 2 * looks.extent_px + 0.1 * min(shot.size), shot.size, stride)
        cover = self._matte(shot, box).cover
        side = 2 * round(looks.extent_px / stride) + 1
        # A bob stands alone, whereas a coat of its colour is as strong around any part of it.
        alone = blurred(cover, side) - blurred(cover, 2 * side + 1)
        row, column = np.unravel_index(alone.argmax(), alone.shape)
        return self._measure(shot, complex(box.x[column], box.y[row]), looks.extent_px, REFOUND_AREA)

    def _measure(self, shot: Shot, guess: complex, step_px: float, areas: tuple[float, float]) -> Patch | None:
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

    def _matte(self, shot: Shot, box: Box) -> Matte:
        return Matte(box, shot.steadied(box), box.of(self._backdrop.planes), self.looks.palette)

    def _has_usual_area(self, patch: Patch) -> bool:
        self._areas.append(patch.area_px2)
        areas = sorted(self._areas)
        usual, upper = areas[len(areas) // 2], areas[len(areas) * 3 // 4]
        blur = min(abs(patch.place - self._recent[0][1]) / self.looks.radius_px, MOST_BLUR_RADII)
        tolerance = max(AREA_TOLERANCE * (1 + blur / 2) * usual, AREA_SPREADS * (upper - usual))
        # A hand that has held the bob for long has spoilt the usual area, but not the learnt one.
        return min(abs(patch.area_px2 - usual), abs(patch.area_px2 - self.looks.area_px2)) < tolerance

    def _inside(self, shot: Shot, place: complex) -> bool:
        (width, height), seen = shot.size, shot.pose.seen(place)
        clearance = min(seen.real, seen.imag, width - 1 - seen.real, height - 1 - seen.imag)
        return clearance + 0.5 > 0.7 * self.looks.half_width_px
