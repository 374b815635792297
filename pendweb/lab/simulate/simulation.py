"""The result of one whole run, for the terminal and for scripts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.release import REFERENCE, Release, SimulatedSamples
from pendweb.formats.figures import Colour
from pendweb.records import Caution
from pendweb.solvers.integration import Integration
from pendweb.words import Notice
from pendweb.words.language import phrase, say

CSV_HEADER = ("t_s", "angle_deg", "velocity_deg_s", "kinetic_j", "potential_j", "total_j")
ENERGIES: dict[str, tuple[str, Colour]] = {
    "kinetic": (phrase("Kinetic"), "orange"),
    "potential": (phrase("Potential"), "sky"),
    "total": (phrase("Total"), "ink"),
}
# The reference must be this much tighter than a run to be a fair judge of it.
FAIR_MARGIN = 50


@dataclass(frozen=True, eq=False)
class Simulation:
    """`samples` holds the time, angle, velocity, error and energies at the start and after every step.

    Where the steps went to `on_steps`, it holds only the start and the end.
    """

    method: str
    samples: SimulatedSamples
    max_error_deg: float
    steps: int
    rejected_steps: int | None  # odeint does not tell
    evaluations: int
    warnings: tuple[Notice, ...]

    @property
    def truth(self) -> str:
        """What errors are measured from: "exact", or "reference" where friction leaves no formula."""
        return "reference" if self.samples.pendulum.friction else "exact"

    @property
    def angle_deg(self) -> float:
        """At the end."""
        return math.degrees(self.samples.angle_rad[-1])

    @property
    def energy_drift(self) -> float:
        """The relative change of the energy above rest, from start to end."""
        return float(self.samples[-1:].total_j[0] / self.samples[:1].total_j[0] - 1)

    def as_json(self) -> dict[str, object]:
        names = ("method", "angle_deg", "max_error_deg", "energy_drift", "steps", "rejected_steps", "evaluations")
        return {name: getattr(self, name) for name in (*names, "truth")} | {"warnings": [*map(vars, self.warnings)]}


def csv_rows(samples: SimulatedSamples) -> list[list[float]]:
    motion = np.degrees([samples.angle_rad, samples.velocity_rad_s])
    columns = np.array([samples.time_s, *motion, samples.kinetic_j, samples.potential_j, samples.total_j])
    rows: list[list[float]] = columns.T.tolist()
    return rows


def step_cautions(integration: Integration) -> Iterator[Caution]:
    if integration.held_at_min_dt:
        yield Caution("min-dt-overrides", {"held": integration.held_at_min_dt, "steps": integration.steps})
    if integration.held_at_max_dt:
        yield Caution("max-dt-overrides", {"held": integration.held_at_max_dt, "steps": integration.steps})


def truth_cautions(release: Release, worst_error_rad: float, epsilon: float | None) -> Iterator[Caution]:
    """`epsilon` is None for a run that aims at none."""
    if worst_error_rad > abs(release.angle_rad):
        yield Caution("swing-lost")
    if not release.is_exact and epsilon and epsilon < FAIR_MARGIN * REFERENCE.control.epsilon:
        yield Caution("reference-no-better", {"epsilon": REFERENCE.control.epsilon})


def truth_label(release: Release) -> str:
    return say("Exact") if release.is_exact else say("Much tighter run")
