"""Which points of a free swing to leave out of its fit."""

import numpy as np

from pendweb.analysis.swing.samples import Samples, median, robust_deviation
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Floats

STRAY_DEVIATIONS = 5.0
LEAST_STRAY_SHARE = 0.003
# Where a whole swing is noisier than the rest, by up to this factor, its points are noisy and not strays.
MOST_LOCAL_NOISE = 3.0
LEAST_POINTS_FOR_NOISE = 12
# An end is shaken while it is this many times noisier than the rest, which must be most of the swing.
SHAKEN_NOISE = 3.0
MOST_SHAKEN_SHARE = 0.2


def without_strays(swing: Waveform, points: Samples) -> Samples:
    """The points that lie as near the motion as noise can explain."""
    errors, sizes = swing.errors_at(points), swing.sizes_at(points.time_s)
    usual = _usual_noise(swing, errors, sizes)
    noise = np.clip(_local_noise(errors, points, swing.motion.period_s), usual, MOST_LOCAL_NOISE * usual)
    return points[np.all(np.abs(errors) < np.maximum(STRAY_DEVIATIONS * noise, LEAST_STRAY_SHARE * sizes), axis=0)]


def without_shaken_ends(swing: Waveform, points: Samples) -> Samples:
    """A tap on Start or Stop shakes a propped phone for a moment."""
    errors, sizes = swing.errors_at(points), swing.sizes_at(points.time_s)
    limit = np.maximum(SHAKEN_NOISE * _usual_noise(swing, errors, sizes), LEAST_STRAY_SHARE * sizes)
    is_calm = np.all(_local_noise(errors, points, swing.motion.period_s / 4) < limit, axis=0)
    most = int(MOST_SHAKEN_SHARE * len(points))
    first, from_last = (min(int(np.argmax(is_calm[::way])), most) for way in (1, -1))
    return points[first : len(points) - from_last]


def _usual_noise(swing: Waveform, errors: Floats, sizes: Floats) -> Floats:
    """Wide swings are allowed more."""
    return swing.noise_allowance * robust_deviation(errors)[:, None] * np.maximum(sizes / median(sizes), 1)


def _local_noise(errors: Floats, points: Samples, during_s: float) -> Floats:
    """For each point, the noise in its own piece of about this duration."""
    count = len(points)
    pieces = max(1, int(min(np.ptp(points.time_s) / during_s, count / LEAST_POINTS_FOR_NOISE)))
    firsts = np.linspace(0, count - count // pieces, pieces).astype(np.intp)
    noise = robust_deviation(errors[:, firsts[:, None] + np.arange(count // pieces)])
    return noise[:, np.arange(count, dtype=np.int64) * pieces // count]
