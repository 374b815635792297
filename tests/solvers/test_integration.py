import math

import numpy as np
import pytest
from pytest import approx

from pendweb.records import Refusal
from pendweb.solvers.dense import sample
from pendweb.solvers.integration import Integration, StepControl, longest_length
from pendweb.solvers.methods import DORMAND_PRINCE, EULER, METHODS, RK4


def spring(_, state):
    return state[1], -state[0]


def finished(method, control, rate=spring, end=10):
    run = Integration(method, rate, (1.0, 0.0), control)
    return run, [knot.time for knot in run.until(end)]


def test_a_fixed_method_steps_by_min_dt_without_gathering_rounding_errors():
    _, times = finished(RK4, StepControl(0.01))
    assert times == [step * 0.01 for step in range(1, 1001)]


def test_the_last_step_is_cut_short_to_land_on_the_end():
    _, times = finished(RK4, StepControl(0.3), end=1)
    assert times == approx([0.3, 0.6, 0.9, 1])


def test_min_dt_overrides_epsilon_and_is_counted():
    run, times = finished(DORMAND_PRINCE, StepControl(min_dt=0.5, epsilon=1e-12))
    assert np.diff(times) == approx(0.5)
    assert (run.held_at_min_dt, run.held_at_max_dt) == (20, 0)


def test_max_dt_overrides_epsilon_and_is_counted():
    run, times = finished(DORMAND_PRINCE, StepControl(max_dt=0.01, epsilon=1e-3))
    assert np.diff(times).max() == approx(0.01)
    assert (run.held_at_min_dt, run.held_at_max_dt) == (0, approx(1000, abs=1))


def test_the_safety_factor_shortens_the_steps_in_proportion():
    bold, careful = (finished(DORMAND_PRINCE, StepControl(safety=safety))[0].steps for safety in (0.8, 0.4))
    assert careful / bold == approx(2, rel=0.05)


@pytest.mark.parametrize("name", METHODS)
def test_the_count_of_evaluations_is_that_of_the_calls(name):
    calls = []

    def sudden(time, state):
        calls.append(time)
        return state[1], -state[0] * (1 if time < 1 else 100)

    method = METHODS[name]
    run, _ = finished(method, StepControl(1e-3, epsilon=1e-4), sudden, end=2)
    slope_for_the_next_step = 0 if method.reuses_last_slope else 1
    assert run.evaluations == len(calls) - slope_for_the_next_step
    assert bool(run.rejected) == (method.error_order is not None)


def test_min_dt_above_max_dt_is_refused():
    with pytest.raises(Refusal, match="min-dt-above-max-dt"):
        StepControl(0.2, 0.1)


@pytest.mark.parametrize("method", [EULER, DORMAND_PRINCE], ids=lambda method: method.name)
def test_a_solution_that_goes_to_infinity_is_refused_where_it_does(method):
    with pytest.raises(Refusal, match="blew-up") as refusal:
        finished(method, StepControl(1e-3), lambda _, state: (state[0] ** 2, 0.0))  # y = 1/(1 − t)
    assert refusal.value.facts["time_s"] == approx(1, abs=0.03)


def test_an_ensemble_gives_each_member_the_numbers_of_its_own_run():
    starts, times = np.array([0.5, 1.0, 2.0]), [0.25, 3.0]
    together = sample(Integration(RK4, spring, (starts, 0 * starts), StepControl(0.1), norm=longest_length), times)
    for member, start in enumerate(starts.tolist()):
        alone = sample(Integration(RK4, spring, (start, 0.0), StepControl(0.1)), times)
        assert np.array_equal(together[..., member], alone)


def test_the_motion_between_steps_is_as_good_as_the_steps():
    times = np.linspace(0, math.tau, 500)
    states = sample(Integration(DORMAND_PRINCE, spring, (1.0, 0.0), StepControl(0.1, 0.1)), times)
    assert approx(np.array([np.cos(times), -np.sin(times)]), abs=3e-8) == states.T
