"""Any plot of any panel as a file: a figure fit to hand in, or its numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pendweb.formats.csv_out import Cell, CsvTable
from pendweb.formats.figures import Plot
from pendweb.formats.svg import figure_svg, svg_text
from pendweb.lab.downloads import CsvStyle, file_stem
from pendweb.lab.events import Command, Download, PlotWanted
from pendweb.records import Floats
from pendweb.words.language import current_language, say

PNG_WIDTH_PX = 2320
UNIT = re.compile(r" \([^()]*\)$")


def saved_plot(plot: Plot, wanted: PlotWanted) -> Download | Command:
    """A figure shows the part that was zoomed into. Only the page has the fonts to turn it into a PNG."""
    title = wanted.title.strip() or plot.title or _title_from_axes(plot)
    if wanted.file_type == "csv":
        style = CsvStyle()
        style.choose(wanted.decimal_mark or style.decimal_mark)
        return style.download(title, *plot_table(plot))
    if wanted.x_range and wanted.y_range:
        plot = replace(plot, x_range=wanted.x_range, y_range=wanted.y_range)
    svg = svg_text(figure_svg(plot, title, current_language().decimal_mark))
    if wanted.file_type == "svg":
        return Download(f"{file_stem(title)}.svg", "image/svg+xml", svg.encode())
    return Command("images.savePng", {"name": f"{file_stem(title)}.png", "svg": svg, "width": PNG_WIDTH_PX})


def plot_table(plot: Plot) -> CsvTable:
    """The curves side by side. One shares the x of the one before it, if that is the same."""
    columns: list[tuple[str, Floats]] = []
    x: Floats | None = None
    for curve in plot.curves:
        owner = f"{curve.label}: " if curve.label and len(plot.curves) > 1 else ""
        if x is None or not np.array_equal(x, curve.x, equal_nan=True):
            columns.append((plot.x_label if x is None else owner + plot.x_label, x := curve.x))
        if curve.x_uncertainty is not None:
            columns += _ends(owner + plot.x_label, curve.x - curve.x_uncertainty, curve.x + curve.x_uncertainty)
        columns.append((owner + plot.y_label, curve.y))
        columns += _ends(owner + plot.y_label, curve.low, curve.high)
    table = np.full((max((len(values) for _, values in columns), default=0), len(columns)), np.nan)
    for place, (_, values) in enumerate(columns):
        table[: len(values), place] = values
    rows: Sequence[Sequence[Cell]] = table.tolist()
    return [heading for heading, _ in columns], rows


def _ends(heading: str, low: Floats | None, high: Floats | None) -> list[tuple[str, Floats]]:
    if low is None or high is None:
        return []
    return [(say("{column}, lower end", column=heading), low), (say("{column}, upper end", column=heading), high)]


def _title_from_axes(plot: Plot) -> str:
    """A word loses its capital within the title, and a symbol such as L keeps it, as does a German noun."""
    y, x = (UNIT.sub("", label) for label in (plot.y_label, plot.x_label))
    if current_language().code != "de":
        x = re.sub(r"^\w(?=[a-zà-ÿ]{3})", lambda capital: capital[0].lower(), x)
    return say("{y} against {x}", y=y, x=x)
