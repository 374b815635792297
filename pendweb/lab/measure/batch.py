"""The table of files that were picked together. It shows their stored runs, and stays until the next such pick."""

from collections.abc import Sequence

from pendweb.experiments.batch import Batch, Outcome
from pendweb.experiments.experiment import Experiment
from pendweb.lab.downloads import CsvStyle, report_download
from pendweb.lab.events import Edited, Effect, Handlers, Pressed
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.setup_form import text_of
from pendweb.lab.view import Button, Checkbox, Field, Part, Rows, Sentences, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import say

NOT_READ, BEING_FITTED, GONE = Refusal("file-not-read"), Refusal("fit-under-way"), Refusal("run-gone")


class BatchTable:
    def __init__(self, handlers: Handlers, acquisition: Acquisition, csv_style: CsvStyle) -> None:
        self._acquisition, self._csv_style = acquisition, csv_style
        self._experiment: Experiment = acquisition.experiment
        self._rows: list[tuple[str, str | Refusal]] = []  # a file's name, and its run's id or why it has none
        self._refused: dict[str, Field] = {}  # what was typed for a run, and why it is no value
        handlers.on(Pressed, self._download, "batch-download", "batch-report")
        handlers.on(Edited, self._type, "batch-value")

    @property
    def run_ids(self) -> list[str]:
        return list(dict.fromkeys(run_id for _, run_id in self._rows if isinstance(run_id, str)))

    @property
    def has_recordings(self) -> bool:
        """As against notebooks and series, which go to the notebook."""
        return any(isinstance(run, str) or run.code != "file-for-the-notebook" for _, run in self._rows)

    def begin(self, experiment: Experiment, names: Sequence[str]) -> None:
        self._experiment, self._rows = experiment, [(name, NOT_READ) for name in names]

    def note(self, index: int, run: str | Refusal) -> None:
        self._rows[index] = self._rows[index][0], run

    def is_refused(self, index: int) -> bool:
        outcome = self._row(self._rows[index])[1]
        return isinstance(outcome, Refusal) and outcome is not BEING_FITTED

    def status(self) -> Text:
        if self._acquisition.results.is_busy:
            return Text(say("Fitting the motion…"), state="fitting")
        measured, count = len(self._batch().results), len(self._rows)
        words = say("{measured} of {count} files gave a result. The table is below.", measured=measured, count=count)
        return Text(words, state="done" if measured else "failed")

    def view(self, is_current: bool) -> View:
        """It folds up when another run is on show."""
        if not self.has_recordings:
            return {}
        batch = self._batch()
        view: dict[str, Part] = {"batch-card": Checkbox(is_current), "batch": batch.numbers()}
        view |= {
            "batch-remarks": Sentences(
                tuple(text if name in text else f"{name}: {text}" for name, text in batch.remarks)
            )
        }
        view |= self._values_view()
        if self._experiment.batch_columns:
            button = Button(enabled=not self._acquisition.results.is_busy)
            view |= {"batch-download": button, "batch-report": button}
        return view | {"batch-note": Text(batch.note)} if batch.note else view

    def _values_view(self) -> View:
        """A field for each run, for what the experiment varies."""
        if (varied := self._experiment.varied) is None:
            return {}
        field, rows = self._experiment.fields[varied.control], dict[str, View]()
        for run_id in self.run_ids:
            if run := self._acquisition.store.run(run_id):
                value = run.setup_value(field.key)
                shown = self._refused.get(run_id, Field("")) if value is None else Field(text_of(field, value))
                rows[run_id] = {"batch-name": Text(run.name), "batch-value": shown, "batch-unit": Text(varied.unit)}
        return {"batch-values": Rows(rows), "batch-values-title": Text(say(varied.label))} if rows else {}

    def _type(self, event: Edited) -> None:
        """A refused number counts as empty, as in the set-up."""
        run, varied = self._acquisition.store.run(event.row), self._experiment.varied
        if not (run and varied and (field := self._experiment.fields[varied.control]).rule):
            return
        self._refused.pop(event.row, None)
        try:
            changed = run.with_setup_values({field.key: field.rule.read(event.text)})
        except Refusal as refusal:
            changed = run.with_setup_values({field.key: None})
            self._refused[event.row] = Field(event.text, explain(refusal))
        self._acquisition.edit(f"value of {event.row}", lambda _: changed, only_id=event.row)

    def _batch(self) -> Batch:
        return Batch(self._experiment, tuple(map(self._row, self._rows)))

    def _row(self, row: tuple[str, str | Refusal]) -> tuple[str, Outcome]:
        (name, run_id), results = row, self._acquisition.results
        if isinstance(run_id, Refusal):
            return name, run_id
        if (run := self._acquisition.store.run(run_id)) is None:
            return name, GONE
        outcome = None if results.job(run_id) else results.outcome(run_id)
        return name if self._experiment.joins_trials else run.name or name, outcome or BEING_FITTED

    def _download(self, event: Pressed) -> Sequence[Effect]:
        if event.control == "batch-report":
            return (report_download("pendulums", self._batch().report()),)
        return (self._csv_style.download("pendulums", *self._batch().csv_table()),)
