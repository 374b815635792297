"""A mass on a spring: its constant from the period, and whether its path is the straight line that it should be."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pendweb.analysis.gravity import CLOCK_RATE_UNCERTAINTY
from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Swing
from pendweb.analysis.swing.samples import direction_of, values_of
from pendweb.records import Caution, Quantity, Track

Effect = Literal["spring", "damping"]
Source = Literal["mass", "period"]

# Each coil moves in proportion to its distance from the fixed end, which gives the spring a third of its own inertia.
MOVING_SHARE_OF_SPRING = 1 / 3
# Up to a spring as heavy as its load, that third is right to 0.7 % of the period. Beyond, the spring's waves matter.
HEAVY_SPRING_SHARE = 1.0
# The ends of a pendulum's path rise by this share of its half width in a swing of 5°. A lens bends a line less.
CURVED_PATH = 0.044
# Motion across the path, as a share of that along it.
NOTABLE_SWAY = 0.15


@dataclass(frozen=True)
class SpringConstant:
    """k is the naive 4π²m/T² times each factor, and its uncertainties add in quadrature."""

    naive_n_m: float
    factors: Mapping[Effect, float]
    relative_uncertainties: Mapping[Source, float]

    @property
    def k_n_m(self) -> Quantity:
        value = self.naive_n_m * math.prod(self.factors.values())
        return Quantity(value, value * math.hypot(*self.relative_uncertainties.values()))


def measure_spring_constant(setup: Setup, period_s: Quantity, viscous_per_s: float = 0.0) -> SpringConstant | None:
    """k needs a mass. Of the frictions only the viscous one slows the motion: ω² = k/m − γ²."""
    if (mass := setup.mass) is None:
        return None
    omega_rad_s, factors = math.tau / period_s.value, dict[Effect, float]()
    if setup.spring_mass_kg:
        factors["spring"] = 1 + MOVING_SHARE_OF_SPRING * setup.spring_mass_kg / mass.value
    if viscous_per_s:
        factors["damping"] = 1 + (viscous_per_s / omega_rad_s) ** 2
    uncertainties: dict[Source, float] = {
        "mass": mass.relative_uncertainty / factors.get("spring", 1),
        "period": 2 * math.hypot(period_s.relative_uncertainty, CLOCK_RATE_UNCERTAINTY),
    }
    return SpringConstant(mass.value * omega_rad_s**2, factors, uncertainties)


def cautions_about_masses(setup: Setup) -> Iterator[Caution]:
    if setup.bob_mass_kg and (setup.spring_mass_kg or 0) > HEAVY_SPRING_SHARE * setup.bob_mass_kg:
        yield Caution("spring-heavy")


def cautions_about_path(track: Track, swing: Swing) -> Iterator[Caution]:
    """The motion across the path is a parabola for a pendulum, and anything else for a mass that also sways."""
    places = values_of(track)[:, swing.used]
    x, y = direction_of(places).tolist()
    along, across = swing.angle_rad[swing.used], np.array([-y, x]) @ places
    half_width = float(np.abs(along).max())
    parabola = fit_linear(np.vander(along / half_width, 3), across)
    rise = parabola.quantities(parabola.correlated_covariance())[0]
    if abs(rise.value) - 3 * rise.uncertainty > CURVED_PATH * half_width:
        yield Caution("curved-path")
    elif (sway := float(np.std(parabola.residuals) / np.std(along))) > NOTABLE_SWAY:
        yield Caution("spring-sways", {"percent": 100 * sway})
