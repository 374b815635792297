"""`pendweb.simulate`: one method on one pendulum, judged against the truth."""

import math
from collections.abc import Callable, Iterable
from dataclasses import astuple, replace

from pendweb.cli.odeint import native_odeint
from pendweb.dynamics.release import Release, SimulatedSamples
from pendweb.dynamics.simple import Friction, Pendulum
from pendweb.lab.simulate.compare.odeint import CLASSIC, ODEINT, Exercise
from pendweb.lab.simulate.forms.pendulum import ANGLE, DURATION, FRICTION, GRAVITY, LENGTH, MODELS
from pendweb.lab.simulate.forms.solver import DEFAULT_METHOD, DT, EPSILON, SAFETY
from pendweb.lab.simulate.method_figures import tableau_cautions
from pendweb.lab.simulate.method_words import CUSTOM
from pendweb.lab.simulate.simulation import Simulation, step_cautions, truth_cautions
from pendweb.records import Caution, Refusal
from pendweb.slices import finish
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import METHODS
from pendweb.solvers.notation import read_tableau
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method, RungeKutta
from pendweb.words import explain, notice, worded
from pendweb.words.numbers import NumberRule

METHOD_NAMES = (*METHODS, ODEINT)
# No screen is waiting here, so progress is reported some tens of times a second.
WORK_PER_REPORT = 10_000
# SciPy's odeint calls a tolerance nearer to the last digit of a float "illegal input".
ODEINT_EPSILON = replace(EPSILON, least=1e-13)
OnSteps = Callable[[SimulatedSamples], object]


def simulate(
    method: str = DEFAULT_METHOD,
    *,
    tableau: str | None = None,
    model: str = MODELS[0],
    length_m: float | None = None,
    gravity_m_s2: float | None = None,
    angle_deg: float | None = None,
    friction: Friction | None = None,
    duration_s: float | None = None,
    dt_s: float | None = None,
    max_dt_s: float | None = None,
    epsilon: float | None = None,
    safety: float | None = None,
    on_steps: OnSteps | None = None,
) -> Simulation:
    """Let a pendulum go from rest: by default 1 m long, at 9.81 m/s², from 10°, for 10 s.

    `tableau` is the text of a Butcher tableau, to use in place of `method`. `dt_s` is the step of a fixed method,
    the shortest step of an adaptive one, and how often `odeint` reports. `on_steps` is handed each
    stretch of steps as it is taken, and the result then keeps only the start and the end, in little memory.

    Raises `PendwebError` for an impossible setting, or if the run blows up.
    """
    try:
        length_m, gravity_m_s2 = _checked("length_m", length_m, LENGTH), _checked("gravity_m_s2", gravity_m_s2, GRAVITY)
        pendulum = Pendulum(length_m, gravity_m_s2, _one_of(model, MODELS) == "linear", _checked_friction(friction))
        release = Release(pendulum, _checked("angle_deg", angle_deg, ANGLE))
        duration_s = _checked("duration_s", duration_s, DURATION)
        if tableau is None and _one_of(method, METHOD_NAMES) == ODEINT:
            exercise = Exercise(release, duration_s, CLASSIC.dt_s if dt_s is None else _checked("dt_s", dt_s, DT))
            tolerance = None if epsilon is None else _checked("epsilon", epsilon, ODEINT_EPSILON)
            unused = [Caution("odeint-own-steps")] if (max_dt_s, safety) != (None, None) else []
            return _with_odeint(exercise, tolerance, unused, on_steps)
        stepper = METHODS[method] if tableau is None else RungeKutta(CUSTOM, read_tableau(tableau))
        solver = Solver(stepper, _control(stepper, dt_s, max_dt_s, epsilon, safety))
        is_overset = stepper.error_order is None and (max_dt_s, epsilon, safety) != (None, None, None)
        cautions = [Caution("step-is-fixed")] if is_overset else []
        cautions += tableau_cautions(stepper.tableau) if isinstance(stepper, RungeKutta) else ()
        return _with_our_stepper(release, solver, duration_s, cautions, on_steps)
    except Refusal as refusal:
        raise worded(refusal) from None


def _with_our_stepper(
    release: Release, solver: Solver, duration_s: float, cautions: list[Caution], on_steps: OnSteps | None
) -> Simulation:
    run = release.start(solver, duration_s)
    samples, worst_rad = _gathered(release.slices(run, WORK_PER_REPORT), on_steps)
    integration = run.integration
    cautions = [*cautions, *step_cautions(integration), *truth_cautions(release, worst_rad, integration.epsilon)]
    counts = integration.steps, integration.rejected, integration.evaluations
    return Simulation(solver.method.name, samples, math.degrees(worst_rad), *counts, tuple(map(notice, cautions)))


def _with_odeint(
    exercise: Exercise, epsilon: float | None, cautions: list[Caution], on_steps: OnSteps | None
) -> Simulation:
    run = native_odeint(exercise, epsilon)
    whole = finish(run.beside_the_truth(exercise.release))
    stretches = (whole[first : first + WORK_PER_REPORT] for first in range(0, len(whole.time_s), WORK_PER_REPORT))
    samples, worst_rad = _gathered(stretches, on_steps)
    warnings = tuple(map(notice, (*cautions, *truth_cautions(exercise.release, worst_rad, epsilon))))
    return Simulation(ODEINT, samples, math.degrees(worst_rad), run.steps, None, run.evaluations, warnings)


def _gathered(stretches: Iterable[SimulatedSamples | None], on_steps: OnSteps | None) -> tuple[SimulatedSamples, float]:
    """The steps to keep, and the largest error of all."""
    kept: list[SimulatedSamples] = []
    worst_rad = 0.0
    for samples in filter(None, stretches):
        worst_rad = max(worst_rad, float(samples.error_rad.max()))
        kept.append(samples)
        if on_steps:
            on_steps(samples)
            kept = [kept[0][:1], samples[-1:]]
    return SimulatedSamples.joined(kept), worst_rad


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


def _checked(name: str, value: float | None, rule: NumberRule) -> float:
    """In SI units, by the rule of the page's field."""
    try:
        return rule.read(str(rule.default if value is None else value)) or 0.0
    except Refusal as refusal:
        raise Refusal("bad-setting", name=name, value=str(value), reason=explain(refusal)) from None


def _one_of(name: str, names: tuple[str, ...]) -> str:
    if name not in names:
        raise Refusal("unknown-choice", name=str(name), names=", ".join(names))
    return name
