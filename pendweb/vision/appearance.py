"""Learn: from a candidate's trail, the bob's colours and size, and what is behind it."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from pendweb.records import Complexes, Pixels
from pendweb.vision.background import LEAST_CONTRAST, Blob
from pendweb.vision.coverage import LIKE, Coverage, Palette
from pendweb.vision.frames import (
    Box,
    Plane,
    Planes,
    StabilisedFrame,
    as_bytes,
    colour_distance,
    median_picture,
    quantile,
)
from pendweb.vision.search import Candidate

EXAMPLES = 9
# A body this much longer than was supposed may go on beyond where it was looked for.
OUTGROWN, MOST_LEARNING_ROUNDS = 1.7, 3
# A larger bob is sampled more sparsely: its outline still crosses well over a hundred pixels.
ENOUGH_EXTENT_PX = 28
# Wherever the bob is for this share of the time, the median picture may show it and not the background.
LINGERING_SHARE, NEAR_HALF_WIDTHS = 0.4, 1.5
CORE_DEPTH_SHARE = 0.55
# A white string may have twice the contrast of its bob.
OTHER_COLOUR_WEIGHT = 1.5
LEAST_AREA_PX2 = 0.5
# Width over length.
THINNEST_CRESCENT = 0.3

Colours = NDArray[np.float32]  # 3 × pixels

MOST_COLOURS = 3
LEAST_COLOUR_SHARE = 0.18
ENOUGH_PIXELS = 300
# A shadow keeps the hue of what it falls on, and at least this share of its brightness.
DEEPEST_SHADOW, SHADOW_HUE_SHIFT = 0.5, 0.12
# In grey levels. A background as dark as NEARLY_BLACK has no hue of its own.
AMPLE_CONTRAST, NEARLY_BLACK = 50.0, 30.0
# Compression keeps less detail of hue than of brightness, so brightness must keep a say.
LEAST_BRIGHTNESS_WEIGHT = 0.45


@dataclass(frozen=True, eq=False)
class Appearance:
    palette: Palette
    background: Planes
    area_px2: float
    extent_px: float

    @property
    def radius_px(self) -> float:
        return math.sqrt(self.area_px2 / math.pi)

    @property
    def half_width_px(self) -> float:
        """A disc's radius, or about half a rod's width."""
        return min(self.radius_px, self.radius_px**2 / self.extent_px)

    @property
    def merit(self) -> float:
        """A bob is stronger than its shadow or reflection, and thicker than its string."""
        return float(self.palette.contrast * self.half_width_px**0.6)

    @property
    def stride(self) -> int:
        return math.ceil(min(self.extent_px / ENOUGH_EXTENT_PX, self.half_width_px / 2))


@dataclass(frozen=True)
class Body:
    """A line with round ends, from `place - axis` to `place + axis`. A ball's line has no length."""

    place: complex
    axis: complex
    half_width_px: float
    area_px2: float = 0.0

    @property
    def extent_px(self) -> float:
        return abs(self.axis) + self.half_width_px

    def distances_from_axis(self, places: Complexes) -> Plane:
        turned = (places - self.place) * cmath.exp(-1j * cmath.phase(self.axis))
        beyond_ends = np.maximum(np.abs(turned.real) - abs(self.axis), 0)
        return np.asarray(np.sqrt(beyond_ends**2 + turned.imag**2), np.float32)


def window_radius(extent_px: float) -> float:
    """Wide enough for the soft edge of a bob at rest."""
    return 1.2 * extent_px + 1.5


