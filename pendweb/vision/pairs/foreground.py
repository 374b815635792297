"""What moves in front of the still room, as weighted pixels: background subtraction with a colour histogram."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from pendweb.records import Complexes, Floats, Pixels
from pendweb.vision.background import BackgroundSubtractor
from pendweb.vision.frames import Box, Planes, StabilisedFrame, blurred
from pendweb.vision.pairs.chain import Chain, WeightedPixels
from pendweb.vision.pairs.first_guess import corners_of

# Of the contrast of the strongest moving things: fainter is ignored, and only bolder has its corners taken.
FAINTEST_SHARE, BOLD_SHARE = 0.15, 0.4
# Whatever fills a square of this share of the picture's shorter side is a person, not a link.
BULKY_SHARE = 0.15
# Thick links need more room than that when they fold.
BULKY_SHAFT_WIDTHS = 12
# Paths this near each other, as a share of that side, are one thing's. Of things apart, only the liveliest count.
JOINED_SHARE, LEAST_SWEPT_SHARE = 0.05, 0.3
SMALLEST_SHAPE_PX = 6
MOST_SHAPES = 4
COLOUR_STEP = 32
COLOURS = (256 // COLOUR_STEP) ** 3
# A colour never seen before is more likely a person's than the pendulum's.
UNSEEN_COLOUR_TRUST = 0.45
# Widths from a part's middle, beyond which a pixel surely shows the room.
COVERED_WIDTHS = 2.5


@dataclass(frozen=True, eq=False)
class Foreground:
    """The pixels of one frame that differ from the room. Strengths run up to 1, and colours are palette numbers."""

    points: Complexes
    strengths: Floats
    colours: NDArray[np.intp]
    has_a_person: bool

    def sampled(self, palette: Floats, count: int) -> tuple[WeightedPixels, NDArray[np.intp]]:
        """So many points, each drawn in proportion to its strength and the trust in its colour; and those colours."""
        running = np.cumsum(self.strengths * palette[self.colours])
        if not len(running):
            return WeightedPixels(np.zeros((1, count), np.complex128), np.zeros((1, count))), np.zeros(count, np.intp)
        drawn = np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count)
        return WeightedPixels(self.points[drawn][None], np.full((1, count), running[-1] / count)), self.colours[drawn]

    def within(self, region: NDArray[np.bool_]) -> "Foreground":
        inside = region[_indices(self.points)]
        return Foreground(self.points[inside], self.strengths[inside], self.colours[inside], self.has_a_person)


class ForegroundFinder:
    """Subtracts the room within a box of the stabilised picture."""

    def __init__(self, room: Planes, box: Box, shaft_width_px: float = 0) -> None:
        self.box = box
        self._background = BackgroundSubtractor(box.of(room))
        self._bulky_px = round(max(BULKY_SHARE * min(room.shape[1:]), BULKY_SHAFT_WIDTHS * shaft_width_px)) | 1

    def foreground(self, frame: StabilisedFrame, contrast: float | None = None) -> tuple[Foreground, float]:
        """Also gives the contrast that counted as full strength, which unless given is that of this frame."""
        picture = frame.stabilised(self.box)
        change, noise = self._background.change(picture)
        if contrast is None:
            above = change[change > noise]
            contrast = float(np.percentile(above, 85)) if len(above) else noise
        floor = max(noise, FAINTEST_SHARE * contrast)
        changed = change > floor
        rows, columns = np.nonzero(self._slender(changed))
        strengths = np.minimum((change[rows, columns] - 0.8 * floor) / contrast, 1).astype(np.float64)
        points = columns + self.box.left + 1j * (rows + self.box.top)
        colours = _palette_numbers(picture[:, rows, columns])
        return Foreground(points, strengths, colours, len(rows) < int(np.count_nonzero(changed))), contrast

    def corners(self, foreground: Foreground) -> list[complex]:
        """Of the largest bold shapes, largest first."""
        points = foreground.points[foreground.strengths > BOLD_SHARE]
        mask = np.zeros((self.box.bottom, self.box.right), np.uint8)
        where = _indices(points)
        mask[where] = 1
        labels = cv2.connectedComponents(mask)[1][where]
        areas = np.bincount(labels)
        largest = [label for label in np.argsort(-areas)[:MOST_SHAPES] if areas[label] >= SMALLEST_SHAPE_PX]
        return [corner for label in largest for corner in corners_of(points[labels == label], float(areas[label]))]

    def _slender(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if np.count_nonzero(mask) < self._bulky_px**2:
            return mask
        cores = blurred(mask.astype(np.float32), self._bulky_px) > 0.9
        return mask & (blurred(cores.astype(np.float32), self._bulky_px + 4) < 1e-4) if cores.any() else mask


def swept_regions(foregrounds: Sequence[Foreground], size: tuple[int, int]) -> list[NDArray[np.bool_]]:
    """Where the pendulum may be: everything lively together, and then the liveliest things alone.

    A pendulum sweeps over ever new pixels, while someone who stands by only stirs the same outline.
    """
    visits = np.zeros(size[::-1], np.float32)
    for foreground in foregrounds:
        visits[_indices(foreground.points)] += foreground.strengths > FAINTEST_SHARE
    side = round(JOINED_SHARE * min(size)) | 1
    labels = cv2.connectedComponents((blurred(np.minimum(visits, 1), side) > 1 / side).view(np.uint8))[1]
    novelty = np.bincount(labels.ravel(), ((visits > 0) / np.maximum(visits, 1)).ravel())
    novelty[0] = 0
    lively = [label for label in np.argsort(-novelty) if novelty[label] > LEAST_SWEPT_SHARE * novelty.max()]
    return [np.isin(labels, lively), *(labels == label for label in lively[:2] if len(lively) > 1)]


def _indices(points: Complexes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    return points.imag.astype(np.intp), points.real.astype(np.intp)


def _palette_numbers(colours: Planes) -> NDArray[np.intp]:
    red, green, blue = np.minimum(colours // COLOUR_STEP, 256 // COLOUR_STEP - 1).astype(np.intp)
    return np.asarray((red * (256 // COLOUR_STEP) + green) * (256 // COLOUR_STEP) + blue)


def learnt_palette(colours: NDArray[np.intp], on_links: Floats) -> Floats:
    """For each colour, how far its moving pixels have lain on the links. Shadows and hands come out near zero."""
    on, seen = np.bincount(colours.ravel(), on_links.ravel(), COLOURS), np.bincount(colours.ravel(), minlength=COLOURS)
    return np.asarray(np.minimum((on / on_links.mean() + 2 * UNSEEN_COLOUR_TRUST) / (seen + 2), 1) ** 3)


def room_behind(chain: Chain, poses: Floats, pictures: Sequence[Pixels], median: Planes) -> Planes:
    """A link that lingers leaves its ghost in a plain median. Leave each link out of the pixels that it covers."""
    box = box_of(chain, (median.shape[2], median.shape[1]))
    places = box.x + 1j * box.y[:, None]
    is_free = np.array([_is_clear_of(chain, joints, places) for joints in chain.joints(poses)])
    free_count = is_free.sum(axis=0)
    lingered = (free_count < 0.75 * len(pictures)) & (free_count > 0)
    values = np.array([box.of(picture)[:, lingered] for picture in pictures])  # type: ignore[arg-type]
    ranked = np.sort(np.where(is_free[:, None, lingered], values, np.uint8(255)), axis=0)
    room = median.copy()
    box.of(room)[:, lingered] = np.take_along_axis(ranked, free_count[None, None, lingered] // 2, axis=0)[0]
    return room


def box_of(chain: Chain, size: tuple[int, int]) -> Box:
    return Box.around([chain.pivot], 1.1 * chain.reach_px + 3 * float(chain.widths_px.max()), size)


def _is_clear_of(chain: Chain, joints: Complexes, places: NDArray[np.complexfloating]) -> NDArray[np.bool_]:
    is_clear = np.ones(places.shape, np.bool_)
    margin_px = COVERED_WIDTHS * float(chain.widths_px.max())
    for start, end, length_px in zip(joints.tolist(), joints[1:].tolist(), chain.lengths_px.tolist(), strict=False):
        offsets = (places - start) * (length_px / (end - start))
        is_clear &= (np.abs(offsets.imag) > margin_px) | (
            np.abs(offsets.real - length_px / 2) > length_px / 2 + margin_px
        )
    return is_clear
