import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from pendweb.dynamics.simple import Friction
from pendweb.experiments.simulation.overlay import MeasuredSwing
from pendweb.formats.figures import Disc
from pendweb.lab.simulate.compare import ComparePanel
from pendweb.lab.simulate.forms import TableauField
from pendweb.lab.simulate.live import LivePanel, OverlayRequested
from tests.lab.simulate.bench import Bench
from tests.solvers.problems import scipy_swing

HEUNS_THIRD_ORDER = "0\n1/3 1/3\n2/3 0 2/3\n1/4 0 3/4"


def live(query="", **opening):
    return Bench(LivePanel(), query, **opening)


def bobs(bench):
    """The true one, the simulated one and the pivot."""
    return [shape for shape in bench["stage"].shapes if isinstance(shape, Disc)][-3:]


def test_the_same_settings_give_the_same_numbers_whatever_the_ticks():
    def after_300_steps(frames_s, speed):
        bench = live(f"epsilon=1e-7&angle=70&speed={speed}")
        for frame_s in frames_s:
            bench.now_s += frame_s
            bench.tick()
        bench.press("step")
        while bench["steps"].value < 300:
            bench.press("step")
        readouts = [bench[name].value for name in ("time", "position", "error", "distance", "steps", "rejected")]
        return readouts, bench["error-plot"].curves[0].y.tolist()

    steady = after_300_steps([1 / 60] * 400, 1)
    assert after_300_steps(np.random.default_rng(0).exponential(0.01, 160), 4) == steady
    assert after_300_steps([0.1] * 30 + [3600] + [0.1] * 40, 1) == steady  # an hour in a hidden tab


def test_the_readouts_of_eulers_steps_are_those_worked_out_by_hand():
    bench = live("method=euler&min-dt=0.3&model=linear&gravity=4&angle=20&unit=degrees")
    for _ in range(6):
        bench.press("step")
    states = math.radians(20) * (1 + 0.6j) ** np.arange(7)
    errors = np.abs(states.real - math.radians(20) * np.cos(0.6 * np.arange(7)))
    expected = {"position": states[-1].real, "velocity": -2 * states[-1].imag, "acceleration": -4 * states[-1].real}
    expected |= {"error": errors[-1], "distance": np.abs(np.diff(errors)).sum(), "steps": 6, "current-step": 0.3}
    assert {name: bench[name].value for name in expected} == approx(expected)
    assert expected["distance"] > expected["error"]


@pytest.mark.parametrize(("unit", "text"), [("pixels", "172.79 px"), ("metres", "1.0472 m"), ("degrees", "30.00°")])
def test_the_position_is_along_the_arc_in_the_chosen_unit(unit, text):
    assert live(f"length=2&angle=30&unit={unit}")["position"].text == text


def test_the_drawing_follows_the_clock_between_long_steps():
    true, simulated, pivot = bobs(live("method=rk4&min-dt=0.2").play(0.5))
    angle_rad, _ = scipy_swing(0.5 * math.sqrt(9.81), math.radians(10))
    assert true.centre[0] - pivot.centre[0] == approx(330 * math.sin(angle_rad))
    assert math.dist(true.centre, simulated.centre) < 0.2
    assert (true.colour, simulated.colour) == ("blue", "ink")


def test_only_adaptive_methods_show_max_dt_epsilon_and_safety():
    assert all(name in live() and name not in live("method=rk4") for name in ("max-dt", "epsilon", "safety"))


@pytest.mark.parametrize(
    ("query", "words"), [("min-dt=0.1", "The shortest step"), ("max-dt=0.002", "The longest step")]
)
def test_the_panel_says_when_a_limit_overrides_epsilon(query, words):
    assert live(query).play(0.5)["cautions"].texts[0].startswith(words)
    assert live().play(0.5)["cautions"].texts == ()


