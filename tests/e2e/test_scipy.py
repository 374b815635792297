"""`--with-scipy`, on a stand-in for Pyodide's wheel that imports what the installed SciPy does of NumPy and Python."""

import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from pendweb.cli.site import scipy, vendor
from pendweb.cli.site.build import build_site
from pendweb.words import PendwebError
from tests.e2e import driver
from tests.e2e.driver import control, part

WHEEL = "scipy-0-py3-none-any.whl"
LIST_IMPORTS = "import sys, numpy; known = {*sys.modules}; import scipy.integrate; print(*sys.modules.keys() - known)"
STAND_IN = """
from numpy import *

def odeint(rate, state, times, **options):
    states = [array(state)]
    for time, dt in zip(times, diff(times)):
        states.append(states[-1] + dt * array(rate(time, states[-1])))
    return array(states), {"message": "Integration successful.", "nst": [4321], "nfe": [8765]}
"""


def what_scipy_imports():
    """Public names only, since the private ones differ between versions and systems."""
    names = subprocess.run([sys.executable, "-c", LIST_IMPORTS], capture_output=True, text=True, check=True).stdout
    public = [name.split(".") for name in names.split() if not name.startswith("_") and "._" not in name]
    of_numpy = {".".join(parts[:2]) for parts in public if parts[0] == "numpy"}
    return sorted(of_numpy | ({parts[0] for parts in public} & sys.stdlib_module_names))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The stand-in wheel, in a folder that the build is pointed at, and locked by its own hash."""
    wheel = tmp_path / WHEEL
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("scipy/__init__.py", "\n".join(f"import {name}" for name in what_scipy_imports()))
        archive.writestr("scipy/integrate/__init__.py", STAND_IN)
    locked, cached = (WHEEL, vendor.sha256(wheel.read_bytes())), vendor.cached

    def cached_apart(name, recipe, make):
        with monkeypatch.context() as patch:
            if name == "scipy":
                patch.setenv("PENDWEB_CACHE", str(tmp_path / "cache"))
            return cached(name, recipe, make)

    monkeypatch.setenv(scipy.MIRROR_VARIABLE, tmp_path.as_uri())
    monkeypatch.setattr(scipy, "locked_scipy", lambda: locked)
    monkeypatch.setattr(vendor, "cached", cached_apart)
    return wheel


def test_pyodides_lock_file_names_a_wheel_of_scipy_and_its_hash():
    name, sha256 = scipy.locked_scipy()
    assert (name.partition("-")[0], name.endswith("wasm32.whl"), len(sha256)) == ("scipy", True, 64)


def test_a_wheel_that_is_altered_or_missing_stops_the_build(mirror):
    mirror.write_bytes(mirror.read_bytes() + b" ")
    with pytest.raises(PendwebError, match="does not have the hash"):
        scipy.scipy_wheel()
    mirror.unlink()
    with pytest.raises(PendwebError, match="Build without --with-scipy"):
        scipy.scipy_wheel()


def test_a_bundled_scipy_loads_only_on_demand_and_then_follows_the_settings(mirror, browser, tmp_path):
    site = tmp_path / "host" / driver.SUB_PATH
    build_site(site, with_scipy=True)
    assert "packs/scipy" not in (site / "service-worker.js").read_text().partition(";")[0]
    fetched = []
    with driver.served(tmp_path / "host") as url, driver.new_context(browser) as context:
        context.on("request", lambda request: fetched.append(request.url))
        page = driver.visit(context, f"{url}#simulate/compare?angle=40&duration=1&methods=odeint")
        expect(control(page, "load-scipy")).to_be_visible()
        assert not any("packs/scipy" in address for address in fetched)
        control(page, "load-scipy").click()
        expect(part(page, "scores")).to_contain_text("8765")
        expect(part(page, "each")).not_to_contain_text("build time")
        assert any("packs/scipy" in address for address in fetched)
        assert page.errors == []
