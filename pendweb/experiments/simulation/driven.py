"""What a driven pendulum settles into: its Poincaré section, and its resonance curve beside theory."""

import math
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from pendweb.dynamics.release import MOST_STEPS, Release
from pendweb.dynamics.simple import Drive, Pendulum, wrapped
from pendweb.formats.figures import Curve, Plot
from pendweb.records import Floats
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.methods import DORMAND_PRINCE
from pendweb.solvers.run import Solver, sample_in_slices
from pendweb.words.language import say

# These runs share each frame with the animation.
WORK_PER_SLICE = 400
ERROR_PER_SWING = 1e-6
# After this many decay times, a ten-thousandth of the start is left.
SETTLING_DECAYS = 9
MOST_SETTLING_PERIODS = 300
MOST_SECTION_POINTS = 2000
LONGEST_CYCLE = 16
# States that differ by less than this share of the swing are the same.
SAME_STATE = 1e-3
# In natural frequencies. The sweep has the most points where the curve is steepest.
SWEEP_FROM, SWEEP_TO, SWEEP_POINTS = 0.2, 2.0, 25
POINTS_PER_PERIOD = 200


def settling_s(pendulum: Pendulum) -> float:
    """How long the start takes to die away in a small swing. Beyond critical damping, more makes it slower."""
    damping = pendulum.damping_per_s
    rate = damping - math.sqrt(max(damping**2 - pendulum.natural_frequency_rad_s**2, 0))
    return SETTLING_DECAYS / rate if rate else math.inf


class PoincareSection:
    """The state once in every period of the drive, after the start has died away."""

    def __init__(self, release: Release, drive: Drive) -> None:
        self._release, self._period_s = release, 1 / drive.frequency_hz
        self.states = np.empty((0, 2))
        self.cycle: int | None = None  # the periods after which it repeats

    def trace(self) -> Generator[float | None, None, None]:
        release, integration = self._release, _start(self._release)
        first = math.ceil(min(settling_s(release.pendulum) / self._period_s, MOST_SETTLING_PERIODS))
        for period in range(first, first + MOST_SECTION_POINTS):
            state = yield from _sample(integration, np.array([period * self._period_s]))
            self.states = np.vstack([self.states, state])
            if len(self.states) % (2 * LONGEST_CYCLE) == 0 and (cycle := self._cycle()):
                self.cycle, self.states = cycle, self.states[-cycle:]
                return
            yield None

    def plot(self) -> Plot:
        pendulum, (angle_rad, velocity_rad_s) = self._release.pendulum, self.states.T
        angle_deg = np.degrees(angle_rad if pendulum.linear else wrapped(angle_rad))
        dots = Curve("", angle_deg, np.degrees(velocity_rad_s), "purple", "points")
        reach = 1.1 * math.degrees(np.abs(velocity_rad_s).max(initial=2 * pendulum.natural_frequency_rad_s))
        across = None if pendulum.linear else (-180.0, 180.0)
        down = (-reach, reach) if self.cycle else None
        return Plot(say("Angle (°)"), say("Angular velocity (°/s)"), (dots,), self._summary(), across, down)

    def _cycle(self) -> int | None:
        recent, release = self.states[-2 * LONGEST_CYCLE :], self._release
        for cycle in range(1, LONGEST_CYCLE + 1):
            if np.all(_gaps_rad(release.pendulum, recent[cycle:], recent[:-cycle]) < SAME_STATE * release.swing_rad):
                # A swing that only creeps is not back where it was many cycles ago.
                long_ago = recent[(len(recent) - 1) % cycle]
                return (
                    cycle
                    if _gaps_rad(release.pendulum, recent[-1], long_ago) < SAME_STATE * release.swing_rad
                    else None
                )
        return None

    def _summary(self) -> str:
        if self.cycle == 1:
            return say("One dot: the motion repeats with every period of the drive.")
        if self.cycle:
            return say("{count} dots: the motion repeats only after {count} periods of the drive.", count=self.cycle)
        return say(
            "No repeat in {count} periods so far. Folded streaks are chaos; a ring or a spiral has not settled.",
            count=len(self.states),
        )


