"""What a teacher asks for, and what a group hands in."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

from pendweb.analysis.stopwatch import Timing
from pendweb.experiments.series.presets import PRESETS
from pendweb.experiments.series.table import AMPLITUDE, LENGTH, MASS, PERIOD, SeriesTable
from pendweb.formats.notebook.entries import LATEST_DATE_S
from pendweb.formats.notebook.plain import WrongShape
from pendweb.formats.notebook.series import Graph, OwnColumn
from pendweb.words.language import phrase, say

Aim = Literal["period", "gravity", "damping", "spring"]
Varied = Literal["length", "amplitude", "mass", "own"]
Place = Literal["lab", "earth", "unknown"]  # a real pendulum, or the planet of a simulated one

LONGEST_TITLE, LONGEST_INSTRUCTIONS, LONGEST_NAME, LONGEST_UNIT = 80, 1000, 30, 12
MOST_ROWS, MOST_REPEATS, LARGEST_VALUE = 60, 20, 1e9
TOKEN = re.compile(r"[0-9a-f]{8}")
OWN, DAMPING = "varied", "@damping"
COLUMNS: dict[Varied, str] = {"length": LENGTH, "amplitude": AMPLITUDE, "mass": MASS, "own": OWN}
CAN_VARY: dict[Aim, tuple[Varied, ...]] = {
    "period": ("length", "amplitude", "mass", "own"),
    "gravity": ("length",),
    "damping": ("own", "length", "amplitude", "mass"),
    "spring": ("mass",),
}
# The simulated pendulum is timed and no more.
CAN_BE_PLAYED: tuple[Aim, ...] = ("period", "gravity")


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    instructions: str = ""
    aim: Aim = "gravity"
    varied: Varied = "length"
    hides_answers: bool = False
    place: Place = "lab"
    own_name: str = ""  # of what is varied, where pendweb has no column for it
    own_unit: str = ""

    def __post_init__(self) -> None:
        texts = (self.title, self.instructions, self.own_name, self.own_unit)
        _check_texts(*zip(texts, (LONGEST_TITLE, LONGEST_INSTRUCTIONS, LONGEST_NAME, LONGEST_UNIT), strict=True))
        if not (TOKEN.fullmatch(self.id) and self.title.strip() and self.varied in CAN_VARY[self.aim]):
            raise WrongShape

    @property
    def graph(self) -> Graph:
        if self.aim in ("gravity", "spring"):
            return PRESETS["length" if self.aim == "gravity" else "spring"].graph
        if self.aim == "period" and self.varied != "own":
            return PRESETS["root" if self.varied == "length" else self.varied].graph
        return Graph(COLUMNS[self.varied], DAMPING if self.aim == "damping" else PERIOD, widens=True)

    @property
    def columns(self) -> tuple[OwnColumn, ...]:
        return (OwnColumn(OWN, self.own_name, self.own_unit),) if self.varied == "own" else ()


@dataclass(frozen=True)
class HandedRow:
    """In SI units. A filmed run is one swing, timed once."""

    times_s: tuple[float, ...]
    swings: float
    time_uncertainty_s: float
    length_m: float | None = None
    length_uncertainty_m: float | None = None
    amplitude_rad: float | None = None
    mass_kg: float | None = None
    is_simulated: bool = False
    damping_per_s: float | None = None
    damping_uncertainty_per_s: float | None = None
    own_value: float | None = None

    def __post_init__(self) -> None:
        _check_numbers(self.damping_per_s, self.damping_uncertainty_per_s, self.own_value)
        if len(self.timing.times_s) > MOST_REPEATS or (self.damping_uncertainty_per_s or 0) < 0:
            raise WrongShape

    @property
    def timing(self) -> Timing:
        lengths = self.length_m, self.length_uncertainty_m
        return Timing(self.times_s, self.swings, self.time_uncertainty_s, *lengths, self.amplitude_rad, self.mass_kg)


@dataclass(frozen=True)
class HandIn:
    task_id: str
    sender: str  # drawn when the group joined, which tells two groups of one name apart
    made_s: int
    group: str
    rows: tuple[HandedRow, ...]
    gradient: float | None = None
    answer: float | None = None  # the group's own g or k

    def __post_init__(self) -> None:
        _check_texts((self.group, LONGEST_NAME))
        _check_numbers(self.gradient, self.answer)
        is_named = TOKEN.fullmatch(self.task_id) and TOKEN.fullmatch(self.sender) and self.group.strip()
        if not (is_named and 0 < len(self.rows) <= MOST_ROWS and 0 <= self.made_s < LATEST_DATE_S):
            raise WrongShape


def _check_texts(*texts_and_limits: tuple[str, int]) -> None:
    """Half of a surrogate pair is valid JSON, but no text that can be stored."""
    if any(len(text) > most or re.search("[\ud800-\udfff]", text) for text, most in texts_and_limits):
        raise WrongShape


def _check_numbers(*values: float | None) -> None:
    if any(abs(value or 0) > LARGEST_VALUE for value in values):
        raise WrongShape


def complete_rows(task: Task, table: SeriesTable) -> list[int]:
    """Those in use that have a period, and a place on the task's graph."""
    axes = [table.columns.get(key) for key in (task.graph.x, task.graph.y)]
    return [
        at
        for at, row in enumerate(table.rows)
        if row and not row.left_out and all(axis and math.isfinite(axis.values[at]) for axis in axes)
    ]


