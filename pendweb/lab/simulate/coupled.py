"""Two pendulums joined by a spring: in phase, opposed, or passing their energy back and forth."""

import math

import numpy as np

from pendweb.dynamics.coupled import CoupledPendulums, beat_period_s, coupling
from pendweb.dynamics.release import RUNAWAY
from pendweb.experiments.simulation.history import History
from pendweb.experiments.simulation.settings import FRICTION, GRAVITY, LENGTH
from pendweb.formats.figures import Disc, Drawing, Line, Plot, Point
from pendweb.lab.events import Pressed
from pendweb.lab.simulate.animation import AnimatedPanel
from pendweb.lab.simulate.forms import Controls, SolverForm, TableauField
from pendweb.lab.simulate.scene import (
    PLAYBACK,
    RECENT_S,
    Plotters,
    Scene,
    angle_towards,
    grips,
    hanging,
    link,
    pivot_pin,
    plumb_line,
    typed_degrees,
)
from pendweb.lab.view import Button, Text, View
from pendweb.solvers.run import Run, Solver, Steps
from pendweb.words.language import number, say
from pendweb.words.numbers import DEGREE, GRAM, NumberRule, significant

# The model's spring stays level, which a real one does only in a modest swing.
WIDEST_DEG = 30
USUAL_DEG = 12
# The right pendulum's starting angle, as a multiple of the left one's.
MODES = {"in-phase": 1, "opposed": -1, "beating": 0}
RULES = {
    "length": LENGTH,
    "mass": NumberRule(500, least=1, most=1e6, positive=True, si_per_unit=GRAM),
    "spring": NumberRule(2, least=0, most=10_000),
    "spring-at": NumberRule(50, least=0, most=100, si_per_unit=0.01),
    "damping": NumberRule(0, least=0, most=FRICTION["damping"].most),
    "gravity": GRAVITY,
    "angle1": NumberRule(USUAL_DEG, least=-WIDEST_DEG, most=WIDEST_DEG, si_per_unit=DEGREE),
    "angle2": NumberRule(0, least=-WIDEST_DEG, most=WIDEST_DEG, si_per_unit=DEGREE),
}
WIDTH, HEIGHT, STRING, BOB = 800, 440, 370, 24
PIVOTS = ((210, 30), (590, 30))
SPRING_ZIGZAGS = 18
SPRING_HALF_WIDTH = 10
# With less than this share of the swing in the other mode, no beat can be seen.
PURE_MODE = 0.02


