"""The result of a simple pendulum of which only the times of turning points or passages are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendweb.analysis.gravity import implied_length, measure_gravity, uncorrected
from pendweb.analysis.passages import PassageFit
from pendweb.analysis.plausibility import cautions_about, cautions_about_period
from pendweb.analysis.swing import Cycles, Health, Stretch
from pendweb.experiments.result import Overview, Result, Topic
from pendweb.experiments.run import Run
from pendweb.experiments.simple import readouts
from pendweb.experiments.simple.measurement import Measurement, Samples
from pendweb.experiments.simple.plots import cycle_plot, passage_plot
from pendweb.experiments.simple.result import setup_table
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Table
from pendweb.formats.notebook import Summary
from pendweb.formats.report import Block
from pendweb.records import Caution, Quantity
from pendweb.words import notice
from pendweb.words.language import measured, number, say


@dataclass(frozen=True, eq=False)
class PassageResult(Result):
    """The passages are in real time."""

    run: Run
    passages: PassageFit

    @property
    def fit(self) -> object:
        return self.passages

    @cached_property
    def g_m_s2(self) -> Quantity | None:
        gravity = measure_gravity(self.run.setup, self.passages.period_s, None)
        return gravity.g_m_s2 if gravity else None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        if self.g_m_s2 is None:
            return *self.passages.cautions, *cautions_about_period(self.passages.period_s, self.run.setup)
        return *self.passages.cautions, Caution("g-without-amplitude"), *cautions_about(self.g_m_s2, self.run.setup)

    @property
    def verdict(self) -> str:
        return say("The period is {period}.", period=measured(self.passages.period_s, "s"))

    @property
    def conclusion(self) -> str:
        return readouts.theory(self.run.setup, uncorrected(self.passages.period_s))

    @property
    def summary(self) -> Summary | None:
        return Summary(self.passages.period_s, g_m_s2=self.g_m_s2, warning_count=len(self.passages.cautions))

    @property
    def cycles(self) -> Cycles:
        """From each passage to the one a whole swing later."""
        time_s, swings = self.passages.time_s, self.passages.swings
        later = np.minimum(np.searchsorted(swings, swings + 1), len(swings) - 1)
        is_whole = swings[later] == swings + 1
        start_s, end_s = time_s[is_whole], time_s[later][is_whole]
        uncertainty_s = np.full(len(end_s), self.passages.timing_s * 2**0.5)
        return Cycles((start_s + end_s) / 2, end_s - start_s, uncertainty_s, np.full(len(end_s), np.nan))

    def overview(self) -> Overview:
        passages = self.passages
        note = say(
            "{count} times over {swings:g} swings, each good to {timing:.2g} s.",
            count=len(passages.time_s),
            swings=passages.swing_count,
            timing=passages.timing_s,
        )
        return Overview(
            (readouts.PERIOD.of(passages.period_s), readouts.GRAVITY.of(self.g_m_s2)),
            readouts.remark(self.run.setup, uncorrected(passages.period_s)),
            passage_plot(passages.time_s, passages.swings),
            notes=(note,),
            cycle_plot=cycle_plot(self.cycles),
        )

    def topics(self) -> tuple[Topic, ...]:
        return (Topic("passages", say("The times"), lambda: (self._table(),)),)

    def setup_blocks(self) -> tuple[Block, ...]:
        return (setup_table(self.run.setup),)

    def method(self) -> tuple[str, ...]:
        return (say("The period is the slope of a straight line through the times against the count of swings."),)

    def measurement(self) -> Measurement:
        passages, count = self.passages, len(self.passages.time_s)
        start_s, end_s = passages.time_s[[0, -1]].tolist()
        rate_hz, share = (count - 1) / (end_s - start_s), passages.timing_s / passages.period_s.value
        return PassageMeasurement(
            period_s=passages.period_s,
            small_angle_period_s=None,
            amplitude_deg=None,
            damping_per_s=None,
            quality_factor=None,
            friction="unknown",
            length_m=self.run.setup.length,
            implied_length_m=implied_length(uncorrected(passages.period_s), self.run.setup),
            g_m_s2=self.g_m_s2,
            frames=count,
            tracked=count,
            start_s=start_s,
            end_s=end_s,
            free_swings=(Stretch(start_s, end_s, passages.period_s.value),),
            health=Health("table", rate_hz, 0, 0, 1, passages.timing_s, share),
            warnings=tuple(map(notice, self.cautions)),
        ).made_from(self)

    def csv_table(self) -> CsvTable:
        return ("t_s", "swings"), np.column_stack([self.passages.time_s, self.passages.swings]).tolist()

    def _table(self) -> Table:
        rows = zip(self.passages.swings, self.passages.time_s, self.passages.residual_s, strict=True)
        cells = tuple(
            (number(swings), number(time_s, ".3f"), number(late_s, "+.3f")) for swings, time_s, late_s in rows
        )
        return Table((say("Swings"), say("Time (s)"), say("Off the line (s)")), cells)


class PassageMeasurement(Measurement):
    @property
    def samples(self) -> Samples:
        """The times, with the count of swings as the signal."""
        passages: PassageFit = self._result.passages
        angle, fitted, residual = np.full((3, len(passages.time_s)), np.nan)
        on_the_line = passages.swings + passages.residual_s / passages.period_s.value
        return Samples(passages.time_s.copy(), angle, fitted, residual, passages.swings.copy(), on_the_line)

    @property
    def cycles(self) -> Cycles:
        cycles: Cycles = self._result.cycles
        return cycles
