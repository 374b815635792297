"""Finding each free swing, and which of its points to trust.

A motion is fitted to a steady run of crossings, then extended both ways for as long as the points agree with it.
"""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import last
from pendweb.analysis.swing.crossings import LEAST_CROSSINGS, Crossings, find_crossings, widest_moves
from pendweb.analysis.swing.cycles import cycle_residuals
from pendweb.analysis.swing.motion import (
    Motion,
)
from pendweb.analysis.swing.results import Stretch
from pendweb.analysis.swing.samples import SwingSamples, median, robust_deviation
from pendweb.analysis.swing.waveform import ROUGHLY, TWO_SWINGS, USUAL_AMPLITUDE_RAD, Waveform, fit_motion
from pendweb.records import Floats, Refusal
from pendweb.slices import Slices

# One swing, less a frame or two.
LEAST_SWINGS = 0.93
# Something that wanders makes a few fair swings by chance. So fewer than these must keep to one path, within a share of
# the amplitude for each swing: a loose one if they are most of the motion that there is, and else a strict one.
FEW_SWINGS, MOST_OF_THE_MOTION = 4.0, 2 / 3
LOOSE_MISFIT, CLEAN_MISFIT = 0.12, 0.01
# Of a single swing that is most of the motion. A second one, which repeats it, earns more.
BRIEF_MISFIT = 0.033
# A pendulum that nearly stands on its head lingers so long that it can mimic any pause.
WIDEST_BRIEF_RAD = 2.2
# Whatever is faster than this, and rides on a slower wave, is hum.
SLOWEST_HUM_S = 0.1
LEAST_POINTS = 15
# A refusal describes a motion that is this many times the noise, and blames the sampling under so many points.
PLAIN_IN_NOISE, FEW_POINTS_A_SWING = 15.0, 6.0
# Bounds on the work that a restless recording can cause.
MOST_ATTEMPTS = 30
MOST_ROUNDS = 8
MOST_POINTS_WHILE_SEARCHING = 1500
# Beside a swing that has been found, one this much smaller is its last tremor, or the stand's.
LEAST_SHARE_OF_LARGEST = 0.05
# A point agrees with the motion within so many deviations of the noise, or within this share of the amplitude.
AGREEING_DEVIATIONS = 2.5
AGREEING_SHARE = 0.06
# A bob that wobbles at all wobbles far more just after its release, up to this share, and still swings freely.
WOBBLE_DEVIATIONS = 10.0
MOST_WOBBLE = 0.35
# However far off, a point outweighs no more than three that agree.
WORST_DISAGREEMENT = 4.0
# A swing is over when it sinks into the noise or to a hundredth of its start.
LEAST_SIZE_IN_NOISE = 1.5
LEAST_SHARE_OF_START = 0.01
# Any wandering looks like a swing or two, so the misfit allowed, as a share of the amplitude, grows with their number.
MISFIT_PER_SWING = 0.015
MOST_MISFIT, PARTS_OF_A_SWING = 0.4, 16
LEAST_AGREEING_SHARE = 0.6
LEAST_FUNDAMENTAL_SHARE = 0.5

OUTLIER_DEVIATIONS = 5.0
LEAST_OUTLIER_SHARE = 0.003
# Where a whole swing is noisier than the rest, by up to this factor, its points are noisy and not outliers.
MOST_LOCAL_NOISE = 3.0
LEAST_POINTS_FOR_NOISE = 12
# An end is shaken while it is this many times noisier than the rest, which must be most of the swing.
SHAKEN_NOISE = 3.0
MOST_SHAKEN_SHARE = 0.2
# How well crossings give phases, and the logarithms of amplitudes.
CROSSING_DEVIATION_RAD = 0.03
LOG_AMPLITUDE_DEVIATION = 0.05


@dataclass(frozen=True)
class _Candidate:
    """A run of crossings, and the limits that other swings and jolts set to extending it."""

    crossings: Crossings
    earliest_s: float = -math.inf
    latest_s: float = math.inf

    def outside(self, start_s: float, end_s: float) -> list["_Candidate"]:
        sides = (self.earliest_s, min(start_s, self.latest_s)), (max(end_s, self.earliest_s), self.latest_s)
        return [_Candidate(crossings, *side) for side in sides if (crossings := self.crossings.between(*side))]


