"""`pendweb measure`, `double` and `coupled`: their options, and the one way in which they run and print."""

import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pendweb.api.files import Outputs
from pendweb.api.runs import MEASURED_KINDS, Reading, double_plan, given_marks, measure_sources, simple_plan, with_given
from pendweb.cli.arguments import (
    Commands,
    add_output_options,
    add_table_options,
    checked_outputs,
    mark_argument,
    number_argument,
    pivot_argument,
    point_argument,
    table_options_in,
)
from pendweb.cli.terminal import print_blocks, print_json, print_section, with_progress
from pendweb.experiments.batch import Batch, Outcome
from pendweb.experiments.experiment import setup_rule
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.result import Hint, Result
from pendweb.experiments.run import Run
from pendweb.experiments.tables import SWINGS_RULE
from pendweb.formats.figures import Plot
from pendweb.records import Refusal
from pendweb.words import PendwebError, explain
from pendweb.words.numbers import DEGREE, NumberRule


def add_to(commands: Commands) -> None:
    _add_measure(commands)
    parser = commands.add_parser("double", help="fit a double pendulum and find how long its model holds")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a video or a table; several are trials")
    parser.add_argument("--setup", type=Path, metavar="FILE", help="a TOML file with your model of the two links")
    parser.add_argument("--curve", type=Path, metavar="FILE", help="a table of both angles that you have computed")
    _add_pair_options(parser, "if it is not found: twice, for the elbow and then the tip in any one frame")
    _add_marks(parser, "twice for each time: the elbow, then the tip, to be followed from there")
    parser.set_defaults(plan=lambda given: double_plan(given.setup, given.slowed, given.curve))

    parser = commands.add_parser("coupled", help="measure the modes and the beat of two coupled pendulums")
    parser.add_argument("files", type=Path, nargs=1, metavar="FILE", help="a video or a table")
    _add_pair_options(parser, "if they are not found: twice, for a pixel on the path of each bob")
    parser.set_defaults(plan=lambda given: with_given(Run("coupled"), slowed=given.slowed), setup=None)


def _add_measure(commands: Commands) -> None:
    parser = commands.add_parser(
        "measure",
        usage="%(prog)s FILE [FILE ...] [options]",
        help="measure a pendulum or a spring in a video or a table",
    )
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help="a video or a table; several give one table"
    )
    group = parser.add_argument_group("the apparatus")
    group.add_argument("--kind", choices=MEASURED_KINDS, default="pendulum", help="what oscillates; default pendulum")
    degrees = replace(setup_rule("latitude_rad", DEGREE), si_per_unit=1)
    for option, metavar, rule, words in (
        ("--length", "METRES", setup_rule("length_m"), "from the pivot to the bob's centre; needed for g"),
        ("--length-uncertainty", "METRES", setup_rule("length_uncertainty_m"), "one standard deviation; default 0.001"),
        ("--mass", "KG", setup_rule("bob_mass_kg"), "of the bob, or of a spring's load; needed for k"),
        ("--latitude", "DEGREES", degrees, "to compare g with local gravity"),
    ):
        group.add_argument(option, type=number_argument(rule), metavar=metavar, help=words)
    each = number_argument(setup_rule("length_m"))
    group.add_argument("--lengths", type=each, nargs="+", metavar="METRES", help="one for each file, in their order")
    group.add_argument("--setup", type=Path, metavar="FILE", help="a TOML file that describes it; options win over it")
    _add_what_to_measure(parser, "a pixel on the path of the right bob")
    _add_marks(parser, "the bob is at this pixel at this time; one starts the tracker there, and more correct it")
    add_table_options(parser).add_argument(
        "--swings", type=number_argument(SWINGS_RULE), metavar="N", help="in a list of times: from one to the next"
    )
    group = add_output_options(parser, "save the angles, or the table of several files")
    group.add_argument("--cycles", type=Path, metavar="OUT.csv", help="save the time, peak and period of each cycle")
    group.add_argument("--details", action="store_true", help="also print the spectrum, the models and the friction")
    parser.set_defaults(plan=_simple_plan)


def _simple_plan(given: argparse.Namespace) -> Run:
    lengths = {"length_m": given.length, "length_uncertainty_m": given.length_uncertainty}
    return simple_plan(given.setup, given.latitude, given.kind, **lengths, bob_mass_kg=given.mass, slowed=given.slowed)


def _add_pair_options(parser: argparse.ArgumentParser, points_help: str) -> None:
    _add_what_to_measure(parser, points_help)
    add_table_options(parser, columns_help="twice for the angles, or for the x and y of each marker in turn")
    add_output_options(parser, "save both angles, even if they give no result")
    parser.set_defaults(details=True, lengths=None)


