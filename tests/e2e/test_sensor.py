"""The phone as the bob, from the browser's own events to the result."""

from playwright.sync_api import expect
from pytest import approx

from tests.e2e.driver import PHONE, control, in_engine, outcome, part
from tests.gyroscopes import swinging_phone

# The readings carry their own times, so the test does not depend on how fast it runs.
PLAY = """(rows) => {
  for (const [seconds, alpha, beta, gamma, x, y, z] of rows) {
    const readings = { rotationRate: { alpha, beta, gamma }, accelerationIncludingGravity: { x, y, z } };
    const event = new DeviceMotionEvent("devicemotion", readings);
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: 1000 * seconds }));
  }
}"""
HIDE = """Object.defineProperty(document, "hidden", { value: true });
document.dispatchEvent(new Event("visibilitychange"))"""


def value(page, name):
    return float(page.get_by_test_id(name).get_attribute("data-value"))


def test_the_sensor_is_refused_then_missing_then_measures_until_the_screen_goes_off(open_page):
    page, phone = open_page(**PHONE), swinging_phone(2, amplitude_deg=25, duration_s=33)
    status, rows = page.get_by_test_id("status"), phone.rows().tolist()

    page.evaluate("void (DeviceMotionEvent.requestPermission = async () => 'denied')")
    page.get_by_test_id("sensor-on").click()
    expect(status).to_contain_text("not allowed")
    page.evaluate("void (DeviceMotionEvent.requestPermission = async () => 'granted')")
    page.get_by_test_id("sensor-on").click()
    expect(status).to_contain_text("no gyroscope")

    page.get_by_test_id("sensor-on").click()
    page.evaluate(f"(rows) => void (window.resting = setInterval({PLAY}, 50, rows))", rows[:1])
    page.get_by_test_id("start").click()
    expect(status).to_have_attribute("data-state", "countdown")
    page.evaluate(f"(rows) => (clearInterval(resting), ({PLAY})(rows))", rows)
    page.wait_for_selector("[data-testid=period][data-value]")
    page.evaluate(HIDE)

    assert outcome(page) == "done"
    expect(part(page, "warnings")).to_contain_text("The run ended when")
    assert value(page, "small-angle-period") == approx(phone.period_s, rel=200e-6)
    assert value(page, "amplitude") == approx(phone.amplitude_rad(3), rel=0.02)


def test_the_spring_is_fetched_when_it_is_chosen(open_page):
    page = open_page()
    is_there = "import importlib.util, json; json.dumps(bool(importlib.util.find_spec('pendweb.analysis.spring')))"
    assert not in_engine(page, is_there)
    control(page, "kind").select_option("spring")
    page.get_by_test_id("sample").click()
    page.wait_for_selector("[data-testid=spring-constant][data-value]")
    assert value(page, "spring-constant") == approx(8, rel=0.03)
