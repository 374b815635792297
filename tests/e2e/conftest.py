import pytest
from playwright.sync_api import sync_playwright

from pendweb.cli.site.build import build_site
from tests.chromium import decoded_by
from tests.e2e import driver, scenes
from tests.films import write_film

# Each page would optimise Python's WebAssembly anew, which costs a short test more than it saves.
QUICK_COMPILER_ONLY = "--js-flags=--liftoff --no-wasm-tier-up --no-wasm-dynamic-tiering"


@pytest.fixture(scope="session")
def site_root(made_once):
    return made_once("host", lambda root: build_site(root / driver.SUB_PATH))


@pytest.fixture(scope="session")
def site_url(site_root):
    with driver.served(site_root) as url:
        yield url


@pytest.fixture(scope="session")
def camera_film(made_once):
    return made_once("loop.y4m", lambda path: write_film(scenes.camera_loop(), path))


@pytest.fixture(scope="session")
def phone_video(made_once):
    """Stored on its side, as a phone does."""
    return made_once("swing.mp4", lambda path: write_film(scenes.phone_film(), path, quarter_turns=1))


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    with driver.launch(playwright, flags=[QUICK_COMPILER_ONLY]) as launched:
        yield launched


@pytest.fixture(scope="session")
def needs_h264(browser):
    if "H.264" not in decoded_by(browser):
        pytest.skip("this browser cannot decode H.264; Google Chrome can")


@pytest.fixture
def open_page(playwright, browser, site_url):
    """Opens a route in a fresh profile. The test fails if the page logs an error that it did not clear."""
    pages, to_close = [], []

    def open_route(route="measure", *, context=None, camera_film=None, script=None, wait=True, **options):
        if context is None:
            own_browser = camera_film and driver.launch(playwright, camera_film)
            context = driver.new_context(own_browser or browser, **options)
            to_close.append(own_browser or context)
        if script:
            context.add_init_script(script)
        pages.append(driver.visit(context, f"{site_url}#{route}", wait))
        return pages[-1]

    yield open_route
    errors = [error for page in pages for error in page.errors]
    for opened in to_close:
        opened.close()
    assert errors == []
