import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pendweb.formats.pair_tables import pair_table_in
from pendweb.formats.tables import TableOptions, read_sheet
from pendweb.records import Refusal
from tests.pair_scenes import BARS, BEATING, errors_deg, measured, table_of

PAIR = measured(duration_s=5, noise_deg=0.02)
T, A, B = PAIR.time_s, PAIR.angle1_rad, PAIR.angle2_rad
SPEED1, SPEED2 = np.gradient(A, T), np.gradient(B, T)
X1, Y1 = 30 * np.sin(A), -30 * np.cos(A)
X2, Y2 = X1 + 25 * np.sin(B), Y1 - 25 * np.cos(B)


def degrees(angle_rad):
    return (np.degrees(angle_rad) + 180) % 360 - 180


def read(columns, kind="double", **options):
    return pair_table_in(read_sheet("pair.csv", table_of(columns)), kind, TableOptions(**options))


LAYOUTS = {
    "degrees within a turn": [("t", T), ("angle1", degrees(A)), ("angle2", degrees(B))],
    "radians with no unit": [("time", T), ("theta1", A), ("theta2", B)],
    "the second angle first": [("t", T), ("angle2_rad", B), ("angle1_rad", A)],
    "the lower link first": [("t", T), ("lower", B), ("upper", A)],
    "no header": [(None, T), (None, np.degrees(A)), (None, np.degrees(B))],
    "speeds between": [("t", T), ("θ1 (rad)", A), ("ω1", SPEED1), ("θ2 (rad)", B), ("ω2", SPEED2)],
    "unknown names, speeds after": [("t", T), ("q1", A), ("q2", B), ("dq1", SPEED1), ("dq2", SPEED2)],
    "unknown names, speeds between": [("t", T), ("th1", A), ("w1", SPEED1), ("th2", B), ("w2", SPEED2)],
    "unknown names and an energy": [("t", T), ("a", A), ("b", B), ("E", np.exp(-T / 5) + np.sin(9 * T) / 50)],
    "from straight up": [("t", T), ("theta1 (rad)", A + math.pi), ("theta2 (rad)", B + math.pi)],
    "from the x axis": [("t", T), ("θA (°)", degrees(A - math.pi / 2)), ("θB (°)", degrees(B - math.pi / 2))],
    "an encoder at the elbow": [("t", T), ("theta1 (rad)", A), ("theta2 (rad)", B - A)],
    "markers": [("t", T), ("x1", X1), ("y1", Y1), ("x2", X2), ("y2", Y2)],
    "markers, tip first": [("t", T), ("x1", X2), ("y1", Y2), ("x2", X1), ("y2", Y1)],
    "markers, x first": [("t", T), ("x1", X1), ("x2", X2), ("y1", Y1), ("y2", Y2)],
    "pixels with y down": [("t", T), ("x1", 300 + X1), ("y1", 200 - Y1), ("x2", 300 + X2), ("y2", 200 - Y2)],
    "markers and a pivot, no header": [(None, each) for each in (T, 0 * T + 5, 0 * T, X1 + 5, Y1, X2 + 5, Y2)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_angles(layout):
    (trial,) = read(LAYOUTS[layout]).trials
    assert trial.time_s == approx(T, abs=1e-5)
    assert errors_deg(trial, PAIR).max() < 0.01


def test_a_mistracked_marker_leaves_a_gap():
    (trial,) = read([("t", T), ("x1", X1), ("y1", Y1), ("x2", X2 + 80 * (np.arange(300) == 99)), ("y2", Y2)]).trials
    assert np.flatnonzero(np.isnan(trial.angle2_rad)).tolist() == [99]


def test_trials_may_follow_one_another_or_stand_side_by_side():
    below = [(heading, np.tile(values, 2)) for heading, values in LAYOUTS["radians with no unit"]]
    beside = [(f"{name} Run #{run}", each) for run in (1, 2) for name, each in LAYOUTS["degrees within a turn"]]
    for columns in (below, beside):
        assert [errors_deg(trial, PAIR).max() < 0.01 for trial in read(columns).trials] == [True, True]


def test_a_table_without_times_needs_its_rate():
    columns = LAYOUTS["markers"][1:]
    with pytest.raises(Refusal, match="table-no-time"):
        read(columns)
    assert read(columns, rate_hz=60).trials[0].time_s == approx(T)


@pytest.mark.parametrize(
    "columns", [[("t", T), ("angle", A)], [("t", T), ("x", X1), ("y", Y1)]], ids=["angle", "position"]
)
@pytest.mark.parametrize("kind", ["double", "coupled"])
def test_one_pendulums_table_is_refused(columns, kind):
    with pytest.raises(Refusal, match="pair-table-columns"):
        read(columns, kind)


def test_markers_that_are_not_linked_are_refused():
    with pytest.raises(Refusal, match="double-markers-not-linked"):
        read([("t", T), ("x1", X1), ("y1", Y1), ("x2", X2[::-1]), ("y2", Y2[::-1])])


def test_two_bobs_positions_give_their_angles():
    pair = measured(BEATING, duration_s=14, noise_deg=0)
    columns = [("t", pair.time_s)]
    for name, pivot, angle in (("A", 0, pair.angle1_rad), ("B", 0.4, pair.angle2_rad)):
        columns += (f"x_{name}", pivot + 0.5 * np.sin(angle)), (f"y_{name}", -0.5 * np.cos(angle))
    assert errors_deg(read(columns, "coupled").trials[0], pair).max() < 0.2


def test_sideways_positions_alone_keep_their_order_and_are_not_passed_off_as_angles():
    pair = measured(BEATING, duration_s=14, noise_deg=0)
    columns = [("t", pair.time_s), ("x1 (cm)", 1 + 50 * pair.angle1_rad), ("x2 (cm)", 50 * pair.angle2_rad)]
    (trial,) = read(columns, "coupled").trials
    assert np.corrcoef(trial.angle1_rad, pair.angle1_rad)[0, 1] > 0.999
    assert [caution.code for caution in trial.cautions] == ["coupled-flat-arcs"]


@pytest.mark.parametrize(("start_deg", "per_rad"), [((2, 0), 180 / math.pi), ((175, 170), 1)], ids=["2°", "whirling"])
def test_the_law_of_motion_tells_a_unit_that_the_size_of_the_numbers_belies(start_deg, per_rad):
    pair = measured(replace(BARS, start_rad=tuple(np.radians(start_deg))), noise_deg=0)
    (trial,) = read([("t", pair.time_s), ("a", per_rad * pair.angle1_rad), ("b", per_rad * pair.angle2_rad)]).trials
    assert errors_deg(trial, pair).max() < 0.01


def test_the_pivot_is_found_from_a_short_and_noisy_arc():
    pair = measured(replace(BARS, start_rad=(0.12, 0)), noise_deg=0)
    elbow = -400j * np.exp(1j * pair.angle1_rad)
    tip = elbow - 300j * np.exp(1j * pair.angle2_rad)
    places = np.random.default_rng(0).normal([elbow.real, elbow.imag, tip.real, tip.imag], 0.5)
    (trial,) = read([("t", pair.time_s), *zip(("x1", "y1", "x2", "y2"), places, strict=True)]).trials
    assert np.std(trial.angle1_rad) == approx(np.std(pair.angle1_rad), rel=0.08)


@pytest.mark.parametrize("start_deg", [(10, 0), (10, 14), (30, 0)])
def test_friction_does_not_make_a_gentle_swings_second_angle_pass_for_the_bend(start_deg):
    pair = measured(replace(BARS, start_rad=tuple(np.radians(start_deg))), noise_deg=0.02)
    table = read([("t", pair.time_s), ("θ1 (rad)", pair.angle1_rad), ("θ2 (rad)", pair.angle2_rad)])
    assert errors_deg(table.trials[0], pair).max() < 0.01


def test_two_runs_of_one_pendulum_are_no_double_pendulum():
    header = "Time (s) Run #1,Angle (rad) Run #1,Time (s) Run #2,Angle (rad) Run #2\n"
    rows = "".join(f"{t / 20},{np.cos(t / 4):.3f},{t / 20},{np.cos(t / 4) / 2:.3f}\n" for t in range(99))
    with pytest.raises(Refusal, match="pair-table-runs"):
        pair_table_in(read_sheet("runs.csv", (header + rows).encode()), "double", TableOptions())
