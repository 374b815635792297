"""Tables of double and coupled pendulums: two angles, or the positions of two or three markers."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from pendweb.analysis.pairs.double_law import (
    fits_clearly_better,
    from_the_upper_link,
    quarter_turns_to_down,
    second_angle_is_the_bend,
    turned,
)
from pendweb.dynamics.markers import bob_angles, link_angles
from pendweb.formats.tables import Column, Sheet, TableOptions, Unit
from pendweb.formats.tables.motion import angle_unit, from_rest
from pendweb.formats.tables.times import FEWEST_ROWS, MOST_FALLING_SHARE, Times, read_times, time_column
from pendweb.formats.tables.units import DEGREE, RADIAN, simplified
from pendweb.records import AnglePair, Caution, Floats, Refusal

Kind = Literal["double", "coupled"]
# For each trial, its times and the values of its columns.
Parts = Sequence[tuple[Times, list[Floats]]]

# A double pendulum's angle that never jumps by this much between rows is followed as radians.
LARGEST_STEP_RAD = 2.0
# A column of speeds keeps in proportion to the steps of its angle to within this share.
MOST_SPEED_SCATTER = 0.1
NAMES_A_RUN = re.compile(
    r"#\d|(?<![a-z])(runs?|trial|data ?set|datensatz|versuch|messung|ensaio|essai|latest)(?![a-z])"
)
SAYS_FIRST = re.compile(r"(?<![\d.])1(?!\d)|₁|upper|superior|oben", re.IGNORECASE)
SAYS_SECOND = re.compile(r"(?<![\d.])2(?!\d)|₂|lower|inferior|unten", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class PairTable:
    """The trials in a table, and how they were read."""

    sheet: Sheet
    trials: tuple[AnglePair, ...]
    time_columns: tuple[Column, ...]  # one for each run side by side
    groups: tuple[tuple[Column, ...], ...]
    angle_unit: Unit | None  # None for positions
    is_turned: bool = False  # the table's zero was not straight down
    gives_the_bend: bool = False

    @property
    def value_labels(self) -> tuple[str, ...]:
        return tuple(column.label for column in self.groups[0])


def pair_table_in(sheet: Sheet, kind: Kind, options: TableOptions) -> PairTable:
    clock = time_column(sheet, options)
    groups = _value_columns(sheet, clock, options)
    parts = [
        (times, [part.columns[sheet.columns.index(column)].values[times.rows] for column in group])
        for group in groups
        for part, times in _timed_parts(sheet, time_column(sheet, options, beside=group[0]), options)
    ]
    unit, cautions = _unit_of(groups[0], parts, kind, options)
    trials = [trial for trial in _trials(parts, unit, kind) if trial.is_known.sum() >= FEWEST_ROWS]
    if not trials:
        raise Refusal("pair-too-short")
    trials[0] = replace(trials[0], cautions=sheet.cautions + cautions + trials[0].cautions)
    clocks = [time_column(sheet, options, beside=group[0]) for group in groups]
    table = PairTable(sheet, tuple(trials), tuple(filter(None, clocks)), tuple(map(tuple, groups)), unit)
    return _from_straight_down(table) if kind == "double" else table


def _value_columns(sheet: Sheet, clock: Column | None, options: TableOptions) -> list[list[Column]]:
    """For each run side by side, two columns of angles or four or six of positions."""
    chosen = [column for column in sheet.with_role("angle", "x", "y") if column.is_chosen]
    if options.value_columns:
        found = [sheet.column(wanted) for wanted in options.value_columns]
    elif len(chosen) > 1:
        found = _in_named_order(chosen[:2]) if chosen[0].role == "angle" else chosen
    elif 2 <= len(across := sheet.with_role("x")) == len(along := sheet.with_role("y")):
        found = [column for marker in zip(across, along, strict=True) for column in marker]
    elif len(angles := sheet.with_role("angle")) >= 2:
        runs = [[column for column in angles if column.owner == owner] for owner in sheet.owners]
        if runs and all(len(run) == 2 for run in runs):
            return runs
        first, second = (column.owner for column in angles[:2])
        if first != second and NAMES_A_RUN.search(simplified(first)):
            raise Refusal("pair-table-runs", first=first, second=second)
        return [_in_named_order(angles[:2])]
    else:
        found = [column for column in sheet.with_role("angle", "x", "unknown") if column is not clock]
        found = [column for column in found if not any(_is_speed_of(other, column) for other in found)]
        found = found if len(found) in (4, 6) else _in_named_order(found[:2])
    if len(found) not in (2, 4, 6):
        raise Refusal("pair-table-columns", known="; ".join(column.label for column in sheet.columns))
    return [found]


def _in_named_order(columns: list[Column]) -> list[Column]:
    """The motion cannot tell which link is the upper one, so a table that names the second first is believed."""
    if len(columns) == 2 and SAYS_SECOND.search(columns[0].label) and SAYS_FIRST.search(columns[1].label):
        return columns if SAYS_FIRST.search(columns[0].label) else columns[::-1]
    return columns


def _is_speed_of(column: Column, other: Column) -> bool:
    """Whether the other column follows this one's steps. Medians ignore the jumps of an angle that wraps round."""
    steps, middles = np.diff(column.values), other.values[1:] + other.values[:-1]
    usable = np.isfinite(steps + middles) & (middles != 0)
    if column is other or usable.sum() < FEWEST_ROWS:
        return False
    ratios = steps[usable] / middles[usable]
    usual = np.median(ratios)
    return bool(np.median(np.abs(ratios - usual)) < MOST_SPEED_SCATTER * usual)


