import csv
import json
import math
import os
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.api import files, runs
from pendweb.cli.main import main
from pendweb.cli.site.vendor import SITE
from pendweb.synthetic import Release
from tests.tracks import G_M_S2, film_of, tracked

FILM = film_of()


def write_table(path, film):
    track = tracked(film)
    np.savetxt(
        path, np.column_stack([track.time_s, track.x_px, track.y_px]), delimiter=",", header="t,x,y", comments=""
    )
    return path


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "swing.csv", FILM)


@pytest.fixture
def call(capsys):
    def call(*arguments):
        try:
            status = main(["measure", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


def test_json_holds_the_truth_and_is_what_python_returns(call, table):
    status, out, _ = call(table, "--length", 0.5, "--json")
    result, truth = json.loads(out), FILM.truth()
    assert status == 0
    assert result["period_s"]["value"] == approx(truth.period_s, rel=2e-5)
    assert result["amplitude_deg"]["value"] == approx(12, rel=0.01)
    assert result["damping_per_s"]["value"] == approx(0.02, rel=0.01)
    assert result["g_m_s2"]["value"] == approx(G_M_S2, rel=1e-4)
    assert result["g_m_s2"]["uncertainty"] == approx(G_M_S2 * 0.001 / 0.5, rel=0.01)
    assert (result["frames"], result["tracked"], result["warnings"]) == (900, 900, [])
    assert json.loads(json.dumps(asdict(pendweb.measure(table, length_m=0.5)))) == result


def test_a_video_is_known_by_its_content_and_gives_its_angles_and_report(call, tmp_path, monkeypatch):
    film = film_of(duration_s=8)
    monkeypatch.setattr(runs, "_tracked", lambda *_: (tracked(film), ()))
    (video := tmp_path / "film.txt").write_bytes((SITE / "trial-films" / "vp9.mp4").read_bytes())
    status, out, _ = call(video, "--json", "--csv", tmp_path / "out.csv", "--report", tmp_path / "out.html")
    assert status == 0
    assert json.loads(out)["g_m_s2"] is None
    assert json.loads(out)["period_s"]["value"] == approx(film.truth().period_s, rel=3e-4)
    angles = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    assert angles.dtype.names == ("t_s", "angle_deg", "x_px", "y_px")
    assert angles["angle_deg"][0] == approx(json.loads(out)["amplitude_deg"]["value"], abs=0.3)
    assert angles["x_px"][0] == approx(film.true_track().x_px[0], abs=1)
    assert "Period against amplitude" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_people_are_told_the_assumed_millimetre_and_how_the_table_was_read(call, table):
    _, out, _ = call(table, "--length", "0,5", "--latitude", "-10,88", "--details")
    for words in ("good to 1 mm", "Read 900 rows", "9.782", "Gaussian", "Viscous friction fits"):
        assert words in out


def test_options_win_over_the_set_up_file(table, tmp_path):
    (tmp_path / "rod.toml").write_text('shape = "rod"\nlength_m = 2\nlength_uncertainty_m = 0.003\n')
    result = pendweb.measure(table, length_m=0.75, setup=tmp_path / "rod.toml")
    assert result.g_m_s2.value == approx(G_M_S2, rel=1e-4)
    assert result.g_m_s2.relative_uncertainty == approx(0.004, rel=0.01)


def test_start_and_end_count_in_the_file_and_results_in_life(tmp_path):
    slow = write_table(tmp_path / "slow.csv", film_of(duration_s=60, slowed=4))
    result = pendweb.measure(slow, 0.5, slowed=4, start_s=20)
    assert (result.start_s, result.end_s) == approx((5, 15), abs=0.05)
    assert result.g_m_s2.value == approx(G_M_S2, rel=3e-4)


def test_the_options_printed_for_another_free_swing_measure_it(call, tmp_path):
    releases = (Release(0, math.radians(10), catch_s=20), Release(25, math.radians(30)))
    twice = write_table(tmp_path / "twice.csv", film_of(duration_s=35, releases=releases))
    [line] = [line for line in call(twice)[1].splitlines() if line.startswith("Another free swing:")]
    result = json.loads(call(twice, "--json", *line.split()[3:])[1])
    assert result["amplitude_deg"]["value"] == approx(30, rel=0.03)


def test_one_bad_file_does_not_stop_the_rest(call, table, tmp_path):
    (empty := tmp_path / "empty.mp4").touch()
    files = empty, tmp_path / "missing.csv", table
    status, out, _ = call(*files, "--json", "--csv", tmp_path / "class.csv")
    assert status == 0
    assert [entry.get("error", {}).get("code") for entry in json.loads(out)] == ["video-empty", "file-unreadable", None]
    rows = list(csv.DictReader((tmp_path / "class.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [bool(row["remarks"]) for row in rows] == [True, True, False]
    assert float(rows[2]["period_s"]) == approx(FILM.truth().period_s, rel=2e-5)
    assert [line.split()[0] for line in call(*files)[1].splitlines()[1:4]] == list(map(str, files))
    assert call(*files[:2])[0] == 1


@pytest.mark.parametrize("content", [b"", b"\0\1\2" * 100, b"t,x,y\n" + b"".join(b"%d,1,2\n" % t for t in range(99))])
def test_nothing_to_measure_is_one_message_and_status_1(call, tmp_path, content):
    (path := tmp_path / "bad.csv").write_bytes(content)
    status, out, error = call(path, "--json")
    assert (status, out, len(error.splitlines())) == (1, "", 1)
    with pytest.raises(pendweb.PendwebError):
        pendweb.measure(path)


@pytest.mark.parametrize(
    "options",
    [
        *("--length 0", "--length nan", "--length=", "--latitude 91", "--slowed -2"),
        *("--rate 1e300", "--point 3", "--start 5 --end 4"),
    ],
)
def test_a_wrong_call_is_status_2(call, table, options):
    status, _, error = call(table, *options.split())
    assert status == 2
    assert options.split()[0].rstrip("=") in error.splitlines()[-1]


def test_the_input_is_never_overwritten_under_any_name(call, table, tmp_path):
    before = table.read_bytes()
    (link := tmp_path / "link.csv").hardlink_to(table)
    for output in (table, link, tmp_path / ".." / tmp_path.name / table.name):
        assert call(table, "--csv", output)[0] == 2
    assert table.read_bytes() == before


def test_an_output_that_cannot_be_saved_is_a_wrong_call(call, table, tmp_path):
    for output in (tmp_path, tmp_path / "missing" / "out.html"):
        status, _, error = call(table, "--report", output)
        assert status == 2
        assert f"cannot save to {output}" in error


def test_what_cannot_be_opened_is_named_with_the_cause(call, table, tmp_path):
    missing = tmp_path / "missing"
    for *before, culprit in ([tmp_path], [missing], [table, "--setup", missing]):
        status, out, error = call(*before, culprit)
        assert (status, out, error.count("\n")) == (1, "", 1)
        assert str(culprit) in error


def test_a_part_beyond_the_table_is_refused_with_the_tables_times(call, table):
    status, _, error = call(table, "--start", 100)
    assert status == 1
    assert "from 0 to 29.9667 s" in error


def test_a_fault_of_ours_is_one_message_and_spares_the_other_files(call, table, tmp_path, monkeypatch):
    read = files.read_sheet
    monkeypatch.setattr(files, "read_sheet", lambda name, data, *how: read(name, data, *how) if data else 1 / 0)
    (cursed := tmp_path / "cursed.csv").touch()
    status, _, error = call(cursed)
    assert (status, error.count("\n")) == (1, 1)
    assert ["period_s" in entry for entry in json.loads(call(cursed, table, "--json")[1])] == [False, True]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_table_comes_through_a_pipe_and_greek_goes_out_through_a_windows_code_page(table):
    command = [sys.executable, "-m", "pendweb", "measure", "/dev/stdin", "--length", "0.5"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    out = subprocess.check_output(command, input=table.read_bytes(), env=environment).decode()
    assert "Read 900 rows" in out
    assert "4π²L/T²" in out


def test_a_reader_that_hangs_up_gets_no_traceback(table):
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "pendweb", "measure", table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments", [{"length_m": -1}, {"latitude_deg": 100}, {"rate_hz": 0}, {"start_s": math.nan}, {"point_px": (5, -1)}]
)
def test_python_names_an_impossible_argument(table, arguments):
    with pytest.raises(pendweb.PendwebError, match=next(iter(arguments))):
        pendweb.measure(table, **arguments)
