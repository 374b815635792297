"""The rows of a series, and the law fitted to those in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal

from pendweb.analysis.series import LengthLaw, Point, fit_length_law, point_of_run
from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing, points_of_timings, timing_scatter
from pendweb.experiments.run import title_of
from pendweb.formats.notebook import Entry, Summary
from pendweb.records import Caution
from pendweb.words.language import number, phrase, say

Variable = Literal["length", "amplitude", "mass"]
VARIABLES: tuple[Variable, ...] = ("length", "amplitude", "mass")
# Values within this share of each other count as the same length, amplitude or mass.
SAME_SHARE = 0.02
MOST_NAMED_ROWS = 3
FIRST_SERIES = phrase("My series")


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    notes: str
    point: Point
    left_out: bool
    timing: Timing | None
    summary: Summary | None  # of a run

    @property
    def is_timed_by_hand(self) -> bool:
        return self.timing is not None

    def value_of(self, variable: Variable) -> float | None:
        point = self.point
        if variable == "length":
            return point.length_m.value if point.length_m else None
        return point.amplitude_rad if variable == "amplitude" else point.mass_kg


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    rows: tuple[Row, ...]
    timing_scatter_s: float | None  # given to hand-timed rows that state no uncertainty, if there are any
    swings: float | None = None  # in each timing, if all have the same count

    @cached_property
    def law(self) -> LengthLaw | None:
        return fit_length_law([row.point for row in self.rows if not row.left_out], self.swings)

    def having(self, variable: Variable, *, left_out: bool = False) -> list[Row]:
        return [row for row in self.rows if row.left_out == left_out and row.value_of(variable) is not None]

    def varies(self, variable: Variable) -> bool:
        values = [row.value_of(variable) or 0 for row in self.having(variable)]
        return bool(values) and min(values) < (1 - SAME_SHARE) * max(values)

    @property
    def likeliest_variable(self) -> Variable:
        """No two releases have quite the same amplitude, so it is the last to count as varied on purpose."""
        order: tuple[Variable, ...] = ("length", "mass", "amplitude")
        return next(chain(filter(self.varies, order), filter(self.having, order), order))

    @property
    def slips(self) -> tuple[Caution, ...]:
        """About the first few rows whose trials disagree."""
        timings = [row.timing for row in self.rows if row.timing and row.timing.trials_disagree and not row.left_out]
        listed = ("; ".join(map(number, timing.times_s)) for timing in timings[:MOST_NAMED_ROWS])
        return tuple(Caution("series-trials-disagree", {"times": times}) for times in listed)

    def cautions(self, against: Variable) -> tuple[Caution, ...]:
        if against != "length":
            return (Caution("series-lengths-differ"),) if self.varies("length") else ()
        if self.law is None:
            return ()
        cautions = list(self.law.cautions)
        if not self.varies("length"):
            cautions.append(Caution("series-one-length"))
        # Whoever holds a stopwatch sees the swing. A sensor's many digits hide that its size is unknown.
        if not all(row.is_timed_by_hand or row.point.is_corrected for row in self.having("length")):
            cautions.append(Caution("g-without-amplitude"))
        return tuple(cautions)


def series_name(typed: str) -> str:
    """Names that would read the same are the same. New runs join the series whose name is empty."""
    name = " ".join(typed.split())
    return "" if name in (FIRST_SERIES, say(FIRST_SERIES)) else name


def series_of(name: str, entries: Sequence[Entry]) -> Series:
    """Stopwatch rows, and the runs that have a period, in order of length, mass and amplitude."""
    timed = [(entry, entry.timing) for entry in entries if entry.timing]
    scatter_s = timing_scatter([timing for entry, timing in timed if not entry.left_out])
    points = list(zip((entry for entry, _ in timed), points_of_timings([t for _, t in timed], scatter_s), strict=True))
    for entry in entries:
        if entry.run and entry.findings and (summary := entry.findings.summary):
            is_spring = entry.run.kind == "spring"  # whose period is the same at any amplitude
            periods = summary.period_s, summary.period_s if is_spring else summary.small_angle_period_s
            setup = Setup(bob_mass_kg=entry.run.setup.bob_mass_kg) if is_spring else entry.run.setup
            points.append((entry, point_of_run(*periods, summary.mean_amplitude_rad, setup)))
    summaries = {entry.id: entry.findings.summary for entry in entries if entry.findings}
    rows = [
        Row(entry.id, title_of(entry), entry.notes, point, entry.left_out, entry.timing, summaries.get(entry.id))
        for entry, point in points
    ]
    rows.sort(key=lambda row: [row.value_of(variable) or 0 for variable in ("length", "mass", "amplitude")])
    is_assumed = any(not timing.time_uncertainty_s for _, timing in timed)
    counts = {timing.swings for _, timing in timed}
    return Series(name, tuple(rows), scatter_s if is_assumed else None, counts.pop() if len(counts) == 1 else None)
