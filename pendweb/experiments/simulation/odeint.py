"""SciPy's own `odeint`, which whoever has it hands in, and its stored run of the classic exercise."""

import json
import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pendweb.dynamics.release import MOST_STEPS, Release, SimulatedSamples
from pendweb.dynamics.simple import Pendulum
from pendweb.records import Floats, Refusal
from pendweb.solvers.integration import ROUNDING_SLACK, StepControl, check_step_count
from pendweb.solvers.methods import DORMAND_PRINCE
from pendweb.solvers.run import Solver, Steps, sample_in_slices

ODEINT = "odeint"
STORED_FILE = "odeint.json"
# It runs in one piece and cannot be stopped, so its steps are foretold: it takes about this many in a swing.
STEPS_PER_PERIOD = 100
# Its default for both the relative and the absolute error of a step.
TOLERANCE = 1.49012e-8
# It cannot be cut into slices, so the page gives it only what takes a second or two.
MOST_STEPS_IN_THE_PAGE = 200_000


@dataclass(frozen=True)
class Exercise:
    release: Release
    duration_s: float
    dt_s: float

    @property
    def intervals(self) -> int:
        return math.ceil(self.duration_s / self.dt_s / ROUNDING_SLACK)

    def report_times_s(self, every: int = 1) -> Floats:
        return np.append(np.arange(0.0, float(self.intervals), float(every)) * self.dt_s, self.duration_s)


CLASSIC = Exercise(Release(Pendulum(length_m=1.0, gravity_m_s2=9.81), math.radians(10)), duration_s=10.0, dt_s=0.01)


@dataclass(frozen=True, eq=False)
class OdeintRun:
    """It chooses its own steps, and reports the state, as unknowns × times, only when asked."""

    time_s: Floats
    states: Floats
    steps: int
    evaluations: int
    stored_version: str | None = None  # of the SciPy that ran it when the site was built

    def beside_the_truth(self, release: Release) -> Generator[float, None, SimulatedSamples]:
        return release.samples(Steps(self.time_s, self.states, (yield from release.truth(self.time_s))))


def run_odeint(
    odeint: Callable[..., Any], exercise: Exercise, epsilon: float | None = None, most_steps: int = MOST_STEPS
) -> OdeintRun:
    """With no epsilon it keeps its own tolerances, as in the exercise."""
    release = exercise.release
    check_step_count(max(exercise.intervals, STEPS_PER_PERIOD * exercise.duration_s / release.period_s), most_steps)
    time_s = exercise.report_times_s()
    options = {"rtol": epsilon, "atol": epsilon, "mxstep": most_steps, "tfirst": True, "full_output": True}
    states, report = odeint(release.pendulum.rate, release.state, time_s, **options)
    if report["message"] != "Integration successful.":
        raise Refusal("odeint-failed", reason=report["message"])
    return OdeintRun(time_s, states.T, int(report["nst"][-1]), int(report["nfe"][-1]))


def stand_in(exercise: Exercise) -> Generator[float, None, OdeintRun]:
    """Dormand-Prince at `odeint`'s tolerance, read at the times when that would report."""
    release = exercise.release
    time_s = exercise.report_times_s(every=math.ceil(exercise.intervals / MOST_STEPS_IN_THE_PAGE))
    solver = Solver(DORMAND_PRINCE, StepControl(epsilon=TOLERANCE))
    integration = solver.start(release.pendulum.rate, release.state)
    states = yield from sample_in_slices(integration, time_s, MOST_STEPS)
    return OdeintRun(time_s, states.T, integration.steps, integration.evaluations)


def write_stored(run: OdeintRun, scipy_version: str) -> str:
    counts = {"scipy": scipy_version, "steps": run.steps, "evaluations": run.evaluations}
    return json.dumps(counts | {"time_s": run.time_s.tolist(), "states": run.states.tolist()}, separators=(",", ":"))


def read_stored(text: str) -> OdeintRun:
    stored = json.loads(text)
    time_s, states = (np.array(stored[name], dtype=np.float64) for name in ("time_s", "states"))
    return OdeintRun(time_s, states, stored["steps"], stored["evaluations"], stored["scipy"])
