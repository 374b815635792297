"""The apparatus and the place, as far as the user has described them."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from pendweb.records import Axis, Quantity, Refusal

Shape = Literal["ball", "rod", "phone"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

# One division of a tape measure.
DEFAULT_LENGTH_UNCERTAINTY_M = 0.001
# What slotted masses and kitchen scales are good to.
DEFAULT_MASS_UNCERTAINTY_SHARE = 0.01

# Wide enough for any pendulum on Earth, and for a length in the wrong unit, which its g then gives away.
LIMITS = {
    "length_m": (1e-4, 1e4),
    "length_uncertainty_m": (0, 100),
    "bob_diameter_m": (1e-4, 10),
    "bob_mass_kg": (1e-6, 1e4),
    "string_mass_kg": (0, 1e3),
    "mass_uncertainty_kg": (0, 1e3),
    "spring_mass_kg": (0, 1e3),
    "phone_height_m": (0.01, 0.5),
    "phone_width_m": (0.01, 0.5),
    "latitude_rad": (-math.pi / 2, math.pi / 2),
    "height_m": (-5000, 20_000),
    "slowed": (1e-3, 1e4),
}


@dataclass(frozen=True)
class Setup:
    """The length runs from the pivot to the centre of a ball or a phone.

    A rod is uniform, hangs from one end and is measured whole. A spring's load is its `bob_mass_kg`.
    """

    length_m: float | None = None
    length_uncertainty_m: float | None = None
    shape: Shape = "ball"
    bob_diameter_m: float | None = None
    bob_mass_kg: float | None = None
    string_mass_kg: float | None = None
    latitude_rad: float | None = None
    height_m: float | None = None
    slowed: float | None = None  # 4 when the file plays four times slower than life
    mass_uncertainty_kg: float | None = None
    spring_mass_kg: float | None = None
    phone_height_m: float | None = None
    phone_width_m: float | None = None
    swing_axis: Axis | None = None  # as the phone's own gyroscope found it

    def __post_init__(self) -> None:
        if self.shape not in SHAPES:
            raise Refusal("setup-shape")
        for name, limits in LIMITS.items():
            check_range(name, getattr(self, name), *limits)
        if self.shape == "ball" and self.length_m and self.bob_diameter_m and self.bob_diameter_m > 2 * self.length_m:
            raise Refusal("bob-too-large")

    @property
    def length(self) -> Quantity | None:
        if self.length_m is None:
            return None
        given_m = self.length_uncertainty_m
        return Quantity(self.length_m, DEFAULT_LENGTH_UNCERTAINTY_M if given_m is None else given_m)

    @property
    def mass(self) -> Quantity | None:
        if (mass_kg := self.bob_mass_kg) is None:
            return None
        given_kg = self.mass_uncertainty_kg
        return Quantity(mass_kg, DEFAULT_MASS_UNCERTAINTY_SHARE * mass_kg if given_kg is None else given_kg)


def check_range(name: str, value: float | None, least: float, most: float) -> None:
    """For what comes from a file or a script, and so may be anything. None stands for a value left out."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if value is not None and not (is_number and least <= value <= most):
        raise Refusal("setup-out-of-range", name=name, least=float(least), most=float(most))


def latitude_in_radians(latitude_deg: float | None) -> float | None:
    check_range("latitude_deg", latitude_deg, -90, 90)
    return None if latitude_deg is None else math.radians(latitude_deg)
