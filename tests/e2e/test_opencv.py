"""The contract between opencv-python and the adapter over OpenCV.js: the same frames give the same track."""

import base64
import re
import zlib
from pathlib import Path

import numpy as np
from pytest import approx

import pendweb
from pendweb.records import Frame
from pendweb.synthetic import Bob, Camera
from pendweb.web import opencv
from tests.e2e.driver import in_engine
from tests.films import as_rgba
from tests.vision.watching import errors_px, fed, plain_film

TRACK_IN_THE_BROWSER = """
import base64, json, zlib
import cv2
import numpy as np
from pendweb.records import Frame
from pendweb.vision import Tracker

class Spy:
    def __init__(self, cv):
        self.cv, self.used = cv, set()
    def __getattr__(self, name):
        self.used.add(name)
        return getattr(self.cv, name)

def counting(*arguments):
    made.append(new_mat(*arguments))
    return made[-1]

made, new_mat, cv2._new_mat, cv2._cv = [], cv2._new_mat, counting, Spy(cv2._cv)
tracker = Tracker()
for time_s, text in frames:
    tracker.feed(Frame(time_s, np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8).reshape(shape)))
track = tracker.finish()
json.dumps([track.x_px.tolist(), track.y_px.tolist(), sorted(cv2._cv.used), len(made)])
"""


def names_used_in(folder):
    sources = (path.read_text("utf-8") for path in (Path(pendweb.__file__).parent / folder).rglob("*.py"))
    return {name for source in sources for name in re.findall(r"\bcv2\.(\w+)", source)}


def test_the_adapter_offers_just_what_the_page_uses():
    offered = {*opencv.CONSTANTS, *(name for name in vars(opencv.OpenCV) if not name.startswith("_"))}
    assert offered == names_used_in("vision") | names_used_in("experiments")


def test_the_browsers_opencv_gives_the_same_track_with_a_few_mats_for_all_its_frames(open_page):
    """Handheld, and just over the working size, so that every function is called."""
    camera = Camera((448, 320), noise=0, tremor_px=4)
    film = plain_film(3, period_s=1.0, camera=camera, pivot_px=220 + 20j, string_px=240, bob=Bob(10))
    frames = [Frame(frame.time_s, as_rgba(frame.pixels)) for frame in film.frames()]
    native = fed(frames).finish()
    packed = [(frame.time_s, base64.b64encode(zlib.compress(frame.pixels, 1)).decode()) for frame in frames]

    x_px, y_px, used, mats = in_engine(open_page(), TRACK_IN_THE_BROWSER, frames=packed, shape=(320, 448, 4))

    assert np.quantile(errors_px(native, film), 0.9) < 1
    assert np.array([x_px, y_px]) == approx(np.array([native.x_px, native.y_px]), abs=0.05)
    assert set(used) >= {name for name in names_used_in("vision") if name[0].islower()}
    assert 0 < mats <= 6 * len(used) < len(frames)
