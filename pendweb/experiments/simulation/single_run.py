"""One method's whole run of one pendulum, judged against the truth."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.release import REFERENCE, Release, SimulatedSamples
from pendweb.dynamics.simple import Pendulum
from pendweb.experiments.simulation.methods import title
from pendweb.experiments.simulation.odeint import ODEINT, OdeintRun
from pendweb.formats.figures import Colour, Curve, Plot, Table
from pendweb.records import Caution
from pendweb.slices import finish
from pendweb.solvers.integration import Integration
from pendweb.solvers.run import Solver
from pendweb.words import Notice, notice
from pendweb.words.language import number, phrase, say

CSV_HEADER = ("t_s", "angle_deg", "velocity_deg_s", "kinetic_j", "potential_j", "total_j")
ENERGIES: dict[str, tuple[str, Colour]] = {
    "kinetic": (phrase("Kinetic"), "orange"),
    "potential": (phrase("Potential"), "sky"),
    "total": (phrase("Total"), "ink"),
}
# The reference must be this much tighter than a run to be a fair judge of it.
FAIR_MARGIN = 50
# No screen is waiting here, so progress is reported some tens of times a second.
WORK_PER_REPORT = 10_000

OnSteps = Callable[[SimulatedSamples], object]


@dataclass(frozen=True, eq=False)
class Simulation:
    """What `pendweb.simulate` returns. In Jupyter it draws itself.

    Attributes
    ----------
    method : str
        The method's name, or "custom" for a tableau.
    samples
        Arrays at the start and after every step: `time_s`, `angle_rad`, `velocity_rad_s`, `true_angle_rad`,
        `true_velocity_rad_s`, `error_rad`, and for a bob of 1 kg `kinetic_j`, `potential_j` and `total_j`.
        Where the steps went to `on_steps`, they hold only the start and the end.
    max_error_deg : float
        The furthest that any step ended from the truth.
    steps, rejected_steps, evaluations : int
        The steps kept, those tried in vain (None for `odeint`, which does not tell), and the calls of the equation.
    warnings : tuple of Notice
        Each has a `code` and a `message`.
    """

    method: str
    samples: SimulatedSamples
    max_error_deg: float
    steps: int
    rejected_steps: int | None
    evaluations: int
    warnings: tuple[Notice, ...]

    @property
    def truth(self) -> str:
        """What errors are measured from: "exact", or "reference" where friction or a drive leaves no formula."""
        return "exact" if self.samples.pendulum.keeps_energy else "reference"

    @property
    def angle_deg(self) -> float:
        """At the end."""
        return math.degrees(self.samples.angle_rad[-1])

    @property
    def energy_drift(self) -> float | None:
        """The relative change of the energy above rest, from start to end. None if it starts with none."""
        first_j = float(self.samples[:1].total_j[0])
        return float(self.samples[-1:].total_j[0]) / first_j - 1 if first_j else None

    def as_json(self) -> dict[str, object]:
        names = ("method", "angle_deg", "max_error_deg", "energy_drift", "steps", "rejected_steps", "evaluations")
        return {name: getattr(self, name) for name in (*names, "truth")} | {"warnings": [*map(vars, self.warnings)]}

    def summary(self) -> Table:
        truth = "the exact solution" if self.truth == "exact" else "a much tighter run"
        rejected = f", and {self.rejected_steps} rejected" if self.rejected_steps else ""
        drift, last_j = self.energy_drift, float(self.samples[-1:].total_j[0])
        change = f"{number(last_j, '.3g')} J for 1 kg" if drift is None else f"{number(100 * drift, '.3g')} %"
        rows = (
            ("Method", title(self.method)),
            (f"Angle at {number(self.samples.time_s[-1])} s", f"{number(self.angle_deg, '.10g')}°"),
            ("Largest error", f"{number(self.max_error_deg, '.3g')}° from {truth}"),
            ("Change of energy", change),
            ("Steps", f"{self.steps}{rejected}"),
            ("Evaluations", str(self.evaluations)),
        )
        return Table(("", ""), rows)

    def plots(self) -> tuple[Plot, ...]:
        """Angle, error and energy against time; none where only the start and the end were kept."""
        samples, time_s = self.samples, self.samples.time_s
        if len(time_s) <= 2:
            return ()
        angles = (
            Curve(title(self.method), time_s, np.degrees(samples.angle_rad), "orange"),
            Curve(truth_label(samples.pendulum), time_s, np.degrees(samples.true_angle_rad), "blue", "dashed"),
        )
        error = Curve("", time_s, np.degrees(samples.error_rad), "orange")
        energies = tuple(
            Curve(label, time_s, getattr(samples, f"{name}_j"), colour) for name, (label, colour) in ENERGIES.items()
        )
        return (
            Plot("Time (s)", "Angle (°)", angles, "The simulated swing and the true one."),
            Plot("Time (s)", "Error (°)", (error,), "How far the bob is from where it should be.", log_y=True),
            Plot(
                "Time (s)", "Energy of 1 kg (J)", energies, "Without friction or a drive the total should stay level."
            ),
        )

    def _repr_html_(self) -> str:
        from pendweb.formats.report import Warnings, fragment_html  # the page's simulator writes no reports

        return fragment_html(
            (self.summary(), Warnings(tuple(warning.message for warning in self.warnings)), *self.plots())
        )


def run_method(
    release: Release,
    solver: Solver,
    duration_s: float,
    cautions: list[Caution],
    takers: Sequence[OnSteps],
    keeps_steps: bool,
) -> Simulation:
    run = release.start(solver, duration_s)
    samples, worst_rad = _gathered(release.slices(run, WORK_PER_REPORT), takers, keeps_steps)
    integration = run.integration
    cautions = [*cautions, *step_cautions(integration), *truth_cautions(release, worst_rad, integration.epsilon)]
    counts = integration.steps, integration.rejected, integration.evaluations
    return Simulation(solver.method.name, samples, math.degrees(worst_rad), *counts, tuple(map(notice, cautions)))


def judge_odeint(
    run: OdeintRun,
    release: Release,
    epsilon: float | None,
    cautions: list[Caution],
    takers: Sequence[OnSteps],
    keeps_steps: bool,
) -> Simulation:
    whole = finish(run.beside_the_truth(release))
    stretches = (whole[first : first + WORK_PER_REPORT] for first in range(0, len(whole.time_s), WORK_PER_REPORT))
    samples, worst_rad = _gathered(stretches, takers, keeps_steps)
    warnings = tuple(map(notice, (*cautions, *truth_cautions(release, worst_rad, epsilon))))
    return Simulation(ODEINT, samples, math.degrees(worst_rad), run.steps, None, run.evaluations, warnings)


def _gathered(
    stretches: Iterable[SimulatedSamples | None], takers: Sequence[OnSteps], keeps_steps: bool
) -> tuple[SimulatedSamples, float]:
    """The steps to keep, and the largest error of all."""
    kept: list[SimulatedSamples] = []
    worst_rad = 0.0
    for samples in filter(None, stretches):
        worst_rad = max(worst_rad, float(samples.error_rad.max()))
        kept.append(samples)
        for take in takers:
            take(samples)
        if not keeps_steps:
            kept = [kept[0][:1], samples[-1:]]
    return SimulatedSamples.joined(kept), worst_rad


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
    if worst_error_rad > release.swing_rad:
        can_be_chaotic = release.pendulum.drive and not release.pendulum.linear
        yield Caution("driven-swing-lost" if can_be_chaotic else "swing-lost")
    if not release.is_exact and epsilon and epsilon < FAIR_MARGIN * REFERENCE.control.epsilon:
        yield Caution("reference-no-better", {"epsilon": REFERENCE.control.epsilon})


def truth_label(pendulum: Pendulum) -> str:
    return say("Exact") if pendulum.keeps_energy else say("Much tighter run")
