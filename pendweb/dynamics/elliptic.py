"""Jacobi's elliptic functions from the arithmetic-geometric mean (Abramowitz and Stegun, 16.4).

They take the complementary modulus k′ = √(1 − k²), which keeps its digits where k is nearly 1.
"""

import math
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
    phase_rad = arithmetic_geometric_mean(complementary_modulus) * np.asarray(argument, dtype=np.float64)
    return sn_cn_at_phase(phase_rad, complementary_modulus)


def sn_cn_at_phase(phase_rad: float | Floats, complementary_modulus: ArrayLike) -> tuple[Floats, Floats]:
    """With the argument scaled so that both repeat after 2π."""
    rounds = list(_closing_means(complementary_modulus))
    angle_rad = 2.0 ** len(rounds) * np.asarray(phase_rad)
    for mean, half_gap in reversed(rounds):
        angle_rad = (angle_rad + np.arcsin(half_gap / mean * np.sin(angle_rad))) / 2
    return np.sin(angle_rad), np.cos(angle_rad)


def _closing_means(complementary_modulus: ArrayLike) -> Iterator[tuple[Floats, Floats]]:
    arithmetic, geometric = np.ones(()), np.asarray(complementary_modulus, dtype=np.float64)
    for _ in range(_rounds_to_close(np.fmin.reduce(geometric, axis=None, initial=1))):
        mean = (arithmetic + geometric) / 2
        yield mean, mean - geometric
        arithmetic, geometric = mean, np.sqrt(arithmetic * geometric)


def _rounds_to_close(least_modulus: float) -> int:
    """The smallest k′ takes longest, and following it alone is quicker than testing whole arrays."""
    rounds, ratio = 1, max(float(least_modulus), 0.0)
    while 1 - ratio > 2 * CONVERGED and rounds < MOST_ROUNDS:
        rounds, ratio = rounds + 1, 2 * math.sqrt(ratio) / (1 + ratio)
    return rounds
