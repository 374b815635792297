import math

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.analysis.gravity import implied_length, measure_gravity
from pendweb.analysis.gyroscope import angle_from_rates
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import measure_swing
from pendweb.records import Quantity, Refusal
from tests.gyroscopes import swinging_phone


def measured(phone, kept=slice(None)):
    signal = angle_from_rates(phone.time_s[kept], phone.rates_rad_s[:, kept], "sensor", phone.down)
    return measure_swing(signal).with_scale_uncertainty(signal.scale_uncertainty)


def assert_true(swing, phone):
    assert swing.small_angle_period_s.value == approx(phone.period_s, rel=200e-6)
    assert swing.amplitude_rad.value == approx(phone.amplitude_rad(swing.start_s), rel=0.02)
    assert_covered(swing, phone)


def assert_covered(swing, phone):
    assert swing.small_angle_period_s.value == approx(phone.period_s, abs=2.5 * swing.small_angle_period_s.uncertainty)
    assert swing.amplitude_rad.value == approx(phone.amplitude_rad(swing.start_s), abs=swing.amplitude_rad.uncertainty)


@pytest.mark.parametrize("degrees", [5, 10, 20, 30, 40])
def test_rounded_readings_with_an_offset_give_the_true_swing_in_any_orientation(degrees):
    phone = swinging_phone(degrees, amplitude_deg=degrees, jitter_s=0.003)
    swing = measured(phone)
    assert_true(swing, phone)
    assert swing.cautions == ()


@pytest.mark.parametrize("degrees", [5, 35])
def test_the_handling_at_both_ends_is_left_out(degrees):
    phone = swinging_phone(degrees + 1, amplitude_deg=degrees, handled=True)
    swing = measured(phone)
    assert (swing.start_s, swing.end_s) == approx((3, 27), abs=0.3)
    assert_true(swing, phone)
    assert swing.cautions == ()


def test_readings_that_stop_while_the_page_scrolls_do_not_shift_the_angle():
    phone = swinging_phone(30)
    lost = [(phone.time_s > start_s) & (phone.time_s < end_s) for start_s, end_s in ((5, 5.3), (12, 13.3))]
    swing = measured(phone, ~np.any(lost, axis=0))
    assert swing.end_s - swing.start_s > 29
    assert_true(swing, phone)


def test_a_reading_that_is_given_again_is_not_integrated_again():
    phone = swinging_phone(31)
    for first in range(100, 1700, 170):
        phone.rates_deg_s[:, first : first + 12] = phone.rates_deg_s[:, [first]]
    assert_true(measured(phone), phone)


@pytest.mark.parametrize("twist", [(10, 0.45), (40, 12)], ids=["on two strings", "on one"])
def test_a_twist_is_warned_of_and_the_uncertainties_still_cover_the_truth(twist):
    phone = swinging_phone(3, amplitude_deg=12, twist=twist)
    swing = measured(phone)
    assert [caution.code for caution in swing.cautions] == ["sensor-twists"]
    assert_covered(swing, phone)


def test_a_twist_with_no_swing_is_named():
    phone = swinging_phone(4, amplitude_deg=1e-3, twist=(30, 2))
    assert [caution.code for caution in measured(phone).cautions][:1] == ["sensor-only-twists"]


def test_a_phone_that_lies_still_is_refused():
    with pytest.raises(Refusal, match="sensor-still"):
        angle_from_rates(np.arange(600) / 60, np.full((3, 600), 0.01))
    with pytest.raises(Refusal):
        measured(swinging_phone(5, amplitude_deg=1e-6))


def test_readings_too_sparse_to_integrate_give_a_period_but_no_amplitude():
    phone = swinging_phone(6, amplitude_deg=5, period_s=1.3)
    swing = measured(phone, slice(None, None, 13))
    assert swing.period_s.value == approx(1.3, rel=1e-3)
    assert swing.amplitude_rad is None


@pytest.mark.parametrize(("unit", "per_degree"), [("rad/s", math.pi / 180), ("deg/s", 1)])
def test_a_gyroscopes_table_gives_the_amplitude_and_so_the_small_angle_period(unit, per_degree):
    phone = swinging_phone(7, amplitude_deg=30)
    rates = {f"Gyroscope {axis} ({unit})": per_degree * row for axis, row in zip("xyz", phone.rates_deg_s, strict=True)}
    result = pendweb.measure({"Time (s)": np.arange(1800) / 60, **rates})
    assert result.small_angle_period_s.value == approx(phone.period_s, rel=200e-6)
    assert math.radians(result.amplitude_deg.value) == approx(phone.amplitude_rad(result.start_s), rel=0.02)


@pytest.mark.parametrize(
    ("axis", "sides_m"), [((0, 0, 1), (0.08, 0.16)), ((1, 0, 0), (0.16, 0.009)), ((0, 1, 0), (0.08, 0.009))]
)
def test_a_phone_swings_as_a_plate_whose_inertia_depends_on_the_axis(axis, sides_m):
    """A box has I = m(a² + b²)/12 about the axis along its third side."""
    setup = Setup(0.4, shape="phone", phone_height_m=0.16, phone_width_m=0.08, swing_axis=axis)
    period_s = Quantity(math.tau * math.sqrt((0.4**2 + math.hypot(*sides_m) ** 2 / 12) / (9.80665 * 0.4)), 1e-5)
    assert measure_gravity(setup, period_s, period_s).g_m_s2.value == approx(9.80665, rel=1e-9)
    assert implied_length(period_s, setup).value == approx(0.4, rel=1e-5)
