import math

import numpy as np
from pytest import approx

from pendweb.lab.events import Edited, Pressed, Send, SpanChosen, Tick
from pendweb.synthetic import Release
from pendweb.words.language import Language, use_language
from tests.lab.measure.rig import Rig, track_table
from tests.tracks import G_M_S2, film_of, tracked

FILM = film_of()


def showing(film=FILM, noise_px=0.05):
    return Rig().open(track_table(tracked(film, noise_px)))


def drag(rig, start_s, end_s):
    return rig.send(SpanChosen("angle-plot", start_s, end_s)).settle()


def test_without_a_length_there_is_no_g_but_the_length_that_the_period_implies():
    rig = showing()
    assert (rig["g"].value, "implies a length of 50.0" in rig["remark"].text) == (None, True)
    assert rig["period"].value == approx(FILM.truth().period_s, rel=2e-5)
    assert rig["amplitude"].value == approx(math.radians(12), rel=0.01)


def test_smoothing_changes_the_curve_and_no_number():
    rig = showing(noise_px=1).type("length", "50")
    readouts, rough = (rig["headline"], rig["readouts"]), rig["angle-plot"].curves[0].y
    smooth = rig.tick("smooth")["angle-plot"].curves[0].y
    assert (rig["headline"], rig["readouts"]) == readouts
    assert np.nanstd(np.diff(smooth, 4)) < np.nanstd(np.diff(rough, 4)) / 2


def test_everything_follows_a_dragged_stretch_and_there_is_a_way_back():
    rig, truth = showing(), FILM.truth(15, 29)
    period, spectrum = rig["period"], rig.blocks("spectrum")[1]
    assert drag(rig, 29, 15)["period"].value == approx(truth.period_s, rel=1e-4)
    assert rig.blocks("spectrum")[1] != spectrum
    assert rig["amplitude"].value == approx(truth.amplitude_rad, rel=0.02)
    assert rig["angle-plot"].selection == approx((15, 29), abs=0.1)
    assert (rig.press("whole-run")["period"], rig.entries()[0].run.span_s) == (period, None)
    assert rig.press("undo").entries()[0].run.span_s == (15, 29)


def test_what_is_typed_during_a_new_fit_counts_and_the_old_result_stays_until_it_is_done():
    rig = showing()
    period = rig["period"]
    for event in (SpanChosen("angle-plot", 15, 29), Tick(), Edited("slowed", "20"), Tick()):
        assert (rig.send(event)["period"], rig["status"].state, rig["report"].enabled) == (period, "fitting", False)
        assert rig.entries()[0].findings is None
    rig.send(Edited("slowed", "2"), Tick(), Edited("length", "12.5")).settle()
    assert rig["period"].value == approx(FILM.truth(15, 29).period_s / 2, rel=1e-4)
    assert rig["g"].value == rig.entries()[0].findings.summary.g_m_s2.value == approx(G_M_S2, rel=3e-4)


def test_too_short_a_stretch_is_explained_and_the_result_stays():
    rig = showing()
    period, (entry,) = rig["period"], rig.entries()
    assert "no result" in drag(rig, 3, 3.2)["stretch-refusal"].text
    assert (rig["period"], rig.entries()[0].run, rig.entries()[0].findings) == (period, entry.run, entry.findings)
    assert "stretch-refusal" not in drag(rig, 3, 20)


def test_another_free_swing_can_be_chosen():
    releases = (Release(0, math.radians(10), catch_s=20), Release(25, math.radians(30)))
    rig = showing(film_of(duration_s=35, releases=releases))
    assert (rig["free-swing"].chosen, len(rig["free-swing"].options)) == ("0", 2)
    assert rig.type("free-swing", "1")["free-swing"].chosen == "1"
    assert rig["amplitude"].value == approx(math.radians(30), rel=0.03)


def test_slow_motion_is_suggested_and_once_typed_gives_g_over_the_same_frames():
    rig = showing(film_of(duration_s=60, slowed=4)).type("length", "50")
    assert rig.warns("g-slow-motion")
    assert drag(rig, 20, 60).type("slowed", "4")["g"].value == approx(G_M_S2, rel=3e-4)
    assert rig["angle-plot"].selection == approx((5, 15), abs=0.1)
    assert rig["warnings"].texts == ("Taken as slow motion: all times are divided by 4.",)


def test_a_recording_without_a_result_is_kept_and_drawn_with_no_number():
    rig = showing().open(track_table(tracked(film_of(duration_s=0.7))))
    assert (rig["status"].state, rig["period"].value, len(rig["angle-plot"].curves[0].x)) == ("failed", None, 21)
    assert rig.entries()[1].findings.headline == ()


def test_topics_are_computed_when_unfolded_and_plots_are_kept_while_the_user_types():
    rig = showing()
    assert "blocks" not in rig["topics"].views["spectrum"]
    plots = rig.blocks("spectrum")[-1], rig["angle-plot"]
    assert (rig.type("length", "50").blocks("spectrum")[-1], rig["angle-plot"]) == plots


def test_the_csv_follows_the_language_until_the_user_chooses_and_reads_back():
    rig = showing()
    use_language(Language("pt", ","))
    try:
        commas, points = rig.saved("download"), rig.type("csv-style", ".").saved("download")
    finally:
        use_language(Language())
    assert commas.data.startswith(b"t_s;angle_deg;x_px;y_px\r\n")
    assert points.data.startswith(b"t_s,angle_deg,x_px,y_px\r\n")
    assert Rig().open((commas.file_name, commas.data))["period"].value == approx(rig["period"].value, rel=1e-6)


def test_the_report_holds_every_topic_and_what_was_written_in_the_notebook():
    rig = showing().type("length", "50")
    run_id = rig.entries()[0].id
    rig.notebook.type("run-name", "Brass bob", run_id).type("run-notes", "Ana & Rui, <group 2>", run_id)
    download = rig.saved("report")
    report = download.data.decode()
    assert download.file_name == "Brass-bob-report.html"
    assert "9.807 ±\N{NO-BREAK SPACE}0.020 m/s²" in report
    assert "Ana &amp; Rui, &lt;group 2&gt;" in report
    assert [title for title in rig.column("topics", "topic-title") if title not in report] == ["Table of cycles"]
    assert 'class="drawing"' in report


def test_simulate_this_hands_over_the_fitted_pendulum():
    effects = showing().type("length", "50").tab.laboratory.panel("measure").handle(Pressed("simulate-this"))
    swing = next(effect.event.swing for effect in effects if isinstance(effect, Send) and effect.panel == "simulate")
    assert swing.small_angle_period_s == approx(FILM.pendulum.small_angle_period_s, rel=1e-4)
    assert swing.start_angle_rad == approx(np.interp(swing.start_s, swing.time_s, swing.angle_rad), abs=1e-3)
