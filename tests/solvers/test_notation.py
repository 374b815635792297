from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pendweb.records import Refusal
from pendweb.solvers.methods import ADAPTIVE, EULER, FIXED_STEP, HEUN_EULER, RK4
from pendweb.solvers.notation import read_tableau, write_tableau
from pendweb.solvers.tableau import Tableau

RK4_AS_PEOPLE_WRITE_IT = {
    "bare": "0\n1/2 1/2\n1/2 0 1/2\n1 0 0 1\n1/6 1/3 1/3 1/6",
    "square": "0 0 0 0 0\n.5 .5 0 0 0\n.5 0 .5 0 0\n1 0 0 1 0\n1/6 1/3 1/3 1/6",
    "bars without a rule": "0 |\n1/2 | 1/2\n1/2 | 0 1/2\n1 | 0 0 1\n| 1/6 1/3 1/3 1/6",
    "spreadsheet": "\ufeff0\t\t\r\n0,5\t0,5\t\t\t\r\n0,5\t0\t0,5\t\t\r\n1\t0\t0\t1\t\r\n\t1/6\t1/3\t1/3\t1/6\r\n",
    "commas": "0,,,,\n0.5,0.5,,,\n0.5,0,0.5,,\n1,0,0,1,\n,1/6,1/3,1/3,1/6",
    "commas without spaces": "0\n1/2,1/2\n1/2,0,1/2\n1,0,0,1\n1/6,1/3,1/3,1/6",
    "semicolons": "0;;;;\n0,5;0,5;;;\n0,5;0;0,5;;\n1;0;0;1;\n;1/6;1/3;1/3;1/6",
    "typeset": "# RK4\n0 │\n½ │ ½\n½ │ 0 ½\n1 │ 0 0 1\n──┼──────\n  │ ⅙ ⅓ ⅓ ⅙",
    "LaTeX": r"""\begin{array}{c|cccc} 0 \\ \frac{1}{2} & \frac{1}{2} \\ \frac{1}{2} & 0 & \frac{1}{2} \\
        1 & 0 & 0 & 1 \\ \hline & \frac{1}{6} & \frac{1}{3} & \frac{1}{3} & \frac{1}{6} \end{array}""",
    "MATLAB": "[0 0 0 0 0; 1/2 1/2 0 0 0; 1/2 0 1/2 0 0; 1 0 0 1 0; 0 1/6 1/3 1/3 1/6]",
    "Python": "[[0], [1/2, 1/2], [1/2, 0, 1/2], [1, 0, 0, 1], [1/6, 1/3, 1/3, 1/6]]",
    "a title and a label": "Classical RK4, order 4\n0 |\n0,5 | 0,5\n0,5 | 0 0,5\n1 | 0 0 1\nb | 1/6 1/3 1/3 1/6",
    "Markdown": "|c|a1|a2|a3|\n|:-|--:|--|--|\n|0||||\n|1/2|1/2|||\n|1/2|0|1/2||\n|1|0|0|1|\n||1/6|1/3|1/3|1/6|",
    "a rule under every row": "0\n---\n1/2 1/2\n---\n1/2 0 1/2\n---\n1 0 0 1\n---\n1/6 1/3 1/3 1/6\n---",
    "quoted": '0,,\n"0,5","0,5",\n"0,5",0,"0,5"\n1,0,0,1\n,1/6,1/3,1/3,1/6',
    "Wikipedia": r"""{\displaystyle {\begin{array}{c|cccc}0\\\tfrac12&\frac12\\[2pt]1/2&0&1/2\\1&0&0&1\\
        \hline &1/6&1/3&1/3&1/6\\\end{array}}}""",
    "without c": "0 0 0 0\n.5 0 0 0\n0 .5 0 0\n0 0 1 0\n(1/6) (1/3) (1/3) (1/6)",
    "NumPy's parts": """import numpy as np
        A = np.array([[0, 0, 0, 0], [1/2, 0, 0, 0],
                      [0, 1/2, 0, 0], [0, 0, 1, 0]])
        b = np.array([1/6, 1/3, 1/3, 1/6])  # weights""",
    "MATLAB's parts": "% RK4\nc = [0; .5; .5; 1];\nA = [0 0 0 0; .5 0 0 0; 0 .5 0 0; 0 0 1 0];\nb = [1/6 1/3 1/3 1/6];",
    "a zero in the corner": "0 0 0 0 0\n.5 .5 0 0 0\n.5 0 .5 0 0\n1 0 0 1 0\n0 1/6 1/3 1/3 1/6",
}
coefficients = st.fractions(-1000, 1000, max_denominator=10**9)


