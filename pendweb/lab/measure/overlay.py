"""The bob, its trail and its arc, as drawn on the picture."""

import math
from collections.abc import Sequence

import numpy as np

from pendweb.analysis.swing import Arc
from pendweb.formats.figures import Disc, Line, Point
from pendweb.records import Track

TRAIL_S = 0.5
# The ring stands clear of the bob, so that the student can see what is inside it.
RING_RADII = 1.35
Shapes = tuple[Line | Disc, ...]


def arc_shapes(arc: Arc | None, shift_px: Point) -> Shapes:
    if arc is None:
        return ()
    points = zip((arc.x_px + shift_px[0]).tolist(), (arc.y_px + shift_px[1]).tolist(), strict=True)
    return (Line(tuple(points), "sky", dashed=True),)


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
    return arc_shapes(arc, (dx, dy)) + bob_shapes(trail, track.bob_radius_px or 0)


def camera_shift(track: Track, row: int) -> Point:
    if track.camera_shift_px is None or not len(track.time_s):
        return 0, 0
    return float(track.camera_shift_px[row, 0]), float(track.camera_shift_px[row, 1])
