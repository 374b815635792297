import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from pendweb.lab.results import Results
from pytest import approx

from pendweb.words import WORDS
from tests.lab.measure.rig import FILM, SIZE_PX, Rig, frames

TRUTH = FILM.truth()


def test_a_live_run_shows_a_shrinking_uncertainty_and_ends_with_g():
    rig = Rig().start_camera().feed(frames()[:100])
    assert rig["status"].state == "running"
    assert rig["period"].value == approx(TRUTH.period_s, rel=2e-3)
    assert rig["g"].value is None
    early = rig["period"].text

    rig.send("length", "24,85").feed(frames()[100:])
    assert uncertainty(rig["period"].text) < uncertainty(early)
    rig.send("stop").settle()
    assert rig["status"].state == "done"
    assert rig["g"].value == approx(4 * math.pi**2 * 0.2485, rel=2e-3)
    assert len(rig.commands("camera.off")) == 1


def uncertainty(text):
    return float(text.split("±")[1].split()[0])


def test_the_angle_plot_keeps_up_with_the_frames_between_estimates():
    rig = Rig().start_camera().feed(frames()[:100])
    true = FILM.true_track()
    for number in range(100, 120):
        curve = rig.feed([frames()[number]])["angle-plot"].curves[0]
        assert curve.x[-1] >= true.time_s[number - 1]
        newest = round(curve.x[-1] * FILM.timing.rate_hz)
        assert curve.y[-1] == approx(math.degrees(math.asin((true.x_px[newest] - 128) / 150)), abs=1.5)


def test_smoothing_changes_no_result():
    rig = Rig().start_camera().feed(frames()).send("stop").settle()
    period, plot = rig["period"], rig["angle-plot"]
    rig.send("smooth", "on")
    assert rig["angle-plot"] is not plot
    assert rig["period"] == period


def test_the_countdown_keeps_the_tap_out_of_the_run_and_the_timer_ends_it():
    rig = Rig().send("countdown", "3").send("stop-after", "5").start_camera().feed(frames()[:30])
    assert (rig["status"].state, rig["countdown-left"].text) == ("countdown", "2")
    rig.feed(frames()[30:]).settle()
    assert rig["status"].state == "done"
    assert rig.saved_runs()[-1].recording.time_s[[0, -1]] == approx([0, 5], abs=0.06)


@pytest.mark.parametrize(
    ("event", "code"),
    [
        ({"name": "camera-off", "text": "hidden"}, "run-hidden"),
        ({"name": "camera-off", "text": "lost"}, "run-camera-lost"),
        ({"name": "camera-on", "text": "capture", "numbers": SIZE_PX[::-1]}, "run-camera-turned"),
        ({"name": "fault"}, "run-fault"),
    ],
)
def test_an_interrupted_run_keeps_what_was_measured_and_says_why(event, code):
    rig = Rig().start_camera().feed(frames()[:120]).send(**event).settle()
    assert rig["period"].value == approx(TRUTH.period_s, rel=1e-3)
    assert WORDS[code] in rig["warnings"].texts
    assert rig.saved_runs()[-1].details.finished


def test_a_crash_would_lose_at_most_five_seconds():
    rig = Rig().start_camera()
    for frame in frames():
        saved = rig.feed([frame]).saved_runs()
        assert frame.time_s - (saved[-1].recording.time_s[-1] if saved else 0) < 5


@pytest.mark.parametrize("shown", ["a still scene", "one swing"])
def test_too_little_swinging_gives_advice_and_no_number(shown):
    still = [replace(frame, pixels=frames()[0].pixels) for frame in frames()[:80]]
    rig = Rig().start_camera().feed(still if shown == "a still scene" else frames()[:24]).send("stop").settle()
    assert rig["status"].state == "failed"
    assert rig["period"].value is None
    assert rig.saved_runs() == []


@pytest.mark.parametrize("behind", [{"dropped": 1}, {"waiting": 1}])
def test_a_device_that_is_still_behind_after_the_search_is_asked_for_smaller_pictures(behind):
    assert len(Rig().start_camera().feed(frames()[:70], **behind).feed(frames()[70:150]).commands("camera.feed")) == 2
    orders = Rig().start_camera().feed(frames()[:150], **behind).commands("camera.feed")
    assert orders[-1]["width"] < orders[-2]["width"]


@pytest.mark.parametrize(
    ("camera", "size_px"),
    [((1280, 720, 30), (426, 240)), ((1280, 720, 60), (320, 180)), ((480, 640, 60), (240, 320))],
)
def test_a_fast_camera_is_reduced_by_halves(camera, size_px):
    (order,) = Rig().send("camera-on", "capture", numbers=camera).commands("camera.feed")
    assert (order["width"], order["height"]) == size_px


def test_late_frames_are_drawn_less_often_and_measured_all_the_same():
    def overlays(rig, waiting):
        return {rig.feed([frame], waiting=waiting).panel.view()["overlay"] for frame in frames()}

    prompt, late = Rig().start_camera(), Rig().start_camera()
    assert len(overlays(late, waiting=2)) < 0.6 * len(overlays(prompt, waiting=0))
    prompt, late = (rig.send("stop").settle() for rig in (prompt, late))
    assert np.isfinite(late.saved_runs()[-1].recording.x_px).all()
    assert late["period"].value == approx(prompt["period"].value, rel=1e-4)


def test_the_trackers_frames_are_let_go_before_the_fit(monkeypatch):
    rig = Rig().start_camera().feed(frames()[:100])
    pixels = frames()[100].pixels.copy()
    remembered = weakref.ref(pixels)
    rig.feed([replace(frames()[100], pixels=pixels), frames()[101]])
    del pixels
    assert remembered() is not None
    at_the_fit = []
    monkeypatch.setattr(Results, "show", lambda *_: at_the_fit.append(remembered()))
    rig.send("stop").settle()
    assert at_the_fit == [None]


def test_the_coach_speaks_before_start():
    rig = Rig().send("camera-on", "capture", numbers=SIZE_PX)
    rig.feed([replace(frame, pixels=frame.pixels // 16) for frame in frames()[:40]])
    assert WORDS["coach-too-dark"] in rig["coach"].texts


def test_start_again_turns_the_camera_back_on_and_begins_a_new_run():
    rig = Rig().start_camera().feed(frames()[:120]).send("stop").settle().send("start")
    assert len(rig.commands("camera.on")) == 1
    rig.send("camera-on", "capture", numbers=SIZE_PX)
    assert (rig["status"].state, rig["period"].value) == ("running", None)
