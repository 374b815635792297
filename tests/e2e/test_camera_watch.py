"""How the frames of a fast camera are seen, without the engine."""

import pytest

from pendweb.cli.site import vendor
from tests.e2e import driver
from tests.e2e.scenes import HELD_PATIENCE, WATCH_CAMERA_TRACKS, camera_loop
from tests.films import write_film

WATCH = """async () => {
  const { watchCamera } = await import("/js/camera-watch.js");
  const video = document.body.appendChild(Object.assign(document.createElement("video"), { muted: true }));
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { frameRate: { ideal: 60 } } });
  await video.play();
  const watch = await watchCamera(video);
  const times = [];
  for (let picture; times.length < 5; picture.close()) times.push((picture = await watch.next()).seconds);
  const last = await watch.next();
  last.close();
  const live = tracks.filter((track) => track.readyState === "live");
  const ratesHz = live.map((track) => track.getSettings().frameRate);
  return { clock: watch.clock, times, ratesHz, rotation: last.rotation };
}"""
SILENT_PROCESSOR = """window.MediaStreamTrackProcessor = class {
  readable = new ReadableStream({ start: () => void letSecondsPass(3) });
};"""


@pytest.fixture(scope="module")
def watched(playwright, tmp_path_factory):
    film = write_film(camera_loop((96, 64), 60), tmp_path_factory.mktemp("fast") / "loop.y4m")
    with driver.served(vendor.SITE) as url, driver.launch(playwright, film) as browser:

        def watch(script):
            with driver.new_context(browser) as context:
                context.add_init_script(HELD_PATIENCE + WATCH_CAMERA_TRACKS + script)
                page = context.new_page()
                page.goto(url.replace(driver.SUB_PATH, "js"))
                return page.evaluate(WATCH)

        yield watch


@pytest.mark.parametrize(
    ("script", "rates_hz"),
    [("", [30, 60]), ("delete window.MediaStreamTrackProcessor;", [60]), (SILENT_PROCESSOR, [60])],
    ids=["from a copy, with a slower preview", "without a processor", "with one that gives nothing"],
)
def test_one_track_keeps_the_cameras_full_rate(watched, script, rates_hz):
    seen = watched(script)
    assert (seen["clock"], seen["ratesHz"]) == ("capture", rates_hz)
    # Only a processor's frames may be read from their planes.
    assert seen["rotation"] == (None if script else 0)
    assert seen["times"] == sorted(set(seen["times"]))
