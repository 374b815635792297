"""A stopwatch table on its way into the notebook: how it was read, and what the user must still say."""

from pendweb.formats.notebook import Entry, new_id
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.series import SeriesReading, series_in
from pendweb.formats.tables.sheet import naming
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Event
from pendweb.lab.form import Form
from pendweb.lab.notebook.series_tables import how_the_series_was_read
from pendweb.lab.notebook.stopwatch_form import SWINGS_RULE
from pendweb.lab.table_import import preview
from pendweb.lab.table_summary import about_the_sheet
from pendweb.lab.view import Button, Choice, Part, Sentences, Shown, View
from pendweb.lab.words import explain
from pendweb.records import Refusal

QUESTIONS = ("table-ambiguous-number", "series-swings", "series-swings-unknown", "series-length-unit")


class SeriesImport:
    """Nothing is stored until the user has seen the reading and accepted it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.refusal: Refusal | None = None
        self._data = data
        self._sheet: Sheet | None = None
        self._reading: SeriesReading | None = None
        self._form = Form({"import-swings": SWINGS_RULE})
        self._chosen = {"import-unit": "", "import-decimal": ""}
        self._read()

    def __contains__(self, name: str) -> bool:
        return name in self._form or name in self._chosen

    @property
    def is_hopeless(self) -> bool:
        return self.refusal is not None and self.refusal.code not in QUESTIONS

    def handle(self, event: Event) -> None:
        if event.name in self._chosen:
            self._chosen[event.name] = event.text
        else:
            self._form.type(event.name, event.text)
        self._read()

    def entries(self, series: str, now_s: float) -> list[Entry]:
        rows = zip(self._reading.timings, self._reading.left_out, strict=True) if self._reading else ()
        return [Entry(new_id(), now_s, series=series, left_out=left_out, timing=timing) for timing, left_out in rows]

    def view(self) -> View:
        reading, sheet = self._reading, self._sheet
        problems = [self.refusal] if self.refusal else reading.cautions if reading else []
        summary = (*(about_the_sheet(sheet) if sheet else ()), *(how_the_series_was_read(reading) if reading else ()))
        view: dict[str, Part] = {
            "series-import": Shown("asking" if self.refusal else "read"),
            "import-summary": Sentences(summary),
            "import-warnings": Sentences(tuple(map(explain, problems))),
            "import-accept": Button(enabled=reading is not None),
            **{name: Choice(chosen) for name, chosen in self._chosen.items()},
            **self._form.view(),
        }
        return view | {"import-preview": preview(sheet)} if sheet else view

    def _read(self) -> None:
        self.refusal = self._reading = None
        unit = unit_named(self._chosen["import-unit"])
        try:
            self._sheet = read_sheet(
                self.name, self._data, TableOptions(decimal_mark=self._chosen["import-decimal"] or None)
            )
            with naming(self.name):
                self._reading = series_in(self._sheet, self._form.get("import-swings"), unit)
        except Refusal as refusal:
            self.refusal = refusal
