import math

import pytest

from pendweb.analysis.gravity import measure_gravity
from pendweb.analysis.plausibility import cautions_about, cautions_about_period
from pendweb.analysis.series import fit_length_law
from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing, points_of_timings
from pendweb.records import Quantity
from pendweb.words import explain


def period_s(length_m):
    return math.tau * math.sqrt(length_m / 9.81)


def codes(cautions):
    assert all(map(explain, cautions))
    return [caution.code for caution in cautions]


@pytest.mark.parametrize(
    ("stretch", "apparatus", "causes"),
    [
        (1 / 2, {}, ["g-half-period", "g-frame-rate"]),
        (1000, {}, ["period-milliseconds"]),
        (30 / 25, {}, ["g-frame-rate"]),
        (2, {}, ["g-slow-motion", "g-double-period"]),
        (1, {"bob_mass_kg": 0.00005, "bob_diameter_m": 0.02}, ["g-mass-unit"]),
        (1, {"bob_mass_kg": 0.00005, "string_mass_kg": 0.0005}, ["g-mass-unit"]),
    ],
)
def test_the_likeliest_cause_of_a_far_off_g_comes_first(stretch, apparatus, causes):
    setup, period = Setup(length_m=0.5, **apparatus), Quantity(stretch * period_s(0.5), 1e-4)
    assert codes(cautions_about(measure_gravity(setup, period, period).g_m_s2, setup)) == ["g-far-off", *causes]


def test_a_mass_in_the_wrong_unit_is_doubted_even_where_g_does_not_show_it():
    assert codes(cautions_about(Quantity(9.81, 0.02), Setup(length_m=0.5, bob_mass_kg=0.00005))) == ["g-mass-unit"]


@pytest.mark.parametrize(
    ("length_m", "cause"),
    [(36_000, "period-milliseconds"), (32, "period-slow-motion"), (0.0005, "period-too-fast"), (0.05, ""), (8, "")],
)
def test_a_period_without_a_length_is_judged_by_the_length_that_it_implies(length_m, cause):
    doubts = cautions_about_period(Quantity(period_s(length_m), 1e-4), Setup())
    assert codes(doubts) == (["period-implausible", cause] if cause else [])


@pytest.mark.parametrize(
    ("true_swings", "expected"),
    [
        (10, []),
        (10.23, ["series-g-far-off"]),
        (9, ["series-g-far-off", "g-miscounted"]),
        (5, ["series-g-far-off", "g-half-period"]),
    ],
)
def test_a_series_gets_the_same_check(true_swings, expected):
    timings = [Timing((true_swings * period_s(m),), 10, length_m=m) for m in (0.2, 0.35, 0.5, 0.65, 0.8, 1)]
    assert codes(fit_length_law(points_of_timings(timings, 0.03), 10).cautions) == expected
