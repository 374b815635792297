"""A table from a file as the rows and columns of a series: its timings if it has any, and whatever else it holds."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pendweb.analysis.fitting.formula import FUNCTIONS, OTHER_NAMES
from pendweb.analysis.series import fit_length_law
from pendweb.analysis.stopwatch import REACTION_TIME_S, Timing, points_of_timings
from pendweb.experiments.series.table import AMPLITUDE, GROUP, MOST_OWN_COLUMNS, new_definition, new_row
from pendweb.formats.notebook import Entry
from pendweb.formats.notebook.series import LARGEST_VALUE, Cell, OwnColumn
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.formats.tables.series.columns import LEFT_OUT, uncertain_column
from pendweb.formats.tables.series.timings import MOST_SERIES_ROWS, OtherColumn, SeriesReading, series_in
from pendweb.formats.tables.units import simplified, unit_named
from pendweb.records import Refusal

LONGEST_TEXT = 200
# Each row is stamped this much later than the one before, which keeps the file's order.
ROW_STEP_S = 1e-4
UNIT_IN_BRACKETS = re.compile(r"(.*?\S)\s*[(\[]([^()\[\]]+)[)\]]")
GROUP_HEADING = re.compile(r"group|team|grupo|equipe|equipo|gruppe|groupe")
# Columns of our own CSV files that are no column of the student's.
ROW_NAME, SIMULATED, WORKED_OUT = "name", "simulated", ("small_angle_period_s",)
# Unnamed columns pass for a pendulum's lengths and times if the one grows about as the root of the other.
EXPONENTS = (0.3, 0.7)


def timings_if_any(sheet: Sheet) -> SeriesReading | None:
    """None for a table of anything else. One whose headings say that it holds timings may raise a question."""
    roles = {column.role for column in sheet.columns}
    has_times = bool(roles & {"time", "period"})
    is_headed = has_times and bool(roles & {"length", "amplitude", "angle", "mass"})
    try:
        reading = series_in(sheet)
    except Refusal as refusal:
        if (has_times and refusal.code == "series-is-a-recording") or (is_headed and refusal.code != "series-columns"):
            raise
        if refusal.code == "series-swings":
            likely = TableOptions(swings=float(refusal.facts["swings"]))
            if _grows_as_a_root(series_in(sheet, likely)):
                raise
        return None
    return reading if is_headed or _grows_as_a_root(reading) else None


def _grows_as_a_root(reading: SeriesReading) -> bool:
    """As far as there are lengths to tell. Lengths never have both signs."""
    law = fit_length_law(points_of_timings(reading.timings, REACTION_TIME_S))
    lengths = reading.length_column.values if reading.length_column else np.empty(0)
    is_signed = np.any(lengths < 0) and np.any(lengths > 0)
    return not is_signed and not (law and law.exponent and not EXPONENTS[0] < law.exponent.value < EXPONENTS[1])


def entries_of_timings(reading: SeriesReading, series: str, now_s: float) -> list[Entry]:
    others = [column for column in reading.other_columns if column.label not in WORKED_OUT]
    return _entries(reading.timings, reading.left_out, others, series, now_s)


def entries_of_sheet(sheet: Sheet, series: str, now_s: float) -> list[Entry]:
    """Every column as it stands, with its sign and its stated uncertainty."""
    if sheet.row_count > MOST_SERIES_ROWS:
        raise Refusal("series-too-many-rows", most=MOST_SERIES_ROWS)
    columns = {
        column.number: OtherColumn(column.label, column.label, "", tuple(cell or None for cell in column.cells))
        for column in sheet.text_columns
    }
    left_out = [False] * sheet.row_count
    for column in sheet.columns:
        if column.heading.name == LEFT_OUT:
            left_out = (column.values == 1).tolist()
            continue
        cells = tuple(None if math.isnan(value) else value for value in column.values.tolist())
        unit, owner = column.unit.symbol if column.unit else "", uncertain_column(column, sheet)
        name = column.heading.name or column.label
        columns[column.number] = OtherColumn(column.label, name, unit, cells, owner.label if owner else "")
    return _entries([None] * sheet.row_count, left_out, [columns[at] for at in sorted(columns)], series, now_s)


def name_and_unit(label: str, name: str, unit: str) -> tuple[str, str]:
    """Any unit counts if it stands in brackets, and not only those that the reader of tables knows."""
    if bracketed := UNIT_IN_BRACKETS.fullmatch(label):
        last_word = re.split(r"\W", bracketed[1])[-1]
        if OTHER_NAMES.get(last_word, last_word) in FUNCTIONS:
            return label, ""
        name, unit = bracketed[1], unit or bracketed[2].strip()
    elif not unit or "(" in label:
        name = label
    return name.replace("^2", "²"), "°" if unit == "deg" else unit.replace("^2", "²")


def _entries(
    timings: Sequence[Timing | None], left_out: Sequence[bool], others: list[OtherColumn], series: str, now_s: float
) -> list[Entry]:
    """The rows, and then the series' definition if they bring columns."""
    marks = {column.label: column.cells for column in others if column.label in (ROW_NAME, SIMULATED)}
    labels = {column.label for column in others}
    errors = {column.uncertainty_of: column for column in reversed(others) if column.uncertainty_of in labels}
    own: dict[str, OwnColumn] = {}
    cells: list[dict[str, Cell]] = [{} for _ in timings]
    for column in others:
        if column.label in marks or errors.get(column.uncertainty_of) is column or len(own) == MOST_OWN_COLUMNS:
            continue
        read = _cells(column, errors.get(column.label))
        if signed := _as_signed_amplitudes(read, timings):
            key, read = AMPLITUDE, signed
        else:
            defined = _own_column(column, own)
            key, own[defined.key] = defined.key, defined
        for of_row, cell in zip(cells, read, strict=True):
            of_row.update({key: cell} if cell else {})
    rows = []
    for at, timing in enumerate(timings):
        if timing or cells[at]:
            name, is_simulated = (marks[mark][at] if mark in marks else None for mark in (ROW_NAME, SIMULATED))
            row = new_row(series, now_s + at * ROW_STEP_S, timing, cells[at], simulated=is_simulated == 1)
            rows.append(replace(row, left_out=left_out[at], name=name[:LONGEST_TEXT] if isinstance(name, str) else ""))
    return [*rows, replace(new_definition(series), columns=tuple(own.values()))] if own else rows


