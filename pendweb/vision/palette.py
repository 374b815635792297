"""The colours of a bob, from pixels that changed where it was."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Pixels
from pendweb.vision.blobs import LEAST_CONTRAST
from pendweb.vision.matte import LIKE, Palette
from pendweb.vision.shots import Plane, Planes, colour_distance, quantile

Colours = NDArray[np.float32]  # 3 × pixels

MOST_COLOURS = 3
LEAST_COLOUR_SHARE = 0.18
ENOUGH_PIXELS = 300
# In pixels. A thin rod fills very little of the disc around it.
FEWEST_OF_A_ROD = 60
# A shadow keeps the hue of what it falls on, and at least this share of its brightness.
DEEPEST_SHADOW, SHADOW_HUE_SHIFT = 0.5, 0.12
# In grey levels. A background as dark as NEARLY_BLACK has no hue of its own.
AMPLE_CONTRAST, NEARLY_BLACK = 50.0, 30.0
# Compression keeps less detail of hue than of brightness, so brightness must keep a say.
LEAST_BRIGHTNESS_WEIGHT = 0.45


def learn_palette(
    pictures: Sequence[Pixels], behind: Planes, masks: Sequence[NDArray[np.bool_]], surroundings: Colours
) -> Palette | None:
    """A pixel changes when the bob comes and when it goes. It is the bob when it has the rarer of its two colours."""
    pairs = []
    for picture, mask in zip(pictures, masks, strict=True):
        pair = np.concatenate([picture[:, mask], behind[:, mask]])
        change = colour_distance(pair[:3], pair[3:])
        strong = quantile(change, 1 - min(0.03, FEWEST_OF_A_ROD / len(change)))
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
        cover = along[blends] / (colour_distance(typical, usual)[blends] ** 2 + 1)
        pure = seen[:, blends][:, (cover >= quantile(cover, 0.5)) & (cover <= quantile(cover, 0.9))]
        colours.append(pure.mean(axis=1))
        seen, usual = seen[:, ~blends], usual[:, ~blends]
    return colours


def in_shadow(seen: Colours, usual: Colours) -> NDArray[np.bool_]:
    ratios = (seen + 1) / (usual + 1)
    darkest, lightest = ratios.min(axis=0), ratios.max(axis=0)
    return np.asarray((darkest > DEEPEST_SHADOW) & (lightest < 1) & (lightest - darkest < SHADOW_HUE_SHIFT))
