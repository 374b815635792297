"""The series half of the notebook: the graph with its fit, the table under it, and the report."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pendweb.experiments.run import title_of
from pendweb.experiments.series import presets
from pendweb.experiments.series.result import SeriesResult, results_table
from pendweb.experiments.series.rows import FIRST_SERIES, series_name
from pendweb.experiments.series.table import TIMES, Column, new_definition
from pendweb.formats.notebook import Entry, WriteUp
from pendweb.lab.downloads import CsvStyle, report_download
from pendweb.lab.events import Edited, Effect, Event, Handlers, Pressed, Toggled
from pendweb.lab.notebook.column_form import ColumnForm
from pendweb.lab.notebook.graph_form import GraphForm
from pendweb.lab.notebook.open_series import OpenSeries, Tell
from pendweb.lab.notebook.row_form import RowForm
from pendweb.lab.notebook.run_cards import rival_view
from pendweb.lab.store import EntriesChanged, Store
from pendweb.lab.view import Button, Checkbox, Choice, Field, Part, Rows, Sentences, Shown, Text, View, present, stacked
from pendweb.lab.write_up import WriteUpForm
from pendweb.records import Quantity, Refusal
from pendweb.words import explain
from pendweb.words.language import measured, say

# The page paints this many rows at a time, however long the series.
PAGE_ROWS = 20
# In a larger notebook, the rows that another tab imports one by one are taken in together, at a tick.
MOST_ENTRIES_AT_ONCE = 20


class SeriesView:
    def __init__(self, handlers: Handlers, store: Store, tell: Tell) -> None:
        self._series = series = OpenSeries(store, tell)
        self._row_form, self._column_form = RowForm(handlers, series), ColumnForm(handlers, series)
        self._graph_form = GraphForm(handlers, series)
        self._write_up = WriteUpForm(handlers, lambda: series.definition.write_up or WriteUp(), self._write)
        self._csv, self._page, self._new_name = CsvStyle(), 0, Field("")
        self._drawn: tuple[SeriesResult | None, View] = None, {}
        self._view: View = {}
        self._is_stale, self._edition = True, store.edition
        handlers.on(Edited, lambda event: self.show(event.text), "series-choice")
        handlers.on(Toggled, self._use_row, "row-used")
        handlers.on(Pressed, self._turn_page, "rows-earlier", "rows-later")
        handlers.on(Edited, self._type_name, "series-name")
        handlers.on(Pressed, self._name_series, "series-new", "series-rename")
        handlers.on(Pressed, self._clear, "series-clear")
        handlers.on(Edited, lambda event: self._csv.choose(event.text), "series-csv-style")
        handlers.on(Pressed, self._download, "series-csv", "series-report", "written-report")

    @property
    def names(self) -> list[str]:
        return self._series.names

    def show(self, name: str) -> None:
        self._series.wanted_name, self._page = name, 0
        self._row_form.close()
        self._column_form.clear()

    def view(self) -> View:
        store = self._series.store
        if self._is_stale or (self.is_behind and len(store.entries) <= MOST_ENTRIES_AT_ONCE):
            self._view, self._is_stale, self._edition = self._new_view(), False, store.edition
        return self._view

    @property
    def is_behind(self) -> bool:
        """Then the next tick brings a new view."""
        return self._edition != self._series.store.edition

    def note(self, event: Event) -> None:
        """The device confirms each row of an import by itself, and none of those events may cost a new view."""
        self._is_stale |= not isinstance(event, EntriesChanged)

    def _new_view(self) -> View:
        series, result = self._series, self._series.result
        if result is not self._drawn[0]:
            self._drawn = result, self._stored_view(result)
        view: dict[str, Part] = {
            **self._drawn[1],
            **self._row_form.view(),
            **self._column_form.view(),
            "series-name": self._new_name,
        }
        if any(series.names):
            options = tuple((name, name or say(FIRST_SERIES)) for name in series.names)
            view["series-choice"] = Choice(series.name, options)
        if result.table.entries:
            view |= {
                **self._graph_form.view(),
                **self._table_view(result),
                **self._write_up.view(result.report_topics()),
            }
            view["series-csv-style"] = self._csv.view()
        return view

    def _stored_view(self, result: SeriesResult) -> View:
        series = self._series
        view: dict[str, Part] = {**result_view(result)} if result.table.entries else {"series-empty": Shown()}
        if any(entry.is_typed_row for entry in result.table.entries):
            view["series-clear"] = Button(say("Delete all typed rows"))
        elif series.name and not result.table.entries:
            view["series-clear"] = Button(say("Delete this series"))
        conflicts = (entry for entry in (*result.table.entries, series.definition) if entry.rivals and not entry.run)
        view["series-conflicts"] = Rows({it.id: rival_view(it) for it in list(conflicts)[:PAGE_ROWS]})
        return view

    def _table_view(self, result: SeriesResult) -> View:
        entries, columns = result.table.entries, result.shown_columns()
        self._page = min(self._page, (len(entries) - 1) // PAGE_ROWS)
        rows = range(len(entries))[self._page * PAGE_ROWS :][:PAGE_ROWS]
        view: dict[str, Part] = {
            "series-headings": Rows({it.key: {"series-heading": Text(it.short_heading)} for it in columns}),
            "series-rows": Rows({entries[at].id: _row_view(entries[at], at, columns) for at in rows}),
        }
        if len(entries) > PAGE_ROWS:
            counts = {"first": rows[0] + 1, "last": rows[-1] + 1, "count": len(entries)}
            view["rows-pager"], view["rows-shown"] = Shown(), Text(say("Rows {first} to {last} of {count}", **counts))
            view["rows-earlier"], view["rows-later"] = Button(), Button()
        return view

    def _turn_page(self, event: Pressed) -> None:
        """Round and round, so that the last page is one tap from the first."""
        page_count = math.ceil(len(self._series.table.entries) / PAGE_ROWS) or 1
        self._page = (self._page + (1 if event.control == "rows-later" else -1)) % page_count

    def _use_row(self, event: Toggled) -> None:
        if entry := self._series.store.entries.get(event.row):
            self._series.store.put(replace(entry, left_out=not event.is_on))

    def _write(self, write_up: WriteUp) -> None:
        self._series.store.put(replace(self._series.definition, write_up=write_up))

    def _type_name(self, event: Edited) -> None:
        self._new_name = Field(event.text)

    def _name_series(self, event: Pressed) -> None:
        series, name = self._series, series_name(self._new_name.text)
        if not name or name in series.names:
            self._new_name = Field(self._new_name.text, explain(Refusal("series-name")))
            return
        if event.control == "series-new":
            series.store.put(new_definition(name))
        else:
            moved = [replace(entry, series=name) for entry in series.entries() if not entry.defines_series]
            definition = replace(series.definition, id=new_definition(name).id, series=name)
            series.change(say("The series is now “{name}”.", name=name), [*moved, definition], [series.definition])
        self._new_name = Field("")
        self.show(name)

    def _clear(self, _: Pressed) -> None:
        series = self._series
        rows = [replace(entry, deleted=True) for entry in series.table.entries if entry.is_typed_row]
        news = say("Rows deleted: {count}.", count=len(rows)) if rows else say("Deleted “{name}”.", name=series.name)
        series.change(news, rows or [replace(series.definition, deleted=True)])

    def _download(self, event: Pressed) -> Sequence[Effect]:
        result = self._series.result
        if event.control == "series-csv":
            return (self._csv.download(result.series.name, *result.csv_table()),)
        return (report_download(result.series.name, result.report()),)


def result_view(result: SeriesResult) -> View:
    """The graph, and what its fit says."""
    fitted, law = result.fitted, result.law
    constant_n_m = presets.spring_constant_n_m(fitted) if fitted else None
    has_fit = fitted and any(trace.fit for trace in fitted.traces)
    worst = fitted.worst_lines_blocks() if fitted else ()
    parts: dict[str, Part | None] = {
        "series-filled": Shown(),
        "series-warnings": Sentences(result.warnings),
        "series-plot": result.figure(),
        "series-residuals": fitted.residuals if fitted else None,
        "series-nothing-to-plot": None if result.figure() else Shown(),
        "series-verdict": Text(result.verdict) if result.verdict else None,
        "series-k": _readout(constant_n_m, "N/m") if constant_n_m else None,
        "series-fits": Shown() if has_fit or law else None,
        "series-parameters": fitted.parameter_table() if fitted and has_fit else None,
        "series-findings": Sentences(fitted.findings() if fitted else ()),
        "series-worst-lines": worst[0] if worst else None,
        "series-worst-note": Text(worst[1]) if worst else None,
        "series-steps": result.steps,
        "series-steps-title": Text(say("From the gradient to g") if law else say("From the gradient to k"))
        if result.steps
        else None,
        "series-method": Text(" ".join(result.method())),
    }
    if law:
        is_offset = law.has_clear_offset
        parts |= {
            "series-g": replace(_readout(law.g_m_s2, "m/s²"), state="second" if is_offset else None),
            "series-g-label": Text(
                say("g, through the origin") if is_offset or result.preset == "intercept" else say("Gravity, g")
            ),
            "series-quoted-g": _readout(law.g_to_quote_m_s2, "m/s²") if is_offset else None,
            "series-exponent": _readout(law.exponent, ""),
            "series-law": Shown(),
            "series-results": results_table(law),
        }
    return present(parts)


def _readout(quantity: Quantity | None, unit: str) -> Text:
    return Text(measured(quantity, unit), quantity.value) if quantity else Text("—")


def _row_view(entry: Entry, at: int, columns: Sequence[Column]) -> View:
    is_doubted = entry.timing and entry.timing.trials_disagree
    cells: dict[str, View] = {}
    for column in columns:
        text = stacked(column.text(at), None if column.texts is not None else _known(float(column.values[at])))
        state = "warning" if is_doubted and column.key == TIMES else "words" if column.texts is not None else None
        cells[column.key] = {"row-cell": replace(text, state=state)}
    is_named = entry.run or entry.name or entry.simulated
    marks = (title_of(entry) if entry.run or entry.name else "", say("Simulated") * entry.simulated)
    return {
        "row-used": Checkbox(not entry.left_out),
        "row-name": Text(" · ".join(filter(None, marks)) or title_of(entry), state="named" if is_named else None),
        "row-cells": Rows(cells),
    }


def _known(value: float) -> float | None:
    """NaN equals nothing, so a cell that held it would be painted again at every event."""
    return None if math.isnan(value) else value
