"""Periods at several lengths, amplitudes or masses, and the laws that they follow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.gravity import body_factors, uncorrected
from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.plausibility import cautions_about_series
from pendweb.analysis.setup import Setup
from pendweb.records import Caution, Floats, Quantity

FOUR_PI_SQUARED = 4 * math.pi**2
# No clock here is better than this, and a row without any uncertainty would take all the weight.
LEAST_RELATIVE_UNCERTAINTY = 1e-7
# Chance alone goes this far about once in 400 times.
SURPRISING_DEVIATIONS = 3
# Lengths must differ by more than a tape's error before they say anything about a slope.
LEAST_LENGTH_RATIO = 1.02


@dataclass(frozen=True)
class Point:
    """One pendulum of a series. Without an amplitude, its period has to stand for the small-angle one."""

    period_s: Quantity
    small_angle_period_s: Quantity
    length_m: Quantity | None = None
    amplitude_rad: float | None = None
    mass_kg: float | None = None

    @property
    def is_corrected(self) -> bool:
        return self.small_angle_period_s.value != self.period_s.value


@dataclass(frozen=True)
class StraightLine:
    """`excess` is how many times wider the points scatter than their uncertainties allow; 1 if they do not."""

    slope: Quantity
    intercept: Quantity
    covariance: float
    excess: float
    reduced_chi_squared: float | None = None

    def at(self, x: Floats) -> Floats:
        return self.intercept.value + self.slope.value * x


@dataclass(frozen=True)
class LengthLaw:
    """T² against L through the origin and with an offset, and log₁₀ T against log₁₀ L, in seconds and metres."""

    through_origin: StraightLine
    with_offset: StraightLine | None
    log_log: StraightLine | None
    cautions: tuple[Caution, ...] = ()

    @property
    def g_m_s2(self) -> Quantity:
        return constant_of_slope(self.through_origin.slope)

    @property
    def g_with_offset_m_s2(self) -> Quantity | None:
        return constant_of_slope(self.with_offset.slope) if self.with_offset else None

    @property
    def offset_m(self) -> Quantity | None:
        """What must be added to every length, in T² = 4π² (L + offset) / g."""
        if (line := self.with_offset) is None:
            return None
        offset_m = line.intercept.value / line.slope.value
        variance = (
            line.intercept.uncertainty**2 + (offset_m * line.slope.uncertainty) ** 2 - 2 * offset_m * line.covariance
        )
        return Quantity(offset_m, math.sqrt(max(variance, 0)) / line.slope.value)

    @property
    def has_clear_offset(self) -> bool:
        return bool(self.offset_m and abs(self.offset_m.value) > SURPRISING_DEVIATIONS * self.offset_m.uncertainty)

    @property
    def g_to_quote_m_s2(self) -> Quantity:
        return self.g_with_offset_m_s2 if self.g_with_offset_m_s2 and self.has_clear_offset else self.g_m_s2

    @property
    def exponent(self) -> Quantity | None:
        return self.log_log.slope if self.log_log else None

    @property
    def g_from_intercept_m_s2(self) -> Quantity | None:
        """The intercept is the logarithm of the period of a pendulum one metre long."""
        if self.log_log is None:
            return None
        g_m_s2 = FOUR_PI_SQUARED / 100 ** min(max(self.log_log.intercept.value, -20), 20)
        return Quantity(g_m_s2, g_m_s2 * math.log(100) * self.log_log.intercept.uncertainty)


def point_of_run(
    period_s: Quantity, small_angle_period_s: Quantity | None, amplitude_rad: float | None, setup: Setup
) -> Point:
    """A rod or a large ball enters with the length of the ideal pendulum that swings alike."""
    length_m = setup.length
    if length_m:
        length_m = length_m.scaled(math.prod(body_factors(setup, length_m.value, period_s.value).values()))
    return Point(period_s, small_angle_period_s or uncorrected(period_s), length_m, amplitude_rad, setup.bob_mass_kg)


def fit_length_law(points: Sequence[Point], swings: float | None = None) -> LengthLaw | None:
    """Weighted fits to the points that have a length. A length's uncertainty counts as what it does to T."""
    rows = [(point.length_m, point.small_angle_period_s) for point in points if point.length_m]
    if not rows:
        return None
    length_m = np.array([length.value for length, _ in rows])
    period_s = np.array([period.value for _, period in rows])
    share = np.array([period_uncertainty_share(length, period) for length, period in rows])
    through_origin = fit_line(length_m, period_s**2, 2 * share * period_s**2, through_origin=True)
    with_offset = log_log = None
    if length_m.max() > LEAST_LENGTH_RATIO * length_m.min():
        with_offset = fit_line(length_m, period_s**2, 2 * share * period_s**2)
        log_log = fit_line(np.log10(length_m), np.log10(period_s), share / math.log(10))
    if with_offset and with_offset.slope.value <= with_offset.slope.uncertainty:
        with_offset = None  # the periods do not clearly grow, and g would be anything
    law = LengthLaw(through_origin, with_offset, log_log)
    far_off = cautions_about_series(law.g_m_s2, swings)
    return replace(law, cautions=(*far_off, *_cautions(law, length_m, period_s)))