def learn_appearance(candidate: Candidate, frames: Sequence[StabilisedFrame]) -> Appearance | None:
    """A blob may be a crescent of the bob, a piece of a rod, or bob and string. So learn from it, then from the bob."""
    blobs, examples = _examples(candidate, frames)
    if len(examples) < EXAMPLES:
        return None
    bodies = [_supposed_body(blob, candidate.extent_px) for blob in blobs]
    background = median_picture([as_bytes(frame.stabilised()) for frame in examples])
    for _ in range(MOST_LEARNING_ROUNDS):
        training = _TrainingSet(examples, bodies, background.copy())
        supposed_extent_px = training.extent_px
        if not (learnt := training.palette(reach=1.2)):
            return None
        rough = learnt
        training.clear_by_colour(rough)
        training.find_bodies(rough, any_colour=True)
        bodies = training.bodies
        if training.extent_px < OUTGROWN * supposed_extent_px:
            break
    training.clear_by_colour(rough)
    training.clear_by_distance(rough)
    if not (palette := training.palette(reach=0.85)):
        return None
    area = training.find_bodies(palette, any_colour=False)
    return Appearance(palette, training.background, area, training.extent_px) if area > LEAST_AREA_PX2 else None


def _supposed_body(blob: Blob, extent_px: float) -> Body:
    """Round, unless the blob is too thin even for a crescent: a disc around a string would take in half the room."""
    thinness = math.sqrt((1 - abs(blob.stretch)) / (1 + abs(blob.stretch)))
    half_width_px = extent_px * min(1, thinness / THINNEST_CRESCENT)
    return Body(blob.place, cmath.rect(extent_px - half_width_px, cmath.phase(blob.stretch) / 2), half_width_px)


def _examples(candidate: Candidate, frames: Sequence[StabilisedFrame]) -> tuple[list[Blob], list[StabilisedFrame]]:
    """Typical blobs from one end of the swing to the other, and the frames that they are in."""
    by_time = {frame.time_s: frame for frame in frames}
    typical_area = median(blob.area_px2 for blob in candidate.blobs)
    blobs = [blob for blob in candidate.blobs if blob.time_s in by_time and 0.4 < blob.area_px2 / typical_area < 2.5]
    blobs.sort(key=lambda blob: (blob.place / candidate.oscillation.direction).real)
    if len(blobs) > EXAMPLES:
        blobs = [blobs[round(index)] for index in np.linspace(0, len(blobs) - 1, EXAMPLES)]
    return blobs, [by_time[blob.time_s] for blob in blobs]


