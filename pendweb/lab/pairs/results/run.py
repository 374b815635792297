"""What the two kinds of run share: the recording, its plot, its table and its report."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from pendweb.analysis.pairs.samples import PairSamples, wrapped
from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Colour, Curve, Plot, Span
from pendweb.formats.report import Block, Readouts, Report, Section, Warnings, in_pairs
from pendweb.lab.results.headline import speed_notes
from pendweb.lab.results.report import view_blocks
from pendweb.lab.view import Text, View
from pendweb.records import AnglePair, Caution, Floats
from pendweb.words import explain
from pendweb.words.language import say

CSV_HEADER = ("t_s", "angle1_deg", "angle2_deg")
COLOURS: tuple[Colour, Colour] = ("blue", "orange")
# Frames come unevenly, so only a pause of this many is drawn as a gap.
GAP_INTERVALS = 2.5
# Of the frames from the first with both angles to the last.
LEAST_KNOWN_SHARE = 0.7


@dataclass(frozen=True)
class Recorded:
    """The trials and the chosen span keep the file's clock."""

    name: str
    trials: tuple[AnglePair, ...]
    slowed: float | None = None
    span_s: Span | None = None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """Each kind once, however many trials have it."""
        cautions = tuple({caution.code: caution for trial in self.trials for caution in trial.cautions}.values())
        is_known = np.concatenate([np.trim_zeros(trial.is_known) for trial in self.trials])
        if len(is_known) and (share := float(is_known.mean())) < LEAST_KNOWN_SHARE:
            return Caution("pair-many-gaps", {"percent": 100 * share}), *cautions
        return cautions

    @property
    def frames(self) -> int:
        return sum(len(trial.time_s) for trial in self.trials)

    @property
    def tracked(self) -> int:
        return sum(int(trial.is_known.sum()) for trial in self.trials)

    def in_real_time(self) -> list[AnglePair]:
        return [replace(trial, time_s=trial.time_s / (self.slowed or 1)) for trial in self.trials]

    def chosen(self) -> list[AnglePair]:
        """In real time, and unknown outside the span."""
        start_s, end_s = np.divide(self.span_s or (-math.inf, math.inf), self.slowed or 1)
        return [
            replace(
                trial, angle1_rad=np.where((trial.time_s < start_s) | (trial.time_s > end_s), np.nan, trial.angle1_rad)
            )
            for trial in self.in_real_time()
        ]

    def csv_rows(self) -> Iterator[list[float]]:
        """A row for each frame with both angles. Trials follow one another, each on its own clock."""
        for samples in map(PairSamples.of, self.in_real_time()):
            yield from np.column_stack([samples.time_s, *np.degrees(samples.angles_rad)]).tolist()


class PairRun(Protocol):
    @property
    def recorded(self) -> Recorded: ...

    @property
    def cautions(self) -> tuple[Caution, ...]: ...

    @property
    def verdict(self) -> str:
        """The result in a sentence."""

    def readouts(self) -> Mapping[str, tuple[str, Text]]:
        """The main numbers by the names of their parts, each with its label."""

    def overview(self) -> Plot:
        """The recording, with the stretch that was measured."""

    def sections(self) -> Mapping[str, View]:
        """By title. The parts of each come in reading order."""

    def method(self) -> tuple[str, ...]: ...

    def as_json(self) -> dict[str, object]: ...


def result_blocks(run: PairRun) -> tuple[Block, ...]:
    readouts = Readouts(tuple((label, readout.text) for label, readout in run.readouts().values()))
    return readouts, run.verdict, Warnings(warning_texts(run.recorded, run.cautions))


def warning_texts(recorded: Recorded, cautions: Sequence[Caution]) -> tuple[str, ...]:
    return *speed_notes(Setup(slowed=recorded.slowed)), *map(explain, cautions)


def pair_report(run: PairRun, notes: str = "") -> Report:
    sections = (
        Section(say("Results"), (*result_blocks(run), notes, run.overview())),
        *(Section(title, in_pairs(view_blocks(view))) for title, view in run.sections().items()),
        Section(say("Method"), (*run.method(), say("Measured with pendweb."))),
    )
    return Report(say("Pendulum report"), run.recorded.name, sections)


def angles_plot(samples: PairSamples, labels: tuple[str, str], summary: str, selection: Span | None = None) -> Plot:
    """Within half a turn of straight down, so that a link that whirls does not flatten the other's curve."""
    curves = tuple(
        Curve(label, *with_gaps(samples.time_s, np.degrees(wrapped(angle_rad)), largest_jump=180), colour)
        for label, angle_rad, colour in zip(labels, samples.angles_rad, COLOURS, strict=True)
    )
    return Plot(say("Time (s)"), say("Angle (°)"), curves, summary, selection=selection)


def with_gaps(time_s: Floats, values: Floats, largest_jump: float = math.inf) -> tuple[Floats, Floats]:
    """With a NaN wherever a line would have to guess."""
    if len(time_s) < 2:
        return time_s, values
    steps_s = np.diff(time_s)
    gaps = np.flatnonzero((steps_s > GAP_INTERVALS * np.median(steps_s)) | (np.abs(np.diff(values)) > largest_jump))
    return np.insert(time_s, gaps + 1, time_s[gaps] + steps_s[gaps] / 2), np.insert(values, gaps + 1, np.nan)
