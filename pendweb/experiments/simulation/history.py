"""Hours of curves in bounded memory."""

import math
from collections.abc import Mapping

import numpy as np

from pendweb.records import Floats

# About one for each pixel across a plot.
MOST_BUCKETS = 512
MOST_WAITING_POINTS = 4096


class Envelope:
    """Keeps the lowest and the highest point in each bucket of time, and doubles the buckets' width as time passes.

    The extremes of a merged bucket are among those of its halves, so however often the curve is thinned it is
    what one thinning of every point would have given. Triangle-based thinning has no such property.
    """

    def __init__(self) -> None:
        self._times: list[Floats] = [np.empty(0)]
        self._values: list[Floats] = [np.empty(0)]
        self._waiting = 0

    def add(self, time_s: Floats, values: Floats) -> None:
        self._times.append(time_s)
        self._values.append(values)
        self._waiting += len(time_s)
        if self._waiting > MOST_WAITING_POINTS:
            self._thin()

    def points(self) -> tuple[Floats, Floats]:
        if self._waiting:
            self._thin()
        return self._times[0], self._values[0]

    def _thin(self) -> None:
        time_s, values = np.concatenate(self._times), np.concatenate(self._values)
        _, exponent = math.frexp(time_s[-1] / MOST_BUCKETS)
        bucket = np.floor(np.ldexp(time_s, -exponent))
        by_value = np.lexsort((values, bucket))
        firsts = np.flatnonzero(np.diff(bucket, prepend=-1))
        kept = np.zeros(len(time_s), dtype=np.bool_)
        kept[by_value[firsts]] = kept[by_value[firsts - 1]] = kept[[0, -1]] = True
        self._times, self._values, self._waiting = [time_s[kept]], [values[kept]], 0


class Recent:
    """The last stretch of several columns that belong together, such as x and y, at a limited rate."""

    def __init__(self, span_s: float, most_points: int) -> None:
        self._span_s = span_s
        self._spacing_s = span_s / most_points
        self._table: Floats | None = None

    def add(self, time_s: Floats, *columns: Floats) -> None:
        table = np.array([time_s, *columns])
        if self._table is not None:
            table = np.hstack([self._table, table])
        is_first_of_its_moment = np.diff(np.floor(table[0] / self._spacing_s), prepend=-1) > 0
        self._table = table[:, is_first_of_its_moment & (table[0] >= table[0, -1] - self._span_s)]

    def columns(self) -> Floats:
        """The times, and then the columns."""
        return np.empty((0, 0)) if self._table is None else self._table


class History:
    """Named curves against time: all of each as an envelope, and the last stretch in detail."""

    def __init__(self, recent_s: float) -> None:
        self._envelopes: dict[str, Envelope] = {}
        self._recent = Recent(recent_s, 2 * MOST_BUCKETS)

    def add(self, time_s: Floats, curves: Mapping[str, Floats]) -> None:
        for name, values in curves.items():
            self._envelopes.setdefault(name, Envelope()).add(time_s, values)
        self._recent.add(time_s, *curves.values())

    def whole(self, name: str) -> tuple[Floats, Floats]:
        return self._envelopes[name].points()

    def recent(self, name: str) -> tuple[Floats, Floats]:
        columns = self._recent.columns()
        return columns[0], columns[1 + list(self._envelopes).index(name)]
