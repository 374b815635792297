import csv
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from pytest import approx

import pendweb
from pendweb.cli.main import main
from pendweb.experiments.series.table import table_of
from pendweb.formats.figures import Curve, Plot
from pendweb.formats.notebook import WriteUp, entry_text, read_entry
from pendweb.lab.events import Opened, PlotWanted
from pendweb.lab.measure.run_report import PhotoTaken
from pendweb.lab.saved_plots import plot_table, saved_plot
from pendweb.records import Refusal
from pendweb.words.language import Language
from tests.lab.measure.rig import BLANKS, Rig, swing_table, use_known_tracker
from tests.pair_scenes import angles_table, measured

JPEG = "/9j/4AAQSkZJRg=="
X = np.array([1.0, 2.0, 3.0])
POINTS = Curve("Timed", X, 4 * X, style="points", low=4 * X - 0.5, high=4 * X + 0.5)
PLOT = Plot("Length (m)", "T² (s²)", (POINTS, Curve("Fit", X[::2], 4 * X[::2])), "A line.", equation="T² = 4.0 L")


def words_in(svg):
    return [text.text for text in fromstring(svg).findall(".//{*}text")]


def test_a_saved_plot_has_its_title_units_legend_and_equation_and_the_png_is_the_same_drawing():
    svg = saved_plot(PLOT, PlotWanted(("plot",), "svg")).data.decode()
    assert {"T² against length", "Length (m)", "T² (s²)", "Timed", "Fit", "T² = 4.0 L", "A line."} <= set(words_in(svg))
    png = saved_plot(PLOT, PlotWanted(("plot",), "png")).arguments
    assert png["svg"] == svg
    assert png["width"] >= 1600


def test_a_german_noun_keeps_its_capital_in_the_title(monkeypatch):
    monkeypatch.setattr("pendweb.words.language._language", Language("de", ",", {"{y} against {x}": "{y} über {x}"}))
    svg = saved_plot(replace(PLOT, x_label="Länge (m)"), PlotWanted(("plot",), "svg")).data
    assert "T² über Länge" in words_in(svg)


def test_a_saved_plot_takes_the_students_title_as_text_and_shows_the_zoomed_part():
    wanted = PlotWanted(("plot",), "svg", "<b>Ours\x00", x_range=(1.0, 1.5), y_range=(4.0, 6.0))
    words = words_in(saved_plot(PLOT, wanted).data)
    assert "<b>Ours" in words
    assert "1.4" in words
    assert "3.0" not in words


def test_a_plots_table_holds_every_curve_with_its_error_bars():
    header, rows = plot_table(PLOT)
    assert (header[0], header[2], header[-1]) == ("Length (m)", "Timed: T² (s²), lower end", "Fit: T² (s²)")
    assert rows[1] == [2, 8, 7.5, 8.5, 3, 12]
    assert np.isnan(rows[2][-1])


def test_a_plot_inside_a_topic_gives_its_own_numbers():
    rig = Rig().open(swing_table(period_s=2.0))
    rig.blocks("spectrum")
    rig.send(PlotWanted(("topics", "spectrum", "blocks", "3", "block-plot"), "csv"))
    _, *rows = csv.reader(rig.tab.effects[-1].data.decode("utf-8-sig").splitlines())
    assert float(max(rows, key=lambda row: float(row[1]))[0]) == approx(0.5, abs=0.03)


def test_a_report_has_the_students_text_and_sections_also_after_a_reload():
    rig = Rig().open(swing_table())
    assert "<h2>Spectrum" in rig.saved("report").data.decode()
    rig.type("own-title", "Our swing").type("own-conclusion", "g < 10").tick("section-chosen", False, row="spectrum")
    rig = Rig(rig.tab.device.reload(rig.tab))
    rig.notebook.press("run-open", rig.entries()[0].id)
    report = rig.saved("written-report").data.decode()
    assert "<h1>Our swing" in report
    assert "<h2>Conclusion</h2><p>g &lt; 10" in report
    assert "<h2>Spectrum" not in report
    assert "<h2>Aim" not in report
    assert "<h2>Friction" in report


