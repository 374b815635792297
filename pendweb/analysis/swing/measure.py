"""From a recording to its best free swing, measured."""

import math
from collections.abc import Callable

import numpy as np

from pendweb.analysis.swing import doubts
from pendweb.analysis.swing.cycles import Readings, read_cycles
from pendweb.analysis.swing.friction import equivalent_damping_per_s, judge_friction
from pendweb.analysis.swing.geometry import Geometry, fit_angles
from pendweb.analysis.swing.motion import MOST_AMPLITUDE_RAD, Motion
from pendweb.analysis.swing.results import Cycles, Health, PeriodBudget, Slices, Swing
from pendweb.analysis.swing.rhythm import swings_briefly
from pendweb.analysis.swing.samples import Samples, found_in, median, tracker_bias_px, values_of, without_repeats
from pendweb.analysis.swing.strays import without_shaken_ends, without_strays
from pendweb.analysis.swing.stretches import (
    LEAST_POINTS,
    find_free_swings,
    misfit_share,
    stretch_of,
)
from pendweb.analysis.swing.surroundings import doubts_about_surroundings
from pendweb.analysis.swing.timing import Timing, time_swing
from pendweb.analysis.swing.view import fit_view
from pendweb.analysis.swing.waveform import CLOSELY, Waveform
from pendweb.records import Floats, Quantity, Refusal, Signal, Track

# Half an hour at 30 frames a second. More points would cost time and add nothing that a real pendulum keeps to.
MOST_POINTS = 54_000
# A pause counts as a gap when at least two frames are missing.
GAP_IN_FRAMES = 2.5
# A path this open is a circle, or something that turns.
ROUND_PATH = 0.6


def measure_swing(
    recording: Track | Signal, span_s: tuple[float, float] | None = None, choice: int | None = None
) -> Swing:
    """Measure a free swing within the span: the one that gives the best period, or the chosen one of `stretches`."""
    slices = measure_in_slices(recording, span_s, choice)
    while True:
        try:
            next(slices)
        except StopIteration as finished:
            swing: Swing = finished.value
            return swing


def measure_in_slices(
    recording: Track | Signal, span_s: tuple[float, float] | None = None, choice: int | None = None
) -> Slices[Swing]:
    found = found_in(recording)
    samples = without_repeats(found.between(*span_s) if span_s else found)
    candidates = yield from _free_swings(samples)
    if choice is None:
        choice = max(range(len(candidates)), key=lambda index: _promise(candidates[index]))
    elif not 0 <= choice < len(candidates):
        raise Refusal("no-such-swing", count=len(candidates))

    points = samples.between(*candidates[choice].samples.span_s)
    points = without_shaken_ends(candidates[choice], points) if isinstance(recording, Track) else points
    points = without_strays(candidates[choice], points)
    swing, fit = yield from Waveform(points.thinned(MOST_POINTS), candidates[choice].motion).refitted(CLOSELY)
    neighbourhood = doubts_about_surroundings(candidates, choice, samples)
    candidates[choice] = swing
    start_s, end_s = swing.samples.span_s
    readings = read_cycles(swing)
    timing = time_swing(swing, fit, readings, tracker_bias_px(recording))
    yield
    geometry = yield from _geometry(recording, swing, timing)
    yield
    motion = geometry.likeliest.motion if geometry else swing.motion
    camera = geometry.likeliest.camera if geometry else None
    health = _health(recording, found, swing)
    cautions = [
        *recording.cautions,
        *neighbourhood,
        *doubts.doubts_about_timing(swing, timing, health),
    ]

    def quantity(of: Callable[[Motion], float]) -> Quantity:
        return geometry.quantity(of) if geometry else motion.quantity(of, timing.covariance)

    small_angle_period_s = amplitude_rad = budget = None
    if geometry:
        ratio = quantity(lambda motion: _period_ratio(motion, end_s))
        amplitude_rad = quantity(lambda motion: motion.amplitude_rad)
        ellipse = doubts.ellipse_share(swing)
        small_angle_period_s, budget = _small_angle_period(
            timing, ratio, math.hypot(ellipse, geometry.misfit_share), geometry.creep
        )
        cautions += doubts.doubts_about_shape(geometry, amplitude_rad, ratio, ellipse)

    angle, fitted, speed = _curves(recording, found.between(start_s, end_s), swing, geometry)
    used = np.zeros(len(angle), dtype=np.bool_)
    used[points.rows] = True
    return Swing(
        period_s=timing.period_s,
        small_angle_period_s=small_angle_period_s,
        amplitude_rad=amplitude_rad,
        damping_per_s=quantity(lambda motion: equivalent_damping_per_s(motion, end_s)),
        budget=budget,
        friction=judge_friction(motion, readings, knows_angle=geometry is not None),
        start_s=start_s,
        end_s=end_s,
        frames=len(recording.time_s),
        tracked=len(found),
        time_s=recording.time_s,
        angle_rad=angle,
        fitted_rad=fitted,
        fitted_rad_s=speed,
        used=used,
        arc=camera.arc(motion.amplitude_rad) if camera else None,
        cycles=_cycles(readings, swing.motion, motion.amplitude_rad if geometry else swing.size),
        stretches=tuple(map(stretch_of, candidates)),
        choice=choice,
        health=health,
        cautions=tuple(cautions),
    )