def find_free_swings(samples: SwingSamples) -> Slices[list[Waveform]]:
    """In order of time, each fitted to some of its points."""
    steady = find_crossings(samples)
    candidates = [_Candidate(run) for run in [run for run in steady if run.period_s > SLOWEST_HUM_S] or steady]
    swings: list[Waveform] = []
    unconvincing: list[Waveform] = []
    for _ in range(MOST_ATTEMPTS):
        least_amplitude = LEAST_SHARE_OF_LARGEST * max((swing.size for swing in swings), default=0)
        candidates = [candidate for candidate in candidates if candidate.crossings.amplitudes.max() > least_amplitude]
        if not candidates:
            break
        best = max(candidates, key=lambda candidate: candidate.crossings.travel)
        swing = yield from _extended(samples.between(best.earliest_s, best.latest_s), best.crossings)
        if swing and (jolt_s := cycle_residuals(swing).jolt_s()) is not None:
            taken = jolt_s - swing.motion.period_s / 2, jolt_s + swing.motion.period_s / 2
        elif swing and _is_convincing(swing, samples):
            swings.append(swing)
            taken = swing.samples.span_s
        else:
            unconvincing += [swing] if swing else []
            candidates.remove(best)
            continue
        candidates = [part for candidate in candidates for part in candidate.outside(*taken)]
    if swings and not _may_be_chance(swings, samples):
        return sorted(swings, key=lambda swing: swing.samples.span_s)
    return (yield from _brief_swing(samples, unconvincing))


def _may_be_chance(swings: list[Waveform], samples: SwingSamples) -> bool:
    is_most = _share_of_motion(swings, samples) > MOST_OF_THE_MOTION
    counts = [stretch_of(swing).swings for swing in swings]
    return all(
        count < FEW_SWINGS and _whole_misfit_share(swing) > (LOOSE_MISFIT if is_most else CLEAN_MISFIT) * count
        for swing, count in zip(swings, counts, strict=True)
    )


def _brief_swing(samples: SwingSamples, fitted: list[Waveform]) -> Slices[list[Waveform]]:
    """The one swing of a recording that is too short for more: among those already fitted, or at its widest move."""
    brief = (moves for moves in widest_moves(samples) if len(moves.amplitudes) <= LEAST_CROSSINGS + 1)
    untried = sorted(brief, key=lambda moves: moves.amplitudes.max())[-2:]
    while not (believed := [swing for swing in fitted if _is_convincing_though_brief(swing, samples)]) and untried:
        moves = untried.pop()
        swing = yield from _extended(samples, moves, margin_s=moves.period_s / 4)
        fitted = [swing] if swing else []
    return sorted(believed, key=misfit_share)[:1]


def why_no_free_swing(samples: SwingSamples) -> Refusal:
    """What the widest motion did instead."""
    moves = max(widest_moves(samples, PLAIN_IN_NOISE), key=lambda moves: moves.amplitudes.max(), default=None)
    if moves is None:
        return Refusal("no-free-swing")
    points = moves.period_s / float(median(np.diff(samples.time_s)))
    if points < FEW_POINTS_A_SWING:
        return Refusal("no-free-swing", cause="sparse", points=points)
    if len(moves.amplitudes) > LEAST_CROSSINGS:
        return Refusal("no-free-swing", cause="unsteady")
    after = samples.between(moves.span_s[1] + moves.period_s, math.inf)
    if len(after) > points and np.ptp(after.values, axis=1).max() < moves.amplitudes.max() / 2:
        return Refusal("too-few-swings", cause="dies")
    return Refusal("too-few-swings")


def stretch_of(swing: Waveform) -> Stretch:
    return Stretch(*swing.samples.span_s, swing.motion.mean_period_s(*swing.samples.span_s))


def misfit_share(swing: Waveform) -> float:
    """The scatter along the path, as a share of the typical amplitude."""
    return float(np.std(swing.residuals[0]) / np.sqrt(np.mean(swing.sizes_at(swing.samples.time_s) ** 2)))


def _extended(samples: SwingSamples, crossings: Crossings, margin_s: float = 0.0) -> Slices[Waveform | None]:
    start_s, end_s = crossings.span_s
    points, motion = samples.between(start_s - margin_s, end_s + margin_s), _first_guess(crossings)
    swing = None
    for _ in range(MOST_ROUNDS):
        if not _is_enough(points):
            return None
        points = points.thinned(MOST_POINTS_WHILE_SEARCHING)
        swing = swing or _trimmed(Waveform(points, motion))
        kept = without_outliers(swing, points)
        if not _is_enough(kept):
            return None
        swing, _ = yield from Waveform(kept, swing.motion).refitted(ROUGHLY)
        earlier_span_s, points = points.span_s, _agreeing_points(swing, samples)
        if _is_enough(points) and np.allclose(points.span_s, earlier_span_s, rtol=0, atol=swing.motion.period_s / 10):
            kept = without_outliers(swing, points.thinned(MOST_POINTS_WHILE_SEARCHING))
            return Waveform(kept, swing.motion.started_at(kept.span_s[0])) if _is_enough(kept) else swing
    return swing


