"""Finds a Chromium for the browser tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
USUAL_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def installed_chromium():
    """The path of a system Chromium or Chrome. None leaves the choice to Playwright's own download."""
    candidates = [os.environ.get("PENDWEB_CHROMIUM"), *map(shutil.which, NAMES), *USUAL_PLACES]
    return next((path for path in candidates if path and Path(path).exists()), None)


def install_chromium():
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"], stdout=subprocess.DEVNULL)
    return installed_chromium() or subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]) == 0


if __name__ == "__main__" and not (installed_chromium() or install_chromium()):
    sys.exit("No Chromium was found or could be installed. Install one, or set PENDWEB_CHROMIUM to its path.")
