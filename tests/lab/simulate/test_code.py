"""The student's own code: the exercise's remarks, the free sheet, and the panel around them."""

import subprocess
import sys
from urllib.parse import urlencode

import pytest
from pytest import approx

from pendweb.experiments.programming.program import read_outcome, run_program
from pendweb.experiments.programming.texts import REMARKS, starter
from pendweb.lab.events import Opened
from pendweb.lab.simulate.code import CodeEnded, CodePanel, CodePrinted, CodeRecalled
from pendweb.words.language import say
from tests.lab.device import Screen
from tests.lab.measure.rig import Rig, swing_table
from tests.sentences import ROOT

RIGHT = """g, l, m = 9.81, 1.0, 1.0
X0 = np.array([np.radians(10), 0])
def f(X, t):
    theta, omega = X
    return np.array([omega, -g / l * np.sin(theta)])
def euler(f, X, t, dt):
    return X + dt * f(X, t)
def rk4(f, X, t, dt):
    k1 = f(X, t)
    k2 = f(X + dt / 2 * k1, t + dt / 2)
    k3 = f(X + dt / 2 * k2, t + dt / 2)
    k4 = f(X + dt * k3, t + dt)
    return X + dt * (k1 + 2 * k2 + 2 * k3 + k4) / 6
def energies(X):
    K, U = 0.5 * m * (l * X[1]) ** 2, m * g * l * (1 - np.cos(X[0]))
    return K, U, K + U
"""
WITH_LISTS = """from math import sin, cos, pi
X0 = [pi / 18, 0]
f = lambda X, t: [X[1], -9.8 * sin(X[0])]
def along(X, k, h):
    return [x + h * slope for x, slope in zip(X, k)]
def euler(f, X, t, dt):
    return along(X, f(X, t), dt)
def rk4(rate, y, t, h):  # the three-eighths rule
    a = rate(y, t)
    b = rate(along(y, a, h / 3), t + h / 3)
    c = rate(along(along(y, a, -h / 3), b, h), t + 2 * h / 3)
    d = rate(along(along(along(y, a, h), b, -h), c, h), t + h)
    return tuple(y[i] + h * (a[i] + 3 * b[i] + 3 * c[i] + d[i]) / 8 for i in range(2))
def energies(X):
    return [X[1] ** 2 / 2, -9.8 * cos(X[0]), X[1] ** 2 / 2 - 9.8 * cos(X[0])]
"""
IN_PLACE = RIGHT.replace("return X + dt * f(X, t)", "X += dt * f(X, t)\n    return X").replace("1.0, 1.0", "1, 0.2")
MISTAKES = {
    "f-sign": ("-g / l", "g / l"),
    "f-degrees": ("np.sin(theta)", "np.sin(np.radians(theta))"),
    "f-small-angle": ("np.sin(theta)", "theta"),
    "f-cosine": ("np.sin(theta)", "np.cos(theta)"),
    "f-inverted": ("-g / l", "-l / g"),
    "f-length": ("-g / l", "-g * l"),
    "f-swapped": ("[omega, -g / l * np.sin(theta)]", "[-g / l * np.sin(theta), omega]"),
    "f-first": ("[omega,", "[theta,"),
    "code-shape": ("np.array([omega, -g / l * np.sin(theta)])", "-g / l * np.sin(theta)"),
    "start-degrees": ("np.radians(10)", "10"),
    "step-no-dt": ("X + dt * f(X, t)", "X + f(X, t)"),
    "step-only-change": ("X + dt * f(X, t)", "dt * f(X, t)"),
    "euler-updated": ("return X + dt * f(X, t)", "X[1] += dt * f(X, t)[1]; X[0] += dt * X[1]; return X"),
    "code-arguments": ("def euler(f, X,", "def euler(X,"),
    "rk4-weights": ("/ 6", "/ 4"),
    "rk4-order": ("(k1 + 2 * k2 + 2 * k3 + k4) / 6", "(k1 + k2 + k3 + k4) / 4"),
    "kinetic-half": ("0.5 * m", "m"),
    "kinetic-length": ("(l * X[1]) ** 2", "l * X[1] ** 2"),
    "potential-sign": ("(1 - np.cos(X[0]))", "np.cos(X[0])"),
    "total-wrong": ("K + U", "K - U"),
}


def outcome_of(code, is_exercise=True):
    printed = []
    return read_outcome(run_program(code, is_exercise, b"", printed.append)), "".join(printed)


class CodeScreen(Screen):
    """With a sandbox that runs the code here."""

    def __init__(self, tab=None, query="", **kept):
        super().__init__(tab or Rig().tab, "code")
        self.tab.laboratory._panels["code"], self.tab.shown["code"] = CodePanel(self.tab.store), {}
        self.send(Opened(query), CodeRecalled(**kept))

    def run(self):
        program, printed = self.press("run-code").tab.commands("code.run")[-1], []
        outcome = run_program(*program.values(), printed.append)
        return self.send(CodePrinted("".join(printed)), CodeEnded(outcome))


