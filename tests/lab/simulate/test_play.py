import math
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import ellipk

from pendweb.lab.events import Command
from pendweb.lab.simulate.play.panel import PlayPanel
from pendweb.lab.simulate.play.settings import SLIDERS
from pendweb.lab.simulate.presets import PLAY
from pendweb.lab.store import Store
from pendweb.web.wire import encode
from tests.lab.simulate.bench import Bench


def playing(query="", **opening):
    return Bench(PlayPanel(), query, **opening)


def timed(bench):
    bench.press("time")
    while bench["status"].state == "running":
        bench.play(0.4, frame_s=0.1)
    return bench["status"].value


def saved(bench):
    store, (message,) = Store(), bench.press("save")
    assert "store.put" in [effect.name for effect in store.handle(message.event) if isinstance(effect, Command)]
    (entry,) = store.entries.values()
    return entry


def exact_period_s(length_m, gravity_m_s2, angle_deg):
    return 4 * math.sqrt(length_m / gravity_m_s2) * ellipk(math.sin(math.radians(angle_deg) / 2) ** 2)


def arrows(bench):
    return [np.diff(shape.points, axis=0)[0] for shape in bench["stage"].shapes if getattr(shape, "is_arrow", False)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mass=0.1", (1, 9.81, 30)),
        ("planet=moon&length=0.3&angle=-120", (0.3, 1.62, 120)),
        ("gravity=25&second=on&timed=1&length2=0.1&angle2=5", (0.1, 25, 5)),
    ],
)
def test_the_period_timer_gives_the_exact_period_to_a_tenth_of_a_millisecond(query, expected):
    assert timed(playing(f"timer=gate&swings=1&{query}").play(0.3)) == approx(exact_period_s(*expected), abs=1e-4)


def test_the_stopwatch_follows_the_pendulums_clock_and_ignores_a_double_tap():
    bench = playing()
    bench.press("slow")
    bench.press("time")
    bench.press("time")
    bench.play(4).press("time")
    assert (bench.play(1)["elapsed"].value, bench["status"].value) == approx((1, 1 / 5))


def test_a_timing_is_saved_once_as_a_simulated_row_of_the_links_series_with_its_own_settings():
    bench = playing("series=Class+9b&timer=gate&length=0.4&mass=0.5&angle=20")
    timed(bench)
    bench.type("length", "0.8")
    entry = saved(bench)
    timing = entry.timing
    assert (entry.series, entry.simulated, timing.length_m, timing.mass_kg) == ("Class 9b", True, 0.4, 0.5)
    assert (timing.period_s, timing.amplitude_rad) == approx(
        (exact_period_s(0.4, 9.81, 20), math.radians(20)), abs=2e-4
    )
    assert not bench.press("save")


def test_each_planet_has_its_own_series_and_a_change_ends_a_timing_under_way():
    bench = playing("planet=jupiter&timer=gate&swings=1")
    bench.press("time")
    bench.play(0.5).type("length", "0.2")
    assert bench.play(1.5)["status"].state == "idle"
    timed(bench)
    bench.press("planet", "moon")
    assert saved(bench).series == "Simulated: Jupiter"


@pytest.mark.parametrize("preset", ["turns", "resonance"])
def test_a_period_that_says_nothing_of_g_is_not_saved(preset):
    bench = playing(f"{PLAY[preset].query}&timer=gate&swings=1")
    assert timed(bench) > 0
    assert not bench.press("save")
    assert bench["lesson"].text == PLAY[preset].lesson


def test_the_unknown_planet_hides_its_g_until_it_is_measured():
    bench = playing("planet=unknown&timer=gate&swings=1&angle=5")
    gravity_m_s2 = 4 * math.pi**2 / timed(bench) ** 2
    assert not {"gravity", "gravity-value"} & {*bench.panel.view()}
    assert not bench["energy-bars"].labels
    assert "gravity" not in (bench.address or "")
    for factor, verdict in ((0.9, "Too low"), (1.1, "Too high"), (1, "You found it")):
        bench.type("guess", f"{factor * gravity_m_s2:.2f}")
        bench.press("check")
        assert bench["verdict"].text.startswith(verdict)
    bench.press("next-planet")
    bench.press("check")
    assert bench["verdict"].state == "warning"


def test_the_force_arrows_add_up_to_the_acceleration():
    bench = playing("velocity-arrow=&force-arrows=on&friction=30&drive=3&angle=50").play(0.3)
    forces, places = arrows(bench), []
    bench = playing("friction=30&drive=3&angle=50").play(0.298, frame_s=0.002)
    for _ in range(3):
        places.append(bench["stage"].grips[0].centre)
        bench.now_s += 0.002
        bench.tick()
    per_metre = math.dist(places[0], (320, 44))
    acceleration = np.diff(places, 2, axis=0)[0] / 0.002**2 / per_metre
    assert len(forces) == 4
    assert 9.81 * np.sum(forces, axis=0) / forces[0][1] == approx(acceleration, abs=0.01)


def test_no_arrows_name_lies_on_a_bob():
    bench, names = playing("force-arrows=on&second=on&angle=50&length2=0.7&angle2=-30"), set()
    for _ in range(60):
        stage = bench.play(0.05)["stage"]
        names |= {label.text for label in stage.labels}
        assert all(math.dist(label.at, grip.centre) > 34 for label in stage.labels for grip in stage.grips)
    assert {"tension", "weight"} <= names


def test_friction_turns_a_light_bobs_energy_to_heat_sooner_and_the_total_stays():
    bench = playing("second=on&length2=1&mass2=0.2&friction=10").play(2)
    widths = [np.ptp(np.array(shape.points)[:, 0]) for shape in bench["energy-bars"].shapes if hasattr(shape, "points")]
    heavy, light = np.reshape(widths, (2, 3))
    assert light.sum() == approx(0.2 * heavy.sum())
    assert heavy[2] / heavy.sum() == approx(1 - math.exp(-2 * 0.1 * 2), abs=0.02)
    assert light[2] / light.sum() > 0.6


@pytest.mark.parametrize("query", ["length=1.2&mass=2", "angle=80", "second=on&push=700&length=1.2&mass=2"])
def test_the_bobs_stay_in_the_picture(query):
    bench = playing(query)
    for _ in range(20):
        stage = bench.play(0.05)["stage"]
        assert all(0 < x < stage.width and 0 < y < stage.height for x, y in (grip.centre for grip in stage.grips))


def test_a_dragged_bob_is_let_go_from_there_and_the_address_follows():
    bench = playing("second=on", reduced_motion=True)
    x, y = bench["stage"].grips[1].centre
    bench.drag((x, y), (1e6, 1e6))
    assert (bench["angle"].text, bench["angle2"].text) == ("30", "45")
    assert bench.finish().address == "simulate/play?second=on&angle2=45"


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.sampled_from([*SLIDERS, "planet", "mystery", "second"]),
        st.sampled_from(["0", "0,1", "1", "15", "179", "on", "own", "unknown", "<b>"]),
    )
)
def test_no_link_breaks_the_panel(link):
    bench = playing(urlencode(link))
    bench.press("time")
    bench.play(0.3, frame_s=0.1).press("time")
    bench.press("save")
    assert "nan" not in encode(bench.panel.view())[0]


def test_playing_loads_neither_the_store_nor_the_series():
    loaded = "{'pendweb.lab.store', 'pendweb.experiments.series', 'cv2'} & {*sys.modules}"
    probe = f"import sys, pendweb.lab.simulate.play.panel as play; play.PlayPanel().view(); sys.exit(bool({loaded}))"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
