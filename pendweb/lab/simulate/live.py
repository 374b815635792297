"""The live view: one method on a simple pendulum, step by step, in front of the true bob."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG
from pendweb.dynamics.simple import wrapped
from pendweb.experiments.simulation.history import History
from pendweb.experiments.simulation.overlay import MeasuredSwing, Overlay, lay_over
from pendweb.experiments.simulation.passes import LightGate
from pendweb.experiments.simulation.single_run import truth_cautions, truth_label
from pendweb.formats.figures import Curve, Disc, Drawing, Line, Plot, Point
from pendweb.lab.events import Effect, Event, Pressed, Tick
from pendweb.lab.job import Job
from pendweb.lab.simulate.animation import AnimatedPanel
from pendweb.lab.simulate.driven import DrivenPlots
from pendweb.lab.simulate.forms import Controls, PendulumForm, SolverForm, TableauField
from pendweb.lab.simulate.presets import LIVE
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
    typed_degrees,
)
from pendweb.lab.view import Part, Progress, Shown, Text, View
from pendweb.records import Caution, Floats
from pendweb.solvers.run import Run, Solver, Steps
from pendweb.words import explain
from pendweb.words.language import number, say
from pendweb.words.numbers import DEGREE, significant

STRING_PX = 330
BOB_PX = 22
# The true bob is the larger, so that it shows as a ring behind a simulation that is right.
TRUE_BOB_PX = 30
REACH_PX = STRING_PX + TRUE_BOB_PX + 5
FOOTPRINTS = 8
# Steps that take less of a swing than this leave footprints that the bob would cover.
VISIBLE_STEP_PERIODS = 0.008
LEAST_DRAGGED_RAD = 0.1 * DEGREE
UNITS = {"pixels": "px", "metres": "m", "degrees": "°"}
ARC_PARTS = 24
ORBIT_POINTS = 200
LONGEST_DRIVE_ARROW_PX = 120


class LiveScene(Scene):
    presets = LIVE
    _error_rad: float
    _distance_rad: float
    _worst_error_rad: float
    _highest_rad: float
    _footprints_rad: list[float]

    def __init__(self) -> None:
        self.pendulum_form = PendulumForm(can_be_pushed=True)
        self.driven: DrivenPlots | None = None
        looks = Controls({}, PLAYBACK | {"unit": tuple(UNITS), "axis": ("log", "linear")})
        super().__init__((self.pendulum_form,), SolverForm(), looks)

    def start(self, solver: Solver) -> None:
        self.release = self.pendulum_form.release
        self.run, self.history = self.release.start(solver), History(RECENT_S)
        if not (drive := self.release.pendulum.drive):
            self.driven = None
        elif not self.driven or self.driven.release != self.release:
            self.driven = DrivenPlots(self.release, drive, self.driven)
        self._start_afresh()

    def change_solver(self, solver: Solver) -> None:
        self.run = self.release.resume(self.run, solver)
        self._start_afresh()

    def record(self, steps: Steps) -> None:
        samples = self.release.samples(steps)
        self._gate.add(samples.time_s, samples.angle_rad)
        errors_rad = samples.error_rad
        changes_rad = np.abs(np.diff(errors_rad, prepend=self._error_rad))
        distances_rad = np.cumsum([self._distance_rad, *changes_rad])[1:]
        self._error_rad, self._distance_rad = float(errors_rad[-1]), float(distances_rad[-1])
        self._worst_error_rad = max(self._worst_error_rad, float(errors_rad.max()))
        self._energy_j = float(samples.total_j[-1])
        self._highest_rad = min(max(self._highest_rad, float(np.abs(samples.angle_rad).max())), math.pi)
        self._footprints_rad = [*self._footprints_rad, *samples.angle_rad[-FOOTPRINTS:].tolist()][-FOOTPRINTS:]
        curves = {"error": errors_rad, "distance": distances_rad, "angle": samples.angle_rad}
        curves |= {"velocity": samples.velocity_rad_s, "kinetic": samples.kinetic_j, "potential": samples.potential_j}
        curves |= {"true-angle": samples.true_angle_rad, "true-velocity": samples.true_velocity_rad_s}
        self.history.add(samples.time_s, curves | {"total": samples.total_j})

    def drag(self, bob: int, point: Point) -> None:
        angle_rad = angle_towards(self._pivot, point)
        size_rad = min(max(abs(angle_rad), LEAST_DRAGGED_RAD), HIGHEST_RELEASE_DEG * DEGREE)
        self.pendulum_form.type("angle", typed_degrees(math.copysign(size_rad, angle_rad)))

    def drawing(self) -> Drawing:
        pivot = self._pivot
        true_bob = hanging(pivot, STRING_PX, self.release.true_state(self.run)[0])
        bob = hanging(pivot, STRING_PX, self.run.state[0])
        shapes: tuple[Line | Disc, ...] = (
            *self._scale(pivot),
            *self._footprints(),
            *link(pivot, true_bob, TRUE_BOB_PX, "blue", width_px=4),
            *link(pivot, bob, BOB_PX, "ink"),
            *self._drive_arrow(bob),
            pivot_pin(pivot),
        )
        summary = say("The simulated bob swings in front of the true one, which is blue.")
        return Drawing(2 * REACH_PX, pivot[1] + REACH_PX, shapes, summary, grips=grips([bob]))

    def readouts(self) -> View:
        angle, velocity = self.run.state
        _, acceleration = self.release.pendulum.rate(self.run.time, (angle, velocity))
        error_rad = abs(angle - self.release.true_state(self.run)[0])
        digits = ".4f" if self.looks.chosen["unit"] == "metres" else ".2f"
        periods = {"period": _seconds(self._gate.period_s)}
        if self.release.is_exact:
            periods["exact-period"] = _seconds(self.release.period_s)
        return {
            **periods,
            **({"driven-plots": Shown()} if self.driven else {}),
            "position": self._reading(angle, digits),
            "velocity": self._reading(velocity, digits, "/s"),
            "acceleration": self._reading(acceleration, digits, "/s²"),
            "error": self._reading(error_rad),
            "distance": self._reading(self._distance_rad + abs(error_rad - self._error_rad)),
            "exact-truth" if self.release.is_exact else "reference-truth": Shown(),
        }

    def plotters(self) -> Plotters:
        driven, of_the_drive = self.driven, {}
        if driven:
            of_the_drive["section-plot"] = driven.section_plot
            of_the_drive["resonance-plot"] = lambda: driven.resonance_plot(self._present_amplitude_rad())
        return {
            **of_the_drive,
            "angle-plot": self._angle_plot,
            "error-plot": self._error_plot,
            "distance-plot": self._distance_plot,
            "energy-plot": self._energy_plot,
            "phase-plot": self._phase_portrait,
        }

    @property
    def natural_frequency_rad_s(self) -> float:
        return self.release.pendulum.natural_frequency_rad_s

    def cautions(self) -> Iterator[Caution]:
        yield from super().cautions()
        yield from truth_cautions(self.release, self._worst_error_rad, self.run.integration.epsilon)

    @property
    def _pivot(self) -> Point:
        """The picture leaves only as much room above the pivot as the bob has needed."""
        return REACH_PX, REACH_PX - STRING_PX * min(1 + math.cos(self._highest_rad), 1)

    def _scale(self, pivot: Point) -> Iterator[Line]:
        """The bob's arc as far as the picture shows it, and on each side the height that it was let go from."""
        reach_rad = max(self._highest_rad, math.pi / 2)
        arc = (hanging(pivot, STRING_PX, reach_rad * part / ARC_PARTS) for part in range(-ARC_PARTS, ARC_PARTS + 1))
        yield Line(tuple(arc), "grey", opacity=0.3)
        for angle_rad in (-self.release.angle_rad, self.release.angle_rad):
            yield Line((pivot, hanging(pivot, REACH_PX, angle_rad)), "grey", 1, dashed=True)

    def _drive_arrow(self, bob: Point) -> Iterator[Line]:
        if drive := self.release.pendulum.drive:
            push = drive.at(self.run.time) / abs(drive.acceleration_rad_s2)
            tip = hanging(bob, LONGEST_DRIVE_ARROW_PX * push, self.run.state[0] + math.pi / 2)
            yield Line((bob, tip), "purple", 3, is_arrow=True)

    def _present_amplitude_rad(self) -> float:
        """Over the drive's last period, if the recent history holds a whole one."""
        drive, (time_s, angle_rad) = self.release.pendulum.drive, self.history.recent("angle")
        since_s = time_s[-1] - 1 / drive.frequency_hz if drive else -math.inf
        amplitude_rad = float(np.ptp(angle_rad[time_s >= since_s])) / 2
        return amplitude_rad if since_s >= time_s[0] and not self._has_gone_round else math.nan

    @property
    def _has_gone_round(self) -> bool:
        return self._highest_rad >= math.pi and not self.release.pendulum.linear

    def _footprints(self) -> Iterator[Disc]:
        """Where the last steps ended."""
        if self.run.integration.dt * self.natural_frequency_rad_s / math.tau > VISIBLE_STEP_PERIODS:
            for age, angle_rad in enumerate(reversed(self._footprints_rad)):
                yield Disc(hanging(self._pivot, STRING_PX, angle_rad), 6, "orange", opacity=1 - age / FOOTPRINTS)

    def _start_afresh(self) -> None:
        self._highest_rad = min(self.release.pendulum.amplitude_rad(*self.release.state), math.pi)
        self._gate = LightGate(counts_turns=not self.release.pendulum.linear)
        self._footprints_rad = []
        self._error_rad = self._distance_rad = self._worst_error_rad = 0.0

    @property
    def _unit(self) -> str:
        return UNITS[self.looks.chosen["unit"]]

    @property
    def _units_per_rad(self) -> float:
        return {"px": STRING_PX, "m": self.release.pendulum.length_m, "°": 1 / DEGREE}[self._unit]

    def _reading(self, value_rad: float, digits: str | None = None, per_time: str = "") -> Text:
        value = value_rad * self._units_per_rad
        text = number(value, digits) if digits else significant(value)
        return Text(f"{text}{'' if self._unit == '°' else ' '}{self._unit}{per_time}", value_rad)

    def _angle_plot(self) -> Plot:
        truth = replace(
            self.curve("true-angle", truth_label(self.release.pendulum), "blue", 1 / DEGREE), style="dashed"
        )
        curves = self.curve("angle", say("Simulated"), "ink", 1 / DEGREE), truth
        return self.against_time(say("Angle (°)"), curves, say("From straight down. A full turn adds 360°."))

    def _error_plot(self) -> Plot:
        worst = self._reading(self._worst_error_rad).text
        summary = say("How far the bob is from where it should be: at worst {worst} with this method.", worst=worst)
        return self._plot_of_an_error("error", say("Error ({unit})", unit=self._unit), summary)

    def _distance_plot(self) -> Plot:
        summary = say("Every rise and fall of the position error, added up. It can only grow.")
        return self._plot_of_an_error("distance", say("Total ({unit})", unit=self._unit), summary)

    def _plot_of_an_error(self, name: str, label: str, summary: str) -> Plot:
        curve = self.curve(name, label, "orange", self._units_per_rad)
        return self.against_time(label, (curve,), summary, log_y=self.looks.chosen["axis"] == "log")

    def _energy_plot(self) -> Plot:
        summary = say("The drive puts energy in and takes it out. Friction only takes.")
        if not self.driven:
            change = 100 * (self._energy_j / self.release.energy_j - 1)
            summary = say("The total has changed by {change} % since the release.", change=significant(change))
        return self.against_time(say("Energy of 1 kg (J)"), self.energy_curves(), summary)

    def _phase_portrait(self) -> Plot:
        angle, velocity, *truth = (
            self.history.recent(name)[1] for name in ("angle", "velocity", "true-angle", "true-velocity")
        )
        if self.release.is_exact:
            one_swing_s = np.linspace(0, self.release.period_s, ORBIT_POINTS)
            truth = [*self.release.pendulum.frictionless_swing(one_swing_s, *self.release.state)]
        curves = (
            Curve(say("Simulated"), self._round_the_circle_deg(angle), np.degrees(velocity), "ink"),
            Curve(
                truth_label(self.release.pendulum),
                self._round_the_circle_deg(truth[0]),
                np.degrees(truth[1]),
                "blue",
                "dashed",
            ),
        )
        summary = say("The last {span} s. A closed loop keeps its energy; an outward spiral gains it.", span=RECENT_S)
        return Plot(say("Angle (°)"), say("Angular velocity (°/s)"), curves, summary)

    def _round_the_circle_deg(self, angle_rad: Floats) -> Floats:
        """Without whole turns, and with a gap where the bob goes over the top."""
        if self._has_gone_round:
            angle_rad = wrapped(angle_rad)
            angle_rad[1:][np.abs(np.diff(angle_rad)) > math.pi] = math.nan
        return np.degrees(angle_rad)


