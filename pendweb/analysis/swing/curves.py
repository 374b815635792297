"""A measured swing frame by frame and cycle by cycle, for plots and files."""

import math

import numpy as np

from pendweb.analysis.swing.cycles import CycleResiduals
from pendweb.analysis.swing.film_model import Hypothesis
from pendweb.analysis.swing.motion import Motion
from pendweb.analysis.swing.results import Cycles
from pendweb.analysis.swing.samples import direction_of, median, values_of
from pendweb.analysis.swing.waveform import Waveform
from pendweb.records import Floats, Signal, Track

# Smoothing reaches this far to each side.
SMOOTHING_FRAMES = 3


def curves_of(recording: Track | Signal, swing: Waveform, hypothesis: Hypothesis | None) -> Floats:
    """Three rows with a column for every frame: the angle from rest, the fitted angle and its rate of change."""
    values, (start_s, end_s) = values_of(recording), swing.samples.span_s
    inside = np.flatnonzero((recording.time_s >= start_s) & (recording.time_s <= end_s))
    inside = inside[np.argsort(recording.time_s[inside], kind="stable")]
    time_s = recording.time_s[inside]
    fitted, speed = np.full((2, len(recording.time_s)), np.nan)
    fitted[inside], speed[inside] = (
        _fitted_angle(swing, hypothesis.motion, time_s) if hypothesis else _fitted_signal(swing, time_s)
    )
    angle = hypothesis.camera.angle_rad(values) if hypothesis and hypothesis.camera else _direction(swing) @ values
    return np.stack([angle - np.mean((angle - fitted)[swing.samples.rows]), fitted, speed])


def _fitted_angle(swing: Waveform, motion: Motion, time_s: Floats) -> tuple[Floats, Floats]:
    """The amplitude of the true angles, with the phase of the fit that timed the swing."""
    half_turns = round((motion.phase_rad - swing.motion.phase_rad) / math.pi)
    phase_rad = swing.motion.amplitude_and_phase(time_s).phase_rad + math.pi * half_turns
    return (
        motion.amplitude_and_phase(time_s)._replace(phase_rad=phase_rad).angle_and_speed(motion.natural_frequency_rad_s)
    )


def _fitted_signal(swing: Waveform, time_s: Floats) -> tuple[Floats, Floats]:
    instant_s, along = 1e-5 * swing.motion.period_s, _direction(swing)
    now, soon = (along @ swing.curve(swing.motion.amplitude_and_phase(time_s + wait_s)) for wait_s in (0, instant_s))
    return now, (soon - now) / instant_s


def _direction(swing: Waveform) -> Floats:
    """The distance along the path stands in for the angle where a track gives none."""
    return direction_of(swing.coefficients @ swing.terms)


def cycles_of(cycles: CycleResiduals, motion: Motion, first_amplitude: float) -> Cycles:
    seconds_per_rad = motion.period_s / math.tau
    marks_s = cycles.time_s - cycles.lead_rad * seconds_per_rad
    uncertainties_s = cycles.lead_uncertainty_rad * seconds_per_rad
    shares = cycles.sizes * (1 + cycles.excess)
    is_whole = np.diff(cycles.count) == 1
    return Cycles(
        time_s=((marks_s[1:] + marks_s[:-1]) / 2)[is_whole],
        period_s=np.diff(marks_s)[is_whole],
        period_uncertainty_s=np.hypot(uncertainties_s[1:], uncertainties_s[:-1])[is_whole],
        amplitude_rad=(first_amplitude * (shares[1:] + shares[:-1]) / 2)[is_whole],
    )


def smoothed(time_s: Floats, values: Floats) -> Floats:
    """A curve to draw, by local quadratic regression over both sides, so nothing lags. No result depends on it."""
    known = np.flatnonzero(np.isfinite(values))
    result = values.copy()
    if len(known) <= 2 * SMOOTHING_FRAMES:
        return result
    centres = np.arange(len(known)).clip(SMOOTHING_FRAMES, len(known) - SMOOTHING_FRAMES - 1)
    around = known[centres[:, None] + np.arange(-SMOOTHING_FRAMES, SMOOTHING_FRAMES + 1)]
    offsets_s = time_s[around] - time_s[known, None]
    offsets = offsets_s / (float(median(np.abs(offsets_s).max(axis=1))) or 1)
    weights = np.exp(-(offsets**2))  # points beyond a gap have no say
    powers = np.stack([np.ones_like(offsets), offsets, offsets**2], axis=1)
    products = (powers * weights[:, None]) @ powers.transpose(0, 2, 1) + 1e-9 * np.eye(3)
    result[known] = np.linalg.solve(products, powers @ (weights * values[around])[..., None])[:, 0, 0]
    return result
