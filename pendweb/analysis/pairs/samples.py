"""Two angles as one tidy array, and the scales of time and noise that the data themselves set."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.simple import wrapped
from pendweb.records import AnglePair, Floats

# A turn counts once the motion has come back by this share of its range; smaller wiggles may be noise.
TURN_SHARE_OF_RANGE = 0.15
TURN_NOISE_DEVIATIONS = 8
MEDIAN_SIZE_OF_NORMAL = 0.6745
# A sample was misread if it leaves its neighbours' curve by this share of the motion's standard deviation, or of a
# radian if that is less, and by this many times as much as those a little way before or after it.
SPIKE_SHARE, SPIKE_RATIO = 0.5, 8


@dataclass(frozen=True, eq=False)
class PairSamples:
    """Rising times at which both angles are known. `angles_rad` has a row for each, continuous through full turns."""

    time_s: Floats
    angles_rad: Floats

    @classmethod
    def of(cls, pair: AnglePair) -> "PairSamples":
        table = np.array([pair.time_s, pair.angle1_rad, pair.angle2_rad], dtype=np.float64)
        table = table[:, np.isfinite(table).all(axis=0)]
        table = table[:, np.argsort(table[0], kind="stable")]
        table = table[:, np.diff(table[0], prepend=-math.inf) > 0]
        return cls(table[0], np.unwrap(table[1:], axis=1))

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, which: slice) -> "PairSamples":
        return PairSamples(self.time_s[which], self.angles_rad[:, which])

    @property
    def duration_s(self) -> float:
        return float(self.time_s[-1] - self.time_s[0])

    @property
    def interval_s(self) -> float:
        return float(np.median(np.diff(self.time_s)))

    def during(self, start_s: float, end_s: float) -> "PairSamples":
        return self[np.searchsorted(self.time_s, start_s) : np.searchsorted(self.time_s, end_s, side="right")]

    def at(self, time_s: Floats) -> Floats:
        """The angles at other times, by a cubic through the nearest four samples. A gap stays a gap."""
        after = np.searchsorted(self.time_s, time_s).clip(1, len(self) - 1)
        around = (after - 2).clip(0, len(self) - 4)[:, None] + np.arange(4)
        distances = (self.time_s[around] - time_s[:, None]) / self.interval_s
        weights = np.linalg.inv(distances[..., None] ** np.arange(4))[:, 0]
        is_known = np.abs(distances).min(axis=1) < 0.75
        return np.where(is_known, np.sum(self.angles_rad[:, around] * weights, axis=2), np.nan)

    def without_spikes(self) -> "PairSamples":
        """A spike's fourth difference is six times its height, and larger than those that it gives its neighbours."""
        if len(self) < 5:
            return self
        sizes = np.pad(np.abs(np.diff(self.angles_rad, n=4)) / 6, ((0, 0), (2, 2)))
        is_peak = (sizes >= np.roll(sizes, 1, axis=1)) & (sizes >= np.roll(sizes, -1, axis=1))
        before, after = (np.roll(sizes, 3 * way, axis=1) + np.roll(sizes, 4 * way, axis=1) for way in (1, -1))
        usual = np.minimum(before, after) / 2
        deviation_rad = wrapped(self.angles_rad - np.median(self.angles_rad, axis=1)[:, None]).std(axis=1).max()
        is_spike = is_peak & (sizes > np.maximum(SPIKE_RATIO * usual, SPIKE_SHARE * min(deviation_rad, 1)))
        has_no_gap_near = np.pad(self.time_s[4:] - self.time_s[:-4] < 4.5 * self.interval_s, 2)
        is_kept = ~(is_spike.any(axis=0) & has_no_gap_near)
        return PairSamples(self.time_s[is_kept], self.angles_rad[:, is_kept])

    def thinned(self, interval_s: float) -> "PairSamples":
        return self[:: max(1, int(interval_s / self.interval_s))]


def noise_of(values: Floats) -> float:
    """One sample's scatter, from fourth differences, which smooth motion hardly reaches."""
    return float(np.median(np.abs(np.diff(values, n=4)))) / (MEDIAN_SIZE_OF_NORMAL * math.sqrt(70))


def swing_times_s(samples: PairSamples) -> Floats:
    """How long either link took over each passage from one side to the other."""
    return np.concatenate([np.diff(samples.time_s[_turns(side)]) for side in np.sin(samples.angles_rad)])


def _turns(values: Floats) -> list[int]:
    low, high = np.percentile(values, [2, 98])
    least_return = min(max(TURN_SHARE_OF_RANGE * (high - low), TURN_NOISE_DEVIATIONS * noise_of(values)), 1)
    turns, direction, extreme, series = [], 1, 0, values.tolist()
    for index, value in enumerate(series):
        advance = direction * (value - series[extreme])
        if advance > 0:
            extreme = index
        elif -advance > least_return:
            turns.append(extreme)
            direction, extreme = -direction, index
    return turns
