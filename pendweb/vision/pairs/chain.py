"""Two links from a fixed pivot, fitted to the pixels that move.

Each moving pixel belongs to one of four parts, or to clutter: the upper shaft, the lower shaft, a knob at the elbow
and a knob at the tip. Bars are all shaft, lamps all knob, and balls on strings mostly knob. Expectation-maximisation
shares the pixels among the parts and moves the parts to their pixels in turn. Blur spreads a part evenly to both
sides, so it widens the part without moving it.

A point is the complex number x + iy, with y down. A pose is the two links' directions, as angles of such numbers.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Complexes, Floats
from pendweb.vision.size import MOST_WORKING_PIXELS

# The share of pixels that each part, and clutter, is always allowed.
LEAST_SHARE = 0.03
# Clutter may be anywhere in a picture of about this size.
CLUTTER_AREA_PX2 = MOST_WORKING_PIXELS / 3
NARROWEST_PX = 0.7
# A width is a standard deviation, so an even bar ends √3 of them from its middle.
CORE_WIDTHS = 1.2
# No part is wider than this share of the shorter link.
WIDEST_SHARE = 0.3
# Pixels that are shared among parts pull too weakly, so each step goes this much further.
OVERSHOOT = 1.3
LARGEST_TURN_RAD = 0.3
# Shafts overlap while their middles are within this many of their summed widths.
OVERLAP_WIDTHS = 1.5
# The upper shaft uncovers the room once it has moved aside by this many of its widths.
HIDDEN_WIDTHS = 3
DISPUTED_WEIGHT = 0.02
# Two shafts over one shape explain it hardly better than one does, or folding would always be the best pose.
OVERLAP_DISCOUNT = 0.9

DIRECTIONS = 48
SEARCHED_POINTS = 100
CANDIDATES = 3
SETTLING_STEPS = 5
# A pose also earns this much for pixels that lie far out on its links, or an unseen link could point anywhere.
OUTREACH_REWARD = 0.5
# Pixels that the upper link explains have this much of a vote on the lower one, which may lie over them.
SHARED_VOTE = 0.15
# When two poses fit alike, as with twin balls, the one nearer the expected pose wins, by up to this log-likelihood.
CONTINUITY_REWARD = 0.15


@dataclass(frozen=True, eq=False)
class WeightedPixels:
    """The moving pixels of some frames, a row a frame. Weights are areas, in pixels; padding weighs nothing."""

    points: Complexes
    weights: Floats

    def __len__(self) -> int:
        return len(self.points)

    def repeated(self, count: int) -> "WeightedPixels":
        return WeightedPixels(np.repeat(self.points, count, axis=0), np.repeat(self.weights, count, axis=0))


@dataclass(frozen=True, eq=False)
class Chain:
    """The parts are in the order upper shaft, lower shaft, elbow, tip. `shares` ends with that of clutter."""

    pivot: complex
    lengths_px: Floats
    widths_px: Floats
    shares: Floats
    hidden_px: float = 0.0  # so near the pivot, the upper link never uncovers the room

    @classmethod
    def guessed(cls, pivot: complex, upper_px: float, lower_px: float) -> "Chain":
        return cls(pivot, np.array([upper_px, lower_px]), np.full(4, 0.07 * (upper_px + lower_px)), np.full(5, 0.2))

    @property
    def reach_px(self) -> float:
        return float(self.lengths_px.sum())

    def may_have_its_elbow_at(self, place: complex) -> bool:
        """To within a finger's aim."""
        return bool(abs(abs(place - self.pivot) - self.lengths_px[0]) < 0.12 * self.reach_px)

    def differs_from(self, other: "Chain") -> float:
        """In what decides the angles, as a share of the upper link."""
        return float(
            (abs(self.pivot - other.pivot) + abs(self.lengths_px[0] - other.lengths_px[0])) / self.lengths_px[0]
        )

    def joints(self, poses: Floats) -> Complexes:
        """The pivot, the elbow and the tip, along the last axis."""
        links = self.lengths_px * np.exp(1j * poses)
        return np.cumsum(np.concatenate([np.full_like(links[..., :1], self.pivot), links], axis=-1), axis=-1)


