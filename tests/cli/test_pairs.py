import json

import numpy as np
import pytest
from pytest import approx

from pendweb.cli.main import main
from tests.benchmarks import pairs as real
from tests.films import write_film
from tests.pair_scenes import BEATING, angles_table, double_film, measured, table_of, true_mode_periods_s
from tests.real_files import CLIPS, TABLES, needs_clips, needs_tables

SETUP = "[upper]\nmass_kg = 0.12\nlength_m = 0.3\n[lower]\nmass_kg = 0.1\nlength_m = 0.25\n"
PAIR = measured(duration_s=5)


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "double.csv").write_bytes(angles_table(PAIR))

    def call(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments and not status else out, err

    return call


def values(quantities):
    return [quantity["value"] for quantity in quantities]


def test_a_slowed_video_gives_its_fit_its_angles_and_a_report(call, tmp_path):
    film = double_film(timing={"duration_s": 8, "rate_hz": 20, "slowed": 2})
    video = write_film(film, tmp_path / "film.mp4")
    status, result, _ = call("double", video, "--slowed", 2, "--json", "--csv", "out.csv", "--report", "out.html")
    assert status == 0
    assert result["rms_deg"] < 0.5
    assert values(result["mode_periods_s"]) == approx(true_mode_periods_s(), rel=5e-3)
    angles = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    assert angles.dtype.names[:3] == ("t_s", "angle1_deg", "angle2_deg")
    assert angles["angle1_deg"] == approx(np.degrees(film.motion.angles_rad(angles["t_s"])[0]), abs=2)
    assert (tmp_path / "out.html").read_text(encoding="utf-8").count("<figure") == 6
    assert call("double", "out.csv", "--json")[1]["rms_deg"] == approx(result["rms_deg"], rel=0.01)


def test_the_horizon_is_that_of_the_set_ups_model_if_there_is_one(call, tmp_path):
    (tmp_path / "rig.toml").write_text(SETUP)
    fitted, own = (call("double", "double.csv", "--json", *more)[1] for more in ((), ("--setup", "rig.toml")))
    assert own["horizon_s"] == own["leaves_band_at_s"] < fitted["horizon_s"]
    assert own["rms_deg"] == fitted["rms_deg"] < own["models"]["setup"]["rms_deg"]
    assert "leaves the band of your model" in call("double", "double.csv", "--setup", "rig.toml")[1]


def test_the_csv_gains_the_models_the_band_and_the_trials_beside_the_measured_rows(call, tmp_path):
    (tmp_path / "rig.toml").write_text(SETUP)
    (tmp_path / "again.csv").write_bytes(angles_table(again := measured(duration_s=5, seed=1)))
    assert call("double", "double.csv", "again.csv", "--setup", "rig.toml", "--csv", "out.csv")[0] == 0
    table = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    assert table["angle2_deg"] == approx(np.degrees([*PAIR.angle2_rad, *again.angle2_rad]), abs=0.01)
    early = table[(table["since_release_s"] > 0.05) & (table["since_release_s"] < 0.5)]
    first, second = np.split(early, 2)
    assert early["fitted_lower_deg"] == approx(early["angle2_deg"], abs=1.5)
    assert first["mean_upper_deg"] == approx((first["angle1_deg"] + second["angle1_deg"]) / 2, abs=0.3)
    assert np.mean(early["spread_upper_deg"]) == approx(0.08, abs=0.05)
    assert np.all(early["band_low95_lower_deg"] < early["model_lower_deg"])
    assert np.all(early["model_lower_deg"] < early["band_high95_lower_deg"])
    assert call("double", "out.csv", "--json")[1]["trials"] == 2


def test_the_students_own_curve_is_judged_by_when_it_strays(call, tmp_path):
    call("double", "double.csv", "--csv", "out.csv")
    table = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    table = table[np.isfinite(table["fitted_upper_deg"])]
    time_s = table["since_release_s"]
    drifting = table["angle1_deg"] + 10 * (time_s / 2) ** 4
    columns = [("t_s", time_s), ("angle1_deg", drifting), ("angle2_deg", table["angle2_deg"])]
    (tmp_path / "mine.csv").write_bytes(table_of(columns))
    result = call("double", "double.csv", "--curve", "mine.csv", "--json", "--report", "out.html")[1]
    assert result["own_curve_strays_at_s"] == approx(2, abs=0.2)
    assert "“mine.csv” strays 10°" in (tmp_path / "out.html").read_text(encoding="utf-8")
    (tmp_path / "late.csv").write_bytes(table_of([("t_s", time_s + 9), *columns[1:]]))
    assert "must begin at the release" in call("double", "double.csv", "--curve", "late.csv")[2]


def test_coupled_pendulums_give_their_modes_longest_first(call, tmp_path):
    (tmp_path / "beat.csv").write_bytes(angles_table(measured(BEATING, duration_s=20)))
    _, result, _ = call("coupled", "beat.csv", "--json")
    assert values(result["mode_periods_s"]) == approx([1.4, 1.16], rel=1e-3)
    assert result["warnings"] == []
    assert "Beat period  6.76" in call("coupled", "beat.csv")[1]


@pytest.mark.parametrize("command", ["double", "coupled"])
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (table_of([("t", PAIR.time_s), ("angle", PAIR.angle1_rad)]), "simple pendulum"),
        (table_of([("t", PAIR.time_s), ("angle1", 0 * PAIR.time_s), ("angle2", 0 * PAIR.time_s)]), "Nothing swings"),
    ],
    ids=["empty", "one pendulum", "at rest"],
)
def test_a_file_with_nothing_to_measure_gets_one_message(call, tmp_path, command, data, words):
    (tmp_path / "bad.csv").write_bytes(data)
    status, out, err = call(command, "bad.csv")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err


