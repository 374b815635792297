"""Steps of one frame in the phase, which are a fault of the clock and never of the pendulum.

An export at another frame rate drops or repeats a frame now and then, and stamps the rest evenly. A camera that loses
frames under an even clock leaves the very same steps. The file's clock is right on average in the first case and wrong
in the second, and nothing in the film tells which. So each frame is put back in its place, the file's pace is kept,
and the other reading is given beside it.
"""

import math
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.samples import Indices, SwingSamples, median, robust_deviation, runs
from pendweb.analysis.swing.waveform import CLOSELY, Waveform
from pendweb.records import Floats, Signal, Track
from pendweb.slices import Slices

Recorded = TypeVar("Recorded", bound=Track | Signal)

# A place tells the time only while the bob moves at this share of its top speed or more.
LEAST_SPEED_SHARE = 0.45
# A step stands out from the noise by so much. The smallest is one frame of 60 a second, in an export at 24.
STEP_DEVIATIONS = 5.0
LEAST_STEP_FRAMES = 0.3
# Steps are believed when taking them out leaves no more than this share of the residuals' variance.
MOST_VARIANCE_LEFT = 0.7
COUNTS = 3
# In each passage. Frames that often step both ways are jitter, and counting them would add up its mistakes.
MOST_CONTRARY_STEPS = 0.25
# An export holds its frames within about two of their true times, and steps at an even pace.
MOST_EXPORT_LAG_STEPS = 2.5


@dataclass(frozen=True, eq=False)
class ClockSteps:
    time_s: Floats  # of each point, put back in its place
    step_s: float
    count: int  # of the frames that are missing, less those that are repeated
    lost_share: float  # by how much more time passed than the file says, if the frames were lost
    pace_uncertainty: float  # as a share: how well the steps let the file's own pace be known


def without_steps(swing: Waveform, fit: Fit) -> Slices[tuple[Waveform, Fit, ClockSteps | None]]:
    """The swing with each point put back in its place, if that explains much of what the fit had left.

    A fit bends toward the steps and blurs them, so they are counted again on the fit that the first count gives.
    """
    stamped, steps = swing.samples, None
    for _ in range(COUNTS):
        counted = _find_steps(_Lag(swing, stamped))
        if counted is None:
            break
        placed, refit = yield from Waveform(replace(stamped, time_s=counted.time_s), swing.motion).refitted(CLOSELY)
        if np.var(placed.residuals[0]) > (1 if steps else MOST_VARIANCE_LEFT) * np.var(swing.residuals[0]):
            break
        swing, fit, steps = placed, refit, counted
    return swing, fit, steps


def retimed(recording: Recorded, points: SwingSamples) -> Recorded:
    """With these points at their own times, and the rest moved along with their neighbours."""
    stamped_s = recording.time_s[points.rows]
    time_s = recording.time_s + np.interp(recording.time_s, stamped_s, points.time_s - stamped_s)
    time_s[points.rows] = points.time_s
    return replace(recording, time_s=time_s)


def _find_steps(lag: "_Lag") -> ClockSteps | None:
    time_s = lag.time_s
    passages = [np.arange(*run, dtype=np.int64) for run in runs(lag.is_readable) if run[1] - run[0] > 1]
    if len(passages) < 4:
        return None
    frame_s = float(median(np.diff(time_s)))
    before = np.concatenate([passage[:-1] for passage in passages])
    changes_s, pauses_s = lag.lead_s[before + 1] - lag.lead_s[before], time_s[before + 1] - time_s[before]
    surprises_s = changes_s - median(changes_s / np.maximum(pauses_s, frame_s / 2)) * pauses_s
    speeds = np.abs(lag.speed[before])
    noise_s = robust_deviation(surprises_s * speeds) / speeds
    is_clear = STEP_DEVIATIONS * noise_s < frame_s
    is_step = is_clear & (np.abs(surprises_s) > np.maximum(STEP_DEVIATIONS * noise_s, LEAST_STEP_FRAMES * frame_s))
    if is_clear.mean() < 1 / 2:
        return None
    step_s = float(median(np.abs(surprises_s[is_step]))) if is_step.sum() > 2 else frame_s
    within = np.zeros(len(time_s))
    within[before + 1] = np.round(surprises_s / step_s) * is_clear
    is_plain = is_clear & (within[before + 1] == 0)
    slope = float(changes_s[is_plain].sum() / (pauses_s[is_plain].sum() or 1))
    steps = _counted(passages, (lag.lead_s - slope * time_s) / step_s, np.cumsum(within), lag.speed**2)
    moves = np.diff(steps[np.isfinite(steps)])
    if not moves.any() or min(moves.clip(0).sum(), -moves.clip(None, 0).sum()) > MOST_CONTRARY_STEPS * len(passages):
        return None
    return _at_the_files_pace(time_s, lag.filled(steps, step_s, slope), lag.step_size_s(steps))


