"""The rows of a whole class in one series: whose they are, each group's result, and those that stray."""

import itertools
import string
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pendweb.analysis.plausibility import cautions_about_series
from pendweb.analysis.swing.samples import DEVIATIONS_PER_MEDIAN
from pendweb.experiments.classroom.task import DAMPING, OWN, HandIn, Task
from pendweb.experiments.classroom.working import ASKED_FOR, working_of
from pendweb.experiments.result import Topic, written_report
from pendweb.experiments.series import presets
from pendweb.experiments.series.result import SeriesResult
from pendweb.experiments.series.table import AMPLITUDE, GROUP, SMALL_ANGLE, new_row, table_of
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import CURVE_COLOURS, Curve, Plot, Table
from pendweb.formats.notebook import Entry
from pendweb.formats.notebook.series import Cell, OwnColumn
from pendweb.formats.report import Report, Warnings
from pendweb.records import Floats, Mask, Quantity
from pendweb.words import explain
from pendweb.words.language import measured, number, say

OWN_GRADIENT, OWN_ANSWER = "own-gradient", "own-answer"
MOST_GROUPS = 40
# Chance puts one row of a class of sixty this far out in one lesson of a few hundred.
STRAY_DEVIATIONS = 4
FEWEST_ROWS_TO_JUDGE = 6


def pooled_columns(task: Task) -> tuple[OwnColumn, ...]:
    columns = OwnColumn(GROUP, say("Group"), is_text=True), *task.columns
    columns += (OwnColumn(DAMPING),) * (task.aim == "damping")
    if task.aim not in ASKED_FOR:
        return columns
    symbol, unit, gradient_unit = ASKED_FOR[task.aim]
    theirs = OwnColumn(OWN_ANSWER, say("Their {symbol}", symbol=symbol), unit)
    return *columns, OwnColumn(OWN_GRADIENT, say("Their gradient"), gradient_unit), theirs


def group_of(entry: Entry) -> str:
    return entry.cells.get(GROUP, Cell()).text


def id_prefix(hand_in: HandIn) -> str:
    """The ids of its rows follow from who sent it, so that no two tabs or devices can double them."""
    return f"{hand_in.task_id}/{hand_in.sender}/{hand_in.group.casefold().encode().hex()}/"


def entries_of(hand_in: HandIn, series: str, group: str) -> list[Entry]:
    entries = []
    for at, row in enumerate(hand_in.rows):
        numbers = {
            OWN: (row.own_value, None),
            DAMPING: (row.damping_per_s, row.damping_uncertainty_per_s),
            OWN_GRADIENT: (hand_in.gradient, None),
            OWN_ANSWER: (hand_in.answer, None),
        }
        cells = {key: Cell((value,), uncertainty) for key, (value, uncertainty) in numbers.items() if value is not None}
        row_id = f"{id_prefix(hand_in)}{at:02}"
        entries.append(
            new_row(series, hand_in.made_s, row.timing, cells, group=group, simulated=row.is_simulated, row_id=row_id)
        )
    return entries


@dataclass(frozen=True)
class Group:
    name: str
    entries: tuple[Entry, ...]
    own_answer: float | None
    answer: Quantity | None  # from its data
    follows: bool | None  # whether its own does