@pytest.mark.parametrize("code", [RIGHT, WITH_LISTS, IN_PLACE], ids=["arrays", "lists", "in place"])
def test_right_solutions_in_several_styles_pass(code):
    outcome, _ = outcome_of(code)
    assert (outcome.failure, [remark.code[-5:] for remark in outcome.grading.remarks]) == (None, ["right"] * 4)
    assert outcome.grading.energies[:, 2] == approx(outcome.grading.energies[0, 2], rel=1e-6)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_typical_mistake_gets_its_own_remark(mistake):
    grading = outcome_of(RIGHT.replace(*MISTAKES[mistake]))[0].grading
    assert (grading.remarks[-1].code, grading.passed) == (mistake, len(grading.remarks) - 1)
    assert say(REMARKS[mistake], **grading.remarks[-1].facts)


@pytest.mark.parametrize(
    ("slip", "order"),
    [
        (MISTAKES["rk4-order"], 2),
        (("dt / 2 * k2", "dt / 2 * k1"), 2),
        (("dt / 2 * k1", "dt * k1"), 1),
        (("* k3,", "* k2,"), 3),
    ],
)
def test_the_observed_order_is_named(slip, order):
    assert outcome_of(RIGHT.replace(*slip))[0].grading.remarks[-1].facts == {"order": order}


def test_slopes_all_taken_at_one_time_pass_with_a_word_about_driving():
    grading = outcome_of(RIGHT.replace("t + dt / 2", "t").replace("t + dt", "t"))[0].grading
    assert (grading.passed, grading.remarks[2].code) == (4, "rk4-time")


@pytest.mark.parametrize(
    ("code", "line", "name"),
    [
        ("a = 1\nb = (", 2, "SyntaxError"),
        ("def deep():\n    return np.zeros(2)[5]\n\ndeep()", 2, "IndexError"),
        (RIGHT.replace("np.sin(theta)", "np.sin(angle)"), 5, "NameError"),
        ("x = 1\nplot([1, 2], [1])", 2, "ValueError"),
        ("np.zeros(10**15)", 1, "MemoryError"),
        ("input()", 1, "RuntimeError"),
    ],
)
def test_an_error_shows_the_students_line(code, line, name):
    failure = outcome_of(code)[0].failure
    assert (failure.line, failure.source, failure.message.split(":")[0]) == (
        line,
        code.split("\n")[line - 1].strip(),
        name,
    )


def test_the_exercise_leads_from_the_starter_to_curves_beside_the_exact_one():
    screen = CodeScreen().run()
    assert screen["steps"].views["f"]["step-remark"].state == "code-unwritten"
    assert screen.type("code", RIGHT).run()["code-status"].text.startswith("4 of 4")
    euler, rk4, exact = next(iter(screen["plots"].views.values()))["plot"].curves
    assert (abs(rk4.y - exact.y).max() < 1e-5, abs(euler.y - exact.y).max()) == (True, approx(6.07, abs=0.01))
    at_release = screen["bobs"]
    assert screen.settle()["bobs"] != at_release


def test_the_free_sheet_lays_a_model_over_a_run_which_it_cannot_change_and_saves_as_a_file_that_runs(tmp_path):
    screen = CodeScreen(Rig().open(swing_table(2.0)).tab).press("sheet-free").run()
    name, period_s = screen["code-output"].text.split()
    assert (name, float(period_s)) == ("swing.csv", approx(2, rel=1e-4))
    _, measured = next(iter(screen["plots"].views.values()))["plot"].curves
    assert measured.y.max() == approx(5, rel=0.01)
    (script := tmp_path / "sheet.py").write_bytes(screen.saved("save-code").data)
    ran = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert float(ran.stdout.removeprefix(name)) == approx(float(period_s))
    assert "swing.csv" in (tmp_path / "sheet-plot-1.svg").read_text()
    assert "read-only" in screen.type("code", "runs[0].angle_rad[0] = 1").run()["code-output"].text


def test_code_in_a_link_is_shown_never_run_and_replaces_nothing_for_good():
    screen = CodeScreen(query=urlencode({"code": "print('<b>')"}), free="mine = 1")
    assert (screen["link-code"].text, screen["code"].text, screen.tab.commands("code.keep")) == (
        "print('<b>')",
        starter("exercise"),
        [],
    )
    assert (screen.press("link-take")["code"].text, screen.tab.commands("code.run")) == ("print('<b>')", [])
    assert screen.press("undo")["code"].text == screen.tab.commands("code.keep")[-1]["code"] == "mine = 1"


def test_stopping_keeps_the_code_and_what_was_printed():
    screen = (
        CodeScreen()
        .type("code", "while True: print(1)")
        .press("run-code")
        .send(CodePrinted("1\n1\n"))
        .press("stop-code")
    )
    assert (len(screen.tab.commands("code.stop")), screen["code"].text) == (1, "while True: print(1)")
    assert (screen["code-output"].text[:11], screen["run-code"].enabled) == ("1\n1\nStopped", True)
