"""`pendweb.series`: g and the exponent from a table of lengths and times, or from an exported notebook."""

import os
from collections.abc import Sequence
from dataclasses import replace

from pendweb.api.files import (
    ColumnName,
    FilePath,
    Outputs,
    Source,
    chosen,
    name_of,
    read_limited,
    sheet_of_columns,
    table_options,
)
from pendweb.experiments.series.importing import entries_of_timings
from pendweb.experiments.series.presets import PRESETS, likeliest_graph
from pendweb.experiments.series.result import SeriesMeasurement, SeriesResult, how_the_series_was_read
from pendweb.experiments.series.rows import VARIABLES, Variable, series_name
from pendweb.experiments.series.table import table_of
from pendweb.experiments.tables import about_the_sheet, about_unused, uses_in_series
from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.notebook import Entry, read_notebook
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.series.timings import series_in
from pendweb.formats.tables.sheet import naming
from pendweb.records import Caution, Refusal
from pendweb.words import PendwebError, refusals_as_errors
from pendweb.words.language import quoted

# The entries, sentences that say how they were read, and what had to be assumed.
Rows = tuple[list[Entry], tuple[str, ...], tuple[Caution, ...]]
# Each names a preset, and what it varies.
AGAINST: dict[str, Variable] = {**{variable: variable for variable in VARIABLES}, "spring": "mass"}


@refusals_as_errors()
def series(
    path: Source,
    *,
    swings: float | None = None,
    length_unit: str | None = None,
    against: str | None = None,
    leave_out: int | Sequence[int] = (),
    series: str | None = None,
    length_column: ColumnName | None = None,
    time_column: ColumnName | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    csv: FilePath | None = None,
    decimal_comma: bool = False,
    report: FilePath | None = None,
) -> SeriesMeasurement:
    """Find g and the exponent from periods at several lengths.

    The `SeriesMeasurement` has the keys of ``pendweb series --json`` as attributes.

    Parameters
    ----------
    path : str, Path or mapping
        A table of lengths and times, a notebook file, or columns such as ``{"length_m": L, "period_s": T}``.
    swings : float, optional
        How many swings each time covers, if the table does not say. It may be 0.5.
    length_unit : {"m", "cm", "mm"}, optional
        The unit of the lengths, if the table does not say.
    against : {"length", "amplitude", "mass", "spring"}, optional
        What was varied; "spring" is the mass on a spring. By default it is found from the rows.
    leave_out : int or a sequence of them, optional
        Rows not to fit, counted from 1.
    series : str, optional
        Which series of a notebook. By default its first.
    length_column, time_column : str or int, optional
        The columns of lengths and of times, by heading or by number from 1.
    sheet : str, optional
        A workbook's sheet, or a file in a zip.
    separator : {"comma", "semicolon", "tab", "space", "bar"}, optional
        What stands between cells.
    decimal : {"point", "comma"}, optional
        The table's decimal mark.
    csv : str or Path, optional
        A file to save the rows to.
    decimal_comma : bool, default False
        Whether that file has decimal commas and semicolons.
    report : str or Path, optional
        An HTML file to save the report to.

    Raises
    ------
    PendwebError
        When there is nothing to fit or an argument is impossible. Its message says what to change.
    OSError
        When a file cannot be opened.
    """
    outputs = Outputs(csv, report, decimal_comma).check(path)
    options = table_options(
        separator, decimal, sheet, time_column, length_column=length_column, length_unit=length_unit, swings=swings
    )
    result, _ = fit_series(path, options, series, [leave_out] if isinstance(leave_out, int) else leave_out, against)
    outputs.save(result)
    return result.measurement()


def fit_series(
    source: Source, options: TableOptions, wanted: str | None, leave_out: Sequence[int], against: str | None
) -> tuple[SeriesResult, tuple[str, ...]]:
    """The result, and sentences that say how a table was read."""
    name, options = name_of(source), replace(options, varies_amplitude=against == "amplitude")
    with naming(name):
        entries, how_read, cautions = _read(source, options, wanted)
        table = table_of(series_name(entries[0].series) if entries else "", _leaving_out(entries, leave_out), name)
    variable = chosen(against, AGAINST) or table.series.likeliest_variable
    if not table.series.having(variable):
        raise PendwebError("series-no-rows", f"No row of {name} that is in use gives a period and the {variable}.")
    return SeriesResult(table, PRESETS[against].graph if against else likeliest_graph(table), cautions), how_read


def _read(source: Source, options: TableOptions, wanted: str | None) -> Rows:
    if not isinstance(source, str | os.PathLike):
        return _rows_of_table(sheet_of_columns(source), options)
    name, data = name_of(source), read_limited(source)
    if kind_of_data(name, data) == "notebook":
        return _rows_of_notebook([entry for entry, _ in read_notebook(name, data)], wanted)
    return _rows_of_table(read_sheet(name, data, options), options)


def _rows_of_table(sheet: Sheet, options: TableOptions) -> Rows:
    reading = series_in(sheet, options)
    entries = [replace(entry, name=str(row)) for row, entry in enumerate(entries_of_timings(reading, "", 0), start=1)]
    return (
        entries,
        (*about_the_sheet(sheet), *how_the_series_was_read(reading), *about_unused(sheet, uses_in_series(reading))),
        reading.cautions,
    )


def _rows_of_notebook(entries: list[Entry], wanted: str | None) -> Rows:
    names = sorted({series_name(entry.series) for entry in entries if not entry.defines_series})
    taken = next(iter(names), "") if wanted is None else series_name(wanted)
    listed = quoted(names)
    if names and taken not in names:
        raise Refusal("notebook-no-such-series", wanted=taken, known=listed)
    is_a_guess = len(names) > 1 and wanted is None
    cautions = (Caution("notebook-several-series", {"known": listed}),) if is_a_guess else ()
    return [entry for entry in entries if series_name(entry.series) == taken], (), cautions


def _leaving_out(entries: list[Entry], rows: Sequence[int]) -> list[Entry]:
    entries, count = sorted(entries, key=lambda it: it.defines_series), sum(not it.defines_series for it in entries)
    if absent := [row for row in rows if not 1 <= row <= count]:
        raise Refusal("series-no-such-row", row=absent[0], count=count)
    return [replace(entry, left_out=True) if row in rows else entry for row, entry in enumerate(entries, start=1)]
