"""What the commands share on the way in: checked numbers, how to read a table, and what to save."""

import argparse
import inspect
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from pendweb.api.files import ANGLE_UNITS, DECIMAL_MARKS, TIME_UNITS, Outputs, table_options
from pendweb.cli.terminal import printable
from pendweb.experiments.tables import RATE_RULE
from pendweb.formats.figures import Point
from pendweb.formats.tables import TableOptions
from pendweb.formats.tables.sheet import SEPARATORS
from pendweb.records import Refusal
from pendweb.words import PendwebError, explain
from pendweb.words.numbers import NumberRule, as_decimal

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse.Action


def number_argument(rule: NumberRule) -> Callable[[str], float | None]:
    """An argparse type that reads a number with either decimal mark, and is never empty."""
    required = replace(rule, default=0)

    def read(text: str) -> float | None:
        try:
            return required.read(as_decimal(text))
        except Refusal as refusal:
            raise argparse.ArgumentTypeError(f"{text!r}: {explain(refusal)}") from None

    return read


NOT_NEGATIVE = number_argument(NumberRule(least=0))


def point_argument(text: str, coordinate_of: Callable[[str], float | None] = NOT_NEGATIVE) -> Point:
    coordinates = text.split(",")
    if len(coordinates) != 2:
        raise argparse.ArgumentTypeError(f"{text!r}: Give pixels from the left and from the top, such as 320,240.")
    x_px, y_px = (coordinate_of(coordinate) or 0 for coordinate in coordinates)
    return x_px, y_px


def pivot_argument(text: str) -> Point:
    """It often lies above the picture."""
    return point_argument(text, number_argument(NumberRule()))


def mark_argument(text: str) -> tuple[float, ...]:
    if text.count(",") != 2:
        raise argparse.ArgumentTypeError(f"{text!r}: Give seconds, then pixels from the left and top: 1.5,320,240.")
    return tuple(NOT_NEGATIVE(value) or 0 for value in text.split(","))


def add_sheet_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("reading a table", "Needed only where the file cannot say, or is misread.")
    group.add_argument("--separator", choices=SEPARATORS, help="what stands between cells")
    group.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, a file in a zip, or #2 for a second table")
    return group


def add_table_options(
    parser: argparse.ArgumentParser,
    *,
    of_a_swing: bool = True,
    columns_help: str = "the column that swings; twice for x and y",
) -> argparse._ArgumentGroup:
    """Without `of_a_swing`, those for a series."""
    group = add_sheet_options(parser)
    group.add_argument("--time-column", metavar="NAME", help="the column of times, by heading or by number from 1")
    if not of_a_swing:
        group.add_argument("--length-column", metavar="NAME", help="the column of lengths")
        return group
    group.add_argument(
        "--rate", type=number_argument(RATE_RULE), metavar="HZ", help="rows or frames per second, if there are no times"
    )
    group.add_argument("--time-unit", choices=TIME_UNITS, help="the unit of the times")
    group.add_argument("--column", metavar="NAME", action="append", help=columns_help)
    group.add_argument("--unit", choices=ANGLE_UNITS, help="that column is an angle in this unit")
    return group


def table_options_in(arguments: argparse.Namespace) -> TableOptions:
    given = vars(arguments) | {"rate_hz": getattr(arguments, "rate", None)}
    return table_options(**{name: given.get(name) for name in inspect.signature(table_options).parameters})


def add_output_options(
    parser: argparse.ArgumentParser, csv_help: str, *, has_report: bool = True
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    group.add_argument("--csv", type=Path, metavar="OUT", help=csv_help)
    group.add_argument("--decimal-comma", action="store_true", help="write that CSV with decimal commas")
    if has_report:
        group.add_argument("--report", type=Path, metavar="OUT.html", help="save a report that prints well")
    parser.set_defaults(report=None, cycles=None, wrong_call=parser.error)
    return group


def checked_outputs(arguments: argparse.Namespace, *inputs: Path | None) -> Outputs:
    outputs = Outputs(arguments.csv, arguments.report, arguments.decimal_comma, arguments.cycles)
    try:
        outputs.check(*inputs)
    except PendwebError as error:
        arguments.wrong_call(printable(error.message))
    return outputs