def _add_what_to_measure(parser: argparse.ArgumentParser, points_help: str) -> None:
    group = parser.add_argument_group("what to measure")
    any_time = number_argument(NumberRule())  # a table's clock may run before zero
    slowed = number_argument(setup_rule("slowed"))
    group.add_argument(
        "--slowed", type=slowed, metavar="FACTOR", help="the file plays this many times slower than life"
    )
    group.add_argument("--start", type=any_time, metavar="S", help="from this time in the file")
    group.add_argument("--end", type=any_time, metavar="S", help="up to this time in the file")
    group.add_argument("--point", type=point_argument, action="append", default=[], metavar="X,Y", help=points_help)
    parser.set_defaults(run=run, mark=[], pivot=None)


def _add_marks(parser: argparse.ArgumentParser, marks_help: str) -> None:
    group = parser.add_argument_group("marks", "For a video in which the search fails or follows the wrong thing.")
    group.add_argument("--mark", type=mark_argument, action="append", metavar="T,X,Y", help=marks_help)
    group.add_argument("--pivot", type=pivot_argument, metavar="X,Y", help="in the first frame; it may lie outside")


def run(arguments: argparse.Namespace) -> int:
    if None not in (arguments.start, arguments.end) and arguments.end <= arguments.start:
        arguments.wrong_call("--end must come after --start")
    outputs = checked_outputs(arguments, *arguments.files, arguments.setup, getattr(arguments, "curve", None))
    plan: Run = arguments.plan(arguments)
    experiment = experiment_of(plan.kind)
    points_px = arguments.point[-1:] if experiment.taps_needed == 1 else arguments.point
    if points_px and not len(points_px) == len(set(points_px)) == experiment.taps_needed:
        arguments.wrong_call("give --point twice, for two different places")
    reading = Reading(arguments.start, arguments.end, points_px, table_options_in(arguments), with_progress)
    if arguments.mark or arguments.pivot:
        if len(arguments.files) > 1:
            arguments.wrong_call("--mark and --pivot belong to one video")
        reading = replace(reading, marks=given_marks(plan.kind, arguments.mark, arguments.pivot))
    lengths_m = arguments.lengths or [None] * len(arguments.files)
    if len(lengths_m) != len(arguments.files):
        arguments.wrong_call(f"give --lengths one length for each of the {len(arguments.files)} files")
    plans = [with_given(plan, length_m=length_m) for length_m in lengths_m]
    if len(arguments.files) > 1 and not experiment.joins_trials:
        outcomes = tuple(
            (str(path), _outcome(it, path, reading)) for it, path in zip(plans, arguments.files, strict=True)
        )
        return _show_batch(Batch(experiment, outcomes), outputs, arguments.json)
    try:
        result, how_read = measure_sources(plans[0], arguments.files, reading, outputs)
    except Refusal as refusal:
        if refusal.code not in ("nothing-swings", "nothing-swings-there", "double-not-found"):
            raise
        raise PendwebError(refusal.code, f"{explain(refusal)} Or mark it by hand with --mark T,X,Y.") from None
    if arguments.json:
        print_json(_as_json(result))
    else:
        _print(result, how_read, arguments.details)
    return 0


def _print(result: Result, how_read: tuple[str, ...], in_detail: bool) -> None:
    """A topic that has only plots to show is left to the report."""
    print_blocks(*result.main_blocks(), *result.terminal_lines(), *how_read)
    for topic in result.topics() if in_detail else result.topics()[:1]:
        blocks = topic.blocks()
        if not all(isinstance(block, Hint | Plot) for block in blocks):
            print_section(topic.title, *blocks)


def _show_batch(batch: Batch, outputs: Outputs, as_json: bool) -> int:
    outputs.save(batch)
    outputs.save_cycles(batch.cycles_table())
    if as_json:
        print_json([{"file": name, **_as_json(outcome)} for name, outcome in batch.outcomes])
    else:
        print_blocks(batch.table(), batch.note)
    if batch.results:
        return 0
    print("pendweb: None of the files gave a result.", file=sys.stderr)
    return 1


def _outcome(plan: Run, path: Path, reading: Reading) -> Outcome:
    try:
        return measure_sources(plan, [path], reading, Outputs())[0]
    except Refusal as refusal:
        return refusal
    except OSError as error:
        return Refusal("file-unreadable", cause=error.strerror or str(error))
    except Exception:  # even a fault of ours must not cost the class its other results
        return Refusal("fault")


def _as_json(outcome: Outcome) -> dict[str, Any]:
    if isinstance(outcome, Refusal):
        return {"error": {"code": outcome.code, "message": explain(outcome)}, "warnings": []}
    return asdict(outcome.measurement())
