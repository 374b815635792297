"""Positions of markers to angles, when nothing says which marker is which or where the pivot is.

A position is the complex number x + iy. With y up, an angle of zero points along −y.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.records import AnglePair, Caution, Floats, Refusal

Positions = NDArray[np.complexfloating]

FEWEST_POSITIONS = 10
# A rigid link's measured length scatters by a per cent or so. A frame where it is off by this much was mistracked.
MOST_STRETCH = 0.15
MOST_TYPICAL_STRETCH = 0.04
# A marker that moves less than this share of the liveliest one is a fixed point.
STILL_SHARE = 0.05
# An arc so flat that it suggests a swing under about 1° is taken to be one of 1°.
LONGEST_STRING_REACHES = 60


def link_angles(time_s: Floats, markers: Sequence[Positions]) -> AnglePair:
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
    return AnglePair(time_s, _direction(links[0]), _direction(links[1]))


def bob_angles(time_s: Floats, markers: Sequence[Positions]) -> AnglePair:
    """The left bob first, each from the middle of its swing.

    Like pendulums have one length, which the wider arc tells best.
    """
    bobs = sorted(markers, key=_spread)[-2:]
    if np.nanstd(bobs[1].imag) > np.nanstd(bobs[1].real):  # the table gives (down, across)
        bobs = [1j * bob for bob in bobs]
    sideways = [bob.real - np.nanpercentile(bob.real, [5, 95]).mean() for bob in bobs]
    reach = float(np.nanmax(np.abs(sideways))) + 1e-100
    radius, longest = _radius_of_flat_arc(bobs[1]), LONGEST_STRING_REACHES * reach
    length = min(max(radius, reach), longest)
    left, right = sideways if _mean(bobs[0]).real < _mean(bobs[1]).real else sideways[::-1]
    cautions = (Caution("coupled-flat-arcs"),) if radius > longest else ()
    return AnglePair(time_s, np.arcsin(left / length), np.arcsin(right / length), cautions)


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
    """Of the circle |z|² = 2 z·c + constant."""
    known = _known(marker) - _mean(marker)
    x, y, _ = _fitted([2 * known.real, 2 * known.imag], np.abs(known) ** 2)
    return _mean(marker) + complex(x, y)


def _radius_of_flat_arc(marker: Positions) -> float:
    """Of the circle y = k|z|² + bx + constant. Fitting the height keeps noise from bending the arc."""
    known = _known(marker) - _mean(marker)
    bend, tilt, _ = _fitted([np.abs(known) ** 2, known.real], known.imag)
    return math.hypot(1, tilt) / (2 * abs(bend) + 1e-100)


def _fitted(terms: Sequence[NDArray[np.floating]], values: NDArray[np.floating]) -> list[float]:
    """The factor of each term and a constant, fitted again without the values that lie far off."""
    design = np.column_stack([*terms, np.ones(len(values))])
    errors = np.abs(design @ np.linalg.lstsq(design, values, rcond=None)[0] - values)
    near = errors <= 4 * np.median(errors)
    factors: list[float] = np.linalg.lstsq(design[near], values[near], rcond=None)[0].tolist()
    return factors


def _stretch(link: Positions) -> Floats:
    return np.array(np.abs(np.abs(link) / max(float(np.median(np.abs(_known(link)))), 1e-100) - 1))


def _typical_stretch(link: Positions) -> float:
    return float(np.nanmedian(_stretch(link)))


def _direction(link: Positions) -> Floats:
    return np.where(_stretch(link) <= MOST_STRETCH, np.angle(1j * link), np.nan)
