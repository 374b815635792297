"""A table as named columns of numbers, the user's corrections to how it is read, and its limits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from pendweb.formats.tables.headings import Heading, Role
from pendweb.formats.tables.units import Unit, simplified
from pendweb.records import Caution, Floats, Refusal

MOST_BYTES = 100_000_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 500
MOST_CELLS = 30_000_000
LONGEST_LABEL = 50
RATE_LIMITS_HZ = (0.001, 1e6)

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}


@dataclass(frozen=True)
class TableOptions:
    """What the user knows better than the reader. Columns are given by heading, or by number from 1."""

    part: str | None = None  # a workbook's sheet, a file in a zip, or "#2" for the table below the first
    separator: str | None = None
    decimal_mark: str | None = None
    time_column: str | None = None
    time_unit: Unit | None = None
    rate_hz: float | None = None
    value_columns: tuple[str, ...] = ()  # one that swings, or x and y
    value_unit: Unit | None = None
    piece: int | None = None  # from 1, where the time starts again
    swings: float | None = None  # in each time of a series, or from one time of a list to the next
    length_column: str | None = None  # these three are for a series
    length_unit: Unit | None = None
    varies_amplitude: bool = False


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers in the unit that the file uses, NaN where a cell is blank or holds no number."""

    number: int
    heading: Heading
    values: Floats
    unreadable_cells: int = 0
    is_chosen: bool = False  # its role is the user's word

    @property
    def role(self) -> Role:
        return self.heading.role

    @property
    def unit(self) -> Unit | None:
        return self.heading.unit

    @property
    def owner(self) -> str:
        """The object or run that the column belongs to; empty if the table names none or all share it."""
        return self.heading.owner

    @property
    def label(self) -> str:
        text = self.heading.text or f"#{self.number}"
        if len(text) > LONGEST_LABEL:
            text = text[: LONGEST_LABEL - 1].rstrip() + "…"
        return text if self.owner in self.heading.text else f"{self.owner}: {text}"


@dataclass(frozen=True)
class TextColumn:
    """Words among the numbers, such as each group's name."""

    number: int
    label: str
    cells: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The columns that hold numbers, all of one length, and what the reader found out on the way."""

    columns: tuple[Column, ...]
    source: Literal["text", "workbook", "tracker-project", "columns"] = "text"
    titles: tuple[str, ...] = ()
    separator: str = ""
    decimal_mark: str = "."
    part: str = ""
    parts: tuple[str, ...] = ()
    cautions: tuple[Caution, ...] = ()
    text_columns: tuple[TextColumn, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @property
    def owners(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column.owner for column in self.columns if column.owner))

    def with_role(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def column(self, wanted: str) -> Column:
        """The column that the user means by a number, a heading, or a heading without its unit.

        A number comes before a heading that is one, and the exact spelling before any other: t is often not T.
        """
        numbered = [column for column in self.columns if str(column.number) == wanted.strip()]
        named = [
            column
            for spelt in (str, simplified)
            for column in self.columns
            if spelt(wanted) in map(spelt, (column.label, column.heading.text, column.heading.name))
        ]
        if found := numbered + named:
            return found[0]
        known = "; ".join(f"{column.number} = {column.label}" for column in self.columns)
        raise Refusal("table-no-such-column", wanted=wanted, known=known)


def about_unreadable_cells(columns: Sequence[Column]) -> tuple[Caution, ...]:
    return tuple(
        Caution("table-unreadable-cells", {"count": column.unreadable_cells, "column": column.label})
        for column in columns
        if column.unreadable_cells
    )


@contextmanager
def naming(file_name: str) -> Iterator[None]:
    """Add the file's name to any refusal, so that the steps of reading need not carry it."""
    try:
        yield
    except Refusal as refusal:
        refusal.facts = {"name": file_name, **refusal.facts}
        raise


def check_size(byte_count: int) -> None:
    if byte_count > MOST_BYTES:
        raise Refusal("file-too-large", most_mb=MOST_BYTES // 1_000_000)


def check_shape(rows: int, columns: int = 1) -> None:
    if rows > MOST_ROWS:
        raise Refusal("table-too-long", most_millions=MOST_ROWS // 1_000_000)
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise Refusal("table-too-wide", most=MOST_COLUMNS, most_millions=MOST_CELLS // 1_000_000)
