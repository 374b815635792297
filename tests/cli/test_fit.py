import json
from dataclasses import asdict

import numpy as np
import pytest
from pytest import approx
from scipy import optimize

import pendweb
from pendweb.cli.main import main

LENGTH_M = np.linspace(0.2, 1.2, 9)
PERIOD_S = np.random.default_rng(0).normal(2.006 * np.sqrt(LENGTH_M + 0.02), 0.005).round(5)
COLUMNS = {"L (m)": LENGTH_M.round(5), "T (s)": PERIOD_S, "dT (s)": np.full(9, 0.005)}
FORMULA = ["--x", "L", "--y", "T", "--y-uncertainty", "dT", "--model", "k*(L0+x)^n"]


@pytest.fixture
def table(tmp_path):
    rows = (",".join(map(str, row)) for row in (COLUMNS, *zip(*COLUMNS.values(), strict=True)))
    (tmp_path / "lab.csv").write_text("\n".join(rows))
    return str(tmp_path / "lab.csv")


def test_the_command_the_function_and_scipy_agree(table, capsys):
    assert main(["fit", table, *FORMULA, "--guess", "n=0,5", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = pendweb.fit(COLUMNS, x="L", y=2, y_uncertainty="dT", model="k*(L0+x)^n", guess={"n": 0.5})
    assert printed == json.loads(json.dumps(asdict(result)))
    values, covariance = optimize.curve_fit(
        lambda x, k, offset, n: k * (offset + x) ** n, LENGTH_M, PERIOD_S, [2, 0, 0.5], COLUMNS["dT (s)"], True
    )
    found = [(each["value"], each["uncertainty"]) for each in printed["parameters"].values()]
    assert np.array(found) == approx(np.column_stack([values, np.sqrt(np.diag(covariance))]), rel=1e-4)
    assert (printed["rows"], printed["warnings"], printed["units"]) == (9, [], {"k": "s/mⁿ", "L0": "m", "n": ""})


def test_people_get_the_equation_the_verdict_and_a_report(table, tmp_path, capsys):
    assert main(["fit", table, *FORMULA, "--report", str(tmp_path / "fit.html")]) == 0
    printed = capsys.readouterr().out
    assert ("T = k·(L0 + L)ⁿ" in printed, "agrees with the points" in printed) == (True, True)
    assert (tmp_path / "fit.html").read_text(encoding="utf-8").count("<figure") == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "a*b*x"], "did not converge"),
        (["--model", "print(x)"], "no function print"),
        (["--model", "lien"], "name a model"),
        (["--guess", "q=1"], "the parameters are: k, L0, n"),
        (["--x", "width"], "width"),
    ],
)
def test_a_failure_is_one_line_with_its_cause(table, capsys, options, cause):
    assert main(["fit", table, *FORMULA, *options]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), cause in printed.err) == ("", 1, True)


def test_gaps_and_excess_scatter_are_named():
    columns = {"x": [1, 2, 3, 4, 5], "y": [1, 3, np.nan, 2, 9], "s": [0.1, 0, 0.1, 0.1, 0.1]}
    result = pendweb.fit(columns, x="x", y="y", y_uncertainty="s", model="line")
    codes = {warning.code for warning in result.warnings}
    assert (result.rows, codes) == (4, {"fit-rows-skipped", "fit-assumed-uncertainty", "fit-scatter"})
