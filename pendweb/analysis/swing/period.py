"""The mean period of a swing, and how well it is known."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.clock import ClockSteps
from pendweb.analysis.swing.cycles import CycleResiduals
from pendweb.analysis.swing.motion import Motion
from pendweb.analysis.swing.waveform import MOTION_PRIORS, Waveform
from pendweb.records import Floats, Quantity

# A phase that walks at random ends up this many times further off than it seems to stray from its best parabola.
WANDER_TO_END_ERROR = 3.0
# Most of a tracker's bias is the same on the way out and back. This share of it passes for a change of phase.
LAG_IN_BIASES = 0.15
# Errors of time are largest where the bob is fastest, and those points weigh most: ⟨sin⁴⟩ / ⟨sin²⟩².
JITTER_WEIGHT = 1.5
# Averaging over each swing leaves an error of about this share of the period, which shows when there is no noise.
MODEL_ACCURACY = 1e-6


@dataclass(frozen=True, eq=False)
class PeriodFit:
    period_s: Quantity
    covariance: Floats  # of the motion's parameters
    jitter_s: float  # the part of the uncertainty that uneven frame times cause
    wander_rad: float
    step: float  # the share by which the period changes at one moment

    def since(self, start_s: float, swing: Waveform, cycles: CycleResiduals) -> "PeriodFit":
        """Of the later swings alone."""
        (first_s, end_s), whole = swing.samples.span_s, self.period_s
        fitted, fitted_whole = (
            swing.motion.quantity(partial(Motion.mean_period_s, start_s=since_s, end_s=end_s), self.covariance)
            for since_s in (start_s, first_s)
        )
        late = cycles.time_s >= start_s
        gain = fit_linear(np.vander(math.tau * cycles.count[late], 2), cycles.lead_rad[late], 1 / cycles.sizes[late])
        widening = max(fitted.uncertainty / fitted_whole.uncertainty, (end_s - first_s) / (end_s - start_s))
        period_s = Quantity(fitted.value * (1 - float(gain.parameters[0])), widening * whole.uncertainty)
        return replace(self, period_s=period_s, jitter_s=widening * self.jitter_s)

    def between_turns(self, swing: Waveform) -> "PeriodFit":
        """For what slides: a spring keeps the same time between its turning points at every amplitude."""
        period_s = swing.motion.mean_period_between_turns_s(*swing.samples.span_s)
        return replace(self, period_s=Quantity(period_s, self.period_s.uncertainty))


def measure_period(
    swing: Waveform, fit: Fit, cycles: CycleResiduals, bias_px: float, steps: ClockSteps | None
) -> PeriodFit:
    start_s, end_s = swing.samples.span_s
    covariance = fit.correlated_covariance(len(swing.residuals), MOTION_PRIORS) * swing.noise_allowance**2
    fitted = swing.motion.quantity(lambda motion: motion.mean_period_s(start_s, end_s), covariance)
    wander_rad, step = cycles.wander_rad(), cycles.period_step()
    end_error_rad = math.hypot(WANDER_TO_END_ERROR * wander_rad, LAG_IN_BIASES * bias_px / swing.size)
    unsteady = end_error_rad / (math.tau * (end_s - start_s) / fitted.value)
    jitter_share = _jitter_share(swing)
    noise_s = fitted.uncertainty / math.sqrt(1 - jitter_share * (1 - 1 / JITTER_WEIGHT))
    pace_s = fitted.value * steps.pace_uncertainty if steps else 0.0
    uncertainty_s = math.hypot(noise_s, pace_s, fitted.value * math.hypot(unsteady, MODEL_ACCURACY))
    jitter_s = math.hypot(noise_s * math.sqrt(jitter_share), pace_s)
    return PeriodFit(Quantity(fitted.value, uncertainty_s), covariance, jitter_s, wander_rad, step)


def _jitter_share(swing: Waveform) -> float:
    """The share of the period's variance due to frame times: errors that grow with the bob's speed."""
    amplitude_rad, phase_rad = swing.amplitude_and_phase
    speed_squared = (amplitude_rad / swing.motion.amplitude_rad * np.sin(phase_rad)) ** 2
    design = np.column_stack([np.ones_like(speed_squared), speed_squared])
    steady, by_speed = np.maximum(fit_linear(design, swing.residuals[0] ** 2).parameters, 0)
    jitter = by_speed * np.sum(speed_squared**2)
    return float(jitter / ((jitter + steady * np.sum(speed_squared)) or 1))
