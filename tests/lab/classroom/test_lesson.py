import base64
import csv
import itertools
import json
import math
import re
import zlib
from urllib.parse import parse_qs

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pendweb.experiments.classroom import links
from pendweb.experiments.classroom.pool import strays
from pendweb.experiments.classroom.task import CAN_VARY, HandedRow, HandIn, Task
from pendweb.formats.svg import plot_svg
from pendweb.lab.classroom.panel import ScanFrame
from pendweb.lab.view import Rows
from pendweb.records import Frame
from tests.lab.classroom.lesson_steps import (
    G_M_S2,
    group_with,
    handed_in,
    opened,
    pasted,
    photographed,
    pooled,
    teacher_with,
)
from tests.lab.measure.rig import Rig, swing_table
from tests.lab.notebook.series_steps import add_row

GRADIENT = 4 * math.pi**2 / G_M_S2


def words_of(view):
    """All that a view says, without the numbers behind its plots."""
    said = []
    for part in view.values():
        said += map(words_of, part.views.values()) if isinstance(part, Rows) else ()
        said += (str(getattr(part, name, "")) for name in ("text", "texts", "header", "rows", "equation", "options"))
    return " ".join(said)


def prose(download):
    return re.sub(r"<svg.*?</svg>|<style.*?</style>", "", download.data.decode(), flags=re.DOTALL)


def coded(kind, fields):
    return f"{kind}=1.{base64.b32encode(zlib.compress(json.dumps(fields).encode())).decode()}"


def test_results_come_back_as_a_code_a_link_and_a_file_and_outlast_a_reload():
    teacher = teacher_with()
    ada, bo, cy = (group_with(teacher["link"].text, name) for name in ("Ada", "<b>Bo", "=Cy"))
    ada.type("answer", "9,8").press("hand-in")
    teacher.send(*[ScanFrame(Frame(0, photographed(ada["qr"].pixels)))] * 2)
    pasted(teacher, f"Here is ours: {handed_in(bo.type('answer', '4.03'))}. Bye")
    teacher.pick("results-file", "cy.txt", cy.saved("hand-in-file").data).press("arrivals-add")

    teacher = opened(tab=teacher.tab.device.reload(teacher.tab))
    assert pooled(teacher) == {"Ada": 6, "<b>Bo": 6, "=Cy": 6}
    assert teacher["pool-answer"].value == approx(G_M_S2, abs=0.01)
    assert [(row[3], row[5]) for row in teacher["pool-groups"].rows] == [("4.03", "No"), ("", ""), ("9.8", "Yes")]
    assert [curve.label for curve in teacher["pool-plot"].curves if curve.tag] == ["A: <b>Bo", "B: =Cy", "C: Ada"]
    rows = list(csv.DictReader(teacher.saved("class-csv").data.decode("utf-8-sig").splitlines()))
    assert sorted(row["Group"] for row in rows) == ["'=Cy"] * 6 + ["<b>Bo"] * 6 + ["Ada"] * 6
    report = teacher.saved("class-report").data.decode()
    assert "&lt;b&gt;Bo" in report
    assert "<b>" not in report


def test_no_link_changes_what_is_stored_without_a_tap():
    teacher = teacher_with()
    assert opened(teacher["link"].text).tab.device.records == {}
    before = dict(teacher.tab.device.records)
    opened(handed_in(group_with(teacher["link"].text, "Ada", [50])), teacher.tab)
    assert teacher.tab.device.records == before
    assert pooled(teacher.press("arrivals-add")) == {"Ada": 1}


def test_handing_in_again_replaces_the_rows_and_can_be_undone():
    teacher = teacher_with()
    ada = group_with(teacher["link"].text, "Ada", [30, 60, 90])
    first = handed_in(ada)
    assert pooled(pasted(teacher, first, first).press("arrivals-add")) == {"Ada": 3}
    assert "tray" not in pasted(teacher, first)

    ada.tab.notebook.tick("row-used", False, row=next(iter(ada.tab.notebook["series-rows"].views)))
    second = handed_in(ada)
    assert pooled(pasted(teacher, second).press("arrivals-add")) == {"Ada": 2}
    assert pooled(teacher.press("undo")) == {"Ada": 3}
    pasted(teacher, second).press("arrivals-add")
    assert "older" in pasted(teacher, first).column("arrivals", "arrival-text")[0]
    assert pooled(teacher.press("arrivals-add")) == {"Ada": 2}


