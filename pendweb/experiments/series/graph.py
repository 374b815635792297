"""Any column against any other: the points, the fitted curves, what is left over, and what the fit says in words."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pendweb.analysis.fitting.dimensions import in_radians, units_of_parameters
from pendweb.analysis.fitting.formula import Formula, names_in, written
from pendweb.analysis.fitting.readings import Line, WorstLines, crossings, worst_lines
from pendweb.analysis.fitting.regression import UNLIKELY_DEVIATIONS, CurveFit, Points, fit_curve, model_of
from pendweb.experiments.series.table import Column
from pendweb.formats.figures import CURVE_COLOURS, Colour, Curve, Plot, Table
from pendweb.formats.notebook.series import Graph
from pendweb.formats.report import Block
from pendweb.records import Caution, Floats, Mask, Refusal
from pendweb.words import explain
from pendweb.words.language import current_language, phrase, say
from pendweb.words.numbers import NumberRule, as_decimal, measured_briefly, significant

CURVE_POINTS = 400
MOST_CURVES = 40
# Among more curves than this, crossings are many and mean nothing.
MOST_CROSSING_CURVES = 3
MOST_CROSSINGS = 6
LINE_TERMS = {"a": phrase("Gradient"), "b": phrase("Intercept")}
GUESS = re.compile(r"\s*(\w+)\s*=\s*([^\s;=]*[^\s;=,])[\s;,]*")

# Gives a fit that is known beforehand for these rows, or None.
KnownFit = Callable[[Mask], CurveFit | None]


@dataclass(frozen=True, eq=False)
class Trace:
    """One set of points with its curve, or the reason why it has none."""

    label: str
    colour: Colour
    y: Column
    points: Points
    fit: CurveFit | None
    refusal: Refusal | None
    assumed_count: int  # rows that were given the others' uncertainty


@dataclass(frozen=True, eq=False)
class FittedGraph:
    graph: Graph
    x: Column
    ys: tuple[Column, ...]
    used: Mask
    split: Column | None = None
    known_fit: KnownFit | None = None
    from_zero: bool = False  # whether the curve is drawn back to x = 0, to show its intercept
    theory: Callable[[Floats], Floats] | None = None
    guesses: Mapping[str, float] | None = None  # in place of the graph's typed ones

    @cached_property
    def traces(self) -> tuple[Trace, ...]:
        groups: dict[str, Mask] = {"": self.used}
        if self.split:
            texts = np.array([self.split.text(row, with_uncertainty=False) for row in range(len(self.used))])
            names = list(dict.fromkeys(texts[self.used].tolist()))[: MOST_CURVES + 1]
            named = "{}" if self.split.texts else f"{self.split.symbol or self.split.name} = {{}} {self.split.unit}"
            if 0 < len(names) <= MOST_CURVES:
                groups = {named.replace("{}", name or "—").strip(): self.used & (texts == name) for name in names}
        pairs = zip(itertools.product(groups.items(), self.ys), itertools.cycle(CURVE_COLOURS))
        return tuple(
            self._trace(", ".join(filter(None, (name, y.name * (len(self.ys) > 1)))), colour, y, rows)
            for ((name, rows), y), colour in pairs
            if self._known(y, rows).any()
        )

    @property
    def fit(self) -> CurveFit | None:
        """Of a graph with one curve."""
        return self.traces[0].fit if len(self.traces) == 1 else None

    @cached_property
    def formula(self) -> Formula:
        return model_of(self.graph.formula if self.graph.model == "formula" else self.graph.model)

    @cached_property
    def worst_lines(self) -> WorstLines | None:
        return worst_lines(self.traces[0].points) if self.fit and self.graph.model == "line" else None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        cautions = []
        if count := sum(trace.assumed_count for trace in self.traces if trace.fit):
            cautions.append(Caution("fit-assumed-uncertainty", {"count": count}))
        fits = [trace.fit for trace in self.traces if trace.fit and not trace.fit.follows_scatter]
        if excess := [fit.reduced_chi_squared or 1 for fit in fits if fit.surprise > UNLIKELY_DEVIATIONS]:
            cautions.append(Caution("fit-scatter", {"times": math.sqrt(max(excess))}))
        if self.split and self.traces and not self.traces[0].label:
            cautions.append(Caution("graph-too-many-curves", {"most": MOST_CURVES}))
        hidden = sum(int(np.sum(self._is_off_the_axes(trace.points))) for trace in self.traces)
        return (*cautions, Caution("graph-not-on-log-axes", {"count": hidden})) if hidden else tuple(cautions)

    @property
    def refusals(self) -> tuple[str, ...]:
        """Why a curve is missing."""
        return tuple(_labelled(trace, explain(trace.refusal)) for trace in self.traces if trace.refusal)

    @property
    def title(self) -> str:
        return say("{y} against {x}", y=", ".join(map(_short_name, self.ys)), x=_short_name(self.x))

    def units(self, trace: Trace) -> dict[str, str]:
        return units_of_parameters(self.formula, self.x.unit, trace.y.unit)

    def equation(self, trace: Trace) -> str:
        x = _short_name(self.x)
        is_clear = x.replace("₀", "").isidentifier() and x not in names_in(self.formula)
        right = written(
            self.formula, {"x": x if is_clear else "x" if x == "x" else f"[{x}]"}, current_language().decimal_mark
        )
        return f"{_short_name(trace.y)} = {right}"

    def parameters(self, trace: Trace) -> dict[str, str]:
        units = self.units(trace) if trace.fit else {}
        return {
            name: measured_briefly(value, units[name])
            for name, value in (trace.fit.parameters if trace.fit else {}).items()
        }

    def parameter_label(self, name: str) -> str:
        return f"{say(LINE_TERMS[name])}, {name}" if self.graph.model in ("line", "proportional") else name

    def parameter_table(self) -> Table:
        rows = (
            (trace.label, self.parameter_label(name), text, say("Yes") if fit.differs_from_zero(name) else say("No"))
            for trace in self.traces
            if (fit := trace.fit)
            for name, text in self.parameters(trace).items()
        )
        return Table(
            ("", say("Parameter"), say("Value"), say("Differs from zero?")), tuple(rows)
        ).without_empty_columns()

    def findings(self) -> tuple[str, ...]:
        """How good each fit is."""
        return tuple(_labelled(trace, _goodness(trace.fit)) for trace in self.traces if trace.fit)

    def worst_lines_blocks(self) -> tuple[Table, str] | tuple[()]:
        if not (lines := self.worst_lines):
            return ()
        units = self.units(self.traces[0])
        rows = tuple(
            (
                label,
                f"{significant(line.gradient, 5)} {units['a']}".strip(),
                f"{significant(line.intercept)} {units['b']}".strip(),
            )
            for label, line in _named(lines)
        )
        half = f"{significant(lines.half_range, 2)} {units['a']}".strip()
        how = (
            say("Both pass through every error bar.")
            if lines.meet_every_bar
            else say("No line passes through every error bar, so these join the bars of the first and last points.")
        )
        sentence = say("Half the difference of their gradients is {half}.", half=half)
        return Table(("", say("Gradient"), say("Intercept")), rows), f"{how} {sentence}"

    def blocks(self) -> tuple[Block, ...]:
        """The fit in words and numbers."""
        equations = dict.fromkeys(self.equation(trace) for trace in self.traces if trace.fit)
        return (*equations, self.parameter_table(), *self.findings(), *self.worst_lines_blocks()) if equations else ()

    @cached_property
    def plot(self) -> Plot | None:
        if not self.traces:
            return None
        x, is_alone = self._curve_x(), len(self.traces) == 1
        curves = [
            Curve(say("Fit") if is_alone else "", x, trace.fit.at(x), "orange" if is_alone else trace.colour)
            for trace in self.traces
            if trace.fit
        ]
        if self.theory:
            curves.append(Curve(say("Theory"), x, self.theory(x), "ink", "dashed"))
        if self.graph.worst_lines and self.worst_lines:
            for (label, line), colour in zip(_named(self.worst_lines), CURVE_COLOURS[2:], strict=False):
                curves.append(Curve(label, x, line.gradient * x + line.intercept, colour, "dashed"))
        curves += [_dots(trace.label or say("Measured"), trace.colour, trace.points) for trace in self.traces]
        for y in self.ys:
            if (left_out := self._known(y, ~self.used)).any():
                curves.append(_dots(say("Left out") if y is self.ys[0] else "", "grey", self._points(y).only(left_out)))
        y_label = ", ".join(y.short_heading for y in self.ys) if len(self.ys) > 1 else self.ys[0].heading
        plot = Plot(self.x.heading, y_label, tuple(curves), f"{self.title}.", title=self.title)
        return replace(plot, log_x=self.graph.log_x, log_y=self.graph.log_y, equation="\n".join(self._equations()))

    @cached_property
    def residuals(self) -> Plot | None:
        """Each bar holds what the uncertainty of x does to y, too."""
        curves, within, count = [], 0, 0
        for trace in self.traces:
            if fit := trace.fit:
                points = trace.points
                left_over = points.y - fit.at(points.x)
                tilt = (
                    np.where(points.x_uncertainty > 0, np.nan_to_num(fit.slope_at(points.x)), 0) * points.x_uncertainty
                )
                bars = np.hypot(points.y_uncertainty, tilt)
                curves.append(_dots("", trace.colour, Points(points.x, left_over, np.zeros_like(bars), bars)))
                within, count = within + int(np.sum(np.abs(left_over) <= bars)), count + int(np.sum(bars > 0))
        if not curves:
            return None
        summary = say("Measured minus fitted. A good fit leaves no pattern.")
        if count:
            summary = say(
                "Measured minus fitted. Error bars that reach zero: {within} of {count}. About two in three should.",
                within=within,
                count=count,
            )
        unit, ends = self.ys[0].unit, self._curve_x()[[0, -1]]
        y_label = say("Residual ({unit})", unit=unit) if unit else say("Residual")
        zero = Curve("", ends, np.zeros(2), "orange" if len(curves) == 1 else "grey")
        return Plot(self.x.heading, y_label, (zero, *curves), summary, log_x=self.graph.log_x)

    def _known(self, y: Column, rows: Mask) -> Mask:
        return rows & np.isfinite(self.x.values) & np.isfinite(y.values)

    def _points(self, y: Column) -> Points:
        return Points(self.x.values, y.values, self.x.uncertainties, y.uncertainties)

    def _trace(self, label: str, colour: Colour, y: Column, rows: Mask) -> Trace:
        rows = self._known(y, rows)
        points, fit, refusal = self._points(y).only(rows), None, None
        weighed, assumed_count = _with_typical_uncertainties(points)
        if self.x.key.startswith("@") and not points.y_uncertainty.any():
            weighed = replace(
                weighed, x_uncertainty=weighed.y_uncertainty
            )  # a tape's error cannot account for all of y's
        try:
            fit = self.known_fit(rows) if self.known_fit else None
            if fit is None and self.graph.model:
                guesses = read_guesses(self.graph.guesses) if self.graph.model == "formula" else None
                fit = fit_curve(in_radians(self.formula, {"x": self.x.unit}), weighed, self.guesses or guesses)
                fit = fit.widened() if self.graph.widens else fit
        except Refusal as raised:
            refusal = raised
        return Trace(label, colour, y, points, fit, refusal, assumed_count)

    def _is_off_the_axes(self, points: Points) -> Mask:
        return ((points.x <= 0) & self.graph.log_x) | ((points.y <= 0) & self.graph.log_y)

    def _curve_x(self) -> Floats:
        x = np.concatenate([trace.points.x for trace in self.traces])
        if self.graph.log_x and (x > 0).any():
            return np.geomspace(x[x > 0].min(), x.max(), CURVE_POINTS)
        least, most = float(x.min()), float(x.max())
        return np.linspace(min(least, 0) if self.from_zero and not self.graph.log_y else least, most, CURVE_POINTS)

    def _equations(self) -> Iterator[str]:
        for trace in self.traces if len(self.traces) <= MOST_CROSSING_CURVES else ():
            if values := [f"{name} = {text}" for name, text in self.parameters(trace).items()]:
                unbroken = (value.replace(" ", "\N{NO-BREAK SPACE}") for value in values)
                line = "; ".join([self.equation(trace), *unbroken])
                yield _labelled(trace, line) if self.split else line

    def about_crossings(self) -> Iterator[str]:
        fitted = [(trace, trace.fit) for trace in self.traces if trace.fit]
        for (one, own), (other, theirs) in itertools.combinations(fitted * (len(fitted) <= MOST_CROSSING_CURVES), 2):
            x, names = np.concatenate([one.points.x, other.points.x]), {"one": one.label, "other": other.label}
            found = crossings(own, theirs, float(x.min()), float(x.max()))
            if not found:
                yield say("“{one}” and “{other}” do not cross between the first and last points.", **names)
            for crossing in found[:MOST_CROSSINGS]:
                x_text = f"{_short_name(self.x)} = {measured_briefly(crossing.x, self.x.unit)}"
                y_text = measured_briefly(crossing.y, one.y.unit)
                yield say("“{one}” and “{other}” cross at {x}, where both are {y}.", x=x_text, y=y_text, **names)


def read_guesses(text: str) -> dict[str, float]:
    """As in "a = 2; n = 0,5"."""
    if GUESS.sub("", text).strip():
        raise Refusal("fit-guesses")
    return {name: NumberRule(default=0).read(as_decimal(value)) or 0 for name, value in GUESS.findall(text)}


def _with_typical_uncertainties(points: Points) -> tuple[Points, int]:
    """A row with no uncertainty among rows that have one would take all the weight, so it gets their median."""
    name = "y_uncertainty" if points.y_uncertainty.any() else "x_uncertainty"
    given: Floats = getattr(points, name)
    if given.all() or not given.any():
        return points, 0
    filled = np.where(given > 0, given, np.median(given[given > 0]))
    return replace(points, **{name: filled}), int(np.sum(given == 0))


def _goodness(fit: CurveFit) -> str:
    if not fit.freedom:
        return say("The curve has as many parameters as there are points, so nothing tests it. Add more rows.")
    if fit.reduced_chi_squared is None:
        return say("The points have no error bars, so the uncertainties come from their scatter.")
    chi = significant(fit.reduced_chi_squared, 2)
    if fit.surprise > UNLIKELY_DEVIATIONS:
        far = say("Reduced χ² is {chi}: the points lie further from the curve than their error bars allow.", chi=chi)
        return f"{far} {say('The uncertainties were widened to match.')}" if fit.follows_scatter else far
    if fit.surprise < -UNLIKELY_DEVIATIONS:
        return say("Reduced χ² is {chi}: the points lie so close that their error bars seem too large.", chi=chi)
    return say("Reduced χ² is {chi}: the curve agrees with the points, within their error bars.", chi=chi)


def _dots(label: str, colour: Colour, points: Points) -> Curve:
    curve = Curve(label, points.x, points.y, colour, "points")
    if points.y_uncertainty.any():
        curve = curve.with_error_bars(points.y_uncertainty)
    return replace(curve, x_uncertainty=points.x_uncertainty) if points.x_uncertainty.any() else curve


def _named(lines: WorstLines) -> Sequence[tuple[str, Line]]:
    return (say("Steepest"), lines.steepest), (say("Shallowest"), lines.shallowest)


def _short_name(column: Column) -> str:
    return column.symbol if column.key.startswith("@") else column.name


def _labelled(trace: Trace, sentence: str) -> str:
    return f"{trace.label}: {sentence}" if trace.label else sentence
