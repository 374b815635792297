"""A series in numbers: its results, its rows, its CSV file and its report."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pendweb.analysis.series import LengthLaw
from pendweb.experiments.result import Measured, Topic, written_report
from pendweb.experiments.run import title_of
from pendweb.experiments.series import presets
from pendweb.experiments.series.graph import FittedGraph
from pendweb.experiments.series.rows import Row, Series, Variable
from pendweb.experiments.series.table import (
    AMPLITUDE,
    BUILT_IN,
    GROUP,
    LENGTH,
    MASS,
    PERIOD,
    SMALL_ANGLE,
    SQUARE,
    Column,
    SeriesTable,
)
from pendweb.experiments.tables import unit_name
from pendweb.formats.csv_out import Cell, CsvTable
from pendweb.formats.figures import Plot, Table
from pendweb.formats.notebook import Entry
from pendweb.formats.notebook.series import Graph
from pendweb.formats.report import Block, Photo, Report, Warnings, in_pairs
from pendweb.formats.tables.series.timings import SeriesReading
from pendweb.records import Caution, Quantity
from pendweb.words import Notice, explain, notice
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import measured, quoted, say

CSV_HEADER = (
    "name", "length_m", "length_uncertainty_m", "period_s", "period_uncertainty_s",
    "amplitude_deg", "mass_kg", "small_angle_period_s", "left_out",
)  # fmt: skip
# The g to quote, with its uncertainty, already allows for what these warn of.
ALLOWED_FOR = {"series-too-short", "series-too-long", "series-scatter", "g-without-amplitude"}
NEAR_SHARE = 0.05
VARIED: dict[str, Variable] = {AMPLITUDE: "amplitude", MASS: "mass"}


@dataclass(frozen=True)
class OffsetFit:
    """T² against L with a free offset, which finds an error that all lengths share."""

    g_m_s2: Quantity | None
    offset_m: Quantity | None  # to add to every length


@dataclass(frozen=True)
class SeriesRow:
    name: str
    period_s: Quantity
    small_angle_period_s: Quantity  # the period itself, where the amplitude is unknown
    length_m: Quantity | None
    amplitude_rad: float | None
    mass_kg: float | None
    left_out: bool


@dataclass(frozen=True)
class SeriesMeasurement(Measured):
    """The law of a series of periods. `dataclasses.asdict` of it is the JSON of `pendweb series`."""

    g_m_s2: Quantity | None  # from T² against L through the origin
    exponent: Quantity | None  # this and the next two are from log T against log L
    intercept: Quantity | None
    g_from_intercept_m_s2: Quantity | None
    with_offset: OffsetFit
    rows: tuple[SeriesRow, ...]
    warnings: tuple[Notice, ...]
    spring_constant_n_m: Quantity | None = None  # from T² against m, if the series is a spring's


@dataclass(frozen=True, eq=False)
class SeriesResult:
    table: SeriesTable
    graph: Graph
    reading_cautions: tuple[Caution, ...] = ()

    @classmethod
    def of(cls, table: SeriesTable) -> "SeriesResult":
        """With the graph that the Notebook shows."""
        return cls(table, presets.graph_of(table))

    def reworded(self, definition: Entry) -> "SeriesResult":
        """For a definition with the same columns and graph. Nothing is worked out again."""
        result, table = copy.copy(self), copy.copy(self.table)
        vars(table)["definition"], vars(result)["table"] = definition, table
        return result

    @property
    def series(self) -> Series:
        return self.table.series

    @cached_property
    def fitted(self) -> FittedGraph | None:
        return presets.fitted(self.table, self.graph)

    @property
    def preset(self) -> str:
        return presets.preset_of(self.graph)

    @property
    def against(self) -> Variable | None:
        """What the period is plotted against, if that is one of the pendulum's own variables."""
        if self.preset in presets.OF_THE_LENGTH_LAW:
            return "length"
        return VARIED.get(self.graph.x) if self.graph.y in (PERIOD, SMALL_ANGLE, SQUARE) else None

    @property
    def law(self) -> LengthLaw | None:
        """While the graph shows it."""
        return self.series.law if self.against == "length" and not answers_are_hidden() else None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        is_apart = self.against != "length" and self.graph.split == LENGTH
        of_series = self.series.cautions(self.against) if self.against and not is_apart else ()
        of_graph = self.fitted.cautions if self.fitted else ()
        return *self.reading_cautions, *self.table.cautions, *self.series.slips, *of_series, *of_graph

    @property
    def warnings(self) -> tuple[str, ...]:
        """With the reasons why a curve is missing, unless a caution about the law has given them."""
        is_explained = self.law is not None and not self.series.varies("length")
        return *(self.fitted.refusals if self.fitted and not is_explained else ()), *map(explain, self.cautions)

    @cached_property
    def steps(self) -> Table | None:
        """From the gradient to g, or to the spring's constant."""
        if not self.fitted:
            return None
        return presets.steps_to_g(self.law, self.fitted) if self.law else presets.steps_to_k(self.fitted)

    @property
    def verdict(self) -> str:
        if answers_are_hidden():
            return say("Your task hides the answers.")
        if self.law:
            codes = {caution.code for caution in (*self.series.slips, *self.series.cautions("length"))}
            is_near = abs(self.law.g_to_quote_m_s2.value / presets.TEXTBOOK_G_M_S2 - 1) < NEAR_SHARE
            if is_near and self.law.has_clear_offset:  # the offset explains what the other g is warned of
                codes -= {caution.code for caution in self.law.cautions}
            return presets.which_g(self.law) if codes <= ALLOWED_FOR else say("Settle the warnings before you quote g.")
        crossings = " ".join(self.fitted.about_crossings()) if self.fitted else ""
        return presets.about_the_mass(self.table) if self.preset == "mass" and self.figure() else crossings

    def result_blocks(self) -> tuple[Block, ...]:
        fit = self.fitted.blocks() if self.fitted else ()
        findings = (*fit, self.steps, results_table(self.law) if self.law else None, self.verdict)
        return tuple(filter(None, findings))

    def main_blocks(self) -> tuple[Block, ...]:
        return self.rows_table(), *self.result_blocks(), Warnings(self.warnings)

    def figure(self) -> Plot | None:
        return self.fitted.plot if self.fitted else None

    def shown_columns(self) -> list[Column]:
        graph = self.graph
        return self.table.in_unit(graph.angles).shown((graph.x, graph.y, graph.second_y, graph.split))

    def rows_table(self) -> Table:
        columns = self.shown_columns()
        rows = (
            (
                "" if GROUP in entry.cells and not entry.name else title_of(entry),
                *(column.text(at) for column in columns),
                say("Left out") if entry.left_out else say("Simulated") * entry.simulated,
            )
            for at, entry in enumerate(self.table.entries)
        )
        return Table((say("Row"), *(column.heading for column in columns), ""), tuple(rows)).without_empty_columns()

    def csv_table(self) -> CsvTable:
        """The periods in SI units, if there are any, then the student's columns as the table shows them."""
        table, entries = self.table, self.table.entries
        columns: list[tuple[str, Sequence[Cell]]] = [("name", [title_of(entry) for entry in entries])]
        if self.series.rows:
            signed = table.in_unit("deg").columns.get(AMPLITUDE)
            angles = signed.values.tolist() if signed else [None] * len(entries)
            columns += zip(CSV_HEADER[1:-1], zip(*map(_in_si_units, table.rows, angles), strict=True), strict=True)
        columns.append((CSV_HEADER[-1], [int(entry.left_out) for entry in entries]))
        if any(entry.simulated for entry in entries):
            columns.append(("simulated", [int(entry.simulated) for entry in entries]))
        for column in filter(None, (table.columns.get(own.key) for own in table.own_columns)):
            columns.append((column.short_heading, column.texts or column.values.tolist()))
            if column.texts is None and column.uncertainties.any():
                name = column.symbol if column.key.startswith(BUILT_IN) else column.name
                heading = f"{name} uncertainty ({column.unit})" if column.unit else f"{name} uncertainty"
                columns.append((heading, [each or None for each in column.uncertainties.tolist()]))
        return [heading for heading, _ in columns], zip(*(cells for _, cells in columns), strict=True)

    def measurement(self) -> SeriesMeasurement:
        law = self.series.law
        return SeriesMeasurement(
            g_m_s2=law.g_m_s2 if law else None,
            exponent=law.exponent if law else None,
            intercept=law.log_log.intercept if law and law.log_log else None,
            g_from_intercept_m_s2=law.g_from_intercept_m_s2 if law else None,
            with_offset=OffsetFit(law.g_with_offset_m_s2, law.offset_m) if law else OffsetFit(None, None),
            rows=tuple(map(_series_row, self.series.rows)),
            warnings=tuple(map(notice, self.cautions)),
            spring_constant_n_m=presets.spring_constant_n_m(self.fitted) if self.fitted else None,
        ).made_from(self)

    def method(self) -> tuple[str, ...]:
        series, against = self.series, self.against
        if not series.rows:
            return ()
        sentences = [
            say("Fits are weighted by each row's uncertainty. Extra scatter widens the results' uncertainties.")
        ] * (self.graph.widens or self.law is not None)
        if series.timing_scatter_s:
            sentences.append(
                say(
                    "A time with no stated uncertainty is taken to be good to {seconds:.2g} s.",
                    seconds=series.timing_scatter_s,
                )
            )
        if against == "length":
            sentences.append(say("A length with no stated uncertainty is taken to be good to 1 mm."))
        if against in ("length", "mass") and any(row.point.is_corrected for row in series.rows):
            sentences.append(say("Where the amplitude is known, the fits use the period of a very small swing, T₀."))
        if against == "length" and any(not row.is_timed_by_hand for row in series.rows):
            sentences.append(
                say("A rod or a described ball enters with the length of the ideal pendulum that swings alike.")
            )
        return tuple(sentences)

    def report_topics(self) -> tuple[Topic, ...]:
        fitted, notes = self.fitted, [f"{title_of(it)}: {it.notes}" for it in self.table.entries if it.notes]
        figures = tuple(filter(None, (fitted.plot, fitted.residuals))) if fitted else ()
        photos = tuple(
            Photo(it.write_up.photo, f"{title_of(it)}. {say('The set-up, with the path that was followed.')}")
            for it in self.table.entries
            if it.write_up and it.write_up.photo and not it.left_out
        )
        return (
            *([Topic("photo", say("Set-up"), lambda: photos[-1:])] if photos else []),
            Topic("table", say("Measurements"), lambda: (self.rows_table(), *notes)),
            Topic("graph", say("Graph"), lambda: (*figures, Warnings(self.warnings))),
            Topic("results", say("Results"), self.result_blocks),
            Topic("more", say("More graphs"), lambda: tuple(filter(None, self._more_graphs()))),
            Topic("method", say("Method"), lambda: (" ".join(self.method()), say("Measured with pendweb."))),
        )

    def report(self) -> Report:
        write_up, topics = self.table.definition.write_up, self.report_topics()
        return written_report(say("Pendulum series"), self.series.name, topics, write_up, self.warnings)

    def _more_graphs(self) -> Iterator[Block | None]:
        """Those that the student kept. With none, the length law's other forms."""
        definition = self.table.definition
        graphs = [graph for graph in (definition.graph, *definition.kept_graphs) if graph and graph != self.graph]
        for other in (SeriesResult(self.table, graph) for graph in dict.fromkeys(graphs)):
            if other.fitted and other.fitted.plot:
                yield from (other.fitted.plot, other.fitted.residuals, *other.result_blocks(), Warnings(other.warnings))
        if self.law and not graphs:
            for name in ("root", "log") if self.law.log_log else ("root",):
                if name != self.preset and (form := presets.fitted(self.table, presets.PRESETS[name].graph)):
                    yield from in_pairs(filter(None, (form.plot, form.residuals if name == "log" else None)))


