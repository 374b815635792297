"""From a file on the disk to a measured run, for `pendweb measure` and `pendweb.measure()`."""

import math
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np

from pendweb.analysis.setup import Setup, check_range, latitude_in_radians
from pendweb.cli.inputs import read_limited, read_unless_video
from pendweb.cli.terminal import with_progress
from pendweb.formats.figures import Point
from pendweb.formats.setup_file import LARGEST_FILE_BYTES, read_setup
from pendweb.formats.tables import TableOptions, read_recording
from pendweb.lab.results import MeasuredRun, Measurement, Recording, measure_run
from pendweb.lab.tables.importing import RATE_RULE
from pendweb.lab.tables.summary import how_it_was_read
from pendweb.records import Caution, Refusal, Track
from pendweb.words import worded


@dataclass(frozen=True)
class FileOptions:
    """Which part of a file to read, on the file's own clock, and how."""

    start_s: float | None = None
    end_s: float | None = None
    point_px: Point | None = None
    table: TableOptions = field(default_factory=TableOptions)
    show_progress: bool = False

    def __post_init__(self) -> None:
        check_range("start_s", self.start_s, 0, math.inf)
        check_range("end_s", self.end_s, self.start_s or 0, math.inf)
        check_range("rate_hz", self.table.rate_hz, RATE_RULE.least, RATE_RULE.most)
        for coordinate in self.point_px or ():
            check_range("point_px", coordinate, 0, math.inf)


def measure(
    path: str | PathLike[str],
    length_m: float | None = None,
    *,
    length_uncertainty_m: float | None = None,
    latitude_deg: float | None = None,
    setup: str | PathLike[str] | None = None,
    slowed: float | None = None,
    rate_hz: float | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
    point_px: Point | None = None,
) -> Measurement:
    """Measure the pendulum in a video or a table. The arguments are the options of `pendweb measure`.

    Raises `PendwebError` when the file holds nothing to measure, and `OSError` when it cannot be opened.
    """
    try:
        described = setup_with(
            setup,
            length_m=length_m,
            length_uncertainty_m=length_uncertainty_m,
            latitude_rad=latitude_in_radians(latitude_deg),
            slowed=slowed,
        )
        options = FileOptions(start_s, end_s, point_px, TableOptions(rate_hz=rate_hz))
        return measure_file(Path(path), described, options)[0].measurement
    except Refusal as refusal:
        raise worded(refusal) from None


def setup_with(setup_path: str | PathLike[str] | None, **given: float | None) -> Setup:
    """The set-up in a file, if there is one. What is given beside it wins."""
    setup = Setup() if setup_path is None else read_setup(read_limited(Path(setup_path), LARGEST_FILE_BYTES))
    return replace(setup, **{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]


def measure_file(path: Path, setup: Setup, options: FileOptions) -> tuple[MeasuredRun, tuple[str, ...]]:
    """The run, and for a table the sentences that say how it was read."""
    if (data := read_unless_video(path)) is None:
        return measure_run(_track_video(path, options), path.name, setup), ()
    recording, reading = read_recording(path.name, data, options.table)
    if options.point_px:
        recording = replace(recording, cautions=(*recording.cautions, Caution("point-is-for-videos")))
    return measure_run(recording, path.name, setup, _span_s(recording, options)), how_it_was_read(reading)


def _track_video(path: Path, options: FileOptions) -> Track:
    from pendweb.cli.video import open_video
    from pendweb.vision import Tracker

    tracker = Tracker(point_px=options.point_px)
    with open_video(path, options.start_s, options.end_s) as video:
        for frame in with_progress(video, video.frame_count, "frames") if options.show_progress else video:
            tracker.feed(frame)
    track = tracker.finish()
    unused = (Caution("rate-is-for-tables"),) if options.table.rate_hz else ()
    return replace(track, cautions=(*track.cautions, *video.cautions, *unused))


def _span_s(recording: Recording, options: FileOptions) -> tuple[float, float] | None:
    if options.start_s is None and options.end_s is None:
        return None
    first_s, last_s = float(np.nanmin(recording.time_s)), float(np.nanmax(recording.time_s))
    start_s = first_s if options.start_s is None else options.start_s
    end_s = last_s if options.end_s is None else options.end_s
    if start_s >= last_s or end_s <= first_s:
        raise Refusal("table-part-empty", first=first_s, last=last_s)
    return start_s, end_s
