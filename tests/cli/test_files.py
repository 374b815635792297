"""What the terminal reads, what it prints, and what it will not save over."""

import math
import re

import numpy as np
import pytest

from pendweb.cli.main import main
from tests.formats.tables.made_up import ANGLE_RAD, TIME_S, text

SWING = text("t (s),angle (rad)", TIME_S, ANGLE_RAD)


@pytest.mark.parametrize("option", ["--csv", "--report"])
def test_a_recording_is_never_saved_over_but_our_own_output_is(tmp_path, capsys, option):
    first, second, out = (tmp_path / name for name in ("a.csv", "b.csv", "out"))
    first.write_text(SWING), second.write_text(SWING)
    assert main(["measure", option, str(first), str(second)]) == 1
    assert first.read_text() == SWING
    assert "a.csv holds data that pendweb did not write" in capsys.readouterr().err
    assert main(["measure", option, str(out), str(first), str(second)]) == 0
    assert main(["measure", option, str(out), str(first)]) == 0


def test_the_options_that_are_printed_are_accepted(tmp_path, capsys):
    time_s = np.arange(-30, -5, 0.05)
    angle_deg = np.where(np.abs(time_s + 20) < 2, 0, 10 * np.cos(math.tau * time_s / 1.3))
    (path := tmp_path / "early.csv").write_text(text("t (s),angle (deg)", time_s, angle_deg))
    assert main(["measure", str(path)]) == 0
    options = re.search(r"--start -\S+ --end -\S+", capsys.readouterr().out)[0]
    assert main(["measure", str(path), *options.split()]) == 0


@pytest.mark.parametrize("options", [[], ["--column", "none"]])
def test_control_characters_never_reach_the_terminal(tmp_path, capsys, options):
    (path := tmp_path / "a.csv").write_text(SWING.replace("angle", "\x1b]0;x\x07\x9b2J angle"), encoding="utf-8")
    main(["measure", str(path), *options])
    printed = "".join(capsys.readouterr())
    assert "\\x1b]0;x\\x07" in printed
    assert not re.search("[\x1b\x07\x9b]", printed)


def test_a_table_is_no_video_whatever_its_first_bytes_spell(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"The free swing\n{SWING}")
    assert main(["measure", str(path)]) == 0
