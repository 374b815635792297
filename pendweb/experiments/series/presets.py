"""The graphs that courses ask for, and the steps from their gradient to g or to a spring's constant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.fitting.regression import CurveFit, model_of
from pendweb.analysis.series import (
    FOUR_PI_SQUARED,
    LengthLaw,
    StraightLine,
    constant_of_slope,
    fit_length_law,
)
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.experiments.series.graph import FittedGraph
from pendweb.experiments.series.table import (
    AMPLITUDE,
    BUILT_IN,
    CLEAR_DEVIATIONS,
    LENGTH,
    LOG_LENGTH,
    LOG_PERIOD,
    MASS,
    PERIOD,
    QUALITY,
    SMALL_ANGLE,
    SQUARE,
    SeriesTable,
)
from pendweb.formats.figures import Table
from pendweb.formats.notebook.series import Graph
from pendweb.records import Floats, Mask, Quantity
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import measured, number, phrase, say

TEXTBOOK_G_M_S2 = 9.81
ROOT_LAW = "2*pi*sqrt(x/g)"
# A pendulum's period never changes by this ratio with its mass, and a spring's does when the mass grows by half.
SPRING_PERIOD_RATIO = 1.15


@dataclass(frozen=True)
class Preset:
    title: str
    graph: Graph


def _preset(title: str, x: str, y: str, model: str) -> Preset:
    is_formula = "x" in model
    return Preset(title, Graph(x, y, "formula" if is_formula else model, model * is_formula, widens=True))


PRESETS = {
    "length": _preset(phrase("T² against L, for g"), LENGTH, SQUARE, "proportional"),
    "intercept": Preset(
        phrase("T² against L, with steepest and shallowest lines"),
        Graph(LENGTH, SQUARE, "line", worst_lines=True, widens=True),
    ),
    "root": _preset(phrase("T against L"), LENGTH, SMALL_ANGLE, ROOT_LAW),
    "log": _preset(phrase("log T against log L"), LOG_LENGTH, LOG_PERIOD, "line"),
    "power": _preset("T = k(L₀ + L)ⁿ", LENGTH, SMALL_ANGLE, "k*(L0+x)^n"),
    "amplitude": _preset(phrase("T against amplitude, with the exact theory"), AMPLITUDE, PERIOD, "T0*period_ratio(x)"),
    "polynomial": Preset(
        "T = T₀ + Bθ + Cθ²", Graph(AMPLITUDE, PERIOD, "formula", "T0 + B*x + C*x^2", angles="rad", widens=True)
    ),
    "mass": _preset(phrase("T against mass, for a pendulum"), MASS, SMALL_ANGLE, "constant"),
    "spring": _preset(phrase("T² against m, for a spring"), MASS, SQUARE, "line"),
    "quality": _preset(phrase("Q against L"), LENGTH, QUALITY, "line"),
}
OF_THE_LENGTH_LAW = ("length", "intercept", "root", "log")


def preset_of(graph: Graph) -> str:
    """The one with the same columns and model, however it is drawn; empty for a graph of the student's own."""

    def essence(each: Graph) -> tuple[str, ...]:
        return each.x, each.y, each.second_y, each.model, each.formula * (each.model == "formula")

    return next((name for name, preset in PRESETS.items() if essence(preset.graph) == essence(graph)), "")


def presets_for(table: SeriesTable) -> list[str]:
    return [name for name, preset in PRESETS.items() if {preset.graph.x, preset.graph.y} <= table.columns.keys()]


def graph_of(table: SeriesTable) -> Graph:
    """The one that the student chose, as long as its columns are there. Otherwise the likeliest."""
    graph = table.definition.graph
    return graph if graph and {graph.x, graph.y} <= table.columns.keys() else likeliest_graph(table)


def likeliest_graph(table: SeriesTable) -> Graph:
    series = table.series
    if not any(row.point.length_m or row.point.mass_kg or row.point.amplitude_rad is not None for row in series.rows):
        numbers = [column.key for column in table.columns.values() if column.texts is None]
        own = [key for key in numbers if not key.startswith(BUILT_IN)]
        if own:
            return Graph(own[0], PERIOD if series.rows else own[min(1, len(own) - 1)], angles=table.angles)
    name: str = series.likeliest_variable
    if name == "mass" and not series.having("length"):
        periods_s = [row.point.period_s.value for row in series.having("mass")]
        is_spring = any(entry.run and entry.run.kind == "spring" for entry in table.entries)
        name = "spring" if is_spring or max(periods_s) > SPRING_PERIOD_RATIO * min(periods_s) else name
    return replace(PRESETS[name].graph, angles=table.angles)


def fitted(table: SeriesTable, graph: Graph) -> FittedGraph | None:
    """None while the table lacks one of its columns. The length law keeps its own weights in every form."""
    table, preset = table.in_unit(graph.angles), preset_of(graph)
    columns = table.columns
    if not {graph.x, graph.y} <= columns.keys():
        return None

    def known_fit(rows: Mask) -> CurveFit | None:
        points = [row.point for row, is_in in zip(table.rows, rows, strict=True) if row and is_in]
        law = fit_length_law(points) if graph.split else table.series.law
        return _as_curve(law, preset, len(points)) if law else None

    ys = tuple(columns[key] for key in dict.fromkeys((graph.y, graph.second_y)) if key in columns)
    if answers_are_hidden():
        return FittedGraph(replace(graph, model=""), columns[graph.x], ys, table.used, columns.get(graph.split))
    return FittedGraph(
        graph,
        columns[graph.x],
        ys,
        table.used,
        columns.get(graph.split),
        known_fit if preset in OF_THE_LENGTH_LAW else None,
        from_zero=preset in ("length", "intercept", "root", "spring", "amplitude") or graph.model == "proportional",
        theory=_ideal_period_s if preset == "root" else None,
    )


