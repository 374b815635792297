"""The student's code on its way to where it runs, and what comes back, as plain values. Also as a file to keep."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from pendweb.experiments.programming.exercise import Grading, grade
from pendweb.experiments.programming.script import Failure, Script
from pendweb.formats.figures import Curve, Plot
from pendweb.records import Caution

MOST_CHARACTERS = 100_000


@dataclass(frozen=True, eq=False)
class Outcome:
    failure: Failure | None = None
    plots: tuple[Plot, ...] = ()
    grading: Grading | None = None


def run_program(code: str, is_exercise: bool, notebook: bytes, write: Callable[[str], object]) -> str:
    """The outcome as JSON, for `read_outcome`."""
    script = Script(code, write, notebook)
    grading = grade(script) if is_exercise and script.failure is None else None
    outcome = Outcome(script.failure, tuple(script.plotter.plots), grading)
    script.names.clear()  # the arrays are not kept until the next run
    return json.dumps(asdict(outcome), default=np.ndarray.tolist)


def read_outcome(text: str) -> Outcome:
    plain = json.loads(text)
    plots = tuple(
        Plot(it["x_label"], it["y_label"], tuple(map(_curve, it["curves"])), it["summary"]) for it in plain["plots"]
    )
    return Outcome(
        plain["failure"] and Failure(**plain["failure"]), plots, plain["grading"] and _grading(plain["grading"])
    )


def _curve(plain: dict[str, Any]) -> Curve:
    return Curve(plain["label"], np.array(plain["x"]), np.array(plain["y"]), plain["colour"], plain["style"])


def _grading(plain: dict[str, Any]) -> Grading:
    states = {method: np.array(rows) for method, rows in plain["states"].items()}
    energies = plain["energies"] and np.array(plain["energies"])
    return Grading([Caution(**remark) for remark in plain["remarks"]], plain["passed"], states, energies)


def uses_runs(code: str) -> bool:
    return bool(re.search(r"\bruns\b", code))


def python_file(code: str, notebook: bytes) -> bytes:
    """It brings the names that the page had at hand, and the runs themselves if it uses them."""
    lines = ["import numpy as np", "from pendweb import plot"]
    if notebook:
        packed = base64.b64encode(zlib.compress(notebook)).decode("ascii")
        lines = ["import base64", "import zlib", "", lines[0], "from pendweb import load_runs, plot", ""]
        lines.append(f'runs = load_runs(zlib.decompress(base64.b64decode("{packed}")))')
    return "\n".join([*lines, "", code.rstrip("\n"), ""]).encode(errors="replace")
