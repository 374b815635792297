"""From files or columns to a run and its result, for every kind of experiment."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from pendweb.analysis.setup import check_range, latitude_in_radians
from pendweb.api.files import FilePath, Outputs, Source, name_of, read_limited, sheet_or_video
from pendweb.experiments.experiment import Experiment
from pendweb.experiments.kinds import as_kind, experiment_of
from pendweb.experiments.result import Result
from pendweb.experiments.run import Run
from pendweb.formats.figures import Point, Span
from pendweb.formats.notebook import OwnCurve
from pendweb.formats.setup_file import LARGEST_FILE_BYTES, read_setup
from pendweb.formats.tables import TableOptions
from pendweb.formats.tables.sheet import naming
from pendweb.records import Caution, Mark, Marks, Recording, Refusal, Track
from pendweb.slices import finish
from pendweb.words import PendwebError

MEASURED_KINDS = ("pendulum", "spring")
# Given the items, how many there are if that is known, and what they are, it gives the items again.
Progress = Callable[[Iterable[Any], int | None, str], Iterable[Any]]


@dataclass(frozen=True)
class Reading:
    """Which part of a source to read, on its own clock, and how."""

    start_s: float | None = None
    end_s: float | None = None
    points_px: Sequence[Point] = ()
    table: TableOptions = field(default_factory=TableOptions)
    progress: Progress = lambda items, _count, _unit: items
    marks: Marks = field(default_factory=Marks)

    def __post_init__(self) -> None:
        check_range("start_s", self.start_s, -math.inf, math.inf)
        check_range("end_s", self.end_s, -math.inf if self.start_s is None else self.start_s, math.inf)
        for coordinate in itertools.chain(*self.points_px):
            check_range("point_px", coordinate, 0, math.inf)


def given_marks(kind: str, marks: Iterable[Sequence[float]], pivot_px: Sequence[float] | None) -> Marks:
    """From rows of time, x and y. A double pendulum takes two for each time: the elbow, then the tip."""
    rows = [tuple(map(float, row)) if isinstance(row, Iterable) else () for row in marks]
    if any(len(row) != 3 or not all(0 <= value < math.inf for value in row) for row in rows):
        raise PendwebError("bad-setting", "Each mark is a time and a pixel, none negative, such as (1.5, 320, 240).")
    if pivot_px is not None and (len(pivot_px) != 2 or not all(map(math.isfinite, pivot_px))):
        raise PendwebError("bad-setting", "The pivot is a pixel, such as (320, -150).")
    parts, times_s = experiment_of(kind).marked_parts, [row[0] for row in rows]
    if any(times_s.count(time_s) != parts for time_s in times_s):
        raise Refusal("marks-lack-a-joint") if parts == 2 else PendwebError("bad-setting", "Two marks have one time.")
    places = (Mark(time_s, (x, y), times_s[:at].count(time_s)) for at, (time_s, x, y) in enumerate(rows))
    return Marks(tuple(places), None if pivot_px is None else Mark(0, (float(pivot_px[0]), float(pivot_px[1]))))


def simple_plan(
    setup_path: FilePath | None, latitude_deg: float | None, kind: str = "pendulum", **given: float | None
) -> Run:
    """A run with the set-up in a file, if there is one. What is given beside it wins."""
    plan = Run() if setup_path is None else Run(setup=read_setup(read_limited(setup_path, LARGEST_FILE_BYTES)))
    if kind not in MEASURED_KINDS:
        raise PendwebError("bad-setting", f"kind must be one of: {', '.join(MEASURED_KINDS)}.")
    if kind == "spring":
        if (given.get("length_m"), given.get("length_uncertainty_m")) != (None, None):
            raise Refusal("spring-has-no-length")
        plan = as_kind(plan, kind)
    return with_given(plan, latitude_rad=latitude_in_radians(latitude_deg), **given)


def double_plan(setup_path: FilePath | None, slowed: float | None, curve: Source | None = None) -> Run:
    from pendweb.experiments.double.rig import model_of
    from pendweb.formats.rig_file import read_rig

    plan = Run("double", own_curve=None if curve is None else _own_curve(curve))
    if setup_path is None:
        return with_given(plan, slowed=slowed)
    rig, slowed_in_file = read_rig(read_limited(setup_path, LARGEST_FILE_BYTES))
    plan = replace(plan, model=model_of(rig.pendulum, rig.uncertainties))
    return with_given(plan, slowed=slowed_in_file if slowed is None else slowed)


def _own_curve(source: Source) -> OwnCurve:
    from pendweb.experiments.double.own_curve import own_curve_in

    with naming(name_of(source)):
        if isinstance(sheet := sheet_or_video(source, TableOptions()), Path):
            raise Refusal("own-curve-not-angles")
        return own_curve_in(name_of(source), sheet)


def with_given(plan: Run, **given: float | None) -> Run:
    return plan.with_setup_values({name: value for name, value in given.items() if value is not None})


def measure_sources(
    plan: Run, sources: Sequence[Source], reading: Reading, outputs: Outputs
) -> tuple[Result, tuple[str, ...]]:
    """The result of one run, and sentences that say how its tables were read. Several sources are its trials."""
    experiment = experiment_of(plan.kind)
    run, how_read = _recorded(experiment, plan, sources, reading)
    steps = iter(reading.progress(itertools.count(), None, "steps"))
    try:
        result = finish(experiment.analyse(run), lambda: next(steps))
    except Refusal:
        outputs.save_table(experiment.csv_table(run))
        raise
    outputs.save(result)
    outputs.save_cycles(result.cycles_table())
    return result, how_read


def _recorded(
    experiment: Experiment, plan: Run, sources: Sequence[Source], reading: Reading
) -> tuple[Run, tuple[str, ...]]:
    run = replace(plan, name=", ".join(map(name_of, sources)), marks=reading.marks)
    sentences: list[str] = []
    for source in sources:
        opened = sheet_or_video(source, reading.table)
        if reading.marks != Marks() and (len(sources) > 1 or not isinstance(opened, Path)):
            raise Refusal("marks-need-one-video")
        if isinstance(opened, Path):
            recording, cautions = (_followed if reading.marks.places else _tracked)(experiment, opened, reading)
            unused = [Caution("rate-is-for-tables")] if reading.table.rate_hz else []
            run = run.with_recording(recording, [*cautions, *unused])
            continue
        with naming(name_of(source)):
            table = experiment.read_table(opened, reading.table)
        run = run.with_recording(table.recording, [Caution("point-is-for-videos")] if reading.points_px else [])
        sentences += table.sentences
    # Of a video, only the part was decoded.
    return replace(run, span_s=_span_s(run, reading) if sentences else None), tuple(dict.fromkeys(sentences))


def _tracked(experiment: Experiment, path: Path, reading: Reading) -> tuple[Recording, tuple[Caution, ...]]:
    from pendweb.api.video import open_video  # a table needs no PyAV

    recorder = experiment.recorder("file", reading.points_px)
    with open_video(path, reading.start_s, reading.end_s) as video:
        for frame in reading.progress(video, video.frame_count, "frames"):
            recorder.feed(frame)
    if (until_s := recorder.missed_until_s) is not None:
        with open_video(path, reading.start_s) as again:
            for frame in reading.progress(itertools.takewhile(lambda it: it.time_s <= until_s, again), None, "frames"):
                recorder.feed(frame)
    recording = finish(recorder.finish())
    if reading.marks.pivot:
        from pendweb.experiments.marking import marked_recording, trace_of

        if trace := trace_of(recording) if isinstance(recording, Track) else recorder.trace():
            recording = marked_recording(trace, reading.marks, recording)
    return recording, video.cautions


def _followed(experiment: Experiment, path: Path, reading: Reading) -> tuple[Recording, tuple[Caution, ...]]:
    """From the marks alone, with no search."""
    from pendweb.api.video import open_video
    from pendweb.experiments.marking import marked_recording
    from pendweb.vision.marked import MarkFollower

    marks, cautions = reading.marks, []
    follower = MarkFollower(experiment.marked_parts, reading.start_s or 0, reading.end_s or math.inf)
    for start_s, end_s, feed in follower.passes(marks.places, marks.pivot):
        with open_video(path, start_s, end_s) as video:
            for frame in reading.progress(video, video.frame_count, "frames"):
                feed(frame)
        cautions.append(video.cautions)
    return marked_recording(follower.trace(marks.places, marks.pivot), marks), cautions[0]


def _span_s(run: Run, reading: Reading) -> Span | None:
    if reading.start_s is None and reading.end_s is None:
        return None
    time_s = np.concatenate([trial.time_s for trial in run.trials])
    first_s, last_s = float(np.nanmin(time_s)), float(np.nanmax(time_s))
    start_s = first_s if reading.start_s is None else reading.start_s
    end_s = last_s if reading.end_s is None else reading.end_s
    if start_s >= last_s or end_s <= first_s:
        raise Refusal("table-part-empty", first=first_s, last=last_s)
    return start_s, end_s