def handed_row(task: Task, table: SeriesTable, at: int) -> HandedRow:
    """With the uncertainty that the group's own table gave it, and no more digits than a small code needs."""
    row, columns = table.rows[at], table.columns
    assert row
    point, swings = row.point, row.timing.swings if row.timing else 1
    times_s = row.timing.times_s if row.timing else (point.period_s.value,)
    if len(times_s) > MOST_REPEATS:
        times_s = (point.period_s.value * swings,)
    handed = HandedRow(
        tuple(_rounded(time_s, 7) for time_s in times_s),
        swings,
        _rounded(float(columns[PERIOD].uncertainties[at]) * swings, 2),
        _rounded(point.length_m.value, 6) if point.length_m else None,
        _rounded(point.length_m.uncertainty, 2) if point.length_m else None,
        point.amplitude_rad and _rounded(point.amplitude_rad, 4),
        point.mass_kg and _rounded(point.mass_kg, 6),
        table.entries[at].simulated,
        own_value=_rounded(columns[OWN].values[at], 6) if task.varied == "own" else None,
    )
    if task.aim != "damping":
        return handed
    value, uncertainty = _rounded(columns[DAMPING].values[at], 4), _rounded(columns[DAMPING].uncertainties[at], 2)
    return replace(handed, damping_per_s=value, damping_uncertainty_per_s=uncertainty)


def _rounded(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")


READY_TASKS: dict[Aim, tuple[str, str]] = {
    "period": (
        phrase("What sets the period?"),
        phrase(
            "Hang a bob on a string, and time 10 small swings. Change one thing, keep all else the same, "
            "and time it again, until you have six rows. What does your graph show?"
        ),
    ),
    "gravity": (
        phrase("Find g with a pendulum"),
        phrase(
            "Measure the period at six lengths from 20 cm to 1 m, with swings below 10°. Measure each length from the "
            "pivot to the bob's centre. Plot T² against L, find the gradient, and work out g."
        ),
    ),
    "damping": (
        phrase("What slows a pendulum down?"),
        phrase(
            "Tape a card to the bob, facing the way it swings, and film at least 30 swings. Repeat with five other "
            "cards, at the same length and from the same angle. How does the damping depend on the card's area?"
        ),
    ),
    "spring": (
        phrase("Find a spring's constant"),
        phrase(
            "Hang six different masses on the spring, and measure the period of small bounces with each. "
            "Plot T² against m, find the gradient, and work out k."
        ),
    ),
}


def ready_texts(aim: Aim) -> dict[str, str]:
    """By the name of the task's field."""
    title, instructions = map(say, READY_TASKS[aim])
    own_name, own_unit = (say("Area of the card"), "cm²") if aim == "damping" else ("", "")
    return {"title": title, "instructions": instructions, "own_name": own_name, "own_unit": own_unit}
