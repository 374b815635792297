import csv
import json
import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import odeint

import pendweb
from pendweb.cli.main import main
from tests.solvers.problems import scipy_swing

RK4_TEXT = "0\n1/2 1/2\n1/2 0 1/2\n1 0 0 1\n1/6 1/3 1/3 1/6\n"


@pytest.fixture
def simulated(capsys):
    def run(call, *more):
        assert main(["simulate", "--json", *call.split(), *map(str, more)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_default_settings_stay_within_a_millionth_of_a_pixel_for_ten_minutes():
    result = pendweb.simulate(duration_s=600)
    truth, _ = scipy_swing(result.samples.time_s * math.sqrt(9.81), math.radians(10))
    error_rad = np.abs(result.samples.angle_rad - truth).max()
    assert error_rad < 3e-9
    assert math.radians(result.max_error_deg) == approx(error_rad, rel=0.01)
    assert result.warnings == ()


def test_the_json_of_euler_on_the_linear_model_is_what_algebra_gives(simulated):
    result = simulated("--method euler --model linear --length 2 --gravity 8 --angle 5 --duration 3 --dt 0.01")
    angles = 5 * ((1 + 0.02j) ** np.arange(301)).real
    assert result == {
        "method": "euler",
        "angle_deg": approx(angles[-1]),
        "max_error_deg": approx(np.abs(angles - 5 * np.cos(0.02 * np.arange(301))).max()),
        "energy_drift": approx((1 + 0.02**2) ** 300 - 1),
        "steps": 300,
        "rejected_steps": 0,
        "evaluations": 300,
        "truth": "exact",
        "warnings": [],
    }


def test_the_csv_holds_every_step_with_the_energies_of_one_kilogram(simulated, tmp_path):
    simulated("--method rk4 --dt 0.01 --angle 60 --length 2 --duration 1 --csv", tmp_path / "run.csv")
    header, *rows = csv.reader((tmp_path / "run.csv").read_text().splitlines())
    time_s, angle_deg, velocity_deg_s, kinetic_j, potential_j, total_j = np.array(rows, dtype=float).T
    assert header == ["t_s", "angle_deg", "velocity_deg_s", "kinetic_j", "potential_j", "total_j"]
    assert time_s == approx(np.linspace(0, 1, 101))
    assert np.radians(angle_deg) == approx(scipy_swing(time_s * math.sqrt(9.81 / 2), math.pi / 3)[0], abs=1e-7)
    assert kinetic_j == approx((2 * np.radians(velocity_deg_s)) ** 2 / 2)
    assert total_j == approx(kinetic_j + potential_j)
    assert total_j == approx(9.81 * 2 * (1 - 1 / 2))


@pytest.mark.parametrize("method", ["euler", "odeint"])
def test_steps_that_are_handed_on_are_not_kept_and_give_the_same_result(method):
    stretches = []
    whole, light = (pendweb.simulate(method, dt_s=5e-4, on_steps=taker) for taker in (None, stretches.append))
    assert light.as_json() == whole.as_json()
    assert light.samples.time_s.tolist() == [0, 10]
    assert len(stretches) > 1
    assert np.concatenate([stretch.angle_rad for stretch in stretches]).tolist() == whole.samples.angle_rad.tolist()


def test_a_run_stops_where_it_blows_up_and_its_csv_holds_the_steps_until_then(tmp_path):
    call = "simulate --method euler --model linear --gravity 1 --dt 0.03 --duration 2000 --csv"
    assert main([*call.split(), str(tmp_path / "run.csv")]) == 1
    time_s = np.loadtxt(tmp_path / "run.csv", delimiter=",", skiprows=1)[:, 0]
    assert np.diff(time_s) == approx(0.03)
    # Each step widens the swing by √(1 + dt²), until the bob is ten times faster than after a fall from the top.
    assert time_s[-1] == approx(0.03 * math.log(20 / math.radians(10)) / math.log(math.hypot(1, 0.03)), abs=math.pi)


def test_odeint_is_scipys_own(simulated):
    times = np.linspace(0, 5, 501)
    states, report = odeint(lambda y, _: (y[1], -9.81 * math.sin(y[0])), (math.radians(40), 0), times, full_output=True)
    result = simulated("--method odeint --angle 40 --duration 5 --dt 0.01")
    assert result["angle_deg"] == approx(math.degrees(states[-1, 0]), abs=1e-10)
    assert (result["steps"], result["evaluations"]) == (report["nst"][-1], report["nfe"][-1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_tableau_in_a_file_gives_the_numbers_of_the_built_in_method(simulated, tmp_path, encoding):
    (tmp_path / "rk4.txt").write_text(RK4_TEXT.replace("1/2", "½"), encoding, newline="\r\n")
    own = simulated("--dt 0.1 --tableau", tmp_path / "rk4.txt")
    assert own == simulated("--dt 0.1 --method RK4") | {"method": "custom"}


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"dt_s": 0.1}, "min-dt-overrides"),
        ({"max_dt_s": 0.01, "epsilon": 1e-3}, "max-dt-overrides"),
        ({"method": "rk4", "dt_s": 0.1, "epsilon": 1e-9}, "step-is-fixed"),
        ({"method": "euler", "dt_s": 0.05}, "swing-lost"),
        ({"method": "odeint", "epsilon": 0.01, "angle_deg": 179, "duration_s": 30}, "swing-lost"),
        ({"method": "odeint", "max_dt_s": 0.001}, "odeint-own-steps"),
        ({"tableau": RK4_TEXT.replace("1/6", "0.1667").replace("1/3", "0.3333"), "dt_s": 0.1}, "tableau-rounded"),
        ({"tableau": "0\n1/3 1/2\n0 1", "dt_s": 0.1}, "tableau-unbalanced"),
        ({"friction": pendweb.Friction(damping_per_s=0.1), "epsilon": 1e-14, "duration_s": 1}, "reference-no-better"),
    ],
)
def test_a_doubtful_run_carries_its_warning(settings, code):
    assert [warning.code for warning in pendweb.simulate(**settings).warnings] == [code]


