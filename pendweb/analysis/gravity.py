"""From a period and a length to g: each correction and each uncertainty."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import PeriodBudget
from pendweb.dynamics.exact import period_ratio
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.records import Quantity

Effect = Literal["amplitude", "rod", "size", "plate", "string", "buoyancy", "carried-air"]
Source = Literal["length", "timing", "fit", "amplitude", "plate"]

# Between the equator and the poles g runs from 9.780 to 9.832.
UNKNOWN_PLACE_M_S2 = 0.017
# Dense or light rock moves g from the formula's value by a few tens of milligals.
ANOMALY_M_S2 = 0.0003
# Most people live within a kilometre of sea level.
UNKNOWN_HEIGHT_M = 500
FREE_AIR_GRADIENT_PER_S2 = 3.086e-6
AIR_DENSITY_KG_M3 = 1.204
AIR_VISCOSITY_M2_S = 1.5e-5

# The quartz crystal of a phone or a camera runs true to a few parts in a hundred thousand.
CLOCK_RATE_UNCERTAINTY = 20e-6
# Students are told to stay under 20°, so a swing of unknown size may lengthen the period by about this share.
UNKNOWN_AMPLITUDE_SHARE = period_ratio(math.radians(15)) - 1

# A uniform rod hung from its end swings like a string two thirds as long.
ROD_FACTOR = 2 / 3
# A common phone in its case: height, width and thickness.
USUAL_PHONE_M = (0.15, 0.073, 0.009)
# The share of the plate's effect that stays in doubt: phones differ in size, and none is uniform inside.
# Without the axis it is far more, since a phone's height counts four times as much as its width.
PLATE_DOUBT, PLATE_DOUBT_WITHOUT_AXIS = 0.15, 0.6


@dataclass(frozen=True)
class Gravity:
    """g is the naive 4π²L/T² times each factor, and its uncertainties add in quadrature."""

    naive_m_s2: float
    factors: Mapping[Effect, float]
    relative_uncertainties: Mapping[Source, float]

    @property
    def g_m_s2(self) -> Quantity:
        value = self.naive_m_s2 * math.prod(self.factors.values())
        return Quantity(value, value * math.hypot(*self.relative_uncertainties.values()))

    @property
    def largest_source(self) -> Source:
        return max(self.relative_uncertainties, key=self.relative_uncertainties.__getitem__)


@dataclass(frozen=True)
class Discrepancy:
    """How far a measured g lies above the expected one."""

    share: float
    deviations: float


def measure_gravity(
    setup: Setup, period_s: Quantity, small_angle_period_s: Quantity | None, budget: PeriodBudget | None = None
) -> Gravity | None:
    """g needs a length. Without a small-angle period it goes uncorrected, and is the less sure for it."""
    if (length := setup.length) is None:
        return None
    best_s = (small_angle_period_s or period_s).value
    factors = body_factors(setup, length.value, best_s)
    if small_angle_period_s is None:
        budget = PeriodBudget(period_s.uncertainty, best_s * UNKNOWN_AMPLITUDE_SHARE, timing_s=0)
    else:
        factors = {"amplitude": (period_s.value / best_s) ** 2, **factors}
        budget = budget or PeriodBudget(small_angle_period_s.uncertainty, amplitude_s=0, timing_s=0)
    plate: dict[Source, float] = {"plate": _plate_doubt(setup, factors["plate"])} if "plate" in factors else {}
    return Gravity(
        naive_m_s2=4 * math.pi**2 * length.value / period_s.value**2,
        factors=factors,
        relative_uncertainties={
            "length": length.relative_uncertainty,
            "timing": 2 * math.hypot(budget.timing_s / best_s, CLOCK_RATE_UNCERTAINTY),
            "fit": 2 * budget.fit_s / best_s,
            "amplitude": 2 * budget.amplitude_s / best_s,
            **plate,
        },
    )


def uncorrected(period_s: Quantity) -> Quantity:
    """A mean period that must stand in for the small-angle one, since the size of the swing is unknown."""
    return Quantity(period_s.value, math.hypot(period_s.uncertainty, UNKNOWN_AMPLITUDE_SHARE * period_s.value))


def body_factors(setup: Setup, length_m: float, period_s: float) -> dict[Effect, float]:
    """By how much each described part multiplies T², against a point mass on a weightless string in a vacuum."""
    if setup.shape == "rod":
        return {"rod": ROD_FACTOR}
    factors: dict[Effect, float] = {}
    if setup.shape == "phone":
        factors["plate"] = 1 + _plate_gyration_m2(setup) / length_m**2
    radius_m = (setup.bob_diameter_m or 0) / 2 if setup.shape == "ball" else 0
    if radius_m:
        factors["size"] = 1 + 2 / 5 * (radius_m / length_m) ** 2
    if setup.shape == "ball" and setup.bob_mass_kg and setup.string_mass_kg:
        # The string adds a third of its mass to the inertia, but half of it to the restoring weight.
        share = setup.string_mass_kg / setup.bob_mass_kg
        factors["string"] = (1 + share / 3) / (1 + share / 2)
    if setup.bob_mass_kg and radius_m:
        # A scale weighs in air too, so the mass it shows is the true mass less the displaced air.
        displaced_share = AIR_DENSITY_KG_M3 * 4 / 3 * math.pi * radius_m**3 / setup.bob_mass_kg
        boundary_layer_m = math.sqrt(AIR_VISCOSITY_M2_S * period_s / math.pi)
        factors["buoyancy"] = 1 + displaced_share
        factors["carried-air"] = 1 + (1 / 2 + 9 / 4 * boundary_layer_m / radius_m) * displaced_share
    return factors


def _plate_gyration_m2(setup: Setup) -> float:
    """A uniform plate's moment of inertia over its mass, about the axis of the swing, or its mean over all axes."""
    height_m, width_m, thickness_m = USUAL_PHONE_M
    sides_m = setup.phone_width_m or width_m, setup.phone_height_m or height_m, thickness_m
    shares = [min(abs(part), 1) ** 2 for part in setup.swing_axis] if setup.swing_axis else [1 / 3] * 3
    return sum(side_m**2 * (1 - share) for side_m, share in zip(sides_m, shares, strict=True)) / 12


