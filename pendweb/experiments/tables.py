"""How a table was read, in sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pendweb.analysis.stopwatch import SWINGS_LIMITS
from pendweb.formats.tables import Column, Reading, Role, Sheet, Unit
from pendweb.formats.tables.recording import Meaning
from pendweb.formats.tables.sheet import RATE_LIMITS_HZ
from pendweb.formats.tables.swing_columns import AXIS_ROLES
from pendweb.records import Recording
from pendweb.words.language import phrase, quoted, say
from pendweb.words.numbers import NumberRule

if TYPE_CHECKING:
    from pendweb.formats.tables.series.timings import SeriesReading

RATE_RULE = NumberRule(None, *RATE_LIMITS_HZ, positive=True)
SWINGS_RULE = NumberRule(None, *SWINGS_LIMITS)
MOST_LISTED = 12
SEPARATORS = {
    ",": phrase("commas"),
    ";": phrase("semicolons"),
    "\t": phrase("tabs"),
    " ": phrase("spaces"),
    "|": phrase("bars"),
}
DECIMAL_MARKS = {".": phrase("decimal points"), ",": phrase("decimal commas"), ",.": phrase("both decimal marks")}
# Other symbols read well in a sentence, and are the same in every language.
UNIT_NAMES = {"deg": phrase("degrees"), "rad": phrase("radians"), "in": phrase("inches")}


# By a column's number: the role and the unit in which it was used.
Uses = Mapping[int, tuple[Role, Unit | None]]


@dataclass(frozen=True)
class TableReading:
    recording: Recording
    sentences: tuple[str, ...]
    uses: Uses
    rivals: tuple[Uses, ...] = ()  # each in place of the columns that swing
    is_a_list: bool = False  # of times, with no motion


def table_reading(recording: Recording, reading: Reading) -> TableReading:
    clock, unit = reading.time_column, reading.time_unit
    timed: Uses = {clock.number: ("time" if unit else "frame", unit)} if clock else {}
    uses = {**timed, **_uses(reading.value_columns, reading.meaning, reading.value_unit)}
    sentences = _about_time(reading), _about_the_swing(reading), *about_unused(reading.sheet, uses)
    rivals = tuple(_uses(rival, "other", None) for rival in reading.rivals)
    return TableReading(recording, about_the_sheet(reading.sheet) + sentences, uses, rivals, bool(reading.swings))


def _uses(columns: Sequence[Column], meaning: Meaning, unit: Unit | None) -> Uses:
    if meaning == "position":
        return {column.number: (axis, column.unit) for column, axis in zip(columns, AXIS_ROLES, strict=False)}
    if meaning == "angle":
        return {columns[0].number: ("angle", unit)}
    return {
        column.number: (column.role, unit or column.unit if column.role == "angle" else column.unit)
        for column in columns
    }


def uses_in_series(reading: "SeriesReading") -> Uses:
    columns = reading.columns
    errors = columns.length_uncertainty, *columns.time_uncertainties
    timed: Role = "period" if reading.time_columns[0].role == "period" else "time"
    by_role: dict[Role, Sequence[Column | None]] = {
        "uncertainty": errors, "amplitude": [columns.amplitude], "mass": [columns.mass], "swings": [columns.swings],
        "start": [columns.start], timed: reading.time_columns,
    }  # fmt: skip
    uses = {column.number: (role, column.unit) for role, held in by_role.items() for column in filter(None, held)}
    return {**uses, columns.length.number: ("length", reading.length_unit)} if columns.length else uses


def about_unused(sheet: Sheet, uses: Uses) -> tuple[str, ...]:
    labels = [column.label for column in sheet.columns if column.number not in uses]
    listed = quoted(labels[:MOST_LISTED]) + ("…" if len(labels) > MOST_LISTED else "")
    return (say("Not used: {columns}.", columns=listed),) if labels else ()


def about_the_sheet(sheet: Sheet) -> tuple[str, ...]:
    if sheet.source == "columns":
        return ()
    if sheet.source == "tracker-project":
        source = say("Read {rows} marked frames from a Tracker project.", rows=sheet.row_count)
    elif sheet.source == "workbook":
        source = say("Read {rows} rows from a workbook.", rows=sheet.row_count)
    elif not sheet.separator:
        source = say("Read {rows} rows of named values.", rows=sheet.row_count)
    else:
        source = say(
            "Read {rows} rows of text, with {separators} between cells and {marks}.",
            rows=sheet.row_count,
            separators=say(SEPARATORS[sheet.separator]),
            marks=say(DECIMAL_MARKS[sheet.decimal_mark]),
        )
    part = (say("They come from “{part}”.", part=sheet.part),) if sheet.part else ()
    others = quoted(name for name in sheet.parts if name != sheet.part) if sheet.part else ""
    left = (say("Other tables, which were not used: {names}.", names=others),) if others else ()
    titles = (say("Title lines skipped: {count}.", count=len(sheet.titles)),) if sheet.titles else ()
    return (source, *part, *left, *titles)


def unit_name(unit: Unit) -> str:
    return say(UNIT_NAMES[unit.symbol]) if unit.symbol in UNIT_NAMES else unit.symbol


def _about_time(reading: Reading) -> str:
    if reading.time_column is None or reading.time_unit is None:
        return say("Time is counted at {rate} rows or frames per second.", rate=reading.rate_hz)
    return say("Time is “{column}”, in {unit}.", column=reading.time_column.label, unit=reading.time_unit.symbol)


def _about_the_swing(reading: Reading) -> str:
    if reading.meaning == "passages":
        return say(
            "It is a list of times, with no amplitude. Swings between times: {swings}.",
            swings=float(reading.swings or 1),
        )
    first, last = reading.value_columns[0].label, reading.value_columns[-1].label
    unit = unit_name(reading.value_unit) if reading.value_unit else ""
    match reading.meaning:
        case "position":
            return say("The bob's position is “{x}” and “{y}”.", x=first, y=last)
        case "polar":
            return say(
                "The bob's position is the distance “{r}” at the angle “{angle}”, in {unit}.",
                r=first,
                angle=last,
                unit=unit,
            )
        case "angle":
            return say("The angle is “{column}”, in {unit}.", column=first, unit=unit)
        case "rate":
            columns = quoted(column.label for column in reading.value_columns)
            return say("The angle is worked out from the rate of turning in {columns}.", columns=columns)
        case "other" if len(reading.value_columns) > 1:
            return say(
                "The sensor's axes, “{first}” to “{last}”, are combined. They give a period but no amplitude.",
                first=first,
                last=last,
            )
        case "other":
            return say("The swing is timed from “{column}”, which gives a period but no amplitude.", column=first)
