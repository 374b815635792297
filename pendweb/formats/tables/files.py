"""A file's bytes to a sheet, whatever wrote them. The content decides, since names are often wrong."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from pendweb.formats.tables.archive import Archive
from pendweb.formats.tables.delimited import read_text
from pendweb.formats.tables.layout import SAMPLE_ROWS, sheets_from_rows
from pendweb.formats.tables.sheet import Sheet, TableOptions, check_size, naming
from pendweb.formats.tables.tracker_project import SIGNATURE, read_tracker_project
from pendweb.formats.tables.workbook import Workbook
from pendweb.formats.text import decoded
from pendweb.records import Caution, Refusal

# By the name of a sheet or of a file in a zip, what reads the tables in it.
Parts = Mapping[str, Callable[[], Iterator[Sheet]]]

ZIP_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
WORKBOOK_MEMBERS = {"xl/workbook.xml", "content.xml"}
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".trk", ".xlsx", ".xls", ".ods")
# phyphox keeps its measurements under "Raw Data", or else by sensor, of which the gyroscope sees a swing best.
BEST_PARTS = ("raw data", "rohdaten", "brutos", "brutes", "gyro", "giro", "accel", "acele", "beschl")
# A table this long is a recording, and the short ones before it are notes.
LONG_TABLE_ROWS = 50
MOST_TABLES = 30
AUTOMATIC = TableOptions()


def is_packed(data: bytes) -> bool:
    return data.startswith((ZIP_START, XLS_START))


def read_sheet(name: str, data: bytes, options: TableOptions = AUTOMATIC) -> Sheet:
    """The named columns of numbers in a text table, a workbook, a Tracker project or a zip that holds one."""
    with naming(name):
        check_size(len(data))
        return _chosen_table(_parts(data, options), options.part)


def _parts(data: bytes, options: TableOptions, may_hold_files: bool = True) -> Parts:
    if not is_packed(data):
        return {"": partial(_tables_in_text, data, options)}
    archive = Archive(data) if data.startswith(ZIP_START) else None
    if archive is None or WORKBOOK_MEMBERS & archive.sizes.keys():
        workbook = Workbook(archive or data)
        return {name: partial(_tables_in_sheet, workbook, name, options) for name in workbook.sheet_names}
    if not may_hold_files:
        raise Refusal("file-damaged")
    members = [name for name in archive.sizes if name.lower().endswith(TABLE_ENDINGS) and "__MACOSX" not in name]

    def tables_in(member: str) -> Iterator[Sheet]:
        return (table for _, table in _named_tables(_parts(archive.read(member), options, may_hold_files=False)))

    return {member: partial(tables_in, member) for member in sorted(members, key=lambda name: -archive.sizes[name])}


def _tables_in_text(data: bytes, options: TableOptions) -> Iterator[Sheet]:
    text = decoded(data)
    start = (text or "")[:2000].lstrip()
    if start.startswith("<") and (SIGNATURE in start or "<!DOCTYPE object" in start or "<!ENTITY" in start):
        return iter([read_tracker_project(data.lstrip())])
    if text is None or start.startswith(("<?xml", "<!", "<html", "{", "%PDF", "\0")):
        raise Refusal("file-not-a-table")
    return read_text(text, options)


def _tables_in_sheet(workbook: Workbook, name: str, options: TableOptions) -> Iterator[Sheet]:
    rows = workbook.rows(name)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not any(any(row[1:]) for row in sample):  # a CSV pasted into column A
        return read_text("".join("".join(row) + "\n" for row in chain(sample, rows)), options)
    tables = sheets_from_rows(chain(sample, rows), options.decimal_mark, set())
    return (replace(table, source="workbook") for table in tables)


def _named_tables(parts: Parts, wanted: str | None = None) -> Iterator[tuple[str, Sheet]]:
    """Those below the first of a part are numbered. Once one table is read, a fault in another costs only that."""
    is_first = True
    names = [name for name in parts if not name.lower().startswith(("meta/", "metadata"))]
    for name in sorted(names, key=lambda name: (name != wanted, _rank(name))):
        try:
            for number, table in enumerate(parts[name](), start=1):
                is_first = False
                yield (name if name and number == 1 else f"{name} #{number}".strip()), table
        except Refusal as refusal:
            if is_first and not (name and refusal.code in ("table-no-numbers", "file-empty")):
                raise


def _chosen_table(parts: Parts, wanted: str | None) -> Sheet:
    """The wanted table, or the first that is long, or the first."""
    tables = dict(islice(_named_tables(parts, wanted), MOST_TABLES))
    if not tables:
        raise Refusal("table-no-numbers")
    if wanted is not None and wanted not in tables:
        raise Refusal("table-no-such-part", wanted=wanted, known="; ".join(tables))
    name = wanted or min(tables, key=lambda name: (_rank(name), tables[name].row_count < LONG_TABLE_ROWS))
    has_rivals = wanted is None and sum(_rank(other) == _rank(name) for other in tables) > 1
    cautions = tables[name].cautions + ((Caution("table-several-tables"),) if has_rivals else ())
    return replace(tables[name], part="" if [*tables] == ["#1"] else name, parts=tuple(tables), cautions=cautions)


def _rank(name: str) -> int:
    return next((rank for rank, word in enumerate(BEST_PARTS) if word in name.lower()), len(BEST_PARTS))
