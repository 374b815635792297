import math
import re

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.e2e import driver, phones
from tests.e2e.scenes import HELD_PATIENCE, LOOP_PERIOD_S, PERIOD_RATIO
from tests.e2e.test_notebook import wait_until_stored

HIDE_TAB = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
REFUSE = "(name) => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name)); }"
ANSWER_LATE = """() => {
  const ask = navigator.mediaDevices.getUserMedia;
  navigator.mediaDevices.getUserMedia = (wishes) =>
    new Promise((resolve) => (window.allow = () => resolve((navigator.mediaDevices.getUserMedia = ask)(wishes))));
}"""
ALL_RELEASED = "() => phone.tracks.length && phone.tracks.every((track) => track.readyState === 'ended')"


@pytest.fixture
def without_engine(browser):
    """Makes profiles in which the engine never finishes downloading."""
    contexts = []

    def new_context(script=HELD_PATIENCE, **options):
        contexts.append(driver.new_context(browser, **options))
        contexts[-1].add_init_script(script)
        contexts[-1].route("**/packs.json", lambda _: None)
        return contexts[-1]

    yield new_context
    for context in contexts:
        context.close()


def test_a_student_aims_while_the_engine_loads_then_measures_g_and_downloads_the_angles(open_page, without_engine):
    context = without_engine(phones.script(phones.ANDROID, turn=0), **driver.PHONE)
    page = open_page(context=context, wait=False)
    page.get_by_test_id("camera-on").click()
    page.wait_for_function("() => document.querySelector('#camera').videoWidth > 0")
    page.locator("#grid").click()
    expect(page.locator(".stage.with-grid")).to_be_visible()
    expect(page.locator("#loading progress")).to_be_visible()
    expect(page.get_by_test_id("start")).to_be_disabled()
    context.unroute("**/packs.json")

    phones.run_for(page, seconds=6, stops=False)
    assert driver.value_of(page, "period") == approx(LOOP_PERIOD_S, rel=0.002)
    expect(page.locator("[data-route=measure]")).to_contain_text("implies a length")
    page.get_by_test_id("length").fill("35,5")
    page.get_by_test_id("stop").click()
    assert driver.outcome(page) == "done"
    true_g = 4 * math.pi**2 * 0.355 * (PERIOD_RATIO / LOOP_PERIOD_S) ** 2
    assert driver.value_of(page, "g") == approx(true_g, rel=0.004)
    assert page.evaluate(ALL_RELEASED)
    (angles_deg,) = phones.downloaded_columns(page, "angle_deg")
    assert max(angles_deg) == approx(15, abs=2)


def test_without_a_capture_clock_a_hidden_tab_a_silent_camera_and_a_crash_lose_nothing(open_page):
    page = open_page(script=phones.script(phones.WEBCAM, hasCaptureTime=False))

    def assert_kept():
        assert driver.outcome(page) == "done"
        assert driver.value_of(page, "period") == approx(LOOP_PERIOD_S, rel=0.002)

    page.get_by_test_id("camera-on").click()
    phones.run_for(page, seconds=5, stops=False)
    page.evaluate(HIDE_TAB, True)
    assert_kept()
    expect(driver.part(page, "warnings")).to_contain_text("page was hidden")
    page.evaluate(HIDE_TAB, False)

    phones.run_for(page, seconds=5, stops=False)
    page.evaluate("phone.isSilent = true; letSecondsPass(20)")
    assert_kept()
    expect(driver.part(page, "warnings")).to_contain_text("camera was lost")
    page.evaluate("phone.isSilent = false")

    phones.run_for(page, seconds=5, stops=False)
    wait_until_stored(page, lambda entry: not entry["run"]["finished"] and entry["layout"]["duration_s"] > 4)
    driver.engine_worker(page).evaluate("setTimeout(() => pyodide.runPython('import os; os.abort()'))")
    expect(page.locator("#engine-restarted")).to_be_visible()
    assert_kept()
    expect(page.get_by_test_id("stop")).to_be_hidden()
    page.errors.clear()


