"""Shapes for the animations, in a drawing's box: x to the right and y down."""

import math

from pendweb.formats.figures import Colour, Disc, Line, Point
from pendweb.lab.simulate.history import Recent
from pendweb.words.language import number

PIVOT_RADIUS = 6
TRAIL_S = 1.2
TRAIL_POINTS = 180
TRAIL_SHADES = 6


class Trail(Recent):
    """The x and y of a point's last moments, fading with age."""

    def __init__(self) -> None:
        super().__init__(TRAIL_S, TRAIL_POINTS)

    def lines(self, present: Point) -> list[Line]:
        _, x, y = self.columns().round(1).tolist()
        points = [*zip(x, y, strict=True), present]
        length = math.ceil(len(points) / TRAIL_SHADES)
        pieces = (tuple(points[shade * length : (shade + 1) * length + 1]) for shade in range(TRAIL_SHADES))
        return [Line(piece, "blue", opacity=(shade + 1) / TRAIL_SHADES) for shade, piece in enumerate(pieces) if piece]


def hanging(pivot: Point, length: float, angle_rad: float) -> Point:
    return pivot[0] + length * math.sin(angle_rad), pivot[1] + length * math.cos(angle_rad)


def angle_towards(pivot: Point, point: Point) -> float:
    return math.atan2(point[0] - pivot[0], point[1] - pivot[1])


def link(start: Point, end: Point, bob_radius: float, colour: Colour, width_px: float = 2) -> tuple[Line, Disc]:
    return Line((start, end), colour, width_px), Disc(end, bob_radius, colour)


def pivot_pin(pivot: Point) -> Disc:
    return Disc(pivot, PIVOT_RADIUS, "grey")


def plumb_line(pivot: Point, length: float) -> Line:
    return Line((pivot, hanging(pivot, length, 0)), "grey", 1, dashed=True)


def typed_degrees(angle_rad: float) -> str:
    """A dragged angle as its field shows it. A finger cannot aim better than this."""
    return number(math.degrees(angle_rad), ".1f")
