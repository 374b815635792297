import csv

import pytest
from pytest import approx

from pendweb.lab.events import Fault, SpanChosen, Touched
from pendweb.lab.measure.files import FileFailed, FileOffered, VideoEnded, VideoOpened, VideoScrubbed, VideoStarted
from tests.lab.measure.rig import BLANKS, FILM, MP4, SIZE_PX, Rig, frames, says, swing_table

AVI = b"RIFF\0\0\0\0AVI LIST"
VIDEO = "swing.mp4", MP4
CLASS = [swing_table(2.0, name="ana.csv"), swing_table(1.8, name="bo.csv"), swing_table(1.6, name="cy.csv")]
made_up = pytest.mark.usefixtures("known_tracker")


def tap(rig, point_px):
    return rig.send(Touched("overlay", "down", point_px), Touched("overlay", "up", point_px))


def saved_batch(rig):
    return list(csv.DictReader(rig.saved("batch-download").data.decode("utf-8-sig").splitlines()))


def test_a_file_and_a_live_run_of_the_same_frames_give_one_answer():
    from_file = Rig().offer(VIDEO).play(frames())
    live = Rig().start_camera().feed(frames()).press("stop")
    assert from_file["period"].value == approx(live["period"].value, rel=1e-5)
    assert from_file["period"].value == approx(FILM.truth().period_s, rel=5e-4)


@made_up
def test_a_scrubbed_frame_has_the_ring_on_its_bob():
    rig = Rig().offer(VIDEO).play(BLANKS).type("scrub", "0.5")
    assert rig.commands("film.scrub")[-1]["seconds"] == approx(BLANKS[-1].time_s / 2)
    true = FILM.true_track()
    ring = rig.send(VideoScrubbed(BLANKS[95]))["overlay"].shapes[-1]
    assert ring.centre == approx((true.x_px[95], true.y_px[95]), abs=2)


@made_up
def test_cancel_leaves_nothing_on_show_or_in_the_notebook():
    rig = Rig().offer(VIDEO).begin_video().feed(BLANKS[:90], is_video=True)
    assert (rig["progress"].share, len(rig.entries())) == (approx(0.5, abs=0.02), 1)
    rig.press("cancel").feed(BLANKS[90:92], is_video=True)
    assert (rig["status"].state, rig["period"].value, rig.entries()) == ("idle", None, [])
    assert rig.commands("film.close")


@made_up
def test_a_video_that_breaks_off_is_measured_as_far_as_it_goes_with_a_warning():
    rig = Rig().offer(VIDEO).play(BLANKS[:120], ending="damaged")
    assert (rig["status"].state, rig.warns("video-partly-damaged")) == ("done", True)


@made_up
def test_a_slow_motion_tag_is_offered_and_one_tap_takes_it():
    rig = Rig().offer(VIDEO).send(VideoOpened(SIZE_PX, BLANKS[-1].time_s, 160, 0.05), VideoStarted())
    period_s = rig.feed(BLANKS, is_video=True).send(VideoEnded("whole")).settle()["period"].value
    assert rig.warns("video-slow-motion")
    assert rig.press("use-slow-motion")["period"].value == approx(period_s / 8, rel=1e-4)
    assert (rig["slowed"].text, rig.warns("video-slow-motion"), "use-slow-motion" in rig) == ("8", False, False)


@pytest.mark.parametrize(
    ("file", "answer", "code"),
    [
        (("empty.mp4", b""), None, "video-empty"),
        (("old.avi", AVI), FileFailed("unreadable"), "video-container-not-in-browser"),
        (VIDEO, FileFailed("codec", "hevc"), "video-hevc-not-in-browser"),
        (VIDEO, FileFailed("unreadable"), "video-damaged"),
        (VIDEO, VideoOpened((640, 480), 3 * 3600), "video-too-long"),
        (VIDEO, Fault(), "fault"),
    ],
)
def test_each_bad_video_gets_its_own_message(file, answer, code):
    rig = Rig().offer(file).send(*filter(None, [answer])).settle()
    assert (rig["status"].state, says(code, rig["status"].text)) == ("failed", True)


@made_up
def test_a_stray_tap_changes_nothing_and_following_it_can_be_undone():
    rig = Rig().offer(VIDEO).play(BLANKS).send(SpanChosen("angle-plot", 2, 8)).settle()
    (before,) = rig.entries()
    assert (tap(rig, (200, 30)).settle().entries(), len(rig.commands("film.play"))) == ([before], 1)
    rig.press("follow-taps").send(VideoStarted()).feed(BLANKS, is_video=True).send(VideoEnded("whole")).settle()
    assert rig.entries()[0].fingerprint != before.fingerprint
    (after,) = rig.press("undo").entries()
    assert (after.fingerprint, after.run, after.findings) == (before.fingerprint, before.run, before.findings)


@made_up
@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_second_reading_that_fails_or_is_cancelled_leaves_the_first(is_cancelled):
    rig = Rig().offer(VIDEO).play(BLANKS)
    before, period = rig.entries(), rig["period"]
    tap(rig, (5, 5)).press("follow-taps").send(VideoStarted()).feed(BLANKS, is_video=True)
    rig.press("cancel") if is_cancelled else rig.send(VideoEnded("whole")).settle()
    assert (rig.entries(), rig["period"]) == (before, period)
    assert says("nothing-swings-there", rig["status"].text) != is_cancelled


