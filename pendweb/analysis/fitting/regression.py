"""A formula fitted to points with errors in both variables, by orthogonal distance regression.

Each point weighs 1 / (σy² + (f′·σx)²), with the slope f′ taken where the curve comes nearest to it. For a straight line
that is York's solution, and without errors in x it is ordinary weighted least squares.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pendweb.analysis.fitting.formula import Formula, evaluate, names_in, parse
from pendweb.analysis.fitting.starts import PRIMES, Projection
from pendweb.analysis.least_squares import fit_nonlinear
from pendweb.records import Floats, Quantity, Refusal

MODELS = {
    "proportional": "a*x",
    "line": "a*x + b",
    "quadratic": "a*x^2 + b*x + c",
    "power": "a*x^n",
    "exponential": "a*exp(-x/tau)",
    "constant": "c",
}
MOST_PARAMETERS = len(PRIMES)
MOST_STEPS = 300
# Below this ratio of singular values, rounding would decide the parameters.
LEAST_INDEPENDENCE = 1e-11
# A fit has converged when one more step would move it by less than this many standard deviations.
SETTLED_DEVIATIONS = 1e-2
ROUNDING = 1e-12
# Chance goes further than this many standard deviations to one side once in a hundred times.
UNLIKELY_DEVIATIONS = 2.33


@dataclass(frozen=True, eq=False)
class Points:
    """An uncertainty of zero is one that was not given."""

    x: Floats
    y: Floats
    x_uncertainty: Floats
    y_uncertainty: Floats

    @property
    def have_uncertainties(self) -> bool:
        return bool(self.x_uncertainty.any() or self.y_uncertainty.any())

    def only(self, rows: np.typing.NDArray[np.bool_]) -> "Points":
        return Points(self.x[rows], self.y[rows], self.x_uncertainty[rows], self.y_uncertainty[rows])


@dataclass(frozen=True, eq=False)
class CurveFit:
    formula: Formula
    values: Mapping[str, float]
    covariance: Floats
    freedom: int
    reduced_chi_squared: float | None  # None without uncertainties, or with no more points than parameters
    follows_scatter: bool  # whether the covariance was scaled to the scatter of the points

    @property
    def parameters(self) -> dict[str, Quantity]:
        deviations = np.sqrt(np.diag(self.covariance)).tolist()
        return {name: Quantity(value, deviations[at]) for at, (name, value) in enumerate(self.values.items())}

    @property
    def surprise(self) -> float:
        """By how many standard deviations χ² exceeds what chance gives, after Wilson and Hilferty."""
        if self.reduced_chi_squared is None:
            return 0
        variance = 2 / (9 * self.freedom)
        return (math.cbrt(self.reduced_chi_squared) - 1 + variance) / math.sqrt(variance)

    def at(self, x: Floats) -> Floats:
        return np.asarray(evaluate(self.formula, {**self.values, "x": x})[0] + np.zeros_like(x))

    def slope_at(self, x: Floats) -> Floats:
        return np.asarray(evaluate(self.formula, {**self.values, "x": x}, "x")[1].get("x", 0) + np.zeros_like(x))

    def variance_at(self, x: float) -> float:
        by_name = evaluate(self.formula, {**self.values, "x": x}, self.values)[1]
        gradient = np.array([by_name[name] for name in self.values])
        return float(gradient @ self.covariance @ gradient)

    def widened(self) -> "CurveFit":
        """Scatter beyond the stated uncertainties widens the result's. Less is luck, and does not narrow it."""
        if self.follows_scatter or (self.reduced_chi_squared or 0) <= 1:
            return self
        return replace(self, covariance=self.covariance * (self.reduced_chi_squared or 1), follows_scatter=True)

    def differs_from_zero(self, name: str) -> bool:
        """With 95 % confidence, by Student's t where the uncertainty rests on the scatter."""
        fit = self.widened() if self.surprise > UNLIKELY_DEVIATIONS else self
        share = 1 / fit.freedom if fit.follows_scatter else 0
        # Fisher's series for the quantile, with a last term that makes it hold for one degree of freedom too.
        limit = 1.96 + 2.372 * share + 2.823 * share**2 + 2.556 * share**3 + 3 * share**5
        return abs(fit.values[name]) > limit * fit.parameters[name].uncertainty


def model_of(text: str) -> Formula:
    """A named model, or a formula in x whose other names are its parameters."""
    if (name := text.strip().lower()) in MODELS:
        return parse(MODELS[name])
    names = names_in(formula := parse(text))
    if "x" not in names:
        raise Refusal("fit-without-x", known=", ".join(MODELS))
    if not 1 <= len(names) - 1 <= MOST_PARAMETERS:
        raise Refusal("fit-parameter-count", most=MOST_PARAMETERS)
    return formula


