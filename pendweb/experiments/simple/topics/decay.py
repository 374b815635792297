"""As the swing dies down: which friction takes its energy, and how its period follows its amplitude."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.decay import fit_period_rise
from pendweb.analysis.swing import FrictionLaw
from pendweb.analysis.textbook import fit_decay
from pendweb.dynamics.exact import period_ratio
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.plots import Scale, cycle_points
from pendweb.formats.figures import Colour, Curve, Plot, Table
from pendweb.formats.report import Block
from pendweb.records import Floats
from pendweb.words.language import measured, number, phrase, say

# Any law passes through two points.
FEWEST_CYCLES = 3
LAWS: dict[FrictionLaw, tuple[str, Colour]] = {
    "dry": (phrase("Dry friction"), "orange"),
    "viscous": (phrase("Viscous friction"), "green"),
    "drag": (phrase("Air drag"), "purple"),
}
DECAYS: dict[FrictionLaw, str] = {"dry": "A = A₀ − at", "viscous": "A = A₀ exp(−γt)", "drag": "1/A = 1/A₀ + bt"}
VERDICTS = {
    "dry": phrase("Dry friction fits this run, as from rubbing at a pivot or on a track."),
    "viscous": phrase("Viscous friction fits this run, as the textbook assumes."),
    "drag": phrase("Air drag fits this run, as for a light or fast bob."),
    "mix": phrase("No single law fits this run: it takes a mix."),
    "unknown": phrase(
        "This run cannot tell the laws apart. It takes many swings, over which the amplitude falls a long way."
    ),
}


def friction_blocks(run: FittedRun) -> tuple[Block, ...]:
    friction, cycles, scale = run.swing.friction, run.swing.cycles, Scale.of(run)
    meaning = say(
        "Dry friction makes the amplitude fall in a straight line, and viscous friction exponentially. "
        "Air drag bites hardest at the start."
    )
    blocks: list[Block] = [Hint(meaning), say(VERDICTS[friction.verdict])]
    if len(cycles.time_s) >= FEWEST_CYCLES:
        blocks += _decay_plots(cycles.time_s, cycles.amplitude_rad * scale.factor, scale)
    if friction.verdict == "mix":
        shares = friction.dry_share, friction.viscous_share, friction.drag_share
        rows = ((say(name), number(100 * share, ".0f")) for (name, _), share in zip(LAWS.values(), shares, strict=True))
        blocks.append(Table((say("Best mix"), say("% of the lost amplitude")), tuple(rows)))
    return tuple(blocks)


def amplitude_blocks(run: FittedRun) -> tuple[Block, ...]:
    swing = run.swing
    if swing.small_angle_period_s is None or swing.amplitude_rad is None:
        return (Hint(say("These data hold no angle, so they cannot show this.")),)
    widest_rad = float(swing.cycles.amplitude_rad.max(initial=swing.amplitude_rad.value))
    amplitude_rad = np.linspace(0, min(1.05 * widest_rad, (widest_rad + math.pi) / 2), 100)
    exact_s = swing.small_angle_period_s.value * period_ratio(amplitude_rad)
    curves = (
        cycle_points(swing.cycles, np.degrees(swing.cycles.amplitude_rad)),
        Curve(say("Exact theory"), np.degrees(amplitude_rad), exact_s, "orange"),
    )
    summary = say(
        "At {degrees:.1f}° a swing takes {percent:.3f} % longer than a tiny one.",
        degrees=math.degrees(widest_rad),
        percent=100 * (period_ratio(widest_rad) - 1),
    )
    meaning = say("A wider swing takes longer. Where the exact curve meets 0° is the small-angle period.")
    plot = Plot(say("Amplitude (°)"), say("Period (s)"), curves, summary)
    if (rise := fit_period_rise(swing.cycles)) is None:
        return Hint(meaning), plot, say("To fit a curve to these points, record until the swing has shrunk further.")
    points, period_s, coefficient = curves[0], rise.small_angle_period_s, rise.coefficient_s_rad2
    fitted = Curve(say("Fit"), np.degrees(amplitude_rad), rise.at(amplitude_rad), "green", "dashed")
    equation = f"T = T₀ + Cθ²\nT₀ = {measured(period_s, 's')}; C = {measured(coefficient, 's/rad²')}"
    residuals = cycle_points(replace(swing.cycles, period_s=points.y - rise.at(np.radians(points.x))), points.x)
    theory = say(
        "The fit gives C/T₀ = {ratio}. For small swings, theory gives 1/16 = 0.0625; wide ones add a little.",
        ratio=measured(coefficient.scaled(1 / period_s.value)),
    )
    return (
        Hint(meaning),
        replace(plot, curves=(*curves, fitted), equation=equation),
        Plot(plot.x_label, say("Residual (s)"), (residuals,), say("Each cycle's period, less the fit's.")),
        theory,
    )


def _decay_plots(time_s: Floats, amplitude: Floats, scale: Scale) -> tuple[Plot, Plot]:
    """The laws lie close together, so their residuals get a plot too."""
    laws = [Curve(say(name), time_s, fit_decay(law, time_s, amplitude), colour) for law, (name, colour) in LAWS.items()]
    return (
        Plot(
            say("Time (s)"),
            scale.amplitude_label,
            (Curve(say("Each cycle"), time_s, amplitude, style="points"), *laws),
            say("The amplitude of each cycle, with the best curve of each law by itself."),
            equation="; ".join(f"{say(name)}: {DECAYS[law]}" for law, (name, _) in LAWS.items()),
        ),
        Plot(
            say("Time (s)"),
            scale.residual_label,
            tuple(replace(law, y=amplitude - law.y) for law in laws),
            say("Each cycle's amplitude, less each law's. A law that fits stays near zero."),
        ),
    )
