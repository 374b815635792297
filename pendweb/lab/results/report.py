"""The lab report of one run."""

import math

import numpy as np

from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Disc, Drawing, Line, Plot, Table
from pendweb.formats.report import Block, Report, Section, Warnings, in_pairs
from pendweb.lab.results.headline import labelled_readouts, speed_notes, theory
from pendweb.lab.results.plots import angle_plot, cycle_plot
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.results.sections import TOPICS
from pendweb.lab.view import Text, View
from pendweb.records import Track
from pendweb.words import explain
from pendweb.words.language import measured, number, phrase, say

DRAWN_POSITIONS = 400
# A pivot further away than this many widths of the swing would shrink the track to a speck.
FURTHEST_DRAWN_PIVOT = 8
EQUATION_FITTED = phrase(
    "The equation θ″ = −ω₀² sin θ − friction was fitted to every point of the stretch, allowing for dry friction, "
    "viscous friction and air drag. The small-angle period is 2π/ω₀. The period is the mean over the stretch."
)
SIGNAL_FITTED = phrase(
    "The recording holds no angle, so a damped oscillation was fitted to it and no amplitude is given."
)


def run_report(run: MeasuredRun, notes: str = "") -> Report:
    sections = (
        Section(say("Results"), (*result_blocks(run), notes)),
        Section(say("Set-up"), in_pairs((_setup_table(run.setup), *_track_drawings(run)))),
        Section(say("The swing"), (angle_plot(run), cycle_plot(run.swing.cycles))),
        *(Section(say(topic.title), in_pairs(view_blocks(topic.view(run)))) for topic in TOPICS.values()),
        Section(say("Method"), _method(run)),
    )
    return Report(say("Pendulum report"), run.name, sections)


def result_blocks(run: MeasuredRun) -> tuple[Block, ...]:
    warnings = Warnings(tuple(map(explain, run.cautions)))
    return labelled_readouts(run), theory(run.setup, run.best_period_s).text, *speed_notes(run.setup), warnings


def view_blocks(view: View) -> tuple[Block, ...]:
    shown = (part for part in view.values() if isinstance(part, Text | Table | Plot))
    return tuple(part.text if isinstance(part, Text) else part for part in shown)


def _setup_table(setup: Setup) -> Table:
    def typed(si_value: float | None, units_per_si: float, unit: str) -> str:
        return "" if si_value is None else number(si_value * units_per_si, ".6g") + unit

    rows = [
        (say("Shape"), say("Uniform rod") if setup.shape == "rod" else say("Ball on a string")),
        (say("Length"), measured(setup.length.scaled(100), "cm") if setup.length else say("not given")),
        (say("Diameter of the ball"), typed(setup.bob_diameter_m, 1000, " mm") if setup.shape == "ball" else ""),
        (say("Mass of the bob"), typed(setup.bob_mass_kg, 1000, " g")),
        (say("Mass of the string"), typed(setup.string_mass_kg, 1000, " g") if setup.shape == "ball" else ""),
        (say("Latitude"), typed(setup.latitude_rad, math.degrees(1), "°")),
        (say("Height above sea level"), typed(setup.height_m, 1, " m")),
    ]
    return Table(("", ""), tuple((label, value) for label, value in rows if value))


def _track_drawings(run: MeasuredRun) -> tuple[Drawing, ...]:
    """The bob's positions on the fitted arc, under the pivot. A table of angles has no such picture."""
    track, arc, used = run.recording, run.swing.arc, run.swing.used
    if not isinstance(track, Track) or arc is None:
        return ()
    spots = np.column_stack([track.x_px[used], track.y_px[used]])
    spots = spots[:: math.ceil(len(spots) / DRAWN_POSITIONS)]
    path = np.column_stack([arc.x_px, arc.y_px])
    if arc.radius_px < FURTHEST_DRAWN_PIVOT * np.ptp(spots, axis=0).max():
        path = np.vstack([arc.pivot_px, path, arc.pivot_px])
    everything = np.vstack([spots, path])
    extent = np.ptp(everything, axis=0)
    margin = float(extent.max()) / 20
    corner = everything.min(axis=0) - margin
    shapes: tuple[Line | Disc, ...] = (
        Line(tuple((x, y) for x, y in (path - corner).tolist()), "orange", screen_width_px=1),
        *(Disc((x, y), margin / 12, "blue", opacity=0.4) for x, y in (spots - corner).tolist()),
    )
    width, height = (extent + 2 * margin).tolist()
    return (Drawing(width, height, shapes, say("Where the bob was seen, and the fitted arc.")),)


def _method(run: MeasuredRun) -> tuple[str, ...]:
    steps = []
    if run.swing.health.clock != "table":
        steps.append(say("The bob was followed through the frames of a video, each at its own timestamp."))
    if run.swing.arc:
        steps.append(say("An arc was fitted to the bob's positions, which turns each of them into an angle."))
    elif run.has_angles:
        steps.append(say("The angles were read from a table."))
    fit = say(EQUATION_FITTED if run.has_angles else SIGNAL_FITTED)
    uncertainties = say("Uncertainties are one standard deviation, and allow for errors that last over several frames.")
    return " ".join(steps), fit, uncertainties, say("Measured with pendweb.")
