"""From a recording to its best free swing, measured."""

import math
from functools import partial

import numpy as np

from pendweb.analysis.swing.amplitude import (
    ModelAverage,
    amplitude_from_angles,
    amplitude_from_track,
    correct_for_amplitude,
    is_straight,
)
from pendweb.analysis.swing.cautions import (
    cautions_about_amplitude,
    cautions_about_interruptions,
    cautions_about_period,
    health_of,
)
from pendweb.analysis.swing.crossings import swings_briefly
from pendweb.analysis.swing.curves import curves_of, cycles_of
from pendweb.analysis.swing.cycles import cycle_residuals
from pendweb.analysis.swing.free_swings import (
    LEAST_POINTS,
    find_free_swings,
    misfit_share,
    stretch_of,
    without_outliers,
    without_shaken_ends,
)
from pendweb.analysis.swing.friction import equivalent_damping_per_s, judge_friction
from pendweb.analysis.swing.motion import MOST_AMPLITUDE_RAD
from pendweb.analysis.swing.period import PeriodFit, measure_period
from pendweb.analysis.swing.results import Swing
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
# When the best pendulum misses the swing by this share of its amplitude, its angles mean nothing.
HOPELESS_MISFIT = 0.25


def measure_swing(
    recording: Track | Signal, span_s: tuple[float, float] | None = None, choice: int | None = None
) -> Swing:
    """Measure a free swing within the span: the one that gives the best period, or the chosen one of `stretches`."""
    return finish(measure_in_slices(recording, span_s, choice))


def measure_in_slices(
    recording: Track | Signal, span_s: tuple[float, float] | None = None, choice: int | None = None
) -> Slices[Swing]:
    """The same as `measure_swing`, with pauses."""
    found = found_in(recording)
    samples = without_repeats(found.between(*span_s) if span_s else found).thinned(MOST_POINTS_SEARCHED)
    candidates = yield from _free_swings(samples)
    if choice is None:
        choice = max(range(len(candidates)), key=lambda index: _promise(candidates[index]))
    elif not 0 <= choice < len(candidates):
        raise Refusal("no-such-swing", count=len(candidates))

    cautions = [*recording.cautions, *cautions_about_interruptions(candidates, choice, samples)]
    points = _trusted_points(recording, candidates[choice], samples)
    swing, fit = yield from Waveform(points.thinned(MOST_POINTS), candidates[choice].motion).refitted(CLOSELY)
    candidates[choice], (start_s, end_s) = swing, swing.samples.span_s
    readings, health = cycle_residuals(swing), health_of(recording, found, swing)
    timing = measure_period(swing, fit, readings, tracker_bias_px(recording))
    cautions += cautions_about_period(swing, timing, readings, health)
    yield
    geometry, why_not = yield from _geometry(recording, swing, timing)
    cautions += why_not
    yield

    damping = partial(equivalent_damping_per_s, end_s=end_s)
    angles = correct_for_amplitude(swing, timing, geometry) if geometry else None
    if geometry and angles:
        cautions += cautions_about_amplitude(geometry, angles.period_ratio, ellipse_share(swing))
    likeliest = geometry.likeliest if geometry else None
    motion = likeliest.motion if likeliest else swing.motion
    # The curves come from one explanation and the amplitude from all. The user is to see one amplitude.
    scale = angles.amplitude_rad.value / motion.amplitude_rad if angles else 1.0
    angle, fitted, speed = scale * curves_of(recording, swing, likeliest)
    return Swing(
        period_s=timing.period_s,
        small_angle_period_s=angles.small_angle_period_s if angles else None,
        amplitude_rad=angles.amplitude_rad if angles else None,
        damping_per_s=geometry.quantity(damping) if geometry else motion.quantity(damping, timing.covariance),
        budget=angles.budget if angles else None,
        friction=judge_friction(motion, readings, knows_angle=geometry is not None),
        start_s=start_s,
        end_s=end_s,
        frames=len(recording.time_s),
        tracked=len(found),
        time_s=recording.time_s,
        angle_rad=angle,
        fitted_rad=fitted,
        fitted_rad_s=speed,
        used=np.bincount(points.rows.astype(np.intp), minlength=len(angle)) > 0,
        arc=likeliest.camera.arc(motion.amplitude_rad) if likeliest and likeliest.camera else None,
        cycles=cycles_of(readings, swing.motion, angles.amplitude_rad.value if angles else swing.size),
        stretches=tuple(map(stretch_of, candidates)),
        choice=choice,
        health=health,
        cautions=tuple(cautions),
    )


def _free_swings(samples: SwingSamples) -> Slices[list[Waveform]]:
    if len(samples) < LEAST_POINTS:
        raise Refusal("too-few-points", points=len(samples))
    swings = yield from find_free_swings(samples)
    if not swings:
        raise Refusal("too-few-swings") if swings_briefly(samples) else Refusal("no-free-swing")
    flat = [swing for swing in swings if ellipse_share(swing) < ROUND_PATH]
    if not flat:
        raise Refusal("goes-round")
    return flat


def _promise(swing: Waveform) -> float:
    """Grows as the period's relative uncertainty falls. Below a hundredth of the amplitude, noise is no limit."""
    return stretch_of(swing).swings * math.sqrt(len(swing.samples)) / math.hypot(misfit_share(swing), 0.01)


def _geometry(
    recording: Track | Signal, swing: Waveform, timing: PeriodFit
) -> Slices[tuple[ModelAverage | None, list[Caution]]]:
    """The true angles, or else why a recording that should give them does not."""
    if isinstance(recording, Track):
        if is_straight(swing, recording):
            return None, [Caution("straight-path")]
        geometry = yield from amplitude_from_track(swing, timing, recording)
    elif recording.kind == "angle" and swing.size < MOST_AMPLITUDE_RAD:
        geometry = yield from amplitude_from_angles(swing, timing.wander_rad)
    else:
        return None, []
    return (None, [Caution("not-free")]) if geometry.misfit_share > HOPELESS_MISFIT else (geometry, [])


def _trusted_points(recording: Track | Signal, swing: Waveform, samples: SwingSamples) -> SwingSamples:
    """A camera can be shaken. What shakes a sensor in the bob is the pendulum's own doing."""
    points = samples.between(*swing.samples.span_s)
    return without_outliers(swing, without_shaken_ends(swing, points) if isinstance(recording, Track) else points)
