"""One kind of pendulum as an animated panel needs to know it, and shapes to draw it with: x right and y down."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from pendweb.dynamics.release import RUNAWAY
from pendweb.experiments.simulation.history import History, Recent
from pendweb.experiments.simulation.single_run import ENERGIES, step_cautions
from pendweb.formats.figures import Colour, Curve, Disc, Drawing, Line, Plot, Point
from pendweb.lab.events import Touched
from pendweb.lab.simulate.forms import Controls, Settings, SolverForm
from pendweb.lab.simulate.presets import Presets
from pendweb.lab.view import View
from pendweb.records import Caution, Floats, Refusal
from pendweb.solvers.run import Run, Solver, Steps
from pendweb.words.language import number, say

PLAYBACK = {"speed": ("1", "0.1", "0.25", "4", "10", "30"), "span": ("whole", "recent")}
RECENT_S = 10.0
Plotters = Mapping[str, Callable[[], Plot]]
PIVOT_RADIUS = 6
TRAIL_S = 1.2
TRAIL_POINTS = 180
TRAIL_SHADES = 6
# A finger's width in a drawing about 700 across. The bob moves on while a touch is on its way, hence the slack.
GRIP_RADIUS, GRIP_SLACK = 60, 1.5
# A finger that moves less than this has tapped.
LEAST_DRAG = 8


class Scene(ABC):
    """A new scene holds the default settings, and has a run once it is started.

    `looks` holds the settings that leave the run alone, among them those of `PLAYBACK`.
    """

    run: Run
    history: History
    presets: ClassVar[Presets] = {}

    def __init__(self, pendulum_forms: tuple[Settings, ...], solver_form: SolverForm, looks: Controls) -> None:
        self.pendulum_forms = pendulum_forms
        self.solver_form = solver_form
        self.looks = looks

    @property
    def problem_forms(self) -> tuple[Settings, ...]:
        """Those that decide the numbers."""
        return (*self.pendulum_forms, self.solver_form)

    @property
    def forms(self) -> tuple[Settings, ...]:
        return (*self.problem_forms, self.looks)

    @abstractmethod
    def start(self, solver: Solver) -> None:
        """Begin `run` and `history` from the release."""

    def change_solver(self, solver: Solver) -> None:
        self.start(solver)

    @abstractmethod
    def record(self, steps: Steps) -> None: ...

    @abstractmethod
    def drag(self, bob: int, point: Point) -> None:
        """Change the settings so that the bob with this place among the drawing's grips is let go from this point."""

    @abstractmethod
    def drawing(self) -> Drawing: ...

    @abstractmethod
    def readouts(self) -> View: ...

    @abstractmethod
    def plotters(self) -> Plotters: ...

    @property
    def natural_frequency_rad_s(self) -> float | None:
        """If one frequency is all there is to this pendulum."""
        return None

    def cautions(self) -> Iterator[Caution]:
        return step_cautions(self.run.integration)

    def stop_if_blown_up(self, time_s: Floats, energies_j: Floats, first_energy_j: float) -> None:
        """For a pendulum that nothing drives. One that whirls round gains speed too slowly for the run to notice."""
        if len(late_s := time_s[energies_j > RUNAWAY * first_energy_j]):
            self.run.failure = Refusal("blew-up", time_s=float(late_s[0]))

    def curve(self, name: str, label: str, colour: Colour, per_si_unit: float = 1) -> Curve:
        read = self.history.recent if self.looks.chosen["span"] == "recent" else self.history.whole
        time_s, values = read(name)
        return Curve(label, time_s, values * per_si_unit, colour)

    def against_time(self, y_label: str, curves: tuple[Curve, ...], summary: str, log_y: bool = False) -> Plot:
        before_any_step = None if self.run.time else (0.0, 1.0)
        return Plot(say("Time (s)"), y_label, curves, summary, before_any_step, log_y=log_y)

    def energy_curves(self) -> tuple[Curve, ...]:
        return tuple(self.curve(name, say(label), colour) for name, (label, colour) in ENERGIES.items())


class Hand:
    """Which bob is held. Only a touch on a bob takes hold, and only a drag moves it."""

    def __init__(self) -> None:
        self.bob: int | None = None
        self._first_point: Point | None = None

    def follow(self, touch: Touched, drawing: Drawing) -> int | None:
        """The bob that this touch moves, if any."""
        if touch.phase == "down":
            reaches = [math.dist(touch.point, grip.centre) / grip.radius for grip in drawing.grips or ()]
            self.bob = reaches.index(min(reaches)) if min(reaches) < GRIP_SLACK else None
            self._first_point = touch.point
        elif self._first_point and math.dist(touch.point, self._first_point) > LEAST_DRAG:
            self._first_point = None
        moved = None if self._first_point or touch.phase == "cancel" else self.bob
        if touch.phase in ("up", "cancel"):
            self.bob = None
        return moved


def grips(bobs: Sequence[Point]) -> tuple[Disc, ...]:
    return tuple(Disc(bob, GRIP_RADIUS) for bob in bobs)


class Trail(Recent):
    """The x and y of a point's last moments, fading with age."""

    def __init__(self) -> None:
        super().__init__(TRAIL_S, TRAIL_POINTS)

    def lines(self, present: Point) -> list[Line]:
        _, x, y = self.columns().round(1).tolist()
        points = [*zip(x, y, strict=True), present]
        length = math.ceil(len(points) / TRAIL_SHADES)
        pieces = (tuple(points[shade * length : (shade + 1) * length + 1]) for shade in range(TRAIL_SHADES))
        return [Line(piece, "blue", opacity=(shade + 1) / TRAIL_SHADES) for shade, piece in enumerate(pieces) if piece]


def hanging(pivot: Point, length: float, angle_rad: float) -> Point:
    return pivot[0] + length * math.sin(angle_rad), pivot[1] + length * math.cos(angle_rad)


def angle_towards(pivot: Point, point: Point) -> float:
    return math.atan2(point[0] - pivot[0], point[1] - pivot[1])


def link(start: Point, end: Point, bob_radius: float, colour: Colour, width_px: float = 2) -> tuple[Line, Disc]:
    return Line((start, end), colour, width_px), Disc(end, bob_radius, colour)


def pivot_pin(pivot: Point) -> Disc:
    return Disc(pivot, PIVOT_RADIUS, "grey")


def plumb_line(pivot: Point, length: float) -> Line:
    return Line((pivot, hanging(pivot, length, 0)), "grey", 1, dashed=True)


def typed_degrees(angle_rad: float) -> str:
    """A dragged angle as its field shows it. A finger cannot aim better than this."""
    return number(math.degrees(angle_rad), ".1f")
