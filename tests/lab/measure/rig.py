"""The Measure panel with a camera and videos to feed it: a small film, or blank frames whose track is known."""

import functools
import math
import re
from dataclasses import replace

import numpy as np

from pendweb.experiments.simple import recorder
from pendweb.lab.events import Pressed
from pendweb.lab.measure.camera_source import CameraFrame, CameraOn
from pendweb.lab.measure.files import VideoEnded, VideoFrame, VideoOpened, VideoStarted
from pendweb.records import Frame, Refusal
from pendweb.synthetic import Bob, Camera, Film, FrameTiming, Pendulum, Release, Scene
from pendweb.vision import Sighting, Spot
from pendweb.words import WORDS
from tests.lab.device import Device, Screen
from tests.pair_scenes import table_of
from tests.tracks import tracked

SIZE_PX = (256, 192)
FILM = Film(
    Pendulum(1.0, 0.02, (Release(-0.1, math.radians(15)),)),
    Scene(128 + 10j, 150, Bob(7), clutter=4),
    Camera(SIZE_PX),
    FrameTiming(duration_s=9, rate_hz=20),
)
TRACK = tracked(FILM)
BLANKS = [Frame(time_s, np.full((*SIZE_PX[::-1], 3), 128, np.uint8)) for time_s in TRACK.time_s.tolist()]
MP4 = b"\0\0\0\x18ftypmp42\0\0\0\0"


@functools.cache
def frames():
    return list(FILM.frames())


class KnownTracker:
    """Stands in for the tracker where that is not the subject. Nothing swings at a point in the top left corner."""

    def __init__(self, point_px=None, clock="file"):
        self._point_px, self._clock, self._times_s = point_px, clock, []

    def feed(self, frame):
        self._times_s.append(frame.time_s)

    def sighting(self):
        row = len(self._times_s) - 1
        return Sighting(True, Spot(TRACK.x_px[row], TRACK.y_px[row], 7)) if self._times_s else Sighting()

    def track(self):
        rows, moved_px = slice(len(self._times_s)), 0 if self._point_px is None else 1
        places = {"x_px": TRACK.x_px[rows] + moved_px, "y_px": TRACK.y_px[rows], "camera_shift_px": None}
        return replace(TRACK, time_s=np.array(self._times_s), clock=self._clock, **places)

    def finish(self):
        if self._point_px and max(self._point_px) < 20:
            raise Refusal("nothing-swings-there")
        return self.track()


def use_known_tracker(monkeypatch):
    monkeypatch.setattr(recorder, "Tracker", KnownTracker)


def swing_table(period_s=2.0, duration_s=10, name="swing.csv"):
    time_s = np.arange(0, duration_s, period_s / 16)
    angle_deg = 5 * np.exp(-0.01 * time_s) * np.cos(math.tau * time_s / period_s)
    return name, table_of([("time (s)", time_s), ("angle (deg)", np.round(angle_deg, 3))])


def track_table(track, name="run.csv"):
    return name, table_of([("t (s)", track.time_s), ("x", track.x_px), ("y", track.y_px)])


def says(code, *texts):
    """Whether one of the texts holds the sentence of this code, with any facts."""
    pieces = re.split(r"\{.*?\}| \(--.*?\)", WORDS[code])
    return any(re.search(".*".join(map(re.escape, pieces)), text) for text in texts)


class Rig(Screen):
    def __init__(self, tab=None):
        super().__init__(tab or Device().open_tab(), "measure")
        self.notebook, self.commands = self.tab.notebook, self.tab.commands

    def feed(self, some_frames, dropped=0, waiting=0, is_video=False):
        for frame in some_frames:
            self.tab.device.now_s += 1 / FILM.timing.rate_hz
            self.send(VideoFrame(frame) if is_video else CameraFrame(frame, dropped, waiting))
        return self

    def start_camera(self):
        self.tab.device.now_s += 1
        return self.send(CameraOn(SIZE_PX, "capture"), Pressed("start"))

    def begin_video(self):
        return self.send(VideoOpened(SIZE_PX, BLANKS[-1].time_s), VideoStarted())

    def play(self, some_frames, ending="whole"):
        return self.begin_video().feed(some_frames, is_video=True).send(VideoEnded(ending)).settle()

    def warns(self, code):
        return "warnings" in self and says(code, *self["warnings"].texts)

    def blocks(self, topic):
        """The parts of a topic, once it is unfolded."""
        views = self.tick("topic", row=topic)["topics"].views[topic]["blocks"].views.values()
        return [part for view in views for name, part in view.items() if name != "block"]

    def entries(self):
        """The notebook's, in the order in which they were made."""
        return [entry for entry in self.tab.store.entries.values() if not entry.deleted]
