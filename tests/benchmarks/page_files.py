"""Videos in the page: the time against decoding them and reading their pixels alone, and the terminal's period.

    python -m tests.benchmarks.page_files [VIDEO ...]

Without a name, it takes two synthetic films and the steady clips of ../shared/clips.
"""

import sys
import tempfile
import time
from pathlib import Path

import pendweb
from tests.e2e import driver
from tests.e2e.scenes import phone_film
from tests.films import H264, write_film
from tests.real_files import CLIPS, listed

DECODE_AND_READ = """async (picker) => {
  const contents = await (await fetch("pendweb-contents.json")).json();
  const { openVideo } = await import("./" + contents.find(({ path }) => path.startsWith("video-file")).path);
  const start = performance.now();
  const video = await openVideo(picker.files[0]);
  const canvas = new OffscreenCanvas(video.width, video.height);
  const pen = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
  for await (const picture of video.pictures(0)) {
    picture.draw(pen, video.width, video.height);
    pen.getImageData(0, 0, video.width, video.height);
    picture.close();
  }
  video.close();
  return (performance.now() - start) / 1000;
}"""


def default_videos(folder):
    films = [
        write_film(phone_film(size, 20, 30), folder / f"synthetic-{size[1]}p.mp4", codec=H264)
        for size in ((640, 480), (1920, 1080))
    ]
    return films + [CLIPS / row.id for row in listed(CLIPS, "steady") if row.id]


def print_row(page, video):
    picker = page.evaluate_handle("Object.assign(document.createElement('input'), { type: 'file' })")
    picker.set_input_files(video)
    alone_s = picker.evaluate(DECODE_AND_READ)
    start_s = time.perf_counter()
    if driver.measure_file(page, video) != "done":
        print(f"{video.name}: {page.get_by_test_id('status').inner_text()}")
        return
    page_s = time.perf_counter() - start_s
    period_s, terminal_s = driver.value_of(page, "period"), pendweb.measure(video).period_s.value
    speed = f"{page_s:.1f} s against {alone_s:.1f} s, ratio {page_s / alone_s:.2f}"
    print(
        f"{video.name}: {speed}; period {period_s:.5f} s, {period_s / terminal_s - 1:+.4%} from the terminal's",
        flush=True,
    )


def main():
    with tempfile.TemporaryDirectory() as scratch, driver.fresh_site() as (browser, url):
        videos = [Path(name) for name in sys.argv[1:]] or default_videos(Path(scratch))
        page = driver.visit(driver.new_context(browser), url)
        for video in videos:
            print_row(page, video)


if __name__ == "__main__":
    main()
