import doctest
import inspect
import re
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

import pendweb
from pendweb.api import simulate as module
from pendweb.cli.main import main

HEUN = "0\n1 1\n1/2 1/2\n"


def test_files_go_in_and_out_as_in_the_terminal(tmp_path):
    tableau, ours, theirs = (tmp_path / name for name in ("heun.txt", "ours.csv", "theirs.csv"))
    tableau.write_text(HEUN)
    run = pendweb.simulate(tableau=tableau, dt_s=0.1, csv=ours, decimal_comma=True)
    main(["simulate", "--tableau", str(tableau), "--dt", "0.1", "--csv", str(theirs), "--decimal-comma"])
    assert ours.read_bytes() == theirs.read_bytes()
    assert len(ours.read_text().splitlines()) - 1 == len(run.samples.time_s) == 101
    assert run.angle_deg == pendweb.simulate("heun", dt_s=0.1).angle_deg


def test_the_steps_never_overwrite_the_tableau(tmp_path):
    (tableau := tmp_path / "heun.txt").write_text(HEUN)
    with pytest.raises(pendweb.PendwebError, match="overwrite"):
        pendweb.simulate(tableau=tableau, csv=tableau)
    assert tableau.read_text() == HEUN


@pytest.mark.parametrize("length_m", [True, "long", [1, 2], 10**400, 1j])
def test_what_is_no_number_is_refused_by_its_arguments_name(length_m):
    with pytest.raises(pendweb.PendwebError, match="length_m cannot be"):
        pendweb.simulate(length_m=length_m)


def test_a_number_of_numpys_is_taken_exactly():
    assert pendweb.simulate(length_m=np.float64(1) / 3, duration_s=np.int64(1)).samples.pendulum.length_m == 1 / 3


def test_every_argument_and_method_is_documented_and_the_example_holds():
    text = inspect.getdoc(pendweb.simulate)
    assert re.findall(r"^(\w+) : ", text, re.MULTILINE) == list(inspect.signature(pendweb.simulate).parameters)
    assert all(f'"{name}"' in text for name in module.METHOD_NAMES)
    assert doctest.testmod(module) == (0, 2)


def test_a_result_draws_itself_with_its_warnings_unless_its_steps_were_handed_away():
    run = pendweb.simulate("euler", dt_s=0.01, epsilon=1e-6)
    cell = fromstring(run._repr_html_())
    assert len(cell.findall("figure")) == 3
    assert "6.07° from the exact solution" in [entry.text for entry in cell.iter("td")]
    assert [warning.code for warning in run.warnings] == ["step-is-fixed"]
    assert cell.find("ul/li").text == run.warnings[0].message
    assert "<figure" not in pendweb.simulate("euler", dt_s=0.01, on_steps=id)._repr_html_()


def test_simulating_loads_no_panel():
    probe = "import sys, pendweb; pendweb.simulate(duration_s=1); sys.exit('pendweb.lab' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
