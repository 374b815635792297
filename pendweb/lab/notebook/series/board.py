"""The series half of the notebook: which series is shown, against what, and the rows typed into it."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.analysis.stopwatch import Timing
from pendweb.formats.notebook import Entry, new_id
from pendweb.lab.downloads import CsvStyle, report_download
from pendweb.lab.events import Effect
from pendweb.lab.legacy import Event
from pendweb.lab.notebook.series.plots import series_plots
from pendweb.lab.notebook.series.rows import VARIABLES, Row, Series, Variable, series_of
from pendweb.lab.notebook.series.stopwatch_form import StopwatchForm
from pendweb.lab.notebook.series.tables import CSV_HEADER, csv_rows, method, results_table, row_cells, series_report
from pendweb.lab.notebook.shelf import Shelf
from pendweb.lab.results.headline import readout, stacked
from pendweb.lab.view import Button, Checkbox, Choice, Field, Part, Rows, Sentences, Shown, Text, View
from pendweb.words import explain
from pendweb.words.language import current_language, say


class SeriesBoard:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._name = ""
        self._typed_name: str | None = None  # of the series that the next stopwatch row joins
        self._against: Variable | None = None
        self._stopwatch = StopwatchForm()
        self._csv = CsvStyle()
        self._drawn: tuple[object, View] = None, {}

    @property
    def names(self) -> list[str]:
        """The series that have an entry. New runs join the one whose name is empty."""
        return sorted({entry.series for entry in self._shelf.entries.values() if not entry.deleted})

    def show(self, name: str) -> None:
        self._name, self._typed_name, self._against = name, None, None

    def entries(self) -> list[Entry]:
        name = self._shown_name()
        return [entry for entry in self._shelf.entries.values() if entry.series == name and not entry.deleted]

    def handle(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "series-choice":
                self.show(event.text)
            case "series-against":
                self._against = next((variable for variable in VARIABLES if variable == event.text), None)
            case "row-used" if entry := self._shelf.entries.get(event.key):
                self._shelf.put(replace(entry, left_out=not event.text))
            case "timing-series":
                self._typed_name = event.text
            case "timing-add" if timing := self._stopwatch.take():
                self._add(timing, event.now_s)
            case "series-csv-style":
                self._csv.choose(event.text)
            case "series-csv" | "series-report":
                return (self._download(event.name),)
            case name if name in self._stopwatch:
                self._stopwatch.handle(event)
        return ()

    def view(self) -> View:
        shown = self.entries(), self._against, current_language().code
        if shown != self._drawn[0]:
            self._drawn = shown, self._series_view(self._series())
        view: dict[str, Part] = {**self._stopwatch.view(), **self._drawn[1], "series-csv-style": self._csv.view()}
        view["timing-series"] = Field(self._shown_name() if self._typed_name is None else self._typed_name)
        if any(self.names):
            view["series-choice"] = Choice(self._shown_name(), tuple((name, _title(name)) for name in self.names))
        return view

    def _add(self, timing: Timing, now_s: float) -> None:
        name = self._shown_name() if self._typed_name is None else self._typed_name.strip()
        self._shelf.put(Entry(new_id(), now_s, series=name, timing=timing))
        if name != self._name:
            self.show(name)

    def _shown_name(self) -> str:
        return self._name if self._name in self.names else next(iter(self.names), "")

    def _series(self) -> Series:
        return series_of(_title(self._shown_name()), self.entries())

    def _download(self, button: str) -> Effect:
        series = self._series()
        if button == "series-csv":
            return self._csv.download(series.name, CSV_HEADER, csv_rows(series))
        return report_download(series.name, series_report(series, self._against or series.likeliest_variable))

    def _series_view(self, series: Series) -> View:
        if not series.rows:
            return {"series-empty": Shown()}
        against = self._against or series.likeliest_variable
        plots = series_plots(series, against)
        view: dict[str, Part] = {
            "series-filled": Shown(),
            "series-against": Choice(against),
            "series-rows": Rows({row.id: _row_view(row, series) for row in series.rows}),
            "series-warnings": Sentences(tuple(map(explain, series.cautions(against)))),
            "series-method": Text(" ".join(method(series, against))),
            **{f"series-has-{variable}": Shown() for variable in _known_variables(series)},
            **plots,
            **{f"{name}-card": Shown() for name in ("series-squares", "series-log") if name in plots},
        }
        if not plots:
            view["series-nothing-to-plot"] = Shown()
        if any(row.is_timed_by_hand for row in series.rows):
            view["series-clear"] = Button()
        if against == "length" and (law := series.law):
            view |= {"series-fits": Shown(), "series-results": results_table(law)}
            view |= stacked({"series-g": readout(law.g_m_s2, "m/s²"), "series-exponent": readout(law.exponent, "")})
        return view


def _title(series_name: str) -> str:
    return series_name or say("My series")


def _known_variables(series: Series) -> list[Variable]:
    return [variable for variable in VARIABLES if any(row.value_of(variable) is not None for row in series.rows)]


def _row_view(row: Row, series: Series) -> View:
    cells = row_cells(row)
    return {
        "row-used": Checkbox(not row.left_out),
        "row-name": Text(row.name),
        **{f"row-{name}": Text(cells[name]) for name in (*_known_variables(series), "period")},
        **({"row-delete": Button()} if row.is_timed_by_hand else {}),
    }
