"""`--with-scipy`, on a stand-in for Pyodide's wheel that imports what the installed SciPy does of NumPy and Python.

The real wheel needs the network, so its test runs only on a site that is named, as the deployment's is.
"""

import csv
import functools
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

import pendweb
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
        slopes = [0]
        for share in (0, 1 / 2, 1 / 2, 1):
            slopes.append(array(rate(time + share * dt, states[-1] + share * dt * slopes[-1])))
        states.append(states[-1] + dt * average(slopes[1:], 0, (1, 2, 2, 1)))
    return array(states), {"message": "Integration successful.", "nst": [4321], "nfe": [8765]}
"""


@functools.cache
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
        archive.writestr("scipy-0.dist-info/LICENSE.txt", "The stand-in's licence")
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


def assert_odeint_agrees_with_a_native_run(browser, root):
    """On settings that the stored run does not have. SciPy must not be fetched before it is asked for."""
    fetched = []
    with driver.served(root) as url, driver.new_context(browser) as context:
        context.on("request", lambda request: fetched.append(request.url))
        page = driver.visit(context, f"{url}#simulate/compare?angle=40&duration=3&methods=odeint")
        page.on("console", lambda message: print(message.text))  # says why an import failed
        expect(control(page, "load-scipy")).to_be_visible()
        assert not any("packs/scipy" in address for address in fetched)
        control(page, "load-scipy").click()
        expect(part(page, "odeint-note")).to_be_hidden(timeout=driver.PATIENCE_MS)
        expect(control(page, "download")).to_be_visible(timeout=driver.PATIENCE_MS)
        expect(part(page, "each")).not_to_contain_text("build time")
        assert any("packs/scipy" in address for address in fetched)
        table = driver.downloaded(page, control(page, "download")).read_text(encoding="utf-8-sig")
        assert driver.in_engine(page, "import json, scipy; json.dumps(scipy.__file__)").endswith(".pyc")
        assert page.errors == []
    native = pendweb.simulate("odeint", angle_deg=40, duration_s=3, dt_s=0.01).samples
    angles_deg = [float(row["angle_deg"]) for row in csv.DictReader(table.splitlines())]
    # Two versions of SciPy may choose different steps, and each is good to about 0.00001°.
    assert angles_deg == approx(np.degrees(native.angle_rad), abs=2e-4)


def test_a_bundled_scipy_is_compiled_ahead_loads_only_on_demand_and_follows_the_settings(mirror, browser, tmp_path):
    site = tmp_path / "host" / driver.SUB_PATH
    build_site(site, with_scipy=True)
    assert "packs/scipy" not in (site / "service-worker.js").read_text().partition(";")[0]
    assert "The stand-in's licence" in (site / "licences.txt").read_text(encoding="utf-8")
    assert_odeint_agrees_with_a_native_run(browser, tmp_path / "host")


def test_the_real_scipy_agrees_with_a_native_run(pytestconfig, browser, tmp_path):
    if not (site := pytestconfig.getoption("scipy_site")):
        pytest.skip("needs --scipy-site=DIR, a site built --with-scipy")
    shutil.copytree(site, tmp_path / driver.SUB_PATH)
    assert_odeint_agrees_with_a_native_run(browser, tmp_path)