@dataclass(frozen=True, eq=False)
class Pool:
    task: Task
    result: SeriesResult  # with the task's graph

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """By name, with "Group 2" before "Group 10"."""
        rows: dict[str, list[Entry]] = {}
        for entry in self.result.table.entries:
            rows.setdefault(group_of(entry), []).append(entry)
        return tuple(self._group(name, rows[name]) for name in sorted(rows, key=_with_numbers_in_order))

    @property
    def answer(self) -> Quantity | None:
        return _answer_of(self.task, self.result)

    @property
    def warnings(self) -> tuple[str, ...]:
        """On another planet, a g far from the Earth's is no slip."""
        law = self.result.law if self.task.place == "unknown" else None
        expected = (
            {explain(caution) for caution in cautions_about_series(law.g_m_s2, self.result.series.swings)}
            if law
            else ()
        )
        return tuple(warning for warning in self.result.warnings if warning not in expected)

    @cached_property
    def outliers(self) -> Mapping[str, str]:
        """A sentence by the id of its row. Rows that are left out are judged too, so that they can be put back."""
        table, fitted = self.result.table, self.result.fitted
        if fitted is None:
            return {}
        x, y = fitted.x, fitted.ys[0]
        known = np.flatnonzero(np.isfinite(x.values + y.values))
        # Against these, each task's rows lie on a straight line.
        power = 2 if x.key == AMPLITUDE else 0.5 if self.result.preset == "root" and y.key == SMALL_ANGLE else 1
        straightened = x.values if power == 1 else np.abs(x.values) ** power
        is_stray, residuals = strays(straightened[known], y.values[known], y.uncertainties[known])
        sentences = {}
        for at, residual in zip(known[is_stray].tolist(), residuals[is_stray].tolist(), strict=True):
            place = f"{x.symbol or x.name} = {number(float(x.values[at]), '.4g')} {x.unit}".strip()
            facts = {"group": group_of(table.entries[at]) or "—", "place": place}
            sentences[table.entries[at].id] = (
                say("{group}: the row at {place} lies far above the others.", **facts)
                if residual > 0
                else say("{group}: the row at {place} lies far below the others.", **facts)
            )
        return sentences

    @cached_property
    def plot(self) -> Plot | None:
        """One fit to all rows, and each group's points under its letter, since colours alone cannot tell ten apart."""
        fitted, table = self.result.fitted, self.result.table
        if not (fitted and fitted.plot):
            return None
        x, y, names = fitted.x.values, fitted.ys[0], np.array([group_of(entry) for entry in table.entries])
        curves = [replace(curve, colour="grey") for curve in fitted.plot.curves if curve.style != "points"]
        for (letter, group), colour in zip(zip(_letters(), self.groups, strict=False), itertools.cycle(CURVE_COLOURS)):
            if (rows := (names == group.name) & table.used).any():
                points = Curve(f"{letter}: {group.name or '—'}", x[rows], y.values[rows], colour, "points", tag=letter)
                curves.append(points.with_error_bars(y.uncertainties[rows]))
        return replace(fitted.plot, curves=tuple(curves), title=self.task.title)

    def groups_table(self) -> Table:
        symbol, unit, _ = ASKED_FOR.get(self.task.aim, ("", "", ""))
        header = (
            "",
            say("Group"),
            say("Rows"),
            f"{say('Their {symbol}', symbol=symbol)} ({unit})",
            f"{say('From their data')} ({unit})",
            say("Follows?"),
        )
        rows = tuple(
            (
                letter,
                group.name or "—",
                str(len(group.entries)),
                "" if group.own_answer is None else number(group.own_answer),
                measured(group.answer) if group.answer else "",
                "" if group.follows is None else say("Yes") if group.follows else say("No"),
            )
            for letter, group in zip(_letters(), self.groups, strict=False)
        )
        return Table(header, rows).without_empty_columns()

    def csv_table(self) -> CsvTable:
        """The series' own, with each row's group's result and whether it strays."""
        (_, *header), rows = self.result.csv_table()  # a handed row has no name
        answers = {group.name: group.answer for group in self.groups}
        name = {"gravity": "group_g_m_s2", "spring": "group_k_n_m"}.get(self.task.aim)
        lines = []
        for entry, (_, *row) in zip(self.result.table.entries, rows, strict=True):
            answer = answers[group_of(entry)]
            of_group = (answer.value, answer.uncertainty) if answer else (None, None)
            lines.append([*row, *(of_group if name else ()), int(entry.id in self.outliers)])
        return [*header, *((name, f"{name}_uncertainty") if name else ()), "outlier"], lines

    def report(self) -> Report:
        result, outliers = self.result, tuple(self.outliers.values())
        topics = (
            Topic("task", say("Task"), lambda: (self.task.instructions,)),
            Topic("graph", say("Graph"), lambda: (*filter(None, [self.plot]), Warnings(self.warnings))),
            Topic("groups", say("Groups"), lambda: (self.groups_table(),)),
            Topic("outliers", say("Outliers"), lambda: outliers),
            *(topic for topic in result.report_topics() if topic.name in ("results", "table", "method")),
        )
        return written_report(
            self.task.title, say("The results of the class"), topics, result.table.definition.write_up, self.warnings
        )

    def _group(self, name: str, entries: list[Entry]) -> Group:
        """Its result is from all that it handed in, whatever the teacher leaves out of the class's."""
        own_answer = _first_value(entries, OWN_ANSWER)
        if self.task.aim not in ASKED_FOR:
            return Group(name, tuple(entries), None, None, None)
        table = table_of(self.result.table.definition.series, [replace(entry, left_out=False) for entry in entries])
        working = working_of(self.task, table) if own_answer and own_answer > 0 else None
        follows = working.about_answer(own_answer, None).follows if working and own_answer else None
        answer = _answer_of(self.task, SeriesResult(table, self.task.graph))
        return Group(name, tuple(entries), own_answer, answer, follows)


def strays(x: Floats, y: Floats, uncertainties: Floats) -> tuple[Mask, Floats]:
    """Which points lie further from Theil's line than their error bars and the others' scatter allow, and how far.

    That line is made of medians, so a whole group with one mistake cannot pull it over.
    """
    if len(x) < FEWEST_ROWS_TO_JUDGE:
        return np.zeros(len(x), np.bool_), np.zeros(len(x))
    order, half = np.argsort(x, kind="stable"), len(x) // 2
    steps, rises = (values[order[-half:]] - values[order[:half]] for values in (x, y))
    slope = np.median(rises[steps > 0] / steps[steps > 0]) if steps.any() else 0
    residuals = y - slope * x
    residuals -= np.median(residuals)
    scatter = DEVIATIONS_PER_MEDIAN * np.median(np.abs(residuals))
    return np.abs(residuals) > STRAY_DEVIATIONS * np.maximum(uncertainties, scatter), residuals


def _answer_of(task: Task, result: SeriesResult) -> Quantity | None:
    if task.aim == "gravity":
        return result.law.g_to_quote_m_s2 if result.law else None
    return presets.spring_constant_n_m(result.fitted) if task.aim == "spring" and result.fitted else None


def _letters() -> Iterator[str]:
    """Numbers would be mistaken for those in names such as "Table 4"."""
    for size in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=size))


def _first_value(entries: Iterable[Entry], key: str) -> float | None:
    return next((value for entry in entries for value in entry.cells.get(key, Cell()).values), None)


def _with_numbers_in_order(name: str) -> str:
    runs = ("".join(run) for _, run in itertools.groupby(name.casefold(), str.isdecimal))
    return "".join(run.zfill(8) if run.isdecimal() else run for run in runs)
