"""What tracking costs, as ratios to peers in the same run: python -m tests.benchmarks.tracker_speed [PART ...]

terminal  `pendweb.measure` against decoding the same file to arrays
browser   a frame in the page's engine against a difference-and-contours pipeline in JavaScript on the same OpenCV.js
memory    the peak for ten minutes of full HD against that for one minute
"""

import argparse
import base64
import itertools
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import av
from av.video.reformatter import VideoReformatter

import pendweb
from pendweb.dynamics.exact import period_ratio
from pendweb.synthetic import CONDITIONS, Camera, FrameTiming, Pendulum, Release, hard_film, random_film
from pendweb.vision.frames import working_pixels
from tests.benchmarks.film_cache import film_file
from tests.e2e.driver import engine_worker, fresh_site, in_engine, new_context, visit
from tests.films import H264, as_rgba, write_film
from tests.real_files import CLIPS

ROUNDS = 3
BROWSER_FILM_S = 8.0

OURS_IN_THE_BROWSER = """
import json, time
import numpy as np
from pendweb.records import Frame
from pendweb.vision import Tracker
import js

def costs_ms():
    tracker = Tracker()
    for number, time_s in enumerate(times_s):
        pixels = np.empty(shape, np.uint8)
        js.smallFrames[number].assign_to(pixels.reshape(-1))
        start_s = time.perf_counter()
        tracker.feed(Frame(time_s, pixels, tuple(size_px)))
        yield tracker.sighting().locked, 1000 * (time.perf_counter() - start_s)

json.dumps(list(costs_ms()))
"""
KEEP_FRAME = """([list, text]) => {
  (globalThis[list] ??= []).push(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
}"""
# Every Mat is made once and nothing is blurred, read or drawn, so that the peer is as quick as it can be.
PEER_IN_THE_BROWSER = """([width, height, count]) => {
  const cv = pyodide.runPython("import cv2; cv2._cv");
  const frame = new cv.Mat(height, width, cv.CV_8UC4);
  const [grey, before, mask, hierarchy] = Array.from({ length: 4 }, () => new cv.Mat());
  const costs = Array.from({ length: count }, (_, number) => {
    const start = performance.now();
    frame.data.set(wholeFrames[number % wholeFrames.length]);
    cv.cvtColor(frame, grey, cv.COLOR_RGBA2GRAY);
    if (number) {
      cv.absdiff(grey, before, mask);
      cv.threshold(mask, mask, 25, 255, cv.THRESH_BINARY);
      const contours = new cv.MatVector();
      cv.findContours(mask, contours, hierarchy, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE);
      for (let index = 0; index < contours.size(); index++) {
        const contour = contours.get(index);
        cv.moments(contour);
        contour.delete();
      }
      contours.delete();
    }
    grey.copyTo(before);
    return performance.now() - start;
  });
  for (const mat of [frame, grey, before, mask, hierarchy]) mat.delete();
  return costs;
}"""
# Linux alone tells a process's own peak: `ru_maxrss` may be its parent's.
PEAK_OF_A_MEASUREMENT = """
import sys, pendweb
pendweb.measure(sys.argv[1])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def decode_to_arrays(path):
    """With one converter for all frames, which is quicker than `to_ndarray(format=...)`."""
    reformatter = VideoReformatter()
    with av.open(str(path)) as container:
        for picture in container.decode(video=0):
            reformatter.reformat(picture, format="rgb24").to_ndarray()


def seconds(work, path):
    """On the processors, and on the clock."""
    start = time.process_time(), time.perf_counter()
    work(path)
    return time.process_time() - start[0], time.perf_counter() - start[1]


def terminal():
    files = {
        "640×480, 20 s": film_file(random_film(0)),
        "640×480, 20 s, without noise": film_file(replace(random_film(0), camera=Camera(noise=0))),
        "640×480, 20 s, handheld": film_file(random_film(0, "handheld")),
        "full HD, 20 s": film_file(hard_film(list(CONDITIONS).index("full-hd"))),
        **{name: CLIPS / name for name in ("long-string.mp4", "hand-in-view.mp4") if CLIPS.is_dir()},
    }
    print("| File | Mbit/s | Decoding | Measuring | Ratio of processor time | Ratio on the clock |")
    for name, path in files.items():
        rounds = [(*seconds(decode_to_arrays, path), *seconds(pendweb.measure, path)) for _ in range(ROUNDS)]
        decoding_s, decoding_clock_s, measuring_s, measuring_clock_s = map(min, zip(*rounds, strict=True))
        with av.open(str(path)) as container:
            print(
                f"| {name} | {container.bit_rate / 1e6:.1f} | {decoding_s:.2f} s | {measuring_s:.2f} s "
                f"| {measuring_s / decoding_s:.2f} | {measuring_clock_s / decoding_clock_s:.2f} |"
            )


def browser():
    films = {
        "640×480": random_film(0, duration_s=BROWSER_FILM_S),
        "640×480, handheld": random_film(0, "handheld", duration_s=BROWSER_FILM_S),
        "full HD": random_film(0, "full-hd", duration_s=BROWSER_FILM_S),
    }
    print("| Film | Searching | Longest frame | Locked on | Peer | Locked on / peer |")
    with fresh_site() as (chromium, url):
        page = visit(new_context(chromium), url)
        for name, film in films.items():
            rounds = list(_browser_rounds(page, film))
            searching_ms, longest_ms, locked_ms, peer_ms = map(min, zip(*rounds, strict=True))
            print(
                f"| {name} | {searching_ms:.1f} ms | {longest_ms:.0f} ms | {locked_ms:.2f} ms | {peer_ms:.2f} ms "
                f"| {locked_ms / peer_ms:.2f} |"
            )


def _browser_rounds(page, film):
    """Ours gets each frame at the working size, as the page hands it over. Locked on is the film's second half."""
    worker = engine_worker(page)
    worker.evaluate("globalThis.smallFrames = []; globalThis.wholeFrames = []")
    for number, frame in enumerate(film.frames()):
        small = as_rgba(working_pixels(frame))
        worker.evaluate(KEEP_FRAME, ["smallFrames", base64.b64encode(small).decode()])
        if number < 4:
            worker.evaluate(KEEP_FRAME, ["wholeFrames", base64.b64encode(as_rgba(frame.pixels)).decode()])
    times_s, half = film.time_s.tolist(), len(film.time_s) // 2
    for _ in range(ROUNDS):
        ours = in_engine(page, OURS_IN_THE_BROWSER, times_s=times_s, shape=small.shape, size_px=film.camera.size_px)
        peer_ms = worker.evaluate(PEER_IN_THE_BROWSER, [*film.camera.size_px, half])
        assert all(locked for locked, _ in ours[half:])
        searching_ms = [ms for locked, ms in ours if not locked]
        yield fmean(searching_ms), max(ms for _, ms in ours), fmean(ms for _, ms in ours[half:]), fmean(peer_ms)


