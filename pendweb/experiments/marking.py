"""From a trace and the user's marks to a recording, for one bob or for the elbow and the tip of a double pendulum."""

import math
from dataclasses import replace

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.passages import counted_passages
from pendweb.records import AnglePair, Complexes, Marks, Recording, Refusal, Signal, Track
from pendweb.vision.marked import Trace

# A circle through the elbow's places gives the pivot once they stray from it by less than this share of its radius,
# and reach at least this far to each side of their middle.
MOST_STRAY_SHARE, LEAST_ARC_RAD = 0.05, 0.25
FEWEST_ELBOWS = 8
# For this share of a period to each side of a turn, the bob is within 0.5 % of its amplitude, and seems to stand still.
TURN_TIMING_PERIODS = 0.015


def trace_of(track: Track) -> Trace:
    """A track knows the camera's motion only where it has the bob."""
    assert track.frame_size_px
    places, trace = track.x_px + 1j * track.y_px, Trace.empty(track.time_s, 1, track.frame_size_px)
    if track.camera_shift_px is not None and (found := np.isfinite(places)).any():
        shift = np.interp(track.time_s, track.time_s[found], (track.camera_shift_px @ [1, 1j])[found])
        trace = replace(trace, shift=np.asarray(shift, np.complex128))
    return replace(trace, seen=(places + trace.shift)[None], radius_px=track.bob_radius_px)


def trace_of_joints(angles: AnglePair, joints: Complexes, size_px: tuple[int, int]) -> Trace | None:
    """From the pivot, the elbow and the tip in each frame. The pivot moves only with the camera."""
    if not (known := angles.is_known).any():
        return None
    pivots = np.interp(angles.time_s, angles.time_s[known], joints[0, known])
    seen, pivot = np.where(known, joints[1:], np.nan), complex(pivots[0])
    return replace(Trace.empty(angles.time_s, 2, size_px), seen=seen, shift=pivots - pivot, pivot=pivot)


def marked_recording(trace: Trace, marks: Marks, searched: Recording = ()) -> Recording:
    """The trace has its corrections. If it is what the search found, that recording's other findings are kept."""
    pivot = trace.stabilised_place(marks.pivot) if marks.pivot else trace.pivot
    if len(trace.seen) == 1:
        (places,), (seen,) = trace.stabilised, trace.seen
        shift = np.where(np.isfinite(places), seen - places, trace.shift)
        blank = Track(
            trace.time_s, places.real, places.imag, trace.size_px, trace.radius_px, string_sightings=trace.strings
        )
        return replace(
            searched if isinstance(searched, Track) else blank,
            x_px=places.real.copy(),
            y_px=places.imag.copy(),
            camera_shift_px=np.column_stack([shift.real, shift.imag]),
            marked_pivot_px=None if pivot is None else (pivot.real, pivot.imag),
        )
    elbows, tips = trace.stabilised
    if not np.isfinite(elbows + tips).any():
        raise Refusal("marks-lack-a-joint")
    upright = 1j**marks.quarter_turns
    links = upright * (elbows - (circle_centre(elbows) if pivot is None else pivot)), upright * (tips - elbows)
    upper_rad, lower_rad = (np.arctan2(link.real, link.imag) for link in links)
    cautions = searched[-1].cautions if isinstance(searched, tuple) and searched else ()
    return (AnglePair(trace.time_s, upper_rad, lower_rad, cautions, "file"),)


def marked_passages(marks: Marks, frame_interval_s: float) -> Signal:
    per_swing = 1 if marks.moments_are == "swings" else 2
    gaps_s = np.diff(sorted(marks.moments_s))
    is_slow = marks.moments_are != "passages" and len(gaps_s) > 0
    lingering_s = TURN_TIMING_PERIODS * per_swing * float(gaps_s.min()) if is_slow else 0
    return counted_passages(marks.moments_s, per_swing, math.hypot(frame_interval_s / 2, lingering_s))


def circle_centre(elbows: Complexes) -> complex:
    """Kåsa's fit, repeated without the worst fifth of the points."""
    places = known = elbows[np.isfinite(elbows)]
    if len(known) < FEWEST_ELBOWS:
        raise Refusal("marks-lack-the-pivot")
    for _ in range(4):
        design = np.column_stack([2 * places.real, 2 * places.imag, np.ones(len(places))])
        centre = complex(*fit_linear(design, np.abs(places) ** 2).parameters[:2])
        radius_px = float(np.abs(places - centre).mean())
        places = known[np.argsort(np.abs(np.abs(known - centre) - radius_px))[: math.ceil(0.8 * len(known))]]
    is_round = np.std(np.abs(places - centre)) < MOST_STRAY_SHARE * radius_px
    if not (is_round and np.abs(places - places.mean()).max() > LEAST_ARC_RAD * radius_px):
        raise Refusal("marks-lack-the-pivot")
    return centre
