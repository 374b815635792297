import math

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.convergence import by_epsilon, by_step
from pendweb.dynamics.release import Release
from pendweb.dynamics.simple import Pendulum
from pendweb.slices import finish
from pendweb.solvers.methods import DORMAND_PRINCE, METHODS

RELEASE = Release(Pendulum(), math.radians(10))


@pytest.mark.parametrize("name", METHODS)
def test_the_ladder_of_steps_shows_each_methods_order(name):
    ladder = finish(by_step(RELEASE, METHODS[name], 2 * RELEASE.period_s))
    assert ladder.observed_order == approx(METHODS[name].order, abs=0.2)


def test_a_tighter_epsilon_costs_more_and_errs_less():
    ladder = finish(by_epsilon(RELEASE, DORMAND_PRINCE, 2 * RELEASE.period_s))
    assert np.all(np.diff(ladder.evaluations[2:]) > 0)
    assert np.all(np.diff(ladder.error_rad[2:]) < 0)
