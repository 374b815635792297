"""Swings that are hard to find in a recording, and what a refusal says was seen instead."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.swing import measure_swing
from pendweb.records import Refusal, Signal, Track
from pendweb.words import explain
from tests.analysis.swing.recordings import FRAME_PX, TrueSwing, codes, filmed, hidden, noise

USUAL = TrueSwing()
TIME_S = USUAL.times_s()


def refusal_of(recording):
    with pytest.raises(Refusal) as refusal:
        measure_swing(recording)
    return refusal.value


@pytest.mark.parametrize("roll_deg", [50, 90, 135])
@pytest.mark.parametrize("amplitude_deg", [10, 100])
def test_a_swing_is_timed_in_any_direction_and_never_by_its_rise_and_fall(roll_deg, amplitude_deg):
    truth = TrueSwing(amplitude_deg=amplitude_deg, duration_s=10)
    swing = measure_swing(truth.track(roll_deg=roll_deg, length_px=200))
    assert swing.period_s.value == approx(truth.mean_period_s(swing.start_s, swing.end_s), rel=1e-4)


@pytest.mark.parametrize("direction", [1, 1j])
def test_a_short_straight_path_gives_a_period_and_no_angle(direction):
    path = 300 + 200j + 12 * direction * np.exp(-0.02 * TIME_S) * np.cos(math.tau * TIME_S / 0.8)
    x_px, y_px = np.array([path.real, path.imag]) + noise(len(TIME_S), 0.1)
    swing = measure_swing(Track(TIME_S, x_px, y_px, FRAME_PX, bob_radius_px=8))
    assert swing.period_s.value == approx(0.8, rel=1e-4)
    assert (swing.amplitude_rad, codes(swing)) == (None, {"straight-path"})


def test_three_rows_a_second_are_enough():
    assert measure_swing(TrueSwing(duration_s=40).signal(rate_hz=3)).small_angle_period_s.value == approx(1.4, rel=1e-4)


@pytest.mark.parametrize("damping_per_s", [1.0, 1.4])
def test_a_swing_that_dies_within_three_swings_gives_its_period_and_damping(damping_per_s):
    swing = measure_swing(TrueSwing(amplitude_deg=20, duration_s=15, damping_per_s=damping_per_s).signal())
    assert swing.small_angle_period_s.value == approx(1.4, rel=0.01)
    assert swing.damping_per_s.value == approx(damping_per_s, rel=0.03)


def with_hum(hum):
    time_s = np.arange(1600) / 200
    values = np.cos(math.tau * time_s / 1.42) + hum * np.sin(math.tau * 50 * time_s + 0.3) + noise(1600, 0.02)[0]
    return Signal(time_s, values, "other")


def test_mains_hum_does_not_hide_a_swing():
    assert measure_swing(with_hum(0.6)).period_s.value == approx(1.42, rel=2e-3)


def test_mains_hum_that_drowns_a_swing_does_not_pass_for_it():
    assert refusal_of(with_hum(1.5)).code == "no-free-swing"


def test_a_bob_that_only_passes_through_the_picture_is_timed():
    swing = measure_swing(hidden(USUAL.track(), np.abs(USUAL.angle_rad(TIME_S)) > 0.08))
    assert swing.period_s.value == approx(USUAL.mean_period_s(swing.start_s, swing.end_s), rel=1e-4)
    assert "often-unseen" in codes(swing)


def test_a_steady_drift_costs_neither_end_of_the_swing():
    track = USUAL.track()
    swing = measure_swing(replace(track, x_px=track.x_px + 15 * TIME_S, y_px=track.y_px - 10 * TIME_S))
    assert swing.end_s - swing.start_s > 19.8
    assert swing.period_s.value == approx(USUAL.mean_period_s(0, 20), rel=2e-5)


def test_one_to_two_swings_give_an_honest_period_with_a_warning():
    pulls = []
    for seed, swings in enumerate(np.linspace(1.05, 1.85, 6)):
        time_s = TIME_S[5 * seed : 5 * seed + round(swings * 1.4 * 30)]
        swing = measure_swing(filmed(time_s, USUAL.angle_rad(time_s), seed=seed, noise_px=0.3, memory=0.6))
        pulls.append((swing.period_s.value - USUAL.mean_period_s(0, 5)) / swing.period_s.uncertainty)
        assert swing.period_s.relative_uncertainty < 0.02
        assert "too few to check" in explain(next(each for each in swing.cautions if each.code == "few-swings"))
    assert math.sqrt(np.mean(np.square(pulls))) < 1.6


@pytest.mark.parametrize(("seed", "duration_s"), [(35, 10), (59, 10), (67, 10), (0, 2), (1, 3), (2, 4)])
def test_a_few_chance_swings_of_something_that_wanders_give_no_number(seed, duration_s):
    random, time_s = np.random.default_rng(seed), TIME_S[: 30 * duration_s]
    path = sum(30 * np.exp(2j * np.pi * (random.random() + random.uniform(-0.9, 0.9) * time_s)) for _ in range(7))
    assert explain(refusal_of(Track(time_s, *(noise(len(time_s), 0.1) + np.array([path.real, path.imag])), FRAME_PX)))


@pytest.mark.parametrize(
    ("recording", "code", "words"),
    [
        (TrueSwing(damping_per_s=3.0, amplitude_deg=30, duration_s=8).signal(), "too-few-swings", "dies away too fast"),
        (TrueSwing(duration_s=30).signal(rate_hz=2.2), "no-free-swing", "about 3 points in each swing"),
        (Signal(TIME_S, np.sin(4 * TIME_S + 2 * np.sin(1.3 * TIME_S)), "other"), "no-free-swing", "not as steadily"),
    ],
    ids=["dies", "sparse", "unsteady"],
)
def test_a_refusal_names_what_was_seen(recording, code, words):
    refusal = refusal_of(recording)
    assert refusal.code == code
    assert words in explain(refusal)