def _free_swings(samples: Samples) -> Slices[list[Waveform]]:
    if len(samples) < LEAST_POINTS:
        raise Refusal("too-few-points", points=len(samples))
    swings = yield from find_free_swings(samples)
    if not swings:
        raise Refusal("too-few-swings") if swings_briefly(samples) else Refusal("no-free-swing")
    flat = [swing for swing in swings if doubts.ellipse_share(swing) < ROUND_PATH]
    if not flat:
        raise Refusal("goes-round")
    return flat


def _promise(swing: Waveform) -> float:
    """Grows as the period's relative uncertainty falls. Below a hundredth of the amplitude, noise is no limit."""
    return stretch_of(swing).swings * math.sqrt(len(swing.samples)) / math.hypot(misfit_share(swing), 0.01)


def _geometry(recording: Track | Signal, swing: Waveform, timing: Timing) -> Slices[Geometry | None]:
    if isinstance(recording, Track):
        return (yield from fit_view(swing, timing.wander_rad, recording))
    if recording.kind == "angle" and swing.size < MOST_AMPLITUDE_RAD:
        return (yield from fit_angles(swing, timing.wander_rad))
    return None


def _period_ratio(motion: Motion, end_s: float) -> float:
    return motion.mean_period_s(motion.start_s, end_s) * motion.natural_frequency_rad_s / math.tau


def _small_angle_period(timing: Timing, ratio: Quantity, oddness: float, creep: float) -> tuple[Quantity, PeriodBudget]:
    """A path that is off by some share of the amplitude puts the amplitude's effect in doubt by about twice that."""
    period_s = timing.period_s.value / ratio.value
    noise_s = math.sqrt(timing.period_s.uncertainty**2 - timing.jitter_s**2)
    budget = PeriodBudget(
        fit_s=math.hypot(noise_s / ratio.value, period_s * timing.step / 2),
        amplitude_s=period_s * math.hypot(ratio.relative_uncertainty, 2 * oddness * (ratio.value - 1), creep),
        timing_s=timing.jitter_s / ratio.value,
    )
    return Quantity(period_s, math.hypot(budget.fit_s, budget.amplitude_s, budget.timing_s)), budget


def _curves(
    recording: Track | Signal, seen: Samples, swing: Waveform, geometry: Geometry | None
) -> tuple[Floats, Floats, Floats]:
    """For every frame: the angle from rest, the fitted angle and its rate of change."""
    values = values_of(recording)
    start_s, end_s = seen.span_s
    inside = np.flatnonzero((recording.time_s >= start_s) & (recording.time_s <= end_s))
    inside = inside[np.argsort(recording.time_s[inside], kind="stable")]
    fitted, speed = np.full((2, len(recording.time_s)), np.nan)
    if geometry:
        motion, camera = geometry.likeliest.motion, geometry.likeliest.camera
        angle = camera.angle_rad(values) if camera else values[0]
        time_s = recording.time_s[inside]
        half_turns = round((motion.phase_rad - swing.motion.phase_rad) / math.pi)
        phase_rad = swing.motion.progress(time_s).phase_rad + math.pi * half_turns
        progress = motion.progress(time_s)._replace(phase_rad=phase_rad)
        fitted[inside], speed[inside] = progress.angle_and_speed(motion.natural_frequency_rad_s)
    else:
        angle, instant_s = values[0], 1e-5 * swing.motion.period_s
        now, soon = (
            swing.curve(swing.motion.progress(recording.time_s[inside] + wait_s))[0] for wait_s in (0, instant_s)
        )
        fitted[inside], speed[inside] = now, (soon - now) / instant_s
    return angle - np.mean((angle - fitted)[swing.samples.rows]), fitted, speed


def _cycles(readings: Readings, motion: Motion, first_amplitude: float) -> Cycles:
    seconds_per_rad = motion.period_s / math.tau
    marks_s = readings.time_s - readings.lead_rad * seconds_per_rad
    doubts_s = readings.lead_uncertainty_rad * seconds_per_rad
    shares = readings.sizes * (1 + readings.excess)
    is_whole = np.diff(readings.count) == 1
    return Cycles(
        time_s=((marks_s[1:] + marks_s[:-1]) / 2)[is_whole],
        period_s=np.diff(marks_s)[is_whole],
        period_uncertainty_s=np.hypot(doubts_s[1:], doubts_s[:-1])[is_whole],
        amplitude_rad=(first_amplitude * (shares[1:] + shares[:-1]) / 2)[is_whole],
    )


def _health(recording: Track | Signal, found: Samples, swing: Waveform) -> Health:
    start_s, end_s = swing.samples.span_s
    frames = int(np.count_nonzero((recording.time_s >= start_s) & (recording.time_s <= end_s)))
    seen = found.between(start_s, end_s)
    pauses_s = np.diff(seen.time_s)
    gaps_s = pauses_s[pauses_s > GAP_IN_FRAMES * median(pauses_s[pauses_s > 0])]
    return Health(
        clock=recording.clock if isinstance(recording, Track) else "table",
        frame_rate_hz=(frames - 1) / (end_s - start_s),
        gaps=len(gaps_s),
        longest_gap_s=float(gaps_s.max(initial=0)),
        tracked_share=len(seen) / frames,
        residual=float(np.sqrt(np.mean(np.sum(swing.errors**2, axis=0)))),
        residual_share_of_amplitude=misfit_share(swing),
    )
