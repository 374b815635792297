"""Where to start a fit that was given no guess, or a poor one.

Parameters that enter linearly follow from the others, and need no start: Golub and Pereyra's variable projection.
The others are tried at the sizes that the points suggest.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pendweb.analysis.fitting.formula import Formula, degree_in, evaluate
from pendweb.analysis.least_squares import fit_nonlinear
from pendweb.records import Floats

SEARCHED_ROWS = 200
COMBINATIONS = 600
REFINED_STARTS = 5
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


class Projection:
    """The weighted residuals of a formula, once its linear parameters are at their best."""

    def __init__(self, formula: Formula, names: Sequence[str], x: Floats, y: Floats, uncertainty: Floats) -> None:
        self._formula, self._names = formula, names
        self.linear: list[str] = []
        for name in names:
            if degree_in(formula, [*self.linear, name]) == 1:
                self.linear.append(name)
        self.others = [name for name in names if name not in self.linear]
        rows = np.arange(len(x)) if len(x) <= SEARCHED_ROWS else _spread(SEARCHED_ROWS, len(x), 1)[:, 0]
        self._x, self._y, self._uncertainty = x[rows], y[rows], uncertainty[rows]
        self._sizes = _likely_sizes(x, y) if self.others else np.empty(0)

    def starts(self, guesses: Mapping[str, float]) -> Iterator[Floats]:
        """Values for all the parameters, the likeliest first."""
        if all(name in guesses for name in self._names):
            yield np.array([guesses[name] for name in self._names], dtype=np.float64)
        for trial in self._searched(guesses):
            if self.others:
                trial = fit_nonlinear(lambda values: self._solved(values[None])[0][0], trial, most_steps=40).parameters
            values = dict(zip([*self.others, *self.linear], [*trial, *self._solved(trial[None])[1][0]], strict=True))
            yield np.array([values[name] for name in self._names])

    def _searched(self, guesses: Mapping[str, float]) -> list[Floats]:
        first = np.array([guesses.get(name, 1) for name in self.others], dtype=np.float64)
        free = [at for at, name in enumerate(self.others) if name not in guesses]
        if not free:
            return [first]
        trials = np.tile(first, (COMBINATIONS if len(free) > 1 else len(self._sizes), 1))
        picks = _spread(len(trials), len(self._sizes), len(free)) if len(free) > 1 else np.arange(len(trials))[:, None]
        trials[:, free] = self._sizes[picks]
        best = list(trials[np.argsort(self._costs(trials), kind="stable")[:REFINED_STARTS]])
        if len(free) > 1:
            best = [self._swept(trial, free) for trial in (*best, first)]
        return [*map(np.array, dict.fromkeys(map(tuple, [*best, first])))]

    def _swept(self, trial: Floats, free: list[int]) -> Floats:
        """Each parameter in turn takes its best size."""
        for at in free * 2:
            trials = np.tile(trial, (len(self._sizes) + 1, 1))
            trials[1:, at] = self._sizes
            trial = trials[np.argmin(self._costs(trials))]
        return trial

    def _costs(self, trials: Floats) -> Floats:
        costs = np.sum(self._solved(trials)[0] ** 2, axis=1)
        return np.where(np.isfinite(costs), costs, np.inf)

    def _solved(self, trials: Floats) -> tuple[Floats, Floats]:
        """The residuals and the linear parameters, for each row of values of the others."""
        values = {name: trials[:, [at]] for at, name in enumerate(self.others)}
        rest, slopes = evaluate(self._formula, {**values, **dict.fromkeys(self.linear, 0), "x": self._x}, self.linear)
        wanted = np.broadcast_to((self._y - rest) / self._uncertainty, (len(trials), len(self._x)))
        design = np.zeros((*wanted.shape, len(self.linear)))
        for at, name in enumerate(self.linear):
            design[..., at] = slopes[name] / self._uncertainty
        sizes = np.abs(design).max(axis=1, keepdims=True)
        scaled = np.nan_to_num(design / sizes)
        across = scaled.transpose(0, 2, 1)
        solution = np.linalg.solve(across @ scaled + 1e-12 * np.eye(len(self.linear)), across @ wanted[..., None])
        linear = solution[..., 0] / np.where(sizes[:, 0] > 0, sizes[:, 0], 1)
        return (design @ linear[..., None])[..., 0] - wanted, linear


def _spread(count: int, below: int, columns: int) -> np.typing.NDArray[np.intp]:
    """Whole numbers that fill their range evenly and never fall into step: a Kronecker sequence."""
    return (np.outer(np.arange(count), np.sqrt(PRIMES[:columns])) % 1 * below).astype(np.intp)


def _likely_sizes(x: Floats, y: Floats) -> Floats:
    """Plain numbers, places and widths along x, rates, heights, and the rhythm of an oscillation."""
    span, order = float(np.ptp(x)) or 1.0, np.argsort(x)
    even = np.interp(np.linspace(x.min(), x.max(), 1024), x[order], y[order] - y.mean())
    period = 16 * span / (1 + np.argmax(np.abs(np.fft.rfft(even, 16 * 1024))[1:]))
    steps = np.array([1, 0.3, 3, 0.1, 10, 0.03, 30, 0.01])
    either_sign = np.concatenate([[0.5, 2], steps, span * steps, steps[:5] / span])
    places = [*np.linspace(x.min(), x.max(), 7), x[np.argmax(y)], x[np.argmin(y)]]
    heights = [np.abs(y).max(), y.mean(), np.ptp(y)]
    return np.concatenate([either_sign, places, heights, [period, 1 / period, 2 * np.pi / period], -either_sign])
