"""What `pendweb double` and `pendweb coupled` share: their options, the files they read and what they print."""

import argparse
import math
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from pendweb.cli.arguments import add_time_options, check_times, point_argument
from pendweb.cli.inputs import read_unless_video
from pendweb.cli.outputs import add_output_options, check_outputs, csv_as_asked
from pendweb.cli.table_options import add_table_options, table_options
from pendweb.cli.terminal import print_blocks, print_json, print_section, with_progress
from pendweb.formats.figures import Plot
from pendweb.formats.pair_tables import Kind, read_pair_table
from pendweb.lab.downloads import report_bytes
from pendweb.lab.pairs.results.run import CSV_HEADER, PairRun, Recorded, pair_report, result_blocks
from pendweb.lab.pairs.results.table_summary import how_the_pair_was_read
from pendweb.lab.results.report import view_blocks
from pendweb.records import AnglePair, Caution
from pendweb.slices import finish


def add_pair_options(parser: argparse.ArgumentParser, points_help: str) -> None:
    group = add_time_options(parser)
    group.add_argument("--point", type=point_argument, action="append", default=[], metavar="X,Y", help=points_help)
    add_table_options(parser, columns_help="twice for the angles, or for the x and y of each marker in turn")
    add_output_options(parser, "save both angles, even if they give no result")


def check_pair_call(arguments: argparse.Namespace) -> None:
    check_times(arguments)
    check_outputs(arguments, *arguments.files, arguments.setup)
    if len(arguments.point) not in (0, 2) or len(set(arguments.point)) == 1:
        arguments.wrong_call("give --point twice, for two different places")


def read_and_save(arguments: argparse.Namespace, kind: Kind, slowed: float | None) -> tuple[Recorded, list[str]]:
    """The trials of all the files, and sentences that say how the tables among them were read."""
    trials: list[AnglePair] = []
    how_read: list[str] = []
    for path in arguments.files:
        if (data := read_unless_video(path)) is None:
            trials.append(_track_video(path, kind, arguments))
            continue
        table = read_pair_table(path.name, data, kind, table_options(arguments))
        unused = (Caution("point-is-for-videos"),) if arguments.point else ()
        trials += (replace(trial, cautions=trial.cautions + unused) for trial in table.trials)
        how_read += how_the_pair_was_read(table)
    span_s = (-math.inf if arguments.start is None else arguments.start, arguments.end or math.inf)
    recorded = Recorded(", ".join(path.name for path in arguments.files), tuple(trials), slowed, span_s)
    if arguments.csv:
        arguments.csv.write_bytes(csv_as_asked(arguments, CSV_HEADER, recorded.csv_rows()))
    return recorded, how_read


def show(run: PairRun, how_read: list[str], arguments: argparse.Namespace) -> None:
    if arguments.report:
        arguments.report.write_bytes(report_bytes(pair_report(run)))
    if arguments.json:
        print_json(run.as_json())
        return
    print_blocks(*result_blocks(run), *dict.fromkeys(how_read))
    for title, view in run.sections().items():
        if printable := [block for block in view_blocks(view) if not isinstance(block, Plot)]:
            print_section(title, *printable)


def _track_video(path: Path, kind: Kind, arguments: argparse.Namespace) -> AnglePair:
    from pendweb.cli.video import open_video
    from pendweb.vision.pairs import CoupledTracker, DoubleTracker

    tracker = (DoubleTracker if kind == "double" else CoupledTracker)(arguments.point)
    with open_video(path, arguments.start, arguments.end) as video:
        for frame in with_progress(video, video.frame_count, "frames"):
            tracker.feed(frame)
    if (until_s := tracker.missed_until_s) is not None:
        with open_video(path, arguments.start) as again:
            for frame in with_progress(takewhile(lambda frame: frame.time_s <= until_s, again), None, "frames"):
                tracker.feed(frame)
    angles = finish(tracker.finish())
    unused = (Caution("rate-is-for-tables"),) if arguments.rate else ()
    return replace(angles, cautions=(*angles.cautions, *video.cautions, *unused))
