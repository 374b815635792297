"""A double pendulum's measured motion over that of its models. The time until a model fails is shaded."""

import numpy as np

from pendweb.analysis.pairs.comparison import STRAY_RAD, Comparison, Prediction
from pendweb.analysis.pairs.samples import wrapped
from pendweb.dynamics.double import joint_positions
from pendweb.formats.figures import Colour, Curve, Plot
from pendweb.lab.bands import band_curves
from pendweb.lab.double_form import CENTIMETRE, DEGREE
from pendweb.lab.language import say
from pendweb.lab.pair_results.run import broken
from pendweb.records import Floats

FITTED: Colour = "green"
FRICTIONLESS: Colour = "orange"
# Below this a deviation is noise, which a logarithmic axis would give most of its height to.
LEAST_DRAWN_DEVIATION_DEG = 0.03


def comparison_plots(comparison: Comparison) -> dict[str, Plot]:
    """Over the band of the user's model. Without one, the fitted model stands in, which knows no lengths."""
    rig, forecast, horizon_s = comparison.rig, comparison.forecast, comparison.horizon_s
    labels = {"upper-plot": say("Upper angle (°)"), "lower-plot": say("Lower angle (°)")}
    if rig is None or forecast is None:
        return {
            name: _plot(
                comparison,
                label,
                horizon_s,
                _model(comparison, comparison.fitted, link, FITTED),
                *_measured(comparison, link),
            )
            for link, (name, label) in enumerate(labels.items())
        }
    bands = (band_curves(forecast.time_s, band, 1 / DEGREE) for band in (forecast.angle1_rad, forecast.angle2_rad))
    plots = {
        name: _plot(comparison, label, horizon_s, *band, *_measured(comparison, link))
        for link, ((name, label), band) in enumerate(zip(labels.items(), bands, strict=True))
    }
    mean = comparison.repeats.mean.during(0, comparison.shown_until_s)
    angle1_rad, angle2_rad = mean.angles_rad
    _, tip = joint_positions(angle1_rad, angle2_rad, rig.pendulum.upper.length_m, rig.pendulum.lower.length_m)
    for name, label, band_m, seen_m in (
        ("tip-x-plot", say("Tip, to the right (cm)"), forecast.tip_x_m, tip.x),
        ("tip-y-plot", say("Tip, upwards (cm)"), forecast.tip_y_m, tip.y),
    ):
        seen = Curve(say("Measured"), *broken(mean.time_s, seen_m / CENTIMETRE), "ink")
        plots[name] = _plot(comparison, label, horizon_s, *band_curves(forecast.time_s, band_m, 1 / CENTIMETRE), seen)
    return plots


def friction_plots(comparison: Comparison) -> dict[str, Plot]:
    """The lower link, which shows a deviation first."""
    return {
        name: _plot(
            comparison,
            say("Lower angle (°)"),
            comparison.shown_until_s if model.strays_at_s is None else model.strays_at_s,
            _model(comparison, model, 1, colour),
            *_measured(comparison, 1),
        )
        for name, model, colour in (
            ("frictionless-plot", comparison.frictionless, FRICTIONLESS),
            ("fitted-plot", comparison.fitted, FITTED),
        )
    }


def deviation_plot(comparison: Comparison) -> Plot:
    mean = comparison.repeats.mean.during(0, comparison.shown_until_s)
    models: list[tuple[Prediction | None, Colour]] = [
        (comparison.frictionless, FRICTIONLESS),
        (comparison.fitted, FITTED),
        (comparison.of_rig, "blue"),
    ]
    curves = [Curve("10°", mean.time_s[[0, -1]], np.full(2, STRAY_RAD / DEGREE), "grey", "dashed")]
    for model, colour in models:
        if model:
            deviation_deg = np.abs(wrapped(model.states[:2, : len(mean)] - mean.angles_rad)).max(axis=0) / DEGREE
            drawn = broken(mean.time_s, np.maximum(deviation_deg, LEAST_DRAWN_DEVIATION_DEG))
            curves.append(Curve(_label(comparison, model), *drawn, colour))
    summary = say("The larger deviation of the two links. On this scale, chaos is a steady climb.")
    return Plot(say("Time from the release (s)"), say("Deviation (°)"), tuple(curves), summary, log_y=True)


def _plot(comparison: Comparison, label: str, holds_s: float, *curves: Curve) -> Plot:
    summary = say("The model holds in the shaded part, up to {seconds:.2f} s.", seconds=holds_s)
    x_range = (0, comparison.shown_until_s)
    return Plot(say("Time from the release (s)"), label, curves, summary, x_range, selection=(0, holds_s))


def _measured(comparison: Comparison, link: int) -> tuple[Curve, ...]:
    repeats = comparison.repeats
    mean = repeats.mean.during(0, comparison.shown_until_s)

    def drawn(angle_rad: Floats) -> tuple[Floats, Floats]:
        return broken(mean.time_s, angle_rad / DEGREE)

    time_s, angle_deg = drawn(mean.angles_rad[link])
    if repeats.deviation_rad is None:
        return (Curve(say("Measured"), time_s, angle_deg, "ink"),)
    _, spread_deg = drawn(repeats.deviation_rad[link, : len(mean)])
    band = Curve(
        say("Standard deviation"), time_s, angle_deg, "purple", "band", angle_deg - spread_deg, angle_deg + spread_deg
    )
    return band, Curve(say("Mean of the trials"), time_s, angle_deg, "ink")


def _model(comparison: Comparison, model: Prediction, link: int, colour: Colour) -> Curve:
    time_s = comparison.repeats.mean.during(0, comparison.shown_until_s).time_s
    return Curve(_label(comparison, model), *broken(time_s, model.states[link, : len(time_s)] / DEGREE), colour)


def _label(comparison: Comparison, model: Prediction) -> str:
    if model is comparison.of_rig:
        return say("Your model")
    return say("Fitted, with friction") if model is comparison.fitted else say("Fitted, no friction")
