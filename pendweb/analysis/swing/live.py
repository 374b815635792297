"""A quick estimate while the track still grows, from the times at which the bob passes the middle."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.camera import Camera
from pendweb.analysis.swing.results import Cycles, Estimate
from pendweb.analysis.swing.rhythm import Rhythm, find_rhythms
from pendweb.analysis.swing.samples import Samples, found_in, median, robust_deviation
from pendweb.dynamics.exact import period_ratio
from pendweb.records import Floats, Quantity, Track

# Five minutes at 30 frames a second: by then the period is far better known than any length.
MOST_FRAMES = 9000
MOST_ARC_POINTS = 600
LEAST_ARC_POINTS = 10
LEAST_REACH_PX = 1.5
RECENT_CYCLES = 5
# Coarse views of one swing end up to this many periods before the fine ones do.
SAME_SWING_PERIODS = 1.5
# The quick arc takes the camera to be square on. A tilt that goes unnoticed changes the amplitude by about this.
AMPLITUDE_DOUBT = 0.03
# Even without noise, a passage is timed no better than this share of the period.
LEAST_PASSAGE_DOUBT = 2e-4
# A path that hardly bends is drawn as the arc of a swing of about a degree.
FLATTEST_ARC_RAD = 0.02
# Drawn curves are smoothed over this many frames to each side.
SMOOTHING_FRAMES = 3


def estimate(track: Track) -> Estimate | None:
    """What the latest free swing shows so far, or None until the bob has moved along an arc."""
    recent = slice(-MOST_FRAMES, None)
    track = replace(track, time_s=track.time_s[recent], x_px=track.x_px[recent], y_px=track.y_px[recent])
    samples = found_in(track)
    rhythm = _latest_rhythm(samples)
    on_arc = (samples.between(*rhythm.span_s) if rhythm else samples).thinned(MOST_ARC_POINTS)
    if len(on_arc) < LEAST_ARC_POINTS or np.ptp(on_arc.values[0]) < 2 * LEAST_REACH_PX:
        return None
    camera = _square_view(on_arc.values)
    angle_rad = camera.angle_rad(np.stack([track.x_px, track.y_px]))
    arc = camera.arc(float(np.abs(camera.angle_rad(on_arc.values)).max()))
    if not rhythm:
        return Estimate(track.time_s, angle_rad, arc, Cycles(*np.empty((4, 0))), None, None, None, None)
    amplitudes_rad = 2 * np.arcsin(np.minimum(rhythm.reaches / (2 * camera.length_px), 0.99))
    period_s, small_angle_period_s, passage_doubt_s = _periods(rhythm, amplitudes_rad)
    cycles = _cycles(rhythm, amplitudes_rad, passage_doubt_s)
    recent_period_s = float(cycles.period_s[-RECENT_CYCLES:].mean())
    amplitude_rad = float(amplitudes_rad[-2:].mean())
    return Estimate(
        track.time_s, angle_rad, arc, cycles, amplitude_rad, recent_period_s, period_s, small_angle_period_s
    )


def smoothed(time_s: Floats, values: Floats) -> Floats:
    """For drawing only: each point moves onto the parabola through its neighbours on both sides, so nothing lags."""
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


def _latest_rhythm(samples: Samples) -> Rhythm | None:
    rhythms = [rhythm for rhythm in find_rhythms(samples) if median(rhythm.reaches) > LEAST_REACH_PX]
    if not rhythms:
        return None
    latest = max(rhythms, key=lambda rhythm: rhythm.span_s[1])
    since_s = latest.span_s[1] - SAME_SWING_PERIODS * latest.period_s
    current = [rhythm for rhythm in rhythms if rhythm.span_s[1] >= since_s]
    most = max(len(rhythm.reaches) for rhythm in current)
    return next(rhythm for rhythm in current if len(rhythm.reaches) >= 0.8 * most)  # the finest view comes first


def _square_view(places: Floats) -> Camera:
    """The circle y = a + b·x + c·(x² + y²), which stays well behaved when the arc is nearly straight."""
    middle = places.mean(axis=1)
    x, y = places - middle[:, None]
    design = np.column_stack([np.ones_like(x), x, x**2 + y**2])
    errors = fit_linear(design, y).residuals
    is_near = np.abs(errors) <= 4 * robust_deviation(errors)
    a, b, c = fit_linear(design[is_near], y[is_near]).parameters.tolist()
    c = min(c, -FLATTEST_ARC_RAD / float(np.ptp(x)))
    pivot = complex(-b, 1) / (2 * c)
    length_px = math.sqrt(max(abs(pivot) ** 2 - a / c, 1.0))
    roll_rad = float(np.mean(np.arctan2(pivot.real - x, y - pivot.imag)))
    rest_px = complex(*middle) + pivot + length_px * complex(-math.sin(roll_rad), math.cos(roll_rad))
    return Camera(rest_px, length_px, rest_px, 0.0, length_px, roll_rad)


def _periods(rhythm: Rhythm, amplitudes_rad: Floats) -> tuple[Quantity, Quantity, float]:
    """The mean period, the small-angle period, and the scatter of the passages about them."""
    ratios = period_ratio(amplitudes_rad)
    small_swings = np.concatenate([[0.0], np.cumsum(ratios) / 2])
    side = (-1.0) ** np.arange(len(small_swings))  # passages to the left and to the right are timed a little apart
    fit = fit_linear(np.column_stack([small_swings, np.ones_like(side), side]), rhythm.passages_s)
    scatter_s = max(fit.scatter, LEAST_PASSAGE_DOUBT * rhythm.period_s)
    # Neighbouring passages share a turning point, and with it half of their error.
    slope = fit.quantities(2 * scatter_s**2 * fit.unit_covariance())[0]
    ratio = float(ratios.mean())
    view_doubt_s = slope.value * 2 * AMPLITUDE_DOUBT * (ratio - 1)
    return slope.scaled(ratio), Quantity(slope.value, math.hypot(slope.uncertainty, view_doubt_s)), scatter_s


def _cycles(rhythm: Rhythm, amplitudes_rad: Floats, passage_doubt_s: float) -> Cycles:
    marks_s = rhythm.passages_s[::2]
    count = len(marks_s) - 1
    return Cycles(
        time_s=(marks_s[1:] + marks_s[:-1]) / 2,
        period_s=np.diff(marks_s),
        period_uncertainty_s=np.full(count, math.sqrt(2) * passage_doubt_s),
        amplitude_rad=amplitudes_rad[: 2 * count].reshape(-1, 2).mean(axis=1),
    )