@made_up
def test_one_bad_file_does_not_stop_a_class():
    rig = Rig().offer(("ana.mp4", MP4), ("bo.mp4", MP4), CLASS[2]).play(BLANKS).send(FileFailed("unreadable")).settle()
    assert rig["status"].text.startswith("2 of 3")
    assert [row[0] for row in rig["batch"].rows] == ["ana.mp4", "bo.mp4", "cy.csv"]
    assert [entry.name for entry in rig.entries()] == ["ana.mp4", "cy.csv"]


def test_a_length_or_a_speed_typed_after_a_batch_is_that_of_every_stored_run():
    rig = Rig().open(*CLASS).type("length", "80")
    assert (rig["edit-this"].text, [entry.run.setup.length_m for entry in rig.entries()]) == ("These 3 runs", [0.8] * 3)
    rig.type("slowed", "2")
    assert [float(row["period_s"]) for row in saved_batch(rig)] == approx([1.0, 0.9, 0.8], rel=1e-4)
    stored_g = [entry.findings.summary.g_m_s2.value for entry in rig.entries()]
    assert [float(row["g_m_s2"]) for row in saved_batch(rig)] == approx(stored_g)
    assert [entry.run.setup.slowed for entry in rig.press("undo").entries()] == [None] * 3


def test_a_batch_has_no_outcome_while_its_files_are_still_arriving():
    rig = Rig()
    states = [rig.send(FileOffered(at, 3, f"{at}.csv", 100))["status"].state for at in range(3)]
    assert states == ["idle", "idle", "running"]


def test_a_batch_says_that_it_is_fitted_again_and_follows_a_dragged_stretch():
    rig = Rig().open(*CLASS)
    before = saved_batch(rig)
    rig.send(SpanChosen("angle-plot", 4, 9))
    assert (rig["status"].state, rig["batch-download"].enabled) == ("fitting", False)
    after = saved_batch(rig.settle())
    assert after[:2] == before[:2]
    assert float(after[2]["amplitude_deg"]) == approx(float(before[2]["amplitude_deg"]) * 0.96, rel=0.01)


@made_up
def test_a_cancelled_batch_counts_what_it_read_and_marks_the_rest():
    rig = Rig().offer(*((f"{name}.mp4", MP4) for name in "abcde")).play(BLANKS)
    rig.begin_video().feed(BLANKS[:90], is_video=True).press("cancel")
    assert (rig["status"].text[:6], [entry.name for entry in rig.entries()]) == ("1 of 5", ["a.mp4"])
    assert [says("file-not-read", text) for text in rig["batch-remarks"].texts] == [True] * 4


@made_up
def test_a_file_that_was_stopped_short_says_so_in_its_row():
    rig = Rig().offer(VIDEO, CLASS[0]).begin_video().feed(BLANKS[:120], is_video=True).press("stop")
    assert [says("video-stopped", text) for text in rig["batch-remarks"].texts] == [True]


def test_a_batchs_table_outlasts_the_next_file_whose_length_is_its_own():
    rig = Rig().open(*CLASS).type("length", "80")
    table = rig["batch"]
    rig.open(swing_table(1.0)).type("length", "25")
    assert (rig["batch"], rig["batch-card"].checked) == (table, False)


def test_series_tables_go_to_the_notebook_one_after_the_other():
    series = b"length (m),period (s)\n0.25,1.003\n0.5,1.419\n1.0,2.006\n"
    rig = Rig().open(("first.csv", series), ("second.csv", series))
    assert rig.tab.routes == ["notebook"]
    rig.notebook.press("import-accept").press("import-accept")
    assert {entry.series for entry in rig.entries() if entry.timing} == {"first.csv", "second.csv"}


def test_a_reopened_table_says_how_it_was_read_and_can_be_corrected():
    first = Rig().open(swing_table(2.0)).type("table-unit", "rad", "2").type("table-unit", "deg", "2")
    rig = Rig(first.tab.device.reload(first.tab))
    rig.notebook.press("run-open", rig.entries()[0].id)
    assert (rig["table-summary"], rig["table-columns"].views["2"]["table-unit"].chosen) == (
        first["table-summary"],
        "deg",
    )
    assert rig.type("table-unit", "min", "1")["period"].value == approx(120, rel=1e-4)
    assert len(rig.entries()) == 1
    assert (rig.press("undo")["period"], rig["table-columns"].views["1"]["table-unit"].chosen) == (first["period"], "")


def test_a_stored_run_opens_with_its_result_and_is_not_saved_again():
    first = Rig().type("length", "99.4").open(swing_table())
    rig = Rig(first.tab.device.reload(first.tab))
    rig.notebook.press("run-open", rig.entries()[0].id)
    assert (rig["period"], rig["g"], "steps" in rig) == (first["period"], first["g"], False)
    assert rig.commands("store.put") == []
