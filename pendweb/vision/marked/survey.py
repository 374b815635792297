"""What one pass through a film tells before anything is followed: the camera's motion, the light and the room."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pendweb.records import Frame, Mark
from pendweb.vision.frames import (
    AT_REST,
    Box,
    Plane,
    Planes,
    Pose,
    StabilisedFrame,
    as_bytes,
    colour_distance,
    median_picture,
    working_pixels,
)
from pendweb.vision.size import Scale, check_picture
from pendweb.vision.stabilise import MOST_GAIN, Stabiliser

# 18 MB at the working size. They are picked by the golden ratio, which cannot fall into step with a swing.
MOST_SAMPLES, GOLDEN_RATIO = 45, (1 + math.sqrt(5)) / 2
# The background is the median of so many samples from so long before and after, and is made anew this often.
BACKGROUND_SAMPLES, BACKGROUND_REACH_S, BACKGROUND_LIFE_S = 9, 4.0, 1.0
# A pixel's median shows the bob if two samples there are this many times further from the bob's colour.
CLEARER = 3.0
NO_PIXELS = np.empty((0, 0, 3), np.uint8)


class Scene(NamedTuple):
    """A frame and its background, both in the frame's own pixels and in the first frame's light."""

    picture: StabilisedFrame
    background: StabilisedFrame

    def planes(self, box: Box) -> tuple[Planes, Planes]:
        return self.picture.stabilised(box), self.background.stabilised(box)


class Room:
    """What stands still around one time, as the camera saw it then."""

    def __init__(self, view: StabilisedFrame, samples: Sequence[StabilisedFrame]) -> None:
        self._view = replace(view, gain=np.ones_like(view.gain))
        self.samples = samples
        self._pictures = [as_bytes(_seen_from(view, sample).stabilised()) for sample in samples]
        self._median = median_picture(self._pictures)
        self._backgrounds: dict[bytes, StabilisedFrame] = {}

    def scene(self, frame: StabilisedFrame, colour: Plane | None = None) -> Scene:
        """Given the bob's colour, the background is also cleared of it where it lingers."""
        key = b"" if colour is None else colour.tobytes()
        if key not in self._backgrounds:
            planes = as_bytes(self._median if colour is None else self._cleared_of(colour[..., None]))
            self._backgrounds[key] = replace(self._view, pixels=np.ascontiguousarray(planes.transpose(1, 2, 0)))
        return Scene(replace(frame, pose=AT_REST), _seen_from(frame, self._backgrounds[key]))

    def _cleared_of(self, colour: Planes) -> Planes:
        """By the sample that is least like it but one, since that one may show a passing hand."""
        unlikeness = np.array([colour_distance(colour, each) for each in self._pictures])
        np.put_along_axis(unlikeness, unlikeness.argmax(axis=0)[None], 0, axis=0)
        clear = np.take_along_axis(np.array(self._pictures), unlikeness.argmax(axis=0)[None, None], axis=0)[0]
        return np.where(unlikeness.max(axis=0) > CLEARER * colour_distance(colour, self._median), clear, self._median)


class Survey:
    """The camera's pose and the light in every frame, and enough frames to tell what stands still."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.frames: list[StabilisedFrame] = []  # without their pixels
        self.marked: dict[Mark, Frame | None] = dict.fromkeys(marks)
        self.samples: list[StabilisedFrame] = []
        self._stabiliser: Stabiliser | None = None
        self._room: tuple[int, Room] | None = None
        self.size_px, self.scale = (0, 0), Scale()

    def feed(self, frame: Frame) -> None:
        if self.frames and (frame.time_s <= self.frames[-1].time_s or frame.size_px != self.size_px):
            return
        pixels = working_pixels(frame)
        if self._stabiliser is None:
            check_picture(*frame.size_px, [mark.place_px for mark in self.marked if mark.place_px])
            self._stabiliser = Stabiliser(pixels)
            self.size_px, self.scale = frame.size_px, Scale.between(frame.size_px, pixels)
        stabilised = self._stabiliser.stabilise(len(self.frames), frame.time_s, pixels)
        stabilised = replace(stabilised, gain=np.clip(stabilised.gain, 1 / MOST_GAIN, MOST_GAIN))
        self.frames.append(replace(stabilised, pixels=NO_PIXELS))
        self.samples = sorted([*self.samples, stabilised], key=lambda it: it.number * GOLDEN_RATIO % 1)[:MOST_SAMPLES]
        self.keep_if_marked(frame)

    def keep_if_marked(self, frame: Frame) -> None:
        for mark, kept in self.marked.items():
            if kept is None or abs(frame.time_s - mark.time_s) < abs(kept.time_s - mark.time_s):
                self.marked[mark] = frame

    def with_pixels(self, number: int, frame: Frame) -> StabilisedFrame:
        return replace(self.frames[number], pixels=working_pixels(frame))

    def samples_around(self, time_s: float, count: int) -> list[StabilisedFrame]:
        reach_s = max(BACKGROUND_REACH_S, *sorted(abs(sample.time_s - time_s) for sample in self.samples)[:count])
        near = [sample for sample in self.samples if abs(sample.time_s - time_s) <= reach_s]
        return sorted(near[:count], key=lambda sample: sample.time_s)

    def room_at(self, frame: StabilisedFrame) -> Room:
        life = int(frame.time_s / BACKGROUND_LIFE_S)
        if self._room is None or self._room[0] != life:
            middle_s = (life + 0.5) * BACKGROUND_LIFE_S
            view = self.frames[bisect(self.frames, middle_s, 1, key=lambda each: each.time_s) - 1]
            self._room = life, Room(view, self.samples_around(middle_s, BACKGROUND_SAMPLES))
        return self._room[1]


def _seen_from(view: StabilisedFrame, frame: StabilisedFrame) -> StabilisedFrame:
    """The frame, to be stabilised into the other one's picture."""
    if view.pose == frame.pose:
        return replace(frame, pose=AT_REST)
    turn = frame.pose.turn / view.pose.turn
    return replace(frame, pose=Pose(turn, frame.pose.shift - turn * view.pose.shift))
