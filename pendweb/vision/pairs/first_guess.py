"""Rough guesses at where the pivot is and how long the links are, from the corners of the shapes that move.

Among a frame's corners is the elbow, which keeps to a circle about the pivot. Among the lines between its corners
is the upper link, which passes through the pivot. The first tells best in a wild run, the second in a gentle one.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.vision.pairs.chain import Chain

CIRCLES = 4
# The elbow may be anywhere along a straight pendulum, so a pivot found from lines gets several guesses.
UPPER_SHARES_OF_REACH = (0.35, 0.5, 0.65)
# How near counts as the same place, as a share of the extent of all the motion.
TOLERANCE_SHARE = 0.02
MOST_CORNERS = 7


def corners_of(shape: Complexes, area_px: float) -> list[complex]:
    """The triangle that spans a shape, each corner drawn in to the middle of its end. A ball has one corner."""
    first = shape[np.argmax(np.abs(shape - shape.mean()))]
    second = shape[np.argmax(np.abs(shape - first))]
    third = shape[np.argmax(np.abs(((shape - first) * np.conj(second - first)).imag))]
    reach_px = 1.5 * area_px / (abs(third - first) + abs(third - second) + 1) + 1
    corners: list[complex] = []
    for corner in (first, second, third):
        middle = complex(shape[np.abs(shape - corner) <= reach_px].mean())
        if all(abs(middle - other) > reach_px / 2 for other in corners):
            corners.append(middle)
    return corners


def guess_chains(corners_by_frame: Sequence[Sequence[complex]], taps: Sequence[complex]) -> list[Chain]:
    corners = np.full((len(corners_by_frame), MOST_CORNERS), np.nan, dtype=np.complex128)
    for row, found in zip(corners, corners_by_frame, strict=True):
        row[: len(found)] = found[:MOST_CORNERS]
    known = corners[np.isfinite(corners)]
    if len(known) < len(corners):
        return []
    extent_px = float(np.percentile(np.abs(known - known.mean()), 90)) * 2
    tolerance_px = 1 + TOLERANCE_SHARE * extent_px
    with np.errstate(all="ignore"):  # absent corners and parallel lines give NaN, which never wins
        chains = [*_from_circles(corners, tolerance_px, extent_px), *_from_lines(corners, tolerance_px, extent_px)]
    return _through_taps([chain.pivot for chain in chains], *taps) if taps else chains


def _through_taps(pivots: Sequence[complex], elbow: complex, tip: complex) -> list[Chain]:
    """Taps give the lengths. They also suggest pivots, in case they were made on a pendulum that hung straight."""
    pivots = [*dict.fromkeys(pivots), *(elbow + ratio * (elbow - tip) for ratio in (0.7, 1.0, 1.4))]
    return [Chain.guessed(pivot, abs(elbow - pivot) + 1, abs(tip - elbow) + 1) for pivot in pivots]


def _from_circles(corners: Complexes, tolerance_px: float, extent_px: float) -> Iterator[Chain]:
    # A corner that stays in one place lies on every circle through it, and so says little.
    novelty = 1 / np.sqrt(
        np.maximum(_nearness(np.abs(corners[..., None] - corners.ravel()), tolerance_px).sum(axis=2), 1)
    )
    third = len(corners) // 3
    a, b, c = corners[:third, :, None, None], corners[third : 2 * third, None, :, None], corners[-third:, None, None, :]
    ratio = (c - a) / (b - a)
    centres = a + (b - a) * (ratio - np.abs(ratio) ** 2) / (2j * ratio.imag)
    radii = np.abs(centres - a)
    is_plausible = (radii > 4 * tolerance_px) & (radii < 3 * extent_px)
    centres, radii = centres[is_plausible], radii[is_plausible]
    on_circle = _nearness(np.abs(corners - centres[:, None, None]) - radii[:, None, None], tolerance_px)
    scores = (on_circle * novelty).max(axis=2).sum(axis=1)
    for _ in range(min(CIRCLES, len(scores))):
        best = int(np.argmax(scores))
        if scores[best] <= 0:
            return
        pivot, upper_px = complex(centres[best]), float(radii[best])
        elbows = np.take_along_axis(corners, on_circle[best].argmax(axis=1)[:, None], axis=1)
        spans = np.abs(corners - elbows)
        may_be_tip = (spans > 3 * tolerance_px) & (np.abs(corners - pivot) > upper_px / 3)
        lower_px = _commonest(np.where(may_be_tip, spans, np.nan), novelty, tolerance_px)
        yield Chain.guessed(pivot, upper_px, lower_px or upper_px)
        if lower_px and lower_px < 0.75 * upper_px:  # while the links hardly bend, the tip keeps to a circle too
            yield Chain.guessed(pivot, upper_px - lower_px, lower_px)
        scores[np.abs(centres - pivot) + np.abs(radii - upper_px) < upper_px / 3] = 0


def _from_lines(corners: Complexes, tolerance_px: float, extent_px: float) -> Iterator[Chain]:
    starts = corners[:, :3]
    directions = np.roll(starts, 1, axis=1) - starts
    directions /= np.abs(directions)
    half = len(corners) // 2
    a, u, b, v = starts[:half, :, None], directions[:half, :, None], starts[-half:, None], directions[-half:, None]
    crossings = (a + u * ((b - a) * v.conj()).imag / (u * v.conj()).imag).ravel()
    crossings = crossings[np.abs(crossings - np.nanmean(corners)) < 2 * extent_px]
    if not len(crossings):
        return
    misses = ((crossings[:, None, None] - starts) * directions.conj()).imag
    pivot = complex(crossings[np.argmax(_nearness(misses, 2 * tolerance_px).max(axis=2).sum(axis=1))])
    reach_px = float(np.percentile(np.nan_to_num(np.abs(starts - pivot)).max(axis=1), 75))
    for share in UPPER_SHARES_OF_REACH if reach_px > 4 * tolerance_px else ():
        yield Chain.guessed(pivot, share * reach_px, (1 - share) * reach_px)


def _commonest(values: Floats, weights: Floats, tolerance: float) -> float | None:
    """The value that the most frames, which are rows, come near."""
    candidates = values[np.isfinite(values)]
    support = (_nearness(values - candidates[:, None, None], tolerance) * weights).max(axis=2).sum(axis=1)
    return float(candidates[np.argmax(support)]) if len(candidates) else None


def _nearness(distance: Floats, tolerance: float) -> Floats:
    return np.fmax(1 - (distance / (2 * tolerance)) ** 2, 0)
