"""`pendweb coupled`: the modes, the beat and the coupling of two pendulums joined by a spring."""

import argparse
from pathlib import Path

from pendweb.cli.arguments import Commands
from pendweb.cli.pairs import add_pair_options, check_pair_call, read_and_save, show
from pendweb.lab.pairs.results.coupled import CoupledRun


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("coupled", help="measure the modes and the beat of two coupled pendulums")
    parser.add_argument("files", type=Path, nargs=1, metavar="FILE", help="a video or a table")
    add_pair_options(parser, "if they are not found: twice, for a pixel on the path of each bob")
    parser.set_defaults(run=run, setup=None)


def run(arguments: argparse.Namespace) -> int:
    check_pair_call(arguments)
    recorded, how_read = read_and_save(arguments, "coupled", arguments.slowed)
    show(CoupledRun.of(recorded), how_read, arguments)
    return 0
