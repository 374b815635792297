"""Cells to numbers: either decimal mark, grouped thousands, time codes, and units typed after the digits."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.formats.tables.units import SECOND, TIME_CODE_FRAMES, Unit, unit_named
from pendweb.records import Floats, Refusal

NUMBER = re.compile(r"([+-]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?:[eE][+-]?\d+)?) ?(\D.{0,11})?")
TIME_CODE = re.compile(
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T ])?(-?)(\d{1,4}(?::\d{1,3}){1,3}(?:[.,]\d+)?)(?:Z| [AP]M|[+-]\d\d:?\d\d)?"
)
NO_VALUE = re.compile(r"|[-–—?*]+|[+-]?(nan|inf|infinity|∞)|n/?a|null|none|#[\w/]+[!?]?", re.IGNORECASE)
# The apostrophe that keeps a cell text in a spreadsheet, and an uncertainty typed after the value.
NOT_OF_THE_VALUE = re.compile(r"^'|(?<=\d) ?(±|\+/-) ?[\d.,]+", re.MULTILINE)
# How accountants' formats write a negative number: (1.5) or 1.5-.
NEGATIVE = re.compile(r"^(?:\((\d[\d.,]*(?:[eE][+-]?\d+)?)\)|(\d[\d.,]*(?:[eE][+-]?\d+)?)-)$", re.MULTILINE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d*)?")

# Searched in a whole column, one cell a line. Only a number shaped like 1,234 leaves its mark in doubt.
IN_DOUBT = {mark: re.compile(rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}(?![\d.,eE])", re.MULTILINE) for mark in ".,"}
SURELY_DECIMAL = {
    mark: re.compile(rf"^(?![+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+(?![\deE]))[+-]?[\d.,]*[{mark}]\d+(?![\d.,])", re.M)
    for mark in ".,"
}
HUNDREDS = re.compile(r"^[+-]?[1-9]\d\d$", re.MULTILINE)
OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    unit: Unit | None = None
    unreadable_cells: int = 0


def tidied(text: str) -> str:
    """Cells with plain digits, spaces and minus signs, and nothing around the value."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    if ")" in text or "-\n" in text + "\n":
        text = NEGATIVE.sub(r"-\1\2", text)
    return NOT_OF_THE_VALUE.sub("", text) if "'" in text or "±" in text or "+/-" in text else text


def is_number(cell: str) -> bool:
    cell = tidied(cell)
    match = NUMBER.fullmatch(cell)
    return bool(TIME_CODE.fullmatch(cell) or (match and (not match[2] or unit_named(match[2]))))


def is_words(cell: str) -> bool:
    return not (NO_VALUE.fullmatch(cell) or is_number(cell))


def decimal_marks(text: str) -> set[str]:
    """The marks that some cell uses in a way that cannot be a grouping of thousands."""
    return {mark for mark, pattern in SURELY_DECIMAL.items() if mark in text and pattern.search(text)}


def grouping_mark(column: str, marks_in_table: set[str], chosen_decimal_mark: str | None) -> str:
    """The mark that groups thousands in this column, if any. The column's own cells are the best evidence."""
    marks_in_column = decimal_marks(column)
    for mark, other in OTHER_MARK.items():
        doubtful = mark in column and mark not in marks_in_column and IN_DOUBT[mark].search(column)
        if not doubtful or chosen_decimal_mark == mark:
            continue
        passes_a_thousand = HUNDREDS.search(column) or re.search(rf"(?m)^[+-]?[1-9]\d\d[{other}]", column)
        if chosen_decimal_mark or (passes_a_thousand and other in marks_in_column | marks_in_table):
            return mark
        if marks_in_column:  # typed with both marks: 0.98 and then 1,020
            continue
        if passes_a_thousand or not (mark in marks_in_table or (mark == "." and not marks_in_table)):
            raise Refusal("table-ambiguous-number", cell=doubtful[0])
    return ""


