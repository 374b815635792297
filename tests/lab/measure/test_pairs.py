"""Double and coupled pendulums in the Measure panel."""

import gc
from dataclasses import replace

from pytest import approx

from pendweb.formats.figures import Plot
from pendweb.lab.events import Edited, Pressed, SpanChosen
from pendweb.lab.measure.files import VideoEnded, VideoOpened, VideoStarted
from pendweb.synthetic import FrameTiming
from pendweb.synthetic.pairs import sample_coupled_film
from pendweb.vision import frames as vision_frames
from pendweb.vision.pairs import CoupledTracker
from tests.lab.measure.rig import BLANKS, MP4, Rig, says, swing_table
from tests.pair_scenes import BARS, BEATING, SIZE_PX, angles_table, double_film, measured, table_of

PAIR = measured(duration_s=3)
CHAOS = "chaos.csv", angles_table(PAIR)
BEAT = "beat.csv", angles_table(measured(BEATING, duration_s=30, rate_hz=20))


def bench(kind):
    return Rig().type("kind", kind)


def reopened(rig):
    again = Rig(rig.tab.device.reload(rig.tab))
    again.notebook.press("run-open", again.entries()[-1].id)
    return again


def test_the_double_sample_shows_its_truth_and_a_band_and_leaves_the_users_model_alone():
    rig = bench("double").type("rig-upper-length", "42").send(Pressed("sample"))
    while not rig.entries() or rig.entries()[0].layout.duration_s < 4:
        rig.tab.step()
    assert (rig.press("stop")["status"].state, "warnings" in rig) == ("done", False)
    for _, true, found in rig["truth"].rows:
        assert float(found.split()[0]) == approx(float(true.split()[0]), rel=5e-3)
    assert [curve.style for curve in rig.blocks("against")[1].curves].count("band") == 2
    assert rig.press("edit-next")["rig-upper-length"].text == "42"


def test_the_coupled_sample_measures_its_true_values():
    rig = bench("coupled").press("sample")
    assert (rig["slow-mode"].value, rig["fast-mode"].value) == approx(sample_coupled_film().motion.mode_periods_s, 1e-4)
    assert len(rig["truth"].rows) == 4


def test_files_picked_together_are_the_trials_of_one_run_and_a_third_is_a_run_of_its_own():
    tables = [
        (f"{miss}.csv", angles_table(measured(replace(BARS, start_rad=(1.8 + miss, 2.2)), 3))) for miss in (0, 0.02)
    ]
    rig = bench("double").open(*tables)
    start, *plots = rig.blocks("against")
    assert ("2 trials are aligned" in start.text, rig["status"].text[:6]) == (True, "2 of 2")
    assert "Standard deviation" in [curve.label for curve in plots[1].curves]
    assert "free-swing" not in rig.open(CHAOS)
    assert [(entry.name, len(entry.layout.trials)) for entry in rig.entries()] == [
        ("0.csv, 0.02.csv", 2),
        ("chaos.csv", 1),
    ]


def test_a_trial_is_added_only_when_asked_for_and_can_be_taken_back():
    rig = bench("double").open(CHAOS).tick("add-trials").open(CHAOS)
    assert (len(rig["free-swing"].options), len(rig.entries())) == (2, 1)
    assert "free-swing" not in rig.press("undo")


def test_a_typed_model_is_kept_while_it_is_not_compared_with():
    rig = bench("double").open(CHAOS).tick("has-rig").type("rig-upper-length", "30").tick("has-rig", False)
    again = reopened(rig)
    assert (again["has-rig"].checked, again["horizon"]) == (False, rig["horizon"])
    assert again.tick("has-rig")["rig-upper-length"].text == "30"
    assert sum(isinstance(block, Plot) for block in again.blocks("against")) == 4
    fresh = Rig(rig.tab.device.reload(again.tab)).type("kind", "double")
    assert (fresh["has-rig"].checked, fresh["rig-upper-length"].text) == (False, "30")


