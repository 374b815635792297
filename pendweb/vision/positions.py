"""One row for every frame: its time, the camera's pose, and where the bob was."""

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.vision.frames import StabilisedFrame

NOWHERE = complex(np.nan, np.nan)
ROW = np.dtype([("time_s", np.float64), ("place", np.complex128), ("turn", np.complex64), ("shift", np.complex64)])


class Positions:
    def __init__(self) -> None:
        self._rows = np.empty(256, ROW)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def time_s(self) -> Floats:
        return self._rows["time_s"][: self._count]

    @property
    def places(self) -> Complexes:
        return self._rows["place"][: self._count]

    @property
    def places_as_seen(self) -> Complexes:
        """In each frame's own picture."""
        rows = self._rows[: self._count]
        return np.asarray(rows["turn"] * rows["place"] + rows["shift"])

    def add(self, frame: StabilisedFrame) -> None:
        if self._count == len(self._rows):
            self._rows = np.concatenate([self._rows, np.empty_like(self._rows)])
        self._rows[self._count] = (frame.time_s, NOWHERE, *frame.pose)
        self._count += 1

    def record(self, number: int, place: complex | None) -> None:
        self.places[number] = NOWHERE if place is None else place

    def erase_from(self, time_s: float) -> None:
        self.places[np.searchsorted(self.time_s, time_s) :] = NOWHERE

    def path_since(self, time_s: float) -> tuple[Floats, Complexes]:
        """The times and places at which the bob was found."""
        first = int(np.searchsorted(self.time_s, time_s))
        found = np.isfinite(self.places[first:])
        return self.time_s[first:][found], self.places[first:][found]

    def found_share_since(self, time_s: float) -> float:
        return float(np.isfinite(self.places[np.searchsorted(self.time_s, time_s) :]).mean())
