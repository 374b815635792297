"""A browser without H.264, such as the first Chromium on GitHub's machines, in a stand-in."""

import contextlib

import pytest
from playwright.sync_api import Error, expect
from pytest import approx

from tests import chromium
from tests.e2e import driver
from tests.e2e.scenes import phone_film
from tests.films import H264, write_film


@pytest.fixture(scope="module")
def h264_video(made_once):
    return made_once("h264.mp4", lambda path: write_film(phone_film(), path, quarter_turns=1, codec=H264))


class Machine:
    """Stands in for Playwright where three browsers are installed. Each that starts is the tests' own."""

    def __init__(self, browser):
        self.chromium, self._browser = self, browser

    def launch(self, executable_path, args):
        if executable_path == "broken":
            raise Error("It only says to install a snap.")
        self._lacks_h264 = executable_path == "snapshot"
        return contextlib.nullcontext(self)

    def new_context(self):
        context = self._browser.new_context()
        if self._lacks_h264:
            context.add_init_script(chromium.WITHOUT_H264)
        return context


@pytest.mark.usefixtures("needs_h264")
@pytest.mark.parametrize("installed", [["snapshot", "broken", "chrome"], ["broken", "snapshot"]], ids="+".join)
def test_the_browser_that_decodes_the_most_is_picked(browser, installed, monkeypatch):
    monkeypatch.setattr(chromium, "installed_chromiums", lambda: installed)
    assert chromium.best_chromium(Machine(browser)) == installed[-1]


def test_without_h264_the_tests_films_are_measured_and_a_phones_is_explained(open_page, phone_video, h264_video):
    page = open_page(script=chromium.WITHOUT_H264)
    assert driver.measure_file(page, h264_video) == "failed"
    expect(page.get_by_test_id("status")).to_contain_text("cannot decode")
    page.get_by_test_id("file").set_input_files(phone_video)
    assert driver.value_of(page, "period") == approx(phone_film().truth().period_s, rel=2e-3)
    assert driver.outcome(page) == "done"


@pytest.mark.usefixtures("needs_h264")
def test_a_phones_h264_is_measured(open_page, h264_video):
    page = open_page()
    assert driver.measure_file(page, h264_video) == "done"
    assert driver.value_of(page, "period") == approx(phone_film().truth().period_s, rel=5e-4)
