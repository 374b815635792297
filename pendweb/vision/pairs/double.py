"""The tracker of a double pendulum: it watches until it knows the pendulum, then goes back over what it saw."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from pendweb.records import AnglePair, Floats, Frame, Refusal
from pendweb.vision.logbook import Logbook
from pendweb.vision.pairs.learning import FRAMES_TO_LEARN_FROM, KnownPendulum, learn_pendulum
from pendweb.vision.pairs.tracker import PairTracker, Point
from pendweb.vision.shots import Box, Places, Planes, Shot, working_pixels

# Attempts learn in turn from this much of the latest motion; the longer spans are for slow motion.
LEARNING_SPANS_S = (2.5, 4.0, 2.5, 8.0, 2.5, 20.0)
SHORTEST_SPAN_S, ATTEMPT_INTERVAL_S = 1.5, 1.0
# The first idea of the pendulum may come from a hand's lifting it, or from too little of its motion. So it is
# learnt again from each of these spans, half of it new, until two attempts agree to within this share.
SECOND_THOUGHTS_S, AGREEMENT = (3.0, 4.0, 6.0, 9.0, 14.0, 20.0), 0.02
# What was measured with a chain that later proves this wrong is erased.
WRONG = 0.06
# A frame shows motion if so many pixels of its thumbnail differ by so many levels from the last frame that did.
THUMBNAIL_STRIDE, MOTION_PIXELS, MOTION_LEVELS = 2, 6, 25
# Once the pendulum is known, each new frame also catches up on this many old ones.
CATCH_UP_FRAMES = 3
# So long without a sight of both links may mean that the room or the view has changed.
LOST_S = 3.0
LONGEST_COAST_S = 0.15
# For so many frames whose pixels are forgotten, the camera's pose is kept in case they come again.
MOST_MISSED_FRAMES = 10_000
NO_PIXELS = np.empty((0, 0, 3), np.uint8)


class DoubleTracker(PairTracker):
    """Finds the joints by itself. Failing that, it takes a tap on the elbow and one on the tip."""

    def __init__(self, taps_px: Sequence[Point] = ()) -> None:
        super().__init__(taps_px)
        self._pivots = Logbook()
        self._thumbnail: Planes | None = None
        self._failure = Refusal("double-not-found")
        self._missed: dict[float, tuple[KnownPendulum, Shot]] = {}

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    @property
    def missed_until_s(self) -> float | None:
        return max(self._missed, default=None)

    def feed(self, frame: Frame) -> None:
        if frame.time_s in self._missed:
            pendulum, shot = self._missed.pop(frame.time_s)
            self._follow(pendulum, replace(shot, pixels=working_pixels(frame)))
        else:
            super().feed(frame)

    def paths_px(self, start_s: float, end_s: float) -> list[list[Point | None]]:
        """Of the pivot, the elbow and the tip."""
        return [self._path_px(self._pivots, start_s, end_s), *super().paths_px(start_s, end_s)]

    def finish(self) -> Generator[None, None, AnglePair]:
        for attempt in range(len(LEARNING_SPANS_S)):
            if self._learning is None and (self._pendulum is None or (self._second_thoughts_s and not attempt)):
                self._begin_learning(least_span_s=0)
            while self._learning:
                self._learn_a_little()
                yield
        while self._waiting:
            self._catch_up(1 + CATCH_UP_FRAMES)
            yield
        angles = self.angles()
        if not np.isfinite(angles.angle2_rad).any():
            raise self._failure
        return angles

    def _start_search(self) -> None:
        self._pendulum: KnownPendulum | None = None
        self._learning: Generator[None, None, KnownPendulum] | None = None
        self._spans_s = cycle(LEARNING_SPANS_S)
        self._moved = {shot.number for shot in self._memory.shots}
        self._waiting: deque[Shot] = deque()
        self._unsettled: deque[Shot] = deque(maxlen=MOST_MISSED_FRAMES)
        self._recent: deque[tuple[float, Floats]] = deque(maxlen=2)
        self._attempt_s = self._seen_s = self._since_s = -math.inf
        self._second_thoughts_s: list[float] = []

    def _look(self, shot: Shot) -> None:
        self._pivots.add(shot)
        if self._pendulum:
            self._waiting.append(shot)
            self._catch_up(1 + CATCH_UP_FRAMES)
            if not (self._second_thoughts_s or self._learning or shot.time_s - self._seen_s > LOST_S):
                return
        self._unsettled.append(replace(shot, pixels=NO_PIXELS))
        self._note_motion(shot)
        if self._learning:
            self._learn_a_little()
        elif shot.time_s >= self._attempt_s and shot.number in self._moved:
            self._begin_learning(least_span_s=SHORTEST_SPAN_S)

    def _note_motion(self, shot: Shot) -> None:
        thumbnail = shot.steadied(Box(0, 0, *shot.size, THUMBNAIL_STRIDE))
        if self._thumbnail is None or thumbnail.shape != self._thumbnail.shape:
            self._thumbnail = thumbnail
        elif np.count_nonzero(np.abs(thumbnail - self._thumbnail).max(axis=0) > MOTION_LEVELS) >= MOTION_PIXELS:
            self._thumbnail = thumbnail
            self._moved = {each.number for each in self._memory.shots if each.number in self._moved} | {shot.number}

    def _begin_learning(self, least_span_s: float) -> None:
        moving = [shot for shot in self._memory.shots if shot.number in self._moved]
        if len(moving) < FRAMES_TO_LEARN_FROM or moving[-1].time_s - moving[0].time_s < least_span_s:
            return
        span_s = self._second_thoughts_s.pop(0) if self._second_thoughts_s else next(self._spans_s)
        times_s = np.array([shot.time_s for shot in moving])
        first = min(int(np.searchsorted(times_s, times_s[-1] - span_s)), len(moving) - FRAMES_TO_LEARN_FROM)
        # Frames are spread evenly in time, except that a pause or a thinned memory takes no more than its frames.
        ranks = np.cumsum(
            np.minimum(np.diff(times_s[first:], prepend=times_s[first]), (times_s[-1] - times_s[first]) / 30)
        )
        chosen = first + np.searchsorted(ranks, np.linspace(0, ranks[-1], FRAMES_TO_LEARN_FROM))
        earlier = [self._pendulum.chain] if self._pendulum else []
        self._learning = learn_pendulum([moving[index] for index in chosen], self._tapped_places(moving[-1]), earlier)
        self._attempt_s = float(times_s[-1]) + (
            self._second_thoughts_s[0] / 2 if self._second_thoughts_s else ATTEMPT_INTERVAL_S
        )

    def _learn_a_little(self) -> None:
        assert self._learning
        try:
            next(self._learning)
        except StopIteration as learnt:
            self._learning = None
            self._adopt(learnt.value)
        except Refusal as refusal:
            self._learning = None
            if refusal.code == "double-is-simple":
                self._failure = refusal

    def _adopt(self, pendulum: KnownPendulum) -> None:
        shots = self._memory.shots
        if self._pendulum is None or shots[-1].time_s - self._seen_s > LOST_S:
            self._since_s, self._second_thoughts_s = self._seen_s, list(SECOND_THOUGHTS_S)
        elif (difference := pendulum.chain.differs_from(self._pendulum.chain)) < AGREEMENT:
            self._pendulum, self._second_thoughts_s = pendulum, []
            return
        elif difference > WRONG:
            for logbook in self._logbooks:
                logbook.erase_from(self._since_s)
        self._pendulum, self._seen_s = pendulum, shots[-1].time_s
        self._waiting = deque(shot for shot in shots if shot.time_s > self._since_s)
        self._missed |= {shot.time_s: (pendulum, shot) for shot in self._unsettled if shot.time_s > self._since_s}
        for shot in self._waiting:
            self._missed.pop(shot.time_s, None)

    def _catch_up(self, frames: int) -> None:
        while self._pendulum and self._waiting and frames:
            self._follow(self._pendulum, self._waiting.popleft())
            frames -= 1

    def _follow(self, pendulum: KnownPendulum, shot: Shot) -> None:
        pose = pendulum.pose_in(shot, self._expected(shot.time_s))
        for logbook, place in zip((self._pivots, *self._logbooks), pendulum.chain.joints(pose).tolist(), strict=True):
            logbook.note(shot.number, place)
        if np.isfinite(pose).all():
            self._recent.append((shot.time_s, pose))
            self._seen_s = max(self._seen_s, shot.time_s)

    def _expected(self, time_s: float) -> Floats | None:
        if len(self._recent) < 2 or not 0 < time_s - self._recent[0][0] < 2 * LONGEST_COAST_S:
            return None
        (before_s, before), (last_s, last) = self._recent
        return np.asarray(last + np.angle(np.exp(1j * (last - before))) * (time_s - last_s) / (last_s - before_s))

    def _angles_rad(self) -> tuple[Floats, Floats]:
        elbows, tips = (logbook.places for logbook in self._logbooks)
        return _from_straight_down(elbows - self._pivots.places), _from_straight_down(tips - elbows)


def _from_straight_down(links: Places) -> Floats:
    return np.arctan2(links.real, links.imag)
