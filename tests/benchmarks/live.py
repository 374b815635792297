"""The page on Chromium's fake camera: frames tracked, accuracy after ten seconds, and memory over a long run.

    python -m tests.benchmarks.live [--minutes 30]

Memory is the private resident memory of the page's process, which only Linux tells.
"""

import argparse
import tempfile
from pathlib import Path

from tests.e2e import driver
from tests.e2e.scenes import LOOP_PERIOD_S, WATCH_CAMERA_TRACKS, camera_loop
from tests.films import write_film

CAMERAS = (((640, 480), 30), ((1280, 720), 60))
RUN_S, RESTARTS = 30, 20
# Aiming warms the tracker's code up. Each way is run three times.
AIMING_S = (0, 3) * 3
TRACK_SO_FAR = """
import json, numpy as np
from pendweb.web.worker import laboratory
track = laboratory._panels["measure"]._acquisition.recorder._tracker.track()
json.dumps([int(np.isfinite(track.x_px).sum()), float(track.time_s[-1] - track.time_s[0])])
"""
WATCH_SCREEN = """() => {
  window.longestPauseMs = 0;
  const watch = (before) => requestAnimationFrame((now) => {
    longestPauseMs = Math.max(longestPauseMs, now - before);
    watch(now);
  });
  watch(performance.now());
}"""


def started(browser, url, aiming_s=0):
    context = driver.new_context(browser)
    context.add_init_script(WATCH_CAMERA_TRACKS)
    # The tools that drive a page keep a copy of all that it downloads, 16 MB here. A second visit downloads no pack.
    driver.visit(context, url).close()
    page = driver.visit(context, url)
    page.get_by_test_id("camera-on").click()
    page.wait_for_timeout(1000 * aiming_s)
    page.get_by_test_id("start").click()
    return page


def tracked_share(page, rate_hz):
    """Of the frames that the camera took, whether or not the page saw them."""
    tracked, span_s = driver.in_engine(page, TRACK_SO_FAR)
    return tracked / (span_s * rate_hz + 1)


def print_pace(browser, url, rate_hz, aiming_s):
    page = started(browser, url, aiming_s)
    page.evaluate(WATCH_SCREEN)
    page.wait_for_timeout(10_000)
    error = driver.value_of(page, "period") / LOOP_PERIOD_S - 1
    page.wait_for_timeout(1000 * (RUN_S - 10))
    print(
        f"  aimed for {aiming_s} s: {tracked_share(page, rate_hz):.1%} tracked over {RUN_S} s; period {error:+.3%} off"
        f" after 10 s; longest pause of the screen {page.evaluate('longestPauseMs'):.0f} ms",
        flush=True,
    )
    page.context.close()


def memory_mb(browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    totals = [Path(f"/proc/{one['id']}/smaps_rollup").read_text() for one in processes if one["type"] == "renderer"]
    private_kb = [sum(int(line.split()[1]) for line in text.splitlines() if "Private_Dirty" in line) for text in totals]
    return max(private_kb) * 1024 / 1e6


def print_memory(browser, url, rate_hz, minutes):
    page = started(browser, url)
    for minute in range(1, minutes + 1):
        page.wait_for_timeout(60_000)
        print(f"  minute {minute}: {memory_mb(browser):.0f} MB, {tracked_share(page, rate_hz):.1%} tracked", flush=True)
    for restart in range(RESTARTS + 1):
        page.get_by_test_id("stop").click()
        print(f"  stop {restart}: {driver.outcome(page)}, {memory_mb(browser):.0f} MB", flush=True)
        if page.evaluate("tracks.some((track) => track.readyState !== 'ended')"):
            print("  the camera was not released")
        page.get_by_test_id("start").click()
        page.wait_for_timeout(5000)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, help="measure memory over a run this long instead")
    minutes = parser.parse_args().minutes
    for size_px, rate_hz in CAMERAS[:1] if minutes else CAMERAS:
        print(f"{size_px[0]}×{size_px[1]} at {rate_hz} fps")
        with tempfile.TemporaryDirectory() as scratch:
            film = write_film(camera_loop(size_px, rate_hz), Path(scratch, "loop.y4m"))
            with driver.fresh_site(film) as (browser, url):
                if minutes:
                    print_memory(browser, url, rate_hz, minutes)
                else:
                    for aiming_s in AIMING_S:
                        print_pace(browser, url, rate_hz, aiming_s)


if __name__ == "__main__":
    main()
