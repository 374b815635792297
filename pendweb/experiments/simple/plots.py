"""The figures of a simple pendulum: its angle, each cycle's period, and the bob on the picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.swing import Arc, Cycles, Estimate
from pendweb.analysis.swing.samples import found_in
from pendweb.experiments.experiment import LIVE_WINDOW_S, RING_RADII, TRAIL_S
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.formats.figures import Curve, Disc, Drawing, Line, Plot, Point, Shapes
from pendweb.records import Floats, Mask, Signal, Track
from pendweb.words.language import say

PIVOT_SHARE = 0.015
DRAWN_POSITIONS = 400
# A pivot further away than this many widths of the swing would shrink the track to a speck.
FURTHEST_DRAWN_PIVOT = 8


@dataclass(frozen=True)
class Scale:
    """Angles are shown in degrees, a straight path in pixels, and any other signal in whatever unit it came in."""

    factor: float
    unit: str
    label: str
    amplitude_label: str
    residual_label: str

    @classmethod
    def of(cls, run: FittedRun) -> "Scale":
        if run.curves_are_angles:
            return cls.of_angles()
        if run.swing.health.clock not in ("table", "sensor"):
            return cls.of_pixels()
        return cls(1, "", say("Signal (file's unit)"), say("Amplitude (file's unit)"), say("Residual (file's unit)"))

    @classmethod
    def of_angles(cls) -> "Scale":
        return cls(math.degrees(1), "°", say("Angle (°)"), say("Amplitude (°)"), say("Residual (°)"))

    @classmethod
    def of_pixels(cls) -> "Scale":
        return cls(1, "", say("Displacement (pixels)"), say("Amplitude (pixels)"), say("Residual (pixels)"))


def live_plot(estimate: Estimate, scale: Scale) -> Plot:
    end_s = max(float(estimate.time_s[-1]), float(estimate.time_s[0]) + LIVE_WINDOW_S)
    recent = estimate.time_s >= end_s - LIVE_WINDOW_S
    curve = Curve(say("Measured"), estimate.time_s[recent], estimate.angle_rad[recent] * scale.factor)
    summary = say("The motion over the last {seconds} seconds.", seconds=LIVE_WINDOW_S)
    return Plot(say("Time (s)"), scale.label, (curve,), summary, x_range=(end_s - LIVE_WINDOW_S, end_s))


def angle_plot(run: FittedRun) -> Plot:
    swing, scale = run.swing, Scale.of(run)
    summary = say(
        "The shaded stretch is measured: {swings:.0f} swings, from {start:.1f} to {end:.1f} s.",
        start=swing.start_s,
        end=swing.end_s,
        swings=(swing.end_s - swing.start_s) / swing.period_s.value,
    )
    curve = Curve(say("Measured"), swing.time_s, swing.angle_rad * scale.factor)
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
    return Curve(say("Each cycle"), x, cycles.period_s, style="points").with_error_bars(cycles.period_uncertainty_s)


def recorded_plot(recording: Track | Signal) -> Plot:
    """For a recording that gives no result, so that its owner can see why and choose a stretch."""
    if isinstance(recording, Track):
        width, height = np.ptp(found.values, axis=1) if len(found := found_in(recording)) else (0, 0)
        label = say("Position from the top") if height > width else say("Position from the left")
        values = recording.y_px if height > width else recording.x_px
    elif recording.kind == "passages":
        return passage_plot(recording.time_s, recording.values)
    elif recording.kind == "angle":
        label, values = say("Angle (°)"), np.degrees(recording.values)
    else:
        label, values = say("Signal (file's unit)"), recording.values
    curve = Curve(say("Measured"), recording.time_s, values)
    return Plot(say("Time (s)"), label, (curve,), say("The motion as it was recorded."))


def passage_plot(time_s: Floats, swings: Floats) -> Plot:
    curve = Curve(say("Measured"), time_s, swings, style="points")
    return Plot(say("Time (s)"), say("Swings"), (curve,), say("The count of swings at each time."))


def arc_shapes(arc: Arc | None, shift_px: Point) -> Shapes:
    if arc is None:
        return ()
    points = zip((arc.x_px + shift_px[0]).tolist(), (arc.y_px + shift_px[1]).tolist(), strict=True)
    return (Line(tuple(points), "sky", dashed=True),)


def string_shapes(arc: Arc | None, shift_px: Point, bob_px: Point) -> Shapes:
    """Only a string that was seen, or whose pivot was marked: the bend of the arc alone places it too roughly."""
    if arc is None or arc.pivot_from == "arc":
        return ()
    pivot_px = arc.pivot_px[0] + shift_px[0], arc.pivot_px[1] + shift_px[1]
    return Line((pivot_px, bob_px), "sky", 1.5, opacity=0.8), Disc(pivot_px, PIVOT_SHARE * arc.radius_px, "sky", False)


def bob_shapes(trail_px: Sequence[Point], radius_px: float) -> Shapes:
    """The trail ends at the bob."""
    if not trail_px:
        return ()
    return Line(tuple(trail_px), "orange", 3, opacity=0.8), Disc(trail_px[-1], RING_RADII * radius_px, "orange", False)


def moment_shapes(track: Track, arc: Arc | None, time_s: float) -> Shapes:
    """A moment of a finished track. Where the bob was not found, none is drawn."""
    now = int(np.argmin(np.abs(track.time_s - time_s)))
    dx, dy = camera_shift(track, now)
    if math.isnan(track.x_px[now]):
        return arc_shapes(arc, (dx, dy))
    recent = slice(int(np.searchsorted(track.time_s, time_s - TRAIL_S)), now + 1)
    places = zip(track.x_px[recent].tolist(), track.y_px[recent].tolist(), strict=True)
    trail = [(x + dx, y + dy) for x, y in places if not math.isnan(x)]
    return (
        arc_shapes(arc, (dx, dy))
        + string_shapes(arc, (dx, dy), trail[-1])
        + bob_shapes(trail, track.bob_radius_px or 0)
    )


def trail_shapes(track: Track, used: Mask, time_s: float) -> Shapes:
    """Where the bob was seen, on the frame of that time."""
    shift_px = camera_shift(track, int(np.argmin(np.abs(track.time_s - time_s))))
    spots = _drawn_spots(track, used) + shift_px
    return tuple(Disc((x, y), (track.bob_radius_px or 8) / 5, "orange", opacity=0.5) for x, y in spots.tolist())


def _drawn_spots(track: Track, used: Mask) -> Floats:
    spots = np.column_stack([track.x_px[used], track.y_px[used]])
    return spots[:: math.ceil(len(spots) / DRAWN_POSITIONS)]


def camera_shift(track: Track, row: int) -> Point:
    if track.camera_shift_px is None or not len(track.time_s):
        return 0, 0
    return float(track.camera_shift_px[row, 0]), float(track.camera_shift_px[row, 1])


def track_drawing(track: Track, arc: Arc, used: Mask) -> Drawing:
    """The bob's positions on the fitted arc, under the pivot."""
    spots = _drawn_spots(track, used)
    path = np.column_stack([arc.x_px, arc.y_px])
    if arc.radius_px < FURTHEST_DRAWN_PIVOT * np.ptp(spots, axis=0).max():
        path = np.vstack([arc.pivot_px, path, arc.pivot_px])
    everything = np.vstack([spots, path])
    extent = np.ptp(everything, axis=0)
    margin = float(extent.max()) / 20
    corner = everything.min(axis=0) - margin
    shapes: Shapes = (
        Line(tuple((x, y) for x, y in (path - corner).tolist()), "orange", screen_width_px=1),
        *(Disc((x, y), margin / 12, "blue", opacity=0.4) for x, y in (spots - corner).tolist()),
    )
    width, height = (extent + 2 * margin).tolist()
    return Drawing(width, height, shapes, say("Where the bob was seen, and the fitted arc."))
