"""Reasons to distrust a measured swing: in its period, its amplitude, what interrupts it, and the recording's gaps."""

import math
from collections.abc import Iterator

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.amplitude import Correction, ModelAverage
from pendweb.analysis.swing.clock import ClockSteps
from pendweb.analysis.swing.crossings import find_crossings
from pendweb.analysis.swing.cycles import CycleResiduals
from pendweb.analysis.swing.free_swings import FEW_SWINGS, misfit_share, stretch_of
from pendweb.analysis.swing.period import PeriodFit
from pendweb.analysis.swing.results import Health
from pendweb.analysis.swing.samples import SwingSamples, median
from pendweb.analysis.swing.waveform import TWO_SWINGS, Waveform
from pendweb.records import Caution, Signal, Track

# Shares of the amplitude.
LARGE_RESIDUAL = 0.1
LARGE_MISFIT = 0.03
WIDE_ELLIPSE = 0.04
WIDE_OPENING = 0.15
NOTABLE_GROWTH = 0.06
# Shares of the period. A thousandth is 0.2 % of g, where a good tape measure stops being the limit.
NOTABLE_UNCERTAINTY = 1e-3
NOTABLE_CORRECTION_UNCERTAINTY = 1.5e-3
NOTABLE_STEP = 2e-3
LARGE_CREEP = 5e-3
LOW_TRACKED_SHARE = 0.6
OFF_SQUARE_RAD = math.radians(22)

# A catch and a new release take longer than this, so a swing that follows sooner is the same one, disturbed.
NEIGHBOUR_PERIODS = 1.6
# Logarithms of the ratio between a swing and its neighbour. Slow motion slows by two at least.
OTHER_SPEED = math.log(1.7)
OTHER_PERIOD = 0.02
OTHER_SIZE = 0.06
# Cameras lose a frame without saying so. A skip that small, in frames or in phase, says nothing of the pendulum.
SMALL_SKIP_FRAMES, SMALL_SKIP_RAD = 1.5, 0.15
# The normal-speed end of a slow-motion film is often too short for a swing of its own. It shows as a faster sine.
SPEED_FACTORS = np.geomspace(1.7, 17, 47)
LEAST_END_POINTS, MOST_END_POINTS = 10, 30
LEAST_END_PHASE_RAD, MOST_PHASE_STEP_RAD = 4.0, 1.5
END_MISFIT, END_SIZE = 0.12, 0.2
# To-and-fro motion counts against a measured swing when it is at least this share as wide.
NOTABLE_SIZE = 0.3

# A pause counts as a gap when at least two frames are missing.
GAP_IN_FRAMES = 2.5


def cautions_about_period(
    swing: Waveform, period: PeriodFit, cycles: CycleResiduals, health: Health
) -> Iterator[Caution]:
    swings = stretch_of(swing).swings
    if swings < TWO_SWINGS:
        yield Caution("few-swings", {"swings": swings, "cause": "unrepeated"})
    elif swings < FEW_SWINGS:
        yield Caution("few-swings", {"swings": swings})
    if health.tracked_share < LOW_TRACKED_SHARE:
        yield Caution("often-unseen", {"percent": 100 * health.tracked_share})
    if health.residual_share_of_amplitude > LARGE_RESIDUAL:
        yield Caution("poor-fit", {"percent": 100 * health.residual_share_of_amplitude})
    if (growth := cycles.growth()) > NOTABLE_GROWTH:
        yield Caution("swing-grows", {"percent": 100 * growth})
    if abs(period.step) > NOTABLE_STEP:
        yield Caution("period-jumps", {"percent": 100 * abs(period.step)})
    elif period.wander_rad > 0 and period.period_s.relative_uncertainty > NOTABLE_UNCERTAINTY:
        yield Caution("period-unsteady")


def cautions_about_clock(steps: ClockSteps | None, period: PeriodFit) -> Iterator[Caution]:
    if steps and abs(steps.lost_share) > NOTABLE_UNCERTAINTY:
        factor = 1 + steps.lost_share
        facts = {"frames": abs(steps.count), "factor": factor, "period_s": factor * period.period_s.value}
        yield Caution("frames-skipped" if steps.count > 0 else "frames-repeated", facts)


def cautions_about_amplitude(average: ModelAverage, correction: Correction, ellipse_share: float) -> Iterator[Caution]:
    yield from average.disagreements
    off_square_rad = average.least_off_square_rad
    if ellipse_share > WIDE_ELLIPSE or average.least_opening > WIDE_OPENING:
        yield Caution("elliptical")
    if average.misfit_share > LARGE_MISFIT or average.creep > LARGE_CREEP:
        yield Caution("not-free")
    elif off_square_rad > OFF_SQUARE_RAD:
        yield Caution("off-square", {"degrees": 5 * round(math.degrees(off_square_rad) / 5)})
    if correction.drift > NOTABLE_STEP:
        yield Caution("period-drifts", {"percent": 100 * correction.drift})
    if correction.period_ratio.relative_uncertainty > NOTABLE_CORRECTION_UNCERTAINTY:
        yield Caution("amplitude-unsure")


