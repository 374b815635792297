"""Small films for following from marks, and the places that a user would mark in them."""

import math
from functools import cache

from pendweb.records import Mark
from pendweb.synthetic import Film
from pendweb.synthetic.camera import Camera, FrameTiming
from pendweb.synthetic.motion import Pendulum, Release
from pendweb.synthetic.scene import Bob, Scene
from pendweb.vision.marked import MarkFollower

SIZE_PX, PERIOD_S, RATE_HZ = (200, 150), 1.0, 20
RED = (200, 50, 40)


def small_film(degrees=25, duration_s=4.5, camera=None, **scene):
    pendulum = Pendulum(PERIOD_S, 0.02, (Release(0, math.radians(degrees)),))
    scene = Scene(**{"pivot_px": 100 + 10j, "string_px": 100, "bob": Bob(6, RED), "clutter": 6, **scene})
    return Film(pendulum, scene, Camera(SIZE_PX, **(camera or {})), FrameTiming(duration_s, rate_hz=RATE_HZ))


@cache
def plain_frames():
    return tuple(small_film().frames())


def true_mark(film, frame, miss_px=0):
    track = film.true_track()
    return Mark(float(track.time_s[frame]), (float(track.x_px[frame]) + miss_px, float(track.y_px[frame])))


def followed(frames, marks, follower=None):
    """The trace, and how many frames it asked for."""
    follower, count = follower or MarkFollower(1), 0
    for start_s, end_s, feed in follower.passes(marks):
        for frame in frames:
            if start_s <= frame.time_s <= end_s:
                feed(frame)
                count += 1
    return follower.trace(marks), count
