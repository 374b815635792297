"""Two rigid links, one hung from the other: the balance of forces and moments on each.

Angles are from straight down, counter-clockwise positive; x points right and y up from the pivot.
A state is (θ₁, θ₂, ω₁, ω₂). Any number here may be an array instead, to describe a whole ensemble at once.

Link i points along eᵢ = (sin θᵢ, −cos θᵢ) and turns towards nᵢ = (cos θᵢ, sin θᵢ). Its centre of mass lies aᵢ
from its joint and accelerates at

    c₁ = a₁(α₁n₁ − ω₁²e₁)        c₂ = L₁(α₁n₁ − ω₁²e₁) + a₂(α₂n₂ − ω₂²e₂).

With P the pivot's force on the upper link, E the elbow's force on the lower one, Dᵢ the air's drag and
τ₁, τ₂ the bearings' friction, there are six equations for α₁, α₂, P and E:

    forces      m₁c₁ = P − E + m₁g + D₁                          m₂c₂ = E + m₂g + D₂
    moments     I₁α₁ = −a₁n₁·P − (L₁ − a₁)n₁·E + τ₁ − τ₂          I₂α₂ = −a₂n₂·E + τ₂

The force balances give P and E (`joint_forces_n`). Put into the moment balances, they leave two equations
for the two angular accelerations (`MomentBalance`).
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.records import Refusal

# A float, or an array with one value for each member of an ensemble.
Number: TypeAlias = Any
State: TypeAlias = Sequence[Number]

# Dry friction turns over smoothly within this speed, or no stepper could pass a standstill.
CREEP_RAD_S = 0.05


class Vector(NamedTuple):
    x: Number
    y: Number


@dataclass(frozen=True)
class Link:
    """The length runs from the link's own joint to the next joint or the tip; the inertia is about its centre."""

    mass_kg: Number
    length_m: Number
    centre_m: Number
    inertia_kg_m2: Number

    def __post_init__(self) -> None:
        if not np.all((self.mass_kg > 0) & (self.length_m > 0) & np.isfinite(self.mass_kg * self.length_m)):
            raise Refusal("link-without-size")
        if not np.all((self.centre_m > 0) & (self.centre_m <= 2 * self.length_m)):
            raise Refusal("link-centre-impossible")
        # Even a link that overhangs its joints keeps its mass within two lengths of its centre.
        if not np.all((self.inertia_kg_m2 >= 0) & (self.inertia_kg_m2 <= self.mass_kg * (2 * self.length_m) ** 2)):
            raise Refusal("link-inertia-impossible")

    @classmethod
    def point_mass(cls, mass_kg: Number, length_m: Number) -> "Link":
        return cls(mass_kg, length_m, centre_m=length_m, inertia_kg_m2=0.0)

    @classmethod
    def uniform_bar(cls, mass_kg: Number, length_m: Number) -> "Link":
        return cls(mass_kg, length_m, centre_m=length_m / 2, inertia_kg_m2=mass_kg * length_m**2 / 12)

    def resized(self, mass_kg: Number, length_m: Number) -> "Link":
        """A link of the same shape with another mass and length."""
        heavier, longer = mass_kg / self.mass_kg, length_m / self.length_m
        return Link(mass_kg, length_m, self.centre_m * longer, self.inertia_kg_m2 * heavier * longer**2)


LINK_PRESETS = {"bar": Link.uniform_bar, "point": Link.point_mass}


@dataclass(frozen=True)
class Bearing:
    """Resists turning with a constant (dry) moment and one that grows with the speed (viscous)."""

    viscous_n_m_s: Number = 0.0
    dry_n_m: Number = 0.0

    def moment_n_m(self, velocity_rad_s: Number) -> Number:
        softened_speed = (velocity_rad_s * velocity_rad_s + CREEP_RAD_S**2) ** 0.5
        return -velocity_rad_s * (self.viscous_n_m_s + self.dry_n_m / softened_speed)

    @property
    def is_free(self) -> bool:
        return not (np.any(self.viscous_n_m_s) or np.any(self.dry_n_m))


