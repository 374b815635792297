import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from pendweb.dynamics.exact import exact_swing, period_ratio
from tests.solvers.problems import scipy_swing


@pytest.mark.parametrize("amplitude_deg", [0.001, 1, 10, -45, 90, 135, 170])
def test_the_exact_swing_agrees_with_scipys_elliptic_functions(amplitude_deg):
    time, amplitude_rad = np.linspace(0, 40, 1001), math.radians(amplitude_deg)
    assert np.abs(np.subtract(exact_swing(time, amplitude_rad), scipy_swing(time, amplitude_rad))).max() < 1e-12


def test_the_exact_swing_from_179_degrees_solves_the_equation():
    start = math.radians(179), 0
    run = solve_ivp(lambda _, y: (y[1], -4 * math.sin(y[0])), (0, 13), start, "DOP853", rtol=1e-13, atol=1e-15)
    assert np.array(exact_swing(run.t, start[0], 2.0)) == approx(run.y, abs=1e-7)


@pytest.mark.parametrize(("amplitude_deg", "ratio"), [(0, 1), (10, 1.001907), (60, 1.073182), (90, 1.180341)])
def test_a_wider_swing_takes_longer_by_the_tabulated_ratio(amplitude_deg, ratio):
    assert period_ratio(math.radians(amplitude_deg)) == approx(ratio, abs=5e-7)
