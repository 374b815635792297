"""Runs a student's code with NumPy, `print`, `plot` and the notebook's `runs` at hand."""

import contextlib
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendweb.formats.figures import CURVE_COLOURS, Curve, Plot
from pendweb.records import Floats

FILE_NAME = "your code"
MOST_CURVES, MOST_POINTS = 24, 100_000


@dataclass(frozen=True)
class Failure:
    """An error in the student's code, as Python words it. `line` is 0 where none of theirs is to blame."""

    message: str
    line: int = 0
    source: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
            return cls(f"{type(error).__name__}: {error.msg}", error.lineno or 0, (error.text or "").strip())
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILE_NAME
        ]
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        line = lines[-1] if lines else 0
        return cls(f"{name}: {error}"[:500].removesuffix(": "), line, linecache.getline(FILE_NAME, line).strip())


class Plotter:
    """Gathers curves. Those with the same axis labels share a plot."""

    def __init__(self) -> None:
        self._curves: dict[tuple[str, str], list[Curve]] = {}
        self._axes = "x", "y"

    def __call__(
        self,
        x: ArrayLike,
        y: ArrayLike | None = None,
        label: str = "",
        *,
        points: bool = False,
        xlabel: str | None = None,
        ylabel: str | None = None,
    ) -> None:
        """Draw y against x as a line, or as points. Giving other axis labels begins another plot."""
        ys = np.array(x if y is None else y, dtype=np.float64)
        xs = np.arange(ys.size, dtype=np.float64) if y is None else np.array(x, dtype=np.float64)
        if xs.ndim != 1 or xs.shape != ys.shape:
            raise ValueError(f"plot needs two lists of numbers of one length, not the shapes {xs.shape} and {ys.shape}")
        if xs.size > MOST_POINTS or sum(map(len, self._curves.values())) >= MOST_CURVES:
            raise ValueError(f"plot draws up to {MOST_CURVES} curves of up to {MOST_POINTS} points each")
        self._axes = str(xlabel or self._axes[0])[:80], str(ylabel or self._axes[1])[:80]
        curves = self._curves.setdefault(self._axes, [])
        ys[~np.isfinite(xs + ys)] = np.nan
        known = np.isfinite(xs)
        colour = CURVE_COLOURS[len(curves) % len(CURVE_COLOURS)]
        curves.append(Curve(str(label)[:80], xs[known], ys[known], colour, "points" if points else "line"))

    @property
    def plots(self) -> list[Plot]:
        return [Plot(x, y, tuple(curves), f"{y} / {x}") for (x, y), curves in self._curves.items()]


class MeasuredRun:
    """A run of the notebook, with read-only arrays in real time. It is analysed when its motion is first read."""

    def __init__(self, name: str, kind: str, length_m: float | None, analyse: Callable[[], dict[str, Any]]) -> None:
        self.name, self.kind, self.length_m, self._analyse = name, kind, length_m, analyse

    def __repr__(self) -> str:
        return f"<{self.kind} run {self.name!r}>"

    def __getattr__(self, name: str) -> Floats | float:
        if name.startswith("_") or name not in self._motion:
            known = "" if name.startswith("_") else ", ".join(["name", "kind", "length_m", *self._motion])
            raise AttributeError(f"this run has no {name!r}, but it has {known}")
        value: Floats | float = self._motion[name]
        return value

    @cached_property
    def _motion(self) -> dict[str, Any]:
        motion = self._analyse()
        for array in motion.values():
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
        return motion


def runs_in(notebook: bytes) -> tuple[MeasuredRun, ...]:
    """Oldest first, so that the last is the latest."""
    from pendweb.experiments.kinds import experiment_of  # most code needs no runs
    from pendweb.experiments.run import Run
    from pendweb.formats.notebook import read_notebook
    from pendweb.slices import finish
    from pendweb.words import refusals_as_errors

    @refusals_as_errors()
    def motion_of(run: Run) -> dict[str, Any]:
        """Of a pair's trials, the first."""
        found: Any = finish(experiment_of(run.kind).analyse(run)).measurement()
        samples = found.samples[0] if isinstance(found.samples, tuple) else found.samples
        arrays = {name: value for name, value in vars(samples).items() if isinstance(value, np.ndarray)}
        return arrays | ({"period_s": float(found.period_s)} if hasattr(found, "period_s") else {})

    entries = sorted(read_notebook("The notebook", notebook), key=lambda whole: whole[0].created_s)
    runs = (Run.stored(entry, entry.run, contents) for entry, contents in entries if entry.run and contents)
    return tuple(MeasuredRun(run.name, run.kind, run.setup.length_m, partial(motion_of, run)) for run in runs)


class Script:
    """One run of the code. Whatever it prints goes to `write`, piece by piece."""

    def __init__(self, code: str, write: Callable[[str], object], notebook: bytes = b"") -> None:
        self.plotter = Plotter()
        self.names: dict[str, Any] = {"__name__": "__main__", "np": np, "plot": self.plotter, "input": _no_input}
        self.names["runs"] = runs_in(notebook) if notebook else ()
        self.failure: Failure | None = None
        self._output = _Output(write)
        linecache.cache[FILE_NAME] = len(code), None, code.splitlines(keepends=True), FILE_NAME
        with self.running():
            exec(compile(code, FILE_NAME, "exec"), self.names)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Around any call into the student's code. An error ends the block, and becomes the `failure`."""
        with (
            contextlib.redirect_stdout(self._output),
            contextlib.redirect_stderr(self._output),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("default")
            try:
                yield
            except SystemExit:
                pass
            except BaseException as error:
                self.failure = Failure.of(error)


class _Output(io.TextIOBase):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)


def _no_input(*_: object) -> str:
    raise RuntimeError("input() has no keyboard here. Write the value into the code.")
