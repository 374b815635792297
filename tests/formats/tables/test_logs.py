"""Logs of any sensor, hung any way, and lists of times: the right period, or a warning that names the doubt."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy.spatial.transform import Rotation

from pendweb.analysis.passages import fit_passages
from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.tables import TableOptions, read_recording
from pendweb.records import Refusal, Track
from tests.formats.tables.made_up import text

G_M_S2 = 9.81
TIME_UNITS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
HEADINGS = {
    "accelerometer": ["Acceleration x (m/s^2),Acceleration y (m/s^2),Acceleration z (m/s^2)", "AcX,AcY,AcZ", "z,y,x"],
    "linear": ["ax,ay,az", "x,y,z", "gx,gy,gz"],
    "gyroscope": ["Gyroscope x (rad/s),Gyroscope y (rad/s),Gyroscope z (rad/s)", "GyX,GyY,GyZ", "x,y,z"],
    "both": ["AcX,AcY,AcZ,GyX,GyY,GyZ", "ax,ay,az,gx,gy,gz"],
    "positions": ["x,y", "x (cm),y (cm)"],
    "height": ["y", "height", "Voltage (V)"],
    "speed": ["v", "speed (m/s)"],
    "vertical velocity": ["vy", "Velocity (m/s)"],
    "one axis": ["ay", "Acceleration (m/s^2)", "force"],
    "size of the angle": ["angle (deg)", "theta", "x"],
    "angle": ["angle", "θ (rad)"],
}
ABOUT_THE_UNIT = {"table-assumed-milliseconds", "table-assumed-time-unit"}


def swing(period_s=1.4, rate_hz=30, duration_s=15, amplitude_rad=0.3, phase_rad=0.0):
    time_s = np.arange(round(rate_hz * duration_s)) / rate_hz
    wave = amplitude_rad * np.exp((1j * math.tau / period_s - 0.01) * time_s + 1j * phase_rad)
    return time_s, wave.real, (1j * math.tau / period_s * wave).real


def readings(sensor, angle, rate, period_s, random):
    length_m = G_M_S2 * (period_s / math.tau) ** 2
    turn, zero = Rotation.random(random_state=random).as_matrix(), np.zeros(len(angle))
    turn = turn if random.random() < 0.7 else np.eye(3)[random.permutation(3)]
    # A sensor at the centre of oscillation feels nothing sideways.
    sideways = random.choice([0, 0.003, 0.03, 0.3]) * G_M_S2 * angle
    felt = turn @ [sideways, length_m * rate**2 + G_M_S2 * np.cos(angle), zero]
    linear = turn @ [-G_M_S2 * np.sin(angle), length_m * rate**2, zero]
    spin = turn @ [zero, zero, rate]
    return {
        "accelerometer": felt,
        "linear": linear if random.random() < 0.5 else felt - turn @ [zero, G_M_S2 + zero, zero],
        "gyroscope": spin,
        "both": np.vstack([felt, spin]),
        "positions": np.array([np.sin(angle), -np.cos(angle)]),
        "height": np.array([1 - np.cos(angle)]),
        "speed": np.abs([rate]),
        "vertical velocity": np.array([np.sin(angle) * rate]),
        "one axis": felt[np.ptp(felt, axis=1) > 1e-4][:1],
        "size of the angle": np.abs([np.degrees(angle)]),
        "angle": np.array([angle]),
    }[sensor]


def made_up_log(seed):
    random = np.random.default_rng(seed)
    sensor, unit = random.choice(list(HEADINGS)), random.choice(list(TIME_UNITS))
    period_s, rate_hz = random.uniform(0.6, 3), random.choice([20, 30, 50, 100])
    time_s, angle, rate = swing(
        period_s, rate_hz, random.uniform(6, 12) * period_s, *random.uniform([0.1, 0], [0.7, 6])
    )
    values = readings(sensor, angle, rate, period_s, random)
    values = values + random.normal(0, random.choice([1e-4, 0.003, 0.02]) * values.std(axis=1).max(), values.shape)
    values = np.abs(values) if sensor == "size of the angle" else values
    if len(values) > 2:
        values = values * random.choice([1, 1 / G_M_S2, 1670]) + random.choice([0, 0, 512])
    names = random.choice([*HEADINGS[sensor], ",".join("abcdef"[: len(values)]), ""])
    clock = random.choice(["time", f"t ({unit})"])
    is_stated = bool(names) and clock != "time"
    table = text(names and f"{clock},{names}", time_s * TIME_UNITS[unit], *values, digits=".7g")
    return table, period_s, time_s, is_stated


def strongest_period_s(recording):
    """By a plain periodogram, which knows nothing of the reader."""
    values = recording.x_px if isinstance(recording, Track) else recording.values
    heights = np.abs(np.fft.rfft(values - values.mean(), 16 * len(values)))
    return 16 * len(values) * np.mean(np.diff(recording.time_s)) / np.argmax(heights)


@settings(max_examples=120)
@example(141)
@example(149)
@example(472)
@given(st.integers(0, 2**32 - 1))
def test_no_log_gives_half_the_period_or_a_wrong_unit_of_time_unless_a_warning_names_it(seed):
    table, period_s, time_s, is_stated = made_up_log(seed)
    try:
        recording, _ = read_recording("log", table.encode())
    except Refusal as refusal:
        doubts, recording = {refusal.code}, None
    if recording is None:
        assert doubts == {"table-only-string-axis"}
        return
    doubts = {caution.code for caution in recording.cautions}
    assert recording.time_s[-1] == approx(time_s[-1], rel=1e-4)
    assert not (is_stated and doubts & ABOUT_THE_UNIT)
    assert strongest_period_s(recording) == approx(period_s, rel=0.05) or "table-may-beat-twice" in doubts


def read(table, **options):
    recording, _ = read_recording("log", table.encode(), TableOptions(**options))
    return recording, [caution.code for caution in recording.cautions]


TIME_S, ANGLE_RAD, RATE_RAD_S = swing()
ANGLE_DEG = np.degrees(ANGLE_RAD)


@pytest.mark.parametrize("header", ["", "t,a,b,c", "t,y,speed,q"])
def test_of_columns_that_swing_the_slower_is_the_pendulum(header):
    recording, doubts = read(text(header, TIME_S, 50 * ANGLE_RAD**2, 9 + RATE_RAD_S**2, ANGLE_RAD))
    assert_allclose(recording.values, ANGLE_RAD, atol=1e-6)
    assert doubts == []


def test_an_angle_without_its_sign_gets_it_back():
    recording, doubts = read(text("t,angle (deg)", TIME_S, np.abs(ANGLE_DEG)))
    assert_allclose(recording.values, ANGLE_RAD, atol=2e-3)
    assert doubts == ["table-no-sign"]


def test_two_pendulums_are_both_named_and_joined_ones_are_known_by_their_beat():
    time_s, slow, _ = swing(1.6, duration_s=50)
    fast = swing(1.47, duration_s=50)[1]
    assert read(text("t,x1,x2", time_s, slow, fast))[1] == ["table-several-swings"]
    assert "table-several-swings" in read(text("t,red,blue", time_s, slow, fast))[1]
    assert read(text("t,angle 1 (rad),angle 2 (rad)", time_s, slow + fast, slow - fast))[1][0] == "table-looks-coupled"


@pytest.mark.parametrize(
    ("values", "kind", "doubt"),
    [
        (ANGLE_RAD % math.tau, "angle", "table-assumed-radians"),
        (np.round(512 + 195 * ANGLE_RAD), "other", "table-angle-counts"),
        (ANGLE_DEG / 2 + 135, "angle", "table-assumed-degrees"),
    ],
)
def test_a_bare_angle_in_an_odd_unit_is_told(values, kind, doubt):
    recording, doubts = read(text("t,angle", TIME_S, values))
    assert (recording.kind, doubts) == (kind, [doubt])


def test_a_row_without_its_time_is_counted():
    assert read(text("t,angle (deg)", [0, "", *TIME_S[2:]], ANGLE_DEG))[1] == ["table-rows-without-time"]


def test_milliseconds_that_step_like_seconds_are_known_by_the_period():
    time_s, angle_rad, _ = swing(0.7, rate_hz=2000, duration_s=3)
    recording, doubts = read(text("time,angle (rad)", 1000 * time_s, angle_rad))
    assert (recording.time_s[-1], doubts) == (approx(time_s[-1]), ["table-assumed-milliseconds"])


def test_every_fifth_frame_under_the_name_of_time_asks_for_the_rate():
    table = text("time,angle (deg)", np.arange(0, 450, 5), ANGLE_DEG[::5])
    with pytest.raises(Refusal, match="table-time-unit"):
        read(table)
    assert_allclose(read(table, rate_hz=30)[0].time_s, TIME_S[::5])


@pytest.mark.parametrize("step", [1, 2])
def test_time_codes_that_count_frames_are_not_read_as_hundredths(step):
    codes = [f"00:00:{frame // 30:02}:{frame % 30:02}" for frame in range(0, 450, step)]
    recording, doubts = read(text("time,angle (deg)", codes, ANGLE_DEG[::step]))
    assert_allclose(recording.time_s, TIME_S[::step])
    assert doubts == ["table-assumed-frame-rate"]


PERIOD_S, COUNT = 1.421, np.arange(16)
HALVES_S, POLLED_S = 0.3 + COUNT * PERIOD_S / 2, np.arange(1200) / 100
IS_BLOCKED = np.abs(np.sin(math.tau * (POLLED_S - 0.3) / PERIOD_S)) < 0.12
SOFT_SHADOW = np.exp(-np.square(np.sin(math.tau * (POLLED_S - 0.3) / PERIOD_S) / 0.25))
BY_HAND_S = (COUNT + 1) * PERIOD_S + np.random.default_rng(1).normal(0, 0.03, 16)
HALF, WHOLE = ["table-assumed-half-swings"], ["table-assumed-whole-swings"]


@pytest.mark.parametrize(
    ("table", "doubts"),
    [
        (text("Time (s),State", POLLED_S, 1.0 * IS_BLOCKED), HALF),
        (text("Time (s),light", POLLED_S, 800 - 700 * IS_BLOCKED + np.arange(1200) % 7), HALF),
        (text("Time (s),Illuminance (lx)", POLLED_S, 300 - 250 * SOFT_SHADOW + np.arange(1200) % 7), HALF),
        (text("Time (s),State", np.sort([*HALVES_S, *(HALVES_S + 0.02)]), 1 - np.arange(32) % 2), HALF),
        (text("Time (s),Period (s)", HALVES_S, np.full(16, PERIOD_S)), []),
        (text("Period (s)", np.diff(BY_HAND_S)), []),
        (text("Lap,Time (s)", COUNT + 1, BY_HAND_S), WHOLE),
        (text("Lap,Lap time", COUNT[1:], [f"00:{lap:05.2f}" for lap in np.diff(BY_HAND_S)]), WHOLE),
        (text("", 1000 * BY_HAND_S, digits=".0f"), ["table-assumed-milliseconds", *WHOLE]),
        (text("t (s),angle (deg)", HALVES_S, 20 * (-0.98) ** COUNT), []),
    ],
    ids=["gate", "light", "soft", "edges", "with periods", "periods", "splits", "laps", "bare ms", "turning points"],
)
def test_a_list_of_times_is_a_recording(table, doubts):
    recording, found_doubts = read(table)
    assert (fit_passages(recording).period_s.value, found_doubts) == (approx(PERIOD_S, rel=3e-3), doubts)
    assert kind_of_data("log", table.encode()) == "recording"


@pytest.mark.parametrize("swings", [0.5, 1, 10])
def test_the_user_can_say_how_many_swings_lie_between_two_times(swings):
    recording, doubts = read(text("Time (s)", (COUNT + 1) * swings * PERIOD_S), swings=swings)
    assert (fit_passages(recording).period_s.value, doubts) == (approx(PERIOD_S), [])


@pytest.mark.parametrize("header", ["t,x", "t,angle (deg)", ""])
def test_a_swing_with_few_rows_a_second_is_no_list(header):
    time_s, angle_rad, _ = swing(rate_hz=3.3, duration_s=12)
    assert read(text(header, time_s, 50 * angle_rad))[0].kind != "passages"
