"""One walk through every panel on a narrow phone."""

import math

import pytest
from playwright.sync_api import expect
from pytest import approx

from pendweb.cli.site import vendor
from pendweb.synthetic import SAMPLE_GRAVITY_M_S2, SAMPLE_LENGTH_M
from tests.e2e import driver
from tests.sentences import catalogue

SIMULATIONS = ("play", "compare", "double", "coupled", "code")
ROUTES = ("measure", "notebook", "class", "check", "simulate", *(f"simulate/{name}" for name in SIMULATIONS))
AXE = "async () => (await axe.run()).violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)])"
IMPORT_ALL = """
import importlib, json, pkgutil, pendweb
names = [module.name for module in pkgutil.walk_packages(pendweb.__path__, "pendweb.")]
json.dumps([importlib.import_module(name).__name__ for name in names])
"""


@pytest.fixture(scope="module")
def page(browser, site_url):
    """After the sample, with every request that it made."""
    with driver.new_context(browser, viewport={"width": 360, "height": 740}, reduced_motion="reduce") as context:
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        page = driver.visit(context, site_url)
        page.requests = requests
        page.evaluate((vendor.node_modules() / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
        page.first_screen_violations = page.evaluate(AXE)
        page.get_by_test_id("sample").press("Enter")
        driver.outcome(page)
        yield page
        assert page.errors == []


def test_the_sample_is_labelled_and_measures_its_true_values(page):
    expect(driver.part(page, "badge")).to_have_text("Synthetic sample")
    true_period_s = 2 * math.pi * math.sqrt(SAMPLE_LENGTH_M / SAMPLE_GRAVITY_M_S2)
    assert driver.value_of(page, "small-angle-period") == approx(true_period_s, rel=2e-4)
    assert driver.value_of(page, "g") == approx(SAMPLE_GRAVITY_M_S2, rel=5e-4)
    expect(driver.part(page, "truth")).to_contain_text("9.810")
    expect(driver.part(page, "warnings")).to_be_hidden()
    assert page.first_screen_violations == []


@pytest.mark.parametrize("route", ROUTES)
def test_a_panel_passes_axe_fits_the_screen_and_describes_its_plots(page, route):
    page.evaluate("(route) => { location.hash = route; }", route)
    panel = page.locator(f'[data-route="{route}"]')
    expect(panel).to_be_visible()
    panel.evaluate("(panel) => panel.querySelectorAll('details').forEach((section) => (section.open = true))")
    driver.settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "" not in panel.locator(".plot:visible figcaption").all_inner_texts()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(AXE) == []


def test_the_language_comes_from_the_browser_and_switches_with_its_decimal_mark(open_page, phone_video):
    page = open_page(locale="pt-BR")
    expect(page.get_by_test_id("sample")).to_have_text(catalogue("pt")["translations"]["Try the sample"])
    expect(page.locator(".translation-note")).to_be_visible()
    assert driver.measure_file(page, phone_video) == "done"
    expect(page.get_by_test_id("period")).to_contain_text("1,10")
    page.locator("#language").select_option("en")
    expect(page.get_by_test_id("period")).to_contain_text("1.10")
    expect(page.get_by_test_id("status")).to_contain_text("Done")
    page.reload()
    driver.wait_for_engine(page)
    expect(page.get_by_test_id("sample")).to_have_text("Try the sample")


def test_every_module_finds_what_it_imports_in_the_trimmed_runtime(page):
    assert "pendweb.lab.notebook.panel" in driver.in_engine(page, IMPORT_ALL)


def test_no_request_leaves_the_sites_own_folder(page, site_url):
    assert any(url.endswith("packs.json") for url in page.requests)
    assert [url for url in page.requests if not url.startswith((site_url, "blob:"))] == []
