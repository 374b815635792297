"""The phase of a swing, read every half period by fitting a sine to one period's points. Gaps do it no harm."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.swing.samples import Indices, median, robust_deviation
from pendweb.records import Floats, Mask

LEAST_POINTS = 4
# Points spread evenly over a period have a spread of 1, and those of half a period 0.19.
LEAST_SPREAD = 0.05
# What a sine leaves of a free swing, as a share of its amplitude: a hand leaves more.
MOST_MISFIT = 0.15
LEAST_SHARE_OF_WIDEST = 0.03
# A step of the phase that stands out from its neighbours by so much is a jolt, or a frame that the clock missed.
JOLT_DEVIATIONS = 6.0
LEAST_JOLT_RAD = 0.04
NEIGHBOURS = np.arange(-4, 5, dtype=np.intp)
# After a longer break, what swings may be another pendulum.
LONGEST_BREAK_PERIODS = 5


@dataclass(frozen=True, eq=False)
class Phases:
    """One reading for each half period in which the bob swung freely."""

    count: Indices  # of half periods
    time_s: Floats
    phase_rad: Floats
    amplitude: Floats
    rest: Floats
    misfit_rad: Floats  # the doubt about the phase, to judge by the points around the sine

    def __getitem__(self, which: slice | Mask) -> "Phases":
        return Phases(*(column[which] for column in vars(self).values()))

    def is_continued(self) -> Mask:
        """Whether each reading after the first follows on smoothly from the one before."""
        steps_rad = np.diff(self.phase_rad) / np.diff(self.count)
        around = (np.arange(len(steps_rad), dtype=np.intp)[:, None] + NEIGHBOURS) % len(steps_rad)
        surprises_rad = (steps_rad - median(steps_rad[around])) * np.diff(self.count)
        limit_rad = max(JOLT_DEVIATIONS * float(robust_deviation(surprises_rad)), LEAST_JOLT_RAD)
        is_jolt = np.pad(np.abs(surprises_rad) > limit_rad, 1)
        return ~(is_jolt[:-2] | is_jolt[1:-1] | is_jolt[2:])  # readings overlap, so a jolt spills over


def read_phases(time_s: Floats, values: Floats, period_s: float) -> Phases:
    """The readings since the last long break. They end with the last point."""
    half_s = period_s / 2
    halves = math.ceil((time_s[-1] - time_s[0]) / half_s - 0.1)
    elapsed_s = time_s - (time_s[-1] - halves * half_s)
    half = (elapsed_s / half_s).astype(np.intp).clip(0, halves - 1)
    terms = [np.ones_like(values), np.cos(elapsed_s * math.pi / half_s), np.sin(elapsed_s * math.pi / half_s), values]
    sums = np.empty((halves, 4, 4))
    for row in range(4):
        for column in range(row + 1):
            sums[:, row, column] = sums[:, column, row] = np.bincount(half, terms[row] * terms[column], halves)
    sums = sums[1:] + sums[:-1]
    points = sums[:, 0, 0]
    count = np.flatnonzero((points >= LEAST_POINTS) & (4 * np.linalg.det(sums[:, :3, :3]) > LEAST_SPREAD * points**3))
    sums, count = sums[count], count.astype(np.int64) + 1
    mix = np.linalg.solve(sums[:, :3, :3], sums[:, :3, 3:])[..., 0]
    rest, cosine, sine = mix.T
    variance = (sums[:, 3, 3] - np.sum(mix * sums[:, 3, :3], axis=1)) / sums[:, 0, 0]
    amplitude = np.hypot(cosine, sine)
    misfit = np.sqrt(np.abs(variance)) / np.maximum(amplitude, 1e-12)
    middles_s, misfit_rad = time_s[-1] - (halves - count) * half_s, misfit * np.sqrt(2 / (sums[:, 0, 0] - 3))
    readings = Phases(count, middles_s, np.arctan2(-sine, cosine), amplitude, rest, misfit_rad)[misfit < MOST_MISFIT]
    readings = readings[readings.amplitude > LEAST_SHARE_OF_WIDEST * readings.amplitude.max(initial=0)]
    readings = readings[np.flatnonzero(np.diff(readings.count) > 2 * LONGEST_BREAK_PERIODS).max(initial=-1) + 1 :]
    readings.phase_rad[:] = np.unwrap(readings.phase_rad) + math.pi * readings.count
    return readings
