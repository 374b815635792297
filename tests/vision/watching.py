"""Running the tracker over a film, and comparing what it saw with the truth."""

import math
from dataclasses import replace

import numpy as np

from pendweb.synthetic import Bob, Camera, Film, FrameTiming, Pendulum, Release, Scene
from pendweb.vision import Tracker


def plain_film(duration_s=6.0, amplitude_deg=15.0, period_s=1.4, camera=None, **scene):
    """A red ball on 350 px of string, in a cluttered room."""
    pendulum = Pendulum(period_s, 0.01, (Release(-0.2, math.radians(amplitude_deg)),))
    return Film(pendulum, Scene(**scene), camera or Camera(), FrameTiming(duration_s))


def with_bob(film, **changes):
    return replace(film, scene=replace(film.scene, bob=replace(Bob(), **changes)))


def fed(frames, tracker=None):
    tracker = tracker or Tracker()
    for frame in frames:
        tracker.feed(frame)
    return tracker


def places(track):
    return track.x_px + 1j * track.y_px


def errors_px(track, film):
    """In each frame, NaN where the bob was not found. A constant offset changes no result, and is left out."""
    misses = places(track) - places(film.true_track())
    return np.abs(misses - complex(np.nanmedian(misses.real), np.nanmedian(misses.imag)))


def found_share(track):
    return np.isfinite(track.x_px).mean()
