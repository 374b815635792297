import math

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.swing.motion import Motion
from tests.analysis.swing.recordings import TrueSwing

TIME_S = np.linspace(0, 30, 900)


@pytest.mark.parametrize(("degrees", "ratio"), [(10, 1.001907), (60, 1.073182), (90, 1.180341)])
def test_a_wide_swing_is_slower_by_the_tabulated_ratio(degrees, ratio):
    motion = Motion(0, period_s=1.4 * ratio, phase_rad=0, amplitude_rad=math.radians(degrees))
    assert math.tau / motion.natural_frequency_rad_s == approx(1.4, rel=1e-6)


@pytest.mark.parametrize("decays_per_s", [(0.015, 0, 0), (0, 0.03, 0), (0, 0, 0.04), (0.005, 0.01, 0.01)])
@pytest.mark.parametrize("degrees", [8, 70])
def test_the_averaged_motion_follows_scipys_solution_of_the_equation(degrees, decays_per_s):
    motion = Motion(0, 1.5, 0, math.radians(degrees), *decays_per_s)
    friction = motion.friction()
    period_s = math.tau / motion.natural_frequency_rad_s
    truth = TrueSwing(period_s, degrees, 30, friction.damping_per_s, friction.dry_rad_s2, friction.drag_per_rad)
    assert motion.amplitude_and_phase(TIME_S).amplitude_rad[-1] == approx(truth.amplitude_rad(30), rel=0.01)
    assert motion.mean_period_s(0, 30) == approx(truth.mean_period_s(0, 30), rel=5e-5)


def test_the_same_motion_can_be_described_from_a_later_moment():
    motion = Motion(0, 1.5, 0.4, 0.9, 0.005, 0.01, 0.01)
    assert motion.started_at(12).angle_rad(TIME_S) == approx(motion.angle_rad(TIME_S), abs=1e-4)
