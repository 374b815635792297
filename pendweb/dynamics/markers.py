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
    """The left bob first, each from the middle of its swing. Bobs with an origin each keep the table's order.

    Like pendulums have one length, which the wider arc tells best.
    """
    *_, narrower, wider = sorted(markers, key=_spread)
    turn = 1j if np.nanstd(wider.imag) > np.nanstd(wider.real) else 1  # the table may give (down, across)
    bobs = [turn * marker for marker in markers if marker is narrower or marker is wider]
    sideways = [bob.real - np.nanpercentile(bob.real, [5, 95]).mean() for bob in bobs]
    reach = float(np.nanmax(np.abs(sideways))) + 1e-100
    radius, longest = _radius_of_flat_arc(turn * wider), LONGEST_STRING_REACHES * reach
    length = min(max(radius, reach), longest)
    left, right = sideways if _mean(bobs[0]).real < _mean(bobs[1]).real + reach / 2 else sideways[::-1]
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
    """By Taubin's fit, since noise shrinks the plain circle |z|² = 2 z·c + constant through a short arc."""
    known = _known(marker)
    near = known[_near(_design(known.real, known.imag), np.abs(known) ** 2)]
    middle = complex(near.mean())
    size = float(near.std()) + 1e-100
    scaled = (near - middle) / size
    sides = np.column_stack([(np.abs(scaled) ** 2 - 1) / 2, scaled.real, scaled.imag])
    bend, x, y = np.linalg.eigh(sides.T @ sides)[1][:, 0].tolist()
    return middle - size * complex(x, y) / (float(bend) or 1e-12)


def _radius_of_flat_arc(marker: Positions) -> float:
    """Of the circle y = k|z|² + bx + constant. Fitting the height keeps noise from bending the arc."""
    known = _known(marker) - _mean(marker)
    design = _design(np.abs(known) ** 2, known.real)
    near = _near(design, known.imag)
    bend, tilt, _ = map(float, np.linalg.lstsq(design[near], known.imag[near], rcond=None)[0])
    return math.hypot(1, tilt) / (2 * abs(bend) + 1e-100)


def _design(*terms: NDArray[np.floating]) -> Floats:
    return np.column_stack([*terms, np.ones(len(terms[0]))])


def _near(design: Floats, values: NDArray[np.floating]) -> NDArray[np.bool_]:
    """The values that a first fit does not miss by far."""
    errors = np.abs(design @ np.linalg.lstsq(design, values, rcond=None)[0] - values)
    return np.asarray(errors <= 4 * np.median(errors))


def _stretch(link: Positions) -> Floats:
    return np.array(np.abs(np.abs(link) / max(float(np.median(np.abs(_known(link)))), 1e-100) - 1))


def _typical_stretch(link: Positions) -> float:
    return float(np.nanmedian(_stretch(link)))


def _direction(link: Positions) -> Floats:
    return np.where(_stretch(link) <= MOST_STRETCH, np.angle(1j * link), np.nan)
