"""On y' = λy each step multiplies y by R(λ·dt). Where |R| ≤ 1, errors do not grow."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.solvers.order import ROUNDING_TOLERANCE
from pendweb.solvers.tableau import Tableau

# Terms this small matter only far outside any plot, and dividing by them would overflow.
NEGLIGIBLE_COEFFICIENT = 1e-40
POINTS_PER_TURN = 96


def stability_polynomial(tableau: Tableau) -> Floats:
    """R(z) = 1 + z·bᵀ1 + z²·bᵀA1 + z³·bᵀA²1 + …, highest power first as NumPy lists them."""
    coefficients, column = [1.0], [Fraction(1)] * len(tableau.nodes)
    for _ in tableau.nodes:
        coefficients.append(float(sum(b * entry for b, entry in zip(tableau.weights, column, strict=True))))
        # Rounded to floats as it goes, or long fractions would grow by their own length with every power.
        column = [Fraction(math.fsum(a * x for a, x in zip(row, column, strict=False))) for row in tableau.matrix]
    while abs(coefficients[-1]) < NEGLIGIBLE_COEFFICIENT:
        coefficients.pop()
    return np.array([term if abs(term) >= NEGLIGIBLE_COEFFICIENT else 0.0 for term in reversed(coefficients)])


def stable_reach(polynomial: Floats, direction: complex) -> float:
    """How far the region stretches from the origin: towards −1 for decay, towards i for an undamped swing."""
    along = polynomial * direction ** np.arange(len(polynomial))[::-1]
    excess = np.convolve(along, along.conj()).real  # |R|² − 1, as a polynomial in the distance
    excess[-1] = 0
    # The order conditions cancel the low powers, and what rounding leaves of them would decide the sign.
    excess[np.abs(excess) < ROUNDING_TOLERANCE * np.convolve(np.abs(along), np.abs(along))] = 0
    excess = np.trim_zeros(excess)
    if len(excess) == 0:
        return math.inf
    crossings = [0.0, *sorted(float(root.real) for root in np.roots(excess) if root.imag == 0 and root.real > 0)]
    with np.errstate(over="ignore", invalid="ignore"):
        unstable = (near for near, far in pairwise(crossings) if np.polyval(excess, (near + far) / 2) > 0)
        return next(unstable, crossings[-1])


def stability_boundary(polynomial: Floats) -> Complexes:
    """The curve |R| = 1 as the roots of R(z) = e^(iφ): one arc for each root, with NaN between the arcs."""
    arcs = [np.roots(np.polysub(polynomial, [1]))]
    for turn in np.linspace(0, 1, POINTS_PER_TURN + 1)[1:]:
        roots = list(np.roots(np.polysub(polynomial, [np.exp(2j * np.pi * turn)])))
        arcs.append(np.array([roots.pop(int(np.argmin(np.abs(np.array(roots) - last)))) for last in arcs[-1]]))
    arcs.append(np.full(len(arcs[0]), complex(math.nan, math.nan)))
    return np.array(arcs, dtype=np.complex128).T.ravel()
