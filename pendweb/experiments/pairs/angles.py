"""A run whose recording is trials of two angles: its plot, its table, and how good it is."""

import copy
import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.pairs.samples import PairSamples
from pendweb.dynamics.simple import wrapped
from pendweb.experiments.result import Measured, timing_line
from pendweb.experiments.run import Run
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Colour, Curve, Plot, Span
from pendweb.records import AnglePair, Caution, Floats
from pendweb.words.language import say

CSV_HEADER = ("t_s", "angle1_deg", "angle2_deg")
COLOURS: tuple[Colour, Colour] = ("blue", "orange")
# Frames come unevenly, so only a pause of this many is drawn as a gap.
GAP_INTERVALS = 2.5
# Of the frames from the first with both angles to the last.
LEAST_KNOWN_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Angles:
    """The trials of a run, in real time."""

    trials: tuple[AnglePair, ...]
    span_s: Span | None

    @classmethod
    def of(cls, run: Run) -> "Angles":
        trials = tuple(run.in_real_time(trial) for trial in run.trials if isinstance(trial, AnglePair))
        return cls(trials, run.real_span_s)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """Each kind once, however many trials have it."""
        cautions = tuple({caution.code: caution for trial in self.trials for caution in trial.cautions}.values())
        is_known = np.concatenate([np.trim_zeros(trial.is_known) for trial in self.trials])
        if len(is_known) and (share := float(is_known.mean())) < LEAST_KNOWN_SHARE:
            return Caution("pair-many-gaps", {"percent": 100 * share}), *cautions
        return cautions

    @property
    def frames(self) -> int:
        return sum(len(trial.time_s) for trial in self.trials)

    @property
    def tracked(self) -> int:
        return sum(int(trial.is_known.sum()) for trial in self.trials)

    def chosen(self) -> list[AnglePair]:
        """Unknown outside the span."""
        start_s, end_s = self.span_s or (-math.inf, math.inf)
        outside = [(trial.time_s < start_s) | (trial.time_s > end_s) for trial in self.trials]
        return [
            replace(trial, angle1_rad=np.where(is_outside, np.nan, trial.angle1_rad))
            for trial, is_outside in zip(self.trials, outside, strict=True)
        ]

    def timing_lines(self) -> tuple[str, ...]:
        """One for each trial that is timed in its own way."""
        lines = (
            timing_line(trial.clock, 1 / float(np.median(np.diff(trial.time_s))), float(trial.is_known.mean()))
            for trial in self.trials
            if trial.clock and len(trial.time_s) > 1
        )
        return tuple(dict.fromkeys(lines))

    def csv_table(self) -> CsvTable:
        """A row for each frame with both angles. Trials follow one another, each on its own clock."""
        tables = (
            np.column_stack([each.time_s, *np.degrees(each.angles_rad)]) for each in map(PairSamples.of, self.trials)
        )
        return CSV_HEADER, (row for table in tables for row in table.tolist())


class PairMeasured(Measured):
    @property
    def samples(self) -> tuple[AnglePair, ...]:
        """For each trial, arrays of `time_s`, `angle1_rad` and `angle2_rad` in real time, with NaN where unknown."""
        angles: Angles = self._result.angles
        return copy.deepcopy(angles.trials)


def angles_plot(samples: PairSamples, labels: tuple[str, str], summary: str, selection: Span | None = None) -> Plot:
    """Within half a turn of straight down, so that a link that whirls does not flatten the other's curve."""
    curves = tuple(
        Curve(say(label), *with_gaps(samples.time_s, np.degrees(wrapped(angle_rad)), largest_jump=180), colour)
        for label, angle_rad, colour in zip(labels, samples.angles_rad, COLOURS, strict=True)
    )
    return Plot(say("Time (s)"), say("Angle (°)"), curves, summary, selection=selection)


def with_gaps(time_s: Floats, values: Floats, largest_jump: float = math.inf) -> tuple[Floats, Floats]:
    """With a NaN wherever a line would have to guess."""
    if len(time_s) < 2:
        return time_s, values
    steps_s = np.diff(time_s)
    gaps = np.flatnonzero((steps_s > GAP_INTERVALS * np.median(steps_s)) | (np.abs(np.diff(values)) > largest_jump))
    return np.insert(time_s, gaps + 1, time_s[gaps] + steps_s[gaps] / 2), np.insert(values, gaps + 1, np.nan)
