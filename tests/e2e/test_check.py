import re

from playwright.sync_api import expect

from tests.e2e import driver
from tests.e2e.scenes import WATCH_CAMERA_TRACKS

REFUSE_CAMERA = 'navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"));'
NO_DECODER_OR_STORE = """
delete window.VideoDecoder;
IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); };"""
FETCHED = "performance.getEntriesByType('resource').map(({ name }) => name).join()"


def report_of(page):
    page.get_by_test_id("check-report").wait_for()
    return page.get_by_test_id("check-report").inner_text()


def test_the_check_tries_everything_and_leaves_nothing_behind(open_page, camera_film):
    page = open_page(
        camera_film=camera_film, script=WATCH_CAMERA_TRACKS, permissions=["clipboard-read", "clipboard-write"]
    )
    assert not re.search("check|trial", page.evaluate(FETCHED))
    page.locator("footer").get_by_text("Check this device").click()
    report = report_of(page)
    # Whether the pace is good depends on the machine's load.
    for line in (
        "storage: good",
        "VP9: decoder",
        "engine: good",
        "true_period_s",
        "sample: good",
        "track_ms",
        "rate_hz",
    ):
        assert line in report
    assert float(re.search(r"difference_from_screen: (\S+)", report)[1]) < 10
    assert page.url.split("/")[2] not in report
    assert page.evaluate("tracks.length > 0 && tracks.every((track) => track.readyState === 'ended')")

    page.get_by_label("This picture is sideways").check()
    expect(page.locator("#check-verdict")).to_contain_text("the live camera did not pass")
    page.get_by_text("Copy the report").click()
    expect(page.locator("#check-copied")).to_have_text("Copied.")
    assert "looks_turned: True" in page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("link", name="Notebook").click()
    driver.settled(page)
    expect(page.locator("[data-panel=notebook] [data-key]")).to_have_count(0)


def test_a_failed_engine_and_a_refused_camera_lead_to_a_report(open_page, browser):
    with driver.new_context(browser) as context:
        context.route("**/packs/python-*", lambda route: route.fulfill(status=404))
        page = open_page(context=context, script=REFUSE_CAMERA + NO_DECODER_OR_STORE, wait=False)
        expect(page.locator("#download-failed a[href='#check']")).to_be_visible()
        page.get_by_test_id("camera-on").click()
        page.locator("#camera-help").click()
        report = report_of(page)
        for line in ("engine: bad", "failure: download", "failure: NotAllowedError", "sample: skipped", "VP9: element"):
            assert line in report
        assert "storage: limited\n  failure: SecurityError" in report
        expect(page.locator("#check-camera-finding")).to_contain_text("The camera was refused")
        page.errors[:] = [error for error in page.errors if "Traceback" in error]
