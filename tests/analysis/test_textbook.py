import math

import numpy as np
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.optimize import curve_fit

from pendweb.analysis.textbook import fit_damped_cosine, phase_drift, quality_factor, with_predicted_period
from pendweb.records import Quantity

# The third experiment of the SimuFísica paper: 31.2 cm from 6.3°, for 150 s.
G, LENGTH_M, DAMPING_PER_S = 9.7821671, 0.312, 0.005
SMALL_ANGLE_S = 2 * math.pi * math.sqrt(LENGTH_M / G)
TIME_S = np.arange(0, 150, 1 / 30)
SOLUTION = solve_ivp(
    lambda _, state: (state[1], -G / LENGTH_M * math.sin(state[0]) - 2 * DAMPING_PER_S * state[1]),
    (0, 150),
    (math.radians(6.3), 0),
    "DOP853",
    TIME_S,
    events=lambda _, state: state[0],
    rtol=1e-9,
    atol=1e-11,
)
ANGLE_RAD = SOLUTION.y[0]
MEAN_S = 2 * np.diff(SOLUTION.t_events[0]).mean()


def test_the_fit_is_scipys_to_a_hundredth_of_a_deviation():
    noisy = ANGLE_RAD + np.random.default_rng(1).normal(0, 0.002, len(TIME_S))
    ours = fit_damped_cosine(TIME_S, noisy, MEAN_S, 0.004)
    theirs, covariance = curve_fit(
        lambda t, size, damping, omega, phase: size * np.exp(-damping * t) * np.cos(omega * t - phase),
        TIME_S,
        noisy,
        (0.1, 0.005, 2 * math.pi / MEAN_S, 0),
    )
    found = [ours.amplitude.value, ours.damping_per_s.value, ours.omega_rad_s.value, ours.phase_rad.value]
    found[3] = math.remainder(found[3], 2 * math.pi)
    assert np.all(np.abs(found - theirs) < 0.01 * np.sqrt(np.diag(covariance)))


def test_the_amplitude_costs_a_third_of_a_radian_and_a_millimetre_costs_more_than_one():
    drift = phase_drift(150, MEAN_S, SMALL_ANGLE_S, 2 * math.pi * math.sqrt((LENGTH_M - 0.001) / G))
    assert drift.from_amplitude_rad == approx(0.33, abs=0.02)
    assert drift.from_length_rad == approx(1.35, abs=0.01)


def test_the_predicted_curve_starts_in_step_and_ends_ahead_by_the_drift():
    fitted = fit_damped_cosine(TIME_S, ANGLE_RAD, MEAN_S, DAMPING_PER_S)
    error_rad = with_predicted_period(fitted, Quantity(SMALL_ANGLE_S, 0), TIME_S, ANGLE_RAD).at(TIME_S) - ANGLE_RAD
    lag_rad = phase_drift(150, MEAN_S, SMALL_ANGLE_S, SMALL_ANGLE_S).total_rad
    assert np.abs(error_rad[:35]).max() < 0.01 * ANGLE_RAD[0]
    assert np.abs(error_rad[-35:]).max() == approx(lag_rad * np.abs(ANGLE_RAD[-35:]).max(), rel=0.03)


def test_q_is_omega_over_twice_the_damping_and_unknown_without_damping():
    assert quality_factor(2 * math.pi / 5, Quantity(0.005, 0.0001)).value == approx(500)
    assert quality_factor(1, Quantity(0.001, 0.001)) is None
