"""Many files in one table. A file without a result keeps its row, with the reason."""

from dataclasses import dataclass

from pendweb.experiments.experiment import Experiment
from pendweb.experiments.result import Result
from pendweb.formats.csv_out import Cell, CsvTable
from pendweb.formats.figures import Table
from pendweb.formats.report import Report, Section
from pendweb.records import Quantity, Refusal
from pendweb.words import explain
from pendweb.words.language import measured, say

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

    def table(self) -> Table:
        header = (say("File"), *(say(heading) for heading, _ in self.experiment.batch_columns.values()), say("Remarks"))
        rows = [(name, *self._rounded(outcome), _remarks(outcome)) for name, outcome in self.outcomes]
        return Table(header, tuple(rows)).without_empty_columns()

    def csv_table(self) -> CsvTable:
        columns = (column for name in self.experiment.batch_columns for column in (name, f"{name}_uncertainty"))
        rows = []
        for name, outcome in self.outcomes:
            row: list[Cell] = [name]
            for quantity in self._quantities(outcome):
                row += (quantity.value, quantity.uncertainty) if quantity else (None, None)
            rows.append([*row, _remarks(outcome)])
        return ("file", *columns, "remarks"), rows

    def report(self) -> Report:
        """A page is too narrow for the remarks to stand beside the numbers."""
        table = self.table()
        lines = [(name, *(cell.replace(" ±", "\n±") for cell in cells)) for name, *cells in table.rows]
        remarks = tuple((name, text) for name, outcome in self.outcomes if (text := _remarks(outcome)))
        end = -1 if remarks else None
        results = Section(say("Results"), (Table(table.header[:end], tuple(line[:end] for line in lines)), self.note))
        remarked = (Section(say("Remarks"), (Table(("", ""), remarks),)),) if remarks else ()
        return Report(say(self.results[0].title if self.results else Result.title), "", (results, *remarked))

    def _quantities(self, outcome: Outcome) -> list[Quantity | None]:
        measurement = outcome.measurement() if isinstance(outcome, Result) else None
        return [getattr(measurement, name) if measurement else None for name in self.experiment.batch_columns]

    def _rounded(self, outcome: Outcome) -> list[str]:
        scaled = zip(self._quantities(outcome), self.experiment.batch_columns.values(), strict=True)
        return [measured(quantity.scaled(factor)) if quantity else "" for quantity, (_, factor) in scaled]


def _remarks(outcome: Outcome) -> str:
    return explain(outcome) if isinstance(outcome, Refusal) else " ".join(outcome.warnings)
