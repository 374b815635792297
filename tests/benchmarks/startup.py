"""What a first visit downloads, and how soon a repeat visit can measure.

    python -m tests.benchmarks.startup

The peer is the smallest page on the same stack with stock bundles, in ../shared/boot.
"""

import gzip
import shutil
import statistics
import tempfile
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from pendweb.cli.site import vendor
from pendweb.cli.site.build import build_site
from pendweb.cli.site.server import SiteHandler
from tests.chromium import FLAGS, best_chromium
from tests.e2e import driver
from tests.real_files import SHARED

VISITS = 7
PEER_RUNTIMES = {
    "pyodide": "pyodide",
    "pyscript": "@pyscript/core/dist",
    "micropython": "@micropython/micropython-webassembly-pyscript",
    "opencv": "@opencvjs/web/lib",
}
READY = {
    "pendweb": "() => document.body.dataset.engine === 'ready' && performance.now()",
    "peer": "() => document.querySelector('pre').textContent.includes('engine up') && performance.now()",
}


class LikePages(SiteHandler):
    """Lets the browser keep files for ten minutes, as GitHub Pages does, and notes their gzipped sizes."""

    sizes_bytes = {}  # noqa: RUF012

    def end_headers(self):
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if path.is_file() and self.sizes_bytes is not None:
            self.sizes_bytes[urlsplit(self.path).path] = min(
                path.stat().st_size, len(gzip.compress(path.read_bytes(), 6))
            )
        self.send_header("Cache-Control", "max-age=600")
        SimpleHTTPRequestHandler.end_headers(self)


def print_sizes(playwright, url):
    with driver.launch(playwright) as browser:
        for route in ("simulate", "measure"):
            LikePages.sizes_bytes = sizes = {}
            driver.visit(driver.new_context(browser), f"{url}#{route}").context.close()
            print(f"Before #{route} works: {sum(sizes.values()) / 1e6:.2f} MB")
    page_bytes = sum(size for path, size in sizes.items() if not path.endswith(".pack"))
    print(f"Before the camera can be aimed, at most: {page_bytes / 1e6:.2f} MB")
    LikePages.sizes_bytes = None


def assemble_peer(folder):
    shutil.copytree(SHARED / "boot" / "site", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    for name, package in PEER_RUNTIMES.items():
        shutil.copytree(vendor.node_modules() / package, folder / "vendor" / name)
    shutil.copy(vendor.wheel("numpy"), folder / "vendor" / "numpy.zip")


def visit_seconds(playwright, profile, name, url):
    """Each visit starts the browser anew, on a profile that keeps its caches."""
    with playwright.chromium.launch_persistent_context(
        profile, executable_path=best_chromium(playwright), args=FLAGS
    ) as context:
        page = context.new_page()
        page.goto(url)
        seconds = page.wait_for_function(READY[name], timeout=driver.PATIENCE_MS).json_value() / 1000
        if name == "pendweb":
            page.wait_for_function("() => navigator.serviceWorker.controller")
        return seconds


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = Path(scratch)
        build_site(root / driver.SUB_PATH)
        with driver.served(root, LikePages) as url:
            print_sizes(playwright, url)
            urls = {"pendweb": url}
            if (SHARED / "boot").is_dir():
                assemble_peer(root / driver.SUB_PATH / "../peer")
                urls["peer"] = url + "../peer/"
            visits = [
                {name: visit_seconds(playwright, root / name, name, urls[name]) for name in urls} for _ in range(VISITS)
            ]
    medians_s = {name: statistics.median(visit[name] for visit in visits[2:]) for name in urls}
    print("Repeat visit: " + ", ".join(f"{name} {seconds:.2f} s" for name, seconds in medians_s.items()))
    if "peer" in urls:
        print(f"Ratio: {medians_s['pendweb'] / medians_s['peer']:.2f}")


if __name__ == "__main__":
    main()
