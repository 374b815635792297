"""A series in numbers: its results, its rows, its CSV file and its report."""

import math
from collections.abc import Sequence

from pendweb.analysis.series import LengthLaw
from pendweb.formats.csv_out import Cell
from pendweb.formats.figures import Table
from pendweb.formats.report import Block, Report, Section, Warnings, in_pairs
from pendweb.formats.tables.series.timings import SeriesReading
from pendweb.lab.notebook.series.plots import series_plots
from pendweb.lab.notebook.series.rows import Row, Series, Variable
from pendweb.lab.tables.summary import unit_name
from pendweb.words import explain
from pendweb.words.language import measured, number, say

CSV_HEADER = (
    "name", "length_m", "length_uncertainty_m", "period_s", "period_uncertainty_s",
    "amplitude_deg", "mass_kg", "small_angle_period_s", "left_out",
)  # fmt: skip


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


def rows_table(series: Series) -> Table:
    header = (say("Row"), say("Length (cm)"), say("Amplitude (°)"), say("Mass (g)"), say("Period (s)"), "T₀ (s)", "")
    rows = [
        (row.name, *row_cells(row).values(), _corrected(row), say("Left out") if row.left_out else "")
        for row in series.rows
    ]
    return Table(header, tuple(rows)).without_empty_columns()


def _corrected(row: Row) -> str:
    return measured(row.point.small_angle_period_s) if row.point.is_corrected else ""


def csv_rows(series: Series) -> list[list[Cell]]:
    return [
        [
            row.name,
            *((point.length_m.value, point.length_m.uncertainty) if point.length_m else (None, None)),
            point.period_s.value,
            point.period_s.uncertainty,
            None if point.amplitude_rad is None else math.degrees(point.amplitude_rad),
            point.mass_kg,
            point.small_angle_period_s.value,
            int(row.left_out),
        ]
        for row in series.rows
        for point in (row.point,)
    ]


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


def method(series: Series, against: Variable) -> tuple[str, ...]:
    sentences = [say("Fits are weighted by each row's uncertainty. Extra scatter widens the results' uncertainties.")]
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


def series_report(series: Series, against: Variable, remarks: Sequence[str] = ()) -> Report:
    results = (results_table(series.law),) if series.law and against == "length" else ()
    warnings = Warnings((*remarks, *map(explain, series.cautions(against))))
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
        Section(say("Measurements"), (rows_table(series), *notes)),
        Section(say("Method"), (" ".join(method(series, against)), say("Measured with pendweb."))),
    )
    return Report(say("Pendulum series"), series.name, sections)
