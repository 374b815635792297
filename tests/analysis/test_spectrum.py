import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit
from scipy.signal import lombscargle

from pendweb.analysis.spectrum import PEAK_FOOT_SHARE, measure_spectrum, periodograms, window
from pendweb.records import Quantity

PERIOD_S = 1.363


def uneven_times(rng, duration_s=60):
    """Thirty frames a second, then fifteen as the light dims, with jitter and a fifth of the frames lost."""
    time_s = np.concatenate([np.arange(0, duration_s / 2, 1 / 30), np.arange(duration_s / 2, duration_s, 1 / 15)])
    time_s += rng.uniform(0, 0.01, len(time_s))
    return time_s[rng.random(len(time_s)) > 0.2]


def swing(time_s):
    return 0.2 * np.exp(-0.005 * time_s) * np.cos(2 * np.pi * time_s / PERIOD_S + 1)


def test_the_spectrum_of_uneven_frames_is_scipys_lomb_scargle():
    rng = np.random.default_rng(1)
    time_s = uneven_times(rng)
    values = swing(time_s) + rng.normal(0, 0.02, len(time_s))
    frequency_hz, [amplitude] = periodograms(time_s, (values,), 3)
    weights = window(time_s)
    power = lombscargle(time_s, values - weights @ values, 2 * np.pi * frequency_hz, weights=weights)
    assert amplitude == approx(np.sqrt(4 * power / len(time_s)), abs=1e-6)


def test_the_gaussian_is_scipys_to_a_hundredth_of_a_deviation():
    rng = np.random.default_rng(2)
    time_s = uneven_times(rng)
    values = swing(time_s) + rng.normal(0, 0.005, len(time_s))
    spectrum = measure_spectrum(time_s, values, swing(time_s), Quantity(PERIOD_S, 0))
    high = np.flatnonzero(spectrum.amplitude >= PEAK_FOOT_SHARE * spectrum.amplitude.max())
    peak = slice(high[0] - 1, high[-1] + 2)
    (_, centre_hz, _), covariance = curve_fit(
        lambda f, height, centre, width: height * np.exp(-((f - centre) ** 2) / (2 * width**2)),
        spectrum.frequency_hz[peak],
        spectrum.amplitude[peak],
        (0.2, 1 / PERIOD_S, 0.02),
    )
    assert spectrum.peak_hz.value == approx(centre_hz, abs=0.01 * np.sqrt(covariance[1, 1]))


@pytest.mark.parametrize("frames_alike", [1, 8])
def test_the_peaks_uncertainty_matches_its_scatter(frames_alike):
    rng = np.random.default_rng(3)
    time_s = np.arange(0, 30, 1 / 30)
    errors = []
    for _ in range(100):
        noise = np.convolve(rng.normal(0, 0.01, len(time_s)), np.ones(frames_alike), "same")
        period = measure_spectrum(time_s, swing(time_s) + noise, swing(time_s), Quantity(PERIOD_S, 0)).period_s
        errors.append((period.value - PERIOD_S) / period.uncertainty)
    assert 0.75 < np.sqrt(np.mean(np.square(errors))) < 1.25


def test_a_drifting_period_widens_the_uncertainty_to_cover_the_mean():
    time_s = np.arange(0, 60, 1 / 30)
    turns = time_s / PERIOD_S - 0.5 * (1 - np.exp(-0.06 * time_s))
    values = np.exp(-0.03 * time_s) * np.cos(2 * np.pi * turns)
    mean_s = time_s[-1] / turns[-1]
    period = measure_spectrum(time_s, values, values, Quantity(mean_s, 0)).period_s
    assert 1e-4 < abs(period.value - mean_s) < 1.1 * period.uncertainty


def test_two_swings_of_five_frames_each_still_give_their_period():
    time_s = np.linspace(0, 2 * PERIOD_S, 11)
    spectrum = measure_spectrum(time_s, swing(time_s), swing(time_s), Quantity(PERIOD_S, 0.001))
    assert spectrum.period_s.value == approx(PERIOD_S, abs=2 * spectrum.period_s.uncertainty)


def test_a_harmonic_of_a_thousandth_shows_though_frames_are_lost():
    time_s = np.delete(np.arange(0, 60, 1 / 30), [700, 820, 1100])
    values = np.cos(2 * np.pi * time_s / PERIOD_S) + 1e-3 * np.cos(6 * np.pi * time_s / PERIOD_S)
    frequency_hz, [amplitude] = periodograms(time_s, (values,), 3)
    beyond = frequency_hz > 2 / PERIOD_S
    assert frequency_hz[beyond][np.argmax(amplitude[beyond])] == approx(3 / PERIOD_S, abs=0.01)
    assert amplitude[beyond].max() == approx(1e-3, rel=0.3)
