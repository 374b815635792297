import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pendweb.lab.legacy import Event
from pendweb.lab.measure.truth import truth_table
from pendweb.lab.results import Results
from pendweb.lab.results.report import run_report
from pendweb.lab.results.sections import TOPICS
from pendweb.lab.results.setup_form import FIELDS
from pytest import approx

from pendweb.analysis.setup import Setup
from pendweb.analysis.swing import estimate
from pendweb.formats.notebook import summary_of
from pendweb.formats.tables import read_recording
from pendweb.lab.downloads import report_bytes
from pendweb.lab.events import Navigate
from pendweb.records import Refusal, Signal
from pendweb.synthetic import Release
from pendweb.words.language import Language, use_language
from tests.tracks import G_M_S2, film_of, tracked

FILM = film_of()
TRACK = tracked(FILM)
PANELS = Path(__file__).parents[3] / "site" / "panels"


def showing(recording=TRACK, unfolded=(), **typed):
    results = Results()
    for name, text in typed.items():
        results.handle(Event(name.replace("_", "-"), text))
    results.show(recording, "run.mp4")
    for name in unfolded:
        results.handle(Event(name, "on"))
    return results


def after(results, *events):
    for event in events:
        results.handle(event)
    while results.wants_ticks:
        results.handle(Event("tick"))
    return results.view()


def drag(results, start_s, end_s):
    return after(results, Event("angle-plot", numbers=(start_s, end_s)))


def test_without_a_length_there_is_no_g_but_the_length_that_the_period_implies():
    view = showing().view()
    assert view["g"].value is None
    assert view["theory"].value == approx(0.5, rel=1e-4)
    assert view["period"].value == approx(FILM.truth().period_s, rel=2e-5)
    assert view["amplitude"].value == approx(math.radians(12), rel=0.01)


def test_a_length_typed_before_or_after_gives_the_same_g_and_says_what_it_assumes():
    view = after(showing(), Event("length", "50,0"))
    assert view["g"] == showing(length="50").view()["g"]
    assert view["g"].value == approx(G_M_S2, rel=1e-4)
    assert view["g"].text.endswith("±\N{NO-BREAK SPACE}0.020 m/s²")
    assert "1 mm" in view["length-assumption"].text
    assert "warnings" not in view


@pytest.mark.parametrize("text", ["0", "-50", "half", "1e99"])
def test_a_length_that_is_no_positive_number_is_explained_and_takes_g_away(text):
    results = showing(length="50")
    results.handle(Event("length", text))
    assert results.view()["length"].error
    assert results.view()["g"].value is None


def test_a_ball_too_large_for_a_half_typed_length_is_accepted_once_the_length_is_whole():
    results = showing(bob_diameter="200", length="5")
    assert results.view()["bob-diameter"].error
    results.handle(Event("length", "50"))
    assert not results.view()["bob-diameter"].error
    assert results.setup.bob_diameter_m == approx(0.2)


@given(
    st.lists(st.tuples(st.sampled_from([*FIELDS, "shape"]), st.floats().map(str) | st.sampled_from(["", "rod", "2"])))
)
def test_whatever_is_typed_each_field_is_used_empty_or_explained(typing):
    results = Results()
    for name, text in typing:
        results.handle(Event(name, text))
    view = results.view()
    for name, (attribute, _) in FIELDS.items():
        assert (getattr(results.setup, attribute) is None) == bool(view[name].error or not view[name].text)


def test_typing_the_next_runs_length_does_not_spoil_the_saved_run_but_a_correction_counts():
    results = showing(length="49.9")
    for text in ("49.", "4", "", "5", "50", "5", "", "4", "40"):
        results.handle(Event("length", text))
    assert results.run_to_keep.setup.length_m == 0.5
    assert "keeps its 50 cm" in results.view()["kept-length"].text
    results.handle(Event("keep-length"))
    assert results.run_to_keep.setup.length_m == 0.4
    assert "kept-length" not in results.view()


def test_smoothing_changes_the_curve_and_no_number():
    results = showing(tracked(FILM, noise_px=1), length="50")
    before = results.view()
    smoothed = after(results, Event("smooth", "on"))
    assert all(smoothed[name] == before[name] for name in ("period", "small-angle-period", "g", "amplitude", "damping"))
    rough, smooth = (np.nanstd(np.diff(view["angle-plot"].curves[0].y, 4)) for view in (before, smoothed))
    assert smooth < rough / 2


def test_everything_follows_a_dragged_stretch_and_there_is_a_way_back():
    results = showing(unfolded=["spectrum"])
    whole = results.view()
    late, truth = drag(results, 29, 15), FILM.truth(15, 29)
    assert late["period"].value == approx(truth.period_s, rel=1e-4)
    assert late["spectrum-result"].value == approx(truth.period_s, rel=1e-4)
    assert late["amplitude"].value == approx(truth.amplitude_rad, rel=0.02)
    assert late["angle-plot"].selection == approx((15, 29), abs=0.1)
    assert "whole-run" in late
    assert after(results, Event("whole-run"))["period"] == whole["period"]
    assert results.run.span_s is None


