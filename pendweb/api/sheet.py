"""`pendweb.plot` and `pendweb.load_runs`: what the page's code has at hand, for the file that it is saved as."""

import sys
from pathlib import Path

from numpy.typing import ArrayLike

from pendweb.api.files import FilePath, read_limited
from pendweb.experiments.programming.script import MeasuredRun, Plotter, runs_in
from pendweb.formats.svg import plot_svg, svg_text
from pendweb.words import refusals_as_errors

_plotter = Plotter()


def plot(
    x: ArrayLike,
    y: ArrayLike | None = None,
    label: str = "",
    *,
    points: bool = False,
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> None:
    """Add a curve to a plot, which is saved in the working folder under the script's name, as in sheet-plot-1.svg.

    Parameters
    ----------
    x, y : sequences of numbers
        With only one, it is drawn against its index.
    label : str, optional
        For the legend.
    points : bool, default False
        Whether to draw points in place of a line.
    xlabel, ylabel : str, optional
        The labels of the axes. They hold for later curves too, and other labels begin another plot.
    """
    known = len(_plotter.plots)
    _plotter(x, y, label, points=points, xlabel=xlabel, ylabel=ylabel)
    for number, figure in enumerate(_plotter.plots, start=1):
        path = Path(f"{Path(sys.argv[0]).stem.lstrip('-') or 'pendweb'}-plot-{number}.svg")
        path.write_text(svg_text(plot_svg(figure)), encoding="utf-8")
        if number > known:
            print(f"The plot is in {path}", file=sys.stderr)


@refusals_as_errors()
def load_runs(notebook: FilePath | bytes) -> tuple[MeasuredRun, ...]:
    """The runs of an exported notebook, oldest first.

    Each has `name`, `kind` and `length_m`, and read-only arrays: `time_s` with `angle_rad` and `fitted_rad`, or with
    `angle1_rad` and `angle2_rad`. A single oscillator also has `signal` and `period_s`.

    Parameters
    ----------
    notebook : str, Path or bytes
        The file, or its content.
    """
    return runs_in(notebook if isinstance(notebook, bytes) else read_limited(notebook))
