"""What a marked thing looks like, from the one frame that it was marked in, and where another frame has its like."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from pendweb.records import Complexes, Mask
from pendweb.vision.appearance import AMPLE_CONTRAST, in_shadow, learn_palette, rim_colours, window_radius
from pendweb.vision.background import LEAST_CONTRAST
from pendweb.vision.coverage import Coverage, Palette
from pendweb.vision.frames import Box, Plane, Planes, StabilisedFrame, as_bytes, blurred, colour_distance, quantile
from pendweb.vision.marked.survey import Room, Scene

# As shares of the picture's shorter side: how far a finger misses, and the radius of the largest bob.
MISS_SHARE, LARGEST_SHARE = 0.015, 0.25
# Of its difference from what is behind it. A colour within the first is the marked one.
SAME_COLOUR_SHARE, OTHER_COLOUR_SHARE = 0.5, 0.85
# A rod is at least this many times as long as it is wide.
ROD_WIDTHS = 5
# In radii: the sides of a square within a disc and of one around it, which make a centre-surround filter.
CENTRE_SIDE, SURROUND_SIDE = 1.6, 3.6
SAMPLES_PER_RADIUS = 2.5
MOST_SIGHTINGS = 6
# A strength of 1 is that of the mark itself. Motion blur leaves a small, fast bob little more than this.
LEAST_STRENGTH = 0.15
# A bob that was marked at rest is part of the background, and says nothing of how strong it is in motion.
LEAST_RESPONSE = 0.3
# Blur lengthens any bob, and draws a small one out to a streak that reaches this share of the shorter side each way.
BLUR_FACTOR, LONGEST_STREAK_SHARE = 1.3, 0.05


class Sighting(NamedTuple):
    place: complex
    strength: float


@dataclass(frozen=True, eq=False)
class Likeness:
    palette: Palette
    radius_px: float
    response: float = 1  # of the filter, to the mark itself
    # Of a joint: how far its colour is from its link's. The link moves too, and may pass for more of the joint.
    link_contrast: float | None = None
    rod_px: float = 0  # the length of a rod, which is followed by its middle

    @property
    def colour(self) -> Plane:
        return np.asarray(self.palette.colours[0])

    @property
    def _stride(self) -> int:
        return max(1, int(self.radius_px / SAMPLES_PER_RADIUS))

    def sightings(self, scene: Scene) -> list[Sighting]:
        """Places that differ from the background as the marked thing would, over a patch of its size."""
        sightings = list[Sighting]()
        for peak in islice(self._peaks(scene), MOST_SIGHTINGS):
            if peak.strength < LEAST_STRENGTH:
                break
            place = self._centroid(scene, peak.place)
            if place is not None and all(abs(place - other.place) > self.radius_px for other in sightings):
                sightings.append(Sighting(place, min(peak.strength, 1)))
        return sightings

    def scaled_to(self, scene: Scene, place: complex) -> "Likeness":
        return replace(self, response=max(self._response_at(scene, place), LEAST_RESPONSE))

    def distinctness(self, frame: StabilisedFrame, room: Room, place: complex) -> float:
        """How well it sees the mark, and how far one thing then stands out from all others in other frames."""
        scenes = (room.scene(sample, self.colour) for sample in room.samples)
        leads = [
            first.strength - second.strength for first, second in (islice(self._peaks(scene), 2) for scene in scenes)
        ]
        return self._response_at(room.scene(frame, self.colour), place) * (LEAST_STRENGTH + sum(leads) / len(leads))

    def _peaks(self, scene: Scene) -> Iterator[Sighting]:
        """The strongest first, without end."""
        strengths = self._responses(scene, Box(0, 0, *scene.picture.size, self._stride)) / self.response
        apart = math.ceil(2 * self.radius_px / self._stride) + 1
        while True:
            row, column = divmod(int(strengths.argmax()), strengths.shape[1])
            yield Sighting(complex(column, row) * self._stride, float(strengths[row, column]))
            strengths[max(row - apart, 0) : row + apart + 1, max(column - apart, 0) : column + apart + 1] = 0

    def _response_at(self, scene: Scene, place: complex) -> float:
        box = Box.around([place], 2 * SURROUND_SIDE * self.radius_px, scene.picture.size, self._stride)
        return float((self._responses(scene, box) * (box.distances_from(place) < self.radius_px + box.stride)).max())

    def _coverage(self, scene: Scene, box: Box) -> Coverage:
        picture, behind = scene.planes(box)
        coverage = Coverage(box, picture, behind, self.palette)
        if self.link_contrast:
            unlikeness = colour_distance(picture, self.colour[..., None]) / self.link_contrast
            coverage.alpha *= np.clip(
                (OTHER_COLOUR_SHARE - unlikeness) / (OTHER_COLOUR_SHARE - SAME_COLOUR_SHARE), 0, 1
            )
        return coverage

    def _responses(self, scene: Scene, box: Box) -> Plane:
        alpha = np.minimum(self._coverage(scene, box).alpha, 1)
        centre, surround = (
            2 * round(side * self.radius_px / box.stride / 2) + 1 for side in (CENTRE_SIDE, SURROUND_SIDE)
        )
        return blurred(alpha, centre) - blurred(alpha, max(surround, centre + 4))

    def _centroid(self, scene: Scene, place: complex) -> complex | None:
        reach_px, (width, height) = BLUR_FACTOR * window_radius(self.radius_px), scene.picture.size
        longest_px = max(reach_px, LONGEST_STREAK_SHARE * min(width, height), self.rod_px)
        box = Box.around([place], 1.5 * longest_px, (width, height), max(1, self._stride // 4))
        coverage = self._coverage(scene, box)
        if longest_px > reach_px:
            place, reach_px = _streak(coverage, place, reach_px)
        patch = coverage.patch_near(place, min(reach_px, longest_px), self.radius_px)
        if patch is None:
            return None
        x, y = _uncut(patch.place.real, width, self.radius_px), _uncut(patch.place.imag, height, self.radius_px)
        return None if math.isnan(x + y) else complex(x, y)


def _uncut(centroid_px: float, side_px: int, radius_px: float) -> float:
    """The centre of a disc of which the picture's edge may hide up to a half, from the centroid of the rest."""
    inward = 1 if centroid_px < side_px / 2 else -1
    depth = (min(centroid_px, side_px - 1 - centroid_px) + 0.5) / radius_px
    if depth >= 1:
        return centroid_px
    centre = np.linspace(0, 1, 11)
    half_chord = np.sqrt(1 - centre**2)
    area = math.pi - np.arccos(centre) + centre * half_chord
    hidden = depth - float(np.interp(depth, centre + 2 / 3 * half_chord**3 / area, centre, left=math.nan))
    return centroid_px - inward * hidden * radius_px