def cautions_about_interruptions(swings: list[Waveform], choice: int, samples: SwingSamples) -> list[Caution]:
    """From what happens before and after the chosen swing."""
    swing = swings[choice]
    pairs = [(swings[first], swings[first + 1]) for first in (choice - 1, choice) if 0 <= first < len(swings) - 1]
    cautions = [
        *_faster_ends(swing, samples),
        *(caution for pair in pairs if (caution := _disturbance(*pair, samples))),
    ]
    if not cautions and _unfree_points(swings, swing.size, samples) > len(samples.between(*swing.samples.span_s)):
        start_s, end_s = swing.samples.span_s
        return [Caution("seldom-free", {"start_s": start_s, "end_s": end_s})]
    return list({caution.code: caution for caution in cautions}.values())


def _disturbance(earlier: Waveform, later: Waveform, samples: SwingSamples) -> Caution | None:
    """What ended one swing and began the next, if they border on each other."""
    end_s, start_s = earlier.samples.span_s[1], later.samples.span_s[0]
    before, after = earlier.motion.started_at(end_s), later.motion.started_at(start_s)
    if start_s - end_s > NEIGHBOUR_PERIODS * max(before.period_s, after.period_s):
        return None
    size = float(earlier.sizes_at(np.array([start_s]))[0])
    slowing = abs(math.log(after.period_s / before.period_s))
    growth = math.log(later.size / size)
    when = {"time_s": (end_s + start_s) / 2}
    if slowing > OTHER_SPEED:  # or the neighbour is something else altogether
        return (
            Caution("speed-changes", {"factor": round(math.exp(slowing)), **when}) if abs(growth) < END_SIZE else None
        )
    if growth > OTHER_SIZE:
        return Caution("pushed", when)
    if growth < -OTHER_SIZE:
        return Caution("collided", when)
    if slowing > OTHER_PERIOD:
        return Caution("period-jumps", {"percent": 100 * slowing})
    next_swing = samples.between(start_s, start_s + after.period_s)
    skip_rad = math.sqrt(2) * np.std(earlier.residuals_at(next_swing)[0]) / size
    is_small = skip_rad < max(SMALL_SKIP_FRAMES * math.tau / len(next_swing), SMALL_SKIP_RAD)
    return None if is_small else Caution("time-jumps", when)


def _faster_ends(swing: Waveform, samples: SwingSamples) -> Iterator[Caution]:
    start_s, end_s = swing.samples.span_s
    before = samples[samples.time_s < start_s][-MOST_END_POINTS:]
    after = samples[samples.time_s > end_s][:MOST_END_POINTS]
    for edge_s, end in ((start_s, before), (end_s, after)):
        if len(end) >= LEAST_END_POINTS and (factor := _speed_factor(swing, edge_s, end)):
            yield Caution("speed-changes", {"factor": round(factor), "time_s": edge_s})


def _speed_factor(swing: Waveform, edge_s: float, end: SwingSamples) -> float | None:
    """How many times faster these points swing, if they swing as widely as the measured ones beside them."""
    period_s = swing.motion.started_at(edge_s).period_s
    last_swing = swing.motion.amplitude_and_phase(
        np.linspace(edge_s, edge_s + period_s, MOST_END_POINTS, dtype=np.float64)
    )
    size = float(np.ptp(swing.axes[0] @ swing.curve(last_swing))) / 2
    along = swing.axes[0] @ (end.values - swing.drift.of(swing.noisy_rest, end.time_s))
    misfits = {}
    for factor in SPEED_FACTORS.tolist():
        phase_rad = math.tau * factor * (end.time_s - edge_s) / period_s
        if np.ptp(phase_rad) > LEAST_END_PHASE_RAD and median(np.diff(phase_rad)) < MOST_PHASE_STEP_RAD:
            sine = fit_linear(np.column_stack([np.cos(phase_rad), np.sin(phase_rad)]), along / size)
            if abs(math.hypot(*sine.parameters) - 1) < END_SIZE and sine.scatter < END_MISFIT:
                misfits[factor] = sine.scatter
    return min(misfits, key=misfits.__getitem__, default=None)


def _unfree_points(swings: list[Waveform], size: float, samples: SwingSamples) -> int:
    """How many points go to and fro without belonging to a free swing."""
    is_unfree = np.zeros(len(samples), dtype=np.bool_)
    for crossings in find_crossings(samples):
        if median(crossings.amplitudes) > NOTABLE_SIZE * size:
            is_unfree[slice(*np.searchsorted(samples.time_s, crossings.span_s))] = True
    for swing in swings:
        is_unfree[slice(*np.searchsorted(samples.time_s, swing.samples.span_s))] = False
    return int(is_unfree.sum())


def health_of(recording: Track | Signal, found: SwingSamples, swing: Waveform) -> Health:
    start_s, end_s = swing.samples.span_s
    frames = int(np.count_nonzero((recording.time_s >= start_s) & (recording.time_s <= end_s)))
    seen = found.between(start_s, end_s)
    pauses_s = np.diff(seen.time_s)
    gaps_s = pauses_s[pauses_s > GAP_IN_FRAMES * median(pauses_s[pauses_s > 0])]
    return Health(
        clock=recording.clock,
        frame_rate_hz=(frames - 1) / (end_s - start_s),
        gaps=len(gaps_s),
        longest_gap_s=float(gaps_s.max(initial=0)),
        tracked_share=len(seen) / frames,
        residual=float(np.sqrt(np.mean(np.sum(swing.residuals**2, axis=0)))),
        residual_share_of_amplitude=misfit_share(swing),
    )
