"""Seeded films whose motion is known exactly, for tests, benchmarks and the page's sample."""

from pendweb.synthetic.camera import Camera, FrameTiming
from pendweb.synthetic.conditions import (
    AWKWARD,
    CONDITIONS,
    EMPTY_SCENES,
    awkward_film,
    empty_film,
    hard_film,
    random_film,
)
from pendweb.synthetic.film import Film, Truth
from pendweb.synthetic.motion import Pendulum, Release
from pendweb.synthetic.sample import SAMPLE_GRAVITY_M_S2, SAMPLE_LENGTH_M, sample_film
from pendweb.synthetic.scene import Bob, Scene

__all__ = [
    "AWKWARD",
    "CONDITIONS",
    "EMPTY_SCENES",
    "SAMPLE_GRAVITY_M_S2",
    "SAMPLE_LENGTH_M",
    "Bob",
    "Camera",
    "Film",
    "FrameTiming",
    "Pendulum",
    "Release",
    "Scene",
    "Truth",
    "awkward_film",
    "empty_film",
    "hard_film",
    "random_film",
    "sample_film",
]
