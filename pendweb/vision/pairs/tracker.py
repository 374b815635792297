"""What the two trackers share: stabilised frames in, two places a frame kept, and two angles out."""

import cmath
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from pendweb.records import AnglePair, Caution, Complexes, Frame, Refusal
from pendweb.vision.frames import FrameBuffer, StabilisedFrame, resized, working_pixels
from pendweb.vision.positions import Positions
from pendweb.vision.size import Scale, check_picture
from pendweb.vision.stabilise import Stabiliser

Point = tuple[float, float]
Follow = Callable[[StabilisedFrame], None]

# The view may move by this share of the picture before it counts as a new one.
MOST_DRIFT = 0.3
# Two pendulums take longer to recognise than one, and a camera cannot show their release again.
BUFFER_FACTOR = 2.4
# Once the two things are known, each new frame also catches up on this many old ones.
CATCH_UP_FRAMES = 2
# For so many frames whose pixels are forgotten, the camera's pose is kept in case they come again.
MOST_MISSED_FRAMES = 10_000
NO_PIXELS = np.empty((0, 0, 3), np.uint8)


class PairTracker(ABC):
    """Watches until it knows what to follow, then goes back over what it saw.

    It keeps the positions of each thing apart: the pivot, the elbow and the tip, or the two bobs.
    """

    _failure: Caution  # what to refuse with. A kept exception would keep every frame of its traceback alive.

    def __init__(self, taps_px: Sequence[Point] = (), things: int = 2) -> None:
        self._positions_of_each = tuple(Positions() for _ in range(things))
        self._buffer = FrameBuffer(BUFFER_FACTOR)
        self._stabiliser: Stabiliser | None = None
        self._taps_px = taps_px
        self._scale = Scale()
        self.frame_size_px: tuple[int, int] | None = None
        self._missed: dict[float, tuple[Follow, StabilisedFrame]] = {}
        self._start_search()

    def _start_search(self) -> None:
        self._follow: Follow | None = None
        self._waiting: deque[StabilisedFrame] = deque()
        self._searched: deque[StabilisedFrame] = deque(maxlen=MOST_MISSED_FRAMES)

    @property
    def is_behind(self) -> bool:
        """Whether frames that it has been fed still wait to be looked at."""
        return bool(self._waiting)

    @property
    def missed_until_s(self) -> float | None:
        """It had to forget frames before it knew what to look for. Feeding them again, up to here, fills them in."""
        return max(self._missed, default=None)

    def feed(self, frame: Frame) -> None:
        """A frame that is no later than the last one is ignored, unless it was missed."""
        if frame.time_s in self._missed:
            follow, missed = self._missed.pop(frame.time_s)
            follow(replace(missed, pixels=working_pixels(frame)))
        if self._buffer.frames and not frame.time_s > self._buffer.frames[-1].time_s:
            return
        self._follow_and_search(self._stabilised(frame))

    def point_out(self, taps_px: Sequence[Point]) -> None:
        """Follow the two things that were tapped instead, from as far back as is remembered."""
        self._taps_px = taps_px
        for positions in self._positions_of_each:
            positions.erase_from(-math.inf)
        self._start_search()

    @abstractmethod
    def angles(self) -> AnglePair:
        """So far: one row for every frame."""

    def finish(self) -> Generator[None, None, AnglePair]:
        """Pauses often, since it may have to make a last attempt at finding them."""
        yield from self._search_a_last_time()
        while self._waiting:
            self._catch_up()
            yield
        del self._buffer.frames[:-1]  # the fit needs their room
        angles = self.angles()
        if not angles.is_known.any():
            raise Refusal(self._failure.code, **self._failure.facts)
        return angles

    def paths_px(self, start_s: float, end_s: float) -> list[list[Point | None]]:
        """Where each thing is in the pictures of those frames. The last is the frame nearest the end."""
        return [self._path_px(positions, start_s, end_s) for positions in self._positions_of_each]

    def places_as_seen(self) -> Complexes:
        """A row for each thing and a column for each frame, in the video's own pixels."""
        return self._scale.enlarged(np.array([positions.places_as_seen for positions in self._positions_of_each]))

    @abstractmethod
    def _is_settled(self, now_s: float) -> bool: ...

    @abstractmethod
    def _search(self, frame: StabilisedFrame) -> None: ...

    @abstractmethod
    def _search_a_last_time(self) -> Iterator[None]: ...

    def _follow_and_search(self, frame: StabilisedFrame) -> None:
        self._buffer.add(frame)
        for positions in self._positions_of_each:
            positions.add(frame)
        if self._follow:
            self._follow_newest(self._follow, frame)
        if not self._is_settled(frame.time_s):
            self._searched.append(replace(frame, pixels=NO_PIXELS))
            self._search(frame)

    def _go_back(self, follow: Follow, since_s: float = -math.inf, at_once: bool = True) -> None:
        """Follow in this way from now on. Frames since that time are redone from memory, or else if they come again."""
        self._follow = follow
        if at_once:
            self._waiting = deque(frame for frame in self._buffer.frames if frame.time_s > since_s)
        self._missed |= {frame.time_s: (follow, frame) for frame in self._searched if frame.time_s > since_s}
        for frame in self._waiting:
            self._missed.pop(frame.time_s, None)

    def _follow_newest(self, follow: Follow, frame: StabilisedFrame) -> None:
        self._waiting.append(frame)
        self._catch_up(1 + CATCH_UP_FRAMES)

    def _catch_up(self, frames: int = CATCH_UP_FRAMES) -> None:
        for _ in range(frames):
            if self._follow and self._waiting:
                self._follow(self._waiting.popleft())

    def _record(self, frame: StabilisedFrame, places: Sequence[complex | None]) -> None:
        for positions, place in zip(self._positions_of_each, places, strict=True):
            positions.record(frame.number, place)

    def _stabilised(self, frame: Frame) -> StabilisedFrame:
        pixels = working_pixels(frame)
        is_new_picture = self.frame_size_px != frame.size_px
        if not is_new_picture:  # a device that falls behind sends smaller copies, which must not undo what was learnt
            pixels = resized(pixels, self._buffer.frames[-1].size)
        if self._stabiliser is None or is_new_picture or self._stabiliser.has_strayed(MOST_DRIFT):
            check_picture(*frame.size_px, self._taps_px)
            self.frame_size_px, self._scale = frame.size_px, Scale.between(frame.size_px, pixels)
            self._stabiliser, self._buffer = Stabiliser(pixels), FrameBuffer(BUFFER_FACTOR)
            self._start_search()
        return self._stabiliser.stabilise(len(self._positions_of_each[0]), frame.time_s, pixels)

    def _tapped_places(self, frame: StabilisedFrame) -> list[complex]:
        return [frame.pose.stabilised(self._scale.reduced(tap_px)) for tap_px in self._taps_px]

    def _path_px(self, positions: Positions, start_s: float, end_s: float) -> list[Point | None]:
        last = int(np.argmin(np.abs(positions.time_s - end_s)))
        places = positions.places_as_seen[min(int(np.searchsorted(positions.time_s, start_s)), last) : last + 1]
        return [(z.real, z.imag) if cmath.isfinite(z) else None for z in self._scale.enlarged(places).tolist()]
