"""Serves a built site under a sub-path and drives it in Chromium. Shared by tests and benchmarks."""

import contextlib
import json
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from pendweb.cli.site.build import build_site
from pendweb.cli.site.server import SiteHandler, site_server
from tests.chromium import best_chromium, lean_flags

SUB_PATH = "class/pendweb"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# Generous, because tests must pass on a busy machine. No test asserts a speed.
PATIENCE_MS = 180_000

expect.set_options(timeout=PATIENCE_MS / 3)


@contextlib.contextmanager
def served(root, handler=SiteHandler):
    """The address of the site that lies in root/SUB_PATH."""
    with site_server(root, 0, handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        finally:
            server.shutdown()


def launch(playwright, camera_film=None, flags=()):
    """A Chromium whose camera plays a y4m film, if one is given."""
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    camera.append(f"--use-file-for-fake-video-capture={camera_film}")
    arguments = [*lean_flags(playwright), *(camera if camera_film else []), *flags]
    return playwright.chromium.launch(executable_path=best_chromium(playwright), args=arguments)


def new_context(browser, **options):
    """Without the service worker unless asked for, since it would fetch the whole site each time."""
    context = browser.new_context(**{**LAPTOP, "service_workers": "block", "locale": "en-GB", **options})
    context.set_default_timeout(PATIENCE_MS)
    return context


def visit(context, url, wait=True):
    """A page, once its engine is ready. Its errors collect in `page.errors`."""
    page = context.new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.goto(url)
    if wait:
        wait_for_engine(page)
    return page


def wait_for_engine(page):
    page.wait_for_selector("body[data-engine=ready], body[data-engine=failed]")
    assert page.get_attribute("body", "data-engine") == "ready", page.errors


def part(page, name):
    """The element of the open panel that shows a part of its view, or a readout."""
    selectors = f'[data-view="{name}"]:not([data-when])', f'[data-view=readout][data-testid="{name}"]'
    return page.locator(f"[data-route]:not([hidden]) :is({', '.join(selectors)})")


def control(page, name):
    return page.locator(f'[data-route]:not([hidden]) [name="{name}"]')


def value_of(page, name):
    """The unrounded SI value of a part, once it has one."""
    return float(part(page, name).and_(page.locator("[data-value]")).first.get_attribute("data-value"))


def outcome(page):
    """How the measurement ended, "done" or "failed", once it has."""
    ended = page.wait_for_selector("#status[data-state=done], #status[data-state=failed]")
    return ended.get_attribute("data-state")


def measure_file(page, *files):
    page.get_by_test_id("file").set_input_files(list(files))
    return outcome(page)


def drop_file(page, name, data):
    drop = """([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(drop, [name, list(data)])


def settled(page):
    """Wait until the engine has answered everything that the page sent it."""
    page.evaluate(
        """async () => {
          await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
          await (await import("./page.js")).engine.send({ panel: "notebook", type: "Event" });
        }"""
    )


def downloaded(page, button):
    """The path of the file that a click on the button saves."""
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path())


def engine_worker(page):
    return next(worker for worker in reversed(page.workers) if worker.evaluate("'pyodide' in globalThis"))


def in_engine(page, python, **variables):
    """Run Python in the page's worker. Variables and the last expression, a JSON text, travel as JSON."""
    script = "([code, given]) => pyodide.runPythonAsync(code, { globals: pyodide.toPy(JSON.parse(given)) })"
    result = engine_worker(page).evaluate(script, [python, json.dumps(variables)])
    return result and json.loads(result)


@contextlib.contextmanager
def fresh_site(camera_film=None, flags=()):
    """For scripts: build, serve and launch, giving the browser and the site's address."""
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        build_site(Path(root, SUB_PATH))
        with served(Path(root)) as url:
            yield launch(playwright, camera_film, flags), url
