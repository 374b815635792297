"""What holds for every test: one thread, seeded examples, and what `--quick` leaves out."""

import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

# Each core has a worker of its own, so more threads would only spin. These are read when the libraries load.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

BROWSER_TESTS = Path(__file__).parent / "e2e"
# A quick run skips a test when it reaches one of these, so no test needs a mark and none can forget it.
COSTLY_CALLS = {
    "pendweb.synthetic.camera.Recorder.record": "films",
    "av.open": "films",
    "pendweb.cli.site.vendor.node_modules": "installs",
    "pendweb.cli.site.vendor.wheel": "installs",
    "venv.create": "installs",
    "playwright.sync_api.PlaywrightContextManager.__enter__": "browsers",
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out films, browsers and installs")
    parser.addoption("--scipy-site", type=Path, metavar="DIR", help="a site built --with-scipy, to test its odeint")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path == BROWSER_TESTS) or None


@pytest.fixture(scope="session", autouse=True)
def skip_costly_calls_if_quick(pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        for target, kind in COSTLY_CALLS.items() if pytestconfig.getoption("quick") else ():
            patch.setattr(target, lambda *_, kind=kind, **__: pytest.skip(f"--quick leaves out {kind}"))
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(name, make)` gives the path that `make(path)` wrote, for all workers to read and none to change."""
    own_folder = tmp_path_factory.getbasetemp()
    folder = own_folder.parent if "PYTEST_XDIST_WORKER" in os.environ else own_folder

    def path_of(name, make):
        with FileLock(folder / f"{name}.lock"):
            if not (is_whole := folder / f"{name}.whole").exists():
                make(folder / name)
                is_whole.touch()
        return folder / name

    return path_of
