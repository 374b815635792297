"""What the commands share on the way in: checked numbers, and the part of a recording to measure."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from pendweb.formats.figures import Point
from pendweb.lab.results.setup_form import setup_rule
from pendweb.records import Refusal
from pendweb.words import explain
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


def point_argument(text: str) -> Point:
    coordinates = text.split(",")
    if len(coordinates) != 2:
        raise argparse.ArgumentTypeError(f"{text!r}: Give pixels from the left and from the top, such as 320,240.")
    x_px, y_px = (NOT_NEGATIVE(coordinate) or 0 for coordinate in coordinates)
    return x_px, y_px


def add_time_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("what to measure")
    slowed = number_argument(setup_rule("slowed", 1))
    group.add_argument(
        "--slowed", type=slowed, metavar="FACTOR", help="the file plays this many times slower than life"
    )
    group.add_argument("--start", type=NOT_NEGATIVE, metavar="S", help="from this time in the file")
    group.add_argument("--end", type=NOT_NEGATIVE, metavar="S", help="up to this time in the file")
    return group


def check_times(arguments: argparse.Namespace) -> None:
    if arguments.end is not None and arguments.end <= (arguments.start or 0):
        arguments.wrong_call("--end must come after --start")
