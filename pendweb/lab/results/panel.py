"""The part of the Measure panel that holds the set-up and shows a run's results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Estimate, Swing
from pendweb.formats.figures import Span
from pendweb.lab.downloads import CsvStyle, file_stem, report_download
from pendweb.lab.events import Effect, Navigate, Send
from pendweb.lab.job import Job
from pendweb.lab.legacy import Event
from pendweb.lab.results.headline import final_headline, live_headline, speed_notes
from pendweb.lab.results.plots import angle_plot, cycle_plot, live_angle_plot
from pendweb.lab.results.report import run_report
from pendweb.lab.results.run import MeasuredRun, Recording, Request, measure_run
from pendweb.lab.results.sections import TOPICS
from pendweb.lab.results.sections.budget import assumption_view
from pendweb.lab.results.sections.health import health_line
from pendweb.lab.results.setup_form import SetupForm
from pendweb.lab.view import Button, Checkbox, Choice, Part, Sentences, Shown, Text, View
from pendweb.words import explain
from pendweb.words.language import say


class Results:
    """Shows nothing but the form, or the estimate of a run that is still growing, or a finished run."""

    def __init__(self) -> None:
        self.run: MeasuredRun | None = None
        self.run_to_keep: MeasuredRun | None = None
        self.notes = ""
        self.csv_style = CsvStyle()
        self._estimate: Estimate | None = None
        self._form = SetupForm()
        self.smooth = False
        self._is_stretch_refused = False
        self._refitting: tuple[Request, Job[MeasuredRun]] | None = None
        self._unfolded: set[str] = set()
        self._kept_views: dict[str, View] = {}

    @property
    def setup(self) -> Setup:
        return self._form.setup

    @property
    def wants_ticks(self) -> bool:
        return self._refitting is not None

    def clear(self) -> None:
        self.run = self.run_to_keep = self._estimate = self._refitting = None
        self._is_stretch_refused = False
        self.notes = ""
        self._kept_views.clear()

    def preview(self, estimate: Estimate | None) -> None:
        self.clear()
        self._estimate = estimate

    def show(self, recording: Recording, name: str, span_s: Span | None = None, choice: int | None = None) -> None:
        """Measure a recording and show it. A refusal leaves nothing on show."""
        self.clear()
        self._use(measure_run(recording, name, self.setup, span_s, choice))

    def use_setup(self, setup: Setup) -> None:
        self._form.fill(setup)
        self._follow_setup()

    def handle(self, event: Event) -> Sequence[Effect]:
        if event.name in self._form:
            self._form.handle(event)
            self._follow_setup()
        elif event.name in TOPICS:
            (self._unfolded.add if event.text else self._unfolded.discard)(event.name)
        elif event.name == "smooth":
            self.smooth = bool(event.text)
            self._kept_views.pop("plots", None)
        elif event.name == "csv-style":
            self.csv_style.choose(event.text)
        elif event.name == "language":
            self._kept_views.clear()
        elif self.run:
            return self._handle_with(self.run, event)
        return ()

    def view(self) -> View:
        view: dict[str, Part] = {**self._form.view(), "smooth": Checkbox(self.smooth)}
        if self.run:
            view |= self._run_view(self.run)
        elif estimate := self._estimate:
            view |= live_headline(estimate, self.setup) | assumption_view(self.setup)
            view |= self._kept(
                "plots",
                lambda: {
                    "angle-plot": live_angle_plot(estimate, self.smooth),
                    "cycle-plot": cycle_plot(estimate.cycles),
                },
            )
        return view

    def _handle_with(self, run: MeasuredRun, event: Event) -> Sequence[Effect]:
        match event.name:
            case "tick" if self._refitting:
                self._work_on(run, *self._refitting)
            case "angle-plot" if len(event.numbers) == 2:
                span_s = min(event.numbers) * run.slowed, max(event.numbers) * run.slowed
                self._refit(replace(run, setup=self.setup, span_s=span_s, choice=None))
            case "whole-run":
                self._refit(replace(run, setup=self.setup, span_s=None, choice=None))
            case "free-swing" if event.text.isdecimal():
                self._refit(replace(run, setup=self.setup, choice=int(event.text)))
            case "keep-length":
                self.run_to_keep = run
            case "download":
                return (self.csv_style.download(f"{file_stem(run.name)}-angles", *run.csv_table()),)
            case "report":
                return (report_download(f"{file_stem(run.name)}-report", run_report(run, self.notes)),)
            case "simulate-this" if overlay := _overlay_event(run):
                return Send("simulate", overlay), Navigate("simulate")
        return ()

    def _use(self, run: MeasuredRun) -> None:
        self.run = self.run_to_keep = run
        self._is_stretch_refused = False
        self._kept_views.clear()

    def _refit(self, request: Request) -> None:
        """The last result stays on show meanwhile, and a newer request takes this one's place."""
        self._refitting = request, Job(request.measure_in_slices())

    def _work_on(self, run: MeasuredRun, request: Request, job: Job[MeasuredRun]) -> None:
        self._refitting = None  # so that a fault in the slice ends the job
        job.do_a_slice()
        if job.running:
            self._refitting = request, job
        elif job.result:
            self._use(job.result.with_apparatus(self.setup))
        elif job.refusal and request.slowed != run.slowed:
            self._form.refuse_speed(job.refusal, run.setup.slowed)
        else:
            self._is_stretch_refused = True

    def _follow_setup(self) -> None:
        if self.run is None:
            return
        asked = self._refitting[0] if self._refitting else self.run
        if asked.slowed != (self.setup.slowed or 1):
            self._refit(replace(asked, setup=self.setup))
        self.run = self.run.with_apparatus(self.setup)
        if not _is_for_the_next_run(self.run, self.run_to_keep):
            self.run_to_keep = self.run
        for name, topic in TOPICS.items():
            if topic.uses_setup:
                self._kept_views.pop(name, None)

    def _run_view(self, run: MeasuredRun) -> View:
        view: dict[str, Part] = {
            **final_headline(run),
            **assumption_view(run.setup),
            **self._stretch_view(run),
            **self._kept(
                "plots",
                lambda: {"angle-plot": angle_plot(run, self.smooth), "cycle-plot": cycle_plot(run.swing.cycles)},
            ),
            "health-line": health_line(run),
            "run-details": Shown(),
            "csv-style": self.csv_style.view(),
            "download": Button(),
        }
        if warnings := (*speed_notes(run.setup), *map(explain, run.cautions)):
            view["warnings"] = Sentences(warnings)
        if (kept := self.run_to_keep) is not run and kept and kept.setup.length_m:
            words = say(
                "A new length for the next run? In the notebook, this one keeps its {cm:g} cm.",
                cm=100 * kept.setup.length_m,
            )
            view |= {"kept-length": Text(words), "keep-length": Button()}
        if run.has_angles:
            view["simulate-this"] = Button()
        for name in self._unfolded:
            view |= self._kept(name, lambda: TOPICS[name].view(run))  # noqa: B023
        return view

    def _stretch_view(self, run: MeasuredRun) -> View:
        view: dict[str, Part] = {}
        if self._is_stretch_refused:
            words = say("That stretch gives no result, so the last one stays. Drag across two or more free swings.")
            view["stretch-refusal"] = Text(words, state="warning")
        if run.span_s:
            view["whole-run"] = Button()
        if len(run.swing.stretches) > 1:
            view["free-swing"] = _free_swing_choice(run.swing)
        return view

    def _kept(self, name: str, make: Callable[[], View]) -> View:
        if name not in self._kept_views:
            self._kept_views[name] = make()
        return self._kept_views[name]