@dataclass(frozen=True, eq=False)
class Assignment:
    """How the pixels of each frame fall to the parts. Arrays are frames × parts, or frames × parts × points."""

    poses: Floats
    widths_px: Floats
    # From the joint where a shaft begins, or from a knob's centre: along the link + i · across it.
    offsets: Complexes
    claims: Floats
    likelihoods: Floats  # the mean log of the density, for each frame
    totals: Floats

    @property
    def masses(self) -> Floats:
        return np.array(self.claims.sum(axis=2))

    @property
    def explained(self) -> Floats:
        return np.array(self.masses.sum(axis=1) / self.totals)

    def link_masses(self, chain: Chain) -> Floats:
        """On the outer half of each link and the knob at its end, which is where a link shows its direction."""
        is_outer = self.offsets[:, :2].real > chain.lengths_px[:, None] / 2
        return np.asarray(np.sum(self.claims[:, :2] * is_outer, axis=2) + self.masses[:, 2:])

    def in_the_core(self) -> Floats:
        """For each point, how much of its weight lies well inside a part and not at its fringe."""
        return np.asarray(
            np.sum(self.claims * (np.abs(self.offsets.imag) < CORE_WIDTHS * self.widths_px[..., None]), axis=1)
        )

    def mean(self, values: Floats) -> Floats:
        return np.array(np.sum(self.claims * values, axis=2) / (self.masses + 1e-9))

    def measured_widths_px(self) -> Floats:
        squares = self.offsets.imag**2
        squares[:, 2:] = np.abs(self.offsets[:, 2:]) ** 2 / 2
        return np.sqrt(self.mean(squares))


def assign_pixels(chain: Chain, pixels: WeightedPixels, poses: Floats, widths_px: Floats) -> Assignment:
    """The expectation step: each part's share of each pixel."""
    origins = chain.joints(poses)[:, [0, 1, 1, 2], None]
    offsets = (pixels.points[:, None] - origins) * np.exp(-1j * poses)[:, [0, 1, 0, 1], None]
    lengths = np.append(chain.lengths_px, [0, 0])
    beyond = offsets.real - offsets.real.clip(0, lengths[:, None])
    densities = np.exp((beyond**2 + offsets.imag**2) * (-0.5 / widths_px**2)[..., None])
    densities *= (chain.shares[:4] * CLUTTER_AREA_PX2 / _areas(chain, widths_px))[..., None]
    density = densities.sum(axis=1) + chain.shares[4]
    totals = pixels.weights.sum(axis=1) + 1e-9
    doubled = OVERLAP_DISCOUNT * densities[:, :2].min(axis=1)
    likelihoods = np.sum(pixels.weights * np.log(density - doubled), axis=1) / totals
    return Assignment(poses, widths_px, offsets, densities * (pixels.weights / density)[:, None], likelihoods, totals)


def fit_poses(chain: Chain, pixels: WeightedPixels, poses: Floats, steps: int) -> Assignment:
    """Move each frame's pose to its pixels. Parts start wide, to reach them, and stay as wide as blur makes them."""
    widest_px = np.maximum(WIDEST_SHARE * chain.lengths_px.min(), chain.widths_px)
    widths_px = np.maximum(chain.widths_px, 0.05 * chain.reach_px) * np.ones((len(poses), 1))
    for _ in range(steps):
        assignment = assign_pixels(chain, pixels, poses, widths_px)
        curvature, pull = _normal_equations(chain, assignment)
        poses = poses + _limited(np.linalg.solve(curvature[:, :2, :2], pull[:, :2, None])[..., 0])
        widths_px = assignment.measured_widths_px().clip(chain.widths_px, widest_px)
    return assign_pixels(chain, pixels, poses, widths_px)


