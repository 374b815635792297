"""Coupled pendulums: both angles as the sum of the same two decaying waves, the normal modes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit, fit_nonlinear
from pendweb.analysis.pairs.free_motion import find_free_motion
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.analysis.spectrum import periodograms
from pendweb.dynamics.coupled import beat_period_s, coupling
from pendweb.records import AnglePair, Caution, Complexes, Floats, Quantity, Refusal

SAMPLES_PER_SWING = 12
FEWEST_SWINGS = 6
# The modes need a long stretch, and not the very moment of release.
BLUR_SWINGS = 1 / 2
# No hand starts a pure mode. A second one counts when it is at least this large beside the first.
LEAST_MODE_SHARE = 0.15
# Two waves with nearly one shape are a single mode whose period drifts. This is the cosine between the shapes.
MOST_SHAPE_OVERLAP = 0.85
FEWEST_BEATS = 0.25
LEAST_SPLIT_DEVIATIONS = 5
# In a mode the pendulums turn together. One that lags by more than this is being fed by the other.
MOST_LAG_RAD = math.radians(45)
# Like pendulums share both modes in one proportion, which holds even if their sensors' gains differ.
MOST_UNLIKE_RATIO = 2
# Beyond this, neither pendulum has more than a twentieth of the other's mode.
MOST_JOINED_RATIO = 400
# Residuals as a share of the motion itself.
POOR_FIT, NO_FIT = 0.2, 0.6


@dataclass(frozen=True, eq=False)
class Mode:
    """Each pendulum's part is the real part of amplitude · e^((iω − γ)t), with t from the stretch's start."""

    period_s: Quantity
    damping_per_s: float
    amplitudes_rad: Complexes

    @property
    def size_rad(self) -> float:
        return float(np.linalg.norm(self.amplitudes_rad))

    @property
    def shape(self) -> Literal["in-phase", "opposed"]:
        return "in-phase" if (self.amplitudes_rad[0] * self.amplitudes_rad[1].conjugate()).real > 0 else "opposed"

    @property
    def lag_rad(self) -> float:
        """From swinging exactly in phase or opposed."""
        return abs(float(np.angle((self.amplitudes_rad[0] * self.amplitudes_rad[1].conjugate()) ** 2))) / 2

    def wave(self, elapsed_s: Floats) -> Complexes:
        turning = np.exp((1j * math.tau / self.period_s.value - self.damping_per_s) * elapsed_s)
        return np.outer(self.amplitudes_rad, turning)


@dataclass(frozen=True, eq=False)
class CoupledSwing:
    """Modes come longest first. `samples` is the measured stretch, about each pendulum's own rest."""

    recording: PairSamples
    samples: PairSamples
    modes: tuple[Mode, ...]
    rms_rad: float
    beat_period_s: Quantity | None = None
    coupling: Quantity | None = None
    cautions: tuple[Caution, ...] = ()

    @property
    def sensor_ratio(self) -> float:
        """By how much the second angle must be multiplied for equal amplitudes to mean equal energies.

        Modes are orthogonal in energy. Unequal sensors, lengths or masses make their shapes seem otherwise.
        """
        if self.beat_period_s is None:
            return 1
        (slow1, slow2), (fast1, fast2) = (np.abs(mode.amplitudes_rad).tolist() for mode in self.modes)
        return math.sqrt(slow1 * fast1 / (slow2 * fast2))

    def waves(self, time_s: Floats) -> Complexes:
        """A row for each pendulum: its fitted angle is the real part, and its energy goes as the size squared."""
        return np.array(np.sum([mode.wave(time_s - self.samples.time_s[0]) for mode in self.modes], axis=0))

    def measured_energies(self) -> tuple[Floats, Floats]:
        """The middle of each cycle, and each pendulum's squared amplitude then, from that cycle's samples alone."""
        period_s = float(np.mean([mode.period_s.value for mode in self.modes]))
        time_s = self.samples.time_s
        starts_s = np.arange(time_s[0], time_s[-1] - period_s, period_s / 2)
        cycles = [self.samples.during(start_s, start_s + period_s) for start_s in starts_s]
        cycles = [cycle for cycle in cycles if len(cycle) > 3 and cycle.duration_s > period_s / 2]
        energies = np.empty((2, len(cycles)))
        for index, cycle in enumerate(cycles):
            phase = math.tau * cycle.time_s / period_s
            parts = np.linalg.lstsq(np.column_stack([np.cos(phase), np.sin(phase)]), cycle.angles_rad.T, rcond=None)[0]
            energies[:, index] = np.sum(parts**2, axis=0)
        return np.array([cycle.time_s.mean() for cycle in cycles]), energies


