"""The files that a command saves: their options, the checks that come before the long work, and their decimal mark."""

import argparse
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pendweb.formats.csv_out import Cell, csv_bytes


def add_output_options(
    parser: argparse.ArgumentParser, csv_help: str, *, has_report: bool = True
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    group.add_argument("--csv", type=Path, metavar="OUT", help=csv_help)
    group.add_argument("--decimal-comma", action="store_true", help="write that CSV with decimal commas")
    if has_report:
        group.add_argument("--report", type=Path, metavar="OUT.html", help="save a report that prints well")
    parser.set_defaults(report=None, wrong_call=parser.error)
    return group


def check_outputs(arguments: argparse.Namespace, *inputs: Path | None) -> None:
    taken = list(filter(None, inputs))
    for output in filter(None, (arguments.csv, arguments.report)):
        if any(_is_same_file(output, path) for path in taken):
            arguments.wrong_call(f"{output} is named twice, and would be overwritten")
        if output.is_dir() or not output.parent.is_dir():
            arguments.wrong_call(f"cannot save to {output}: name a file in a folder that exists")
        if not os.access(output if output.exists() else output.parent, os.W_OK):
            arguments.wrong_call(f"cannot save to {output}: it is write-protected")
        taken.append(output)


def csv_as_asked(arguments: argparse.Namespace, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> bytes:
    return csv_bytes(header, rows, "," if arguments.decimal_comma else ".")


def _is_same_file(one: Path, other: Path) -> bool:
    """Also under another name: through a link, or in other letter case where the disk ignores that."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
