"""The tracker of a double pendulum: when to learn it, from which frames, and when to think again."""

import math
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from pendweb.records import AnglePair, Caution, Complexes, Floats, Refusal
from pendweb.vision.frames import Box, Planes, StabilisedFrame
from pendweb.vision.pairs.chain import Chain
from pendweb.vision.pairs.learning import FRAMES_TO_LEARN_FROM, KnownPendulum, is_folded, learn_pendulum
from pendweb.vision.pairs.tracker import Follow, PairTracker, Point

# Attempts learn in turn from this much of the latest motion; the longer spans are for slow motion.
LEARNING_SPANS_S = (2.5, 6.0, 20.0)
LAST_ATTEMPTS = 3
SHORTEST_SPAN_S, ATTEMPT_INTERVAL_S = 1.5, 1.0
# The first idea of the pendulum may come from a hand's lifting it, or from too little of its motion. So it is
# learnt again from each of these spans, half of it new, until two attempts agree to within this share.
RELEARNING_SPANS_S, AGREEMENT = (3.0, 4.0, 6.0, 9.0, 14.0, 20.0), 0.02
# What was measured with a chain that later proves this wrong is erased.
WRONG = 0.06
# A frame shows motion if so many pixels of its thumbnail differ by so many levels from the last frame that did.
THUMBNAIL_STRIDE, MOTION_PIXELS, MOTION_LEVELS = 2, 6, 25
# So long without a sight of both links may mean that the room or the view has changed.
LOST_S = 3.0
# A pause this many times as long as those at the start, when there was no work to do, is a dropped frame.
DROPPED_GAPS = 1.6
LONGEST_COAST_S, MOST_COASTED_FRAMES = 0.3, 12


