"""`pendweb.simulate`: one method on one pendulum, judged against the truth."""

import math
import warnings
from contextlib import closing
from dataclasses import astuple, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from pendweb.api.files import keep_recording
from pendweb.dynamics.release import Release, SimulatedSamples
from pendweb.dynamics.simple import Drive, Friction, Pendulum
from pendweb.experiments.simulation.methods import CUSTOM, tableau_cautions
from pendweb.experiments.simulation.odeint import CLASSIC, ODEINT, Exercise, OdeintRun, run_odeint, write_stored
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
from pendweb.experiments.simulation.single_run import (
    CSV_HEADER,
    OnSteps,
    Simulation,
    csv_rows,
    judge_odeint,
    run_method,
)
from pendweb.formats.csv_out import csv_bytes
from pendweb.formats.text import decoded
from pendweb.records import Caution, Refusal
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import METHODS
from pendweb.solvers.notation import MOST_CHARACTERS, read_tableau
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method, RungeKutta
from pendweb.words import explain, worded
from pendweb.words.numbers import NumberRule

METHOD_NAMES = (*METHODS, ODEINT)
# SciPy's odeint calls a tolerance nearer to the last digit of a float "illegal input".
ODEINT_EPSILON = replace(EPSILON, least=1e-13)


def simulate(
    method: str = DEFAULT_METHOD,
    *,
    tableau: str | PathLike[str] | None = None,
    model: str = MODELS[0],
    length_m: float | None = None,
    gravity_m_s2: float | None = None,
    angle_deg: float | None = None,
    velocity_deg_s: float | None = None,
    friction: Friction | None = None,
    drive_rad_s2: float | None = None,
    drive_frequency_hz: float | None = None,
    duration_s: float | None = None,
    dt_s: float | None = None,
    max_dt_s: float | None = None,
    epsilon: float | None = None,
    safety: float | None = None,
    csv: str | PathLike[str] | None = None,
    decimal_comma: bool = False,
    on_steps: OnSteps | None = None,
) -> Simulation:
    """Let a pendulum go, solve its motion by one numerical method, and judge that against the truth.

    Parameters
    ----------
    method : str, default "dopri5"
        With a fixed step: "euler", "midpoint", "heun", "ralston", "kutta3", "rk4", "rk38", "semi-implicit-euler"
        or "verlet". Adaptive: "heun-euler", "bogacki-shampine", "fehlberg", "cash-karp", "dopri5" or "tsit5".
        "odeint" is SciPy's.
    tableau : str or Path, optional
        A Butcher tableau to use in place of `method`. A `str` is its text, and a `Path` a file that holds it.
    model : {"nonlinear", "linear"}, default "nonlinear"
        Whether gravity pulls back by sin θ, or by θ in its place.
    length_m : float, default 1
        From the pivot to the bob.
    gravity_m_s2 : float, default 9.81
        The acceleration of free fall.
    angle_deg : float, default 10
        The release, from straight down, up to 179 either way.
    velocity_deg_s : float, default 0
        The angular velocity at the release. Over the top, each turn adds 360 to the angle.
    friction : Friction, optional
        ``Friction(dry_rad_s2, damping_per_s, drag_per_rad)``. With any friction there is no exact solution,
        and errors are measured from a much tighter run.
    drive_rad_s2 : float, optional
        A, of a drive that adds A·cos(2πft) to θ″. It too leaves no exact solution.
    drive_frequency_hz : float, optional
        f, which a drive needs.
    duration_s : float, default 10
        How long the pendulum swings.
    dt_s : float, optional
        The step of a fixed method, the shortest step of an adaptive one, and how often "odeint" reports.
        By default 0.001, but 1e-9 for an adaptive method that is given an `epsilon`, and 0.01 for "odeint".
    max_dt_s : float, default 1000
        The longest step of an adaptive method.
    epsilon : float, default 1e-12
        The error allowed in each step of an adaptive method. Without it, "odeint" keeps its own tolerances.
    safety : float, default 0.9
        The share of the longest allowed step that an adaptive method tries.
    csv : str or Path, optional
        A file to write every step to, as it is taken. A run that blows up leaves its steps until then.
    decimal_comma : bool, default False
        Whether that file has decimal commas and semicolons.
    on_steps : callable, optional
        Called with each stretch of steps as it is taken, in the form of the result's `samples`.
        The result then keeps only the start and the end, so a long run needs little memory.

    Returns
    -------
    Simulation
        The `samples` as arrays, the errors, the counts of steps and any `warnings`. `as_json()` gives what
        ``pendweb simulate --json`` prints.

    Raises
    ------
    PendwebError
        For an impossible setting, a tableau that cannot be read, over ten million steps, or a run that blows up.

    Examples
    --------
    >>> run = simulate("euler", dt_s=0.01)
    >>> run.steps, round(run.max_error_deg, 2)
    (1000, 6.07)
    """
    try:
        length_m, gravity_m_s2 = _checked("length_m", length_m, LENGTH), _checked("gravity_m_s2", gravity_m_s2, GRAVITY)
        drive = _checked_drive(drive_rad_s2, drive_frequency_hz)
        pendulum = Pendulum(
            length_m, gravity_m_s2, _one_of(model, MODELS) == "linear", _checked_friction(friction), drive
        )
        release = Release(
            pendulum, _checked("angle_deg", angle_deg, ANGLE), _checked("velocity_deg_s", velocity_deg_s, VELOCITY)
        )
        duration_s = _checked("duration_s", duration_s, DURATION)
        if isinstance(tableau, PathLike):
            if csv and Path(csv).exists() and Path(csv).samefile(tableau):
                raise Refusal("bad-setting", name="csv", value=str(csv), reason="That would overwrite the tableau.")
            tableau = tableau_text(Path(tableau))
        if tableau is None and _one_of(method, METHOD_NAMES) == ODEINT:
            exercise = Exercise(release, duration_s, CLASSIC.dt_s if dt_s is None else _checked("dt_s", dt_s, DT))
            tolerance = None if epsilon is None else _checked("epsilon", epsilon, ODEINT_EPSILON)
            cautions = [Caution("odeint-own-steps")] if (max_dt_s, safety) != (None, None) else []
            solve = partial(judge_odeint, native_odeint(exercise, tolerance), release, tolerance)
        else:
            stepper = METHODS[method] if tableau is None else RungeKutta(CUSTOM, read_tableau(tableau))
            solver = Solver(stepper, _control(stepper, dt_s, max_dt_s, epsilon, safety))
            is_overset = stepper.error_order is None and (max_dt_s, epsilon, safety) != (None, None, None)
            cautions = [Caution("step-is-fixed")] if is_overset else []
            cautions += tableau_cautions(stepper.tableau) if isinstance(stepper, RungeKutta) else ()
            solve = partial(run_method, release, solver, duration_s)
        with closing(_StepsFile(csv, "," if decimal_comma else ".")) as steps_file:
            return solve(cautions, [steps_file.add, *filter(None, [on_steps])], keeps_steps=on_steps is None)
    except Refusal as refusal:
        raise worded(refusal) from None


