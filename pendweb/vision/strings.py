"""The direction of the string, or of a rod, in a few frames.

Two frames from opposite ends of the swing are subtracted. The room cancels, and the string is left as a ridge that
leads away from the bob in each. Summing along rays from the bob brings out a thread that no single pixel shows.
"""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pendweb.records import Complexes, Floats, StringSighting
from pendweb.vision.follow import Lock
from pendweb.vision.frames import Plane, StabilisedFrame, blurred, quantile

# The pause between looks starts at this share of a period and doubles, so that a long run costs hardly more.
FIRST_PAUSE_PERIODS = 0.3
MOST_SIGHTINGS = 100
# A ridge is the mean over the first width less that over the second. It answers to a thread and to a rope alike.
RIDGE_PX, SURROUND_PX = 3, 11
# In grey levels. Compression repeats a still wall exactly, which is no proof that there is no noise.
LEAST_NOISE = 0.1
# A camera that is not quite still leaves about this share of the room's own ridges in the difference.
LEFT_OF_ROOM = 0.5
# No pixel counts for more than so many deviations, so that a long faint line beats a short bright one.
MOST_DEVIATIONS = 3.0
# From the line to the other end of the swing. The pivot is within a right angle of it, or a little more in perspective.
RAY_TURNS = np.exp(1j * np.radians(np.arange(-105, 105, 0.5)))
CLEAR_DEVIATIONS = 9.0
# The string is measured in pieces, whose scatter about a line gives its uncertainty.
PIECES = 8
STRIP_STEP_PX = 0.5
# However straight the pieces lie, the ends of a line are placed no better than this.
LEAST_UNCERTAINTY_PX = 0.15


class StringWatch:
    """Looks for the string of each bob in turn, often at first and then ever more seldom."""

    def __init__(self) -> None:
        self.sightings: list[StringSighting] = []
        self._bob: Lock | None = None
        self._next_look_s, self._pause_periods = -math.inf, FIRST_PAUSE_PERIODS
        self._looked_at: set[int] = set()

    def watch(self, bob: Lock, frames: Sequence[StabilisedFrame], places: Complexes, *, is_last: bool = False) -> None:
        """A look, if one is due, at both ends of the latest swing, where the string is sharpest."""
        if bob is not self._bob:
            self._bob, self._next_look_s, self._pause_periods = bob, -math.inf, FIRST_PAUSE_PERIODS
        now_s, period_s = frames[-1].time_s, bob.oscillation.period_s
        if now_s < self._next_look_s and not is_last:
            return
        self._next_look_s = now_s + self._pause_periods * period_s
        self._pause_periods *= 2
        recent = (frame for frame in frames if frame.time_s > now_s - period_s and frame.number not in self._looked_at)
        fresh = {frame: place for frame in recent if cmath.isfinite(place := complex(places[frame.number]))}
        if not fresh:
            return
        one = max(fresh, key=lambda frame: abs(fresh[frame] - bob.oscillation.centre))
        other = max(fresh, key=lambda frame: abs(fresh[frame] - fresh[one]))
        self._looked_at |= {one.number, other.number}
        greys = [frame.stabilised().mean(axis=0) for frame in (one, other)]
        found = strings_in(greys, [fresh[one], fresh[other]], bob.follower.appearance.radius_px)
        self.sightings = [*self.sightings, *found][-MOST_SIGHTINGS:]


def strings_in(greys: Sequence[Plane], places: Sequence[complex], radius_px: float) -> list[StringSighting]:
    """Those that show in two pictures, given the bob's place in each."""
    if abs(places[0] - places[1]) < SURROUND_PX:
        return []
    ridges = [blurred(grey, RIDGE_PX) - blurred(grey, SURROUND_PX) for grey in greys]
    difference = ridges[0] - ridges[1]
    noise = max(quantile(np.abs(difference[::4, ::4]), 0.68), LEAST_NOISE)
    lines = []
    for place, other_place, room in zip(places, places[::-1], ridges[::-1], strict=True):
        deviations = np.asarray(difference / (noise + LEFT_OF_ROOM * blurred(np.abs(room), RIDGE_PX)), np.float32)
        ray = _clearest_ray(deviations, place, other_place, radius_px)
        if ray and (line := _line_along(ray, difference, place, radius_px)):
            lines.append(line)
    return lines