class _TrainingSet:
    """A few frames, with an ever better idea of where the bob is in each and of what is behind it."""

    def __init__(self, frames: list[StabilisedFrame], bodies: list[Body], background: Planes) -> None:
        self._frames, self.bodies, self.background = frames, bodies, background
        self._box = Box.around([body.place for body in bodies], 2.5 * self.extent_px + 4, frames[0].size)
        self._pictures = [as_bytes(frame.stabilised(self._box)) for frame in frames]
        self._behind = self._box.of(self.background)
        self._median = self._behind.copy()
        self._surroundings = rim_colours(self._behind)
        self._measure_distances()

    @property
    def extent_px(self) -> float:
        return median(body.extent_px for body in self.bodies)

    def palette(self, reach: float) -> Palette | None:
        """From the pixels within this many half-widths of the bob's axis."""
        return learn_palette(self._pictures, self._behind, list(self._distances < reach), self._surroundings)

    def clear_by_colour(self, palette: Palette) -> None:
        """Where the bob lingers, take each pixel when it was least like the bob, or the wall if it never was."""
        samples = self._lingering_samples()
        unlikeness = np.array([_unlikeness(sample, palette) for sample in samples])
        most = unlikeness.max(axis=0)
        clear = _mean_of(samples, unlikeness >= most - palette.contrast / 12)
        wall = np.sort(self._surroundings, axis=1)[:, self._surroundings.shape[1] // 2, None]
        self._behind[:] = self._median
        # What always has the bob's colour, even with the bob far away, is a thing in the room.
        never_left = np.sort(self._distances[:, self._lingering], axis=0)[-2] < NEAR_HALF_WIDTHS
        is_bob = never_left & (most < 0.6 * colour_distance(clear, wall))
        self._behind[:, self._lingering] = np.where(is_bob, wall, clear)

    def clear_by_distance(self, palette: Palette) -> None:
        """Where the bob lingers, take each pixel when the bob was furthest from it, if it ever left."""
        distances = self._distances[:, self._lingering]
        furthest = distances.max(axis=0)
        clear = _mean_of(self._lingering_samples(), distances >= 0.8 * furthest)
        # If it still has the bob's colour there, that may be the rest of a rod, unless it nearly always has.
        unlike = _unlikeness(clear, palette) > 0.8 * palette.contrast
        usual = colour_distance(clear, self._median[:, self._lingering]) < palette.contrast / 8
        believed = (furthest > 1.05) & (unlike | usual)
        self._behind[:, self._lingering] = np.where(believed, clear, self._behind[:, self._lingering])

    def find_bodies(self, palette: Palette, any_colour: bool) -> float:
        """Move each place to the bob itself, and return the bob's area."""
        bodies = []
        for frame, body in zip(self._frames, self.bodies, strict=True):
            box = Box.around([body.place], 2 * self.extent_px + 2, frame.size)
            picture, behind = frame.stabilised(box), box.of(self.background)
            alpha = Coverage(box, picture, behind, palette).alpha
            if any_colour:
                change = colour_distance(picture, behind) * ~in_shadow(picture, behind)
                alpha = np.maximum(alpha, change * (OTHER_COLOUR_WEIGHT / palette.contrast))
            bodies.append(_body(box, alpha))
        self.bodies = bodies
        self._measure_distances()
        return median(body.area_px2 for body in bodies)

    def _measure_distances(self) -> None:
        """Of each pixel from the bob, in half-widths. The nearest pixel always counts as the bob's."""
        places, half_width_px = self._box.places, median(body.half_width_px for body in self.bodies)
        self._distances = np.empty((len(self.bodies), *places.shape), np.float32)
        for body, distances in zip(self.bodies, self._distances, strict=True):
            distances[:] = body.distances_from_axis(places)
            distances[:] = (distances - distances.min()) / (half_width_px + 0.5)
        self._lingering = (self._distances < NEAR_HALF_WIDTHS).mean(axis=0) > LINGERING_SHARE

    def _lingering_samples(self) -> list[Pixels]:
        return [picture[:, self._lingering] for picture in self._pictures]


def _unlikeness(samples: Colours | Pixels, palette: Palette) -> Plane:
    return np.asarray(np.min([colour_distance(colour, samples) for colour in palette.colours], axis=0))


def _mean_of(samples: Sequence[Pixels], chosen: NDArray[np.bool_]) -> Colours:
    shares = chosen / chosen.sum(axis=0, dtype=np.float32)
    return np.asarray(sum(sample * share for sample, share in zip(samples, shares, strict=True)), np.float32)


def _body(box: Box, alpha: Plane) -> Body:
    """The thickest part of the cover: a bob without its string, or the whole of an even rod."""
    solid = np.pad(alpha >= 0.4 * min(1, float(alpha.max())), 1).view(np.uint8)
    depth = np.asarray(cv2.distanceTransform(solid, cv2.DIST_L2, 5), np.float32)[1:-1, 1:-1]
    peeled = CORE_DEPTH_SHARE * float(depth.max())
    _, labels = cv2.connectedComponents((depth > peeled).view(np.uint8))
    rows, columns = np.nonzero(labels == labels.flat[depth.argmax()])
    core = box.x[columns] + 1j * box.y[rows]
    centre = complex(core.mean())
    direction = cmath.exp(0.5j * cmath.phase(((core - centre) ** 2).sum()))
    turned = (core - centre) / direction
    half_length, half_width = float(np.abs(turned.real).max()), float(np.abs(turned.imag).max())
    body = Body(centre, direction * max(half_length - half_width, 0), half_width + peeled)
    return replace(body, area_px2=float(alpha[box.distances_from(centre) < window_radius(body.extent_px)].sum()))


def learn_palette(
    pictures: Sequence[Pixels], behind: Planes, masks: Sequence[NDArray[np.bool_]], surroundings: Colours
) -> Palette | None:
    """A pixel changes when the bob comes and when it goes. It is the bob when it has the rarer of its two colours."""
    pairs = []
    for picture, mask in zip(pictures, masks, strict=True):
        pair = np.concatenate([picture[:, mask], behind[:, mask]])
        change = colour_distance(pair[:3], pair[3:])
        strong = quantile(change, 0.97)
        pairs.append(pair[:, change >= 0.3 * strong])
    seen, usual = np.split(_thinned(np.concatenate(pairs, axis=1), ENOUGH_PIXELS), 2)
    arrived = _rarity(seen, surroundings) > 0.5 * _rarity(usual, surroundings)
    if arrived.mean() < 0.25:
        return None
    # A grey bob on a paler wall looks like a shadow itself.
    unshaded = arrived & ~in_shadow(seen, usual)
    kept = unshaded if unshaded.sum() > LEAST_COLOUR_SHARE * arrived.sum() else arrived
    seen, usual = seen[:, kept], usual[:, kept]
    contrast = max(1.0, quantile(colour_distance(seen, usual), 0.6))
    emphasis = _hue_before_brightness(usual, contrast)
    seen, usual = emphasis @ seen, emphasis @ usual
    colours = np.linalg.solve(emphasis, np.array(_main_colours(seen, usual))[..., None]).astype(np.float32)
    least_contrast = max(LEAST_CONTRAST, quantile(colour_distance(seen, usual), 0.6) / 3)
    return Palette(colours, contrast, emphasis, least_contrast)


def rim_colours(planes: Planes) -> Colours:
    edges = [planes[:, 0], planes[:, -1], planes[:, :, 0], planes[:, :, -1]]
    return _thinned(np.concatenate(edges, axis=1), 60)


def _hue_before_brightness(usual: Colours, contrast: float) -> Plane:
    """Shadows and shading change brightness alone, so it counts for as little as leaves a grey bob easy to see."""
    brighter = usual.mean(axis=1) + NEARLY_BLACK
    weight = min(max(AMPLE_CONTRAST / contrast, LEAST_BRIGHTNESS_WEIGHT), 1)
    return np.asarray(np.eye(3) - (1 - weight) * np.outer(brighter, brighter) / (brighter @ brighter), np.float32)


def _thinned(colours: Colours, count: int) -> Colours:
    return colours[:, :: math.ceil(colours.shape[1] / count)]


def _rarity(colours: Colours, surroundings: Colours) -> Plane:
    """How far each colour is from the nearest fifth of the surroundings."""
    distances = colour_distance(colours[:, :, None], surroundings[:, None, :])
    return np.sort(distances, axis=1)[:, surroundings.shape[1] // 5]


def _main_colours(seen: Colours, usual: Colours) -> list[Colours]:
    """Take the most typical colour at its purest, set aside all that it explains as blends, and repeat."""
    colours: list[Colours] = []
    enough = LEAST_COLOUR_SHARE * seen.shape[1]
    while seen.shape[1] > enough and len(colours) < MOST_COLOURS:
        change = colour_distance(seen, usual)
        strong = seen[:, change >= quantile(change, 0.3)]
        distances = np.sqrt(colour_distance(strong[:, :, None], strong[:, None, :]))
        typical = strong[:, distances.sum(axis=1).argmin(), None]
        along = ((typical - usual) * (seen - usual)).sum(axis=0)
        blends = along >= math.sqrt(LIKE) * change * colour_distance(typical, usual)
        alpha = along[blends] / (colour_distance(typical, usual)[blends] ** 2 + 1)
        pure = seen[:, blends][:, (alpha >= quantile(alpha, 0.5)) & (alpha <= quantile(alpha, 0.9))]
        colours.append(pure.mean(axis=1))
        seen, usual = seen[:, ~blends], usual[:, ~blends]
    return colours


def in_shadow(seen: Colours, usual: Colours) -> NDArray[np.bool_]:
    ratios = (seen + 1) / (usual + 1)
    darkest, lightest = ratios.min(axis=0), ratios.max(axis=0)
    return np.asarray((darkest > DEEPEST_SHADOW) & (lightest < 1) & (lightest - darkest < SHADOW_HUE_SHIFT))
