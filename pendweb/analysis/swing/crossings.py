"""A first, rough look for a swing: zero crossings, the times at which it passes the middle, at a steady pace."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.swing.samples import Indices, SwingSamples, median, robust_deviation, runs
from pendweb.records import Floats, Mask

# Two swings pass the middle four times.
LEAST_CROSSINGS = 4
# Noise turns about every second point, so a half swing has to last longer than that.
LEAST_POINTS_PER_HALF_SWING = 1.9
LEAST_AMPLITUDE_IN_NOISE = 2.5
# Medians of three make each coarser scale, so that one of the scales has 4 to 12 points a swing, too few to wiggle.
COARSENING = 3
# A move back by less than this share of the move beside it is a wiggle, such as x makes beyond 90°.
WIGGLE_SHARE = 0.35
WIGGLE_ROUNDS = 4
# How much, as a logarithm, one half swing may differ from the last to the same side, and from the last of all.
STEADY_DURATION = 0.2
STEADY_REACH = 0.5
FASTEST_DECAY = 1.3
EVEN_HALVES = 0.7
# A swing shows in x unless the picture lies on its side.
SIDEWAYS_RATIO = 3.0


@dataclass(frozen=True, eq=False)
class Crossings:
    """When the bob passed the middle, and how far it got between one crossing and the next."""

    times_s: Floats
    amplitudes: Floats

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.times_s[0]), float(self.times_s[-1])

    @property
    def period_s(self) -> float:
        return float(2 * (self.times_s[-1] - self.times_s[0]) / len(self.amplitudes))

    @property
    def travel(self) -> float:
        return float(self.amplitudes.sum())

    def between(self, start_s: float, end_s: float) -> "Crossings | None":
        first, stop = np.searchsorted(self.times_s, [start_s, end_s])
        if stop - first < LEAST_CROSSINGS:
            return None
        return Crossings(self.times_s[first:stop], self.amplitudes[first : stop - 1])


def find_crossings(samples: SwingSamples) -> list[Crossings]:
    """Every steady run of half swings. The same swing may turn up several times, once at each scale."""
    return [run for moves, step_s, noise in _at_coarser_scales(samples) for run in _steady_runs(moves, step_s, noise)]


def swings_briefly(samples: SwingSamples) -> bool:
    """Whether something goes to and fro, though too few times for a steady run."""
    return any(
        2 <= len(moves.times_s) <= LEAST_CROSSINGS + 1
        and moves.amplitudes.min() > 10 * LEAST_AMPLITUDE_IN_NOISE * noise
        for moves, _, noise in _at_coarser_scales(samples)
    )


def _at_coarser_scales(samples: SwingSamples) -> Iterator[tuple[Crossings, float, float]]:
    """All moves to and fro at ever coarser scales, each with its time step and its noise."""
    time_s, values = samples.time_s, samples.values
    if len(time_s) <= 2 * LEAST_CROSSINGS:
        return
    travels = np.abs(np.diff(values)).sum(axis=1)
    axis = -1 if travels[-1] > SIDEWAYS_RATIO * travels[0] else 0
    noise = float(robust_deviation(np.diff(values[axis], 4))) / math.sqrt(math.comb(8, 4))
    while len(time_s) > 2 * LEAST_CROSSINGS:
        yield _moves(time_s, values, values[axis]), float(median(np.diff(time_s))), noise
        whole = len(time_s) // COARSENING * COARSENING
        time_s = time_s[COARSENING // 2 : whole : COARSENING]
        values = median(values[:, :whole].reshape(len(values), -1, COARSENING))
        noise /= math.sqrt(COARSENING)


def _moves(time_s: Floats, values: Floats, level: Floats) -> Crossings:
    """A move is timed by the mean time of all its steps, which gaps and noise disturb little."""
    turns = _turning_points(level)
    first, last = turns[:-1], turns[1:]
    area = running_integral(level, time_s)
    remaining = level[last] * (time_s[last] - time_s[first]) - (area[last] - area[first])
    rise = level[last] - level[first]
    times_s = time_s[first] + remaining / np.where(rise == 0, math.inf, rise)
    middles = np.stack([np.interp(times_s, time_s, row) for row in values])
    ends = np.stack([np.interp((times_s[1:] + times_s[:-1]) / 2, time_s, row) for row in values])
    return Crossings(times_s, np.linalg.norm(ends - (middles[:, 1:] + middles[:, :-1]) / 2, axis=0))


def _turning_points(level: Floats) -> Indices:
    steps = np.diff(level)
    moving = np.flatnonzero(steps)
    reversals = moving[1:][np.diff(steps[moving] > 0)]
    turns = np.concatenate([[0], reversals, [len(level) - 1]]).astype(np.int64)
    for _ in range(WIGGLE_ROUNDS):
        sizes = np.abs(np.diff(level[turns]))
        before, size, after = sizes[:-2], sizes[1:-1], sizes[2:]
        is_wiggle = (size < before) & (size <= after) & (size < WIGGLE_SHARE * np.maximum(before, after))
        wiggles = np.flatnonzero(is_wiggle) + 1
        turns = np.delete(turns, np.concatenate([wiggles, wiggles + 1]))
    return turns


def _steady_runs(moves: Crossings, step_s: float, noise: float) -> Iterator[Crossings]:
    halves_s, amplitudes = np.diff(moves.times_s), moves.amplitudes
    is_clear = (halves_s > LEAST_POINTS_PER_HALF_SWING * step_s) & (amplitudes > LEAST_AMPLITUDE_IN_NOISE * noise)
    is_steady = (
        (is_clear[:-2] & is_clear[1:-1] & is_clear[2:])
        & _alike(halves_s[:-2], halves_s[2:], STEADY_DURATION)
        & _alike(halves_s[:-2], halves_s[1:-1], EVEN_HALVES)
        & (amplitudes[2:] < math.exp(STEADY_REACH) * amplitudes[:-2])
        & (amplitudes[2:] > math.exp(-FASTEST_DECAY) * amplitudes[:-2])
    )
    for start, stop in runs(is_steady):
        yield Crossings(moves.times_s[start : stop + 3], amplitudes[start : stop + 2])


def _alike(one: Floats, other: Floats, tolerance: float) -> Mask:
    return np.maximum(one, other) < math.exp(tolerance) * np.minimum(one, other)
