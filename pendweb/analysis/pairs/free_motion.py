"""When the pendulums move freely, and by roughly what law, from no prior values.

Each equation of motion is written θ'' = Σ cₖ termₖ, which is linear in its unknown coefficients. Noisy angles
cannot be differentiated twice, so the terms are integrated twice instead, and both sides are compared as second
differences over a third of a swing. The coefficients that most of the recording agrees on are the law; where
it fails, a hand is at work.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.calculus import running_sum
from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.pairs.samples import PairSamples, swing_times_s
from pendweb.records import Floats, Mask, Refusal

# From samples to the twice-integrated terms of both equations: an array of 2 × terms × samples.
Terms = Callable[[PairSamples], Floats]

# A swing is one passage from side to side: half a period.
SAMPLES_PER_SWING = 24
REACH_SWINGS = 1 / 3
FEWEST_SAMPLES = 20
FEWEST_SAMPLES_PER_SWING = 2.5
# The unexplained share of the accelerations' power: 1 for a link held still, a few hundredths for a free one.
MOST_FREE_MISFIT = 0.12
LEAST_USABLE_SHARE = 0.25
CANDIDATE_SWINGS = 5
MOST_CANDIDATES = 40
LONGEST_BRIDGED_GAP_SWINGS = 1.5


@dataclass(frozen=True, eq=False)
class FreeMotion:
    """`coefficients` has a row for each equation. `misfit` is the median over all that was recorded."""

    stretches: tuple[PairSamples, ...]
    recordings: tuple[PairSamples, ...]  # the whole that each stretch is a part of
    coefficients: Floats
    swing_s: float
    misfit: float


@dataclass(frozen=True, eq=False)
class _Windows:
    """Both sides of the equations around each sample, zero where a window would span a gap or an end."""

    accelerations: Floats
    terms: Floats
    usable: Mask
    per_swing: int

    def solved(self, chosen: Mask) -> Floats:
        sides = zip(self.terms[..., chosen], self.accelerations[:, chosen], strict=True)
        return np.array([fit_linear(terms.T, accelerations).parameters for terms, accelerations in sides])

    def misfits(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The misfit at each sample: averaged over a swing to either side, and by itself."""
        predicted = np.einsum("ek,eks->es", coefficients, self.terms)
        error = np.sum((predicted - self.accelerations) ** 2, axis=0)
        power = self._averaged(np.sum(predicted**2 + self.accelerations**2, axis=0))
        tiny = 1e-12 * power.max() + 1e-100  # where nothing moves at all, the misfit is 1
        averaged = (self._averaged(error) + tiny) / (power + tiny)
        return np.where(self._averaged(self.usable) < LEAST_USABLE_SHARE, 1, averaged), error / (power + tiny)

    def agreeing(self, coefficients: Floats) -> Mask:
        return self.usable & (self.misfits(coefficients)[0] < MOST_FREE_MISFIT)

    def blurred(self, swings: float) -> "_Windows":
        """The equations are linear in their coefficients, so they hold for averages as well."""
        reach = round(swings * self.per_swing / 2)
        accelerations, terms = (
            np.apply_along_axis(_moving_mean, -1, side, reach) * self.usable
            for side in (self.accelerations, self.terms)
        )
        return replace(self, accelerations=accelerations, terms=terms)

    def _averaged(self, values: Floats | Mask) -> Floats:
        return _moving_mean(values, self.per_swing)


def find_free_motion(recordings: Sequence[PairSamples], terms: Terms, blur_swings: float = 0) -> FreeMotion:
    """Blurring keeps noise from passing for a hand, and costs as much in knowing when a real one let go."""
    recordings = [recording for recording in recordings if len(recording) >= FEWEST_SAMPLES]
    swing_s = _typical_swing_s(recordings)
    thinned = [recording.thinned(swing_s / SAMPLES_PER_SWING) for recording in recordings]
    windows = _windows(thinned, terms, swing_s).blurred(blur_swings)
    coefficients = _consensus(windows)
    averaged, alone = windows.misfits(coefficients)
    free = _spread(averaged < MOST_FREE_MISFIT, over=alone < MOST_FREE_MISFIT, steps=windows.per_swing)
    flags = np.split(free, np.cumsum([len(samples) for samples in thinned])[:-1])
    found = [
        (recording.during(start_s, end_s), recording)
        for recording, samples, is_free in zip(recordings, thinned, flags, strict=True)
        for start_s, end_s in _spans(samples.time_s, is_free, LONGEST_BRIDGED_GAP_SWINGS * swing_s)
    ]
    stretches, sources = tuple(stretch for stretch, _ in found), tuple(source for _, source in found)
    return FreeMotion(stretches, sources, coefficients, swing_s, float(np.median(averaged[windows.usable])))


