"""One fit to two columns of a table, for scripts and the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.fitting.regression import CurveFit
from pendweb.experiments.result import Measured
from pendweb.experiments.series.graph import FittedGraph
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Plot, Table
from pendweb.formats.report import Block, Report, Section, Warnings
from pendweb.records import Caution, Quantity
from pendweb.words import Notice, explain, notice
from pendweb.words.language import say

MOST_PRINTED_ROWS = 500


@dataclass(frozen=True)
class FitMeasurement(Measured):
    """A fitted curve. `dataclasses.asdict` of it is the JSON of `pendweb fit`."""

    parameters: Mapping[str, Quantity]
    reduced_chi_squared: float | None  # None without uncertainties, or with no more rows than parameters
    rows: int  # that were fitted
    warnings: tuple[Notice, ...]
    equation: str
    units: Mapping[str, str]  # of each parameter, as far as the headings name those of the columns


@dataclass(frozen=True, eq=False)
class FitResult:
    name: str
    graph: FittedGraph
    fit: CurveFit
    reading_cautions: tuple[Caution, ...]

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.reading_cautions, *self.graph.cautions

    def main_blocks(self) -> tuple[Block, ...]:
        return *self.graph.blocks(), Warnings(tuple(map(explain, self.cautions)))

    def figure(self) -> Plot | None:
        return self.graph.plot

    def measurement(self) -> FitMeasurement:
        (trace,), warnings = self.graph.traces, tuple(map(notice, self.cautions))
        equation, units, count = self.graph.equation(trace), self.graph.units(trace), len(trace.points.x)
        return FitMeasurement(
            self.fit.parameters, self.fit.reduced_chi_squared, count, warnings, equation, units
        ).made_from(self)

    def csv_table(self) -> CsvTable:
        points = self.graph.traces[0].points
        fitted = self.fit.at(points.x)
        columns = (points.x, points.x_uncertainty, points.y, points.y_uncertainty, fitted, points.y - fitted)
        return ("x", "x_uncertainty", "y", "y_uncertainty", "fitted", "residual"), np.column_stack(columns).tolist()

    def report(self) -> Report:
        graph = self.graph
        sections = [
            Section(graph.title, tuple(filter(None, (graph.plot, graph.residuals)))),
            Section(say("Results"), self.main_blocks()),
        ]
        if len(graph.used) <= MOST_PRINTED_ROWS:
            columns = (graph.x, *graph.ys)
            rows = tuple(tuple(column.text(row) for column in columns) for row in range(len(graph.used)))
            sections.append(Section(say("Measurements"), (Table(tuple(column.heading for column in columns), rows),)))
        return Report(say("Fit"), self.name, tuple(sections))
