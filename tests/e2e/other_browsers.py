"""The main flows in Firefox and WebKitGTK, which Playwright cannot drive in Debian's builds. It is not part of CI.

    pip install selenium
    python -m tests.e2e.other_browsers firefox          # needs firefox-esr and geckodriver
    xvfb-run python -m tests.e2e.other_browsers webkit  # needs webkit2gtk-driver, and gstreamer1.0-libav, -gl and -x

A second argument names a folder for screenshots.
"""

import math
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

import cv2
import numpy as np
from pytest import approx
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import pendweb
from pendweb.cli.site.build import build_site
from pendweb.synthetic import SAMPLE_GRAVITY_M_S2
from tests import marked_scenes
from tests.e2e import driver, phones, scenes
from tests.e2e.test_tables import TIME_S, swing
from tests.films import write_film
from tests.formats.tables.made_up import workbook
from tests.lab.classroom.lesson_steps import G_M_S2, ten_swings_s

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
        self.browser.execute_script("location.hash = arguments[0]", route)
        self.wait_for(f"[data-route='{route.partition('?')[0]}']:not([hidden])")

    def shown(self, selector, text=""):
        """The element of the open panel, once it can be seen and holds this text."""

        def found(browser):
            elements = browser.find_elements("css selector", f"[data-route]:not([hidden]) {selector}")
            return next((it for it in elements if it.is_displayed() and text in it.get_property("textContent")), None)

        element = WebDriverWait(self.browser, PATIENCE_S).until(found)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def press(self, name):
        self.shown(f"[name={name}]:enabled").click()

    def type(self, name, text):
        field = self.shown(f"[name={name}]")
        field.clear()
        field.send_keys(text)

    def number(self, view):
        return float(self.shown(f"[data-view={view}][data-value]").get_attribute("data-value"))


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


def table(visit):
    path = visit.folder / "lab.xlsx"
    path.write_bytes(workbook(Data=[["t", "x", "y"], *zip(TIME_S, *swing(1.605), strict=True)]))
    visit.measure(lambda: visit.wait_for("#file").send_keys(str(path)))
    assert visit.value("period") == approx(1.605, rel=1e-4)


def marking(visit):
    film = marked_scenes.small_film()
    video = write_film(film, visit.folder / "marked.mp4")
    visit.measure(lambda: visit.wait_for("#file").send_keys(str(video)))
    visit.press("mark-by-hand")
    visit.shown("[name=mark-time]").send_keys(Keys.HOME)
    visit.shown("[data-view=mark-clock]", "0.000")
    picture, size_px = visit.shown("[name=mark-picture]"), marked_scenes.SIZE_PX
    scale = min(picture.size["width"] / size_px[0], picture.size["height"] / size_px[1])
    offset = scale * (complex(*marked_scenes.true_mark(film, 0).place_px) - complex(*size_px) / 2)
    touch = ActionChains(visit.browser).move_to_element_with_offset(picture, round(offset.real), round(offset.imag))
    touch.click().perform()
    visit.shown("[data-view=mark-follow]:enabled").click()
    visit.shown("[data-view=mark-plot]", "Marks")
    visit.wait_for(".marking[data-state=idle] [data-view=mark-result][data-state=done]")
    visit.measure(lambda: visit.press("mark-done"))
    assert visit.value("period") == approx(film.truth().period_s, rel=1e-3)


def play(visit):
    visit.go("simulate/play?length=0.3&angle=15")
    visit.shown("[data-view=length-value]", "0.3")
    visit.shown("[data-view=timer-gate]").click()
    visit.press("time")
    visit.shown("[data-view=status][data-state=done]")
    assert visit.number("status") == approx(math.tau * math.sqrt(0.3 / 9.81) * scenes.PERIOD_RATIO, rel=1e-4)


def code(visit):
    visit.go("simulate/code")
    visit.press("sheet-free")
    visit.shown(".editor[data-state=free]")
    visit.type("code", "while True: print('again')")
    visit.press("run-code")
    visit.shown("[data-view=code-output]", "again")
    visit.press("stop-code")
    visit.shown("[data-view=code-output]", "Stopped")
    visit.type("code", "print(np.arange(101).sum())")
    visit.press("run-code")
    visit.shown("[data-view=code-output]", "5050")


def lesson(visit):
    """One browser is the teacher, then a group, then the teacher again."""
    visit.go("class")
    visit.press("task-make")
    task_link = visit.shown("[data-view=link]").get_property("value")
    visit.shown(".qr")
    screenshot = cv2.imdecode(np.frombuffer(visit.browser.get_screenshot_as_png(), np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(screenshot)[0] == task_link
    visit.go(task_link.partition("#")[2])
    visit.press("join")
    visit.type("group", "Ada")
    visit.press("go-notebook")
    for count, length_cm in enumerate((25, 50, 100), 1):
        visit.type("timing-length", str(length_cm))
        visit.type("timing-times", f"{ten_swings_s(length_cm):.3f}")
        visit.press("timing-add")
        visit.shown(f"[data-view=series-rows] > [data-key]:nth-of-type({count})")
    visit.go("class")
    visit.press("hand-in")
    results_link = visit.shown("[data-view=link]").get_property("value")
    visit.press("leave")
    visit.go(results_link.partition("#")[2])
    visit.press("arrivals-add")
    assert visit.number("pool-answer") == approx(G_M_S2, abs=0.005)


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


FLOWS = sample, video_file, table, marking, camera, simulator, play, code, lesson, notebook_after_a_reload


def main(name, screenshots=None):
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        build_site(Path(scratch, driver.SUB_PATH))
        with driver.served(Path(scratch)) as url, {"firefox": firefox, "webkit": webkit}[name]() as browser:
            print(name, browser.capabilities["browserVersion"])
            visit = Visit(browser, url, Path(scratch))
            for flow in FLOWS:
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
