"""The film behind "Try the sample": a red ball on a stand in a classroom. It needs NumPy alone."""

import math
from itertools import pairwise

from pendweb.synthetic.camera import Camera, FrameTiming
from pendweb.synthetic.film import Film
from pendweb.synthetic.motion import Pendulum, Release
from pendweb.synthetic.painting import Brush, Colour
from pendweb.synthetic.scene import Bob, Scene

SAMPLE_LENGTH_M = 0.5
SAMPLE_GRAVITY_M_S2 = 9.81
PIVOT = 330 + 46j
STEEL: Colour = (128, 134, 142)
BOOKS: tuple[Colour, ...] = ((62, 104, 140), (214, 178, 96), (84, 128, 104), (228, 224, 214), (96, 88, 124))


def sample_film() -> Film:
    period_s = 2 * math.pi * math.sqrt(SAMPLE_LENGTH_M / SAMPLE_GRAVITY_M_S2)
    return Film(
        Pendulum(period_s, damping_per_s=0.02, releases=(Release(0.0, math.radians(19)),)),
        Scene(PIVOT, 320, Bob(17, (208, 58, 44)), (226, 224, 216), 0, 0.9, shadow_px=20 + 14j, furniture=(_classroom,)),
        Camera(exposure_s=0.008, noise=1.5),
        FrameTiming(duration_s=15),
    )


def _classroom(brush: Brush, time_s: float) -> None:
    _bench_and_stand(brush)
    brush.box(478 + 70j, 612 + 190j, (150, 122, 88))
    brush.box(484 + 76j, 606 + 184j, (52, 78, 70))
    wave = [complex(494 + x, 130 - 34 * math.exp(-x / 90) * math.cos(x / 5.5)) for x in range(0, 103, 2)]
    for start, end in pairwise(wave):
        brush.stroke([(start, end)], 0.8, (226, 232, 224))
    for index, colour in enumerate(BOOKS):
        brush.box(complex(520 + 18 * index, 352 + 7 * (index * 3 % 4)), complex(535 + 18 * index, 436), colour)


def _bench_and_stand(brush: Brush) -> None:
    brush.stroke([(132 + 44j, 132 + 430j)], 6, (0, 0, 0), 0.1, softness=12)
    brush.box(426j, 640 + 462j, (190, 152, 108))
    brush.box(462j, 640 + 480j, (146, 110, 74))
    brush.stroke([(64 + 440j, 204 + 440j)], 8, (58, 64, 76))
    for start, end, radius in ((112 + 18j, 112 + 432j, 5), (92 + 42j, PIVOT + 16 - 4j, 3.5)):
        brush.stroke([(start, end)], radius, STEEL)
        brush.stroke([(start - 1 - 1j, end - 1 - 1j)], radius / 4, (214, 218, 224))
    brush.stroke([(112 + 37j, 112 + 47j)], 10, (58, 64, 76))
    brush.stroke([(PIVOT - 8j, PIVOT - 3j)], 4, (58, 64, 76))
