"""What is behind a bob's path, kept up to date as hands come and go and the light changes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pendweb.vision.shots import Box, Planes, Shot

GLANCE_GAP_S = 0.2
# In grey levels: a pixel that changes by less between two glances shows something at rest.
STILL_CHANGE = 12.0
RATE = 0.6


class _Glance(NamedTuple):
    time_s: float
    box: Box
    picture: Planes
    clear: NDArray[np.bool_]  # of the bob


class Backdrop:
    def __init__(self, planes: Planes) -> None:
        self.planes = planes.copy()
        self._glance: _Glance | None = None

    def is_due(self, time_s: float) -> bool:
        return self._glance is None or abs(time_s - self._glance.time_s) >= GLANCE_GAP_S

    def refresh(self, shot: Shot, box: Box, bob: complex, reach_px: float) -> None:
        """Whatever in the box has stayed as it was since the last glance is background, but for the bob itself."""
        picture = shot.steadied(box)
        clear = box.distances_from(bob) > reach_px
        if self._glance and self._glance.box == box:
            change = picture - self._glance.picture
            change *= change
            still = clear & self._glance.clear & (change[0] + change[1] + change[2] < STILL_CHANGE**2)
            behind = box.of(self.planes)
            np.subtract(picture, behind, out=change)
            change *= still * np.float32(RATE)
            behind += change
        self._glance = _Glance(shot.time_s, box, picture, clear)
