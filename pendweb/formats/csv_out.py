"""CSV that a spreadsheet opens as it was meant: numbers as numbers, and text as text."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

Cell = str | float | None
CsvTable = tuple[Sequence[str], Iterable[Iterable[Cell]]]  # a header and rows

# A spreadsheet runs a cell that begins with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Cell]], decimal_mark: str = ".") -> bytes:
    """Decimal commas go with semicolons between the cells. None and NaN leave a cell empty."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_mark == "," else ",")
    writer.writerow(map(_as_text, header))
    writer.writerows([_written(cell, decimal_mark) for cell in row] for row in rows)
    content = text.getvalue()
    # Excel needs the byte-order mark to read UTF-8, while scripts trip over it: add it only where it matters.
    return content.encode("ascii" if content.isascii() else "utf-8-sig", errors="replace")


def _written(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, str):
        return _as_text(cell)
    if cell is None or not math.isfinite(cell):
        return ""
    return format(cell, "z.15g").replace(".", decimal_mark)


def _as_text(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
