"""Many files in one table. A file without a result keeps its row, with the reason."""

from collections.abc import Iterable
from dataclasses import dataclass

from pendweb.experiments.experiment import Experiment
from pendweb.experiments.result import Result
from pendweb.formats.csv_out import Cell, CsvTable
from pendweb.formats.figures import Table
from pendweb.formats.report import Report, Section
from pendweb.records import Quantity, Refusal
from pendweb.words import explain
from pendweb.words.answers import is_shown
from pendweb.words.language import measured, number, say

Outcome = Result | Refusal


@dataclass(frozen=True)
class Batch:
    experiment: Experiment
    outcomes: tuple[tuple[str, Outcome], ...]  # after each file's name

    @property
    def results(self) -> list[Result]:
        return [outcome for _, outcome in self.outcomes if isinstance(outcome, Result)]

    @property
    def note(self) -> str:
        """What holds for all of them, if anything does."""
        notes = {self.experiment.batch_note(result.run) for result in self.results}
        return notes.pop() if len(notes) == 1 else ""

    @property
    def remarks(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, text) for name, outcome in self.outcomes if (text := _remarks(outcome)))

    def numbers(self) -> Table:
        """A screen or a sheet of paper is too narrow for the remarks to stand beside them."""
        header = (say("File"), *(say(heading) for heading, _ in self._columns.values()))
        table = Table(header, tuple((name, *self._rounded(outcome)) for name, outcome in self.outcomes))
        if self._differ and (varied := self.experiment.varied):
            texts = ("" if value is None else number(value / varied.si_per_unit) for value in self._given())
            table = _with_column(table, f"{say(varied.label)} ({varied.unit})", texts)
        return table.without_empty_columns()

    def table(self) -> Table:
        remarks = (_remarks(outcome) for _, outcome in self.outcomes)
        return _with_column(self.numbers(), say("Remarks"), remarks).without_empty_columns()

    def csv_table(self) -> CsvTable:
        columns = (column for name in self._columns for column in (name, f"{name}_uncertainty"))
        rows = []
        for name, outcome in self.outcomes:
            row: list[Cell] = [name]
            for quantity in self._quantities(outcome):
                row += (quantity.value, quantity.uncertainty) if quantity else (None, None)
            rows.append([*row, _remarks(outcome)])
        if not (self._differ and (varied := self.experiment.varied)):
            return ("file", *columns, "remarks"), rows
        header = "file", *columns, "remarks", self.experiment.fields[varied.control].key
        return header, [[*row, value] for row, value in zip(rows, self._given(), strict=True)]

    def cycles_table(self) -> CsvTable:
        """Those of all files that have any, each row after its file's name."""
        results = ((name, outcome) for name, outcome in self.outcomes if isinstance(outcome, Result))
        tables = [(name, table) for name, result in results if (table := result.cycles_table())]
        header = list(dict.fromkeys(heading for _, (headings, _) in tables for heading in headings))
        rows = [
            [name, *map(dict(zip(headings, row, strict=True)).get, header)]
            for name, (headings, its_rows) in tables
            for row in its_rows
        ]
        return ("file", *header), rows

    def report(self) -> Report:
        table = self.numbers()
        lines = tuple((name, *(cell.replace(" ±", "\n±") for cell in cells)) for name, *cells in table.rows)
        results = Section(say("Results"), (Table(table.header, lines), self.note))
        remarked = (Section(say("Remarks"), (Table(("", ""), self.remarks),)),) if self.remarks else ()
        return Report(say(self.results[0].title if self.results else Result.title), "", (results, *remarked))

    @property
    def _columns(self) -> dict[str, tuple[str, float]]:
        return {name: column for name, column in self.experiment.batch_columns.items() if is_shown(name)}

    @property
    def _differ(self) -> bool:
        """Whether its results rest on more than one length or mass."""
        given = zip(self._given(), self.outcomes, strict=True)
        return len({value for value, (_, outcome) in given if isinstance(outcome, Result)}) > 1

    def _given(self) -> list[float | None]:
        """Each file's length or mass, in SI units."""
        key = self.experiment.fields[self.experiment.varied.control].key if self.experiment.varied else ""
        values = (outcome.run.setup_value(key) if isinstance(outcome, Result) else None for _, outcome in self.outcomes)
        return [None if isinstance(value, str) else value for value in values]

    def _quantities(self, outcome: Outcome) -> list[Quantity | None]:
        measurement = outcome.measurement() if isinstance(outcome, Result) else None
        return [getattr(measurement, name) if measurement else None for name in self._columns]

    def _rounded(self, outcome: Outcome) -> list[str]:
        scaled = zip(self._quantities(outcome), self._columns.values(), strict=True)
        return [measured(quantity.scaled(factor)) if quantity else "" for quantity, (_, factor) in scaled]


def _with_column(table: Table, heading: str, cells: Iterable[str]) -> Table:
    return Table((*table.header, heading), tuple((*row, cell) for row, cell in zip(table.rows, cells, strict=True)))


def _remarks(outcome: Outcome) -> str:
    return explain(outcome) if isinstance(outcome, Refusal) else " ".join(outcome.warnings)
