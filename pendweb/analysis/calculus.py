"""Running sums and integrals of sampled values, along their last axis and from zero at the first point."""

import numpy as np

from pendweb.records import Floats, Mask


def running_sum(steps: Floats | Mask) -> Floats:
    return np.concatenate([np.zeros((*steps.shape[:-1], 1)), steps.cumsum(axis=-1)], axis=-1)


def running_integral(values: Floats, over: Floats) -> Floats:
    """By trapezoids."""
    return running_sum((values[..., 1:] + values[..., :-1]) / 2 * (over[..., 1:] - over[..., :-1]))
