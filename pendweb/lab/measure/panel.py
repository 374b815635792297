"""The Measure panel: a source feeds the acquisition, whose run is shown with its set-up and its result."""

import math
from collections.abc import Sequence

from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Command, Effect, Event, Fault, Handlers, LanguageChanged, Pressed, Tick, Touched
from pendweb.lab.job import Throttle
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.camera_source import CameraFrame, CameraSource
from pendweb.lab.measure.file_source import FileSource
from pendweb.lab.measure.files import VideoFrame, VideoScrubbed
from pendweb.lab.measure.next_run import NextRun
from pendweb.lab.measure.result_view import ResultView
from pendweb.lab.measure.run_report import RunReport
from pendweb.lab.measure.sample_source import SampleSource
from pendweb.lab.measure.sensor_source import SensorRead, SensorSource
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.measure.source import Source
from pendweb.lab.store import RunOpened, Store
from pendweb.lab.view import Button, Part, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import say

# Stop takes the place of the button that began a run, and Start that of Stop. A tap this soon is half of a double tap.
DOUBLE_TAP_S = 0.6
# A curve that grows this often seems to flow.
GROW_EVERY_S = 0.09


class MeasurePanel:
    def __init__(self, store: Store) -> None:
        store.watchers.append("measure")
        self.handlers = handlers = Handlers()
        self._store, self._acquisition = store, Acquisition(store)
        self._setup = SetupForm(handlers, self._acquisition, lambda *choice: self._source.change_kind(*choice))
        csv_style, shared = CsvStyle(), (self._acquisition, self._setup, self._use)
        self._result_view = ResultView(handlers, self._acquisition, csv_style)
        self._report = RunReport(handlers, self._acquisition)
        self._next = NextRun(handlers, self._acquisition, self._setup)
        self._camera, self._files = CameraSource(handlers, *shared), FileSource(handlers, *shared, csv_style)
        SampleSource(handlers, *shared)
        self._sensor = SensorSource(handlers, *shared)
        self._source = self._no_source = Source(*shared)
        self._switched_s = -math.inf
        self._remembered_id = ""
        self._growing = Throttle(GROW_EVERY_S)
        self._run_view: View | None = None  # kept between refreshes, since the view is asked for at every frame
        handlers.on(Pressed, self._switch, "start", "stop", "next-run")
        handlers.on(Pressed, lambda _: self._acquisition.undo(), "undo")
        handlers.on(Touched, self._touch, "overlay")
        handlers.on(Pressed, self._follow_taps, "follow-taps")
        handlers.on(RunOpened, self._open)
        handlers.on(Tick, self._tick)
        handlers.on(Fault, lambda _: self._source.recover())
        handlers.on(LanguageChanged, self._reword)

    @property
    def wants_ticks(self) -> bool:
        return self._acquisition.wants_ticks or self._source.wants_ticks

    def handle(self, event: Event) -> Sequence[Effect]:
        acquisition = self._acquisition
        before = acquisition.phase, acquisition.run_id, acquisition.refreshes
        effects = [*self.handlers.handle(event), *self._source.go_on(event.now_s)]
        if acquisition.phase == "recording" and before[0] != "recording" and isinstance(event, Pressed):
            self._switched_s = event.now_s
        is_a_frame = isinstance(event, CameraFrame | VideoFrame | VideoScrubbed | SensorRead) or (
            isinstance(event, Tick) and self._source.wants_ticks
        )
        if not is_a_frame or before != (acquisition.phase, acquisition.run_id, acquisition.refreshes):
            effects += self._follow_the_store()
        elif self._run_view and acquisition.phase == "recording":
            is_late = isinstance(event, CameraFrame) and event.dropped + event.waiting > 0
            if not isinstance(event, VideoFrame) and self._growing.allows(event.now_s, is_late):
                self._run_view = {**self._run_view, **self._result_view.growing_plot()}
        return [*effects, *self._store.news()]

    def view(self) -> View:
        if self._run_view is None:
            is_batch_current = self._source is self._files and self._files.is_batch
            parts = (
                self._setup.view(),
                self._result_view.view(),
                self._report.view(),
                self._files.table.view(),
                self._own_view(),
                self._next.view(),
            )
            self._run_view = {
                name: part for view in (*parts, self._files.batch.view(is_batch_current)) for name, part in view.items()
            }
        view = {**self._run_view, **self._acquisition.picture.view(), **self._source.view()}
        return view | {"status": self._next.status(view["status"])}

    def _follow_the_store(self) -> Sequence[Effect]:
        acquisition, self._run_view = self._acquisition, None
        acquisition.follow_the_store(self._files.batch.run_ids)
        if self._result_view.follow():
            acquisition.follow_the_store(self._files.batch.run_ids)
        self._setup.follow()
        self._files.table.follow()
        run_id = acquisition.run_id if acquisition.run_id in self._store.entries else ""
        if run_id == self._remembered_id:
            return ()
        self._remembered_id = run_id
        return (Command("page.remember_run", {"id": run_id}),)  # the page asks for it again after a crash

    def _own_view(self) -> View:
        acquisition = self._acquisition
        view: dict[str, Part] = {"status": self._status()}
        if acquisition.is_recording:
            view |= {"bench": Shown("running"), "stop": Button(enabled=acquisition.phase == "recording")}
        else:
            has_no_picture = acquisition.run.recording and acquisition.picture.is_empty
            state = "table" if has_no_picture else "idle" if acquisition.phase == "idle" else "ended"
            view |= {"bench": Shown(state), "start": Button(say("Start"), enabled=False)}
        if acquisition.phase == "idle":
            view |= {"steps": Shown(), "release-step": Text(say(acquisition.experiment.release_step))}
        if self._lacks_a_film_to_mark():
            view["no-film"] = Shown()
        return view | {"undo": Button(enabled=acquisition.can_undo)}

    def _lacks_a_film_to_mark(self) -> bool:
        """A stored run that was filmed, or one from the camera that went wrong."""
        acquisition, result = self._acquisition, self._acquisition.result
        if not acquisition.experiment.marking_tools or acquisition.phase not in ("done", "failed"):
            return False
        if acquisition.origin == "notebook":
            recording = acquisition.run.recording
            trials = recording if isinstance(recording, tuple) else (recording,)
            return any(trial.clock not in ("table", "sensor", None) for trial in trials)
        return self._source is self._camera and (result is None or result.is_doubtful)

    def _status(self) -> Text:
        acquisition, result = self._acquisition, self._acquisition.result
        if acquisition.phase == "recording":
            return Text(say(acquisition.experiment.live_words[acquisition.sight]), state="running")
        if acquisition.phase in ("finishing", "fitting"):
            return Text(say("Fitting the motion…"), state="fitting")
        if acquisition.refusal and result:
            return Text(say("{why} The earlier result stays.", why=explain(acquisition.refusal)), state="failed")
        if isinstance(outcome := acquisition.refusal or acquisition.results.outcome(acquisition.run_id), Refusal):
            return Text(explain(outcome), state="failed")
        if result is None or acquisition.phase == "idle":
            return Text(say(acquisition.experiment.invitation), state="idle")
        if result.is_doubtful:
            return Text(say("Done, but read the warning below. {result}", result=result.verdict), state="done")
        return Text(say("Done. {result}", result=result.verdict), state="done")

    def _use(self, source: Source) -> Sequence[Effect]:
        earlier, self._source = self._source, source
        if earlier is source:
            return ()
        effects = earlier.close()
        self._acquisition.put_down()
        return effects

    def _switch(self, event: Pressed) -> Sequence[Effect]:
        if event.now_s < self._switched_s + DOUBLE_TAP_S:
            return ()
        self._switched_s = event.now_s
        if event.control == "stop":
            return self._source.stop()
        if event.control == "next-run":
            return self._go_to_the_next() if self._next.is_offered else ()
        return (self._sensor if self._source is self._sensor else self._camera).start(event)

    def _go_to_the_next(self) -> Sequence[Effect]:
        self._next.ask()
        return self._source.get_ready()

    def _tick(self, event: Tick) -> None:
        self._source.tick(event.now_s)
        self._acquisition.work()

    def _touch(self, event: Touched) -> Sequence[Effect]:
        """A tap may be a stray one, so where there is a result to lose it only asks."""
        acquisition = self._acquisition
        if not self._source.can_point_out:
            return ()
        acquisition.picture.touch(event.phase, event.point, acquisition.experiment.taps_needed)
        return () if acquisition.result else self._follow_taps(event)

    def _follow_taps(self, _: Event) -> Sequence[Effect]:
        taps_px = self._acquisition.picture.take_taps()
        return self._source.point_out(taps_px) if taps_px and self._source.can_point_out else ()

    def _open(self, event: RunOpened) -> Sequence[Effect]:
        effects = self._use(self._no_source)
        if self._store.run(event.run_id) is None:
            self._store.hold(event.run_id, event.contents)
        self._acquisition.open(event.run_id)
        self._acquisition.adds_trials = False
        self._setup.turn_to_this_run()
        return effects

    def _reword(self, _: LanguageChanged) -> None:
        self._result_view.reword()
        self._files.table.reword()