def memory():
    """One film of whole swings without friction, repeated packet by packet."""
    film = replace(random_film(0, "full-hd"), camera=Camera((1920, 1080), noise=0))
    swing = Pendulum(1.25 / period_ratio(0.2), 0.0, (Release(0.0, 0.2),))
    with tempfile.TemporaryDirectory() as folder:
        loop = write_film(
            replace(film, pendulum=swing, timing=FrameTiming(duration_s=5)), Path(folder, "loop.mp4"), codec=H264
        )
        for minutes in (1, 10):
            path = _repeated(loop, 12 * minutes, 5, Path(folder, "long.mp4"))
            peak_kb = subprocess.check_output([sys.executable, "-c", PEAK_OF_A_MEASUREMENT, path], text=True)
            print(f"| {minutes} min of full HD | {int(peak_kb) / 1024:.0f} MB |")


def _repeated(source, times, duration_s, path):
    with av.open(str(path), "w") as target:
        stream = None
        for repeat in range(times):
            with av.open(str(source)) as container:
                stream = stream or target.add_stream_from_template(container.streams.video[0])
                for packet in itertools.takewhile(lambda packet: packet.size, container.demux(video=0)):
                    packet.pts = packet.dts = packet.pts + round(repeat * duration_s / packet.time_base)
                    packet.stream = stream
                    target.mux(packet)
    return path


if __name__ == "__main__":
    parts = {part.__name__: part for part in (terminal, browser, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    for name in parser.parse_args().parts:
        parts[name]()
