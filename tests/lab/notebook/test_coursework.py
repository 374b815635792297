"""What five courses ask for, each done to the end with the Notebook's controls alone."""

import math

import numpy as np
from pytest import approx

from pendweb.analysis.setup import Setup
from pendweb.formats.notebook import Summary
from pendweb.records import Quantity
from tests.lab.device import Device
from tests.lab.notebook.series_steps import (
    G_M_S2,
    LENGTHS_CM,
    add_column,
    add_row,
    cells_of,
    headings,
    imported,
    new_notebook,
    parameters,
    period_s,
    points,
    row_ids,
    set_graph,
    with_lengths,
)
from tests.lab.notebook.test_series import with_runs


def damped(length_cm, damping_per_s):
    period = Quantity(period_s(length_cm), 1e-4)
    summary = Summary(period, period, 0.1, None, 0, Quantity(0.12, 0.002), Quantity(damping_per_s, 1e-4))
    return Setup(length_cm / 100), summary


def test_a_school_practical_goes_from_repeats_to_the_gradient_and_g():
    notebook = with_lengths(new_notebook()).type("series-against", "intercept")
    assert headings(notebook) == ["L (m)", "N", "Times (s)", "t (s)", "T (s)", "T² (s²)"]
    (gradient, _, unit, _), intercept = parameters(notebook).values()
    assert (gradient, unit, intercept[3]) == (approx(math.tau**2 / G_M_S2, abs=0.005), "s²/m", False)
    drawn, lines = points(notebook), {curve.label: curve for curve in notebook["series-plot"].curves}
    for name in ("Steepest", "Shallowest"):
        misses = np.abs(np.interp(drawn.x, lines[name].x, lines[name].y) - drawn.y)
        assert max(misses / (drawn.high - drawn.y + gradient * drawn.x_uncertainty)) == approx(1, abs=0.01)
    steps = dict(notebook["series-steps"].rows)
    assert (steps["g = 4π² / gradient"][:23], steps["Difference from 9.81 m/s²"]) == (
        "39.4784 / 4.0325 = 9.79",
        "0.20 %",
    )


def test_masses_on_a_spring_give_its_constant_and_its_own_share():
    notebook = new_notebook()
    for mass_g in (100, 200, 300, 400):
        add_row(
            notebook, mass=mass_g, times=f"{10 * math.tau * math.sqrt((mass_g + 12) / 25_000):.5f}", time_error=0.01
        )
    assert (notebook["series-against"].chosen, notebook["series-k"].value) == ("spring", approx(25, rel=1e-4))
    assert (notebook["series-steps"].rows[4][1][:4], "series-g" in notebook) == ("12.0", False)


def test_periods_against_signed_amplitudes_in_radians_say_that_the_linear_term_is_zero():
    notebook = new_notebook()
    for degrees in (-60, -40, -20, 20, 40, 60):
        time_s = 20 * (1 + math.radians(degrees) ** 2 / 16)
        add_row(notebook, amplitude=degrees, amplitude_error=1, times=f"{time_s:.4f}", time_error=0.05)
    found = parameters(notebook.type("series-against", "polynomial"))
    assert (points(notebook).x[0], points(notebook).x_uncertainty) == (approx(-math.pi / 3), approx(math.pi / 180))
    assert (found["B"][2:], found["C"][2:], found["C"][0]) == (("s/rad", False), ("s/rad²", True), approx(0.125))


def test_runs_give_the_power_law_and_q_against_length_in_one_report():
    notebook = with_runs(new_notebook(), *(damped(cm, 0.01) for cm in LENGTHS_CM))
    found = parameters(notebook.type("series-against", "power"))
    assert (found["n"][0], found["L0"][3], found["k"][2]) == (approx(0.5), False, "s/mⁿ")
    notebook.press("graph-keep").type("series-against", "quality")
    assert points(notebook).y == approx([math.pi / period_s(cm) / 0.01 for cm in LENGTHS_CM])
    assert notebook.saved("series-report").data.decode().count("<figure") == 4


def test_measured_runs_bring_their_decay_time_and_the_side_of_their_release():
    tab, time_s = Device().open_tab(), np.arange(0, 20, 0.05)
    angle_deg = -8 * np.exp(-time_s / 30) * np.cos(4.4 * time_s) + np.random.default_rng(0).normal(0, 0.02, 400)
    tab.measure.open(
        ("run.csv", ("t (s),angle (deg)" + "".join(map("\n{:.2f},{:.3f}".format, time_s, angle_deg))).encode())
    )
    notebook = set_graph(tab.notebook, x="@start-amplitude", y="@decay-time")
    assert (points(notebook).x[0], points(notebook).y[0]) == approx((-8, 30), rel=0.03)


def test_damping_is_plotted_against_the_area_of_a_card():
    areas_cm2 = (20, 45, 80, 125)
    notebook = with_runs(new_notebook(), *(damped(50, 0.004 + 2e-4 * area) for area in areas_cm2))
    add_column(notebook, name="side", unit="cm", uncertainty=0.1)
    add_column(notebook, kind="formula", name="area", formula="side^2")
    for row, area in zip(row_ids(notebook), areas_cm2, strict=True):
        add_row(notebook.press("row-edit", row), {"side": math.sqrt(area)})
    found = parameters(set_graph(notebook, x="area", y="@damping"))
    assert (notebook["series-plot"].x_label, found["a"][0], found["b"][0]) == ("area (cm²)", 2e-4, 0.004)
    assert points(notebook).x_uncertainty == approx(0.2 * np.sqrt(areas_cm2))
    assert cells_of(add_column(notebook, kind="@decrement"), "@decrement")[0].value == approx(0.008 * period_s(50))


def test_the_two_curves_of_a_reversible_pendulum_cross_whether_typed_or_imported():
    rows = [(cm, 2 + 1e-5 * (cm - 30) * (cm - 90), 2 - 2e-3 * (cm - 30)) for cm in (10, 20, 40, 50, 60)]
    typed = add_column(new_notebook(), name="position", unit="cm")
    for name in ("T1", "T2"):
        add_column(typed, name=name, unit="s", uncertainty=0.001)
    for row in rows:
        add_row(typed, dict(zip(("position", "T1", "T2"), map("{:g}".format, row), strict=True)))
    table = "position (cm),T1 (s),T2 (s)" + "".join("\n{},{:.4f},{:.4f}".format(*row) for row in rows)
    for notebook in (typed, imported(new_notebook(), table)):
        crossing = set_graph(notebook, second_y="T2", model="quadratic")["series-verdict"].text
        assert crossing.startswith("“T1” and “T2” cross at position = 30")
        assert "where both are 2" in crossing


def test_a_resonance_curve_is_fitted_without_starting_values_on_log_axes():
    frequency = np.linspace(0.4, 1.1, 15)
    amplitude = 0.9 / np.sqrt((0.7**2 - frequency**2) ** 2 + (0.1 * frequency) ** 2)
    table = "f (Hz),swing (mm),swing error (mm)" + "".join(map("\n{:.2f},{:.4f},0.2".format, frequency, amplitude))
    notebook = imported(new_notebook(), table).tick("graph-log_y")
    found = parameters(set_graph(notebook, model="formula", formula="F/sqrt((f0^2-x^2)^2 + (w*x)^2)"))
    assert (found["f0"][0], found["f0"][2], found["w"][0], notebook["series-plot"].log_y) == (0.7, "Hz", 0.1, True)
