"""What the commands print: tables, JSON, warnings and progress."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from pendweb.formats.figures import Table
from pendweb.formats.report import Block, Readouts, Warnings
from pendweb.words import Notice

Item = TypeVar("Item")

# All but the line break, and the marks that reverse the direction of text.
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """A file's name or heading must not steer the terminal. Plain spaces are what a search of the output looks for."""
    return CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], text).replace("\N{NO-BREAK SPACE}", " ")


def with_progress(items: Iterable[Item], total: int | None, unit: str) -> Iterator[Item]:
    """Show a bar on standard error once the work has proved long, if a person is watching."""
    from tqdm import tqdm

    yield from tqdm(items, total=total, unit=unit, delay=0.5, leave=False, disable=None)


def print_json(result: Mapping[str, object] | list[Mapping[str, object]]) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(table: Table) -> None:
    rows = [table.header, *table.rows] if any(table.header) else table.rows
    lines = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        _print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_warnings(warnings: Iterable[Notice]) -> None:
    print_blocks(Warnings(tuple(warning.message for warning in warnings)))


def print_section(title: str, *blocks: Block) -> None:
    print_blocks(f"\n{title}\n{'-' * len(title)}", *blocks)


def print_blocks(*blocks: Block) -> None:
    """Figures are left to the report."""
    for block in blocks:
        match block:
            case str() if block:
                _print(block)
            case Readouts(rows):
                print_blocks(Table(("", ""), rows))
            case Table():
                print_table(block)
                print()
            case Warnings(texts):
                for text in texts:
                    _print(f"Warning: {text}")


def _print(text: str) -> None:
    print(printable(text))
