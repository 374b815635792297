import math

import pytest

from pendweb.synthetic import Camera
from pendweb.vision import Adviser
from tests.vision.watching import plain_film, with_bob

SET_UPS = {
    "coach-too-dark": with_bob(plain_film(wall=(22, 20, 24)), colour=(70, 20, 15)),
    "coach-camera-shaking": plain_film(camera=Camera(tremor_px=14)),
    "coach-swing-too-small": plain_film(amplitude_deg=2.5),
    "coach-bob-leaves-picture": plain_film(amplitude_deg=20, pivot_px=95 + 30j),
    "coach-not-square-on": plain_film(amplitude_deg=20, camera=Camera(yaw_rad=math.radians(35))),
}


def advice_in_the_last_seconds(film):
    """From every other frame, as the page sends them while the camera is being aimed."""
    adviser = Adviser()
    advice = [adviser.look(frame) for number, frame in enumerate(film.frames()) if number % 2]
    return [tuple(caution.code for caution in cautions) for cautions in advice[-30:]]


@pytest.mark.parametrize("code", SET_UPS)
def test_each_fault_of_a_set_up_gets_its_own_steady_advice(code):
    assert set(advice_in_the_last_seconds(SET_UPS[code])) == {(code,)}


@pytest.mark.parametrize(("amplitude_deg", "period_s"), [(6, 2.0), (15, 1.4), (45, 0.9)])
def test_a_good_set_up_gets_no_advice(amplitude_deg, period_s):
    assert set(advice_in_the_last_seconds(plain_film(amplitude_deg=amplitude_deg, period_s=period_s))) == {()}
