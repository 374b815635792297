"""A starting speed, full turns and a periodic drive."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

import pendweb
from pendweb.dynamics.simple import Pendulum
from pendweb.lab.simulate.live import LivePanel
from pendweb.lab.simulate.presets import LIVE
from tests.lab.simulate.bench import Bench


def dop853(rate, start, time_s):
    return solve_ivp(rate, (0, time_s[-1]), start, "DOP853", time_s, rtol=1e-13, atol=1e-13).y


def still(preset, more=""):
    return Bench(LivePanel(), LIVE[preset].query + more, reduced_motion=True)


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("start", [(0, 1), (2, -2), (0, 6.3), (-3, -1), (3, -20), (1, 1e-9)])
def test_the_formula_for_a_pushed_bob_is_scipys_swing_or_turn(start, linear):
    pendulum, time_s = Pendulum(linear=linear), np.linspace(0, 6, 100)
    expected = dop853(lambda _, y: (y[1], -9.81 * (y[0] if linear else math.sin(y[0]))), start, time_s)
    assert np.array(pendulum.frictionless_swing(time_s, *start)) == approx(expected, abs=1e-8)
    angle, velocity = pendulum.frictionless_swing(pendulum.period_s(*start), *start)
    assert (math.remainder(angle - start[0], math.tau), velocity) == approx((0, start[1]), abs=1e-10)


@pytest.mark.parametrize("drive", [0.9, 1.07])
def test_outside_chaos_ten_driven_periods_equal_dop853_to_1e_minus_8(drive):
    samples = pendweb.simulate(
        gravity_m_s2=1,
        velocity_deg_s=5,
        friction=pendweb.Friction(damping_per_s=0.25),
        drive_rad_s2=drive,
        drive_frequency_hz=2 / 3 / math.tau,
        duration_s=30 * math.pi,
    ).samples

    def rate(t, y):
        return y[1], -math.sin(y[0]) - y[1] / 2 + drive * math.cos(2 * t / 3)

    miss = np.abs(samples.angle_rad - dop853(rate, np.radians([10, 5]), samples.time_s)[0]).max()
    assert miss < 1e-8


def test_an_undamped_resonance_that_grows_for_ever_is_no_blow_up():
    run = pendweb.simulate(
        "rk4",
        model="linear",
        angle_deg=0,
        dt_s=0.01,
        drive_rad_s2=100,
        drive_frequency_hz=9.81**0.5 / math.tau,
        duration_s=3,
    )
    assert math.radians(run.angle_deg) == approx(100 * 3 / 2 / 9.81**0.5 * math.sin(3 * 9.81**0.5), rel=1e-4)


def test_the_resonance_preset_traces_the_theory_within_one_percent_and_the_bob_joins_it():
    def theory_deg(hz):
        return np.degrees(0.2 / np.hypot(9.81 - (math.tau * hz) ** 2, 0.6 * math.tau * hz))

    bench = still("resonance", "&speed=4").finish()
    theory, dots, _ = bench["resonance-plot"].curves
    assert theory.y == approx(theory_deg(theory.x))
    assert dots.y == approx(theory_deg(dots.x), rel=0.01)
    bench.type("drive-frequency", "0.6")
    bench.press("pause")
    _, kept, bob = bench.play(6)["resonance-plot"].curves
    assert kept.y.tolist() == dots.y.tolist()
    assert (bob.y[0], bench["period"].value) == approx((theory_deg(0.6), 1 / 0.6), rel=0.01)


@pytest.mark.parametrize(("more", "dots"), [("&drive=8.8", 1), ("", 2)])
def test_the_section_shows_the_period_doubling(more, dots):
    plot = still("doubling", more).finish()["section-plot"]
    assert len(plot.curves[0].x) == dots


def test_in_chaos_the_section_never_repeats():
    bench = still("chaos")
    for _ in range(800):
        bench.tick()
    plot = bench.play(0)["section-plot"]
    assert plot.summary.startswith("No repeat")
    assert len(set(plot.curves[0].x.round())) > 50


@pytest.mark.parametrize("query", ["angle=60", LIVE["turns"].query, "angle=0&push=-355"])
def test_the_period_is_timed_for_swings_and_for_turns(query):
    bench = Bench(LivePanel(), f"{query}&speed=4").play(2.5)
    assert bench["period"].value == approx(bench["exact-period"].value, rel=1e-6)
    assert bench["error"].value < 1e-7
    assert (bench["angle-plot"].curves[0].y.max() > 360) == (query == LIVE["turns"].query)
