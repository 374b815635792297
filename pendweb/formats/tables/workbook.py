"""The cells of a workbook (xlsx, xls or ods), as the rows of text that a CSV file would give."""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pendweb.formats.tables.archive import Archive
from pendweb.formats.tables.layout import Row
from pendweb.formats.tables.sheet import check_shape
from pendweb.records import Refusal

FILLED_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
ODS_CELL = re.compile(rb'<table:(?:covered-)?table-cell(?:[^>]*?columns-repeated="(\d{1,9})")?')
ODS_ROW_COUNT = re.compile(rb'[^>]*?rows-repeated="(\d{1,9})"')


class Workbook:
    def __init__(self, source: bytes | Archive) -> None:
        from python_calamine import load_workbook  # the page fetches it with the first table

        data = source if isinstance(source, bytes) else source.repacked(_check_extent)
        with _damage_refused():
            self._book = load_workbook(io.BytesIO(data))
        self.sheet_names = self._book.sheet_names

    def rows(self, name: str) -> Iterator[Row]:
        with _damage_refused():
            sheet = self._book.get_sheet_by_name(name)
        check_shape(sheet.height, sheet.width)
        margin = [""] * (sheet.start[1] if sheet.start else 0)  # so that columns keep their numbers
        return (margin + list(map(_as_text, row)) for row in (sheet.iter_rows() if sheet.start else ()))


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a panic in Rust is no Exception
        raise Refusal("file-damaged") from None


def _check_extent(xml: bytes) -> None:
    """The library lays out every cell up to the furthest filled one, which a tiny file can put gigabytes away."""
    if b"<!ENTITY" in xml:
        raise Refusal("file-xml-entities")
    rows, letters = 0, (0, b"")
    for cell in FILLED_XLSX_CELL.finditer(xml):
        rows, letters = max(rows, int(cell[2])), max(letters, (len(cell[1]), cell[1]))
    check_shape(rows, sum(26**place * (letter - ord("@")) for place, letter in enumerate(reversed(letters[1]))))
    for table in xml.split(b"<table:table ")[1:]:
        rows = width = 0
        for row in table.split(b"<table:table-row")[1:]:
            rows += int(repeated[1]) if (repeated := ODS_ROW_COUNT.match(row)) else 1
            if (last := row.rfind(b"office:value-type")) >= 0:
                cells = ODS_CELL.findall(row, 0, row.find(b">", last))
                width = max(width, sum(int(count or 1) for count in cells))
                check_shape(rows, width)


def _as_text(cell: object) -> str:
    if isinstance(cell, datetime.time):
        cell = datetime.datetime.combine(datetime.date(1970, 1, 1), cell)
    if isinstance(cell, datetime.datetime):
        cell -= datetime.datetime(1970, 1, 1)
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds():.6f} s"
    if isinstance(cell, datetime.date):
        return "date"  # what a spreadsheet makes of 1.05 where the decimal mark is a comma
    if not isinstance(cell, float):
        return str(int(cell) if isinstance(cell, bool) else cell)
    digits = repr(cell).removesuffix(".0")
    return digits + "0" if digits[-4:-3] == "." and "e" not in digits else digits  # 1.2340 cannot mean a thousand