@st.composite
def tableaus(draw):
    def row(length):
        return tuple(draw(st.lists(coefficients, min_size=length, max_size=length)))

    stages = draw(st.integers(1, 6))
    weights, second = row(stages), row(stages)
    embedded = second if draw(st.booleans()) and second != weights else None
    return Tableau(row(stages), tuple(map(row, range(stages))), weights, embedded)


@pytest.mark.parametrize("style", RK4_AS_PEOPLE_WRITE_IT)
def test_a_tableau_reads_the_same_however_it_is_written(style):
    assert read_tableau(RK4_AS_PEOPLE_WRITE_IT[style]) == RK4.tableau


@pytest.mark.parametrize(("text", "method"), [("0\n1", EULER), ("0\n1 1\n1/2 1/2\n1 0", HEUN_EULER)])
def test_the_weights_are_found_without_a_rule(text, method):
    assert read_tableau(text) == method.tableau


def test_a_comma_in_a_programs_list_is_no_decimal_mark():
    assert read_tableau("A=[[0,0],[1,0]]\nb=[.5,.5]\nb_hat=[1,0]\nc=[0,1]") == HEUN_EULER.tableau


def test_decimals_are_read_exactly():
    assert read_tableau("0 |\n0.1 | 1e-1\n| −0.3 1.3").weights == (Fraction(-3, 10), Fraction(13, 10))


@pytest.mark.parametrize("method", FIXED_STEP + ADAPTIVE, ids=lambda method: method.name)
def test_a_built_in_tableau_reads_back_as_it_is_shown(method):
    assert read_tableau(write_tableau(method.tableau)) == method.tableau


@given(tableaus())
def test_any_tableau_reads_back_as_it_was_written(tableau):
    assert read_tableau(write_tableau(tableau)) == tableau


@given(
    st.text()
    | st.text("0123/.,;-+e|[]()√* \n\t")
    | st.lists(st.sampled_from(["0 ", "1 ", "1/2 ", "|", "\n", "\nA=", "\nb="])).map("".join)
)
def test_any_text_is_an_explicit_tableau_or_is_refused(text):
    with suppress(Refusal):
        tableau = read_tableau(text)
        assert [len(row) for row in tableau.matrix] == list(range(len(tableau.weights)))


def staircase(stages):
    return "\n".join([*("0 |" + " 0" * stage for stage in range(stages)), "| 1" + " 0" * (stages - 1)])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "tableau-without-weights"),
        ("0 |\n1 | 1\n--+--", "tableau-without-weights"),
        ("0 |\n1/2 | 1/2\n1 | 2\n| 1/6 2/3 1/6", "tableau-ragged"),
        ("0 |\n1 | 1\n| 1/2 1/4 1/4", "tableau-ragged-weights"),
        ("c = 0\nA = [0 0; 1 0]\nb = .5 .5", "tableau-ragged-nodes"),
        ("0 |\n| 1½", "tableau-not-a-number"),
        ("1 | 1\n| 1", "tableau-implicit"),
        ("0 | 0 0\n1 | 1/2 1/2\n| 1/2 1/2", "tableau-implicit"),
        ("0 |\n| 1\n| 1", "tableau-same-weights"),
        ("0 |\n| 1/0", "tableau-not-a-number"),
        ("0 |\n| sqrt(-1)", "tableau-not-a-number"),
        ("0 |\n| " + "(" * 999, "tableau-not-a-number"),
        ("0 |\n| nan", "tableau-not-a-number"),
        ("0 |\n| 2**-1", "tableau-not-a-number"),
        ("0 |\n| print(1)", "tableau-not-a-number"),
        ("0 |\n| 1e999999999", "tableau-not-a-number"),
        ("0 |\n| 1e99", "tableau-huge-number"),
        pytest.param(staircase(21), "tableau-too-long", id="21 stages"),
        pytest.param("1 " * 10**6, "tableau-too-long", id="2 MB"),
    ],
)
def test_a_wrong_tableau_is_refused_with_its_fault(text, code):
    with pytest.raises(Refusal) as refusal:
        read_tableau(text)
    assert refusal.value.code == code


def test_twenty_stages_are_allowed():
    assert len(read_tableau(staircase(20)).nodes) == 20