def refine_chain(chain: Chain, pixels: WeightedPixels, assignment: Assignment) -> tuple[Chain, Assignment]:
    """One step that moves the pivot and the lengths too, and learns how wide and how heavy the parts are."""
    curvature, pull = _normal_equations(chain, assignment)
    trust = assignment.explained**2  # a frame with a hand in it should have little say
    mixed = curvature[:, :2, 2:]
    followed = np.linalg.solve(curvature[:, :2, :2], np.concatenate([mixed, pull[:, :2, None]], axis=2))
    reduced = np.concatenate([curvature[:, 2:, 2:], pull[:, 2:, None]], axis=2) - mixed.mT @ followed
    reduced = np.tensordot(trust, reduced, axes=1)
    change = OVERSHOOT * np.linalg.solve(reduced[:, :4] + 1e-9 * np.eye(4), reduced[:, 4])
    change *= min(1, 0.1 * chain.reach_px / (np.abs(change).max() + 1e-9))
    lengths_px = np.maximum(chain.lengths_px + change[2:], 0.05 * chain.reach_px)
    widths_px = assignment.measured_widths_px().clip(NARROWEST_PX, max(WIDEST_SHARE * lengths_px.min(), NARROWEST_PX))
    usual_px = np.median(widths_px, axis=0)
    shares = np.median(assignment.masses / assignment.totals[:, None], axis=0)
    shares = np.maximum(np.append(shares, 1 - shares.sum()), LEAST_SHARE)
    chain = replace(chain, pivot=chain.pivot + complex(*change[:2]), lengths_px=lengths_px)
    chain = replace(
        chain, widths_px=usual_px, shares=shares / shares.sum(), hidden_px=_hidden_px(chain, assignment.poses)
    )
    poses = assignment.poses + _limited(followed[..., 4] - followed[..., :4] @ change)
    return chain, assign_pixels(chain, pixels, poses, np.maximum(widths_px, usual_px))


def _normal_equations(chain: Chain, assignment: Assignment) -> tuple[Floats, Floats]:
    """For each frame, over its two directions, the pivot's x and y and the two lengths.

    A part's pixels act through their mean, which pulls a shaft sideways and a knob any way, and a shaft's pixels
    also through their slant, which turns it.
    """
    assignment = _undisputed(chain, assignment)
    offsets, frames = assignment.offsets, len(assignment.poses)
    along, across = assignment.mean(offsets.real), assignment.mean(offsets.imag)
    stiffness = assignment.masses / assignment.totals[:, None] / assignment.widths_px**2
    directions = np.exp(1j * assignment.poses)
    levers = np.zeros((frames, 4, 2))  # how far along each link each part lies
    levers[:, 1:, 0], levers[:, 3, 1] = chain.lengths_px
    levers[:, [0, 1], [0, 1]] = along[:, :2]
    moves = np.empty((frames, 4, 6), dtype=np.complex128)
    moves[..., :2], moves[..., 2:4] = 1j * levers * directions[:, None], [1, 1j]
    moves[..., 4:] = np.array([[0, 0], [1, 0], [1, 0], [1, 1]]) * directions[:, None]
    moves *= directions.conj()[:, [0, 1, 0, 1], None]
    centred = offsets.real - along[..., None]
    spread = assignment.mean(centred**2)[:, :2] + 1e-9
    slant = assignment.mean(centred * offsets.imag)[:, :2] / spread
    rows = np.concatenate([moves.imag, moves.real[:, 2:], np.broadcast_to(np.eye(2, 6), (frames, 2, 6))], axis=1)
    weighted = rows * np.hstack([stiffness, stiffness[:, 2:], stiffness[:, :2] * spread])[..., None]
    pull = np.einsum("frk,fr->fk", weighted, np.hstack([across, along[:, 2:], slant]))
    return weighted.mT @ rows + 1e-6 * np.eye(6), pull


def _undisputed(chain: Chain, assignment: Assignment) -> Assignment:
    """A part that loses pixels on one side only would be pulled askew, so wherever it may, it has little say.

    Shafts lose them where they overlap, and the upper one where it never uncovers the room. A knob counts as far
    as it stands out from the shafts.
    """
    bend, widths_px = assignment.poses[:, 1] - assignment.poses[:, 0], assignment.widths_px
    parting = np.where(np.cos(bend) < 0, np.abs(np.sin(bend)), 1) / widths_px[:, :2].sum(axis=1)
    along = assignment.offsets[:, :2].real
    clearance = np.abs(along - np.array([[chain.lengths_px[0]], [0]])) * parting[:, None, None] - OVERLAP_WIDTHS
    clearance[:, 0] = np.minimum(clearance[:, 0], (along[:, 0] - chain.hidden_px) / widths_px[:, :1])
    peaks = chain.shares[:4] / _areas(chain, widths_px)
    prominence = peaks[:, 2:] / (peaks[:, 2:] + peaks[:, :2].mean(axis=1, keepdims=True))
    claims = assignment.claims.copy()
    claims[:, :2] *= clearance.clip(DISPUTED_WEIGHT, 1)
    claims[:, 2:] *= prominence[..., None] ** 2
    return replace(assignment, claims=claims)


