"""What there is to say of a method: its name and idea, its order, one step magnified, and where it is stable."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pendweb.formats.figures import Curve, Plot
from pendweb.records import Caution, Complexes
from pendweb.solvers.stability import stability_boundary, stability_polynomial, stable_reach
from pendweb.solvers.stepper import RungeKutta, State
from pendweb.solvers.tableau import Tableau
from pendweb.words import explain
from pendweb.words.language import phrase, say
from pendweb.words.numbers import significant

CUSTOM = "custom"
STAND_IN = "dopri5-standing-in-for-odeint"
TITLES = {
    "euler": phrase("Euler"),
    "midpoint": phrase("Midpoint"),
    "heun": phrase("Heun"),
    "ralston": phrase("Ralston"),
    "kutta3": phrase("Kutta's third order"),
    "rk4": phrase("Classical RK4"),
    "rk38": phrase("The 3/8 rule"),
    "heun-euler": phrase("Heun-Euler 2(1)"),
    "bogacki-shampine": phrase("Bogacki-Shampine 3(2)"),
    "fehlberg": phrase("Fehlberg 5(4)"),
    "cash-karp": phrase("Cash-Karp 5(4)"),
    "dopri5": phrase("Dormand-Prince 5(4)"),
    "tsit5": phrase("Tsitouras 5(4)"),
    "semi-implicit-euler": phrase("Semi-implicit Euler"),
    "verlet": phrase("Velocity Verlet"),
    "odeint": phrase("SciPy's odeint"),
    CUSTOM: phrase("Your own tableau"),
}
NOTES = {
    "euler": phrase(
        "Follows the slope at the start of each step. It always lands outside the curve, so the swing grows."
    ),
    "midpoint": phrase("Looks half a step ahead, then takes the whole step with the slope that it found there."),
    "heun": phrase("Tries an Euler step, then steps with the mean of the slopes at its two ends."),
    "ralston": phrase("Looks two thirds of a step ahead, which gives the smallest error bound that two slopes can."),
    "kutta3": phrase("Mixes the slopes at the start, the middle and the end, as Simpson's rule does."),
    "rk4": phrase("Four slopes in each step: at the start, twice in the middle, and at the end."),
    "rk38": phrase("Like RK4, but its four slopes are spread evenly over the step."),
    "heun-euler": phrase("The simplest adaptive method: the gap between Heun's step and Euler's estimates the error."),
    "bogacki-shampine": phrase(
        "Adaptive, with three new slopes in each step. It is cheap when a few digits are enough."
    ),
    "fehlberg": phrase("Adaptive. Six slopes give two results, and the better one is kept here."),
    "cash-karp": phrase("Adaptive, with six slopes, and usually a smaller error than Fehlberg's."),
    "dopri5": phrase("Adaptive, and the usual choice of scientific software."),
    "tsit5": phrase("Adaptive. It costs the same as Dormand-Prince, and was tuned by computer to err less."),
    "semi-implicit-euler": phrase(
        "Euler with one change: it moves with the new velocity. The energy then wobbles, but never drifts."
    ),
    "verlet": phrase(
        "Half a push, a move, and half a push. It keeps the energy, so it is used for planets and molecules."
    ),
    CUSTOM: phrase("Edit it under “Inside the method”."),
}
# The magnified step, in radians of phase: a fifth of a swing over its turning point, where the curve bends most.
STEP_FROM, STEP_LENGTH = -0.3, math.tau / 5
SLOPE_HALF_LENGTH = 0.09
# A step this near to neutral changes the swing by less than rounding does.
NEUTRAL_GROWTH = 1e-14
# Coefficients that were rounded to three decimals miss a condition by less than this share.
NEAR_MISS = 5e-3


def title(method_name: str) -> str:
    return say("Dormand-Prince, standing in for odeint") if method_name == STAND_IN else say(TITLES[method_name])


def note(method_name: str) -> str:
    return say(NOTES[method_name])


def tableau_sentences(tableau: Tableau, swing_per_step_rad: float | None) -> tuple[str, ...]:
    """`swing_per_step_rad` is ω₀·dt, for a fixed step on a pendulum of one frequency."""
    growth = () if swing_per_step_rad is None else (_growth_sentence(tableau, swing_per_step_rad),)
    return *order_sentences(tableau), *map(explain, tableau_cautions(tableau)), *growth


def tableau_cautions(tableau: Tableau) -> tuple[Caution, ...]:
    if (stage := tableau.first_unbalanced_stage) is not None:
        facts = {"row": stage + 1, "node": float(tableau.nodes[stage]), "total": float(sum(tableau.matrix[stage]))}
        return (Caution("tableau-unbalanced", facts),)
    failed = tableau.first_failed_condition
    has_decimals = all(10**15 % weight.denominator == 0 for weight in tableau.weights)
    if tableau.is_rounded or (failed and has_decimals and math.isclose(failed.found, failed.needed, rel_tol=NEAR_MISS)):
        return (Caution("tableau-rounded"),)
    return () if tableau.order else (Caution("tableau-without-order"),)


def order_sentences(tableau: Tableau) -> Iterator[str]:
    order, failed = tableau.order, tableau.first_failed_condition
    if order == 0:
        yield say("Order 0: the error does not shrink with the step.")
    elif tableau.is_rounded:
        yield say("Order {order}, to the digits given.", order=order)
    elif failed is None:
        yield say("Order {order} or more: it meets every condition that is checked here.", order=order)
    else:
        yield say("Order {order}: half the step gives about 1/{gain} of the error.", order=order, gain=2**order)
    if failed:
        yield say(
            "The first condition that fails is of order {order}: {formula} should be {needed}, but is {found:.10g}.",
            order=failed.order,
            formula=failed.formula,
            needed=str(failed.needed),
            found=failed.found,
        )
    if tableau.embedded_order is not None:
        yield say(
            "The second row of weights has order {order}. The gap between the two results estimates the error, "
            "and that chooses the step.",
            order=tableau.embedded_order,
        )
    if tableau.ends_on_its_result:
        yield say("The last stage is also the first of the next step, which saves one evaluation.")


def _growth_sentence(tableau: Tableau, swing_per_step_rad: float) -> str:
    change = abs(complex(np.polyval(stability_polynomial(tableau), 1j * swing_per_step_rad))) - 1
    percent = significant(100 * abs(change), 2)
    if abs(change) < NEUTRAL_GROWTH:
        return say("At this step a small swing keeps its size, to the last digits that a computer holds.")
    if change > 0:
        return say(
            "This step is outside the stable region: each one widens a small swing by {percent} %.", percent=percent
        )
    return say("This step is inside the stable region: each one narrows a small swing by {percent} %.", percent=percent)


def one_step_plot(method: RungeKutta) -> Plot:
    """The method runs on θ'' = −θ, which notes where it is asked for a slope."""
    stages = []

    def noting_rate(phase: float, state: State) -> State:
        stages.append((phase, *state))
        return state[1], -state[0]

    start = math.cos(STEP_FROM), -math.sin(STEP_FROM)
    landed, _ = method.attempt(noting_rate, STEP_FROM, start, noting_rate(STEP_FROM, start), STEP_LENGTH).state
    phase, angle, slope = np.array(stages).T
    time = (phase - STEP_FROM) / STEP_LENGTH
    stroke = np.array([[-SLOPE_HALF_LENGTH], [SLOPE_HALF_LENGTH], [math.nan]])
    around, ends = np.linspace(-0.15, 1.15, 60), (np.array([0.0, 1.0]), np.array([start[0], landed]))
    curves = (
        Curve(say("Exact"), around, np.cos(STEP_FROM + STEP_LENGTH * around), "blue", "dashed"),
        Curve(say("The step"), *ends, "ink"),
        Curve(say("Slopes"), (time + stroke).T.ravel(), (angle + slope * STEP_LENGTH * stroke).T.ravel(), "orange"),
        Curve("", time, angle, "orange", "points"),
        Curve("", *ends, "ink", "points"),
    )
    summary = say(
        "A very long step, a fifth of a swing. The method samples the slope at each orange dot, "
        "follows a weighted mean of them, and misses by {percent} % of the amplitude.",
        percent=significant(100 * abs(landed - math.cos(STEP_FROM + STEP_LENGTH)), 2),
    )
    return Plot(say("Time (steps)"), say("Angle ÷ amplitude"), curves, summary)


def stability_plot(tableau: Tableau, swing_per_step_rad: float | None) -> Plot:
    edge, real, imaginary = _outline(tableau)
    # Shaded down to the axis, the two sides of a closed curve leave just its inside.
    curves = [Curve(say("Stable region"), edge.real, edge.imag, low=np.zeros(len(edge)), high=edge.imag)]
    summary = say(
        "On y′ = λy, nothing grows while λ·dt is in the shaded region. It reaches {real:.4g} along the negative "
        "real axis, which is decay, and {imaginary:.4g} along the imaginary one, which is a swing without friction.",
        real=real,
        imaginary=imaginary,
    )
    if swing_per_step_rad is not None:
        places = np.array([-swing_per_step_rad, swing_per_step_rad])
        curves.append(Curve(say("This pendulum at this step"), np.zeros(2), places, "orange", "points"))
    return Plot(say("Real part of λ·dt"), say("Imaginary part of λ·dt"), tuple(curves), summary, equal_scales=True)


@lru_cache(maxsize=1)  # a drag of the bob asks at every frame
def _outline(tableau: Tableau) -> tuple[Complexes, float, float]:
    polynomial = stability_polynomial(tableau)
    return stability_boundary(polynomial), stable_reach(polynomial, -1), stable_reach(polynomial, 1j)
