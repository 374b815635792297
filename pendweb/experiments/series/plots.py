"""The plots of a series: points with error bars, the fitted law, and what it leaves over."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from pendweb.analysis.series import LengthLaw, StraightLine, fit_line, period_uncertainty_share
from pendweb.dynamics.exact import period_ratio
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.experiments.series.rows import Row, Series, Variable
from pendweb.formats.figures import Colour, Curve, Plot
from pendweb.records import Floats, Quantity
from pendweb.words.language import measured, say

CURVE_POINTS = 60
# A slope within this many standard deviations of zero is no slope.
FLAT_DEVIATIONS = 2

# Where a row goes in a plot: its x, and its y with the error bar.
Place = Callable[[Row], tuple[float, Quantity]]


def series_plots(series: Series, against: Variable) -> dict[str, Plot]:
    if not series.having(against):
        return {}
    if against == "length" and series.law:
        return _length_plots(series, series.law)
    return _amplitude_plots(series) if against == "amplitude" else _mass_plots(series)


def _length_plots(series: Series, law: LengthLaw) -> dict[str, Plot]:
    lengths_m = 1.05 * max(row.value_of("length") or 0 for row in series.rows) * np.linspace(0, 1, CURVE_POINTS) ** 2
    length_label = say("Length (m)")
    theory_s = 2 * np.pi * np.sqrt(lengths_m / STANDARD_GRAVITY_M_S2)
    theory = Curve(say("Theory"), lengths_m, theory_s, "grey", "dashed")
    fitted = Curve(say("Fit"), lengths_m, np.sqrt(law.through_origin.at(lengths_m)), "orange")
    summary = say("The period grows with the square root of the length. The theory is 2π√(L/g), with g = 9.81 m/s².")
    periods = Plot(length_label, say("Period (s)"), (theory, fitted, *_points(series, "length", _period)), summary)
    lines = [Curve(say("Through the origin"), lengths_m, law.through_origin.at(lengths_m), "orange")]
    if law.with_offset:
        lines.append(Curve(say("With an offset"), lengths_m, law.with_offset.at(lengths_m), "green", "dashed"))
    summary = say("T² against L is a straight line with the slope 4π²/g: g = {g}.", g=measured(law.g_m_s2, "m/s²"))
    plots = {
        "series-plot": periods,
        "series-squares": Plot(length_label, "T² (s²)", (*lines, *_points(series, "length", _square)), summary),
        "series-square-residuals": _residuals(series, "length", _square, law.through_origin.at, length_label, "s²"),
    }
    return plots | _log_plots(series, law.log_log) if law.log_log else plots


def _log_plots(series: Series, line: StraightLine) -> dict[str, Plot]:
    points = _points(series, "length", _logarithm)
    ends, label = _ends(points), "log₁₀(L / m)"
    summary = say("The slope is the exponent: {exponent}. Theory says 0.5.", exponent=measured(line.slope))
    return {
        "series-log": Plot(label, "log₁₀(T / s)", (Curve(say("Fit"), ends, line.at(ends), "orange"), *points), summary),
        "series-log-residuals": _residuals(series, "length", _logarithm, line.at, label, ""),
    }


def _amplitude_plots(series: Series) -> dict[str, Plot]:
    def place(row: Row) -> tuple[float, Quantity]:
        return math.degrees(row.point.amplitude_rad or 0), row.point.period_s

    def ratio(amplitude_deg: Floats) -> Floats:
        return period_ratio(np.radians(np.clip(amplitude_deg, 0, 179)))

    x, y, errors = _arrays(series.having("amplitude"), place)
    line = fit_line(ratio(x), y, errors, through_origin=True)
    points, label = _points(series, "amplitude", place), say("Amplitude (°)")
    amplitudes_deg = np.linspace(0, 1.05 * _ends(points)[1], CURVE_POINTS)
    theory = Curve(say("Exact theory"), amplitudes_deg, line.at(ratio(amplitudes_deg)), "orange")
    summary = say("Wider swings take longer. The curve starts from T₀ = {period}.", period=measured(line.slope, "s"))
    return {
        "series-plot": Plot(label, say("Period (s)"), (theory, *points), summary),
        "series-residuals": _residuals(series, "amplitude", place, lambda x: line.at(ratio(x)), label, "s"),
    }


def _mass_plots(series: Series) -> dict[str, Plot]:
    def place(row: Row) -> tuple[float, Quantity]:
        return 1000 * (row.point.mass_kg or 0), row.point.small_angle_period_s

    x, y, errors = _arrays(series.having("mass"), place)
    mean = fit_line(np.ones_like(x), y, errors, through_origin=True)
    points, label = _points(series, "mass", place), say("Mass (g)")
    level = Curve(say("Mean"), _ends(points), mean.at(np.ones(2)), "orange")
    summary = _about_mass(fit_line(x / 100, y, errors).slope) if series.varies("mass") else say("Add another mass.")
    return {
        "series-plot": Plot(label, say("Period (s)"), (level, *points), summary),
        "series-residuals": _residuals(series, "mass", place, lambda x: mean.at(np.ones_like(x)), label, "s"),
    }


def _about_mass(change_s: Quantity) -> str:
    if abs(change_s.value) <= FLAT_DEVIATIONS * change_s.uncertainty:
        return say(
            "The period does not depend on the mass: it changes by {change} per 100 g.", change=measured(change_s, "s")
        )
    return say(
        "The period changes by {change} per 100 g. Did the heavier bobs move the centre or stretch the string?",
        change=measured(change_s, "s"),
    )


def _period(row: Row) -> tuple[float, Quantity]:
    """The error bar holds the length's uncertainty too, as the fit's weight does."""
    length_m, period_s = row.point.length_m or Quantity(1, 0), row.point.small_angle_period_s
    return length_m.value, Quantity(period_s.value, period_s.value * period_uncertainty_share(length_m, period_s))


def _square(row: Row) -> tuple[float, Quantity]:
    length_m, period_s = _period(row)
    return length_m, Quantity(period_s.value**2, 2 * period_s.value * period_s.uncertainty)


def _logarithm(row: Row) -> tuple[float, Quantity]:
    length_m, period_s = _period(row)
    return math.log10(length_m), Quantity(math.log10(period_s.value), period_s.relative_uncertainty / math.log(10))


def _arrays(rows: Sequence[Row], place: Place) -> tuple[Floats, Floats, Floats]:
    x, y, errors = np.array(sorted((x, y.value, y.uncertainty) for x, y in map(place, rows)), dtype=np.float64).T
    return x, y, errors


def _points(series: Series, variable: Variable, place: Place) -> tuple[Curve, ...]:
    groups: tuple[tuple[str, Colour, bool], ...] = ((say("Measured"), "blue", False), (say("Left out"), "grey", True))
    curves = []
    for label, colour, left_out in groups:
        if rows := series.having(variable, left_out=left_out):
            x, y, errors = _arrays(rows, place)
            curves.append(Curve(label, x, y, colour, "points", y - errors, y + errors))
    return tuple(curves)


def _residuals(
    series: Series, variable: Variable, place: Place, model: Callable[[Floats], Floats], x_label: str, unit: str
) -> Plot:
    def left_over(row: Row) -> tuple[float, Quantity]:
        x, y = place(row)
        return x, Quantity(y.value - float(model(np.array([x]))[0]), y.uncertainty)

    points = _points(series, variable, left_over)
    _, y, errors = _arrays(series.having(variable), left_over)
    summary = say(
        "Measured minus fitted. Error bars that reach zero: {within} of {count}. About two in three should.",
        within=int(np.sum(np.abs(y) <= errors)),
        count=len(y),
    )
    y_label = say("Residual ({unit})", unit=unit) if unit else say("Residual")
    return Plot(x_label, y_label, (Curve(say("Fit"), _ends(points), np.zeros(2), "orange"), *points), summary)


def _ends(points: Sequence[Curve]) -> Floats:
    return np.array([min(curve.x.min() for curve in points), max(curve.x.max() for curve in points)])
