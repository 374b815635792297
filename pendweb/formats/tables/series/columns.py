"""Which columns of a stopwatch table hold what was varied, the times, and their uncertainties."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.units import simplified
from pendweb.formats.tables.worked_out import as_periods, is_worked_out
from pendweb.records import Caution, Refusal

NO_TRIAL = re.compile(
    r"(?<![a-z])(mean|avg|av|average|medi[ao]|promedio|moyenne|mittel\w*|calc\w*|small.angle)(?![a-z])"
)
# Where a table has the string's length too, these words mark the one that reaches the bob's centre.
WHOLE_LENGTH = re.compile(r"eff|efe|total|gesamt|corr|cent(re|er|ro)\b")
LEFT_OUT = "left_out"
ABOUT_LENGTH = re.compile(r"(?<![a-z])[δσdu]?[lx](?![a-z])|len|long|compr|lang")
ABOUT_TIME = re.compile(r"(?<![a-z])[δσdu]?[ty](?![a-z])|period|time|temp|zeit")
# Trials of one timing agree to within this factor, while a column of uncertainties is far smaller than the times.
TRIAL_RATIO = 1.2
LARGEST_UNCERTAINTY_SHARE = 0.2
# Numbered trials may differ by a hand's reaction in every row, or by this share of a short time.
MOST_HAND_OFFSET_S, MOST_HAND_OFFSET_SHARE = 0.3, 0.05
STARTS = re.compile(r"(?<![a-z])(start\w*|begin\w*|ini[ct]i\w+|anfang\w*|debut|t_?[i0])(?![a-z\d])")


@dataclass(frozen=True, eq=False)
class SeriesColumns:
    """Each set of times holds trials of one thing, such as the time of ten swings, or the period."""

    time_sets: tuple[tuple[Column, ...], ...]
    length: Column | None
    amplitude: Column | None
    mass: Column | None
    swings: Column | None
    length_uncertainty: Column | None
    time_uncertainties: tuple[Column, ...]
    is_worked_back: bool  # the table has no times, only their squares or frequencies
    start: Column | None = None  # what was taken from the times, where the stopwatch did not start at zero
    other_lengths: tuple[Column, ...] = ()  # that might be the pendulum's instead
    unlike_trials: tuple[Column, ...] = ()  # times near those of a set, but further than its scatter explains


def first_table(sheet: Sheet) -> Sheet:
    """Of tables side by side. The next begins where something else is varied and the heading of a time comes again."""
    times = [column for column in sheet.with_role("time", "period") if not column.is_chosen]
    for varied in sheet.with_role("length", "mass", "amplitude", "angle")[1:]:
        before = {time.heading.text for time in times if time.number < varied.number}
        if any(time.heading.text in before for time in times if time.number > varied.number):
            columns = sheet.columns[: sheet.columns.index(varied)]
            return replace(sheet, columns=columns, cautions=(*sheet.cautions, Caution("table-several-tables")))
    return sheet


def series_columns(sheet: Sheet, options: TableOptions) -> SeriesColumns:
    chosen_length, chosen_time = (
        sheet.column(wanted) if wanted else None for wanted in (options.length_column, options.time_column)
    )
    columns = [
        column
        for column in sheet.columns
        if column not in (chosen_length, chosen_time)
        and column.role != "ignored"
        and not (is_worked_out(column, sheet.columns) or _numbers_the_rows(column))
    ]
    errors = [column for column in columns if column.role == "uncertainty"]
    free = [column for column in columns if column.role != "uncertainty" and column.heading.name != LEFT_OUT]
    whole = [column for column in free if _is_whole_length(column, free)]
    free.sort(key=lambda column: (not column.is_chosen, column not in whole))
    x_is_angle = options.varies_amplitude

    def take(roles: tuple[str, ...], dimension: str) -> Column | None:
        fitting = [column for column in free if _dimension(column) in (dimension, "")]
        named = [column for column in fitting if column.role in roles]
        found = next(iter(named + [column for column in fitting if _dimension(column)]), None)
        if found:
            free.remove(found)
        return found and _filled_down(found)

    length, mass = (
        chosen_length or take(("length",) if x_is_angle else ("length", "x"), "length"),
        take(("mass",), "mass"),
    )
    amplitude, swings = take(("amplitude", "angle", *["x"] * x_is_angle), "angle"), take(("swings",), "count")
    is_sure = length is None or chosen_length or length.is_chosen or any(length.number == it.number for it in whole)
    others = () if is_sure or length is None else tuple(other for other in free if _could_replace(other, length))
    free = [column for column in free if _dimension(column) in ("time", "") and column.role not in ("length", "mass")]
    offered = [chosen_time] if chosen_time else [column for column in sheet.columns if column.role != "ignored"]
    periods = [*filter(None, map(as_periods, offered))]
    if not (length or mass or amplitude) and (length := _unnamed_length(free, has_times=bool(chosen_time or periods))):
        free.remove(length)
        length, amplitude = (None, length) if options.varies_amplitude else (length, None)
    picked = [column for column in free if column.is_chosen and column.role in ("time", "period")]
    starts = [column for column in free if column.role == "start"]
    free = [chosen_time] if chosen_time else starts + (picked or [column for column in free if column not in starts])
    is_worked_back = bool(periods) and (bool(chosen_time) or not any(map(_is_named, free)))
    free = periods if is_worked_back else free
    if not free or not (length or mass or amplitude):
        raise Refusal("series-columns", known="; ".join(column.label for column in sheet.columns))
    free, start = _as_durations(free, length)
    times, small = _times_and_small(free)
    of_neither = [column.number for column in (amplitude, mass) if column]
    errors = [error for error in errors if (uncertain_column(error, sheet) or error).number not in of_neither]
    of_length = [column for column in errors if _is_about_length(column, length)] + small[:-1]
    of_time = [column for column in errors if _is_about_time(column, times)] + small[-1:]
    uncertainties = next(iter(of_length), None), () if is_worked_back else tuple(of_time)
    sets = [_agreeing(trials, length) for trials in _sets(times)]
    unlike = tuple(column for trials in _sets(times) for column in trials if not any(column in kept for kept in sets))
    return SeriesColumns(
        tuple(sets), length, amplitude, mass, swings, *uncertainties, is_worked_back, start, others, unlike
    )


def _is_whole_length(column: Column, columns: list[Column]) -> bool:
    """By its name, or since it is another length plus the bob's radius."""
    radii = [other.values for other in columns if other.role == "radius"]
    radii += [other.values / 2 for other in columns if re.search(r"diam|durchm|^d$", simplified(other.heading.name))]
    sums = (other.values + radius for other in columns if other is not column for radius in radii)
    return (column.role == "length" and bool(WHOLE_LENGTH.search(simplified(column.heading.name)))) or any(
        np.allclose(total, column.values, rtol=1e-3, equal_nan=True) for total in sums
    )


