"""A simple pendulum and its start: the problem that the simulator sets a method, and the truth to judge it by."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.simple import Pendulum
from pendweb.records import Floats, Refusal
from pendweb.solvers.dense import Follower
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.methods import TSITOURAS
from pendweb.solvers.run import WORK_PER_SLICE, Run, Solver, Steps, sample_in_slices
from pendweb.solvers.stepper import State

MOST_STEPS = 10_000_000
# At the very top the period is infinite, and just below it the last digit of the angle decides the motion.
HIGHEST_RELEASE_DEG = 179
# A bob this close to straight down has too little energy to measure a change against.
LOWEST_RELEASE_DEG = 1e-6
# With friction or a drive there is no formula. This run stands in, at nearly the limit of a float's digits.
REFERENCE = Solver(TSITOURAS, StepControl(min_dt=1e-13, epsilon=1e-14))
# A run has blown up once the bob is this many times faster than a fall from the very top would make it.
RUNAWAY = 10


@dataclass(frozen=True, eq=False)
class SimulatedSamples:
    """A simulated swing at the ends of its steps, beside the truth at the same times."""

    pendulum: Pendulum
    time_s: Floats
    angle_rad: Floats
    velocity_rad_s: Floats
    true_angle_rad: Floats
    true_velocity_rad_s: Floats

    @classmethod
    def joined(cls, pieces: Sequence["SimulatedSamples"]) -> "SimulatedSamples":
        columns = zip(*(piece._columns for piece in pieces), strict=True)
        return cls(pieces[0].pendulum, *(np.concatenate(column) for column in columns))

    def __getitem__(self, steps: slice) -> "SimulatedSamples":
        return SimulatedSamples(self.pendulum, *(column[steps].copy() for column in self._columns))

    @property
    def error_rad(self) -> Floats:
        return np.abs(self.angle_rad - self.true_angle_rad)

    @property
    def kinetic_j(self) -> Floats:
        return self.pendulum.kinetic_energy_j(self.velocity_rad_s)

    @property
    def potential_j(self) -> Floats:
        return self.pendulum.potential_energy_j(self.angle_rad)

    @property
    def total_j(self) -> Floats:
        return self.kinetic_j + self.potential_j

    @property
    def true_total_j(self) -> Floats:
        pendulum = self.pendulum
        return pendulum.kinetic_energy_j(self.true_velocity_rad_s) + pendulum.potential_energy_j(self.true_angle_rad)

    @property
    def _columns(self) -> tuple[Floats, ...]:
        return self.time_s, self.angle_rad, self.velocity_rad_s, self.true_angle_rad, self.true_velocity_rad_s


@dataclass(frozen=True)
class Release:
    pendulum: Pendulum
    angle_rad: float
    velocity_rad_s: float = 0.0

    def __post_init__(self) -> None:
        if abs(self.angle_rad) > math.radians(HIGHEST_RELEASE_DEG) or not self.swing_rad >= math.radians(
            LOWEST_RELEASE_DEG
        ):
            raise Refusal("release-out-of-range", most_deg=HIGHEST_RELEASE_DEG)

    @property
    def state(self) -> tuple[float, float]:
        return self.angle_rad, self.velocity_rad_s

    @property
    def is_exact(self) -> bool:
        """Whether the truth is a formula, and not the reference run."""
        return self.pendulum.keeps_energy

    @property
    def period_s(self) -> float:
        """Of the free motion, or of the drive if that is shorter."""
        drive = self.pendulum.drive
        return min(self.pendulum.period_s(*self.state), 1 / drive.frequency_hz if drive else math.inf)

    @property
    def swing_rad(self) -> float:
        """About how far the bob will go, to judge an error by."""
        pendulum, drive = self.pendulum, self.pendulum.drive
        driven_rad = min(pendulum.resonance_rad(drive.frequency_hz), math.pi) if drive else 0.0
        return max(pendulum.amplitude_rad(*self.state), driven_rad)

    @property
    def energy_j(self) -> float:
        angle, velocity = np.array(self.state)
        return float(self.pendulum.potential_energy_j(angle) + self.pendulum.kinetic_energy_j(velocity))

    def start(self, solver: Solver, end_s: float = math.inf) -> Run:
        return self.run_of(solver.start(self.pendulum.rate, self.state), self.reference(), end_s)

    def resume(self, run: Run, solver: Solver) -> Run:
        """Go on with another solver, from the true state at the run's present time."""
        return self.run_of(solver.start(self.pendulum.rate, self.true_state(run), run.time), run.companion)

    def run_of(self, integration: Integration, reference: Follower | None = None, end_s: float = math.inf) -> Run:
        """A drive of A can add no more than A to the speed in a second."""
        fall_rad_s = math.hypot(2 * self.pendulum.natural_frequency_rad_s, self.velocity_rad_s)
        gain_rad_s2 = abs(self.pendulum.drive.acceleration_rad_s2) if self.pendulum.drive else 0.0
        return Run(integration, reference, RUNAWAY * fall_rad_s, end_s, gain_rad_s2)

    def reference(self) -> Follower | None:
        return None if self.is_exact else Follower(REFERENCE.start(self.pendulum.rate, self.state))

    def true_state(self, run: Run) -> State:
        if run.companion:
            return run.companion.state_at(run.time)
        if run.time == 0:
            return self.state
        return [float(value) for value in self.pendulum.frictionless_swing(run.time, *self.state)]

    def truth(self, time_s: Floats) -> Generator[float, None, Floats]:
        """The true angles and velocities at rising times. Yields the share done after each slice of work."""
        if reference := self.reference():
            return (yield from sample_in_slices(reference.integration, time_s, MOST_STEPS)).T
        return np.array(self.pendulum.frictionless_swing(time_s, *self.state))

    def samples(self, steps: Steps) -> SimulatedSamples:
        angle_rad, velocity_rad_s = steps.states
        if self.is_exact:
            true_rad, true_rad_s = self.pendulum.frictionless_swing(steps.time, *self.state)
            true_rad[steps.time == 0] = self.angle_rad  # the formula's rounding would show as an error before any step
        else:
            true_rad, true_rad_s = steps.companion_states
        return SimulatedSamples(self.pendulum, steps.time, angle_rad, velocity_rad_s, true_rad, true_rad_s)

    def slices(self, run: Run, work: int = WORK_PER_SLICE) -> Iterator[SimulatedSamples | None]:
        """Drive a run to its end, pausing after each slice of work. Raises the reason if it cannot get there."""
        while not run.is_over:
            run.integration.refuse_if_longer_than(MOST_STEPS, run.end)
            if run.companion:
                run.companion.integration.refuse_if_longer_than(MOST_STEPS, run.end)
            run.advance(work=work)
            steps = run.take_steps()
            yield self.samples(steps) if steps else None
        if run.failure:
            raise run.failure
