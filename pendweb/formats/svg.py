"""Plots and drawings as SVG for paper: dark ink on white, with no script and no outside reference."""

import re
import textwrap
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from pendweb.formats.axes import Axis
from pendweb.formats.figures import Colour, Curve, Disc, Drawing, Plot, Span
from pendweb.records import Floats

# Okabe and Ito's palette, which colour-blind readers can tell apart.
INKS: dict[Colour, str] = {
    "ink": "#1a1a1a",
    "blue": "#0072b2",
    "orange": "#d55e00",
    "green": "#009e73",
    "purple": "#cc79a7",
    "sky": "#56b4e9",
    "grey": "#8a8a8a",
}
GRID_INK = "#e4e4e4"
FULL_WIDTH, PLOT_HEIGHT = 720, 160
LEGEND_LEFT, LEFT, RIGHT_MARGIN, BELOW = 36, 70, 14, 42
FONT_SIZE, LETTER_WIDTH, LEGEND_ROW, SWATCH_WIDTH = 12, 6.0, 16, 16
LABEL_WIDTH = 8 * LETTER_WIDTH
# Beyond this many, points are drawn small so that they do not hide the curve through them.
CROWD = 100
# Most graphs rise, so the first two corners lie clear of the line.
TAG_SIZE, TAG_CORNERS = 9, ((-1, -1), (1, 1), (1, -1), (-1, 1))
# A figure by itself. Across a page of A4, its letters come out at about ten points.
FIGURE_WIDTH, FIGURE_PLOT_HEIGHT, FIGURE_MARGIN, TITLE_SIZE = 560, 290, 10, 15
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def figure_svg(plot: Plot, title: str, decimal_mark: str = ".") -> Element:
    """The report's drawing of a plot, on white between its title and its caption."""
    drawn = plot_svg(plot, decimal_mark, FIGURE_WIDTH, FIGURE_PLOT_HEIGHT)
    drawn_height = float(drawn.attrib["viewBox"].split()[-1])
    titles, captions = _wrapped(title, FIGURE_WIDTH, TITLE_SIZE * 1.1), _wrapped(plot.summary, FIGURE_WIDTH)
    top = FIGURE_MARGIN + (TITLE_SIZE + 4) * len(titles)
    width, height = FIGURE_WIDTH + 2 * FIGURE_MARGIN, top + drawn_height + LEGEND_ROW * len(captions) + FIGURE_MARGIN
    svg = _canvas(width, height, title)
    svg.attrib |= {"width": f"{width:g}", "height": f"{height:g}"}
    _add(svg, "rect", width=width, height=height, fill="#fff")
    for row, line in enumerate(titles, start=1):
        y = FIGURE_MARGIN + (TITLE_SIZE + 4) * row - 4
        _add(svg, "text", line, x=width / 2, y=y, text_anchor="middle", font_size=TITLE_SIZE, font_weight="bold")
    drawn.attrib |= {"x": f"{FIGURE_MARGIN}", "y": f"{top}", "width": f"{FIGURE_WIDTH}", "height": f"{drawn_height:g}"}
    svg.append(drawn)
    for row, line in enumerate(captions, start=1):
        _add(svg, "text", line, x=width / 2, y=top + drawn_height + LEGEND_ROW * row, text_anchor="middle")
    return svg


def svg_text(svg: Element) -> str:
    return NOT_IN_XML.sub("", tostring(svg, encoding="unicode"))


def plot_svg(plot: Plot, decimal_mark: str = ".", width: int = FULL_WIDTH, height: int = PLOT_HEIGHT) -> Element:
    legend = list(_legend_places(plot.curves, width))
    below_legend, equations = legend[-1][2] if legend else 0, _wrapped(plot.equation, width)
    top = 8 + below_legend + LEGEND_ROW * len(equations)
    right, bottom = width - RIGHT_MARGIN, top + height
    x_axis, y_axis = _axes(plot, (LEFT, right), (bottom, top))
    svg = _canvas(width, bottom + BELOW, plot.summary)
    _draw_grid(svg, x_axis, y_axis, decimal_mark)
    _add(svg, "text", plot.x_label, x=(LEFT + right) / 2, y=bottom + BELOW - 6, text_anchor="middle")
    _add(svg, "text", plot.y_label, transform=f"translate(13 {(top + bottom) / 2}) rotate(-90)", text_anchor="middle")
    frame = {"x": LEFT, "y": top, "width": right - LEFT, "height": height}
    # An inner <svg> clips its content, and needs no id that could clash with another plot's.
    area = _add(svg, "svg", "", viewBox=" ".join(map(str, frame.values())), aria_hidden="true", **frame)
    if plot.selection:
        start, end = sorted(x_axis.place(plot.selection).tolist())
        _add(area, "rect", x=start, y=top, width=end - start, height=height, fill=INKS["sky"], opacity=0.15)
    for curve in plot.curves:
        _draw_curve(area, curve, x_axis, y_axis)
    _write_tags(area, plot, x_axis, y_axis)
    _add(svg, "rect", "", fill="none", stroke=INKS["grey"], **frame)
    for curve, x, y in legend:
        _draw_legend_entry(svg, curve, x, y)
    for row, line in enumerate(equations, start=1):
        _add(svg, "text", line, x=LEGEND_LEFT, y=below_legend + LEGEND_ROW * row)
    return svg