class CoupledScene(Scene):
    def __init__(self) -> None:
        self._form = Controls(RULES)
        super().__init__((self._form,), SolverForm(), Controls({}, PLAYBACK))

    def start(self, solver: Solver) -> None:
        typed = self._form.numbers
        length_m = typed["length"]
        self._pair = pair = CoupledPendulums(
            length_m, typed["mass"], typed["spring"], typed["spring-at"] * length_m, typed["damping"], typed["gravity"]
        )
        self._start_rad = typed["angle1"], typed["angle2"]
        top_speed_rad_s = RUNAWAY * 2 * math.tau / min(pair.mode_periods_s())
        self.run = Run(solver.start(pair.rates, (*self._start_rad, 0.0, 0.0)), None, top_speed_rad_s)
        self.history, self._first_energy_j = History(RECENT_S), sum(pair.energies_j(self.run.state))

    def start_in(self, mode: str) -> None:
        angle_rad = max(self._start_rad, key=abs) or USUAL_DEG * DEGREE
        self._form.type("angle1", typed_degrees(angle_rad))
        self._form.type("angle2", typed_degrees(angle_rad * MODES[mode]))

    def record(self, steps: Steps) -> None:
        left, right, spring = self._pair.energies_j([*steps.states])
        energies = {"left": left, "right": right, "spring": spring, "total": left + right + spring}
        self.history.add(steps.time, {"angle1": steps.states[0], "angle2": steps.states[1], **energies})
        self.stop_if_blown_up(steps.time, energies["total"], self._first_energy_j)

    def drag(self, bob: int, point: Point) -> None:
        angle_rad = min(max(angle_towards(PIVOTS[bob], point), -WIDEST_DEG * DEGREE), WIDEST_DEG * DEGREE)
        self._form.type(f"angle{bob + 1}", typed_degrees(angle_rad))

    def drawing(self) -> Drawing:
        (left, right), (angle1, angle2, _, _) = PIVOTS, self.run.state
        spring_at = STRING * self._pair.spring_at_m / self._pair.length_m
        bobs = hanging(left, STRING, angle1), hanging(right, STRING, angle2)
        shapes: tuple[Line | Disc, ...] = (
            *(plumb_line(pivot, STRING) for pivot in PIVOTS),
            _spring(hanging(left, spring_at, angle1), hanging(right, spring_at, angle2)),
            *link(left, bobs[0], BOB, "blue", width_px=3),
            *link(right, bobs[1], BOB, "orange", width_px=3),
            *map(pivot_pin, PIVOTS),
        )
        return Drawing(WIDTH, HEIGHT, shapes, say("Two pendulums side by side, joined by a spring."), grips=grips(bobs))

    def readouts(self) -> View:
        slow_s, fast_s = self._pair.mode_periods_s()
        strength = coupling(slow_s, fast_s)
        periods_s = {"in-phase-period": slow_s, "opposed-period": fast_s, "beat-period": beat_period_s(slow_s, fast_s)}
        readouts = {
            name: Text(f"{number(period_s, '.4g')} s", period_s) if math.isfinite(period_s) else Text("–")
            for name, period_s in periods_s.items()
        }
        buttons = {f"mode-{mode}": Button(pressed=mode == self._mode) for mode in MODES}
        return {**readouts, **buttons, "coupling": Text(significant(strength), strength)}

    def plotters(self) -> Plotters:
        return {"angle-plot": self._angle_plot, "energy-plot": self._energy_plot}

    def _angle_plot(self) -> Plot:
        curves = (
            self.curve("angle1", say("Left"), "blue", 1 / DEGREE),
            self.curve("angle2", say("Right"), "orange", 1 / DEGREE),
        )
        return self.against_time(say("Angle (°)"), curves, self._about_the_modes())

    def _energy_plot(self) -> Plot:
        curves = (
            self.curve("left", say("Left"), "blue"),
            self.curve("right", say("Right"), "orange"),
            self.curve("spring", say("Spring"), "green"),
            self.curve("total", say("Total"), "ink"),
        )
        summary = say("Energy passes through the spring from one to the other. Only damping lowers the total.")
        return self.against_time(say("Energy (J)"), curves, summary)

    @property
    def _mode(self) -> str | None:
        angle1, angle2 = self._start_rad
        in_phase, opposed = abs(angle1 + angle2), abs(angle1 - angle2)
        if in_phase + opposed == 0:
            return None
        if min(in_phase, opposed) > PURE_MODE * max(in_phase, opposed):
            return "beating"
        return "in-phase" if in_phase > opposed else "opposed"

    def _about_the_modes(self) -> str:
        if self._mode is None:
            return say("Both hang at rest. Drag one aside.")
        if self._pair.stiffness_per_s2 == 0:
            return say("The spring does nothing here, so each pendulum swings alone.")
        if self._mode == "in-phase":
            return say("In phase: the spring never stretches, so they swing as if it were not there.")
        if self._mode == "opposed":
            return say("Opposed: the spring helps gravity to pull them back, so they swing faster.")
        return say("Both modes at once. They drift in and out of step, and the swing passes from side to side.")


class CoupledPanel(AnimatedPanel[CoupledScene]):
    def __init__(self, own_tableau: TableauField | None = None) -> None:
        super().__init__("simulate/coupled", CoupledScene, own_tableau)
        self._on_change(Pressed, self._start_in_mode, "mode")

    def _start_in_mode(self, event: Pressed) -> None:
        self.scene.start_in(event.value)
        self._restart()


def _spring(start: Point, end: Point) -> Line:
    x, y = np.linspace(start, end, SPRING_ZIGZAGS + 5).T
    y[2:-2] += SPRING_HALF_WIDTH * (-1.0) ** np.arange(SPRING_ZIGZAGS + 1)
    return Line(tuple(zip(x.tolist(), y.tolist(), strict=True)), "green")
