"""`pendweb double`: fit a double pendulum, and say how long its model holds."""

import argparse
import itertools
from collections.abc import Generator
from pathlib import Path

from pendweb.analysis.pairs.comparison import compare
from pendweb.analysis.pairs.double_fit import fit_double
from pendweb.cli.arguments import Commands
from pendweb.cli.inputs import read_limited
from pendweb.cli.pairs import add_pair_options, check_pair_call, read_and_save, show
from pendweb.cli.terminal import with_progress
from pendweb.formats.rig_file import read_rig
from pendweb.lab.pairs.results.double import DoubleRun
from pendweb.slices import Result, finish


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("double", help="fit a double pendulum and find how long its model holds")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a video or a table; several are trials")
    parser.add_argument("--setup", type=Path, metavar="FILE", help="a TOML file with your model of the two links")
    add_pair_options(parser, "if it is not found: twice, for the elbow and then the tip in any one frame")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    check_pair_call(arguments)
    rig, slowed = read_rig(read_limited(arguments.setup)) if arguments.setup else (None, None)
    recorded, how_read = read_and_save(arguments, "double", arguments.slowed or slowed)
    fit = _finish_with_progress(fit_double(recorded.chosen()))
    show(DoubleRun(recorded, _finish_with_progress(compare(fit, rig))), how_read, arguments)
    return 0


def _finish_with_progress(slices: Generator[float | None, None, Result]) -> Result:
    bar = with_progress(itertools.count(), None, "steps")
    return finish(slices, lambda: next(bar))
