"""The derivation is read from the page's own MathML, as a student would read it."""

import math
import re
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from pytest import approx

from pendweb.lab.simulate.double import DoublePanel
from tests.lab.simulate.bench import Bench
from tests.sentences import ROOT

PAGE = fromstring((ROOT / "site/panels/simulate-double-derivation.html").read_text(encoding="utf-8"))
LOPSIDED = "shape=custom&upper-centre=9&lower-mass=60&lower-length=30&pivot-viscous=2&elbow-dry=3&drag=40"


def unfolded(query):
    bench = Bench(DoublePanel(), query)
    bench.switch_on("derivation-section")
    return bench.play(0.7)


def numbers(table, bench):
    def read(cell):
        return float((cell.text or bench[cell.get("data-view")].text).replace("−", "-"))

    return np.array([[read(cell[0]) for cell in row] for row in table])


def evaluated(terms, symbols):
    """Of one side of an equation, in which neighbours are multiplied."""
    words = []
    for term in terms:
        text = "".join(term.itertext())
        if term.tag == "mo":
            words.append(text.replace("−", "-"))
        else:
            words.append(f"({symbols[text[:-1]] ** 2})" if term.tag == "msubsup" else f"({symbols[text]})")
    return eval(re.sub(r"\)(?=[(sc])", ")*", "".join(words)), {"sin": math.sin, "cos": math.cos})


@pytest.mark.parametrize("query", ["", "shape=point", LOPSIDED])
def test_the_system_as_displayed_solves_to_the_simulators_accelerations(query):
    bench = unfolded(query)
    matrix, _, sides, _, shown = PAGE.iter("mtable")
    solved = np.linalg.solve(numbers(matrix, bench), numbers(sides, bench)).ravel()
    scene = bench.panel.scene
    accelerations = scene.body_form.pendulum.balance.rates(0, scene.run.state)[2:]
    assert solved[:2] == approx(accelerations, abs=0.003 * np.abs(accelerations).max())
    assert solved == approx(numbers(shown, bench).ravel(), rel=0.01, abs=0.01)


def test_the_six_equations_as_displayed_hold_for_the_simulated_motion():
    bench = unfolded(LOPSIDED)
    pendulum, state = bench.panel.scene.body_form.pendulum, bench.panel.scene.run.state
    names = {"α1": "alpha1", "α2": "alpha2", "Px": "pivot-x", "Py": "pivot-y", "Ex": "elbow-x", "Ey": "elbow-y"}
    symbols = {symbol: bench[name].value for symbol, name in names.items()} | {"g": pendulum.gravity_m_s2}
    symbols |= zip(("θ1", "θ2", "ω1", "ω2"), state, strict=True)
    symbols |= {"τ1": pendulum.pivot.moment_n_m(state[2]), "τ2": pendulum.elbow.moment_n_m(state[3] - state[2])}
    for i, link, drag in zip("12", (pendulum.upper, pendulum.lower), pendulum.drags_n(state), strict=True):
        symbols |= {f"m{i}": link.mass_kg, f"L{i}": link.length_m, f"a{i}": link.centre_m, f"I{i}": link.inertia_kg_m2}
        symbols |= {f"D{i}x": drag.real, f"D{i}y": drag.imag}
    equations = [list(equation) for equation in PAGE.iter("math") if equation.find(".//mtable") is None]
    assert len(equations) == 6
    for terms in equations:
        equals = [term.text for term in terms].index("=")
        assert evaluated(terms[:equals], symbols) == approx(evaluated(terms[equals + 1 :], symbols), abs=1e-12)


def test_at_rest_the_arrows_on_each_link_cancel():
    bench = unfolded("angle1=0&angle2=0&lower-mass=300")
    for name, count in (("upper-body", 3), ("lower-body", 2)):
        arrows = [np.diff(shape.points, axis=0)[0] for shape in bench[name].shapes if getattr(shape, "is_arrow", False)]
        assert len(arrows) == count
        assert arrows[0][1] < -50  # the joint holds it up
        assert np.sum(arrows, axis=0) == approx([0, 0], abs=1e-9)
