"""The Measure panel: a bench, the kind of pendulum on it, and the source of its frames."""

from collections.abc import Sequence

from pendweb.formats.notebook.runs import Run
from pendweb.lab.events import Effect, Send
from pendweb.lab.experiment import Experiment
from pendweb.lab.legacy import Event
from pendweb.lab.measure.bench import Bench
from pendweb.lab.measure.camera_source import CameraSource
from pendweb.lab.measure.file_source import FileSource
from pendweb.lab.measure.sample import SampleSource
from pendweb.lab.measure.saving import Autosave
from pendweb.lab.measure.simple import SimpleExperiment
from pendweb.lab.measure.sources import Source
from pendweb.lab.view import Button, Choice, Part, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words.language import say


def new_experiment(kind: str) -> Experiment:
    if kind == "simple":
        return SimpleExperiment()
    from pendweb.lab.pairs import measure  # most visits never need it

    return measure.DoubleExperiment() if kind == "double" else measure.CoupledExperiment()


class MeasurePanel:
    def __init__(self) -> None:
        self._kind = "simple"
        self._experiments = {self._kind: new_experiment(self._kind)}
        self._bench = Bench(self._experiments[self._kind])
        self._source: Source | None = None
        self._timers_s = {"countdown": 0.0, "stop-after": 0.0}
        self._store_trouble = ""

    @property
    def wants_ticks(self) -> bool:
        bench, source = self._bench, self._source
        return bench.phase == "fitting" or bench.experiment.wants_ticks or (source is not None and source.wants_ticks)

    def handle(self, event: Event) -> Sequence[Effect]:
        effects = [*self._change_source(event), *self._handle_own(event)]
        if event.name != "frame" and not (event.name == "tick" and self._bench.phase == "running"):
            self._bench.forget_view()
            effects += self._bench.experiment.handle(event)
        if event.name == "tick" and self._bench.phase == "fitting":
            self._bench.work()
        effects += self._bench.save(event.now_s)
        if self._source:
            try:
                effects += self._source.handle(event)
            except Refusal as refusal:
                self._bench.fail(refusal)
                effects += self._use(None)
        return [*effects, *self._bench.save(event.now_s)]

    def view(self) -> View:
        bench = self._bench
        view: dict[str, Part] = {"status": bench.status(), "kind": Choice(self._kind), **bench.view()}
        if bench.phase in ("running", "fitting"):
            view |= {"bench": Shown("running"), "stop": Button(enabled=bench.phase == "running")}
        else:
            is_stored_run = bench.autosave is not None and self._source is None
            view |= {"bench": Shown("table" if is_stored_run else bench.phase), "start": Button(say("Start"), False)}
        if bench.phase == "idle":
            view["steps"] = Shown()
        if self._store_trouble:
            view |= {"store-banner": Shown(), "store-trouble": Text(self._store_trouble)}
        return view | dict(self._source.view()) if self._source else view

    def _change_source(self, event: Event) -> Sequence[Effect]:
        match event.name, event.payload:
            case "camera-on" | "camera-failed", _ if not isinstance(self._source, CameraSource):
                return self._end_run(event.now_s) + self._use(CameraSource(self._bench, self._timers_s))
            case "sample", _:
                return self._end_run(event.now_s) + self._use(SampleSource(self._bench, event.now_s))
            case "file-offered", _ if event.numbers[0] == 0:
                return self._end_run(event.now_s) + self._use(FileSource(self._bench, int(event.numbers[1])))
            case "open-run", Run() as run:
                return self._end_run(event.now_s) + self._use(None) + self._restore(run)
            case "fault", _:
                return self._recover()
            case "kind", _ if event.text != self._kind:
                keeps_aiming = isinstance(self._source, CameraSource) and self._bench.phase != "running"
                effects = self._end_run(event.now_s) + ([] if keeps_aiming else self._use(None))
                self._choose_kind(event.text)
                return effects
        return ()

    def _handle_own(self, event: Event) -> Sequence[Effect]:
        if event.name in self._timers_s:
            self._timers_s[event.name] = float(event.text)
        elif event.name == "store-trouble":
            self._store_trouble = event.text
        elif event.name == "export":
            return (Send("notebook", Event("export")),)
        elif event.name == "overlay" and self._source:
            point_px = event.numbers[0], event.numbers[1]
            if taps_px := self._bench.stage.touch(event.text, point_px, self._bench.experiment.taps_needed):
                return self._source.point_out(taps_px)
        return ()

    def _recover(self) -> list[Effect]:
        """After an error in our own code: fit what a live run has, and let a class's other files go on."""
        bench, source = self._bench, self._source
        if bench.phase == "running" and isinstance(source, CameraSource):
            return list(source.end("fault"))
        if isinstance(source, FileSource) and source.is_reading:
            bench.fail(Refusal("fault"))
            return list(source.close())
        if bench.phase in ("running", "fitting"):
            bench.fail(Refusal("fault"))
            return self._use(None)
        return []

    def _end_run(self, now_s: float) -> list[Effect]:
        """A run that something else cuts short still reaches the notebook with its result."""
        if self._bench.phase == "running":
            self._bench.stop()
        if self._bench.phase == "fitting":
            self._bench.work()
        return list(self._bench.save(now_s))

    def _use(self, source: Source | None) -> list[Effect]:
        earlier, self._source = self._source, source
        return list(earlier.close()) if earlier else []

    def _choose_kind(self, kind: str) -> None:
        self._bench.clear()
        if kind not in self._experiments:
            self._experiments[kind] = new_experiment(kind)
        self._kind, self._bench.experiment = kind, self._experiments[kind]

    def _restore(self, run: Run) -> list[Effect]:
        self._choose_kind(run.details.kind)
        experiment = self._bench.experiment
        experiment.restore(run)
        # Looking at a finished run changes nothing stored. One that was cut short is saved with its result.
        autosave = Autosave(run.name, run.created_s, run.id, experiment.kept if run.details.finished else None)
        self._bench.reset("ended", autosave)
        return [autosave.remember()]