def _own_column(column: OtherColumn, taken: dict[str, OwnColumn]) -> OwnColumn:
    name, unit = name_and_unit(column.label, column.name, column.unit)
    is_group = bool(GROUP_HEADING.fullmatch(simplified(name)))
    key = GROUP if is_group else name.lstrip("@") or "#"
    while key in taken:
        key, name = f"{key}_", f"{name}_2"
    return OwnColumn(key, name, unit, is_text=is_group or any(isinstance(cell, str) for cell in column.cells))


def _cells(column: OtherColumn, error: OtherColumn | None) -> list[Cell | None]:
    is_group = GROUP_HEADING.fullmatch(simplified(column.name))
    cells: list[Cell | None] = []
    for at, value in enumerate(column.cells):
        if isinstance(value, float) and not is_group:
            uncertainty = _uncertainty(value, column, error, at) if error else None
            if max(abs(value), uncertainty or 0) > LARGEST_VALUE:
                raise Refusal("series-impossible-value", value=max(value, uncertainty or 0, key=abs))
            cells.append(Cell((value,), uncertainty))
        else:
            text = f"{value:g}" if isinstance(value, float) else value
            cells.append(Cell(text=text[:LONGEST_TEXT]) if text else None)
    return cells


def _uncertainty(value: float, column: OtherColumn, error: OtherColumn, row: int) -> float | None:
    """In the unit of its column."""
    stated, own, other = error.cells[row], unit_named(column.unit), unit_named(error.unit)
    if not isinstance(stated, float):
        return None
    if "%" in error.label and "%" not in column.label:
        return abs(stated * value) / 100
    return abs(stated) * (other.si_per_unit / own.si_per_unit if own and other else 1)


def _as_signed_amplitudes(cells: Sequence[Cell | None], timings: Sequence[Timing | None]) -> list[Cell | None] | None:
    """In radians, if this is the column whose sizes the timings hold as their amplitudes."""
    sizes_rad = [timing.amplitude_rad if timing else None for timing in timings]
    pairs = [(cell, size) for cell, size in zip(cells, sizes_rad, strict=True) if cell or size is not None]
    for factor in (math.pi / 180, 1.0) if pairs else ():
        if all(
            cell and cell.values and math.isclose(abs(cell.values[0]) * factor, -1 if size is None else size)
            for cell, size in pairs
        ):
            return [
                cell and Cell((cell.values[0] * factor,), cell.uncertainty and cell.uncertainty * factor)
                for cell in cells
            ]
    return None
