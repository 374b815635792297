"""A damped pendulum's motion, without stepping through its swings: the method of averaging.

Friction takes little from one swing, so at each moment the pendulum follows the exact frictionless solution of
its present amplitude A. Averaged over a swing, the energy ω₀²(1 − cos A) falls at the rate ⟨friction · |θ'|⟩, and
the phase advances at ω₀ / period_ratio(A). Both are integrated over the amplitude, in one array operation.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.dynamics.exact import period_ratio, swing_at_phase
from pendweb.dynamics.simple import Friction
from pendweb.records import Floats, Quantity

PARAMETERS = 6
LEAST_AMPLITUDE_RAD = 1e-3
MOST_AMPLITUDE_RAD = 3.0
# Integrating over the amplitude needs one that changes, if only by a thousandth in a day.
LEAST_DECAY_PER_S = 1e-8
# The amplitude is followed down to e⁻⁷, a thousandth; dry friction gets there four times sooner than viscous.
DEEPEST_DECAY = 7.0
DECAY_MARGIN = 4.0
# In its last swing dry friction stops the bob dead, which no average describes.
SLOWEST_PACE = 0.8
AMPLITUDE_NODES = 120
# Dry, viscous and air friction take power in proportion to these powers of the speed.
SPEED_POWERS = np.array([1.0, 2.0, 3.0])
# With sin(θ/2) = k·sin ψ, the speed is 2ω₀k·cos ψ and the time spent is dψ / √(1 − k²sin²ψ).
_PSI = (np.arange(8, dtype=np.float64) + 0.5) * math.pi / 16
_SINES_SQUARED = np.sin(_PSI)[:, None] ** 2
_SPEEDS = np.cos(_PSI) ** SPEED_POWERS[:, None]
_SPEEDS /= _SPEEDS.mean(axis=1, keepdims=True)


class AmplitudeAndPhase(NamedTuple):
    """The phase is zero at a turning point on the positive side."""

    amplitude_rad: Floats
    phase_rad: Floats

    def angle_and_speed(self, natural_frequency_rad_s: float = 1.0) -> tuple[Floats, Floats]:
        return swing_at_phase(self.phase_rad, self.amplitude_rad, natural_frequency_rad_s)


@dataclass(frozen=True)
class Motion:
    """The state at `start_s`. Each friction is the rate at which it would then shrink a small swing."""

    start_s: float
    period_s: float
    phase_rad: float
    amplitude_rad: float
    dry_per_s: float = 0.0
    viscous_per_s: float = 0.0
    drag_per_s: float = 0.0

    @cached_property
    def natural_frequency_rad_s(self) -> float:
        return math.tau * float(period_ratio(self.amplitude_rad)) / self.period_s

    @property
    def decays_per_s(self) -> Floats:
        return np.array([self.dry_per_s, self.viscous_per_s, self.drag_per_s])

    @property
    def parameters(self) -> Floats:
        return np.array([self.period_s, self.phase_rad, self.amplitude_rad, *self.decays_per_s])

    def with_parameters(self, parameters: Floats) -> "Motion":
        return Motion(self.start_s, *parameters[:PARAMETERS].tolist())

    def quantity(self, of: Callable[["Motion"], float], covariance: Floats) -> Quantity:
        """Some property, with the uncertainty that the covariance of the parameters gives it."""
        value, steps = of(self), 1e-6 * np.maximum(np.abs(self.parameters), 1e-2)
        changes = [of(self.with_parameters(self.parameters + nudge)) - value for nudge in np.diag(steps)]
        slopes = np.array(changes) / steps
        return Quantity(value, math.sqrt(abs(slopes @ covariance[:PARAMETERS, :PARAMETERS] @ slopes)))

    def with_amplitude(self, amplitude_rad: float, until_s: float) -> "Motion":
        """A wider or narrower swing that makes as many swings in the time."""
        other = replace(self, amplitude_rad=min(max(amplitude_rad, LEAST_AMPLITUDE_RAD), MOST_AMPLITUDE_RAD))
        slowing = self.mean_period_s(self.start_s, until_s) / other.mean_period_s(self.start_s, until_s)
        return replace(other, period_s=self.period_s * slowing)

    def mirrored(self) -> "Motion":
        return replace(self, phase_rad=self.phase_rad + math.pi)

    def started_at(self, start_s: float) -> "Motion":
        """The same motion, described from another moment."""
        amplitude, phase = (float(value[0]) for value in self.amplitude_and_phase(np.array([start_s])))
        period_s = math.tau * float(period_ratio(amplitude)) / self.natural_frequency_rad_s
        decays = self.decays_per_s * (amplitude / self.amplitude_rad) ** (SPEED_POWERS - 2)
        return Motion(start_s, period_s, phase % math.tau, amplitude, *decays.tolist())

    def amplitude_and_phase(self, time_s: Floats) -> AmplitudeAndPhase:
        """Amplitude and phase at times in rising order."""
        elapsed_s = time_s - self.start_s
        decay = self._decay_nodes(-float(elapsed_s[0]), float(elapsed_s[-1]))
        amplitude = self.amplitude_rad * np.exp(-decay)
        decays_per_s = (self.decay_shapes(amplitude) * self.decays_per_s).T
        seconds_per_decay = 1 / (decays_per_s.sum(axis=0) + LEAST_DECAY_PER_S)
        pace = _pace_against_friction(*decays_per_s / self.natural_frequency_rad_s) / period_ratio(amplitude)
        node_s, lost_s = _integrals_from_zero(np.array([seconds_per_decay, seconds_per_decay * (1 - pace)]), decay)
        decayed, lost_by_then_s = _smoothly_between(
            elapsed_s, node_s, (decay, 1 / seconds_per_decay), (lost_s, 1 - pace)
        )
        phase_rad = self.phase_rad + self.natural_frequency_rad_s * (elapsed_s - lost_by_then_s)
        return AmplitudeAndPhase(self.amplitude_rad * np.exp(-decayed), phase_rad)

    def angle_rad(self, time_s: Floats) -> Floats:
        return self.amplitude_and_phase(time_s).angle_and_speed()[0]

    def mean_period_s(self, start_s: float, end_s: float) -> float:
        first, last = self.amplitude_and_phase(np.array([start_s, end_s])).phase_rad
        return float(math.tau * (end_s - start_s) / (last - first))

    def mean_period_between_turns_s(self, start_s: float, end_s: float) -> float:
        """Dry friction delays each passage of the middle more than the last, but leaves the turning points on time."""
        time_s = np.linspace(start_s, end_s, AMPLITUDE_NODES, dtype=np.float64)
        amplitude_rad = self.amplitude_and_phase(time_s).amplitude_rad
        dry, viscous, drag = (self.decay_shapes(amplitude_rad) * self.decays_per_s).T / self.natural_frequency_rad_s
        pace = _pace_against_friction(0 * dry, viscous, drag) / period_ratio(amplitude_rad)
        return float(math.tau * (end_s - start_s) / running_integral(pace, time_s)[-1] / self.natural_frequency_rad_s)

    def decay_shapes(self, amplitude_rad: Floats) -> Floats:
        """For each law, a column: how fast ln A falls at each amplitude, for a unit of that friction."""
        modulus = np.sin(amplitude_rad / 2)
        dwell = 1 / np.sqrt(1 - _SINES_SQUARED * modulus**2)
        top_speed = 2 / self.amplitude_rad * modulus
        powers = np.array([top_speed, top_speed**2, top_speed**2 * top_speed]) * (_SPEEDS @ dwell / dwell.sum(axis=0))
        return np.asarray(powers * (self.amplitude_rad**2 / (amplitude_rad * np.sin(amplitude_rad)))).T

    def friction(self) -> Friction:
        """The same friction as terms of the equation of motion."""
        top_speed_rad_s = self.natural_frequency_rad_s * self.amplitude_rad
        return Friction(
            dry_rad_s2=self.dry_per_s * top_speed_rad_s * math.pi / 2,
            damping_per_s=self.viscous_per_s,
            drag_per_rad=self.drag_per_s / top_speed_rad_s * 3 * math.pi / 4,
        )

    def _decay_nodes(self, before_s: float, after_s: float) -> Floats:
        """Values of ln(A₀/A) that reach at least as far as the pendulum gets in the given times."""
        fastest_per_s = DECAY_MARGIN * (self.dry_per_s + self.viscous_per_s + self.drag_per_s + LEAST_DECAY_PER_S)
        room = max(math.log(MOST_AMPLITUDE_RAD / self.amplitude_rad), 0)
        rise = min(fastest_per_s * max(before_s, 0), room)
        fall = min(fastest_per_s * max(after_s, self.period_s), DEEPEST_DECAY)
        step = (rise + fall) / AMPLITUDE_NODES
        earlier = min(math.ceil(rise / step), math.floor(room / step))
        return step * np.arange(-earlier, math.ceil(fall / step) + 1, dtype=np.float64)


def _pace_against_friction(dry: Floats, viscous: Floats, drag: Floats) -> Floats:
    """√(1 − γ²/ω₀²) for any mix of laws, each given as its decay in a radian of phase.

    It follows from balancing the harmonics of a small swing to second order in the friction.
    """
    slowing = (dry + viscous + drag) * (2 * dry + viscous) + dry**2 - 0.64 * dry * drag + 0.18 * drag**2
    return np.sqrt(np.maximum(1 - slowing, SLOWEST_PACE**2))


def _integrals_from_zero(rows: Floats, over: Floats) -> Floats:
    """Trapezoids over even steps, one of which starts at zero. Euler and Maclaurin's term allows for the curvature."""
    step, rises = float(over[1] - over[0]), rows[:, 1:] - rows[:, :-1]
    rises = np.concatenate([rises[:, :1], rises, rises[:, -1:]], axis=1)
    integrals = step * (rows.cumsum(axis=1) - rows / 2 - (rises[:, 1:] + rises[:, :-1]) / 24)
    return np.asarray(integrals - integrals[:, round(-over[0] / step), None])


def _smoothly_between(at: Floats, nodes: Floats, *curves: tuple[Floats, Floats]) -> Iterator[Floats]:
    """Hermite's cubics for curves given by values and slopes. Straight pieces leave kinks that trip up a fit."""
    place = np.interp(at, nodes, np.arange(len(nodes), dtype=np.float64))
    piece = np.minimum(place.astype(np.intp), len(nodes) - 2)
    share, widths = place - piece, nodes[1:] - nodes[:-1]
    for values, slopes in curves:
        rises = values[1:] - values[:-1]
        early, late = slopes[:-1] * widths - rises, slopes[1:] * widths - rises
        bulge = early[piece] - (early + late)[piece] * share
        yield values[piece] + share * (rises[piece] + (1 - share) * bulge)


def on_circle(angle_rad: Floats) -> tuple[Floats, Floats]:
    """How far the bob is to the right of its rest and below it, in string lengths."""
    return np.sin(angle_rad), -2 * np.sin(angle_rad / 2) ** 2
