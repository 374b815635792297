"""Fit what a double pendulum's angles can reveal: four ratios of its inertias and weights, and its friction."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.pairs.double_law import down_rad, free_double_motion
from pendweb.analysis.pairs.free_motion import FreeMotion
from pendweb.analysis.pairs.samples import PairSamples, noise_of
from pendweb.analysis.pairs.shooting import NUDGE, Model, Pieces, Shot, covariances, cut_into_pieces, improve
from pendweb.dynamics.double import Bearing, MomentBalance, Number
from pendweb.dynamics.simple import wrapped
from pendweb.records import AnglePair, Caution, Floats, Mask, Quantity, Refusal

# W₁/A, W₂/C, C/A, B/√(AC); the two hanging angles; viscous and dry friction at each joint, and drag, over A.
BODIES, ZEROS, FRICTION = np.arange(4), np.arange(4, 6), np.arange(6, 11)
LOWER = np.array([1e-3, 1e-3, 1e-4, 1e-3, -math.pi, -math.pi, 0, 0, 0, 0, 0])
UPPER = np.array([1e5, 1e5, 1e3, 0.995, math.pi, math.pi, 20, 20, 20, 20, 1])

SHORTEST_PIECE_S = 1.0
SHORTEST_PIECE_SWINGS = 2
# The fit takes in ever more of each piece, so that it is never far from the answer: (share, most steps).
WIDENING = ((0.3, 4), (0.55, 4), (0.8, 3))
MOST_STEPS = 25
# A piece that fits this much worse than the typical one, and visibly so, was touched or badly tracked.
SPOILT_RMS_RATIO = 6
SPOILT_RMS_RAD = math.radians(3)
MOST_SPOILT_SHARE = 0.25
# Residuals as a share of the motion itself.
POOR_FIT, NO_FIT = 0.1, 0.35
POORLY_KNOWN = 0.1
# Links whose bend varies by less than this share of their swing move as one body.
RIGID_BEND_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A balance with the state that suits it best in each piece. Measured angles less `zero_rad` are the model's."""

    balance: MomentBalance
    zero_rad: Floats
    states: Floats
    rms_rad: float


@dataclass(frozen=True, eq=False)
class DoubleFit:
    motion: FreeMotion
    pieces: Pieces
    kept: Mask
    fitted: FittedModel
    frictionless: FittedModel
    parameters: Floats
    covariances: tuple[Floats, ...]
    cautions: tuple[Caution, ...]

    def quantity(self, of: Callable[[MomentBalance], Number]) -> Quantity:
        """Any property of the fitted balance, whose A is 1, with the larger estimate of its uncertainty."""
        count = len(self.parameters)
        values = of(_build(self.parameters[:, None] + NUDGE * np.eye(count + 1)[1:])[0])
        slopes = (values[1:] - values[0]) / NUDGE
        variance = max(abs(float(slopes @ covariance @ slopes)) for covariance in self.covariances)
        return Quantity(float(values[0]), math.sqrt(variance))

    @property
    def share_explained_by_friction(self) -> float:
        """Of the frictionless model's squared residual."""
        return max(0.0, 1 - (self.fitted.rms_rad / self.frictionless.rms_rad) ** 2)


def fit_double(trials: Sequence[AnglePair]) -> Generator[None, None, DoubleFit]:
    """Pauses after every run of the model, about 30 times in all, so that a page stays alive."""
    recordings = [PairSamples.of(trial).without_spikes() for trial in trials]
    _require_two_links([recording for recording in recordings if len(recording) > 4])
    motion = free_double_motion(recordings)
    pieces = pieces_of(motion)
    everything = Model(_build, np.concatenate([BODIES, ZEROS, FRICTION]), LOWER, UPPER)
    frictionless = replace(everything, free=np.concatenate([BODIES, ZEROS]))
    parameters = _first_guess(motion)
    states = pieces.rough_states - [*parameters[ZEROS], 0, 0]
    start = yield from _widened(pieces, frictionless, parameters, states)
    best, has_settled = yield from improve(pieces, everything, start.parameters, start.states, 1, MOST_STEPS)
    parameters = np.where(np.isin(np.arange(len(LOWER)), FRICTION), 0, best.parameters)
    plain, _ = yield from improve(pieces, frictionless, parameters, best.states, 1, MOST_STEPS)
    piece_rms_rad = best.piece_rms_rad
    kept = piece_rms_rad <= max(SPOILT_RMS_RATIO * float(np.median(piece_rms_rad)), SPOILT_RMS_RAD)
    models = _model_of(best, kept), _model_of(plain, kept)
    fit = DoubleFit(motion, pieces, kept, *models, best.parameters, covariances(best, kept), cautions=())
    return replace(fit, cautions=tuple(_cautions(fit, has_settled)))