@dataclass(frozen=True)
class MomentBalance:
    """The two equations left when the joint forces are eliminated, with Δ = θ₁ − θ₂:

        A α₁ + B cos Δ α₂ = −B ω₂² sin Δ − W₁ sin θ₁ + friction
        B cos Δ α₁ + C α₂ = +B ω₁² sin Δ − W₂ sin θ₂ + friction

    Multiplying every coefficient by one number changes nothing, so angles can only reveal their ratios.
    """

    upper_inertia: Number  # A = I₁ + m₁a₁² + m₂L₁²
    shared_inertia: Number  # B = m₂L₁a₂
    lower_inertia: Number  # C = I₂ + m₂a₂²
    upper_weight: Number  # W₁ = (m₁a₁ + m₂L₁)g
    lower_weight: Number  # W₂ = m₂a₂g
    pivot: Bearing = Bearing()
    elbow: Bearing = Bearing()
    upper_drag: Number = 0.0  # k a₁³, for a drag of k·v² on each centre of mass
    lower_drag: Number = 0.0  # k L₁³
    drag_arm: Number = 1.0  # a₂/L₁

    def rates(self, _time_s: float, state: State) -> tuple[Number, Number, Number, Number]:
        """How fast the state changes: (ω₁, ω₂, α₁, α₂)."""
        angle1, angle2, velocity1, velocity2 = state
        trig = _trigonometry(angle1)
        bend = angle1 - angle2
        cos_bend = trig.cos(bend)
        swing, shared = self.shared_inertia * trig.sin(bend), self.shared_inertia * cos_bend
        moment1 = -(swing * velocity2 * velocity2 + self.upper_weight * trig.sin(angle1))
        moment2 = swing * velocity1 * velocity1 - self.lower_weight * trig.sin(angle2)
        if self._has_bearing_friction:
            at_elbow = self.elbow.moment_n_m(velocity2 - velocity1)
            moment1, moment2 = moment1 + self.pivot.moment_n_m(velocity1) - at_elbow, moment2 + at_elbow
        if self._has_drag:
            drag1, drag2 = self._drag_moments(velocity1, velocity2, cos_bend)
            moment1, moment2 = moment1 + drag1, moment2 + drag2
        determinant = self.upper_inertia * self.lower_inertia - shared * shared
        return (
            velocity1,
            velocity2,
            (self.lower_inertia * moment1 - shared * moment2) / determinant,
            (self.upper_inertia * moment2 - shared * moment1) / determinant,
        )

    def kinetic_energy(self, state: State) -> Number:
        angle1, angle2, velocity1, velocity2 = state
        shared = self.shared_inertia * _trigonometry(angle1).cos(angle1 - angle2) * velocity1 * velocity2
        return (self.upper_inertia * velocity1**2 + self.lower_inertia * velocity2**2) / 2 + shared

    def potential_energy(self, state: State) -> Number:
        """Above that of hanging at rest."""
        trig = _trigonometry(state[0])
        return 2 * (self.upper_weight * trig.sin(state[0] / 2) ** 2 + self.lower_weight * trig.sin(state[1] / 2) ** 2)

    def mode_periods_s(self) -> tuple[Number, Number]:
        """Of small swings, in phase and then opposed: the roots of (W₁ − Aω²)(W₂ − Cω²) = B²ω⁴."""
        upper, lower = self.upper_inertia / self.upper_weight, self.lower_inertia / self.lower_weight
        split = ((upper - lower) ** 2 + 4 * self.shared_inertia**2 / (self.upper_weight * self.lower_weight)) ** 0.5
        return math.tau * ((upper + lower + split) / 2) ** 0.5, math.tau * ((upper + lower - split) / 2) ** 0.5

    def _drag_moments(self, velocity1: Number, velocity2: Number, cos_bend: Number) -> tuple[Number, Number]:
        # The lower centre's velocity along n₁ and along n₂, in upper lengths a second.
        own = self.drag_arm * velocity2
        along1, along2 = velocity1 + own * cos_bend, own + velocity1 * cos_bend
        pull = self.lower_drag * abs(velocity1 * along1 + own * along2) ** 0.5
        return -self.upper_drag * abs(velocity1) * velocity1 - pull * along1, -pull * self.drag_arm * along2

    @cached_property
    def _has_bearing_friction(self) -> bool:
        return not (self.pivot.is_free and self.elbow.is_free)

    @cached_property
    def _has_drag(self) -> bool:
        return bool(np.any(self.upper_drag) or np.any(self.lower_drag))


