import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pendweb.analysis.fitting.dimensions import in_radians, unit_of, units_of_parameters
from pendweb.analysis.fitting.formula import FUNCTIONS, evaluate, names_in, parse, written
from pendweb.analysis.fitting.regression import model_of
from pendweb.records import Refusal


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2**-1 + 1/2x", 2),
        ("y = 4π²x", 12 * math.pi**2),
        ("k(1,5 + x)", 9),
        ("e^(−x) × 1e2", 100 * math.exp(-3)),
        ("e*x", 15),
        ("2√(x+1)²", 8),
        ("log(x) - lg(100)", math.log(3) - 2),
        ("period_ratio(pi/x)", 1.073182),
    ],
)
def test_a_formula_is_read_as_on_paper_and_printed_so_that_it_reads_back(text, value):
    for formula in (parse(text), parse(written(parse(text)))):
        assert evaluate(formula, {"x": 3, "k": 2, "e": 5})[0] == approx(value)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a*x +", "formula-unfinished"),
        ("a*(x", "formula-unfinished"),
        ("a*x)", "formula-unexpected"),
        ("x.real", "formula-unexpected"),
        ("a*x 2", "formula-unexpected"),
        ("open(x)", "formula-unknown-function"),
        ("sin x", "formula-needs-brackets"),
        ("a" + "+x" * 200, "formula-too-long"),
        ("(" * 30 + "a*x" + ")" * 30, "formula-too-deep"),
        ("-" * 30 + "a*x", "formula-too-deep"),
        ("ax+b", "fit-without-x"),
        ("2*x", "fit-parameter-count"),
    ],
)
def test_what_is_no_model_is_refused_with_its_cause(text, code):
    with pytest.raises(Refusal, match=code):
        model_of(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"xa209+-*/^()√²., =", "ln(", "1e308", "pi"]), max_size=12).map("".join))
def test_any_text_is_refused_or_has_a_value_and_units(text):
    try:
        formula = parse(text)
    except Refusal:
        return
    assert np.ndim(evaluate(formula, dict.fromkeys(names_in(formula), 0.0), "x")[0]) == 0
    assert set(units_of_parameters(formula, "m", "s")) == set(names_in(formula)) - {"x"}


@pytest.mark.parametrize("function", list(FUNCTIONS))
def test_each_derivative_is_the_slope_of_its_function(function):
    formula, x = parse(f"{function}(x^x/(1+x))"), np.array([0.6 - 1e-4, 0.6, 0.6 + 1e-4])
    values, by_name = evaluate(formula, {"x": x}, "x")
    assert by_name["x"][1] == approx((values[2] - values[0]) / 2e-4, rel=1e-5)


@pytest.mark.parametrize(
    ("model", "x_unit", "y_unit", "units"),
    [
        ("line", "m", "s²", {"a": "s²/m", "b": "s²"}),
        ("quadratic", "rad", "s", {"a": "s/rad²", "b": "s/rad", "c": "s"}),
        ("exponential", "s", "°", {"a": "°", "tau": "s"}),
        ("k*(L0+x)^n", "m", "s", {"k": "s/mⁿ", "L0": "m", "n": ""}),
        ("2*pi*sqrt(x/g)", "m", "s", {"g": "m/s²"}),
        ("T0*(1 + B*x + x^2/16)", "rad", "s", {"T0": "s", "B": "1/rad"}),
        ("a*x + 3", "cm^2", "1/s", {"a": "1/s/cm²"}),
    ],
)
def test_parameters_get_the_units_that_the_formula_demands(model, x_unit, y_unit, units):
    assert units_of_parameters(model_of(model), x_unit, y_unit) == units


def test_a_computed_value_has_its_unit_and_a_sine_takes_degrees():
    units = {"L": "m", "T": "s", "A": "°"}
    assert [unit_of(parse(text), units) for text in ("4*pi^2*L/T^2", "ln(A)", "L + T")] == ["m/s²", "", ""]
    for text in ("sin(A/2)", "sin(A*pi/360)"):
        assert evaluate(in_radians(parse(text), units), {"A": 60})[0] == approx(0.5)