def drawing_svg(drawing: Drawing) -> Element:
    svg = _canvas(drawing.width, drawing.height, drawing.summary)
    for shape in drawing.shapes:
        ink = INKS[shape.colour]
        if isinstance(shape, Disc):
            (x, y), fill = shape.centre, ink if shape.filled else "none"
            element = _add(svg, "circle", cx=x, cy=y, r=shape.radius, fill=fill, stroke=ink, stroke_width=1.5)
        else:
            x_values, y_values = np.array(shape.points, dtype=np.float64).reshape(-1, 2).T
            element = _stroke(svg, _polyline(x_values, y_values), ink, shape.screen_width_px, shape.dashed)
        element.attrib |= {"opacity": f"{shape.opacity:g}", "vector-effect": "non-scaling-stroke"}
    return svg


def _wrapped(text: str, width: int, font_size: float = FONT_SIZE) -> list[str]:
    letters = int((width - LEGEND_LEFT) / LETTER_WIDTH * FONT_SIZE / font_size)
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, letters)]


def _canvas(width: float, height: float, summary: str) -> Element:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width:g} {height:g}", role="img")
    svg.attrib |= {"aria-label": summary, "font-family": "sans-serif", "font-size": str(FONT_SIZE), "fill": INKS["ink"]}
    return svg


def _add(parent: Element, tag: str, text: str = "", /, **attributes: float | str) -> Element:
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    return element


def _stroke(parent: Element, path: str, ink: str, width: float, dashed: bool = False) -> Element:
    element = _add(parent, "path", d=path, fill="none", stroke=ink, stroke_width=width)
    element.attrib |= {"stroke-dasharray": "6 4"} if dashed else {"stroke-linecap": "round", "stroke-linejoin": "round"}
    return element


def _axes(plot: Plot, across: Span, upward: Span) -> tuple[Axis, Axis]:
    heights = [column for curve in plot.curves for column in (curve.y, curve.low, curve.high) if column is not None]
    x_axis = Axis.around((curve.x for curve in plot.curves), plot.x_range, plot.log_x, across)
    y_axis = Axis.around(heights, plot.y_range, plot.log_y, upward)
    if not plot.equal_scales:
        return x_axis, y_axis
    scale = max(x_axis.units_per_pixel, y_axis.units_per_pixel)
    return x_axis.widened_to(scale), y_axis.widened_to(scale)


def _draw_grid(svg: Element, x_axis: Axis, y_axis: Axis, decimal_mark: str) -> None:
    local = str.maketrans({".": decimal_mark, "-": "−"})
    bottom, top = y_axis.pixels
    for x, label in x_axis.ticks(LABEL_WIDTH):
        _stroke(svg, f"M{x:.1f} {top}V{bottom}", GRID_INK, 1)
        _add(svg, "text", label.translate(local), x=x, y=bottom + 17, text_anchor="middle")
    for y, label in y_axis.ticks(2 * FONT_SIZE):
        _stroke(svg, f"M{LEFT} {y:.1f}H{x_axis.pixels[1]}", GRID_INK, 1)
        _add(svg, "text", label.translate(local), x=LEFT - 6, y=y + 4, text_anchor="end")


