"""Which law of friction the decay follows."""

from itertools import combinations

import numpy as np

from pendweb.analysis.calculus import running_integral
from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.cycles import CycleResiduals
from pendweb.analysis.swing.motion import Motion
from pendweb.analysis.swing.results import FrictionFit, FrictionLaw, Verdict
from pendweb.records import Floats

LAWS: tuple[FrictionLaw, ...] = ("dry", "viscous", "drag")
# A law is ruled out when it fits worse than the best mix by this much χ², which chance does once in 400 times.
RULED_OUT = 12.0
# No tracker follows the amplitude better than this share, however smooth its errors look.
LEAST_AMPLITUDE_NOISE = 2e-4
# A law that takes this share of the loss is the law, whatever traces of others show.
NEARLY_ALL = 0.9
LEAST_CYCLES = 7
LOSS_NODES = 200


def equivalent_damping_per_s(motion: Motion, end_s: float) -> float:
    """The viscous friction that would take as much amplitude as all three laws together."""
    losses = _unit_losses(motion, np.array([end_s]))[0]
    return float(losses @ motion.decays_per_s / losses[1])


def judge_friction(motion: Motion, cycles: CycleResiduals, *, knows_angle: bool) -> FrictionFit:
    losses = _unit_losses(motion, cycles.time_s)
    verdict: Verdict = "unknown"
    decays_per_s = motion.decays_per_s
    if len(cycles.time_s) >= LEAST_CYCLES:
        verdict, decays_per_s = _verdict(cycles.sizes * (1 + cycles.excess), losses)
    lost = losses[-1] * decays_per_s
    dry, viscous, drag = (lost / (lost.sum() or 1)).tolist()
    return FrictionFit(verdict, dry, viscous, drag, motion.friction() if knows_angle else None)


def _verdict(amplitudes: Floats, losses: Floats) -> tuple[Verdict, Floats]:
    """With the best mix's decays. The amplitude is its start less the losses, which is linear in the frictions."""
    mixes = [laws for count in (1, 2, 3) for laws in combinations(range(len(LAWS)), count)]
    fits = {laws: fit_linear(np.column_stack([np.ones(len(losses)), -losses[:, laws]]), amplitudes) for laws in mixes}
    possible = [laws for laws in mixes if np.all(fits[laws].parameters > 0)]
    decays_per_s = np.zeros(len(LAWS))
    if not possible:
        return "unknown", decays_per_s
    best = min(possible, key=lambda laws: fits[laws].sum_of_squares)
    decays_per_s[list(best)] = fits[best].parameters[1:]
    allowed = fits[best].sum_of_squares + _chance_misfit(fits[best])
    lost = losses[-1] * decays_per_s
    fitting = [
        law
        for index, law in enumerate(LAWS)
        if fits[index,].sum_of_squares < allowed or lost[index] > NEARLY_ALL * lost.sum()
    ]
    return fitting[0] if len(fitting) == 1 else "unknown" if fitting else "mix", decays_per_s


def _chance_misfit(best: Fit) -> float:
    """How much worse than the best mix the true law can fit."""
    likeness = np.clip(best.residuals[1:] @ best.residuals[:-1] / (best.sum_of_squares or 1), 0, 0.9)
    variance = max(best.scatter, LEAST_AMPLITUDE_NOISE) ** 2 * (1 + likeness) / (1 - likeness)
    # A scatter that is judged from few swings may be too small by chance.
    return float(RULED_OUT * variance * (1 + RULED_OUT / (len(best.residuals) - len(best.parameters))))


def _unit_losses(motion: Motion, time_s: Floats) -> Floats:
    """For each law, a column: the share of the first amplitude that a unit of it has taken by each time."""
    nodes_s = np.linspace(motion.start_s, time_s[-1], LOSS_NODES, dtype=np.float64)
    amplitude = motion.amplitude_and_phase(nodes_s).amplitude_rad
    rates = motion.decay_shapes(amplitude).T * amplitude / motion.amplitude_rad
    return np.column_stack([np.interp(time_s, nodes_s, running_integral(rate, nodes_s)) for rate in rates])