def _trimmed(swing: Waveform) -> Waveform:
    """Wild points bend the first curve toward them, so they are peeled off in a few rounds."""
    points = swing.samples
    for _ in range(3):
        kept = without_outliers(swing, points)
        swing = Waveform(kept, swing.motion) if _is_enough(kept) else swing
    return swing


def _agreeing_points(swing: Waveform, samples: SwingSamples) -> SwingSamples:
    """The run of points near the swing in which agreement most outweighs disagreement: a maximum subarray."""
    start_s, end_s = swing.samples.span_s
    margin_s = max(end_s - start_s, 3 * swing.motion.period_s)
    points = samples.between(start_s - margin_s, end_s + margin_s)
    noise, sizes = swing.noise_allowance * robust_deviation(swing.residuals), swing.sizes_at(points.time_s)
    wobble = np.clip(WOBBLE_DEVIATIONS * noise[:, None], AGREEING_SHARE * sizes, MOST_WOBBLE * sizes)
    tolerances = np.hypot(AGREEING_DEVIATIONS * noise[:, None], wobble)
    disagreement = np.max((swing.residuals_at(points) / tolerances) ** 2, axis=0)
    slow_noise = noise[0] * min(1, 2 * _slow_share(swing))
    is_over = sizes < max(LEAST_SIZE_IN_NOISE * slow_noise, LEAST_SHARE_OF_START * swing.size)
    scores = 1 - np.where(is_over, WORST_DISAGREEMENT, np.minimum(disagreement, WORST_DISAGREEMENT))
    totals = np.concatenate([[0.0], np.cumsum(scores)])
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    return points[int(np.argmin(totals[: stop + 1])) : stop]


def _is_enough(points: SwingSamples) -> bool:
    return (
        len(points) >= LEAST_POINTS
        and points.span_s[1] > points.span_s[0]
        and bool(np.ptp(points.values, axis=1).any())
    )


def _lasting_misfit_share(swing: Waveform) -> float:
    """The misfit without its worst moments, and without the noise that changes from each point to the next."""
    residuals = swing.residuals[0]
    lasting = min(float(robust_deviation(residuals)), math.sqrt(abs(residuals[1:] @ residuals[:-1]) / len(residuals)))
    return misfit_share(swing) * lasting / (float(np.std(residuals)) or 1)


def _slow_share(swing: Waveform) -> float:
    """Of the misfit, what does not average out within a small part of a swing, as hum does."""
    time_s, residuals = swing.samples.time_s, swing.residuals[0]
    part = ((time_s - time_s[0]) / swing.motion.period_s * PARTS_OF_A_SWING).astype(np.intp)
    means = np.bincount(part, residuals)[part] / np.bincount(part)[part]
    return float(np.std(means)) / (float(np.std(residuals)) or 1)


def _fundamental_share(swing: Waveform) -> float:
    """Of the swing's size, what follows the angle itself. Its powers alone would fit a wave three times as fast."""
    angle = swing.drift.removed_from(swing.terms[0])
    return float(np.linalg.norm(swing.drift.removed_from(swing.samples.values) @ angle) / (angle @ angle) / swing.size)


def _is_convincing(swing: Waveform, samples: SwingSamples) -> bool:
    swings, slow_misfit = stretch_of(swing).swings, _slow_share(swing) * misfit_share(swing)
    points = samples.between(*swing.samples.span_s)
    return (
        swings >= (TWO_SWINGS if swing.motion.amplitude_rad < WIDEST_BRIEF_RAD else FEW_SWINGS)
        and _fundamental_share(swing) > LEAST_FUNDAMENTAL_SHARE
        and min(slow_misfit, _lasting_misfit_share(swing)) < MISFIT_PER_SWING * swings
        and slow_misfit < MOST_MISFIT
        and len(without_outliers(swing, points)) >= LEAST_AGREEING_SHARE * len(points)
    )


def _is_convincing_though_brief(swing: Waveform, samples: SwingSamples) -> bool:
    """A passage each way and another fit some wave whatever they are, so an end of the swing must be seen too."""
    swings = stretch_of(swing).swings
    return (
        LEAST_SWINGS <= swings < FEW_SWINGS
        and swing.shows_an_end
        and swing.motion.amplitude_rad < WIDEST_BRIEF_RAD
        and misfit_share(swing) < BRIEF_MISFIT * min(swings, TWO_SWINGS)
        and _whole_misfit_share(swing) < BRIEF_MISFIT * (2 * min(swings, TWO_SWINGS) - 1) ** 2
        and _fundamental_share(swing) > LEAST_FUNDAMENTAL_SHARE
        and _share_of_motion([swing], samples) > MOST_OF_THE_MOTION
    )