def pieces_of(motion: FreeMotion) -> Pieces:
    if not motion.stretches:
        raise Refusal("double-law-fails")
    shortest_s = max(SHORTEST_PIECE_S, SHORTEST_PIECE_SWINGS * motion.swing_s)
    if (pieces := cut_into_pieces(motion.stretches, shortest_s, motion.swing_s)) is None:
        raise Refusal("double-too-short", seconds=shortest_s)
    return pieces


def follow_pieces(
    balance: MomentBalance, zero_rad: Floats, pieces: Pieces, kept: Mask
) -> Generator[None, None, FittedModel]:
    """How well a given model does when only each piece's state is fitted."""
    model = Model(lambda _: (balance, zero_rad[:, None]), np.arange(0), np.zeros(0), np.zeros(0))
    start = yield from _widened(pieces, model, np.zeros(0), pieces.rough_states - [*zero_rad, 0, 0])
    shot, _ = yield from improve(pieces, model, start.parameters, start.states, 1, MOST_STEPS)
    return FittedModel(balance, zero_rad, shot.states, shot.rms_rad(kept))


def _build(parameters: Number) -> tuple[MomentBalance, Floats]:
    upper_rate, lower_rate, inertia, coupling, zero1, zero2, *viscous, dry1, dry2, drag = parameters
    shared = coupling * inertia**0.5
    bearings = Bearing(viscous[0], dry1), Bearing(viscous[1], dry2)
    # One drag serves both links. It acts on the lower one at its centre of percussion, C/B upper lengths down.
    balance = MomentBalance(
        1.0, shared, inertia, upper_rate, lower_rate * inertia, *bearings, 0.0, drag, inertia / shared
    )
    return balance, np.array([zero1, zero2])


def _first_guess(motion: FreeMotion) -> Floats:
    over_upper, over_lower = np.maximum(motion.coefficients[:, 0], 0.02)
    rates = np.hypot(motion.coefficients[:, 1], motion.coefficients[:, 2])
    coupling = min(math.sqrt(over_upper * over_lower), 0.95)
    guess = np.array([*rates, over_upper / over_lower, coupling, *down_rad(motion), *np.zeros(len(FRICTION))])
    return np.asarray(guess.clip(LOWER, UPPER))


def _widened(pieces: Pieces, model: Model, parameters: Floats, states: Floats) -> Generator[None, None, Shot]:
    for share, most_steps in WIDENING:
        shot, _ = yield from improve(pieces, model, parameters, states, share, most_steps)
        parameters, states = shot.parameters, shot.states
    return shot


def _model_of(shot: Shot, kept: Mask) -> FittedModel:
    return FittedModel(*_build(shot.parameters.tolist()), shot.states, shot.rms_rad(kept))


def _require_two_links(recordings: Sequence[PairSamples]) -> None:
    """One body shows as links that keep their bend, or as one link that never moves."""
    if not recordings:
        return
    angles = np.concatenate([recording.angles_rad for recording in recordings], axis=1)
    ways = [*angles, angles[1] - angles[0]]
    spreads = [float(np.percentile(np.abs(wrapped(way - np.median(way))), 90)) for way in ways]
    is_still = [
        spread <= max(RIGID_BEND_SHARE * max(spreads), 3 * noise_of(way))
        for way, spread in zip(ways, spreads, strict=True)
    ]
    if sum(is_still) == 1:
        raise Refusal("double-is-simple")


def _cautions(fit: DoubleFit, has_settled: bool) -> Generator[Caution, None, None]:
    pieces, rms_deg = fit.pieces, math.degrees(fit.fitted.rms_rad)
    directions = np.exp(1j * pieces.angles_rad) * pieces.known[:, None]
    steadiness = np.abs(directions.sum(axis=2)) / pieces.known.sum(axis=1, keepdims=True)
    misfit = fit.fitted.rms_rad / math.sqrt(np.mean(1 - steadiness[fit.kept] ** 2))
    if misfit > NO_FIT:
        raise Refusal("double-law-fails")
    if not has_settled or np.mean(~fit.kept) > MOST_SPOILT_SHARE:
        yield Caution("double-not-converged")
    if misfit > POOR_FIT:
        yield Caution("double-poor-fit", {"rms_deg": rms_deg})
    if not fit.kept.all():
        yield Caution("double-pieces-left-out", {"count": int(np.sum(~fit.kept)), "total": len(pieces)})
    variances = np.max([np.abs(np.diag(covariance))[BODIES] for covariance in fit.covariances], axis=0)
    if np.any(np.sqrt(variances) > POORLY_KNOWN * fit.parameters[BODIES]):
        yield Caution("double-poorly-known")
