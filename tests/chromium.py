"""Picks a Chromium for the browser tests by what it can decode. Run as a module, it installs one if there is none."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Error

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
USUAL_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ADDRESS_BAR_FEATURES = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup")
CODECS = {"VP9": "vp09.00.10.08", "H.264": "avc1.42E01E"}
CAN_PLAY = """(codec) => document.createElement("video").canPlayType(`video/mp4; codecs="${codec}"`) !== ''"""

# Makes a page refuse H.264 by each way in, as Chromium's own snapshot builds do.
WITHOUT_H264 = """{
  const renamed = (text) => text.replace(/avc[13]/g, "none");
  const { canPlayType } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.canPlayType = function (type) { return canPlayType.call(this, renamed(type)); };
  if (window.VideoDecoder) {
    for (const [owner, name] of [[VideoDecoder, "isConfigSupported"], [VideoDecoder.prototype, "configure"]]) {
      const real = owner[name];
      owner[name] = function (config) { return real.call(this, { ...config, codec: renamed(config.codec) }); };
    }
  }
  const files = new Map();
  const { createObjectURL } = URL;
  URL.createObjectURL = (file) => {
    const address = createObjectURL(file);
    files.set(address, file);
    return address;
  };
  const source = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "src");
  Object.defineProperty(HTMLMediaElement.prototype, "src", {
    ...source,
    async set(address) {
      const isH264 = files.has(address) && (await files.get(address).text()).includes("avcC");
      source.set.call(this, isH264 ? createObjectURL(new Blob(["no decoder"])) : address);
    },
  });
}"""


def installed_chromiums():
    """The path of each Chromium or Chrome on this system, or only the one that PENDWEB_CHROMIUM names."""
    if named := os.environ.get("PENDWEB_CHROMIUM"):
        return [named]
    paths = [path for path in (*map(shutil.which, NAMES), *USUAL_PLACES) if path and Path(path).exists()]
    return list({Path(path).resolve(): path for path in paths}.values())


def decoded_by(browser):
    """The names of the codecs that it can play."""
    with browser.new_context() as context:
        page = context.new_page()
        return {name for name, codec in CODECS.items() if page.evaluate(CAN_PLAY, codec)}


@functools.cache
def best_chromium(playwright):
    """The path of the first that decodes the most. None leaves the choice to Playwright's own download."""

    def codec_count(path):
        try:
            with playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
                return len(decoded_by(browser))
        except Error:  # such as Ubuntu's chromium-browser, which only says to install a snap
            return -1

    paths = installed_chromiums()
    return max(paths, key=codec_count) if len(paths) > 1 else next(iter(paths), None)


@functools.cache
def lean_flags(playwright):
    """Chromium starts a process for its address bar with each profile, which is a tenth of a short test's work.

    It heeds only the last list of disabled features, so Playwright's own list is repeated.
    """
    with playwright.chromium.launch(executable_path=best_chromium(playwright), args=FLAGS) as browser:
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    features = [*re.findall(r"--disable-features=(\S+)", command)[-1:], *ADDRESS_BAR_FEATURES]
    return [*FLAGS, "--disable-features=" + ",".join(features)]


def install_chromium():
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"], stdout=subprocess.DEVNULL)
    return installed_chromiums() or subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]) == 0


if __name__ == "__main__" and not (installed_chromiums() or install_chromium()):
    sys.exit("No Chromium was found or could be installed. Install one, or set PENDWEB_CHROMIUM to its path.")