def test_update_restarts_from_the_exact_state_at_the_current_time():
    bench = live("method=euler&min-dt=0.05").play(2)
    bench.type("min-dt", "0,01")
    assert (bench["status"].state, bench["current-step"].value) == ("waiting", 0.05)
    bench.press("update")
    assert (bench["time"].value, bench["error"].value) == approx((2, 0))
    assert bench["position"].value == approx(scipy_swing(2 * math.sqrt(9.81), math.radians(10))[0])
    assert bench.play(0.1)["current-step"].value == 0.01


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("length", text) for text in ("0", "-1", "", "one", "nan", "1e999")),
        *(("angle", text) for text in ("0", "180")),
        ("gravity", "0"),
        ("min-dt", "0"),
        ("min-dt", "0.5"),
        ("epsilon", "-1e-6"),
        ("safety", "2"),
    ],
)
def test_a_wrong_value_is_explained_beside_its_field_while_the_run_goes_on(name, text):
    bench = live().play(0.3)
    bench.type(name, text)
    bench.press("update")
    assert bench[name].text == text
    assert bench[name].error
    assert bench.play(0.3)["time"].value > 0.6
    assert bench["status"].state == "warning"
    assert bench["error"].value < 1e-10


def test_a_run_that_blows_up_stops_and_says_why():
    bench = live("method=euler&min-dt=0.5&model=linear&speed=10").play(1)
    assert "blew up" in bench["status"].text
    assert not bench.panel.wants_ticks
    bench.press("reset")
    assert bench["status"].state == "running"


def test_a_tiny_step_slows_the_clock_and_says_so():
    bench = live("method=rk4&min-dt=1e-9").play(0.6)
    assert bench["status"].state == "slowed"
    assert bench["steps"].value < 13 * 300


def test_with_friction_the_truth_is_a_labelled_run_that_scipy_agrees_with():
    bench = live("friction=on&damping=0.2&angle=60&method=heun&min-dt=0.05")
    for _ in range(30):
        bench.press("step")

    def rate(_, y):
        return y[1], -9.81 * math.sin(y[0]) - 0.4 * y[1]

    truth = solve_ivp(rate, (0, 1.5), (math.radians(60), 0), "DOP853", rtol=1e-13, atol=1e-13).y[0, -1]
    assert bench["error"].value == approx(abs(bench["position"].value - truth), abs=1e-11)
    assert "reference-truth" in bench
    assert "exact-truth" not in bench


def test_a_dragged_bob_is_let_go_from_there():
    bench = live().play(0.3)
    _, bob, pivot = bobs(bench)
    bench.drag(bob.centre, (pivot.centre[0] - 200, pivot.centre[1] + 200))
    assert (bench["position"].value, bench["time"].value) == approx((-math.pi / 4, 0))
    assert bench["angle"].text == "−45.0"


def test_a_typed_tableau_runs_with_its_order_and_travels_in_the_address():
    bench = live()
    bench.type("tableau", HEUNS_THIRD_ORDER)
    shared = live(bench.address.partition("?")[2])
    assert shared["tableau-section"].checked
    assert "shared-tableau" in shared
    assert not bench["tableau-section"].checked
    shared.switch_on("tableau-section")
    order, failure, *_ = shared["order"].texts
    assert order.startswith("Order 3")
    assert "Σ bᵢ cᵢ³ should be 1/4, but is 0.2222222222" in failure
    assert "reaches 2.513" in shared["stability"].summary
    assert 0 < shared.play(0.3)["error"].value < 1e-9


def test_the_magnified_step_shows_where_rk4_samples_its_slopes():
    bench = live("method=rk4")
    bench.switch_on("tableau-section")
    exact, step, _, stages, _ = bench["one-step"].curves
    assert stages.x == approx([0, 0.5, 0.5, 1])
    assert step.y == approx(np.interp([0, 1], exact.x, exact.y), abs=0.02)


