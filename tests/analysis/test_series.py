import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from pendweb.analysis.series import Point, fit_length_law, point_of_run
from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing, points_of_timings, timing_scatter
from pendweb.records import Quantity

G_M_S2 = 9.78
LENGTHS_M = np.linspace(0.2, 1.1, 8)
PERIODS_S = math.tau * np.sqrt(LENGTHS_M / G_M_S2)


def law_of(lengths_m, periods_s, errors_s=1e-4, length_error_m=0.0):
    periods = map(Quantity, periods_s, np.broadcast_to(errors_s, len(periods_s)))
    rows = zip(lengths_m, periods, strict=True)
    return fit_length_law([Point(period, period, Quantity(length_m, length_error_m)) for length_m, period in rows])


def codes(law):
    return [caution.code for caution in law.cautions]


def test_ideal_pendulums_give_g_three_ways_and_the_exponent_one_half():
    law = law_of(LENGTHS_M, PERIODS_S)
    assert [law.g_m_s2.value, law.g_with_offset_m_s2.value, law.g_from_intercept_m_s2.value] == approx([G_M_S2] * 3)
    assert (law.exponent.value, law.offset_m.value, codes(law)) == (approx(0.5), approx(0, abs=1e-12), [])


@pytest.mark.parametrize(("missed_m", "code"), [(0.015, "series-too-short"), (-0.015, "series-too-long")])
def test_the_free_offset_removes_an_error_that_all_lengths_share(missed_m, code):
    law = law_of(LENGTHS_M - missed_m, PERIODS_S, length_error_m=0.001)
    assert (law.g_with_offset_m_s2.value, law.offset_m.value) == approx((G_M_S2, missed_m))
    assert code in codes(law)


def test_the_weighted_fit_equals_scipys():
    errors_s = np.linspace(0.002, 0.02, 8)
    periods_s = PERIODS_S + np.random.default_rng(3).normal(0, errors_s / 2)
    values, covariance = curve_fit(
        lambda length_m, g, offset_m: math.tau**2 * (length_m + offset_m) / g,
        *(LENGTHS_M, periods_s**2, (9, 0.01), 2 * periods_s * errors_s),
        absolute_sigma=True,
    )
    law = law_of(LENGTHS_M, periods_s, errors_s)
    ours = law.g_with_offset_m_s2, law.offset_m
    for quantity, value, deviation in zip(ours, values, np.sqrt(np.diag(covariance)), strict=True):
        assert (quantity.value, quantity.uncertainty) == approx((value, deviation), abs=deviation / 100)


@pytest.mark.parametrize("trials", [1, 3])
def test_stopwatch_series_hold_the_truth_within_two_deviations_nine_times_in_ten(trials):
    random, hits = np.random.default_rng(trials), []
    for _ in range(300):
        times_s = 10 * PERIODS_S[:, None] + random.normal(0, 0.15, (8, trials))
        rows = zip(times_s, LENGTHS_M + random.normal(0, 0.001, 8), strict=True)
        timings = [Timing(tuple(times), 10, length_m=length_m) for times, length_m in rows]
        law = fit_length_law(points_of_timings(timings, timing_scatter(timings)))
        truths = (law.g_m_s2, G_M_S2), (law.g_with_offset_m_s2, G_M_S2), (law.exponent, 0.5)
        hits.append([abs(found.value - truth) < 2 * found.uncertainty for found, truth in truths])
    assert np.mean(hits, axis=0) == approx([0.945] * 3, abs=0.045)


def test_one_length_gives_g_but_no_exponent():
    law = law_of([0.2, 0.2], PERIODS_S[[0, 0]])
    assert (law.g_m_s2.value, law.exponent, law.offset_m) == (approx(G_M_S2), None, None)


def test_half_swings_taken_for_whole_ones_are_flagged():
    assert codes(law_of(LENGTHS_M, PERIODS_S / 2)) == ["series-g-far-off", "g-half-period"]


def test_a_rod_enters_with_two_thirds_of_its_length():
    point = point_of_run(Quantity(1.55, 1e-4), None, None, Setup(length_m=0.9, shape="rod"))
    assert point.length_m.value == approx(0.6, rel=1e-3)
