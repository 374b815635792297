"""The fit that times a swing. It knows nothing of the camera or the sensor.

Whatever was recorded is taken to be some smooth function of the angle, plus a slow drift. The function is a
polynomial, whose coefficients follow by linear least squares from each trial motion (variable projection). So no
mistake about the geometry can reach the period.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_in_steps
from pendweb.analysis.swing.motion import (
    LEAST_AMPLITUDE_RAD,
    MOST_AMPLITUDE_RAD,
    PARAMETERS,
    AmplitudeAndPhase,
    Motion,
    on_circle,
)
from pendweb.analysis.swing.samples import Indices, SwingSamples
from pendweb.records import Floats
from pendweb.slices import Slices

# Sparse points are pooled over several swings, or the drift would take up all that they say.
LEAST_POINTS_PER_BLOCK = 8

# Enough for a swing of 120° seen in perspective.
DEGREE = 6
# Two swings, less the frame or two that a release and a catch may cost.
TWO_SWINGS = 1.9
# Until a swing has repeated and shown an end, a freer curve would fit any wandering, and at any period.
SCANT_DEGREE, END_SHARE = 3, 0.8
# Friction, a rolling shutter and a sensor's lag make the way out differ from the way back, by these harmonics.
# Each comes with the power of the amplitude by which it grows.
ASYMMETRIC_HARMONICS = ((2, 2), (3, 2), (3, 0), (4, 4))
# Each term needs a few points. So many harmonics are served before the higher powers of the angle.
POINTS_PER_TERM, FIRST_HARMONICS = 8, 3
# Where the record cannot tell the amplitude, it is held loosely near this one, which then makes no difference.
USUAL_AMPLITUDE_RAD = 0.3
AMPLITUDE_SPREAD_RAD = 1.0
# The least uncertainty about each law's share of the decay, so that a swing that hardly decays leaves them some room.
LEAST_DECAY_SPREAD_PER_SWING = 1e-3
MOST_DECAY_PER_SWING = 3.0
# Two of Student's deviations hold as much as two normal ones when the variance is (1 + 3 ÷ freedom) times wider.
CHANCE_FREEDOM = 3
# However many points there are, only the noise near the swing's own frequency matters, in about so many numbers.
MOST_DEGREES_OF_FREEDOM = 30
MOTION_PRIORS = 4
NO_EXTRAS = np.empty(0)
MOST_STEPS = 25
# How near its best, in standard deviations, a fit must come: while searching, and for a result.
ROUGHLY, CLOSELY = 0.5, 0.001

Misfit = Callable[[Motion, Floats], Floats]


class Drift:
    """What changes much more slowly than the swing: the place of rest, and what is left of a camera's wandering.

    It joins the means of successive swings by straight lines. Values run along their last axis.
    """

    def __init__(self, time_s: Floats, period_s: float) -> None:
        elapsed_s = time_s - time_s[0]
        swings_per_block = math.ceil(LEAST_POINTS_PER_BLOCK * elapsed_s[-1] / period_s / len(time_s))
        blocks = max(1, int(elapsed_s[-1] / period_s / swings_per_block))
        block = np.minimum(np.floor(elapsed_s / elapsed_s[-1] * blocks), blocks - 1)
        self._starts = np.flatnonzero(np.diff(block, prepend=-1))
        self._counts = np.diff(self._starts, append=len(time_s))
        self._centres_s = np.add.reduceat(time_s, self._starts) / self._counts
        self.knots = len(self._starts)
        self._own_place = self._place(time_s)

    def removed_from(self, values: Floats) -> Floats:
        return values - self._joined(values, *self._own_place)

    def of(self, values: Floats, time_s: Floats) -> Floats:
        """The drift of the values at other times. It goes on for a block beyond the outer means, then stays."""
        return self._joined(values, *self._place(time_s))

    def _place(self, time_s: Floats) -> tuple[Indices, Floats]:
        place = np.interp(time_s, self._centres_s, np.arange(len(self._centres_s), dtype=np.float64))
        if self.knots == 1:
            return place.astype(np.int64), place
        block = np.minimum(place.astype(np.int64), self.knots - 2)
        share = (time_s - self._centres_s[block]) / np.diff(self._centres_s)[block]
        return block, share.clip(-1, 2)

    def _joined(self, values: Floats, block: Indices, share: Floats) -> Floats:
        means = np.add.reduceat(values, self._starts, axis=-1) / self._counts
        slopes = means[..., 1:] - means[..., :-1] if self.knots > 1 else 0 * means
        return np.asarray(means.take(block, axis=-1) + share * slopes.take(block, axis=-1))


@dataclass(frozen=True, eq=False)
class Waveform:
    """A motion, and how the points follow from it."""

    samples: SwingSamples
    motion: Motion

    @cached_property
    def drift(self) -> Drift:
        return Drift(self.samples.time_s, self.motion.period_s)

    @cached_property
    def amplitude_and_phase(self) -> AmplitudeAndPhase:
        return self.motion.amplitude_and_phase(self.samples.time_s)

    @cached_property
    def terms(self) -> Floats:
        return self._terms(self.motion, self.amplitude_and_phase)

    @cached_property
    def coefficients(self) -> Floats:
        """A row for each coordinate: the powers of angle ÷ starting amplitude, then the asymmetric harmonics."""
        return _linear_coefficients(self.drift.removed_from(self.terms), self.drift.removed_from(self.samples.values))

    @cached_property
    def noisy_rest(self) -> Floats:
        """The place of rest at each point, with the noise."""
        return self.samples.values - self.coefficients @ self.terms

    @cached_property
    def axes(self) -> Floats:
        """Unit rows: along the path toward positive angles and, for a track, across it."""
        along = self.drift.removed_from(self.samples.values) @ self.drift.removed_from(self.terms[0])
        along = along / (np.linalg.norm(along) or 1)
        return np.array([along, [-along[1], along[0]]] if len(along) == 2 else [along])

    @cached_property
    def residuals(self) -> Floats:
        """Data less model, along and across."""
        return self.axes @ self.drift.removed_from(self.noisy_rest)

    @cached_property
    def size(self) -> float:
        """The amplitude at the start, in the recording's unit, as the points' own spread gives it."""
        swung = self.drift.removed_from(self.coefficients @ self.terms)
        return math.sqrt(np.sum(swung**2) / np.sum(self.drift.removed_from(self.terms[0]) ** 2))

    @cached_property
    def shows_an_end(self) -> bool:
        return bool(np.abs(np.cos(self.amplitude_and_phase.phase_rad)).max() > END_SHARE)

    @cached_property
    def is_scant(self) -> bool:
        return bool(np.ptp(self.samples.time_s) < TWO_SWINGS * self.motion.period_s) or not self.shows_an_end

    @property
    def asymmetric_terms(self) -> Floats:
        return self.terms[self._degree :]

    @property
    def degrees_of_freedom(self) -> int:
        """How many of the points are left over to tell the noise."""
        return max(len(self.samples) - PARAMETERS - len(self.terms) - self.drift.knots, 1)

    @property
    def noise_allowance(self) -> float:
        """The noise may be this many times the residuals: the fit hugs few points, and they may be close by chance."""
        return math.sqrt(
            len(self.samples)
            / self.degrees_of_freedom
            * (1 + CHANCE_FREEDOM / min(self.degrees_of_freedom, MOST_DEGREES_OF_FREEDOM))
        )

    def sizes_at(self, time_s: Floats) -> Floats:
        return self.size * self.motion.amplitude_and_phase(time_s).amplitude_rad / self.motion.amplitude_rad

    def curve(self, amplitude_and_phase: AmplitudeAndPhase) -> Floats:
        """The model, counted from the place of rest."""
        return self.coefficients @ self._terms(self.motion, amplitude_and_phase)

    def residuals_at(self, others: SwingSamples) -> Floats:
        predicted = self.curve(self.motion.amplitude_and_phase(others.time_s)) + self.drift.of(
            self.noisy_rest, others.time_s
        )
        return self.axes @ (others.values - predicted)

    def refitted(self, settled_deviations: float) -> Slices[tuple["Waveform", Fit]]:
        """The best motion for these points. The fit's residuals are the coordinates in turn, then the priors."""
        start = self.motion.started_at(self.samples.span_s[0])
        observed = self.drift.removed_from(self.samples.values)
        noise = np.maximum(
            np.std(self.residuals, axis=1, keepdims=True), max(np.std(self.residuals[0]), 1e-9 * self.size)
        )

        def misfit(motion: Motion, _: Floats) -> Floats:
            terms = self.drift.removed_from(self._terms(motion, motion.amplitude_and_phase(self.samples.time_s)))
            return np.asarray(self.axes / noise @ (_linear_coefficients(terms, observed) @ terms - observed)).ravel()

        fit = yield from in_slices(fit_motion(misfit, start, settled_deviations))
        return Waveform(self.samples, start.with_parameters(fit.parameters)), fit

    def _terms(self, motion: Motion, amplitude_and_phase: AmplitudeAndPhase) -> Floats:
        """Powers of the angle. For a place on a circle, those of its sine and cosine get there sooner."""
        angle, first = amplitude_and_phase.angle_and_speed()[0], motion.amplitude_rad
        odd, even = on_circle(angle) if len(self.samples.values) == 2 else (angle, angle**2)
        powers = [odd / first, even / first**2]
        while len(powers) < self._degree:
            powers.append(powers[-2] * powers[1])
        envelope, phase_rad = amplitude_and_phase.amplitude_rad / first, amplitude_and_phase.phase_rad
        return np.stack(powers + [envelope**power * np.sin(order * phase_rad) for order, power in self._harmonics])

    @cached_property
    def _harmonics(self) -> list[tuple[int, int]]:
        """With one more point to a swing than its order, a harmonic would pass for the swing itself."""
        spare_terms = 0 if self.is_scant else max(len(self.samples) // POINTS_PER_TERM - self._degree, 0)
        points_a_swing = (len(self.samples) - 1) * self.motion.period_s / (np.ptp(self.samples.time_s) or 1)
        return [(order, power) for order, power in ASYMMETRIC_HARMONICS[:spare_terms] if order + 1.5 < points_a_swing]

    @property
    def _degree(self) -> int:
        most = SCANT_DEGREE if self.is_scant else DEGREE
        return max(2, min(most, len(self.samples) // POINTS_PER_TERM - FIRST_HARMONICS))


def fit_motion(
    misfit: Misfit, start: Motion, settled_deviations: float, extras: Floats = NO_EXTRAS, limits: Floats = NO_EXTRAS
) -> Iterator[Fit]:
    """Fit a motion, and any further parameters within ± their limits, to a misfit in deviations, step by step.

    Loose priors keep a swing that cannot tell its amplitude or its law of friction from leaving the fit adrift.
    """
    decay_spread = start.decays_per_s.sum() + LEAST_DECAY_SPREAD_PER_SWING / start.period_s

    def residuals(parameters: Floats) -> Floats:
        motion = start.with_parameters(parameters)
        amplitude_prior = (motion.amplitude_rad - USUAL_AMPLITUDE_RAD) / AMPLITUDE_SPREAD_RAD
        decays_per_s = motion.decays_per_s
        decay_priors = (decays_per_s - decays_per_s.sum() / len(decays_per_s)) / decay_spread
        return np.concatenate([misfit(motion, parameters[PARAMETERS:]), [amplitude_prior], decay_priors])

    fastest_per_s = MOST_DECAY_PER_SWING / start.period_s
    return fit_in_steps(
        residuals,
        np.concatenate([start.parameters, extras]),
        jacobian=None,
        lower=[start.period_s / 2, -math.inf, LEAST_AMPLITUDE_RAD, 0, 0, 0, *-limits],
        upper=[start.period_s * 2, math.inf, MOST_AMPLITUDE_RAD, *[fastest_per_s] * 3, *limits],
        most_steps=MOST_STEPS,
        settled_deviations=settled_deviations,
    )


def in_slices(steps: Iterator[Fit]) -> Slices[Fit]:
    fit = next(steps)
    yield
    while later := next(steps, None):
        fit = later
        yield
    return fit


def _linear_coefficients(terms: Floats, observed: Floats) -> Floats:
    """Normal equations, for speed. A trace of damping serves when frames fall into step with the swing."""
    products = terms @ terms.T
    return np.asarray(np.linalg.solve(products + 1e-9 * products[0, 0] * np.eye(len(terms)), terms @ observed.T).T)


def ellipse_share(swing: Waveform) -> float:
    """How wide the path opens, beside its length: the motion across it that is a quarter swing out of step.

    An ellipse turns and may open and close, so this is the root mean square over the swings, less the noise.
    """
    if len(swing.residuals) < 2:
        return 0.0
    amplitude_rad, phase_rad = swing.amplitude_and_phase
    wave = amplitude_rad / swing.motion.amplitude_rad * np.sin(phase_rad)
    block = np.floor((phase_rad - phase_rad[0]) / math.tau).astype(np.intp)
    opening, weight = np.bincount(block, swing.residuals[1] * wave), np.bincount(block, wave**2)
    return math.sqrt(max(float(opening[1:] @ opening[:-1]), 0) / float(weight[1:] @ weight[:-1] or 1)) / swing.size
