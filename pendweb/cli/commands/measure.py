"""`pendweb measure`: the period, damping and g of the pendulum in a video or a table."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from pendweb.analysis.setup import Setup
from pendweb.cli.arguments import Commands, add_time_options, check_times, number_argument, point_argument
from pendweb.cli.measuring import FileOptions, measure_file, setup_with
from pendweb.cli.outputs import add_output_options, check_outputs, csv_as_asked
from pendweb.cli.table_options import add_table_options, table_options
from pendweb.cli.terminal import print_blocks, print_json, print_section
from pendweb.formats.figures import Plot
from pendweb.lab.downloads import report_bytes
from pendweb.lab.results import MeasuredRun
from pendweb.lab.results.batch import Batch, Outcome
from pendweb.lab.results.report import result_blocks, run_report, view_blocks
from pendweb.lab.results.sections import TOPICS, Topic
from pendweb.lab.results.sections.health import health_line
from pendweb.lab.results.setup_form import FIELDS, setup_rule
from pendweb.records import Refusal
from pendweb.words import explain


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "measure", usage="%(prog)s FILE [FILE ...] [options]", help="measure a pendulum in a video or a table"
    )
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help="a video or a table; several give one table"
    )
    group = parser.add_argument_group("the apparatus")
    for option, metavar, si_per_unit, words in (
        ("length", "METRES", 1, "from the pivot to the bob's centre; needed for g"),
        ("length-uncertainty", "METRES", 1, "one standard deviation (default: 0.001, which is 1 mm)"),
        ("latitude", "DEGREES", FIELDS["latitude"][1], "to compare g with local gravity"),
    ):
        rule = setup_rule(FIELDS[option][0], si_per_unit)
        group.add_argument(f"--{option}", type=number_argument(rule), metavar=metavar, help=words)
    group.add_argument("--setup", type=Path, metavar="FILE", help="a TOML file that describes it; options win over it")
    group = add_time_options(parser)
    group.add_argument("--point", type=point_argument, metavar="X,Y", help="a pixel on the path of the right bob")
    add_table_options(parser)
    group = add_output_options(parser, "save the angles, or the table of several files")
    group.add_argument("--details", action="store_true", help="also print the spectrum, the models and the friction")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    check_times(arguments)
    check_outputs(arguments, *arguments.files, arguments.setup)
    setup = setup_with(
        arguments.setup,
        length_m=arguments.length,
        length_uncertainty_m=arguments.length_uncertainty,
        latitude_rad=arguments.latitude,
        slowed=arguments.slowed,
    )
    options = FileOptions(arguments.start, arguments.end, arguments.point, table_options(arguments), show_progress=True)
    return (_measure_one if len(arguments.files) == 1 else _measure_many)(arguments, setup, options)


def _measure_one(arguments: argparse.Namespace, setup: Setup, options: FileOptions) -> int:
    measured, how_read = measure_file(arguments.files[0], setup, options)
    if arguments.csv:
        arguments.csv.write_bytes(csv_as_asked(arguments, *measured.csv_table()))
    if arguments.report:
        arguments.report.write_bytes(report_bytes(run_report(measured)))
    if arguments.json:
        print_json(asdict(measured.measurement))
        return 0
    print_blocks(*result_blocks(measured), health_line(measured).text, *_stretch_lines(measured), *how_read)
    if arguments.details:
        for topic in TOPICS.values():
            _print_topic(topic, measured)
    elif measured.gravity:
        _print_topic(TOPICS["budget"], measured)
    return 0


def _measure_many(arguments: argparse.Namespace, setup: Setup, options: FileOptions) -> int:
    batch = Batch(setup, tuple((str(path), _outcome(path, setup, options)) for path in arguments.files))
    if arguments.csv:
        arguments.csv.write_bytes(csv_as_asked(arguments, *batch.csv_table()))
    if arguments.report:
        arguments.report.write_bytes(report_bytes(batch.report()))
    if arguments.json:
        print_json([{"file": name, **_as_json(outcome)} for name, outcome in batch.outcomes])
    else:
        print_blocks(batch.table(), batch.note if batch.measured_count else "")
    if batch.measured_count:
        return 0
    print("pendweb: None of the files gave a result.", file=sys.stderr)
    return 1


def _outcome(path: Path, setup: Setup, options: FileOptions) -> Outcome:
    try:
        return measure_file(path, setup, options)[0]
    except Refusal as refusal:
        return refusal
    except OSError as error:
        return Refusal("file-unreadable", cause=error.strerror or str(error))
    except Exception:  # even a fault of ours must not cost the class its other results
        return Refusal("fault")


def _as_json(outcome: Outcome) -> dict[str, object]:
    if isinstance(outcome, MeasuredRun):
        return asdict(outcome.measurement)
    return {"error": {"code": outcome.code, "message": explain(outcome)}, "warnings": []}


def _print_topic(topic: Topic, measured: MeasuredRun) -> None:
    """One that has only plots to show is left to the report."""
    meaning, *findings = (block for block in view_blocks(topic.view(measured)) if not isinstance(block, Plot))
    if findings:
        print_section(topic.title, meaning, *findings)


def _stretch_lines(measured: MeasuredRun) -> list[str]:
    """Times to pass to --start and --end, and so on the file's own clock."""
    swing, slowed = measured.swing, measured.slowed
    others = [
        f"Another free swing: --start {stretch.start_s * slowed:.1f} --end {stretch.end_s * slowed:.1f}"
        for stretch in swing.stretches
        if stretch.end_s <= swing.start_s or stretch.start_s >= swing.end_s
    ]
    return [f"Measured from {swing.start_s * slowed:.1f} to {swing.end_s * slowed:.1f} s of the file.", *others]
