"""The run on show: how far its measurement has come, and its saving, editing and undoing, whatever its source."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from pendweb.experiments.experiment import Experiment, Recorder, Sight
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.result import Result
from pendweb.experiments.run import Run
from pendweb.formats.figures import Point, Shapes, Span
from pendweb.formats.notebook import TableChoices, new_id
from pendweb.lab.job import Job, Throttle
from pendweb.lab.measure.picture import PictureView
from pendweb.lab.measure.results import Results
from pendweb.lab.store import Store
from pendweb.records import AnglePair, Caution, Clock, Frame, Marks, Recording, Refusal

Phase = Literal["idle", "recording", "finishing", "fitting", "done", "failed"]
Trigger = Literal["begin", "stop", "fit", "measured", "refused", "clear"]
Origin = Literal["user", "sample", "notebook"]

# "Finishing" lets the tracker catch up. While a run is fitted again, its last result stays on show.
TRANSITIONS: dict[Phase, dict[Trigger, Phase]] = {
    "idle":      {"begin": "recording", "fit": "fitting", "refused": "failed", "clear": "idle"},
    "recording": {"begin": "recording", "stop": "finishing", "fit": "fitting", "refused": "failed", "clear": "idle"},
    "finishing": {"begin": "recording", "fit": "fitting", "refused": "failed", "clear": "idle"},
    "fitting":   {"begin": "recording", "fit": "fitting", "measured": "done", "refused": "failed", "clear": "idle"},
    "done":      {"begin": "recording", "fit": "fitting", "measured": "done", "refused": "failed", "clear": "idle"},
    "failed":    {"begin": "recording", "fit": "fitting", "measured": "done", "refused": "failed", "clear": "idle"},
}  # fmt: skip

# Digits that change faster than this cannot be read.
REFRESH_S = 0.4
# A crash may lose five seconds at most, and a save takes a moment to reach the disk.
SAVE_EVERY_S = 3.0


class Acquisition:
    """Once a run has a recording it lives in the store, and this holds only its id."""

    def __init__(self, store: Store) -> None:
        self.store, self.results = store, Results(store)
        self.phase: Phase = "idle"
        self._refreshing, self._saving = Throttle(REFRESH_S), Throttle(SAVE_EVERY_S)
        self._saves_as_it_goes = True
        self.adds_trials = False
        self._reset("", Run(), "user", 0)

    def _reset(self, run_id: str, draft: Run, origin: Origin, now_s: float) -> None:
        self.run_id, self.origin = run_id, origin
        self.batch_ids: Sequence[str] = ()  # the runs that share this one's set-up
        self.picture = PictureView()
        self.recorder: Recorder | None = None
        self.sight: Sight = "searching"
        self.refreshes = 0
        self.refusal: Refusal | None = None  # of the last attempt at a recording, even if an earlier one is on show
        self._draft, self._created_s = draft, now_s
        self._earlier_trials: tuple[AnglePair, ...] = ()
        self._before_recording: Run | None = None
        self._finishing: tuple[Job[Recording], Sequence[Caution]] | None = None
        self._undoing: list[tuple[str, dict[str, Run]]] = []

    @property
    def run(self) -> Run:
        return self.store.run(self.run_id) or self._draft

    @property
    def experiment(self) -> Experiment:
        return experiment_of(self._draft.kind)

    @property
    def is_recording(self) -> bool:
        return self.phase in ("recording", "finishing")

    @property
    def result(self) -> Result | None:
        outcome = self.results.outcome(self.run_id)
        return outcome if isinstance(outcome, Result) and not self.is_recording else None

    @property
    def own_recording(self) -> Recording:
        """What this source has given, without the trials that came before it."""
        recording = self.run.recording
        return recording[len(self._earlier_trials) :] if isinstance(recording, tuple) else recording

    @property
    def wants_ticks(self) -> bool:
        return self.phase == "finishing" or self.results.is_busy

    @property
    def can_undo(self) -> bool:
        return bool(self._undoing) and not self.is_recording

    def clear(self, kind: str) -> None:
        """Put the run away. One that is cut short still reaches the notebook with its result."""
        self._wind_up()
        self._fire("clear")
        self._reset("", Run(kind), "user", 0)

    def put_down(self) -> None:
        """Its source is closed. What was recorded is kept and shown."""
        self._wind_up()
        if self.phase == "idle":  # it was still waiting for a file
            self.cancel()

    def new_run(self, plan: Run, now_s: float, origin: Origin = "user", *, joins: bool = False) -> None:
        """Or, where trials add up and that is wanted, a new trial of the run on show."""
        self._wind_up()
        shown = self.store.run(self.run_id)
        is_trial = (joins or self.adds_trials) and origin == "user" and self.origin != "sample"
        self._fire("clear")
        if is_trial and shown and shown.kind == plan.kind and isinstance(shown.recording, tuple):
            undoing = self._undoing
            self._reset(self.run_id, shown, self.origin, self._created_s)
            self._earlier_trials, self._undoing = shown.recording, undoing
        else:
            self._reset(new_id(), plan, origin, now_s)

    def open(self, run_id: str, origin: Origin = "notebook") -> None:
        """One that the store holds. Looking at it changes nothing stored, unless it was never finished."""
        self._wind_up()
        if run := self.store.run(run_id):
            self._fire("clear")
            self._reset(run_id, run, origin, self.store.entries[run_id].created_s)
            self._save(replace(run, finished=True))
            self._fire("fit")

    def begin(self, clock: Clock, taps_px: Sequence[Point] = (), recorder: Recorder | None = None) -> None:
        """With taps, the same film comes again, and the stored run stays until that gives a recording."""
        self._fire("begin")
        self.recorder, self.sight = recorder or self.experiment.recorder(clock, taps_px), "searching"
        self.refusal = self._finishing = None
        self._refreshing, self._saving = Throttle(REFRESH_S), Throttle(SAVE_EVERY_S)
        self._saves_as_it_goes = not taps_px
        if (stored := self.store.run(self.run_id)) and stored.finished:
            self._before_recording = stored

    def feed(self, frame: Frame, now_s: float) -> None:
        if self.phase != "recording" or self.recorder is None:
            return
        try:
            self.recorder.feed(frame)
        except Refusal as refusal:
            self.fail(refusal)
            return
        self.take_stock(now_s, frame.is_late)

    def take_stock(self, now_s: float, is_late: bool = False) -> None:
        """After the recorder was given something new: its estimate, and now and then a save."""
        if self.recorder and self._refreshing.allows(now_s, is_late):
            self.sight, so_far = self.recorder.refresh(self.run)
            self.refreshes += 1
            if so_far and self._saves_as_it_goes and self._saving.allows(now_s):
                self._save(replace(self._with_recording(so_far, ()), finished=False))

    def show(self, frame: Frame, is_camera: bool = False) -> None:
        self.picture.show(frame, self._shapes(frame.time_s), is_camera)

    def stop(self, cautions: Sequence[Caution] = ()) -> None:
        """The cautions are those of the source."""
        if self.phase == "recording" and self.recorder:
            self._fire("stop")
            self._finishing = Job(self.recorder.finish()), cautions

    def keep(
        self,
        recording: Recording,
        cautions: Sequence[Caution] = (),
        table: TableChoices | None = None,
        data: bytes = b"",
    ) -> None:
        """Store the run's recording, in place of any that this source gave before."""
        before = self._before_recording or self.store.run(self.run_id)
        if before and before.finished:
            self._remember("table" if table else new_id(), {self.run_id: before})
        self.refusal = self._before_recording = None
        first_trial = len(self._earlier_trials)
        table = table and replace(table, first_trial=first_trial)
        self._save(replace(self._with_recording(recording, cautions), table=table, table_data=data, finished=True))
        self._fire("fit")

    def keep_corrected(self, recording: Recording, table: TableChoices, data: bytes) -> None:
        """The same table, read in another way."""
        if (run := self.store.run(self.run_id)) and run.table and isinstance(run.recording, tuple):
            self._earlier_trials = run.recording[: run.table.first_trial]
        self.keep(recording, (), table, data)

    def keep_marked(
        self,
        recording: Recording,
        cautions: Sequence[Caution],
        marks: Marks,
        span_s: Span | None,
        why_none: Refusal | None,
    ) -> None:
        """What was made of the film by hand. With no recording, the refusal is back that the film began with."""
        if before := self.store.run(self.run_id):
            self._remember("marks", {self.run_id: before})
        is_same = recording == self.own_recording
        run = replace(self.run if is_same else self._with_recording(recording, cautions), marks=marks, span_s=span_s)
        self.refusal, self.recorder = None if recording else why_none, self.recorder if is_same else None
        if run.recording:
            self._save(run)
        elif before:
            self.store.remove(self.run_id)
        self._draft = run
        self._fire("fit" if run.recording else "refused")

    def fail(self, refusal: Refusal) -> None:
        """What was stored until now stays, and is shown."""
        self.refusal = refusal.detached()
        self.recorder = self._finishing = self._before_recording = None
        if stored := self.store.run(self.run_id):
            self._save(replace(stored, finished=True))
        self._fire("fit" if stored else "refused")

    def cancel(self) -> None:
        """As if this source had never been opened."""
        before = self._before_recording if self.is_recording else self.store.run(self.run_id)
        if before is None:
            if self.run_id in self.store.entries:
                self.store.remove(self.run_id)
            self._fire("clear")
            self._reset("", Run(self._draft.kind), "user", 0)
            return
        self.recorder = self._finishing = self._before_recording = None
        self._save(replace(before, name=self.run.name, setup=self.run.setup, model=self.run.model))
        self._fire("fit")

    def edit(self, what: str, change: Callable[[Run], Run], *, whole_batch: bool = False, only_id: str = "") -> None:
        """Edits of the same thing that follow each other are undone together."""
        run_ids = [only_id or self.run_id, *(self.batch_ids if whole_batch else ())]
        before = {run_id: run for run_id in run_ids if (run := self.store.run(run_id))}
        after = {run_id: change(run) for run_id, run in before.items()}
        self._draft = after.get(self.run_id) or (self._draft if only_id else change(self._draft))
        if after == before:
            return
        if not self.is_recording:
            self._remember(what, before)
            self.refusal = None
        for run_id, run in after.items():
            self.store.save(run_id, run, self._created_s)

    def undo(self) -> None:
        if not self.can_undo:
            return
        for run_id, before in self._undoing.pop()[1].items():
            if now := self.store.run(run_id):
                self.store.save(run_id, replace(before, name=now.name, notes=now.notes), self._created_s)
                if before.recording != now.recording:
                    self.recorder = None  # it would draw what was undone
        self.refusal = None

    def work(self) -> None:
        """Take the tracker's last steps, or a fit, a slice further."""
        if self._finishing is None:
            self.results.work(self.run_id)
            return
        (job, cautions), self._finishing = self._finishing, None  # so that a fault in the slice ends the job
        job.do_a_slice()
        if job.running:
            self._finishing = job, cautions
        elif job.refusal:
            self.fail(job.refusal)
        elif job.result:
            self.keep(job.result, cautions)

    def follow_the_store(self, others_in_use: Sequence[str]) -> None:
        """After anything that may have changed a run, here or in the notebook or in another tab."""
        self.results.follow([self.run_id, *others_in_use])
        stored = self.store.run(self.run_id)
        if self.phase == "idle" or self.is_recording or (stored is None and not self._draft.recording):
            return
        if stored is None:
            self.clear(self._draft.kind)
            return
        self._draft = stored
        is_fitting = self.results.job(self.run_id) or not stored.finished
        self._fire("fit" if is_fitting else "measured" if self.result else "refused")
        self.picture.draw(self._shapes(self.picture.time_s))

    def _fire(self, trigger: Trigger) -> None:
        self.phase = TRANSITIONS[self.phase][trigger]

    def _wind_up(self) -> None:
        self.stop()
        while self._finishing:
            self.work()
        self.results.update(self.run_id)

    def _with_recording(self, recording: Recording, cautions: Sequence[Caution]) -> Run:
        """A stretch belongs to the recording that it was chosen on."""
        run = replace(self.run, recording=self._earlier_trials, span_s=None, choice=None)
        run = run if self._earlier_trials else replace(run, marks=Marks())
        return run.with_recording(recording, cautions)

    def _save(self, run: Run) -> None:
        # A sample is no measurement, so it must not move the g of the student's series.
        self.store.save(self.run_id, run, self._created_s, left_out=self.origin == "sample")
        self._draft = run

    def _remember(self, what: str, before: dict[str, Run]) -> None:
        if not self._undoing or self._undoing[-1][0] != what:
            self._undoing.append((what, before))

    def _shapes(self, time_s: float) -> Shapes:
        followed = self.recorder.shapes(time_s) if self.recorder else ()
        return followed + (self.result.shapes(time_s) if self.result else ())
