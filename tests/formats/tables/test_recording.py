"""From columns to a swing."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from pendweb.analysis.swing import measure_swing
from pendweb.formats.csv_out import csv_bytes
from pendweb.formats.tables import TableOptions, read_recording
from pendweb.formats.tables.units import DEGREE
from pendweb.records import Refusal, Track
from tests.formats.tables.made_up import ANGLE_RAD, PERIOD_S, TIME_S, X_M, Y_UP_M, text, zipped
from tests.real_files import TABLES, listed, needs_tables

ANGLE_DEG = np.degrees(ANGLE_RAD)
SPIN = np.gradient(ANGLE_RAD, TIME_S)


def read(table, **options):
    return read_recording("data", table.encode(), TableOptions(**options))[0]


def codes(recording):
    return [caution.code for caution in recording.cautions]


@pytest.mark.parametrize(
    "table",
    [
        text("\tmass A\t\t\nt\tx\ty\tθr\t", TIME_S, X_M, Y_UP_M, ANGLE_DEG - 90, separator="\t", mark=","),
        text('"Time (ms)";"bob/0/X";"bob/0/Y"', 1000 * TIME_S, X_M, Y_UP_M, separator=";", mark=","),
        text("VideoAnalysis: Time (s),VideoAnalysis: X,VideoAnalysis: Y", TIME_S, X_M, Y_UP_M),
        text("Y,X,TIME", Y_UP_M, X_M, TIME_S),
        text("", TIME_S, X_M, Y_UP_M),
        text("t,x,y", TIME_S, X_M, -Y_UP_M),
        text("t,x,y", TIME_S, Y_UP_M, X_M),
        text("t,x,y", TIME_S[::-1], X_M[::-1], Y_UP_M[::-1]),
        text("t,x (m),y (cm)", TIME_S, X_M, 100 * Y_UP_M),
        text("t,r,θ", TIME_S, 0.42 + 1e-6 * (np.arange(120) % 2), ANGLE_DEG - 90),
        text(",pivot,,bob,\nt,x,y,x,y", TIME_S, X_M / 99, Y_UP_M / 99, X_M, Y_UP_M),
    ],
    ids=[
        "Tracker",
        "Kinovea",
        "Vernier",
        "reversed",
        "bare",
        "y down",
        "turned",
        "newest first",
        "units",
        "polar",
        "two",
    ],
)
def test_positions_give_a_track_that_hangs_below_its_pivot(table):
    track = read(table)
    assert_allclose([track.time_s, track.x_px, track.y_px], [TIME_S, X_M, -Y_UP_M], atol=2e-6)


@pytest.mark.parametrize(
    ("table", "warnings"),
    [
        (text("t,θ", TIME_S, ANGLE_DEG), []),
        (text("t,θ", TIME_S, ANGLE_DEG - 90), []),
        (text("t,θ", TIME_S, ANGLE_DEG % 360), []),
        (text("t,θ", TIME_S, ANGLE_RAD - math.pi / 2), ["table-assumed-radians"]),
        (text("Zeit,Winkel\nms,rad", 1000 * TIME_S, ANGLE_RAD), []),
        (text("time,angle", 1000 * TIME_S, ANGLE_DEG), ["table-assumed-milliseconds"]),
        (text("Vernier Format 2\nRun 1\nTime\tAngle\nt\tA\ns\trad\n", TIME_S, ANGLE_RAD, separator="\t"), []),
        (
            text(
                '"Time (s) Run #1","Angle (rad) Run #1","Time (s) Run #2","Angle (rad) Run #2"',
                *([*column[:30], *[""] * 90] for column in (TIME_S + 7, ANGLE_RAD)),
                *(TIME_S, ANGLE_RAD),
            ),
            ["table-several-swings"],
        ),
        (text("t,θ", [*TIME_S[:30], *TIME_S], [*ANGLE_DEG[:30], *ANGLE_DEG]), ["table-time-restarts"]),
        (text("t,θ", [0, *TIME_S], [ANGLE_DEG[0], *ANGLE_DEG]), []),
    ],
    ids=["degrees", "from x", "wrapped", "radians", "unit row", "ms", "Vernier", "PASCO", "two trials", "row twice"],
)
def test_an_angle_comes_in_radians_from_rest_and_any_guess_is_told(table, warnings):
    signal = read(table)
    assert (signal.kind, codes(signal)) == ("angle", warnings)
    assert_allclose([signal.time_s, signal.values], [TIME_S, ANGLE_RAD], atol=2e-6)


@pytest.mark.parametrize(
    "table",
    [
        text('"Tiempo (s) Serie Nº 1";"Ángulo (rad) Serie Nº 1"', TIME_S, ANGLE_RAD, separator=";", mark=","),
        text("Run #1\tRun #1\nTime (s)\tAngle, Ch 1+2 (°)", TIME_S, ANGLE_DEG, separator="\t"),
        text("Time (s) Run #1,Position (m) Run #1,Angle (rad) Run #1", TIME_S, X_M, ANGLE_RAD),
        text("Angular Position, Run #1\nTime ( s )\tAngular Position ( deg )", TIME_S, ANGLE_DEG, separator="\t"),
        text('"Datensatz 1:Zeit(s)";"Datensatz 1:Winkel(rad)"', TIME_S, ANGLE_RAD, separator=";", mark=","),
        text("Время, с;Угол, град", TIME_S, ANGLE_DEG, separator=";", mark=","),
        text("mass A\nt,?r", TIME_S, ANGLE_DEG - 90),
        text("timestamp,angle (deg)", [f"2024-03-01T00:00:{time_s:05.2f}+01:00" for time_s in TIME_S], ANGLE_DEG),
        text("time (s),angle since the release (deg)", TIME_S, ANGLE_DEG),
        text("time_us,angle_deg", 1e6 * TIME_S, ANGLE_DEG),
    ],
    ids=["PASCO es", "Capstone", "rotary", "DataStudio", "Vernier de", "ru", "lost θ", "ISO dates", "since", "Arduino"],
)
def test_an_angle_is_found_as_each_tool_and_language_heads_it(table):
    signal = read(table)
    assert (signal.kind, codes(signal)) == ("angle", [])
    assert_allclose([signal.time_s, signal.values], [TIME_S, ANGLE_RAD], atol=2e-6)


def test_a_sensor_zeroed_at_the_release_gives_the_true_amplitude():
    time_s = np.arange(500) / 50
    angle_deg = np.round(10 * np.cos(math.tau * time_s / PERIOD_S) - 10, 1)
    swing = measure_swing(read(text("t (s),angle (deg)", time_s, angle_deg)))
    assert math.degrees(swing.amplitude_rad.value) == approx(10, rel=0.01)


def test_trackers_pixel_columns_are_not_a_second_object():
    track = read(text("t,x,y,pixelx,pixely", TIME_S, X_M, Y_UP_M, 300 + 500 * X_M, 100 - 500 * Y_UP_M))
    assert codes(track) == []
    assert_allclose(track.x_px, X_M, atol=1e-6)


@pytest.mark.parametrize("mark", [0, -1, 9999])
def test_one_number_written_twice_for_a_lost_bob_is_a_gap(mark):
    is_lost = np.arange(120) % 40 == 7
    track = read(text("t,x,y", TIME_S, np.where(is_lost, mark, X_M), np.where(is_lost, mark, Y_UP_M)))
    assert_allclose(track.x_px, np.where(is_lost, np.nan, X_M), atol=1e-6)


def test_a_motion_detector_is_timed_by_its_position_and_not_by_what_is_derived_from_it():
    table = text("Latest: Time (s),Latest: Acceleration (m/s²),Latest: Position (m)", TIME_S, -ANGLE_RAD, X_M)
    assert_allclose(read(table).values, X_M, atol=1e-6)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        *(("y", Y_UP_M), ("z (m)", Y_UP_M), ("Height", 1 + Y_UP_M), ("v", np.abs(SPIN)), ("Force (N)", 1 + SPIN**2)),
        *(("KE", SPIN**2), ("E (J)", 1 + SPIN**2), ("cos θ", np.cos(ANGLE_RAD)), ("θ²", ANGLE_RAD**2)),
    ],
)
def test_a_column_that_repeats_twice_a_swing_gets_a_warning(heading, values):
    assert codes(read(text(f"t,{heading}", TIME_S, values))) == ["table-may-beat-twice"]
    assert codes(read(text(f"t,x,{heading}", TIME_S, X_M, values), value_columns=("3",))) == ["table-may-beat-twice"]


@pytest.mark.parametrize("heading", ["sin θ", "theta_dot", "dθ/dt", "angle (counts)"])
def test_what_only_follows_the_angle_claims_no_amplitude(heading):
    signal = read(text(f"t,{heading}", TIME_S, ANGLE_DEG))
    assert (signal.kind, codes(signal)) == ("other", [])


def test_a_rate_of_turning_is_integrated_and_not_taken_for_the_angle():
    signal = read(text("t,angle rate (deg/sec)", TIME_S, np.degrees(SPIN)))
    assert_allclose(signal.values, ANGLE_RAD, atol=0.01)


def test_a_fitted_curve_is_not_taken_for_the_measured_one_beside_it():
    signal = read(text("t,fitted angle (deg),angle (deg)", TIME_S, 1.1 * ANGLE_DEG, ANGLE_DEG))
    assert_allclose(signal.values, ANGLE_RAD, atol=1e-6)


@pytest.mark.parametrize("turn_rad", [0, 0.9, math.pi / 2])
def test_positions_in_space_give_the_arc_in_its_own_plane(turn_rad):
    x_m, y_m = X_M * math.cos(turn_rad), X_M * math.sin(turn_rad)
    track = read(text("t,x (m),y (m),z (m)", TIME_S, x_m, y_m, Y_UP_M))
    assert_allclose(np.hypot(track.x_px, track.y_px), 0.42, atol=1e-5)
    assert np.ptp(np.arctan2(track.x_px, track.y_px)) == approx(np.ptp(ANGLE_RAD), rel=1e-4)


def test_of_runs_that_each_repeat_the_long_and_the_short_headings_the_fullest_is_read():
    short, full = (text("Time,Position\nt,x\ns,m", TIME_S[:rows], X_M[:rows]) for rows in (30, 120))
    assert_allclose(read(short + full).values, X_M, atol=1e-6)


def test_times_in_thirtieths_of_a_second_are_not_taken_for_seconds():
    with pytest.raises(Refusal, match="table-no-time"):
        read(text("Time (1/30 s),angle (deg)", np.arange(120), ANGLE_DEG))


def test_of_a_phones_several_sensors_the_gyroscope_is_read():
    files = {
        "Accelerometer.csv": text("Time (s),Acceleration y (m/s^2)", TIME_S, 9.8 + SPIN**2, digits=".9E"),
        "Gyroscope.csv": text("Time (s),Gyroscope z (rad/s)", TIME_S, SPIN),
    }
    assert_allclose(read_recording("a.zip", zipped(files))[0].values, ANGLE_RAD, atol=0.01)


@pytest.mark.parametrize("mark", ".,")
def test_our_own_csv_reads_back(mark):
    header, x_px, y_px = ("t_s", "angle_deg", "x_px", "y_px"), 320 + 900 * X_M, 20 - 900 * Y_UP_M
    track, _ = read_recording("a.csv", csv_bytes(header, zip(TIME_S, ANGLE_DEG, x_px, y_px, strict=True), mark))
    assert_allclose([track.time_s, track.x_px, track.y_px], [TIME_S, x_px, y_px])
    rows = ((time_s, angle, None, None) for time_s, angle in zip(TIME_S, ANGLE_DEG, strict=True))
    assert_allclose(read_recording("a.csv", csv_bytes(header, rows, mark))[0].values, ANGLE_RAD, atol=1e-9)


def test_an_angle_that_could_be_in_either_unit_gives_no_amplitude_until_the_user_says():
    table = text("t,θ", TIME_S, ANGLE_DEG / 10)
    assert (read(table).kind, codes(read(table))) == ("other", ["table-angle-unit"])
    assert_allclose(read(table, value_unit=DEGREE).values, ANGLE_RAD / 10, atol=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        text("t,x", TIME_S, X_M),
        text("", TIME_S, ANGLE_DEG),
        text("", TIME_S, ANGLE_RAD, SPIN),
        text("t,U (V)", TIME_S, X_M),
        # A phone's sideways and lengthwise readings lie on a parabola, much as positions do.
        *(
            text(f"t,x{unit},y{unit},z{unit}", TIME_S, ANGLE_RAD, 1 - ANGLE_RAD**2, ANGLE_RAD / 99)
            for unit in ("", " (g)", " (µT)", " (m/s^2)")
        ),
    ],
)
def test_data_that_hold_no_angle_claim_no_amplitude(table):
    assert read(table).kind == "other"


@pytest.mark.parametrize("frames", [[], [2 * np.arange(120)], [np.arange(120)]], ids=["rows", "every other", "bare"])
def test_a_table_without_times_asks_for_its_rate(frames):
    step = frames[0][1] if frames else 1
    table = text({0: "x,y", 2: "frame,x,y", 1: "t,x,y"}[step * len(frames)], *frames, X_M, Y_UP_M)
    with pytest.raises(Refusal, match="table-no-time"):
        read(table)
    assert_allclose(read(table, rate_hz=25 * step).time_s, TIME_S)


def test_times_rounded_until_they_repeat_are_spread_out_again():
    true_s = np.arange(600) / 29.97
    signal = read(text("t,θ", np.round(true_s, 1), 20 * np.cos(5 * true_s)))
    assert codes(signal) == ["table-times-rounded"]
    assert np.polyfit(true_s, signal.time_s, 1)[0] == approx(1, abs=5e-4)
    assert np.abs(signal.time_s - true_s).max() < 0.01


def test_times_whose_point_a_spreadsheet_took_for_thousands_are_refused():
    times = [f"{time_s:g}" for time_s in np.round(np.arange(120) / 30, 3)]
    mangled = [cell.replace(".", "") if len(cell) == 5 and cell[0] != "0" else cell for cell in times]
    with pytest.raises(Refusal, match="table-time-disordered"):
        read(text("t,θ", mangled, ANGLE_DEG))


def phone(across_gain, gravity, tilt_rad=0.0, sideways_gain=0.0):
    """What an accelerometer reads on a pendulum, with its y axis along the string."""
    time_s = np.arange(2000) / 100
    phase = math.tau * time_s / PERIOD_S
    across, along = across_gain * np.cos(phase), gravity + 1.2 * np.sin(phase) ** 2
    turned = (across + 1j * along) * np.exp(1j * tilt_rad)
    axes = np.array([turned.real, turned.imag, sideways_gain * np.sin(phase)])
    axes += np.random.default_rng(0).normal(0, 0.02, axes.shape)
    header = ",".join(
        ["Time (s)", *(f"Acceleration {axis} (m/s^2)" for axis in "xyz"), "Absolute acceleration (m/s^2)"]
    )
    return text(header, time_s, *axes, np.linalg.norm(axes, axis=0))


@pytest.mark.parametrize("gravity", [0, 9.81])
@pytest.mark.parametrize("tilt_rad", [0, 0.7])
def test_a_phone_gives_the_period_though_the_string_axis_beats_harder_at_twice_the_rate(gravity, tilt_rad):
    swing = measure_swing(read(phone(0.1, gravity, tilt_rad)))
    assert swing.period_s.value == approx(PERIOD_S, rel=1e-3)
    assert swing.amplitude_rad is None


@pytest.mark.parametrize("gravity", [0, 9.81])
def test_a_phone_that_feels_only_the_string_is_refused(gravity):
    with pytest.raises(Refusal, match="table-only-string-axis"):
        read(phone(0, gravity))


def test_a_circling_phone_gets_a_warning():
    assert codes(read(phone(1, 9.81, sideways_gain=0.8))) == ["table-not-in-a-plane"]


def test_the_user_can_choose_columns_by_heading_or_number():
    table = text("a,b,c,d", SPIN, X_M, TIME_S, Y_UP_M)
    track = read(table, time_column="C", value_columns=("b", "4"))
    assert isinstance(track, Track)
    assert_allclose(track.x_px, X_M, atol=1e-6)
    with pytest.raises(Refusal, match="table-no-such-column"):
        read(table, value_columns=("e",))


@pytest.mark.parametrize("row", listed(TABLES, "track"))
def test_a_real_table_gives_its_listed_period(row):
    recording, _ = read_recording(row["file"], (TABLES / row["file"]).read_bytes())
    assert measure_swing(recording).period_s.value == approx(float(row["period_s"]), rel=0.005)


@needs_tables
@pytest.mark.parametrize(
    ("name", "code"),
    [("phyphox-circling.csv", "table-only-string-axis"), ("kinovea-not-a-pendulum.txt", "no-free-swing")],
)
def test_a_real_table_of_something_else_gets_a_warning_or_a_refusal(name, code):
    try:
        recording, _ = read_recording(name, (TABLES / name).read_bytes())
        doubts = set(codes(measure_swing(recording)))
    except Refusal as refusal:
        doubts = {refusal.code}
    assert code in doubts
