"""A tableau as text that can be edited, and what it says about its method."""

from collections.abc import Iterator

import numpy as np

from pendweb.formats.figures import Curve, Plot
from pendweb.lab.language import say
from pendweb.lab.simulate.method_words import CUSTOM
from pendweb.lab.view import Field, Part, Sentences
from pendweb.lab.words import explain
from pendweb.records import Caution, Refusal
from pendweb.solvers.methods import RK4
from pendweb.solvers.notation import read_tableau, write_tableau
from pendweb.solvers.stability import stability_boundary, stability_polynomial, stable_reach
from pendweb.solvers.stepper import RungeKutta
from pendweb.solvers.tableau import Tableau


class TableauField:
    """`method` is the last tableau that could be read."""

    def __init__(self) -> None:
        self.method = RungeKutta(CUSTOM, RK4.tableau)
        self._text = write_tableau(RK4.tableau)
        self._refusal: Refusal | None = None

    def type(self, text: str) -> bool:
        self._text, self._refusal = text, None
        try:
            self.method = RungeKutta(CUSTOM, read_tableau(text))
        except Refusal as refusal:
            self._refusal = refusal
        return self._refusal is None

    def view(self) -> Field:
        return Field(self._text, explain(self._refusal) if self._refusal else "")


def tableau_cautions(tableau: Tableau) -> tuple[Caution, ...]:
    stage = tableau.first_unbalanced_stage
    if stage is None:
        return () if tableau.order else (Caution("tableau-without-order"),)
    facts = {"row": stage + 1, "node": float(tableau.nodes[stage]), "total": float(sum(tableau.matrix[stage]))}
    return (Caution("tableau-unbalanced", facts),)


def describe_tableau(tableau: Tableau, swing_per_step_rad: float | None) -> dict[str, Part]:
    """`swing_per_step_rad` is ω₀·dt, which places a fixed step in the picture of stability."""
    sentences = (*map(explain, tableau_cautions(tableau)), *order_sentences(tableau))
    return {"order": Sentences(sentences), "stability": _region(tableau, swing_per_step_rad)}


def order_sentences(tableau: Tableau) -> Iterator[str]:
    order, failed = tableau.order, tableau.first_failed_condition
    if order == 0:
        yield say("Order 0: the error does not shrink with the step.")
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


def _region(tableau: Tableau, swing_per_step_rad: float | None) -> Plot:
    polynomial = stability_polynomial(tableau)
    boundary = stability_boundary(polynomial)
    curves = [Curve(say("Edge of the stable region"), boundary.real, boundary.imag)]
    summary = say(
        "Errors shrink where λ·dt lies inside the curve, which reaches {real:.4g} along the negative real axis "
        "and {imaginary:.4g} along the imaginary one. A swing without friction lies on the imaginary axis.",
        real=stable_reach(polynomial, -1),
        imaginary=stable_reach(polynomial, 1j),
    )
    if swing_per_step_rad is not None:
        places = np.array([-swing_per_step_rad, swing_per_step_rad])
        curves.append(Curve(say("This pendulum at this step"), np.zeros(2), places, "orange", "points"))
    return Plot(say("Real part of λ·dt"), say("Imaginary part of λ·dt"), tuple(curves), summary, equal_scales=True)