def _areas(chain: Chain, widths_px: Floats) -> Floats:
    return np.asarray(math.tau * widths_px**2 + math.sqrt(math.tau) * widths_px * np.append(chain.lengths_px, [0, 0]))


def _hidden_px(chain: Chain, poses: Floats) -> float:
    turns = np.exp(1j * poses[:, 0])
    swing_rad = min(float(np.ptp(np.angle(turns * turns.mean().conjugate()))) / 2, math.pi / 2)
    return float(min(HIDDEN_WIDTHS * chain.widths_px[0] / (math.sin(swing_rad) + 1e-9), chain.lengths_px[0] / 2))


def _limited(turns_rad: NDArray[np.floating]) -> Floats:
    return np.asarray(turns_rad, dtype=np.float64).clip(-LARGEST_TURN_RAD, LARGEST_TURN_RAD)


def find_poses(chain: Chain, pixels: WeightedPixels, expected: Floats | None = None) -> Assignment:
    """For every frame of the pixels. `expected` has a pose for each, if the frames before suggest one.

    Each is searched for afresh, so that no speed or crossing can shake the chain off.
    """
    starts = np.array([_likely_poses(chain, *frame) for frame in zip(pixels.points, pixels.weights, strict=True)])
    if expected is not None:
        starts = np.concatenate([starts, expected[:, None]], axis=1)
    count = starts.shape[1]
    tried = fit_poses(chain, pixels.repeated(count), starts.reshape(-1, 2), SETTLING_STEPS)
    merits = tried.likelihoods.reshape(-1, count)
    if expected is not None:
        merits = merits + CONTINUITY_REWARD * np.cos(tried.poses.reshape(starts.shape) - expected[:, None]).mean(axis=2)
    best = np.argmax(merits, axis=1) + count * np.arange(len(pixels))
    return assign_pixels(chain, pixels, tried.poses[best], tried.widths_px[best])


def _likely_poses(chain: Chain, points: Complexes, weights: Floats) -> Floats:
    """A Hough transform: for each direction of the upper link, the pixels vote for a direction of the lower one."""
    every = math.ceil(len(points) / SEARCHED_POINTS)
    points, weights = points[::every], weights[::every]
    upper_px, lower_px = chain.lengths_px
    margin_px = max(2 * float(chain.widths_px.max()), math.pi * upper_px / DIRECTIONS)
    directions = np.arange(DIRECTIONS) * math.tau / DIRECTIONS
    offsets = (points - chain.pivot) * np.exp(-1j * directions)[:, None]
    along = offsets.real.clip(0, upper_px)
    on_upper = np.maximum(1 - np.abs(offsets - along) ** 2 / (1.5 * margin_px) ** 2, 0)
    from_elbow = offsets - upper_px
    distance = np.abs(from_elbow)
    outreach = OUTREACH_REWARD * distance / lower_px
    votes = weights * (distance < lower_px + margin_px) * ((1 - on_upper) * (1 + outreach) + SHARED_VOTE * outreach)
    bends = np.rint(np.angle(from_elbow) * DIRECTIONS / math.tau).astype(np.intp) % DIRECTIONS
    cells = bends + DIRECTIONS * np.arange(DIRECTIONS)[:, None]
    tally = np.bincount(cells.ravel(), votes.ravel(), DIRECTIONS**2).reshape(DIRECTIONS, DIRECTIONS)
    around = np.hstack([tally[:, -2:], tally, tally[:, :2]])
    tally = tally + 0.9 * (around[:, 1:-3] + around[:, 3:-1]) + 0.5 * (around[:, :-4] + around[:, 4:])
    scores = tally.max(axis=1) + (on_upper * (1 + OUTREACH_REWARD * along / upper_px)) @ weights
    is_peak = (scores >= np.roll(scores, 1)) & (scores >= np.roll(scores, -1))
    best = np.argsort(-scores * (1 + is_peak))[:CANDIDATES]
    return np.column_stack([directions[best], directions[best] + directions[tally[best].argmax(axis=1)]])
