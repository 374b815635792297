"""One pendulum of the play view, in motion."""

import math
from collections import deque

from pendweb.dynamics.simple import Pendulum
from pendweb.experiments.simulation.history import Recent
from pendweb.experiments.simulation.passes import LightGate, Pass
from pendweb.lab.simulate.scene import RECENT_S
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import DORMAND_PRINCE
from pendweb.solvers.run import Run, Solver

# Its steps are also the points of the plot, and are short enough to time a pass to a tenth of a millisecond.
SOLVER = Solver(DORMAND_PRINCE, StepControl(max_dt=0.02, epsilon=1e-9))
TRACE_POINTS = 500
TRAIL_FRAMES = 16


class Bob:
    def __init__(self, pendulum: Pendulum, mass_kg: float, angle_rad: float, velocity_rad_s: float) -> None:
        self.pendulum, self.mass_kg = pendulum, mass_kg
        self.run = Run(SOLVER.start(pendulum.rate, (angle_rad, velocity_rad_s)), None, math.inf)
        self.trace = Recent(RECENT_S, TRACE_POINTS)
        self.trail_rad = deque([angle_rad], TRAIL_FRAMES)
        self.angle_rad, self.velocity_rad_s = angle_rad, velocity_rad_s
        self.reach_rad = self.amplitude_rad
        self.most_energy_j = self.kinetic_j + self.potential_j
        self._gate = LightGate()
        self.take_passes()

    @property
    def amplitude_rad(self) -> float:
        return self.pendulum.amplitude_rad(self.angle_rad, self.velocity_rad_s)

    @property
    def kinetic_j(self) -> float:
        return self.mass_kg * (self.pendulum.length_m * self.velocity_rad_s) ** 2 / 2

    @property
    def potential_j(self) -> float:
        return self.weight_n * self.pendulum.length_m * (1 - math.cos(self.angle_rad))

    @property
    def heat_j(self) -> float:
        """What friction has taken. A drive pays for it as it goes, and then none is shown."""
        is_counted = self.pendulum.friction and not self.pendulum.drive
        return max(self.most_energy_j - self.kinetic_j - self.potential_j, 0) if is_counted else 0.0

    @property
    def weight_n(self) -> float:
        return self.mass_kg * self.pendulum.gravity_m_s2

    @property
    def tension_n(self) -> float:
        """Negative where the rod props the bob up."""
        return self.weight_n * math.cos(self.angle_rad) + self.mass_kg * self.pendulum.length_m * self.velocity_rad_s**2

    @property
    def friction_n(self) -> float:
        """Along the arc, as is the drive."""
        return -2 * self.pendulum.damping_per_s * self.mass_kg * self.pendulum.length_m * self.velocity_rad_s

    @property
    def drive_n(self) -> float:
        drive = self.pendulum.drive
        return self.mass_kg * self.pendulum.length_m * drive.at(self.run.time) if drive else 0.0

    def move_to(self, time_s: float) -> None:
        self.run.advance(time_s)
        self.angle_rad, self.velocity_rad_s = self.run.state
        self.trail_rad.append(self.angle_rad)
        if self.pendulum.drive:
            self.reach_rad = max(self.reach_rad, self.amplitude_rad)
            self.most_energy_j = max(self.most_energy_j, self.kinetic_j + self.potential_j)

    def take_passes(self) -> list[Pass]:
        """Those of the bottom since the last call, which also brings the trace up to date."""
        if not (steps := self.run.take_steps()):
            return []
        self.trace.add(steps.time, steps.states[0])
        return self._gate.add(steps.time, steps.states[0])
