import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import RK23, RK45

from pendweb.dynamics.simple import Friction, Pendulum
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.methods import ADAPTIVE, BOGACKI_SHAMPINE, DORMAND_PRINCE, EULER, METHODS, SYMPLECTIC
from tests.solvers.problems import PROBLEMS, Problem, final_error, observed_order

TEXTBOOK_ORDERS = {
    **dict.fromkeys(["euler", "semi-implicit-euler"], 1),
    **dict.fromkeys(["midpoint", "heun", "ralston", "heun-euler", "verlet"], 2),
    **dict.fromkeys(["kutta3", "bogacki-shampine"], 3),
    **dict.fromkeys(["rk4", "rk38"], 4),
    **dict.fromkeys(["fehlberg", "cash-karp", "dopri5", "tsit5"], 5),
}


@pytest.mark.parametrize("name", METHODS)
def test_the_error_falls_with_the_stated_order(name):
    assert METHODS[name].order == TEXTBOOK_ORDERS[name]
    assert observed_order(METHODS[name]) == approx(TEXTBOOK_ORDERS[name], abs=0.2)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("method", ADAPTIVE, ids=lambda method: method.name)
def test_adaptive_methods_reproduce_the_reference_problems(method, problem):
    epsilon = {2: 1e-6, 3: 1e-9, 5: 1e-12}[method.order]
    magnification = 2e5 if problem == "Arenstorf" else 500  # the orbit starts and ends grazing the Moon
    assert final_error(method, PROBLEMS[problem], StepControl(epsilon=epsilon)) < magnification * epsilon


@pytest.mark.parametrize(("ours", "scipys"), [(DORMAND_PRINCE, RK45), (BOGACKI_SHAMPINE, RK23)])
def test_one_step_is_the_step_that_scipy_takes(ours, scipys):
    rate, start, *_ = PROBLEMS["Van der Pol"]
    solver = scipys(rate, 0, start, 1, first_step=0.2, atol=1)
    solver.step()
    assert ours.attempt(rate, 0, start, rate(0, start), 0.2).state == approx(solver.y, abs=1e-15)


def test_euler_multiplies_a_linear_swings_energy_by_the_same_factor_at_every_step():
    *_, last = Integration(EULER, lambda _, y: (y[1], -y[0]), (1.0, 0.0), StepControl(0.1)).until(10)
    assert math.hypot(*last.state) ** 2 == approx((1 + 0.1**2) ** 100)


@pytest.mark.parametrize("method", SYMPLECTIC, ids=lambda method: method.name)
def test_symplectic_methods_keep_the_energy_over_hundreds_of_swings(method):
    pendulum = Pendulum()
    run = Integration(method, pendulum.rate, (1.0, 0.0), StepControl(0.05))
    angle, velocity = np.array([knot.state for knot in run.until(600)]).T
    energy_j = pendulum.kinetic_energy_j(velocity) + pendulum.potential_energy_j(angle)
    assert energy_j[-1000:].max() == approx(energy_j[:1000].max(), rel=1e-4)


def test_verlet_keeps_its_second_order_with_friction():
    frequency = math.sqrt(9.81 - 0.5**2)
    phase, decay = 2 * frequency, math.exp(-0.5 * 2)
    answer = decay * (math.cos(phase) + 0.5 / frequency * math.sin(phase)), -decay * 9.81 / frequency * math.sin(phase)
    damped = Problem(Pendulum(linear=True, friction=Friction(damping_per_s=0.5)).rate, (1.0, 0.0), 2, answer)
    coarse, fine = (final_error(METHODS["verlet"], damped, StepControl(dt)) for dt in (0.01, 0.005))
    assert coarse / fine == approx(4, rel=0.05)
