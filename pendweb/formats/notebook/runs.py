"""A run as the Measure panel hands it to the notebook, and gets it back."""

import math
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import TIME_LIMITS_S
from pendweb.analysis.swing import Swing
from pendweb.formats.notebook.plain import WrongShape
from pendweb.records import AnglePair, Quantity, Signal, Track

Recording = Track | Signal | tuple[AnglePair, ...]


@dataclass(frozen=True)
class Summary:
    """The results that the list of runs and a series need. Opening a run computes everything anew."""

    period_s: Quantity
    small_angle_period_s: Quantity | None = None
    mean_amplitude_rad: float | None = None
    g_m_s2: Quantity | None = None
    warning_count: int = 0

    def __post_init__(self) -> None:
        shortest_s, longest_s = TIME_LIMITS_S
        for period_s in filter(None, (self.period_s, self.small_angle_period_s)):
            if not (shortest_s <= period_s.value <= longest_s and 0 <= period_s.uncertainty <= longest_s):
                raise WrongShape
        if not 0 <= (self.mean_amplitude_rad or 0) <= math.tau:
            raise WrongShape


@dataclass(frozen=True)
class RunDetails:
    """Everything about a run but its samples. A double or coupled pendulum describes itself in `pair_setup`."""

    kind: Literal["simple", "double", "coupled"] = "simple"
    setup: Setup = field(default_factory=Setup)
    pair_setup: Mapping[str, float | str | None] = field(default_factory=dict)
    span_s: tuple[float, float] | None = None
    choice: int | None = None
    summary: Summary | None = None
    finished: bool = True


@dataclass(frozen=True, eq=False)
class Run:
    id: str
    name: str
    created_s: float  # since 1970
    recording: Recording
    details: RunDetails = field(default_factory=RunDetails)
    notes: str = ""
    is_synthetic: bool = False


def new_id() -> str:
    return uuid.uuid4().hex


def summary_of(swing: Swing, g_m_s2: Quantity | None) -> Summary | None:
    """The period grows with the amplitude's square, so the root mean square amplitude belongs to the mean period."""
    amplitudes = swing.cycles.amplitude_rad[np.isfinite(swing.cycles.amplitude_rad)]
    has_amplitude = swing.amplitude_rad is not None and len(amplitudes) > 0
    mean_amplitude_rad = math.sqrt(np.mean(amplitudes**2)) if has_amplitude else None
    small_angle_period_s = _if_finite(swing.small_angle_period_s)
    try:
        return Summary(
            swing.period_s, small_angle_period_s, mean_amplitude_rad, _if_finite(g_m_s2), len(swing.cautions)
        )
    except WrongShape:
        return None


def _if_finite(quantity: Quantity | None) -> Quantity | None:
    return quantity if quantity and math.isfinite(quantity.value + quantity.uncertainty) else None
