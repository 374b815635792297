"""The tracker: frames in, one at a time, and a track out, in the video's own pixels."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.records import Caution, Clock, Complexes, Floats, Frame, Pixels, Refusal, StringSighting, Track
from pendweb.vision.frames import Pose, working_pixels
from pendweb.vision.oscillation import Oscillation
from pendweb.vision.refusal import nothing_swings
from pendweb.vision.segment import Segment
from pendweb.vision.size import Scale, check_picture


@dataclass(frozen=True)
class Spot:
    x_px: float
    y_px: float
    radius_px: float


@dataclass(frozen=True)
class Sighting:
    """What to draw on the latest frame. `others` are the middles of other swings."""

    locked: bool = False
    bob: Spot | None = None
    others: tuple[Spot, ...] = ()


class Tracker:
    """Finds the swinging thing by itself, or the one whose path passes `point_px`.

    It keeps the pixels of the latest frames without copying them, so the caller must leave them unchanged.
    """

    def __init__(self, point_px: tuple[float, float] | None = None, clock: Clock = "file") -> None:
        self._point_px, self._clock = point_px, clock
        self._segment: Segment | None = None
        self._segment_count = 0
        self._size_px: tuple[int, int] | None = None
        self._scale = Scale()
        self._origin = Pose()  # where the camera stood when the segment began
        self._earlier = np.empty(0), np.empty(0, np.complex128), np.empty(0, np.complex128)
        self._earlier_strings: tuple[StringSighting, ...] = ()
        self._radius_px: float | None = None
        self._has_rival = False

    @property
    def oscillation(self) -> Oscillation | None:
        """Of the latest swings; None unless the bob is swinging now."""
        bob = self._segment.swinging_bob if self._segment else None
        return bob.oscillation.scaled(self._scale.across) if bob else None

    def feed(self, frame: Frame) -> None:
        """A frame that is no later than the last one is ignored."""
        segment = self._segment
        if not frame.time_s > (segment.latest.time_s if segment else -math.inf):
            return
        pixels = working_pixels(frame)
        if segment is None or frame.size_px != self._size_px or not segment.can_go_on_with(pixels):
            segment = self._next_segment(frame.size_px, pixels)
        segment.feed(frame.time_s, pixels, frame.is_late)
        self._note_findings(segment)

    def choose(self, point_px: tuple[float, float]) -> None:
        """Follow what swings past this point instead, from as far back as is remembered."""
        self._point_px, self._radius_px, self._has_rival = point_px, None, False
        for places in self._earlier[1:]:
            places[:] = complex(math.nan, math.nan)
        if self._segment:
            self._segment.choose(self._scale.reduced(point_px))
            self._note_findings(self._segment)

    def sighting(self) -> Sighting:
        segment = self._segment
        if segment is None or segment.lock is None:
            return Sighting()

        def spot(place: complex, radius_px: float) -> Spot:
            seen = self._scale.enlarged(segment.latest.pose.seen(place))
            return Spot(seen.real, seen.imag, radius_px * self._scale.across)

        place = complex(segment.positions.places[-1])
        bob = spot(place, segment.lock.follower.appearance.radius_px) if math.isfinite(place.real) else None
        return Sighting(True, bob, tuple(spot(other.oscillation.centre, other.extent_px) for other in segment.rivals))

    def camera_travel_px(self, since_s: float) -> float:
        """How far the middle of the picture has strayed in that time."""
        return self._segment.camera_travel_px(since_s) * self._scale.across if self._segment else 0.0

    def track(self) -> Track:
        """So far: one row for every frame."""
        time_s, places, seen = self._rows()
        shift = np.nan_to_num(np.stack([(seen - places).real, (seen - places).imag], axis=1))
        cautions = (Caution("several-swinging"),) if self._has_rival else ()
        x_px, y_px = places.real.copy(), places.imag.copy()
        track = Track(time_s, x_px, y_px, self._size_px, self._radius_px, shift, self._clock, cautions)
        return replace(track, string_sightings=self._strings())

    def finish(self) -> Track:
        segment = self._segment
        if segment:
            segment.close(is_last_hope=not np.isfinite(self._earlier[1]).any())
            self._note_findings(segment)
        track = self.track()
        if np.isfinite(track.x_px).any():
            return track
        if self._point_px:
            raise Refusal("nothing-swings-there")
        if segment is None:
            raise Refusal("nothing-swings")
        raise nothing_swings(track.time_s, self._segment_count, segment.latest.pixels, segment.boldest_path)

    def _next_segment(self, size_px: tuple[int, int], pixels: Pixels) -> Segment:
        """A swing that goes on keeps its coordinates. Otherwise the camera may just have been set up: start afresh."""
        check_picture(*size_px, [self._point_px] if self._point_px else [])
        origin = Pose()
        if old := self._segment:
            old.close()
            self._note_findings(old)
            self._earlier, self._earlier_strings = self._rows(), self._strings()
            if old.swinging_bob and size_px == self._size_px:
                pose, shift = old.latest.pose, self._scale.reduced((self._origin.shift.real, self._origin.shift.imag))
                origin = Pose(pose.turn * self._origin.turn, self._scale.enlarged(pose.seen(shift)))
        self._origin, self._size_px = origin, size_px
        self._segment_count += 1
        self._scale = Scale.between(size_px, pixels)
        self._segment = Segment(pixels, self._scale.reduced(self._point_px) if self._point_px else None)
        return self._segment

    def _note_findings(self, segment: Segment) -> None:
        self._has_rival |= bool(segment.rivals)
        if bob := segment.swinging_bob or (None if self._radius_px else segment.lock):
            self._radius_px = bob.follower.appearance.radius_px * self._scale.across

    def _rows(self) -> tuple[Floats, Complexes, Complexes]:
        """Each frame's time, and the bob's place as a still camera would have seen it and as this one did."""
        time_s, places, seen = self._earlier
        if self._segment is None:
            return time_s, places, seen
        positions = self._segment.positions
        return (
            np.concatenate([time_s, positions.time_s]),
            np.concatenate([places, (self._scale.enlarged(positions.places) - self._origin.shift) / self._origin.turn]),
            np.concatenate([seen, self._scale.enlarged(positions.places_as_seen)]),
        )

    def _strings(self) -> tuple[StringSighting, ...]:
        """As a still camera would have seen them."""
        sightings = list(self._earlier_strings)
        for seen in self._segment.string.sightings if self._segment else ():
            place = (self._scale.enlarged(complex(seen.x_px, seen.y_px)) - self._origin.shift) / self._origin.turn
            direction_rad = seen.direction_rad - cmath.phase(self._origin.turn)
            sightings.append(StringSighting(place.real, place.imag, direction_rad, seen.uncertainty_rad))
        return tuple(sightings)
