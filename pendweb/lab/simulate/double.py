"""The double pendulum in the simulator, with its twin that started a hair apart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pendweb.analysis.divergence import Divergence
from pendweb.dynamics.double import joint_positions
from pendweb.dynamics.release import RUNAWAY
from pendweb.experiments.simulation.history import History
from pendweb.experiments.simulation.settings import DT, EPSILON
from pendweb.formats.figures import Colour, Curve, Disc, Drawing, Line, Plot, Point
from pendweb.lab.events import Effect, Pressed, Tick, Toggled
from pendweb.lab.simulate.animation import AnimatedPanel
from pendweb.lab.simulate.derivation import free_bodies, system_view
from pendweb.lab.simulate.double_form import DoubleForm
from pendweb.lab.simulate.forecast import FORECAST_RULES, ForecastSection
from pendweb.lab.simulate.forms import TICKED, Controls, SolverForm, TableauField, has_errors, without
from pendweb.lab.simulate.presets import DOUBLE
from pendweb.lab.simulate.scene import (
    PLAYBACK,
    RECENT_S,
    Plotters,
    Scene,
    Trail,
    angle_towards,
    grips,
    hanging,
    link,
    pivot_pin,
    typed_degrees,
)
from pendweb.lab.view import Button, Part, Shown, Text, View
from pendweb.records import Caution
from pendweb.solvers.dense import Follower
from pendweb.solvers.methods import SYMPLECTIC
from pendweb.solvers.run import Run, Solver, Steps
from pendweb.solvers.stepper import State
from pendweb.words.language import number, say
from pendweb.words.numbers import DEGREE, NumberRule, significant

REACH = 330
BOX = 2 * REACH + 50
PIVOT = (BOX / 2, BOX / 2)
# The lower link whips round many times faster than anything swings, and needs far shorter steps then.
MIN_DT = replace(DT, default=1e-5)
# Tight enough to keep the energy to nine digits for a minute, and loose enough for a phone to keep up.
DOUBLE_EPSILON = replace(EPSILON, default=5e-10)
# The light end of a whip moves this many times faster than a fall from the top would make it.
WHIP_FACTOR = 10


class StartForm(Controls):
    def __init__(self) -> None:
        angle = NumberRule(120, least=-180, most=180, si_per_unit=DEGREE)
        gap = NumberRule(1e-4, least=1e-9, most=1, positive=True, si_per_unit=DEGREE)
        super().__init__({"angle1": angle, "angle2": angle, "twin-gap": gap}, {"twin": TICKED})

    @property
    def state(self) -> tuple[float, float, float, float]:
        return self.numbers["angle1"], self.numbers["angle2"], 0.0, 0.0

    def view(self) -> dict[str, Part]:
        return without(super().view(), () if self.chosen["twin"] else ("twin-gap",))


class DoubleScene(Scene):
    presets = DOUBLE

    def __init__(self) -> None:
        self.body_form, self.start_form = DoubleForm(), StartForm()
        looks = Controls(FORECAST_RULES, PLAYBACK | {"span": ("recent", "whole")})
        super().__init__((self.body_form, self.start_form), SolverForm(MIN_DT, DOUBLE_EPSILON), looks)

    def start(self, solver: Solver) -> None:
        self._pendulum = pendulum = self.body_form.pendulum
        angle1, angle2, *velocities = state = self.start_form.state
        twin = None
        if self.start_form.chosen["twin"]:
            twin_state = (angle1, angle2 + self.start_form.numbers["twin-gap"], *velocities)
            twin = Follower(solver.start(pendulum.balance.rates, twin_state))
        slow_period_s, fast_period_s = pendulum.balance.mode_periods_s()
        top_speed_rad_s = RUNAWAY * WHIP_FACTOR * 2 * math.tau / fast_period_s
        self.run = Run(solver.start(pendulum.balance.rates, state), twin, top_speed_rad_s)
        self.history, self._trail = History(RECENT_S), Trail()
        self._divergence = Divergence(slow_period_s)
        self._first_energy_j = self._energy_j = pendulum.energy_j(state)
        self._strongest_force_n = 0.0
        self._per_metre = REACH / (pendulum.upper.length_m + pendulum.lower.length_m)

    def record(self, steps: Steps) -> None:
        states, balance = [*steps.states], self._pendulum.balance
        kinetic, potential = balance.kinetic_energy(states), balance.potential_energy(states)
        at_pivot, at_elbow = (np.hypot(*force) for force in self._pendulum.joint_forces_n(states))
        curves = {"angle1": states[0], "angle2": states[1], "pivot": at_pivot, "elbow": at_elbow}
        curves |= {"kinetic": kinetic, "potential": potential, "total": kinetic + potential}
        if self.run.companion:
            curves["gap"] = self._divergence.gaps_rad(steps.states, steps.companion_states)
            self._divergence.add(steps.time, curves["gap"])
        self.history.add(steps.time, curves)
        upper, lower = self._pendulum.upper, self._pendulum.lower
        _, tip = joint_positions(states[0], states[1], upper.length_m, lower.length_m)
        self._trail.add(steps.time, PIVOT[0] + self._per_metre * tip.x, PIVOT[1] - self._per_metre * tip.y)
        self._energy_j = float(curves["total"][-1])
        self.stop_if_blown_up(steps.time, curves["total"], self._first_energy_j)
        self._strongest_force_n = max(self._strongest_force_n, float(at_pivot.max()))

    def drag(self, bob: int, point: Point) -> None:
        # The link that is not held stays where it was caught.
        for name, angle_rad in zip(("angle1", "angle2"), self.run.state, strict=False):
            self.start_form.type(name, typed_degrees(math.remainder(angle_rad, math.tau)))
        name, joint = ("angle2", self._joints(self.start_form.state)[0]) if bob else ("angle1", PIVOT)
        self.start_form.type(name, typed_degrees(angle_towards(joint, point)))

    def drawing(self) -> Drawing:
        state, twin = self.run.state, self.run.companion
        shapes = (
            *self._trail.lines(self._joints(state)[1]),
            *(self._links(twin.state_at(self.run.time), "orange", 17) if twin else ()),
            *self._links(state, "ink", 12),
            pivot_pin(PIVOT),
        )
        summary = say("A double pendulum with the trail of its tip. Its twin is orange.")
        return Drawing(BOX, BOX, shapes, summary, grips=grips(self._joints(state)))

    def readouts(self) -> View:
        change_j = self._energy_j - self._first_energy_j
        readouts: dict[str, Part] = {
            "energy": Text(f"{number(self._energy_j, '.4g')} J", self._energy_j),
            "energy-change": Text(f"{significant(change_j, 2)} J", change_j),
        }
        if self.run.companion:
            rate = self._divergence.rate_per_s
            readouts["twin-card"] = Shown()
            readouts["divergence"] = Text("–" if rate is None else f"{number(rate, '.2g')} /s", rate)
        return readouts

    def plotters(self) -> Plotters:
        plotters = {"angle-plot": self._angle_plot, "energy-plot": self._energy_plot, "force-plot": self._force_plot}
        return plotters | ({"gap-plot": self._gap_plot} if self.run.companion else {})

    def cautions(self) -> Iterator[Caution]:
        yield from super().cautions()
        if self.run.integration.method in SYMPLECTIC:
            yield Caution("not-symplectic-here")

    def _joints(self, state: State) -> tuple[Point, Point]:
        elbow = hanging(PIVOT, self._per_metre * self._pendulum.upper.length_m, state[0])
        return elbow, hanging(elbow, self._per_metre * self._pendulum.lower.length_m, state[1])

    def _links(self, state: State, colour: Colour, radius: float) -> tuple[Line | Disc, ...]:
        elbow, tip = self._joints(state)
        width_px = radius / 6 if self.body_form.shape == "point" else radius / 2
        return (*link(PIVOT, elbow, radius, colour, width_px), *link(elbow, tip, radius, colour, width_px))

    def _angle_plot(self) -> Plot:
        curves = (
            self.curve("angle1", say("Upper link"), "blue", 1 / DEGREE),
            self.curve("angle2", say("Lower link"), "green", 1 / DEGREE),
        )
        return self.against_time(say("Angle (°)"), curves, say("From straight down. A full turn adds 360°."))

    def _energy_plot(self) -> Plot:
        summary = say("Without friction the total should stay level: any change is the method's error.")
        return self.against_time(say("Energy (J)"), self.energy_curves(), summary)

    def _force_plot(self) -> Plot:
        pendulum = self._pendulum
        weight_n = (pendulum.upper.mass_kg + pendulum.lower.mass_kg) * pendulum.gravity_m_s2
        summary = say(
            "The pivot has had to hold up to {force:.3g} N, which is {ratio:.1f} times the pendulum's weight.",
            force=self._strongest_force_n,
            ratio=self._strongest_force_n / weight_n,
        )
        curves = self.curve("pivot", say("At the pivot"), "blue"), self.curve("elbow", say("At the elbow"), "green")
        return self.against_time(say("Force (N)"), curves, summary)

    def _gap_plot(self) -> Plot:
        time_s, gaps_rad = self.history.whole("gap")
        curve = Curve(say("Gap to the twin (°)"), time_s, gaps_rad / DEGREE, "orange")
        return self.against_time(curve.label, (curve,), self._about_the_gap(), log_y=True)

    def _about_the_gap(self) -> str:
        rate = self._divergence.rate_per_s
        if rate is None:
            return say("On this axis, chaos is a straight climb. So far the gap shows none for sure.")
        return say(
            "From this start the gap doubles every {doubling:.2g} s. "
            "A start known ten times better buys only {gain:.2g} s more of forecast.",
            doubling=math.log(2) / rate,
            gain=math.log(10) / rate,
        )


class DoublePanel(AnimatedPanel[DoubleScene]):
    def __init__(self, own_tableau: TableauField | None = None) -> None:
        self._forecast, self._shows_derivation = ForecastSection(), False
        super().__init__("simulate/double", DoubleScene, own_tableau)
        self._forecast_subject = self._subject
        self._on_change(Toggled, self._unfold_derivation, "derivation-section")
        self._forecast.register(self.handlers)
        self.handlers.on(Pressed, self._start_forecast, "forecast")

    @property
    def wants_ticks(self) -> bool:
        return super().wants_ticks or self._forecast.is_running

    def view(self) -> View:
        forecast = Button(enabled=self._can_forecast and not self._forecast.is_running)
        bodies = free_bodies(self.scene.body_form.pendulum, self.scene.run.state) if self._shows_derivation else {}
        return {**super().view(), **self._forecast.view(), **bodies, "forecast": forecast}

    def _unfold_derivation(self, event: Toggled) -> None:
        self._shows_derivation = event.is_on

    def _read_out(self) -> View:
        system = system_view(self.scene.body_form.pendulum, self.scene.run.state) if self._shows_derivation else {}
        return {**super()._read_out(), **system}

    def _start_forecast(self, _: Pressed) -> None:
        if self._can_forecast:
            self._forecast_subject = self._subject
            self._forecast.start(self.scene.body_form, self.scene.start_form.state, self.scene.looks.numbers)

    def _show_change(self) -> Sequence[Effect]:
        self._forecast.is_stale = self._subject != self._forecast_subject
        return super()._show_change()

    def _tick(self, event: Tick) -> None:
        self._forecast.work()
        super()._tick(event)

    def _reword(self) -> None:
        self._forecast.redraw()

    @property
    def _can_forecast(self) -> bool:
        return not self._has_errors

    @property
    def _subject(self) -> object:
        """All that a forecast depends on. None while a field does not show the value in force."""
        scene = self.scene
        if has_errors(scene.body_form.view() | scene.start_form.view() | scene.looks.view()):
            return None
        return scene.body_form.values(), scene.start_form.state, [scene.looks.numbers[name] for name in FORECAST_RULES]
