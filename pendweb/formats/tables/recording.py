"""The swing in a table: a track if it has positions, else a signal."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pendweb.formats.tables.files import AUTOMATIC, read_sheet
from pendweb.formats.tables.motion import angle_unit, from_rest, in_their_plane, upright
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions, about_unreadable_cells, naming
from pendweb.formats.tables.swing_columns import SwingColumns, proposed_groups, swing_columns
from pendweb.formats.tables.time_lists import time_list
from pendweb.formats.tables.times import FEWEST_ROWS, Times, read_times, time_column
from pendweb.formats.tables.units import Unit
from pendweb.records import Caution, Refusal, Signal, Track

Meaning = Literal["position", "polar", "angle", "rate", "passages", "other"]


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
    rivals: tuple[tuple[Column, ...], ...] = ()
    swings: float | None = None  # from one time of a list to the next


def read_recording(name: str, data: bytes, options: TableOptions = AUTOMATIC) -> tuple[Track | Signal, Reading]:
    """The swing in a file, and how it was read. What had to be assumed is in the recording's cautions."""
    sheet = read_sheet(name, data, options)
    with naming(name):
        return recording_in(sheet, options)


def recording_in(sheet: Sheet, options: TableOptions) -> tuple[Track | Signal, Reading]:
    groups = proposed_groups(sheet, options)
    lead = groups[0][0] if groups else None
    clock = time_column(sheet, options, beside=lead)
    if listed := time_list(sheet, clock, lead, options):
        how = listed.clock, listed.unit, None, listed.witnesses, None
        return listed.signal, Reading(sheet, *how, "passages", swings=listed.swings)
    if not groups:
        raise Refusal("table-no-swing-column")
    times = read_times(sheet, clock, options)
    complete_rows = int(np.isfinite(sum(column.values[times.rows] for column in groups[0])).sum())
    if complete_rows < FEWEST_ROWS:
        raise Refusal("table-too-short", rows=complete_rows, fewest=FEWEST_ROWS)
    found = swing_columns(sheet, groups, clock, times, options)
    unreadable = about_unreadable_cells([*found.columns, *filter(None, [clock])])
    untimed = np.isnan(clock.values) & np.isfinite(found.columns[0].values) if clock else np.zeros(0)
    if untimed.any() and not unreadable:
        unreadable = (Caution("table-rows-without-time", {"count": int(untimed.sum())}),)
    recording, meaning, unit = _motion(found, times, options)
    rivals = tuple(map(tuple, found.rivals))
    reading = Reading(sheet, clock, times.unit, options.rate_hz, tuple(found.columns), unit, meaning, rivals)
    cautions = sheet.cautions + times.cautions + found.cautions + unreadable
    return replace(recording, cautions=cautions + recording.cautions), reading


def _motion(found: SwingColumns, times: Times, options: TableOptions) -> tuple[Track | Signal, Meaning, Unit | None]:
    columns = [replace(column, values=column.values[times.rows]) for column in found.columns]
    if len(columns) == 1 and found.values is not None:
        columns = [replace(columns[0], values=found.values)]
    first, last = columns[0], columns[-1]
    if len(columns) == 3 and found.values is None:
        x, y = upright(*in_their_plane([column.values for column in columns]))
        return Track(times.time_s, x, y, clock="table"), "position", first.unit
    rates = [
        column.values * unit.si_per_unit for column in columns if (unit := column.unit) and unit.dimension == "spin"
    ]
    if len(rates) == len(columns) and options.value_unit is None:
        from pendweb.analysis.gyroscope import angle_from_rates  # few tables need it

        signal = angle_from_rates(times.time_s, np.array(rates))
        return signal, "rate" if signal.kind == "angle" else "other", first.unit
    if len(columns) > 1 and found.values is not None:
        return Signal(times.time_s, found.values, "other"), "other", first.unit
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
