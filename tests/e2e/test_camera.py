import csv
import math

from playwright.sync_api import expect
from pytest import approx

from tests.e2e import driver
from tests.e2e.scenes import LOOP_PERIOD_S, PAINTED_CAMERA, PERIOD_RATIO, WATCH_CAMERA_TRACKS

# Chromium's fake camera plays its film more slowly on a busy machine. The benchmarks measure the accuracy.
TOLERANCE = 0.1
# Only the screen's clock runs. It and the scene wait for each frame, so that a busy machine changes nothing.
OLD_SAFARI_CLOCKS = """
window.sceneMs = 0;
const onFrame = HTMLVideoElement.prototype.requestVideoFrameCallback;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (take) {
  return onFrame.call(this, (_, { captureTime, ...frame }) => take((sceneMs += 33), { ...frame, mediaTime: 0 }));
};"""
HIDE_TAB = """() => {
  Object.defineProperty(document, "hidden", { value: true, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def run_for(page, seconds):
    page.get_by_test_id("start").click()
    page.wait_for_function(
        "(s) => parseInt(document.querySelector('.badge:not([hidden])')?.textContent) >= s", arg=seconds
    )
    return driver.value_of(page, "period")


def test_a_student_aims_while_the_engine_loads_then_measures_g_and_downloads_the_angles(open_page, camera_film):
    page = open_page(camera_film=camera_film, script=WATCH_CAMERA_TRACKS, wait=False, **driver.PHONE)
    held = []
    page.context.route("**/packs/*", lambda route: held.append(route))
    page.reload()
    page.get_by_test_id("camera-on").click()
    page.wait_for_function("() => document.querySelector('#camera').videoWidth > 0")
    page.locator("#grid").click()
    expect(page.locator(".stage.with-grid")).to_be_visible()
    expect(page.locator("#loading progress")).to_be_visible()
    expect(page.get_by_test_id("start")).to_be_disabled()
    page.context.unroute("**/packs/*")

    assert run_for(page, seconds=6) == approx(LOOP_PERIOD_S, rel=TOLERANCE)
    expect(driver.part(page, "theory")).to_contain_text("implies a length")
    page.get_by_test_id("length").fill("35,5")
    page.get_by_test_id("stop").click()
    assert driver.outcome(page) == "done"
    true_g = 4 * math.pi**2 * 0.355 * (PERIOD_RATIO / LOOP_PERIOD_S) ** 2
    assert driver.value_of(page, "g") == approx(true_g, rel=2 * TOLERANCE)
    # The camera's track, and the copy from which its frames are read.
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended", "ended"]

    with driver.downloaded(page, page.get_by_test_id("download")).open(encoding="utf-8-sig") as file:
        angles_deg = [float(row["angle_deg"]) for row in csv.DictReader(file) if row["angle_deg"]]
    assert max(angles_deg) == approx(15, abs=2)


def test_without_a_capture_clock_a_hidden_tab_ends_the_run_and_a_crash_loses_nothing(open_page):
    page = open_page(script=PAINTED_CAMERA + OLD_SAFARI_CLOCKS)
    page.get_by_test_id("camera-on").click()
    run_for(page, seconds=6)
    page.evaluate(HIDE_TAB)
    assert driver.outcome(page) == "done"
    expect(driver.part(page, "warnings")).to_contain_text("page was hidden")
    assert driver.value_of(page, "period") == approx(LOOP_PERIOD_S, rel=TOLERANCE)

    run_for(page, seconds=8)
    driver.engine_worker(page).evaluate("setTimeout(() => pyodide.runPython('import os; os.abort()'))")
    expect(page.locator("#engine-restarted")).to_be_visible()
    assert driver.outcome(page) == "done"
    assert driver.value_of(page, "period") == approx(LOOP_PERIOD_S, rel=TOLERANCE)
    expect(page.get_by_test_id("stop")).to_be_hidden()
    page.errors.clear()


def test_each_camera_failure_gets_its_own_advice_and_no_number(open_page):
    page = open_page(wait=False)
    advice = {
        "NotAllowedError": "refused",
        "NotFoundError": "No camera",
        "NotReadableError": "busy",
        "OverconstrainedError": "no longer there",
        "AbortError": "did not start",
        "SecurityError": "switched off",
    }
    refuse = "(name) => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name)); }"
    for error_name, words in advice.items():
        page.evaluate(refuse, error_name)
        page.get_by_test_id("camera-on").click()
        expect(page.get_by_test_id("status")).to_contain_text(words)
    page.evaluate(
        "() => { delete Navigator.prototype.mediaDevices; window.__defineGetter__('isSecureContext', () => false); }"
    )
    page.get_by_test_id("camera-on").click()
    expect(page.get_by_test_id("status")).to_contain_text("https://")
    expect(page.get_by_test_id("status")).to_have_attribute("data-state", "failed")
    assert page.get_by_test_id("period").get_attribute("data-value") is None
