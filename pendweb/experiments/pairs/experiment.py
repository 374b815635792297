"""What is the same in every experiment with two angles."""

from dataclasses import replace
from typing import ClassVar

from pendweb.analysis.pairs.samples import PairSamples
from pendweb.experiments.experiment import Experiment
from pendweb.experiments.pairs.angles import Angles, angles_plot
from pendweb.experiments.result import Overview
from pendweb.experiments.run import Run
from pendweb.experiments.tables import TableReading, Uses, about_the_sheet, about_unused, unit_name
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Readout
from pendweb.formats.pair_tables import Kind, PairTable, pair_table_in
from pendweb.formats.tables import Role, Sheet, TableOptions, Unit
from pendweb.words.language import say


class PairExperiment(Experiment):
    kind: ClassVar[Kind]
    headline: ClassVar[tuple[Readout, ...]]
    labels: ClassVar[tuple[str, str]]
    taps_needed = 2

    def read_table(self, sheet: Sheet, options: TableOptions) -> TableReading:
        table = pair_table_in(sheet, self.kind, options)
        trials = tuple(replace(trial, clock="table") for trial in table.trials)
        uses = _uses(table, options)
        return TableReading(trials, (*_how_it_was_read(table, options), *about_unused(sheet, uses)), uses)

    def overview(self, run: Run) -> Overview:
        if not (trials := Angles.of(run).trials):
            return Overview(self.headline)
        plot = angles_plot(PairSamples.of(trials[-1]), self.labels, say("Both angles, as they were recorded."))
        return Overview(self.headline, plot=plot)

    def csv_table(self, run: Run) -> CsvTable:
        return Angles.of(run).csv_table()


def _uses(table: PairTable, options: TableOptions) -> Uses:
    uses: dict[int, tuple[Role, Unit | None]] = {
        column.number: ("trial", None) for column in table.sheet.with_role("trial")[:1]
    }
    uses |= {column.number: ("frame" if options.rate_hz else "time", column.unit) for column in table.time_columns}
    for group in table.groups:
        for place, column in enumerate(group):
            axis: Role = "y" if place % 2 and len(group) > 2 else "x"
            uses[column.number] = ("angle", table.angle_unit) if table.angle_unit else (axis, column.unit)
    return uses


def _how_it_was_read(table: PairTable, options: TableOptions) -> tuple[str, ...]:
    sentences, labels = [*about_the_sheet(table.sheet)], table.value_labels
    if table.time_columns and not options.rate_hz:
        sentences.append(say("Time is “{column}”.", column=table.time_columns[0].label))
    if table.angle_unit:
        unit = unit_name(table.angle_unit)
        sentences.append(
            say("The angles are “{first}” and “{second}”, in {unit}.", first=labels[0], second=labels[1], unit=unit)
        )
    else:
        sentences.append(say("The angles come from the positions in {columns}.", columns=", ".join(labels)))
    if table.gives_the_bend:
        sentences.append(say("The second angle moves like the bend at the elbow, so the first was added to it."))
    if table.is_turned:
        sentences.append(say("The table's axes were turned so that the links hang at 0°."))
    if len(table.trials) > 1:
        sentences.append(say("The table holds {count} trials.", count=len(table.trials)))
    return tuple(sentences)