def _streak(coverage: Coverage, place: complex, reach_px: float) -> tuple[complex, float]:
    """The middle and the reach of all the cover that is joined to this place. A part of it has no true centroid."""
    box = coverage.box
    near = coverage.alpha * (box.distances_from(place) < reach_px)
    joined = _joined(box, coverage.alpha >= SAME_COLOUR_SHARE * min(near.max(), 1), int(near.argmax()))
    middle = complex(joined.mean())
    return middle, max(reach_px, window_radius(float(np.abs(joined - middle).max())))


def learn_joint(frame: StabilisedFrame, room: Room, mark: complex) -> Likeness:
    """The patch of the mark's colour. Its very middle is often a screw, so the colour is a typical one near it."""
    box, miss_px = _surroundings(frame, mark)
    picture, is_near = room.scene(frame).picture.stabilised(box), box.distances_from(mark) < miss_px / 2 + 1
    typical = np.where(is_near, colour_distance(picture, _commonest(picture[:, is_near])), np.inf).argmin()
    spot = _Spot(frame, room, box, int(typical))
    centre, radius_px = spot.disc_in(_closed(spot.is_alike, miss_px))
    around = colour_distance(picture, spot.colour)[np.abs(box.distances_from(centre) / radius_px - 2) < 0.6]
    joint = Likeness(spot.palette, radius_px, link_contrast=max(quantile(around, 0.25), 3 * LEAST_CONTRAST))
    return joint.scaled_to(room.scene(frame, joint.colour), centre)


def learn_bob(frame: StabilisedFrame, room: Room, mark: complex) -> Likeness:
    """It may be the patch of the mark's colour, or all that has moved there. Other frames decide."""
    box, miss_px = _surroundings(frame, mark)
    pixels = _meant_pixels(*room.scene(frame).planes(box), box.distances_from(mark), miss_px)
    guesses = [guess for pixel in pixels for guess in _Spot(frame, room, box, pixel).bobs(miss_px)]
    best, centre = max(guesses, key=lambda guess: guess[0].distinctness(frame, room, guess[1]))
    return best.scaled_to(room.scene(frame, best.colour), centre)


def _surroundings(frame: StabilisedFrame, mark: complex) -> tuple[Box, float]:
    """What to learn from, and by how much a finger may have missed."""
    return Box.around([mark], 2 * LARGEST_SHARE * min(frame.size), frame.size), MISS_SHARE * min(frame.size) + 1


