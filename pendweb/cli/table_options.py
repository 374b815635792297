"""The options with which a user corrects how a table is read."""

import argparse

from pendweb.cli.arguments import number_argument
from pendweb.formats.tables import TableOptions
from pendweb.formats.tables.sheet import SEPARATORS
from pendweb.formats.tables.units import unit_named
from pendweb.lab.tables.importing import RATE_RULE

RATE = number_argument(RATE_RULE)
DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_table_options(
    parser: argparse.ArgumentParser,
    *,
    of_a_swing: bool = True,
    columns_help: str = "the column that swings; twice for x and y",
) -> None:
    """Without `of_a_swing`, those for a series."""
    group = parser.add_argument_group("reading a table", "Needed only where the file cannot say, or is misread.")
    group.add_argument("--separator", choices=SEPARATORS, help="what stands between cells")
    group.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, or a file in a zip")
    group.add_argument("--time-column", metavar="NAME", help="the column of times, by heading or by number from 1")
    if not of_a_swing:
        group.add_argument("--length-column", metavar="NAME", help="the column of lengths")
        return
    group.add_argument("--rate", type=RATE, metavar="HZ", help="rows or frames per second, if there are no times")
    group.add_argument("--time-unit", choices=("s", "ms", "us", "ns", "min"), help="the unit of the times")
    group.add_argument("--column", metavar="NAME", action="append", help=columns_help)
    group.add_argument("--unit", choices=("deg", "rad"), help="that column is an angle in this unit")


def table_options(arguments: argparse.Namespace) -> TableOptions:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    return TableOptions(
        part=given.get("sheet"),
        separator=SEPARATORS.get(given.get("separator", "")),
        decimal_mark=DECIMAL_MARKS.get(given.get("decimal", "")),
        time_column=given.get("time_column"),
        time_unit=unit_named(given.get("time_unit", "")),
        rate_hz=given.get("rate"),
        value_columns=tuple(given.get("column", ())),
        value_unit=unit_named(given.get("unit", "")),
        length_column=given.get("length_column"),
        length_unit=unit_named(given.get("length_unit", "")),
        swings=given.get("swings"),
    )
