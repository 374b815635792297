"""A double pendulum's measured motion over that of its models. The time until a model fails is shaded."""

from dataclasses import replace

import numpy as np

from pendweb.analysis.pairs.comparison import STRAY_RAD, Comparison, Prediction
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.dynamics.double import joint_positions
from pendweb.dynamics.simple import wrapped
from pendweb.experiments.double.bands import band_curves
from pendweb.experiments.pairs.angles import with_gaps
from pendweb.formats.figures import Colour, Curve, Plot
from pendweb.words.language import say
from pendweb.words.numbers import CENTIMETRE, DEGREE

# Below this a deviation is noise, which a logarithmic axis would give most of its height to.
LEAST_DRAWN_DEVIATION_DEG = 0.03


def comparison_plots(comparison: Comparison) -> list[Plot]:
    """Over the band of the user's model. Without one, the fitted model stands in, which knows no lengths."""
    rig, forecast = comparison.rig, comparison.forecast
    shown = comparison.until_they_part(comparison.of_rig or comparison.fitted)

    def plot(label: str, *curves: Curve) -> Plot:
        return plot_from_the_release(label, comparison.fails_at_s, curves)

    def angle_plot(label: str, link: int) -> Plot:
        if forecast is None:
            return plot(
                label, _modelled(comparison, shown, comparison.fitted, link), *measured_curves(comparison, shown, link)
            )
        band = (forecast.angle1_rad, forecast.angle2_rad)[link]
        return plot(label, *band_curves(forecast.time_s, band, 1 / DEGREE), *measured_curves(comparison, shown, link))

    plots = [angle_plot(say("Upper angle (°)"), 0), angle_plot(say("Lower angle (°)"), 1)]
    if rig and forecast:
        angle1_rad, angle2_rad = shown.angles_rad
        _, tip = joint_positions(angle1_rad, angle2_rad, rig.pendulum.upper.length_m, rig.pendulum.lower.length_m)
        for label, band_m, seen_m in (
            (say("Tip, to the right (cm)"), forecast.tip_x_m, tip.x),
            (say("Tip, upwards (cm)"), forecast.tip_y_m, tip.y),
        ):
            seen = Curve(say("Measured"), *with_gaps(shown.time_s, seen_m / CENTIMETRE), "ink")
            plots.append(plot(label, *band_curves(forecast.time_s, band_m, 1 / CENTIMETRE), seen))
    return plots


def friction_plots(comparison: Comparison) -> list[Plot]:
    """The lower link, which shows a deviation first, on one clock for both models."""
    models = comparison.frictionless, comparison.fitted
    shown = comparison.until_they_part(*models)
    seen, label = measured_curves(comparison, shown, link=1), say("Lower angle (°)")
    return [
        plot_from_the_release(label, model.strays_at_s, (_modelled(comparison, shown, model, link=1), *seen))
        for model in models
    ]


def deviation_plot(comparison: Comparison) -> Plot:
    models = named_models(comparison)
    shown = comparison.until_they_part(*models)
    curves = [Curve("", shown.time_s[[0, -1]], np.full(2, STRAY_RAD / DEGREE), "grey", "dashed")]
    for model, (label, colour) in models.items():
        deviation_deg = np.abs(wrapped(model.states[:2, : len(shown)] - shown.angles_rad)).max(axis=0) / DEGREE
        curves.append(
            Curve(label, *with_gaps(shown.time_s, np.maximum(deviation_deg, LEAST_DRAWN_DEVIATION_DEG)), colour)
        )
    summary = say("The larger deviation of the two links. On this scale, chaos is a steady climb.")
    return Plot(say("Time from the release (s)"), say("Deviation (°)"), tuple(curves), summary, log_y=True)


def named_models(comparison: Comparison) -> dict[Prediction, tuple[str, Colour]]:
    models: dict[Prediction, tuple[str, Colour]] = {
        comparison.frictionless: (say("Without friction"), "orange"),
        comparison.fitted: (say("Fitted model"), "green"),
    }
    return models | {comparison.of_rig: (say("Your model"), "blue")} if comparison.of_rig else models


def plot_from_the_release(label: str, fails_at_s: float | None, curves: tuple[Curve, ...]) -> Plot:
    plot = Plot(say("Time from the release (s)"), label, curves, say("The model holds to the end."))
    if fails_at_s is None:
        return plot
    summary = say("The model holds for {seconds:.2f} s (shaded).", seconds=fails_at_s)
    return replace(plot, summary=summary, selection=(0, fails_at_s))


def measured_curves(comparison: Comparison, shown: PairSamples, link: int) -> tuple[Curve, ...]:
    time_s, angle_deg = with_gaps(shown.time_s, shown.angles_rad[link] / DEGREE)
    if (deviation_rad := comparison.repeats.deviation_rad) is None:
        return (Curve(say("Measured"), time_s, angle_deg, "ink"),)
    _, spread_deg = with_gaps(shown.time_s, deviation_rad[link, : len(shown)] / DEGREE)
    band = Curve(say("Standard deviation"), time_s, angle_deg, "purple", "band").with_error_bars(spread_deg)
    return band, Curve(say("Mean of the trials"), time_s, angle_deg, "ink")


def _modelled(comparison: Comparison, shown: PairSamples, model: Prediction, link: int) -> Curve:
    label, colour = named_models(comparison)[model]
    return Curve(label, *with_gaps(shown.time_s, model.states[link, : len(shown)] / DEGREE), colour)
