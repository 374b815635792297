"""One review for recordings and series: roles and units by column, one tap to change, and choices that are kept."""

import math

import numpy as np
from pytest import approx

from pendweb.lab.events import FilePicked
from tests.formats.tables.made_up import text
from tests.lab.measure.rig import Rig

TIME_S = np.arange(300) / 25
RED, BLUE = (10 * np.cos(math.tau * TIME_S / period_s) for period_s in (1.4, 1.7))
TWO = "two.csv", text("time,red,blue", TIME_S, RED, BLUE).encode()


def roles(panel):
    return [column["table-role"].chosen for column in panel["table-columns"].views.values()]


def test_one_tap_takes_the_other_pendulum_and_can_be_undone():
    rig = Rig().open(TWO)
    assert (rig["period"].value, roles(rig)) == (approx(1.4, rel=1e-4), ["time", "unknown", "ignored"])
    assert "Not used: “blue”." in rig["table-summary"].texts
    rig.press("table-swap", "Use “blue” instead")
    assert (rig["period"].value, roles(rig)) == (approx(1.7, rel=1e-4), ["time", "ignored", "unknown"])
    assert rig.press("undo")["period"].value == approx(1.4, rel=1e-4)


def test_a_role_and_a_unit_give_an_amplitude_and_are_stored_with_the_run():
    rig = Rig().open(TWO).type("table-role", "angle", "3").type("table-unit", "deg", "3")
    assert (rig["amplitude"].value, rig["period"].value) == approx((math.radians(10), 1.7), rel=0.01)
    assert rig.entries()[0].run.table.choices == {"role-3": "angle", "unit-3": "deg"}
    assert roles(rig.type("table-role", "angle", "2")) == ["time", "angle", "ignored"]
    assert roles(rig.press("table-reset")) == ["time", "unknown", "ignored"]


def test_a_new_y_keeps_its_x():
    angle_rad = np.radians(RED)
    table = text("t,x,y,q", TIME_S, np.sin(angle_rad), -np.cos(angle_rad), np.cos(angle_rad))
    assert roles(Rig().open(("a.csv", table.encode())).type("table-role", "y", "4")) == ["time", "x", "ignored", "y"]


def test_one_tap_says_that_laps_are_half_swings():
    rig = Rig().open(("laps.csv", text("Lap,Time (s)", np.arange(1, 13), 0.713 * np.arange(1, 13)).encode()))
    assert (rig["period"].value, rig.warns("table-assumed-whole-swings")) == (approx(0.713), True)
    assert rig.press("table-swap", "Two times in each swing")["period"].value == approx(1.426)


def test_one_tap_takes_another_piece_or_another_table():
    pieces = text("t,angle (deg)", [*TIME_S, *TIME_S[:200]], [*RED, *BLUE[:200]])
    assert Rig().open(("a.csv", pieces.encode())).press("table-swap", "Use piece 2")["period"].value == approx(
        1.7, 1e-3
    )
    tables = text("t (s),angle (deg)", TIME_S, RED) + text("t (s),x (cm)", TIME_S, BLUE)
    rig = Rig().open(("a.csv", tables.encode()))
    assert rig.press("table-swap", "Use the table “#2”")["period"].value == approx(1.7, rel=1e-4)


def test_a_series_has_the_same_review():
    lengths_m = np.array([0.2, 0.4, 0.6, 0.8, 1])
    periods_s = math.tau * np.sqrt(lengths_m / 9.81)
    table = text("L (m),Ana (s),Ben (s)", lengths_m, 1.01 * periods_s, 1.04 * periods_s)
    notebook = Rig().notebook.send(FilePicked("import", "a.csv", table.encode())).settle()
    assert roles(notebook) == ["length", "time", "ignored"]
    assert roles(notebook.press("table-swap", "Average them all")) == ["length", "time", "time"]
    assert roles(notebook.type("table-role", "ignored", "2")) == ["length", "ignored", "time"]
    assert notebook.press("import-accept")["series-g"].value == approx(9.81 / 1.04**2, rel=1e-4)
