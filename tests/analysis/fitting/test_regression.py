import warnings

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from pendweb.analysis.fitting.formula import evaluate, names_in
from pendweb.analysis.fitting.readings import crossings, worst_lines
from pendweb.analysis.fitting.regression import Points, fit_curve, model_of
from pendweb.records import Refusal

CURVES = {
    "proportional": (lambda x, a: a * x, [4.02]),
    "line": (lambda x, a, b: a * x + b, [-4.0, 0.3]),
    "quadratic": (lambda x, a, b, c: a * x**2 + b * x + c, [0.4, -0.2, 1.3]),
    "power": (lambda x, a, n: a * x**n, [2.0, 0.5]),
    "exponential": (lambda x, a, tau: a * np.exp(-x / tau), [3.0, 0.8]),
    "k*(L0+x)^n": (lambda x, k, offset, n: k * (offset + x) ** n, [2.0, 0.05, 0.5]),
    "A/sqrt((w^2-x^2)^2+4*g^2*x^2)": (
        lambda x, a, w, g: a / np.sqrt((w**2 - x**2) ** 2 + 4 * g**2 * x**2),
        [0.7, 1.2, 0.15],
    ),
    "A*exp(-x/tau)*cos(2*pi*x/T)": (lambda x, a, tau, t: a * np.exp(-x / tau) * np.cos(2 * np.pi * x / t), [2, 3, 0.4]),
}


def points_of(x, y, x_uncertainty=0, y_uncertainty=0):
    return Points(*(np.array(each, dtype=float) for each in np.broadcast_arrays(x, y, x_uncertainty, y_uncertainty)))


def noisy(model, x_uncertainty=0):
    random, (curve, truth), x = np.random.default_rng(1), CURVES[model], np.linspace(0.2, 2, 40)
    y_uncertainty = random.uniform(0.01, 0.03, len(x))
    y = random.normal(curve(x, *truth), y_uncertainty)
    return points_of(random.normal(x, x_uncertainty), y, x_uncertainty, y_uncertainty)


def numbers(fit):
    return np.array([(each.value, each.uncertainty) for each in fit.parameters.values()]).T


@pytest.mark.parametrize("is_weighted", [True, False])
@pytest.mark.parametrize("model", CURVES)
def test_with_no_guess_a_fit_equals_scipys_from_the_truth(model, is_weighted):
    (curve, truth), points = CURVES[model], noisy(model)
    sigma = points.y_uncertainty if is_weighted else None
    values, covariance = optimize.curve_fit(curve, points.x, points.y, truth, sigma, is_weighted, ftol=1e-14)
    fit = fit_curve(model_of(model), points if is_weighted else points_of(points.x, points.y))
    assert numbers(fit) == approx(np.array([values, np.sqrt(np.diag(covariance))]), rel=2e-5)
    chi_squared = np.sum(((curve(points.x, *values) - points.y) / points.y_uncertainty) ** 2)
    assert fit.reduced_chi_squared == (approx(chi_squared / (40 - len(truth))) if is_weighted else None)


@pytest.mark.parametrize("model", CURVES)
def test_with_errors_in_both_variables_a_fit_equals_odrpacks(model):
    (curve, truth), points = CURVES[model], noisy(model, 0.005)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        odr = pytest.importorskip("scipy.odr")
    data = odr.RealData(points.x, points.y, points.x_uncertainty, points.y_uncertainty)
    solver = odr.ODR(data, odr.Model(lambda values, x: curve(x, *values)), truth, sstol=1e-15, partol=1e-15, maxit=500)
    solver.set_job(deriv=1)
    expected, fit = solver.run(), fit_curve(model_of(model), points)
    assert numbers(fit) == approx(np.array([expected.beta, np.sqrt(np.diag(expected.cov_beta))]), rel=1e-4)
    assert fit.reduced_chi_squared == approx(expected.res_var, rel=1e-5)


def test_pearsons_points_with_yorks_weights_give_yorks_line():
    x, y = [0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4], [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5]
    weights = np.array([[1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1], [1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500]])
    fit = fit_curve(model_of("line"), points_of(x, y, *weights**-0.5))
    assert numbers(fit) == approx(np.array([[-0.480533, 5.47991], [0.057985, 0.29497]]), rel=2e-5)
    assert fit.reduced_chi_squared == approx(1.4833, rel=1e-4)


def test_errors_in_x_alone_give_the_line_of_x_against_y():
    points = noisy("line")
    slope = stats.linregress(points.y, points.x).slope
    assert fit_curve(model_of("line"), points_of(points.x, points.y, 0.01)).values["a"] == approx(1 / slope)


# Three of NIST's hardest reference problems: the model, x, y, the far start, and the certified values and deviations.
REFERENCE = {
    "BoxBOD": (
        "b1*(1-exp(-b2*x))", [1, 2, 3, 5, 7, 10], [109, 149, 149, 191, 213, 224],
        [1, 1], [[213.80940889, 0.54723748542], [12.354515176, 0.10455993237]],
    ),
    "MGH09": (
        "b1*(x**2+x*b2)/(x**2+x*b3+b4)", [4, 2, 1, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625],
        [0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246],
        [25, 39, 41.5, 39],
        [[0.19280693, 0.19128233, 0.12305651, 0.13606233], [0.011435312, 0.19633221, 0.080842031, 0.090025542]],
    ),
    "MGH10": (
        "b1*exp(b2/(x+b3))", range(50, 130, 5),
        [34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744, 8261, 7030, 6005, 5147, 4427, 3820, 3307, 2872],
        [2, 400000, 25000], [[0.0056096365, 6181.3463, 345.22363], [0.00015687892, 23.309021, 0.78486104]],
    ),
}  # fmt: skip


