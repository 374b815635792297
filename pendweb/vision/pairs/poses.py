"""The pose of a known chain in a frame, searched for afresh so that no speed or crossing can shake it off."""

import math

import numpy as np

from pendweb.records import Floats
from pendweb.vision.pairs.chain import Chain, Evidence, Points, Sharing, settle, share_out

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


def find_poses(chain: Chain, evidence: Evidence, expected: Floats | None = None) -> Sharing:
    """For every frame of the evidence. `expected` has a pose for each, if the frames before suggest one."""
    starts = np.array([_likely_poses(chain, *frame) for frame in zip(evidence.points, evidence.weights, strict=True)])
    if expected is not None:
        starts = np.concatenate([starts, expected[:, None]], axis=1)
    count = starts.shape[1]
    tried = settle(chain, evidence.repeated(count), starts.reshape(-1, 2), SETTLING_STEPS)
    merits = tried.likelihoods.reshape(-1, count)
    if expected is not None:
        merits = merits + CONTINUITY_REWARD * np.cos(tried.poses.reshape(starts.shape) - expected[:, None]).mean(axis=2)
    best = np.argmax(merits, axis=1) + count * np.arange(len(evidence))
    return share_out(chain, evidence, tried.poses[best], tried.widths_px[best])


def _likely_poses(chain: Chain, points: Points, weights: Floats) -> Floats:
    """For each direction of the upper link, the pixels vote for a direction of the lower one around its elbow."""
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
