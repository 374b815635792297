"""Where each part of a pendulum is in each frame's own picture, which is where a user sees it and corrects it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pendweb.records import Complexes, Floats, Mark, Mask, StringSighting
from pendweb.vision.positions import NOWHERE

# A point is a jump when it lies this many times further from between its neighbours than nine in ten of them do.
JUMP_FACTOR, USUAL_SHARE, LEAST_JUMP_PX = 3, 0.9, 2.0


@dataclass(frozen=True, eq=False)
class Trace:
    """Places are x + iy in the video's own pixels, one row for each part and one column for each frame.

    What a still camera would have seen at z, this one saw at turn · z + shift.
    """

    time_s: Floats
    seen: Complexes
    turn: Complexes
    shift: Complexes
    is_unsure: Mask
    size_px: tuple[int, int]
    radius_px: float | None = None
    pivot: complex | None = None  # for a still camera, if it was found
    strings: tuple[StringSighting, ...] = ()

    @classmethod
    def empty(cls, time_s: Floats, parts: int, size_px: tuple[int, int]) -> "Trace":
        still = np.zeros(len(time_s), np.complex128)
        return cls(time_s, np.full((parts, len(time_s)), NOWHERE), still + 1, still, still != 0, size_px)

    @property
    def stabilised(self) -> Complexes:
        return (self.seen - self.shift) / self.turn

    def frame_at(self, time_s: float) -> int:
        return nearest_frame(self.time_s, time_s)

    def stabilised_place(self, mark: Mark) -> complex:
        frame = self.frame_at(mark.time_s)
        return complex((place_of(mark) - self.shift[frame]) / self.turn[frame])

    def corrected(self, marks: Iterable[Mark]) -> "Trace":
        """With the points that were moved or removed by hand."""
        seen, is_unsure = self.seen.copy(), self.is_unsure.copy()
        for mark in marks:
            frame = self.frame_at(mark.time_s)
            is_unsure[frame] = False
            if not mark.is_followed:
                seen[mark.part, frame] = place_of(mark)
        return replace(self, seen=seen, is_unsure=is_unsure)

    def doubtful(self) -> Mask:
        """The frames in which a part is missing, jumps, or was followed with little confidence."""
        places, is_jump = self.stabilised, np.zeros(len(self.time_s), np.bool_)
        share = np.diff(self.time_s)[:-1] / (self.time_s[2:] - self.time_s[:-2])
        for strays_px in np.abs(places[:, 1:-1] - places[:, :-2] - share * (places[:, 2:] - places[:, :-2])):
            known = np.sort(strays_px[np.isfinite(strays_px)])
            if len(known):
                strays_px = np.nan_to_num(strays_px)
                # A wrong point makes each of its neighbours seem to stray by half as much.
                around = np.maximum(np.append(0, strays_px[:-1]), np.append(strays_px[1:], 0))
                limit_px = max(JUMP_FACTOR * known[int(USUAL_SHARE * (len(known) - 1))], LEAST_JUMP_PX)
                is_jump[1:-1] |= (strays_px > limit_px) & (strays_px >= around)
        return np.asarray(is_jump | self.is_unsure | np.isnan(places).any(axis=0))


def place_of(mark: Mark) -> complex:
    return complex(*mark.place_px) if mark.place_px else NOWHERE


def nearest_frame(times_s: Floats, time_s: float) -> int:
    after = min(int(np.searchsorted(times_s, time_s)), len(times_s) - 1)
    return after - 1 if after and time_s - times_s[after - 1] < times_s[after] - time_s else after
