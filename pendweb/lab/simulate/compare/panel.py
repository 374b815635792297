"""The compare view: several methods side by side on one problem."""

from collections.abc import Sequence

from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Effect, Event
from pendweb.lab.job import Job
from pendweb.lab.simulate.compare.entry import EntryForm
from pendweb.lab.simulate.compare.figures import COMPARISON_HEADER, comparison_rows, figures
from pendweb.lab.simulate.compare.odeint import ODEINT, Exercise, OdeintRun
from pendweb.lab.simulate.compare.scipy_access import ScipyAccess
from pendweb.lab.simulate.compare.trials import MethodComparison, compare
from pendweb.lab.simulate.forms.controls import address, has_errors, read_query, write_query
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
    """Every accepted change runs the comparison again. The last figures stay until the new ones are ready.

    The event "open" may bring a `ScipyAccess` as its payload.
    """

    def __init__(self) -> None:
        self._pendulum, self._entry = PendulumForm(), EntryForm()
        self._defaults = PendulumForm(), EntryForm()
        self._scipy, self._awaits_scipy = ScipyAccess(), False
        self._csv_style = CsvStyle()
        self._job: Job[MethodComparison] | None = None
        self._without_odeint: Refusal | None = None
        self._figures: View = {}

    @property
    def wants_ticks(self) -> bool:
        return self._awaits_scipy or (self._job is not None and self._job.running)

    def handle(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "tick" | "language":
                self._work()
            case "load-scipy":
                self._scipy.load()
                self._awaits_scipy = True
                self._begin()
            case "cancel":
                self._job, self._figures = None, {}
            case "csv-style":
                self._csv_style.choose(event.text)
            case "download" if self._job and self._job.result:
                return (self._csv_style.download("methods", COMPARISON_HEADER, comparison_rows(self._job.result)),)
            case "close" | "download":
                pass
            case _:
                return self._change(event)
        return ()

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

    def _change(self, event: Event) -> Sequence[Effect]:
        if isinstance(event.payload, ScipyAccess):
            self._scipy = event.payload
        before = self._settings()
        if event.name == "preset" and event.text in COMPARE:
            self._load(COMPARE[event.text].query)
        elif event.name == "open" and event.text not in ("", self._query()):
            self._load(event.text)
        elif event.name == "pick":
            self._entry.tick(event.key, bool(event.text))
        for form in (self._pendulum, self._entry):
            if event.name in form:
                form.type(event.name, event.text)
        if self._job is None or self._without_odeint or self._settings() != before:
            self._begin()
        return (address("simulate/compare", self._query()),)

    def _load(self, query: str) -> None:
        self._pendulum, self._entry = PendulumForm(), EntryForm()
        read_query(query, (self._pendulum, self._entry))

    def _begin(self) -> None:
        if has_errors(self._settings()):
            return
        typed = self._entry.numbers
        exercise = Exercise(self._pendulum.release, typed["duration"], typed["dt"])
        entrants: list[Method | OdeintRun] = []
        self._without_odeint = None
        for name in self._entry.names:
            try:
                entrants.append(self._scipy.run(exercise) if name == ODEINT else self._entry.method(name))
            except Refusal as refusal:
                self._without_odeint = refusal
        self._job = Job(compare(exercise, typed["epsilon"], entrants))

    def _work(self) -> None:
        if self._awaits_scipy and not self._scipy.is_loading:
            self._awaits_scipy = False
            self._begin()
        if self._job:
            for _ in range(SLICES_PER_TICK):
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
