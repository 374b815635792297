"""A file's bytes to a sheet, whatever wrote them. The content decides, since names are often wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from pendweb.formats.tables.archive import Archive
from pendweb.formats.tables.delimited import read_text
from pendweb.formats.tables.layout import SAMPLE_ROWS, sheet_from_rows
from pendweb.formats.tables.sheet import Sheet, TableOptions, check_size, naming
from pendweb.formats.tables.tracker_project import SIGNATURE, read_tracker_project
from pendweb.formats.tables.workbook import INDEX, Workbook
from pendweb.formats.text import opening
from pendweb.records import Refusal

ZIP_START = b"PK\x03\x04"
OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".trk", ".xlsx")
# phyphox keeps its measurements under "Raw Data", or else by sensor, of which the gyroscope sees a swing best.
BEST_PARTS = ("raw data", "rohdaten", "brutos", "brutes", "gyro", "giro", "accel", "acele", "beschl")
AUTOMATIC = TableOptions()


def read_sheet(name: str, data: bytes, options: TableOptions = AUTOMATIC) -> Sheet:
    """The named columns of numbers in a text table, a workbook, a Tracker project or a zip that holds one."""
    with naming(name):
        check_size(len(data))
        if not data.startswith(ZIP_START):
            return _read_unpacked(data, options)
        archive = Archive(data)
        return _read_workbook(archive, options) if INDEX in archive.sizes else _read_zip(archive, options)


def _read_unpacked(data: bytes, options: TableOptions) -> Sheet:
    if data.startswith(OLD_OFFICE_START):
        raise Refusal("file-other-workbook")
    start = opening(data, 2000)
    if start.startswith(b"<") and (SIGNATURE.encode() in start or b"<!DOCTYPE object" in start or b"<!ENTITY" in start):
        return read_tracker_project(data.lstrip())
    if start.startswith((b"<?xml", b"<!", b"<html", b"{", b"%PDF")):
        raise Refusal("file-not-a-table")
    return read_text(data, options)


def _read_zip(archive: Archive, options: TableOptions) -> Sheet:
    if "content.xml" in archive.sizes:
        raise Refusal("file-other-workbook")
    members = [name for name in archive.sizes if name.lower().endswith(TABLE_ENDINGS) and "__MACOSX" not in name]

    def read(member: str) -> Sheet:
        data = archive.read(member)
        if data.startswith(ZIP_START):
            return _read_workbook(Archive(data), replace(options, part=None))
        return _read_unpacked(data, options)

    return _first_table(sorted(members, key=lambda name: -archive.sizes[name]), read, options.part)


def _read_workbook(archive: Archive, options: TableOptions) -> Sheet:
    workbook = Workbook(archive)

    def read(name: str) -> Sheet:
        if all(len(row) <= 1 for row in islice(workbook.rows(name), SAMPLE_ROWS)):  # a CSV pasted into column A
            return read_text("".join("".join(row) + "\n" for row in workbook.rows(name)).encode(), options)
        return replace(sheet_from_rows(workbook.rows(name), options.decimal_mark, set()), source="workbook")

    return _first_table(list(workbook.sheets), read, options.part)


def _first_table(names: Sequence[str], read: Callable[[str], Sheet], wanted: str | None) -> Sheet:
    """The wanted part, or the first with numbers."""
    parts = sorted((name for name in names if not name.lower().startswith(("meta/", "metadata"))), key=_rank)
    if wanted is not None and wanted not in parts:
        raise Refusal("table-no-such-part", wanted=wanted, known="; ".join(parts))
    for part in parts if wanted is None else [wanted]:
        try:
            return replace(read(part), part=part, parts=tuple(parts))
        except Refusal as refusal:
            if refusal.code not in ("table-no-numbers", "file-empty"):
                raise
    raise Refusal("table-no-numbers")


def _rank(name: str) -> int:
    return next((rank for rank, word in enumerate(BEST_PARTS) if word in name.lower()), len(BEST_PARTS))
