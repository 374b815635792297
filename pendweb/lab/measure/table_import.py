"""A run's table: how it was read, a look at it, and the user's corrections, also after the run is opened again."""

from collections.abc import Iterator, Mapping

from pendweb.experiments.experiment import Experiment
from pendweb.experiments.run import Run
from pendweb.experiments.tables import RATE_RULE, SWINGS_RULE, TableReading, Uses
from pendweb.formats.notebook import TableChoices
from pendweb.formats.notebook.samples import LARGEST_KEPT_TABLE_BYTES
from pendweb.formats.tables import Role, Sheet, TableOptions
from pendweb.lab.events import Edited, Handlers, Pressed
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.table_corrections import BUTTONS, Choices, CorrectedTable
from pendweb.lab.view import Button, Part, Sentences, Shown, View
from pendweb.records import Caution, Refusal
from pendweb.words.language import phrase, say

ROLES: Mapping[Role, str] = {
    "time": phrase("Time"),
    "frame": phrase("Frame number"),
    "angle": phrase("Angle"),
    "x": phrase("Position, x"),
    "y": phrase("Position, y"),
    "z": phrase("Position, z"),
    "radius": phrase("Distance from the pivot"),
    "spin": phrase("Rate of turning"),
    "acceleration": phrase("Acceleration"),
    "position": phrase("Other sideways reading"),
    "unknown": phrase("Other reading"),
    "period": phrase("Period"),
    "trial": phrase("Number of the trial"),
}
RULES = {"table-rate": RATE_RULE, "table-swings": SWINGS_RULE}
CLOCKS, NO_SWING = {"time", "frame"}, {"time", "frame", "period", "trial", "ignored"}
# Columns that show one swing together, and those of which a sensor has several.
PARTNERS, AXES = ({"x", "y", "z"}, {"radius", "angle"}), {"spin", "acceleration"}
UNSURE_ANGLES = {"table-angle-unit", "table-not-radians", "table-angle-counts", "table-assumed-degrees"}
UNSURE_ANGLES |= {"table-assumed-radians", "pair-assumed-radians", "pair-assumed-degrees"}


class RecordingTable(CorrectedTable[TableReading]):
    roles = ROLES
    rules = RULES

    def __init__(self, experiment: Experiment, name: str, data: bytes, choices: Mapping[str, str]) -> None:
        self._experiment = experiment
        super().__init__(name, data, choices)

    def view(self) -> View:
        """A list of times has no rate, and only a list has swings between its rows."""
        is_a_list = self.found.is_a_list if self.found else "swings" in self.choices
        needless = "table-rate" if is_a_list else "table-swings"
        return {name: part for name, part in super().view().items() if name != needless}

    def _find(self, sheet: Sheet) -> TableReading:
        piece = self.choices.get("piece", "")
        options = TableOptions(
            time_unit=self._chosen_unit(sheet, "time"),
            rate_hz=self._form.get("table-rate"),
            value_unit=self._chosen_unit(sheet, "angle"),
            piece=int(piece) if piece.isdecimal() else None,
            swings=self._form.get("table-swings"),
        )
        return self._experiment.read_table(sheet, options)

    def _uses(self, found: TableReading) -> Uses:
        return found.uses

    def _sentences(self, found: TableReading, sheet: Sheet) -> tuple[str, ...]:
        return found.sentences

    def _cautions(self, found: TableReading) -> tuple[Caution, ...]:
        return tuple(caution for trial in Run(recording=found.recording).trials for caution in trial.cautions)

    def _completes(self, role: str, other: str) -> bool:
        if role == other:
            return role in AXES or (self._experiment.taps_needed > 1 and role in ("angle", "x", "y"))
        return any({role, other} <= partners for partners in PARTNERS)

    def _displaces(self, role: str, other: str) -> bool:
        return {role, other} <= CLOCKS or not ({role, other} & NO_SWING or self._completes(role, other))

    def _alternatives(self, problems: Mapping[str, Caution | Refusal], sheet: Sheet) -> Iterator[tuple[str, Choices]]:
        uses, rivals = (self.found.uses, self.found.rivals) if self.found else ({}, ())
        yield from (self._instead(rival, sheet) for rival in rivals)
        if problems.keys() & UNSURE_ANGLES:
            angles = [str(place) for place, (role, _) in uses.items() if role == "angle"]
            for symbol, words in (("deg", say("They are degrees")), ("rad", say("They are radians"))):
                yield words, {name: text for angle in angles for name, text in self._with_unit(angle, symbol).items()}
        if problems.keys() & {"table-assumed-half-swings", "table-assumed-whole-swings"}:
            yield say("Two times in each swing"), self.choices | {"swings": "0.5"}
            yield say("One time in each swing"), self.choices | {"swings": "1"}
        if restarts := problems.get("table-time-restarts"):
            for piece in range(1, int(restarts.facts["pieces"]) + 1):
                if piece != restarts.facts["piece"]:
                    yield say("Use piece {number}", number=piece), self.choices | {"piece": str(piece)}


class TableImport:
    def __init__(self, handlers: Handlers, acquisition: Acquisition) -> None:
        self._acquisition = acquisition
        self._table: RecordingTable | None = None
        self._read_for: tuple[str, TableChoices | None] = "", None
        self._is_unfolded = False
        handlers.on(Edited, self._correct, *RecordingTable.controls())
        handlers.on(Pressed, self._correct, *BUTTONS)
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

    def _correct(self, event: Edited | Pressed) -> None:
        acquisition, table = self._acquisition, self._table
        if table is None or acquisition.is_recording or not table.correct(event):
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
