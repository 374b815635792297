import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.pairs import double_fit
from pendweb.analysis.pairs.comparison import upper_length_m
from pendweb.analysis.pairs.double_fit import fit_double
from pendweb.records import AnglePair, Refusal
from pendweb.slices import finish
from tests.pair_scenes import BARS, measured, rig_of, true_mode_periods_s

GENTLE = replace(BARS, start_rad=(0.4, -0.3))


def fitted(*trials):
    return finish(fit_double(trials))


def refusal_of(*trials):
    with pytest.raises(Refusal) as refused:
        fitted(*trials)
    return refused.value.code


@pytest.mark.parametrize("motion", [BARS, GENTLE], ids=["chaotic", "gentle"])
def test_the_fit_finds_the_bodies_and_the_friction_from_no_prior_values(motion):
    fit = fitted(measured(motion))
    assert fit.cautions == ()
    assert math.degrees(fit.fitted.rms_rad) == approx(0.1, rel=0.15)
    assert fit.fitted.balance.mode_periods_s() == approx(true_mode_periods_s(), rel=2e-3)
    assert upper_length_m(fit.fitted.balance, 9.81) == approx(0.3, rel=5e-3)
    pivot = fit.quantity(lambda balance: balance.pivot.viscous_n_m_s)
    assert pivot.value == approx(1e-3 / rig_of().pendulum.balance.upper_inertia, abs=4 * pivot.uncertainty)


def test_the_stated_uncertainty_is_about_the_scatter_of_repeated_fits():
    fits = [fitted(measured(duration_s=4, rate_hz=30, noise_deg=0.5, seed=seed)) for seed in range(6)]
    periods = [fit.quantity(lambda balance: balance.mode_periods_s()[0]) for fit in fits]
    deviations = [(period.value - true_mode_periods_s()[0]) / period.uncertainty for period in periods]
    assert 0.3 < np.sqrt(np.mean(np.square(deviations))) < 2


def test_friction_explains_the_deviation_only_where_there_is_some():
    assert fitted(measured(duration_s=5)).share_explained_by_friction > 0.9
    assert fitted(measured(replace(BARS, friction_n_m_s=(0, 0)), duration_s=5)).share_explained_by_friction < 0.1


def test_every_piece_lasts_a_second_and_none_holds_the_hand():
    pieces = fitted(measured(replace(BARS, held_s=2), duration_s=7)).pieces
    assert np.ptp(pieces.offset_s, axis=1).min() >= 0.97  # less what thinning takes off the end
    assert (pieces.middle_s + pieces.offset_s[:, 0]).min() > 1.9


def test_gaps_and_a_tilted_camera_do_not_move_the_periods():
    pair = measured()
    lost = np.random.default_rng(1).random(len(pair.time_s)) < 0.1
    lost[200:230] = True
    fit = fitted(AnglePair(pair.time_s, pair.angle1_rad + 0.05, np.where(lost, np.nan, pair.angle2_rad + 0.05)))
    assert fit.fitted.zero_rad == approx([0.05, 0.05], abs=2e-3)
    assert fit.fitted.balance.mode_periods_s() == approx(true_mode_periods_s(), rel=2e-3)


def test_a_fit_that_runs_out_of_steps_says_that_it_did_not_converge(monkeypatch):
    monkeypatch.setattr(double_fit, "MOST_STEPS", 1)
    assert "double-not-converged" in [caution.code for caution in fitted(measured(duration_s=5)).cautions]


@pytest.mark.parametrize("second", [1, 0], ids=["both links as one", "one link at rest"])
def test_a_simple_pendulum_is_refused_as_one(second):
    time_s = np.arange(0, 8, 0.02)
    swing, noise = 0.5 * np.cos(5 * time_s), np.random.default_rng(0).normal(0, 0.002, (2, len(time_s)))
    assert refusal_of(AnglePair(time_s, swing + noise[0], second * swing + noise[1])) == "double-is-simple"


def test_angles_that_no_pendulum_makes_are_refused():
    time_s, random = np.arange(0, 10, 0.02), np.random.default_rng(0)
    wanders = [np.convolve(random.normal(0, 0.2, len(time_s)), np.hanning(30), "same") for _ in range(2)]
    assert refusal_of(AnglePair(time_s, *wanders)) in ("double-law-fails", "double-too-short")


def test_too_little_motion_is_refused_with_its_cause():
    assert refusal_of(measured(duration_s=0.1)) == "pair-too-short"
    assert refusal_of(measured(replace(BARS, start_rad=(0, 0)), noise_deg=0)) == "pair-not-moving"
    assert refusal_of(measured(replace(BARS, start_rad=(0, 0)))) == "pair-not-moving"
