"""The Measure panel on a clock of its own, with a small film to feed it."""

import functools
import math

from pendweb.lab.legacy import Event

from pendweb.lab.events import Command, Send
from pendweb.lab.measure.panel import MeasurePanel
from pendweb.synthetic import Bob, Camera, Film, FrameTiming, Pendulum, Release, Scene

SIZE_PX = (256, 192)
FILM = Film(
    Pendulum(1.0, 0.02, (Release(-0.1, math.radians(15)),)),
    Scene(128 + 10j, 150, Bob(7), clutter=4),
    Camera(SIZE_PX),
    FrameTiming(duration_s=9, rate_hz=20),
)


@functools.cache
def frames():
    return list(FILM.frames())


class Rig:
    def __init__(self):
        self.panel, self.now_s, self.effects = MeasurePanel(), 1e9, []
        self.send("open")

    def send(self, name, text="", **details):
        self.effects += self.panel.handle(Event(name, text, now_s=self.now_s, **details))
        return self

    def settle(self):
        while self.panel.wants_ticks:
            self.now_s += 0.1
            self.send("tick")
        return self

    def feed(self, some_frames, dropped=0, waiting=0):
        for frame in some_frames:
            self.now_s += 1 / FILM.timing.rate_hz
            self.send("frame", payload=frame, numbers=(dropped, waiting)).panel.view()
        return self

    def __getitem__(self, name):
        return self.panel.view()[name]

    def __contains__(self, name):
        return name in self.panel.view()

    def commands(self, name):
        return [effect.arguments for effect in self.effects if isinstance(effect, Command) and effect.name == name]

    def saved_runs(self):
        return [sent.event.payload for sent in self.effects if isinstance(sent, Send) and sent.event.name == "save-run"]

    def start_camera(self):
        return self.send("camera-on", "capture", numbers=SIZE_PX).send("start")

    def offer(self, *files):
        """Each file is its name and its first bytes."""
        for index, (name, head) in enumerate(files):
            self.send("file-offered", name, numbers=(index, len(files), len(head)), data=head[:16])
        return self

    def play(self, some_frames, ending="whole"):
        self.send("video-opened", numbers=(*SIZE_PX, frames()[-1].time_s)).send("video-started")
        return self.feed(some_frames).send("video-ended", ending).settle()
