"""Multiple shooting: a few parameters shared by all pieces, and a state of its own for each.

It is Levenberg and Marquardt's method, with each piece's four unknowns solved apart from the rest, so that the
cost grows only in proportion to the number of pieces. Residuals far above the usual size count for little.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.pairs.pieces import Pieces
from pendweb.analysis.pairs.samples import wrapped
from pendweb.dynamics.double import MomentBalance
from pendweb.records import Floats, Mask

NUDGE = 1e-6
# Residuals count fully up to about this many times a typical piece's rms (Cauchy's loss).
OUTLIER_RMS = 3
# A step that lowers the mean loss by less than this, about a tenth of a per cent of the rms, ends the search.
SETTLED_LOSS = 2e-4
FINEST_RMS_RAD = 1e-5
FIRST_DAMPING, MOST_DAMPING = 1e-6, 1e3


@dataclass(frozen=True, eq=False)
class Model:
    """`build` turns parameters, one column a variant, into a balance and the angles at which the links hang."""

    build: Callable[[Floats], tuple[MomentBalance, Floats]]
    free: NDArray[np.intp]
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Shot:
    """Residuals as pieces × (2 · samples), and their derivatives by the piece's state and by the free parameters."""

    parameters: Floats
    states: Floats
    residuals: Floats
    by_state: Floats
    by_parameter: Floats
    counts: Floats

    @property
    def piece_rms_rad(self) -> Floats:
        return np.array(np.sqrt(np.sum(self.residuals**2, axis=1) / self.counts))

    @property
    def outlier_rad(self) -> float:
        return OUTLIER_RMS * max(float(np.median(self.piece_rms_rad)), FINEST_RMS_RAD)

    def rms_rad(self, kept: Mask) -> float:
        return float(np.sqrt(np.sum(self.residuals[kept] ** 2) / self.counts[kept].sum()))

    def losses(self, outlier_rad: float) -> Floats:
        return np.array(np.sum(np.log1p((self.residuals / outlier_rad) ** 2), axis=1) / self.counts.sum())

    def without_states(self, damping: Floats) -> tuple[Floats, Floats]:
        """The weighted parameter columns and, last, the residuals: what the states cannot absorb, and how they try."""
        weights = (1 + (self.residuals[..., None] / self.outlier_rad) ** 2) ** -0.5
        own = self.by_state * weights
        shared = np.concatenate([self.by_parameter, self.residuals[..., None]], axis=2) * weights
        curvature = own.mT @ own
        curvature += np.eye(4) * (damping[:, None, None] * curvature + 1e-12)
        absorbed = np.asarray(np.linalg.solve(curvature, own.mT @ shared), dtype=np.float64)
        return shared - own @ absorbed, absorbed


def shoot(pieces: Pieces, model: Model, parameters: Floats, states: Floats, share: float) -> Shot:
    """Run the model and, in the same ensemble, a copy with each unknown nudged."""
    wanted = pieces.within(share)
    nudges = NUDGE * np.eye(5 + len(model.free))[1:]
    varied = np.repeat(parameters[:, None], nudges.shape[1], axis=1)
    varied[model.free] += nudges[4:]
    balance, _ = model.build(pieces.for_every_member(varied))
    angles = pieces.modelled(balance, states.T[:, None] + nudges[:4, :, None], wanted)
    errors = (angles + model.build(varied)[1][:, None] - pieces.angles_rad[..., None]) * wanted[:, None, :, None]
    errors = errors.reshape(len(pieces), -1, nudges.shape[1])
    slopes = (errors[..., 1:] - errors[..., :1]) / NUDGE
    return Shot(parameters, states, wrapped(errors[..., 0]), slopes[..., :4], slopes[..., 4:], 2.0 * wanted.sum(axis=1))


def improve(
    pieces: Pieces, model: Model, parameters: Floats, states: Floats, share: float, most_steps: int
) -> Generator[None, None, tuple[Shot, bool]]:
    """Fit the middle share of each piece, pausing after every run of the model. Also says whether it settled."""
    shot = shoot(pieces, model, parameters, states, share)
    damping, piece_damping = FIRST_DAMPING, np.full(len(pieces), FIRST_DAMPING)
    for _ in range(most_steps):
        yield
        trial = shoot(pieces, model, *_step(shot, model, damping, piece_damping), share)
        gains = shot.losses(shot.outlier_rad) - trial.losses(shot.outlier_rad)
        has_lost = gains < -SETTLED_LOSS / len(pieces)
        piece_damping = np.where(has_lost, np.maximum(piece_damping, 1e-5) * 10, piece_damping / 5)
        if gains.sum() > 0:
            shot, damping = trial, damping / 10
        else:
            damping = max(damping, 1e-3) * 10
        if abs(gains.sum()) < SETTLED_LOSS or damping > MOST_DAMPING:
            return shot, True
    return shot, False


def covariances(shot: Shot, kept: Mask) -> tuple[Floats, Floats]:
    """Two estimates for the free parameters: from the residuals' spectrum, and from how much the pieces disagree."""
    reduced = shot.without_states(np.zeros(len(kept)))[0][kept]
    rows = reduced.reshape(-1, reduced.shape[2])
    rows = rows[rows[:, -1] != 0]
    fit = Fit(np.zeros(rows.shape[1] - 1), rows[:, -1], rows[:, :-1])
    pulls = np.einsum("psk,ps->pk", reduced[..., :-1], reduced[..., -1]) @ fit.unit_covariance()
    return fit.correlated_covariance(), pulls.T @ pulls


def _step(shot: Shot, model: Model, damping: float, piece_damping: Floats) -> tuple[Floats, Floats]:
    reduced, absorbed = shot.without_states(piece_damping)
    rows = reduced.reshape(-1, reduced.shape[2])
    parameters = shot.parameters.copy()
    room = (model.lower - parameters)[model.free], (model.upper - parameters)[model.free]
    change = _bounded_change(rows.T @ rows, damping, *room)
    parameters[model.free] += change
    return parameters, shot.states - absorbed @ np.append(change, 1)


def _bounded_change(products: Floats, damping: float, least: Floats, most: Floats) -> Floats:
    """Solve the normal equations, pinning to its bound each parameter that would pass it, and solve again."""
    curvature, gradient = products[:-1, :-1], products[:-1, -1]
    curvature = curvature + damping * np.diag(np.diag(curvature))
    change, loose = np.zeros(len(gradient)), np.ones(len(gradient), dtype=np.bool_)
    while loose.any():
        wanted = -(gradient + curvature[:, ~loose] @ change[~loose])[loose]
        scale = np.sqrt(np.diag(curvature)[loose]) + 1e-30
        change[loose] = fit_linear(curvature[np.ix_(loose, loose)] / scale[:, None], wanted / scale).parameters
        outside = (change < least) | (change > most)
        if not outside.any():
            break
        change, loose = change.clip(least, most), loose & ~outside
    return change
