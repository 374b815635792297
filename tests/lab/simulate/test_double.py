import csv
import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from pendweb.formats.figures import Disc
from pendweb.lab.simulate.double import PIVOT, DoublePanel, DoubleScene
from tests.analysis.ensembles import BARS, CHAOTIC
from tests.lab.simulate.bench import Bench

G_M_S2 = 9.80665


def double(query="", **opening):
    return Bench(DoublePanel(), query, **opening)


def test_a_chaotic_minute_with_the_default_settings_keeps_the_energy_to_1e_minus_8():
    scene = DoubleScene()
    pendulum, start = scene.body_form.pendulum, scene.start_form.state
    knots = scene.solver_form.solver.start(pendulum.balance.rates, start).until(60)
    states = np.array([knot.state for knot in knots]).T
    assert np.ptp(states[1]) > 10 * math.tau
    assert np.abs(pendulum.energy_j(states) - pendulum.energy_j(start)).max() < 1e-8 * 0.1 * G_M_S2 * 0.25


def test_the_twins_rate_of_divergence_is_that_of_two_runs_by_scipy():
    time_s = np.linspace(0, 3.5, 200)
    first, second = (
        solve_ivp(
            BARS.balance.rates, (0, 3.5), np.add(CHAOTIC, (0, gap, 0, 0)), "DOP853", time_s, rtol=1e-11, atol=1e-11
        )
        for gap in (0, 1e-6)
    )
    rate, _ = np.polyfit(time_s, np.log(np.linalg.norm(first.y - second.y, axis=0)), 1)
    assert double().play(3.5)["divergence"].value == approx(rate, rel=0.2)


def test_a_gentle_swing_shows_no_divergence():
    bench = double()
    bench.press("preset", "gentle")
    assert bench.play(6, frame_s=0.1)["divergence"].value is None


def test_in_the_normal_mode_the_links_keep_their_ratio():
    bench = double()
    bench.press("preset", "opposed")
    upper, lower = bench.play(1.5)["angle-plot"].curves
    assert lower.y == approx(-2.097 * upper.y, abs=1)  # −(1 + 2√7)/3 for two like bars


def test_at_rest_the_joints_carry_the_weights_below_them():
    pivot, elbow = double("angle1=0&angle2=0&lower-mass=300").play(0.2)["force-plot"].curves
    assert (pivot.y[-1], elbow.y[-1]) == approx((0.4 * G_M_S2, 0.3 * G_M_S2))


def test_either_link_can_be_dragged():
    bench = double("angle1=0&angle2=0", reduced_motion=True)
    elbow, tip, _ = [shape.centre for shape in bench["stage"].shapes if isinstance(shape, Disc)][-3:]
    bench.drag(tip, (elbow[0] - 100, elbow[1]))
    bench.drag(elbow, (PIVOT[0] + 50, PIVOT[1] - 50))
    assert (bench["angle1"].text, bench["angle2"].text) == ("135.0", "−90.0")


def test_verlet_is_not_promised_to_keep_a_double_pendulums_energy():
    assert "here the energy drifts" in double("method=verlet")["cautions"].texts[0]


def test_monte_carlo_shows_progress_then_bands_that_download_and_belong_to_their_pendulum():
    bench = double("runs=100&forecast-duration=1.5&upper-angle-uncertainty=3", reduced_motion=True)
    bench.press("forecast")
    bench.tick()
    assert 0 < bench["progress"].share < 1
    assert bench.finish()["shares"].rows[0][0] == "Starting angle of the upper link"
    (download,) = bench.press("download")
    first = next(csv.DictReader(download.data.decode().splitlines()))
    assert [float(first[f"angle1_{edge}_deg"]) for edge in ("low68", "high68")] == approx([117, 123], abs=1)
    for name in ("angle1", "runs", "seed", "forecast-duration", "upper-mass"):
        before = bench[name].text
        for text in ("50", "x"):
            bench.type(name, text)
            assert (bench["forecast-results"].state, bench["forecast-status"].state) == ("stale", "warning")
            assert not bench.press("download")
        bench.type(name, before)
        assert bench["forecast-status"].state == "done"


def test_monte_carlo_can_be_cancelled():
    bench = double(reduced_motion=True)
    bench.press("forecast")
    bench.press("cancel")
    assert not bench.panel.wants_ticks
    assert bench["forecast"].enabled
    assert bench["forecast-status"].text.startswith("Cancelled")


@pytest.mark.parametrize(
    ("name", "text"),
    [("runs", "20001"), ("upper-mass-uncertainty", "-1"), ("lower-mass", "0"), ("lower-mass-uncertainty", "30")],
)
def test_a_wrong_setting_is_explained_and_holds_monte_carlo_back(name, text):
    bench = double(f"{name}={text}", reduced_motion=True)
    bench.press("forecast")
    assert bench[name].error
    assert not bench.panel.wants_ticks
