"""The textbook's damped cosine and the full equation, each over the data."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.gravity import implied_length, predicted_period
from pendweb.analysis.textbook import DampedCosine, fit_damped_cosine, phase_drift, with_predicted_period
from pendweb.formats.figures import Colour, Curve, Plot, Span, Table
from pendweb.lab.language import measured, number, say
from pendweb.lab.results.plots import Scale
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.view import Part, Text, View
from pendweb.records import Floats

# Few enough to see whether the curves are in step.
SHOWN_SWINGS = 4


@dataclass(frozen=True, eq=False)
class Model:
    label: str
    colour: Colour
    values: Floats


def models_view(run: MeasuredRun) -> View:
    swing, scale = run.swing, Scale.of(run.has_angles)
    time_s, values = swing.time_s[swing.used], swing.angle_rad[swing.used]
    elapsed_s = time_s - time_s[0]
    damping = swing.damping_per_s.value if swing.damping_per_s else 0
    fitted = fit_damped_cosine(elapsed_s, values, swing.period_s.value, damping)
    models = [
        Model(say("Textbook, ω fitted"), "purple", fitted.at(elapsed_s)),
        Model(say("Full fit"), "blue", swing.fitted_rad[swing.used]),
    ]
    if predicted_s := predicted_period(run.setup):
        predicted = with_predicted_period(fitted, predicted_s, elapsed_s, values)
        models.insert(0, Model(say("Textbook, ω from the length"), "orange", predicted.at(elapsed_s)))
    meaning = say(
        "The textbook's θ₀ e^(−γt) cos(ωt − δ) keeps one period. The full fit lets it shorten as the swing dies down."
    )
    view: dict[str, Part] = {
        "models-meaning": Text(meaning),
        "models-parameters": _parameters(run, fitted, scale),
        **_plots(time_s, values, models, scale, SHOWN_SWINGS * swing.period_s.value),
        "models-residuals": _residuals(values, models, scale),
    }
    return view | {"models-drift": _drift(run, float(elapsed_s[-1]))}


def _parameters(run: MeasuredRun, fitted: DampedCosine, scale: Scale) -> Table:
    quality = run.quality_factor
    rows = (
        ("θ₀", measured(fitted.amplitude.scaled(scale.factor), scale.unit)),
        ("γ", measured(fitted.damping_per_s, "s⁻¹")),
        ("ω", measured(fitted.omega_rad_s, "rad/s")),
        ("δ", measured(fitted.phase_rad, "rad")),
        (say("Q = ω₀/2γ, from the full fit"), measured(quality) if quality else say("too little decay to tell")),
    )
    return Table((say("Textbook, ω fitted"), say("Value")), rows)


def _plots(time_s: Floats, values: Floats, models: list[Model], scale: Scale, shown_s: float) -> dict[str, Plot]:
    curves = (
        *(Curve(model.label, time_s, model.values * scale.factor, model.colour) for model in models),
        Curve(say("Measured"), time_s, values * scale.factor, "ink", "points"),
    )
    residuals = tuple(
        Curve(model.label, time_s, (values - model.values) * scale.factor, model.colour) for model in models
    )
    start_s, end_s = float(time_s[0]), float(time_s[-1])

    def close_up(span_s: Span, summary: str) -> Plot:
        return Plot(say("Time (s)"), scale.label, curves, summary, x_range=span_s)

    return {
        "models-start-plot": close_up(
            (start_s, min(end_s, start_s + shown_s)), say("The models over the first swings.")
        ),
        "models-end-plot": close_up((max(start_s, end_s - shown_s), end_s), say("The models over the last swings.")),
        "models-residual-plot": Plot(
            say("Time (s)"),
            say("Residual (°)") if scale.unit else scale.label,
            residuals,
            say("The residuals: what was measured, less each model. A good model leaves only noise."),
        ),
    }


def _residuals(values: Floats, models: list[Model], scale: Scale) -> Table:
    rows = tuple(
        (model.label, number(scale.factor * math.sqrt(np.mean((values - model.values) ** 2)), ".3g") + scale.unit)
        for model in models
    )
    return Table((say("Model"), say("Residual (rms)")), rows)


def _drift(run: MeasuredRun, duration_s: float) -> Text:
    mean_s, small_angle_s = run.swing.period_s, run.swing.small_angle_period_s
    if (predicted_s := predicted_period(run.setup)) is None:
        return Text(say("Give the length to see the textbook model with ω from g and L."))
    drift = phase_drift(duration_s, mean_s.value, (small_angle_s or mean_s).value, predicted_s.value)
    total = say(
        "After {duration:.0f} s the model with ω from the length is {total:+.2f} rad ahead of the pendulum.",
        duration=duration_s,
        total=drift.total_rad,
    )
    if small_angle_s is None:
        split = say("These data hold no angle, so the amplitude's part cannot be told from the length's.")
    else:
        split = say(
            "The amplitude accounts for {amplitude:+.2f} rad and the length for {length:+.2f} rad, "
            "as if it were {implied_cm:.2f} cm.",
            amplitude=drift.from_amplitude_rad,
            length=drift.from_length_rad,
            implied_cm=100 * implied_length(small_angle_s, run.setup).value,
        )
    return Text(f"{total} {split}", drift.total_rad)
