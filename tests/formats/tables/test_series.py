"""From a stopwatch table to timings."""

import math

import numpy as np
import pytest
from pytest import approx

from pendweb.formats.tables import TableOptions, read_sheet
from pendweb.formats.tables.series.timings import series_in
from pendweb.formats.tables.units import CENTIMETRE, MILLIMETRE
from pendweb.records import Refusal
from tests.formats.tables.made_up import text

M = np.array([0.2, 0.4, 0.6, 0.8, 1.0])
CM, T = 100 * M, math.tau * np.sqrt(M / 9.8)
ONES = np.ones(5)


def read(table, swings=None, unit=None, **options):
    return series_in(read_sheet("data", table.encode()), TableOptions(swings=swings, length_unit=unit, **options))


def codes(reading):
    return [caution.code for caution in reading.cautions]


@pytest.mark.parametrize(
    "table",
    [
        text("Length (cm),Period (s)", CM, T),
        text("T (s);L (m)", T, M, separator=";", mark=","),
        text("L,T\ncm,ms", CM, 1000 * T),
        text("Trial,l/cm,time for 10 oscillations (s)", np.arange(1, 6), CM, 10 * T),
        text("L (mm),20T (s)", 1000 * M, 20 * T),
        text("L (cm),t10 (s),T (s),T² (s²),g (m/s²)", CM, 10 * T, T, T**2, 9.8 * ONES),
        text("L (m),T^2,T", M, T**2, T),
        text("L (cm),t1,t2,t3,mean,T", CM, 10 * T - 0.1, 10 * T + 0.1, 10 * T, 10 * T, T),
        text(",Time of five swings,,\nLength (cm),1,2,3", CM, 5 * T - 0.1, 5 * T + 0.1, 5 * T),
        text("length (m),swings,time (s)", M, [20, 20, 10, 10, 5], T * [20, 20, 10, 10, 5]),
        text("Comprimento (cm),Tempo de 10 oscilações (s)", CM, 10 * T),
        text("Length (in),half period (s)", CM / 2.54, T / 2),
        text("Mass (g),Length (cm),Period (s)", 50 * ONES, CM, T),
        text("Fadenlänge l in cm;Zeit für 10 Schwingungen in s", CM, 10 * T, separator=";", mark=","),
        text("Longueur (cm);Durée de 10 oscillations (s)", CM, 10 * T, separator=";", mark=","),
        text("Length / cm (±0.1),Period x10 / s (±0.2)", CM, 10 * T),
        text("L (cm),t (s) n=20", CM, 20 * T),
        text("Length (m),Time for 20 swings (s),\n,Trial 1,Trial 2", M, 20 * T + 0.1, 20 * T - 0.1),
        text("Thread length (cm),Radius (cm),Effective length (cm),Period (s)", CM - 1, ONES, CM, T),
        text("L (m),T_exp (s),T_calc (s),T theory (s)", M, T, 1.01 * T, 1.02 * T),
        text("L (m),T² (s²)", M, T**2),
        text("L (m),Period squared,error", M, T**2, 0.1 * ONES),
        text("L (dm),f (Hz)", 10 * M, 1 / T),
        text("L (m),Frequenz (1/s)", M, 1 / T),
        text("L (m),ω (rad/s)", M, math.tau / T),
        text("L (cm),Swings in 30 s", CM, 30 / T),
        text("L (cm),Oscillations per minute", CM, 60 / T),
        text("L (m),Fitted period (s)", M, T),
        text("L (m) (to 1 %),Oscillation period in seconds", M, T),
        text("L (m),T,T2", M, T, T**2),
        text("L (m),T measured,T accepted,T fit", M, T, 1.05 * T, 1.02 * T),
        text("L (m),Period of the pendulum in theory,Period of the pendulum", M, 1.05 * T, T),
        text("Lab 2 Period of a pendulum\nL (cm),t (s)", CM, T),
        text("L (cm),Trial 2 period", CM, T),
        text("L (m),Time for ½ swing (s)", M, T / 2),
        text("L (cm),Time for 10 half swings (s)", CM, 5 * T),
        "Length (cm)," + ",".join(map(str, CM)) + "\nPeriod (s)," + ",".join(map(str, T)),
    ],
)
def test_a_table_that_says_what_it_holds_needs_no_options(table):
    reading = read(table)
    assert [timing.length_m for timing in reading.timings] == approx(M, rel=1e-5)
    assert [timing.period_s for timing in reading.timings] == approx(T, rel=1e-5)
    assert codes(reading) == []


