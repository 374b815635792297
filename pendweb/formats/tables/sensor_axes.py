"""Which axis of a phone's sensor swings with the pendulum.

The pull along the string peaks each time the bob passes the bottom, so that axis beats twice a period,
and it is often the strongest.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.formats.tables.sheet import Column
from pendweb.formats.tables.times import Times
from pendweb.records import Caution, Floats, Refusal

# Slower changes than this many cycles a run are drift.
FEWEST_CYCLES = 2
# A line in the spectrum stands this far above the bins around it. Noise reaches about 4.
LEAST_PROMINENCE = 8
# A swing whose oval is wider than this share of its length is not in one plane.
MOST_OVALNESS = 0.3


def swinging_axis(axes: Sequence[Column], times: Times) -> tuple[Column, tuple[Caution, ...]]:
    even_times = np.linspace(times.time_s[0], times.time_s[-1], len(times.time_s))
    samples = np.array([_resampled(axis, times, even_times) for axis in axes])
    means = samples.mean(axis=1)
    # The window also hides the handling at both ends of a run.
    spectra = np.fft.rfft((samples - means[:, None]) * np.hanning(len(even_times)))
    spectra[:, :FEWEST_CYCLES] = 0
    heights = np.abs(spectra)
    chosen, peak = map(int, np.unravel_index(np.argmax(heights), heights.shape))
    if axes[chosen].role != "acceleration":
        return axes[chosen], ()
    half = slice(round(peak / 2 * 0.97) - 1, round(peak / 2 * 1.03) + 2)
    if half.start >= FEWEST_CYCLES:
        slower = int(np.argmax(heights[:, half].max(axis=1)))
        floor = np.median(heights[slower, peak // 4 : peak])
        if heights[slower, half].max() > LEAST_PROMINENCE * floor:
            return axes[slower], _oval(spectra[:, half.start + int(np.argmax(heights[slower, half]))])
    # Along the string the pull never changes sign, with gravity or without.
    if abs(means[chosen]) > max(0.9 * float(np.linalg.norm(means)), samples[chosen].std()):
        raise Refusal("table-only-string-axis", column=axes[chosen].label)
    return axes[chosen], _oval(spectra[:, peak])


def _resampled(axis: Column, times: Times, even_times: Floats) -> Floats:
    values = axis.values[times.rows]
    known = np.isfinite(values)
    return np.interp(even_times, times.time_s[known], values[known]) if known.any() else np.zeros_like(even_times)


def _oval(line: NDArray[np.complex128]) -> tuple[Caution, ...]:
    """In one plane all axes peak together; out of step, they trace an oval."""
    half_axes = np.linalg.svd(np.column_stack([line.real, line.imag]), compute_uv=False)
    return (
        (Caution("table-not-in-a-plane"),) if half_axes[-1] > MOST_OVALNESS * half_axes[0] > 0 and len(line) > 1 else ()
    )
