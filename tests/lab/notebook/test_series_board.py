"""A series in the page: typed, imported, fitted and saved."""

import csv
import io
import math

import pytest
from pytest import approx
from tests.lab.notebook.device import Device

from pendweb.analysis.setup import Setup
from pendweb.formats.notebook import Run, RunDetails, Summary
from pendweb.records import Quantity
from tests.formats.notebook.examples import examples

G_M_S2 = 9.79
LENGTHS_CM = (25, 50, 75, 100)


def period_s(length_cm):
    return math.tau * math.sqrt(length_cm / 100 / G_M_S2)


def add_row(tab, **typed):
    for name, text in typed.items():
        tab.do(f"timing-{name}", str(text))
    return tab.do("timing-add")


@pytest.fixture
def tab():
    return Device().open_tab()


@pytest.fixture
def filled(tab):
    for length_cm in LENGTHS_CM:
        time_s = 10 * period_s(length_cm)
        add_row(tab, length=length_cm, times=f"{time_s - 0.05:.4f} {time_s + 0.05:.4f}".replace(".", ","))
    return tab


def test_stopwatch_rows_give_g_the_exponent_and_every_plot(filled):
    assert (filled["series-g"].value, filled["series-exponent"].value) == approx((G_M_S2, 0.5), rel=1e-4)
    for name in ("plot", "squares", "square-residuals", "log", "log-residuals"):
        points = filled[f"series-{name}"].curves[-1]
        assert (len(points.x), all(points.low < points.y), all(points.y < points.high)) == (4, True, True)


def test_a_wrong_row_is_pointed_out_and_can_be_left_out(filled):
    add_row(filled, length=110, times=19)
    assert any("scatter" in warning for warning in filled["series-warnings"].texts)
    filled.do("row-used", "", key=list(filled["series-rows"].views)[-1])
    assert (filled["series-g"].value, filled["series-warnings"].texts) == (approx(G_M_S2, rel=1e-4), ())
    assert filled["series-plot"].curves[-1].x.tolist() == approx([1.1])


def test_a_run_joins_the_rows_with_its_small_angle_period_and_outweighs_them(tab):
    summary = Summary(Quantity(1.02 * period_s(80), 1e-5), Quantity(period_s(80), 1e-5), 0.56)
    details = RunDetails(setup=Setup(0.8, 1e-4), summary=summary)
    tab.do("save-run", payload=Run("a", "Camera", 0, examples()[0][1], details))
    add_row(tab, length=40, times=10.1 * period_s(40))
    assert tab["series-g"].value == approx(G_M_S2, rel=1e-4)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"times": 9}, "length"),
        ({"length": 20}, "times"),
        ({"length": 20, "times": "9 x"}, "times"),
        ({"length": 20, "times": 9, "swings": 0}, "swings"),
    ],
)
def test_an_incomplete_row_is_explained_beside_its_field(tab, typed, field):
    assert add_row(tab, **typed)[f"timing-{field}"].error
    assert "series-empty" in tab


def saved_run(tab, length_cm, summary):
    details = RunDetails(setup=Setup(length_m=length_cm / 100), summary=summary)
    return tab.do("save-run", payload=Run(str(length_cm), "run", 1.7e9, examples()[0][1], details))


def test_runs_without_an_amplitude_do_not_give_a_sharp_g_that_is_too_low(tab):
    for length_cm in LENGTHS_CM:
        saved_run(tab, length_cm, Summary(Quantity(period_s(length_cm) * 1.0043, 1e-5)))  # swings of 15°
    assert tab["series-g"].text == "9.71\n±\N{NO-BREAK SPACE}0.04 m/s²"
    assert "not corrected for the size of the swing" in " ".join(tab["series-warnings"].texts)


