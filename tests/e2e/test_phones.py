"""A live measurement on a stand-in for each kind of phone."""

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.e2e import driver, phones
from tests.e2e.scenes import AMPLITUDE_RAD, LOOP_PERIOD_S

RUN_S = 5
GC_EXPORTS = {"trampoline_call", "JsvError_Check"}


def visited(browser, site_url, phone, agent, **options):
    with phones.context_of(browser, phone, agent, **options) as context:
        page = driver.visit(context, site_url)
        yield page
        assert not page.errors, "\n".join(page.errors)


def turn_on(page, **changes):
    page.evaluate(
        "(changes) => { document.querySelector('#camera-off').click(); Object.assign(phone, changes) }", changes
    )
    page.get_by_test_id("camera-on").click()
    wait_until_aiming(page)


def wait_until_aiming(page):
    page.wait_for_selector("body[data-camera] .bench[data-state=aiming]")


def choose_lens(page, name):
    page.locator("#camera-choice").select_option(label=name)
    page.wait_for_function("() => phone.frames > 30 && document.querySelector('#camera-waiting').hidden")
    wait_until_aiming(page)


def assert_measures_what_the_screen_shows(page):
    phones.run_for(page, RUN_S)
    assert driver.outcome(page) == "done"
    assert driver.value_of(page, "period") == approx(LOOP_PERIOD_S, rel=0.002)
    width, height = page.evaluate("phone.turn % 180 ? phone.sensor.toReversed() : phone.sensor")
    (across, down), length_px = phones.PENDULUM["pivot"], phones.PENDULUM["length"]
    x_px, y_px = phones.downloaded_columns(page, "x_px", "y_px")
    ends_px = across * width + length_px * np.sin([-AMPLITUDE_RAD, AMPLITUDE_RAD])
    assert [x_px.min(), x_px.max(), y_px.max()] == approx([*ends_px, down * height + length_px], abs=2)


def held_locks(page):
    return page.evaluate("phone.locks.filter((lock) => !lock.released).length")


@pytest.fixture(scope="module")
def iphone(browser, site_url):
    yield from visited(browser, site_url, phones.IPHONE, phones.IPHONE_AGENT)


def test_the_screen_stays_awake_from_the_first_tap_until_the_camera_is_off(iphone):
    turn_on(iphone, locks=[])
    assert held_locks(iphone) == 1
    iphone.locator("#camera-off").click()
    assert held_locks(iphone) == 0


@pytest.mark.parametrize("wall", ["plain", "cluttered"])
@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270])
def test_an_iphone_measures_whichever_way_it_is_held(iphone, turn_deg, wall):
    turn_on(iphone, turn=turn_deg, wall=wall)
    assert_measures_what_the_screen_shows(iphone)


def test_an_iphone_measures_with_a_mirrored_front_camera(iphone):
    turn_on(iphone, turn=90, wall="plain")
    choose_lens(iphone, "Front Camera")
    assert_measures_what_the_screen_shows(iphone)
    assert iphone.evaluate("phone.opened.at(-1)") == "Front Camera"


@pytest.fixture(scope="module")
def ipad(browser, site_url):
    yield from visited(browser, site_url, phones.IPAD, phones.IPAD_AGENT, viewport={"width": 1080, "height": 810})


def test_an_ipad_measures_and_runs_no_wasm_gc_though_it_calls_itself_a_mac(ipad):
    turn_on(ipad)
    assert_measures_what_the_screen_shows(ipad)
    exports = driver.engine_worker(ipad).evaluate("wasmExports")
    assert set(exports["compiled"]) >= GC_EXPORTS
    assert exports["run"]
    assert GC_EXPORTS.isdisjoint(exports["run"])


@pytest.fixture(scope="module")
def android(browser, site_url):
    yield from visited(browser, site_url, phones.ANDROID, phones.ANDROID_AGENT)


def test_an_android_phone_measures_through_the_main_lens_at_the_rate_that_it_really_gives(android):
    turn_on(android, **phones.ANDROID)
    assert android.evaluate("phone.opened.at(-1)") == "camera2 0, facing back"
    expect(android.locator("#camera-choice option")).to_have_text(["Main camera", "Rear camera 2", "Front camera"])
    expect(android.locator("#low-rate")).to_be_hidden()
    assert_measures_what_the_screen_shows(android)
    (time_s,) = phones.downloaded_columns(android, "t_s")
    assert 1 / np.diff(time_s).mean() == approx(25, rel=0.01)


def test_frames_are_made_smaller_for_a_camera_that_is_fast_not_for_one_that_says_so(android):
    def pixels_sent(gaps):
        turn_on(android, sensor=(1280, 720), gaps=gaps)
        android.evaluate("phone.sentPixels = 0")
        return android.wait_for_function("() => phone.sentPixels").json_value()

    # 1280 × 720 is tracked at a third, or at a quarter above 45 frames a second.
    assert [pixels_sent([1 / 25]), pixels_sent([1 / 60])] == [426 * 240, 320 * 180]


def test_in_dim_light_it_advises_more_and_the_torch_gives_it(android):
    turn_on(android, **phones.ANDROID, isDim=True)
    expect(android.locator("#low-rate")).to_contain_text("only 12 frames a second")
    expect(android.locator("#low-rate")).to_be_visible()
    android.locator("#torch").click()
    expect(android.locator("#low-rate")).to_be_hidden()
    turn_on(android, isDim=False)
    expect(android.locator("#torch")).to_have_attribute("aria-pressed", "true")
    assert android.evaluate("phone.torch")


def test_a_chosen_lens_is_opened_at_the_next_visit_unless_it_is_busy(android):
    turn_on(android)
    choose_lens(android, "Rear camera 2")
    expect(android.locator("#torch")).to_be_hidden()
    choose_lens(android, "Front camera")
    android.context.route("**/packs/*", lambda _: None)  # the camera needs no engine
    android.reload()
    android.get_by_test_id("camera-on").click()
    expect(android.locator("#camera-choice")).to_have_value("front")
    assert android.evaluate("phone.opened") == ["camera2 1, facing front"]

    android.locator("#camera-off").click()
    android.evaluate("phone.lenses[0].isBusy = true")
    android.get_by_test_id("camera-on").click()
    expect(android.locator("#camera-choice")).to_have_value("main")