def _plate_doubt(setup: Setup, factor: float) -> float:
    return (PLATE_DOUBT if setup.swing_axis else PLATE_DOUBT_WITHOUT_AXIS) * (1 - 1 / factor)


def local_gravity(setup: Setup) -> Quantity:
    """The international gravity formula of 1980, or the standard value when the place is unknown."""
    drop_m_s2 = FREE_AIR_GRADIENT_PER_S2 * (setup.height_m or 0)
    if (latitude := setup.latitude_rad) is None:
        return Quantity(STANDARD_GRAVITY_M_S2 - drop_m_s2, UNKNOWN_PLACE_M_S2)
    sea_level_m_s2 = 9.780327 * (1 + 0.0053024 * math.sin(latitude) ** 2 - 0.0000058 * math.sin(2 * latitude) ** 2)
    unknown_height_m = UNKNOWN_HEIGHT_M if setup.height_m is None else 0
    return Quantity(sea_level_m_s2 - drop_m_s2, math.hypot(ANOMALY_M_S2, FREE_AIR_GRADIENT_PER_S2 * unknown_height_m))


def predicted_period(setup: Setup) -> Quantity | None:
    """The small-angle period that theory gives this apparatus at this place."""
    if (length := setup.length) is None:
        return None
    g = local_gravity(setup)
    ideal_s = 2 * math.pi * math.sqrt(length.value / g.value)
    period_s = ideal_s * math.sqrt(math.prod(body_factors(setup, length.value, ideal_s).values()))
    return Quantity(period_s, period_s * math.hypot(length.relative_uncertainty, g.relative_uncertainty) / 2)


def implied_length(small_angle_period_s: Quantity, setup: Setup) -> Quantity:
    """The length that would swing with this period at this place."""
    g = local_gravity(setup)
    ideal_m = g.value * (small_angle_period_s.value / (2 * math.pi)) ** 2
    length_m = ideal_m
    for _ in range(3):  # the corrections depend a little on the length that they give
        length_m = ideal_m / math.prod(body_factors(setup, length_m, small_angle_period_s.value).values())
    return Quantity(
        length_m, length_m * math.hypot(2 * small_angle_period_s.relative_uncertainty, g.relative_uncertainty)
    )


def discrepancy(g_m_s2: Quantity, expected_m_s2: Quantity) -> Discrepancy:
    difference = g_m_s2.value - expected_m_s2.value
    return Discrepancy(
        difference / expected_m_s2.value, difference / math.hypot(g_m_s2.uncertainty, expected_m_s2.uncertainty)
    )
