"""What the commands print: tables, JSON, warnings and progress."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from pendweb.formats.figures import Table
from pendweb.formats.report import Block, Readouts, Warnings
from pendweb.words import Notice

Item = TypeVar("Item")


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
    """With plain spaces, which are what a search of the output looks for."""
    print(text.replace("\N{NO-BREAK SPACE}", " "))
