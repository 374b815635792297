"""What the motion says about a column, whatever its heading: whether it swings, how fast, and in step with what.

Frequencies are counted in cycles per table, so they need no unit of time.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pendweb.records import Complexes, Floats

MOST_SAMPLES = 1 << 16
# Slower changes than this many cycles a run are drift.
FEWEST_CYCLES = 2
# A line in the spectrum stands this far above the bins around it. Noise reaches about 4.
LEAST_PROMINENCE = 8
# Fainter lines than this, beside a column's strongest, come from rounding its digits.
FAINTEST_SHARE = 0.005
# A line is this wide, as the period of a dying swing shortens.
LINE_WIDTH = 0.03
# A column swings if its strongest line holds this much of its variance. Each of two coupled modes holds half.
LEAST_PURITY = 0.3


class Rhythm:
    def __init__(self, times: Floats, values: Floats) -> None:
        known = np.isfinite(values)
        even = np.linspace(times[0], times[-1], min(len(times), MOST_SAMPLES))
        self.samples = np.interp(even, times[known], values[known]) if known.any() else np.zeros(len(even))
        ramp = np.linspace(-1, 1, len(even))
        self._swing = self.samples - self.samples.mean() - ramp * (ramp @ self.samples) / (ramp @ ramp)
        # The window also hides the handling at both ends of a run.
        self.spectrum: Complexes = np.fft.rfft(self._swing * np.hanning(len(even)))
        self.heights = np.abs(self.spectrum)
        self._drift_power = float(np.sum(self.heights[:FEWEST_CYCLES] ** 2))
        self.heights[:FEWEST_CYCLES] = 0
        self._top = int(np.argmax(self.heights))
        # Under a Hann window, a line's two neighbours tell where between the bins it lies.
        below, top, above = np.append(self.heights, 0)[np.array([self._top - 1, self._top, self._top + 1])].tolist()
        self.peak: float = self._top + (2 * (above - below) / (below + 2 * top + above) if top else 0)

    @cached_property
    def purity(self) -> float:
        """The share of the variance in the strongest line; none if that is no clear line."""
        is_drift = self._top == FEWEST_CYCLES and self.heights[self._top] < abs(self.spectrum[FEWEST_CYCLES - 1])
        if is_drift or self.heights[self._top] <= LEAST_PROMINENCE * np.median(self.heights):
            return 0
        power = self.heights**2
        return float(power[_around(self.peak, 2)].sum() / (power.sum() + self._drift_power))

    @property
    def swings(self) -> bool:
        return self.purity > LEAST_PURITY

    def beats_at(self, cycles: float) -> bool:
        return self.purity > 0 and abs(self.peak - cycles) < 0.5 + LINE_WIDTH * cycles

    def share_at(self, cycles: float) -> float:
        """The height of a clear line near this frequency, beside the strongest one; else zero."""
        near = _around(cycles)
        if near.start < FEWEST_CYCLES or near.start >= len(self.heights):
            return 0
        height, floor = self.heights[near].max(), np.median(self.heights[round(cycles / 2) : round(2 * cycles)])
        floor = max(floor, np.median(self.heights))
        is_clear = height > max(LEAST_PROMINENCE * floor, FAINTEST_SHARE * self.heights[self._top])
        is_a_skirt = self.heights[near.start - 1 : near.stop + 1].max() > height  # of a line further off
        return float(height / self.heights[self._top]) if is_clear and not is_a_skirt else 0

    def wave(self) -> Complexes:
        """The analytic signal of the band around the strongest line: its size is the envelope."""
        spectrum = np.fft.fft(self._swing)
        spectrum[np.abs(np.arange(len(spectrum)) - self.peak) > max(1, self.peak / 3)] = 0
        return np.fft.ifft(spectrum)


def _around(cycles: float, bins: int = 1) -> slice:
    return slice(max(0, round(cycles * (1 - LINE_WIDTH)) - bins), round(cycles * (1 + LINE_WIDTH)) + bins + 1)


def direction_at(axes: Sequence[Rhythm], cycles: float, is_halved: bool) -> tuple[Floats, float]:
    """Axes that are out of step trace an oval: its long direction, and its width over its length.

    Where the swing is at half that frequency, its direction is square to the string's, which beats at the whole.
    """
    lines = np.array([axis.spectrum[_around(cycles / 2 if is_halved else cycles)] for axis in axes])
    if is_halved and max(axes, key=lambda axis: axis.heights.max()).beats_at(cycles):
        string, _ = direction_at(axes, cycles, is_halved=False)
        lines = lines - np.outer(string, string @ lines)
    line = lines[:, np.argmax(np.linalg.norm(lines, axis=0))]
    directions, half_axes, _ = np.linalg.svd(np.column_stack([line.real, line.imag]))
    direction = directions[:, 0] * np.sign(directions[np.argmax(np.abs(directions[:, 0])), 0])
    return direction, float(half_axes[1] / half_axes[0]) if half_axes[0] else 0.0


def trade_energy(one: Rhythm, other: Rhythm) -> bool:
    """Whether each swings most while the other rests, by turns, as coupled pendulums do."""
    if not (one.swings and other.swings and abs(one.peak - other.peak) < one.peak / 3):
        return False
    first, second = (np.abs(rhythm.wave()) ** 2 for rhythm in (one, other))
    share = (first / (first + second * first.mean() / second.mean()))[len(first) // 10 : -len(first) // 10]
    leader = share[np.abs(share - 0.5) > 0.3] > 0.5
    return bool(np.count_nonzero(np.diff(leader)) >= 2)
