"""The series half of the notebook: which series is shown, against what, and the rows typed into it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pendweb.experiments.series.presets import PRESETS
from pendweb.experiments.series.result import SeriesResult, results_table
from pendweb.experiments.series.rows import FIRST_SERIES, VARIABLES, Row, Series, Variable, series_name
from pendweb.experiments.series.table import table_of
from pendweb.formats.notebook import Entry, new_id
from pendweb.lab.downloads import CsvStyle, report_download
from pendweb.lab.events import Edited, Effect, Handlers, Pressed, Toggled
from pendweb.lab.notebook.stopwatch_form import StopwatchForm
from pendweb.lab.store import Store
from pendweb.lab.view import Button, Checkbox, Choice, Field, Part, Rows, Sentences, Shown, Text, View, stacked
from pendweb.records import Quantity
from pendweb.words import explain
from pendweb.words.language import current_language, measured, number, say


class SeriesView:
    def __init__(self, handlers: Handlers, store: Store) -> None:
        self._store = store
        self._name = ""
        self._typed_name: str | None = None  # of the series that the next stopwatch row joins
        self._against: Variable | None = None
        self._stopwatch = StopwatchForm(handlers)
        self._csv = CsvStyle()
        self._drawn: tuple[object, View] = None, {}
        handlers.on(Edited, lambda event: self.show(event.text), "series-choice")
        handlers.on(Edited, self._choose_variable, "series-against")
        handlers.on(Toggled, self._use_row, "row-used")
        handlers.on(Edited, self._type_name, "timing-series")
        handlers.on(Pressed, self._add, "timing-add")
        handlers.on(Edited, lambda event: self._csv.choose(event.text), "series-csv-style")
        handlers.on(Pressed, self._download, "series-csv", "series-report")

    @property
    def names(self) -> list[str]:
        """The series that have an entry. New runs join the one whose name is empty."""
        return sorted({series_name(entry.series) for entry in self._store.entries.values() if not entry.deleted})

    def show(self, name: str) -> None:
        self._name, self._typed_name, self._against = name, None, None

    def entries(self) -> list[Entry]:
        name = self._shown_name()
        return [
            entry for entry in self._store.entries.values() if series_name(entry.series) == name and not entry.deleted
        ]

    def view(self) -> View:
        shown = self.entries(), self._against, current_language().code
        if shown != self._drawn[0]:
            self._drawn = shown, self._series_view(self._result())
        view: dict[str, Part] = {**self._stopwatch.view(), **self._drawn[1], "series-csv-style": self._csv.view()}
        view["timing-series"] = Field(self._shown_name() if self._typed_name is None else self._typed_name)
        if any(self.names):
            view["series-choice"] = Choice(self._shown_name(), tuple((name, _title(name)) for name in self.names))
        return view

    def _choose_variable(self, event: Edited) -> None:
        self._against = next((variable for variable in VARIABLES if variable == event.text), None)

    def _use_row(self, event: Toggled) -> None:
        if entry := self._store.entries.get(event.row):
            self._store.put(replace(entry, left_out=not event.is_on))

    def _type_name(self, event: Edited) -> None:
        self._typed_name = event.text

    def _add(self, event: Pressed) -> None:
        if timing := self._stopwatch.take():
            name = self._shown_name() if self._typed_name is None else series_name(self._typed_name)
            self._store.put(Entry(new_id(), event.now_s, series=name, timing=timing))
            if name != self._name:
                self.show(name)

    def _shown_name(self) -> str:
        return self._name if self._name in self.names else next(iter(self.names), "")

    def _result(self) -> SeriesResult:
        table = table_of(self._shown_name(), self.entries())
        return SeriesResult(table, PRESETS[self._against].graph) if self._against else SeriesResult.of(table)

    def _download(self, event: Pressed) -> Sequence[Effect]:
        result = self._result()
        if event.control == "series-csv":
            return (self._csv.download(result.series.name, *result.csv_table()),)
        return (report_download(result.series.name, result.report()),)

    def _series_view(self, result: SeriesResult) -> View:
        series, against = result.series, result.against or "length"
        if not series.rows:
            return {"series-empty": Shown()}
        drawn = {"series-plot": result.figure(), "series-residuals": result.fitted and result.fitted.residuals}
        plots = {name: plot for name, plot in drawn.items() if plot}
        view: dict[str, Part] = {
            "series-filled": Shown(),
            "series-against": Choice(against),
            "series-rows": Rows({row.id: _row_view(row, series) for row in series.rows}),
            "series-warnings": Sentences(tuple(map(explain, result.cautions))),
            "series-method": Text(" ".join(result.method())),
            **{f"series-has-{variable}": Shown() for variable in _known_variables(series)},
            **plots,
        }
        if not plots:
            view["series-nothing-to-plot"] = Shown()
        if any(row.is_timed_by_hand for row in series.rows):
            view["series-clear"] = Button()
        if law := result.law:
            view |= {"series-fits": Shown(), "series-results": results_table(law)}
            view |= {"series-g": _readout(law.g_m_s2, "m/s²"), "series-exponent": _readout(law.exponent, "")}
        return view


def _readout(quantity: Quantity | None, unit: str) -> Text:
    return stacked(measured(quantity, unit), quantity.value) if quantity else Text("—")


def _title(name: str) -> str:
    return name or say(FIRST_SERIES)


def _known_variables(series: Series) -> list[Variable]:
    return [variable for variable in VARIABLES if any(row.value_of(variable) is not None for row in series.rows)]


def _row_view(row: Row, series: Series) -> View:
    factors = {"length": 100, "amplitude": 180 / math.pi, "mass": 1000}
    cells: dict[str, str] = {name: number(factors[name] * (row.value_of(name) or 0)) for name in VARIABLES}
    cells["period"] = measured(row.point.period_s)
    return {
        "row-used": Checkbox(not row.left_out),
        "row-name": Text(row.name),
        **{f"row-{name}": Text(cells[name]) for name in (*_known_variables(series), "period")},
        **({"row-delete": Button()} if row.is_timed_by_hand else {}),
    }
