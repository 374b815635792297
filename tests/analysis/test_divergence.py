import math

import numpy as np
from pytest import approx

from pendweb.analysis.divergence import Divergence

TIME_S = np.linspace(0, 30, 3001)


def fitted(gaps_rad):
    divergence = Divergence(period_s=1)
    for piece in np.array_split(np.arange(len(TIME_S)), 37):
        divergence.add(TIME_S[piece], gaps_rad[piece])
    return divergence


def test_the_rate_is_that_of_the_growth_before_the_twins_part():
    divergence = fitted(np.minimum(1e-8 * np.exp(2 * TIME_S), 3))
    assert divergence.rate_per_s == approx(2)
    assert divergence.parted_at_s == approx(math.log(0.3 / 1e-8) / 2, abs=0.01)


def test_a_gap_that_grows_in_proportion_to_time_is_not_called_chaos():
    assert fitted(1e-8 * (1 + 20 * TIME_S)).rate_per_s is None
