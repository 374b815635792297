import re
from xml.etree.ElementTree import tostring

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.formats.figures import Curve, Plot
from pendweb.formats.svg import plot_svg


def plot_of(x, y, style="line", **options):
    curve = Curve("θ", np.array(x, dtype=float), np.array(y, dtype=float), style=style)
    return Plot("Time (s)", "Angle (°)", (curve,), "A swing.", **options)


def corners(svg):
    return np.array(re.findall(r"[ML](\S+) ([-\d.]+)", svg.find("svg/path").get("d")), dtype=float)


def labels(svg):
    return {text.text: text for text in svg.iter("text")}


def test_a_point_lies_at_the_tick_of_its_value():
    svg = plot_svg(plot_of([0, 0.4, 1], [-30, 10, 30]), ",")
    x, y = corners(svg)[1]
    assert x == approx(float(labels(svg)["0,4"].get("x")), abs=0.1)
    assert y == approx(float(labels(svg)["10"].get("y")), abs=5)
    assert {"Time (s)", "Angle (°)", "−20"} <= set(labels(svg))


def test_a_power_law_is_straight_on_logarithmic_axes():
    x = np.array([1, 3, 50, 1000])
    steps = np.diff(corners(plot_svg(plot_of(x, x**-4.0, log_x=True, log_y=True))), axis=0)
    assert steps[:, 1] / steps[:, 0] == approx(steps[0, 1] / steps[0, 0], rel=0.01)


def test_a_circle_is_round_with_equal_scales():
    width, height = np.ptp(corners(plot_svg(plot_of([1, 0, -1, 0], [0, 1, 0, -1], equal_scales=True))), axis=0)
    assert width == approx(height, abs=0.2)


def test_a_gap_breaks_the_line():
    assert plot_svg(plot_of(range(5), [0, 1, np.nan, 1, 0])).find("svg/path").get("d").count("M") == 2


def test_a_long_run_stays_small_and_keeps_a_single_spike():
    y = np.sin(np.arange(300_000) / 7)
    y[123_456] = 5
    svg = plot_svg(plot_of(range(len(y)), y, y_range=(-5, 5)))
    assert len(tostring(svg)) < 100_000
    assert corners(svg)[:, 1].min() == approx(float(svg.find("svg").get("y")), abs=0.1)


NUMBERS = st.floats(-1e150, 1e150) | st.sampled_from([np.nan, np.inf, 0.0])


@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=5), st.sampled_from(["line", "points", "band"]), st.booleans())
def test_any_numbers_give_a_drawable_plot(points, style, logarithmic):
    x, y = np.array(points).reshape(-1, 2).T
    curve = Curve("θ", x, y, style=style, low=y - 1, high=y + 1)
    markup = tostring(plot_svg(Plot("x", "y", (curve, curve), "", log_x=logarithmic, log_y=logarithmic)), "unicode")
    assert not re.search("nan|inf", markup)