class DoubleTracker(PairTracker):
    """Finds the joints by itself. Failing that, it takes a tap on the elbow and one on the tip."""

    def __init__(self, taps_px: Sequence[Point] = ()) -> None:
        super().__init__(taps_px, things=3)
        self._thumbnail: Planes | None = None
        self._failure = Caution("double-not-found")

    def angles(self) -> AnglePair:
        pivots, elbows, tips = (positions.places for positions in self._positions_of_each)
        upper, lower = _from_straight_down(elbows - pivots), _from_straight_down(tips - elbows)
        lower[_is_doubtful_fold(upper, lower)] = np.nan
        return AnglePair(self._positions_of_each[0].time_s.copy(), upper, lower)

    def _start_search(self) -> None:
        super()._start_search()
        self._chain: Chain | None = None
        self._learning: Generator[None, None, KnownPendulum] | None = None
        self._spans_s = cycle(LEARNING_SPANS_S)
        self._moved = {frame.number for frame in self._buffer.frames}
        self._attempt_s = self._seen_s = self._since_s = -math.inf
        self._relearning_spans_s: list[float] = []

    def _is_settled(self, now_s: float) -> bool:
        return now_s - self._seen_s <= LOST_S and not (self._relearning_spans_s or self._learning)

    def _follow_newest(self, follow: Follow, frame: StabilisedFrame) -> None:
        """The newest frame first, so that it can be drawn on. Old ones wait until there is time for them."""
        follow(frame)
        if not (self._learning or self._is_dropping_frames()):
            self._catch_up()

    def _search(self, frame: StabilisedFrame) -> None:
        self._note_motion(frame)
        if self._relearning_spans_s and self._is_dropping_frames():
            return
        if self._learning:
            self._learn_a_little()
        elif frame.time_s >= self._attempt_s and frame.number in self._moved:
            self._begin_learning(least_span_s=SHORTEST_SPAN_S)

    def _search_a_last_time(self) -> Iterator[None]:
        for attempt in range(LAST_ATTEMPTS):
            if self._learning is None and (self._chain is None or (self._relearning_spans_s and not attempt)):
                self._begin_learning(least_span_s=0)
            while self._learning:
                self._learn_a_little()
                yield

    def _is_dropping_frames(self) -> bool:
        """A camera's frame is lost for good, so whatever can wait until the end then does."""
        time_s = self._positions_of_each[0].time_s
        first_gaps_s = np.diff(time_s[:FRAMES_TO_LEARN_FROM])
        return bool(time_s[-1] - time_s[-2] > DROPPED_GAPS * np.median(first_gaps_s))

    def _note_motion(self, frame: StabilisedFrame) -> None:
        thumbnail = frame.stabilised(Box(0, 0, *frame.size, THUMBNAIL_STRIDE))
        if self._thumbnail is None or thumbnail.shape != self._thumbnail.shape:
            self._thumbnail = thumbnail
        elif np.count_nonzero(np.abs(thumbnail - self._thumbnail).max(axis=0) > MOTION_LEVELS) >= MOTION_PIXELS:
            self._thumbnail = thumbnail
            self._moved = {each.number for each in self._buffer.frames if each.number in self._moved} | {frame.number}

    def _begin_learning(self, least_span_s: float) -> None:
        moving = [frame for frame in self._buffer.frames if frame.number in self._moved]
        if len(moving) < FRAMES_TO_LEARN_FROM or moving[-1].time_s - moving[0].time_s < least_span_s:
            return
        span_s = self._relearning_spans_s.pop(0) if self._relearning_spans_s else next(self._spans_s)
        times_s = np.array([frame.time_s for frame in moving])
        first = min(int(np.searchsorted(times_s, times_s[-1] - span_s)), len(moving) - FRAMES_TO_LEARN_FROM)
        # Frames are spread evenly in time, except that a pause or a thinned memory takes no more than its frames.
        ranks = np.cumsum(
            np.minimum(np.diff(times_s[first:], prepend=times_s[first]), (times_s[-1] - times_s[first]) / 30)
        )
        chosen = first + np.searchsorted(ranks, np.linspace(0, ranks[-1], FRAMES_TO_LEARN_FROM))
        earlier = [self._chain] if self._chain else []
        self._learning = learn_pendulum([moving[index] for index in chosen], self._tapped_places(moving[-1]), earlier)
        self._attempt_s = float(times_s[-1]) + (
            self._relearning_spans_s[0] / 2 if self._relearning_spans_s else ATTEMPT_INTERVAL_S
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
                self._failure = Caution(refusal.code, refusal.facts)

    def _adopt(self, pendulum: KnownPendulum) -> None:
        now_s, earlier, self._chain = self._buffer.frames[-1].time_s, self._chain, pendulum.chain
        follow = partial(self._follow_links, pendulum)
        if earlier is None or now_s - self._seen_s > LOST_S:
            self._since_s, self._relearning_spans_s = self._seen_s, list(RELEARNING_SPANS_S)
        elif (difference := pendulum.chain.differs_from(earlier)) < AGREEMENT:
            self._relearning_spans_s = []
            self._go_back(follow, self._since_s, at_once=False)
            return
        elif difference > WRONG:
            for positions in self._positions_of_each:
                positions.erase_from(self._since_s)
        self._seen_s = now_s
        self._go_back(follow, self._since_s)

    def _follow_links(self, pendulum: KnownPendulum, frame: StabilisedFrame) -> None:
        pose = pendulum.pose_in(frame, self._expected(frame.number))
        self._record(frame, pendulum.chain.joints(pose).tolist())
        if np.isfinite(pose).all():
            self._seen_s = max(self._seen_s, frame.time_s)

    def _expected(self, number: int) -> Floats | None:
        """Where the links were heading in the last two frames that showed them, if those were a moment ago."""
        rows = slice(max(number - MOST_COASTED_FRAMES, 0), number)
        time_s = self._positions_of_each[0].time_s
        links = np.diff([positions.places[rows] for positions in self._positions_of_each], axis=0)
        seen = np.flatnonzero(np.isfinite(links[1]) & (time_s[rows] > time_s[number] - LONGEST_COAST_S))[-2:]
        if len(seen) < 2:
            return None
        (before_s, last_s), (before, last) = time_s[rows][seen], links.T[seen]
        return np.asarray(np.angle(last) + np.angle(last / before) * (time_s[number] - last_s) / (last_s - before_s))


def _is_doubtful_fold(upper_rad: Floats, lower_rad: Floats) -> NDArray[np.bool_]:
    """A hidden link looks like one that lies on the other. A true fold is seen both to close and to open."""
    is_unclear = is_folded(np.column_stack([upper_rad, lower_rad])) | np.isnan(lower_rad)
    spell = np.cumsum(~is_unclear)
    return np.asarray(is_unclear & np.isin(spell, spell[np.isnan(lower_rad)]))


def _from_straight_down(links: Complexes) -> Floats:
    return np.arctan2(links.real, links.imag)