def _ideal_period_s(length_m: Floats) -> Floats:
    return np.asarray(math.tau * np.sqrt(np.abs(length_m) / STANDARD_GRAVITY_M_S2))


def _as_curve(law: LengthLaw, preset: str, count: int) -> CurveFit | None:
    line: StraightLine | None = {"intercept": law.with_offset, "log": law.log_log}.get(preset, law.through_origin)
    if line is None:
        return None
    terms = {"length": {"a": line.slope}, "root": {"g": law.g_m_s2}}.get(preset, {"a": line.slope, "b": line.intercept})
    covariance = np.full((len(terms), len(terms)), line.covariance, dtype=np.float64)
    np.fill_diagonal(covariance, [term.uncertainty**2 for term in terms.values()])
    graph, values = PRESETS[preset].graph, {name: term.value for name, term in terms.items()}
    formula = model_of(graph.formula or graph.model)
    return CurveFit(formula, values, covariance, count - len(terms), line.reduced_chi_squared, line.excess > 1)


def which_g(law: LengthLaw) -> str:
    g = measured(law.g_to_quote_m_s2, "m/s²")
    if law.has_clear_offset:
        return say("Quote g = {g}, from the line with an intercept: the points clearly miss the origin.", g=g)
    return say("Quote g = {g}, from the line through the origin: the points show no clear intercept.", g=g)


def steps_to_g(law: LengthLaw, graph: FittedGraph) -> Table:
    """From the line on show, or else from the one whose g is to be quoted."""
    preset = preset_of(graph.graph)
    is_free = preset == "intercept" or (preset != "length" and law.has_clear_offset)
    line = (law.with_offset if is_free else None) or law.through_origin
    g_m_s2 = constant_of_slope(line.slope)
    rows = [
        (say("Theory"), "T = 2π√(L/g)  ⇒  T² = (4π²/g)·L"),
        (
            say("Gradient") if line is law.with_offset else say("Gradient through the origin"),
            measured(line.slope, "s²/m"),
        ),
        (say("g = 4π² / gradient"), f"{_division(line.slope)} = {measured(g_m_s2, 'm/s²')}"),
        (say("Percentage uncertainty"), _percentage(g_m_s2.relative_uncertainty)),
        (say("Difference from 9.81 m/s²"), _percentage(abs(g_m_s2.value / TEXTBOOK_G_M_S2 - 1))),
    ]
    return Table(("", ""), (*rows, *_from_worst_lines(graph, "m/s²") * (preset == "intercept")))


def spring_constant_n_m(graph: FittedGraph) -> Quantity | None:
    """None until the periods clearly grow with the mass."""
    fit = graph.fit if preset_of(graph.graph) == "spring" else None
    return constant_of_slope(fit.parameters["a"]) if fit and fit.values["a"] > fit.parameters["a"].uncertainty else None


def steps_to_k(graph: FittedGraph) -> Table | None:
    fit, constant_n_m = graph.fit, spring_constant_n_m(graph)
    if not (fit and constant_n_m):
        return None
    gradient, share_kg = fit.parameters["a"], fit.values["b"] / fit.values["a"]
    own_kg = Quantity(share_kg, math.sqrt(max(fit.variance_at(-share_kg), 0)) / gradient.value)
    rows = (
        (say("Theory"), "T = 2π√((m + m₀)/k)  ⇒  T² = (4π²/k)·(m + m₀)"),
        (say("Gradient"), measured(gradient, "s²/kg")),
        (say("k = 4π² / gradient"), f"{_division(gradient)} = {measured(constant_n_m, 'N/m')}"),
        (say("Percentage uncertainty"), _percentage(constant_n_m.relative_uncertainty)),
        (say("m₀ = intercept / gradient, about a third of the spring's mass"), measured(own_kg.scaled(1000), "g")),
    )
    return Table(("", ""), (*rows, *_from_worst_lines(graph, "N/m")))


def about_the_mass(table: SeriesTable) -> str:
    line = fitted(table, Graph(MASS, SMALL_ANGLE, widens=True)) if table.series.varies("mass") else None
    if not (line and line.fit):
        return say("Add another mass.")
    gradient = line.fit.parameters["a"]
    change = measured(gradient.scaled(0.1), "s")
    if abs(gradient.value) <= CLEAR_DEVIATIONS * gradient.uncertainty:
        return say("The period does not depend on the mass: it changes by {change} per 100 g.", change=change)
    return say(
        "The period changes by {change} per 100 g. Did the heavier bobs move the centre or stretch the string?",
        change=change,
    )


def _from_worst_lines(graph: FittedGraph, unit: str) -> tuple[tuple[str, str], ...]:
    lines = graph.worst_lines
    gradients: Sequence[float] = (lines.steepest.gradient, lines.shallowest.gradient) if lines else (0,)
    if min(gradients) <= 0:
        return ()
    ends = " … ".join(number(FOUR_PI_SQUARED / gradient, "#.4g") for gradient in gradients)
    return ((say("From the steepest and shallowest lines"), f"{ends} {unit}"),)


def _division(gradient: Quantity) -> str:
    """With a digit to spare, so that a calculator gives the same answer."""
    decimals = 1 + (3 if gradient.decimals is None else gradient.decimals)
    return f"{number(FOUR_PI_SQUARED, f'.{max(decimals, 3)}f')} / {number(gradient.value, f'.{decimals}f')}"


def _percentage(share: float) -> str:
    return f"{number(100 * share, '.1f' if share >= 0.01 else '.2f' if share >= 0.001 else '.3f')} %"
