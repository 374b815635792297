"""The time of each row: which column holds it, in what unit, and how to undo what spreadsheets do to it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pendweb.formats.tables.rhythm import Rhythm
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.units import MICROSECOND, MILLISECOND, NANOSECOND, SECOND, TIME_CODE_FRAMES, Unit
from pendweb.records import Caution, Facts, Floats, Refusal

Indices = NDArray[np.intp]

FEWEST_ROWS = 10
# Nobody samples a pendulum less than once a second or over 20,000 times.
STEP_RANGE_S = (5e-5, 1.0)
# From a stiff spring to slow motion. Units lie a thousand apart, so no period fits two of them.
PERIOD_RANGE_S = (0.15, 60)
# Bare numbers that give a longer period than this may well be tenths of a second, or frames.
LONGEST_SURE_PERIOD_S = 4
# A drift or a hum may be the stronger, but the swing's line is at least this high beside it.
LEAST_LINE_SHARE = 0.1
BARE_UNITS = (SECOND, MILLISECOND, MICROSECOND, NANOSECOND)
MOST_COMPARED = 24
# Nobody marks fewer than one frame in this many. Larger steps are more likely milliseconds.
LONGEST_FRAME_STEP = 8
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
    if chosen := [column for column in sheet.with_role("time", "frame") if column.is_chosen]:
        return chosen[0]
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
    rows, cautions = _in_order(values, rows, column.label if column else "", options.piece)
    if len(rows) < FEWEST_ROWS and options.piece:
        raise Refusal("table-too-short", rows=len(rows), fewest=FEWEST_ROWS)
    if options.rate_hz:
        counts_frames = column is not None and (column.role == "frame" or _counts(values) or _holds_frames(column))
        frames = values[rows] if counts_frames else (rows - rows.min()).astype(np.float64)
        frames, rows, _ = _without_repeats(frames, rows, sheet)
        return Times(frames / options.rate_hz, rows, None, cautions)
    if column is None or (column.role == "frame" and not options.time_unit):
        raise Refusal("table-no-time")
    times, rows, rounding = _without_repeats(values[rows], rows, sheet)
    unit, assumption = (options.time_unit, ()) if options.time_unit else _unit(column, times, rows, sheet)
    return Times(times * unit.si_per_unit, rows, unit, cautions + rounding + assumption)


def _rises(values: Floats) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    rises, falls = np.sum(steps > 0), np.sum(steps < 0)
    return bool(min(rises, falls) <= MOST_FALLING_SHARE * max(rises, falls) and max(rises, falls) > len(steps) / 20 > 0)


def _counts(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool(np.all(known == np.round(known)) and np.mean(np.abs(np.diff(known)) == 1) > 0.5)


def _holds_frames(column: Column) -> bool:
    """Given a rate, whole numbers under no unit of time are frames, even if only every fifth is listed."""
    known = column.values[np.isfinite(column.values)]
    if column.unit:
        return column.unit.symbol == TIME_CODE_FRAMES
    steps = np.diff(known)
    return bool(np.all(known == np.round(known)) and steps.min() >= 1 and np.median(steps) <= LONGEST_FRAME_STEP)


def assumed_unit(column: Column, unit: Unit) -> tuple[Caution, ...]:
    if unit == MILLISECOND:
        return (Caution("table-assumed-milliseconds", {"column": column.label}),)
    return (Caution("table-assumed-time-unit", {"column": column.label, "unit": unit.symbol}),)


def _unit(column: Column, times: Floats, rows: Indices, sheet: Sheet) -> tuple[Unit, tuple[Caution, ...]]:
    """Of bare numbers: the unit in which something swings with a pendulum's period."""
    step, span = float(np.median(np.diff(times))), float(times[-1] - times[0])
    stated = column.unit if column.unit and column.unit.dimension == "time" else None
    if stated is None and _counts(times):
        raise Refusal("table-no-time")
    units = [unit for unit in ([stated] if stated else BARE_UNITS) if _within(step * unit.si_per_unit, STEP_RANGE_S)]
    if stated and units:
        facts: Facts = {"column": column.label, "rate": 1 / stated.si_per_unit}
        return stated, (Caution("table-assumed-frame-rate", facts),) if stated.symbol == TIME_CODE_FRAMES else ()
    others = [other for other in sheet.columns if other.role not in ("time", "frame") and other is not column]
    rhythms = [Rhythm(times, other.values[rows]) for other in others[:MOST_COMPARED] if units]
    rhythms = [rhythm for rhythm in rhythms if rhythm.peak < 0.8 * len(rhythm.heights)]  # else it only flickers
    rhythm = max(rhythms, key=lambda rhythm: rhythm.purity, default=None)
    for unit in units:
        period_s = _period_s(rhythm, span * unit.si_per_unit) if rhythm and rhythm.purity else math.nan
        if period_s:
            is_sure = unit == SECOND and not period_s > LONGEST_SURE_PERIOD_S
            return unit, () if is_sure else assumed_unit(column, unit)
    raise Refusal("table-time-unit", column=column.label, step=step)


def _period_s(rhythm: Rhythm, span_s: float) -> float:
    """Of the strongest line that could be a pendulum's; zero if there is none."""
    periods_s = span_s / np.maximum(np.arange(len(rhythm.heights), dtype=np.float64), 1)
    heights = np.where((periods_s > PERIOD_RANGE_S[0]) & (periods_s < PERIOD_RANGE_S[1]), rhythm.heights, 0)
    return float(periods_s[np.argmax(heights)]) if heights.max() > LEAST_LINE_SHARE * rhythm.heights.max() else 0


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]


def _in_order(values: Floats, rows: Indices, label: str, wanted: int | None) -> tuple[Indices, tuple[Caution, ...]]:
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
    pieces = list(pairwise([0, *falls, len(rows)]))
    if wanted and wanted <= len(pieces):
        return rows[slice(*pieces[wanted - 1])], ()
    start, end = max(pieces, key=lambda piece: piece[1] - piece[0])
    facts = {"pieces": len(falls) + 1, "first": int(rows[start]) + 1, "last": int(rows[end - 1]) + 1}
    facts["piece"] = pieces.index((start, end)) + 1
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
