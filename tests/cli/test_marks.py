import json

import pytest
from pytest import approx

import pendweb
from pendweb.cli.main import main
from tests.films import write_film
from tests.marked_scenes import small_film, true_mark
from tests.real_files import CLIPS, needs_clips

FILM = small_film()
MARK = (true_mark(FILM, 40).time_s, *true_mark(FILM, 40).place_px)


@pytest.fixture(scope="module")
def video(made_once):
    return made_once("marked.mp4", lambda path: write_film(FILM, path))


def test_the_terminal_and_python_follow_a_mark_alike(video, capsys, tmp_path):
    options = ["--mark", ",".join(map(str, MARK)), "--pivot", "100,10", "--report", str(tmp_path / "report.html")]
    assert main(["measure", str(video), "--json", *options]) == 0
    period_s = json.loads(capsys.readouterr().out)["period_s"]["value"]
    assert period_s == approx(FILM.truth().period_s, rel=1e-3)
    assert period_s == pendweb.measure(video, marks=[MARK], pivot_px=(100, 10)).period_s.value
    assert "The pivot was marked by hand." in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("marks", [[(1, 2)], [1, 2, 3], [(1, -2, 3)], [(1, 2, float("nan"))], [(1, 2, 3), (1, 4, 5)]])
def test_an_impossible_mark_is_refused_before_the_file_is_read(marks):
    with pytest.raises(pendweb.PendwebError, match="ark"):
        pendweb.measure("absent.mp4", marks=marks)


def test_a_double_pendulum_needs_both_joints():
    with pytest.raises(pendweb.PendwebError, match="elbow and the tip"):
        pendweb.double("absent.mp4", marks=[(1, 2, 3)])


def test_a_table_takes_no_marks():
    with pytest.raises(pendweb.PendwebError, match="one video"):
        pendweb.measure({"t_s": [0, 1, 2], "angle_deg": [1, 0, 1]}, marks=[MARK])


@needs_clips
@pytest.mark.parametrize(
    ("name", "mark", "period_s", "tolerance"),
    [
        ("one-swing.mp4", (1, 257, 172), 2.04, 0.03),
        ("two-swings.gif", (1, 143, 95), 1.975, 0.02),
        ("crane.mp4", (6, 312, 262), 2.32, 0.02),
    ],
)
def test_a_short_real_clip_gives_its_period_from_one_mark(name, mark, period_s, tolerance):
    """The marks are model-labelled."""
    assert pendweb.measure(CLIPS / name, marks=[mark]).period_s.value == approx(period_s, rel=tolerance)
