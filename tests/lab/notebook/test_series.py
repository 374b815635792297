"""A series in the page: typed, imported, corrected, stored and saved."""

import cProfile
import csv
import io
import math
import pstats
from dataclasses import replace

import pytest
from pytest import approx

from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing
from pendweb.experiments.series.table import GROUP, new_row, table_of
from pendweb.formats.notebook import Findings, RunDetails, Summary, notebook_bytes
from pendweb.lab.notebook.series import PAGE_ROWS
from pendweb.records import Quantity
from tests.formats.notebook.examples import examples
from tests.lab.notebook.series_steps import (
    G_M_S2,
    LENGTHS_CM,
    add_column,
    add_row,
    cells_of,
    headings,
    imported,
    new_notebook,
    parameters,
    period_s,
    points,
    row_ids,
    set_graph,
    texts_of,
    with_lengths,
)


@pytest.fixture
def notebook():
    return new_notebook()


@pytest.fixture
def filled(notebook):
    return with_lengths(notebook)


def with_runs(notebook, *runs, name="run"):
    """Each is a set-up and a summary."""
    example, contents = examples()[0]
    changes = (
        {"id": f"run-{at}", "run": RunDetails(setup=setup), "findings": Findings(summary=summary)}
        for at, (setup, summary) in enumerate(runs)
    )
    entries = [(replace(example, name=name, notes="", **each), contents) for each in changes]
    return notebook.pick("import", "runs.json", notebook_bytes(entries))


def warnings(notebook):
    return " ".join(notebook["series-warnings"].texts)


def test_stopwatch_rows_give_g_and_the_exponent_in_every_form_of_the_law(filled):
    for preset in ("length", "intercept", "root", "log"):
        filled.type("series-against", preset)
        assert (filled["series-g"].value, filled["series-exponent"].value) == approx((G_M_S2, 0.5), rel=1e-4)
        assert points(filled, "series-residuals").y == approx([0] * 4, abs=1e-4)
        assert (all(points(filled).low < points(filled).y), all(points(filled).x_uncertainty > 0)) == (True, True)


def test_a_wrong_row_is_pointed_out_and_can_be_left_out(filled):
    assert "scatter" in warnings(add_row(filled, length=110, times=19))
    filled.tick("row-used", False, row=row_ids(filled)[-1])
    assert (filled["series-g"].value, warnings(filled)) == (approx(G_M_S2, rel=1e-4), "")
    assert filled["series-plot"].curves[-1].x.tolist() == approx([1.1])


def test_trials_that_disagree_are_named_seen_corrected_and_put_back(filled):
    add_row(filled, length=51, times="14.2 142")
    assert ("14.2; 142 s" in warnings(filled), filled["series-verdict"].text[:6]) == (True, "Settle")
    assert (texts_of(filled, "@times")[2], texts_of(filled, "@period")[2]) == ("14.2000 142.0000", "8 ± 6")
    filled.type("timing-length", "77").press("row-edit", row_ids(filled)[2])
    assert (filled["timing-times"].text, filled["timing-length"].text) == ("14.2 142", "51")
    add_row(filled, times="14.3 14.38")
    assert (warnings(filled), len(row_ids(filled)), filled["timing-length"].text) == ("", 5, "77")
    assert texts_of(filled.press("undo"), "@times")[2] == "14.2000 142.0000"


def test_lengths_that_are_all_too_short_make_the_g_with_an_intercept_the_one_to_quote(notebook):
    for length_cm in LENGTHS_CM:
        add_row(notebook, length=length_cm - 3, times=10 * period_s(length_cm), time_error=0.02)
    assert (notebook["series-quoted-g"].value, notebook["series-g"].state) == (approx(G_M_S2), "second")
    assert "with an intercept" in notebook["series-verdict"].text


