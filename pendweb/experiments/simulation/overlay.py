"""A measured swing, and a simulation laid over it."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.release import MOST_STEPS, REFERENCE, Release
from pendweb.dynamics.simple import Friction, Pendulum
from pendweb.formats.figures import Curve, Plot
from pendweb.records import Floats, Refusal
from pendweb.solvers.dense import between
from pendweb.solvers.run import Solver, sample_in_slices
from pendweb.words.language import say

# Even from 179°, a bob comes to its next standstill within this many small-angle periods.
LONGEST_HALF_SWING_PERIODS = 2


@dataclass(frozen=True, eq=False)
class MeasuredSwing:
    """The angles as measured, and the fitted state at `start_s` from which a simulation sets out."""

    time_s: Floats
    angle_rad: Floats
    small_angle_period_s: float
    start_s: float
    start_angle_rad: float
    start_velocity_rad_s: float = 0.0
    length_m: float | None = None
    friction: Friction | None = None

    @property
    def pendulum(self) -> Pendulum:
        """The period fixes only g/L, so without a length the usual g is taken."""
        squared_frequency = (math.tau / self.small_angle_period_s) ** 2
        length_m = self.length_m or Pendulum().gravity_m_s2 / squared_frequency
        return Pendulum(length_m, length_m * squared_frequency, friction=self.friction or None)

    def first_standstill(self) -> tuple[float, float]:
        """Its time and angle. The simulator lets its pendulum go from rest, so that is where the two can meet."""
        start = (self.start_angle_rad, self.start_velocity_rad_s)
        integration = REFERENCE.start(self.pendulum.rate, start, self.start_s)
        before = integration.knot
        for after in integration.until(self.start_s + LONGEST_HALF_SWING_PERIODS * self.small_angle_period_s):
            if before.state[1] * after.state[1] <= 0:
                share = before.state[1] / (before.state[1] - after.state[1]) if before.state[1] else 0.0
                time_s = before.time + share * (after.time - before.time)
                return time_s, between(before, after, time_s)[0]
            before = after
        return before.time, before.state[0]


@dataclass(frozen=True, eq=False)
class Overlay:
    time_s: Floats  # since the first standstill
    measured_rad: Floats
    simulated_rad: Floats

    def plot(self) -> Plot:
        miss_deg = math.degrees(math.sqrt(np.mean((self.simulated_rad - self.measured_rad) ** 2)))
        curves = (
            Curve(say("Simulated"), self.time_s, np.degrees(self.simulated_rad), "ink"),
            Curve(say("Measured"), self.time_s, np.degrees(self.measured_rad), "orange", "points"),
        )
        summary = say(
            "The simulation misses the measurement by {miss:.2g}° (root mean square). "
            "Change the length, the friction or the method to see what that does.",
            miss=miss_deg,
        )
        return Plot(say("Time since the first standstill (s)"), say("Angle (°)"), curves, summary)


def lay_over(
    swing: MeasuredSwing, release_s: float, release: Release, solver: Solver
) -> Generator[float, None, Overlay]:
    """Simulate up to each measured time."""
    usable = (swing.time_s >= release_s) & np.isfinite(swing.angle_rad)
    time_s = swing.time_s[usable] - release_s
    if not np.any(time_s > 0):
        raise Refusal("nothing-to-overlay")
    integration = solver.start(release.pendulum.rate, release.state)
    simulated = yield from sample_in_slices(integration, time_s, MOST_STEPS)
    return Overlay(time_s, swing.angle_rad[usable], simulated[:, 0])