@pytest.mark.parametrize("table", [text("length,period", CM, T), text("", CM, T), text("", T, CM), text("X,Y", CM, T)])
def test_a_missing_unit_is_found_from_the_size_of_g_and_told(table):
    assert [timing.length_m for timing in read(table).timings] == approx(M)
    assert codes(read(table)) == ["series-assumed-unit"]


def test_an_impossible_unit_is_overruled_and_told_unless_the_user_insists():
    table = text("L (mm),L error (mm),T (s),T error (s)", M, 0.0005 * ONES, T, 0.002 * ONES)
    first = read(table).timings[0]
    assert (first.length_m, first.length_uncertainty_m, first.time_uncertainty_s) == approx((0.2, 0.0005, 0.002))
    assert codes(read(table)) == ["series-wrong-unit"]
    assert read(table, 1, MILLIMETRE).timings[0].length_m == approx(0.0002)


@pytest.mark.parametrize("swings", [0.5, 5, 10, 20])
@pytest.mark.parametrize("header", ["length,time", "length (cm),time (s)"])
def test_an_unstated_count_of_swings_is_asked_for_and_never_guessed(swings, header):
    table = text(header, CM, swings * T)
    with pytest.raises(Refusal, match="series-swings") as refused:
        read(table)
    assert refused.value.facts["swings"] == swings
    assert [timing.period_s for timing in read(table, swings, CENTIMETRE).timings] == approx(T)


def test_small_bare_columns_are_uncertainties_and_like_ones_are_trials():
    errors = read(text("", M, T, 0.002 * ONES, 0.03 * ONES)).timings[0]
    assert (len(errors.times_s), errors.length_uncertainty_m, errors.time_uncertainty_s) == (1, 0.002, 0.03)
    assert len(read(text("", M, T, T + 0.02, T - 0.03, T - 0.01 / 3)).timings[0].times_s) == 3


def test_a_table_may_vary_the_amplitude_or_the_mass():
    assert read("angle,period\n10,2.0\n30,2.03\n").timings[1].amplitude_rad == approx(math.pi / 6)
    assert read("mass (g),time for 10 swings\n50,20.1\n100,20.0\n").timings[1].mass_kg == approx(0.1)


def test_rows_without_a_time_are_left_out_and_counted():
    reading = read("L (m),T (s)\n0.25,1.0\n0.5,\n0.75,0\n1,2.0\n")
    assert [timing.length_m for timing in reading.timings] == [0.25, 1]
    assert [(caution.code, caution.facts["count"]) for caution in reading.cautions] == [("series-rows-skipped", 2)]


def test_a_length_merged_over_its_trials_counts_for_each_but_a_missing_one_is_not_made_up():
    merged = read("L (m),T (s)\n0.25,1.0\n,1.01\n1,2.0\n,2.01\n")
    assert [timing.length_m for timing in merged.timings] == [0.25, 0.25, 1, 1]
    gap = read("L (m),T (s)\n0.25,1.0\n,1.4\n1,2.0\n")
    assert [timing.length_m for timing in gap.timings] == [0.25, 1]


def test_the_user_can_choose_the_lengths_and_the_times():
    table = text("L (cm),to the middle (cm),T (s),second try (s)", CM - 2, CM, 1.1 * T, T)
    timings = read(table, length_column="to the middle", time_column="4").timings
    assert [timing.length_m for timing in timings] == approx(M)
    assert [timing.period_s for timing in timings] == approx(T, rel=1e-5)


