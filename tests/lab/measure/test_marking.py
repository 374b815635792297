import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.lab.events import Command, Edited, Pressed, Touched
from pendweb.lab.measure.files import FileFailed, VideoEnded, VideoFrame, VideoOpened, VideoScrubbed, VideoStarted
from tests.lab.device import Device
from tests.lab.measure.rig import BLANKS, Rig, swing_table, use_known_tracker
from tests.marked_scenes import RATE_HZ, plain_frames, small_film, true_mark
from tests.pair_scenes import double_film, errors_deg

VIDEO = ("swing.mp4", b"\0\0\0\x18ftypmp42....")
FILM = small_film()


class Student:
    """At a Measure panel whose page holds the film. `is_blind` shows the search a still picture, so that it fails."""

    def __init__(self, is_blind=True, files=(VIDEO,), kind="simple", frames=None):
        self._frames = frames or plain_frames()
        self.tab = Device().open_tab()
        self.screen, self._answered, self.is_blind = self.tab.measure, 0, is_blind
        self.screen.type("kind", kind).offer(*files)
        self.wait()
        self.is_blind = False

    def wait(self):
        while self._answered < len(self.tab.effects):
            effect, self._answered = self.tab.effects[self._answered], self._answered + 1
            self.screen.send(*self._answers(effect) if isinstance(effect, Command) else ()).settle()
        return self

    def _answers(self, command):
        given, frames = command.arguments, self._frames
        if command.name == "film.open":
            return [VideoOpened(frames[0].size_px, len(frames) / RATE_HZ, frame_interval_s=1 / RATE_HZ)]
        if command.name == "film.scrub":
            return [VideoScrubbed(next(frame for frame in frames if frame.time_s >= given["seconds"]))]
        wanted = [frame for frame in frames if given.get("from", 0) <= frame.time_s <= given.get("to", math.inf)]
        if command.name == "film.play":
            wanted = [replace(frame, pixels=frames[0].pixels) for frame in wanted] if self.is_blind else wanted
            return [VideoStarted(), *map(VideoFrame, wanted), VideoEnded("whole")]
        return list(map(VideoScrubbed, wanted[:5])) if command.name == "film.watch" else []

    def press(self, control, row=""):
        self.screen.press(control, row)
        return self.wait()

    def do(self, *actions):
        for action in actions:
            self.screen.send(Pressed("mark", action)).settle()
            self.wait()
        return self

    def go_to(self, frame):
        self.screen.send(Edited("mark-time", str(frame / len(self._frames))))
        return self.wait()

    def touch(self, point):
        self.screen.send(Touched("mark-picture", "up", point))
        return self

    def follow_from(self, frame):
        return self.go_to(frame).touch(true_mark(FILM, frame).place_px).do("follow")

    @property
    def run(self):
        (run_id,) = self.tab.store.entries
        return self.tab.store.run(run_id)


@pytest.fixture
def student():
    return Student().press("mark-by-hand")


def test_a_refused_video_is_finished_with_one_mark_which_is_stored_and_reported():
    student = Student()
    assert (student.screen["status"].state, student.screen["mark-by-hand"].state) == ("failed", "needed")
    student.press("mark-by-hand").follow_from(40).press("mark-done")
    assert "marking" not in student.screen
    assert student.screen["period"].value == approx(FILM.truth().period_s, rel=1e-3)
    assert b"followed from here" in student.screen.saved("report").data
    (entry,) = student.tab.device.reload(student.tab).store.entries.values()
    assert entry.run.marks.places == (true_mark(FILM, 40),)


def test_a_touch_alone_changes_nothing_and_undo_goes_back_to_the_refusal(student):
    student.touch((50, 50))
    assert not student.tab.store.entries
    student.follow_from(40).do("undo").press("mark-done")
    assert not student.tab.store.entries
    assert student.screen["status"].state == "failed"
    student.press("mark-by-hand").follow_from(40)
    assert student.screen["mark-result"].state == "done"


def test_following_can_be_cancelled(student):
    student.touch((100, 100)).screen.send(Pressed("mark", "follow"), VideoStarted(), VideoFrame(plain_frames()[0]))
    assert student.screen["marking"].state == "following"
    student.do("stop")
    assert student.screen["marking"].state == "idle"
    assert not student.tab.store.entries


