"""Which law of friction the decay follows."""

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.cycles import Readings
from pendweb.analysis.swing.motion import Motion, running_integral
from pendweb.analysis.swing.results import Friction, FrictionLaw
from pendweb.records import Floats

LAWS: tuple[FrictionLaw, ...] = ("dry", "viscous", "drag")
# A law is ruled out when it fits worse than the best mix by this much χ², which chance does once in 400 times.
RULED_OUT = 12.0
# No tracker follows the amplitude better than this share, however smooth its errors look.
LEAST_AMPLITUDE_NOISE = 2e-4
LEAST_READINGS = 7
LOSS_NODES = 200


def equivalent_damping_per_s(motion: Motion, end_s: float) -> float:
    """The viscous friction that would take as much amplitude as all three laws together."""
    losses = _unit_losses(motion, np.array([end_s]))[0]
    return float(losses @ motion.decays_per_s / losses[1])


def judge_friction(motion: Motion, readings: Readings, *, knows_angle: bool) -> Friction:
    losses = _unit_losses(motion, readings.time_s)
    lost = losses[-1] * motion.decays_per_s
    dry, viscous, drag = (lost / (lost.sum() or 1)).tolist()
    coefficients = motion.friction() if knows_angle else None
    if len(readings.time_s) < LEAST_READINGS:
        return Friction("unknown", dry, viscous, drag, coefficients)
    amplitudes = motion.progress(readings.time_s).amplitude_rad / motion.amplitude_rad * (1 + readings.excess)
    fitting = _laws_that_fit(amplitudes, losses)
    return Friction(
        fitting[0] if len(fitting) == 1 else "unknown" if fitting else "mix", dry, viscous, drag, coefficients
    )


def _laws_that_fit(amplitudes: Floats, losses: Floats) -> list[FrictionLaw]:
    """The amplitude is its start less the losses, which is linear in the frictions."""
    start = np.ones((len(amplitudes), 1))
    mix = fit_linear(np.hstack([start, losses]), amplitudes)
    likeness = np.clip(mix.residuals[1:] @ mix.residuals[:-1] / (mix.sum_of_squares or 1), 0, 0.9)
    variance = max(mix.scatter, LEAST_AMPLITUDE_NOISE) ** 2 * (1 + likeness) / (1 - likeness)
    # A scatter that is judged from few swings may be too small by chance.
    allowed = mix.sum_of_squares + RULED_OUT * variance * (1 + RULED_OUT / (len(amplitudes) - len(mix.parameters)))
    alone = (fit_linear(np.column_stack([start, loss]), amplitudes).sum_of_squares for loss in losses.T)
    return [law for law, misfit in zip(LAWS, alone, strict=True) if misfit < allowed]


def _unit_losses(motion: Motion, time_s: Floats) -> Floats:
    """For each law, a column: the share of the first amplitude that a unit of it has taken by each time."""
    nodes_s = np.linspace(motion.start_s, time_s[-1], LOSS_NODES, dtype=np.float64)
    amplitude = motion.progress(nodes_s).amplitude_rad
    rates = motion.decay_shapes(amplitude).T * amplitude / motion.amplitude_rad
    return np.column_stack([np.interp(time_s, nodes_s, running_integral(rate, nodes_s)) for rate in rates])