def test_what_is_typed_during_a_new_fit_counts_and_the_old_result_stays_until_it_is_done():
    results = showing()
    period = results.view()["period"]
    for event in (Event("angle-plot", numbers=(15, 29)), Event("tick"), Event("slowed", "20"), Event("tick")):
        results.handle(event)
        assert results.view()["period"] == period
    view = after(results, Event("slowed", "2"), Event("tick"), Event("length", "12.5"))
    assert view["period"].value == approx(FILM.truth(15, 29).period_s / 2, rel=1e-4)
    assert view["g"].value == approx(G_M_S2, rel=3e-4)
    assert results.run_to_keep is results.run


def test_too_short_a_stretch_is_explained_and_the_result_stays():
    results = showing()
    period = results.view()["period"]
    view = drag(results, 3, 3.5)
    assert "no result" in view["stretch-refusal"].text
    assert view["period"] == period
    assert "stretch-refusal" not in drag(results, 3, 20)


def test_another_free_swing_can_be_chosen():
    releases = (Release(0, math.radians(10), catch_s=20), Release(25, math.radians(30)))
    results = showing(tracked(film_of(duration_s=35, releases=releases)))
    assert results.view()["free-swing"].chosen == "0"
    view = after(results, Event("free-swing", "1"))
    assert (view["free-swing"].chosen, len(view["free-swing"].options)) == ("1", 2)
    assert view["amplitude"].value == approx(math.radians(30), rel=0.03)


def test_slow_motion_is_suggested_and_once_typed_gives_g_over_the_same_frames():
    results = showing(tracked(film_of(duration_s=60, slowed=4)), length="50")
    assert "4 times slower" in " ".join(results.view()["warnings"].texts)
    drag(results, 20, 60)
    view = after(results, Event("slowed", "4"))
    assert view["g"].value == approx(G_M_S2, rel=3e-4)
    assert view["angle-plot"].selection == approx((5, 15), abs=0.1)
    assert view["warnings"].texts == ("Taken as slow motion: all times are divided by 4.",)


def test_a_refused_recording_leaves_no_number_on_show():
    results = showing()
    with pytest.raises(Refusal):
        results.show(tracked(film_of(duration_s=1)), "short.mp4")
    assert "period" not in results.view()


def test_a_growing_run_shows_the_same_readouts():
    results = Results()
    results.use_setup(Setup(length_m=0.5))
    results.preview(estimate(TRACK))
    view = results.view()
    assert view["length"].text == "50"
    assert view["g"].value == approx(G_M_S2, rel=1e-3)
    assert view["recent-period"].value == approx(FILM.truth(23).period_s, rel=1e-3)


def test_sections_are_computed_when_unfolded_and_kept_while_the_user_types():
    results = showing()
    assert "spectrum-plot" not in results.view()
    results.handle(Event("spectrum", "on"))
    plot = results.view()["spectrum-plot"]
    results.handle(Event("length", "50"))
    assert results.view()["spectrum-plot"] is plot


def test_every_part_has_its_place_in_the_page():
    page = "".join((PANELS / name).read_text(encoding="utf-8") for name in ("measure.html", "results.html"))
    assert set(showing(unfolded=TOPICS, length="50").view()) <= set(re.findall('data-view="(.+?)"', page))
    for name, topic in TOPICS.items():
        assert re.search(rf'data-unfold="{name}">\s*<summary>{topic.title}<', page)


def test_the_budget_adds_up_from_the_naive_g_to_the_final_one():
    typed = {"bob_diameter": "40", "bob_mass": "23.46", "string_mass": "0.1", "latitude": "45", "height": "0"}
    view = showing(unfolded=["budget"], length="50", **typed).view()
    (_, _, naive), *corrections, (_, _, final) = view["budget-corrections"].rows
    assert float(naive) == approx(4 * math.pi**2 * 0.5 / view["period"].value ** 2, abs=1e-5)
    assert len(corrections) == 5
    changes = sum(float(change.replace("−", "-")) for _, change, _ in corrections)
    assert float(naive) + changes == approx(view["g"].value, abs=3e-5)
    assert float(final) == approx(view["g"].value, abs=1e-5)
    assert "The length is the largest" in view["budget-advice"].text
    assert "+0.31 %, or 1.5 standard deviations" in view["budget-comparison"].text


def test_the_energy_falls_twice_as_fast_as_the_amplitude_and_is_split_evenly():
    kinetic, potential, total = showing(unfolded=["motion"]).view()["energy-trade-plot"].curves
    assert total.y == approx(100 * np.exp(-2 * 0.02 * total.x), abs=2)
    assert np.mean(kinetic.y) == approx(np.mean(potential.y), rel=0.02)


