"""A table on its way into the notebook: how it was read, and what the user must still say."""

from pendweb.experiments.series.importing import entries_of_sheet, entries_of_timings, timings_if_any
from pendweb.experiments.series.result import how_the_series_was_read
from pendweb.experiments.series.rows import SWINGS_RULE
from pendweb.experiments.tables import about_the_sheet
from pendweb.formats.notebook import Entry
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.formats.tables.series.timings import SeriesReading, series_in
from pendweb.formats.tables.units import unit_named
from pendweb.lab.table_corrections import CorrectedTable, automatic, column_options, preview
from pendweb.lab.view import Button, Part, Sentences, Shown, Text, View
from pendweb.words import explain
from pendweb.words.language import say

COLUMN_CHOICES = ("import-length", "import-time")
RULES = {"import-swings": SWINGS_RULE}


class SeriesImport(CorrectedTable[SeriesReading | Sheet]):
    """Nothing is stored until the user has seen the reading and accepted it."""

    prefix = "import-"
    column_choices = (*COLUMN_CHOICES, "import-unit", "import-as")
    rules = RULES

    @property
    def is_hopeless(self) -> bool:
        code = self.refusal.code if self.refusal else ""
        return super().is_hopeless or code in ("table-no-numbers", "series-too-many-rows")

    def entries(self, series: str, now_s: float) -> list[Entry]:
        return _entries(self.found, series, now_s) if self.found else []

    def view(self) -> View:
        reading, sheet = self.found, self._sheet
        problems = [self.refusal] if self.refusal else reading.cautions if reading else []
        summary = about_the_sheet(sheet) if sheet else ()
        is_plain = isinstance(reading, Sheet)
        if isinstance(reading, SeriesReading):
            summary += how_the_series_was_read(reading)
        elif is_plain:
            summary += (say("Each column is kept as it stands. You can then plot any against any other."),)
        columns = dict.fromkeys(COLUMN_CHOICES, (automatic(), *column_options(sheet))) if sheet else {}
        view: dict[str, Part] = {
            "series-import": Shown("asking" if self.refusal else "read"),
            "import-name": Text(self.name),
            "import-summary": Sentences(summary),
            "import-warnings": Sentences(tuple(map(explain, problems))),
            "import-accept": Button(enabled=reading is not None),
            **self._selects({"import-as": None, **({} if is_plain else {**columns, "import-unit": None})}),
            **({} if is_plain else self._form.view()),
        }
        return view | {"import-preview": preview(sheet)} if sheet else view

    def _find(self, sheet: Sheet) -> SeriesReading | Sheet:
        chosen = self._chosen["import-as"]
        is_corrected = any(self._chosen[control] for control in (*COLUMN_CHOICES, "import-unit", *RULES))
        found: SeriesReading | Sheet = sheet
        if chosen == "timings" or (is_corrected and not chosen):
            found = self._timings(sheet)
        elif not chosen:
            found = timings_if_any(sheet) or sheet
        _entries(found, "", 0)  # so that a refusal comes now, and not once the table is accepted
        return found

    def _timings(self, sheet: Sheet) -> SeriesReading:
        chosen = self._chosen
        options = TableOptions(
            time_column=chosen["import-time"] or None,
            length_column=chosen["import-length"] or None,
            length_unit=unit_named(chosen["import-unit"]),
            swings=self._form.get("import-swings"),
        )
        return series_in(sheet, options)


def _entries(found: SeriesReading | Sheet, series: str, now_s: float) -> list[Entry]:
    return (
        entries_of_sheet(found, series, now_s) if isinstance(found, Sheet) else entries_of_timings(found, series, now_s)
    )
