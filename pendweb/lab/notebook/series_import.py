"""A stopwatch table on its way into the notebook: how it was read, and what the user must still say."""

from pendweb.formats.notebook import Entry, new_id
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.series import SeriesReading, series_in
from pendweb.formats.tables.sheet import SEPARATORS, naming
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Event
from pendweb.lab.form import Form
from pendweb.lab.language import say
from pendweb.lab.notebook.series_tables import how_the_series_was_read
from pendweb.lab.notebook.stopwatch_form import SWINGS_RULE
from pendweb.lab.tables.importing import BEYOND_CORRECTION, Options, column_options, preview
from pendweb.lab.tables.summary import about_the_sheet
from pendweb.lab.view import Button, Choice, Part, Sentences, Shown, View
from pendweb.lab.words import explain
from pendweb.records import Refusal

SHEET_CHOICES = ("import-part", "import-separator", "import-decimal")
COLUMN_CHOICES = ("import-length", "import-time")


class SeriesImport:
    """Nothing is stored until the user has seen the reading and accepted it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.refusal: Refusal | None = None
        self._data = data
        self._sheet: Sheet | None = None
        self._reading: SeriesReading | None = None
        self._form = Form({"import-swings": SWINGS_RULE})
        self._chosen = dict.fromkeys((*SHEET_CHOICES, *COLUMN_CHOICES, "import-unit"), "")
        self._read()

    def __contains__(self, name: str) -> bool:
        return name in self._form or name in self._chosen

    @property
    def is_hopeless(self) -> bool:
        code = self.refusal.code if self.refusal else ""
        return bool(BEYOND_CORRECTION.match(code)) or code in ("table-no-numbers", "series-is-a-recording")

    def handle(self, event: Event) -> None:
        if event.name in SHEET_CHOICES:
            self._chosen |= dict.fromkeys(COLUMN_CHOICES, "")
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
            **{name: Choice(self._chosen[name], listed) for name, listed in self._choices().items()},
            **self._form.view(),
        }
        return view | {"import-preview": preview(sheet)} if sheet else view

    def _choices(self) -> dict[str, Options | None]:
        sheet, automatic = self._sheet, ("", say("Automatic"))
        choices: dict[str, Options | None] = {"import-unit": None}
        if sheet is None or sheet.source == "text":
            choices |= {"import-separator": None, "import-decimal": None}
        if sheet:
            choices |= dict.fromkeys(COLUMN_CHOICES, (automatic, *column_options(sheet)))
        if sheet and len(sheet.parts) > 1:
            choices["import-part"] = (automatic, *((part, part) for part in sheet.parts))
        return choices

    def _read(self) -> None:
        self.refusal = self._reading = None
        chosen = self._chosen
        options = TableOptions(
            part=chosen["import-part"] or None,
            separator=SEPARATORS.get(chosen["import-separator"]),
            decimal_mark=chosen["import-decimal"] or None,
            time_column=chosen["import-time"] or None,
            length_column=chosen["import-length"] or None,
            length_unit=unit_named(chosen["import-unit"]),
            swings=self._form.get("import-swings"),
        )
        try:
            self._sheet = read_sheet(self.name, self._data, options)
            with naming(self.name):
                self._reading = series_in(self._sheet, options)
        except Refusal as refusal:
            self.refusal = refusal
