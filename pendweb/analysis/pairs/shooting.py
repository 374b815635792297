"""Multiple shooting: a chaotic run is cut into short pieces, which share a few parameters and each have a state.

It is Levenberg and Marquardt's method, with each piece's four unknowns solved apart from the rest (the Schur
complement), so that the cost grows only in proportion to the number of pieces. Cauchy's loss mutes wild residuals.
"""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.dynamics.double import MomentBalance
from pendweb.dynamics.simple import wrapped
from pendweb.records import Floats, Mask
from pendweb.solvers.dense import between
from pendweb.solvers.integration import Knot
from pendweb.solvers.methods import RK4
from pendweb.solvers.stepper import State

# More pieces, or more samples in each, would cost time and teach nothing new.
MOST_PIECES = 60
SAMPLES_PER_PIECE = 40
FEWEST_SAMPLES_PER_PIECE = 10
# With these, RK4 errs by hundredths of a degree over a piece, and by less in a gentle one.
STEPS_PER_SWING = 20
LARGEST_TURN_PER_STEP_RAD = 0.2
MOST_STEPS = 400

NUDGE = 1e-6
# Residuals count fully up to about this many times a typical piece's rms (Cauchy's loss).
OUTLIER_RMS = 3
# A step that lowers the mean loss by less than this, about a tenth of a per cent of the rms, ends the search.
SETTLED_LOSS = 2e-4
FINEST_RMS_RAD = 1e-5
FIRST_DAMPING, MOST_DAMPING = 1e-6, 1e3


@dataclass(frozen=True, eq=False)
class Pieces:
    """Arrays have a row for each piece, padded where `known` is false. A state is a row (θ₁, θ₂, ω₁, ω₂)."""

    stretch: tuple[int, ...]
    middle_s: Floats
    offset_s: Floats
    angles_rad: Floats  # pieces × 2 × samples
    known: Mask
    rough_states: Floats
    longest_step_s: float

    def __len__(self) -> int:
        return len(self.stretch)

    def within(self, share: float) -> Mask:
        """The samples in the middle share of each piece."""
        distance_s = np.abs(self.offset_s)
        return np.asarray(self.known & (distance_s <= share * distance_s.max(axis=1, keepdims=True)))

    def modelled(self, balance: MomentBalance, states: Floats, wanted: Mask) -> Floats:
        """Angles as pieces × 2 × samples × variants, from states as 4 × variants × pieces.

        The balance's coefficients are floats, or arrays that `for_every_member` has spread.
        """
        offset_s = self.offset_s * wanted
        reach_s = np.maximum(np.abs(offset_s).max(axis=1), self.longest_step_s)
        steps = min(math.ceil(reach_s.max() / self.longest_step_s), MOST_STEPS)
        step_s = np.array([reach_s, -reach_s]) / steps
        members = (states.shape[1], 2, len(self))
        start = np.broadcast_to(states[:, :, None], (4, *members)).reshape(4, -1)
        path = _stepped(balance, start, np.broadcast_to(step_s, members).ravel(), steps).reshape(-1, 8, *members)
        piece, backwards = np.arange(len(self))[:, None], (offset_s < 0).astype(np.intp)
        in_steps = offset_s / step_s[backwards, piece]
        step = np.minimum(in_steps, steps - 1).astype(np.intp)
        ends = (list(np.moveaxis(path[index, :, :, backwards, piece], 2, 0)) for index in (step, step + 1))
        before, after = (Knot(time, end[:4], end[4:]) for time, end in enumerate(ends))
        return np.stack(between(before, after, (in_steps - step)[..., None])[:2], axis=1)

    def for_every_member(self, value_of_each_variant: Floats) -> Floats:
        return np.repeat(value_of_each_variant, 2 * len(self), axis=-1)


