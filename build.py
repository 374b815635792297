"""Set up a private environment in .venv, then build the site into dist/, serve it or run the tests."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
# A worker that runs out of tests takes some of the other's, so both finish together.
PYTEST = ("-m", "pytest", "-n2", "--dist=worksteal")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="With --test, other arguments go to pytest.")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--serve", action="store_true", help="serve the site once it is built")
    job.add_argument("--test", action="store_true", help="install the test tools and run all tests")
    parser.add_argument("--quick", action="store_true", help="with --test, leave out films, browsers and installs")
    parser.add_argument("--port", default="8000", help="the port to serve on (default 8000)")
    parser.add_argument("--with-scipy", action="store_true", help="bundle SciPy, so that odeint runs in the page")
    arguments, others = parser.parse_known_args()
    if others and not arguments.test:
        parser.error("unrecognised arguments: " + " ".join(others))
    if arguments.quick and not arguments.test:
        parser.error("--quick goes with --test")

    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit("pendweb needs Python 3.11 or newer. Get it from https://www.python.org/downloads/")
    if not (arguments.quick or shutil.which("npm")):
        sys.exit(
            "pendweb needs npm to fetch the site's runtimes. It comes with Node.js 18 or newer: https://nodejs.org/"
        )
    install(".[test]" if arguments.test else ".")

    if arguments.quick:
        return python(*PYTEST, "--quick", *others)
    if arguments.test:
        return python("-m", "tests.chromium") or python(*PYTEST, *others)
    status = python("-m", "pendweb", "build", "--out", "dist", *["--with-scipy"] * arguments.with_scipy)
    if status or not arguments.serve:
        return status
    return python("-m", "pendweb", "serve", "--site", "dist", "--port", arguments.port)


def install(requirement: str) -> None:
    """Install the package into .venv, unless this very pyproject.toml already was."""
    fingerprint = hashlib.sha256(requirement.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{fingerprint[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing the Python packages into .venv ...", flush=True)
    if not PYTHON.exists() and subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python could not create .venv. On Debian and Ubuntu, install the package python3-venv.")
    quietly = ("--quiet", "--disable-pip-version-check")
    if python("-m", "pip", "install", *quietly, "--no-compile", "--editable", requirement):
        sys.exit("The Python packages could not be installed. Check the network, then try again.")
    stamp.touch()


def python(*arguments: str) -> int:
    try:
        return subprocess.call([str(PYTHON), *arguments], cwd=ROOT)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
