"""The swing in a table: a track if it has positions, else a signal."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pendweb.formats.tables.files import AUTOMATIC, read_sheet
from pendweb.formats.tables.motion import angle_unit, from_rest, in_their_plane, upright
from pendweb.formats.tables.sensor_axes import along_the_swing
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions, about_unreadable_cells, naming
from pendweb.formats.tables.swing_columns import SENSOR_ROLES, swing_columns
from pendweb.formats.tables.times import FEWEST_ROWS, Times, read_times, time_column
from pendweb.formats.tables.units import Unit
from pendweb.records import Caution, Refusal, Signal, Track

Meaning = Literal["position", "polar", "angle", "rate", "other"]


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
    columns, cautions = swing_columns(sheet, options)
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


def _motion(columns: list[Column], times: Times, options: TableOptions) -> tuple[Track | Signal, Meaning, Unit | None]:
    first, last = columns[0], columns[-1]
    if len(columns) == 3 and first.role == "x" and first.unit:  # bare axes are a sensor's, and hold no amplitude
        x, y = upright(*in_their_plane([column.values for column in columns]))
        return Track(times.time_s, x, y, clock="table"), "position", first.unit
    rates = [
        column.values * unit.si_per_unit for column in columns if (unit := column.unit) and unit.dimension == "spin"
    ]
    if len(rates) == len(columns) and options.value_unit is None:
        from pendweb.analysis.gyroscope import angle_from_rates  # few tables need it

        signal = angle_from_rates(times.time_s, np.array(rates))
        return signal, "rate" if signal.kind == "angle" else "other", first.unit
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
