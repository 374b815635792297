import math
from dataclasses import replace

import numpy as np
from pytest import approx

from pendweb.analysis.setup import Setup
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.result import report_bytes
from pendweb.experiments.run import Run
from pendweb.formats.figures import Plot
from pendweb.records import Signal
from pendweb.slices import finish
from tests.tracks import film_of, tracked

TRACK = tracked(film_of())


def result_of(recording=TRACK, **setup):
    return finish(experiment_of("simple").analyse(Run(recording=recording, setup=Setup(**setup))))


def blocks_of(result, name):
    return next(topic for topic in result.topics() if topic.name == name).blocks()


def test_the_budget_adds_up_from_the_naive_g_to_the_final_one():
    ball = {"bob_diameter_m": 0.04, "bob_mass_kg": 0.02346, "string_mass_kg": 1e-4}
    result = result_of(length_m=0.5, latitude_rad=math.pi / 4, height_m=0, **ball)
    _, table, _, _, advice, _, comparison = blocks_of(result, "budget")
    (_, _, naive), *corrections, (_, _, final) = table.rows
    assert float(naive) == approx(4 * math.pi**2 * 0.5 / result.swing.period_s.value**2, abs=1e-5)
    assert len(corrections) == 5
    changes = sum(float(change.replace("−", "-")) for _, change, _ in corrections)
    assert float(naive) + changes == approx(result.g_m_s2.value, abs=3e-5)
    assert float(final) == approx(result.g_m_s2.value, abs=1e-5)
    assert "The length is the largest" in advice
    assert "+0.31 %" in comparison


def test_the_energy_falls_twice_as_fast_as_the_amplitude_and_is_split_evenly():
    kinetic, potential, total = blocks_of(result_of(), "motion")[2].curves
    assert total.y == approx(100 * np.exp(-2 * 0.02 * total.x), abs=2)
    assert np.mean(kinetic.y) == approx(np.mean(potential.y), rel=0.02)


def test_a_fast_sensors_noise_does_not_drown_the_energy():
    _, _, total = blocks_of(result_of(tracked(film_of(duration_s=8, rate_hz=500), noise_px=0.1)), "motion")[2].curves
    assert total.y == approx(100 * np.exp(-2 * 0.02 * total.x), abs=8)


def test_each_cycle_lies_on_the_exact_curve():
    cycles, exact, _ = blocks_of(result_of(tracked(film_of(degrees=50))), "period-amplitude")[1].curves
    assert cycles.y == approx(np.interp(cycles.x, exact.x, exact.y), rel=1e-3)


def test_a_sensors_signal_gives_a_period_but_no_amplitude_anywhere():
    time_s = np.arange(0, 30, 0.02)
    values = 3 * np.exp(-0.02 * time_s) * np.sin(4.43 * time_s) + np.random.default_rng(0).normal(0, 0.01, len(time_s))
    result = result_of(Signal(time_s, values, "other"), length_m=0.5)
    measurement = result.measurement()
    assert measurement.period_s.value == approx(2 * math.pi / 4.43, rel=1e-4)
    assert (measurement.amplitude_deg, measurement.small_angle_period_s, result.for_the_simulator()) == (None,) * 3
    assert sum(isinstance(it, Plot) for name in ("motion", "period-amplitude") for it in blocks_of(result, name)) == 1
    assert measurement.implied_length_m.relative_uncertainty > 0.004  # what a swing of 10° would add
    assert measurement.warnings[-1].code == "g-without-amplitude"
    assert np.isnan(measurement.samples.angle_rad).all()
    assert "(°)" not in report_bytes(result.report()).decode()


def test_a_film_with_a_straight_path_keeps_its_pixels_and_names_no_amplitude():
    result = result_of(replace(TRACK, y_px=np.full(len(TRACK.time_s), 200.0)), length_m=0.5)
    header, rows = result.csv_table()
    columns = dict(zip(header, np.transpose(rows), strict=True))
    assert np.isnan(columns["angle_deg"]).all()
    assert np.ptp(columns["signal"]) == approx(np.ptp(TRACK.x_px))
    assert (result.measurement().amplitude_deg, result.summary.mean_amplitude_rad) == (None, None)
    report = report_bytes(result.report()).decode()
    assert ("The path is straight" in report, "Angle (°)" in report) == (True, False)


def test_angles_that_give_no_amplitude_are_still_shown_and_saved_in_degrees():
    angle_rad = 0.1 * np.exp(2 * np.cos(4.5 * TRACK.time_s))
    result = result_of(Signal(TRACK.time_s, angle_rad, "angle"))
    assert result.measurement().amplitude_deg is None
    assert np.ptp(result.overview().plot.curves[0].y) == approx(np.ptp(np.degrees(angle_rad)))
    assert np.ptp([row[1] for row in result.csv_table()[1]]) == approx(np.ptp(np.degrees(angle_rad)))
