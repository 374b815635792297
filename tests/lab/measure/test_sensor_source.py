import math

import numpy as np
import pytest
from pytest import approx

from pendweb.lab.events import Fault
from pendweb.lab.measure.sensor_source import SensorOff, SensorOn, SensorRead
from tests.gyroscopes import swinging_phone
from tests.lab.measure.rig import Rig, says

PHONE = swinging_phone(1, amplitude_deg=20, period_s=1.4, handled=True, duration_s=20)
ROWS = PHONE.rows()


def read(rig, start_s, end_s, rows=ROWS, batch=60):
    for first in range(round(60 * start_s), round(60 * end_s), batch):
        rig.tab.device.now_s += batch / 60
        rig.send(SensorRead(rows[first : first + batch].tobytes()))
    return rig


def started(rig=None):
    return (rig or Rig()).send(SensorOn()).press("start")


def test_a_run_counts_down_shows_the_angle_and_the_period_live_and_ends_with_g_for_a_plate():
    rig = Rig().send(SensorOn())
    assert (rig["sensor"].state, rig["status"].state) == ("ready", "aiming")
    read(rig.type("length", "48.4").press("start"), 0, 1)
    assert (rig["status"].state, rig["countdown-left"].text) == ("countdown", "3")
    read(read(rig, 1, 12), 12, 12.3, batch=6)
    assert rig["period"].value == approx(1.41, abs=0.003)
    assert abs(rig["sensor-angle"].value) == approx(abs(PHONE.motion.angle_rad(ROWS[737, 0])), abs=0.02)
    read(rig, 13, 20).press("stop")

    assert rig["status"].state == "done"
    assert "warnings" not in rig
    assert "table-import" not in rig
    assert rig["small-angle-period"].value == approx(1.4, rel=200e-6)
    gyration_m2 = np.array([0.073, 0.15, 0.009]) ** 2 @ (1 - PHONE.axis**2) / 12
    assert rig["g"].value == approx((math.tau / 1.4) ** 2 * (0.484 + gyration_m2 / 0.484), rel=1e-4)
    assert len(rig.commands("sensor.off")) == 1
    assert b"gyroscope" in rig.saved("report").data


def test_the_run_opens_the_same_from_the_notebook():
    rig = read(started(Rig().type("length", "48.4")), 0, 12, batch=240).press("stop")
    again = Rig(rig.tab.device.reload(rig.tab))
    again.notebook.press("run-open", row=again.entries()[0].id)
    assert [again[name] for name in ("g", "amplitude", "swing-notes")] == [
        rig[it] for it in ("g", "amplitude", "swing-notes")
    ]


def test_next_length_turns_the_sensor_on_again_and_two_lengths_make_a_graph():
    rig = read(started(Rig().type("length", "48.4")), 0, 12, batch=240).press("stop").press("next-run")
    assert len(rig.commands("sensor.on")) == 1
    assert (rig.send(SensorOn())["sensor"].state, rig["length"].text) == ("ready", "")
    longer = swinging_phone(1, amplitude_deg=20, period_s=1.8, duration_s=12).rows()
    read(rig.type("length", "80.2").press("start"), 0, 12, longer, batch=240).press("stop")
    assert rig["series-graph"].curves[-1].y == approx([1.4**2, 1.8**2], rel=2e-3)


def test_the_timer_ends_a_run_and_start_turns_the_sensor_on_again():
    rig = read(started(Rig().type("sensor-stop-after", "8")), 0, 14, batch=420).settle()
    assert rig.entries()[0].layout.duration_s == approx(8, abs=0.1)
    assert len(rig.press("start").commands("sensor.on")) == 1
    assert rig.send(SensorOn())["status"].state == "countdown"


@pytest.mark.parametrize(
    ("event", "code"),
    [(SensorOff("hidden"), "run-screen-off"), (SensorOff("missing"), "run-sensor-lost"), (Fault(), "run-fault")],
)
def test_an_interrupted_run_keeps_what_was_measured_and_says_why(event, code):
    rig = read(started(), 0, 12, batch=240).send(event).settle()
    assert rig.warns(code)
    assert rig["small-angle-period"].value == approx(1.4, rel=200e-6)


@pytest.mark.parametrize(
    ("reason", "code"), [("refused", "sensor-refused"), ("missing", "sensor-missing"), ("hidden", "sensor-screen-off")]
)
def test_each_trouble_before_a_run_has_its_own_message_and_loses_no_earlier_run(reason, code):
    rig = read(started(), 0, 8, batch=480).press("stop")
    rig.send(*[SensorOn()] * (reason == "hidden"), SensorOff(reason)).settle()
    assert rig["status"].state == "failed"
    assert says(code, rig["status"].text)
    assert len(rig.entries()) == 1
    assert rig["period"].value


def test_stop_during_the_countdown_leaves_no_run():
    assert read(started(), 0, 2).press("stop").entries() == []


def test_a_phone_that_lies_on_the_table_gives_advice_and_no_number():
    still = np.column_stack([ROWS[:, 0], np.random.default_rng(0).normal(0, 0.1, (len(ROWS), 3)).round(1), ROWS[:, 4:]])
    rig = read(started(), 0, 14, still, batch=210)
    assert "No swing felt" in rig["status"].text
    assert rig["period"].value is None
    assert rig.press("stop")["status"].state == "failed"
    assert rig["period"].value is None
