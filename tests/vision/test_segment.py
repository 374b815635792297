from dataclasses import replace
from itertools import groupby

from pendweb.synthetic import Release
from pendweb.vision.frames import working_pixels
from pendweb.vision.segment import Segment, State
from tests.vision.watching import plain_film


def states_through(film):
    segment, states = None, []
    for frame in film.frames():
        pixels = working_pixels(frame)
        segment = segment or Segment(pixels, tap=None)
        segment.feed(frame.time_s, pixels, is_late=False)
        states.append(segment.state)
    return [state for state, _ in groupby(states)]


def test_a_clear_swing_is_searched_for_then_compared_then_only_followed():
    assert states_through(plain_film(duration_s=4)) == [State.SEARCHING, State.COMPARING, State.FOLLOWING]


def test_the_search_starts_again_when_the_bob_is_caught():
    film = plain_film(duration_s=7)
    caught = replace(film, pendulum=replace(film.pendulum, releases=(Release(-0.2, 0.3, 4.0),)))
    assert states_through(caught)[-2:] == [State.FOLLOWING, State.SEARCHING]
