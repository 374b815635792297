"""The simple pendulum. Angles are from straight down, counter-clockwise positive; energies are for 1 kg.

Along the arc, gravity pulls with −g sin θ and the bob accelerates by Lθ'', so

    θ'' = −ω₀² sin θ − dry·sign θ' − 2γθ' − drag·θ'|θ'| + A cos 2πft,   ω₀² = g/L.

The linear model puts θ for sin θ.
"""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.exact import exact_swing, harmonic_swing, period_ratio, pushed_period_ratio, pushed_swing
from pendweb.records import Floats
from pendweb.solvers.stepper import State

STANDARD_GRAVITY_M_S2 = 9.80665
# Where dry friction can hold the bob, its last speed dies this many times faster than ω₀. Stopping it dead
# would flip the force at every step for ever after.
STICKING_RATE = 20


def wrapped(angle_rad: Floats) -> Floats:
    """The same direction, within half a turn of zero."""
    return angle_rad - math.tau * np.round(angle_rad / math.tau)


@dataclass(frozen=True)
class Friction:
    """Alone, `dry` makes the amplitude fall linearly, `damping` as e^(−γt), and `drag` makes its inverse rise."""

    dry_rad_s2: float = 0.0
    damping_per_s: float = 0.0
    drag_per_rad: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.dry_rad_s2 or self.damping_per_s or self.drag_per_rad)


@dataclass(frozen=True)
class Drive:
    """Adds A cos 2πft to θ''."""

    acceleration_rad_s2: float
    frequency_hz: float

    def at(self, time_s: float) -> float:
        return self.acceleration_rad_s2 * math.cos(math.tau * self.frequency_hz * time_s)


@dataclass(frozen=True)
class Pendulum:
    length_m: float = 1.0
    gravity_m_s2: float = 9.81
    linear: bool = False
    friction: Friction | None = None
    drive: Drive | None = None

    @property
    def natural_frequency_rad_s(self) -> float:
        return math.sqrt(self.gravity_m_s2 / self.length_m)

    @property
    def damping_per_s(self) -> float:
        return self.friction.damping_per_s if self.friction else 0.0

    @property
    def keeps_energy(self) -> bool:
        return not (self.friction or self.drive)

    def period_s(self, angle_rad: float, velocity_rad_s: float = 0.0) -> float:
        """Of the free swing through this state, or of one turn if it goes over the top."""
        frequency = self.natural_frequency_rad_s
        if self.linear:
            return math.tau / frequency
        ratio = (
            pushed_period_ratio(angle_rad, velocity_rad_s / frequency) if velocity_rad_s else period_ratio(angle_rad)
        )
        return math.tau / frequency * float(ratio)

    def amplitude_rad(self, angle_rad: float, velocity_rad_s: float) -> float:
        """Of the free swing through this state; π if it goes over the top."""
        speed = velocity_rad_s / self.natural_frequency_rad_s
        if self.linear or not speed:
            return math.hypot(angle_rad, speed)
        return 2 * math.asin(min(math.hypot(math.sin(angle_rad / 2), speed / 2), 1))

    def resonance_rad(self, frequency_hz: float) -> float:
        """What a small driven swing settles at with viscous friction alone: A / √((ω₀² − ω²)² + 4γ²ω²)."""
        driven = math.tau * frequency_hz
        resistance = math.hypot(self.natural_frequency_rad_s**2 - driven**2, 2 * self.damping_per_s * driven)
        return abs(self.drive.acceleration_rad_s2 if self.drive else 0.0) / resistance if resistance else math.inf

    def rate(self, time_s: float, state: State) -> State:
        """(θ, θ') to (θ', θ'')."""
        angle, velocity = state
        pull = -self.gravity_m_s2 / self.length_m * (angle if self.linear else math.sin(angle))
        if self.drive is not None:
            pull += self.drive.at(time_s)
        if self.friction is None:
            return velocity, pull
        return velocity, pull - self._braking(self.friction, pull, velocity)

    def frictionless_swing(
        self, time_s: float | Floats, angle_rad: float, velocity_rad_s: float = 0.0
    ) -> tuple[Floats, Floats]:
        """The exact angle and angular velocity after a release."""
        frequency = self.natural_frequency_rad_s
        if self.linear:
            return harmonic_swing(time_s, angle_rad, frequency, velocity_rad_s)
        if velocity_rad_s:
            return pushed_swing(time_s, angle_rad, frequency, velocity_rad_s)
        return exact_swing(time_s, angle_rad, frequency)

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