def tableau_text(path: Path) -> str:
    with path.open("rb") as file:
        text = decoded(file.read(4 * MOST_CHARACTERS + 8))  # enough to be too long, in any encoding
    if text is None or "\0" in text:
        raise Refusal("tableau-not-text", name=path.name)
    return text


def native_odeint(exercise: Exercise, epsilon: float | None = None) -> OdeintRun:
    from scipy.integrate import ODEintWarning, odeint

    with warnings.catch_warnings(action="ignore", category=ODEintWarning):  # a failure is refused in plain words
        return run_odeint(odeint, exercise, epsilon)


def stored_exercise() -> str:
    """The run of `odeint` that the site holds, so that the page needs no SciPy."""
    from scipy import __version__

    return write_stored(native_odeint(CLASSIC), __version__)


class _StepsFile:
    """Written as the steps come, so that a long run needs no memory and one that blows up leaves its record."""

    def __init__(self, path: str | PathLike[str] | None, decimal_mark: str) -> None:
        self._path, self._decimal_mark = path, decimal_mark
        self._file: BinaryIO | None = None

    def add(self, samples: SimulatedSamples) -> None:
        if self._path:
            header, line_end, rows = csv_bytes(CSV_HEADER, csv_rows(samples), self._decimal_mark).partition(b"\n")
            if self._file is None:  # not sooner, since a refused run must leave an older file alone
                keep_recording(self._path, CSV_HEADER)
                self._file = Path(self._path).open("wb")  # noqa: SIM115  (`close` closes it)
                self._file.write(header + line_end)
            self._file.write(rows)

    def close(self) -> None:
        if self._file:
            self._file.close()


def _control(
    method: Method, dt_s: float | None, max_dt_s: float | None, epsilon: float | None, safety: float | None
) -> StepControl:
    min_dt = _checked("dt_s", dt_s, DT)
    max_dt = DT.most if max_dt_s is None else _checked("max_dt_s", max_dt_s, DT)
    aims = _checked("epsilon", epsilon, EPSILON), _checked("safety", safety, SAFETY)
    if method.error_order is None:
        return StepControl(min_dt)
    if dt_s is None:
        # A default must not overrule what was asked for.
        min_dt = min(min_dt, max_dt) if epsilon is None else DT.least
    return StepControl(min_dt, max_dt, *aims)


def _checked_friction(friction: Friction | None) -> Friction | None:
    if not friction:
        return None
    laws = zip(("dry", "damping", "drag"), astuple(friction), strict=True)
    return Friction(*(_checked(law, value, FRICTION[law]) for law, value in laws))


def _checked_drive(drive_rad_s2: float | None, frequency_hz: float | None) -> Drive | None:
    if drive_rad_s2 is None and frequency_hz is None:
        return None
    drive = Drive(
        _checked("drive_rad_s2", drive_rad_s2, DRIVE), _checked("drive_frequency_hz", frequency_hz, DRIVE_FREQUENCY)
    )
    if drive.acceleration_rad_s2 and None in (drive_rad_s2, frequency_hz):
        raise Refusal("drive-incomplete")
    return drive if drive.acceleration_rad_s2 else None


def _checked(name: str, value: float | None, rule: NumberRule) -> float:
    """From the unit that the argument's name gives, to SI units."""
    try:
        return rule.check(_as_float(rule.default if value is None else value) * rule.si_per_unit)
    except Refusal as refusal:
        raise Refusal("bad-setting", name=name, value=str(value), reason=explain(refusal)) from None


def _as_float(value: Any) -> float:
    """NaN for what is no number."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _one_of(name: str, names: tuple[str, ...]) -> str:
    if name not in names:
        raise Refusal("unknown-choice", name=str(name), names=", ".join(names))
    return name
