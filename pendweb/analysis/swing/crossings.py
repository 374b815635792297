"""A first, rough look for a swing: zero crossings, the times at which it passes the middle, at a steady pace."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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
EVEN_HALVES = 0.7
# A coordinate that travels less than this share of the other is not looked at.
LEAST_TRAVEL_SHARE = 1 / 3
# Of the widest move, what another must reach to belong to the same brief swing.
LEAST_BRIEF_SHARE = 0.2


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
    """Every steady run of half swings. The same swing may turn up several times: at each scale, in x and in y."""
    found = []
    for scale in _at_coarser_scales(samples):
        steady = [run for moves, noise in scale.moves for run in _steady_runs(moves, scale.step_s, noise)]
        found += [run for run in steady if not any(_is_rise_and_fall(run, other) for other in steady)]
    return found


def widest_moves(samples: SwingSamples, least_in_noise: float = LEAST_AMPLITUDE_IN_NOISE) -> list[Crossings]:
    """At each scale, the widest move to and fro with those like it on either side, however few or unsteady."""
    found = []
    for scale in _at_coarser_scales(samples):
        for moves, noise in scale.moves:
            least = max(LEAST_BRIEF_SHARE * moves.amplitudes.max(initial=0), least_in_noise * noise)
            found += [
                Crossings(moves.times_s[start : stop + 1], moves.amplitudes[start:stop])
                for start, stop in runs(moves.amplitudes > least)
                if start <= moves.amplitudes.argmax() < stop
            ]
    return found


def _is_rise_and_fall(run: Crossings, other: Crossings) -> bool:
    """A bob rises and falls twice in each swing."""
    shared_s = min(run.span_s[1], other.span_s[1]) - max(run.span_s[0], other.span_s[0])
    return shared_s > run.period_s and abs(math.log(other.period_s / run.period_s / 2)) < STEADY_DURATION


class _Scale(NamedTuple):
    step_s: float
    moves: list[tuple[Crossings, float]]  # all moves to and fro of each coordinate, and its noise


def _at_coarser_scales(samples: SwingSamples) -> Iterator[_Scale]:
    time_s, values = samples.time_s, samples.values
    if len(time_s) <= 2 * LEAST_CROSSINGS:
        return
    noise = np.array([_noise(row) for row in values])
    while len(time_s) > 2 * LEAST_CROSSINGS:
        travels = np.abs(np.diff(values)).sum(axis=1)
        axes = np.flatnonzero(travels >= LEAST_TRAVEL_SHARE * travels.max())
        moves = [(_moves(time_s, values, values[axis]), float(noise[axis])) for axis in axes]
        yield _Scale(float(median(np.diff(time_s))), moves)
        whole = len(time_s) // COARSENING * COARSENING
        time_s = time_s[COARSENING // 2 : whole : COARSENING]
        values = median(values[:, :whole].reshape(len(values), -1, COARSENING))
        noise = noise / math.sqrt(COARSENING)


def _noise(level: Floats) -> float:
    """What is left by a filter that removes any smooth curve or, if that is less, any one wave however sparse."""
    bends = np.diff(level, 2)
    sides, middles = bends[2:] + bends[:-2], bends[1:-1]
    twice_cosines = 2.0, float(sides @ middles) / (float(middles @ middles) or 1)
    return min(
        float(robust_deviation(sides - each * middles) / np.linalg.norm(np.convolve([1, -2, 1], [1, -each, 1])))
        for each in twice_cosines
    )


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
    )
    for start, stop in runs(is_steady):
        yield Crossings(moves.times_s[start : stop + 3], amplitudes[start : stop + 2])


def _alike(one: Floats, other: Floats, tolerance: float) -> Mask:
    return np.maximum(one, other) < math.exp(tolerance) * np.minimum(one, other)
