"""The swing in a table: a track if it has positions, else a signal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pendweb.formats.tables.files import AUTOMATIC, read_sheet
from pendweb.formats.tables.headings import Role
from pendweb.formats.tables.motion import angle_unit, from_rest, lie_on_an_arc, upright
from pendweb.formats.tables.sensor_axes import along_the_swing
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions, about_unreadable_cells, naming
from pendweb.formats.tables.times import FEWEST_ROWS, Times, read_times, time_column
from pendweb.formats.tables.units import NEWTON, Unit
from pendweb.records import Caution, Refusal, Signal, Track

Meaning = Literal["position", "polar", "angle", "other"]

SENSOR_ROLES: tuple[Role, ...] = ("spin", "acceleration", "axis")
# What to follow when there is neither a position nor an angle, best first.
FALLBACK_ROLES: tuple[Role, ...] = (
    "x", "position", "z", "y", *SENSOR_ROLES, "velocity", "amplitude", "unknown", "length",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Reading:
    """How a recording was taken from a sheet. Without a time unit, rows or frames were counted at the rate."""

    sheet: Sheet
    time_column: Column | None
    time_unit: Unit | None
    rate_hz: float | None
    value_columns: tuple[Column, ...]
    value_unit: Unit | None
    meaning: Meaning


def read_recording(name: str, data: bytes, options: TableOptions = AUTOMATIC) -> tuple[Track | Signal, Reading]:
    """The swing in a file, and how it was read. What had to be assumed is in the recording's cautions."""
    sheet = read_sheet(name, data, options)
    with naming(name):
        return recording_in(sheet, options)


def recording_in(sheet: Sheet, options: TableOptions) -> tuple[Track | Signal, Reading]:
    columns, cautions = _chosen_columns(sheet, options)
    clock = time_column(sheet, options, beside=columns[0])
    times = read_times(sheet, clock, options)
    columns = [replace(column, values=column.values[times.rows]) for column in columns]
    complete_rows = int(np.isfinite(sum(column.values for column in columns)).sum())
    if complete_rows < FEWEST_ROWS:
        raise Refusal("table-too-short", rows=complete_rows, fewest=FEWEST_ROWS)
    cautions = sheet.cautions + times.cautions + cautions + about_unreadable_cells([*columns, *filter(None, [clock])])
    recording, meaning, unit = _motion(columns, times, options)
    reading = Reading(sheet, clock, times.unit, options.rate_hz, tuple(columns), unit, meaning)
    return replace(recording, cautions=cautions + recording.cautions), reading


def _chosen_columns(sheet: Sheet, options: TableOptions) -> tuple[list[Column], tuple[Caution, ...]]:
    if options.value_columns:
        return [sheet.column(wanted) for wanted in options.value_columns[:2]], ()
    clock = time_column(sheet, options)
    moving = [column for column in sheet.columns if column is not clock and _spread([column]) > 0]
    by_owner = [
        _best_columns([column for column in moving if column.owner == owner])
        for owner in dict.fromkeys(column.owner for column in moving)
    ]
    candidates = [columns for columns in by_owner if columns]
    if not candidates:
        raise Refusal("table-no-swing-column")
    # Of several objects the bob moves most, and of several runs the fullest is the best guess.
    columns = max(candidates, key=lambda columns: (columns[0].role in ("x", "angle", "radius"), _spread(columns)))
    cautions: tuple[Caution, ...] = ()
    labels = ", ".join(column.label for column in columns)
    first = columns[0]
    alike = [other for other in moving if (other.role, other.unit) == (first.role, first.unit)]
    if len(alike) > 1 and first.role in ("x", "angle", "radius", "position"):
        cautions += (Caution("table-several-swings", {"columns": labels}),)
    if first.role == "unknown" and len(columns) == 2:
        cautions += (Caution("table-assumed-positions", {"columns": labels}),)
    if len(columns) == 1 and _may_beat_twice(first):
        cautions += (Caution("table-may-beat-twice", {"column": labels}),)
    return columns, cautions


def _best_columns(columns: list[Column]) -> list[Column]:
    """Positions come before an angle, which is only right if whoever measured it put the origin on the pivot."""

    def having(role: Role) -> list[Column]:
        return [column for column in columns if column.role == role]

    if having("x") and having("y") and having("z") and having("x")[0].unit is None:
        return [having(axis)[0] for axis in ("x", "y", "z")]  # bare axes are a sensor's, and hold no amplitude
    if pairs := list(zip(having("x"), having("y"), strict=False)):
        return list(max(pairs, key=lambda pair: _spread(pair) if pair[0].unit == pairs[0][0].unit else 0))
    if having("angle"):
        return having("radius")[:1] + having("angle")[:1]
    role = next((role for role in FALLBACK_ROLES if having(role)), None)
    if role is None:
        return []
    found = having(role)
    are_lengths = all(column.unit is None or column.unit.dimension in ("length", "pixels") for column in found[:2])
    if role == "unknown" and len(found) > 1 and are_lengths and lie_on_an_arc(found[0].values, found[1].values):
        return found[:2]
    return [axis for axis in found if axis.unit == found[0].unit][:3] if role in SENSOR_ROLES else found[:1]


def _may_beat_twice(column: Column) -> bool:
    """The bob's height, its speed and the string's tension are the same on both sides of the swing."""
    is_speed = column.role == "velocity" and float(np.nanmin(column.values)) >= 0
    return column.role == "y" or is_speed or column.unit == NEWTON


def _spread(columns: Sequence[Column]) -> float:
    known = [column.values[np.isfinite(column.values)] for column in columns]
    return sum(float(values.var()) * len(values) for values in known if len(values) and np.ptp(values) > 0)


def _motion(columns: list[Column], times: Times, options: TableOptions) -> tuple[Track | Signal, Meaning, Unit | None]:
    first, last = columns[0], columns[-1]
    if (first.role in SENSOR_ROLES or len(columns) == 3) and not options.value_columns:
        values, doubts = along_the_swing(columns, times.time_s)
        return Signal(times.time_s, values, "other", doubts), "other", first.unit
    if len(columns) == 2 and (first.role, last.role) != ("radius", "angle"):
        y_in_unit_of_x = last.unit.si_per_unit / first.unit.si_per_unit if first.unit and last.unit else 1
        x, y = upright(first.values, last.values * y_in_unit_of_x)
        return Track(times.time_s, x, y, clock="table"), "position", first.unit
    unit = options.value_unit or last.unit
    cautions: tuple[Caution, ...] = ()
    if last.role == "angle" and options.value_unit is None:
        unit, cautions = angle_unit(last)
    if unit is None or unit.dimension != "angle":
        return Signal(times.time_s, last.values, "other", cautions), "other", unit
    angle_rad = from_rest(last.values * unit.si_per_unit)
    if len(columns) == 1:
        return Signal(times.time_s, angle_rad, "angle", cautions), "angle", unit
    x, y = upright(first.values * np.sin(angle_rad), first.values * np.cos(angle_rad))
    return Track(times.time_s, x, y, clock="table", cautions=cautions), "polar", unit
