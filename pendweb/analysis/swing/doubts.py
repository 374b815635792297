"""Reasons to distrust a measured swing."""

import math
from collections.abc import Iterator

import numpy as np

from pendweb.analysis.swing.geometry import Geometry
from pendweb.analysis.swing.results import Health
from pendweb.analysis.swing.stretches import stretch_of
from pendweb.analysis.swing.timing import Timing
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Caution, Quantity

FEW_SWINGS = 4.0
# Shares of the amplitude.
LARGE_RESIDUAL = 0.1
LARGE_MISFIT = 0.03
WIDE_ELLIPSE = 0.04
# Shares of the period. A thousandth is 0.2 % of g, where a good tape measure stops being the limit.
NOTABLE_UNCERTAINTY = 1e-3
NOTABLE_STEP = 2e-3
LOW_TRACKED_SHARE = 0.6
OFF_SQUARE_RAD = math.radians(15)
# A catch and a new release take longer than this, so a swing that follows sooner is the same one, disturbed.
NEIGHBOUR_PERIODS = 1.6
# Logarithms of the ratio between a swing and its neighbour. Slow motion slows by two at least.
OTHER_SPEED = math.log(1.7)
OTHER_PERIOD = 0.02
OTHER_SIZE = 0.06


def doubts_about_timing(swing: Waveform, timing: Timing, health: Health) -> Iterator[Caution]:
    swings = stretch_of(swing).swings
    if swings < FEW_SWINGS:
        yield Caution("few-swings", {"swings": swings})
    if health.tracked_share < LOW_TRACKED_SHARE:
        yield Caution("often-unseen", {"percent": 100 * health.tracked_share})
    if health.residual_share_of_amplitude > LARGE_RESIDUAL:
        yield Caution("poor-fit", {"percent": 100 * health.residual_share_of_amplitude})
    if abs(timing.step) > NOTABLE_STEP:
        yield Caution("period-jumps", {"percent": 100 * abs(timing.step)})
    elif timing.wander_rad > 0 and timing.period_s.relative_uncertainty > NOTABLE_UNCERTAINTY:
        yield Caution("period-unsteady")


def doubts_about_shape(geometry: Geometry, period_ratio: Quantity, ellipse_share: float) -> Iterator[Caution]:
    off_square_rad = geometry.least_off_square_rad
    if ellipse_share > WIDE_ELLIPSE:
        yield Caution("elliptical")
    if geometry.misfit_share > LARGE_MISFIT:
        yield Caution("not-free")
    elif off_square_rad > OFF_SQUARE_RAD:
        yield Caution("off-square", {"degrees": 5 * round(math.degrees(off_square_rad) / 5)})
    if period_ratio.relative_uncertainty > NOTABLE_UNCERTAINTY:
        yield Caution("amplitude-unsure")


def doubts_about_neighbours(swings: list[Waveform], choice: int) -> Iterator[Caution]:
    """What ended the swing or began it, when another one borders on it."""
    pairs = [(swings[first], swings[first + 1]) for first in (choice - 1, choice) if 0 <= first < len(swings) - 1]
    yield from {caution.code: caution for pair in pairs if (caution := _disturbance(*pair))}.values()


def ellipse_share(swing: Waveform) -> float:
    """How wide the path opens, beside its length: the motion across it that is a quarter swing out of step.

    An ellipse turns and may open and close, so this is the root mean square over the swings, less the noise.
    """
    if len(swing.errors) < 2:
        return 0.0
    amplitude_rad, phase_rad = swing.progress
    wave = amplitude_rad / swing.motion.amplitude_rad * np.sin(phase_rad)
    block = np.floor((phase_rad - phase_rad[0]) / math.tau).astype(np.intp)
    opening, weight = np.bincount(block, swing.errors[1] * wave), np.bincount(block, wave**2)
    return math.sqrt(max(float(opening[1:] @ opening[:-1]), 0) / float(weight[1:] @ weight[:-1] or 1)) / swing.size


def _disturbance(earlier: Waveform, later: Waveform) -> Caution | None:
    end_s, start_s = earlier.samples.span_s[1], later.samples.span_s[0]
    before, after = earlier.motion.started_at(end_s), later.motion.started_at(start_s)
    if start_s - end_s > NEIGHBOUR_PERIODS * max(before.period_s, after.period_s):
        return None
    moment = np.array([start_s])
    slowing = abs(math.log(after.period_s / before.period_s))
    growth = math.log(later.sizes_at(moment)[0] / earlier.sizes_at(moment)[0])
    when = {"time_s": (end_s + start_s) / 2}
    if slowing > OTHER_SPEED:
        return Caution("speed-changes", {"factor": round(math.exp(slowing), 1), **when})
    if growth > OTHER_SIZE:
        return Caution("pushed", when)
    if growth < -OTHER_SIZE:
        return Caution("collided", when)
    if slowing > OTHER_PERIOD:
        return Caution("period-jumps", {"percent": 100 * slowing})
    return Caution("time-jumps", when)