def _is_for_the_next_run(typed: MeasuredRun, kept: MeasuredRun | None) -> bool:
    """In a series, students type the next length while the last run is still on show. It must not spoil that run."""
    return kept is not None and typed.setup.length_m != kept.setup.length_m and typed.length_misfit > kept.length_misfit


def _free_swing_choice(swing: Swing) -> Choice:
    options = tuple(
        (str(index), say("{start:.1f} to {end:.1f} s", start=stretch.start_s, end=stretch.end_s))
        for index, stretch in enumerate(swing.stretches)
    )
    return Choice(str(swing.choice), options)


def _overlay_event(run: MeasuredRun) -> Event | None:
    from pendweb.experiments.simulation.overlay import (
        MeasuredSwing,  # brings every solver, which measuring does not need
    )

    swing = run.swing
    if swing.small_angle_period_s is None:
        return None
    first = int(np.argmax(swing.used))
    measured_swing = MeasuredSwing(
        swing.time_s,
        swing.angle_rad,
        swing.small_angle_period_s.value,
        start_s=float(swing.time_s[first]),
        start_angle_rad=float(swing.fitted_rad[first]),
        start_velocity_rad_s=float(swing.fitted_rad_s[first]),
        length_m=run.setup.length_m if run.setup.shape == "ball" else None,
        friction=swing.friction.coefficients,
    )
    return Event("overlay", payload=measured_swing)
