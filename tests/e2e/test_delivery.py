"""Getting the site onto a device: weak networks, no network, updates and old browsers."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from pendweb.cli.site import vendor
from pendweb.cli.site.build import CONTENTS
from pendweb.cli.site.server import SiteHandler
from tests.e2e import driver
from tests.e2e.test_tables import TIME_S, swing
from tests.formats.tables.made_up import workbook


def network():
    """A server that logs what is asked of it, and that can refuse the packs or cut each one off halfway."""

    class Network(SiteHandler):
        requests, trouble = [], None

        def do_GET(self):  # noqa: N802
            name = Path(urlsplit(self.path).path).name
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.requests.append((name, start))
            if not name.endswith(".pack") or not self.trouble:
                return super().do_GET()
            if self.trouble == "down":
                return self.send_error(503)
            data = Path(self.translate_path(self.path)).read_bytes()
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(data) - start)
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
            self.end_headers()
            return self.wfile.write(data[start:] if start else data[: len(data) // 2])

    return Network


def test_a_failed_download_is_explained_and_a_broken_one_resumes(browser, site_root):
    server = network()
    with driver.served(site_root, server) as url, driver.new_context(browser) as context:
        server.trouble = "down"
        page = driver.visit(context, url + "#simulate", wait=False)
        expect(page.locator("#download-failed")).to_be_visible()
        server.trouble = "cut"
        page.locator("#download-failed button").click()
        page.wait_for_selector("body[data-engine=ready]")
    assert any(name.startswith("python-") and start > 0 for name, start in server.requests)
    assert not any(name.startswith("opencv-") for name, _ in server.requests)


def publish_new_style(site):
    """Change one file, and its hash where a build would."""
    before = (site / "style.css").read_bytes()
    after = before.replace(b"#f4f6f9", b"#f4f6f0")
    (site / "style.css").write_bytes(after)
    worker = site / "service-worker.js"
    worker.write_text(worker.read_text().replace(vendor.sha256(before), vendor.sha256(after)))


def use_what_loads_on_demand(page):
    """None of it was used while there was a network."""
    driver.control(page, "mark-by-hand").click()
    expect(driver.control(page, "mark-picture")).to_be_visible()
    driver.control(page, "mark-done").click()
    table = workbook(Data=[["t", "x", "y"], *zip(TIME_S, *swing(1.605), strict=True)])
    page.get_by_test_id("file").set_input_files({"name": "lab.xlsx", "mimeType": "", "buffer": table})
    expect(page.get_by_test_id("period")).to_contain_text("1.60")

    page.evaluate("location.hash = 'simulate/play'")
    expect(driver.part(page, "stage")).to_have_attribute("role", "img")
    page.evaluate("location.hash = 'simulate/code'")
    driver.control(page, "sheet-free").click()
    expect(driver.part(page, "editor")).to_have_attribute("data-state", "free")
    for code, output in (("print(6 * 7)", "42"), ("print(len(runs), round(runs[-1].period_s, 1))", "2 1.6")):
        page.get_by_test_id("code").fill(code)
        page.get_by_test_id("run-code").click()
        expect(page.get_by_test_id("code-output")).to_have_text(output)
    page.evaluate("location.hash = 'class'")
    driver.control(page, "task-make").click()
    expect(page.locator(".qr:visible")).to_be_visible()
    expect(page.locator("#scan-on")).to_be_enabled()
    assert page.errors == []


def test_after_one_visit_it_works_offline_and_an_update_fetches_only_what_changed(
    browser, site_root, tmp_path, phone_video
):
    root, server = shutil.copytree(site_root, tmp_path / "host"), network()
    with driver.new_context(browser, service_workers="allow") as context:
        with driver.served(root, server) as url:
            page = driver.visit(context, url)
            page.wait_for_function("() => navigator.serviceWorker.controller")
            assert context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []

            publish_new_style(root / driver.SUB_PATH)
            server.requests.clear()
            page.evaluate("async () => { window.isFirstLoad = true; (await navigator.serviceWorker.ready).update(); }")
            expect(page.locator("#update")).to_be_visible()
            assert {name for name, _ in server.requests} == {"service-worker.js", "style.css"}
            assert page.evaluate("isFirstLoad")

        with page.expect_navigation():
            page.locator("#update button").click()
        driver.wait_for_engine(page)
        expect(page.locator("body")).to_have_css("background-color", "rgb(244, 246, 240)")
        assert driver.measure_file(page, phone_video) == "done"
        use_what_loads_on_demand(page)
        stored = page.evaluate("async () => (await (await caches.open((await caches.keys())[0])).keys()).length")
        # One more: Python's WebAssembly, unpacked, which this visit fetched from the service worker.
        assert stored == len(json.loads((root / driver.SUB_PATH / CONTENTS).read_bytes())) + 1
        fetched = driver.engine_worker(page).evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
        assert any(name.endswith(".pack.wasm") for name in fetched)


def test_an_old_browser_is_told_so(open_page):
    page = open_page(script="delete window.DecompressionStream", wait=False)
    expect(page.locator("#old-browser")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-engine", "failed")
    page.errors.clear()