def read_numbers(column: str, grouping: str = "") -> Numbers:
    """The numbers of a column that is given as one cell a line."""
    if grouping:
        column = IN_DOUBT[grouping].sub(lambda number: number[0].replace(grouping, ""), column)
    try:
        return Numbers(_finite([float(cell or "nan") for cell in column.replace(",", ".").split("\n")]))
    except ValueError:
        cells = column.split("\n")
    codes = [TIME_CODE.fullmatch(cell) if ":" in cell else None for cell in cells]
    if 2 * sum(map(bool, codes)) > sum(map(bool, cells)):
        return _read_time_codes(codes)
    read = [_number_and_unit(cell) for cell in cells]
    unit = next((unit for _, unit in read if unit), None)
    values = [value * _ratio(own_unit, unit) for value, own_unit in read]
    unread = [cell for cell, value in zip(cells, values, strict=True) if math.isnan(value)]
    return Numbers(_finite(values), unit, sum(not NO_VALUE.fullmatch(cell) for cell in unread))


def _finite(values: Sequence[float]) -> Floats:
    """Numbers too large to square are no measurements, whatever wrote them."""
    numbers = np.array(values, dtype=np.float64)
    return np.where(np.abs(numbers) < 1e30, numbers, np.nan)


def _number_and_unit(cell: str) -> tuple[float, Unit | None]:
    match = NUMBER.fullmatch(cell)
    unit = unit_named(match[2]) if match and match[2] else None
    if not match or (match[2] and not unit):
        return math.nan, None
    digits = match[1].replace(" ", "").replace("'", "")
    if digits.count(".") + digits.count(",") > 1 and (grouped := GROUPED.fullmatch(digits)):
        digits = digits.replace(grouped["mark"], "")
    try:
        return float(digits.replace(",", ".")), unit
    except ValueError:
        return math.nan, None


def _ratio(unit: Unit | None, column_unit: Unit | None) -> float:
    if unit is None or column_unit is None:
        return 1
    return unit.si_per_unit / column_unit.si_per_unit if unit.dimension == column_unit.dimension else math.nan


def _read_time_codes(codes: Sequence[re.Match[str] | None]) -> Numbers:
    """Clock times such as 1:02.5. Kinovea and stopwatches also put a colon before the hundredths."""
    fields = [code[2].replace(",", ".").split(":") if code else [] for code in codes]
    if rate_hz := _frame_rate_hz([parts for parts in fields if parts]):
        scales = np.array([3600 * rate_hz, 60 * rate_hz, rate_hz, 1], dtype=np.float64)
        frames = [float(scales @ np.array(parts, dtype=np.float64)) if parts else math.nan for parts in fields]
        return Numbers(_finite(frames), Unit(TIME_CODE_FRAMES, "time", 1 / rate_hz))
    ends_in_fraction = any(len(parts) == 4 or float(parts[-1]) > 60 for parts in fields if parts)

    def seconds(parts: list[str]) -> float:
        if ends_in_fraction and "." not in parts[-1]:
            parts = [*parts[:-2], f"{parts[-2]}.{parts[-1]}"]
        return float(sum(float(part) * 60**place for place, part in enumerate(reversed(parts))))

    signed = [
        (-1 if code[1] else 1) * seconds(parts) if code else math.nan for code, parts in zip(codes, fields, strict=True)
    ]
    return Numbers(_finite(signed), SECOND)


def _frame_rate_hz(codes: Sequence[Sequence[str]]) -> int | None:
    """A fourth field that starts again well before 100 counts frames, not hundredths."""
    if not all(len(parts) == 4 and parts[3].isdigit() for parts in codes):
        return None
    last = np.array([int(parts[3]) for parts in codes], dtype=np.int64)
    steps = np.diff(last)
    if not 0 < 4 * np.sum(steps < 0) <= np.sum(steps > 0):
        return None
    rate_hz = round(float(np.median(steps[steps > 0]) - np.median(steps[steps < 0])))
    return max(rate_hz, int(last.max()) + 1) if abs(math.log10(rate_hz) - len(codes[0][3])) > 0.03 else None
