"""A stopwatch table as timings. Its units and swings are often missing or wrong, and the size of g shows that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.stopwatch import Timing
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.formats.tables.files import AUTOMATIC
from pendweb.formats.tables.series.columns import LEFT_OUT, SeriesColumns, first_table, series_columns, uncertain_column
from pendweb.formats.tables.series.swing_counts import swings_named
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions, about_unreadable_cells
from pendweb.formats.tables.units import CENTIMETRE, DEGREE, GRAM, KILOGRAM, METRE, MILLIMETRE, RADIAN, Unit
from pendweb.records import Caution, Floats, Refusal

MOST_SERIES_ROWS = 5000
# A longer table is a recording, unless it has a column of lengths.
MOST_UNHEADED_ROWS = 500
LENGTH_UNITS = (METRE, CENTIMETRE, MILLIMETRE)
USUAL_SWINGS = (1, 10, 5, 20, 0.5, 2, 3, 4, 15, 25, 30, 50)
# A rod taken for a string makes g 1.5 times too large. A wrong unit or count does far more.
PLAUSIBLE_G_RATIO = 1.6
PLAUSIBLE_LONGEST_M = (0.05, 15)
LONGEST_BARE_PERIOD_S = 3


@dataclass(frozen=True)
class OtherColumn:
    """What the timings do not hold, as the table has it: a cell for each timing, None where it is blank."""

    label: str
    name: str  # without the unit
    unit: str
    cells: tuple[float | str | None, ...]
    uncertainty_of: str = ""  # the label of the column to which it belongs, if it is an uncertainty


@dataclass(frozen=True, eq=False)
class SeriesReading:
    """The timings, and how they were taken from the sheet."""

    timings: tuple[Timing, ...]
    left_out: tuple[bool, ...]  # as marked in a CSV file of ours
    length_column: Column | None
    length_unit: Unit | None
    time_columns: tuple[Column, ...]
    swings: float | None  # None when each row has its own count
    is_worked_back: bool  # from squares or frequencies
    cautions: tuple[Caution, ...]
    other_columns: tuple[OtherColumn, ...]
    columns: SeriesColumns


@dataclass(frozen=True, eq=False)
class _Trials:
    """Times in seconds, one row a trial, and how many swings they span if anybody said so."""

    columns: tuple[Column, ...]
    times_s: Floats
    swings: Floats | None

    def periods_s(self, assumed_swings: float = 1) -> Floats:
        known = self.times_s > 0
        mean_s = np.where(known, self.times_s, 0).sum(axis=0) / np.where(known.any(axis=0), known.sum(axis=0), np.nan)
        return np.asarray(mean_s / (assumed_swings if self.swings is None else self.swings), dtype=np.float64)


def series_in(sheet: Sheet, options: TableOptions = AUTOMATIC) -> SeriesReading:
    most_rows = MOST_SERIES_ROWS if sheet.with_role("length") else MOST_UNHEADED_ROWS
    if sheet.row_count > most_rows or {"time", "x", "y"} <= {column.role for column in sheet.columns}:
        raise Refusal("series-is-a-recording", most=most_rows)
    sheet = first_table(sheet)
    columns, length_unit = series_columns(sheet, options), options.length_unit
    candidates = [_trials(trials, sheet, columns, options.swings) for trials in columns.time_sets]
    cautions: tuple[Caution, ...] = ()
    if columns.length:
        trials, length_unit, cautions = _plausible_reading(candidates, columns.length, length_unit)
    else:
        trials = next((found for found in candidates if found.swings is not None), None) or _periods(candidates)
        if trials.swings is None and not _says_period(trials):
            cautions = (Caution("series-assumed-periods", {"column": trials.columns[0].label}),)
    if columns.length and columns.other_lengths:
        cautions += (Caution("series-several-lengths", {"column": columns.length.label}),)
    if columns.unlike_trials:
        taken, left = (", ".join(column.label for column in side) for side in (trials.columns, columns.unlike_trials))
        cautions += (Caution("series-trials-differ", {"taken": taken, "left": left}),)
    by_row = _timings(columns, trials, length_unit)
    timings = tuple(by_row.values())
    marks = [column.values for column in sheet.columns if column.heading.name == LEFT_OUT]
    left_out = tuple(any(values[row] == 1 for values in marks) for row in by_row)
    used = [column for column in (columns.length, *trials.columns) if column]
    cautions += about_unreadable_cells(used)
    if columns.amplitude and columns.amplitude.unit is None and _amplitude_unit(columns.amplitude) == RADIAN:
        cautions += (Caution("series-assumed-radians", {"column": columns.amplitude.label}),)
    if len(timings) < sheet.row_count:
        cautions += (Caution("series-rows-skipped", {"count": sheet.row_count - len(timings)}),)
    counts = {timing.swings for timing in timings}
    shared_count = counts.pop() if len(counts) == 1 else None
    cautions = sheet.cautions + cautions
    return SeriesReading(
        timings, left_out, columns.length, length_unit, trials.columns, shared_count, columns.is_worked_back, cautions,
        _other_columns(sheet, columns, trials, list(by_row)), columns,
    )  # fmt: skip


def _other_columns(sheet: Sheet, columns: SeriesColumns, trials: _Trials, rows: list[int]) -> tuple[OtherColumn, ...]:
    """A timing holds only sizes, so a column with negative values is kept as well."""
    varied = columns.length, columns.amplitude, columns.mass
    held = [*varied, columns.swings, columns.length_uncertainty, columns.start, *trials.columns]
    if _time_uncertainty(columns, trials) is not None:
        owners = ((error, uncertain_column(error, sheet)) for error in columns.time_uncertainties)
        held += [error for error, owner in owners if not (owner and owner.role == "unknown" and owner not in held)]
    taken = {column.number for column in held if column and not np.any(column.values < 0)}
    others = {
        column.number: OtherColumn(column.label, column.label, "", tuple(column.cells[row] or None for row in rows))
        for column in sheet.text_columns
    }
    for column in sheet.columns:
        if column.number not in taken and column.heading.name != LEFT_OUT:
            cells = tuple(None if math.isnan(value) else value for value in column.values[rows].tolist())
            unit, owner = column.unit.symbol if column.unit else "", uncertain_column(column, sheet)
            name = column.heading.name or column.label
            others[column.number] = OtherColumn(column.label, name, unit, cells, owner.label if owner else "")
    return tuple(others[number] for number in sorted(others))


def _trials(trials: tuple[Column, ...], sheet: Sheet, columns: SeriesColumns, swings: float | None) -> _Trials:
    times_s = np.array([column.values * (column.unit.si_per_unit if column.unit else 1) for column in trials])
    is_period = trials[0].role == "period"
    if columns.is_worked_back:  # the 2 of T^2 or the 60 of "swings in 60 s" is no count
        return _Trials(trials, times_s, np.full(sheet.row_count, float(swings or 1)))
    swings = swings or swings_named(trials, () if is_period else sheet.titles)
    if swings:
        return _Trials(trials, times_s, np.full(sheet.row_count, float(swings)))
    if columns.swings and not is_period:
        return _Trials(trials, times_s, np.where(columns.swings.values > 0, columns.swings.values, np.nan))
    return _Trials(trials, times_s, None)


def _says_period(trials: _Trials) -> bool:
    return trials.columns[0].role == "period" or trials.columns[0].heading.name == "T"


def _periods(candidates: Sequence[_Trials]) -> _Trials:
    """Without a length nothing can check the count, so it must say "period", or be too short for several swings."""
    for trials in sorted(candidates, key=lambda trials: not _says_period(trials)):
        if _says_period(trials) or np.nanmax(trials.periods_s(), initial=0) < LONGEST_BARE_PERIOD_S:
            return trials
    raise Refusal("series-swings-unknown", column=candidates[0].columns[0].label)


def _plausible_reading(
    candidates: Sequence[_Trials], length: Column, given_unit: Unit | None
) -> tuple[_Trials, Unit, tuple[Caution, ...]]:
    """Units lie a factor of ten apart, so g may choose one. A count of swings would choose g, so it is asked for."""
    stated = given_unit or length.unit
    may_overrule = given_unit is None and not (stated and _is_plausible_length(length, stated))
    others = [unit for unit in LENGTH_UNITS if may_overrule and unit != stated and _is_plausible_length(length, unit)]
    units = [stated, *others] if stated else others
    for unit in units:
        for trials in candidates:
            if _gives_plausible_g(length, unit, trials.periods_s()):
                return trials, unit, _about_the_unit(length, unit, stated)
    trials = candidates[0]
    if trials.swings is None:
        fits = (
            (swings, unit)
            for swings in USUAL_SWINGS
            for unit in units
            if _gives_plausible_g(length, unit, trials.periods_s(swings))
        )
        if likely := next(fits, None):
            raise Refusal(
                "series-swings", column=trials.columns[0].label, swings=float(likely[0]), unit=likely[1].symbol
            )
    if stated is None:
        raise Refusal("series-length-unit", column=length.label)
    return trials, stated, ()


def _about_the_unit(length: Column, unit: Unit, stated: Unit | None) -> tuple[Caution, ...]:
    facts = {"column": length.label, "unit": unit.symbol}
    if stated is None:
        return (Caution("series-assumed-unit", facts),)
    return () if unit == stated else (Caution("series-wrong-unit", {**facts, "stated": stated.symbol}),)


def _is_plausible_length(length: Column, unit: Unit) -> bool:
    return bool(PLAUSIBLE_LONGEST_M[0] <= np.nanmax(length.values) * unit.si_per_unit <= PLAUSIBLE_LONGEST_M[1])


def _gives_plausible_g(length: Column, unit: Unit, periods_s: Floats) -> bool:
    known = (length.values > 0) & (periods_s > 1e-6)
    if not known.any():
        return False
    g_m_s2 = np.median(4 * math.pi**2 * length.values[known] * unit.si_per_unit / periods_s[known] ** 2)
    return bool(1 / PLAUSIBLE_G_RATIO < g_m_s2 / STANDARD_GRAVITY_M_S2 < PLAUSIBLE_G_RATIO)


def _timings(columns: SeriesColumns, trials: _Trials, length_unit: Unit | None) -> dict[int, Timing]:
    length, length_error, amplitude, mass = columns.length, columns.length_uncertainty, columns.amplitude, columns.mass
    # An uncertainty under the same wrong unit as its length is wrong in the same way.
    has_own_unit = length and length_error and length_error.unit not in (None, length.unit)
    in_si = {
        "length_m": _in_si(length, length_unit),
        "length_uncertainty_m": _in_si(
            length_error, length_error.unit if length_error and has_own_unit else length_unit
        ),
        "time_uncertainty_s": _time_uncertainty(columns, trials),
        "amplitude_rad": _in_si(amplitude, _amplitude_unit(amplitude) if amplitude else None),
        "mass_kg": _in_si(mass, _mass_unit(mass) if mass else None),
    }
    timings = {}
    for row in np.flatnonzero(np.isfinite(trials.periods_s())):
        known = {name: float(values[row]) for name, values in in_si.items() if values is not None}
        known = {name: value for name, value in known.items() if math.isfinite(value)}
        if known.get("length_m") if length else known.keys() & {"amplitude_rad", "mass_kg"}:
            times_s = tuple(time_s for time_s in trials.times_s[:, row].tolist() if time_s > 0)
            timings[int(row)] = Timing(times_s, 1.0 if trials.swings is None else float(trials.swings[row]), **known)
    if not timings:
        raise Refusal("series-no-rows")
    return timings


def _in_si(column: Column | None, unit: Unit | None) -> Floats | None:
    """Sizes only: a release to the left has a negative angle, and a length read off a y axis can be negative too."""
    return None if column is None else np.abs(column.values) * (unit.si_per_unit if unit else 1)


def _amplitude_unit(column: Column) -> Unit:
    """In radians some amplitude is below 1, which is 57°, and none is far above a quarter turn."""
    sizes = np.abs(column.values)
    return column.unit or (RADIAN if np.nanmin(sizes) < 1 and np.nanmax(sizes) < 2 else DEGREE)


def _mass_unit(column: Column) -> Unit:
    """Few bobs weigh over 5 kg or under 5 g."""
    return column.unit or (KILOGRAM if np.nanmax(np.abs(column.values)) < 5 else GRAM)


def _time_uncertainty(columns: SeriesColumns, trials: _Trials) -> Floats | None:
    """The stated uncertainty of a single time. Repeated trials show theirs, which beats a stopwatch's last digit."""
    if len(trials.columns) > 1 or not columns.time_uncertainties:
        return None
    time = trials.columns[0]
    nearest = min(columns.time_uncertainties, key=lambda column: abs(column.number - time.number - 0.5))
    if len(columns.time_sets) > 1 and nearest.number != time.number + 1:
        return None
    return _in_si(nearest, nearest.unit or time.unit)
