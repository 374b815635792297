"""From the mean period to the small-angle period, with its budget."""

import math
from dataclasses import dataclass

from pendweb.analysis.swing.doubts import doubts_about_shape, ellipse_share
from pendweb.analysis.swing.geometry import Geometry
from pendweb.analysis.swing.results import PeriodBudget
from pendweb.analysis.swing.timing import Timing
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Caution, Quantity


@dataclass(frozen=True)
class Correction:
    amplitude_rad: Quantity
    small_angle_period_s: Quantity
    budget: PeriodBudget
    cautions: tuple[Caution, ...]


def correct_for_amplitude(swing: Waveform, timing: Timing, geometry: Geometry) -> Correction:
    span_s, ellipse = swing.samples.span_s, ellipse_share(swing)
    amplitude_rad = geometry.quantity(lambda motion: motion.amplitude_rad)
    ratio = geometry.quantity(lambda motion: motion.mean_period_s(*span_s) * motion.natural_frequency_rad_s / math.tau)
    period_s = timing.period_s.value / ratio.value
    # A path that is off by some share of the amplitude puts the amplitude's effect in doubt by about twice that.
    oddness = 2 * math.hypot(ellipse, geometry.misfit_share) * (ratio.value - 1)
    noise_s = math.sqrt(timing.period_s.uncertainty**2 - timing.jitter_s**2)
    budget = PeriodBudget(
        fit_s=math.hypot(noise_s / ratio.value, period_s * timing.step / 2),
        amplitude_s=period_s * math.hypot(ratio.relative_uncertainty, oddness, geometry.creep),
        timing_s=timing.jitter_s / ratio.value,
    )
    small_angle_period_s = Quantity(period_s, math.hypot(budget.fit_s, budget.amplitude_s, budget.timing_s))
    cautions = tuple(doubts_about_shape(geometry, ratio, ellipse))
    return Correction(amplitude_rad, small_angle_period_s, budget, cautions)