def test_two_groups_of_one_name_lose_nothing_and_a_renamed_one_is_not_doubled():
    teacher = teacher_with()
    one, other = (group_with(teacher["link"].text, "Ada", lengths) for lengths in ([30], [40, 80]))
    assert pooled(pasted(teacher, handed_in(one), handed_in(other)).press("arrivals-add")) == {"Ada": 1}
    assert pooled(teacher.press("arrival-beside", *teacher["arrivals"].views)) == {"Ada": 1, "Ada (2)": 2}
    pasted(teacher, handed_in(one.type("group", "Eve"))).press("arrivals-add")
    assert pooled(teacher.press("arrival-replace", *teacher["arrivals"].views)) == {"Ada (2)": 2, "Eve": 1}


def test_the_results_of_another_task_are_not_pooled():
    stranger = handed_in(group_with(teacher_with()["link"].text, "Ada", [50]))
    teacher = pasted(teacher_with(), stranger).press("arrivals-add")
    assert pooled(teacher) == {}
    assert "not collected here" in teacher.column("arrivals", "arrival-text")[0]


def test_an_outlier_is_named_and_can_be_left_out():
    teacher = teacher_with()
    ada, bo = group_with(teacher["link"].text, "Ada"), group_with(teacher["link"].text, "Bo", [25, 75])
    add_row(bo.tab.notebook, length=90, times="17.15")  # nine swings
    pasted(teacher, handed_in(ada), handed_in(bo)).press("arrivals-add")
    assert teacher.column("outliers", "outlier-text") == ["Bo: the row at L = 0.9 m lies far below the others."]
    assert teacher["pool-answer"].state == "warning"
    teacher.tick("outlier-left-out", row=next(iter(teacher["outliers"].views)))
    assert teacher["pool-answer"].value == approx(G_M_S2, abs=0.01)


def test_a_whole_group_that_is_wrong_does_not_hide_itself_or_accuse_the_others():
    x = np.tile(np.linspace(0.2, 1, 6), 10)
    y = (4 * x + np.random.default_rng(1).normal(0, 0.02, 60)) * np.repeat([0.25] + [1] * 9, 6)
    assert np.flatnonzero(strays(x, y, np.full(60, 0.02))[0]).tolist() == list(range(6))


@pytest.fixture(scope="module")
def pupil():
    return group_with(teacher_with()["link"].text, "Ada")


@pytest.mark.parametrize(
    ("gradient", "answer", "told"),
    [
        (4.0, 9.9, "Your gradient follows.*Your g follows from your data"),
        (1 / GRADIENT, "", "upside down"),
        (GRADIENT / 100, "", "centimetres"),
        (GRADIENT * 100, "", "number of swings"),
        (1.38, "", "Square it"),
        (5, 7.9, "lie far apart.*mend that first"),
        (GRADIENT, 159.2, "multiply"),
        (GRADIENT, math.tau / GRADIENT, "39.5"),
        (4.13, 9.81, "not follow from your gradient.*textbook"),
    ],
)
def test_the_working_is_checked_against_the_own_data_and_the_slip_named(pupil, gradient, answer, told):
    assert "feedback" not in pupil.type("gradient", str(gradient)).type("answer", str(answer))
    assert re.search(told, " ".join(pupil.press("check").column("feedback", "feedback-text")))


