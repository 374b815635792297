"""Where the pendulum hangs from: as the user marked it, or where the lines of its string meet."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.results import PivotSource
from pendweb.analysis.swing.samples import SwingSamples
from pendweb.records import Complexes, Floats, Track

# A finger places a mark to about this share of the picture's long side.
MARK_SHARE = 0.004
# Two lines always meet. It takes more to show that they are a string, and not the edge of an arm or a shadow.
LEAST_LINES = 4
LEAST_AGREEING_SHARE = 0.6
# A string bows and a bob wobbles, so a line may miss the pivot by this much and still be the string.
AGREEING_RAD = math.radians(2.5)
# Lines that meet more vaguely than this share of their length are as good as parallel.
VAGUEST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Pivot:
    place_px: complex
    covariance_px2: Floats
    source: PivotSource


def pivot_of(track: Track, samples: SwingSamples, drift_px: Floats | None = None) -> Pivot | None:
    """For the swing that these points belong to. `drift_px` says how far the whole picture has moved at each."""
    if track.marked_pivot_px:
        side_px = max(track.frame_size_px or np.ptp(samples.values, axis=1))
        return Pivot(complex(*track.marked_pivot_px), (MARK_SHARE * side_px) ** 2 * np.eye(2), "mark")
    path = samples.values[0] + 1j * samples.values[1]
    lines = []
    for seen in track.string_sightings:
        place = complex(seen.x_px, seen.y_px)
        nearest = int(np.argmin(np.abs(path - place)))
        if abs(path[nearest] - place) <= (track.bob_radius_px or 0):
            drift = 0 if drift_px is None else complex(*drift_px[:, nearest])
            lines.append((place - drift, seen.direction_rad, seen.uncertainty_rad))
    if len(lines) < LEAST_LINES:
        return None
    places, directions_rad, uncertainties_rad = (np.array(column) for column in zip(*lines, strict=True))
    return _where_lines_meet(places, np.exp(1j * directions_rad), uncertainties_rad)


def _where_lines_meet(places: Complexes, headings: Complexes, uncertainties_rad: Floats) -> Pivot | None:
    """The crossing of two that most others agree with, refined by least squares on those."""
    one, other = np.triu_indices(len(places), 1)
    sines = (headings[one] / headings[other]).imag
    distances = ((places[other] - places[one]) / headings[other]).imag / np.where(sines, sines, 1)
    crossings = places[one] + distances * headings[one]
    misses = np.abs(np.sin(np.angle((crossings[:, None] - places) / headings)))
    best = int(np.argmin(np.minimum(misses, AGREEING_RAD).sum(axis=1)))
    agrees = misses[best] < AGREEING_RAD
    if agrees.sum() < max(LEAST_LINES, LEAST_AGREEING_SHARE * len(places)):
        return None
    length_px = float(np.mean(np.abs(crossings[best] - places[agrees])))
    normals = 1j * headings[agrees]
    design = np.column_stack([normals.real, normals.imag])
    fit = fit_linear(design, (places[agrees] / normals).real, uncertainties_rad[agrees] * (length_px or 1))
    # The lines at one end of the swing cross the same background and err alike, so they count as one.
    covariance = fit.unit_covariance() * max(1, fit.scatter**2) * agrees.sum() / 2
    if not 0 < np.trace(covariance) < (VAGUEST_SHARE * length_px) ** 2:
        return None
    return Pivot(complex(*fit.parameters), covariance, "string")