def test_no_choice_of_sections_drops_a_reports_warnings():
    rig = Rig().open(swing_table(period_s=2.0)).type("length", "50").tick("section-chosen", False, row="results")
    assert "<h2>Warnings</h2><ul><li>g came out as" in rig.saved("report").data.decode()


def test_text_written_in_two_tabs_at_once_is_joined():
    rig = Rig().open(swing_table())
    other = Rig(rig.tab.device.open_tab())
    other.notebook.press("run-open", rig.entries()[0].id)
    for tab, text in ((rig, "Ana's aim"), (other, "Rui's aim")):
        tab.tab.store.put(replace(tab.entries()[0], write_up=WriteUp({"aim": text})))
    rig.send(Opened()), other.send(Opened()).settle()
    assert sorted(rig["own-aim"].text.splitlines()) == ["Ana's aim", "Rui's aim"]


def test_a_picture_is_stored_only_on_request_and_can_be_removed(monkeypatch):
    use_known_tracker(monkeypatch)
    rig = Rig().start_camera().feed(BLANKS).press("stop")
    assert rig.entries()[0].write_up is None
    assert "<img" not in rig.saved("report").data.decode()
    (order,) = rig.press("photo-take").commands("images.takePhoto")
    assert order["svg"].count("<circle") > 100
    rig.send(PhotoTaken(order["key"], JPEG)).settle()
    assert f"data:image/jpeg;base64,{JPEG}" in rig.saved("report").data.decode()
    assert JPEG in rig.notebook.saved("series-report").data.decode()
    assert JPEG not in rig.notebook.tick("section-chosen", False, row="photo").saved("series-report").data.decode()
    assert JPEG not in str(rig.press("photo-remove").tab.device.records)


def test_a_notebooks_photo_that_is_no_jpeg_is_refused():
    entry = replace(Rig().open(swing_table()).entries()[0], write_up=WriteUp(photo=JPEG))
    assert read_entry(entry_text(entry)) == entry
    with pytest.raises(Refusal):
        read_entry(entry_text(entry).replace(JPEG, "<svg>"))


def test_the_table_of_cycles_is_the_same_in_the_page_the_terminal_and_python(tmp_path):
    name, data = swing_table(period_s=2.0, duration_s=50)
    rig = Rig().open((name, data))
    (path := tmp_path / name).write_bytes(data)
    pendweb.measure(path, cycles=tmp_path / "python.csv")
    assert main(["measure", str(path), "--cycles", str(tmp_path / "terminal.csv")]) == 0
    saved = rig.saved("download-cycles").data
    assert saved == (tmp_path / "python.csv").read_bytes() == (tmp_path / "terminal.csv").read_bytes()
    table = np.genfromtxt(tmp_path / "python.csv", delimiter=",", names=True)
    assert table["peak_deg"] == approx(5 * np.exp(-0.01 * table["t_s"]), rel=2e-3)
    assert table["period_s"] == approx(2, rel=1e-3)
    assert len(rig.blocks("cycles")[-1].rows) == len(table) > 20
    values = {label: float(value.split()[0]) for label, _, value in rig.blocks("quality")[1].rows}
    assert [values["Q by fitting"], values["Q by counting"]] == approx([np.pi / 0.02] * 2, rel=0.03)
    assert values["Logarithmic decrement, δ"] == approx(0.02, rel=0.01)
    [entry] = entries = rig.tab.store.entries.values()
    assert table_of(entry.series, entries).columns["@counted-quality"].values == approx([np.pi / 0.02], rel=0.03)


def test_a_double_pendulums_own_curve_is_stored_with_its_run_and_a_bad_one_changes_nothing():
    table = angles_table(measured(duration_s=3))
    rig = Rig().type("kind", "double").open(("double.csv", table)).pick("own-curve", "mine.csv", table)
    rig.pick("own-curve", "empty.csv", b"")
    assert "empty" in rig["own-curve-refusal"].text
    rig = Rig(rig.tab.device.reload(rig.tab))
    rig.notebook.press("run-open", rig.entries()[0].id)
    assert "Your curve" in [curve.label for curve in rig.blocks("own")[-1].curves]
    assert rig.press("own-curve-remove").entries()[0].run.own_curve is None
    assert rig.press("undo").entries()[0].run.own_curve.name == "mine.csv"