@pytest.mark.parametrize(
    "table",
    [
        text("L (cm),T (s)", CM, T) + "\nMass (g),T (s)\n50,2.0\n100,2.0\n150,2.0\n",
        text("L (cm),T (s)", CM, T) + text("L (m),T (s)", M, T),
        text("L (cm),T (s),Mass (g),T (s)", CM, T, 50 * np.arange(1, 6), 1.5 * ONES),
        text("L (cm),T (s),L (cm),T (s)", CM, T, 1.21 * CM, 1.1 * T),
    ],
)
def test_a_second_table_below_or_beside_the_first_is_left_out_with_a_warning(table):
    assert [timing.period_s for timing in read(table).timings] == approx(T, rel=1e-5)
    assert codes(read(table)) == ["table-several-tables"]


def test_the_same_headings_again_go_on_with_the_table():
    assert len(read(2 * text("L (cm),T (s)", CM, T)).timings) == 10


@pytest.mark.parametrize("heading", ["% error", "Error (%)", "relative error"])
def test_a_relative_error_is_not_taken_for_seconds(heading):
    assert read(text(f"L (m),T (s),{heading}", M, T, 2 * ONES)).timings[0].time_uncertainty_s is None


def test_bare_amplitudes_are_degrees_unless_they_are_small_and_then_a_warning_says_so():
    degrees, radians = (read(text("L (m),angle,T (s)", M, angle * ONES, T)) for angle in (1.5, 0.2))
    assert (degrees.timings[0].amplitude_rad, codes(degrees)) == (approx(math.radians(1.5)), [])
    assert (radians.timings[0].amplitude_rad, codes(radians)) == (0.2, ["series-assumed-radians"])


def test_a_recording_is_not_taken_for_a_series():
    with pytest.raises(Refusal, match="series-is-a-recording"):
        read(text("t,x,y", T, M, M))


HAND = np.array([0.004, -0.006, 0.002, 0.005, -0.003])


@pytest.mark.parametrize(
    ("table", "warnings"),
    [
        *((text(f"L (m),{name} (s),T_exp (s)", M, 0.98 * T, T), []) for name in ("T_teo", "T_th", "Tth", "T théo")),
        (text("Thread l (cm),r (cm),L = l + r (cm),T (s)", CM - 1.2, 1.2 * ONES, CM, T), []),
        (text("L (cm),Length to the hook (cm),T (s)", CM, CM - 2, T), ["series-several-lengths"]),
        (text("L (cm),Start (s),End (s),Swings", CM, 0.4 + HAND, 0.4 + HAND + 20 * T, 20 * ONES), []),
        (text("L (cm),t1 (s),t2 (s),Swings", CM, [5, 61, 130, 170, 255], [5, 61, 130, 170, 255] + 9 * T, 9 * ONES), []),
        (text("L (cm),T 1 (s),T 2 (s),T 3 (s)", CM, 0.9 * T, T + HAND, T - HAND), ["series-trials-differ"]),
        (
            text(
                "Periods\nTrial," + ",".join(f"{cm:.0f} cm" for cm in CM), [1, 2], *np.transpose([T + HAND, T - HAND])
            ),
            [],
        ),
        (text(",".join(f"L = {m:.1f} m" for m in M), *np.transpose([T + HAND, T - HAND])), []),
        (text("L (m),T (s)", [0.1, *M], ["NaN", *T]), ["series-rows-skipped"]),
    ],
)
def test_the_measured_times_and_the_whole_length_are_found_and_any_choice_is_told(table, warnings):
    reading = read(table)
    assert [timing.length_m for timing in reading.timings] == approx(M, rel=1e-5)
    assert [timing.period_s for timing in reading.timings] == approx(T, rel=1e-5)
    assert codes(reading) == warnings


def test_of_two_columns_that_differ_the_one_with_the_textbooks_g_is_not_the_measured_one():
    reading = read(text("L (m),Ta (s),Tm (s)", M, T, 1.02 * T + HAND))
    assert ([column.label for column in reading.time_columns], codes(reading)) == (["Tm (s)"], ["series-trials-differ"])


def test_a_bare_x_is_the_amplitude_if_that_was_varied():
    reading = read(
        "x y dx dy\n1.4 1.46 0.04 0.03\n-1.4 1.46 0.04 0.03\n0.2 1.3 0.04 0.03\n-0.2 1.3 0.04 0.03\n",
        varies_amplitude=True,
    )
    assert [(timing.amplitude_rad, timing.length_m) for timing in reading.timings[1:3]] == [(1.4, None), (0.2, None)]