def test_a_fast_sensors_noise_does_not_drown_the_energy():
    track = tracked(film_of(duration_s=8, rate_hz=500), noise_px=0.1)
    _, _, total = showing(track, unfolded=["motion"]).view()["energy-trade-plot"].curves
    assert total.y == approx(100 * np.exp(-2 * 0.02 * total.x), abs=8)


def test_each_cycle_lies_on_the_exact_curve():
    view = showing(tracked(film_of(degrees=50)), unfolded=["period-amplitude"]).view()
    cycles, exact = view["period-amplitude-plot"].curves
    assert cycles.y == approx(np.interp(cycles.x, exact.x, exact.y), rel=1e-3)


def test_a_sensors_signal_gives_a_period_but_no_amplitude_anywhere():
    time_s = np.arange(0, 30, 0.02)
    values = 3 * np.exp(-0.02 * time_s) * np.sin(4.43 * time_s) + np.random.default_rng(0).normal(0, 0.01, len(time_s))
    results = showing(Signal(time_s, values, "other"), unfolded=TOPICS, length="50")
    view = results.view()
    assert view["period"].value == approx(2 * math.pi / 4.43, rel=1e-4)
    assert (view["amplitude"].value, view["small-angle-period"].value) == (None, None)
    assert not {"energy-plot", "period-amplitude-plot", "simulate-this"} & set(view)
    assert results.run.measurement.implied_length_m.relative_uncertainty > 0.004  # what a swing of 10° would add
    assert "not corrected" in view["warnings"].texts[-1]
    assert "(°)" not in results.handle(Event("report"))[0].data.decode()


def test_a_film_with_a_straight_path_keeps_its_pixels_and_names_no_amplitude():
    run = showing(replace(TRACK, y_px=np.full(len(TRACK.time_s), 200.0)), length="50").run
    header, rows = run.csv_table()
    columns = dict(zip(header, np.transpose(rows), strict=True))
    assert np.isnan(columns["angle_deg"]).all()
    assert np.ptp(columns["signal"]) == approx(np.ptp(TRACK.x_px))
    assert (run.measurement.amplitude_deg, summary_of(run.swing, run.g_m_s2).mean_amplitude_rad) == (None, None)
    assert ("Amplitude", "—") in [(label, found) for label, _, found in truth_table(FILM, run).rows]
    report = report_bytes(run_report(run)).decode()
    assert ("The path is straight" in report, "Angle (°)" in report) == (True, False)


def test_angles_that_give_no_amplitude_are_still_shown_and_saved_in_degrees():
    angle_rad = 0.1 * np.exp(2 * np.cos(4.5 * TRACK.time_s))
    results = showing(Signal(TRACK.time_s, angle_rad, "angle"))
    assert results.run.measurement.amplitude_deg is None
    assert np.ptp(results.view()["angle-plot"].curves[0].y) == approx(np.ptp(np.degrees(angle_rad)))
    assert np.ptp([row[1] for row in results.run.csv_table()[1]]) == approx(np.ptp(np.degrees(angle_rad)))


def test_the_csv_follows_the_language_until_the_user_chooses_and_reads_back():
    results = showing()
    use_language(Language("pt", ","))
    try:
        [commas] = results.handle(Event("download"))
        results.handle(Event("csv-style", "."))
        [points] = results.handle(Event("download"))
    finally:
        use_language(Language())
    assert commas.data.startswith(b"t_s;angle_deg;x_px;y_px\r\n")
    assert points.data.startswith(b"t_s,angle_deg,x_px,y_px\r\n")
    again = showing(read_recording(commas.file_name, commas.data)[0])
    assert again.run.swing.period_s.value == approx(results.run.swing.period_s.value, rel=1e-6)


def test_the_report_holds_every_section_folded_or_not():
    results = showing(length="50")
    results.notes = "Ana & Rui, <group 2>"
    [download] = results.handle(Event("report"))
    report = download.data.decode()
    assert download.file_name == "run-report.html"
    assert "9.807 ±\N{NO-BREAK SPACE}0.020 m/s²" in report
    assert "Ana &amp; Rui, &lt;group 2&gt;" in report
    assert all(topic.title in report for topic in TOPICS.values())
    assert 'class="drawing"' in report


def test_simulate_this_hands_over_the_fitted_pendulum():
    send, navigate = showing(length="50").handle(Event("simulate-this"))
    swing = send.event.payload
    assert navigate == Navigate("simulate")
    assert swing.small_angle_period_s == approx(FILM.pendulum.small_angle_period_s, rel=1e-4)
    assert swing.start_angle_rad == approx(np.interp(swing.start_s, swing.time_s, swing.angle_rad), abs=1e-3)
