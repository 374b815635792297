"""The main flows in Firefox and WebKitGTK, which Playwright cannot drive in Debian's builds. It is not part of CI.

    pip install selenium
    python -m tests.e2e.other_browsers firefox          # needs firefox-esr and geckodriver
    xvfb-run python -m tests.e2e.other_browsers webkit  # needs webkit2gtk-driver and gstreamer1.0-libav

A second argument names a folder for screenshots.
"""

import shutil
import sys
import tempfile
import traceback
from pathlib import Path

from pytest import approx
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

import pendweb
from pendweb.cli.site.build import build_site
from pendweb.synthetic import SAMPLE_GRAVITY_M_S2
from tests.e2e import driver, phones, scenes
from tests.films import write_film

# Without a graphics card, WebKitGTK takes some three frames a second from a video element.
PATIENCE_S = 400


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


class Visit:
    def __init__(self, browser, url, folder):
        self.browser, self.folder = browser, folder
        browser.set_window_size(1200, 900)
        browser.get(url)
        self.wait_for("body[data-engine=ready]")

    def wait_for(self, selector):
        found = WebDriverWait(self.browser, PATIENCE_S).until(
            lambda browser: browser.find_elements("css selector", selector)
        )
        return found[0]

    def value(self, name):
        return float(self.wait_for(f"[data-testid={name}][data-value]").get_attribute("data-value"))

    def measure(self, act):
        self.browser.execute_script("document.querySelector('#status').dataset.state = ''")
        act()
        status = self.wait_for("#status:is([data-state=done], [data-state=failed])")
        assert status.get_attribute("data-state") == "done", status.text

    def go(self, route):
        self.browser.execute_script(f"location.hash = '{route}'")


def sample(visit):
    visit.measure(visit.wait_for("[data-testid=sample]").click)
    assert visit.value("g") == approx(SAMPLE_GRAVITY_M_S2, rel=5e-4)


def video_file(visit):
    video = write_film(scenes.phone_film(), visit.folder / "swing.mp4", quarter_turns=1)
    visit.measure(lambda: visit.wait_for("#file").send_keys(str(video)))
    assert visit.value("period") == approx(pendweb.measure(video).period_s.value, rel=2e-4)
    assert visit.browser.execute_script(
        "const { width, height } = document.querySelector('.picture'); return height > width"
    )


def camera(visit):
    visit.browser.execute_script(phones.script(phones.WEBCAM, throughElement=True))
    visit.wait_for("#camera-on").click()
    visit.wait_for(".bench[data-state=aiming]")
    visit.wait_for("[name=stop-after] [value='10']").click()
    visit.measure(visit.wait_for("#start:enabled").click)
    assert visit.value("period") == approx(scenes.LOOP_PERIOD_S, rel=2e-3)


def simulator(visit):
    for route in ("simulate/compare", "simulate/double", "simulate/coupled", "simulate"):
        visit.go(route)
        visit.wait_for(f"[data-route='{route}'] .plot canvas")


def notebook_after_a_reload(visit):
    visit.go("notebook")
    visit.browser.refresh()
    visit.wait_for("[data-panel=notebook] [data-key] [name=run-open]").click()
    visit.wait_for("#status[data-state=done]")
    assert visit.value("period") > 1


def main(name, screenshots=None):
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        build_site(Path(scratch, driver.SUB_PATH))
        with driver.served(Path(scratch)) as url, {"firefox": firefox, "webkit": webkit}[name]() as browser:
            print(name, browser.capabilities["browserVersion"])
            visit = Visit(browser, url, Path(scratch))
            for flow in (sample, video_file, camera, simulator, notebook_after_a_reload):
                try:
                    flow(visit)
                    print(f"{flow.__name__}: works", flush=True)
                except Exception:
                    failures += 1
                    print(f"{flow.__name__}: FAILS\n{traceback.format_exc(limit=3)}", flush=True)
                if screenshots:
                    browser.save_screenshot(Path(screenshots, f"{name}-{flow.__name__}.png"))
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