def _meant_pixels(picture: Planes, behind: Planes, distances: Plane, miss_px: float) -> list[int]:
    """The marked one. If nothing has moved there, also what has arrived beside it, as a finger may miss a small bob."""
    marked = int(distances.argmin())
    if colour_distance(picture, behind).flat[marked] > AMPLE_CONTRAST:
        return [marked]
    wall = _commonest(picture[:, distances < 5 * miss_px])
    arrival = np.maximum(colour_distance(picture, wall) - colour_distance(behind, wall) - LEAST_CONTRAST, 0)
    return sorted({marked, int((arrival * np.maximum(1 - (distances / miss_px) ** 2, 0) - distances).argmax())})


class _Spot:
    """One pixel of a box, taken to be on the marked thing."""

    def __init__(self, frame: StabilisedFrame, room: Room, box: Box, pixel: int) -> None:
        self._box, self._pixel = box, pixel
        self.colour = colour = room.scene(frame).picture.stabilised(box).reshape(3, -1)[:, pixel, None, None]
        self._picture, behind = room.scene(frame, colour[..., 0]).planes(box)
        # Where the background still shows the marked thing itself, the commonest colour around stands in for it.
        wall = _commonest(behind.reshape(3, -1))
        is_itself = colour_distance(behind, colour) < SAME_COLOUR_SHARE * colour_distance(wall, colour)
        self._behind = np.where(is_itself, wall, behind)
        change = colour_distance(self._picture, self._behind)
        contrast = max(float(change.flat[pixel]), 1)
        reach = SAME_COLOUR_SHARE * np.minimum(contrast, colour_distance(self._behind, colour))
        self.is_alike: Mask = colour_distance(self._picture, colour) < reach
        is_lit = self.is_alike | ~in_shadow(self._picture, self._behind)
        self._has_moved = (change > max(2 * LEAST_CONTRAST, 0.3 * contrast)) & is_lit
        self._is_swinging = self.is_alike & ~is_itself
        self.palette = Palette(
            colour.reshape(1, 3, 1), contrast, np.eye(3, dtype=np.float32), max(LEAST_CONTRAST, contrast / 3)
        )

    def bobs(self, hole_px: float) -> Iterator[tuple[Likeness, complex]]:
        """Each guess with its centre. All of them see this pixel as the bob's."""
        box, picture, behind = self._box, self._picture, self._behind
        masks = self.is_alike, _closed(self.is_alike, hole_px), self._has_moved, _closed(self._has_moved, hole_px)
        for centre, radius_px in dict.fromkeys(map(self.disc_in, masks)):
            guess = Likeness(self.palette, radius_px, rod_px=self._rod_px(radius_px))
            yield guess, centre
            inside = box.distances_from(centre) < max(0.85 * radius_px, 0.9)
            learnt = learn_palette([as_bytes(picture)], behind, [inside], rim_colours(behind))
            if learnt and Coverage(box, picture, behind, learnt).alpha.flat[self._pixel] > LEAST_RESPONSE:
                yield replace(guess, palette=learnt), centre

    def disc_in(self, mask: Mask) -> tuple[complex, float]:
        """The centre and the radius of the largest one that reaches the pixel."""
        solid, places = mask.copy(), self._box.places
        solid.flat[self._pixel] = True
        depth = np.asarray(cv2.distanceTransform(np.pad(solid, 1).view(np.uint8), cv2.DIST_L2, 5), np.float32)[
            1:-1, 1:-1
        ]
        deepest = int((depth * (self._box.distances_from(places.flat[self._pixel]) < depth + 1)).argmax())
        return complex(places.flat[deepest]), max(float(depth.flat[deepest]), 1)

    def _rod_px(self, radius_px: float) -> float:
        """The length of what moves in the pixel's colour, if that is a rod of about this half-width."""
        if not self._is_swinging.flat[self._pixel]:
            return 0
        body = _joined(self._box, self._is_swinging, self._pixel)
        length_px = 2 * float(np.abs(body - body.mean()).max())
        return length_px if length_px > ROD_WIDTHS * 2 * radius_px and len(body) > length_px * radius_px else 0


def _joined(box: Box, mask: Mask, pixel: int) -> Complexes:
    labels = cv2.connectedComponents(mask.view(np.uint8))[1]
    return np.asarray(box.places[labels == labels.flat[pixel]])


def _commonest(colours: Plane) -> Planes:
    return np.array([quantile(each, 0.5) for each in colours], np.float32)[:, None, None]


def _closed(mask: Mask, width_px: float) -> Mask:
    """Morphological closing, which fills in a screw, a highlight or a line of print."""
    kernel = np.ones((2 * round(width_px / 2) + 1,) * 2, np.uint8)
    outside = cv2.dilate(mask.view(np.uint8), kernel) == 0
    return np.asarray(cv2.dilate(outside.view(np.uint8), kernel) == 0)
