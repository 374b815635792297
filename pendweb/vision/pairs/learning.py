"""From a few frames of motion to a known double pendulum: its room, its colours, its pivot and its links."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Floats, Refusal
from pendweb.vision.frames import Box, StabilisedFrame, as_bytes, median_picture
from pendweb.vision.pairs.chain import Assignment, Chain, WeightedPixels, assign_pixels, find_poses, refine_chain
from pendweb.vision.pairs.first_guess import guess_chains
from pendweb.vision.pairs.foreground import (
    COLOURS,
    Foreground,
    ForegroundFinder,
    box_of,
    learnt_palette,
    room_behind,
    swept_regions,
)

FRAMES_TO_LEARN_FROM = 21
ROUGH_POINTS, FINE_POINTS = 100, 400
ROUGH_STEPS, FINE_STEPS = 8, 15
FINALISTS = 2
# Frames or steps between pauses: about what a camera's frame leaves time for.
SLICE_STEPS = 7
ANY_COLOUR = np.ones(COLOURS)
# From a tapped elbow, the search reaches this many lower links' lengths.
TAPPED_REACH_LINKS = 4
# A link is lost when the pixels on it fall below, or a hand swells them above, these shares of the usual.
LINK_MASS_RANGE = (0.25, 3.0)
# Blur thins a link out. Within this angle of where it was heading, a fainter trace will do.
EXPECTED_RAD, LEAST_EXPECTED_MASS = math.radians(40), 0.08
LEAST_EXPLAINED = 0.55
# Links whose mass and width are within this factor of the usual are believed, whatever else moves around them.
USUAL_RATIO = 1.4
# To be believed, a chain must explain this much of what moves in most frames, and find both links in this many.
LEAST_USUAL_EXPLAINED, LEAST_FOUND_SHARE = 0.85, 0.7
# The links must have swung and bent this far, and be this much longer than they are wide.
LEAST_SWING_RAD = math.radians(12)
LEAST_SLENDERNESS = 3.5
MOST_LENGTH_RATIO = 4
LEAST_LINK_SHARE = 0.03
# The elbow's mean height over the pivot, in upper links.
MOST_MEAN_RISE = 0.5
# Within this of lying on the upper link, a lower link looks like one that is hidden. Only its past can tell.
FOLDED_RAD = math.radians(20)


@dataclass(frozen=True, eq=False)
class KnownPendulum:
    chain: Chain
    finder: ForegroundFinder
    palette: Floats
    contrast: float
    link_masses: Floats

    def pose_in(self, frame: StabilisedFrame, expected: Floats | None) -> Floats:
        """The direction of each link, or NaN for one that is not there to be seen."""
        pixels, _ = self.finder.foreground(frame, self.contrast)[0].sampled(self.palette, FINE_POINTS)
        assignment = find_poses(self.chain, pixels, None if expected is None else expected[None])
        is_expected = np.cos(assignment.poses - (math.nan if expected is None else expected)) > math.cos(EXPECTED_RAD)
        least_masses = np.where(is_expected, LEAST_EXPECTED_MASS, LINK_MASS_RANGE[0])
        pose: Floats = _trusted(self.chain, assignment, self.link_masses, least_masses)[0]
        if is_folded(pose) and not is_expected[0, 1]:
            pose[1] = np.nan
        return pose


def learn_pendulum(
    frames: Sequence[StabilisedFrame], taps: Sequence[complex], earlier: Sequence[Chain]
) -> Generator[None, None, KnownPendulum]:
    """Pauses often, so that a camera's frames keep coming. Taps are the elbow and the tip at any one moment."""
    pictures = [as_bytes(frame.stabilised()) for frame in frames]
    median, size = median_picture(pictures), frames[0].size
    around = Box.around(taps[:1], TAPPED_REACH_LINKS * abs(taps[1] - taps[0]), size) if taps else Box(0, 0, *size)
    finder = ForegroundFinder(median, around)
    yield
    foregrounds, _ = yield from _foregrounds(finder, frames)
    alone = [index for index, foreground in enumerate(foregrounds) if not foreground.has_a_person]
    if len(alone) > len(foregrounds) / 2:
        frames, pictures, foregrounds = (
            [frames[i] for i in alone],
            [pictures[i] for i in alone],
            [foregrounds[i] for i in alone],
        )
    refusal = Refusal("double-not-found")
    for region in swept_regions(foregrounds, size):
        seen = [foreground.within(region) for foreground in foregrounds]
        guesses = [*earlier, *guess_chains([finder.corners(foreground) for foreground in seen], taps)]
        try:
            chain, assignment = yield from _best_chain(guesses, _drawn(seen, ANY_COLOUR, ROUGH_POINTS)[0], taps)
            room = room_behind(chain, assignment.poses, pictures, median)
            behind = ForegroundFinder(room, box_of(chain, size), float(chain.widths_px[:2].min()))
            return (yield from _learnt_closely(chain, assignment, behind, frames, was_tapped=bool(taps)))
        except Refusal as failure:
            refusal = failure
    raise refusal