def test_each_camera_failure_gets_its_own_advice_which_outlasts_the_loading_and_follows_the_language(
    open_page, without_engine
):
    page = open_page(context=without_engine(), wait=False)
    status = page.get_by_test_id("status")
    advice = {
        "NotAllowedError": "refused",
        "NotFoundError": "No camera",
        "NotReadableError": "busy",
        "OverconstrainedError": "no longer there",
        "AbortError": "did not start",
        "SecurityError": "switched off",
    }
    for error_name, words in advice.items():
        page.evaluate(REFUSE, error_name)
        page.get_by_test_id("camera-on").click()
        expect(status).to_contain_text(words)
    page.evaluate(
        "() => { delete Navigator.prototype.mediaDevices; window.__defineGetter__('isSecureContext', () => false); }"
    )
    page.get_by_test_id("camera-on").click()
    expect(status).to_contain_text("https://")
    expect(page.locator("#way-out")).to_be_hidden()

    page.context.unroute("**/packs.json")
    driver.wait_for_engine(page)
    page.locator("#language").select_option("pt")
    expect(page.get_by_test_id("sample")).to_contain_text("exemplo")
    driver.settled(page)
    expect(status).to_contain_text("página segura")
    expect(status).to_have_attribute("data-state", "failed")
    assert page.get_by_test_id("period").get_attribute("data-value") is None


def test_no_wait_for_the_camera_or_the_engine_is_endless(open_page, without_engine):
    page = open_page(context=without_engine(phones.script(phones.WEBCAM)), wait=False)
    status = page.get_by_test_id("status")
    page.evaluate(ANSWER_LATE)
    page.get_by_test_id("camera-on").click()
    expect(page.locator("#camera-waiting")).to_be_visible()
    page.wait_for_function("() => window.allow !== undefined")
    page.evaluate("letSecondsPass(45)")
    expect(status).to_contain_text("got no answer")
    page.evaluate("allow()")
    page.wait_for_function(ALL_RELEASED)

    page.evaluate("phone.isSilent = true")
    page.get_by_test_id("camera-on").click()
    expect(page.locator("#camera")).to_be_visible()
    page.evaluate("letSecondsPass(15)")
    expect(status).to_contain_text("sends no picture")
    assert page.evaluate(ALL_RELEASED)
    assert page.evaluate("phone.locks.every((lock) => lock.released)")

    with page.expect_navigation():
        page.locator("#standstill button").click()
    expect(page.locator("#standstill")).to_be_hidden()


@pytest.mark.parametrize(
    ("allowed", "script", "words"),
    [
        ("", "", "does not let it use the camera"),
        ("", "delete Document.prototype.featurePolicy", "perhaps by the page around this one"),
        ("camera", "", "Allow it in this site's settings"),
    ],
    ids=["camera not passed on", "in a browser that does not tell", "passed on, and refused by the user"],
)
def test_inside_a_course_page_a_refusal_names_its_real_cause(without_engine, site_url, allowed, script, words):
    page = without_engine(HELD_PATIENCE + script).new_page()
    page.goto(site_url.replace("127.0.0.1", "localhost") + "licences.txt")
    embed = (
        "([src, allow]) => document.body.replaceChildren(Object.assign(document.createElement('iframe'), {src, allow}))"
    )
    with page.expect_event("framenavigated", lambda frame: frame.url == site_url) as framed:
        page.evaluate(embed, [site_url, allowed])
    frame = framed.value
    frame.wait_for_selector("body[data-page]")
    frame.evaluate(REFUSE, "NotAllowedError")
    frame.get_by_test_id("camera-on").dispatch_event("click")
    expect(frame.get_by_test_id("status")).to_contain_text(words)
    expect(frame.locator("#way-out")).to_be_visible(visible=not allowed)
    if not allowed:
        with page.context.expect_page() as opened:
            frame.locator("#way-out a").dispatch_event("click")
        expect(opened.value).to_have_url(site_url)


@pytest.mark.parametrize(
    ("agent", "link"),
    [
        (phones.IPHONE_AGENT + " Instagram 300.0", r"x-safari-http://127.*/#measure"),
        (phones.ANDROID_AGENT.replace("K)", "K; wv)"), r"intent://127.*/#measure#Intent;scheme=http;end"),
    ],
    ids=["iOS", "Android"],
)
def test_inside_an_app_the_systems_browser_is_offered_at_once(open_page, without_engine, site_url, agent, link):
    page = open_page(context=without_engine(user_agent=agent), wait=False)
    expect(page.locator("#way-out .in-app")).to_be_visible()
    expect(page.locator("#way-out .address")).to_have_text(site_url)
    page.evaluate(REFUSE, "NotAllowedError")
    page.get_by_test_id("camera-on").click()
    expect(page.get_by_test_id("status")).to_contain_text("This app does not let")
    page.evaluate("addEventListener('click', (event) => event.preventDefault())")
    page.locator("#way-out a").click()
    expect(page.locator("#way-out a")).to_have_attribute("href", re.compile(link))