@np.errstate(all="ignore")
def fit_curve(formula: Formula, points: Points, guesses: Mapping[str, float] | None = None) -> CurveFit:
    """Given uncertainties count as true ones, as with SciPy's `absolute_sigma`. With none, the scatter stands in."""
    names, guesses = [name for name in names_in(formula) if name != "x"], guesses or {}
    if unknown := [name for name in guesses if name not in names]:
        raise Refusal("fit-no-such-parameter", wanted=unknown[0], known=", ".join(names))
    if "x" not in names_in(formula):
        points = replace(points, x_uncertainty=np.zeros_like(points.x))
    freedom, is_weighted = len(points.x) - len(names), points.have_uncertainties
    if freedom < (0 if is_weighted else 1):
        raise Refusal("fit-too-few-rows", least=len(names) + (not is_weighted), count=len(points.x))
    best = _best_solution(formula, names, points, guesses)
    variance = best.cost / freedom if freedom else None
    covariance = best.covariance * (1 if is_weighted else max(variance or 0, best.rounding**2))
    if not np.isfinite(covariance).all():
        raise Refusal("fit-undetermined")
    values = _with_plain_signs(formula, dict(zip(names, best.values.tolist(), strict=True)), points.x, guesses)
    flips = np.where(np.array([*values.values()]) == best.values, 1, -1)
    covariance *= np.outer(flips, flips)
    return CurveFit(formula, values, covariance, freedom, variance if is_weighted else None, not is_weighted)


@dataclass(frozen=True, eq=False)
class _Solution:
    values: Floats
    cost: float
    covariance: Floats
    rounding: float  # of one weighted residual
    trouble: Refusal | None


def _best_solution(formula: Formula, names: list[str], points: Points, guesses: Mapping[str, float]) -> _Solution:
    """Errors in x need a slope to act on, so a fit without them comes first."""
    size = float(np.ptp(points.y) or np.abs(points.y).max() or 1)
    rough = np.hypot(points.y_uncertainty, points.x_uncertainty * size / (np.ptp(points.x) or 1))
    rough = np.where(rough > 0, rough, rough.max() or size)
    upright = _Distances(formula, names, replace(points, x_uncertainty=np.zeros_like(rough), y_uncertainty=rough))
    search = Projection(formula, names, points.x, points.y, rough)
    best = _best_of([upright.solved(start) for start in search.starts(guesses)], names, guesses)
    if best.trouble and guesses:
        best = _best_of([best, *map(upright.solved, search.starts({}))], names, guesses)
    if points.x_uncertainty.any() and math.isfinite(best.cost):
        exact = replace(points, y_uncertainty=np.maximum(points.y_uncertainty, 1e-5 * rough))
        best = _Distances(formula, names, exact).solved(best.values)
    if best.trouble:
        raise best.trouble
    return best


def _best_of(solutions: Sequence[_Solution], names: list[str], guesses: Mapping[str, float]) -> _Solution:
    """Of equally good ones that converged, the nearest to the guesses, since like terms can swap their parameters.

    One that ran off to a better fit shows the rest to be wrong.
    """

    def distance(solution: _Solution) -> float:
        pairs = ((solution.values[names.index(name)], guess) for name, guess in guesses.items() if guess)
        return round(sum(abs(math.asinh(100 * value / guess) - math.asinh(100)) for value, guess in pairs), 2)

    least = min(solution.cost for solution in solutions)
    good = [it for it in solutions if it.cost <= least * (1 + 1e-4) + 100 * it.rounding**2]
    return min((solution for solution in good if not solution.trouble), key=distance, default=good[0])


