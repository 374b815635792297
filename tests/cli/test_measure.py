import csv
import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.cli.main import main
from pendweb.synthetic import Release
from tests.films import write_film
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


def test_a_video_is_known_by_its_content_and_gives_its_angles_and_report(call, tmp_path):
    film = film_of(duration_s=8)
    video = write_film(film, tmp_path / "film.mp4").rename(tmp_path / "film.txt")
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
    _, out, _ = call(table, "--length", "0,5", "--latitude", -10.88, "--details")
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
    ["--length 0", "--length nan", "--length=", "--latitude 91", "--slowed -2", "--point 3", "--start 5 --end 4"],
)
def test_a_wrong_call_is_status_2(call, table, options):
    status, _, error = call(table, *options.split())
    assert status == 2
    assert options.split()[0].rstrip("=") in error.splitlines()[-1]


def test_the_input_is_never_overwritten(call, table):
    before = table.read_bytes()
    assert call(table, "--csv", table)[0] == 2
    assert table.read_bytes() == before


@pytest.mark.parametrize("arguments", [{"length_m": -1}, {"latitude_deg": 100}, {"rate_hz": 0}, {"start_s": math.nan}])
def test_python_names_an_impossible_argument(table, arguments):
    with pytest.raises(pendweb.PendwebError, match=next(iter(arguments))):
        pendweb.measure(table, **arguments)
