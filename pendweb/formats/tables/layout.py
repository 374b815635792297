"""Rows of cells to named columns: which rows are titles, headings, units and numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from pendweb.formats.tables.cells import decimal_marks, grouping_mark, is_number, is_words, read_numbers, tidied
from pendweb.formats.tables.headings import Heading, read_heading
from pendweb.formats.tables.sheet import Column, Sheet, TextColumn, check_shape
from pendweb.formats.tables.units import SECOND, unit_named
from pendweb.records import Refusal

Row = list[str]

SAMPLE_ROWS = 300
# Notes above a table may hold numbers too, but not on this many lines running.
ROWS_THAT_START_A_TABLE = 3
# Vernier's text files have the most: long names, short names and units.
MOST_HEADING_ROWS = 3
MOST_SIDEWAYS_ROWS = 30
# Cells cost ten times their text while they are separate strings, so they are joined in batches.
BATCH_ROWS = 20_000


@dataclass
class _Body:
    """The rows under the headings. Lines of words among them are noted by the row of numbers that follows."""

    headings: list[Heading]
    heading_lines: set[str]
    subtitles: dict[int, str] = field(default_factory=dict)
    next_table: list[Row] = field(default_factory=list)  # its title and its headings

    def rows_of_numbers(self, rows: Iterator[Row], first_place: int) -> Iterator[Row]:
        count, width = 0, len(self.headings)
        for line, row in enumerate(rows):
            starts_with_digits = len(row) > first_place and row[first_place].lstrip("-")[:1].isdigit()
            if starts_with_digits or any(map(is_number, row)):
                count += 1
                yield row if len(row) == width else (row + [""] * width)[:width]
            elif line - count < SAMPLE_ROWS and self._heads_another_table(row):
                self.next_table = [[self.subtitles.pop(count)], row] if count in self.subtitles else [row]
                return
            else:
                self.subtitles.setdefault(count, _joined(row))

    def _heads_another_table(self, row: Row) -> bool:
        """The same headings again go on with the table, but other quantities or units are not its rows."""
        pairs = zip(self.headings, map(read_heading, row), strict=False)
        changes = [
            old.role not in (new.role, "unknown") or bool(old.unit and new.unit and old.unit != new.unit)
            for old, new in pairs
            if new.role != "unknown"
        ]
        return len(changes) > 1 and any(changes) and _joined(row) not in self.heading_lines


def sheets_from_rows(all_rows: Iterable[Row], decimal_mark: str | None, likely_marks: set[str]) -> Iterator[Sheet]:
    """The tables one below the other. `likely_marks` stands in when no cell shows which decimal mark is used."""
    rows: Iterator[Row] | None = (cells for row in all_rows if any(cells := [cell.strip() for cell in row]))
    while rows:
        sheet, rows = _first_sheet(rows, decimal_mark, likely_marks)
        yield sheet


def _first_sheet(
    rows: Iterator[Row], decimal_mark: str | None, likely_marks: set[str]
) -> tuple[Sheet, Iterator[Row] | None]:
    """With the rows of the tables below it, if there are any."""
    sample = list(islice(rows, SAMPLE_ROWS))
    width = max((len(row) for row in sample), default=0)
    check_shape(rows=1, columns=width)
    sample = [row + [""] * (width - len(row)) for row in sample]
    if turned := _turned_upright(sample):
        sample, width = turned, len(turned[0])
    numeric = _numeric_places(sample)
    start = _first_row_of_numbers(sample, numeric)
    headings, titles = _headings(sample[:start], numeric, width)
    body = _Body(headings, heading_lines=set(map(_joined, sample[:start])))
    rows = chain(sample[start:], rows)
    texts = _column_texts(body.rows_of_numbers(rows, numeric[0]), width)
    marks = set().union(*map(decimal_marks, texts)) or likely_marks
    columns, words = [], []
    for place, (heading, text) in enumerate(zip(headings, texts, strict=True)):
        numbers = read_numbers(text, grouping_mark(text, marks, decimal_mark))
        if np.isfinite(numbers.values).sum() > numbers.unreadable_cells:
            if numbers.unit and numbers.unit != heading.unit:
                heading = replace(read_heading(heading.text, numbers.unit), owner=heading.owner)
            columns.append(Column(place + 1, heading, numbers.values, numbers.unreadable_cells))
        elif numbers.unreadable_cells:
            words.append(TextColumn(place + 1, heading.text or f"#{place + 1}", tuple(text.split("\n"))))
    if not columns:
        raise Refusal("table-no-numbers")
    first_subtitle = _joined(sample[start - 1]) if start else ""
    columns = _blocks_side_by_side(columns, {0: first_subtitle, **body.subtitles})
    decimal_mark = decimal_mark or "".join(sorted(marks)) or "."
    sheet = Sheet(tuple(columns), titles=titles, decimal_mark=decimal_mark, text_columns=tuple(words))
    return sheet, chain(body.next_table, rows) if body.next_table else None


def sheet_from_columns(named: Sequence[tuple[str, ArrayLike]]) -> Sheet:
    """Of a program's own arrays."""
    arrays = [np.asarray(values) for _, values in named]
    if any(array.shape != (arrays[0].size,) for array in arrays):
        raise Refusal("table-uneven-columns")
    check_shape(len(arrays[0]) if arrays else 0, len(arrays))
    headings, columns = _with_owners([read_heading(text) for text, _ in named], []), []
    words = []
    for place, (heading, array) in enumerate(zip(headings, arrays, strict=True), start=1):
        if array.dtype.kind in "mM":  # durations and dates
            heading, array = read_heading(heading.name, SECOND), (array - array[:1]) / np.timedelta64(1, "s")
        if array.dtype.kind in "fiu":
            column = Column(place, heading, np.where(np.isfinite(array), array, np.nan).astype(np.float64))
        else:
            numbers = read_numbers("\n".join(" ".join(str(cell).split()) for cell in array.tolist()))
            heading = read_heading(heading.text, numbers.unit) if numbers.unit else heading
            column = Column(place, heading, numbers.values, numbers.unreadable_cells)
        if np.isfinite(column.values).sum() > column.unreadable_cells:
            columns.append(column)
        elif column.unreadable_cells:
            words.append(TextColumn(place, heading.text, tuple(map(str, array.tolist()))))
    if not columns:
        raise Refusal("table-no-numbers")
    return Sheet(tuple(columns), source="columns", text_columns=tuple(words))


