"""What the commands share: checked numbers in, and tables, JSON and progress out."""

import argparse
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from pendweb.formats.figures import Point, Table
from pendweb.formats.report import Block, Readouts, Warnings
from pendweb.lab.form import NumberRule
from pendweb.lab.words import Notice, explain
from pendweb.records import Refusal

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse.Action

Item = TypeVar("Item")


def number_argument(rule: NumberRule) -> Callable[[str], float | None]:
    """An argparse type that reads a number as the page's fields do."""

    def read(text: str) -> float | None:
        try:
            return rule.read(text)
        except Refusal as refusal:
            raise argparse.ArgumentTypeError(f"{text!r}: {explain(refusal)}") from None

    return read


POSITIVE = number_argument(NumberRule(default=1, positive=True))
NOT_NEGATIVE = number_argument(NumberRule(default=0, least=0))


def point_argument(text: str) -> Point:
    coordinates = text.split(",")
    if len(coordinates) != 2:
        raise argparse.ArgumentTypeError(f"{text!r}: Give pixels from the left and from the top, such as 320,240.")
    x_px, y_px = (NOT_NEGATIVE(coordinate) or 0 for coordinate in coordinates)
    return x_px, y_px


def check_call(arguments: argparse.Namespace) -> None:
    """For a command that reads recordings and saves results: before the long work, not after it."""
    if arguments.end is not None and arguments.end <= (arguments.start or 0):
        arguments.wrong_call("--end must come after --start")
    check_outputs(arguments, [*arguments.files, arguments.setup], [arguments.csv, arguments.report])


def check_outputs(arguments: argparse.Namespace, inputs: list[Path | None], outputs: list[Path | None]) -> None:
    taken = list(filter(None, inputs))
    for output in filter(None, outputs):
        if any(_is_same_file(output, path) for path in taken):
            arguments.wrong_call(f"{output} is named twice, and would be overwritten")
        if output.is_dir() or not output.parent.is_dir():
            arguments.wrong_call(f"cannot save to {output}: name a file in a folder that exists")
        if not os.access(output if output.exists() else output.parent, os.W_OK):
            arguments.wrong_call(f"cannot save to {output}: it is write-protected")
        taken.append(output)


def _is_same_file(one: Path, other: Path) -> bool:
    """Also under another name: through a link, or in other letter case where the disk ignores that."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def with_progress(items: Iterable[Item], total: int | None, unit: str) -> Iterator[Item]:
    """Show a bar on standard error once the work has proved long, if a person is watching."""
    from tqdm import tqdm

    yield from tqdm(items, total=total, unit=unit, delay=0.5, leave=False, disable=None)


def print_json(result: Mapping[str, object] | list[Mapping[str, object]]) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(table: Table) -> None:
    lines = [table.header, *table.rows] if any(table.header) else table.rows
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_warnings(warnings: Iterable[Notice]) -> None:
    for warning in warnings:
        print(f"Warning: {warning.message}")


def print_blocks(*blocks: Block) -> None:
    """Figures are left to the report."""
    for block in blocks:
        match block:
            case str() if block:
                print(block)
            case Readouts(rows):
                print_blocks(Table(("", ""), rows))
            case Table():
                print_table(block)
                print()
            case Warnings(texts):
                for text in texts:
                    print(f"Warning: {text}")
