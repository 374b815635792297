"""One measured run: the swing, the set-up, and what follows from the two together."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from pendweb.analysis.gravity import (
    Gravity,
    cautions_about,
    implied_length,
    local_gravity,
    measure_gravity,
    uncorrected,
)
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Swing, measure_in_slices
from pendweb.analysis.textbook import quality_factor
from pendweb.formats.csv_out import Cell
from pendweb.formats.figures import Span
from pendweb.lab.results.measurement import Measurement
from pendweb.records import Caution, Quantity, Signal, Track
from pendweb.slices import finish
from pendweb.words import notice

Recording = Track | Signal
AnyRecording = TypeVar("AnyRecording", Track, Signal, Recording)


@dataclass(frozen=True, eq=False)
class Request:
    """What to measure. The recording and the chosen span keep the file's clock."""

    name: str
    recording: Recording
    setup: Setup
    span_s: Span | None
    choice: int | None  # which free swing, if not the best

    @property
    def slowed(self) -> float:
        return self.setup.slowed or 1

    def measure_in_slices(self) -> Generator[None, None, "MeasuredRun"]:
        real_span_s = self.span_s and (self.span_s[0] / self.slowed, self.span_s[1] / self.slowed)
        swing = yield from measure_in_slices(in_real_time(self.recording, self.setup), real_span_s, self.choice)
        return MeasuredRun(self.name, self.recording, self.setup, self.span_s, self.choice, swing)


@dataclass(frozen=True, eq=False)
class MeasuredRun(Request):
    """The swing is in real time, with any slow motion undone."""

    swing: Swing

    @property
    def has_angles(self) -> bool:
        return self.swing.amplitude_rad is not None

    @property
    def curves_are_angles(self) -> bool:
        """Also for a column of angles that are too unlike a pendulum's to give an amplitude."""
        return self.has_angles or (isinstance(self.recording, Signal) and self.recording.kind == "angle")

    @property
    def best_period_s(self) -> Quantity:
        """The one to hold against theory: the small-angle period, where the data give it."""
        return self.swing.small_angle_period_s or uncorrected(self.swing.period_s)

    @cached_property
    def gravity(self) -> Gravity | None:
        return measure_gravity(self.setup, self.swing.period_s, self.swing.small_angle_period_s, self.swing.budget)

    @property
    def g_m_s2(self) -> Quantity | None:
        return self.gravity.g_m_s2 if self.gravity else None

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        if self.gravity is None:
            return self.swing.cautions
        no_amplitude = () if "amplitude" in self.gravity.factors else (Caution("g-without-amplitude"),)
        return (*self.swing.cautions, *no_amplitude, *cautions_about(self.gravity.g_m_s2, self.setup))

    @property
    def length_misfit(self) -> float:
        """Zero when the length gives a plausible g, and the larger the further off that is."""
        if self.g_m_s2 is None:
            return math.inf
        is_far_off = bool(cautions_about(self.g_m_s2, self.setup))
        return abs(math.log(self.g_m_s2.value / local_gravity(self.setup).value)) if is_far_off else 0

    @property
    def quality_factor(self) -> Quantity | None:
        damping = self.swing.damping_per_s
        return damping and quality_factor(self.best_period_s.value, damping)

    @property
    def measurement(self) -> Measurement:
        swing = self.swing
        return Measurement(
            period_s=swing.period_s,
            small_angle_period_s=swing.small_angle_period_s,
            amplitude_deg=swing.amplitude_rad and swing.amplitude_rad.scaled(math.degrees(1)),
            damping_per_s=swing.damping_per_s,
            quality_factor=self.quality_factor,
            friction=swing.friction.verdict,
            length_m=self.setup.length,
            implied_length_m=implied_length(self.best_period_s, self.setup),
            g_m_s2=self.g_m_s2,
            frames=swing.frames,
            tracked=swing.tracked,
            start_s=swing.start_s,
            end_s=swing.end_s,
            free_swings=swing.stretches,
            health=swing.health,
            warnings=tuple(map(notice, self.cautions)),
        )

    def with_apparatus(self, setup: Setup) -> "MeasuredRun":
        """All of a set-up but its speed, which alone would call for a new fit."""
        return replace(self, setup=replace(setup, slowed=self.setup.slowed))

    def csv_table(self) -> tuple[tuple[str, ...], Iterable[Iterable[Cell]]]:
        """A row for each frame in which the bob was found. What is no angle gets a column of its own."""
        swing, unknown = self.swing, np.full(len(self.swing.time_s), np.nan)
        columns = {"t_s": swing.time_s, "angle_deg": unknown, "x_px": unknown, "y_px": unknown}
        if isinstance(self.recording, Track):
            columns |= {"x_px": self.recording.x_px, "y_px": self.recording.y_px}
        columns |= {"angle_deg": np.degrees(swing.angle_rad)} if self.curves_are_angles else {"signal": swing.angle_rad}
        return tuple(columns), np.column_stack(tuple(columns.values()))[np.isfinite(swing.angle_rad)].tolist()


def measure_run(
    recording: Recording, name: str, setup: Setup, span_s: Span | None = None, choice: int | None = None
) -> MeasuredRun:
    return finish(Request(name, recording, setup, span_s, choice).measure_in_slices())


def in_real_time(recording: AnyRecording, setup: Setup) -> AnyRecording:
    return replace(recording, time_s=recording.time_s / setup.slowed) if setup.slowed else recording
