"""What double and coupled pendulums share as experiments: from a film or a table to trials, and on to a run."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from pendweb.analysis.pairs.samples import PairSamples
from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Point, Span, Table
from pendweb.formats.notebook.runs import Run, RunDetails
from pendweb.formats.pair_tables import Kind
from pendweb.lab.downloads import CsvStyle, file_stem, report_download
from pendweb.lab.events import Effect
from pendweb.lab.experiment import Kept
from pendweb.lab.form import Form
from pendweb.lab.job import Job
from pendweb.lab.legacy import Event
from pendweb.lab.measure.overlay import Shapes
from pendweb.lab.pairs.measure.filming import Filming, Sight
from pendweb.lab.pairs.measure.table_import import PairTableImport
from pendweb.lab.pairs.results.run import CSV_HEADER, PairRun, Recorded, angles_plot, pair_report, warning_texts
from pendweb.lab.results.headline import stacked
from pendweb.lab.results.setup_form import setup_rule
from pendweb.lab.view import Button, Part, Progress, Sentences, Shown, View
from pendweb.records import AnglePair, Caution, Clock, Frame, Refusal
from pendweb.synthetic.pairs import PairFilm
from pendweb.vision.pairs import PairTracker
from pendweb.words.language import say

Result = TypeVar("Result", bound=PairRun)
Slices = Generator[float | None, None, Result]


class PairExperiment(ABC, Generic[Result]):
    """The last result stays on show while a changed setting is worked through, so that the page does not jump."""

    taps_needed = 2
    kind: Kind
    # The codes of cautions that describe the run, and do not make it doubtful.
    said_in_the_verdict: tuple[str, ...]

    def __init__(self) -> None:
        self._form = Form({"pair-slowed": setup_rule("slowed", 1)})
        self._csv_style = CsvStyle()
        self._forget_run()

    def _forget_run(self) -> None:
        self._name = self._notes = ""
        self._filming: Filming | None = None
        self._table: PairTableImport | None = None
        self._sample: PairFilm | None = None
        self._trials: tuple[AnglePair, ...] = ()
        self._span_s: Span | None = None
        self._choice: int | None = None
        self._job: Job[Result] | None = None
        self._run: Result | None = None
        self._refusal: Refusal | None = None
        self._kept: Kept | None = None
        self._figures: View = {}

    @property
    def wants_ticks(self) -> bool:
        return self._job is not None and self._job.running

    @property
    def outcome(self) -> str | Refusal | None:
        if self._run is None:
            return self._refusal
        if any(caution.code not in self.said_in_the_verdict for caution in self._run.cautions):
            return say("Done, but read the warning below. {result}", result=self._run.verdict)
        return say("Done. {result}", result=self._run.verdict)

    @property
    def kept(self) -> Kept | None:
        return self._kept

    @property
    def missed_until_s(self) -> float | None:
        return self._filming.tracker.missed_until_s if self._filming else None

    def clear(self) -> None:
        self._forget_run()

    def begin(self, name: str, clock: Clock, taps_px: Sequence[Point] = ()) -> None:
        self.clear()
        self._name, self._filming = name, Filming(self._new_tracker(taps_px))

    def begin_sample(self, name: str) -> Iterator[Frame]:
        self.begin(name, "file")
        self._form.set("pair-slowed", None)
        self._sample = self._sample_film()
        return self._sample.frames()

    def feed(self, frame: Frame) -> None:
        if self._filming:
            self._filming.tracker.feed(frame)

    def point_out(self, taps_px: Sequence[Point]) -> None:
        if self._filming:
            self._filming.tracker.point_out(taps_px)

    def refresh(self) -> str:
        if self._filming is None:
            return ""
        sight = self._filming.refresh()
        if self._filming.angles and (plot := self._filming.plot(self._labels())):
            self._figures = {"angle-card": Shown(), "angle-plot": plot}
            self._keep(self._with_earlier([self._filming.angles]), finished=False)
        return self._live_words(sight)

    def growing_plots(self) -> View:
        return {}

    def finish(self, cautions: Sequence[Caution]) -> None:
        if self._filming:
            self._job = Job(self._finishing(self._filming, cautions))

    def overlay(self, time_s: float) -> Shapes:
        return self._filming.shapes(time_s) if self._filming else ()

    def read_table(self, name: str, data: bytes) -> None:
        self.clear()
        self._name, self._table = name, PairTableImport(name, data, self.kind)
        self._use_table(self._table)

    def restore(self, run: Run) -> None:
        self.clear()
        self._name, self._notes, self._span_s = run.name, run.notes, run.details.span_s
        self._choice = run.details.choice
        self._form.set("pair-slowed", run.details.setup.slowed)
        self._trials = run.recording if isinstance(run.recording, tuple) else ()
        self._measure_anew()

    def handle(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "tick" if self._job:
                self._work(self._job)
            case "pair-slowed" if self._form.type(event.name, event.text):
                self._measure_anew()
            case "angle-plot" if len(event.numbers) == 2 and len(self._trials) == 1:
                slowed = self._form.get("pair-slowed") or 1
                self._choose_span((min(event.numbers) * slowed, max(event.numbers) * slowed))
            case "whole-run":
                self._choose_span(None)
            case "pair-csv-style":
                self._csv_style.choose(event.text)
            case "language":
                self._draw()
            case name if name.startswith("table-") and self._table:
                self._table.handle(event)
                self._use_table(self._table)
        return self._download(event.name)

    def view(self) -> View:
        view: dict[str, Part] = {"pair": Shown(self.kind), self.kind: Shown(), **self._form.view(), **self._figures}
        if self._job and self._job.running:
            view["pair-progress"] = Progress(self._job.share)
        if self._run:
            view["pair-csv-style"] = self._csv_style.view()
        return view | dict(self._table.view()) if self._table else view

    @abstractmethod
    def _labels(self) -> tuple[str, str]: ...

    @abstractmethod
    def _live_words(self, sight: Sight) -> str: ...

    @abstractmethod
    def _new_tracker(self, taps_px: Sequence[Point]) -> PairTracker: ...

    @abstractmethod
    def _sample_film(self) -> PairFilm: ...

    @abstractmethod
    def _truth_rows(self, run: Result) -> tuple[tuple[str, str, str], ...]:
        """A label, the sample's true value and the measured one."""

    @abstractmethod
    def _measuring(self, recorded: Recorded) -> Slices[Result]: ...

    def _with_earlier(self, trials: Sequence[AnglePair]) -> tuple[AnglePair, ...]:
        return tuple(trials)

    def _description(self) -> Mapping[str, float | str]:
        """What the notebook stores of the apparatus."""
        return {}

    def _recorded(self) -> Recorded:
        return Recorded(self._name, self._trials, self._form.get("pair-slowed"), self._span_s)

    def _finishing(self, filming: Filming, cautions: Sequence[Caution]) -> Slices[Result]:
        self._trials = self._with_earlier([(yield from filming.finish(cautions))])
        self._keep(self._trials)
        return (yield from self._measuring(self._recorded()))

    def _use_table(self, table: PairTableImport) -> None:
        self._trials = self._with_earlier(table.found.trials) if table.found else ()
        self._job, self._run, self._refusal, self._choice, self._figures = None, None, table.refusal, None, {}
        self._measure_anew()

    def _choose_span(self, span_s: Span | None) -> None:
        self._span_s, self._choice = span_s, None
        self._measure_anew()

    def _measure_anew(self) -> None:
        if self._trials:
            self._job = Job(self._measuring(self._recorded()))
            self._keep(self._trials)

    def _keep(self, trials: tuple[AnglePair, ...], finished: bool = True) -> None:
        setup = Setup(slowed=self._form.get("pair-slowed"))
        details = RunDetails(self.kind, setup, self._description(), self._span_s, self._choice, finished=finished)
        self._kept = Kept(trials, details)

    def _work(self, job: Job[Result]) -> None:
        job.do_a_slice()
        if not job.running:
            self._job, self._run, self._refusal = None, job.result, job.refusal
            self._draw()

    def _draw(self) -> None:
        """Angles that give no result are still shown, and can be saved."""
        run, recorded = self._run, self._recorded()
        view: dict[str, Part] = {"angle-card": Shown(), "download": Button()} if self._trials else {}
        if self._span_s:
            view["whole-run"] = Button()
        if run:
            view |= stacked({name: readout for name, (_, readout) in run.readouts().items()})
            view |= {"angle-plot": run.overview(), "pair-details": Shown(), f"{self.kind}-details": Shown()}
            for section in run.sections().values():
                view |= section
            if warnings := warning_texts(recorded, run.cautions):
                view["warnings"] = Sentences(warnings)
            if self._sample:
                view |= {
                    "truth-card": Shown(),
                    "truth": Table(("", say("True"), say("Measured")), self._truth_rows(run)),
                }
        elif self._trials:
            samples = PairSamples.of(recorded.in_real_time()[-1])
            view["angle-plot"] = angles_plot(samples, self._labels(), say("Both angles, as they were recorded."))
        self._figures = view

    def _download(self, button: str) -> Sequence[Effect]:
        stem = file_stem(self._name) if button in ("download", "pair-report") else ""
        if button == "download" and self._trials:
            return (self._csv_style.download(f"{stem}-angles", CSV_HEADER, self._recorded().csv_rows()),)
        if button == "pair-report" and self._run:
            return (report_download(f"{stem}-report", pair_report(self._run, self._notes)),)
        return ()
