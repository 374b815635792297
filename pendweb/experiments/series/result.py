"""A series in numbers: its results, its rows, its CSV file and its report."""

import math
from dataclasses import dataclass

from pendweb.analysis.series import LengthLaw
from pendweb.experiments.result import Measured
from pendweb.experiments.series.plots import series_plots
from pendweb.experiments.series.rows import Row, Series, Variable
from pendweb.experiments.tables import unit_name
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Plot, Table
from pendweb.formats.report import Block, Report, Section, Warnings, in_pairs
from pendweb.formats.tables.series.timings import SeriesReading
from pendweb.records import Caution, Quantity
from pendweb.words import Notice, explain, notice
from pendweb.words.language import measured, number, say

CSV_HEADER = (
    "name", "length_m", "length_uncertainty_m", "period_s", "period_uncertainty_s",
    "amplitude_deg", "mass_kg", "small_angle_period_s", "left_out",
)  # fmt: skip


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


@dataclass(frozen=True, eq=False)
class SeriesResult:
    series: Series
    against: Variable
    reading_cautions: tuple[Caution, ...] = ()

    @property
    def law(self) -> LengthLaw | None:
        return self.series.law if self.against == "length" else None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.reading_cautions, *self.series.cautions(self.against)

    def main_blocks(self) -> tuple[Block, ...]:
        plot = self.figure()
        finding = results_table(self.law) if self.law else plot.summary if plot else ""
        return self.rows_table(), finding, Warnings(tuple(map(explain, self.cautions)))

    def figure(self) -> Plot | None:
        return series_plots(self.series, self.against).get("series-plot")

    def rows_table(self) -> Table:
        header = (
            say("Row"),
            say("Length (cm)"),
            say("Amplitude (°)"),
            say("Mass (g)"),
            say("Period (s)"),
            "T₀ (s)",
            "",
        )
        rows = [
            (row.name, *row_cells(row).values(), _corrected(row), say("Left out") if row.left_out else "")
            for row in self.series.rows
        ]
        return Table(header, tuple(rows)).without_empty_columns()

    def csv_table(self) -> CsvTable:
        return CSV_HEADER, (
            (
                row.name,
                *((point.length_m.value, point.length_m.uncertainty) if point.length_m else (None, None)),
                point.period_s.value,
                point.period_s.uncertainty,
                None if point.amplitude_rad is None else math.degrees(point.amplitude_rad),
                point.mass_kg,
                point.small_angle_period_s.value,
                int(row.left_out),
            )
            for row in self.series.rows
            for point in (row.point,)
        )

    def measurement(self) -> SeriesMeasurement:
        law = self.series.law
        return SeriesMeasurement(
            g_m_s2=law.g_m_s2 if law else None,
            exponent=law.exponent if law else None,
            intercept=law.log_log.intercept if law and law.log_log else None,
            g_from_intercept_m_s2=law.g_from_intercept_m_s2 if law else None,
            with_offset=OffsetFit(law.g_with_offset_m_s2, law.offset_m) if law else OffsetFit(None, None),
            rows=tuple(SeriesRow(row.name, **vars(row.point), left_out=row.left_out) for row in self.series.rows),
            warnings=tuple(map(notice, self.cautions)),
        ).made_from(self)

    def method(self) -> tuple[str, ...]:
        series, against = self.series, self.against
        sentences = [
            say("Fits are weighted by each row's uncertainty. Extra scatter widens the results' uncertainties.")
        ]
        if series.timing_scatter_s:
            sentences.append(
                say(
                    "A time with no stated uncertainty is taken to be good to {seconds:.2g} s.",
                    seconds=series.timing_scatter_s,
                )
            )
        if against == "length":
            sentences.append(say("A length with no stated uncertainty is taken to be good to 1 mm."))
        if against != "amplitude" and any(map(_corrected, series.rows)):
            sentences.append(say("Where the amplitude is known, the fits use the period of a very small swing, T₀."))
        if against == "length" and any(not row.is_timed_by_hand for row in series.rows):
            sentences.append(
                say("A rod or a described ball enters with the length of the ideal pendulum that swings alike.")
            )
        return tuple(sentences)

    def report(self) -> Report:
        series, against = self.series, self.against
        results = (results_table(self.law),) if self.law else ()
        warnings = Warnings(tuple(map(explain, self.cautions)))
        plots = series_plots(series, against)

        def paired(*names: str) -> tuple[Block, ...]:
            return tuple(in_pairs(plots[name] for name in names if name in plots))

        figures = {
            say("Results"): (*results, warnings, *paired("series-plot", "series-residuals")),
            say("T² against L"): paired("series-squares", "series-square-residuals"),
            say("log T against log L"): paired("series-log", "series-log-residuals"),
        }
        notes = tuple(f"{row.name}: {row.notes}" for row in series.rows if row.notes)
        sections = (
            *(Section(title, blocks) for title, blocks in figures.items() if blocks),
            Section(say("Measurements"), (self.rows_table(), *notes)),
            Section(say("Method"), (" ".join(self.method()), say("Measured with pendweb."))),
        )
        return Report(say("Pendulum series"), series.name, sections)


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


def row_cells(row: Row) -> dict[str, str]:
    point = row.point
    return {
        "length": number(100 * point.length_m.value, ".5g") if point.length_m else "",
        "amplitude": "" if point.amplitude_rad is None else number(math.degrees(point.amplitude_rad), ".1f"),
        "mass": number(1000 * point.mass_kg, ".5g") if point.mass_kg else "",
        "period": measured(point.period_s),
    }


def _corrected(row: Row) -> str:
    return measured(row.point.small_angle_period_s) if row.point.is_corrected else ""


def how_the_series_was_read(reading: SeriesReading) -> tuple[str, ...]:
    columns = ", ".join(f"“{column.label}”" for column in reading.time_columns)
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
