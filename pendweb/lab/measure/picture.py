"""The picture, and what lies on it."""

import math

from pendweb.formats.figures import Disc, Drawing, Point, Shapes
from pendweb.lab.view import Button, Part, Picture, Shown, View
from pendweb.records import Frame
from pendweb.words.language import say

# A finger that moves further than this share of the picture is scrolling, not tapping.
LONGEST_TAP_SHARE = 0.05
TAP_MARK_SHARE = 0.012


class PictureView:
    def __init__(self) -> None:
        self.time_s = 0.0
        self._size_px: tuple[int, int] | None = None
        self._picture: Picture | Shown | None = None
        self._shapes: Shapes = ()
        self._pressed_px: Point | None = None
        self._taps_px: list[Point] = []
        self._taps_needed = 1

    @property
    def is_empty(self) -> bool:
        return self._picture is None

    def show(self, frame: Frame, shapes: Shapes, is_camera: bool = False) -> None:
        """While the camera is on, the page shows its picture itself."""
        self.time_s, self._size_px, self._shapes = frame.time_s, frame.size_px, shapes
        self._picture = Shown() if is_camera else Picture(frame.pixels)

    def draw(self, shapes: Shapes) -> None:
        self._shapes = shapes

    def touch(self, phase: str, point_px: Point, taps_needed: int) -> None:
        """A tap after the last that is needed starts anew."""
        pressed_px, self._taps_needed = self._pressed_px, taps_needed
        if phase != "move":
            self._pressed_px = point_px if phase == "down" else None
        if phase != "up" or pressed_px is None or self._size_px is None:
            return
        is_inside = all(0 <= place <= side for place, side in zip(point_px, self._size_px, strict=True))
        if is_inside and math.dist(pressed_px, point_px) < LONGEST_TAP_SHARE * max(self._size_px):
            self._taps_px = [*self._taps_px[: len(self._taps_px) % taps_needed], point_px]

    def take_taps(self) -> tuple[Point, ...]:
        """Once there are enough of them."""
        if len(self._taps_px) < self._taps_needed:
            return ()
        taps_px, self._taps_px = tuple(self._taps_px), []
        return taps_px

    def still(self) -> tuple[Picture, Drawing] | None:
        """The frame on show with what is drawn on it, unless that is the camera's live picture."""
        if self._size_px is None or not isinstance(self._picture, Picture):
            return None
        return self._picture, Drawing(*self._size_px, self._shapes, "")

    def view(self) -> View:
        if self._size_px is None or self._picture is None:
            return {}
        marks = tuple(Disc(tap, TAP_MARK_SHARE * max(self._size_px), "orange") for tap in self._taps_px)
        summary = say("The picture, with what is being followed marked on it. If that is wrong, tap the right thing.")
        view: dict[str, Part] = {"picture": self._picture}
        view["overlay"] = Drawing(*self._size_px, self._shapes + marks, summary)
        return view | {"follow-taps": Button()} if len(marks) == self._taps_needed else view
