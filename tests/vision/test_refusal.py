import math
from dataclasses import replace

import numpy as np
import pytest

from pendweb.records import Frame, Refusal
from pendweb.words import explain
from tests.vision.watching import fed

ROWS, COLUMNS = np.indices((90, 120))


def frames(place, seconds=5, rate_hz=20, wall=180):
    for time_s in np.arange(0, seconds, 1 / rate_hz):
        grey = np.where(np.abs(COLUMNS + 1j * ROWS - place(time_s)) < 5, wall // 4, wall)
        yield Frame(time_s, np.dstack([grey] * 3).astype(np.uint8))


def swinging(time_s):
    return 60 + 45j + 30 * math.sin(5 * time_s)


def flashing(frames):
    return (replace(frame, pixels=frame.pixels // (1 + 3 * (int(frame.time_s * 2) % 2))) for frame in frames)


@pytest.mark.parametrize(
    ("film", "words"),
    [
        (lambda: frames(swinging, seconds=0.5), "too short to show a swing: 10 frames"),
        (lambda: frames(swinging, seconds=10, rate_hz=2), "only 2.0 frames a second"),
        (lambda: flashing(frames(swinging)), "its light changes too fast"),
        (lambda: frames(lambda _: 60 + 45j, wall=20), "picture is dark"),
        (lambda: frames(lambda _: 60 + 45j), "Hardly anything was seen moving"),
        (lambda: frames(lambda time_s: 10 + 45j + 20 * time_s), "not seen to repeat its path"),
        (lambda: frames(lambda time_s: 60 + 45j + 30 * np.exp(5j * time_s)), "no steady swing along one path"),
    ],
    ids=["short", "sparse", "camera", "dark", "still", "once", "unsteady"],
)
def test_a_film_without_a_swing_is_refused_with_what_was_seen(film, words):
    with pytest.raises(Refusal, match=r"^nothing-swings$") as refusal:
        fed(film()).finish()
    assert words in explain(refusal.value)
