"""`pendweb fit`: a named model or a typed formula, fitted to two columns of a table."""

import argparse
from dataclasses import asdict
from pathlib import Path

from pendweb.analysis.fitting.regression import MODELS
from pendweb.api.fit import fit_columns
from pendweb.cli.arguments import (
    Commands,
    add_output_options,
    add_sheet_options,
    checked_outputs,
    number_argument,
    table_options_in,
)
from pendweb.cli.terminal import print_blocks, print_json
from pendweb.words.numbers import NumberRule


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "fit", help="fit a curve to two columns", description="Fit a curve to a table, with errors in both variables."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a table")
    for axis in "xy":
        parser.add_argument(f"--{axis}", required=True, metavar="COLUMN", help="by heading, or by number from 1")
    for axis in "xy":
        parser.add_argument(f"--{axis}-uncertainty", metavar="COLUMN", help=f"the standard deviations of {axis}")
    parser.add_argument(
        "--model", required=True, metavar="NAME|FORMULA", help=f"{', '.join(MODELS)}, or such as 'k*(L0+x)^n'"
    )
    parser.add_argument(
        "--guess", type=_guess, action="append", default=[], metavar="NAME=VALUE", help="where a parameter starts"
    )
    add_sheet_options(parser)
    add_output_options(parser, "save the points with the fitted values and residuals")
    parser.set_defaults(run=run)


def _guess(text: str) -> tuple[str, float]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"{text!r}: Give a name and a value, such as n=0.5.")
    return name.strip(), number_argument(NumberRule())(value) or 0


def run(arguments: argparse.Namespace) -> int:
    outputs, options = checked_outputs(arguments, arguments.file), table_options_in(arguments)
    x, y = (arguments.x, arguments.x_uncertainty), (arguments.y, arguments.y_uncertainty)
    result = fit_columns(arguments.file, options, x, y, arguments.model, dict(arguments.guess))
    outputs.save(result)
    if arguments.json:
        print_json(asdict(result.measurement()))
    else:
        print_blocks(*result.main_blocks())
    return 0
