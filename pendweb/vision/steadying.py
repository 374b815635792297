"""Frames to shots: how the camera has moved and the light has changed since the first one."""

import math
from collections.abc import Sequence

import numpy as np

from pendweb.records import Pixels
from pendweb.vision.landmarks import PATCH_PX, Landmarks, nearest_pixels
from pendweb.vision.shots import Box, Plane, Pose, Shot

LIGHT_METER_POINTS = 13  # each way
# Keeps the ratio of two nearly black pixels from being noise.
BLACK_LEVEL = 6.0
# Every new key frame adds its own small error, so the old one is kept while this share of its landmarks still agree.
ENOUGH_AGREEMENT = 0.6
SHORTEST_KEY_LIFE_S = 0.4
BARE_ROOM_RETRY_S = 2.0
# Beyond this factor, colours have clipped or drowned in noise and no gain restores them.
MOST_GAIN = 2.0


class Steadier:
    def __init__(self, first: Pixels) -> None:
        height, width = first.shape[:2]
        shares = np.linspace(0.06, 0.94, LIGHT_METER_POINTS)
        self._meter = (shares * width + 1j * height * shares[:, None]).ravel()
        self._middle = complex(width, height) / 2
        self._pose = Pose()
        self._meter_at = np.ravel_multi_index(nearest_pixels(self._meter, first), (height, width))
        self._first_light = self._light(first)
        self._gain = np.ones(3, np.float32)
        self._key_s, self._key_gain = -math.inf, 1.0
        self._landmarks: Landmarks | None = None
        self._path: Sequence[complex] = ()
        self._path_reach_px = 0.0

    def shun(self, path: Sequence[complex], reach_px: float) -> None:
        """Take no more landmarks from around these steady places. In a bare room a large bob could outvote the rest."""
        self._path, self._path_reach_px = path, reach_px

    def steady(self, number: int, time_s: float, pixels: Pixels) -> Shot:
        ratios = self._first_light / self._light(pixels)
        ratios.sort()
        self._gain = ratios[:, ratios.shape[1] // 2]
        # Green carries most of the brightness, and is there without converting anything.
        self._follow_camera(time_s, pixels[..., 1], float(self._gain[1]))
        return Shot(number, time_s, pixels, self._pose, self._gain.reshape(3, 1, 1).copy())

    def has_strayed(self, share_of_picture: float) -> bool:
        """Whether the view or its light is now too far from the first to be brought back to it."""
        moved = abs(self._pose.seen(self._middle) - self._middle) + abs((self._pose.turn - 1) * self._middle) / 2
        too_far = moved > share_of_picture * 2 * min(self._middle.real, self._middle.imag)
        return too_far or not 1 / MOST_GAIN < self._gain[1] < MOST_GAIN

    def _light(self, pixels: Pixels) -> Plane:
        return np.add(pixels.reshape(-1, 3).take(self._meter_at, axis=0).T, BLACK_LEVEL, dtype=np.float32, order="C")

    def _follow_camera(self, time_s: float, grey: Pixels, gain: float) -> None:
        landmarks = self._landmarks
        if landmarks is None or not landmarks.usable:
            if time_s - self._key_s > BARE_ROOM_RETRY_S:
                self._take_key(time_s, grey, gain)
        elif landmarks.stirred(grey, gain / self._key_gain):
            gain_since_key = gain / self._key_gain
            pose, agreement = landmarks.locate(_brightened(grey, gain_since_key), self._pose)
            if pose is not None:
                self._pose = pose
                self._meter_at = np.ravel_multi_index(
                    nearest_pixels(self._meter * pose.turn + pose.shift, grey), grey.shape
                )
                landmarks.settle(grey, gain_since_key, pose)
            if (pose is None or agreement < ENOUGH_AGREEMENT) and time_s - self._key_s > SHORTEST_KEY_LIFE_S:
                self._take_key(time_s, grey, gain)

    def _take_key(self, time_s: float, grey: Pixels, gain: float) -> None:
        seen = [self._pose.seen(place) for place in self._path]
        shunned = Box.around(seen, self._path_reach_px + PATCH_PX / 2, (grey.shape[1], grey.shape[0])) if seen else None
        self._landmarks = Landmarks(np.ascontiguousarray(grey), self._pose, shunned)
        self._key_s, self._key_gain = time_s, gain


def _brightened(grey: Pixels, gain: float) -> Pixels:
    if gain == 1:
        return np.ascontiguousarray(grey)
    return np.minimum(grey * np.float32(gain) + 0.5, 255).astype(np.uint8)
