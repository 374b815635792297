"""`pendweb.measure`, `double`, `coupled` and `series`, as a script uses them."""

import dataclasses
import inspect
import json
import math
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.cli.main import main
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import speaking_to
from tests.pair_scenes import BEATING, measured, table_of, true_mode_periods_s
from tests.sentences import ROOT
from tests.tracks import G_M_S2, film_of, tracked

TRACK = tracked(film_of(duration_s=12))
SWING = {"t_s": TRACK.time_s, "x_px": TRACK.x_px, "y_px": TRACK.y_px}
LENGTHS = {"length_m": [0.25, 0.5, 1.0], "period_s": [1.003, 1.419, 2.006]}
# An option whose argument has a unit in its name, or that only changes what is printed.
ARGUMENTS = {"length": "length_m", "length_uncertainty": "length_uncertainty_m", "latitude": "latitude_deg"}
ARGUMENTS |= {"start": "start_s", "end": "end_s", "point": "point_px", "rate": "rate_hz"}
ONLY_PRINTED = {"help", "json", "details"}
FOR_SEVERAL_FILES = {"lengths"}  # a function measures one


def angles(pair):
    return {"t_s": pair.time_s, "angle1_rad": pair.angle1_rad, "angle2_rad": pair.angle2_rad}


COLUMNS = {
    "measure": SWING,
    "double": angles(measured(duration_s=3)),
    "coupled": angles(measured(BEATING, duration_s=16, rate_hz=20)),
    "series": LENGTHS,
}


def test_columns_give_g_and_the_arrays_to_plot():
    result = pendweb.measure(SWING, 0.5)
    samples, cycles = result.samples, result.cycles
    assert float(result.g_m_s2) == approx(G_M_S2, rel=2e-4)
    assert samples.time_s.tolist() == TRACK.time_s.tolist()
    assert np.nanmax(samples.angle_rad) == approx(math.radians(12), rel=0.02)
    assert samples.residual_rad == approx(samples.angle_rad - samples.fitted_rad, nan_ok=True)
    assert np.nanstd(samples.residual_rad) < 1e-3
    assert cycles.period_s == approx(float(result.period_s), rel=2e-3)
    assert pickle.loads(pickle.dumps(result)).cycles.time_s.tolist() == cycles.time_s.tolist()


def test_trials_may_be_a_list_and_the_modes_come_back():
    result = pendweb.double([COLUMNS["double"]] * 2)
    assert (result.trials, len(result.samples)) == (2, 2)
    assert list(map(float, result.mode_periods_s)) == approx(true_mode_periods_s(), rel=5e-3)


@pytest.mark.parametrize("command", COLUMNS)
def test_a_function_gives_its_commands_json_saves_its_files_and_draws_itself(command, tmp_path, capsys):
    (path := tmp_path / "in.csv").write_bytes(table_of(list(COLUMNS[command].items())))
    assert main([command, str(path), "--json", "--csv", str(tmp_path / "terminal.csv")]) == 0
    result = getattr(pendweb, command)(path, csv=tmp_path / "python.csv", report=tmp_path / "report.html")
    assert json.loads(json.dumps(dataclasses.asdict(result))) == json.loads(capsys.readouterr().out)
    assert (tmp_path / "python.csv").read_bytes() == (tmp_path / "terminal.csv").read_bytes()
    assert ("<svg" in result._repr_html_(), "<svg" in (tmp_path / "report.html").read_text("utf-8")) == (True, True)
    assert type(getattr(pendweb, command)(COLUMNS[command])) is type(result)


@pytest.mark.parametrize("command", COLUMNS)
def test_a_function_has_every_option_of_its_command_and_documents_every_argument(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = {flag.replace("-", "_") for flag in re.findall(r"^  (?:-h, )?--([a-z-]+)", capsys.readouterr().out, re.M)}
    function = getattr(pendweb, command)
    arguments = inspect.signature(function).parameters
    named = [
        option
        for option in options - ONLY_PRINTED - FOR_SEVERAL_FILES
        if ARGUMENTS.get(option, option) not in arguments
    ]
    assert [option for option in named if not any(name.startswith(option) for name in arguments)] == []
    documented = {
        name for names in re.findall(r"^    ([\w, ]+) :", function.__doc__, re.M) for name in names.split(", ")
    }
    assert documented == set(arguments)


@pytest.mark.parametrize(
    ("audience", "hint"),
    [("python", "(rate_hz=)"), ("terminal", "(--rate)"), ("page", "(“Rate, if there are no times”)")],
)
def test_a_message_names_the_setting_as_its_reader_knows_it(audience, hint):
    with speaking_to(audience):
        assert hint in explain(Refusal("table-no-time", name="a.csv"))


@pytest.mark.parametrize(
    ("columns", "arguments", "code", "named"),
    [
        ({"angle_deg": np.cos(np.arange(99))}, {}, "table-no-time", "rate_hz="),
        ({"t_s": [1, 2], "x": [1]}, {}, "table-uneven-columns", "same length"),
        (SWING, {"length_m": -1}, "setup-out-of-range", "length_m"),
        (SWING, {"unit": "grad"}, "unknown-choice", "deg, rad"),
        (SWING, {"column": "z"}, "table-no-such-column", "x_px"),
    ],
)
def test_a_wrong_call_says_what_to_change(columns, arguments, code, named):
    with pytest.raises(pendweb.PendwebError) as raised:
        pendweb.measure(columns, **arguments)
    assert (raised.value.code, named in raised.value.message, "--" in raised.value.message) == (code, True, False)


def test_an_input_is_never_overwritten(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(data := table_of(list(SWING.items())))
    with pytest.raises(pendweb.PendwebError, match="overwritten"):
        pendweb.measure(path, csv=path)
    assert path.read_bytes() == data


def test_durations_and_words_may_stand_among_the_columns():
    columns = SWING | {"t_s": (TRACK.time_s * 1e6).astype("timedelta64[us]"), "who": ["Ana"] * len(TRACK.time_s)}
    assert float(pendweb.measure(columns).period_s) == approx(float(pendweb.measure(SWING).period_s), rel=1e-6)


def test_a_quantity_is_a_float_and_prints_rounded_to_its_uncertainty():
    g = pendweb.Quantity(9.80665, 0.0197)
    assert (float(g), str(g), f"{g:.1f}", str(pendweb.Quantity(2, 0))) == (9.80665, "9.807 ± 0.020", "9.8 ± 0.0", "2")


def test_measuring_columns_loads_no_panel_and_no_video_library():
    script = "import sys, pendweb; pendweb.measure({'t_s': range(96), 'angle_deg': [7, 5, 0, -5, -7, -5, 0, 5] * 12})"
    script += "; print([name for name in sys.modules if name.startswith(('pendweb.lab', 'cv2', 'av.'))])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).strip() == "[]"


def test_the_example_notebook_runs_and_finds_its_own_g():
    cells = json.loads((ROOT / "docs" / "example.ipynb").read_text(encoding="utf-8"))["cells"]
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), names := {})
    for g in (names["result"].g_m_s2, names["law"].g_m_s2):
        assert g.value == approx(9.81, abs=2 * g.uncertainty)
