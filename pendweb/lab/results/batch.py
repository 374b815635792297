"""Many files in one table. A file without a result keeps its row, with the reason."""

from dataclasses import dataclass, replace
from functools import cached_property

from pendweb.analysis.setup import Setup
from pendweb.formats.csv_out import Cell
from pendweb.formats.figures import Table
from pendweb.formats.report import Report, Section
from pendweb.lab.results.headline import speed_notes
from pendweb.lab.results.run import MeasuredRun
from pendweb.records import Quantity, Refusal
from pendweb.words import explain
from pendweb.words.language import measured, phrase, say

Outcome = MeasuredRun | Refusal

# For each of a measurement's quantities: its heading, and the factor from its own unit to the heading's.
COLUMNS = {
    "period_s": (phrase("Period (s)"), 1),
    "small_angle_period_s": (phrase("Small-angle period (s)"), 1),
    "amplitude_deg": (phrase("Amplitude (°)"), 1),
    "damping_per_s": (phrase("Damping (s⁻¹)"), 1),
    "g_m_s2": (phrase("g (m/s²)"), 1),
    "implied_length_m": (phrase("Implied length (cm)"), 100),
}


@dataclass(frozen=True, eq=False)
class Batch:
    """All files share one set-up, which may be given before or after they are measured."""

    setup: Setup
    files: tuple[tuple[str, Outcome], ...] = ()

    def plus(self, name: str, outcome: Outcome) -> "Batch":
        return replace(self, files=(*self.files, (name, outcome)))

    @cached_property
    def outcomes(self) -> list[tuple[str, Outcome]]:
        return [(name, run if isinstance(run, Refusal) else run.with_apparatus(self.setup)) for name, run in self.files]

    @property
    def measured_count(self) -> int:
        return sum(isinstance(outcome, MeasuredRun) for _, outcome in self.files)

    @property
    def note(self) -> str:
        if length := self.setup.length:
            return say("Every g rests on the same length, {length}.", length=measured(length.scaled(100), "cm"))
        return say("The implied length is the one that gives each period. Give the length you measured to get g.")

    def table(self) -> Table:
        header = (say("File"), *(say(heading) for heading, _ in COLUMNS.values()), say("Remarks"))
        rows = [(name, *_rounded(outcome), _remarks(outcome)) for name, outcome in self.outcomes]
        return Table(header, tuple(rows)).without_empty_columns()

    def csv_table(self) -> tuple[tuple[str, ...], list[list[Cell]]]:
        header = ("file", *(column for name in COLUMNS for column in (name, f"{name}_uncertainty")), "remarks")
        rows = []
        for name, outcome in self.outcomes:
            row: list[Cell] = [name]
            for quantity in _quantities(outcome):
                row += (quantity.value, quantity.uncertainty) if quantity else (None, None)
            rows.append([*row, _remarks(outcome)])
        return header, rows

    def report(self) -> Report:
        """A page is too narrow for the remarks to stand beside the numbers."""
        table = self.table()
        lines = [(name, *(cell.replace(" ±", "\n±") for cell in cells)) for name, *cells in table.rows]
        remarks = tuple((name, text) for name, outcome in self.outcomes if (text := _remarks(outcome)))
        end = -1 if remarks else None
        results = Section(say("Results"), (Table(table.header[:end], tuple(line[:end] for line in lines)), self.note))
        remarked = (Section(say("Remarks"), (Table(("", ""), remarks),)),) if remarks else ()
        return Report(say("Pendulum report"), "", (results, *remarked))


def _quantities(outcome: Outcome) -> list[Quantity | None]:
    measurement = outcome.measurement if isinstance(outcome, MeasuredRun) else None
    return [getattr(measurement, name) if measurement else None for name in COLUMNS]


def _rounded(outcome: Outcome) -> list[str]:
    scaled = zip(_quantities(outcome), (factor for _, factor in COLUMNS.values()), strict=True)
    return [measured(quantity.scaled(factor)) if quantity else "" for quantity, factor in scaled]


def _remarks(outcome: Outcome) -> str:
    if isinstance(outcome, Refusal):
        return explain(outcome)
    return " ".join((*speed_notes(outcome.setup), *map(explain, outcome.cautions)))