@dataclass(frozen=True)
class DoublePendulum:
    """The air pulls on each link's centre of mass with `drag_kg_m` times the square of its speed."""

    upper: Link
    lower: Link
    pivot: Bearing = Bearing()
    elbow: Bearing = Bearing()
    drag_kg_m: Number = 0.0
    gravity_m_s2: Number = STANDARD_GRAVITY_M_S2

    @cached_property
    def balance(self) -> MomentBalance:
        upper, lower = self.upper, self.lower
        return MomentBalance(
            upper_inertia=upper.inertia_kg_m2 + upper.mass_kg * upper.centre_m**2 + lower.mass_kg * upper.length_m**2,
            shared_inertia=lower.mass_kg * upper.length_m * lower.centre_m,
            lower_inertia=lower.inertia_kg_m2 + lower.mass_kg * lower.centre_m**2,
            upper_weight=(upper.mass_kg * upper.centre_m + lower.mass_kg * upper.length_m) * self.gravity_m_s2,
            lower_weight=lower.mass_kg * lower.centre_m * self.gravity_m_s2,
            pivot=self.pivot,
            elbow=self.elbow,
            upper_drag=self.drag_kg_m * upper.centre_m**3,
            lower_drag=self.drag_kg_m * upper.length_m**3,
            drag_arm=lower.centre_m / upper.length_m,
        )

    def energy_j(self, state: State) -> Number:
        return self.balance.kinetic_energy(state) + self.balance.potential_energy(state)

    def joint_forces_n(self, state: State) -> tuple[Vector, Vector]:
        """The pivot's force on the upper link, and the elbow's force on the lower link."""
        angle1, angle2, velocity1, velocity2 = state
        _, _, acceleration1, acceleration2 = self.balance.rates(0, state)
        # Vectors are complex numbers here, so that a quarter turn is a factor of i.
        along1, along2 = -1j * np.exp(1j * angle1), -1j * np.exp(1j * angle2)
        moving1, moving2 = 1j * velocity1 * along1, 1j * velocity2 * along2
        gaining1, gaining2 = (1j * acceleration1 - velocity1**2) * along1, (1j * acceleration2 - velocity2**2) * along2
        upper, lower = self.upper, self.lower
        at_elbow = self._force_needed(
            lower,
            velocity=upper.length_m * moving1 + lower.centre_m * moving2,
            acceleration=upper.length_m * gaining1 + lower.centre_m * gaining2,
        )
        at_pivot = at_elbow + self._force_needed(upper, upper.centre_m * moving1, upper.centre_m * gaining1)
        return Vector(at_pivot.real, at_pivot.imag), Vector(at_elbow.real, at_elbow.imag)

    def drags_n(self, state: State) -> tuple[complex, complex]:
        """The air's force on each link, as x + iy."""
        turning1, turning2 = (cmath.rect(state[2 + link], state[link]) for link in (0, 1))
        upper, lower = self.upper.centre_m * turning1, self.upper.length_m * turning1 + self.lower.centre_m * turning2
        return -self.drag_kg_m * abs(upper) * upper, -self.drag_kg_m * abs(lower) * lower

    def balance_system(self, state: State) -> tuple[list[list[float]], list[float]]:
        """The six equations as a matrix and its right side, for (α₁, α₂, Px, Py, Ex, Ey).

        The rows are the x forces, the y forces and the moments of the upper link, and then those of the lower.
        """
        angle1, angle2, velocity1, velocity2 = state
        sin1, cos1, sin2, cos2 = math.sin(angle1), math.cos(angle1), math.sin(angle2), math.cos(angle2)
        m1, l1, a1, i1 = astuple(self.upper)
        m2, _, a2, i2 = astuple(self.lower)
        drag1, drag2 = self.drags_n(state)
        at_pivot, at_elbow = self.pivot.moment_n_m(velocity1), self.elbow.moment_n_m(velocity2 - velocity1)
        matrix = [
            [m1 * a1 * cos1, 0, -1, 0, 1, 0],
            [m1 * a1 * sin1, 0, 0, -1, 0, 1],
            [i1, 0, a1 * cos1, a1 * sin1, (l1 - a1) * cos1, (l1 - a1) * sin1],
            [m2 * l1 * cos1, m2 * a2 * cos2, 0, 0, -1, 0],
            [m2 * l1 * sin1, m2 * a2 * sin2, 0, 0, 0, -1],
            [0, i2, 0, 0, a2 * cos2, a2 * sin2],
        ]
        return matrix, [
            m1 * a1 * velocity1**2 * sin1 + drag1.real,
            -m1 * (a1 * velocity1**2 * cos1 + self.gravity_m_s2) + drag1.imag,
            at_pivot - at_elbow,
            m2 * (l1 * velocity1**2 * sin1 + a2 * velocity2**2 * sin2) + drag2.real,
            -m2 * (l1 * velocity1**2 * cos1 + a2 * velocity2**2 * cos2 + self.gravity_m_s2) + drag2.imag,
            at_elbow,
        ]

    def _force_needed(self, link: Link, velocity: Number, acceleration: Number) -> Number:
        """What the joints must supply to move a link's centre so, against its weight and the air."""
        return link.mass_kg * (acceleration + 1j * self.gravity_m_s2) + self.drag_kg_m * abs(velocity) * velocity


def joint_positions(angle1_rad: Number, angle2_rad: Number, length1: Number, length2: Number) -> tuple[Vector, Vector]:
    """The elbow and the tip, in the unit of the lengths."""
    trig = _trigonometry(angle1_rad)
    elbow = Vector(length1 * trig.sin(angle1_rad), -length1 * trig.cos(angle1_rad))
    return elbow, Vector(elbow.x + length2 * trig.sin(angle2_rad), elbow.y - length2 * trig.cos(angle2_rad))


def _trigonometry(angle: Number) -> Any:
    """On a single float, `math` is many times faster than NumPy."""
    return np if isinstance(angle, np.ndarray) else math
