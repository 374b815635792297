"""Text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import median_high

from pendweb.formats.tables.cells import is_number, is_words
from pendweb.formats.tables.layout import SAMPLE_ROWS, Row, sheets_from_rows
from pendweb.formats.tables.sheet import MOST_ROWS, Sheet, TableOptions, check_shape
from pendweb.records import Caution, Refusal

SAMPLE_CHARACTERS = 100_000
INVISIBLE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00\x1a\u200b\u200e\u200f\ufeff]")
LINE_OF_NUMBERS = re.compile(r'\n(?=[ \t"+-]{0,20}\d)')
COMMA_NUMBER = re.compile(r"(-?\d+),(\d+(?:[eE][+-]?\d+)?)")
# From the surest sign of a new heading to the weakest: wide gaps, the end of a unit, any space.
HEADING_GAPS = (r"\s{2,}", r"(?<=[)\]])\s+", r"\s+(?![\s(\[])")
# What a serial port prints: "t:1.2 angle:3.4", or "time = 12 ms, angle (deg) = 3".
NAMED_VALUE = re.compile(
    r"(?<![\w:])([^\W\d]\w{0,30}(?: ?[(\[][^)\]]{1,12}[)\]])?) ?[:=][ \t]*"
    r"([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?(?: ?[^\s\d:=,;|]{1,5}(?=[\s,;|]|$)(?! ?[:=(\[]))?)"
)
# The Arduino monitor's clock, before each line.
MONITOR_STAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d+) -> ", re.MULTILINE)


def read_text(text: str, options: TableOptions) -> Iterator[Sheet]:
    text = INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise Refusal("file-empty")
    _check_length(text)
    body = _sample_lines(text)
    if 2 * sum(bool(NAMED_VALUE.search(line)) for line in body) > len(body) > SAMPLE_ROWS / 30:
        return sheets_from_rows(_named_values(text), options.decimal_mark, {"."})
    is_stamped = all(map(MONITOR_STAMP.match, body))
    text = MONITOR_STAMP.sub("", text) if is_stamped and len(re.findall(r"[\d.]+", body[0])) > 4 else text
    text = _unwrapped(text.replace(" -> ", " ") if is_stamped else text)
    body = _sample_lines(text)
    separator = options.separator or _likeliest_separator(body)
    uses_commas_twice = separator == "," and options.decimal_mark != "." and _uses_commas_twice(body)
    if uses_commas_twice:
        text = COMMA_NUMBER.sub(r'"\1,\2"', text)
    text, cautions = _without_cut_cell(text, separator)
    rows = _split_at_spaces(text, body) if separator == " " else _split(text, separator)
    sheets = sheets_from_rows(rows, options.decimal_mark, likely_marks={","} if separator == ";" else set())
    return (replace(sheet, separator=separator, cautions=cautions) for sheet in sheets)


def _named_values(text: str) -> Iterator[Row]:
    """A row ends where a name comes again, since some programs print one value a line."""
    counts = Counter(name for name, _ in NAMED_VALUE.findall(text[:SAMPLE_CHARACTERS]))
    names = [name for name, count in counts.items() if 3 * count > max(counts.values())]
    yield names
    row: dict[str, str] = {}
    for pair in NAMED_VALUE.finditer(text):
        if pair[1] in row:
            yield [row.get(name, "") for name in names]
            row = {}
        row[pair[1]] = pair[2]
    yield [row.get(name, "") for name in names]


def _check_length(text: str) -> None:
    """Count the rows before they are parsed, which takes seconds. Titles and blank lines are no rows."""
    lines = text.count("\n") + 1
    if lines > MOST_ROWS:
        check_shape(rows=lines // 3)
        check_shape(rows=len(LINE_OF_NUMBERS.findall("\n" + text)))


def _sample_lines(text: str) -> list[str]:
    """Some lines of numbers, from below any titles."""
    lines = [line for line in text[:SAMPLE_CHARACTERS].split("\n") if line.strip()][:SAMPLE_ROWS]
    return [line for line in lines[len(lines) // 3 :] if re.search(r"\d", line)] or lines


def _unwrapped(text: str) -> str:
    """A spreadsheet that missed the separator keeps each line in one cell, and saves it quoted or padded."""
    sample = _sample_lines(text)
    for separator in ";\t,":
        one_cell = re.compile(rf'("(?:[^"]|"")+"|[^"{separator}]+(?={separator})){separator}*')
        if sample and all((cell := one_cell.fullmatch(line)) and is_words(cell[1].strip('"')) for line in sample):
            return "".join(" ".join(row).rstrip() + "\n" for row in _split(text, separator))
    return text


def _likeliest_separator(lines: list[str]) -> str:
    """Tabs, semicolons and bars are never part of a number. Commas and spaces are, so they must earn it."""
    gapped = [cell.split() for line in lines if "\t" in line for cell in line.split("\t") if is_words(cell.strip())]
    if len(gapped) >= len(lines) and all(is_number(piece) for pieces in gapped for piece in pieces):
        return " "  # tabs and spaces mixed
    for separator in "\t;|":
        if 2 * sum(separator in line.strip() for line in lines) > len(lines):
            return separator
    by_comma, by_space = list(_split("\n".join(lines), ",")), [line.split() for line in lines]
    if _count_of_numbers(by_comma) == _count_of_numbers(by_space) == 0:
        return ","
    joins_numbers = sum(bool(re.search(r"\d +[-−]?\d", cell)) for row in by_comma for cell in row) > len(lines) / 2
    if joins_numbers and all(is_number(cell.strip('"')) for cell in by_space[len(lines) // 2][:2]):
        return " "
    return "," if _count_of_numbers(by_comma) >= _count_of_numbers(by_space) / 2 and "," in "".join(lines) else " "


def _count_of_numbers(rows: list[Row]) -> int:
    return sum(is_number(cell.strip()) for row in rows for cell in row)


def _uses_commas_twice(lines: list[str]) -> bool:
    """Whether commas are both separator and decimal mark, as Tracker can write. Cells like 033 give it away."""
    sample = "\n".join(lines)
    if "." in sample or '"' in sample or not re.search(r"\d,0\d+(?![\d:/-])", sample):
        return False
    if re.search(r"\d", COMMA_NUMBER.sub("", "\n".join(lines[:-1]))):
        raise Refusal("table-commas-twice")
    return True


def _without_cut_cell(text: str, separator: str) -> tuple[str, tuple[Caution, ...]]:
    """A last line that stops short was probably cut off, perhaps in the middle of a number."""
    *earlier, last = text[-SAMPLE_CHARACTERS:].split("\n")[-4:]

    def width(line: str) -> int:
        return len(line.split() if separator == " " else line.split(separator))

    is_short = len(earlier) == 3 and width(last) < min(map(width, earlier))
    if is_short and is_number(last.split(separator)[0].strip(' "')):
        return text[: len(text) - len(last.rpartition(separator)[2])], (Caution("table-cut-short"),)
    return text, ()


def _split(text: str, separator: str) -> Iterator[Row]:
    try:
        yield from csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise Refusal("file-not-a-table") from None


def _split_at_spaces(text: str, sample: list[str]) -> Iterator[Row]:
    """Runs of spaces line columns up, except in a file that uses single ones: there two mean a blank cell."""
    widths = [len(line.split()) for line in sample]
    has_blanks = any(
        "  " in line.strip() and width < max(widths) for line, width in zip(sample, widths, strict=True)
    ) and not any("  " in line.strip() for line, width in zip(sample, widths, strict=True) if width == max(widths))
    width = median_high(widths)
    for line in io.StringIO(text):
        cells = [cell.strip('"') for cell in (line.strip().split(" ") if has_blanks else line.split())]
        is_heading = cells and not cells[0].lstrip("-")[:1].isdigit() and any(map(is_words, islice(cells, 3)))
        yield _split_heading(line.strip().lstrip("#% "), width) if is_heading else cells


def _split_heading(line: str, width: int) -> Row:
    """Names may hold spaces. A line that cannot be cut into one name a column is a title."""
    if line.startswith('"'):
        return next(_split(line, " "))
    splits = (re.split(gap, line) for gap in HEADING_GAPS)
    return next((names for names in splits if len(names) == width), [line])