class _Distances:
    """From each point to the curve, in standard deviations."""

    def __init__(self, formula: Formula, names: list[str], points: Points) -> None:
        self._formula, self._names, self._points = formula, names, points
        self._latest: tuple[bytes, tuple[Floats, Floats]] | None = None

    def solved(self, start: Floats) -> _Solution:
        try:
            values = fit_nonlinear(
                lambda values: self._at(values)[0],
                start,
                jacobian=lambda values: self._at(values)[1],
                most_steps=MOST_STEPS,
                settled_deviations=1e-5,
            ).parameters
            solution, step = self._judged(values)
            # The normal equations above lose half the digits. These steps of Gauss and Newton win them back.
            for _ in range(3):
                polished, step = self._judged(solution.values + step)
                if not polished.cost <= solution.cost:
                    break
                solution = polished
        except np.linalg.LinAlgError:
            return _Solution(start, math.inf, np.empty(0), 0, Refusal("fit-not-converged"))
        return solution

    def _judged(self, values: Floats) -> tuple[_Solution, Floats]:
        """And the step that would follow."""
        (residuals, jacobian), points = self._at(values), self._points
        cost, lengths = float(residuals @ residuals), np.linalg.norm(jacobian, axis=0)
        if not (math.isfinite(cost) and np.isfinite(lengths).all()):
            worst = np.argmin(np.isfinite(residuals + jacobian.sum(axis=1)))
            return _Solution(
                values, math.inf, np.empty(0), 0, Refusal("fit-no-value", x=float(points.x[worst]))
            ), values
        lengths = np.where(lengths > 0, lengths, 1)
        left, singular, right = np.linalg.svd(jacobian / lengths, full_matrices=False)
        is_determined = singular > LEAST_INDEPENDENCE * singular[0]
        root = right.T * np.where(is_determined, 1 / singular, 0) / lengths[:, None]
        downhill = left.T @ residuals * is_determined
        rounding = ROUNDING * float(np.abs(jacobian * values).max())
        allowed = SETTLED_DEVIATIONS * math.sqrt(cost / len(residuals)) + 100 * rounding
        trouble = None if is_determined.all() else Refusal("fit-undetermined")
        trouble = Refusal("fit-not-converged") if np.linalg.norm(downhill) > allowed else trouble
        # Without uncertainties the points share one weight, which the scatter then cancels.
        return _Solution(values, cost, root @ root.T, rounding, trouble), -root @ downhill

    def _at(self, values: Floats) -> tuple[Floats, Floats]:
        """The distances, and their derivatives by the parameters."""
        if self._latest and self._latest[0] == values.tobytes():
            return self._latest[1]
        points, named = self._points, dict(zip(self._names, values, strict=True))
        shift = self._nearest(named) if points.x_uncertainty.any() else np.zeros_like(points.x)
        y, by_name = evaluate(self._formula, {**named, "x": points.x + shift * points.x_uncertainty}, (*named, "x"))
        tilt = np.where(points.x_uncertainty > 0, by_name.get("x", 0) * points.x_uncertainty, 0)
        miss, uncertainty = y - points.y, np.hypot(points.y_uncertainty, tilt)
        distances = np.copysign(np.hypot(shift, miss / points.y_uncertainty), miss - tilt * shift)
        self._latest = values.tobytes(), (distances, np.column_stack([by_name[name] / uncertainty for name in named]))
        return self._latest[1]

    def _nearest(self, named: Mapping[str, float]) -> Floats:
        """How far along x the curve comes nearest to each point, in σx. A step that does not help is halved."""
        points = self._points

        def tried(shift: Floats) -> tuple[Floats, Floats]:
            y, by_name = evaluate(self._formula, {**named, "x": points.x + shift * points.x_uncertainty}, "x")
            miss = (y - points.y) / points.y_uncertainty
            tilt = by_name["x"] * points.x_uncertainty / points.y_uncertainty
            return shift**2 + miss**2, np.nan_to_num(-(shift + miss * tilt) / (1 + tilt**2))

        shift = np.zeros_like(points.x)
        (cost, step), reach = tried(shift), np.ones_like(shift)
        for _ in range(40):
            if np.abs(reach * step).max() < 1e-10:
                break
            new_cost, new_step = tried(shift + reach * step)
            helps = new_cost < cost
            shift = np.where(helps, shift + reach * step, shift)
            is_settled = np.abs(new_cost - cost) <= 1e-14 * cost
            cost, step = np.where(helps, new_cost, cost), np.where(is_settled, 0, np.where(helps, new_step, step))
            reach = np.where(helps, reach, reach / 2)
        return shift


def _with_plain_signs(
    formula: Formula, values: dict[str, float], x: Floats, guesses: Mapping[str, float]
) -> dict[str, float]:
    """Signs that make no difference, as of a width that is squared or of two factors, are positive or as guessed."""
    curve = evaluate(formula, {**values, "x": x})[0]
    odd = [name for name, value in values.items() if value * guesses.get(name, 1) < 0]
    for names in (*combinations(odd, 1), *combinations(odd, 2)):
        flipped = values | {name: math.copysign(values[name], guesses.get(name, 1)) for name in names}
        if np.array_equal(curve, evaluate(formula, {**flipped, "x": x})[0]):
            values = flipped
    return values
