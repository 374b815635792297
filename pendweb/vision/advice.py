"""Advice on the set-up, from the camera's picture before a measurement starts."""

import math

import numpy as np

from pendweb.records import Caution, Frame, Track
from pendweb.vision.frames import is_dark
from pendweb.vision.oscillation import Oscillation
from pendweb.vision.tracker import Tracker

# Advice that changed with every frame could not be read.
ADVICE_S = 0.5
SHAKE_S, SHAKE_SHARE = 1.0, 0.006
SMALL_SWING_SHARE = 0.04
# A phone's main camera sees about 65° along the picture's longer side.
FOCAL_LENGTH_SIDES = 0.8
MOST_YAW_RAD = math.radians(15)
# Friction and a rough period make a swing look this lopsided from straight ahead.
LEAST_ASYMMETRY = 0.02


class Adviser:
    def __init__(self) -> None:
        self._tracker = Tracker()
        self._advice: tuple[Caution, ...] = ()
        self._due_s = -math.inf

    def look(self, frame: Frame) -> tuple[Caution, ...]:
        """What to change, the most pressing first. Judging the swing takes ten frames a second or more."""
        self._tracker.feed(frame)
        if frame.time_s >= self._due_s:
            self._due_s = frame.time_s + ADVICE_S
            self._advice = (*self._about_the_camera(frame), *self._about_the_swing(frame))
        return self._advice

    def _about_the_camera(self, frame: Frame) -> list[Caution]:
        advice = []
        if is_dark(frame.pixels):
            advice.append(Caution("coach-too-dark"))
        if self._tracker.camera_travel_px(frame.time_s - SHAKE_S) > SHAKE_SHARE * min(frame.size_px):
            advice.append(Caution("coach-camera-shaking"))
        return advice

    def _about_the_swing(self, frame: Frame) -> list[Caution]:
        oscillation = self._tracker.oscillation
        if oscillation is None:
            return []
        side_px = max(frame.size_px)
        if _leaves_picture(self._tracker.track(), oscillation):
            return [Caution("coach-bob-leaves-picture")]
        if oscillation.amplitude_px < SMALL_SWING_SHARE * side_px:
            return [Caution("coach-swing-too-small")]
        # Perspective enlarges the nearer half of the swing.
        yaw_rad = math.atan(2 * abs(oscillation.asymmetry) * FOCAL_LENGTH_SIDES * side_px / oscillation.amplitude_px)
        if abs(oscillation.asymmetry) > LEAST_ASYMMETRY and yaw_rad > MOST_YAW_RAD:
            return [Caution("coach-not-square-on")]
        return []


def _leaves_picture(track: Track, oscillation: Oscillation) -> bool:
    """It was last seen at the picture's edge, or within one step of it."""
    recent = track.time_s >= oscillation.start_s
    places = (track.x_px + 1j * track.y_px)[recent]
    found = np.isfinite(places)
    last_seen = places[:-1][found[:-1] & ~found[1:]]
    width, height = track.frame_size_px or (0, 0)
    clearance = np.min([last_seen.real, last_seen.imag, width - last_seen.real, height - last_seen.imag], axis=0)
    step_px = (
        2 * math.pi * oscillation.amplitude_px * float(np.diff(track.time_s[recent]).mean()) / oscillation.period_s
    )
    return bool((clearance < (track.bob_radius_px or 0) + step_px).any())
