import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.analysis.gravity import (
    body_factors,
    discrepancy,
    implied_length,
    local_gravity,
    measure_gravity,
    predicted_period,
)
from pendweb.analysis.plausibility import cautions_about
from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import PeriodBudget
from pendweb.records import Quantity, Refusal
from pendweb.words import explain

STEEL = Setup(length_m=1, bob_diameter_m=0.025, bob_mass_kg=0.064, string_mass_kg=0.0002)
WOOD = Setup(length_m=0.5, bob_diameter_m=0.04, bob_mass_kg=0.02346, string_mass_kg=0.0001)


def ideal_period_s(length_m):
    return 2 * math.pi * math.sqrt(length_m / 9.80665)


def g_from(period_s, setup):
    return measure_gravity(setup, Quantity(period_s, 1e-5), Quantity(period_s, 1e-5)).g_m_s2


@pytest.mark.parametrize(("setup", "expected_ppm"), [(STEEL, (31, -260, 77, 81)), (WOOD, (320, -355, 860, 683))])
def test_size_string_buoyancy_and_carried_air_lengthen_the_period_as_tabulated(setup, expected_ppm):
    factors = body_factors(setup, setup.length_m, ideal_period_s(setup.length_m))
    assert [1e6 * (math.sqrt(factor) - 1) for factor in factors.values()] == approx(expected_ppm, abs=2)


def test_a_ten_degree_swing_makes_the_naive_g_low_by_twice_1907_ppm():
    small_s = ideal_period_s(1)
    gravity = measure_gravity(Setup(length_m=1), Quantity(1.001907 * small_s, 0), Quantity(small_s, 0))
    assert gravity.naive_m_s2 / 9.80665 - 1 == approx(-2 * 1907e-6, rel=0.01)
    assert gravity.g_m_s2.value == approx(9.80665)


def test_a_rod_swings_like_two_thirds_of_its_length():
    assert g_from(ideal_period_s(0.6), Setup(length_m=0.9, shape="rod")).value == approx(9.80665)


def test_a_millimetre_in_half_a_metre_is_a_fifth_of_a_percent_and_dominates():
    period = Quantity(1.4, 0)
    gravity = measure_gravity(Setup(length_m=0.5), period, period, PeriodBudget(1.4e-5, 7e-5, timing_s=0))
    assert gravity.relative_uncertainties == approx({"length": 0.002, "fit": 2e-5, "amplitude": 1e-4, "timing": 4e-5})
    assert gravity.g_m_s2.relative_uncertainty == approx(0.002003, rel=1e-4)
    assert gravity.largest_source == "length"


def test_without_an_amplitude_g_is_uncorrected_and_its_uncertainty_covers_a_usual_swing():
    gravity = measure_gravity(Setup(length_m=1), Quantity(1.001907 * ideal_period_s(1), 1e-5), None)
    assert gravity.factors == {}
    assert gravity.g_m_s2.value < 9.80665 < gravity.g_m_s2.value + gravity.g_m_s2.uncertainty
    assert gravity.largest_source == "amplitude"


def test_local_gravity_and_the_predicted_period_are_the_papers():
    setup = Setup(length_m=0.458, latitude_rad=math.radians(-10.88))
    assert local_gravity(setup).value == approx(9.7821671, abs=1e-6)
    assert local_gravity(replace(setup, height_m=1000)).value == approx(9.7821671 - 0.003086, abs=1e-6)
    assert predicted_period(setup).value == approx(1.3595, abs=1e-4)


def test_a_comparison_counts_both_uncertainties():
    comparison = discrepancy(Quantity(9.9, 0.03), Quantity(9.8, 0.04))
    assert (comparison.share, comparison.deviations) == approx((0.1 / 9.8, 2))


@given(st.floats(0.2, 20), st.sampled_from([STEEL, WOOD, Setup(shape="rod")]))
def test_the_implied_length_undoes_the_predicted_period(length_m, apparatus):
    period = predicted_period(replace(apparatus, length_m=length_m))
    assert implied_length(period, replace(apparatus, length_m=None)).value == approx(length_m, rel=1e-4)


@pytest.mark.parametrize(
    ("setup", "period_s", "cause", "words"),
    [
        (Setup(length_m=50), ideal_period_s(0.5), "g-wrong-unit", "50 cm"),
        (Setup(length_m=0.005), ideal_period_s(0.5), "g-wrong-unit", "50 cm"),
        (Setup(length_m=0.2), ideal_period_s(0.508), "g-inches", "inch"),
        (Setup(length_m=0.5), 4 * ideal_period_s(0.5), "g-slow-motion", "4 times"),
        (Setup(length_m=0.5, slowed=4), 2 * ideal_period_s(0.5), "g-slow-motion", "8 times"),
        (Setup(length_m=0.5, slowed=4), ideal_period_s(0.5) / 4, "g-not-slowed", "normal speed"),
        (Setup(length_m=0.9), ideal_period_s(0.6), "g-rod", "rod"),
        (Setup(length_m=0.45), ideal_period_s(0.6), "g-rod", "whole length"),
        (Setup(length_m=0.5, shape="rod"), ideal_period_s(0.5), "g-not-a-rod", "shape"),
        (Setup(length_m=0.48), ideal_period_s(0.5), "g-length-too-short", "2.0 cm"),
        (Setup(length_m=0.52), ideal_period_s(0.5), "g-length-too-long", "2.0 cm"),
        (Setup(length_m=1.6), ideal_period_s(0.5), "g-unexplained", "Check"),
    ],
)
def test_a_far_off_g_names_its_cause(setup, period_s, cause, words):
    doubts = {doubt.code: explain(doubt) for doubt in cautions_about(g_from(period_s, setup), setup)}
    assert "g-far-off" in doubts
    assert words in doubts[cause]


@pytest.mark.parametrize("setup", [Setup(length_m=0.503), Setup(length_m=0.52, length_uncertainty_m=0.02)])
def test_a_g_that_is_close_or_within_its_uncertainty_raises_no_doubt(setup):
    assert cautions_about(g_from(ideal_period_s(0.5), setup), setup) == ()


@pytest.mark.parametrize(
    "fields",
    [
        {"length_m": 0},
        {"length_m": math.nan},
        {"length_m": "1"},
        {"length_m": True},
        {"length_uncertainty_m": -1},
        {"shape": "cube"},
        {"latitude_rad": 45},
        {"length_m": 0.1, "bob_diameter_m": 0.3},
    ],
)
def test_an_impossible_set_up_is_refused(fields):
    with pytest.raises(Refusal):
        Setup(**fields)
