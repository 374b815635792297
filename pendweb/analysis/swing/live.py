"""A quick estimate while the track still grows, from the phase of each swing.

The phase is read every half period, by fitting a sine to one period's points. Gaps do that no harm.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.swing.crossings import Crossings, find_crossings
from pendweb.analysis.swing.pinhole import circle_about, fit_circle
from pendweb.analysis.swing.pivot import pivot_of
from pendweb.analysis.swing.results import Arc, Cycles, Estimate
from pendweb.analysis.swing.samples import (
    Indices,
    SwingSamples,
    direction_of,
    found_in,
    median,
    robust_deviation,
    without_repeats,
)
from pendweb.dynamics.exact import period_ratio
from pendweb.records import Floats, Mask, Quantity, Signal, Track

LEAST_POINTS_FOR_A_SINE = 4
# Points spread evenly over a period have a spread of 1, and those of half a period 0.19.
LEAST_SPREAD = 0.05
# What a sine leaves of a free swing, as a share of its amplitude: a hand leaves more.
MOST_MISFIT = 0.15
LEAST_SHARE_OF_WIDEST = 0.03
# A step of the phase that stands out from its neighbours by so much is a jolt, or a frame that the clock missed.
JOLT_DEVIATIONS = 6.0
LEAST_JOLT_RAD = 0.04
NEIGHBOURS = np.arange(-4, 5, dtype=np.intp)
# After a longer break, what swings may be another pendulum.
LONGEST_BREAK_PERIODS = 5

# Five minutes at 30 frames a second: by then the period is far better known than any length.
MOST_FRAMES = 9000
MOST_ARC_POINTS = 600
LEAST_ARC_POINTS = 10
LEAST_ARC_PERIODS = 6
LEAST_AMPLITUDE_PX = 1.5
LEAST_AMPLITUDE_RAD = 0.003
# A point further than this from the arc, in deviations and in string lengths, is not the bob.
OUTLIER_DEVIATIONS = 5.0
LEAST_OUTLIER_SHARE = 0.02
RECENT_CYCLES = 5
# Gaps break a swing into several runs of crossings. Those that end within so many periods of the last are one swing.
SAME_SWING_PERIODS = 3.0
# The quick arc takes the camera to be square on. A tilt that goes unnoticed changes the amplitude by about this.
AMPLITUDE_UNCERTAINTY = 0.03
# Even without noise, a phase is read no better than this.
LEAST_PHASE_UNCERTAINTY_RAD = 2e-3
# Each reading shares half its points with the next, and their errors are alike beyond that.
READINGS_PER_INDEPENDENT_ONE = 3.0
WIDEST_RAD = 2.8
NO_CYCLES = Cycles(*np.empty((4, 0)))


@dataclass(frozen=True, eq=False)
class Phases:
    """One reading for each half period in which the bob swung freely."""

    count: Indices  # of half periods
    time_s: Floats
    phase_rad: Floats
    amplitude: Floats
    rest: Floats
    misfit_rad: Floats  # the uncertainty of the phase, to judge by the points around the sine

    def __getitem__(self, which: slice | Mask) -> "Phases":
        return Phases(*(column[which] for column in vars(self).values()))

    def is_continued(self) -> Mask:
        """Whether each reading after the first follows on smoothly from the one before."""
        steps_rad = np.diff(self.phase_rad) / np.diff(self.count)
        around = (np.arange(len(steps_rad), dtype=np.intp)[:, None] + NEIGHBOURS) % len(steps_rad)
        surprises_rad = (steps_rad - median(steps_rad[around])) * np.diff(self.count)
        limit_rad = max(JOLT_DEVIATIONS * float(robust_deviation(surprises_rad)), LEAST_JOLT_RAD)
        is_jolt = np.pad(np.abs(surprises_rad) > limit_rad, 1)
        return ~(is_jolt[:-2] | is_jolt[1:-1] | is_jolt[2:])  # readings overlap, so a jolt spills over


def read_phases(time_s: Floats, values: Floats, period_s: float) -> Phases:
    """The readings since the last long break. They end with the last point."""
    half_s = period_s / 2
    halves = math.ceil((time_s[-1] - time_s[0]) / half_s - 0.1)
    elapsed_s = time_s - (time_s[-1] - halves * half_s)
    half = (elapsed_s / half_s).astype(np.intp).clip(0, halves - 1)
    terms = [np.ones_like(values), np.cos(elapsed_s * math.pi / half_s), np.sin(elapsed_s * math.pi / half_s), values]
    sums = np.empty((halves, 4, 4))
    for row in range(4):
        for column in range(row + 1):
            sums[:, row, column] = sums[:, column, row] = np.bincount(half, terms[row] * terms[column], halves)
    sums = sums[1:] + sums[:-1]
    points = sums[:, 0, 0]
    count = np.flatnonzero(
        (points >= LEAST_POINTS_FOR_A_SINE) & (4 * np.linalg.det(sums[:, :3, :3]) > LEAST_SPREAD * points**3)
    )
    sums, count = sums[count], count.astype(np.int64) + 1
    mix = np.linalg.solve(sums[:, :3, :3], sums[:, :3, 3:])[..., 0]
    rest, cosine, sine = mix.T
    variance = (sums[:, 3, 3] - np.sum(mix * sums[:, 3, :3], axis=1)) / sums[:, 0, 0]
    amplitude = np.hypot(cosine, sine)
    misfit = np.sqrt(np.abs(variance)) / np.maximum(amplitude, 1e-12)
    middles_s, misfit_rad = time_s[-1] - (halves - count) * half_s, misfit * np.sqrt(2 / (sums[:, 0, 0] - 3))
    readings = Phases(count, middles_s, np.arctan2(-sine, cosine), amplitude, rest, misfit_rad)[misfit < MOST_MISFIT]
    readings = readings[readings.amplitude > LEAST_SHARE_OF_WIDEST * readings.amplitude.max(initial=0)]
    readings = readings[np.flatnonzero(np.diff(readings.count) > 2 * LONGEST_BREAK_PERIODS).max(initial=-1) + 1 :]
    readings.phase_rad[:] = np.unwrap(readings.phase_rad) + math.pi * readings.count
    return readings


def estimate(track: Track) -> Estimate | None:
    """What the latest free swing shows so far, or None until the bob has moved along an arc."""
    recent = slice(-MOST_FRAMES, None)
    track = replace(track, time_s=track.time_s[recent], x_px=track.x_px[recent], y_px=track.y_px[recent])
    samples = without_repeats(found_in(track))
    crossings = _latest_crossings(samples)
    on_arc = (samples.between(*_arc_span_s(crossings)) if crossings else samples).thinned(MOST_ARC_POINTS)
    if len(on_arc) < LEAST_ARC_POINTS or np.ptp(on_arc.values, axis=1).max() < 2 * LEAST_AMPLITUDE_PX:
        return None
    pivot = pivot_of(track, samples)
    camera = circle_about(pivot.place_px, on_arc.values) if pivot else fit_circle(on_arc.values)
    source = pivot.source if pivot else "arc"
    angle_rad = camera.angle_rad(np.stack([track.x_px, track.y_px]))
    is_on_arc = _is_on_arc(samples, camera.pivot_px, camera.length_px)
    time_s, angles_rad = samples.time_s[is_on_arc], angle_rad[samples.rows[is_on_arc]]
    phases = _phases(time_s, angles_rad, crossings.period_s) if crossings and len(time_s) > LEAST_ARC_POINTS else None
    if phases is None:
        arc = camera.arc(float(np.abs(angles_rad).max(initial=0)), 0, source)
        return Estimate(track.time_s, angle_rad, arc, NO_CYCLES, None, None, None, None)
    arc = camera.arc(float(phases.amplitude.max()), float(median(phases.rest)), source)
    return _estimate_from(phases, track.time_s, angle_rad, arc)


def estimate_without_arc(recording: Track | Signal) -> Estimate | None:
    """The same for a column of angles. A track is read along its straight path, and gives pixels in their place."""
    samples, is_angle = without_repeats(found_in(recording)[-MOST_FRAMES:]), isinstance(recording, Signal)
    least = LEAST_AMPLITUDE_RAD if is_angle else LEAST_AMPLITUDE_PX
    if len(samples) < LEAST_ARC_POINTS or np.ptp(samples.values, axis=1).max() < 2 * least:
        return None
    crossings = _latest_crossings(samples, least)
    along = direction_of((samples.between(*crossings.span_s) if crossings else samples).values) @ samples.values
    if crossings and (phases := _phases(samples.time_s, along, crossings.period_s)):
        return _estimate_from(phases, samples.time_s, along, None, is_angle=is_angle)
    return Estimate(samples.time_s, along - median(along), None, NO_CYCLES, None, None, None, None)


def _estimate_from(
    phases: Phases, time_s: Floats, values: Floats, arc: Arc | None, *, is_angle: bool = True
) -> Estimate:
    period_s, small_angle_period_s, phase_uncertainty_rad = _periods(phases, is_angle)
    cycles = _cycles(phases, phase_uncertainty_rad / math.tau * period_s.value)
    return Estimate(
        time_s=time_s,
        angle_rad=values - median(phases.rest),
        arc=arc,
        cycles=cycles,
        amplitude_rad=float(phases.amplitude[-1]),
        recent_period_s=float(cycles.period_s[-RECENT_CYCLES:].mean()) if len(cycles.period_s) else None,
        period_s=period_s,
        small_angle_period_s=small_angle_period_s if is_angle else None,
    )


def _latest_crossings(samples: SwingSamples, least_amplitude: float = LEAST_AMPLITUDE_PX) -> Crossings | None:
    runs = [run for run in find_crossings(samples) if median(run.amplitudes) > least_amplitude]
    last_s = max((run.span_s[1] for run in runs), default=0)
    current = (run for run in runs if run.span_s[1] >= last_s - SAME_SWING_PERIODS * run.period_s)
    return max(current, key=lambda run: run.travel, default=None)


def _arc_span_s(crossings: Crossings) -> tuple[float, float]:
    start_s, end_s = crossings.span_s
    return min(start_s, end_s - LEAST_ARC_PERIODS * crossings.period_s), end_s + crossings.period_s


def _is_on_arc(samples: SwingSamples, pivot_px: complex, length_px: float) -> Mask:
    misses = np.hypot(samples.values[0] - pivot_px.real, samples.values[1] - pivot_px.imag) / length_px - 1
    return np.asarray(np.abs(misses) < max(OUTLIER_DEVIATIONS * float(robust_deviation(misses)), LEAST_OUTLIER_SHARE))


def _phases(time_s: Floats, angle_rad: Floats, period_s: float) -> Phases | None:
    """Read twice, since crossings give the period only roughly."""
    for _ in range(2):
        phases = read_phases(time_s, angle_rad, period_s)
        if len(phases.count) < 3 or not phases.is_continued().any():
            return None
        period_s = math.tau / float(median(np.diff(phases.phase_rad) / np.diff(phases.time_s)))
    return phases


def _periods(phases: Phases, is_angle: bool) -> tuple[Quantity, Quantity, float]:
    """The mean period, the small-angle period, and the scatter of the phases.

    The phase is a straight line against the time that a small swing would take, and starts afresh after each jolt.
    """
    is_continued = phases.is_continued()
    ratios = period_ratio(np.minimum((phases.amplitude[1:] + phases.amplitude[:-1]) / 2, WIDEST_RAD if is_angle else 0))
    small_swing_s = np.concatenate([[0.0], np.cumsum(np.diff(phases.time_s) / ratios)])
    piece = np.concatenate([[0], np.cumsum(~is_continued)])
    time_s, phase_rad = (
        values - (np.bincount(piece, values) / np.bincount(piece))[piece]
        for values in (small_swing_s, phases.phase_rad)
    )
    frequency_rad_s = float(time_s @ phase_rad / (time_s @ time_s))
    degrees_of_freedom = max(int(is_continued.sum()) - 1, 1)
    # The first few readings can line up by chance.
    least_rad = LEAST_PHASE_UNCERTAINTY_RAD + float(phases.misfit_rad.mean()) / degrees_of_freedom**0.5
    scatter_rad = math.hypot(np.linalg.norm(phase_rad - frequency_rad_s * time_s) / degrees_of_freedom**0.5, least_rad)
    uncertainty = scatter_rad * math.sqrt(READINGS_PER_INDEPENDENT_ONE / (time_s @ time_s)) / frequency_rad_s
    ratio, period_s = float(ratios.mean()), math.tau / frequency_rad_s
    tilt_uncertainty = 2 * AMPLITUDE_UNCERTAINTY * (ratio - 1)
    return (
        Quantity(1, uncertainty).scaled(period_s * ratio),
        Quantity(1, math.hypot(uncertainty, tilt_uncertainty)).scaled(period_s),
        scatter_rad,
    )


def _cycles(phases: Phases, mark_uncertainty_s: float) -> Cycles:
    """From each turning point on one side to the next, so that a cycle keeps its place as the track grows."""
    turns = np.arange(math.ceil(phases.phase_rad[0] / math.tau), phases.phase_rad[-1] / math.tau, dtype=np.float64)
    marks_s = np.interp(math.tau * turns, phases.phase_rad, phases.time_s)
    is_broken = ~phases.is_continued() | (np.diff(phases.count) > 2)
    is_whole = np.diff(np.interp(marks_s, phases.time_s, np.concatenate([[0], np.cumsum(is_broken)]))) == 0
    time_s = ((marks_s[1:] + marks_s[:-1]) / 2)[is_whole]
    return Cycles(
        time_s=time_s,
        period_s=np.diff(marks_s)[is_whole],
        period_uncertainty_s=np.full(len(time_s), math.sqrt(2) * mark_uncertainty_s),
        amplitude_rad=np.interp(time_s, phases.time_s, phases.amplitude),
    )
