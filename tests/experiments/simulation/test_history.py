import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.experiments.simulation.history import MOST_BUCKETS, Envelope, History


def test_ten_hours_of_swings_fit_in_a_thousand_points_and_keep_their_envelope():
    def amplitude(time_s):
        return np.exp(-time_s / 20_000)

    history = History(recent_s=10)
    for time_s in np.split(np.arange(36_000 * 25) / 25, 600):
        history.add(time_s, {"angle": amplitude(time_s) * np.cos(3.1 * time_s)})
        history.whole("angle")
    time_s, angle = history.whole("angle")
    assert MOST_BUCKETS < len(time_s) <= 2 * MOST_BUCKETS + 2
    assert np.abs(angle[1:-1]) == approx(amplitude(time_s[1:-1]), rel=0.003)
    assert np.mean(angle > 0) == approx(0.5, abs=0.01)
    assert history.recent("angle")[0] == approx(np.arange(35_990 * 25 - 1, 36_000 * 25) / 25)


@given(st.lists(st.integers(1, 4999), unique=True, max_size=12), st.integers(0, 100))
def test_thinning_again_and_again_gives_what_thinning_once_would(cuts, seed):
    time_s, values = np.arange(5000) / 7, np.random.default_rng(seed).normal(size=5000)
    once, often = Envelope(), Envelope()
    once.add(time_s, values)
    for piece in np.split(np.arange(5000), sorted(cuts)):
        often.add(time_s[piece], values[piece])
        often.points()
    assert np.array_equal(often.points(), once.points())