def cut_into_pieces(stretches: Sequence[PairSamples], shortest_s: float, swing_s: float) -> Pieces | None:
    """Every stretch keeps its first piece; of a long recording's other pieces an even selection is taken."""
    cut = [(index, piece) for index, stretch in enumerate(stretches) for piece in _cut(stretch, shortest_s)]
    every = math.ceil(len(cut) / MOST_PIECES)
    cut = [each for rank, each in enumerate(cut) if rank % every == 0 or each[0] != cut[rank - 1][0]]
    if not cut:
        return None
    pieces = [piece.thinned(shortest_s / SAMPLES_PER_PIECE) for _, piece in cut]
    middles = [_middle(piece, swing_s) for piece in pieces]
    width = max(map(len, pieces))
    offset_s, angles_rad = np.zeros((len(pieces), width)), np.zeros((len(pieces), 2, width))
    for row, (piece, (middle_s, _)) in enumerate(zip(pieces, middles, strict=True)):
        offset_s[row, : len(piece)], angles_rad[row, :, : len(piece)] = piece.time_s - middle_s, piece.angles_rad
    speeds = [np.percentile(np.abs(np.diff(piece.angles_rad) / np.diff(piece.time_s)), 97) for piece in pieces]
    return Pieces(
        stretch=tuple(index for index, _ in cut),
        middle_s=np.array([middle_s for middle_s, _ in middles]),
        offset_s=offset_s,
        angles_rad=angles_rad,
        known=np.arange(width) < np.array([[len(piece)] for piece in pieces]),
        rough_states=np.array([state for _, state in middles]),
        longest_step_s=min(swing_s / STEPS_PER_SWING, LARGEST_TURN_PER_STEP_RAD / float(max(speeds))),
    )


def _cut(stretch: PairSamples, shortest_s: float) -> list[PairSamples]:
    count = int(stretch.duration_s / (shortest_s + stretch.interval_s))
    edges = np.searchsorted(stretch.time_s, np.linspace(stretch.time_s[0], stretch.time_s[-1], count + 1))
    pieces = [stretch[first : last + 1] for first, last in pairwise(edges)]
    return [piece for piece in pieces if len(piece) >= FEWEST_SAMPLES_PER_PIECE and piece.duration_s >= shortest_s]


def _middle(piece: PairSamples, swing_s: float) -> tuple[float, Floats]:
    """A moment near the middle where the motion is smooth and well sampled, with the state there by a parabola."""
    reach = min(max(2, round(swing_s / 10 / piece.interval_s)), len(piece) // 4)
    central = np.arange(round(0.4 * len(piece)), round(0.6 * len(piece)))[:, None]
    around = central + np.arange(-reach, reach + 1)
    powers = (piece.time_s[around] - piece.time_s[central])[..., None] ** np.arange(3)
    angles = piece.angles_rad.T[around]
    parabolas = np.linalg.solve(powers.mT @ powers, powers.mT @ angles)
    best = np.argmin(np.sum((powers @ parabolas - angles) ** 2, axis=(1, 2)))
    return float(piece.time_s[central[best, 0]]), parabolas[best, :2].ravel()


def _stepped(balance: MomentBalance, start: Floats, step_s: Floats, steps: int) -> Floats:
    """The state and its slope after each step, with each member's own signed step as its unit of time."""
    squared_step = step_s**2

    def rates(_time: float, state: State) -> State:
        *_, acceleration1, acceleration2 = balance.rates(0, (*state[:2], state[2] / step_s, state[3] / step_s))
        return *state[2:], acceleration1 * squared_step, acceleration2 * squared_step

    state: State = [*start[:2], *start[2:] * step_s]
    path = np.empty((steps + 1, 8, len(step_s)))
    with np.errstate(all="ignore"):  # a wild trial may overflow; the fit then turns it down
        for knot in path[:-1]:
            knot[:4], knot[4:] = state, rates(0, state)
            state = RK4.attempt(rates, 0, state, list(knot[4:]), 1).state
        path[-1] = *state, *rates(0, state)
    return np.nan_to_num(path, copy=False).clip(-1e6, 1e6, out=path)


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
