"""What a comparison shows: the methods together in each plot, and then each one's energies."""

from collections.abc import Iterator

import numpy as np

from pendweb.analysis.convergence import Ladder
from pendweb.dynamics.release import SimulatedSamples
from pendweb.experiments.simulation.comparison import LADDER_PERIODS, MethodComparison, MethodTrial
from pendweb.experiments.simulation.methods import title
from pendweb.experiments.simulation.single_run import CSV_HEADER, ENERGIES, csv_rows, truth_label
from pendweb.formats.csv_out import Cell
from pendweb.formats.figures import Colour, Curve, Plot, Table
from pendweb.records import Floats
from pendweb.words import explain
from pendweb.words.language import say
from pendweb.words.numbers import DEGREE, significant

# Blue is the truth's.
COLOURS: tuple[Colour, ...] = ("orange", "ink", "green", "purple", "sky", "grey")
COMPARISON_HEADER = ("method", *CSV_HEADER, "error_deg")
# Changes of energy below this are the last digits of floats, gathered over a run.
ROUNDING = 1e-13
# A drift is twice as large after the second half of a run as after the first. A wobble is not.
WOBBLE_GROWTH = 1.25
# An observed order this far from the stated one would make a student doubt one of them.
ORDER_TOLERANCE = 0.3


def comparison_rows(comparison: MethodComparison) -> Iterator[tuple[Cell, ...]]:
    for trial in comparison.trials:
        samples = SimulatedSamples.joined(trial.rows)
        for row, error_deg in zip(csv_rows(samples), np.degrees(samples.error_rad).tolist(), strict=True):
            yield trial.name, *row, error_deg


def energy_sentence(trial: MethodTrial) -> str:
    if trial.failure:
        return explain(trial.failure)
    first_j = trial.release.energy_j
    ratio = float(trial.last.total_j[0]) / first_j
    if not trial.release.is_exact:
        return say(
            "It ended with {left:.5g} % of the energy, where friction should have left {due:.5g} %.",
            left=100 * ratio,
            due=100 * float(trial.last.true_total_j[0]) / first_j,
        )
    time_s, total_j = trial.curves["total_j"].points()
    changes = np.abs(total_j / first_j - 1)
    if changes.max() < ROUNDING:
        return say("It kept the energy to the last digits that a computer holds.")
    has_had_time = time_s[-1] >= 2 * trial.release.period_s
    if (
        has_had_time
        and changes.max() < min(1, WOBBLE_GROWTH * changes[time_s <= time_s[-1] / 2].max())
        and _returns(changes)
    ):
        return say(
            "Its energy wobbles by up to {percent} %, but does not drift.", percent=significant(100 * changes.max(), 2)
        )
    if ratio >= 2:
        return say(
            "It multiplied the energy by {ratio}, out of nothing: the swing keeps growing.", ratio=significant(ratio)
        )
    if ratio > 1:
        return say("It gained {percent} % of the energy, out of nothing.", percent=significant(100 * (ratio - 1), 2))
    return say(
        "It lost {percent} % of the energy, though there is no friction.", percent=significant(100 * (1 - ratio), 2)
    )


def _returns(changes: Floats) -> bool:
    """Whether the energy still comes back near its true value late in the run, unlike one that has died away."""
    return bool(changes[len(changes) // 2 :].min() < changes.max() / 2)


def trial_label(trial: MethodTrial) -> str:
    if trial.stored_version:
        return say("odeint {version}, run at build time", version=trial.stored_version)
    return title(trial.name)


def _curves(trials: tuple[MethodTrial, ...], name: str) -> Iterator[Curve]:
    for trial, colour in zip(trials, COLOURS, strict=False):
        time_s, values_rad = trial.curves[name].points()
        yield Curve(trial_label(trial), time_s, values_rad / DEGREE, colour)


def angle_plot(comparison: MethodComparison) -> Plot:
    time_s, truth_rad = comparison.true_angle_rad.points()
    truth = Curve(truth_label(comparison.exercise.release.pendulum), time_s, truth_rad / DEGREE, "blue", "dashed")
    summary = say("Curves that hide one another differ too little to see here. The error plot tells them apart.")
    return Plot(say("Time (s)"), say("Angle (°)"), (*_curves(comparison.trials, "angle_rad"), truth), summary)


def error_plot(trials: tuple[MethodTrial, ...]) -> Plot:
    best = min(trials, key=lambda trial: (trial.failure is not None, _worst_error_deg(trial)))
    summary = say(
        "The smallest error is that of {method}: at most {error}°.",
        method=title(best.name),
        error=significant(_worst_error_deg(best), 2),
    )
    return Plot(say("Time (s)"), say("Error (°)"), (*_curves(trials, "error_rad"),), summary, log_y=True)


def _worst_error_deg(trial: MethodTrial) -> float:
    return float(trial.curves["error_rad"].points()[1].max()) / DEGREE


def energy_plot(trial: MethodTrial) -> Plot:
    curves = (
        Curve(say(label), *trial.curves[f"{name}_j"].points(), colour) for name, (label, colour) in ENERGIES.items()
    )
    return Plot(say("Time (s)"), say("Energy of 1 kg (J)"), (*curves,), energy_sentence(trial))


def score_table(trials: tuple[MethodTrial, ...]) -> Table:
    def row(trial: MethodTrial) -> tuple[str, ...]:
        error = say("Blew up") if trial.failure else f"{significant(_worst_error_deg(trial), 2)}°"
        return title(trial.name), error, str(trial.steps), str(trial.evaluations)

    header = say("Method"), say("Largest error"), say("Steps"), say("Evaluations")
    return Table(header, tuple(map(row, trials)))


def convergence_plots(trials: tuple[MethodTrial, ...]) -> tuple[Plot, Plot] | None:
    """Error against step, and against work. None if only `odeint` took part."""
    by_step: tuple[Curve, ...] = ()
    by_cost: tuple[Curve, ...] = ()
    for trial, colour in zip(trials, COLOURS, strict=False):
        if trial.by_step and trial.by_cost:
            name, order = title(trial.name), trial.by_step.observed_order
            with_order = say("{method}: order {order:.2f}", method=name, order=order) if order else name
            by_step += _ladder_curves(with_order, trial.by_step.dt_s, trial.by_step, colour)
            by_cost += _ladder_curves(name, trial.by_cost.evaluations, trial.by_cost, colour)
    if not by_step:
        return None
    error = say("Largest error in {periods} swings (°)", periods=LADDER_PERIODS)
    about_steps = say("Every step is fixed here. The slope of each line is the method's order, until rounding ends it.")
    if any(map(_hides_its_order, trials)):
        about_steps = say(
            "Every step is fixed here, yet not every slope is its method's order. That shows only with a smooth force, "
            "and with steps so short that one term of the error outweighs all others."
        )
    about_cost = say("Lower and further left is better: less error for less work. Adaptive methods choose their steps.")
    return (
        Plot(say("Step (s)"), error, by_step, about_steps, log_x=True, log_y=True),
        Plot(say("Evaluations of the equation"), error, by_cost, about_cost, log_x=True, log_y=True),
    )


def _hides_its_order(trial: MethodTrial) -> bool:
    observed = trial.by_step.observed_order if trial.by_step else None
    return observed is not None and abs(observed - trial.stated_order) > ORDER_TOLERANCE


def _ladder_curves(label: str, x: Floats, ladder: Ladder, colour: Colour) -> tuple[Curve, Curve]:
    rising = np.argsort(x)
    x, errors_deg = x[rising], ladder.error_rad[rising] / DEGREE
    return Curve(label, x, errors_deg, colour), Curve("", x, errors_deg, colour, "points")
