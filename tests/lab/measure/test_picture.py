from pendweb.lab.measure.picture import PictureView
from tests.lab.measure.rig import BLANKS


def touched(*touches, taps_needed=1):
    picture = PictureView()
    picture.show(BLANKS[0], ())
    for phase, point_px in touches:
        picture.touch(phase, point_px, taps_needed)
    return picture.take_taps()


def test_a_tap_counts_and_a_scroll_or_a_touch_beside_the_picture_does_not():
    assert touched(("down", (50, 50)), ("up", (52, 51))) == ((52, 51),)
    assert touched(("down", (50, 50)), ("move", (50, 80)), ("up", (50, 120))) == ()
    assert touched(("down", (-20, 50)), ("up", (-20, 50))) == ()
    assert touched(("down", (50, 50)), ("cancel", (50, 50))) == ()


def test_taps_are_collected_until_there_are_enough_and_one_more_starts_anew():
    first, second = [("down", (1, 2)), ("up", (1, 2))], [("down", (90, 80)), ("up", (90, 80))]
    assert touched(*first, taps_needed=2) == ()
    assert touched(*first, *second, taps_needed=2) == ((1, 2), (90, 80))
    assert touched(*first, *second) == ((90, 80),)
