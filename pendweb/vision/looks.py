"""Learning from a candidate's trail what the bob looks like, and what is behind it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from pendweb.vision.blobs import LEAST_CONTRAST, Blob
from pendweb.vision.matte import LIKE, Matte, Palette
from pendweb.vision.search import Candidate
from pendweb.vision.shots import Box, Plane, Planes, Shot, as_bytes, colour_distance, median_picture, quantile

EXAMPLES = 9
MOST_COLOURS = 3
LEAST_COLOUR_SHARE = 0.15
ENOUGH_PIXELS = 600
# A larger bob is sampled more sparsely: its outline still crosses a hundred pixels.
ENOUGH_EXTENT_PX = 16
# Wherever the bob is for this share of the time, the median picture may show it and not the background.
LINGERING_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Looks:
    palette: Palette
    background: Planes
    area_px2: float
    extent_px: float

    @property
    def radius_px(self) -> float:
        return math.sqrt(self.area_px2 / math.pi)

    @property
    def stride(self) -> int:
        return math.ceil(min(self.extent_px, 2 * self.radius_px) / ENOUGH_EXTENT_PX)


def learn_looks(candidate: Candidate, shots: Sequence[Shot]) -> Looks | None:
    blobs, examples = _examples(candidate, shots)
    if len(examples) < EXAMPLES:
        return None
    extent = candidate.extent_px
    box = Box.around([blob.place for blob in blobs], 2.5 * extent + 4, examples[0].size)
    background = median_picture([as_bytes(shot.steadied()) for shot in examples])
    pictures = [shot.steadied(box) for shot in examples]
    behind = box.of(background)
    nearness = [box.distances_from(blob.place) / (extent + 1) for blob in blobs]
    surroundings = _rim(behind)
    palette = _palette(pictures, behind, nearness, surroundings)
    if palette is None:
        return None
    lingering = np.mean([near < 1.5 for near in nearness], axis=0) > LINGERING_SHARE
    behind[:, lingering] = _uncovered([picture[:, lingering] for picture in pictures], palette, surroundings)
    sizes = [
        _size(Matte(box, picture, behind, palette), blob.place, 2 * extent + 2)
        for picture, blob in zip(pictures, blobs, strict=True)
    ]
    area = median(area for area, _ in sizes)
    return Looks(palette, background, area, sorted(extent for _, extent in sizes)[EXAMPLES // 2]) if area else None


def _examples(candidate: Candidate, shots: Sequence[Shot]) -> tuple[list[Blob], list[Shot]]:
    """Typical blobs from one end of the swing to the other, and the shots that they are in."""
    by_time = {shot.time_s: shot for shot in shots}
    typical_area = median(blob.area_px2 for blob in candidate.blobs)
    blobs = [blob for blob in candidate.blobs if blob.time_s in by_time and 0.4 < blob.area_px2 / typical_area < 2.5]
    blobs.sort(key=lambda blob: blob.place.real)
    if len(blobs) > EXAMPLES:
        blobs = [blobs[round(index)] for index in np.linspace(0, len(blobs) - 1, EXAMPLES)]
    return blobs, [by_time[blob.time_s] for blob in blobs]


def _rim(planes: Planes) -> Planes:
    edges = [planes[:, 0], planes[:, -1], planes[:, :, 0], planes[:, :, -1]]
    return _thinned(np.concatenate(edges, axis=1), 60)


def _thinned(colours: Planes, count: int) -> Planes:
    return colours[:, :: math.ceil(colours.shape[1] / count)]


def _rarity(colours: Planes, surroundings: Planes) -> Plane:
    """How far each colour is from the nearest fifth of the surroundings."""
    distances = colour_distance(colours[:, :, None], surroundings[:, None, :])
    return np.sort(distances, axis=1)[:, surroundings.shape[1] // 5]


def _palette(pictures: list[Planes], behind: Planes, nearness: list[Plane], surroundings: Planes) -> Palette | None:
    """A pixel changes when the bob comes and when it goes. It is the bob when it has the rarer of its two colours."""
    pairs = []
    for picture, near in zip(pictures, nearness, strict=True):
        pair = np.concatenate([picture[:, near < 1.3], behind[:, near < 1.3]])
        change = colour_distance(pair[:3], pair[3:])
        pairs.append(pair[:, change >= 0.35 * change.max()])
    seen, usual = np.split(_thinned(np.concatenate(pairs, axis=1), ENOUGH_PIXELS), 2)
    arrived = _rarity(seen, surroundings) > 0.5 * _rarity(usual, surroundings)
    if arrived.mean() < 0.25:
        return None
    seen, usual = seen[:, arrived], usual[:, arrived]
    contrast = quantile(colour_distance(seen, usual), 0.7)
    colours = _main_colours(seen, usual)
    return Palette(np.array(colours, np.float32).reshape(-1, 3, 1, 1), max(LEAST_CONTRAST, contrast / 3))


def _main_colours(seen: Planes, usual: Planes) -> list[Plane]:
    """Take the most typical of the pure pixels, set aside all that it explains as blends, and repeat."""
    colours: list[Plane] = []
    enough = LEAST_COLOUR_SHARE * seen.shape[1]
    while seen.shape[1] > enough and len(colours) < MOST_COLOURS:
        change = colour_distance(seen, usual)
        pure = seen[:, change >= quantile(change, 0.6)]
        distances = colour_distance(pure[:, :, None], pure[:, None, :])
        typical = distances[distances.sum(axis=1).argmin()]
        colour = pure[:, typical <= quantile(typical, 0.4)].mean(axis=1, keepdims=True)
        colours.append(colour)
        along = ((colour - usual) * (seen - usual)).sum(axis=0)
        unexplained = along < math.sqrt(LIKE) * change * colour_distance(colour, usual)
        seen, usual = seen[:, unexplained], usual[:, unexplained]
    return colours


def _uncovered(samples: list[Planes], palette: Palette, surroundings: Planes) -> Planes:
    """Each pixel when it was least like the bob, or the surroundings' colour if the bob never left it."""
    stack = np.stack(samples, axis=1)
    unlikeness = np.min([colour_distance(stack, colour) for colour in palette.colours], axis=0)
    # Noise would make the very extreme a biased choice, so all the samples near it are averaged.
    clear = unlikeness >= unlikeness.max(axis=0) - palette.least_contrast / 4
    uncovered = ((stack * clear).sum(axis=1) / clear.sum(axis=0)).astype(np.float32)
    wall = np.sort(surroundings, axis=1)[:, surroundings.shape[1] // 2, None]
    return np.where(unlikeness.max(axis=0) < 0.6 * colour_distance(uncovered, wall), wall, uncovered)


def _size(matte: Matte, place: complex, reach_px: float) -> tuple[float, float]:
    """The area of the cover near a place, and how far most of it extends from its centre."""
    patch = matte.patch_near(place, reach_px, 0)
    if patch is None:
        return 0.0, 0.0
    distances = matte.box.distances_from(patch.place)
    near = distances < reach_px
    solid = distances[near & (matte.cover >= 0.5 * min(1, matte.cover[near].max()))]
    extent = 1.1 * quantile(solid, 0.85) + 0.5
    return float(matte.cover[distances < 1.2 * extent + 1.5].sum()), extent