class _Lag:
    """How far each point is ahead of the fitted motion, in time: its residual over the bob's speed."""

    def __init__(self, swing: Waveform, stamped: SwingSamples) -> None:
        self.time_s, self._residuals = stamped.time_s, swing.residuals_at(stamped)[0]
        amplitude_and_phase, nudge_rad = swing.motion.amplitude_and_phase(self.time_s), 1e-2
        nudge_s = nudge_rad * swing.motion.period_s / math.tau
        earlier, now, later = (
            swing.axes[0] @ swing.curve(amplitude_and_phase._replace(phase_rad=amplitude_and_phase.phase_rad + by_rad))
            for by_rad in (-nudge_rad, 0, nudge_rad)
        )
        self.speed, self._acceleration = (later - earlier) / (2 * nudge_s), (later - 2 * now + earlier) / nudge_s**2
        self.is_readable = np.abs(self.speed) > LEAST_SPEED_SHARE * swing.sizes_at(self.time_s) * nudge_rad / nudge_s
        # The root of residual = speed · lead + acceleration · lead² / 2 that lies nearer zero.
        reached = np.sqrt(np.maximum(self.speed**2 + 2 * self._acceleration * self._residuals, 0))
        self.lead_s = 2 * self._residuals / np.where(self.is_readable, self.speed + np.sign(self.speed) * reached, 1)

    def step_size_s(self, steps: Floats) -> float:
        """From all readable points, beside whatever the fit has bent."""
        known = np.isfinite(steps)
        elapsed = (self.time_s[known] - self.time_s[0]) / np.ptp(self.time_s)
        design = np.column_stack([steps[known], np.vander(elapsed, 4)])
        return float(fit_linear(design, self.lead_s[known], 1 / np.abs(self.speed[known])).parameters[0])

    def filled(self, steps: Floats, step_s: float, slope: float) -> Floats:
        """Near the turning points too: whichever count between those on both sides explains the point best."""
        time_s, known = self.time_s, np.flatnonzero(np.isfinite(steps))
        rest_s = np.interp(time_s, time_s[known], (self.lead_s - steps * step_s - slope * time_s)[known])
        following = np.searchsorted(known, np.arange(len(steps)))
        first, last = (steps[known[index.clip(0, len(known) - 1)]] for index in (following - 1, following))
        counts = np.round(first + (last - first) * np.linspace(0, 1, 5)[:, None])
        lead_s = rest_s + counts * step_s + slope * time_s
        misses = np.abs(self.speed * lead_s + self._acceleration * lead_s**2 / 2 - self._residuals)
        return np.where(np.isfinite(steps), steps, counts[np.argmin(misses, axis=0), np.arange(len(steps))])


def _counted(passages: list[Indices], leads: Floats, within: Floats, weights: Floats) -> Floats:
    """Steps so far, at each readable point. Those at a turning point show between the passages on both sides of it."""
    levels = np.array([np.average((leads - within)[points], weights=weights[points]) for points in passages])
    jumps = np.diff(levels)
    jumps -= median(jumps - np.round(jumps))
    steps = np.full(len(leads), np.nan)
    for points, between in zip(passages, np.cumsum([0, *np.round(jumps)]), strict=True):
        steps[points] = within[points] + between
    return steps


def _at_the_files_pace(time_s: Floats, steps: Floats, step_s: float) -> ClockSteps:
    elapsed_s, count = time_s - time_s[0], round(steps[-1] - steps[0])
    # A lone step sets no pace: the frames on each side of it keep the file's own.
    pace, uncertainty = 0.0, abs(count) / elapsed_s[-1] / 2
    if abs(count) > 1:
        line = fit_linear(np.vander(elapsed_s, 2), steps)
        pace, uncertainty = float(line.parameters[0]), float(np.ptp(line.residuals)) / elapsed_s[-1] / 2
    # An export steps at an even pace, which the steps' own moments give far better than the frames between them.
    at = np.flatnonzero(np.diff(steps))
    if abs(count) > 2 and len(at) > 2:
        even = fit_linear(np.vander((elapsed_s[at] + elapsed_s[at + 1]) / 2, 2), (steps[at] + steps[at + 1]) / 2)
        rate = even.quantities(even.covariance())[0]
        if np.ptp(steps - rate.value * elapsed_s) < MOST_EXPORT_LAG_STEPS and rate.uncertainty < uncertainty:
            pace, uncertainty = rate.value, rate.uncertainty
    shift_s = (steps - pace * elapsed_s) * step_s
    placed_s = np.maximum.accumulate(time_s + shift_s - shift_s.mean())
    return ClockSteps(placed_s, step_s, count, pace * step_s / (1 - pace * step_s), uncertainty * step_s)
