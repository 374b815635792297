"""The time of each row: which column holds it, in what unit, and how to undo what spreadsheets do to it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.units import MILLISECOND, SECOND, Unit
from pendweb.records import Caution, Floats, Refusal

Indices = NDArray[np.intp]

FEWEST_ROWS = 10
# Nobody samples a pendulum less than once a second or over 20,000 times, so the step tells the unit.
STEP_RANGE_S = (5e-5, 1.0)
# A column of times falls back only where a new trial starts.
MOST_FALLING_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Times:
    """Strictly rising times, and the row of the sheet that each belongs to."""

    time_s: Floats
    rows: Indices
    unit: Unit | None  # None when rows or frames were counted at a rate
    cautions: tuple[Caution, ...]


def time_column(sheet: Sheet, options: TableOptions, beside: Column | None = None) -> Column | None:
    """The column of times, else of frame numbers. Runs side by side each have their own."""
    if options.time_column:
        return sheet.column(options.time_column)
    times, frames = sheet.with_role("time"), sheet.with_role("frame")
    rising = [column for column in sheet.with_role("unknown") if _rises(column.values)]
    rising.sort(key=lambda column: _counts(column.values))
    if beside and (own := [column for column in times if column.owner == beside.owner]):
        times = own
    if beside and len(times) > 1 and times[0].number < beside.number:
        times = [column for column in reversed(times) if column.number < beside.number]
    timed = [column for column in rising if not _counts(column.values)]
    return next(iter(frames + times + rising if options.rate_hz else times + timed + frames + rising), None)


def read_times(sheet: Sheet, column: Column | None, options: TableOptions) -> Times:
    """A given rate counts frames or rows, and so overrules the times in the table."""
    values = column.values if column else np.arange(sheet.row_count, dtype=np.float64)
    rows = np.flatnonzero(np.isfinite(values))
    if len(rows) < FEWEST_ROWS:
        raise Refusal("table-too-short", rows=len(rows), fewest=FEWEST_ROWS)
    rows, cautions = _in_order(values, rows, column.label if column else "")
    if options.rate_hz:
        counts_frames = column is not None and (column.role == "frame" or _counts(values))
        frames = values[rows] if counts_frames else (rows - rows.min()).astype(np.float64)
        frames, rows, _ = _without_repeats(frames, rows, sheet)
        return Times(frames / options.rate_hz, rows, None, cautions)
    if column is None or (column.role == "frame" and not options.time_unit):
        raise Refusal("table-no-time")
    times, rows, rounding = _without_repeats(values[rows], rows, sheet)
    unit, assumption = (options.time_unit, ()) if options.time_unit else _unit(column, times)
    return Times(times * unit.si_per_unit, rows, unit, cautions + rounding + assumption)


def _rises(values: Floats) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    rises, falls = np.sum(steps > 0), np.sum(steps < 0)
    return bool(min(rises, falls) <= MOST_FALLING_SHARE * max(rises, falls) and max(rises, falls) > len(steps) / 20 > 0)


def _counts(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool(np.all(known == np.round(known)) and np.mean(np.abs(np.diff(known)) == 1) > 0.5)


def _unit(column: Column, times: Floats) -> tuple[Unit, tuple[Caution, ...]]:
    step = float(np.median(np.diff(times)))
    stated = column.unit if column.unit and column.unit.dimension == "time" else None
    if stated is None and _counts(times):
        raise Refusal("table-no-time")
    for unit in (stated,) if stated else (SECOND, MILLISECOND):
        if STEP_RANGE_S[0] <= step * unit.si_per_unit <= STEP_RANGE_S[1] and (stated or unit == SECOND or step > 1):
            is_guess = stated is None and unit != SECOND
            return unit, (Caution("table-assumed-milliseconds", {"column": column.label}),) if is_guess else ()
    raise Refusal("table-time-unit", column=column.label, step=step)


def _in_order(values: Floats, rows: Indices, label: str) -> tuple[Indices, tuple[Caution, ...]]:
    """Rows sorted some other way are sorted back. Of trials listed one after another, the longest is kept."""
    falls = np.flatnonzero(np.diff(values[rows]) < 0) + 1
    if not len(falls):
        return rows, ()
    ordered = rows[np.argsort(values[rows], kind="stable")]
    steps = np.diff(values[ordered])
    if steps.min() > np.median(steps) / 2 and steps.max() < 10 * np.median(steps):
        return ordered, ()
    if len(falls) > MOST_FALLING_SHARE * len(rows):
        raise Refusal("table-time-disordered", column=label, time=float(values[rows[falls[0]]]))
    start, end = max(pairwise([0, *falls, len(rows)]), key=lambda piece: piece[1] - piece[0])
    facts = {"pieces": len(falls) + 1, "first": int(rows[start]) + 1, "last": int(rows[end - 1]) + 1}
    return rows[start:end], (Caution("table-time-restarts", facts),)


def _without_repeats(times: Floats, rows: Indices, sheet: Sheet) -> tuple[Floats, Indices, tuple[Caution, ...]]:
    """Times rounded until they repeat are spread out again. A row that is simply there twice is dropped."""
    repeats = np.diff(times) == 0
    if not repeats.any():
        return times, rows, ()
    if repeats.all():
        raise Refusal("table-no-time")
    cells = np.nan_to_num(np.column_stack([column.values[rows] for column in sheet.columns]))
    if np.all(np.diff(cells, axis=0)[repeats] == 0):
        kept = np.concatenate([[True], ~repeats])
        return times[kept], rows[kept], ()
    index = np.arange(len(times), dtype=np.float64)
    # The true time passes halfway between two rounded ones just where the rounded time changes.
    changes = np.flatnonzero(~repeats)
    at, passed = changes + 0.5, (times[changes] + times[changes + 1]) / 2
    if len(changes) < 2:
        raise Refusal("table-no-time")
    slope, intercept = np.linalg.lstsq(np.column_stack([at, np.ones_like(at)]), passed, rcond=None)[0]
    strays = passed - (intercept + slope * at)
    spread = intercept + slope * index
    if np.abs(strays).max() > slope:  # frames are missing or uneven, so no one line holds
        spread += np.interp(index, at, strays)
    return spread, rows, (Caution("table-times-rounded"),)