def test_a_pushed_and_driven_pendulum_is_the_same_in_the_terminal_and_in_python(simulated):
    run = pendweb.simulate(angle_deg=0, velocity_deg_s=-40, drive_rad_s2=2, drive_frequency_hz=0.3, duration_s=1)
    assert simulated("--angle 0 --velocity -40 --drive 2 --drive-frequency 0.3 --duration 1") == run.as_json()
    assert run.truth == "reference"
    assert simulated("--angle 0 --drive 2 --drive-frequency 0.3 --duration 1")["energy_drift"] is None


def test_a_warning_names_a_setting_as_its_reader_types_it(simulated):
    assert "(max_dt_s=)" in pendweb.simulate(max_dt_s=0.01, epsilon=1e-3).warnings[0].message
    assert "(--max-dt)" in simulated("--max-dt 0.01 --epsilon 1e-3")["warnings"][0]["message"]


def test_people_get_a_summary_that_names_the_truth(capsys):
    assert main(["simulate", "--method", "rk4", "--dt", "0.1", "--damping", "0.1"]) == 0
    output = capsys.readouterr().out
    assert all(words in output for words in ("Classical RK4", "Angle at 10 s", "from a much tighter run"))


@pytest.mark.parametrize(
    "call",
    [
        *("--dt 0", "--dt -1", "--length abc", "--gravity nan", "--angle 180", "--angle 0", "--duration inf"),
        *("--method magic", "--method rk4 --tableau x", "--dt 0.2 --max-dt 0.1", "--epsilon 0"),
        *("--method euler --dt 1e-7", "--method odeint --dt 1e-7", "--duration 1e8"),
        *("--drive 1", "--drive-frequency 1", "--drive 1 --drive-frequency 0", "--velocity 1e9"),
        *("--csv nowhere/run.csv", "--tableau x --csv x", "--method odeint --epsilon 1e-15"),
    ],
)
def test_a_wrong_call_exits_with_2(call, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["simulate", *call.split()])
    assert stop.value.code == 2
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("--method euler --model linear --dt 1 --duration 1000", "blew up"),
        ("--tableau missing.txt", "No such file"),
        ("--tableau implicit.txt", "implicit"),
        ("--tableau workbook.xlsx", "not plain text"),
    ],
)
def test_a_failure_exits_with_1_and_one_line(call, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "implicit.txt").write_text("1 | 1\n| 1")
    (tmp_path / "workbook.xlsx").write_bytes(b"PK\3\4" + bytes(range(100)))
    assert main(["simulate", "--json", *call.split()]) == 1
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert words in output.err


@pytest.mark.parametrize("settings", [{"length_m": 0}, {"dt_s": math.nan}, {"method": "rk5"}, {"model": "cubic"}])
def test_a_script_is_told_which_setting_is_impossible(settings):
    with pytest.raises(pendweb.PendwebError, match=str(*settings.values())):
        pendweb.simulate(**settings)
