"""The simple pendulum. Angles are from straight down, counter-clockwise positive; energies are for 1 kg.

Along the arc, gravity pulls with −g sin θ and the bob accelerates by Lθ'', so

    θ'' = −ω₀² sin θ − dry·sign θ' − 2γθ' − drag·θ'|θ'|,   ω₀² = g/L.

The linear model puts θ for sin θ.
"""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.exact import exact_swing, harmonic_swing, period_ratio
from pendweb.records import Floats
from pendweb.solvers.stepper import State

STANDARD_GRAVITY_M_S2 = 9.80665
# Where dry friction can hold the bob, its last speed dies this many times faster than ω₀. Stopping it dead
# would flip the force at every step for ever after.
STICKING_RATE = 20


@dataclass(frozen=True)
class Friction:
    """Alone, `dry` makes the amplitude fall linearly, `damping` as e^(−γt), and `drag` makes its inverse rise."""

    dry_rad_s2: float = 0.0
    damping_per_s: float = 0.0
    drag_per_rad: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.dry_rad_s2 or self.damping_per_s or self.drag_per_rad)


@dataclass(frozen=True)
class Pendulum:
    length_m: float = 1.0
    gravity_m_s2: float = 9.81
    linear: bool = False
    friction: Friction | None = None

    @property
    def natural_frequency_rad_s(self) -> float:
        return math.sqrt(self.gravity_m_s2 / self.length_m)

    def period_s(self, amplitude_rad: float) -> float:
        return math.tau / self.natural_frequency_rad_s * (1.0 if self.linear else float(period_ratio(amplitude_rad)))

    def rate(self, time_s: float, state: State) -> State:
        """(θ, θ') to (θ', θ'')."""
        angle, velocity = state
        pull = -self.gravity_m_s2 / self.length_m * (angle if self.linear else math.sin(angle))
        if self.friction is None:
            return velocity, pull
        return velocity, pull - self._braking(self.friction, pull, velocity)

    def frictionless_swing(self, time_s: float | Floats, amplitude_rad: float) -> tuple[Floats, Floats]:
        """The exact angle and angular velocity after a release from rest."""
        return (harmonic_swing if self.linear else exact_swing)(time_s, amplitude_rad, self.natural_frequency_rad_s)

    def kinetic_energy_j(self, velocity_rad_s: Floats) -> Floats:
        return (self.length_m * velocity_rad_s) ** 2 / 2

    def potential_energy_j(self, angle_rad: Floats) -> Floats:
        """Above rest. 2 sin²(θ/2) is 1 − cos θ without its loss of digits at small angles."""
        half_chord = angle_rad / 2 if self.linear else np.sin(angle_rad / 2)
        return 2 * self.gravity_m_s2 * self.length_m * half_chord**2

    def _braking(self, friction: Friction, pull: float, velocity: float) -> float:
        dry = friction.dry_rad_s2
        if abs(pull) <= dry:
            holding = pull + STICKING_RATE * self.natural_frequency_rad_s * velocity
            rubbing = min(max(holding, -dry), dry)
        else:
            rubbing = math.copysign(dry, velocity or pull)
        return rubbing + (2 * friction.damping_per_s + friction.drag_per_rad * abs(velocity)) * velocity
