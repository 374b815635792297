"""Reasons to distrust a measured swing."""

import math
from collections.abc import Iterator

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.cycles import Readings
from pendweb.analysis.swing.geometry import Geometry
from pendweb.analysis.swing.results import Health
from pendweb.analysis.swing.samples import flattening_px
from pendweb.analysis.swing.stretches import stretch_of
from pendweb.analysis.swing.timing import Timing
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Caution, Quantity, Track

FEW_SWINGS = 4.0
# Shares of the amplitude.
LARGE_RESIDUAL = 0.1
LARGE_MISFIT = 0.03
WIDE_ELLIPSE = 0.04
NOTABLE_GROWTH = 0.06
# Shares of the period. A thousandth is 0.2 % of g, where a good tape measure stops being the limit.
NOTABLE_UNCERTAINTY = 1e-3
NOTABLE_CORRECTION_DOUBT = 1.5e-3
NOTABLE_STEP = 2e-3
LARGE_CREEP = 5e-3
LOW_TRACKED_SHARE = 0.6
OFF_SQUARE_RAD = math.radians(22)
# Nobody films a swing as narrow as this. It is something that slides, or a pendulum seen from above.
STRAIGHT_PATH_RAD = math.radians(0.6)


def doubts_about_timing(swing: Waveform, timing: Timing, readings: Readings, health: Health) -> Iterator[Caution]:
    swings = stretch_of(swing).swings
    if swings < FEW_SWINGS:
        yield Caution("few-swings", {"swings": swings})
    if health.tracked_share < LOW_TRACKED_SHARE:
        yield Caution("often-unseen", {"percent": 100 * health.tracked_share})
    if health.residual_share_of_amplitude > LARGE_RESIDUAL:
        yield Caution("poor-fit", {"percent": 100 * health.residual_share_of_amplitude})
    if (growth := readings.growth()) > NOTABLE_GROWTH:
        yield Caution("swing-grows", {"percent": 100 * growth})
    if abs(timing.step) > NOTABLE_STEP:
        yield Caution("period-jumps", {"percent": 100 * abs(timing.step)})
    elif timing.wander_rad > 0 and timing.period_s.relative_uncertainty > NOTABLE_UNCERTAINTY:
        yield Caution("period-unsteady")


def doubts_about_shape(geometry: Geometry, period_ratio: Quantity, ellipse_share: float) -> Iterator[Caution]:
    off_square_rad = geometry.least_off_square_rad
    if ellipse_share > WIDE_ELLIPSE:
        yield Caution("elliptical")
    if geometry.misfit_share > LARGE_MISFIT or geometry.creep > LARGE_CREEP:
        yield Caution("not-free")
    elif off_square_rad > OFF_SQUARE_RAD:
        yield Caution("off-square", {"degrees": 5 * round(math.degrees(off_square_rad) / 5)})
    if period_ratio.relative_uncertainty > NOTABLE_CORRECTION_DOUBT:
        yield Caution("amplitude-unsure")


def is_straight(swing: Waveform, track: Track) -> bool:
    """Whether the path curves less than a filmed pendulum's, in a track that is good enough to show it.

    The ends of an arc rise by its half width times half its amplitude.
    """
    along, across = swing.axes @ swing.coefficients @ swing.terms
    parabola = fit_linear(np.vander(along / swing.size, 3), across + swing.errors[1])
    rise_px = parabola.quantities(parabola.correlated_covariance())[0]
    doubt_px = math.hypot(rise_px.uncertainty, flattening_px(track, rise_px.value))
    return max(abs(rise_px.value), doubt_px) < swing.size * STRAIGHT_PATH_RAD / 2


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
