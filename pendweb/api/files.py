"""What the public functions read and save: a file or columns in, a table and a report out."""

import codecs
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from pendweb.analysis.setup import check_range
from pendweb.analysis.stopwatch import SWINGS_LIMITS
from pendweb.experiments.result import report_bytes
from pendweb.formats.csv_out import CsvTable, csv_bytes
from pendweb.formats.file_kinds import is_named_like_a_video
from pendweb.formats.report import Report
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.layout import sheet_from_columns
from pendweb.formats.tables.sheet import MOST_BYTES, RATE_LIMITS_HZ, SEPARATORS, naming
from pendweb.formats.tables.units import unit_named
from pendweb.records import Refusal
from pendweb.words import PendwebError


class Columns(Protocol):
    """From headings to columns, as a dict or a DataFrame is."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


FilePath = str | os.PathLike[str]
Source = FilePath | Columns
ColumnName = str | int
Value = TypeVar("Value")

DECIMAL_MARKS = {"point": ".", "comma": ","}
TIME_UNITS = ("s", "ms", "us", "ns", "min")
ANGLE_UNITS = ("deg", "rad")
LENGTH_UNITS = ("m", "cm", "mm")
# How the tables of a run, a pair, a simulation, a batch and a series begin. Any of them may replace another.
OUR_HEADERS = (
    b"t_s,angle_deg,x_px,y_px", b"t_s,angle1_deg,angle2_deg\r\n", b"t_s,angle_deg,velocity_deg_s,kinetic_j",
    b"file,period_s,period_s_uncertainty", b"name,length_m,length_uncertainty_m,period_s",
)  # fmt: skip


def name_of(source: Source) -> str:
    return Path(source).name if isinstance(source, str | os.PathLike) else "The table"


def read_limited(path: FilePath, most_bytes: int = MOST_BYTES) -> bytes:
    """Cut just past its reader's limit, so that a huge or endless file is refused quickly."""
    with Path(path).open("rb") as file:
        return file.read(most_bytes + 1)


def sheet_or_video(source: Source, options: TableOptions) -> Sheet | Path:
    """A file is opened only once, since a pipe gives its bytes only once."""
    if not isinstance(source, str | os.PathLike):
        return sheet_of_columns(source)
    path = Path(source)
    if is_named_like_a_video(path.name):
        path.open("rb").close()  # a missing or locked file raises as any other does
        return path
    try:
        return read_sheet(path.name, read_limited(path), options)
    except Refusal as refusal:
        if refusal.code not in ("file-not-a-table", "file-too-large", "table-no-numbers"):
            raise
        from pendweb.api.video import is_video  # a table needs no PyAV

        if not is_video(path):
            raise
        return path


def sheet_of_columns(columns: Columns) -> Sheet:
    if not hasattr(columns, "items"):
        raise TypeError(f"Give a path, or a mapping from headings to columns, not {type(columns).__name__}.")
    with naming(name_of(columns)):
        return sheet_from_columns([(str(heading), values) for heading, values in columns.items()])


def table_options(
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    time_column: ColumnName | None = None,
    time_unit: str | None = None,
    rate_hz: float | None = None,
    column: ColumnName | Sequence[ColumnName] | None = None,
    unit: str | None = None,
    *,
    length_column: ColumnName | None = None,
    length_unit: str | None = None,
    swings: float | None = None,
) -> TableOptions:
    check_range("rate_hz", rate_hz, *RATE_LIMITS_HZ)
    check_range("swings", swings, *SWINGS_LIMITS)
    columns = [column] if isinstance(column, str | int) else () if column is None else column
    return TableOptions(
        part=sheet,
        separator=chosen(separator, SEPARATORS | {mark: mark for mark in SEPARATORS.values()}),
        decimal_mark=chosen(decimal, DECIMAL_MARKS | {mark: mark for mark in DECIMAL_MARKS.values()}),
        time_column=None if time_column is None else str(time_column),
        time_unit=chosen(time_unit, {name: unit_named(name) for name in TIME_UNITS}),
        rate_hz=rate_hz,
        value_columns=tuple(map(str, columns)),
        value_unit=chosen(unit, {name: unit_named(name) for name in ANGLE_UNITS}),
        length_column=None if length_column is None else str(length_column),
        length_unit=chosen(length_unit, {name: unit_named(name) for name in LENGTH_UNITS}),
        swings=swings,
    )


def chosen(name: str | None, choices: Mapping[str, Value]) -> Value | None:
    if name is not None and name not in choices:
        raise Refusal("unknown-choice", name=str(name), names=", ".join(filter(str.isalpha, choices)))
    return None if name is None else choices[name]


@dataclass(frozen=True)
class Outputs:
    csv: FilePath | None = None
    report: FilePath | None = None
    decimal_comma: bool = False
    cycles: FilePath | None = None

    def check(self, *inputs: Source | None) -> "Outputs":
        """Before the long work."""
        taken = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
        for output in map(Path, filter(None, (self.csv, self.report, self.cycles))):
            if any(_is_same_file(output, path) for path in taken):
                raise PendwebError("bad-output", f"{output} is named twice, and would be overwritten")
            if output.is_dir() or not output.parent.is_dir():
                raise PendwebError("bad-output", f"cannot save to {output}: name a file in a folder that exists")
            if not os.access(output if output.exists() else output.parent, os.W_OK):
                raise PendwebError("bad-output", f"cannot save to {output}: it is write-protected")
            taken.append(output)
        return self

    def save(self, saveable: "Saveable") -> None:
        if self.csv:
            self.save_table(saveable.csv_table())
        if self.report:
            keep_recording(self.report)
            Path(self.report).write_bytes(report_bytes(saveable.report()))

    def save_table(self, table: CsvTable | None) -> None:
        if self.csv and table:
            self._write(self.csv, table)

    def save_cycles(self, table: CsvTable | None) -> None:
        if self.cycles and table is None:
            raise PendwebError("no-cycles", "These data hold only times, so they have no peaks for a table of cycles.")
        if self.cycles and table:
            self._write(self.cycles, table)

    def _write(self, path: FilePath, table: CsvTable) -> None:
        keep_recording(path, table[0])
        Path(path).write_bytes(csv_bytes(*table, "," if self.decimal_comma else "."))


class Saveable(Protocol):
    def csv_table(self) -> CsvTable: ...

    def report(self) -> Report: ...


def keep_recording(output: FilePath, header: Sequence[str] = ()) -> None:
    """Refuse to save over a video, or a table that we did not write. `--csv *.csv` would name one."""
    path = Path(output)
    if not path.is_file() or not path.stat().st_size:
        return
    first_line = read_limited(path, 1000).removeprefix(codecs.BOM_UTF8).replace(b";", b",")
    if first_line.startswith(
        (*OUR_HEADERS, *([csv_bytes(header, ()).removeprefix(codecs.BOM_UTF8)] if header else ()))
    ):
        return
    try:
        sheet_or_video(path, TableOptions())
    except Refusal as refusal:
        if refusal.code in ("file-empty", "file-not-a-table", "table-no-numbers"):
            return
    message = f"{path} holds data that pendweb did not write, and was kept. Name another file, or delete it first."
    raise PendwebError("bad-output", message)


def _is_same_file(one: Path, other: Path) -> bool:
    """Also under another name: through a link, or in other letter case where the disk ignores that."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