def _series_row(row: Row) -> SeriesRow:
    point = row.point
    periods = point.period_s, point.small_angle_period_s
    return SeriesRow(row.name, *periods, point.length_m, point.amplitude_rad, point.mass_kg, row.left_out)


def _in_si_units(row: Row | None, amplitude_deg: float | None) -> tuple[float | None, ...]:
    if row is None:
        return (None,) * len(CSV_HEADER[1:-1])
    point = row.point
    length = (point.length_m.value, point.length_m.uncertainty) if point.length_m else (None, None)
    period = point.period_s.value, point.period_s.uncertainty
    return *length, *period, amplitude_deg, point.mass_kg, point.small_angle_period_s.value


def results_table(law: LengthLaw) -> Table:
    results = (
        (say("g, from T² against L through the origin"), law.g_m_s2, "m/s²"),
        (say("g, with a free offset"), law.g_with_offset_m_s2, "m/s²"),
        (say("Offset to add to every length"), law.offset_m.scaled(100) if law.offset_m else None, "cm"),
        (say("Exponent, from log T against log L"), law.exponent, ""),
        (say("Intercept, at L = 1 m"), law.log_log.intercept if law.log_log else None, ""),
        (say("g, from the intercept"), law.g_from_intercept_m_s2, "m/s²"),
    )
    return Table(("", ""), tuple((label, measured(value, unit)) for label, value, unit in results if value))


def how_the_series_was_read(reading: SeriesReading) -> tuple[str, ...]:
    columns = quoted(column.label for column in reading.time_columns)
    if reading.is_worked_back:
        times = say("The periods were worked out from {columns}.", columns=columns)
    elif reading.swings is None:
        times = say("The times are in {columns}, and each row has its own number of swings.", columns=columns)
    else:
        times = say("The times are in {columns}. Swings per timing: {swings}.", columns=columns, swings=reading.swings)
    if reading.length_column is None or reading.length_unit is None:
        return (times,)
    label, unit = reading.length_column.label, unit_name(reading.length_unit)
    return say("The length is “{column}”, in {unit}.", column=label, unit=unit), times
