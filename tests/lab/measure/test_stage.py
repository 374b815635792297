from pendweb.lab.measure.stage import Stage

from tests.lab.measure.rig import frames


def touched(*touches, taps_needed=1):
    stage = Stage()
    stage.show(frames()[0], ())
    return [stage.touch(phase, point_px, taps_needed) for phase, point_px in touches][-1]


def test_a_tap_counts_and_a_scroll_or_a_touch_beside_the_picture_does_not():
    assert touched(("down", (50, 50)), ("up", (52, 51))) == ((52, 51),)
    assert touched(("down", (50, 50)), ("move", (50, 80)), ("up", (50, 120))) == ()
    assert touched(("down", (-20, 50)), ("up", (-20, 50))) == ()
    assert touched(("down", (50, 50)), ("cancel", (50, 50))) == ()


def test_taps_are_collected_until_there_are_enough():
    first, second = [("down", (1, 2)), ("up", (1, 2))], [("down", (90, 80)), ("up", (90, 80))]
    assert touched(*first, taps_needed=2) == ()
    assert touched(*first, *second, taps_needed=2) == ((1, 2), (90, 80))