def test_steps_and_playing_move_the_clock(student):
    assert student.go_to(10).do("forward", "forward", "back").screen["mark-clock"].value == approx(11 / RATE_HZ)
    assert student.do("play").screen["mark-play"].pressed
    assert student.do("play").screen["mark-clock"].value == approx(15 / RATE_HZ)
    assert student.go_to(0).do("back").screen["mark-clock"].value == 0


def test_a_point_of_the_search_is_moved_or_removed_and_nothing_else_changes():
    student = Student(is_blind=False)
    found = student.run.recording
    student.press("mark-by-hand").go_to(30).touch((20, 25)).do("put").go_to(50).do("remove")
    changed = np.flatnonzero(~np.isclose(student.run.recording.x_px, found.x_px, equal_nan=True))
    assert changed.tolist() == [30, 50]
    assert student.run.recording.x_px[30] == approx(20, abs=0.5)
    assert student.press("mark-done").press("undo").run.recording.x_px == approx(found.x_px, nan_ok=True)
    assert not student.run.marks.places


def test_next_goes_to_the_frame_whose_point_is_missing():
    student = Student(is_blind=False)
    student.run.recording.x_px[60:63] = np.nan
    assert student.press("mark-by-hand").go_to(45).do("next").screen["mark-clock"].value == approx(60 / RATE_HZ)


def test_a_trim_limits_what_is_followed_and_lifting_it_follows_the_rest(student):
    student.go_to(10).do("trim-start").go_to(80).do("trim-end").follow_from(40)
    assert student.run.recording.time_s[[0, -1]] == approx([0.5, 4.0])
    assert len(student.do("trim-none").run.recording.time_s) == len(plain_frames())


def test_the_pivot_may_lie_outside_the_picture(student):
    student.follow_from(40).do("pivot").touch((100, -30)).do("put")
    assert student.run.recording.marked_pivot_px == approx((100, -30), abs=0.5)
    assert student.do("remove").run.recording.marked_pivot_px is None


def test_turning_points_alone_give_the_period(student):
    period_s = FILM.truth().period_s
    student.do("moments").go_to(0).do("put")
    assert student.screen["mark-result"].state == "failed"
    for turn in (1, 2, 3, 8):
        student.go_to(round(turn * period_s / 2 * RATE_HZ)).do("put")
    student.press("mark-done")
    assert student.screen["period"].value == approx(period_s, rel=0.01)
    assert b"Turning points marked by hand: 5." in student.screen.saved("report").data


def test_a_double_pendulum_is_followed_from_two_touches_and_its_tip_corrected():
    film = double_film(timing={"duration_s": 2, "rate_hz": RATE_HZ})
    student = Student(kind="double", frames=tuple(film.frames())).press("mark-by-hand").go_to(20)
    elbow, tip = film.true_joints_px(20)
    assert not student.touch((elbow.real, elbow.imag)).screen["mark-follow"].enabled
    student.touch((tip.real, tip.imag)).do("follow")
    assert np.nanmedian(errors_deg(student.run.recording[0], film.true_angles())) < 1
    student.touch((elbow.real + 30, elbow.imag)).do("put")
    assert student.run.recording[0].angle2_rad[20] == approx(math.pi / 2, abs=0.05)


def test_a_batch_offers_each_refused_video_for_marking():
    student = Student(files=(VIDEO, VIDEO))
    student.is_blind = True
    student.press("mark-file", row="1")
    student.is_blind = False
    student.press("mark-by-hand").follow_from(40).press("mark-done")
    assert list(student.screen["mark-files"].views) == ["0"]


def test_a_video_with_no_pictures_to_mark_leads_to_the_stopwatch():
    screen = Device().open_tab().measure.offer(VIDEO).send(FileFailed("codec", "hevc"))
    assert "use-stopwatch" in screen


def test_a_film_that_is_not_kept_says_how_to_mark_it_and_a_table_does_not(monkeypatch):
    use_known_tracker(monkeypatch)
    assert "no-film" in Rig().start_camera().feed(BLANKS[:5]).press("stop")
    rig = Rig().start_camera().feed(BLANKS).press("stop")
    assert "no-film" not in rig
    filmed, table = rig.open(swing_table()).entries()
    assert "no-film" in rig.notebook.press("run-open", row=filmed.id).tab.measure
    assert "no-film" not in rig.notebook.press("run-open", row=table.id).tab.measure
