"""Double and coupled pendulums in other people's tables and films, and in synthetic films of many kinds.

python -m tests.benchmarks.pairs [real] [synthetic]
"""

import contextlib
import io
import json
import math
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from pendweb.analysis.pairs.double_fit import fit_double, follow_pieces
from pendweb.cli.main import main
from pendweb.dynamics.double import Bearing, DoublePendulum, Link
from pendweb.formats.pair_tables import pair_table_in
from pendweb.formats.tables import TableOptions, read_sheet
from pendweb.records import Refusal
from pendweb.slices import finish
from pendweb.synthetic.props import Board, Walker
from pendweb.vision.pairs import DoubleTracker
from tests.pair_scenes import BARS, SIZE_PX, double_film, errors_deg, tracked_by
from tests.real_files import CLIPS, TABLES

# Kaheman et al., MultiArm-Pendulum. The lower link's length plays no part in its motion.
PUBLISHED = DoublePendulum(
    Link(0.0938439748, 0.1727192038, 0.1085652146, 4.375294298e-4),
    Link(0.1375959705, 0.2, 0.1167790184, 1.268829393e-3),
    Bearing(2.371427827e-4),
    Bearing(1.000000193e-5),
    gravity_m_s2=9.808580234,
)
# When no hand is on the pendulum in double.mp4: model-labelled from its frames.
FREE_SPANS_S = ((6.1, 34.6), (37.2, math.inf))
POINTS = replace(BARS, are_bars=False)
FILMS = {
    "Bars with coloured joints": double_film(),
    "Plain bars, clutter and a shadow": double_film(look="bars", clutter=40, shadow_px=9 + 6j),
    "Balls on strings": double_film(POINTS, look="balls"),
    "Lamps in the dark": double_film(look="lights", wall=(15, 15, 20), colours=((0, 0, 0), (250, 240, 200))),
    "A gentle swing": double_film(replace(BARS, start_rad=(0.35, -0.2)), pivot_px=160 + 20j, reach_px=200),
    "The pivot out of view": double_film(
        replace(POINTS, start_rad=(0.5, -0.3)), look="balls", pivot_px=160 - 40j, reach_px=260
    ),
    "Blurred by 1/40 s": double_film(camera={"exposure_s": 1 / 40}),
    "Slowed 8 times": double_film(replace(BARS, held_s=0.1), timing={"duration_s": 24, "slowed": 8}),
    "120 frames a second": double_film(look="bars", timing={"rate_hz": 120}),
    "Handheld": double_film(clutter=30, camera={"tremor_px": 3}),
    "Partly behind a board": double_film(in_front=(Board(190 + 130j, 250 + 240j, (120, 90, 60)),)),
    "Someone walks behind it": double_film(
        timing={"duration_s": 8}, behind=(Walker(SIZE_PX, 2, 4, False, (60, 120, 70)),)
    ),
}


def result_of(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(out.getvalue())


def encoders():
    """Fit the odd pieces. On the even ones, each model may choose only its starting states."""
    path = TABLES / "double-encoders.csv"
    trials = pair_table_in(read_sheet(path.name, path.read_bytes()), "double", TableOptions()).trials
    ours, unseen = finish(fit_double(trials[::2])).fitted, finish(fit_double(trials[1::2])).pieces
    every = np.ones(len(unseen), dtype=np.bool_)

    def rms_deg(balance, zero_rad):
        return math.degrees(finish(follow_pieces(balance, zero_rad, unseen, every)).rms_rad)

    return {
        "ours_deg": rms_deg(ours.balance, ours.zero_rad),
        "published_deg": rms_deg(PUBLISHED.balance, np.zeros(2)),
        "mode_periods_s": list(ours.balance.mode_periods_s()),
    }


def clip(end_s=60):
    theirs = np.genfromtxt(CLIPS / "double-angles.csv", delimiter=",", skip_header=1)
    is_free = np.any([(start_s < theirs[:, 0]) & (theirs[:, 0] < stop_s) for start_s, stop_s in FREE_SPANS_S], axis=0)
    theirs = theirs[is_free & (theirs[:, 0] < end_s)]
    with tempfile.TemporaryDirectory() as folder:
        result = result_of("double", CLIPS / "double.mp4", "--end", end_s, "--csv", Path(folder, "angles.csv"))
        ours = np.loadtxt(Path(folder, "angles.csv"), delimiter=",", skiprows=1, usecols=range(3))
    nearest = ours[np.abs(ours[:, 0] - theirs[:, :1]).argmin(axis=1)]
    is_found = np.abs(nearest[:, 0] - theirs[:, 0]) < 1e-3
    differences = np.abs((nearest - theirs + 180) % 360 - 180)[is_found, 1:]
    return {"found": float(is_found.mean()), "median_deg": np.median(differences, axis=0).tolist(), **summary(result)}


def summary(result):
    wanted = ("rms_deg", "horizon_s", "mode_periods_s", "beat_period_s", "coupling")
    figures = {key: result[key] for key in wanted if key in result}
    if "parameters" in result:
        figures["frictionless_deg"] = result["models"]["frictionless"]["rms_deg"]
        figures["upper_length_m"] = result["parameters"]["upper_length_m"]
    return figures | {"warnings": [warning["code"] for warning in result["warnings"]]}


def real():
    print("double-encoders.csv, on unseen pieces", encoders())
    print("double.mp4", clip())
    for command, path, *options in (
        ("double", TABLES / "double-encoders.csv"),
        ("double", TABLES / "double-ibm.csv", "--rate", 400),
        ("double", TABLES / "double-tracker.csv"),
        *(("coupled", path) for path in (*sorted(TABLES.glob("coupled-*.txt")), CLIPS / "pair.mov")),
    ):
        print(path.name, summary(result_of(command, path, *options)))


def synthetic():
    for name, film in FILMS.items():
        try:
            errors = errors_deg(tracked_by(DoubleTracker(), film.frames()), film.true_angles())
        except Refusal as refusal:
            print(f"{name}: {refusal.code}")
            continue
        errors = errors[:, film.time_s > (film.motion.held_s + 0.3) * film.timing.slowed]
        upper, lower = np.nanmedian(errors, axis=1)
        found, wrong = np.isfinite(errors[1]).mean(), (errors > 10).any(axis=0).sum()
        print(f"{name}: both in {found:.0%} of the frames, median {upper:.2f}° and {lower:.2f}°, {wrong} over 10° off")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("real", "synthetic"):
        {"real": real, "synthetic": synthetic}[part]()
