"""From a gyroscope's rates of turning to the angle of the swing, however the sensor hangs.

The axis is that of the strongest steady oscillation. The rate about it is integrated, which turns the sensor's offset
and noise into a drift. A free swing is its own mirror image half a period later, so the mean of the two is the place
of rest, drift and all. Where that mean does not keep still, a hand is at work.
"""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.calculus import running_sum
from pendweb.analysis.swing.samples import Indices, median
from pendweb.records import Caution, Clock, Floats, Mask, Refusal, Signal

# Makers of phones' gyroscopes promise their sensitivity to about this share.
GAIN_UNCERTAINTY = 0.01
# A lone axis that is 14° off the swing's reads this much too little, and nothing shows it.
LONE_AXIS_UNCERTAINTY = 0.03
LEAST_READINGS = 16
# With fewer readings in a swing, their integral is no angle to rely on.
LEAST_READINGS_PER_SWING = 8
# Two readings fix the wave between them only while they are well under half a period apart.
LONGEST_BRIDGED_GAP_PERIODS = 0.4

# A hand turns a phone far faster than a small swing does, so each stretch of this length counts the same at most.
LEVELLING_S = 2.0
MOST_LEVELLING = 30
FEWEST_CYCLES = 2
SPECTRUM_PADDING = 4
# Turning about the string is taken for the swing only when it has this many times the power of anything else.
TWIST_HANDICAP = 100

STEPS_PER_HALF = 16
LEAST_HALVES = 4
# In a free swing the place of rest moves by less than this share of the bob's speed.
MOST_RESTLESSNESS = 0.05
# Turning about other axes, as a share of the rate about the swing's own.
NOTABLE_TWIST = 0.25
# The cosine of the angle between the axis and the string, beyond which the motion is more twist than swing.
UPRIGHT_AXIS = 0.7
# A swing with less than this share of the largest one's energy is too faint to show its axis.
FAINT_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class _Swinging:
    period_s: float
    axis: Floats
    angle_rad: Floats
    is_free: Mask


def angle_from_rates(time_s: Floats, rates_rad_s: Floats, clock: Clock = "table", down: Floats | None = None) -> Signal:
    """The rates have a row for each of the sensor's axes, or a single one for the axis of the swing.

    `down` is the direction of the string in the sensor's axes, if known. It tells a swing from a stronger twist.
    Readings that are too sparse to integrate give the rate itself, as a signal that is no angle.
    """
    time_s, rates_rad_s = _fresh(time_s, rates_rad_s)
    if len(time_s) < LEAST_READINGS:
        raise Refusal("sensor-still")
    found = _swinging(time_s, rates_rad_s, rates_rad_s, down)
    if not found.is_free.any():
        return Signal(time_s, found.axis @ rates_rad_s, "other", clock=clock)
    # Once more, now that the handling can be left out of the search for the axis.
    offsets_rad_s = rates_rad_s[:, found.is_free].mean(axis=1, keepdims=True)
    again = _swinging(time_s, rates_rad_s, (rates_rad_s - offsets_rad_s) * found.is_free, down)
    found = again if again.is_free.any() else found

    twist, lost_share = _twist(time_s, rates_rad_s, found)
    cautions = [Caution("sensor-twists", {"percent": 100 * twist})] if twist > NOTABLE_TWIST else []
    if down is not None and abs(found.axis @ down) > UPRIGHT_AXIS:
        cautions = [Caution("sensor-only-twists")]
    axis = found.axis.tolist()
    return Signal(
        time_s,
        found.angle_rad,
        "angle",
        tuple(cautions),
        clock=clock,
        scale_uncertainty=math.hypot(GAIN_UNCERTAINTY, lost_share if len(axis) > 1 else LONE_AXIS_UNCERTAINTY),
        axis=(axis[0], axis[1], axis[2]) if len(axis) == 3 else None,
    )


def _fresh(time_s: Floats, rates_rad_s: Floats) -> tuple[Floats, Floats]:
    """A sensor that is asked too soon gives its last reading again."""
    is_known = np.isfinite(time_s) & np.isfinite(rates_rad_s).all(axis=0)
    time_s, rates_rad_s = time_s[is_known], rates_rad_s[:, is_known]
    is_new = np.diff(np.maximum.accumulate(time_s), prepend=-np.inf) > 0
    is_new[1:] &= np.diff(rates_rad_s).any(axis=0)
    return time_s[is_new], rates_rad_s[:, is_new]


def _swinging(time_s: Floats, rates_rad_s: Floats, searched: Floats, down: Floats | None) -> _Swinging:
    period_s, axis = _strongest_oscillation(time_s, searched, down)
    angle_rad, is_free = np.full(len(time_s), np.nan), np.zeros(len(time_s), dtype=np.bool_)
    steps_s = np.diff(time_s)
    if median(steps_s) < period_s / LEAST_READINGS_PER_SWING:
        breaks = np.flatnonzero(steps_s > LONGEST_BRIDGED_GAP_PERIODS * period_s) + 1
        for piece in np.split(np.arange(len(time_s), dtype=np.intp), breaks):
            if np.ptp(time_s[piece]) > LEAST_HALVES * period_s / 2:
                angle_rad[piece], is_free[piece] = _from_rest(time_s[piece], axis @ rates_rad_s[:, piece], period_s)
    return _Swinging(period_s, axis, angle_rad, is_free)


