import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.monte_carlo import Uncertainties, draw_errors, monte_carlo
from pendweb.records import Refusal
from pendweb.slices import finish
from tests.analysis.ensembles import BARS, CHAOTIC, GENTLE, MEASURED, coverage, fresh_angles, looped_angles

TIME_S = np.linspace(0, 2, 41)


def forecast(uncertainties=MEASURED, start=CHAOTIC, runs=100, seed=0, time_s=TIME_S):
    return finish(monte_carlo(BARS, uncertainties, start, time_s, runs, seed))


def test_the_bands_hold_their_share_of_fresh_runs():
    fresh = fresh_angles(TIME_S, 1500, seed=7)
    forecasts = [forecast(runs=400, seed=seed) for seed in range(4)]
    assert np.mean([coverage(each, fresh, 95) for each in forecasts]) == approx(0.95, abs=0.02)
    assert np.mean([coverage(each, fresh, 68) for each in forecasts]) == approx(0.68, abs=0.03)


def test_the_median_is_that_of_scipys_runs_of_the_same_draws():
    time_s = TIME_S[:21]
    angles = looped_angles(CHAOTIC, draw_errors(41, seed=0), time_s, tolerance=1e-9)
    assert forecast(runs=41, time_s=time_s).angle2_rad.median == approx(np.median(angles[:, 1], axis=1), abs=1e-5)


def test_the_bands_start_as_wide_as_a_normal_distribution():
    band = forecast(runs=20_000, time_s=np.array([0, 0.01])).angle1_rad
    widths = band.high68[0] - band.low68[0], band.high95[0] - band.low95[0]
    assert widths == approx(2 * MEASURED.angle1_rad * np.array([0.9945, 1.96]), rel=0.03)


def test_a_seed_repeats_its_forecast_and_another_seed_does_not():
    first, again, other = (forecast(start=GENTLE, seed=seed).tip_x_m.high95 for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_uncertainty_that_dwarfs_the_others_is_named_first():
    shares = forecast(replace(MEASURED, lower_length_m=0.02), GENTLE).shares
    assert next(iter(shares)) == "lower_length_m"
    assert shares["lower_length_m"] > 0.9
    assert sum(shares.values()) == approx(1)


def test_a_chaotic_start_cannot_be_forecast_for_long_and_a_gentle_one_can():
    assert 0.5 < forecast().useful_until_s < 1.5
    assert forecast(start=GENTLE).useful_until_s is None


def test_without_uncertainty_every_run_is_the_same():
    result = forecast(Uncertainties(), GENTLE)
    assert result.angle2_rad.low95 == approx(result.angle2_rad.high95, abs=1e-12)
    assert result.shares == {}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"runs": 20_001}, "runs-out-of-range"),
        ({"runs": 3}, "runs-out-of-range"),
        ({"uncertainties": Uncertainties(angle1_rad=-0.1)}, "negative-uncertainty"),
        ({"uncertainties": Uncertainties(angle1_rad=math.nan)}, "negative-uncertainty"),
        ({"uncertainties": Uncertainties(upper_mass_kg=0.05)}, "uncertainty-too-large"),
    ],
)
def test_an_impossible_ensemble_is_refused(change, code):
    with pytest.raises(Refusal, match=code):
        forecast(**change)
