"""The sample of a mass on a spring, in the pendulum's classroom."""

import math
from dataclasses import replace

from pendweb.synthetic.film import Film
from pendweb.synthetic.motion import Pendulum, Release
from pendweb.synthetic.sample import sample_film
from pendweb.synthetic.scene import Bob

MASS_KG, SPRING_MASS_KG, CONSTANT_N_M = 0.2, 0.012, 8.0


def spring_film() -> Film:
    classroom = sample_film()
    period_s = math.tau * math.sqrt((MASS_KG + SPRING_MASS_KG / 3) / CONSTANT_N_M)
    return replace(
        classroom,
        pendulum=Pendulum(period_s, damping_per_s=0.05, releases=(Release(0.0, 0.3),), is_spring=True),
        scene=replace(classroom.scene, string_px=250, bob=Bob(19, (40, 92, 190))),
    )
