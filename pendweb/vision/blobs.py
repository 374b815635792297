"""The things in one picture that are not part of the still background."""

from dataclasses import dataclass

import cv2
import numpy as np

from pendweb.records import Pixels
from pendweb.vision.shots import Plane, Planes, blurred, colour_distance, quantile

MOST_BLOBS = 10
LEAST_CONTRAST = 7.0  # in grey levels: compression alone changes a picture by less
NOISE_MARGIN = 2.5
# An edge in the background never quite cancels, as if it had moved this far.
EDGE_SLIP_PX = 0.35
# Cutting at a share of the strongest change nearby parts a bob from its string and its soft shadow.
SHARE_OF_PEAK = 0.4
NEARBY = np.ones((11, 11), np.uint8)


@dataclass(frozen=True)
class Blob:
    time_s: float
    place: complex
    extent_px: float  # a disc's radius, or a little over half a rod's length
    area_px2: float
    contrast: float
    colour: tuple[float, ...]

    @property
    def salience(self) -> float:
        """Contrast counts for more than size, since shadows are large and faint."""
        return float(self.contrast * self.area_px2**0.2)


class Background:
    def __init__(self, planes: Planes) -> None:
        self._planes = planes
        slope = np.zeros(planes.shape[1:], np.float32)
        slope[1:-1] = colour_distance(planes[:, 2:], planes[:, :-2])
        slope[:, 1:-1] += colour_distance(planes[:, :, 2:], planes[:, :, :-2])
        self._slip = blurred(slope, 3) * (EDGE_SLIP_PX / 2)

    def change(self, picture: Planes) -> tuple[Plane, float]:
        """How far each pixel is from the background, and the least change that is more than noise."""
        change = blurred(colour_distance(picture, self._planes), 3)
        threshold = max(LEAST_CONTRAST, NOISE_MARGIN * quantile(change[::8, ::8], 0.5))
        return change - self._slip, threshold

    def blobs(self, picture: Planes, time_s: float) -> list[Blob]:
        """The most salient first."""
        change, threshold = self.change(picture)
        if change.max() < threshold:
            return []
        levels = np.clip(change, 0, 255).astype(np.uint8)
        mask = (change > threshold) & (levels > np.float32(SHARE_OF_PEAK) * cv2.dilate(levels, NEARBY))
        return _measured(mask.view(np.uint8), change, picture, time_s)


def _measured(mask: Pixels, change: Plane, picture: Planes, time_s: float) -> list[Blob]:
    _, labels = cv2.connectedComponents(mask)
    where = np.flatnonzero(mask)
    label, weight = labels.ravel()[where].astype(np.intp) - 1, change.ravel()[where].astype(np.float64)
    y, x = np.divmod(where, mask.shape[1])
    area, total = np.bincount(label), np.bincount(label, weight)
    x0, y0, xx, xy, yy, contrast, *colour = (
        np.bincount(label, weight * values) / total
        for values in (x, y, x * x, x * y, y * y, weight, *picture.reshape(3, -1)[:, where])
    )
    xx, xy, yy = xx - x0 * x0, xy - x0 * y0, yy - y0 * y0
    extent = np.sqrt(2 * (xx + yy + np.hypot(xx - yy, 2 * xy)) + 1)
    rows = np.array([x0, y0, extent, area, contrast, *colour]).T[np.argsort(-contrast * area**0.2)[:MOST_BLOBS]]
    return [Blob(time_s, complex(row[0], row[1]), row[2], row[3], row[4], tuple(row[5:])) for row in rows.tolist()]