def _learnt_closely(
    chain: Chain, assignment: Assignment, finder: ForegroundFinder, frames: Sequence[StabilisedFrame], was_tapped: bool
) -> Generator[None, None, KnownPendulum]:
    """With the room cleared of the links' ghosts, learn their colours and then their exact places."""
    yield
    foregrounds, contrast = yield from _foregrounds(finder, frames)
    everything, colours = _drawn(foregrounds, ANY_COLOUR, FINE_POINTS)
    for _ in range(2):
        on_links = assign_pixels(chain, everything, assignment.poses, assignment.widths_px).in_the_core()
        palette = learnt_palette(colours, on_links / (everything.weights + 1e-9))
        chain, assignment = yield from _refined(chain, _drawn(foregrounds, palette, FINE_POINTS)[0], FINE_STEPS)
    link_masses = np.median(assignment.link_masses(chain), axis=0)
    _require_a_double_pendulum(chain, assignment, link_masses, LEAST_EXPLAINED if was_tapped else LEAST_USUAL_EXPLAINED)
    return KnownPendulum(chain, finder, palette, contrast, link_masses)


def _foregrounds(
    finder: ForegroundFinder, frames: Sequence[StabilisedFrame]
) -> Generator[None, None, tuple[list[Foreground], float]]:
    contrast = float(np.median([finder.foreground(frame)[1] for frame in frames[::3]]))
    foregrounds = []
    for frame in frames:
        foregrounds.append(finder.foreground(frame, contrast)[0])
        if len(foregrounds) % SLICE_STEPS == 0:
            yield
    return foregrounds, contrast


def _drawn(foregrounds: Sequence[Foreground], palette: Floats, count: int) -> tuple[WeightedPixels, NDArray[np.intp]]:
    drawn, colours = zip(*(foreground.sampled(palette, count) for foreground in foregrounds), strict=True)
    points, weights = np.vstack([each.points for each in drawn]), np.vstack([each.weights for each in drawn])
    return WeightedPixels(points, weights), np.array(colours)


def _best_chain(
    chains: Sequence[Chain], pixels: WeightedPixels, taps: Sequence[complex]
) -> Generator[None, None, tuple[Chain, Assignment]]:
    """Every guess gets a few steps, and the most likely ones get more."""
    for steps in (ROUGH_STEPS, FINE_STEPS):
        tried = []
        for chain in chains:
            tried.append((yield from _refined(chain, pixels, steps)))
        tried = [(chain, assignment) for chain, assignment in tried if _is_possible(chain, assignment, taps)]
        tried.sort(key=lambda each: -each[1].likelihoods.mean())
        chains = [chain for chain, _ in tried[:FINALISTS]]
    if not tried:
        raise Refusal("double-not-found")
    return tried[0]


def _is_possible(chain: Chain, assignment: Assignment, taps: Sequence[complex]) -> bool:
    """A gentle swing fits nearly as well upside down, but no pendulum stays above its pivot."""
    hangs = np.sin(assignment.poses[:, 0]).mean() > -MOST_MEAN_RISE
    return bool(hangs and (not taps or chain.may_have_its_elbow_at(taps[0])))


def _refined(chain: Chain, pixels: WeightedPixels, steps: int) -> Generator[None, None, tuple[Chain, Assignment]]:
    assignment = find_poses(chain, pixels)
    yield
    for step in range(1, steps + 1):
        chain, assignment = refine_chain(chain, pixels, assignment)
        if step % SLICE_STEPS == 0:
            yield
    return chain, assignment


def _trusted(
    chain: Chain, assignment: Assignment, usual_masses: Floats, least_masses: Floats | float = LINK_MASS_RANGE[0]
) -> Floats:
    """The lower link's direction means nothing without the elbow."""
    masses = assignment.link_masses(chain) / (usual_masses + 1e-9)
    is_seen = masses > least_masses
    sizes = np.hstack([masses, assignment.widths_px[:, :2] / chain.widths_px[:2]])
    looks_usual = (np.abs(np.log(sizes + 1e-9)) < math.log(USUAL_RATIO)).all(axis=1)
    is_seen[:, 0] &= looks_usual | (
        (assignment.explained > LEAST_EXPLAINED) & (masses < LINK_MASS_RANGE[1]).all(axis=1)
    )
    return np.where(np.logical_and.accumulate(is_seen, axis=1), assignment.poses, np.nan)


def is_folded(poses: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.cos(poses[..., 1] - poses[..., 0]) < -math.cos(FOLDED_RAD))


def _require_a_double_pendulum(
    chain: Chain, assignment: Assignment, link_masses: Floats, least_explained: float
) -> None:
    poses = _trusted(chain, assignment, link_masses)
    poses = poses[np.isfinite(poses[:, 1])]
    is_convincing = (
        np.median(assignment.explained) >= least_explained
        and len(poses) >= LEAST_FOUND_SHARE * len(assignment.poses)
        and link_masses.min() >= LEAST_LINK_SHARE * link_masses.sum()
        and _swing_rad(poses[:, 0]) >= LEAST_SWING_RAD
    )
    if not is_convincing:
        raise Refusal("double-not-found")
    shorter_px, longer_px = np.sort(chain.lengths_px)
    has_two_links = shorter_px > max(LEAST_SLENDERNESS * chain.widths_px.max(), longer_px / MOST_LENGTH_RATIO)
    if not has_two_links or is_folded(poses).mean() > 0.5 or _swing_rad(poses[:, 1] - poses[:, 0]) < LEAST_SWING_RAD:
        raise Refusal("double-is-simple")


def _swing_rad(directions_rad: Floats) -> float:
    """From side to side, for a direction that swings like a sine; a few strays do not count."""
    turns = np.exp(1j * directions_rad)
    return float(2 * math.sqrt(2) * np.median(np.abs(np.angle(turns * turns.mean().conjugate()))))