def _could_replace(other: Column, length: Column) -> bool:
    is_length = other.role == "length" or _dimension(other) == "length"
    return is_length and _agree(other, length) and not np.allclose(other.values, length.values, equal_nan=True)


def _as_durations(times: list[Column], length: Column | None) -> tuple[list[Column], Column | None]:
    """A start is known by its name, or since the time from it follows √L far better than the end alone does."""
    for start, end in pairwise(times):
        duration = replace(end, values=end.values - start.values)
        if not np.nanmin(duration.values, initial=math.inf) > 0:
            continue
        is_named = start.role == "start" or (STARTS.search(simplified(start.heading.name)) and not start.is_chosen)
        is_bare = start.heading.text and not (start.is_chosen or start.role == "period")
        follows = (
            length and is_bare and 3 * _misfit(duration, length) < min(_misfit(start, length), _misfit(end, length))
        )
        if is_named or follows:
            return [duration if column is end else column for column in times if column is not start], start
    return times, None


def _misfit(time: Column, length: Column) -> float:
    """How far the times stray from T ∝ √L, as a share."""
    known = (time.values > 0) & (length.values > 0)
    return float(np.std(np.log(time.values[known] ** 2 / length.values[known])) / 2) if known.sum() > 3 else math.inf


def _agreeing(trials: tuple[Column, ...], length: Column | None) -> tuple[Column, ...]:
    """The most trials that agree within their scatter. Between equals, not those that give the textbook's g."""
    if trials[0].is_chosen:
        return trials
    groups = [tuple(other for other in trials if not _differ(column, other)) for column in trials]
    return max(groups, key=lambda group: (len(group), not _is_textbook(group[0], length)))


def _differ(one: Column, other: Column) -> bool:
    """A paired t test. Columns that are merely numbered are trials by the student's word, and get more room."""
    known = (one.values > 0) & (other.values > 0)
    shares = np.log(one.values[known] / other.values[known])
    if len(shares) < 3:
        return False
    offset, freedom = abs(float(shares.mean())), len(shares) - 1
    is_significant = offset > (3 + 8 / freedom) * shares.std() / math.sqrt(freedom)  # by chance under 2 in 100
    is_numbered = len({re.sub(r"[\W\d_]|\b\w$", "", simplified(column.heading.name)) for column in (one, other)}) == 1
    is_numbered |= one.role == other.role == "trial" or not (one.heading.name and other.heading.name)
    hand_share = MOST_HAND_OFFSET_S / (_size(one) * (one.unit.si_per_unit if one.unit else 1))
    return is_significant and offset > (min(hand_share, MOST_HAND_OFFSET_SHARE) if is_numbered else 0)


def _is_textbook(time: Column, length: Column | None) -> bool:
    """Whether it is 2π√(L/g), in any decimal units, more closely than a hand could time it."""
    known = (time.values > 0) & (length.values > 0) if length else None
    if length is None or known is None or not known.any():
        return False
    decades = np.log10(math.tau**2 * length.values[known] / time.values[known] ** 2 / STANDARD_GRAVITY_M_S2)
    return bool(np.abs(decades - np.round(decades)).mean() < 0.002)


