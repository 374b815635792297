"""The page's double pendulum and its uncertainties, and fresh runs to hold against a forecast."""

import math
from dataclasses import astuple

import numpy as np
from scipy.integrate import solve_ivp

from pendweb.analysis.monte_carlo import SOURCES, Uncertainties, perturbed
from pendweb.dynamics.double import DoublePendulum, Link
from pendweb.solvers.dense import sample
from pendweb.solvers.integration import Integration, StepControl, longest_length
from pendweb.solvers.methods import DORMAND_PRINCE

BARS = DoublePendulum(Link.uniform_bar(0.1, 0.25), Link.uniform_bar(0.1, 0.25))
MEASURED = Uncertainties(0.001, 0.001, 0.001, 0.001, math.radians(0.5), math.radians(0.5))
CHAOTIC = (math.radians(120), math.radians(120), 0.0, 0.0)
GENTLE = (math.radians(30), math.radians(30), 0.0, 0.0)


def looped_angles(start, errors, time_s, method="DOP853", tolerance=1e-12):
    """Times × links × runs, by SciPy and one run at a time. The equation gets plain floats, its fastest form."""
    angles = []
    for mass1, mass2, length1, length2, *offsets in (errors.T * astuple(MEASURED)).tolist():
        links = Link.uniform_bar(0.1 + mass1, 0.25 + length1), Link.uniform_bar(0.1 + mass2, 0.25 + length2)
        rates, state = DoublePendulum(*links).balance.rates, np.add(start, [*offsets, 0, 0])
        options = {"method": method, "t_eval": time_s, "rtol": tolerance, "atol": tolerance}
        angles.append(solve_ivp(lambda t, y, f=rates: f(t, y.tolist()), time_s[[0, -1]], state, **options).y[:2])
    return np.transpose(angles)


def fresh_angles(time_s, runs, seed):
    """Times × links × runs, from other random numbers and another method than the forecast's."""
    errors = np.random.RandomState(seed).standard_normal((len(SOURCES), runs))
    ensemble, states = perturbed(BARS, MEASURED, CHAOTIC, errors)
    control = StepControl(epsilon=1e-5)
    return sample(Integration(DORMAND_PRINCE, ensemble.balance.rates, states, control, 0, longest_length), time_s)[
        :, :2
    ]


def coverage(forecast, angles, percent):
    bands = forecast.angle1_rad, forecast.angle2_rad
    edges = ([getattr(band, f"{edge}{percent}") for band in bands] for edge in ("low", "high"))
    low, high = (np.transpose(edge)[..., None] for edge in edges)
    return np.mean((low <= angles) & (angles <= high))