def period_uncertainty_share(length_m: Quantity, period_s: Quantity) -> float:
    share = math.hypot(period_s.relative_uncertainty, length_m.relative_uncertainty / 2)
    return max(share, LEAST_RELATIVE_UNCERTAINTY)


def fit_line(x: Floats, y: Floats, uncertainties: Floats, *, through_origin: bool = False) -> StraightLine:
    """Scatter beyond the stated uncertainties widens the result's. Less scatter is luck, and does not narrow it."""
    design = x[:, None] if through_origin else np.column_stack([x, np.ones_like(x)])
    fit = fit_linear(design, y, np.maximum(uncertainties, LEAST_RELATIVE_UNCERTAINTY * np.abs(y).max()))
    excess = fit.scatter if fit.scatter > 1 else 1.0
    covariance = fit.unit_covariance() * excess**2
    chi_squared = None if math.isnan(fit.scatter) else fit.scatter**2
    if through_origin:
        return StraightLine(fit.quantities(covariance)[0], Quantity(0, 0), 0, excess, chi_squared)
    slope, intercept = fit.quantities(covariance)
    return StraightLine(slope, intercept, float(covariance[0, 1]), excess, chi_squared)


def constant_of_slope(slope: Quantity) -> Quantity:
    """4π² over the slope: g from T² against L, and a spring's k from T² against m."""
    value = FOUR_PI_SQUARED / slope.value
    return Quantity(value, value * slope.relative_uncertainty)


def _cautions(law: LengthLaw, length_m: Floats, period_s: Floats) -> tuple[Caution, ...]:
    cautions, count = [], len(length_m)
    offset_m, exponent = law.offset_m, law.exponent
    if offset_m and law.has_clear_offset:
        facts = {"by_cm": 100 * abs(offset_m.value)}
        cautions.append(Caution("series-too-short", facts) if offset_m.value > 0 else Caution("series-too-long", facts))
    elif exponent and abs(exponent.value - 0.5) > SURPRISING_DEVIATIONS * exponent.uncertainty:
        cautions.append(Caution("series-exponent", {"exponent": exponent.value}))
    # The reduced chi-square scatters about 1 with a variance of 2 over the degrees of freedom.
    if count > 1 and law.through_origin.excess**2 > 1 + SURPRISING_DEVIATIONS * math.sqrt(2 / (count - 1)):
        log_g = np.log(length_m / period_s**2)
        oddest_cm = 100 * float(length_m[np.argmax(np.abs(log_g - np.median(log_g)))])
        cautions.append(Caution("series-scatter", {"times": law.through_origin.excess, "length_cm": oddest_cm}))
    return tuple(cautions)
