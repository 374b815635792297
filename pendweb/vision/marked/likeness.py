"""What a marked thing looks like, from the one frame that it was marked in, and where another frame has its like."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from pendweb.records import Mask
from pendweb.vision.appearance import AMPLE_CONTRAST, in_shadow, learn_palette, rim_colours, window_radius
from pendweb.vision.background import LEAST_CONTRAST
from pendweb.vision.coverage import Coverage, Palette
from pendweb.vision.frames import Box, Plane, Planes, StabilisedFrame, as_bytes, blurred, colour_distance, quantile
from pendweb.vision.marked.survey import Room, Scene

# As shares of the picture's shorter side: how far a finger misses, and the radius of the largest bob.
MISS_SHARE, LARGEST_SHARE = 0.015, 0.25
# Of its difference from what is behind it. A colour within the first is the marked one.
SAME_COLOUR_SHARE, OTHER_COLOUR_SHARE = 0.5, 0.85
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
        longest_px = max(reach_px, LONGEST_STREAK_SHARE * min(width, height))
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
    labels = cv2.connectedComponents((coverage.alpha >= SAME_COLOUR_SHARE * min(near.max(), 1)).view(np.uint8))[1]
    joined = box.places[labels == labels.flat[near.argmax()]]
    middle = complex(joined.mean())
    return middle, max(reach_px, window_radius(float(np.abs(joined - middle).max())))


def learn_likeness(frame: StabilisedFrame, room: Room, mark: complex, is_whole_body: bool) -> Likeness:
    """A joint is the patch of the mark's colour. A bob may also be all that has moved there: other frames decide."""
    box = Box.around([mark], 2 * LARGEST_SHARE * min(frame.size), frame.size)
    (picture, behind), distances = room.scene(frame).planes(box), box.distances_from(mark)
    miss_px = MISS_SHARE * min(frame.size) + 1
    spot = (
        _meant_pixel(picture, behind, distances, miss_px)
        if is_whole_body
        else _typical_pixel(picture, distances, miss_px)
    )
    colour = picture.reshape(3, -1)[:, spot, None, None]
    picture, behind = room.scene(frame, colour[..., 0]).planes(box)
    # Where the background still shows the marked thing itself, the commonest colour around stands in for it.
    wall = _commonest(behind.reshape(3, -1))
    behind = np.where(colour_distance(behind, colour) < SAME_COLOUR_SHARE * colour_distance(wall, colour), wall, behind)
    change = colour_distance(picture, behind)
    contrast = max(float(change.flat[spot]), 1)
    is_alike = colour_distance(picture, colour) < SAME_COLOUR_SHARE * np.minimum(
        contrast, colour_distance(behind, colour)
    )
    plain = Palette(colour.reshape(1, 3, 1), contrast, np.eye(3, dtype=np.float32), max(LEAST_CONTRAST, contrast / 3))
    if not is_whole_body:
        centre, radius_px = _inscribed_disc(box, _closed(is_alike, miss_px), spot)
        around = colour_distance(picture, colour)[np.abs(box.distances_from(centre) / radius_px - 2) < 0.6]
        joint = Likeness(plain, radius_px, link_contrast=max(quantile(around, 0.25), 3 * LEAST_CONTRAST))
        return joint.scaled_to(room.scene(frame, joint.colour), centre)
    has_moved = (change > max(2 * LEAST_CONTRAST, 0.3 * contrast)) & (is_alike | ~in_shadow(picture, behind))
    masks = is_alike, _closed(is_alike, miss_px), has_moved, _closed(has_moved, miss_px)
    guesses = []
    for centre, radius_px in dict.fromkeys(_inscribed_disc(box, mask, spot) for mask in masks):
        inside = box.distances_from(centre) < max(0.85 * radius_px, 0.9)
        palette = learn_palette([as_bytes(picture)], behind, [inside], rim_colours(behind)) or plain
        guesses += [(Likeness(each, radius_px), centre) for each in dict.fromkeys((palette, plain))]
    best, centre = max(guesses, key=lambda guess: guess[0].distinctness(frame, room, guess[1]))
    return best.scaled_to(room.scene(frame, best.colour), centre)


def _typical_pixel(picture: Planes, distances: Plane, miss_px: float) -> int:
    """The very middle of a joint is often a screw."""
    is_near = distances < miss_px / 2 + 1
    return int(np.where(is_near, colour_distance(picture, _commonest(picture[:, is_near])), np.inf).argmin())


def _meant_pixel(picture: Planes, behind: Planes, distances: Plane, miss_px: float) -> int:
    """A finger may just miss a small bob, so what has arrived beside the mark is preferred to the mark itself."""
    wall = _commonest(picture[:, distances < 5 * miss_px])
    arrival = np.maximum(colour_distance(picture, wall) - colour_distance(behind, wall) - LEAST_CONTRAST, 0)
    arrival = np.minimum(arrival, AMPLE_CONTRAST)  # or a stronger neighbour would win over a mark that hit
    return int((arrival * np.maximum(1 - (distances / miss_px) ** 2, 0) - distances).argmax())


def _commonest(colours: Plane) -> Planes:
    return np.array([quantile(each, 0.5) for each in colours], np.float32)[:, None, None]


def _closed(mask: Mask, width_px: float) -> Mask:
    """Morphological closing, which fills in a screw, a highlight or a line of print."""
    kernel = np.ones((2 * round(width_px / 2) + 1,) * 2, np.uint8)
    outside = cv2.dilate(mask.view(np.uint8), kernel) == 0
    return np.asarray(cv2.dilate(outside.view(np.uint8), kernel) == 0)


def _inscribed_disc(box: Box, mask: Mask, spot: int) -> tuple[complex, float]:
    """The centre and the radius of the largest disc in the mask that reaches the spot."""
    solid = mask.copy()
    solid.flat[spot] = True
    depth = np.asarray(cv2.distanceTransform(np.pad(solid, 1).view(np.uint8), cv2.DIST_L2, 5), np.float32)[1:-1, 1:-1]
    places = box.places
    deepest = int((depth * (box.distances_from(places.flat[spot]) < depth + 1)).argmax())
    return complex(places.flat[deepest]), max(float(depth.flat[deepest]), 1)
