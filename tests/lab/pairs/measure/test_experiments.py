from dataclasses import replace

from pytest import approx

from pendweb.lab.events import Download
from pendweb.synthetic import FrameTiming
from pendweb.synthetic.pairs import sample_coupled_film
from pendweb.vision import frames as vision_frames
from tests.lab.measure.rig import Rig
from tests.pair_scenes import BARS, BEATING, SIZE_PX, angles_table, double_film, measured, table_of

PAIR = measured(duration_s=4)


def opened(rig, *tables):
    files = [(f"trial{number}.csv", table) for number, table in enumerate(tables)]
    rig.offer(*files)
    for name, data in files:
        rig.send("file-read", name, data=data).settle()
    return rig


def bench(kind):
    return Rig().send("kind", kind)


def test_the_double_sample_shows_its_truth_and_a_band_and_leaves_the_users_form_alone():
    rig = bench("double").send("rig-upper-length", "42").send("sample")
    while not rig.saved_runs()[1:]:  # a few seconds of it will do
        rig.now_s += 0.1
        rig.send("tick")
    rig.send("stop").settle()
    assert rig["status"].state == "done"
    assert "warnings" not in rig
    for _, true, found in rig["truth"].rows:
        assert float(found.split()[0]) == approx(float(true.split()[0]), rel=5e-3)
    assert [curve.style for curve in rig["upper-plot"].curves].count("band") == 2
    opened(rig, angles_table(PAIR)).send("has-rig", "on")
    assert rig["rig-upper-length"].text == "42"


def test_the_coupled_sample_measures_its_true_values():
    rig = bench("coupled").send("sample").settle()
    assert (rig["slow-mode"].value, rig["fast-mode"].value) == approx(sample_coupled_film().motion.mode_periods_s, 1e-4)
    assert len(rig["truth"].rows) == 4


def test_files_picked_together_are_trials_and_the_notebook_brings_them_back_with_the_model():
    tables = [angles_table(measured(replace(BARS, start_rad=(1.8 + miss, 2.2)), 4)) for miss in (0, 0.02)]
    rig = opened(bench("double").send("has-rig", "on").send("rig-upper-length", "30"), *tables)
    assert "2 trials are aligned" in rig["against-meaning"].text
    assert "Standard deviation" in [curve.label for curve in rig["lower-plot"].curves]
    again = Rig().send("open-run", payload=rig.saved_runs()[-1]).settle()
    assert (again["horizon"], again["rig-upper-length"]) == (rig["horizon"], rig["rig-upper-length"])
    assert again.saved_runs() == []


def test_a_new_file_replaces_the_trials_unless_it_is_to_be_added():
    rig = opened(opened(bench("double"), angles_table(PAIR)), angles_table(PAIR))
    assert "free-swing" not in rig
    assert len(opened(rig.send("add-trials", "on"), angles_table(PAIR))["free-swing"].options) == 2


def test_an_impossible_model_is_explained_and_the_fit_stays():
    rig = opened(bench("double"), angles_table(PAIR)).send("has-rig", "on")
    rig.send("rig-upper-mass-uncertainty", "90").settle()
    assert "at most 20 %" in rig["rig-trouble"].text
    assert rig["status"].state == "done"
    assert rig.send("rig-shape", "custom").send("rig-lower-centre", "90")["rig-lower-centre"].error


def test_a_table_without_times_asks_for_its_rate():
    rig = opened(bench("double"), table_of([("angle1 (rad)", PAIR.angle1_rad), ("angle2 (rad)", PAIR.angle2_rad)]))
    assert (rig["status"].state, rig["table-import"].state) == ("failed", "asking")
    assert rig.send("table-rate", "60").settle()["status"].state == "done"


def test_slow_motion_and_a_dragged_stretch_are_measured_anew():
    rig = opened(bench("coupled"), angles_table(measured(BEATING, duration_s=30)))
    assert rig.send("pair-slowed", "2").settle()["slow-mode"].value == approx(0.7, rel=1e-3)
    assert rig.send("angle-plot", numbers=(12, 4)).settle()["angle-plot"].selection == approx((4, 12), abs=0.2)
    assert rig.saved_runs()[-1].details.span_s == (8, 24)


def test_angles_that_give_no_result_are_still_shown_and_saved():
    rig = opened(bench("coupled"), angles_table(PAIR)).send("download")
    assert rig["status"].state == "failed"
    assert "angle-plot" in rig
    (download,) = (effect for effect in rig.effects if isinstance(effect, Download))
    assert download.data.count(b"\n") == 1 + len(PAIR.time_s)


def test_a_videos_start_is_played_again_for_the_frames_that_were_forgotten(monkeypatch):
    monkeypatch.setattr(vision_frames, "REMEMBERED_PIXELS", 20 * 320 * 240)
    frames = list(replace(double_film(), timing=FrameTiming(4.5)).frames())
    rig = bench("double").offer(("chaos.mp4", b"\0\0\0\x18ftypmp42")).send("video-opened", numbers=(*SIZE_PX, 4.5))
    rig.send("video-started").feed(frames).send("video-ended", "whole")
    assert len(rig.commands("film.play")) == 2
    rig.send("video-started").feed(frames).settle()
    assert "from 103° and 126°" in rig["against-meaning"].text
