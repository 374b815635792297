"""The textbook's damped cosine and the full equation, each over the data."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.gravity import implied_length, predicted_period
from pendweb.analysis.textbook import DampedCosine, fit_damped_cosine, phase_drift, with_predicted_period
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.plots import Scale
from pendweb.formats.figures import Curve, Plot, Table
from pendweb.formats.report import Block
from pendweb.records import Mask, Quantity
from pendweb.words.language import measured, number, say

# Few enough to see whether the curves are in step.
SHOWN_SWINGS = 4


def models_blocks(run: FittedRun) -> tuple[Block, ...]:
    swing, scale = run.swing, Scale.of(run)
    time_s, values = swing.time_s[swing.used], swing.angle_rad[swing.used] * scale.factor
    elapsed_s = time_s - time_s[0]
    damping = swing.damping_per_s.value if swing.damping_per_s else 0
    fitted = fit_damped_cosine(elapsed_s, values, swing.period_s.value, damping)
    data = Curve(say("Measured"), time_s, values, "ink", "points")
    models = [
        Curve(say("Textbook, ω fitted"), time_s, fitted.at(elapsed_s), "green"),
        Curve(say("Full fit"), time_s, swing.fitted_rad[swing.used] * scale.factor),
    ]
    if predicted_s := predicted_period(run.setup):
        predicted = with_predicted_period(fitted, predicted_s, elapsed_s, values)
        models.insert(0, Curve(say("Textbook, ω from L"), time_s, predicted.at(elapsed_s), "orange"))
    meaning = say(
        "The textbook's θ₀ exp(−γt) cos(ωt − δ) keeps one period. The full fit lets it shorten as the swing dies down."
    )
    if not run.is_pendulum:
        meaning = say("The textbook's A exp(−γt) cos(ωt − δ) has viscous friction only. The full fit allows any law.")
    shown_s = min(SHOWN_SWINGS * swing.period_s.value, float(elapsed_s[-1]))
    first, last = elapsed_s <= shown_s, elapsed_s >= elapsed_s[-1] - shown_s
    *textbook, full = models
    equation = _equation(fitted, float(time_s[0]), scale)
    return (
        Hint(meaning),
        replace(_close_up(data, models, first, scale, say("The models over the first swings.")), equation=equation),
        replace(_close_up(data, models, last, scale, say("The models over the last swings.")), equation=equation),
        _drift(run, float(elapsed_s[-1])) if run.is_pendulum else "",
        _residual_plot(data, textbook, scale, say("The textbook's residuals: what was measured, less the model.")),
        _residual_plot(data, [full], scale, say("The full fit's residuals. A good model leaves only noise.")),
        _residuals(data, models, scale),
        _parameters(fitted, scale, "θ₀" if run.is_pendulum else "A"),
        _quality(run.quality_factor),
    )


def _quality(quality: Quantity | None) -> str:
    if quality is None:
        return say("The damping does not stand clear of zero, so there is no quality factor Q.")
    return say(
        "The full fit gives the quality factor Q = ω₀/2γ = {q}. "
        "By that Q, not by counting, the amplitude would halve in about {swings:.0f} swings.",
        q=measured(quality),
        swings=quality.value * math.log(2) / math.pi,
    )


def _equation(fitted: DampedCosine, start_s: float, scale: Scale) -> str:
    size, damping = number(fitted.amplitude.value, ".4g"), number(-fitted.damping_per_s.value, ".3g")
    omega, phase = number(fitted.omega_rad_s.value, ".6g"), number(-fitted.phase_rad.value, "+.3f")
    curve = f"{size}{scale.unit} exp({damping} t) cos({omega} t {phase[0]} {phase[1:]})"
    return say("Textbook, ω fitted: {curve}, with t from {start:.2f} s", curve=curve, start=start_s)


def _parameters(fitted: DampedCosine, scale: Scale, amplitude_symbol: str) -> Table:
    rows = (
        (amplitude_symbol, measured(fitted.amplitude, scale.unit)),
        ("γ", measured(fitted.damping_per_s, "s⁻¹")),
        ("ω", measured(fitted.omega_rad_s, "rad/s")),
        ("δ", measured(fitted.phase_rad, "rad")),
    )
    return Table((say("Textbook, ω fitted"), say("Value")), rows)


def _close_up(data: Curve, models: list[Curve], shown: Mask, scale: Scale, summary: str) -> Plot:
    """All of the run is there, for whoever zooms out."""
    span_s = float(data.x[shown][0]), float(data.x[shown][-1])
    reach = 1.1 * max(float(np.abs(curve.y[shown]).max()) for curve in (data, *models))
    return Plot(say("Time (s)"), scale.label, (*models, data), summary, x_range=span_s, y_range=(-reach, reach))


def _residual_plot(data: Curve, models: list[Curve], scale: Scale, summary: str) -> Plot:
    curves = tuple(replace(model, y=data.y - model.y) for model in models)
    return Plot(say("Time (s)"), scale.residual_label, curves, summary)


def _residuals(data: Curve, models: list[Curve], scale: Scale) -> Table:
    rows = ((model.label, number(math.sqrt(np.mean((data.y - model.y) ** 2)), ".3g") + scale.unit) for model in models)
    return Table((say("Model"), say("Residual (rms)")), tuple(rows))


def _drift(run: FittedRun, duration_s: float) -> str:
    if (predicted_s := predicted_period(run.setup)) is None:
        return say("Give the length to see the textbook model with ω from g and L.")
    drift = phase_drift(duration_s, run.swing.period_s.value, run.best_period_s.value, predicted_s.value)
    facts = {"duration": duration_s, "phase": abs(drift.total_rad)}
    if drift.total_rad >= 0:
        total = say("After {duration:.0f} s the model with ω from L is {phase:.2f} rad ahead of the pendulum.", **facts)
    else:
        total = say("After {duration:.0f} s the model with ω from L is {phase:.2f} rad behind the pendulum.", **facts)
    if run.has_angles:
        split = say(
            "The amplitude gives it a lead of {amplitude:.2f} rad. The length adds {length:+.2f} rad, "
            "and would add none if it were {implied}.",
            amplitude=drift.from_amplitude_rad,
            length=drift.from_length_rad,
            implied=measured(implied_length(run.best_period_s, run.setup).scaled(100), "cm"),
        )
    else:
        split = say("These data hold no angle, so the amplitude's part cannot be told from the length's.")
    return f"{total} {split}"
