"""Films and cameras for the browser to measure."""

import math

from pendweb.synthetic import Bob, Camera, Film, FrameTiming, Pendulum, Release, Scene

AMPLITUDE_RAD = math.radians(15)
# 1 + θ²/16 + 11θ⁴/3072 + …
PERIOD_RATIO = 1 + AMPLITUDE_RAD**2 / 16 + 11 * AMPLITUDE_RAD**4 / 3072
LOOP_PERIOD_S = 1.2


def _film(size_px, pendulum, timing):
    width, height = size_px
    scene = Scene(complex(width / 2, 0.06 * height), 0.75 * height, Bob(0.03 * height))
    return Film(pendulum, scene, Camera(size_px), timing)


def camera_loop(size_px=(320, 240), rate_hz=30):
    """One period with no friction, which Chromium's fake camera plays round and round without a seam.

    It shows the last frame twice. So the film is one frame short, and the bob turns back between those two.
    """
    pendulum = Pendulum(LOOP_PERIOD_S / PERIOD_RATIO, 0.0, (Release(-1.5 / rate_hz, AMPLITUDE_RAD),))
    return _film(size_px, pendulum, FrameTiming(LOOP_PERIOD_S - 1 / rate_hz, rate_hz))


WATCH_CAMERA_TRACKS = """
window.tracks = [];
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wishes) => {
  const stream = await ask(wishes);
  tracks.push(...stream.getTracks());
  return stream;
};
const clone = MediaStreamTrack.prototype.clone;
MediaStreamTrack.prototype.clone = function () {
  tracks.push(clone.call(this));
  return tracks.at(-1);
};"""
# The page's patience is counted in ticks of a second. Here they come only from `letSecondsPass`, never from the clock.
HELD_PATIENCE = """{
  const [repeat, stop, held] = [setInterval, clearInterval, new Set()];
  window.setInterval = (tick, ms) => (ms === 1000 ? held.add(tick) && tick : repeat(tick, ms));
  window.clearInterval = (timer) => held.delete(timer) || stop(timer);
  window.letSecondsPass = async (seconds) => {
    for (; seconds > 0; seconds--) await new Promise((resume) => setTimeout(resume, 0, held.forEach((tick) => tick())));
  };
}"""


def phone_film(size_px=(360, 480), duration_s=7, rate_hz=20):
    """Upright, with a phone's uneven frame times."""
    pendulum = Pendulum(1.1, 0.02, (Release(-0.1, AMPLITUDE_RAD),))
    return _film(size_px, pendulum, FrameTiming(duration_s, rate_hz, unevenness=0.3))
