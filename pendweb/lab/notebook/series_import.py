"""A table on its way into the notebook: how it was read, and what the user must still say."""

from collections.abc import Iterator, Mapping

from pendweb.experiments.series.importing import entries_of_sheet, entries_of_timings, timings_if_any
from pendweb.experiments.series.result import how_the_series_was_read
from pendweb.experiments.tables import SWINGS_RULE, Uses, about_the_sheet, about_unused, uses_in_series
from pendweb.formats.notebook import Entry
from pendweb.formats.tables import Column, Role, Sheet, TableOptions
from pendweb.formats.tables.series.timings import SeriesReading, series_in
from pendweb.lab.table_corrections import Choices, CorrectedTable
from pendweb.lab.view import Button, Choice, Sentences, Shown, Text, View
from pendweb.records import Caution, Refusal
from pendweb.words import explain
from pendweb.words.language import phrase, say

ROLES: Mapping[Role, str] = {
    "length": phrase("Length"),
    "amplitude": phrase("Amplitude"),
    "mass": phrase("Mass"),
    "time": phrase("Time of the swings"),
    "period": phrase("Period"),
    "start": phrase("Time at the start"),
    "swings": phrase("Number of swings"),
    "uncertainty": phrase("Uncertainty"),
}
RULES = {"table-swings": SWINGS_RULE}


class SeriesImport(CorrectedTable[SeriesReading | Sheet]):
    """Nothing is stored until the user has seen the reading and accepted it."""

    roles = ROLES
    rules = RULES

    @classmethod
    def controls(cls) -> tuple[str, ...]:
        return *super().controls(), "table-as"

    @property
    def is_hopeless(self) -> bool:
        code = self.refusal.code if self.refusal else ""
        return super().is_hopeless or code in ("table-no-numbers", "series-too-many-rows")

    def entries(self, series: str, now_s: float) -> list[Entry]:
        return _entries(self.found, series, now_s) if self.found else []

    def view(self) -> View:
        problems = [self.refusal] if self.refusal else self._cautions(self.found) if self.found else ()
        is_plain = isinstance(self.found, Sheet)
        return {
            "series-import": Shown("asking" if self.refusal else "read"),
            "import-name": Text(self.name),
            "import-warnings": Sentences(tuple(map(explain, problems))),
            "import-accept": Button(enabled=self.found is not None),
            "table-as": Choice(self.choices.get("as", "")),
            **{name: part for name, part in super().view().items() if not (is_plain and name in RULES)},
        }

    def _find(self, sheet: Sheet) -> SeriesReading | Sheet:
        chosen = self.choices.get("as")
        is_corrected = any(name.startswith(("role-", "unit-", "swings")) for name in self.choices)
        found: SeriesReading | Sheet = sheet
        if chosen == "timings" or (is_corrected and not chosen):
            unit, swings = self._chosen_unit(sheet, "length"), self._form.get("table-swings")
            found = series_in(sheet, TableOptions(length_unit=unit, swings=swings))
        elif not chosen:
            found = timings_if_any(sheet) or sheet
        _entries(found, "", 0)  # so that a refusal comes now, and not once the table is accepted
        return found

    def _uses(self, found: SeriesReading | Sheet) -> Uses:
        return {} if isinstance(found, Sheet) else uses_in_series(found)

    def _column_view(self, column: Column, uses: Uses) -> View:
        view = super()._column_view(column, uses)
        if isinstance(self.found, Sheet):
            return {"table-heading": Text(column.label), "table-values": view["table-values"]}
        return view

    def _sentences(self, found: SeriesReading | Sheet, sheet: Sheet) -> tuple[str, ...]:
        if isinstance(found, Sheet):
            kept = say("Each column is kept as it stands. You can then plot any against any other.")
            return *about_the_sheet(sheet), kept
        return *about_the_sheet(sheet), *how_the_series_was_read(found), *about_unused(sheet, self._uses(found))

    def _cautions(self, found: SeriesReading | Sheet) -> tuple[Caution, ...]:
        return found.cautions

    def _completes(self, role: str, other: str) -> bool:
        return role == other and role in ("time", "period", "uncertainty")

    def _displaces(self, role: str, other: str) -> bool:
        is_taken = role == other and role != "ignored" and not self._completes(role, other)
        return is_taken or {role, other} == {"time", "period"}

    def _alternatives(self, problems: Mapping[str, Caution | Refusal], sheet: Sheet) -> Iterator[tuple[str, Choices]]:
        if asked := problems.get("series-swings"):
            swings = float(asked.facts["swings"])
            yield say("Each time covers {swings} swings", swings=swings), self.choices | {"swings": f"{swings:g}"}
        if not isinstance(self.found, SeriesReading):
            return
        columns, (role, _) = self.found.columns, self._uses(self.found)[self.found.time_columns[0].number]
        yield from (self._instead({other.number: ("length", None)}, sheet) for other in columns.other_lengths)
        yield from (self._instead({other.number: (role, None)}, sheet) for other in columns.unlike_trials)
        if columns.unlike_trials:
            trials = (*self.found.time_columns, *columns.unlike_trials)
            yield say("Average them all"), self.choices | {f"role-{trial.number}": role for trial in trials}


def _entries(found: SeriesReading | Sheet, series: str, now_s: float) -> list[Entry]:
    return (
        entries_of_sheet(found, series, now_s) if isinstance(found, Sheet) else entries_of_timings(found, series, now_s)
    )