def _draw_curve(area: Element, curve: Curve, x_axis: Axis, y_axis: Axis) -> None:
    x, y, ink = x_axis.place(curve.x), y_axis.place(curve.y), INKS[curve.colour]
    if curve.low is not None and curve.high is not None:
        low, high = y_axis.place(curve.low), y_axis.place(curve.high)
        # A lower end at or below zero runs off the foot of a logarithmic axis.
        low = np.where(np.isnan(low) & (curve.low <= 0), y_axis.pixels[0], low)
        bars = np.round(np.column_stack([x, low, high])[np.isfinite(x + low + high)], 1)
        if curve.style == "band":
            outline = np.concatenate([bars[:, [0, 1]], bars[::-1, [0, 2]]])
            _add(area, "path", d=_polyline(*outline.T), fill=ink, opacity=0.22)
        else:
            _stroke(area, "".join(f"M{at:g} {start:g}V{end:g}" for at, start, end in bars.tolist()), ink, 1)
    if curve.x_uncertainty is not None:
        left, right = (x_axis.place(curve.x + side * curve.x_uncertainty) for side in (-1, 1))
        bars = np.round(np.column_stack([left, y, right])[np.isfinite(left + y + right)], 1)
        _stroke(area, "".join(f"M{start:g} {at:g}H{end:g}" for start, at, end in bars.tolist()), ink, 1)
    if curve.style == "points":
        known = np.isfinite(y) & (x > 0) & (x < FULL_WIDTH)
        spots = dict.fromkeys(zip(*(np.round(2 * np.stack([x[known], y[known]])) / 2).tolist(), strict=True))
        _stroke(area, "".join(f"M{at:g} {height:g}h0" for at, height in spots), ink, 5 if len(spots) <= CROWD else 2.5)
    elif curve.style != "band":
        _stroke(area, _polyline(*np.round(_visible_corners(x, y), 1)), ink, 1.3, curve.style == "dashed")


def _write_tags(area: Element, plot: Plot, x_axis: Axis, y_axis: Axis) -> None:
    """Each takes a free corner of its point, as in the page. In a crowd with none it is left out."""
    tagged, written = [curve for curve in plot.curves if curve.tag], list[complex]()
    width = 0.75 * TAG_SIZE * max((len(curve.tag) for curve in tagged), default=0)
    offsets = [complex(right * (width / 2 + 3), below * 0.8 * TAG_SIZE) for right, below in TAG_CORNERS]
    for curve in tagged:
        points = x_axis.place(curve.x) + 1j * y_axis.place(curve.y)
        for point in points[np.isfinite(points)].tolist():
            for corner in (point + offset for offset in offsets):
                if all(abs((corner - it).real) > width or abs((corner - it).imag) > TAG_SIZE for it in written):
                    written.append(corner)
                    x, y, ink = corner.real, corner.imag + TAG_SIZE / 3, INKS[curve.colour]
                    _add(area, "text", curve.tag, x=x, y=y, fill=ink, font_size=TAG_SIZE, text_anchor="middle")
                    break


def _visible_corners(x: Floats, y: Floats) -> Floats:
    """Of each run of points within half a pixel's width, or off the page, keep the first, lowest, highest and last."""
    if len(x) < FULL_WIDTH:
        return np.stack([x, y])
    column = np.where(np.isfinite(x + y), np.floor(2 * np.clip(x, 0, FULL_WIDTH)), np.inf)
    firsts = np.flatnonzero(np.concatenate([[True], column[1:] != column[:-1]]))
    lasts = np.append(firsts[1:], len(x)) - 1
    by_height = np.lexsort((y, np.repeat(firsts, lasts - firsts + 1)))
    kept = np.zeros(len(x), dtype=np.bool_)
    kept[np.concatenate([firsts, lasts, by_height[firsts], by_height[lasts]])] = True
    return np.stack([x[kept], y[kept]])


def _polyline(x: Floats, y: Floats) -> str:
    known = np.isfinite(x + y)
    continues = np.concatenate([[False], known])[:-1]
    points = zip(continues[known].tolist(), x[known].tolist(), y[known].tolist(), strict=True)
    return "".join(f"{'L' if joined else 'M'}{at:.5g} {height:.5g}" for joined, at, height in points)


def _legend_places(curves: tuple[Curve, ...], plot_width: int) -> Iterator[tuple[Curve, float, int]]:
    x, y = float(LEGEND_LEFT), LEGEND_ROW
    for curve in curves:
        width = SWATCH_WIDTH + LETTER_WIDTH * (len(curve.label) + 3)
        if curve.label:
            if x > LEGEND_LEFT and x + width > plot_width:
                x, y = LEGEND_LEFT, y + LEGEND_ROW
            yield curve, x, y
            x += width


def _draw_legend_entry(svg: Element, curve: Curve, x: float, y: float) -> None:
    ink = INKS[curve.colour]
    if curve.style == "points":
        _add(svg, "circle", cx=x + SWATCH_WIDTH / 2, cy=y - 4, r=3, fill=ink)
    elif curve.style == "band":
        _add(svg, "rect", x=x, y=y - 9, width=SWATCH_WIDTH, height=10, fill=ink, opacity=0.22)
    else:
        _stroke(svg, f"M{x:g} {y - 4:g}h{SWATCH_WIDTH}", ink, 2, curve.style == "dashed")
    _add(svg, "text", curve.label, x=x + SWATCH_WIDTH + 5, y=y)
