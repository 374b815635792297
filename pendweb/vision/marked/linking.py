"""One path through the sightings of every frame, grown outward from the marks by the nearest-neighbour rule."""

import cmath
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Complexes, Floats, Mask
from pendweb.vision.marked.likeness import Sighting
from pendweb.vision.positions import NOWHERE

# The gate around the expected place grows by this share of the step, since the path bends and the speed changes.
BEND_SHARE = 0.8
# In shorter sides of the picture: a second, for a speed that is not yet known, and a second squared.
UNKNOWN_SPEED, ACCELERATION = 3.0, 6.0
# After this long unseen, the last speed says nothing.
LONGEST_COAST_S = 0.3
# A strength of 1 is that of the mark. Less than this is believed only where it is expected.
CLEAR_STRENGTH = 0.5
# A sighting this many times stronger for this long shows that the path has caught on something else.
OUTSHINES, CAUGHT_S = 2.0, 0.5
# With nothing in the gate, a clear sighting within this many is taken for a swerve.
SWERVE_GATES = 3
CONVINCING_SHARE = 0.75
# The price of lying at the edge of the gate, in strength.
DISTANCE_PRICE = 0.5


class Linker:
    """Places are those of a still camera."""

    def __init__(
        self, time_s: Floats, sightings: Sequence[Sequence[Sighting]], radius_px: float, side_px: float
    ) -> None:
        self._time_s, self._sightings = time_s.tolist(), sightings
        self._radius_px, self._side_px = radius_px, side_px

    def path(self, marks: Mapping[int, complex]) -> tuple[Complexes, Mask]:
        """The place in each frame, and whether it is unsure. Between two marks, each holds as far as it does better."""
        frames, count = sorted(marks), len(self._time_s)
        places, merits = np.full(count, NOWHERE), np.zeros(count)
        is_disputed = np.zeros(count, np.bool_)
        first, last = frames[0], frames[-1]
        places[first::-1], merits[first::-1] = self._grown(marks[first], range(first, -1, -1))
        for start, end in pairwise(frames):
            forward, forward_merits = self._grown(marks[start], range(start, end + 1))
            backward, backward_merits = self._grown(marks[end], range(end, start - 1, -1))
            backward, backward_merits = backward[::-1], backward_merits[::-1]
            differ = np.abs(forward - backward) > self._radius_px
            is_forward = np.arange(len(differ)) <= self._handover(forward, backward, forward_merits - backward_merits)
            places[start : end + 1] = np.where(is_forward, forward, backward)
            merits[start : end + 1] = np.where(is_forward, forward_merits, backward_merits)
            is_disputed[start : end + 1] = differ & (is_forward != np.append(is_forward[1:], False))
        places[last:], merits[last:] = self._grown(marks[last], range(last, count))
        return places, is_disputed | (merits < float(np.sort(merits)[count // 2]) / OUTSHINES)

    def _handover(self, forward: Complexes, backward: Complexes, lead: Floats) -> int:
        """The last frame of the forward path. The two had better meet there, if they ever do."""
        leaps_px = np.nan_to_num(np.minimum(np.abs(forward - backward)[:-1], np.abs(forward - backward)[1:]))
        meets = leaps_px <= 2 * self._radius_px
        return int(np.where(meets | ~meets.any(), np.cumsum(lead)[:-1], -np.inf).argmax())

    def _grown(self, mark: complex, frames: range) -> tuple[Complexes, Floats]:
        """The first frame is the mark's. Whatever is seen beside the path is a rival for as long as it is seen."""
        near = [each for each in self._sightings[frames[0]] if abs(each.place - mark) < 1.5 * self._radius_px + 2]
        place = max(near, key=lambda each: each.strength).place if near else mark
        places, merits, strengths, breaks = [place], [1.0], [1.0], [0]
        seen_s, velocity = self._time_s[frames[0]], None
        unrivalled_s = seen_s
        rivals = [each.place for each in self._sightings[frames[0]] if each not in near]
        for frame in frames[1:]:
            sightings, gap_s = self._sightings[frame], self._time_s[frame] - seen_s
            expected, gate_px = self._expectation(place, velocity, gap_s)
            best, merit, is_expected = _chosen(
                sightings, expected, gate_px, rivals, is_lost=abs(gap_s) > LONGEST_COAST_S
            )
            clear = [each for each in sightings if each.strength > CLEAR_STRENGTH]
            if not (best and len(clear) == 1 and clear[0].strength > OUTSHINES * best.strength):
                unrivalled_s = self._time_s[frame]
            elif abs(self._time_s[frame] - unrivalled_s) > CAUGHT_S:
                best, merit, is_expected = clear[0], 0, False
            if best:
                velocity = (best.place - place) / gap_s if is_expected else None
                place, seen_s = best.place, self._time_s[frame]
                rivals = [each.place for each in sightings if each is not best]
            else:
                rivals = _moved_on(rivals, sightings, UNKNOWN_SPEED * self._side_px * self._interval_s(frame))
            places.append(best.place if best else NOWHERE)
            merits.append(merit)
            strengths.append(best.strength if best else 0)
            breaks.append(breaks[-1] + (best is not None and not (is_expected and cmath.isfinite(places[-2]))))
        is_kept = _is_convincing(np.array(strengths), np.array(breaks)) & ~self._is_furniture(places, breaks)
        return np.where(is_kept, places, NOWHERE), np.where(is_kept, merits, 0)

    def _is_furniture(self, places: Sequence[complex], breaks: Sequence[int]) -> Mask:
        """What was taken up after a gap and then never moved."""
        is_furniture = np.zeros(len(places), np.bool_)
        for rows in np.split(np.arange(len(places)), np.flatnonzero(np.diff(breaks)) + 1)[1:]:
            found = [places[row] for row in rows if cmath.isfinite(places[row])]
            is_still = max(abs(place - found[0]) for place in found) < self._radius_px / 2
            is_furniture[rows] = is_still and len(found) * self._interval_s(1) > CAUGHT_S
        return is_furniture

    def _expectation(self, place: complex, velocity: complex | None, gap_s: float) -> tuple[complex, float]:
        least_px = 1.5 * self._radius_px + 2
        if velocity is None or abs(gap_s) > LONGEST_COAST_S:
            return place, least_px + UNKNOWN_SPEED * self._side_px * abs(gap_s)
        step = velocity * gap_s
        return place + step, least_px + BEND_SHARE * abs(step) + ACCELERATION * self._side_px * gap_s**2

    def _interval_s(self, frame: int) -> float:
        return float(self._time_s[max(frame, 1)] - self._time_s[max(frame, 1) - 1])


def _is_convincing(strengths: Floats, breaks: NDArray[np.intp]) -> Mask:
    """After a gap or a swerve the path may be on something else. It is, if it is never as like the mark as usual."""
    found = np.sort(strengths[strengths > 0])
    best = np.zeros(breaks[-1] + 1)
    np.maximum.at(best, breaks, strengths)
    return np.asarray(best[breaks] >= CONVINCING_SHARE * found[len(found) // 2])


def _chosen(
    sightings: Sequence[Sighting], expected: complex, gate_px: float, rivals: Sequence[complex], is_lost: bool
) -> tuple[Sighting | None, float, bool]:
    """The sighting, its merit, and whether it goes on from the last."""

    def merit(each: Sighting) -> float:
        return each.strength - DISTANCE_PRICE * each.strength * (abs(each.place - expected) / gate_px) ** 2

    clear = [each for each in sightings if each.strength > CLEAR_STRENGTH]
    taken = {min(sightings, key=lambda each: abs(each.place - rival)) for rival in rivals if sightings}

    def is_a_rival(each: Sighting) -> bool:
        return each in taken and min(abs(each.place - rival) for rival in rivals) < abs(each.place - expected) / 2

    gated = [each for each in (clear if is_lost else sightings) if abs(each.place - expected) < gate_px]
    best = max((each for each in gated if not is_a_rival(each)), key=merit, default=None)
    if best is None:
        near = (each for each in clear if abs(each.place - expected) < SWERVE_GATES * gate_px and not is_a_rival(each))
        swerved = max(near, key=merit, default=None)
        return swerved, swerved.strength / OUTSHINES if swerved else 0, False
    return best, merit(best), not is_lost


def _moved_on(rivals: Sequence[complex], sightings: Sequence[Sighting], reach_px: float) -> list[complex]:
    nearest = (min(sightings, key=lambda each: abs(each.place - rival), default=None) for rival in rivals)
    pairs = zip(rivals, nearest, strict=True)
    return [now.place for rival, now in pairs if now and abs(now.place - rival) < reach_px]