def test_eulers_step_is_said_to_lie_outside_the_stable_region():
    bench = live("method=euler&min-dt=0.1&gravity=4")
    bench.switch_on("tableau-section")
    assert bench["order"].texts[-1].endswith("widens a small swing by 2 %.")  # √(1 + 0.2²)


def test_with_reduced_motion_nothing_moves_until_play_is_pressed():
    bench = live(reduced_motion=True)
    bench.press("preset", "euler")
    assert bench.play(0.2)["time"].value == 0
    bench.press("pause")
    assert bench.play(0.2)["time"].value == approx(0.2)


def test_a_measured_swing_is_simulated_from_its_first_standstill():
    def rate(_, y):
        return y[1], -9.79 / 0.5 * math.sin(y[0]) - 2 * 0.03 * y[1]

    time_s = np.arange(2, 8, 1 / 30)
    angle_rad = solve_ivp(rate, (2, 8), (0.1, -1.5), t_eval=time_s, rtol=1e-10, atol=1e-10).y[0]
    angle_rad[50:55] = np.nan
    period_s = math.tau * math.sqrt(0.5 / 9.79)
    bench = live(reduced_motion=True)
    bench.send(OverlayRequested(MeasuredSwing(time_s, angle_rad, period_s, 2, 0.1, -1.5, 0.5, Friction(0, 0.03))))
    simulated, measured = bench.finish()["overlay-plot"].curves
    assert (bench["length"].text, bench["gravity"].text, bench["damping"].text) == ("0.5", "9.79", "0.03")
    assert simulated.y == approx(measured.y, abs=1e-3)
    bench.type("length", "0.51")
    simulated, measured = bench.finish()["overlay-plot"].curves
    assert np.abs(simulated.y - measured.y).max() > 1
    bench.press("forget-overlay")
    assert "overlay" not in bench


@pytest.mark.parametrize("text", ["1 | 1\n| 1", "0 |\n1 |\n| 1/2 1/2"])
def test_a_refused_tableau_stands_alone_and_nothing_runs_under_its_name(text):
    bench = live()
    bench.switch_on("tableau-section")
    bench.type("tableau", text)
    assert bench["tableau"].error
    assert not any(name in bench for name in ("order", "stability", "one-step"))
    assert bench.play(0.2)["time"].value == 0


def test_a_method_that_cannot_start_waits_for_its_field_and_then_runs():
    bench = live("method=euler&min-dt=0.2").play(0.5)
    bench.type("method", "dopri5")
    bench.press("step")
    assert bench.play(0.5)["time"].value == approx(0.5)
    assert "Dormand-Prince" in bench["status"].text
    bench.type("min-dt", "0.001")
    assert bench.play(0.5)["error"].value < 1e-9
    assert bench["time"].value == approx(1)


def test_a_typed_tableau_outlasts_a_preset_and_is_the_one_that_compare_runs():
    own = TableauField()
    bench, compare = Bench(LivePanel(own)), Bench(ComparePanel(own), "methods=custom&duration=1").finish()
    bench.type("tableau", HEUNS_THIRD_ORDER)
    bench.press("preset", "euler")
    bench.type("method", "custom")
    assert bench["tableau"].text == HEUNS_THIRD_ORDER
    compare = Bench(compare.panel).finish()
    assert compare["scores"].rows[0][2:] == ("100", "300")


def test_between_two_steps_the_error_is_that_of_the_bobs_as_drawn():
    bench = live("method=euler&min-dt=0.05&angle=30").play(0.075, frame_s=0.025)
    true, simulated, _ = bobs(bench)
    assert 330 * bench["error"].value == approx(math.dist(true.centre, simulated.centre), rel=1e-3)


def test_a_new_run_gives_the_plots_a_new_subject_and_time_alone_does_not():
    bench = live()
    first = bench["error-plot"].subject
    assert bench.play(0.3)["error-plot"].subject == first
    bench.press("preset", "euler")
    assert bench["error-plot"].subject != first
