"""The angle against time and the period of each cycle, for a growing run and for a finished one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.swing import Cycles, Estimate, smoothed
from pendweb.formats.figures import Curve, Plot
from pendweb.lab.results.run import MeasuredRun
from pendweb.records import Floats
from pendweb.words.language import say

# Enough of the past to see the decay, and little enough for each swing to show on a phone.
LIVE_WINDOW_S = 15


@dataclass(frozen=True)
class Scale:
    """Angles are shown in degrees, and any other signal in whatever unit it came in."""

    factor: float
    unit: str
    label: str
    amplitude_label: str
    residual_label: str

    @classmethod
    def of(cls, run: MeasuredRun) -> "Scale":
        if run.curves_are_angles:
            return cls(math.degrees(1), "°", say("Angle (°)"), say("Amplitude (°)"), say("Residual (°)"))
        return cls(1, "", say("Signal (file's unit)"), say("Amplitude (file's unit)"), say("Residual (file's unit)"))


def live_angle_plot(estimate: Estimate, smooth: bool) -> Plot:
    end_s = max(float(estimate.time_s[-1]), float(estimate.time_s[0]) + LIVE_WINDOW_S)
    recent = estimate.time_s >= end_s - LIVE_WINDOW_S
    curve = _angle_curve(estimate.time_s[recent], estimate.angle_rad[recent], math.degrees(1), smooth)
    summary = say("The angle over the last {seconds} seconds.", seconds=LIVE_WINDOW_S)
    return Plot(say("Time (s)"), say("Angle (°)"), (curve,), summary, x_range=(end_s - LIVE_WINDOW_S, end_s))


def angle_plot(run: MeasuredRun, smooth: bool = False) -> Plot:
    swing, scale = run.swing, Scale.of(run)
    summary = say(
        "The shaded stretch is measured: {swings:.0f} swings, from {start:.1f} to {end:.1f} s.",
        start=swing.start_s,
        end=swing.end_s,
        swings=(swing.end_s - swing.start_s) / swing.period_s.value,
    )
    curve = _angle_curve(swing.time_s, swing.angle_rad, scale.factor, smooth)
    return Plot(say("Time (s)"), scale.label, (curve,), summary, selection=(swing.start_s, swing.end_s))


def cycle_plot(cycles: Cycles) -> Plot:
    if len(cycles.period_s):
        summary = say(
            "The period of each cycle, between {least:.4f} and {most:.4f} s.",
            least=float(cycles.period_s.min()),
            most=float(cycles.period_s.max()),
        )
    else:
        summary = say("No full cycle yet.")
    return Plot(say("Time (s)"), say("Period (s)"), (cycle_points(cycles, cycles.time_s),), summary)


def cycle_points(cycles: Cycles, x: Floats) -> Curve:
    points = Curve(say("Each cycle"), x, cycles.period_s, style="points")
    return replace(points, low=points.y - cycles.period_uncertainty_s, high=points.y + cycles.period_uncertainty_s)


def _angle_curve(time_s: Floats, values: Floats, factor: float, smooth: bool) -> Curve:
    drawn = smoothed(time_s, values) if smooth else values
    return Curve(say("Measured"), time_s, np.multiply(drawn, factor))
