import math

import numpy as np
import pytest
from pytest import approx

from pendweb.lab.simulate.coupled import CoupledPanel
from tests.lab.simulate.bench import Bench

# With the default spring, 2κ = 2 · 2 N/m · (0.5 m)² / (0.5 kg · 1 m²) = 2 /s².
SLOW_RAD_S, FAST_RAD_S = math.sqrt(9.81), math.sqrt(9.81 + 2)


@pytest.mark.parametrize(("mode", "sign", "rad_s"), [("in-phase", 1, SLOW_RAD_S), ("opposed", -1, FAST_RAD_S)])
def test_each_mode_swings_at_its_own_period(mode, sign, rad_s):
    bench = Bench(CoupledPanel(), "angle1=1")
    bench.press("mode", mode)
    left, right = bench.play(3)["angle-plot"].curves
    assert left.y == approx(np.cos(rad_s * left.x), abs=1e-3)
    assert right.y == approx(sign * np.cos(rad_s * right.x), abs=1e-3)
    assert bench[f"{mode}-period"].value == approx(math.tau / rad_s)
    assert bench[f"mode-{mode}"].pressed


def test_in_half_a_beat_the_energy_passes_to_the_other_pendulum():
    bench, beat_s = Bench(CoupledPanel(), "angle1=2&speed=4"), math.tau / (FAST_RAD_S - SLOW_RAD_S)
    left, right, _, total = bench.play(beat_s / 8)["energy-plot"].curves
    assert (bench["beat-period"].value, bench["coupling"].value) == approx((beat_s, 2 / (2 * 9.81 + 2)))
    assert left.y[-1] < 0.01 * right.y[-1]
    assert total.y == approx(total.y[0], rel=1e-8)


def test_a_method_that_multiplies_the_energy_is_stopped():
    bench = Bench(CoupledPanel(), "method=euler&min-dt=0.1&speed=4").play(1)
    assert "blew up" in bench["status"].text
    assert np.abs(bench["angle-plot"].curves[0].y).max() < 90
