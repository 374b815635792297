"""What the notebook holds of a run, but for its samples, of a typed row, or of a series' definition."""

import math
import re
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from pendweb.analysis.decay import Decay
from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import TIME_LIMITS_S, Timing
from pendweb.analysis.swing import Swing
from pendweb.formats.figures import Readout
from pendweb.formats.notebook.plain import WrongShape
from pendweb.formats.notebook.samples import Layout
from pendweb.formats.notebook.series import Cell, Graph, Lesson, OwnColumn
from pendweb.records import Marks, Model, Quantity

VersionVector = Mapping[str, int]

# What can be edited apart from the rest. The run takes its layout along.
PARTS = (
    "name", "notes", "series", "left_out", "deleted", "run", "timing", "rivals", "write_up",
    "cells", "columns", "graph", "kept_graphs", "lesson",
)  # fmt: skip
LATEST_DATE_S = 3e10
JPEG_BASE64, LONGEST_PHOTO = re.compile(r"/9j/[A-Za-z0-9+/]*={0,2}"), 2**20


@dataclass(frozen=True)
class Summary:
    """The results that a series needs.

    A run of the kind "spring" gives no angle and no g. Its mass is its set-up's `bob_mass_kg`,
    and it has no part in a fit for g, whatever length that set-up holds.
    """

    period_s: Quantity
    small_angle_period_s: Quantity | None = None
    mean_amplitude_rad: float | None = None
    g_m_s2: Quantity | None = None
    warning_count: int = 0
    start_amplitude_rad: Quantity | None = None  # negative if the stretch begins on that side
    damping_per_s: Quantity | None = None
    counted_quality_factor: Quantity | None = None

    def __post_init__(self) -> None:
        shortest_s, longest_s = TIME_LIMITS_S
        for period_s in filter(None, (self.period_s, self.small_angle_period_s)):
            if not (shortest_s <= period_s.value <= longest_s and 0 <= period_s.uncertainty <= longest_s):
                raise WrongShape
        if not 0 <= (self.mean_amplitude_rad or 0) <= math.tau:
            raise WrongShape


@dataclass(frozen=True)
class Findings:
    """Enough of a run's result for its card and its series. Opening the run computes everything anew."""

    headline: tuple[Readout, ...] = ()
    is_doubtful: bool = False
    summary: Summary | None = None

    @classmethod
    def of(cls, headline: Iterable[Readout], is_doubtful: bool, summary: Summary | None) -> "Findings":
        known = (
            each for each in headline if each.value is not None and math.isfinite(each.value + (each.uncertainty or 0))
        )
        return cls(tuple(known), is_doubtful, summary)


@dataclass(frozen=True)
class TableChoices:
    """The table that a recording came from, and the user's corrections to how it is read, by the name of each."""

    name: str
    choices: Mapping[str, str] = field(default_factory=dict)
    first_trial: int = 0  # those before it came from other files


@dataclass(frozen=True)
class OwnCurve:
    """A motion that the student has computed, at even steps from the release."""

    name: str
    start_s: float
    step_s: float
    angle1_rad: tuple[float, ...]
    angle2_rad: tuple[float, ...]

    def __post_init__(self) -> None:
        if not (self.step_s > 0 and len(self.angle1_rad) == len(self.angle2_rad) > 1):
            raise WrongShape


@dataclass(frozen=True)
class RunDetails:
    kind: str = "simple"
    setup: Setup = field(default_factory=Setup)
    model: Model = field(default_factory=dict)
    span_s: tuple[float, float] | None = None
    choice: int | None = None
    table: TableChoices | None = None
    finished: bool = True
    marks: Marks = field(default_factory=Marks)
    own_curve: OwnCurve | None = None


@dataclass(frozen=True)
class WriteUp:
    """What the student has made of a report."""

    texts: Mapping[str, str] = field(default_factory=dict)  # such as the title and the conclusion, by name
    sections: Mapping[str, bool] = field(default_factory=dict)  # those that were ticked or unticked
    photo: str = ""  # of the set-up: a JPEG in base 64, and the only picture that is ever stored

    def __post_init__(self) -> None:
        if self.photo and not (len(self.photo) <= LONGEST_PHOTO and JPEG_BASE64.fullmatch(self.photo)):
            raise WrongShape


