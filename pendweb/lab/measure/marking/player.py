"""Which frame of the open video is on show, and how to get to another."""

import numpy as np

from pendweb.lab.events import Command
from pendweb.lab.measure.files import OpenVideo
from pendweb.lab.view import Picture
from pendweb.records import Frame
from pendweb.vision.marked.trace import nearest_frame

# A frame is asked for a moment early, since the page gives the first one from that time on.
EARLY_S = 1e-3


class Player:
    """Frames take a while to come, so steps count from the one that was last asked for."""

    def __init__(self, video: OpenVideo) -> None:
        self._video, self.times_s = video, np.array(video.frame_times_s())
        self._wanted = nearest_frame(self.times_s, video.time_s)
        self.time_s = float(self.times_s[self._wanted])
        self.picture: Picture | None = None
        self.is_playing = False

    @property
    def wanted_s(self) -> float:
        return float(self.times_s[self._wanted])

    def take(self, frame: Frame) -> None:
        self.time_s, self.picture = frame.time_s, Picture(frame.pixels)
        number = nearest_frame(self.times_s, frame.time_s)
        self.times_s[number] = frame.time_s  # it may have been a guess
        if self.is_playing:
            self._wanted = number

    def go_to(self, time_s: float) -> tuple[Command, ...]:
        self._wanted, self.is_playing = nearest_frame(self.times_s, time_s), False
        return Command("film.pause"), self._video.show(max(0, self.wanted_s - EARLY_S))

    def step(self, frames: int) -> tuple[Command, ...]:
        return self.go_to(float(self.times_s[min(max(self._wanted + frames, 0), len(self.times_s) - 1)]))

    def play_or_pause(self, start_s: float, end_s: float) -> tuple[Command, ...]:
        """From outside the stretch or from its last frame, it plays from the start."""
        if self.is_playing:
            return self.step(0)
        self.is_playing = True
        is_within = start_s <= self.wanted_s < self.times_s[nearest_frame(self.times_s, end_s)]
        return (self._video.watch(self.wanted_s if is_within else start_s, end_s),)
