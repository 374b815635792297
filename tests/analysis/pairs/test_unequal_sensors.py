import numpy as np
from pytest import approx

from pendweb.analysis.pairs.modes import measure_coupled
from pendweb.records import AnglePair


def test_unequal_sensors_create_no_energy():
    time_s = np.arange(800) / 20
    slow, fast = (0.05 * np.cos(2 * np.pi * time_s / period_s) for period_s in (1.6, 1.47))
    noise = np.random.default_rng(0).normal(0, 1e-4, (2, 800))
    swing = measure_coupled([AnglePair(time_s, slow + fast + noise[0], 0.6 * (slow - fast) + noise[1])])
    first, second = np.abs(swing.waves(time_s)) ** 2
    assert swing.sensor_ratio == approx(1 / 0.6, rel=0.01)
    assert first + swing.sensor_ratio**2 * second == approx(0.01, rel=0.02)
