import numpy as np
import pytest
from scipy import optimize, signal

from pendweb.analysis.least_squares import fit_linear, fit_nonlinear

TIME_S = np.linspace(0, 20, 600)
TRUTH = (0.3, 0.05, 4.0, 0.7)
GUESS = (0.2, 0.02, 4.05, 0.2)


def damped_cosine(time_s, amplitude, damping, frequency, phase):
    return amplitude * np.exp(-damping * time_s) * np.cos(frequency * time_s - phase)


def noisy(seed, memory=0.0):
    noise = np.random.default_rng(seed).normal(0, 0.003, len(TIME_S))
    return damped_cosine(TIME_S, *TRUTH) + signal.lfilter([1], [1, -memory], noise)


def fitted(observed, **options):
    return fit_nonlinear(lambda parameters: damped_cosine(TIME_S, *parameters) - observed, GUESS, **options)


@pytest.mark.parametrize("seed", range(3))
def test_parameters_and_covariance_equal_scipys(seed):
    expected, covariance = optimize.curve_fit(damped_cosine, TIME_S, noisy(seed), GUESS, xtol=1e-14, ftol=1e-14)
    fit = fitted(noisy(seed))
    assert fit.converged
    assert np.all(np.abs(fit.parameters - expected) < 0.01 * np.sqrt(np.diag(covariance)))
    assert np.diag(fit.covariance()) == pytest.approx(np.diag(covariance), rel=1e-3)


def test_a_bound_holds_and_the_other_parameters_adapt_as_in_scipy():
    upper = (np.inf, 0.04, np.inf, np.inf)
    expected, _ = optimize.curve_fit(damped_cosine, TIME_S, noisy(0), GUESS, bounds=(-np.inf, upper))
    assert fitted(noisy(0), upper=upper).parameters == pytest.approx(expected, rel=1e-4)


def test_rosenbrocks_valley_is_followed_to_its_end_with_an_analytic_jacobian():
    fit = fit_nonlinear(
        lambda p: np.array([10 * (p[1] - p[0] ** 2), 1 - p[0]]),
        (-1.2, 1),
        jacobian=lambda p: np.array([[-20 * p[0], 10], [-1, 0]]),
    )
    assert fit.converged
    assert fit.parameters == pytest.approx([1, 1])


def test_a_fit_that_runs_out_of_steps_says_so():
    assert not fitted(noisy(0), most_steps=1).converged


def test_residuals_that_are_not_numbers_do_not_converge():
    assert not fitted(np.full(len(TIME_S), np.nan)).converged


@pytest.mark.parametrize("memory", [0, 0.9])
def test_correlated_covariance_matches_the_scatter_over_seeds(memory):
    fits = [fitted(noisy(seed, memory)) for seed in range(150)]
    frequencies = [fit.quantities(fit.correlated_covariance())[2] for fit in fits]
    pulls = [(frequency.value - TRUTH[2]) / frequency.uncertainty for frequency in frequencies]
    assert np.sqrt(np.mean(np.square(pulls))) == pytest.approx(1, abs=0.2)


def test_a_quiet_series_does_not_hide_the_noise_of_another():
    wave = np.cos(4 * TIME_S)
    noise = np.random.default_rng(0).normal(0, [[1.0], [0.01]], (2, len(TIME_S)))
    fit = fit_linear(np.concatenate([wave, 0 * wave])[:, None], noise.ravel())
    assert fit.correlated_covariance(series=2)[0, 0] == pytest.approx(1 / (wave @ wave), rel=0.3)


def test_a_weighted_line_equals_numpys():
    x, y, uncertainties = np.array([[1, 2, 3, 5], [2.1, 3.9, 6.3, 9.7], [0.1, 0.1, 0.3, 0.2]])
    expected, covariance = np.polyfit(x, y, 1, w=1 / uncertainties, cov="unscaled")
    fit = fit_linear(np.column_stack([x, np.ones(4)]), y, uncertainties)
    assert fit.parameters == pytest.approx(expected)
    assert fit.unit_covariance() == pytest.approx(covariance)
