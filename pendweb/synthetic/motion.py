"""The true motion, from an integrator of its own so that it can check everything else."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pendweb.records import Floats

# Leaves an error of 1e-9 in the period, and of 3e-5 of the amplitude between steps.
STEPS_PER_PERIOD = 400
PULL_S, HOLD_S = 1.0, 0.6


@dataclass(frozen=True)
class Release:
    """A hand pulls the bob aside, lets go at `time_s` (before the film, if negative) and may catch it later."""

    time_s: float
    amplitude_rad: float
    catch_s: float = math.inf


@dataclass(frozen=True)
class Pendulum:
    """θ'' = −ω₀² sin θ − 2γθ'. With no release it hangs still.

    A spring pulls by θ in place of sin θ, and its θ is the bob's shift in lengths of the spring.
    """

    small_angle_period_s: float = 1.4
    damping_per_s: float = 0.01
    releases: tuple[Release, ...] = (Release(-0.2, math.radians(15)),)
    is_spring: bool = False


class TrueMotion:
    """A pendulum's angle, amplitude and period at any time up to `until_s`."""

    def __init__(self, pendulum: Pendulum, until_s: float) -> None:
        self.pendulum = pendulum
        self._omega = 2 * math.pi / pendulum.small_angle_period_s
        states = [(-1e6, 0.0, 0.0)]
        for release in pendulum.releases:
            states += _carry(release.time_s - HOLD_S - PULL_S, states[-1][1], release.amplitude_rad)
            states += self._swing(release, min(release.catch_s, until_s + 1))
        if pendulum.releases:
            states += _carry(states[-1][0] + HOLD_S, states[-1][1], 0.0)
        self._time_s, self._angle_rad, self._speed_rad_s = np.array(states).T.copy()

    def angle_rad(self, time_s: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(time_s, np.float64), self._time_s, self._angle_rad))

    def amplitude_rad(self, time_s: Floats) -> Floats:
        """The angle at which the bob's energy at that time would all be height."""
        angle, speed = self.angle_rad(time_s), np.interp(time_s, self._time_s, self._speed_rad_s)
        # Friction takes energy in pulses, twice a swing. The last term evens them out.
        kinetic = (speed**2 / 2 + self.pendulum.damping_per_s * angle * speed) / self._omega**2
        if self.pendulum.is_spring:
            return np.asarray(np.sqrt(angle**2 + 2 * kinetic))
        return np.asarray(np.arccos(np.clip(np.cos(angle) - kinetic, -1, 1)))

    def period_s(self, time_s: Floats) -> Floats:
        """T₀ / AGM(1, cos(θ₀/2)) at the amplitude of that time, lengthened a little by the damping."""
        arithmetic, geometric = np.ones_like(time_s), np.cos(self.amplitude_rad(time_s) / 2)
        for _ in range(0 if self.pendulum.is_spring else 6):
            arithmetic, geometric = (arithmetic + geometric) / 2, np.sqrt(arithmetic * geometric)
        slowed_by_damping = math.sqrt(1 - (self.pendulum.damping_per_s / self._omega) ** 2)
        return self.pendulum.small_angle_period_s / (arithmetic * slowed_by_damping)

    def mean_period_s(self, start_s: float, end_s: float) -> float:
        """Timed between passages through the middle. The amplitude tells how the odd ends differ."""
        time_s, angle = self._time_s, self._angle_rad
        before = np.flatnonzero((angle[:-1] * angle[1:] < 0) & (time_s[:-1] >= start_s) & (time_s[1:] <= end_s))
        passages_s = time_s[before] + np.diff(time_s)[before] * angle[before] / -np.diff(angle)[before]

        def by_amplitude_s(first_s: float, last_s: float) -> float:
            return 1 / float(np.mean(1 / self.period_s(np.linspace(first_s, last_s, 2001))))

        if len(passages_s) < 3:
            return by_amplitude_s(start_s, end_s)
        timed_s = 2 * float(np.mean(np.diff(passages_s)))
        return timed_s * by_amplitude_s(start_s, end_s) / by_amplitude_s(passages_s[0], passages_s[-1])

    def _swing(self, release: Release, end_s: float) -> list[tuple[float, float, float]]:
        """Classical Runge-Kutta, written out."""
        dt = self.pendulum.small_angle_period_s / STEPS_PER_PERIOD
        stiffness, friction = self._omega**2, 2 * self.pendulum.damping_per_s
        angle, speed = release.amplitude_rad, 0.0
        pull = (lambda shift: shift) if self.pendulum.is_spring else math.sin
        states = []
        for step in range(math.ceil((end_s - release.time_s) / dt)):
            states.append((release.time_s + step * dt, angle, speed))
            a1 = -stiffness * pull(angle) - friction * speed
            v2 = speed + dt / 2 * a1
            a2 = -stiffness * pull(angle + dt / 2 * speed) - friction * v2
            v3 = speed + dt / 2 * a2
            a3 = -stiffness * pull(angle + dt / 2 * v2) - friction * v3
            v4 = speed + dt * a3
            a4 = -stiffness * pull(angle + dt * v3) - friction * v4
            angle += dt / 6 * (speed + 2 * v2 + 2 * v3 + v4)
            speed += dt / 6 * (a1 + 2 * a2 + 2 * a3 + a4)
        return states


def smooth_step(share: float) -> float:
    """From 0 to 1 without a jolt at either end."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def _carry(start_s: float, from_rad: float, to_rad: float) -> list[tuple[float, float, float]]:
    shares = [step / 40 for step in range(41)]
    return [(start_s + share * PULL_S, from_rad + (to_rad - from_rad) * smooth_step(share), 0.0) for share in shares]
