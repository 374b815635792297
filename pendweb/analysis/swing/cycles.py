"""Each swing by itself, and what the swings together reveal that no free pendulum does."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.motion import AmplitudeAndPhase
from pendweb.analysis.swing.samples import median, robust_deviation
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Floats, Quantity

# A swing with under this share of the usual number of points, or with them bunched together, is not read.
LEAST_SHARE_OF_POINTS = 0.3
LEAST_INDEPENDENCE = 0.2
# A jolt stands out from the other changes between swings by so much, and is too large for a tracker or a draught.
JOLT_DEVIATIONS = 6.0
LEAST_PHASE_JOLT_RAD = 0.03
LEAST_AMPLITUDE_JOLT = 0.06
ONE_FRAME_WITHIN = 0.4
LASTING_CYCLES = np.array([[1], [2], [3]], dtype=np.intp)
LEAST_CYCLES_TO_COMPARE, LEAST_CYCLES_TO_HALVE = 7, 4
# A change of period must account for this much of the phase's misfit, at one of so many trial moments.
KINK_SHARE = 0.8
KINK_DEVIATIONS = 8.0
KINK_TRIALS = 40
# A smaller misfit, weighed by the amplitude, can be a tracker that sticks in a swing's last tremor.
LEAST_KINK_RAD = 0.003


@dataclass(frozen=True, eq=False)
class CycleResiduals:
    """Once in each swing, how far the points are ahead of the fitted motion, and how much wider they swing."""

    count: Floats  # of whole swings since the start
    time_s: Floats  # when the fitted motion completes them
    lead_rad: Floats
    lead_uncertainty_rad: Floats
    excess: Floats  # as a share of the amplitude
    sizes: Floats  # the fitted amplitude, as a share of the largest
    frame_rad: float  # the phase from one frame to the next

    def jolt_s(self) -> float | None:
        """When the phase or the amplitude jumps most clearly, if ever: at a push, a collision or a cut."""
        if len(self.time_s) < LEAST_CYCLES_TO_COMPARE:
            return None
        slips = self._jumps(self.lead_rad, LEAST_PHASE_JOLT_RAD)
        # A step of one frame is the clock's doing, and the swing goes on through it.
        slips[np.abs(np.abs(self.lead_rad[2:] - self.lead_rad[:-2]) / self.frame_rad - 1) < ONE_FRAME_WITHIN] = 0
        scores = np.maximum(slips, self._jumps(self.excess, LEAST_AMPLITUDE_JOLT))
        worst = int(np.argmax(scores))
        return float(self.time_s[worst] + self.time_s[worst + 2]) / 2 if scores[worst] > 1 else None

    def wander_rad(self) -> float:
        """How far the phase strays in a way that lasts from swing to swing, as noise does not."""
        if len(self.count) < 2:
            return 0.0
        weighted = self.lead_rad * self.sizes
        lasting = weighted[1:] @ weighted[:-1] - weighted @ weighted / math.sqrt(len(weighted))
        return math.sqrt(max(float(lasting), 0) / (self.sizes @ self.sizes))

    def change_between_halves(self, ahead_rad: Floats) -> Quantity:
        """The share by which the period grows, against a motion that the fitted one is so far ahead of."""
        if len(self.count) < LEAST_CYCLES_TO_HALVE:
            return Quantity(0, 0)
        phase_rad = math.tau * (self.count - self.count.mean())
        design = np.column_stack([np.ones_like(phase_rad), phase_rad, np.maximum(phase_rad, 0)])
        bend = fit_linear(design, ahead_rad + self.lead_rad, self.lead_uncertainty_rad)
        return bend.quantities(bend.unit_covariance())[2].scaled(-1)

    def growth(self) -> float:
        """By what share the swing surely widens from the first cycle to the last; else zero."""
        if len(self.count) < LEAST_CYCLES_TO_COMPARE:
            return 0.0
        line = fit_linear(np.vander(self.count / self.count[-1], 2), self.sizes * (1 + self.excess))
        rise, start = line.quantities(line.covariance())
        return rise.value / start.value if rise.value > JOLT_DEVIATIONS * rise.uncertainty else 0.0

    def period_step(self) -> float:
        """By what share the period changes at one moment, if that explains the phase; else zero."""
        if len(self.count) < LEAST_CYCLES_TO_COMPARE:
            return 0.0
        smooth = np.vander(self.count / self.count[-1], 3) * self.sizes[:, None]
        lead = fit_linear(smooth, self.lead_rad * self.sizes).residuals
        moments = np.linspace(self.count[2], self.count[-3], KINK_TRIALS)
        kinks = np.maximum(self.count[:, None] - moments, 0) * self.sizes[:, None]
        kinks = smooth @ np.linalg.lstsq(smooth, kinks, rcond=None)[0] - kinks
        slopes = lead @ kinks / np.sum(kinks**2, axis=0)
        explained = slopes * (lead @ kinks)
        best = int(np.argmax(explained))
        noise = (lead @ lead - explained[best]) / (len(lead) - 4)
        least = LEAST_KINK_RAD**2 * (self.sizes @ self.sizes)
        is_clear = explained[best] > max(KINK_SHARE * (lead @ lead), KINK_DEVIATIONS**2 * noise, least)
        return float(-slopes[best] / math.tau) if is_clear else 0.0

    def _jumps(self, values: Floats, least: float) -> Floats:
        """The lasting change across each cycle but the outer two, in units of what counts as a jolt.

        A jolt spoils the cycle that it falls in. A slip of the tracker is undone a swing or two later.
        A slow wander that turns round is no jolt, though it looks like one against its earlier trend.
        """
        last = len(values) - 1
        middles = np.arange(1, last, dtype=np.intp)
        trend = median(np.diff(values)[(middles[:, None] + np.arange(-4, 4, dtype=np.intp)).clip(0, last - 1)])
        before, after = ((middles + side * LASTING_CYCLES).clip(0, last) for side in (-1, 1))
        changes = values[after] - values[before] - trend * (after - before)
        lasting = np.maximum(changes.min(axis=0), -changes.max(axis=0))
        lasting = np.minimum(lasting, np.abs(values[2:] - values[:-2]))
        noise = float(robust_deviation(changes[0] * self.sizes[2:])) / self.sizes[2:]
        noise = np.maximum(noise, np.maximum(self.lead_uncertainty_rad[2:], self.lead_uncertainty_rad[:-2]))
        return np.asarray(lasting / np.maximum(JOLT_DEVIATIONS * noise, least))


def cycle_residuals(waveform: Waveform) -> CycleResiduals:
    """Fit a small change of phase and of amplitude to the residuals around each whole number of swings."""
    amplitude_rad, phase_rad = waveform.amplitude_and_phase
    nudge = 1e-4
    curve = waveform.coefficients @ waveform.terms
    by_phase, by_size = (
        waveform.axes @ (waveform.curve(nudged) - curve) / nudge
        for nudged in (
            AmplitudeAndPhase(amplitude_rad, phase_rad + nudge),
            AmplitudeAndPhase(amplitude_rad * (1 - nudge), phase_rad),
        )
    )
    swings = (phase_rad - phase_rad[0]) / math.tau
    # The marks sit in the middle of the stretch, so that the first and the last have points on both sides.
    marked = swings - swings[-1] % 1 / 2
    block = np.floor(marked + 0.5).astype(np.intp)

    def total(one: Floats, other: Floats) -> Floats:
        return np.asarray(np.bincount(block, np.sum(one * other, axis=0)), dtype=np.float64)

    pp, ps, ss = total(by_phase, by_phase), total(by_phase, by_size), total(by_size, by_size)
    pe, se = total(by_phase, waveform.residuals), total(by_size, waveform.residuals)
    points, determinant = np.bincount(block).astype(np.float64), pp * ss - ps**2
    is_read = (points >= LEAST_SHARE_OF_POINTS * median(points)) & (determinant > LEAST_INDEPENDENCE * pp * ss)
    is_read &= points >= 2
    count = np.flatnonzero(is_read).astype(np.float64)
    pp, ps, ss, pe, se, determinant = (sums[is_read] for sums in (pp, ps, ss, pe, se, determinant))
    time_s = np.interp(count, marked, waveform.samples.time_s)
    return CycleResiduals(
        count=count,
        time_s=time_s,
        lead_rad=(ss * pe - ps * se) / determinant,
        lead_uncertainty_rad=float(np.std(waveform.residuals[0])) * np.sqrt(ss / determinant),
        excess=(ps * pe - pp * se) / determinant,
        sizes=np.interp(count, marked, amplitude_rad / waveform.motion.amplitude_rad),
        frame_rad=float(median(np.diff(phase_rad))) or math.inf,
    )
