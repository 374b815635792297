"""Many files in one table. A file without a result keeps its row, with the reason."""

from collections.abc import Sequence

from pendweb.formats.csv_out import Cell
from pendweb.formats.figures import Table
from pendweb.formats.report import Report, Section
from pendweb.lab.language import measured, say
from pendweb.lab.results.measurement import Measurement
from pendweb.lab.words import PendwebError
from pendweb.records import Quantity

Outcome = Measurement | PendwebError
Batch = Sequence[tuple[str, Outcome]]

QUANTITIES = ("period_s", "small_angle_period_s", "amplitude_deg", "damping_per_s", "g_m_s2")


def batch_table(batch: Batch) -> Table:
    """Columns that no file has a value for are left out."""
    labels = say("Period (s)"), say("Small-angle period (s)"), say("Amplitude (°)"), say("Damping (s⁻¹)"), "g (m/s²)"
    header = (say("File"), *labels, say("Remarks"))
    rows = [
        (name, *(measured(quantity) if quantity else "" for quantity in _quantities(outcome)), _remarks(outcome))
        for name, outcome in batch
    ]
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = tuple(tuple(line[column] for column in kept) for line in (header, *rows))
    return Table(lines[0], lines[1:])


def batch_csv_table(batch: Batch) -> tuple[tuple[str, ...], list[list[Cell]]]:
    header = ("file", *(column for name in QUANTITIES for column in (name, f"{name}_uncertainty")), "remarks")
    rows = []
    for name, outcome in batch:
        row: list[Cell] = [name]
        for quantity in _quantities(outcome):
            row += (quantity.value, quantity.uncertainty) if quantity else (None, None)
        rows.append([*row, _remarks(outcome)])
    return header, rows


def batch_report(batch: Batch) -> Report:
    return Report(say("Pendulum report"), "", (Section(say("Results"), (batch_table(batch),)),))


def _quantities(outcome: Outcome) -> list[Quantity | None]:
    return [getattr(outcome, name) if isinstance(outcome, Measurement) else None for name in QUANTITIES]


def _remarks(outcome: Outcome) -> str:
    problems = outcome.warnings if isinstance(outcome, Measurement) else (outcome,)
    return " ".join(problem.message for problem in problems)
