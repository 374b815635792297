"""The form for one row: times from a stopwatch, and a cell in each of the student's columns."""

import re
from dataclasses import replace

from pendweb.analysis.stopwatch import TIME_LIMITS_S, Timing
from pendweb.experiments.run import title_of
from pendweb.experiments.series.importing import LONGEST_TEXT
from pendweb.experiments.series.rows import series_name
from pendweb.experiments.series.table import AMPLITUDE, BUILT_IN, MASS, new_row
from pendweb.experiments.tables import SWINGS_RULE
from pendweb.formats.notebook import Entry
from pendweb.formats.notebook.series import LARGEST_VALUE, Cell, OwnColumn
from pendweb.lab.events import Edited, Handlers, Pressed, Toggled
from pendweb.lab.form import Form
from pendweb.lab.notebook.open_series import OpenSeries
from pendweb.lab.view import Button, Checkbox, Field, Part, Rows, Shown, Text, View, present
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import say
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, NumberRule, as_typed

RULES = {
    "timing-length": NumberRule(least=0.1, most=100_000, si_per_unit=CENTIMETRE),
    "timing-swings": NumberRule(default=10, least=SWINGS_RULE.least, most=SWINGS_RULE.most),
    "timing-amplitude": NumberRule(least=-179, most=179, si_per_unit=DEGREE),
    "timing-mass": NumberRule(least=0.01, most=1e6, si_per_unit=GRAM),
    "timing-length-error": NumberRule(least=0, most=10_000, si_per_unit=CENTIMETRE),
    "timing-time-error": NumberRule(least=0, most=1000),
    "timing-amplitude-error": NumberRule(least=0, most=90, si_per_unit=DEGREE),
    "timing-mass-error": NumberRule(least=0, most=1e6, si_per_unit=GRAM),
}
# A run brings all else along. Its amplitude may still be the one read off a protractor, with the side as its sign.
OF_A_RUN = ("timing-amplitude", "timing-amplitude-error", "timing-mass-error")
TIME_RULE = NumberRule(least=TIME_LIMITS_S[0], most=TIME_LIMITS_S[1])
VALUE_RULE = NumberRule(least=-LARGEST_VALUE, most=LARGEST_VALUE)
UNCERTAINTY_RULE = NumberRule(least=0, most=LARGEST_VALUE)
# A comma between digits is a decimal mark; before a space it parts two trials.
BETWEEN_TRIALS = re.compile(r",?\s+|;")
PLUS_OR_MINUS = re.compile(r"±|\+/?[-−]")
MINUTES_AND_SECONDS = re.compile(r"(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")