def test_a_run_joins_the_rows_with_its_small_angle_period_and_outweighs_them(notebook):
    summary = Summary(Quantity(1.02 * period_s(80), 1e-5), Quantity(period_s(80), 1e-5), 0.56)
    add_row(with_runs(notebook, (Setup(0.8, 1e-4), summary)), length=40, times=10.1 * period_s(40))
    assert notebook["series-g"].value == approx(G_M_S2, rel=1e-4)


def test_runs_without_an_amplitude_do_not_give_a_sharp_g_that_is_too_low(notebook):
    with_runs(notebook, *((Setup(cm / 100), Summary(Quantity(period_s(cm) * 1.0043, 1e-5))) for cm in LENGTHS_CM))
    assert notebook["series-g"].text == "9.71 ±\N{NO-BREAK SPACE}0.04 m/s²"
    assert "not corrected for the size of the swing" in warnings(notebook)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"times": 9}, "length"),
        ({"length": 20}, "times"),
        ({"length": 20, "times": "9 x"}, "times"),
        ({"length": 20, "times": 9, "swings": 0}, "swings"),
    ],
)
def test_an_incomplete_row_is_explained_beside_its_field(notebook, typed, field):
    assert add_row(notebook, **typed)[f"timing-{field}"].error
    assert "series-empty" in notebook


def test_a_stopwatch_that_shows_minutes_can_be_copied_as_it_is(notebook):
    assert add_row(notebook, length=100, swings=50, times="1:40,5")["series-g"].value == approx(math.tau**2 / 2.01**2)


def test_a_second_experiment_gets_a_series_of_its_own(filled):
    add_row(filled, series="Rods", length=60, times=12.7)
    assert (filled["series-choice"].chosen, len(row_ids(filled))) == ("Rods", 1)
    assert filled.type("series-choice", "")["series-g"].value == approx(G_M_S2, rel=1e-4)


def test_a_renamed_series_takes_its_columns_along_and_can_be_put_back(filled):
    add_column(filled, kind="formula", formula="1/T").type("series-name", "Monday").press("series-rename")
    assert (filled["series-choice"].options, headings(filled)[-1]) == ((("Monday", "Monday"),), "1/T (1/s)")
    assert ("series-choice" in filled.press("undo"), headings(filled)[-1]) == (False, "1/T (1/s)")


def test_a_series_of_amplitudes_is_compared_with_the_exact_curve(notebook):
    for amplitude_deg, ratio in ((10, 1.001907), (-60, 1.073182), (90, 1.180341)):
        add_row(notebook, amplitude=amplitude_deg, times=20 * ratio)
    assert (notebook["series-against"].chosen, parameters(notebook)["T0"][0]) == ("amplitude", 2)
    assert points(notebook, "series-residuals").y == approx([0, 0, 0], abs=1e-5)


@pytest.mark.parametrize(("last_s", "verdict"), [(20.05, "does not depend"), (21.5, "changes by")])
def test_a_series_of_masses_says_whether_the_mass_matters(notebook, last_s, verdict):
    for mass_g, time_s in ((50, 20.0), (100, 20.1), (200, last_s)):
        add_row(notebook, length=100, mass=mass_g, times=time_s)
    assert notebook["series-verdict"].text.startswith(f"The period {verdict}")


def test_a_computed_column_carries_its_uncertainty_and_knows_what_cancels(notebook):
    add_row(notebook, length=100, length_error=1, times=20, time_error=0.2)
    for formula in ("4*pi^2*L/T^2", "t/T"):
        add_column(notebook, kind="formula", formula=formula)
    assert headings(notebook)[-2] == "4·π²·L/T² (m/s²)"
    assert (texts_of(notebook, "4*pi^2*L/T^2"), texts_of(notebook, "t/T")) == (["9.87 ± 0.22"], ["10"])
    assert "no column z" in add_column(notebook, kind="formula", formula="z^2")["column-formula"].error


