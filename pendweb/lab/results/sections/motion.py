"""The motion as a path through angle and speed, and the energy that it trades and loses."""

import numpy as np

from pendweb.formats.figures import Curve, Plot
from pendweb.lab.language import say
from pendweb.lab.results.plots import Scale
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.view import Part, Text, View
from pendweb.records import Floats

# With fewer frames a swing, a line through them looks like a polygon, not a loop.
FEWEST_CORNERS = 15


def motion_view(run: MeasuredRun) -> View:
    swing, scale = run.swing, Scale.of(run.has_angles)
    time_s, angle_rad = swing.time_s[swing.used], swing.angle_rad[swing.used]
    # Differences of the angle itself would cut its corners and read slow; those of the residual do not.
    velocity_rad_s = swing.fitted_rad_s[swing.used] + np.gradient(swing.residual_rad[swing.used], time_s)
    curves = [Curve(say("Measured"), angle_rad * scale.factor, velocity_rad_s * scale.factor, style="points")]
    if swing.health.frame_rate_hz * swing.period_s.value >= FEWEST_CORNERS:
        fitted = Curve(say("Full fit"), swing.fitted_rad * scale.factor, swing.fitted_rad_s * scale.factor, "sky")
        curves.insert(0, fitted)
    portrait = Plot(
        scale.label,
        say("Angular velocity (°/s)") if run.has_angles else say("Its change each second"),
        tuple(curves),
        say("The phase portrait: each swing is one loop, and friction winds the loops inward."),
    )
    view: dict[str, Part] = {
        "motion-meaning": Text(say("The bob trades height for speed and back, while friction drains their sum.")),
        "portrait-plot": portrait,
    }
    if swing.small_angle_period_s:
        view["energy-plot"] = _energy_plot(run, time_s, angle_rad, velocity_rad_s, swing.small_angle_period_s.value)
    return view


def _energy_plot(run: MeasuredRun, time_s: Floats, angle_rad: Floats, velocity_rad_s: Floats, period_s: float) -> Plot:
    def energies(angle_rad: Floats, velocity_rad_s: Floats) -> tuple[Floats, Floats]:
        """In units of weight times the distance to the centre of mass, which holds for any shape."""
        return (velocity_rad_s * period_s / (2 * np.pi)) ** 2 / 2, 2 * np.sin(angle_rad / 2) ** 2

    fitted = np.add(*energies(run.swing.fitted_rad[run.swing.used], run.swing.fitted_rad_s[run.swing.used]))
    kinetic, potential = (100 * energy / fitted[0] for energy in energies(angle_rad, velocity_rad_s))
    curves = (
        Curve(say("Kinetic"), time_s, kinetic, "orange"),
        Curve(say("Potential"), time_s, potential, "sky"),
        Curve(say("Total"), time_s, kinetic + potential, "ink"),
    )
    summary = say("By the end, {percent:.0f} % of the energy is left.", percent=float(100 * fitted[-1] / fitted[0]))
    return Plot(say("Time (s)"), say("Energy (% of the start)"), curves, summary)
