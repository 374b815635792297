"""Two like pendulums joined by a light, level spring that is slack when both hang straight down.

The spring is fixed at h from each pivot and stretches by h(sin θ₂ − sin θ₁), so with κ = kh²/mL²

    θ₁'' = −(g/L) sin θ₁ + κ (sin θ₂ − sin θ₁) cos θ₁ − 2γθ₁'

and the same with 1 and 2 exchanged. Small swings in phase leave the spring alone: ω₁² = g/L. Opposed swings
stretch it from both ends: ω₂² = g/L + 2κ. A state is (θ₁, θ₂, ω₁, ω₂).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendweb.dynamics.double import Number, State
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.records import Refusal


@dataclass(frozen=True)
class CoupledPendulums:
    length_m: float
    mass_kg: float
    spring_n_m: float
    spring_at_m: float
    damping_per_s: float = 0.0
    gravity_m_s2: float = STANDARD_GRAVITY_M_S2

    def __post_init__(self) -> None:
        if not (self.length_m > 0 and self.mass_kg > 0):
            raise Refusal("link-without-size")
        if not (self.spring_n_m >= 0 and 0 <= self.spring_at_m <= self.length_m):
            raise Refusal("spring-impossible")

    @cached_property
    def stiffness_per_s2(self) -> float:
        """κ, the spring's pull per radian between the pendulums."""
        return self.spring_n_m * self.spring_at_m**2 / (self.mass_kg * self.length_m**2)

    def rates(self, _time_s: float, state: Sequence[float]) -> tuple[float, float, float, float]:
        angle1, angle2, velocity1, velocity2 = state
        sin1, sin2 = math.sin(angle1), math.sin(angle2)
        weight, pull = self.gravity_m_s2 / self.length_m, self.stiffness_per_s2 * (sin2 - sin1)
        return (
            velocity1,
            velocity2,
            -weight * sin1 + pull * math.cos(angle1) - 2 * self.damping_per_s * velocity1,
            -weight * sin2 - pull * math.cos(angle2) - 2 * self.damping_per_s * velocity2,
        )

    def energies_j(self, state: State) -> tuple[Number, Number, Number]:
        """Of the first pendulum, the second and the spring, for one state or for arrays of them."""
        angle1, angle2, velocity1, velocity2 = state
        stretch_m = self.spring_at_m * (np.sin(angle2) - np.sin(angle1))
        return self._energy_j(angle1, velocity1), self._energy_j(angle2, velocity2), self.spring_n_m * stretch_m**2 / 2

    def mode_periods_s(self) -> tuple[float, float]:
        """Of small swings, in phase and then opposed."""
        weight = self.gravity_m_s2 / self.length_m
        return math.tau / math.sqrt(weight), math.tau / math.sqrt(weight + 2 * self.stiffness_per_s2)

    def _energy_j(self, angle: Number, velocity: Number) -> Number:
        height_m = 2 * self.length_m * np.sin(angle / 2) ** 2
        return self.mass_kg * ((self.length_m * velocity) ** 2 / 2 + self.gravity_m_s2 * height_m)


def beat_period_s(slow_period_s: float, fast_period_s: float) -> float:
    """From one standstill of a pendulum to its next: 2π/(ω₂ − ω₁)."""
    difference_hz = 1 / fast_period_s - 1 / slow_period_s
    return 1 / difference_hz if difference_hz else math.inf


def coupling(slow_period_s: float, fast_period_s: float) -> float:
    """(ω₂² − ω₁²)/(ω₂² + ω₁²): 0 with no spring, nearing 1 as the spring turns rigid."""
    return (slow_period_s**2 - fast_period_s**2) / (slow_period_s**2 + fast_period_s**2)