def test_a_removed_column_comes_back_with_its_cells(notebook):
    add_row(add_column(notebook, name="width", unit="cm"), {"width": "1.0 1.2 1.4"})
    add_row(notebook, {"width": "2 +- 0,5"})
    assert "series-empty" in notebook.press("column-remove", "width")
    assert texts_of(notebook.press("undo"), "width") == ["1.20 ± 0.12", "2.0 ± 0.5"]


def test_a_formula_that_cannot_be_read_is_explained_beside_its_field_and_keeps_the_points(filled):
    set_graph(filled, model="formula", formula="a*(x")
    assert ("ends too soon" in filled["graph-formula"].error, len(points(filled).x)) == (True, 4)
    assert "did not converge" in warnings(set_graph(filled, formula="a*b*x"))
    assert filled.type("series-against", "log").press("undo")["graph-formula"].text == "a*b*x"


@pytest.mark.parametrize("heading", ["length,time\n", "X,Y\n"])
def test_a_table_is_stored_only_once_its_question_is_answered(notebook, heading):
    table = heading + "".join(f"{cm},{5 * period_s(cm):.4f}\n" for cm in LENGTHS_CM)
    notebook.pick("import", "lab.csv", table.encode())
    assert (notebook["import-accept"].enabled, "5 would fit" in notebook["import-warnings"].texts[0]) == (False, True)
    assert notebook.type("table-swings", "5").tab.device.records == {}
    assert notebook.press("import-accept")["series-g"].value == approx(G_M_S2, rel=1e-4)
    assert notebook["series-choice"].chosen == "lab.csv"


def test_the_columns_of_a_table_can_be_chosen(notebook):
    table = "L (cm);to the middle;T (s)\n" + "".join(f"{cm - 2};{cm};{period_s(cm):.5f}\n" for cm in LENGTHS_CM)
    notebook.pick("import", "lab.csv", table.encode()).type("table-role", "length", "2").press("import-accept")
    assert notebook["series-g"].value == approx(G_M_S2, rel=1e-4)


def test_a_class_sheet_keeps_its_groups_and_its_own_g(notebook):
    rows = (f"{name},{cm},{10 * period_s(cm):.3f},9.7\n" for name in ("Ada", "Bo") for cm in LENGTHS_CM)
    imported(notebook, "group,length (cm),time for 10 swings (s),our g\n" + "".join(rows))
    assert (texts_of(notebook, GROUP), texts_of(notebook, "our g")) == (["Ada", "Bo"] * 4, ["9.7"] * 8)
    assert ("m (kg)" in headings(notebook), notebook["series-g"].value) == (False, approx(G_M_S2, rel=1e-3))
    labels = [curve.label for curve in set_graph(notebook, split=GROUP)["series-plot"].curves if curve.label]
    assert labels == ["Ada", "Bo"]


@pytest.mark.parametrize("heading", ["x,y,xerr,yerr", "x,y,dx,dy"])
def test_any_numbers_are_imported_with_their_signs_and_uncertainties(notebook, heading):
    imported(notebook, heading + "".join(f"\n{x},{1.3 + 0.08 * x * x},0.04,0.03" for x in (1.4, -1.4, 0.6, -0.2)))
    drawn = points(notebook)
    assert (headings(notebook), drawn.x.tolist()) == (["x", "y"], [1.4, -1.4, 0.6, -0.2])
    assert (drawn.x_uncertainty, drawn.high - drawn.y) == (approx(0.04), approx(0.03))


def test_amplitudes_in_a_table_of_timings_keep_their_sign(notebook):
    imported(notebook, "amplitude (deg),period (s)\n-40,2.063\n-10,2.004\n20,2.015\n")
    assert points(notebook).x == approx([-40, -10, 20])