def test_an_impossible_model_is_explained_and_the_fit_stays():
    rig = bench("double").open(CHAOS).type("rig-upper-mass-uncertainty", "90").tick("has-rig")
    assert ("at most 20 %" in rig["setup-trouble"].text, rig["status"].state) == (True, "done")
    assert rig.type("rig-shape", "custom").type("rig-lower-centre", "90")["rig-lower-centre"].error


def test_a_table_without_times_asks_for_its_rate():
    rig = bench("double").open(
        ("a.csv", table_of([("angle1 (rad)", PAIR.angle1_rad), ("angle2 (rad)", PAIR.angle2_rad)]))
    )
    assert (says("table-no-time", rig["status"].text), rig["table-import"].state) == (True, "asking")
    assert rig.type("table-rate", "60")["status"].state == "done"


def test_slow_motion_and_a_dragged_stretch_are_measured_anew():
    rig = bench("coupled").open(BEAT)
    assert rig.type("slowed", "2")["slow-mode"].value == approx(0.7, rel=1e-3)
    assert rig.send(SpanChosen("angle-plot", 12, 4)).settle()["angle-plot"].selection == approx((4, 12), abs=0.2)
    assert rig.entries()[0].run.span_s == (8, 24)


def test_a_factor_for_the_next_file_leaves_the_stored_beat_alone():
    rig = bench("coupled").open(BEAT)
    before = rig.entries()
    assert rig.press("edit-next").type("slowed", "2").entries() == before
    assert rig.open(BEAT)["beat"].value == approx(before[0].findings.headline[0].value / 2, rel=1e-3)


def test_a_pairs_card_has_its_result_and_its_run_names_its_clock():
    rig = reopened(bench("coupled").open(BEAT))
    (card,) = rig.notebook["runs"].views.values()
    assert card["run-readouts"].views["beat"]["run-readout"].value == rig["beat"].value
    assert "the table's times: 20 frames a second" in rig["swing-notes"].texts[0]


def test_an_open_file_is_measured_as_the_kind_that_is_chosen():
    rig = Rig().open(BEAT).send(Edited("kind", "coupled")).settle()
    assert rig["beat"].value == approx(1 / (1 / 1.16 - 1 / 1.4), rel=1e-3)


def test_a_notebook_file_is_imported_whatever_the_kind():
    notebook = Rig().open(swing_table()).notebook.saved("export")
    rig = bench("coupled").open((notebook.file_name, notebook.data))
    assert (rig.tab.routes, [entry.name for entry in rig.entries()]) == (["notebook"], ["swing.csv"])


def test_angles_that_give_no_result_are_still_shown_and_saved():
    rig = bench("coupled").open(CHAOS)
    assert (rig["status"].state, "angle-plot" in rig) == ("failed", True)
    assert rig.saved("download").data.count(b"\n") == 1 + len(PAIR.time_s)


def test_failed_runs_keep_no_tracker_alive():
    def trackers():
        gc.collect()
        return sum(isinstance(each, CoupledTracker) for each in gc.get_objects())

    rig, before = bench("coupled"), trackers()
    for _ in range(3):
        assert says("coupled-not-found", rig.start_camera().feed(BLANKS[:20]).press("stop")["status"].text)
    assert trackers() == before


def test_a_videos_start_is_played_again_for_the_frames_that_were_forgotten(monkeypatch):
    monkeypatch.setattr(vision_frames, "REMEMBERED_PIXELS", 20 * 320 * 240)
    frames = list(replace(double_film(), timing=FrameTiming(4.5)).frames())
    rig = bench("double").offer(("chaos.mp4", MP4)).send(VideoOpened(SIZE_PX, 4.5), VideoStarted())
    rig.feed(frames, is_video=True).send(VideoEnded("whole"))
    assert len(rig.commands("film.play")) == 2
    rig.send(VideoStarted()).feed(frames, is_video=True).settle()
    assert "from 103° and 126°" in rig.blocks("against")[0].text
