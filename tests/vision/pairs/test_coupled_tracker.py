from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.analysis.pairs.modes import measure_coupled
from pendweb.records import Refusal
from pendweb.vision.pairs import CoupledTracker
from tests.lab.measure.rig import frames as simple_frames
from tests.pair_scenes import BEATING, coupled_film, errors_deg, tracked_by

FILMS = {
    "a beat among clutter and shadows": coupled_film(clutter=20, shadow_px=14 + 8j),
    "in phase, through each other's places": coupled_film(replace(BEATING, start_rad=(0.25, 0.25)), apart_px=55),
    "a slow beat, with one bob long at rest": coupled_film(
        replace(BEATING, mode_periods_s=(1.4, 1.35), held_s=1), timing={"duration_s": 13, "rate_hz": 15}
    ),
}


@pytest.mark.parametrize("name", FILMS)
def test_both_bobs_are_followed_and_give_their_modes(name):
    film = FILMS[name]
    found = tracked_by(CoupledTracker(), film.frames())
    errors = errors_deg(found, film.true_angles())[:, film.time_s > film.motion.held_s + 0.5]
    assert np.isfinite(errors).mean(axis=1).min() > 0.95
    assert np.nanmax(errors) < 2
    periods_s = [mode.period_s.value for mode in measure_coupled([found]).modes]
    assert periods_s == approx(film.motion.mode_periods_s[: 1 + (film.motion.start_rad[1] == 0)], rel=2e-3)


def test_two_taps_name_bobs_that_are_too_unlike_to_be_paired_unasked():
    film = coupled_film(timing={"duration_s": 6})

    def with_a_faint_right_half(frame):
        pixels = frame.pixels.copy()
        pixels[:, 160:] = pixels[:, 160:] // 4 + 160
        return replace(frame, pixels=pixels)

    taps = [(place.real, place.imag) for place in film.true_joints_px(0)]
    found = tracked_by(CoupledTracker(taps), map(with_a_faint_right_half, film.frames()))
    assert np.nanmedian(errors_deg(found, film.true_angles()), axis=1).max() < 1


def test_one_pendulum_is_not_taken_for_two():
    with pytest.raises(Refusal, match="coupled-not-found"):
        tracked_by(CoupledTracker(), simple_frames())
