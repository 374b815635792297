"""Where a double pendulum may go, given how well it was measured: many runs at once, each with its own errors."""

import math
from collections.abc import Generator, Sequence
from dataclasses import astuple, dataclass, fields, replace

import numpy as np

from pendweb.dynamics.double import DoublePendulum, joint_positions
from pendweb.records import Floats, Refusal
from pendweb.solvers.dense import Follower
from pendweb.solvers.integration import Integration, Knot, StepControl, longest_length
from pendweb.solvers.methods import TSITOURAS

# Fewer runs cannot place the ends of a 95 % band, each of which leaves out one run in forty.
FEWEST_RUNS = 40
MOST_RUNS = 20_000
MOST_STEPS = 500_000
# The error allowed in a step, as a share of how far the runs have spread, and its limits.
ERROR_PER_SPREAD = 1e-6
TIGHTEST_EPSILON, LOOSEST_EPSILON = 1e-10, 1e-4
QUANTILES = (0.025, 0.16, 0.5, 0.84, 0.975)
# Together these keep every drawn mass and length above zero.
LARGEST_RELATIVE_UNCERTAINTY = 0.2
FARTHEST_DRAW = 4.9
# A forecast whose 68 % band reaches this far from its middle no longer says where the pendulum is.
USELESS_SPREAD_RAD = math.radians(10)
# About a screen refresh of work in a browser, counted in steps of single runs.
WORK_PER_SLICE = 10_000
# NumPy's calls cost as much as this many more runs would.
OVERHEAD_RUNS = 500


@dataclass(frozen=True)
class Uncertainties:
    """One standard deviation of each, taken as normal and independent."""

    upper_mass_kg: float = 0.0
    lower_mass_kg: float = 0.0
    upper_length_m: float = 0.0
    lower_length_m: float = 0.0
    angle1_rad: float = 0.0
    angle2_rad: float = 0.0


SOURCES = tuple(field.name for field in fields(Uncertainties))


@dataclass(frozen=True, eq=False)
class Band:
    low95: Floats
    low68: Floats
    median: Floats
    high68: Floats
    high95: Floats


@dataclass(frozen=True, eq=False)
class Forecast:
    """Angles count whole turns. The tip is measured from the pivot, with y up."""

    time_s: Floats
    angle1_rad: Band
    angle2_rad: Band
    tip_x_m: Band
    tip_y_m: Band
    useful_until_s: float | None  # None if the bands stay narrow to the end
    shares: dict[str, float]  # of the angles' variance until then, by source and largest first; empty if there is none


class EnsembleRun(Integration):
    """Chaos magnifies a solver's errors as it does a measurement's, so the early steps matter most.

    Keeping each step's error far below the spread of the runs spends the work there, and not once they have scattered.
    """

    def __init__(self, ensemble: DoublePendulum, states: Sequence[Floats], start_s: float) -> None:
        super().__init__(TSITOURAS, ensemble.balance.rates, states, self._control(states), start_s, longest_length)

    def step(self, end: float = math.inf) -> Knot:
        self.control = self._control(self.knot.state)
        return super().step(end)

    @staticmethod
    def _control(states: Sequence[Floats]) -> StepControl:
        spread_rad = float(np.ptp(states[0]) + np.ptp(states[1]))
        return StepControl(epsilon=min(max(ERROR_PER_SPREAD * spread_rad, TIGHTEST_EPSILON), LOOSEST_EPSILON))