def _unit_of(
    columns: Sequence[Column], parts: Parts, kind: Kind, options: TableOptions
) -> tuple[Unit | None, tuple[Caution, ...]]:
    """None for positions."""
    if len(columns) > 2:
        return None, ()
    stated = [unit for unit in (options.value_unit, *(column.unit for column in columns)) if unit]
    if stated and stated[0].dimension == "angle":
        return stated[0], ()
    if kind == "coupled" and all(column.role == "x" for column in columns):
        return None, ()
    if kind == "coupled":  # periods do not depend on the unit
        units = [angle_unit(column)[0] for column in columns]
        is_radians = all(unit == RADIAN for unit in units)
    elif any(column.role == "x" for column in columns):
        raise Refusal("pair-table-columns", known="; ".join(column.label for column in columns))
    else:
        is_radians = all(_is_smooth_as_radians(column.values[np.isfinite(column.values)]) for column in columns)
        likely, other = (RADIAN, DEGREE) if is_radians else (DEGREE, RADIAN)
        if fits_clearly_better(_trials(parts, other, kind), than=_trials(parts, likely, kind)):
            is_radians = not is_radians
    return (RADIAN, (Caution("pair-assumed-radians"),)) if is_radians else (DEGREE, (Caution("pair-assumed-degrees"),))


def _is_smooth_as_radians(values: Floats) -> bool:
    """Between turning points, a link in radians goes a few units. In degrees it goes tens or hundreds."""
    steps = np.diff(np.unwrap(values))
    reversals = np.flatnonzero(np.diff(np.sign(steps[steps != 0])))
    passages = np.abs(np.diff(np.cumsum(steps[steps != 0])[reversals]))
    is_unbroken = bool(np.mean(np.abs(steps) > LARGEST_STEP_RAD) < MOST_FALLING_SHARE)
    return is_unbroken and (not len(passages) or _weighted_median(passages) < 2 * math.tau)


def _weighted_median(sizes: Floats) -> float:
    """Half of the total lies in sizes below this one, so that many wiggles of noise count for little."""
    ranked = np.sort(sizes)
    return float(ranked[np.searchsorted(np.cumsum(ranked), ranked.sum() / 2)])


def _timed_parts(sheet: Sheet, clock: Column | None, options: TableOptions) -> Iterator[tuple[Sheet, Times]]:
    """A new trial begins where the clock falls back or a column of trial numbers changes."""
    edges = [np.diff(column.values) != 0 for column in sheet.with_role("trial")[:1] if np.isfinite(column.values).all()]
    if clock:
        edges.append(np.diff(clock.values) < 0)
    starts = np.flatnonzero(np.any(edges, axis=0)) + 1 if edges else np.arange(0)
    if len(starts) > MOST_FALLING_SHARE * sheet.row_count:
        starts = np.arange(0)
    spans = list(pairwise([0, *starts.tolist(), sheet.row_count]))
    for first, last in [span for span in spans if span[1] - span[0] >= FEWEST_ROWS] or spans[:1]:
        columns = tuple(replace(column, values=column.values[first:last]) for column in sheet.columns)
        part = replace(sheet, columns=columns)
        yield part, read_times(part, clock and columns[sheet.columns.index(clock)], options)


def _trials(parts: Parts, unit: Unit | None, kind: Kind) -> list[AnglePair]:
    return [_trial(times, values, unit, kind) for times, values in parts]


def _trial(times: Times, values: list[Floats], unit: Unit | None, kind: Kind) -> AnglePair:
    if unit is None:
        places = zip(values[::2], values[1::2], strict=True) if len(values) > 2 else ((x, 0 * x) for x in values)
        markers = [across + 1j * along for across, along in places]
        pair = (link_angles if kind == "double" else bob_angles)(times.time_s, markers)
        return replace(pair, cautions=times.cautions + pair.cautions)
    angle1, angle2 = (column * unit.si_per_unit for column in values)
    if kind == "coupled" and np.isfinite(angle1 + angle2).any():
        angle1, angle2 = from_rest(angle1), from_rest(angle2)
    return AnglePair(times.time_s, angle1, angle2, times.cautions)


def _from_straight_down(table: PairTable) -> PairTable:
    """The motion itself tells where a table's zero points, and whether its second angle is the elbow's bend."""
    gives_the_bend = table.angle_unit is not None and second_angle_is_the_bend(table.trials)
    trials = tuple(map(from_the_upper_link, table.trials)) if gives_the_bend else table.trials
    turns = quarter_turns_to_down(trials)
    trials = tuple(turned(trial, turns) for trial in trials)
    if table.angle_unit is None and turns == 2:  # y points down, as in a picture, which mirrors the angles
        trials = tuple(replace(trial, angle1_rad=-trial.angle1_rad, angle2_rad=-trial.angle2_rad) for trial in trials)
    return replace(table, trials=trials, is_turned=turns != 0, gives_the_bend=gives_the_bend)