@pytest.mark.parametrize("mark", ".,")
def test_a_saved_csv_file_gives_the_same_series_again(filled, mark):
    add_column(filled, name="area", unit="cm²", uncertainty=2)
    add_row(filled, {"area": 30}, length=110, times=19, amplitude=-20)
    filled.tick("row-used", False, row=row_ids(filled)[-1]).type("series-csv-style", mark)
    other = imported(new_notebook(), filled.saved("series-csv").data)
    assert (other["series-results"], headings(other)[-1]) == (filled["series-results"], "area (cm²)")
    for key in ("@period", "@amplitude", "area"):
        assert texts_of(other, key) == texts_of(filled, key)


def test_names_and_notes_stay_text_in_the_report_and_the_csv_file(notebook):
    with_runs(notebook, (Setup(1.0), Summary(Quantity(2, 1e-3))), name="=1+<b>1</b>")
    report = notebook.type("run-notes", "<i>hm", row="run-0").saved("series-report").data.decode()
    assert "=1+&lt;b&gt;1&lt;/b&gt;: &lt;i&gt;hm" in report
    assert list(csv.reader(io.StringIO(notebook.saved("series-csv").data.decode())))[1][0] == "'=1+<b>1</b>"


def test_the_report_has_the_students_words_and_sections_and_never_loses_a_warning(filled):
    plot = add_row(filled, length=110, times=19)["series-plot"]
    assert filled.type("own-conclusion", "It is <about> 9.8")["series-plot"] is plot
    report = filled.tick("section-chosen", False, row="graph").saved("written-report").data.decode()
    assert ("It is &lt;about&gt; 9.8" in report, "<h2>Graph" in report, "scatter" in report) == (True, False, True)


def test_a_series_definition_is_stored_and_two_devices_edits_to_it_are_merged(filled):
    add_column(filled, name="area").type("own-aim", "Find g")
    other = new_notebook().pick("import", "notebook.json", filled.saved("export").data)
    set_graph(add_column(other, name="width"), model="power").type("own-conclusion", "Done")
    set_graph(add_column(filled, name="depth"), model="quadratic").type("own-aim", "Find g well")
    filled.pick("import", "notebook.json", other.saved("export").data)
    merged = filled.tab.device.reload(filled.tab).notebook
    assert (headings(merged)[-3:], len(row_ids(merged))) == (["area", "depth", "width"], 4)
    assert (merged["own-aim"].text, merged["own-conclusion"].text) == ("Find g well", "Done")
    (conflict,) = merged["series-conflicts"].views
    assert (merged["graph-model"].chosen, merged.press("rival-take", conflict)["graph-model"].chosen) == (
        "quadratic",
        "power",
    )


def test_rows_keep_their_group_and_simulated_ones_are_told_apart():
    rows = [
        new_row("Class", 0, Timing((factor * period_s(cm),), length_m=cm / 100), group=name, simulated=name == "B")
        for name, factor in (("A", 1), ("B", 1.01))
        for cm in LENGTHS_CM
    ]
    table = table_of("Class", rows)
    assert table.columns[GROUP].texts == ("A", "B") * len(LENGTHS_CM)
    assert [caution.code for caution in table.cautions] == ["series-partly-simulated"]


def test_the_work_of_importing_and_editing_grows_no_faster_than_the_rows():
    """Counted in calls, which a busy machine does not change."""

    def calls_for(count):
        rows = (f"G{at % 10},{20 + at % 80},{10 * period_s(20 + at % 80) + at % 7 / 50:.2f}\n" for at in range(count))
        notebook, table = new_notebook(), "group,length (cm),time for 10 swings (s)\n" + "".join(rows)
        other_tab = notebook.tab.device.open_tab().notebook
        with cProfile.Profile() as profile:
            imported(notebook, table).tick("row-used", False, row=row_ids(notebook)[0])
        assert other_tab.press("rows-earlier")["rows-shown"].text.endswith(f"{count} of {count}")
        assert len(cells_of(notebook, GROUP)) == PAGE_ROWS
        return pstats.Stats(profile).total_calls

    assert calls_for(300) < 5 * calls_for(60)