def _strongest_oscillation(time_s: Floats, rates_rad_s: Floats, down: Floats | None) -> tuple[float, Floats]:
    """Its period and its axis, from the highest line of the spectrum."""
    count = min(round(float(np.ptp(time_s) / median(np.diff(time_s)))) + 1, 2 * len(time_s))
    even_s, step_s = np.linspace(time_s[0], time_s[-1], count, retstep=True)
    even = np.array([np.interp(even_s, time_s, rates) for rates in rates_rad_s - median(rates_rad_s)[:, None]])
    energy = running_sum(np.sum(even**2, axis=0))[1:]
    level = np.sqrt(
        np.abs(np.subtract(*(np.interp(even_s + way * LEVELLING_S / 2, even_s, energy) for way in (1, -1))))
    )
    even = even / np.maximum(level, max(float(median(level)), level.max() / MOST_LEVELLING) or 1)
    size = 2 ** math.ceil(math.log2(SPECTRUM_PADDING * count))
    spectra = np.fft.rfft((even - even.mean(axis=1, keepdims=True)) * np.hanning(count), size)
    power = np.sum(np.abs(spectra) ** 2, axis=0)
    if down is not None:
        power -= (1 - 1 / TWIST_HANDICAP) * np.abs(down @ spectra) ** 2
    slowest = math.ceil(FEWEST_CYCLES * size / count)
    line = slowest + int(np.argmax(power[slowest:]))
    axis = np.linalg.eigh(np.outer(spectra[:, line], spectra[:, line].conj()).real)[1][:, -1]
    return float(size * step_s / line), axis * np.sign(axis[np.argmax(np.abs(axis))])


def _from_rest(time_s: Floats, rate_rad_s: Floats, period_s: float) -> tuple[Floats, Mask]:
    """The angle, and where it swings freely. The trapezoids are fitted to the period, so a sine's are exact."""
    omega_rad_s, elapsed_s, half = math.tau / period_s, time_s - time_s[0], STEPS_PER_HALF
    angle_rad = (
        running_sum((rate_rad_s[1:] + rate_rad_s[:-1]) * np.tan(omega_rad_s * np.diff(time_s) / 2)) / omega_rad_s
    )
    halves = max(int(elapsed_s[-1] / (period_s / 2)), LEAST_HALVES)
    swung = np.interp(np.arange(halves * half + 1, dtype=np.float64) * period_s / 2 / half, elapsed_s, angle_rad)
    rest = (swung[: -2 * half] + 2 * swung[half:-half] + swung[2 * half :]) / 4
    creep, speed = (np.diff(values).reshape(-1, half) for values in (rest, swung[half:-half] - rest))
    restlessness = np.pad(creep.std(axis=1) / (np.sqrt(np.mean(speed**2, axis=1)) + 1e-300), 1)

    # A knot is the mean over a period. It is trusted when the half periods beside it are free too.
    worst = np.max([restlessness[shift : shift + halves - 3] for shift in range(4)], axis=0)
    is_trusted = worst <= max(MOST_RESTLESSNESS, 2 * worst.min())
    knots_s = (np.arange(halves - 3, dtype=np.float64) + 2) * period_s / 2
    levels, slopes = ((part[1:] + part[:-1]).mean(axis=1) / 2 for part in (rest[1:].reshape(-1, half), creep))
    offset_rad_s = float(median(slopes[is_trusted])) * 2 * half / period_s
    trusted = np.flatnonzero(is_trusted)
    nearest = trusted[_nearest(knots_s, knots_s[trusted])]
    rest_rad = np.interp(elapsed_s, knots_s, (levels - offset_rad_s * knots_s)[nearest]) + offset_rad_s * elapsed_s
    return angle_rad - rest_rad, np.abs(elapsed_s - knots_s[trusted][_nearest(elapsed_s, knots_s[trusted])]) < period_s


def _nearest(times_s: Floats, among_s: Floats) -> Indices:
    return np.searchsorted((among_s[1:] + among_s[:-1]) / 2, times_s)


def _twist(time_s: Floats, rates_rad_s: Floats, found: _Swinging) -> tuple[float, float]:
    """The turning about other axes as a share of the swing's, and the most that a twisted axis hides of any swing."""
    rates = rates_rad_s[:, found.is_free] - rates_rad_s[:, found.is_free].mean(axis=1, keepdims=True)
    along = found.axis @ rates
    across = rates - np.outer(found.axis, along)
    lasting = max(float(np.sum(across[:, 1:] * across[:, :-1])), 0)  # which noise is not
    swing = ((time_s[found.is_free] - time_s[0]) / found.period_s).astype(np.intp)
    energy = np.bincount(swing, along**2)
    is_clear = energy > FAINT_SHARE * energy.max()
    tangents = np.array([np.bincount(swing, along * other)[is_clear] for other in across]) / energy[is_clear]
    lost_share = math.sqrt(1 + float(np.sum(tangents**2, axis=0).max(initial=0))) - 1
    return math.sqrt(lasting / (float(energy.sum()) or 1)), lost_share
