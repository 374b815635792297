"""How a method's error falls as it works harder."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass

import numpy as np

from pendweb.dynamics.release import Release
from pendweb.records import Floats, Refusal
from pendweb.solvers.integration import StepControl
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method

STEP_COUNTS = tuple(2**power for power in range(3, 12))
EPSILONS = tuple(10.0**-power for power in range(1, 14))
# An error below this share of the swing is mostly rounding, and no longer shows the order.
ROUNDING_FLOOR = 1e-13
# An error above this share of the swing has not begun to follow its power of the step.
USEFUL_CEILING = 0.3


@dataclass(frozen=True, eq=False)
class Ladder:
    """Ever finer runs: the mean step of each, its cost and its largest error."""

    dt_s: Floats
    evaluations: Floats
    error_rad: Floats
    observed_order: float | None  # from the two finest runs that rounding leaves alone


def by_step(release: Release, method: Method, duration_s: float) -> Generator[None, None, Ladder]:
    """An adaptive method is held to each step too."""
    steps_s = (duration_s / count for count in STEP_COUNTS)
    return _climb(release, (Solver(method, StepControl(dt, dt)) for dt in steps_s), duration_s)


def by_epsilon(release: Release, method: Method, duration_s: float) -> Generator[None, None, Ladder]:
    return _climb(release, (Solver(method, StepControl(epsilon=epsilon)) for epsilon in EPSILONS), duration_s)


def _climb(release: Release, solvers: Iterable[Solver], duration_s: float) -> Generator[None, None, Ladder]:
    swing_rad = release.swing_rad
    rungs = []
    for solver in solvers:
        run, error_rad = release.start(solver, duration_s), 0.0
        try:
            for samples in release.slices(run):
                error_rad = max(error_rad, float(samples.error_rad.max())) if samples else error_rad
                yield
        except Refusal:
            continue  # a step so long that the run blows up has no place on the ladder
        rungs.append((duration_s / run.integration.steps, run.integration.evaluations, error_rad))
        if error_rad < ROUNDING_FLOOR * swing_rad or run.integration.steps >= STEP_COUNTS[-1]:
            break
    dt_s, evaluations, errors_rad = np.array(rungs, dtype=np.float64).reshape(-1, 3).T
    return Ladder(dt_s, evaluations, errors_rad, _observed_order(dt_s, errors_rad / swing_rad))


def _observed_order(dt_s: Floats, relative_errors: Floats) -> float | None:
    telling = np.flatnonzero((relative_errors > ROUNDING_FLOOR) & (relative_errors < USEFUL_CEILING))
    if len(telling) < 2 or dt_s[telling[-2]] == dt_s[telling[-1]]:
        return None
    coarse, fine = telling[-2:]
    return math.log(relative_errors[coarse] / relative_errors[fine]) / math.log(dt_s[coarse] / dt_s[fine])