class ResonanceCurve:
    """The pendulum is driven from rest at one frequency after another, each time until it has settled."""

    def __init__(self, pendulum: Pendulum, drive: Drive) -> None:
        self._pendulum, self._drive = pendulum, drive
        self._natural_hz = pendulum.natural_frequency_rad_s / math.tau
        self._can_settle = settling_s(pendulum) * self._natural_hz <= MOST_SETTLING_PERIODS
        self._theory_hz = self._spread_hz(12 * SWEEP_POINTS)
        self._theory_rad = np.array([pendulum.resonance_rad(hz) for hz in self._theory_hz.tolist()])
        self.frequency_hz = self._spread_hz(SWEEP_POINTS)
        self.amplitude_rad = np.full(SWEEP_POINTS, math.nan)

    def trace(self) -> Generator[float | None, None, None]:
        for place, frequency_hz in enumerate(self.frequency_hz.tolist() if self._can_settle else []):
            pendulum = replace(self._pendulum, drive=replace(self._drive, frequency_hz=frequency_hz))
            time_s = settling_s(pendulum) + np.linspace(0, 1 / frequency_hz, POINTS_PER_PERIOD)
            states = yield from _sample(_start(Release(pendulum, 0.0)), time_s)
            amplitude_rad = float(np.ptp(states[:, 0])) / 2
            goes_round = amplitude_rad > 0.9 * math.pi and not pendulum.linear
            if _gaps_rad(pendulum, states[0], states[-1]) <= 10 * SAME_STATE * amplitude_rad and not goes_round:
                self.amplitude_rad[place] = amplitude_rad
            yield None

    def plot(self, frequency_hz: float, present_rad: float) -> Plot:
        curves = (
            Curve(say("Theory of small swings"), self._theory_hz, np.degrees(self._theory_rad), "blue"),
            Curve(say("Simulated"), self.frequency_hz, np.degrees(self.amplitude_rad), "ink", "points"),
            Curve(say("The bob now"), np.array([frequency_hz]), np.degrees([present_rad]), "orange", "points"),
        )
        summary = say(
            "Each dot is a run of its own, left to settle; one that never repeats has none. "
            "The theory holds for small swings with viscous damping alone."
        )
        if not self._can_settle:
            summary = say("With this damping a swing takes too long to settle, so there are no dots.")
        return Plot(say("Frequency of the drive (Hz)"), say("Amplitude (°)"), curves, summary)

    def _spread_hz(self, count: int) -> Floats:
        """Evenly in asinh of the distance from the peak, in half widths of the peak."""
        width = max(self._pendulum.damping_per_s / self._pendulum.natural_frequency_rad_s, 1 / MOST_SETTLING_PERIODS)
        ends = (math.asinh((end - 1) / width) for end in (SWEEP_FROM, SWEEP_TO))
        return self._natural_hz * (1 + width * np.sinh(np.linspace(next(ends), next(ends), count)))


def _start(release: Release) -> Integration:
    control = StepControl(max_dt=release.period_s / 8, epsilon=ERROR_PER_SWING * release.swing_rad, min_dt=1e-12)
    return Solver(DORMAND_PRINCE, control).start(release.pendulum.rate, release.state)


def _sample(integration: Integration, time_s: Floats) -> Generator[float, None, Floats]:
    """The times lie beyond the steps taken so far."""
    return sample_in_slices(integration, time_s, MOST_STEPS, WORK_PER_SLICE)


def _gaps_rad(pendulum: Pendulum, states: Floats, others: Floats) -> Floats:
    """Whole turns do not count, and a velocity counts as the angle that it would swing to."""
    angle_rad, velocity_rad_s = (states - others).T
    gaps: Floats = np.hypot(
        angle_rad if pendulum.linear else wrapped(angle_rad), velocity_rad_s / pendulum.natural_frequency_rad_s
    )
    return gaps
