"""The motion as a path through angle and speed, and the energy that it trades and loses."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.swing import Swing
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.plots import Scale
from pendweb.formats.figures import Curve, Plot
from pendweb.formats.report import Block
from pendweb.records import Floats
from pendweb.words.language import say

# Few enough for the trade between the two energies to show.
SHOWN_SWINGS = 2
# Between the neighbouring samples of a fast sensor, a difference would be mostly noise.
LEAST_DIFFERENCE_PERIODS = 1 / 40


def motion_blocks(run: FittedRun) -> tuple[Block, ...]:
    velocity_rad_s = _measured_velocity_rad_s(run.swing)
    meaning = say("The bob trades height for speed and back, while friction drains their sum.")
    if not run.is_pendulum:
        meaning = say("The mass trades the spring's energy for speed and back, while friction drains their sum.")
    energies = _energy_plots(run, velocity_rad_s) if run.has_angles or not run.is_pendulum else ()
    return Hint(meaning), _portrait(run, velocity_rad_s), *energies


def _measured_velocity_rad_s(swing: Swing) -> Floats:
    """Differences of the angle itself would cut its corners and read slow; those of the residual do not."""
    time_s, residual_rad = swing.time_s[swing.used], swing.residual_rad[swing.used]
    reach_s = max(1 / swing.health.frame_rate_hz, LEAST_DIFFERENCE_PERIODS * swing.period_s.value)
    later_rad, earlier_rad = (np.interp(time_s + shift_s, time_s, residual_rad) for shift_s in (reach_s, -reach_s))
    return swing.fitted_rad_s[swing.used] + (later_rad - earlier_rad) / (2 * reach_s)


def _portrait(run: FittedRun, velocity_rad_s: Floats) -> Plot:
    """A line through all the swings would fill the picture, so only the first and the last get one."""
    swing, scale = run.swing, Scale.of(run)
    time_s, x, y = swing.time_s[swing.used], swing.angle_rad[swing.used] * scale.factor, velocity_rad_s * scale.factor
    loop_s = swing.period_s.value + 1 / swing.health.frame_rate_hz
    first, last = time_s <= time_s[0] + loop_s, time_s >= time_s[-1] - loop_s
    curves = (
        Curve(say("Each frame"), x, y, "sky", "points"),
        Curve(say("First swing"), x[first], y[first]),
        Curve(say("Last swing"), x[last], y[last], "orange"),
    )
    return Plot(
        scale.label,
        say("Angular velocity (°/s)") if run.curves_are_angles else say("Change per second"),
        curves,
        say("The phase portrait: each swing is one loop, and friction winds the loops inward."),
    )


def _energy_plots(run: FittedRun, velocity_rad_s: Floats) -> tuple[Plot, Plot]:
    swing, used = run.swing, run.swing.used
    time_s, omega_rad_s = swing.time_s[used], math.tau / run.best_period_s.value

    def energies(angle_rad: Floats, velocity_rad_s: Floats) -> Floats:
        """Kinetic and potential, over weight times the distance to the centre of mass, which holds for any shape."""
        potential = 2 * np.sin(angle_rad / 2) ** 2 if run.is_pendulum else angle_rad**2 / 2
        return np.stack([(velocity_rad_s / omega_rad_s) ** 2 / 2, potential])

    fitted = energies(swing.fitted_rad[used], swing.fitted_rad_s[used]).sum(axis=0)
    kinetic, potential = 100 * energies(swing.angle_rad[used], velocity_rad_s) / fitted[0]
    total = Curve(say("Total"), time_s, kinetic + potential, "ink")
    parts = Curve(say("Kinetic"), time_s, kinetic, "orange"), Curve(say("Potential"), time_s, potential), total
    drain = replace(total, colour="grey"), Curve(say("Full fit"), time_s, 100 * fitted / fitted[0])
    axes = say("Time (s)"), say("Energy (% of the start)")
    first_s = float(time_s[0]), min(float(time_s[-1]), float(time_s[0]) + SHOWN_SWINGS * swing.period_s.value)
    trade = say("Over the first swings: kinetic and potential energy take turns, twice in each swing.")
    left = say("By the end, {percent:.0f} % of the energy is left.", percent=float(100 * fitted[-1] / fitted[0]))
    return Plot(*axes, parts, trade, x_range=first_s), Plot(*axes, drain, left)
