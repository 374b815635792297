"""From a recording to its best free swing, measured."""

import math
from functools import partial

import numpy as np

from pendweb.analysis.swing.amplitude import correct_for_amplitude, fit_true_angles
from pendweb.analysis.swing.cautions import (
    cautions_about_amplitude,
    cautions_about_clock,
    cautions_about_interruptions,
    cautions_about_period,
    health_of,
)
from pendweb.analysis.swing.clock import retimed, without_steps
from pendweb.analysis.swing.curves import curves_of, cycles_of
from pendweb.analysis.swing.cycles import cycle_residuals
from pendweb.analysis.swing.free_swings import (
    LEAST_POINTS,
    find_free_swings,
    misfit_share,
    stretch_of,
    why_no_free_swing,
    without_outliers,
    without_shaken_ends,
)
from pendweb.analysis.swing.friction import equivalent_damping_per_s, judge_friction
from pendweb.analysis.swing.period import measure_period
from pendweb.analysis.swing.results import Stretch, Swing
from pendweb.analysis.swing.samples import SwingSamples, found_in, tracker_bias_px, without_repeats
from pendweb.analysis.swing.waveform import CLOSELY, Waveform, ellipse_share
from pendweb.records import Caution, Refusal, Signal, Track
from pendweb.slices import Slices, finish

# A quarter of an hour at 30 frames a second. More would cost memory, and add nothing that a real pendulum keeps to.
MOST_POINTS = 27_000
# Two hours at that rate, and as much as a phone has the memory to search.
MOST_POINTS_SEARCHED = 216_000
# A path this open is a circle, or something that turns.
ROUND_PATH = 0.6


def measure_swing(
    recording: Track | Signal, span_s: tuple[float, float] | None = None, choice: int | None = None
) -> Swing:
    """Measure a free swing within the span: the one that gives the best period, or the chosen one of `stretches`."""
    return finish(measure_in_slices(recording, span_s, choice))


def measure_in_slices(
    recording: Track | Signal,
    span_s: tuple[float, float] | None = None,
    choice: int | None = None,
    *,
    is_pendulum: bool = True,
) -> Slices[Swing]:
    """The same as `measure_swing`, with pauses. What is no pendulum gets no angle."""
    found = found_in(recording)
    samples = without_repeats(found.between(*span_s) if span_s else found).thinned(MOST_POINTS_SEARCHED)

    swings = yield from _free_swings(samples)
    choice = _checked_or_best(choice, swings)
    cautions = [*recording.cautions, *cautions_about_interruptions(swings, choice, samples)]

    points = _trusted_points(recording, swings[choice], samples)
    swing, fit = yield from Waveform(points.thinned(MOST_POINTS), swings[choice].motion).refitted(CLOSELY)
    start_s, end_s = swing.samples.span_s
    health = health_of(recording, found, swing)
    swing, fit, steps = yield from without_steps(swing, fit)
    cycles = cycle_residuals(swing)
    period = measure_period(swing, fit, cycles, tracker_bias_px(recording), steps)
    stretches = [*map(stretch_of, swings)]
    cautions += cautions_about_period(swing, period, cycles, health)
    yield

    angles, why_not = (yield from fit_true_angles(recording, swing, period)) if is_pendulum else (None, [])
    if not is_pendulum or Caution("straight-path") in why_not:
        period = period.between_turns(swing)
    stretches[choice] = Stretch(start_s, end_s, period.period_s.value)
    cautions += [*cautions_about_clock(steps, period), *why_not]
    yield

    damping = partial(equivalent_damping_per_s, end_s=end_s)
    correction = correct_for_amplitude(swing, period, cycles, angles) if angles else None
    if angles and correction:
        cautions += cautions_about_amplitude(angles, correction, ellipse_share(swing))
    likeliest = angles.likeliest if angles else None
    motion = likeliest.motion if likeliest else swing.motion
    # The curves come from one hypothesis and the amplitude from all. The user is to see one amplitude.
    scale = correction.amplitude_rad.value / motion.amplitude_rad if correction else 1.0
    angle, fitted, speed = scale * curves_of(retimed(recording, swing.samples), swing, likeliest)
    return Swing(
        period_s=angles.allowing_for_shutter(period.period_s) if angles else period.period_s,
        small_angle_period_s=correction.small_angle_period_s if correction else None,
        amplitude_rad=correction.amplitude_rad if correction else None,
        damping_per_s=angles.quantity(damping) if angles else motion.quantity(damping, period.covariance),
        budget=correction.budget if correction else None,
        friction=judge_friction(motion, cycles, knows_angle=angles is not None),
        start_s=start_s,
        end_s=end_s,
        frames=len(recording.time_s),
        tracked=len(found),
        time_s=recording.time_s,
        angle_rad=angle,
        fitted_rad=fitted,
        fitted_rad_s=speed,
        used=np.bincount(points.rows.astype(np.intp), minlength=len(angle)) > 0,
        arc=angles.arc if angles else None,
        cycles=cycles_of(cycles, swing.motion, correction.amplitude_rad.value if correction else swing.size),
        stretches=tuple(stretches),
        choice=choice,
        health=health,
        cautions=tuple(cautions),
    )


def _free_swings(samples: SwingSamples) -> Slices[list[Waveform]]:
    if len(samples) < LEAST_POINTS:
        raise Refusal("too-few-points", points=len(samples))
    swings = yield from find_free_swings(samples)
    if not swings:
        raise why_no_free_swing(samples)
    flat = [swing for swing in swings if ellipse_share(swing) < ROUND_PATH]
    if not flat:
        raise Refusal("goes-round")
    return flat


def _checked_or_best(choice: int | None, swings: list[Waveform]) -> int:
    if choice is None:
        return max(range(len(swings)), key=lambda index: _precision(swings[index]))
    if not 0 <= choice < len(swings):
        raise Refusal("no-such-swing", count=len(swings))
    return choice


def _precision(swing: Waveform) -> float:
    """Grows as the period's relative uncertainty falls. Below a hundredth of the amplitude, noise is no limit."""
    return stretch_of(swing).swings * math.sqrt(len(swing.samples)) / math.hypot(misfit_share(swing), 0.01)


def _trusted_points(recording: Track | Signal, swing: Waveform, samples: SwingSamples) -> SwingSamples:
    """A camera can be shaken. What shakes a sensor in the bob is the pendulum's own doing."""
    points = samples.between(*swing.samples.span_s)
    return without_outliers(swing, without_shaken_ends(swing, points) if isinstance(recording, Track) else points)
