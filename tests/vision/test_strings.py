"""The string, or a rod's axis, as the tracker sees it."""

import cmath
import math
from dataclasses import replace

import pytest
from pytest import approx

from pendweb.synthetic import Camera
from tests.vision.watching import fed, plain_film, with_bob

SHORT = plain_film(duration_s=3, period_s=1.0)


@pytest.mark.parametrize(
    "film",
    [
        SHORT,
        with_bob(SHORT, shape="rod", radius_px=6),
        replace(SHORT, camera=Camera(tremor_px=4)),
        plain_film(duration_s=3, period_s=1.0, amplitude_deg=8, pivot_px=320 - 300j, string_px=600),
    ],
    ids=["a thread", "a rod", "handheld", "pivot out of view"],
)
def test_each_sighting_points_at_the_pivot(film):
    sightings = fed(film.frames()).finish().string_sightings
    assert len(sightings) >= 6
    for seen in sightings:
        true_rad = cmath.phase(film.scene.pivot_px - complex(seen.x_px, seen.y_px))
        assert math.degrees(math.remainder(seen.direction_rad - true_rad, math.pi)) == approx(0, abs=0.7)


def test_an_invisible_string_is_not_seen():
    film = plain_film(duration_s=3, period_s=1.0, string_opacity=0)
    assert fed(film.frames()).finish().string_sightings == ()