def measure_coupled(trials: Sequence[AnglePair]) -> CoupledSwing:
    """From the longest stretch of free motion."""
    motion = find_free_motion([PairSamples.of(trial).without_spikes() for trial in trials], _linear_terms, BLUR_SWINGS)
    stretch = max(motion.stretches, key=lambda stretch: stretch.duration_s, default=None)
    if stretch is None or stretch.duration_s < FEWEST_SWINGS * motion.swing_s:
        raise Refusal("coupled-no-steady-swing")
    samples, highest_hz = stretch.thinned(motion.swing_s / SAMPLES_PER_SWING), 1.5 / motion.swing_s
    first = _strongest_rate(samples.time_s, samples.angles_rad - samples.angles_rad.mean(axis=1)[:, None], highest_hz)
    single, fit = _fitted(samples, [first, 0])
    swing = _with_second_mode(samples, fit, highest_hz) or single
    if swing.rms_rad > NO_FIT * float(np.std(swing.samples.angles_rad)):
        raise Refusal("coupled-no-steady-swing")
    return replace(
        swing, recording=motion.recordings[motion.stretches.index(stretch)], cautions=tuple(_cautions(swing))
    )


def _linear_terms(samples: PairSamples) -> Floats:
    """Small swings obey θ'' = a θ₁ + b θ₂ + c, for each pendulum."""
    terms = np.array([*samples.angles_rad, np.ones(len(samples))])
    return np.array([running_integral(running_integral(terms, samples.time_s), samples.time_s)] * 2)


def _strongest_rate(time_s: Floats, signals: Floats, highest_hz: float) -> float:
    frequency_hz, amplitudes = periodograms(time_s, tuple(signals), highest_hz)
    power = np.where(frequency_hz > highest_hz / 9, np.sum(np.square(amplitudes), axis=0), 0)
    return math.tau * float(frequency_hz[np.argmax(power)])


def _fitted(samples: PairSamples, start: Sequence[float]) -> tuple[CoupledSwing, Fit]:
    """Only ω and γ of each mode are searched for; amplitudes and a slow drift of the rest follow linearly."""
    elapsed_s = samples.time_s - samples.time_s[0]
    drift = (elapsed_s[:, None] / samples.duration_s) ** np.arange(3)

    def solved(parameters: Floats) -> tuple[Floats, Floats]:
        waves = np.exp(np.outer(elapsed_s, 1j * parameters[::2] - parameters[1::2]))
        design = np.hstack([drift, waves.real, -waves.imag])
        weights = np.linalg.lstsq(design, samples.angles_rad.T, rcond=None)[0]
        return weights, (design @ weights).T - samples.angles_rad

    count = len(start) // 2
    lowest = np.tile([start[0] / 10, -1 / samples.duration_s], count)
    fit = fit_nonlinear(lambda parameters: solved(parameters)[1].ravel(), start, lower=lowest)
    weights = solved(fit.parameters)[0]
    real, imaginary = np.split(weights[3:], 2)
    found = fit.quantities(fit.correlated_covariance())
    modes = [
        Mode(Quantity(math.tau / rate.value, math.tau * rate.uncertainty / rate.value**2), damping.value, amplitudes)
        for rate, damping, amplitudes in zip(found[::2], found[1::2], real + 1j * imaginary, strict=True)
    ]
    about_rest = PairSamples(samples.time_s, samples.angles_rad - (drift @ weights[:3]).T)
    return CoupledSwing(
        samples, about_rest, tuple(sorted(modes, key=lambda mode: -mode.period_s.value)), fit.scatter
    ), fit


