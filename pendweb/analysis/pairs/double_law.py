"""A first estimate of a double pendulum's law, which also tells which way is down.

Divided by A and by C, the equations of `MomentBalance` can be integrated without knowing any acceleration:

    θ₁'' = −(B/A) [(ω₂ cos Δ)' + ω₁ω₂ sin Δ] − (W₁/A) sin(θ₁ − down)
    θ₂'' = −(B/C) [(ω₁ cos Δ)' − ω₁ω₂ sin Δ] − (W₂/C) sin(θ₂ − down)
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pendweb.analysis.calculus import running_integral, running_sum
from pendweb.analysis.pairs.free_motion import MOST_FREE_MISFIT, FreeMotion, find_free_motion
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.records import AnglePair, Floats, Refusal

QUARTER_TURN = math.pi / 2
# Another reading of a table's columns must leave this much less unexplained before it is believed.
CLEARLY_BETTER = 0.3
# Friction, which this law leaves out, causes misfits up to this. Small swings fit any reading as well as that.
MOST_HARMLESS_MISFIT = 0.015


def free_double_motion(recordings: Sequence[PairSamples]) -> FreeMotion:
    """The coefficients of link i are B over its inertia, then its weight over its inertia times cos and sin of down."""
    return find_free_motion(recordings, _terms)


def down_rad(motion: FreeMotion) -> Floats:
    """The angle at which each link would hang."""
    return np.array(np.arctan2(motion.coefficients[:, 2], motion.coefficients[:, 1]))


def quarter_turns_to_down(trials: Sequence[AnglePair]) -> int:
    """0 for angles from straight down, 2 for angles from straight up. 0 as well if the motion cannot tell."""
    try:
        motion = free_double_motion([PairSamples.of(trial) for trial in trials])
    except Refusal:
        return 0
    turns = set(np.round(down_rad(motion) / QUARTER_TURN) % 4)
    return int(turns.pop()) if motion.stretches and len(turns) == 1 else 0


def turned(trial: AnglePair, quarter_turns: int) -> AnglePair:
    zero_rad = quarter_turns * QUARTER_TURN
    return replace(trial, angle1_rad=trial.angle1_rad - zero_rad, angle2_rad=trial.angle2_rad - zero_rad)


def from_the_upper_link(trial: AnglePair) -> AnglePair:
    """Read the second angle as the bend at the elbow, as an encoder there gives it."""
    return replace(trial, angle2_rad=trial.angle1_rad + trial.angle2_rad)


def second_angle_is_the_bend(trials: Sequence[AnglePair]) -> bool:
    return _is_clearly_less(_misfit(map(from_the_upper_link, trials)), than=_misfit(trials))


def fits_clearly_better(reading: Sequence[AnglePair], than: Sequence[AnglePair]) -> bool:
    """Whether or not the second angle is the bend."""
    new, old = (min(_misfit(each), _misfit(map(from_the_upper_link, each))) for each in (reading, than))
    return new < MOST_FREE_MISFIT and _is_clearly_less(new, than=old)


def _is_clearly_less(misfit: float, than: float) -> bool:
    return than > MOST_HARMLESS_MISFIT and misfit < CLEARLY_BETTER * than


def _misfit(trials: Iterable[AnglePair]) -> float:
    try:
        return free_double_motion([PairSamples.of(trial) for trial in trials]).misfit
    except Refusal:
        return math.inf


def _terms(samples: PairSamples) -> Floats:
    time_s, angles = samples.time_s, samples.angles_rad
    turns = np.diff(angles)
    bend = (angles[0, 1:] + angles[0, :-1] - angles[1, 1:] - angles[1, :-1]) / 2
    carried = running_sum(np.cos(bend) * turns[::-1])
    whirled = running_integral(running_sum(np.sin(bend) * turns[0] * turns[1] / np.diff(time_s)), time_s)
    sines, cosines = (running_integral(running_integral(side(angles), time_s), time_s) for side in (np.sin, np.cos))
    return np.stack([-carried - [whirled, -whirled], -sines, cosines], axis=1)
