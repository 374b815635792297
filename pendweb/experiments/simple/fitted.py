"""A measured swing together with its set-up, and what follows from the two."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from pendweb.analysis.gravity import Gravity, measure_gravity, uncorrected
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import Swing
from pendweb.analysis.textbook import quality_factor
from pendweb.experiments.run import Run
from pendweb.records import Quantity, Signal


@dataclass(frozen=True, eq=False)
class FittedRun:
    """The swing is in real time."""

    run: Run
    swing: Swing
    is_pendulum: ClassVar[bool] = True

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def has_angles(self) -> bool:
        return self.swing.amplitude_rad is not None

    @property
    def curves_are_angles(self) -> bool:
        """Also for a column of angles that are too unlike a pendulum's to give an amplitude."""
        is_a_column = isinstance(self.run.recording, Signal) and self.run.recording.kind == "angle"
        return self.has_angles or (is_a_column and self.is_pendulum)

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

    @property
    def quality_factor(self) -> Quantity | None:
        damping = self.swing.damping_per_s
        return damping and quality_factor(self.best_period_s.value, damping)
