"""The compare view: several methods side by side on one problem."""

from collections.abc import Sequence

from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Edited, Effect, Event, Handlers, LanguageChanged, Opened, Pressed, Tick, Toggled
from pendweb.lab.job import Job
from pendweb.lab.simulate.compare.entry import EntryForm
from pendweb.lab.simulate.compare.figures import COMPARISON_HEADER, comparison_rows, figures
from pendweb.lab.simulate.compare.odeint import ODEINT, Exercise, OdeintRun
from pendweb.lab.simulate.compare.scipy_access import OdeintOffered, ScipyAccess
from pendweb.lab.simulate.compare.trials import MethodComparison, compare
from pendweb.lab.simulate.forms.controls import address, has_errors, on_settings, read_query, write_query
from pendweb.lab.simulate.forms.pendulum import PendulumForm
from pendweb.lab.simulate.presets import COMPARE, show_presets
from pendweb.lab.view import Button, Part, Progress, Text, View
from pendweb.records import Refusal
from pendweb.solvers.stepper import Method
from pendweb.words import explain
from pendweb.words.language import say

# Nothing moves on this panel, so a tick can take a few frames' work and still answer a tap at once.
SLICES_PER_TICK = 6


class ComparePanel:
    """Every accepted change runs the comparison again. The last figures stay until the new ones are ready."""

    def __init__(self) -> None:
        self._pendulum, self._entry = PendulumForm(), EntryForm()
        self._defaults = PendulumForm(), EntryForm()
        self._scipy, self._awaits_scipy = ScipyAccess(), False
        self._csv_style = CsvStyle()
        self._job: Job[MethodComparison] | None = None
        self._without_odeint: Refusal | None = None
        self._figures: View = {}
        self.handlers = handlers = Handlers()
        on_settings(handlers, self._defaults, self._type)
        handlers.on(OdeintOffered, self._take_odeint)
        handlers.on(Opened, self._open)
        handlers.on(Tick, self._work)
        handlers.on(LanguageChanged, self._work)
        handlers.on(Toggled, self._pick, "pick")
        handlers.on(Pressed, lambda event: self._load(COMPARE[event.value].query), "preset")
        handlers.on(Pressed, lambda _: self._begin(), "run")
        handlers.on(Pressed, self._cancel, "cancel")
        handlers.on(Pressed, self._load_scipy, "load-scipy")
        handlers.on(Pressed, self._download, "download")
        handlers.on(Edited, lambda event: self._csv_style.choose(event.text), "csv-style")

    @property
    def wants_ticks(self) -> bool:
        return self._awaits_scipy or (self._job is not None and self._job.running)

    def handle(self, event: Event) -> Sequence[Effect]:
        return self.handlers.handle(event)

    def view(self) -> View:
        parts: dict[str, Part] = {**self._settings(), **self._figures, "status": self._status()}
        parts |= show_presets(COMPARE, self._query())
        parts["csv-style"] = self._csv_style.view()
        if self._job is None:
            parts["run"] = Button(enabled=not has_errors(parts))
        elif self._job.running:
            parts |= {"progress": Progress(self._job.share), "cancel": Button()}
        elif self._figures:
            parts["download"] = Button()
        if self._without_odeint:
            parts["odeint-note"] = Text(explain(self._without_odeint))
            if self._scipy.can_load:
                parts["load-scipy"] = Button()
        return parts

    def _take_odeint(self, event: OdeintOffered) -> None:
        self._scipy = event.access

    def _open(self, event: Opened) -> Sequence[Effect]:
        if event.query in ("", self._query()):
            return self._run_if_changed(self._settings())
        return self._load(event.query)

    def _load(self, query: str) -> Sequence[Effect]:
        before = self._settings()
        self._pendulum, self._entry = PendulumForm(), EntryForm()
        read_query(query, (self._pendulum, self._entry))
        return self._run_if_changed(before)

    def _type(self, name: str, text: str) -> Sequence[Effect]:
        before = self._settings()
        (self._pendulum if name in self._pendulum.names else self._entry).type(name, text)
        return self._run_if_changed(before)

    def _pick(self, event: Toggled) -> Sequence[Effect]:
        before = self._settings()
        self._entry.tick(event.row, event.is_on)
        return self._run_if_changed(before)

    def _run_if_changed(self, settings_before: View) -> Sequence[Effect]:
        if self._job is None or self._without_odeint or self._settings() != settings_before:
            self._begin()
        return (address("simulate/compare", self._query()),)

    def _cancel(self, _: Pressed) -> None:
        self._job, self._figures = None, {}

    def _load_scipy(self, _: Pressed) -> None:
        self._scipy.load()
        self._awaits_scipy = True
        self._begin()

    def _download(self, _: Pressed) -> Sequence[Effect]:
        if not (self._job and self._job.result):
            return ()
        return (self._csv_style.download("methods", COMPARISON_HEADER, comparison_rows(self._job.result)),)

    def _begin(self) -> None:
        if has_errors(self._settings()):
            return
        typed = self._entry.numbers
        exercise = Exercise(self._pendulum.release, typed["duration"], typed["dt"])
        entrants: list[Method | OdeintRun] = []
        self._without_odeint = None
        for name in self._entry.picked:
            try:
                entrants.append(self._scipy.run(exercise) if name == ODEINT else self._entry.method(name))
            except Refusal as refusal:
                self._without_odeint = refusal
        self._job = Job(compare(exercise, typed["epsilon"], entrants))

    def _work(self, _: Event) -> None:
        if self._awaits_scipy and not self._scipy.is_loading:
            self._awaits_scipy = False
            self._begin()
        if self._job:
            for _slice in range(SLICES_PER_TICK):
                self._job.do_a_slice()
            if not self._job.running:
                self._figures = figures(self._job.result) if self._job.result else {}

    def _settings(self) -> View:
        return self._pendulum.view() | self._entry.view()

    def _query(self) -> str:
        return write_query((self._pendulum, self._entry), self._defaults)

    def _status(self) -> Text:
        if has_errors(self._settings()):
            return Text(say("Correct the marked field to run the comparison again."), state="failed")
        if self._job is None:
            return Text(say("Cancelled. Change a setting, or run it again."), state="idle")
        if self._job.refusal:
            return Text(explain(self._job.refusal), state="failed")
        if self._job.running or self._awaits_scipy:
            return Text(say("Running each method…"), state="working")
        if not self._figures and self._without_odeint:
            return Text(say("There is nothing to show without odeint. Tick another method."), state="idle")
        if not self._figures:
            return Text(say("Tick a method to compare."), state="idle")
        if self._pendulum.release.is_exact:
            return Text(say("Done. Errors are measured from the exact solution."), state="done")
        return Text(
            say("Done. Friction leaves no formula, so errors are measured from a much tighter run."), state="done"
        )
