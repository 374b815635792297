import math

import pytest
from pytest import approx

from pendweb.lab.events import Navigate
from pendweb.words import WORDS
from tests.lab.measure.rig import FILM, SIZE_PX, Rig, frames

MP4 = b"\0\0\0\x18ftypmp42\0\0\0\0"
AVI = b"RIFF\0\0\0\0AVI LIST"
TABLE = "\n".join(
    ["time (s),angle (deg)", *(f"{step / 20},{5 * math.cos(math.pi * step / 20):.3f}" for step in range(400))]
).encode()


def test_a_file_and_a_live_run_of_the_same_frames_give_one_answer():
    from_file = Rig().offer(("swing.mp4", MP4)).play(frames())
    live = Rig().start_camera().feed(frames()).send("stop").settle()
    assert from_file["period"].value == approx(live["period"].value, rel=1e-5)
    assert from_file["period"].value == approx(FILM.truth().period_s, rel=5e-4)


def test_a_scrubbed_frame_has_the_ring_on_its_bob():
    rig = Rig().offer(("swing.mp4", MP4)).play(frames()).send("scrub", "0.5")
    assert rig.commands("film.scrub")[-1]["seconds"] == approx(frames()[-1].time_s / 2)
    rig.send("scrubbed", payload=frames()[95])
    true = FILM.true_track()
    assert rig["overlay"].shapes[-1].centre == approx((true.x_px[95], true.y_px[95]), abs=2)


def test_cancel_leaves_nothing_on_show():
    rig = Rig().offer(("swing.mp4", MP4)).send("video-opened", numbers=(*SIZE_PX, 9)).send("video-started")
    assert rig.feed(frames()[:90])["progress"].share == approx(0.5, abs=0.02)
    rig.send("cancel").feed(frames()[90:92])
    assert (rig["status"].state, rig["period"].value) == ("idle", None)
    assert rig.commands("film.close")


def test_a_video_that_breaks_off_is_measured_as_far_as_it_goes_with_a_warning():
    rig = Rig().offer(("swing.mp4", MP4)).play(frames()[:120], ending="damaged")
    assert rig["status"].state == "done"
    assert any("damaged" in warning for warning in rig["warnings"].texts)


@pytest.mark.parametrize(
    ("file", "answer", "code"),
    [
        (("empty.mp4", b""), None, "video-empty"),
        (("old.avi", AVI), None, "video-container-not-in-browser"),
        (("iphone.mov", MP4), {"name": "file-failed", "text": "codec", "key": "hevc"}, "video-hevc-not-in-browser"),
        (("cut.mp4", MP4), {"name": "file-failed", "text": "unreadable"}, "video-damaged"),
        (("lecture.mp4", MP4), {"name": "video-opened", "numbers": (640, 480, 3 * 3600)}, "video-too-long"),
        (("swing.mp4", MP4), {"name": "fault"}, "fault"),
    ],
)
def test_each_bad_video_gets_its_own_message(file, answer, code):
    rig = Rig().offer(file)
    if answer:
        rig.send(**answer)
    assert (rig.settle()["status"].state, rig["status"].text) == ("failed", WORDS[code])


def test_one_bad_file_does_not_stop_a_class():
    rig = Rig().offer(("ana.mp4", MP4), ("bo.mp4", MP4), ("cy.csv", TABLE)).play(frames())
    rig.send("file-failed", "unreadable").settle().send("file-read", "cy.csv", data=TABLE).settle()
    assert rig["status"].text.startswith("2 of 3")
    assert [row[0] for row in rig["batch"].rows] == ["ana.mp4", "bo.mp4", "cy.csv"]
    assert {run.name for run in rig.saved_runs()} == {"ana.mp4", "cy.csv"}


def test_a_table_of_lengths_and_periods_goes_to_the_notebook():
    series = b"length (m),period (s)\n0.25,1.003\n0.5,1.419\n1.0,2.006\n"
    rig = Rig().offer(("series.csv", series)).send("file-read", "series.csv", data=series)
    assert rig.effects[-1] == Navigate("notebook")


def test_a_stored_run_opens_with_its_result_and_is_not_saved_again():
    first = Rig().send("length", "24.85").offer(("swing.mp4", MP4)).play(frames())
    second = Rig().send("open-run", payload=first.saved_runs()[-1]).settle()
    assert (second["period"], second["g"]) == (first["period"], first["g"])
    assert second.saved_runs() == []
