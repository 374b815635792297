"""One method's run of the problem, kept in bounded memory, and its ladders of ever finer runs."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.convergence import Ladder, by_epsilon, by_step
from pendweb.dynamics.release import Release, SimulatedSamples
from pendweb.experiments.simulation.history import Envelope
from pendweb.experiments.simulation.methods import STAND_IN
from pendweb.experiments.simulation.odeint import ODEINT, Exercise, OdeintRun, stand_in
from pendweb.records import Refusal
from pendweb.solvers.integration import StepControl
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method

MOST_CSV_ROWS = 20_000
# Long enough for errors to gather as they do in a long run, and short enough to try nine step sizes.
LADDER_PERIODS = 2
# The true curve is smooth at this many points, however long the methods' steps are.
TRUE_POINTS_PER_PERIOD = 60
FEWEST_TRUE_POINTS, MOST_TRUE_POINTS = 300, 50_000
CURVES = ("angle_rad", "true_angle_rad", "error_rad", "kinetic_j", "potential_j", "total_j")


class MethodTrial:
    last: SimulatedSamples

    def __init__(self, name: str, release: Release) -> None:
        self.name = name
        self.release = release
        self.curves = {curve: Envelope() for curve in CURVES}
        self.steps = self.evaluations = self.stated_order = 0
        self.failure: Refusal | None = None
        self.stored_version: str | None = None
        self.by_step: Ladder | None = None
        self.by_cost: Ladder | None = None
        self.rows: list[SimulatedSamples] = []  # every step, or every second, fourth… if there are too many
        self.samples_seen, self._stride = 0, 1

    def add(self, samples: SimulatedSamples) -> None:
        for curve, envelope in self.curves.items():
            envelope.add(samples.time_s, getattr(samples, curve))
        self.last = samples[-1:]
        self.rows.append(samples[-self.samples_seen % self._stride :: self._stride])
        self.samples_seen += len(samples.time_s)
        while self.samples_seen > MOST_CSV_ROWS * self._stride + 1:
            self.rows, self._stride = [SimulatedSamples.joined(self.rows)[::2]], 2 * self._stride


@dataclass(frozen=True)
class MethodComparison:
    exercise: Exercise
    trials: tuple[MethodTrial, ...]
    true_angle_rad: Envelope


def compare(
    exercise: Exercise, epsilon: float, entrants: Sequence[Method | OdeintRun | None]
) -> Generator[float, None, MethodComparison]:
    """None enters a stand-in for `odeint`. Yields the share done after each slice of work."""
    trials = []
    for place, entrant in enumerate(entrants):
        if entrant is None or isinstance(entrant, OdeintRun):
            trial = MethodTrial(ODEINT if entrant else STAND_IN, exercise.release)
            work = _read(trial, entrant, exercise)
        else:
            trial = MethodTrial(entrant.name, exercise.release)
            work = _run(trial, entrant, exercise, epsilon)
        trials.append(trial)
        for share in work:
            yield (place + (1 if share is None else share)) / len(entrants)
    return MethodComparison(exercise, tuple(trials), (yield from _true_angle(trials)) if trials else Envelope())


def _true_angle(trials: Sequence[MethodTrial]) -> Generator[float, None, Envelope]:
    """Each run has the truth at its own steps, which serve if there are enough of them."""
    fullest = max(trials, key=lambda trial: (trial.last.time_s[0], trial.samples_seen))
    release, end_s = fullest.release, float(fullest.last.time_s[0])
    points = min(FEWEST_TRUE_POINTS + math.ceil(TRUE_POINTS_PER_PERIOD * end_s / release.period_s), MOST_TRUE_POINTS)
    if fullest.samples_seen >= points:
        return fullest.curves["true_angle_rad"]
    time_s, curve = np.linspace(0, end_s, points), Envelope()
    curve.add(time_s, (yield from release.truth(time_s))[0])
    return curve


def _read(trial: MethodTrial, run: OdeintRun | None, exercise: Exercise) -> Generator[float | None, None, None]:
    run = run or (yield from stand_in(exercise))
    trial.add((yield from run.beside_the_truth(trial.release)))
    trial.steps, trial.evaluations, trial.stored_version = run.steps, run.evaluations, run.stored_version


def _run(trial: MethodTrial, method: Method, exercise: Exercise, epsilon: float) -> Generator[float | None, None, None]:
    release, is_fixed = exercise.release, method.error_order is None
    control = StepControl(exercise.dt_s) if is_fixed else StepControl(epsilon=epsilon)
    run = release.start(Solver(method, control), exercise.duration_s)
    try:
        for samples in release.slices(run):
            if samples:
                trial.add(samples)
            yield run.time / run.end
    except Refusal as refusal:
        if refusal is not run.failure:
            raise
        trial.failure = refusal
    trial.steps, trial.evaluations = run.integration.steps, run.integration.evaluations
    trial.stated_order = method.order
    ladder_s = LADDER_PERIODS * release.period_s
    trial.by_step = yield from by_step(release, method, ladder_s)
    trial.by_cost = trial.by_step if is_fixed else (yield from by_epsilon(release, method, ladder_s))