@pytest.mark.parametrize("wrong", [("--slowed", "0"), ("--point", "5,5"), ("--csv", "double.csv"), ("--rate", "-4")])
def test_a_wrong_call_exits_with_2(call, wrong):
    assert call("double", "double.csv", *wrong)[0] == 2


@needs_tables
def test_half_of_the_encoders_pieces_predict_the_other_half_as_well_as_the_published_rig():
    figures = real.encoders()
    assert figures["ours_deg"] <= figures["published_deg"]
    assert figures["mode_periods_s"] == approx([1.1003, 0.4968], rel=5e-3)


@needs_tables
def test_real_marker_tables_are_read_and_fitted(call):
    assert call("double", TABLES / "double-ibm.csv", "--rate", 400, "--json")[1]["rms_deg"] < 1
    length = call("double", TABLES / "double-tracker.csv", "--json")[1]["parameters"]["upper_length_m"]
    assert length["value"] == approx(0.0917, rel=0.03)


@needs_tables
@pytest.mark.parametrize(
    ("name", "periods_s", "beat_s"),
    [("in-phase", [1.612], None), ("opposed", [1.470], None), ("beat", [1.612, 1.471], 16.8)],
)
def test_real_coupled_tables_give_their_listed_values(call, name, periods_s, beat_s):
    _, result, _ = call("coupled", TABLES / f"coupled-{name}.txt", "--json")
    assert values(result["mode_periods_s"]) == approx(periods_s, rel=5e-3)
    assert (result["beat_period_s"] and result["beat_period_s"]["value"]) == (beat_s and approx(beat_s, rel=0.02))


@needs_clips
def test_real_coupled_pendulums_on_film_give_their_listed_period(call):
    assert values(call("coupled", CLIPS / "pair.mov", "--json")[1]["mode_periods_s"]) == approx([1.135], rel=0.03)


@needs_clips
def test_a_real_double_pendulum_is_tracked_as_its_authors_tracked_it():
    figures = real.clip(end_s=13)
    assert figures["found"] > 0.95
    assert max(figures["median_deg"]) < 1.5
