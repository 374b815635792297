import functools
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.monte_carlo import Uncertainties
from pendweb.analysis.pairs.comparison import Rig, compare
from pendweb.analysis.pairs.double_fit import fit_double
from pendweb.records import Refusal
from pendweb.slices import finish
from tests.pair_scenes import BARS, measured, rig_of


@functools.cache
def fit_of(*motions):
    return finish(fit_double([measured(motion, 5, seed=seed) for seed, motion in enumerate(motions)]))


def compared(*motions, rig=None, chosen=None):
    return finish(compare(fit_of(*motions), rig, chosen))


def codes(comparison):
    return [caution.code for caution in comparison.cautions()]


def test_the_release_is_found_with_its_time_and_angles():
    (trial,) = compared(BARS).trials
    assert trial.from_rest
    assert trial.released_s == approx(BARS.held_s, abs=0.01)
    assert trial.start[:2] == approx(BARS.start_rad, abs=0.005)


def test_misread_rows_do_not_cut_one_run_into_several_trials():
    pair = measured(duration_s=5)
    pair.angle2_rad[[90, 160, 230]] += 1
    (trial,) = finish(compare(finish(fit_double([pair])), None)).trials
    assert trial.samples.duration_s == approx(4.5, abs=0.05)


def test_a_model_without_friction_strays_when_an_independent_one_does():
    time_s = np.arange(0.5, 5, 0.005)
    apart = BARS.angles_rad(time_s) - replace(BARS, friction_n_m_s=(0, 0)).angles_rad(time_s)
    strays_s = time_s[np.argmax(np.abs(apart).max(axis=0) > math.radians(10))] - BARS.held_s
    comparison = compared(BARS, rig=rig_of(with_friction=False))
    assert comparison.of_rig.strays_at_s == approx(strays_s, abs=0.1)
    assert comparison.leaves_band_at_s < strays_s
    assert comparison.horizon_s == comparison.leaves_band_at_s


def test_the_true_model_holds_for_longer_than_one_without_friction():
    assert compared(BARS, rig=rig_of()).horizon_s > 1.5 * compared(BARS, rig=rig_of(with_friction=False)).horizon_s


def test_a_model_that_never_fails_says_so_and_gives_the_time_compared():
    comparison = compared(replace(BARS, start_rad=(0.4, -0.3)))
    assert comparison.horizon_s == approx(4.5, abs=0.05)
    assert codes(comparison) == ["double-horizon-not-reached"]


def test_like_trials_are_aligned_at_their_release_and_an_unlike_one_is_named():
    alike = [replace(BARS, start_rad=(1.8 + miss, 2.2), held_s=0.5 + 20 * miss) for miss in (0, 0.01, 0.02)]
    motions = (replace(BARS, start_rad=(1.0, 0.5)), *alike)
    comparison = compared(*motions)
    time_s = comparison.repeats.mean.time_s[:60]
    truths = [motion.angles_rad(time_s + motion.held_s) for motion in alike]
    assert comparison.repeats.mean.angles_rad[:, :60] == approx(np.mean(truths, axis=0), abs=0.02)
    assert comparison.repeats.deviation_rad[:, :60] == approx(np.std(truths, axis=0, ddof=1), abs=0.02)
    assert "double-trials-differ" in codes(comparison)
    assert compared(*motions, chosen=0).repeats.start[:2] == approx([1.0, 0.5], abs=0.01)


def test_unnoticed_slow_motion_shows_as_a_wrong_length():
    pair = measured(duration_s=5)
    comparison = finish(compare(finish(fit_double([replace(pair, time_s=2 * pair.time_s)])), rig_of()))
    (caution,) = (caution for caution in comparison.cautions() if caution.code == "double-length-differs")
    assert caution.facts["factor"] == approx(2, rel=0.01)


def test_a_negative_uncertainty_is_refused():
    with pytest.raises(Refusal, match="negative-uncertainty"):
        Rig(rig_of().pendulum, Uncertainties(angle1_rad=-0.01))
