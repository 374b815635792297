import csv
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.cli.main import main
from pendweb.lab.measure.camera_source import CameraOn
from tests.lab.measure import rig as rigs
from tests.lab.measure.rig import BLANKS, FILM, SIZE_PX, Rig, swing_table
from tests.tracks import G_M_S2, tracked

LENGTHS_CM = 25, 40, 55, 70, 85


def period_s(length_cm):
    return math.tau * math.sqrt(length_cm / 100 / G_M_S2)


def film_a_length(monkeypatch, length_cm):
    pendulum = replace(FILM.pendulum, small_angle_period_s=period_s(length_cm))
    monkeypatch.setattr(rigs, "TRACK", tracked(replace(FILM, pendulum=pendulum)))


def test_five_lengths_by_camera_take_three_taps_each_and_one_more_saves_t_squared_against_l(monkeypatch):
    rigs.use_known_tracker(monkeypatch)
    rig, taps = Rig(), ["camera-on"]

    def tap(control):
        assert rig[control].enabled
        taps.append(control)
        return rig.press(control)

    for count, length_cm in enumerate(LENGTHS_CM):
        if count:
            assert len(tap("next-run").commands("camera.on")) == count
            assert (rig["length"].text, rig["edit-next"].pressed) == ("", True)
            assert [len(it.x) for it in rig["series-graph"].curves if it.style == "points"] == [count]
        film_a_length(monkeypatch, length_cm)
        rig.send(CameraOn(SIZE_PX, "capture")).type("length", str(length_cm))
        tap("start").feed(BLANKS)
        tap("stop")
    assert len(taps) == 3 * len(LENGTHS_CM)
    report = rig.saved("series-report").data.decode()
    assert rig.tab.routes == []
    assert [entry.run.setup.length_m for entry in rig.entries()] == approx(np.array(LENGTHS_CM) / 100)
    assert "²" in rig["series-graph"].y_label
    assert f">{rig['series-graph'].y_label}<" in report
    assert float(re.search(r"Quote g = ([\d.]+)", report)[1]) == approx(G_M_S2, abs=0.01)


def test_next_length_waits_for_this_runs_length_and_never_lends_it_to_the_next():
    rig = Rig().open(swing_table(2.0))
    assert not rig["next-run"].enabled
    rig.type("length", "99").press("next-run")
    assert "next length" in rig["status"].text
    rig.press("edit-this").type("length", "99.4").open(swing_table(1.5))
    assert [entry.run.setup.length_m for entry in rig.entries()] == [approx(0.994), None]


def test_next_length_keeps_one_that_was_already_typed_for_the_next_run():
    rig = Rig().open(swing_table()).type("length", "99").press("edit-next").type("length", "60").press("next-run")
    assert rig["length"].text == "60"


def test_each_row_of_a_batch_takes_its_own_length_and_the_graph_follows():
    lengths_cm = LENGTHS_CM[:3]
    rig = Rig().open(*(swing_table(period_s(length), name=f"{length}.csv") for length in lengths_cm))
    run_ids = list(rig["batch-values"].views)
    for run_id, length_cm in zip(run_ids, lengths_cm, strict=True):
        rig.type("batch-value", str(length_cm), row=run_id)
    rows = list(csv.DictReader(rig.saved("batch-download").data.decode("utf-8-sig").splitlines()))
    assert [float(row["g_m_s2"]) for row in rows] == approx([G_M_S2] * 3, rel=2e-3)
    assert [float(row["length_m"]) for row in rows] == approx([0.25, 0.4, 0.55])
    assert (rig["length"].text, "series-graph" in rig) == ("", True)

    rig.press("download").type("batch-value", "long", row=run_ids[0])
    assert rig["batch-values"].views[run_ids[0]]["batch-value"].error
    assert rig.entries()[0].run.setup.length_m is None
    assert rig.press("undo").entries()[0].run.setup.length_m == approx(0.25)


def test_the_headline_has_a_school_labs_digits_and_the_rest_are_a_tap_away():
    rig = Rig().open(swing_table(period_s=1.41923))
    assert rig["period"].text == "1.419 s\n± 0.001 or less"
    assert rig["period"].value == approx(1.41923, abs=2e-5)
    assert rig.press("all-digits")["period"].text.startswith("1.4192")


def test_the_terminal_takes_a_length_for_each_file(tmp_path, capsys):
    paths = [tmp_path / f"{length_cm}.csv" for length_cm in (25, 85)]
    for path in paths:
        path.write_bytes(swing_table(period_s(int(path.stem)))[1])
    assert main(["measure", *map(str, paths), "--json", "--lengths", "0.25", "0.85"]) == 0
    assert [row["g_m_s2"]["value"] for row in json.loads(capsys.readouterr().out)] == approx([G_M_S2] * 2, rel=2e-3)
    with pytest.raises(SystemExit):
        main(["measure", *map(str, paths), "--lengths", "0.25"])
