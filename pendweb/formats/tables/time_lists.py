"""Tables that hold no motion, only moments: a photogate's log, a stopwatch's laps, or turning points."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.passages import counted_passages
from pendweb.formats.tables.rhythm import Rhythm
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.times import BARE_UNITS, MOST_COMPARED, assumed_unit
from pendweb.formats.tables.units import SECOND, Unit, simplified
from pendweb.records import Caution, Floats, Refusal, Signal

FEWEST_TIMES = 4
# From half the swing of a short pendulum to ten swings of a long one.
GAP_RANGE_S = (0.2, 60)
# A gate is open or blocked. A sine spends 41 % of its time in the middle three fifths of its range.
MOST_BETWEEN_LEVELS = 0.1
# A soft shadow or a passing magnet has no second level, but mostly rests this near to the first.
RESTING_SHARE = 0.06
# A column of laps or periods stays this near to its usual value.
MOST_LAP_SCATTER = 0.15
# No school's clock resolves less, however well its times agree.
FINEST_TIMING_S = 1e-6
SAYS_HALF = re.compile(r"half|halb|demi|mei[ao]|semi|gate|schranke|barre|porta|puerta|turn|cross|pass|block")
NO_MOTION = ("time", "frame", "trial", "swings", "period", "uncertainty", "ignored")


@dataclass(frozen=True, eq=False)
class TimeList:
    signal: Signal
    clock: Column
    unit: Unit
    swings: float  # from one time to the next
    witnesses: tuple[Column, ...]  # the gate's state, the turning points' angles, or a column of periods


def time_list(sheet: Sheet, clock: Column | None, lead: Column | None, options: TableOptions) -> TimeList | None:
    """None for a table that follows the motion. `lead` is the column that would then be followed."""
    if options.rate_hz:
        return None
    if clock and lead and lead.role == "unknown" and (gate := _blocked_moments(clock.values, lead.values)):
        try:
            return _counted(sheet, clock, *gate, options, 0.5, (lead,))
        except Refusal:  # two levels, but no beat: a tracker that writes one number wherever it lost the bob
            return None
    for column in sorted(sheet.with_role("time", "period", "unknown", "trial"), key=lambda it: it is not clock):
        is_wanted = column is clock or not (options.time_column or (clock and clock.is_chosen))
        moments = _moments(column) if is_wanted else None
        if moments is not None and _unit(column, moments, options):
            others = [other for other in sheet.columns if other.role not in NO_MOTION and other is not column]
            turns = tuple(other for other in others if _alternates(other))
            if not turns and _is_sampled(sheet, column, moments, others):
                return None
            return _counted(sheet, column, moments, 0, options, 0.5 if turns else None, turns[:1])
        if column is clock and column.role in ("time", "unknown") and moments is not None:
            return None  # its steps are too short
    return None


def _known(column: Column) -> Floats:
    return column.values[np.isfinite(column.values)]


def _blocked_moments(times: Floats, levels: Floats) -> tuple[Floats, float] | None:
    """The middle of each pulse, and how far the sampling leaves it in doubt."""
    known = np.isfinite(times + levels)
    times, levels = times[known], levels[known]
    if len(times) < 2 * FEWEST_TIMES or not np.ptp(levels) or np.any(np.diff(times) < 0):
        return None
    share = (levels - levels.min()) / np.ptp(levels)
    is_high, steps = share > 0.5, np.diff(times)
    is_blocked = is_high if steps[is_high[:-1]].sum() < steps.sum() / 2 else ~is_high
    edges = np.flatnonzero(np.diff(is_blocked)) + 1
    edges = edges[int(is_blocked[0]) :]
    if len(edges) < 2 * FEWEST_TIMES:
        return None
    from_nearer_level = np.minimum(share, 1 - share)[edges[0] : edges[-1]]
    if np.mean(from_nearer_level > 0.2) > MOST_BETWEEN_LEVELS and np.median(from_nearer_level) > RESTING_SHARE:
        return None
    is_polled = len(edges) < len(times) / 2
    middles = times[edges[: len(edges) // 2 * 2]].reshape(-1, 2).mean(axis=1)
    return middles, float(np.median(steps)) / math.sqrt(24) if is_polled else 0


def _moments(column: Column) -> Floats | None:
    """Times as they are, or laps added up."""
    known = _known(column)
    steps = np.diff(known)
    if len(known) < FEWEST_TIMES or (np.all(steps == 1) and not column.unit):
        return None
    if known.min() > 0 and np.mean(np.abs(known / np.median(known) - 1) < MOST_LAP_SCATTER) > 0.8 and steps.min() <= 0:
        return np.append(0, np.cumsum(known))
    return known if steps.min() > 0 else known[::-1] if steps.max() < 0 else None


def _unit(column: Column, moments: Floats, options: TableOptions) -> Unit | None:
    """None if the gaps are too short or too long for any unit that it may have."""
    stated, gap = options.time_unit or column.unit, float(np.median(np.diff(moments)))
    units = [unit for unit in ([stated] if stated else BARE_UNITS) if unit.dimension == "time"]
    return next((unit for unit in units if GAP_RANGE_S[0] <= gap * unit.si_per_unit <= GAP_RANGE_S[1]), None)


def _alternates(column: Column) -> bool:
    """As turning points do, about their middle and with sizes that change only slowly."""
    steps = np.diff(_known(column))
    if len(steps) < FEWEST_TIMES or not steps.all():
        return False
    return bool(np.all(np.abs(steps[1:] / steps[:-1] + 1) < 0.5)) and column.role != "unknown"


def _is_sampled(sheet: Sheet, clock: Column, moments: Floats, others: list[Column]) -> bool:
    """Whether the times are a logger's own, beside a reading. The heights of a swing's peaks only ever fall."""
    gaps = np.diff(moments)
    if others and np.ptp(gaps) < 1e-6 * gaps[0] and abs(20 * gaps[0] - round(20 * gaps[0])) < 1e-6:
        return True
    rows = np.arange(sheet.row_count, dtype=np.float64)
    for other in others[:MOST_COMPARED]:
        known = _known(other)
        is_trend = np.abs(np.diff(known)).sum() <= 3 * np.ptp(known)
        if not is_trend and (other.role != "unknown" or Rhythm(rows, other.values).swings):
            return True
    return clock.role != "time" and any(other.role in ("length", "mass") for other in others)


def _counted(
    sheet: Sheet,
    clock: Column,
    moments: Floats,
    doubt: float,
    options: TableOptions,
    likely_swings: float | None,
    witnesses: tuple[Column, ...],
) -> TimeList:
    unit = _unit(clock, moments, options)
    if unit is None:
        raise Refusal("table-time-unit", column=clock.label, step=float(np.median(np.diff(moments))))
    times_s = moments * unit.si_per_unit
    cautions = () if options.time_unit or clock.unit or unit == SECOND else assumed_unit(clock, unit)
    swings = options.swings or (0.5 if witnesses and witnesses[0].role != "unknown" else None)
    for period in sheet.with_role("period")[:1] if swings is None else ():
        gaps = float(np.nanmedian(period.values)) * (period.unit or unit).si_per_unit / np.diff(times_s).mean()
        if round(gaps) in (1, 2) and not SAYS_HALF.search(simplified(period.label)):
            swings, witnesses = 1 / round(gaps), (*witnesses, period)
    if swings is None:
        words = simplified(" ".join([*sheet.titles, *(column.label for column in sheet.columns)]))
        swings = likely_swings or (0.5 if SAYS_HALF.search(words) else 1)
        cautions += (Caution("table-assumed-half-swings" if swings == 0.5 else "table-assumed-whole-swings"),)
    per_swing = 2 if swings == 0.5 else 1
    # Where one time is one swing, the gaps show how well the hand timed them.
    gaps = np.diff(moments)
    doubt = max(doubt, float(np.median(np.abs(gaps - np.median(gaps)))) if per_swing == 1 else 0)
    signal = counted_passages(times_s.tolist(), per_swing, max(doubt * unit.si_per_unit, FINEST_TIMING_S))
    signal = replace(signal, values=signal.values * per_swing * swings, cautions=sheet.cautions + cautions)
    return TimeList(signal, clock, unit, swings, tuple(column for column in witnesses if column is not clock))