def uncertain_column(error: Column, sheet: Sheet) -> Column | None:
    """Whose uncertainty a column holds: that of the one which it names, as dx or xerr does, else of the one before."""
    if error.role != "uncertainty":
        return None
    values = [column for column in sheet.columns if column.role != "uncertainty" and column.heading.name]
    named = [column for column in values if simplified(column.heading.name) in simplified(error.heading.name)]
    before = [column for column in values if column.number < error.number]
    return max(named, key=lambda column: len(column.heading.name), default=before[-1] if before else None)


def _times_and_small(free: list[Column]) -> tuple[list[Column], list[Column]]:
    """The columns of times, named ones first, and the bare ones that are small enough to be uncertainties."""
    named = [column for column in free if _is_named(column)]
    largest = max(map(_size, named or free))
    small = [
        column for column in free if not column.heading.text and _size(column) < LARGEST_UNCERTAINTY_SHARE * largest
    ]
    return [column for column in named + [other for other in free if other not in named] if column not in small], small


def _filled_down(column: Column) -> Column:
    """A value merged over the rows of its trials stands only in the first. One gap alone is a missing value."""
    known = np.flatnonzero(np.isfinite(column.values))
    spans = np.diff([*known, len(column.values)])
    is_merged = known[0] == 0 and spans.min() > 1
    return replace(column, values=np.repeat(column.values[known], spans)) if is_merged else column


def _dimension(column: Column) -> str:
    return column.unit.dimension if column.unit else ""


def _size(column: Column) -> float:
    return float(np.nanmedian(np.abs(column.values)))


def _is_named(column: Column) -> bool:
    return column.role != "unknown" or column.unit is not None


def _numbers_the_rows(column: Column) -> bool:
    known = column.values[np.isfinite(column.values)]
    counts_up = len(known) > 1 and known[0] in (0, 1) and np.all((np.diff(known) == 1) | (known[1:] == known[0]))
    return (
        column.role in ("trial", "frame", "swings", "unknown")
        and not (column.unit or column.is_chosen)
        and bool(counts_up)
        and known.max() > 1
    )


def _unnamed_length(columns: list[Column], has_times: bool) -> Column | None:
    """Lengths go with the square of the times, so they vary most. Rounded uncertainties can vary too, but are small."""
    unnamed = [column for column in columns if column.role == "unknown" and not column.unit]
    if not unnamed or (len(columns) < 2 and not has_times):
        return None
    ends = [column for column in (unnamed[0], unnamed[-1]) if np.nanmin(column.values) > 0]
    return max(ends, key=lambda column: np.nanmax(column.values) / np.nanmin(column.values), default=None)


def _is_about_length(error: Column, length: Column | None) -> bool:
    name = simplified(error.heading.name)
    if error.unit or ABOUT_LENGTH.search(name) or ABOUT_TIME.search(name):
        return _dimension(error) == "length" or (not error.unit and bool(ABOUT_LENGTH.search(name)))
    return length is not None and error.number == length.number + 1


def _is_about_time(error: Column, times: list[Column]) -> bool:
    name = simplified(error.heading.name)
    if error.unit or ABOUT_LENGTH.search(name) or ABOUT_TIME.search(name):
        return _dimension(error) == "time" or (not error.unit and not ABOUT_LENGTH.search(name))
    return any(error.number == column.number + 1 for column in times)


def _sets(times: list[Column]) -> tuple[tuple[Column, ...], ...]:
    """Columns of like size are trials. Their average, or a value worked out from them, is no trial of its own."""
    sets: list[list[Column]] = []
    for column in times:
        alike = next((trials for trials in sets if _agree(trials[0], column) or _both_chosen(trials[0], column)), None)
        if alike is None:
            sets.append([column])
        else:
            alike.append(column)
    return tuple(tuple(_without_average(trials)) for trials in sets)


def _both_chosen(first: Column, second: Column) -> bool:
    return first.is_chosen and second.is_chosen and first.role == second.role


def _agree(first: Column, second: Column) -> bool:
    both = (first.values > 0) & (second.values > 0)
    if not both.any() or (first.unit and second.unit and first.unit != second.unit):
        return False
    return bool(np.median(np.abs(np.log(first.values[both] / second.values[both]))) < np.log(TRIAL_RATIO))


def _without_average(trials: list[Column]) -> list[Column]:
    if trials[0].is_chosen:
        return trials
    raw = [column for column in trials if not NO_TRIAL.search(simplified(column.heading.name))] or trials[:1]
    if len(raw) > 2:
        others = np.array([column.values for column in raw[:-1]])
        if np.all(np.abs(others.mean(axis=0) - raw[-1].values) <= 0.1 * others.std(axis=0).mean()):
            return raw[:-1]
    return raw