def _seconds(time_s: float | None) -> Text:
    return Text("–" if time_s is None else f"{number(time_s, '#.5g')} s", time_s)


@dataclass(frozen=True)
class OverlayRequested(Event):
    """From the Measure panel: simulate this swing, and lay the one over the other."""

    swing: MeasuredSwing


class LivePanel(AnimatedPanel[LiveScene]):
    """With a measured swing handed to it, every change of settings is also laid over that measurement."""

    def __init__(self, own_tableau: TableauField | None = None) -> None:
        self._measured: MeasuredSwing | None = None
        self._release_s = 0.0
        self._job: Job[Overlay] | None = None
        self._overlay: dict[str, Part] = {}
        self._overlaid_run: Run | None = None
        super().__init__("simulate", LiveScene, own_tableau)
        self._on_change(OverlayRequested, self._take_measurement)
        self._on_change(Pressed, self._forget_measurement, "forget-overlay")

    @property
    def wants_ticks(self) -> bool:
        is_tracing = self._is_open and self.scene.driven is not None and self.scene.driven.is_working
        return super().wants_ticks or is_tracing or bool(self._job and self._job.running)

    def view(self) -> View:
        if self._job is None:
            return super().view()
        progress = {"overlay-progress": Progress(self._job.share)} if self._job.running else {}
        return {**super().view(), "overlay": Shown(), **self._overlay, **progress}

    def _take_measurement(self, event: OverlayRequested) -> None:
        self._measured, self._overlay = event.swing, {}
        self._release_s, angle_rad = event.swing.first_standstill()
        self._load("")
        self.scene.pendulum_form.fill(event.swing.pendulum, angle_rad)
        self._restart()

    def _forget_measurement(self, _: Pressed) -> None:
        self._measured = self._job = None

    def _choose_preset(self, event: Pressed) -> None:
        self._forget_measurement(event)
        super()._choose_preset(event)

    def _show_change(self) -> Sequence[Effect]:
        if self._measured and self.scene.run is not self._overlaid_run:
            self._overlaid_run = self.scene.run
            self._job = Job(lay_over(self._measured, self._release_s, self.scene.release, self.solver))
        return super()._show_change()

    def _tick(self, event: Tick) -> None:
        super()._tick(event)
        if (driven := self.scene.driven) and driven.is_working:
            driven.work()
            if driven.is_working:
                self._take_turn(event.now_s)
            else:
                self._refresh()
        if self._job and self._job.running:
            self._job.do_a_slice()
            self._show(self._job)

    def _reword(self) -> None:
        if self._job:
            self._show(self._job)

    def _show(self, job: Job[Overlay]) -> None:
        if job.result:
            self._overlay = {"overlay-plot": job.result.plot()}
        elif job.refusal:
            self._overlay = {"overlay-trouble": Text(explain(job.refusal), state="failed")}