def _turned_upright(sample: list[Row]) -> list[Row] | None:
    """A series may give each length a column: under a row that is named "length", or under headings like "20 cm"."""
    for top, (name, *cells) in enumerate(sample[: MOST_HEADING_ROWS + 1] if len(sample) <= MOST_SIDEWAYS_ROWS else ()):
        below = sample[top + 1 :]
        if not below or any(sum(map(is_number, row)) < 3 for row in below):
            continue
        stated = [tidied(cell).rpartition("=")[2].strip(" ()") for cell in (name, *cells)]
        varied = [_varied(cell) for cell in stated]
        if sum(map(bool, varied)) >= 3 and not any(_varied(cell) for row in below for cell in row):
            names = [row[0] if is_words(row[0]) and not varied[0] else number for number, row in enumerate(below, 1)]
            rows = [[max(varied), *(f"time {name}" for name in names)]]
            rows += [[cell, *(row[place] for row in below)] for place, cell in enumerate(stated) if varied[place]]
        elif all(is_words(row[0]) and sum(map(is_number, row)) >= 3 for row in sample[top:]) and any(
            read_heading(row[0]).role == "length" for row in sample[top:]
        ):
            rows = [list(column) for column in zip(*sample[top:], strict=True)]
        else:
            continue
        return [[_joined(title), *[""] * len(below)] for title in sample[:top]] + rows
    return None


def _varied(cell: str) -> str:
    """Which quantity a cell such as "20 cm" gives, of those that a series varies."""
    unit = read_numbers(cell).unit if is_number(cell) else None
    return unit.dimension if unit and unit.dimension in ("length", "angle", "mass") else ""


def _numeric_places(sample: list[Row]) -> list[int]:
    """The positions of the columns that hold numbers in a fair share of the rows."""
    counts = Counter(place for row in sample for place, cell in enumerate(row) if is_number(cell))
    if not counts:
        raise Refusal("table-no-numbers")
    return sorted(place for place, count in counts.items() if 3 * count >= max(counts.values()))


def _holds_numbers(row: Row, numeric: list[int]) -> bool:
    """One stray word does not spoil a row, but "length, 1, 2, 3" is a row of headings."""
    cells = [row[place] for place in numeric]
    numbers, words = sum(map(is_number, cells)), [cell for cell in cells if is_words(cell)]
    names_a_quantity = any(read_heading(cell).role != "unknown" for cell in words)
    return numbers >= max(len(words), 1 if words else min(2, len(cells))) and not names_a_quantity


def _first_row_of_numbers(sample: list[Row], numeric: list[int]) -> int:
    holds = [_holds_numbers(row, numeric) for row in sample]
    for run in range(ROWS_THAT_START_A_TABLE, 0, -1):
        for start in range(len(sample) - run + 1):
            if all(holds[start : start + run]):
                return _after_headings(sample, numeric, start)
    raise Refusal("table-no-numbers")