@dataclass(frozen=True)
class Rival:
    """Another copy's edits that conflict with the entry's own. They are kept until the user chooses."""

    name: str | None = None
    series: str | None = None
    run: RunDetails | None = None
    findings: Findings | None = None  # of that run
    timing: Timing | None = None
    cells: Mapping[str, Cell] | None = None
    columns: tuple[OwnColumn, ...] | None = None
    graph: Graph | None = None
    notes_were_joined: bool = False
    is_another_recording: bool = False  # the whole entry is the other copy, and is left out of its series


@dataclass(frozen=True)
class Entry:
    """A run, whose samples are kept apart in pieces; a row with a timing, cells or both; or a series' definition."""

    id: str
    created_s: float
    name: str = ""
    notes: str = ""
    series: str = ""
    left_out: bool = False
    deleted: bool = False
    run: RunDetails | None = None
    layout: Layout | None = None
    findings: Findings | None = None
    timing: Timing | None = None
    rivals: tuple[Rival, ...] = ()
    edits: Mapping[str, VersionVector] = field(default_factory=dict)  # for each part
    cells: Mapping[str, Cell] = field(default_factory=dict)  # by the key of their column
    simulated: bool = False
    defines_series: bool = False  # the three parts below belong to such an entry
    columns: tuple[OwnColumn, ...] = ()
    graph: Graph | None = None
    kept_graphs: tuple[Graph, ...] = ()  # for the report, beside the one on show
    write_up: WriteUp | None = None
    lesson: Lesson | None = None  # of a definition

    def __post_init__(self) -> None:
        is_run = self.run is not None and self.layout is not None
        is_row = self.timing is not None or (bool(self.cells) and self.run is None)
        if is_run + is_row + self.defines_series != 1 or not self.id or not 0 <= self.created_s < LATEST_DATE_S:
            raise WrongShape
        if any((rival.run and not is_run) or (rival.timing and is_run) for rival in self.rivals):
            raise WrongShape

    @property
    def is_typed_row(self) -> bool:
        return self.run is None and not self.defines_series

    @property
    def fingerprint(self) -> tuple[int, ...]:
        """The same for the same recording."""
        return self.layout.checksums if self.layout else ()

    def part(self, name: str) -> dict[str, object]:
        return {"run": self.run, "layout": self.layout} if name == "run" else {name: getattr(self, name)}


def new_id() -> str:
    return uuid.uuid4().hex


def summary_of(swing: Swing, g_m_s2: Quantity | None) -> Summary | None:
    """The period grows with the amplitude's square, so the root mean square amplitude belongs to the mean period."""
    amplitudes = swing.cycles.amplitude_rad[np.isfinite(swing.cycles.amplitude_rad)]
    has_amplitude = swing.amplitude_rad is not None and len(amplitudes) > 0
    mean_amplitude_rad = math.sqrt(np.mean(amplitudes**2)) if has_amplitude else None
    small_angle_period_s = _if_finite(swing.small_angle_period_s)
    start_rad, fitted_rad = _if_finite(swing.amplitude_rad), swing.fitted_rad[np.isfinite(swing.fitted_rad)]
    if start_rad and len(fitted_rad) and fitted_rad[0] < 0:
        start_rad = start_rad.scaled(-1)
    counted = decay.counted_q if (decay := Decay.of(swing.cycles)) else None
    try:
        return Summary(
            swing.period_s, small_angle_period_s, mean_amplitude_rad, _if_finite(g_m_s2), len(swing.cautions),
            start_rad, _if_finite(swing.damping_per_s), _if_finite(counted.quality_factor) if counted else None,
        )  # fmt: skip
    except WrongShape:
        return None


def _if_finite(quantity: Quantity | None) -> Quantity | None:
    return quantity if quantity and math.isfinite(quantity.value + quantity.uncertainty) else None
