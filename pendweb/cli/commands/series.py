"""`pendweb series`: g and the exponent from a table of lengths and times, or from an exported notebook."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

from pendweb.cli.arguments import Commands, number_argument
from pendweb.cli.inputs import read_limited
from pendweb.cli.outputs import add_output_options, check_outputs, csv_as_asked
from pendweb.cli.table_options import add_table_options, table_options
from pendweb.cli.terminal import print_blocks, print_json, print_table, print_warnings
from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.notebook import Entry, read_notebook
from pendweb.formats.tables import read_sheet
from pendweb.formats.tables.series.timings import series_in
from pendweb.formats.tables.sheet import naming
from pendweb.lab.downloads import report_bytes
from pendweb.lab.notebook.series.plots import series_plots
from pendweb.lab.notebook.series.rows import VARIABLES, Series, Variable, series_of
from pendweb.lab.notebook.series.stopwatch_form import SWINGS_RULE
from pendweb.lab.notebook.series.tables import (
    CSV_HEADER,
    csv_rows,
    how_the_series_was_read,
    method,
    results_table,
    rows_table,
    series_report,
)
from pendweb.lab.tables.summary import about_the_sheet
from pendweb.records import Caution, Quantity, Refusal
from pendweb.words import Notice, PendwebError, explain, notice


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "series", help="fit periods at several lengths", description="Find g from periods at several lengths."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a table of lengths and times, or a notebook file")
    parser.add_argument(
        "--swings",
        type=number_argument(SWINGS_RULE),
        metavar="N",
        help="swings in each time; may be 0.5",
    )
    parser.add_argument("--length-unit", choices=("m", "cm", "mm"), help="the unit of the lengths")
    parser.add_argument("--against", choices=VARIABLES, help="what was varied (default: found from the rows)")
    parser.add_argument(
        "--leave-out", type=int, action="append", default=[], metavar="ROW", help="a row, counted from 1"
    )
    parser.add_argument("--series", metavar="NAME", help="which series of a notebook (default: its first)")
    add_table_options(parser, of_a_swing=False)
    add_output_options(parser, "save the rows as a table")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    check_outputs(arguments, arguments.file)
    name, data = arguments.file.name, read_limited(arguments.file)
    with naming(name):
        read = _read_notebook if kind_of_data(name, data) == "notebook" else _read_table
        entries, how_read, cautions = read(name, data, arguments)
        series = series_of(name, _leaving_out(entries, arguments.leave_out))
    against = arguments.against or series.likeliest_variable
    if not series.having(against):
        raise PendwebError("series-no-rows", f"No row of {name} that is in use gives a period and the {against}.")
    warnings = [notice(caution) for caution in (*cautions, *series.cautions(against))]
    if arguments.csv:
        arguments.csv.write_bytes(csv_as_asked(arguments, CSV_HEADER, csv_rows(series)))
    if arguments.report:
        arguments.report.write_bytes(report_bytes(series_report(series, against, tuple(map(explain, cautions)))))
    if arguments.json:
        print_json(_as_json(series, warnings))
    else:
        _print(series, against, how_read)
        print_warnings(warnings)
    return 0


Contents = tuple[list[Entry], tuple[str, ...], tuple[Caution, ...]]


def _read_table(name: str, data: bytes, arguments: argparse.Namespace) -> Contents:
    options = table_options(arguments)
    sheet = read_sheet(name, data, options)
    reading = series_in(sheet, options)
    rows = enumerate(zip(reading.timings, reading.left_out, strict=True), start=1)
    entries = [Entry(str(row), 0, str(row), left_out=left_out, timing=timing) for row, (timing, left_out) in rows]
    return entries, (*about_the_sheet(sheet), *how_the_series_was_read(reading)), reading.cautions


def _read_notebook(name: str, data: bytes, arguments: argparse.Namespace) -> Contents:
    entries = [entry for entry, _ in read_notebook(name, data)]
    names = sorted({entry.series for entry in entries})
    wanted = next(iter(names), "") if arguments.series is None else arguments.series
    listed = ", ".join(f"“{name}”" for name in names)
    if names and wanted not in names:
        raise Refusal("notebook-no-such-series", wanted=wanted, known=listed)
    is_a_guess = len(names) > 1 and arguments.series is None
    cautions = (Caution("notebook-several-series", {"known": listed}),) if is_a_guess else ()
    return [entry for entry in entries if entry.series == wanted], (), cautions


def _leaving_out(entries: list[Entry], rows: list[int]) -> list[Entry]:
    if absent := [row for row in rows if not 1 <= row <= len(entries)]:
        raise Refusal("series-no-such-row", row=absent[0], count=len(entries))
    return [replace(entry, left_out=True) if row in rows else entry for row, entry in enumerate(entries, start=1)]


def _as_json(series: Series, warnings: list[Notice]) -> dict[str, object]:
    def plain(quantity: Quantity | None) -> dict[str, float] | None:
        return asdict(quantity) if quantity else None

    law = series.law
    return {
        "g_m_s2": plain(law.g_m_s2 if law else None),
        "exponent": plain(law.exponent if law else None),
        "intercept": plain(law.log_log.intercept if law and law.log_log else None),
        "g_from_intercept_m_s2": plain(law.g_from_intercept_m_s2 if law else None),
        "with_offset": {
            "g_m_s2": plain(law.g_with_offset_m_s2 if law else None),
            "offset_m": plain(law.offset_m if law else None),
        },
        "rows": [{"name": row.name, **asdict(row.point), "left_out": row.left_out} for row in series.rows],
        "warnings": [asdict(warning) for warning in warnings],
    }


def _print(series: Series, against: Variable, how_read: tuple[str, ...]) -> None:
    if how_read:
        print(*how_read, sep="\n", end="\n\n")
    print_table(rows_table(series))
    print()
    if against == "length" and series.law:
        print_table(results_table(series.law))
    else:
        print_blocks(series_plots(series, against)["series-plot"].summary)
    print("", *method(series, against), sep="\n")