class _Ray(NamedTuple):
    heading: complex
    start_px: float
    end_px: float
    sign: float  # of its ridge


def _clearest_ray(deviations: Plane, place: complex, other_place: complex, radius_px: float) -> _Ray | None:
    """Of all directions and lengths, the one whose sum stands out most from chance."""
    rows, columns = deviations.shape
    # Beyond the edge there is nothing, and the bob's own outline makes ridges too.
    bordered = np.zeros((rows + 2, columns + 2), np.float32)
    np.clip(deviations, -MOST_DEVIATIONS, MOST_DEVIATIONS, out=bordered[1:-1, 1:-1])
    distances = np.arange(radius_px + SURROUND_PX / 2, max(rows, columns), RIDGE_PX, dtype=np.float32)
    if len(distances) < PIECES:
        return None
    headings = (RAY_TURNS * cmath.exp(1j * cmath.phase(other_place - place))).astype(np.complex64)
    x = (headings.real[:, None] * distances + (place.real + 1.5)).clip(0, columns + 1).astype(np.intp)
    y = (headings.imag[:, None] * distances + (place.imag + 1.5)).clip(0, rows + 1).astype(np.intp)
    sums = bordered.take(y * (columns + 2) + x).cumsum(axis=1) / np.sqrt(np.arange(1, len(distances) + 1))
    ray, end = divmod(int(np.argmax(np.abs(sums))), len(distances))
    if abs(sums[ray, end]) < CLEAR_DEVIATIONS:
        return None
    return _Ray(complex(headings[ray]), float(distances[0]), float(distances[end]), math.copysign(1, sums[ray, end]))


def _line_along(ray: _Ray, difference: Plane, place: complex, radius_px: float) -> StringSighting | None:
    """A line through the ridge's crest in each piece of the ray. It need not pass through the bob's very centre."""
    length_px = ray.end_px - ray.start_px
    along = np.linspace(ray.start_px, ray.end_px, PIECES * math.ceil(length_px / PIECES / 2)).reshape(PIECES, -1)
    middles = along.mean(axis=1)
    crest, reach_px = np.zeros(2), RIDGE_PX + radius_px / 4
    # The first round finds the ridge beside the ray, and the second looks straight along it.
    for _ in range(2):
        across = np.arange(-reach_px, reach_px + STRIP_STEP_PX, STRIP_STEP_PX)
        strip = along[..., None] + 1j * (np.polyval(crest, along)[..., None] + across)
        profiles = ray.sign * _between_pixels(difference, place + ray.heading * strip).mean(axis=1)
        peaks = across[np.argmax(profiles, axis=1)]
        tops = np.maximum(profiles - profiles.max(axis=1, keepdims=True) / 2, 0)
        tops *= np.abs(across - peaks[:, None]) <= RIDGE_PX
        offsets = np.polyval(crest, middles) + tops @ across / (tops.sum(axis=1) + 1e-9)
        crest, reach_px = _median_line(middles, offsets), RIDGE_PX
    misses = np.abs(offsets - np.polyval(crest, middles))
    scatter_px = max(2 * quantile(misses, 0.5), LEAST_UNCERTAINTY_PX)
    if scatter_px > RIDGE_PX / 2:
        return None
    near = misses < 3 * scatter_px
    slope = float(np.polyfit(middles[near], offsets[near], 1)[0])
    uncertainty_rad = scatter_px / float(np.std(middles[near]) * math.sqrt(near.sum()))
    return StringSighting(place.real, place.imag, cmath.phase(ray.heading) + math.atan(slope), uncertainty_rad)


def _median_line(x: Floats, y: Floats) -> Floats:
    """Theil and Sen's slope and intercept, which a few stray points do not move."""
    first, second = np.triu_indices(len(x), 1)
    slope = quantile((y[second] - y[first]) / (x[second] - x[first]), 0.5)
    return np.array([slope, quantile(y - slope * x, 0.5)])


def _between_pixels(plane: Plane, places: Complexes) -> Floats:
    """Bilinear interpolation. Beyond the picture, its edge goes on."""
    x, y = places.real.clip(0, plane.shape[1] - 1.001), places.imag.clip(0, plane.shape[0] - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    upper, lower = (
        plane[at, column] + (x - column) * (plane[at, column + 1] - plane[at, column]) for at in (row, row + 1)
    )
    return np.asarray(upper + (y - row) * (lower - upper))
