"""`--quick`, on tests that nobody has marked."""

import subprocess
import sys
from pathlib import Path

NEW_TESTS = """
import venv

from pendweb.cli.site.build import build_site
from tests.films import write_film
from tests.pair_scenes import double_film
from tests.tracks import film_of, tracked

def test_a_made_up_track(): assert len(tracked(film_of(duration_s=1)).time_s) == 30
def test_a_film(): next(film_of().frames())
def test_a_film_of_a_pair(): next(double_film().frames())
def test_a_video(tmp_path): write_film(film_of(duration_s=0.1), tmp_path / "film.mp4")
def test_a_site(tmp_path): build_site(tmp_path)
def test_an_environment(tmp_path): venv.create(tmp_path)
"""


def test_a_quick_run_skips_each_test_that_reaches_a_film_or_an_install(tmp_path):
    (tests := tmp_path / "test_new.py").write_text(NEW_TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--quick", tests]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "1 passed, 5 skipped" in done.stdout, done.stdout + done.stderr
