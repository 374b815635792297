"""What the three animated panels have in common: settings, the clock, dragging, and figures redrawn in turn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from pendweb.experiments.simulation.methods import note, one_step_plot, stability_plot, tableau_sentences, title
from pendweb.formats.figures import Plot
from pendweb.lab.events import (
    Closed,
    E,
    Effect,
    Event,
    Handlers,
    LanguageChanged,
    Opened,
    Pressed,
    Tick,
    Toggled,
    Touched,
)
from pendweb.lab.simulate.forms import (
    TableauField,
    address,
    brings_tableau,
    has_errors,
    on_settings,
    read_query,
    write_query,
)
from pendweb.lab.simulate.presets import show_presets
from pendweb.lab.simulate.scene import Hand, Scene
from pendweb.lab.view import Button, Checkbox, Field, Part, Sentences, Shown, Text, View
from pendweb.solvers.notation import write_tableau
from pendweb.solvers.run import Run, Solver
from pendweb.solvers.stepper import RungeKutta
from pendweb.words import explain
from pendweb.words.language import number, say
from pendweb.words.numbers import significant

# A longer wait between two ticks was a hidden tab or a busy device, and is not made up for.
LONGEST_TICK_S = 0.1
PACE_WINDOW_S = 0.5
# Rounding and one odd frame are no reason to speak of a slow device.
KEEPING_UP = 0.9
# The drawing changes at every tick. The digits and each plot take turns, so that no frame pays for them all.
TURN_S = 0.05

AnyScene = TypeVar("AnyScene", bound=Scene)


class Clock:
    """Turns the screen's time into the simulation's. It decides how far a run gets, and never which steps it takes."""

    def __init__(self) -> None:
        self.slowed_to: float | None = None  # simulated seconds in each real one, while short of the speed asked for
        self._last_tick_s: float | None = None
        self._real_s = self._wanted_s = self._achieved_s = 0.0

    def tick(self, run: Run, now_s: float, speed: float) -> None:
        real_s = 0.0 if self._last_tick_s is None else max(now_s - self._last_tick_s, 0.0)
        real_s = min(real_s, LONGEST_TICK_S)
        self._last_tick_s = now_s
        before_s = run.time
        run.advance(before_s + speed * real_s)
        self._real_s += real_s
        self._wanted_s += speed * real_s
        self._achieved_s += run.time - before_s
        if self._real_s >= PACE_WINDOW_S:
            keeps_up = self._achieved_s >= KEEPING_UP * self._wanted_s
            self.slowed_to = None if keeps_up else self._achieved_s / self._real_s
            self._real_s = self._wanted_s = self._achieved_s = 0.0


class AnimatedPanel(Generic[AnyScene]):
    """A change to the pendulum starts again at once. A change to the step waits for Update.

    While the method that is named cannot run, no other does.
    """

    def __init__(self, route: str, new_scene: Callable[[], AnyScene], own_tableau: TableauField | None) -> None:
        self._route, self._own_tableau = route, own_tableau or TableauField()
        self._hand, self._starts = Hand(), 0
        self._new_scene, self._defaults = new_scene, new_scene()
        self._is_open = self._paused = self._shows_tableau = False
        self._prefers_stillness: bool | None = None  # known once the panel has been opened
        self._turn, self._last_turn_s = 0, 0.0
        self._load("")
        self._refresh()
        self.handlers = Handlers()
        self.handlers.on(Tick, self._tick)
        on_settings(self.handlers, self.scene.forms, self._type)
        self._on_change(Opened, self._open)
        self._on_change(Closed, self._close)
        self._on_change(LanguageChanged, lambda _: self._reword())
        self._on_change(Touched, self._touch, "stage")
        self._on_change(Toggled, self._unfold_tableau, "tableau-section")
        self._on_change(Pressed, self._pause, "pause")
        self._on_change(Pressed, self._step, "step")
        self._on_change(Pressed, lambda _: self._restart(), "reset")
        self._on_change(Pressed, lambda _: self._update(), "update")
        if self.scene.presets:
            self._on_change(Pressed, self._choose_preset, "preset")

    @property
    def wants_ticks(self) -> bool:
        return self._is_playing

    def handle(self, event: Event) -> Sequence[Effect]:
        return self.handlers.handle(event)

    def view(self) -> View:
        return {**self._settings, **self._readouts, **self._plots, "stage": self.scene.drawing()}

    @property
    def _is_playing(self) -> bool:
        return self._is_open and not (self._paused or self._is_dragging or self._is_held or self.scene.run.is_over)

    @property
    def _is_dragging(self) -> bool:
        return self._hand.bob is not None

    @property
    def _is_held(self) -> bool:
        form = self.scene.solver_form
        return not form.has_method or form.method is not self.solver.method

    def _on_change(self, kind: type[E], change: Callable[[E], None], *controls: str) -> None:
        """Register a handler after which the figures and the address are brought up to date."""

        def handler(event: E) -> Sequence[Effect]:
            change(event)
            return self._show_change()

        self.handlers.on(kind, handler, *controls)

    def _show_change(self) -> Sequence[Effect]:
        self._refresh()
        return () if self._is_dragging else (address(self._route, self._query()),)

    def _open(self, event: Opened) -> None:
        if self._prefers_stillness is None:
            self._paused = self._prefers_stillness = event.reduced_motion
        self._is_open = True
        if event.query and event.query != self._query():
            self._load(event.query)
        elif self._is_held:  # another panel has changed the tableau
            self._update()

    def _close(self, _: Closed) -> None:
        self._is_open = False

    def _reword(self) -> None:
        """For a panel that keeps figures of its own, to draw them again in the new language."""

    def _choose_preset(self, event: Pressed) -> None:
        self._load(self.scene.presets[event.value].query)
        self._paused = self._paused and bool(self._prefers_stillness)

    def _pause(self, _: Pressed) -> None:
        self._paused, self._clock = not self._paused, Clock()

    def _step(self, _: Pressed) -> None:
        if not self._is_held:
            self._paused = True
            self.scene.run.finish_step()

    def _unfold_tableau(self, event: Toggled) -> None:
        self._shows_tableau = event.is_on

    def _load(self, query: str) -> None:
        self.scene = self._new_scene()
        usual = self.scene.solver_form.solver
        assert usual
        self.solver: Solver = usual
        self.scene.solver_form.own, self._came_with_tableau = self._own_tableau, brings_tableau(query)
        read_query(query, self.scene.forms)
        self._restart()

    def _type(self, name: str, text: str) -> Sequence[Effect]:
        form = next(form for form in self.scene.forms if name in form.names)
        if form.type(name, text):
            if form in self.scene.pendulum_forms:
                self._restart()
            elif self._is_held:
                self._update()
        return self._show_change()

    def _touch(self, event: Touched) -> None:
        if (bob := self._hand.follow(event, self.scene.drawing())) is not None:
            self.scene.drag(bob, event.point)
            self._restart()

    def _restart(self) -> None:
        self.solver = self.scene.solver_form.solver or self.solver
        self.scene.start(self.solver)
        self._clock, self._starts = Clock(), self._starts + 1

    def _update(self) -> None:
        if solver := self.scene.solver_form.solver:
            self.solver = solver
            self.scene.change_solver(solver)
            self._clock = Clock()

    def _tick(self, event: Tick) -> None:
        if not self._is_playing:
            return
        now_s = event.now_s
        self._clock.tick(self.scene.run, now_s, float(self.scene.looks.chosen["speed"]))
        self._record()
        if self.scene.run.is_over:
            self._refresh()
        else:
            self._take_turn(now_s)

    def _take_turn(self, now_s: float) -> None:
        if now_s - self._last_turn_s >= TURN_S:
            self._turn, self._last_turn_s = self._turn + 1, now_s
            if self._turn % 2:
                self._readouts = self._read_out()
            name, plotter = [*self.scene.plotters().items()][self._turn % len(self._plots)]
            self._plots[name] = replace(plotter(), subject=self._starts)

    def _record(self) -> None:
        if steps := self.scene.run.take_steps():
            self.scene.record(steps)

    def _refresh(self) -> None:
        self._record()
        self._awaits_update = self.scene.solver_form.solver not in (None, self.solver)
        self._settings = self._show_settings()
        self._has_errors = has_errors(self._settings)
        self._readouts = self._read_out()
        self._plots: dict[str, Plot] = {
            name: replace(plotter(), subject=self._starts) for name, plotter in self.scene.plotters().items()
        }

    def _query(self) -> str:
        return write_query(self.scene.forms, self._defaults.forms)

    def _show_settings(self) -> View:
        parts = {name: part for form in self.scene.forms for name, part in form.view().items()}
        if presets := self.scene.presets:
            parts |= show_presets(presets, write_query(self.scene.problem_forms, self._defaults.problem_forms))
        is_over = self.scene.run.is_over or self._is_held
        parts["pause"] = Button(say("Play") if self._paused else say("Pause"), enabled=not is_over)
        parts["method-note"] = Text(note(self.scene.solver_form.method.name))
        parts["step"] = Button(enabled=not is_over)
        parts["tableau-section"] = Checkbox(self._came_with_tableau)
        if self._came_with_tableau:
            parts["shared-tableau"] = Shown()
        return self._show_tableau() | parts

    def _show_tableau(self) -> dict[str, Part]:
        method, solver = self.scene.solver_form.method, self.scene.solver_form.solver
        if not isinstance(method, RungeKutta):
            return {"no-tableau": Shown()}
        parts: dict[str, Part] = {"has-tableau": Shown(), "tableau": Field(write_tableau(method.tableau))}
        if self._shows_tableau and self.scene.solver_form.has_method:
            parts["tableau-figures"] = Shown()
            frequency = self.scene.natural_frequency_rad_s
            has_fixed_step = method.error_order is None
            swing_per_step = frequency * solver.control.min_dt if frequency and solver and has_fixed_step else None
            parts["order"] = Sentences(tableau_sentences(method.tableau, swing_per_step))
            parts["one-step"] = one_step_plot(method)
            parts["stability"] = stability_plot(method.tableau, swing_per_step)
        return parts

    def _read_out(self) -> View:
        run, integration = self.scene.run, self.scene.run.integration
        return {
            **self.scene.readouts(),
            "time": Text(f"{number(run.time, '.3f' if self._paused else '.1f')} s", run.time),
            "current-step": Text(f"{significant(integration.dt)} s", integration.dt),
            "steps": Text(str(integration.steps), integration.steps),
            "rejected": Text(str(integration.rejected), integration.rejected),
            "status": self._status(),
            "cautions": Sentences(tuple(map(explain, self.scene.cautions()))),
        }

    def _status(self) -> Text:
        if self._is_held:
            named = title(self.scene.solver_form.method.name)
            return Text(
                say("Correct the marked field. Until then, “{method}” cannot run.", method=named), state="failed"
            )
        if failure := self.scene.run.failure:
            return Text(explain(failure), state="failed")
        if self._has_errors:
            return Text(say("Correct the marked field. Until then, the last good settings stay."), state="warning")
        if self._awaits_update:
            return Text(say("Press Update to use the new settings."), state="waiting")
        if self._paused:
            return Text(say("Paused. Press Play, or go one Step at a time."), state="paused")
        if (pace := self._clock.slowed_to) is not None:
            slow = say("Too many steps for this device: the clock is slowed to {pace}×.", pace=significant(pace, 1))
            return Text(slow, pace, "slowed")
        return Text(say("Running. Drag a bob to let it go elsewhere."), state="running")