def _with_second_mode(samples: PairSamples, fit: Fit, highest_hz: float) -> CoupledSwing | None:
    second = _strongest_rate(samples.time_s, fit.residuals.reshape(2, -1), highest_hz)
    both, fit = _fitted(samples, [*fit.parameters, second, fit.parameters[1]])
    slow, fast = both.modes
    beat = _derived(fit, beat_period_s)
    overlap = abs(np.vdot(slow.amplitudes_rad, fast.amplitudes_rad)) / (slow.size_rad * fast.size_rad + 1e-100)
    sizes = sorted(float(np.linalg.norm(mode.wave(samples.time_s - samples.time_s[0]))) for mode in both.modes)
    is_real = (
        fit.converged
        and sizes[0] >= LEAST_MODE_SHARE * sizes[1]
        and overlap <= MOST_SHAPE_OVERLAP
        and samples.duration_s >= FEWEST_BEATS * beat.value
        and beat.value >= LEAST_SPLIT_DEVIATIONS * beat.uncertainty
    )
    if not is_real:
        return None
    is_joined = _unlikeness(both) < MOST_JOINED_RATIO
    return replace(both, beat_period_s=beat, coupling=_derived(fit, coupling)) if is_joined else both


def _unlikeness(swing: CoupledSwing) -> float:
    """1 when the pendulums share both modes equally, and ever larger as each keeps one mode to itself."""
    (slow1, slow2), (fast1, fast2) = (np.abs(mode.amplitudes_rad).tolist() for mode in swing.modes)
    less, more = sorted([slow1 * fast2, slow2 * fast1])
    return float(more / (less + 1e-100))


def _derived(fit: Fit, of_periods: Callable[[float, float], float]) -> Quantity:
    """Its uncertainty is how far it moves when the two rates move by one deviation along each of their axes."""

    def value(rates: Floats) -> float:
        return of_periods(math.tau / float(rates.min()), math.tau / float(rates.max()))

    rates = fit.parameters[::2]
    variances, axes = np.linalg.eigh(fit.correlated_covariance()[::2, ::2])
    shifts = (axes * np.sqrt(np.abs(variances))).T
    return Quantity(value(rates), math.hypot(*((value(rates + shift) - value(rates - shift)) / 2 for shift in shifts)))


def _cautions(swing: CoupledSwing) -> Iterator[Caution]:
    amplitudes = np.abs([mode.amplitudes_rad for mode in swing.modes])
    if len(swing.modes) == 1:
        if amplitudes.min() < LEAST_MODE_SHARE * amplitudes.max():
            yield Caution("coupled-one-pendulum")
        elif swing.modes[0].lag_rad > MOST_LAG_RAD:
            yield Caution("coupled-modes-not-separated")
        elif swing.modes[0].shape == "in-phase":
            yield Caution("coupled-in-phase-only")
        else:
            yield Caution("coupled-opposed-only")
    elif swing.beat_period_s is None:
        yield Caution("coupled-not-joined")
    else:
        if _unlikeness(swing) > MOST_UNLIKE_RATIO:
            yield Caution("coupled-unlike")
        if swing.samples.duration_s < swing.beat_period_s.value:
            yield Caution("coupled-under-one-beat", {"seconds": swing.beat_period_s.value})
    if (misfit := swing.rms_rad / float(np.std(swing.samples.angles_rad))) > POOR_FIT:
        yield Caution("coupled-poor-fit", {"percent": 100 * misfit})
