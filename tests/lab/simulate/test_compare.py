import csv
import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import odeint

from pendweb.api.simulate import stored_exercise
from pendweb.experiments.simulation import comparison
from pendweb.experiments.simulation.odeint import read_stored
from pendweb.lab.simulate.compare import ComparePanel, OdeintOffered, ScipyAccess
from tests.lab.simulate.bench import Bench


def compared(query="", access=None):
    panel = ComparePanel()
    panel.handle(OdeintOffered(access or ScipyAccess(read_stored(stored_exercise()))))
    return Bench(panel, query).finish()


def sentences(bench):
    return {name: view["energies"].summary for name, view in bench["each"].views.items()}


def saved_rows(bench, delimiter=","):
    (download,) = bench.press("download")
    return list(csv.DictReader(download.data.decode().splitlines(), delimiter=delimiter))


@pytest.fixture(scope="module")
def classic():
    return compared()


def test_it_opens_on_the_classic_exercise_with_what_each_method_did_to_the_energy(classic):
    said = sentences(classic)
    assert list(said) == ["euler", "rk4", "odeint"]
    assert "multiplied the energy by 2.6" in said["euler"]  # nearly (1 + 9.81 · 0.01²)¹⁰⁰⁰
    assert "lost 1.3×10⁻⁶ %" in said["rk4"]  # 1000 · (ω·dt)⁶/72
    assert "run at build time" in classic["each"].views["odeint"]["title"].text


def test_the_observed_orders_are_shown_and_an_unexpected_one_is_explained(classic):
    euler, _, rk4, _ = classic["step-plot"].curves
    assert [float(curve.label.split()[-1]) for curve in (euler, rk4)] == approx([1, 4], abs=0.05)
    assert "not every slope" not in classic["step-plot"].summary
    assert "not every slope" in compared("angle=179&methods=rk4&duration=1")["step-plot"].summary


def test_the_csv_holds_every_step_and_the_numbers_of_the_real_odeint(classic):
    rows = saved_rows(classic)
    time_s = np.linspace(0, 10, 1001)
    theirs = odeint(lambda y, _: (y[1], -9.81 * math.sin(y[0])), (math.radians(10), 0), time_s)[:, 0]
    assert len(rows) == 3 * 1001
    assert [float(row["angle_deg"]) for row in rows if row["method"] == "odeint"] == approx(np.degrees(theirs))


def test_the_csv_of_a_long_run_is_thinned_evenly_and_may_have_decimal_commas(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_CSV_ROWS", 300)
    bench = compared("methods=euler")
    bench.type("csv-style", ",")
    assert [float(row["t_s"].replace(",", ".")) for row in saved_rows(bench, ";")] == approx(np.linspace(0, 10, 251))


def test_a_blow_up_stops_one_method_and_the_others_go_on():
    bench = compared("methods=")
    bench.press("preset", "blow-up")
    said = sentences(bench.finish())
    assert "blew up" in said["euler"]
    assert "It lost" in said["rk4"]
    assert "does not drift" in said["semi-implicit-euler"]


def test_with_friction_the_energy_is_held_against_what_should_be_left():
    bench = compared("model=linear&friction=on&damping=0.05&methods=rk4&duration=2.00633&dt=0.01")
    assert f"should have left {100 * math.exp(-0.1 * 2.00633):.4g}" in sentences(bench)["rk4"]
    assert "much tighter run" in bench["status"].text


def test_for_other_settings_a_labelled_stand_in_takes_the_place_of_the_stored_odeint():
    bench = compared("angle=11&methods=odeint")
    (row,) = bench["each"].views.values()
    assert row["title"].text == "Dormand-Prince, standing in for odeint"
    rows = saved_rows(bench)
    theirs = odeint(lambda y, _: (y[1], -9.81 * math.sin(y[0])), (math.radians(11), 0), np.linspace(0, 10, 1001))[:, 0]
    assert {row["method"] for row in rows} == {"dopri5-standing-in-for-odeint"}
    assert [float(row["angle_deg"]) for row in rows] == approx(np.degrees(theirs), abs=1e-4)
    assert "terminal" not in bench["odeint-note"].text
    assert "only for the classic exercise" in bench["odeint-note"].text
    assert "load-scipy" not in bench


def test_a_bundled_scipy_is_loaded_on_request_and_can_be_tried_again():
    attempts = []
    access = ScipyAccess(start_loading=lambda: attempts.append("asked"))
    bench = compared("angle=11&methods=odeint", access)
    assert attempts == []
    assert "stands in" in bench["odeint-note"].text
    assert list(sentences(bench)) == ["dopri5-standing-in-for-odeint"]
    bench.press("load-scipy")
    access.is_loading, access.has_failed = False, True
    assert "could not be fetched" in bench.finish()["odeint-note"].text
    bench.press("load-scipy")
    access.is_loading, access.odeint = False, odeint
    assert bench.finish()["angle-plot"].curves[0].y[0] == approx(11)
    assert "odeint-note" not in bench
    assert list(sentences(bench)) == ["odeint"]


def test_over_ten_million_steps_are_refused_at_once_and_the_last_figures_stay():
    bench = compared("methods=euler")
    bench.type("dt", "9e-7")
    assert "limit is 10 million" in bench["dt"].error
    assert not bench.panel.wants_ticks
    assert "angle-plot" in bench
    assert bench["results"].state == "stale"
    assert "download" not in bench


def test_a_long_comparison_shows_progress_and_can_be_cancelled():
    bench = Bench(ComparePanel(), "methods=euler&dt=1e-5")
    bench.tick()
    assert 0 < bench["progress"].share < 0.01
    bench.press("cancel")
    assert not bench.panel.wants_ticks
    assert bench["run"].enabled


def test_ticked_methods_go_into_the_address_up_to_as_many_as_there_are_colours():
    bench = Bench(ComparePanel())
    for name in ("heun", "verlet", "tsit5", "midpoint"):
        bench.switch_on("pick", row=name)
    assert bench.address == "simulate/compare?methods=euler,heun,rk4,tsit5,verlet,odeint"
    assert "Untick one" in bench["methods-trouble"].text
    boxes = [row["pick"] for row in bench["methods"].views.values()]
    assert [box.enabled for box in boxes] == [box.checked for box in boxes]


@pytest.mark.parametrize("friction", ["", "on"])
def test_the_true_curve_is_smooth_however_long_the_steps_are(friction):
    truth = compared(f"dt=0.5&methods=rk4&model=linear&duration=4&friction={friction}&damping=1e-9")[
        "angle-plot"
    ].curves[-1]
    time_s = np.linspace(0, 4, 999)
    assert np.interp(time_s, truth.x, truth.y) == approx(10 * np.cos(math.sqrt(9.81) * time_s), abs=0.02)
