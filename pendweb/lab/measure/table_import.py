"""A run's table: how it was read, a look at it, and the user's corrections, also after the run is opened again."""

from collections.abc import Mapping

from pendweb.experiments.experiment import Experiment
from pendweb.experiments.run import Run
from pendweb.experiments.tables import RATE_RULE, TableReading, about_the_sheet
from pendweb.formats.notebook import TableChoices
from pendweb.formats.notebook.samples import LARGEST_KEPT_TABLE_BYTES
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Edited, Handlers, Pressed
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.table_corrections import CorrectedTable, Options, automatic, column_options, preview
from pendweb.lab.view import Button, Part, Sentences, Shown, Text, View
from pendweb.words.language import say

VALUE_CHOICES = ("table-value", "table-second-value")
RULES = {"table-rate": RATE_RULE}


class RecordingTable(CorrectedTable[TableReading]):
    prefix = "table-"
    column_choices = ("table-time", "table-time-unit", "table-unit", *VALUE_CHOICES)
    rules = RULES

    def __init__(self, experiment: Experiment, name: str, data: bytes, choices: Mapping[str, str]) -> None:
        self._experiment = experiment
        super().__init__(name, data, choices)

    def view(self) -> View:
        if (sheet := self._sheet) is None:
            return self._selects({})
        columns = column_options(sheet)
        options: dict[str, Options | None] = {"table-time": (automatic(), *columns), "table-time-unit": None}
        options["table-value"] = automatic(), *columns
        if self._chosen["table-value"]:
            options["table-second-value"] = ("", say("None")), *columns
        if True:
            options["table-unit"] = None
        first, second = self._experiment.value_columns
        return {
            **self._selects(options),
            **self._form.view(),
            "table-value-label": Text(say(first)),
            "table-second-value-label": Text(say(second)),
            "table-summary": Sentences(self.found.sentences if self.found else about_the_sheet(sheet)),
            "table-preview": preview(sheet),
        }

    def _find(self, sheet: Sheet) -> TableReading:
        chosen = self._chosen
        values = [chosen[name] for name in VALUE_CHOICES] if chosen["table-value"] else []
        options = TableOptions(
            time_column=chosen["table-time"] or None,
            time_unit=unit_named(chosen["table-time-unit"]),
            rate_hz=self._form.get("table-rate"),
            value_columns=tuple(filter(None, values)),
            value_unit=unit_named(chosen["table-unit"]),
        )
        return self._experiment.read_table(sheet, options)


class TableImport:
    def __init__(self, handlers: Handlers, acquisition: Acquisition) -> None:
        self._acquisition = acquisition
        self._table: RecordingTable | None = None
        self._read_for: tuple[str, TableChoices | None] = "", None
        self._is_unfolded = False
        handlers.on(Edited, self._correct, *RecordingTable.controls())
        handlers.on(Pressed, self._unfold, "table-correct")

    def forget(self) -> None:
        self._table, self._is_unfolded = None, False

    def read(self, name: str, data: bytes) -> None:
        table = self._table = RecordingTable(self._acquisition.experiment, name, data, {})
        self._is_unfolded = table.refusal is not None
        if table.found:
            self._acquisition.keep(table.found.recording, (), TableChoices(name), _if_small(data))
        elif table.refusal:
            self._acquisition.fail(table.refusal)
        self._read_for = self._acquisition.run_id, self._acquisition.run.table

    def follow(self) -> None:
        """Another run may be on show, or a correction may have been undone."""
        acquisition, run = self._acquisition, self._acquisition.run
        if self._read_for == (acquisition.run_id, run.table):
            return
        if self._read_for[0] != acquisition.run_id:
            self.forget()
        at_hand, self._table, self._read_for = self._table, None, (acquisition.run_id, run.table)
        if run.table and (
            data := run.table_data or (at_hand.data if at_hand and at_hand.name == run.table.name else b"")
        ):
            self._table = RecordingTable(acquisition.experiment, run.table.name, data, run.table.choices)

    def reword(self) -> None:
        if self._table:
            self._table.read()

    def view(self) -> View:
        table = self._table
        if self._acquisition.is_recording or (table and table.is_hopeless):
            return {}
        if table is None:
            not_kept = say("The table itself was not kept. To correct how it was read, open its file again.")
            is_from_a_table = _is_from_a_table(self._acquisition.run)
            return {"table-import": Shown("read"), "table-summary": Sentences((not_kept,))} if is_from_a_table else {}
        view: dict[str, Part] = {"table-import": Shown("asking" if table.refusal else "read"), **table.view()}
        return view | ({"table-corrections": Shown()} if self._is_unfolded else {"table-correct": Button()})

    def _unfold(self, _: Pressed) -> None:
        self._is_unfolded = True

    def _correct(self, event: Edited) -> None:
        acquisition, table = self._acquisition, self._table
        if table is None or acquisition.is_recording or not table.correct(event.control, event.text):
            return
        if table.found:
            acquisition.keep_corrected(
                table.found.recording, TableChoices(table.name, table.choices), _if_small(table.data)
            )
        elif table.refusal:
            acquisition.fail(table.refusal)
        self._read_for = acquisition.run_id, acquisition.run.table


def _if_small(data: bytes) -> bytes:
    return data if len(data) <= LARGEST_KEPT_TABLE_BYTES else b""


def _is_from_a_table(run: Run) -> bool:
    return bool(run.table) or any(trial.clock == "table" for trial in run.trials)