def _whole_misfit_share(swing: Waveform) -> float:
    """Along and across, with allowance for a fit that hugs few points."""
    along, whole = np.linalg.norm(swing.residuals[0]), np.linalg.norm(swing.residuals)
    return swing.noise_allowance * misfit_share(swing) * float(whole / (along or 1))


def _share_of_motion(swings: list[Waveform], samples: SwingSamples) -> float:
    """By kinetic energy, to which noise at rest adds little. No wild point counts for more than the swings' fastest."""
    is_own = np.zeros(len(samples) - 1, dtype=np.bool_)
    for swing in swings:
        is_own[slice(*np.searchsorted(samples.time_s, swing.samples.span_s))] = True
    fastest = max(math.tau * swing.size / swing.motion.period_s for swing in swings)
    steps_s = np.maximum(np.diff(samples.time_s), 1e-9)
    energies = np.minimum(np.linalg.norm(np.diff(samples.values), axis=0) / steps_s, fastest) ** 2 * steps_s
    return float(energies[is_own].sum() / energies.sum())


def without_outliers(swing: Waveform, points: SwingSamples) -> SwingSamples:
    """Sigma clipping: the points that lie as near the motion as noise can explain."""
    residuals, sizes = swing.residuals_at(points), swing.sizes_at(points.time_s)
    usual = _usual_noise(swing, residuals, sizes)
    noise = np.clip(_local_noise(residuals, points, swing.motion.period_s), usual, MOST_LOCAL_NOISE * usual)
    return points[
        np.all(np.abs(residuals) < np.maximum(OUTLIER_DEVIATIONS * noise, LEAST_OUTLIER_SHARE * sizes), axis=0)
    ]


def without_shaken_ends(swing: Waveform, points: SwingSamples) -> SwingSamples:
    """A tap on Start or Stop shakes a propped phone for a moment."""
    residuals, sizes = swing.residuals_at(points), swing.sizes_at(points.time_s)
    limit = np.maximum(SHAKEN_NOISE * _usual_noise(swing, residuals, sizes), LEAST_OUTLIER_SHARE * sizes)
    is_calm = np.all(_local_noise(residuals, points, swing.motion.period_s / 4) < limit, axis=0)
    most = int(MOST_SHAKEN_SHARE * len(points))
    first, from_last = (min(int(np.argmax(is_calm[::way])), most) for way in (1, -1))
    return points[first : len(points) - from_last]


def _usual_noise(swing: Waveform, residuals: Floats, sizes: Floats) -> Floats:
    """Wide swings are allowed more."""
    return swing.noise_allowance * robust_deviation(residuals)[:, None] * np.maximum(sizes / median(sizes), 1)


def _local_noise(residuals: Floats, points: SwingSamples, during_s: float) -> Floats:
    """For each point, the noise in its own piece of about this duration."""
    count = len(points)
    pieces = max(1, int(min(np.ptp(points.time_s) / during_s, count / LEAST_POINTS_FOR_NOISE)))
    firsts = np.linspace(0, count - count // pieces, pieces).astype(np.intp)
    noise = robust_deviation(residuals[:, firsts[:, None] + np.arange(count // pieces)])
    return noise[:, np.arange(count, dtype=np.int64) * pieces // count]


def _first_guess(crossings: Crossings) -> Motion:
    """The motion that passes the middle at the crossings, and shrinks as their amplitudes do."""
    start_s, end_s = crossings.span_s
    phases_rad = math.pi * (np.arange(len(crossings.times_s), dtype=np.float64) + 0.5)
    log_amplitudes = np.log(crossings.amplitudes)
    third_of_decay = max(float(log_amplitudes[0] - log_amplitudes[-1]), 0) / (end_s - start_s) / 3
    start = Motion(start_s, crossings.period_s, math.pi / 2, USUAL_AMPLITUDE_RAD, *[third_of_decay] * 3)
    if len(crossings.times_s) < LEAST_CROSSINGS:
        return start

    def misfit(motion: Motion, _: Floats) -> Floats:
        amplitude_rad, phase_rad = motion.amplitude_and_phase(crossings.times_s)
        scales = np.log(np.sin(amplitude_rad[1:] / 2) + np.sin(amplitude_rad[:-1] / 2)) - log_amplitudes
        leads, scales = _evened(phase_rad - phases_rad), _evened(scales)
        return np.concatenate([leads / CROSSING_DEVIATION_RAD, (scales - scales.mean()) / LOG_AMPLITUDE_DEVIATION])

    return start.with_parameters(last(fit_motion(misfit, start, ROUGHLY)).parameters)


def _evened(halves: Floats) -> Floats:
    """Means of neighbours, since the two sides of a swing seldom look alike."""
    return (halves[1:] + halves[:-1]) / 2