@pytest.mark.parametrize("length_cm", ["99.1", "80", ""])
def test_hidden_answers_show_nowhere_until_the_task_is_left(length_cm):
    group = group_with(teacher_with()["link"].text, "Ada", [30, 60])
    measure, notebook = Rig(group.tab), group.tab.notebook
    measure.type("length", length_cm).open(swing_table())

    def all_that_is_said():
        for topic in measure["topics"].views:
            measure.tick("topic", row=topic)
        reports = measure.saved("report"), notebook.saved("series-report")
        return " ".join([*map(words_of, group.tab.shown.values()), *map(prose, reports)])

    assert measure["period"].value == approx(2, rel=1e-3)
    assert len(notebook["series-rows"].views) == 3
    giveaway = r"\d\sm/s²|\d\ss²/m|99\.[23]\d*\s(±|cm)|theory predicts|Gravity"
    assert re.findall(f".{{0,40}}(?:{giveaway})", all_that_is_said()) == []
    group.press("leave")
    assert "series-g" in notebook
    assert "g" in measure
    assert re.search(giveaway, all_that_is_said())


def test_a_spring_task_pools_k():
    teacher = teacher_with(aim="spring")
    group = opened(teacher["link"].text).press("join").type("group", "Ada")
    for mass_g in (100, 200, 400):
        add_row(group.tab.notebook, mass=mass_g, times=f"{10 * math.tau * math.sqrt((mass_g + 9) / 1000 / 12):.4f}")
    assert "series-k" not in group.tab.notebook
    assert "grams" in group.type("gradient", "0.0033").press("check").column("feedback", "feedback-text")[0]
    assert pasted(teacher, handed_in(group)).press("arrivals-add")["pool-answer"].value == approx(12, rel=1e-3)


def test_a_task_chooses_its_experiment_in_measure_and_keeps_the_run_on_show():
    rig = Rig().open(swing_table())
    group = opened(teacher_with(aim="spring")["link"].text, rig.tab).press("join")
    assert rig["kind"].chosen == "spring"
    assert [entry.run.kind for entry in rig.entries() if entry.run] == ["simple"]
    rig.type("kind", "double")
    assert group.press("go-measure").tab.measure["kind"].chosen == "spring"


def test_importing_a_notebook_neither_joins_a_task_nor_leaves_one():
    teacher = teacher_with()
    pupil = group_with(teacher["link"].text, "Ada")
    notebook = teacher.tab.notebook.pick("import", "ada.json", exported := pupil.tab.notebook.saved("export").data)
    assert "task-banner" not in teacher.tab.banner
    assert notebook.type("series-choice", pupil["lesson"].chosen)["series-g"].value == approx(G_M_S2, rel=2e-3)
    for data in (exported, notebook.saved("export").data):
        assert "task-banner" in pupil.tab.notebook.pick("import", "back.json", data).tab.banner


def test_letters_on_the_saved_graph_never_overlap_and_a_stray_row_keeps_its_own():
    teacher = teacher_with()
    links = [handed_in(group_with(teacher["link"].text, f"Group {at}", (20, 60, 100))) for at in range(6)]
    links.append(handed_in(group_with(teacher["link"].text, "Stray", (60,), g_m_s2=7)))
    svg = plot_svg(pasted(teacher, *links).press("arrivals-add")["pool-plot"])
    letters = [text for text in svg.iter("text") if text.text in set("ABCDEFG")]
    places = [(float(text.get("x")), float(text.get("y"))) for text in letters]
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 7
    assert "G" in [text.text for text in letters]


def test_a_damping_task_pools_each_runs_damping_against_the_teachers_variable():
    teacher = teacher_with(aim="damping")
    group = opened(teacher["link"].text).press("join").type("group", "Ada")
    Rig(group.tab).open(swing_table(duration_s=20))
    assert "link" not in group.press("hand-in")
    group.type("own-value", "25", row=next(iter(group["own-values"].views)))
    plot = pasted(teacher, group["link"].text).press("arrivals-add")["pool-plot"]
    assert plot.x_label == "Area of the card (cm²)"
    assert (*plot.curves[-1].x, *plot.curves[-1].y) == approx((25, 0.01), rel=0.05)


