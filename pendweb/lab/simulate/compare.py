"""The compare view: several methods side by side on one problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pendweb.dynamics.release import MOST_STEPS
from pendweb.experiments.simulation.comparison import MethodComparison, compare
from pendweb.experiments.simulation.comparison_figures import (
    COLOURS,
    COMPARISON_HEADER,
    angle_plot,
    comparison_rows,
    convergence_plots,
    energy_plot,
    error_plot,
    score_table,
    trial_label,
)
from pendweb.experiments.simulation.methods import CUSTOM, TITLES, title
from pendweb.experiments.simulation.odeint import (
    CLASSIC,
    MOST_STEPS_IN_THE_PAGE,
    ODEINT,
    Exercise,
    OdeintRun,
    run_odeint,
)
from pendweb.experiments.simulation.settings import DT, DURATION, EPSILON
from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Edited, Effect, Event, Handlers, LanguageChanged, Opened, Pressed, Tick, Toggled
from pendweb.lab.job import Job
from pendweb.lab.simulate.forms import (
    Controls,
    PendulumForm,
    TableauField,
    address,
    brings_tableau,
    has_errors,
    of_subject,
    on_settings,
    read_query,
    without,
    write_query,
)
from pendweb.lab.simulate.presets import COMPARE, show_presets
from pendweb.lab.view import Button, Checkbox, Part, Progress, Rows, Shown, Text, View
from pendweb.records import Refusal
from pendweb.solvers.integration import check_step_count
from pendweb.solvers.methods import METHODS
from pendweb.solvers.stepper import Method
from pendweb.words import explain
from pendweb.words.language import say

RULES = {"duration": DURATION, "dt": replace(DT, default=CLASSIC.dt_s), "epsilon": replace(EPSILON, default=1e-8)}
# Nothing moves on this panel, so a tick can take a few frames' work and still answer a tap at once.
SLICES_PER_TICK = 6


class EntryForm(Controls):
    """Which methods take part, and with what step. The text of "methods" is their names, joined by commas."""

    def __init__(self, own_tableau: TableauField) -> None:
        super().__init__(RULES)
        self.picked = ["euler", "rk4", ODEINT]
        self._own = own_tableau
        self._is_overfull = False

    @property
    def names(self) -> Sequence[str]:
        return (*super().names, "methods", "tableau")

    def method(self, name: str) -> Method:
        return METHODS.get(name, self._own.method)

    def type(self, name: str, text: str) -> bool:
        if name == "tableau":
            return self._own.type(text)
        if name != "methods":
            return super().type(name, text)
        names = [known for known in TITLES if known in text.split(",")]
        self._is_overfull = len(names) > len(COLOURS)
        if not self._is_overfull:
            self.picked = names
        return not self._is_overfull

    def tick(self, method_name: str, is_ticked: bool) -> None:
        others = [name for name in self.picked if name != method_name]
        self.type("methods", ",".join([*others, method_name] if is_ticked else others))

    def view(self) -> dict[str, Part]:
        adapts = {self.method(name).error_order is not None for name in self.picked if name != ODEINT}
        parts = without(super().view(), () if True in adapts else ("epsilon",))
        has_room = len(self.picked) < len(COLOURS)
        rows: dict[str, View] = {
            name: {"pick": Checkbox(name in self.picked, has_room or name in self.picked), "title": Text(title(name))}
            for name in TITLES
        }
        parts["methods"] = Rows(rows)
        if CUSTOM in self.picked:
            parts["tableau"] = self._own.view()
        if self._is_overfull:
            parts["methods-trouble"] = Text(explain(Refusal("too-many-methods", most=len(COLOURS))))
        try:
            if False in adapts:
                check_step_count(self.numbers["duration"] / self.numbers["dt"], MOST_STEPS)
        except Refusal as refusal:
            parts["dt"] = self.refused("dt", refusal)
        return parts


@dataclass
class ScipyAccess:
    """The stored run of `odeint` at once, and SciPy itself on demand where the site bundles it.

    Whoever supplies `start_loading` also clears `is_loading`, having set `odeint` or `has_failed`.
    """

    stored: OdeintRun | None = None
    start_loading: Callable[[], None] | None = None
    is_loading: bool = False
    has_failed: bool = False
    odeint: Callable[..., Any] | None = None

    @property
    def can_load(self) -> bool:
        return self.start_loading is not None and self.odeint is None and not self.is_loading

    def load(self) -> None:
        if self.can_load and self.start_loading:
            self.is_loading, self.has_failed = True, False
            self.start_loading()

    def run(self, exercise: Exercise) -> OdeintRun:
        if self.odeint:
            try:
                return run_odeint(self.odeint, exercise, most_steps=MOST_STEPS_IN_THE_PAGE)
            except Refusal:
                raise Refusal("odeint-out-of-reach") from None
        if self.stored and exercise == CLASSIC:
            return self.stored
        if self.is_loading:
            raise Refusal("odeint-on-its-way")
        if self.has_failed:
            raise Refusal("odeint-unreachable")
        if self.start_loading:
            raise Refusal("odeint-not-loaded")
        raise Refusal("odeint-only-stored")


@dataclass(frozen=True)
class OdeintOffered(Event):
    """From the worker, just before the panel is opened."""

    access: ScipyAccess


class ComparePanel:
    """Every accepted change runs the comparison again. The last figures stay, marked stale, until then."""

    def __init__(self, own_tableau: TableauField | None = None) -> None:
        self._own_tableau, self._came_with_tableau = own_tableau or TableauField(), False
        self._pendulum, self._entry = PendulumForm(), EntryForm(self._own_tableau)
        self._defaults = PendulumForm(), EntryForm(TableauField())
        self._begun_with: View = {}
        self._starts = 0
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
        parts["method-section"] = Checkbox(self._came_with_tableau)
        if self._figures and not self._result:
            parts["results"] = Shown("stale")
        if self._job is None:
            parts["run"] = Button(enabled=not has_errors(parts))
        elif self._job.running:
            parts |= {"progress": Progress(self._job.share), "cancel": Button()}
        elif self._figures and self._result:
            parts["download"] = Button()
        if self._without_odeint:
            parts["odeint-note"] = Text(explain(self._without_odeint))
            if self._scipy.can_load:
                parts["load-scipy"] = Button()
        return parts

    @property
    def _result(self) -> MethodComparison | None:
        """Only if it belongs to the settings shown."""
        is_current = self._job and not self._awaits_scipy and self._begun_with == self._settings()
        return self._job.result if self._job and is_current else None

    def _take_odeint(self, event: OdeintOffered) -> None:
        self._scipy = event.access

    def _open(self, event: Opened) -> Sequence[Effect]:
        if event.query in ("", self._query()):
            return self._run_if_changed()
        return self._load(event.query)

    def _load(self, query: str) -> Sequence[Effect]:
        self._pendulum, self._entry = PendulumForm(), EntryForm(self._own_tableau)
        self._came_with_tableau = brings_tableau(query)
        read_query(query, (self._pendulum, self._entry))
        return self._run_if_changed()

    def _type(self, name: str, text: str) -> Sequence[Effect]:
        (self._pendulum if name in self._pendulum.names else self._entry).type(name, text)
        return self._run_if_changed()

    def _pick(self, event: Toggled) -> Sequence[Effect]:
        self._entry.tick(event.row, event.is_on)
        return self._run_if_changed()

    def _run_if_changed(self) -> Sequence[Effect]:
        if self._job is None or self._without_odeint or self._settings() != self._begun_with:
            self._begin()
        return (address("simulate/compare", self._query()),)

    def _cancel(self, _: Pressed) -> None:
        self._job, self._figures = None, {}

    def _load_scipy(self, _: Pressed) -> None:
        self._scipy.load()
        self._awaits_scipy = True
        self._begin()

    def _download(self, _: Pressed) -> Sequence[Effect]:
        if not (result := self._result):
            return ()
        return (self._csv_style.download("methods", COMPARISON_HEADER, comparison_rows(result)),)

    def _begin(self) -> None:
        if has_errors(self._settings()):
            return
        typed = self._entry.numbers
        exercise = Exercise(self._pendulum.release, typed["duration"], typed["dt"])
        entrants: list[Method | OdeintRun | None] = []
        self._without_odeint, self._begun_with, self._starts = None, self._settings(), self._starts + 1
        for name in self._entry.picked:
            try:
                entrants.append(self._scipy.run(exercise) if name == ODEINT else self._entry.method(name))
            except Refusal as refusal:
                self._without_odeint = refusal
                entrants.append(None)
        self._job = Job(compare(exercise, typed["epsilon"], entrants))

    def _work(self, _: Event) -> None:
        if self._awaits_scipy and not self._scipy.is_loading:
            self._awaits_scipy = False
            self._begin()
        if self._job:
            for _slice in range(SLICES_PER_TICK):
                self._job.do_a_slice()
            if not self._job.running:
                self._figures = of_subject(self._starts, _figures(self._job.result)) if self._job.result else {}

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
        if not self._figures:
            return Text(say("Tick a method to compare."), state="idle")
        if self._pendulum.release.is_exact:
            return Text(say("Done. Errors are measured from the exact solution."), state="done")
        return Text(
            say("Done. Friction leaves no formula, so errors are measured from a much tighter run."), state="done"
        )


def _figures(comparison: MethodComparison) -> View:
    trials = comparison.trials
    if not trials:
        return {}
    each: dict[str, View] = {
        trial.name: {"title": Text(trial_label(trial)), "energies": energy_plot(trial)} for trial in trials
    }
    parts: dict[str, Part] = {"results": Shown(), "each": Rows(each), "scores": score_table(trials)}
    parts |= {"angle-plot": angle_plot(comparison), "error-plot": error_plot(trials)}
    if plots := convergence_plots(trials):
        parts |= {"ladders": Shown(), "step-plot": plots[0], "cost-plot": plots[1]}
    return parts
