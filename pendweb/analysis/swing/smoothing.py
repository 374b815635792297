"""A smoother curve to draw. No result depends on it."""

import numpy as np

from pendweb.analysis.swing.samples import median
from pendweb.records import Floats

# To each side.
SMOOTHING_FRAMES = 3


def smoothed(time_s: Floats, values: Floats) -> Floats:
    """Each point moves onto the parabola through its neighbours on both sides, so nothing lags."""
    known = np.flatnonzero(np.isfinite(values))
    result = values.copy()
    if len(known) <= 2 * SMOOTHING_FRAMES:
        return result
    centres = np.arange(len(known)).clip(SMOOTHING_FRAMES, len(known) - SMOOTHING_FRAMES - 1)
    around = known[centres[:, None] + np.arange(-SMOOTHING_FRAMES, SMOOTHING_FRAMES + 1)]
    offsets_s = time_s[around] - time_s[known, None]
    offsets = offsets_s / (float(median(np.abs(offsets_s).max(axis=1))) or 1)
    weights = np.exp(-(offsets**2))  # points beyond a gap have no say
    powers = np.stack([np.ones_like(offsets), offsets, offsets**2], axis=1)
    products = (powers * weights[:, None]) @ powers.transpose(0, 2, 1) + 1e-9 * np.eye(3)
    result[known] = np.linalg.solve(products, powers @ (weights * values[around])[..., None])[:, 0, 0]
    return result