def _moving_mean(values: Floats | Mask, reach: int) -> Floats:
    width = 2 * reach + 1
    return np.convolve(values, np.full(width, 1 / width))[reach : reach + len(values)]


def _typical_swing_s(recordings: Sequence[PairSamples]) -> float:
    if not recordings:
        raise Refusal("pair-too-short")
    swings_s = np.concatenate([swing_times_s(recording) for recording in recordings])
    if len(swings_s) < 2:
        raise Refusal("pair-not-moving")
    swing_s = float(np.median(swings_s))
    if swing_s < FEWEST_SAMPLES_PER_SWING * min(recording.interval_s for recording in recordings):
        raise Refusal("pair-too-few-frames")
    return swing_s


def _windows(recordings: Sequence[PairSamples], terms: Terms, swing_s: float) -> _Windows:
    parts = []
    for samples in recordings:
        reach = max(1, round(REACH_SWINGS * swing_s / samples.interval_s))
        gaps_before = running_sum(np.diff(samples.time_s) > max(REACH_SWINGS * swing_s, 1.5 * samples.interval_s))
        usable = np.zeros(len(samples), dtype=np.bool_)
        usable[reach:-reach] = gaps_before[2 * reach :] == gaps_before[: -2 * reach]
        sides = (_second_differences(samples.time_s, side, reach) for side in (samples.angles_rad, terms(samples)))
        parts.append((*(side * usable for side in sides), usable))
    accelerations, all_terms, usable = (np.concatenate(side, axis=-1) for side in zip(*parts, strict=True))
    if usable.sum() < FEWEST_SAMPLES / 2:
        raise Refusal("pair-too-short")
    return _Windows(accelerations, all_terms, usable, max(1, round(swing_s / recordings[0].interval_s)))


def _second_differences(time_s: Floats, values: Floats, reach: int) -> Floats:
    slopes = (values[..., reach:] - values[..., :-reach]) / (time_s[reach:] - time_s[:-reach])
    differences = np.zeros_like(values)
    differences[..., reach:-reach] = slopes[..., reach:] - slopes[..., :-reach]
    differences[..., reach:-reach] *= 2 / (time_s[2 * reach :] - time_s[: -2 * reach])
    return differences


def _consensus(windows: _Windows) -> Floats:
    """Like RANSAC: each few swings propose coefficients, and the proposal that fits most windows is refitted."""
    rank, size = np.cumsum(windows.usable), CANDIDATE_SWINGS * windows.per_swing
    starts = np.linspace(0, max(rank[-1] - size, 0), min(MOST_CANDIDATES, 1 + 2 * int(rank[-1]) // size))
    proposals = [windows.solved(windows.usable & (rank > start) & (rank <= start + size)) for start in starts]
    best = max(proposals, key=lambda coefficients: int(windows.agreeing(coefficients).sum()))
    for _ in range(2):
        if (agreeing := windows.agreeing(best)).any():
            best = windows.solved(agreeing)
    return best


def _spread(flags: Mask, over: Mask, steps: int) -> Mask:
    """Averaging blames the moments next to a hand as well. Win back those that fit by themselves."""
    flags = flags.copy()
    for _ in range(steps):
        flags[1:] |= flags[:-1] & over[1:]
        flags[:-1] |= flags[1:] & over[:-1]
    return flags


def _spans(time_s: Floats, flags: Mask, longest_gap_s: float) -> list[tuple[float, float]]:
    joined = flags[1:] & flags[:-1] & (np.diff(time_s) <= longest_gap_s)
    edges = np.flatnonzero(np.diff(joined, prepend=False, append=False))
    return [(float(time_s[first]), float(time_s[last])) for first, last in edges.reshape(-1, 2)]