class Draft:
    """What has been typed for one row."""

    def __init__(self, entry: Entry | None = None) -> None:
        self.row_id, self.is_run = (entry.id, entry.run is not None) if entry else ("", False)
        self.numbers, self.times = Form(RULES), Field("")
        self.cells: dict[str, Field] = {}  # those that were typed in
        self.series: str | None = None
        if entry:
            self._fill(entry)

    def _fill(self, entry: Entry) -> None:
        amplitude, mass = (entry.cells.get(key, Cell()) for key in (AMPLITUDE, MASS))
        values = {"amplitude-error": amplitude.uncertainty, "mass-error": mass.uncertainty}
        if timing := entry.timing:
            self.times = Field(" ".join(as_typed(time_s) for time_s in timing.times_s))
            values |= {"length": timing.length_m, "swings": timing.swings, "mass": timing.mass_kg}
            values |= {"length-error": timing.length_uncertainty_m, "time-error": timing.time_uncertainty_s}
        values["amplitude"] = amplitude.values[0] if amplitude.values else timing.amplitude_rad if timing else None
        for name, value in values.items():
            self.numbers.set(f"timing-{name}", value)

    def take(self, columns: list[OwnColumn], before: Entry | None) -> tuple[Timing | None, dict[str, Cell]] | None:
        """The timing and the cells, or else None and a refusal beside each field that needs one."""
        self.times = Field(self.times.text)
        if not self.numbers.view()["timing-length"].text:
            self.numbers.set("timing-length", None)  # it may have been asked for, before another field was filled
        cells = {**(before.cells if before else {}), **self._typed_cells(columns), **self._built_in_cells()}
        cells = {key: cell for key, cell in cells.items() if cell != Cell()}
        has_own = any(not key.startswith(BUILT_IN) for key in cells)
        is_varied = any(self._value(name) is not None for name in ("length", "amplitude", "mass"))
        times_s: tuple[float, ...] = ()
        try:
            times_s = tuple(filter(None, map(_seconds, BETWEEN_TRIALS.split(self.times.text))))
            if not (times_s or self.is_run) and (is_varied or not has_own):
                raise Refusal("timing-no-time")
        except Refusal as refusal:
            self.times = Field(self.times.text, explain(refusal))
        fields = (*self.numbers.view().values(), self.times, *(self.cells.get(it.key, Field("")) for it in columns))
        if any(field.error for field in fields):
            return None
        if not (is_varied or has_own or self.is_run):
            self.numbers.refuse("timing-length", Refusal("timing-nothing-varied"))
            return None
        return self._timing(times_s) if times_s else None, cells

    def _value(self, name: str) -> float | None:
        return self.numbers.get(f"timing-{name}")

    def _timing(self, times_s: tuple[float, ...]) -> Timing:
        amplitude_rad = self._value("amplitude")
        return Timing(
            times_s,
            self.numbers["timing-swings"],
            self._value("time-error"),
            self._value("length"),
            self._value("length-error"),
            amplitude_rad and abs(amplitude_rad),
            self._value("mass"),
        )

    def _built_in_cells(self) -> dict[str, Cell]:
        """What neither a timing nor a run has a place for."""
        amplitude_rad = self._value("amplitude")
        signed = (amplitude_rad,) if amplitude_rad is not None and (self.is_run or amplitude_rad < 0) else ()
        return {AMPLITUDE: Cell(signed, self._value("amplitude-error")), MASS: Cell((), self._value("mass-error"))}

    def _typed_cells(self, columns: list[OwnColumn]) -> dict[str, Cell]:
        cells = {}
        for column in (column for column in columns if column.key in self.cells):
            text = self.cells[column.key].text
            try:
                cells[column.key] = Cell(text=text.strip()[:LONGEST_TEXT]) if column.is_text else _numbers(text)
            except Refusal as refusal:
                self.cells[column.key] = Field(text, explain(refusal))
        return cells