def monte_carlo(
    pendulum: DoublePendulum,
    uncertainties: Uncertainties,
    start: Sequence[float],
    time_s: Floats,
    runs: int = 1000,
    seed: int = 0,
) -> Generator[float, None, Forecast]:
    """Set out from `start` at the first of the rising times. Yields the share done after each slice of work.

    Only the bands are kept, so memory does not grow with runs × times.
    """
    if not FEWEST_RUNS <= runs <= MOST_RUNS:
        raise Refusal("runs-out-of-range", least=FEWEST_RUNS, most=MOST_RUNS)
    errors = np.hstack([draw_errors(runs, seed), _one_error_at_a_time()])
    ensemble, states = perturbed(pendulum, uncertainties, start, errors)
    integration = EnsembleRun(ensemble, states, float(time_s[0]))
    follower = Follower(integration)
    quantiles = np.empty((4, len(QUANTILES), len(time_s)))
    variances = np.empty((len(SOURCES), len(time_s)))
    work = 0
    for moment, time in enumerate(time_s.tolist()):
        while True:
            work += runs + OVERHEAD_RUNS
            if work >= WORK_PER_SLICE:
                integration.refuse_if_longer_than(MOST_STEPS, float(time_s[-1]))
                yield moment / len(time_s)
                work = 0
            if integration.knot.time >= time:
                break
            follower.step()
        angle1, angle2, _, _ = follower.state_at(time)
        _, tip = joint_positions(angle1, angle2, ensemble.upper.length_m, ensemble.lower.length_m)
        quantiles[:, :, moment] = _quantiles(np.array([angle1, angle2, tip.x, tip.y])[:, :runs])
        variances[:, moment] = _variance_by_source(angle1[runs:]) + _variance_by_source(angle2[runs:])
    return _forecast(time_s, quantiles, variances)


def draw_errors(runs: int, seed: int) -> Floats:
    """Sources × runs, in standard deviations."""
    return np.random.default_rng(seed).standard_normal((len(SOURCES), runs)).clip(-FARTHEST_DRAW, FARTHEST_DRAW)


def perturbed(
    pendulum: DoublePendulum, uncertainties: Uncertainties, start: Sequence[float], errors: Floats
) -> tuple[DoublePendulum, list[Floats]]:
    """The pendulums and starting states that these errors would make true."""
    upper, lower = pendulum.upper, pendulum.lower
    sizes = np.array([upper.mass_kg, lower.mass_kg, upper.length_m, lower.length_m])
    deviations = np.array(astuple(uncertainties), dtype=np.float64)
    if not np.all(deviations >= 0):
        raise Refusal("negative-uncertainty")
    if np.any(deviations[: len(sizes)] > LARGEST_RELATIVE_UNCERTAINTY * sizes):
        raise Refusal("uncertainty-too-large", percent=100 * LARGEST_RELATIVE_UNCERTAINTY)
    values = np.array([*sizes, *start[:2]])[:, None] + deviations[:, None] * errors
    mass1, mass2, length1, length2, angle1, angle2 = values
    ensemble = replace(pendulum, upper=upper.resized(mass1, length1), lower=lower.resized(mass2, length2))
    return ensemble, [angle1, angle2, *(np.full_like(angle1, velocity) for velocity in start[2:])]


def _one_error_at_a_time() -> Floats:
    """Extra runs that ride along: one with no error, then each source alone at plus and at minus one deviation."""
    alone = np.eye(len(SOURCES))
    return np.hstack([np.zeros((len(SOURCES), 1)), alone, -alone])


def _variance_by_source(extra_runs: Floats) -> Floats:
    above, below = (extra_runs[1:] - extra_runs[0]).reshape(2, -1)
    return np.asarray((above**2 + below**2) / 2)


def _quantiles(values: Floats) -> Floats:
    """A fresh run falls below the k-th of n with probability k/(n + 1), so these ranks give honest bands."""
    ranked = np.sort(values, axis=1)
    place = np.array(QUANTILES) * (ranked.shape[1] + 1) - 1
    below = place.astype(np.int32)
    return np.asarray(ranked[:, below] + (place - below) * (ranked[:, below + 1] - ranked[:, below]))


def _forecast(time_s: Floats, quantiles: Floats, variances: Floats) -> Forecast:
    angle1, angle2, tip_x, tip_y = (Band(*rows) for rows in quantiles)
    spread_rad = np.maximum(angle1.high68 - angle1.low68, angle2.high68 - angle2.low68) / 2
    useless = np.flatnonzero(spread_rad > USELESS_SPREAD_RAD)
    # Once the runs have scattered, every source looks as bad as any other.
    variance = variances[:, : useless[0] + 1 if len(useless) else None].sum(axis=1)
    shares = {SOURCES[i]: float(variance[i] / variance.sum()) for i in np.argsort(-variance)} if variance.any() else {}
    return Forecast(time_s, angle1, angle2, tip_x, tip_y, float(time_s[useless[0]]) if len(useless) else None, shares)
