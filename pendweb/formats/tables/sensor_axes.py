"""The swing in the three axes of a phone's sensor, however the phone hangs.

The pull along the string peaks each time the bob passes the bottom, so that direction beats twice a period,
and it is often the strongest.
"""

from collections.abc import Sequence

import numpy as np

from pendweb.formats.tables.sheet import Column
from pendweb.records import Caution, Complexes, Floats, Refusal

# Slower changes than this many cycles a run are drift.
FEWEST_CYCLES = 2
# A line in the spectrum stands this far above the bins around it. Noise reaches about 4.
LEAST_PROMINENCE = 8
# A swing whose oval is wider than this share of its length is not in one plane.
MOST_OVALNESS = 0.3


def along_the_swing(axes: Sequence[Column], time_s: Floats) -> tuple[Floats, tuple[Caution, ...]]:
    """The reading in the direction that swings most at the pendulum's own frequency."""
    readings = np.array([axis.values for axis in axes])
    known = np.isfinite(readings).all(axis=0)
    even_times = np.linspace(time_s[known][0], time_s[known][-1], known.sum())
    samples = np.array([np.interp(even_times, time_s[known], values[known]) for values in readings])
    means = samples.mean(axis=1)
    # The window also hides the handling at both ends of a run.
    spectra = np.fft.rfft((samples - means[:, None]) * np.hanning(len(even_times)))
    spectra[:, :FEWEST_CYCLES] = 0
    heights = np.linalg.norm(spectra, axis=0)
    peak = int(np.argmax(heights))
    slower = None if axes[0].role == "spin" else _line_at_half(heights, peak)
    direction, ovalness = _oval(spectra[:, slower or peak])
    # Along the string the pull never changes sign, with gravity or without.
    steady_pull = abs(float(direction @ means))
    is_along_the_string = steady_pull > max(0.9 * np.linalg.norm(means), (direction @ samples).std())
    if axes[0].role == "acceleration" and is_along_the_string and not slower:
        raise Refusal("table-only-string-axis", column=axes[int(np.argmax(np.abs(direction)))].label)
    return direction @ readings, (Caution("table-not-in-a-plane"),) if ovalness > MOST_OVALNESS else ()


def _line_at_half(heights: Floats, peak: int) -> int | None:
    """The bin of a clear line at half the peak's frequency."""
    first, last = round(peak / 2 * 0.97) - 1, round(peak / 2 * 1.03) + 1
    if first < FEWEST_CYCLES:
        return None
    line = first + int(np.argmax(heights[first : last + 1]))
    return line if heights[line] > LEAST_PROMINENCE * np.median(heights[peak // 4 : peak]) else None


def _oval(line: Complexes) -> tuple[Floats, float]:
    """Axes that are out of step trace an oval: its long direction, and its width over its length."""
    directions, half_axes, _ = np.linalg.svd(np.column_stack([line.real, line.imag]))
    direction = directions[:, 0] * np.sign(directions[np.argmax(np.abs(directions[:, 0])), 0])
    return direction, float(half_axes[1] / half_axes[0]) if len(half_axes) > 1 and half_axes[0] else 0.0