class RowForm:
    """A half-typed new row waits while another is corrected."""

    def __init__(self, handlers: Handlers, series: OpenSeries) -> None:
        self._series, self._new = series, Draft()
        self._correction: Draft | None = None
        self._is_unfolded = False
        handlers.on(Edited, self._type, *RULES, "timing-times", "timing-series", "cell")
        handlers.on(Pressed, self._save, "timing-add")
        handlers.on(Pressed, self._begin, "row-edit")
        handlers.on(Pressed, lambda _: self.close(), "row-cancel")
        handlers.on(Pressed, self._delete, "row-delete")
        handlers.on(Toggled, self._unfold, "row-form")

    @property
    def edited(self) -> Entry | None:
        entry = self._series.store.entries.get(self._correction.row_id) if self._correction else None
        return entry if entry and not entry.deleted else None

    def close(self) -> None:
        self._correction = None

    def view(self) -> View:
        entry, draft, table = self.edited, self._draft, self._series.table
        is_timed = not draft.is_run and bool(table.series.rows or not table.entries)
        cells: dict[str, View] = {
            column.key: {
                "cell-label": Text(column.name),
                "cell": draft.cells.get(column.key) or Field(_written(entry.cells.get(column.key) if entry else None)),
                "cell-unit": Text(column.unit),
            }
            for column in self._columns()
        }
        shown = RULES if is_timed else OF_A_RUN if draft.is_run else ()
        parts: dict[str, Part | None] = {
            **{name: field for name, field in draft.numbers.view().items() if name in shown},
            "row-form": Checkbox(self._is_unfolded or entry is not None),
            "row-sheet": Shown("correcting" if entry else "adding"),
            "row-title": Text(title_of(entry)) if entry else None,
            "timing-times": draft.times if is_timed else None,
            "timing-series": Field(self._series.name if draft.series is None else draft.series),
            "timing-add": Button(say("Save row") if entry else say("Add row")),
            "cells": Rows(cells),
            "cells-hint": Shown() if any(not column.is_text for column in self._columns()) else None,
            "run-row-hint": Shown() if draft.is_run else None,
            "row-cancel": Button() if entry else None,
            "row-delete": Button() if entry and not draft.is_run else None,
        }
        return present(parts)

    @property
    def _draft(self) -> Draft:
        return self._correction if self._correction and self.edited else self._new

    def _columns(self) -> list[OwnColumn]:
        return [own for own in self._series.table.own_columns if not own.formula and not own.key.startswith(BUILT_IN)]

    def _unfold(self, event: Toggled) -> None:
        if not self.edited:
            self._is_unfolded = event.is_on
        elif not event.is_on:
            self._is_unfolded, self._correction = False, None

    def _begin(self, event: Pressed) -> None:
        if entry := self._series.store.entries.get(event.row):
            self._correction = Draft(entry)

    def _type(self, event: Edited) -> None:
        draft = self._draft
        if event.control == "timing-times":
            draft.times = Field(event.text)
        elif event.control == "timing-series":
            draft.series = event.text
        elif event.control == "cell":
            draft.cells[event.row] = Field(event.text)
        else:
            draft.numbers.type(event.control, event.text)

    def _save(self, event: Pressed) -> None:
        """After a new row the times and numbers are cleared. The rest often stays the same."""
        series, entry, draft, columns = self._series, self.edited, self._draft, self._columns()
        if not (taken := draft.take(columns, entry)):
            return
        (timing, cells), name = taken, series.name if draft.series is None else series_name(draft.series)
        if entry:
            series.change(say("The row is saved."), [replace(entry, timing=timing, cells=cells, series=name)])
            self.close()
            return
        series.store.put(new_row(name, event.now_s, timing, cells))
        series.wanted_name, draft.series, draft.times = name, None, Field("")
        draft.cells = {it.key: draft.cells[it.key] for it in columns if it.is_text and it.key in draft.cells}

    def _delete(self, _: Pressed) -> None:
        if entry := self.edited:
            self._series.change(say("Deleted “{name}”.", name=title_of(entry)), [replace(entry, deleted=True)])
        self.close()


def _numbers(typed: str) -> Cell:
    """As in "1.21 1.19 ± 0.02"."""
    listed, *stated = PLUS_OR_MINUS.split(typed, maxsplit=1)
    values = tuple(value for value in map(VALUE_RULE.read, BETWEEN_TRIALS.split(listed)) if value is not None)
    if stated and not values:
        raise Refusal("not-a-number")
    return Cell(values, UNCERTAINTY_RULE.read(stated[0]) if stated else None)


def _written(cell: Cell | None) -> str:
    if cell is None or cell.text:
        return cell.text if cell else ""
    values = " ".join(as_typed(value) for value in cell.values)
    return values if cell.uncertainty is None else f"{values} ± {as_typed(cell.uncertainty)}"


def _seconds(typed: str) -> float | None:
    """Also as a stopwatch shows it after a minute: 1:02.5."""
    if clock := MINUTES_AND_SECONDS.fullmatch(typed):
        return TIME_RULE.check(60 * int(clock[1]) + float(clock[2].replace(",", ".")))
    return TIME_RULE.read(typed)