@pytest.mark.parametrize("is_guessed", [True, False])
@pytest.mark.parametrize("name", REFERENCE)
def test_nists_reference_problems_give_their_certified_values(name, is_guessed):
    model, x, y, start, certified = REFERENCE[name]
    guesses = {f"b{at}": value for at, value in enumerate(start, 1) if is_guessed}
    assert numbers(fit_curve(model_of(model), points_of(x, y), guesses)) == approx(np.array(certified), rel=2e-5)


@pytest.mark.parametrize(
    ("model", "x", "y", "code"),
    [
        ("a*b*x", [1, 2, 3, 4], [2, 4.1, 5.9, 8], "fit-undetermined"),
        ("line", [2, 2, 2], [1, 2, 3], "fit-undetermined"),
        ("line", [1, 2], [1, 2], "fit-too-few-rows"),
        ("a*ln(x)", [-1, 2, 3], [1, 2, 3], "fit-no-value"),
        ("a*(1-exp(-x/b^2))", [1, 2, 3, 4, 5], [1, 8, 27, 64, 125], "fit-not-converged|fit-undetermined"),
        ("exponential", [1, 2, 3, 4, 5], [1, 0, 0, 0, 0], "fit-not-converged|fit-undetermined"),
    ],
)
def test_a_fit_that_has_no_answer_says_so(model, x, y, code):
    with pytest.raises(Refusal, match=code):
        fit_curve(model_of(model), points_of(x, y))


@pytest.mark.parametrize(
    ("model", "x", "truth", "start"),
    [
        ("(a/b)*exp(-0.5*((x-c)/b)^2)", np.linspace(400, 500, 35), [1.55, 4.09, 451.5], [1, 10, 500]),
        (
            "a + b*exp(-x*c) + d*exp(-x*f)",
            np.linspace(0, 320, 33),
            [0.4, 1.9, 0.013, -1.5, 0.022],
            [50, 150, 1, -100, 2],
        ),
    ],
)
def test_of_two_equal_answers_the_one_nearer_to_the_guess_is_given(model, x, truth, start):
    formula = model_of(model)
    names = [name for name in names_in(formula) if name != "x"]
    y = evaluate(formula, {"x": x, **dict(zip(names, truth, strict=True))})[0].round(7)
    fit = fit_curve(formula, points_of(x, y), dict(zip(names, start, strict=True)))
    assert list(fit.values.values()) == approx(truth, rel=1e-3)


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_exact_points_of_any_size_give_their_curve_and_no_false_term(size):
    x = size * np.arange(1.0, 8)
    fit = fit_curve(model_of("exponential"), points_of(x, size * np.exp(x / size / 3)))
    assert fit.values == approx({"a": size, "tau": -3 * size}, rel=1e-9, abs=0)
    line = fit_curve(model_of("line"), points_of(x, 0.3 * x))
    assert (line.differs_from_zero("a"), line.differs_from_zero("b")) == (True, False)


@pytest.mark.parametrize("count", [3, 4, 6, 30])
def test_a_gradient_differs_from_zero_when_students_test_says_so(count):
    random, x = np.random.default_rng(count), np.arange(count)
    for y in random.normal(x * 6 / count**1.5, 1, (15, count)):
        chance = stats.linregress(x, y).pvalue
        if abs(chance - 0.05) > 0.002:
            assert fit_curve(model_of("line"), points_of(x, y)).differs_from_zero("a") == (chance < 0.05)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_steepest_and_shallowest_lines_are_the_extremes_of_a_linear_programme(sign):
    x = np.arange(1.0, 9)
    y = 2 * x + np.random.default_rng(2).uniform(-0.4, 0.4, 8)
    limits = np.concatenate([np.column_stack([x - 0.1, x**0]), -np.column_stack([x + 0.1, x**0])])
    bounds = np.concatenate([y + 0.3, 0.3 - y])
    lines = worst_lines(points_of(x, sign * y, 0.1, 0.3))
    for line, aim in ((lines.steepest, -1), (lines.shallowest, 1)):
        expected = optimize.linprog([aim, 0], limits, bounds, bounds=(None, None)).x
        assert (line.gradient, line.intercept, lines.meet_every_bar) == approx((*(sign * expected), True))


def test_where_no_line_meets_every_bar_the_ends_decide():
    lines = worst_lines(points_of([0, 1, 2], [0, 3, 2], 0, 0.1))
    assert (lines.steepest.gradient, lines.shallowest.gradient, lines.meet_every_bar) == approx((1.1, 0.9, False))


def test_the_uncertainty_of_a_crossing_is_its_scatter():
    random, x, found = np.random.default_rng(3), np.linspace(0, 1, 6), []
    for _ in range(80):
        fits = [fit_curve(model_of("line"), points_of(x, random.normal(y, 0.02), 0, 0.02)) for y in (2 * x, 0.9 - x)]
        found += crossings(*fits, 0, 1)
    for axis, truth in (("x", 0.3), ("y", 0.6)):
        errors = [(getattr(each, axis).value - truth) / getattr(each, axis).uncertainty for each in found]
        assert (len(errors), np.sqrt(np.mean(np.square(errors)))) == (80, approx(1, abs=0.2))
