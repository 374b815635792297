import numpy as np
import pytest
from pytest import approx

from pendweb.solvers.methods import ADAPTIVE, EULER, FIXED_STEP, HEUN, KUTTA3, RK4
from pendweb.solvers.stability import stability_boundary, stability_polynomial, stable_reach


@pytest.mark.parametrize(
    ("method", "real", "imaginary"),
    [(EULER, 2, 0), (HEUN, 2, 0), (KUTTA3, 2.5127453266, 3**0.5), (RK4, 2.7852935634, 2.8284271247)],
)
def test_the_stable_region_reaches_as_far_as_the_textbooks_say(method, real, imaginary):
    polynomial = stability_polynomial(method.tableau)
    assert (stable_reach(polynomial, -1), stable_reach(polynomial, 1j)) == approx((real, imaginary), abs=1e-9)


@pytest.mark.parametrize("method", FIXED_STEP + ADAPTIVE, ids=lambda method: method.name)
def test_on_the_boundary_a_step_neither_grows_nor_shrinks_the_solution(method):
    boundary = stability_boundary(stability_polynomial(method.tableau))
    rates = boundary[np.isfinite(boundary)]
    (after,) = method.attempt(lambda _, y: (rates * y[0],), 0, (1.0,), (rates,), 1).state
    assert np.abs(after) == approx(1)
