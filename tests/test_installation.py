"""The package as its users get it: installed into a fresh environment, far from this checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest
from pytest import approx

from tests.e2e.scenes import phone_film
from tests.films import write_film

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
FAR_FROM_THE_CHECKOUT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=FAR_FROM_THE_CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("pendweb-*.whl"))


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this copy of the project is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Empty at first. The second installation finds only the dependencies of the first, which saves half a minute."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=os.name != "nt")
    return folder


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_pendweb_measures_and_serves(source, environment, tmp_path):
    scripts, pip = environment / SCRIPTS, (sys.executable, "-m", "pip", "--python", environment)
    if any(scripts.glob("pendweb*")):
        run(*pip, "uninstall", "--yes", "pendweb", cwd=tmp_path)
    run(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)

    film = phone_film((240, 180), duration_s=6)
    result = run(scripts / "pendweb", "measure", write_film(film, tmp_path / "swing.mp4"), "--json", cwd=tmp_path)
    assert json.loads(result)["period_s"]["value"] == approx(film.truth().period_s, rel=1e-3)

    command = [scripts / "pendweb", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=FAR_FROM_THE_CHECKOUT, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            assert b'data-testid="camera-on"' in urlopen(address).read()
            assert urlopen(address + json.load(urlopen(address + "packs.json"))["pendweb"]["path"]).status == 200
        finally:
            server.terminate()


def test_importing_the_package_loads_neither_pyav_nor_opencv():
    probe = "import sys, pendweb; pendweb.simulate(duration_s=1); print({'av', 'cv2', 'scipy'} & sys.modules.keys())"
    assert run(sys.executable, "-c", probe, cwd=ROOT).strip() == "set()"


def test_build_py_names_a_missing_npm_before_it_installs_anything(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "build.py"], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith("pendweb needs npm")
