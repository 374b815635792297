"""Films for the browser to measure."""

import math

from pendweb.synthetic import Bob, Camera, Film, Pendulum, Release, Scene, Timing

AMPLITUDE_RAD = math.radians(15)
# 1 + θ²/16 + 11θ⁴/3072 + …
PERIOD_RATIO = 1 + AMPLITUDE_RAD**2 / 16 + 11 * AMPLITUDE_RAD**4 / 3072
LOOP_PERIOD_S = 1.2


def _film(size_px, pendulum, timing):
    width, height = size_px
    scene = Scene(complex(width / 2, 0.06 * height), 0.75 * height, Bob(0.03 * height))
    return Film(pendulum, scene, Camera(size_px), timing)


def camera_loop(size_px=(320, 240), rate_hz=30):
    """Exactly one period with no friction, so that the fake camera plays it round and round without a seam."""
    pendulum = Pendulum(LOOP_PERIOD_S / PERIOD_RATIO, 0.0, (Release(-0.1, AMPLITUDE_RAD),))
    return _film(size_px, pendulum, Timing(LOOP_PERIOD_S, rate_hz))


def phone_film(size_px=(360, 480), duration_s=7, rate_hz=20):
    """Upright, with a phone's uneven frame times."""
    pendulum = Pendulum(1.1, 0.02, (Release(-0.1, AMPLITUDE_RAD),))
    return _film(size_px, pendulum, Timing(duration_s, rate_hz, unevenness=0.3))