@pytest.mark.parametrize(("g_m_s2", "is_warned_of"), [(G_M_S2, False), (10 * G_M_S2, True)])
def test_the_card_of_a_run_says_when_its_g_is_far_off(tab, g_m_s2, is_warned_of):
    measured_s = Quantity(period_s(50), 1e-4)
    (card,) = saved_run(tab, 50, Summary(measured_s, measured_s, 0.1, Quantity(g_m_s2, 0.02)))["runs"].views.values()
    assert ("run-warning" in card) == is_warned_of


def test_a_stopwatch_that_shows_minutes_can_be_copied_as_it_is(tab):
    assert add_row(tab, length=100, swings=50, times="1:40,5")["series-g"].value == approx(math.tau**2 / 2.01**2)


def test_a_second_experiment_gets_a_series_of_its_own(filled):
    add_row(filled, series="Rods", length=60, times=12.7)
    assert (filled["series-choice"].chosen, len(filled["series-rows"].views)) == ("Rods", 1)
    assert filled.do("series-choice", "")["series-g"].value == approx(G_M_S2, rel=1e-4)


def test_a_series_of_amplitudes_is_compared_with_the_exact_curve(tab):
    for amplitude_deg, ratio in ((10, 1.001907), (60, 1.073182), (90, 1.180341)):
        add_row(tab, amplitude=amplitude_deg, times=20 * ratio)
    assert tab["series-against"].chosen == "amplitude"
    assert tab["series-plot"].curves[0].y[0] == approx(2, rel=1e-5)
    assert tab["series-residuals"].curves[-1].y == approx([0, 0, 0], abs=1e-5)


@pytest.mark.parametrize(("last_s", "verdict"), [(20.05, "does not depend"), (21.5, "changes by")])
def test_a_series_of_masses_says_whether_the_mass_matters(tab, last_s, verdict):
    for mass_g, time_s in ((50, 20.0), (100, 20.1), (200, last_s)):
        add_row(tab, length=100, mass=mass_g, times=time_s)
    assert tab["series-plot"].summary.startswith(f"The period {verdict}")


def test_a_table_is_stored_only_once_its_question_is_answered(tab):
    table = "length,time\n" + "".join(f"{cm},{5 * period_s(cm):.4f}\n" for cm in LENGTHS_CM)
    tab.do("import", "lab.csv", data=table.encode())
    assert (tab["import-accept"].enabled, "5 would fit" in tab["import-warnings"].texts[0]) == (False, True)
    assert tab.do("import-swings", "5").device.records == {}
    assert tab.do("import-accept")["series-g"].value == approx(G_M_S2, rel=1e-4)
    assert tab["series-choice"].chosen == "lab.csv"


def test_the_columns_of_a_table_can_be_chosen(tab):
    table = "L (cm);to the middle;T (s)\n" + "".join(f"{cm - 2};{cm};{period_s(cm):.5f}\n" for cm in LENGTHS_CM)
    tab.do("import", "lab.csv", data=table.encode()).do("import-length", "2").do("import-accept")
    assert tab["series-g"].value == approx(G_M_S2, rel=1e-4)


@pytest.mark.parametrize("mark", ".,")
def test_a_saved_csv_file_gives_the_same_series_again(filled, mark):
    add_row(filled, length=110, times=19, amplitude=20)
    filled.do("row-used", "", key=list(filled["series-rows"].views)[-1]).do("series-csv-style", mark)
    other = Device().open_tab().do("import", "series.csv", data=filled.saved("series-csv")).do("import-accept")
    assert other["series-results"] == filled["series-results"]
    assert other.column("series-rows", "row-period") == filled.column("series-rows", "row-period")


def test_names_and_notes_stay_text_in_the_report_and_the_csv_file(tab):
    entry, recording = examples()[0]
    tab.do("save-run", payload=Run("a", "=1+<b>1</b>", 0, recording, entry.run)).do("run-notes", "<i>hm", key="a")
    report = tab.saved("series-report").decode()
    assert "=1+&lt;b&gt;1&lt;/b&gt;: &lt;i&gt;hm" in report
    assert list(csv.reader(io.StringIO(tab.saved("series-csv").decode())))[1][0] == "'=1+<b>1</b>"