def test_a_task_at_home_sends_every_group_to_one_planet():
    link = teacher_with(place="unknown", title="A & B")["link"].text
    one, other = (opened(link).press("join").type("group", name).press("go-play").tab.routes[-1] for name in "XY")
    route, _, query = one.partition("?")
    assert (route, parse_qs(query)["series"], parse_qs(query)["group"]) == ("simulate/play", ["A & B"], ["X"])
    assert other == one.replace("group=X", "group=Y")


def test_a_g_from_planet_x_is_not_warned_of_as_a_slip():
    teachers = teacher_with(place="unknown"), teacher_with()
    for teacher in teachers:
        pasted(teacher, handed_in(group_with(teacher["link"].text, "Ada", [30, 90], g_m_s2=3.7))).press("arrivals-add")
    assert [bool(teacher["pool-warnings"].texts) for teacher in teachers] == [False, True]


def test_a_batch_hides_its_answers_too():
    group = group_with(teacher_with()["link"].text, "Ada", [])
    measure = Rig(group.tab).type("length", "99.1").open(swing_table(name="a.csv"), swing_table(1.99, name="b.csv"))
    assert "m/s²" not in words_of(group.tab.shown["measure"])
    group.press("leave")
    assert "g (m/s²)" in words_of(measure.tab.shown["measure"])


def any_of(*values):
    return st.sampled_from(values)


ODD_ROWS = st.builds(
    HandedRow,
    st.tuples(any_of(1e-3, 2, 1e6)),
    any_of(0.25, 10, 1e5),
    any_of(0, 0.1, 1e5),
    length_m=any_of(None, 1e-5, 1, 1e4),
    amplitude_rad=any_of(None, 0, 3.1),
    mass_kg=any_of(None, 1e-9, 1, 1e6),
    damping_per_s=any_of(None, 0, -1e9),
    own_value=any_of(None, 0, 1e9),
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    any_of(*((aim, varied) for aim in CAN_VARY for varied in CAN_VARY[aim] if varied != "own" or aim == "damping")),
    st.lists(ODD_ROWS, min_size=1, max_size=8),
    any_of(None, 0, -1, 1e-9, 9.8),
)
def test_rows_at_the_limits_are_pooled_and_reported(kind, rows, answer):
    teacher = teacher_with(aim=kind[0], varied=kind[1])
    (task,) = links.read_all(teacher["link"].text)
    pasted(teacher, links.query_of(HandIn(task.id, "1" * 8, 5, "Ada", tuple(rows), answer, answer)))
    assert pooled(teacher.press("arrivals-add")) == {"Ada": len(rows)}
    assert b"Ada" in teacher.saved("class-report").data
    assert teacher.saved("class-csv").data.count(b"Ada") == len(rows)


GOOD = links.query_of(HandIn("0" * 8, "1" * 8, 5, "Ada", (HandedRow((14.2, 14.3), 10, 0.1, 0.5),), 4.0))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("https://school.example/", links.NO_CODE),
        (GOOD[:-8], links.DAMAGED),
        (GOOD.replace("=1.", "=2."), links.NEWER),
        ("x" * 600_000, links.TOO_LARGE),
        (coded("task", ["0" * 8, "a" * 10**6]), links.TOO_LARGE),
        (coded("task", ["0" * 8, "\ud800"]), links.DAMAGED),
        (coded("results", ["0" * 8, "1" * 8, 5, "Ada", [[[-1], 10, 0.1]]]), links.DAMAGED),
        (coded("results", ["0" * 8, "1" * 8, 5, "Ada", [[[1], 10, 0.1]] * 61]), links.DAMAGED),
    ],
    ids=range(8),
)
def test_a_bad_link_is_refused_with_its_reason(text, why):
    assert [found.args for found in links.read_all(text)] == [(why,)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8"), max_size=79), st.booleans())
def test_any_task_comes_out_of_its_link_as_it_went_in(text, hides):
    task = Task("0" * 8, f"T{text}", text, hides_answers=hides)
    assert links.read_all(links.query_of(task)) == [task]
