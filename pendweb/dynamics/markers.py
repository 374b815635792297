"""Positions of markers to angles, when nothing says which marker is which or where the pivot is.

A position is the complex number x + iy. With y up, an angle of zero points along −y.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Floats, Refusal

Positions = NDArray[np.complexfloating]

FEWEST_POSITIONS = 10
# A rigid link's measured length scatters by a per cent or so. A frame where it is off by this much was mistracked.
MOST_STRETCH = 0.15
MOST_TYPICAL_STRETCH = 0.04
# A marker that moves less than this share of the liveliest one is a fixed point.
STILL_SHARE = 0.05
# An arc so flat that it suggests a swing under about 1° is taken to be one of 1°.
LONGEST_STRING_REACHES = 60


def link_angles(markers: Sequence[Positions]) -> tuple[Floats, Floats]:
    """The elbow is the marker that keeps to a circle, and the tip keeps its distance from the elbow."""
    moving = _moving(markers)
    if len(moving) < 2:
        raise Refusal("double-is-simple")
    pivots = [_mean(marker) for marker in markers if all(marker is not other for other in moving)]
    readings = [
        (elbow - (pivots[0] if pivots else _centre(elbow)), tip - elbow)
        for elbow in moving
        for tip in moving
        if tip is not elbow
    ]
    links = min(readings, key=lambda links: sum(map(_typical_stretch, links)))
    if max(map(_typical_stretch, links)) > MOST_TYPICAL_STRETCH:
        raise Refusal("double-markers-not-linked")
    return _direction(links[0]), _direction(links[1])


def bob_angles(markers: Sequence[Positions]) -> tuple[Floats, Floats]:
    """The left bob first, each from its mean. Like pendulums have one length, which the wider arc tells best."""
    bobs = sorted(markers, key=_spread)[-2:]
    if np.nanstd(bobs[1].imag) > np.nanstd(bobs[1].real):  # the table gives (down, across)
        bobs = [1j * bob for bob in bobs]
    sideways = [bob.real - _mean(bob).real for bob in sorted(bobs, key=lambda bob: _mean(bob).real)]
    reach = float(np.nanmax(np.abs(sideways))) + 1e-100
    length = min(max(abs(_centre(bobs[1]) - _mean(bobs[1])), reach), LONGEST_STRING_REACHES * reach)
    return np.arcsin(sideways[0] / length), np.arcsin(sideways[1] / length)


def _moving(markers: Sequence[Positions]) -> list[Positions]:
    spreads = [_spread(marker) for marker in markers]
    return [marker for marker, spread in zip(markers, spreads, strict=True) if spread > STILL_SHARE * max(spreads)]


def _known(marker: Positions) -> Positions:
    known = marker[np.isfinite(marker)]
    if len(known) < FEWEST_POSITIONS:
        raise Refusal("pair-too-short")
    return known


def _mean(marker: Positions) -> complex:
    return complex(_known(marker).mean())


def _spread(marker: Positions) -> float:
    return float(_known(marker).std())


def _centre(marker: Positions) -> complex:
    """Of the circle |z|² = 2 z·c + constant, fitted again without the positions that lie far from it."""
    known = _known(marker) - _mean(marker)
    design = np.column_stack([2 * known.real, 2 * known.imag, np.ones(len(known))])
    squares = np.abs(known) ** 2
    errors = np.abs(design @ np.linalg.lstsq(design, squares, rcond=None)[0] - squares)
    near = errors <= 4 * np.median(errors)
    x, y, _ = np.linalg.lstsq(design[near], squares[near], rcond=None)[0]
    return _mean(marker) + complex(x, y)


def _stretch(link: Positions) -> Floats:
    return np.array(np.abs(np.abs(link) / max(float(np.median(np.abs(_known(link)))), 1e-100) - 1))


def _typical_stretch(link: Positions) -> float:
    return float(np.nanmedian(_stretch(link)))


def _direction(link: Positions) -> Floats:
    return np.where(_stretch(link) <= MOST_STRETCH, np.angle(1j * link), np.nan)
