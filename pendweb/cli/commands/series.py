"""`pendweb series`: g and the exponent from a table of lengths and times, or from an exported notebook."""

import argparse
from dataclasses import asdict
from pathlib import Path

from pendweb.api.files import LENGTH_UNITS
from pendweb.api.series import AGAINST, fit_series
from pendweb.cli.arguments import (
    Commands,
    add_output_options,
    add_table_options,
    checked_outputs,
    number_argument,
    table_options_in,
)
from pendweb.cli.terminal import print_blocks, print_json
from pendweb.experiments.tables import SWINGS_RULE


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
    parser.add_argument("--length-unit", choices=LENGTH_UNITS, help="the unit of the lengths")
    parser.add_argument("--against", choices=AGAINST, help="what was varied (default: found from the rows)")
    parser.add_argument(
        "--leave-out", type=int, action="append", default=[], metavar="ROW", help="a row, counted from 1"
    )
    parser.add_argument("--series", metavar="NAME", help="which series of a notebook (default: its first)")
    add_table_options(parser, of_a_swing=False)
    add_output_options(parser, "save the rows as a table")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    outputs = checked_outputs(arguments, arguments.file)
    options = table_options_in(arguments)
    result, how_read = fit_series(arguments.file, options, arguments.series, arguments.leave_out, arguments.against)
    outputs.save(result)
    if arguments.json:
        print_json(asdict(result.measurement()))
        return 0
    if how_read:
        print_blocks("\n".join(how_read) + "\n")
    print_blocks(*result.main_blocks(), *result.method())
    return 0
