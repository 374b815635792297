"""`pendweb simulate`: what a numerical method does to a pendulum."""

import argparse
from dataclasses import replace
from pathlib import Path

from pendweb.api.simulate import METHOD_NAMES, simulate, tableau_text
from pendweb.cli.arguments import Commands, add_output_options, checked_outputs, number_argument
from pendweb.cli.terminal import print_json, print_table, print_warnings
from pendweb.dynamics.simple import Friction
from pendweb.experiments.simulation.methods import order_sentences
from pendweb.experiments.simulation.settings import (
    ANGLE,
    DEFAULT_METHOD,
    DRIVE,
    DRIVE_FREQUENCY,
    DT,
    DURATION,
    EPSILON,
    FRICTION,
    GRAVITY,
    LENGTH,
    MODELS,
    SAFETY,
    VELOCITY,
)
from pendweb.experiments.simulation.single_run import Simulation
from pendweb.solvers.notation import read_tableau
from pendweb.words import PendwebError

NUMBERS = (
    ("--length", "METRES", LENGTH, "default 1"),
    ("--gravity", "G", GRAVITY, "in m/s², default 9.81"),
    ("--angle", "DEGREES", replace(ANGLE, si_per_unit=1), "of the release, up to 179; default 10"),
    ("--velocity", "DEG_S", replace(VELOCITY, si_per_unit=1), "at the release, in degrees a second; default 0"),
    ("--duration", "S", DURATION, "default 10"),
    ("--dt", "S", DT, "the step of a fixed method, or the shortest of an adaptive one; default 0.001"),
    ("--max-dt", "S", DT, "the longest step of an adaptive method"),
    ("--epsilon", "E", EPSILON, "the error allowed in each step of an adaptive method; default 1e-12"),
    ("--safety", "FACTOR", SAFETY, "the share of the longest allowed step that is tried; default 0.9"),
    ("--damping", "GAMMA", FRICTION["damping"], "viscous friction, as γ in e^(−γt), per second"),
    ("--drag", "K", FRICTION["drag"], "air drag, which brakes by K·θ'², per radian"),
    ("--dry", "A", FRICTION["dry"], "dry friction, a constant braking in rad/s²"),
    ("--drive", "RAD_S2", DRIVE, "A, of a drive that adds A·cos(2πft) to θ″"),
    ("--drive-frequency", "HZ", DRIVE_FREQUENCY, "f, which a drive needs"),
)
WRONG_CALLS = ("bad-setting", "drive-incomplete", "min-dt-above-max-dt", "release-out-of-range", "too-many-steps")


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "simulate", help="solve a pendulum numerically", description="See what a numerical method does to a pendulum."
    )
    method = parser.add_mutually_exclusive_group()
    names = ", ".join(METHOD_NAMES)
    method.add_argument(
        "--method", type=str.lower, choices=METHOD_NAMES, metavar="NAME", help=f"{names}; default {DEFAULT_METHOD}"
    )
    method.add_argument("--tableau", type=Path, metavar="FILE", help="a Butcher tableau as text")
    parser.add_argument("--model", type=str.lower, choices=MODELS, default=MODELS[0], help="sin θ, or θ in its place")
    for flag, metavar, rule, meaning in NUMBERS:
        parser.add_argument(flag, type=number_argument(rule), metavar=metavar, help=meaning)
    add_output_options(parser, "save every step", has_report=False)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    checked_outputs(arguments, arguments.tableau)
    tableau = tableau_text(arguments.tableau) if arguments.tableau else None
    try:
        result = _simulate(arguments, tableau)
    except PendwebError as error:
        if error.code in WRONG_CALLS:
            arguments.wrong_call(error.message)
        raise
    if arguments.json:
        print_json(result.as_json())
        return 0
    print_table(result.summary())
    if tableau is not None:
        print(*order_sentences(read_tableau(tableau)), sep="\n")
    print_warnings(result.warnings)
    return 0


def _simulate(arguments: argparse.Namespace, tableau: str | None) -> Simulation:
    from tqdm import tqdm

    looks, duration_s = "{l_bar}{bar}| {remaining} left", arguments.duration or DURATION.default
    bar = tqdm(total=duration_s, bar_format=looks, delay=0.5, leave=False, disable=None)
    with bar:
        return simulate(
            arguments.method or DEFAULT_METHOD,
            tableau=tableau,
            model=arguments.model,
            length_m=arguments.length,
            gravity_m_s2=arguments.gravity,
            angle_deg=arguments.angle,
            friction=Friction(arguments.dry or 0.0, arguments.damping or 0.0, arguments.drag or 0.0),
            velocity_deg_s=arguments.velocity,
            drive_rad_s2=arguments.drive,
            drive_frequency_hz=arguments.drive_frequency,
            duration_s=arguments.duration,
            dt_s=arguments.dt,
            max_dt_s=arguments.max_dt,
            epsilon=arguments.epsilon,
            safety=arguments.safety,
            csv=arguments.csv,
            decimal_comma=arguments.decimal_comma,
            on_steps=lambda samples: bar.update(samples.time_s[-1] - bar.n),
        )
