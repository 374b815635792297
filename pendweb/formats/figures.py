"""Plots, tables and drawings as plain data, painted alike by the page and the report."""

from dataclasses import dataclass, replace
from typing import Literal

from pendweb.records import Floats, Quantity

# Roles, not hues: each theme gives them values that colour-blind people can tell apart.
Colour = Literal["ink", "blue", "orange", "green", "purple", "sky", "grey"]
CURVE_COLOURS: tuple[Colour, ...] = ("blue", "orange", "green", "purple", "sky", "ink")
Ink = Colour | Literal["muted"]  # the page's own drawings may also use the colour of its quiet text
Span = tuple[float, float]
Point = tuple[float, float]


@dataclass(frozen=True)
class Readout:
    """A number that stands by itself. It is in SI units, so in radians where the unit shown is degrees."""

    name: str
    label: str  # in English
    unit: str = ""
    value: float | None = None
    uncertainty: float | None = None
    decimals: Literal[1, 2, 3] = 2  # where there is no uncertainty to round it to
    is_lower_bound: bool = False

    def of(self, found: Quantity | float | None) -> "Readout":
        if isinstance(found, Quantity):
            return replace(self, value=found.value, uncertainty=found.uncertainty)
        return replace(self, value=found)


@dataclass(frozen=True, eq=False)
class Curve:
    """Points in drawing order; a NaN leaves a gap. `low` and `high` give points error bars, or fill a band."""

    label: str
    x: Floats
    y: Floats
    colour: Colour = "blue"
    style: Literal["line", "dashed", "points", "band"] = "line"
    low: Floats | None = None
    high: Floats | None = None
    x_uncertainty: Floats | None = None  # gives points level error bars
    tag: str = ""  # written beside each point

    def with_error_bars(self, uncertainty: Floats) -> "Curve":
        return replace(self, low=self.y - uncertainty, high=self.y + uncertainty)


@dataclass(frozen=True, eq=False)
class Plot:
    """Axis labels carry their units, and the summary says in a sentence what a reader would see."""

    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    summary: str
    x_range: Span | None = None
    y_range: Span | None = None
    log_x: bool = False
    log_y: bool = False
    equal_scales: bool = False
    selection: Span | None = None
    title: str = ""  # for a saved copy, where naming its axes is not enough
    equation: str = ""  # of its fitted curves, one on each line
    subject: int = 0  # a zoom lasts while this and the axes stay the same


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    ends_in_total: bool = False

    def without_empty_columns(self) -> "Table":
        kept = [column for column in range(len(self.header)) if any(row[column] for row in self.rows)]
        header, *rows = (tuple(line[column] for column in kept) for line in (self.header, *self.rows))
        return Table(header, tuple(rows), self.ends_in_total)


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    colour: Colour = "ink"
    screen_width_px: float = 2
    dashed: bool = False
    opacity: float = 1
    filled: bool = False
    is_arrow: bool = False


@dataclass(frozen=True)
class Disc:
    centre: Point
    radius: float
    colour: Colour = "ink"
    filled: bool = True
    opacity: float = 1
    is_ball: bool = False  # lit from the upper left


@dataclass(frozen=True)
class Label:
    """Centred on its point, in small type at any scale."""

    at: Point
    text: str
    colour: Ink = "ink"


Shapes = tuple[Line | Disc, ...]


@dataclass(frozen=True)
class Drawing:
    """Shapes in a box of any unit, with x to the right and y down. The box is scaled to fit its frame."""

    width: float
    height: float
    shapes: Shapes
    summary: str
    labels: tuple[Label, ...] = ()
    grips: tuple[Disc, ...] | None = None  # if given, a touch anywhere else belongs to the page
