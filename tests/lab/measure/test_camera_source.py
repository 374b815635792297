import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.lab.events import Fault, Pressed, Tick
from pendweb.lab.measure.camera_source import CameraOff, CameraOn
from tests.lab.measure.rig import BLANKS, FILM, SIZE_PX, Rig, frames, says

TRUTH = FILM.truth()
made_up = pytest.mark.usefixtures("known_tracker")


def uncertainty(text):
    return float(text.split("±")[1].split()[0])


def test_a_live_run_shows_a_shrinking_uncertainty_and_ends_with_g():
    rig = Rig().press("all-digits").start_camera().feed(frames()[:100])
    assert rig["status"].state == "running"
    assert rig["period"].value == approx(TRUTH.period_s, rel=2e-3)
    assert rig["g"].value is None
    early = rig["period"].text

    rig.type("length", "24,85").feed(frames()[100:])
    assert uncertainty(rig["period"].text) < uncertainty(early)
    assert rig.press("stop")["status"].state == "done"
    assert rig["g"].value == approx(4 * math.pi**2 * 0.2485, rel=2e-3)
    assert len(rig.commands("camera.off")) == 1


@made_up
def test_the_angle_plot_keeps_up_with_the_frames_between_estimates():
    rig = Rig().start_camera().feed(BLANKS[:100])
    true = FILM.true_track()
    for number in range(100, 120):
        curve = rig.feed([BLANKS[number]])["angle-plot"].curves[0]
        assert curve.x[-1] >= true.time_s[number - 1]
        newest = round(curve.x[-1] * FILM.timing.rate_hz)
        assert curve.y[-1] == approx(math.degrees(math.asin((true.x_px[newest] - 128) / 150)), abs=1.5)


@made_up
def test_the_countdown_keeps_the_tap_out_of_the_run_and_the_timer_ends_it():
    rig = Rig().type("countdown", "3").type("stop-after", "5").start_camera().feed(BLANKS[:30])
    assert (rig["status"].state, rig["countdown-left"].text) == ("countdown", "2")
    assert rig.feed(BLANKS[30:]).settle()["status"].state == "done"
    assert rig["angle-plot"].curves[0].x[[0, -1]] == approx([0, 5], abs=0.06)


@made_up
@pytest.mark.parametrize(
    ("event", "code"),
    [
        (CameraOff("hidden"), "run-hidden"),
        (CameraOff("lost"), "run-camera-lost"),
        (CameraOn(SIZE_PX[::-1], "capture"), "run-camera-turned"),
        (Fault(), "run-fault"),
    ],
)
def test_an_interrupted_run_keeps_what_was_measured_and_says_why(event, code):
    rig = Rig().start_camera().feed(BLANKS[:120]).send(event).settle()
    assert rig["period"].value == approx(TRUTH.period_s, rel=1e-3)
    assert rig.warns(code)
    assert rig.entries()[0].run.finished


@made_up
def test_a_crash_would_lose_at_most_five_seconds():
    rig = Rig().start_camera()
    for frame in BLANKS:
        saved = rig.feed([frame]).entries()
        assert frame.time_s - (saved[0].layout.duration_s if saved else 0) < 5


def test_a_still_scene_gives_advice_and_no_number():
    rig = Rig().start_camera().feed([replace(frame, pixels=frames()[0].pixels) for frame in frames()[:80]])
    assert (rig.press("stop")["status"].state, rig["period"].value, rig.entries()) == ("failed", None, [])


@made_up
@pytest.mark.parametrize("behind", [{"dropped": 1}, {"waiting": 1}])
def test_a_device_that_is_still_behind_after_the_search_is_asked_for_smaller_pictures(behind):
    assert len(Rig().start_camera().feed(BLANKS[:70], **behind).feed(BLANKS[70:150]).commands("camera.feed")) == 2
    orders = Rig().start_camera().feed(BLANKS[:150], **behind).commands("camera.feed")
    assert orders[-1]["width"] < orders[-2]["width"]


@pytest.mark.parametrize(
    ("size_px", "rate_hz", "reduced_px"),
    [((1280, 720), 30, (426, 240)), ((1280, 720), 60, (320, 180)), ((480, 640), 60, (240, 320))],
)
def test_a_fast_camera_is_reduced_by_halves(size_px, rate_hz, reduced_px):
    (order,) = Rig().send(CameraOn(size_px, "capture", rate_hz)).commands("camera.feed")
    assert (order["width"], order["height"]) == reduced_px


def test_late_frames_are_drawn_less_often_and_measured_all_the_same():
    def overlays(rig, waiting):
        return {rig.feed([frame], waiting=waiting)["overlay"] for frame in frames()}

    prompt, late = Rig().start_camera(), Rig().start_camera()
    assert len(overlays(late, waiting=2)) < 0.6 * len(overlays(prompt, waiting=0))
    assert np.isfinite(late.press("stop")["angle-plot"].curves[0].y).all()
    assert late["period"].value == approx(prompt.press("stop")["period"].value, rel=1e-4)


def test_the_trackers_frames_are_let_go_before_the_fit():
    rig = Rig().press("all-digits").start_camera().feed(frames()[:100])
    pixels = frames()[100].pixels.copy()
    remembered = weakref.ref(pixels)
    rig.feed([replace(frames()[100], pixels=pixels), frames()[101]])
    del pixels
    assert remembered() is not None
    rig.send(Pressed("stop"), Tick(), Tick())
    assert (rig["status"].state, remembered()) == ("fitting", None)


def test_advice_comes_before_start():
    rig = Rig().send(CameraOn(SIZE_PX, "capture"))
    rig.feed([replace(frame, pixels=frame.pixels // 16) for frame in BLANKS[:40]])
    assert says("coach-too-dark", *rig["advice"].texts)


@made_up
def test_start_again_turns_the_camera_back_on_and_begins_a_new_run():
    rig = Rig().start_camera().feed(BLANKS[:120]).press("stop").press("start")
    assert len(rig.commands("camera.on")) == 1
    rig.send(CameraOn(SIZE_PX, "capture"))
    assert (rig["status"].state, rig["period"].value) == ("running", None)


@made_up
def test_a_double_tap_on_start_or_stop_counts_once():
    rig = Rig().start_camera().feed(BLANKS[:4]).send(Pressed("stop"))
    assert (rig["status"].state, rig.commands("camera.off")) == ("running", [])
    rig.feed(BLANKS[4:120]).send(Pressed("stop"), Pressed("start"))
    assert (rig.settle()["status"].state, rig.commands("camera.on")) == ("done", [])
