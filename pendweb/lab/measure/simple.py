"""The simple pendulum as an experiment of the Measure panel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Point, Span
from pendweb.formats.notebook.runs import Run, RunDetails, summary_of
from pendweb.lab.events import Effect
from pendweb.lab.experiment import Kept
from pendweb.lab.legacy import Event
from pendweb.lab.measure.following import Following
from pendweb.lab.measure.overlay import Shapes, moment_shapes
from pendweb.lab.measure.truth import truth_table
from pendweb.lab.results import MeasuredRun, Results
from pendweb.lab.results.headline import UNKNOWN, theory
from pendweb.lab.results.plots import live_angle_plot
from pendweb.lab.tables.importing import TableImport
from pendweb.lab.view import Part, Shown, View
from pendweb.records import Caution, Clock, Frame, Refusal, Signal, Track
from pendweb.synthetic import SAMPLE_LENGTH_M, Film, sample_film
from pendweb.words.language import measured, phrase, say

SAMPLE_SETUP = Setup(length_m=SAMPLE_LENGTH_M)


class SimpleExperiment:
    invitation = phrase("Swing anything on a string. Turn on the camera, open a video, or try the sample.")
    taps_needed = 1
    needs_its_release = False
    missed_until_s = None

    def __init__(self) -> None:
        self.results = Results()
        self._name = ""
        self._following: Following | None = None
        self._table: TableImport | None = None
        self._sample: Film | None = None
        self._setup_before_sample = Setup()
        self._refusal: Refusal | None = None
        self._kept: tuple[MeasuredRun | Track, Kept] | None = None

    @property
    def wants_ticks(self) -> bool:
        return self.results.wants_ticks

    @property
    def outcome(self) -> str | Refusal | None:
        run = self.results.run
        if run is None:
            return self._refusal
        period = measured(run.swing.period_s, "s")
        if run.cautions:
            return say("Done, but read the warning below. The period is {period}.", period=period)
        if run.g_m_s2:
            return say("Done. The period is {period}, and g is {g}.", period=period, g=measured(run.g_m_s2, "m/s²"))
        return say("Done. The period is {period}. Type the length to get g.", period=period)

    @property
    def kept(self) -> Kept | None:
        following = self._following
        state = following.track if following and following.estimate else self.results.run_to_keep
        if state is None:
            return None
        if self._kept is None or self._kept[0] is not state:
            self._kept = state, self._to_keep(state)
        return self._kept[1]

    def clear(self) -> None:
        self.results.clear()
        if self._sample and self.results.setup == SAMPLE_SETUP:
            self.results.use_setup(self._setup_before_sample)
        self._following = self._table = self._sample = self._refusal = self._kept = None

    def begin(self, name: str, clock: Clock, taps_px: Sequence[Point] = ()) -> None:
        self.clear()
        self._name, self._following = name, Following(clock, taps_px[0] if taps_px else None)

    def begin_sample(self, name: str) -> Iterator[Frame]:
        self.begin(name, "file")
        self._sample, self._setup_before_sample = sample_film(), self.results.setup
        self.results.use_setup(SAMPLE_SETUP)
        return self._sample.frames()

    def feed(self, frame: Frame) -> None:
        if self._following:
            self._following.feed(frame)

    def point_out(self, taps_px: Sequence[Point]) -> None:
        if self._following:
            self._following.point_out(taps_px[0])

    def refresh(self) -> str:
        if self._following is None:
            return ""
        self._following.refresh(self.results.setup)
        self.results.preview(self._following.estimate)
        return self._following.status()

    def growing_plots(self) -> View:
        estimate = self._following.estimate_until_now(self.results.setup) if self._following else None
        return {"angle-plot": live_angle_plot(estimate, self.results.smooth)} if estimate else {}

    def finish(self, cautions: Sequence[Caution]) -> None:
        if self._following is None:
            return
        self.results.clear()
        try:
            track = self._following.tracker.finish()
        except Refusal as refusal:
            self._refusal = refusal
            return
        finally:
            self._following = None  # the fit needs the room that the tracker's frames took
        self._measure(replace(track, cautions=(*track.cautions, *cautions)))

    def overlay(self, time_s: float) -> Shapes:
        if self._following:
            return self._following.shapes()
        run = self.results.run
        return moment_shapes(run.recording, run.swing.arc, time_s) if run and isinstance(run.recording, Track) else ()

    def read_table(self, name: str, data: bytes) -> None:
        self.clear()
        self._name, self._table = name, TableImport(name, data)
        self._measure_table(self._table)

    def restore(self, run: Run) -> None:
        self.clear()
        self._name = run.name
        self.results.use_setup(run.details.setup)
        if not isinstance(run.recording, tuple):
            self._measure(run.recording, run.details.span_s, run.details.choice)
        self.results.notes = run.notes

    def handle(self, event: Event) -> Sequence[Effect]:
        if self._table and event.name.startswith("table-"):
            self._table.handle(event)
            self._measure_table(self._table)
            return ()
        return self.results.handle(event)

    def view(self) -> View:
        view: dict[str, Part] = {"simple": Shown(), "period": UNKNOWN, "g": UNKNOWN}
        view["theory"] = theory(self.results.setup, None)
        view |= self.results.view()
        if "angle-plot" in view:
            view |= {"angle-card": Shown(), "cycles-row": Shown()}
        if self._table:
            view |= self._table.view()
        if self._sample and (run := self.results.run):
            view |= {"truth-card": Shown(), "truth": truth_table(self._sample, run)}
        return view

    def _measure(self, recording: Track | Signal, span_s: Span | None = None, choice: int | None = None) -> None:
        self._refusal = None
        try:
            self.results.show(recording, self._name, span_s, choice)
        except Refusal as refusal:
            self._refusal = refusal

    def _measure_table(self, table: TableImport) -> None:
        if table.recording is None:
            self.results.clear()
            self._refusal = table.refusal
        elif self.results.run is None or self.results.run.recording is not table.recording:
            self._measure(table.recording)

    def _to_keep(self, state: MeasuredRun | Track) -> Kept:
        if isinstance(state, Track):
            return Kept(state, RunDetails(setup=self.results.setup, finished=False))
        summary = summary_of(state.swing, state.g_m_s2)
        details = RunDetails(setup=state.setup, span_s=state.span_s, choice=state.choice, summary=summary)
        return Kept(state.recording, details)