def _after_headings(sample: list[Row], numeric: list[int], start: int) -> int:
    """Rows with gaps, between the headings and the first full rows, belong to the table too."""
    earlier = start
    while earlier and any(map(is_number, row := sample[earlier - 1])) and not _could_be_headings(row, numeric):
        earlier -= 1
    if earlier and _could_be_headings(sample[earlier - 1], numeric):
        return earlier
    return start


def _could_be_headings(row: Row, numeric: list[int]) -> bool:
    cells = [row[place] for place in numeric if row[place]]
    is_filled = len(cells) >= max(min(2, len(numeric)), len(numeric) / 2)
    return is_filled and not _holds_numbers(row, numeric) and any(map(is_words, cells))


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if is_words(cell)]
    return not any(map(is_number, row)) and 2 * sum(bool(unit_named(cell)) for cell in cells) > len(cells) - 1


def _headings(above: list[Row], numeric: list[int], width: int) -> tuple[list[Heading], tuple[str, ...]]:
    """The heading of each column, and the other lines above the numbers."""
    near = [index for index, row in enumerate(above) if _could_be_headings(row, numeric)][-MOST_HEADING_ROWS:]
    if not near:
        return [Heading()] * width, tuple(map(_joined, above))

    def merit(index: int) -> tuple[bool, int, int]:
        known = sum(read_heading(cell).role != "unknown" for cell in above[index])
        return not _is_units(above[index]), known, index

    chosen = max(near, key=merit)
    units = next((row for row in above[chosen + 1 :] if _is_units(row)), [""] * width)
    owners = above[chosen - 1] if chosen else []
    # A heading merged over two rows stands in the upper one.
    upper = owners if chosen - 1 in near else [""] * width
    headings = [
        read_heading(name or over, unit_named(unit))
        for name, over, unit in zip(above[chosen], upper, units, strict=True)
    ]
    return _with_owners(headings, owners), tuple(map(_joined, above[:chosen]))


def _with_owners(headings: list[Heading], row_above: Row) -> list[Heading]:
    """Where headings repeat, each set is an object or a run, named in the row above or else counted."""
    names = [(heading.owner, heading.text.casefold()) for heading in headings if heading.role != "unknown"]
    if len(set(names)) == len(names):
        return headings
    is_named = len({cell for cell in row_above if cell}) > 1
    owned, owner, seen = [], "", Counter[str]()
    for heading, above in zip_longest(headings, row_above, fillvalue=""):
        assert isinstance(heading, Heading)
        seen[heading.text.casefold()] += 1
        is_repeated = names.count((heading.owner, heading.text.casefold())) > 1
        owner = (above or owner) if is_named else str(seen[heading.text.casefold()]) if is_repeated else ""
        owned.append(replace(heading, owner=owner))
    return owned


def _column_texts(rows: Iterator[Row], width: int) -> list[str]:
    """Each column as one cell a line."""
    batches: list[list[str]] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        check_shape(rows=len(batches) * BATCH_ROWS + len(batch), columns=width)
        batches.append([_one_a_line(cells) for cells in zip(*batch, strict=True)])
    return ["\n".join(pieces) for pieces in zip(*batches, strict=True)]


def _one_a_line(cells: Sequence[str]) -> str:
    return tidied("\0".join(cells).replace("\n", " ").replace("\0", "\n"))


def _joined(row: Row) -> str:
    return " ".join(filter(None, row)).lstrip("# ")


def _blocks_side_by_side(columns: list[Column], subtitles: dict[int, str]) -> list[Column]:
    """Kinovea lists one object after another, each under its name, with the time starting again."""
    time = next((column for column in columns if column.role == "time"), None)
    if time is None or columns[0] is not time:
        return columns
    count = len(time.values)
    starts = [row for row in subtitles if row == 0 or (row < count and time.values[row] < time.values[row - 1])]
    if len(starts) == 1:
        return columns
    blocks = list(pairwise([*starts, count]))
    longest = max(end - start for start, end in blocks)
    check_shape(rows=longest, columns=len(blocks) * len(columns))
    names = [subtitles[start] for start in starts]
    owners = names if len(set(names)) == len(names) else [str(index + 1) for index in range(len(names))]
    placed: list[Column] = []
    for owner, (start, end) in zip(owners, blocks, strict=True):
        for column in columns:
            values = np.concatenate([column.values[start:end], np.full(longest - (end - start), np.nan)])
            placed.append(Column(len(placed) + 1, replace(column.heading, owner=owner), values))
    return placed
