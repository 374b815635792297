"""Jacobi's elliptic functions from the arithmetic-geometric mean (Abramowitz and Stegun, 16.4).

They take the complementary modulus k′ = √(1 − k²), which keeps its digits where k is nearly 1.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from pendweb.records import Floats

# Each round doubles the correct digits: once the means are this close, the next pair are equal.
CONVERGED = 1e-8
# Enough for any k′ above zero that a float can hold.
MOST_ROUNDS = 14


def arithmetic_geometric_mean(complementary_modulus: ArrayLike) -> Floats:
    """AGM(1, k′)."""
    *_, (mean, _) = _closing_means(complementary_modulus)
    return mean


def jacobi_sn_cn(argument: ArrayLike, complementary_modulus: ArrayLike) -> tuple[Floats, Floats]:
    rounds = list(_closing_means(complementary_modulus))
    phase = 2.0 ** len(rounds) * rounds[-1][0] * np.asarray(argument, dtype=np.float64)
    for mean, half_gap in reversed(rounds):
        phase = (phase + np.arcsin(half_gap / mean * np.sin(phase))) / 2
    return np.sin(phase), np.cos(phase)


def _closing_means(complementary_modulus: ArrayLike) -> Iterator[tuple[Floats, Floats]]:
    geometric = np.asarray(complementary_modulus, dtype=np.float64)
    arithmetic = np.ones_like(geometric)
    for _ in range(MOST_ROUNDS):
        half_gap = (arithmetic - geometric) / 2
        arithmetic, geometric = (arithmetic + geometric) / 2, np.sqrt(arithmetic * geometric)
        yield arithmetic, half_gap
        if not np.any(half_gap > CONVERGED * arithmetic):
            return
