"""Each free run of a double pendulum on a clock that starts at its release, and the mean of like runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.pairs.double_fit import DoubleFit
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.dynamics.double import MomentBalance
from pendweb.dynamics.simple import wrapped
from pendweb.records import Floats
from pendweb.solvers.dense import sample
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.methods import TSITOURAS
from pendweb.solvers.stepper import State

CONTROL = StepControl(epsilon=1e-8)
# A start counts as a release from rest when the motion holds no more than this share of the energy.
MOST_KINETIC_SHARE_AT_REST = 0.01
RELEASE_SEARCH_SWINGS = 0.6
RELEASE_SEARCH_STEPS = 400
# By hand, a release can be repeated to within about this.
ALIKE_RAD = math.radians(5)
# Enough to draw any pendulum's motion; a faster recording is thinned.
COMPARED_SAMPLES_PER_SWING = 30
LONGEST_COMPARISON_SWINGS = 150


@dataclass(frozen=True, eq=False)
class Trial:
    """Times count from the release and angles from where the links hang. `start` is (θ₁, θ₂, ω₁, ω₂)."""

    samples: PairSamples
    start: Floats
    released_s: float
    from_rest: bool
    recording: PairSamples  # the whole that this is a part of, as it was measured


@dataclass(frozen=True, eq=False)
class Repeats:
    """The mean of trials that start alike. Their standard deviation is None for a single one."""

    trials: tuple[Trial, ...]
    mean: PairSamples
    deviation_rad: Floats | None

    @property
    def start(self) -> Floats:
        return np.array(np.mean([_on_the_turn_of(self.trials[0], trial).start for trial in self.trials], axis=0))


def motion_of(balance: MomentBalance, start: Floats, time_s: Floats) -> Floats:
    """The states, one row an unknown, at rising times from `start` at zero."""
    return sample(Integration(TSITOURAS, balance.rates, start.tolist(), CONTROL), time_s).T


def trials_of(fit: DoubleFit) -> tuple[Trial, ...]:
    """One for each free stretch that begins with a piece that the model fits."""
    stretches = fit.pieces.stretch
    firsts = [stretches.index(stretch) for stretch in dict.fromkeys(stretches)]
    return tuple(_trial(fit, piece) for piece in [piece for piece in firsts if fit.kept[piece]] or firsts)


def starting_alike(chosen: Trial, trials: Sequence[Trial], swing_s: float) -> tuple[Trial, ...]:
    """The chosen trial first. A difference in speed counts as the angle that it would swing out to."""

    def is_alike(trial: Trial) -> bool:
        apart = trial.start - chosen.start
        return bool(np.hypot(wrapped(apart[:2]), apart[2:] * swing_s / math.pi).max() <= ALIKE_RAD)

    return (chosen, *(trial for trial in trials if trial is not chosen and is_alike(trial)))


def averaged(trials: Sequence[Trial], swing_s: float) -> Repeats:
    """At the first trial's times, for as long as all of them last."""
    end_s = min(LONGEST_COMPARISON_SWINGS * swing_s, *(float(trial.samples.time_s[-1]) for trial in trials))
    first = trials[0].samples.during(0, end_s).thinned(swing_s / COMPARED_SAMPLES_PER_SWING)
    if len(trials) == 1:
        return Repeats(tuple(trials), first, None)
    angles = np.array([_on_the_turn_of(trials[0], trial).samples.at(first.time_s) for trial in trials])
    shared = np.isfinite(angles).sum(axis=0)[0] >= 2
    mean = PairSamples(first.time_s[shared], np.nanmean(angles[..., shared], axis=0))
    return Repeats(tuple(trials), mean, np.nanstd(angles[..., shared], axis=0, ddof=1))


def _trial(fit: DoubleFit, piece: int) -> Trial:
    """The model, run back from the first piece, comes to rest at the release, even if a hand hides that moment."""
    stretch, recording = (each[fit.pieces.stretch[piece]] for each in (fit.motion.stretches, fit.motion.recordings))
    balance, middle_s = fit.fitted.balance, float(fit.pieces.middle_s[piece])
    first_s = middle_s + float(fit.pieces.offset_s[piece, 0])
    reach_s = RELEASE_SEARCH_SWINGS * fit.motion.swing_s
    earliest_s = max(first_s - reach_s, float(recording.time_s[0]))
    times_s = np.append(np.linspace(min(first_s + reach_s, middle_s), earliest_s, RELEASE_SEARCH_STEPS), first_s)
    order = np.argsort(-times_s)
    states = np.empty((4, len(times_s)))
    states[:, order] = _motion_before(balance, fit.fitted.states[piece], middle_s - times_s[order])
    kinetic = balance.kinetic_energy(list(states))
    kinetic_share = kinetic / (kinetic + balance.potential_energy(list(states)))
    from_rest = bool(kinetic_share.min() < MOST_KINETIC_SHARE_AT_REST)
    moment = int(np.argmin(kinetic_share)) if from_rest else -1
    start, released_s = states[:, moment].copy(), float(times_s[moment])
    free = recording.during(released_s, float(stretch.time_s[-1]))
    angles_rad = free.angles_rad - fit.fitted.zero_rad[:, None]
    start[:2] = wrapped(start[:2])
    angles_rad -= _whole_turns(angles_rad[:, 0] - start[:2])[:, None]
    return Trial(PairSamples(free.time_s - released_s, angles_rad), start, released_s, from_rest, recording)


def _motion_before(balance: MomentBalance, state: Floats, earlier_s: Floats) -> Floats:
    """With time and so the velocities reversed, the accelerations stay what they were."""
    reversal = np.array([1, 1, -1, -1])

    def rates(time_s: float, state: State) -> State:
        return *state[2:], *balance.rates(time_s, (state[0], state[1], -state[2], -state[3]))[2:]

    return np.array(sample(Integration(TSITOURAS, rates, (state * reversal).tolist(), CONTROL), earlier_s) * reversal).T


def _on_the_turn_of(reference: Trial, trial: Trial) -> Trial:
    """Releases at 179° and −179° are alike, but must not average to zero."""
    turns_rad = _whole_turns(trial.start[:2] - reference.start[:2])
    samples = PairSamples(trial.samples.time_s, trial.samples.angles_rad - turns_rad[:, None])
    return replace(trial, samples=samples, start=trial.start - [*turns_rad, 0, 0])


def _whole_turns(angle_rad: Floats) -> Floats:
    return angle_rad - wrapped(angle_rad)
