"""Whatever a student does to a series, in any order, it can be shown, saved and opened again."""

import random

import pytest

from tests.lab.notebook.series_steps import add_column, add_row, headings, new_notebook, row_ids

NUMBERS = ("", "0", "-3", "1", "2,5", "7 7", "40", "1e99", "1e-99", "3 +- 0", "5 ± 1e90", "x")
FORMULAS = ("a^2", "1/a", "ln(a)", "T^a", "sin(A)/b", "exp(a)^9", "3", "a-a", "")
MODELS = ("a*x^n", "a/(x-b)", "a*exp(b*x)", "a*sqrt(x)+b", "a*", "a*period_ratio(x)")
SELECTS = ("series-against", "graph-x", "graph-y", "graph-second_y", "graph-split")


def step(notebook, chance):
    pick, cells = chance.choice, {key: chance.choice(NUMBERS) for key in "ab"}
    match chance.randrange(9):
        case 0 | 1:
            timing = {"length": pick(("", 20, 90)), "amplitude": pick(("", 0, -179)), "mass": pick(("", 50, 90))}
            add_row(notebook, cells, times=pick(("", "9", "14 200", "0.001")), **timing)
        case 2:
            add_column(notebook, kind=pick(("number", "text")), name=pick("ab"), unit=pick(("", "°", "m^2", "(?")))
        case 3:
            add_column(notebook, kind="formula", name="", formula=pick(FORMULAS))
        case 4 if "series-rows" in notebook:
            notebook.press("row-edit", pick(row_ids(notebook))).tick(
                "row-used", pick((True, False)), row_ids(notebook)[0]
            )
        case 5 | 6 if "series-rows" in notebook and (options := notebook[name := pick(SELECTS)].options):
            notebook.type(name, pick(options)[0])
        case 7:
            notebook.type("graph-model", pick(("formula", "line", "power", "constant", "")))
            notebook.type("graph-formula", pick(MODELS)).tick(pick(("graph-log_x", "graph-log_y", "graph-worst_lines")))
        case 8:
            notebook.press(pick(("undo", "graph-keep", "column-remove", "row-delete")), pick("ab"))


def walk(seed):
    notebook, chance = add_row(new_notebook(), length=50, times=14), random.Random(seed)
    for _ in range(40):
        step(notebook, chance)
    if "series-rows" in notebook:
        assert all(notebook.saved(button).data for button in ("series-report", "series-csv"))
        again = notebook.tab.device.open_tab().notebook
        assert (headings(again), set(row_ids(again))) == (headings(notebook), set(row_ids(notebook)))


@pytest.mark.parametrize("seed", range(3))
def test_any_steps_leave_a_series_that_is_shown_saved_and_opened_again(seed):
    walk(seed)
