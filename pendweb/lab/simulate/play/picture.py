"""The play view's three drawings: the scenery that stands still, the pendulums before it, and their energy bars."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

from pendweb.formats.figures import Colour, Disc, Drawing, Label, Line, Point
from pendweb.lab.simulate.play.bob import Bob
from pendweb.lab.simulate.play.settings import LONGEST_M
from pendweb.lab.simulate.scene import grips, hanging
from pendweb.words.language import number, phrase, say, translated

WIDTH, HEIGHT, MARGIN = 640, 560, 12
CEILING_Y, GROUND_Y = 44, 542
PER_METRE = 380
RADIUS_OF_1_KG = 34
PIVOTS_APART = 200
COLOURS: tuple[Colour, ...] = ("blue", "orange")
PROTRACTOR_RADIUS, RULER_X = 120, 16
# The heavier bob's weight is this long, and a velocity as long as the way that it covers in this time.
WEIGHT_ARROW, VELOCITY_ARROW_S = 85, 0.2
SHORTEST_ARROW, SHORTEST_NAMED_ARROW, NAME_GAP = 4, 15, 24
# How far an arrow's name may reach to either side of its point, on a phone.
NAME_REACH = 62
ARROWS: dict[str, tuple[str, Colour]] = {
    "velocity": (phrase("velocity"), "green"),
    "weight": (phrase("weight"), "purple"),
    "tension": (phrase("tension"), "ink"),
    "friction": (phrase("friction"), "grey"),
    "drive": (phrase("drive"), "ink"),
}
BAR_LEFT, BAR_WIDTH, BAR_ROW, BARS_HEIGHT = 36, 500, 22, 44
ENERGY_COLOURS: tuple[Colour, ...] = ("green", "purple", "grey")
# The view covers this share of the way to its new framing in each frame, and jumps the last of it.
EASING, CLOSE_ENOUGH = 0.2, 0.002


@dataclass(frozen=True)
class Framing:
    """One scale for all lengths, until a wide swing or a full turn needs more room."""

    zoom: float
    pivot_y: float
    count: int

    @classmethod
    def of(cls, bobs: Sequence[Bob]) -> "Framing":
        aside = above = below = 0.0
        for bob in bobs:
            length, radius = PER_METRE * bob.pendulum.length_m, _radius(bob)
            aside = max(aside, length * math.sin(min(bob.reach_rad, math.pi / 2)) + radius)
            above, below = max(above, radius - length * math.cos(bob.reach_rad)), max(below, length + radius)
        aside += PIVOTS_APART * (len(bobs) - 1) / 2
        zoom = min(
            1, (WIDTH / 2 - MARGIN) / aside, (GROUND_Y - MARGIN) / (above + below), (GROUND_Y - CEILING_Y) / below
        )
        return cls(zoom, max(CEILING_Y, MARGIN + zoom * above), len(bobs))

    def eased_towards(self, target: "Framing") -> "Framing":
        zoom_gap, y_gap = target.zoom - self.zoom, target.pivot_y - self.pivot_y
        if max(abs(zoom_gap), abs(y_gap) / HEIGHT) < CLOSE_ENOUGH:
            return target
        return Framing(self.zoom + EASING * zoom_gap, self.pivot_y + EASING * y_gap, target.count)

    def pivot(self, place: int) -> Point:
        return WIDTH / 2 + self.zoom * PIVOTS_APART * (place - (self.count - 1) / 2), self.pivot_y


def scenery(framing: Framing) -> Drawing:
    """The beam, a protractor under each pivot, and a ruler."""
    top, per_metre = framing.pivot_y, framing.zoom * PER_METRE
    lines = [Line(((-WIDTH, top), (2 * WIDTH, top)), "grey", 7, opacity=0.55)]
    labels = []
    radius = PROTRACTOR_RADIUS if framing.count == 1 else 0.45 * framing.zoom * PIVOTS_APART
    for pivot in map(framing.pivot, range(framing.count)):
        rim = tuple(hanging(pivot, radius, math.radians(angle_deg)) for angle_deg in range(-90, 91, 5))
        lines += [
            Line(rim, "grey", filled=True, opacity=0.14),
            Line((pivot, (pivot[0], GROUND_Y)), "grey", 1, True, 0.7),
        ]
        for angle_deg in range(-80, 81, 10):
            reaches = radius, radius * (0.92 if angle_deg % 30 else 0.84)
            lines.append(Line(tuple(hanging(pivot, reach, math.radians(angle_deg)) for reach in reaches), "grey", 1))
            if framing.count == 1 and abs(angle_deg) in (30, 60):
                labels.append(
                    Label(hanging(pivot, radius + 24, math.radians(angle_deg)), f"{abs(angle_deg)}°", "muted")
                )
    for tenths in range(1, round(10 * LONGEST_M) + 1):
        if (y := top + per_metre * tenths / 10) < GROUND_Y:
            lines.append(Line(((RULER_X, y), (RULER_X + (10 if tenths % 5 else 20), y)), "grey", 1.5))
            if tenths % 5 == 0:
                labels.append(Label((RULER_X + 58, y), f"{number(tenths / 10)} m", "muted"))
    return Drawing(WIDTH, HEIGHT, tuple(lines), "", tuple(labels))


def stage(bobs: Sequence[Bob], framing: Framing, shows_velocity: bool, shows_forces: bool, summary: str) -> Drawing:
    shapes: list[Line | Disc] = []
    labels, centres = [], []
    per_newton = framing.zoom * WEIGHT_ARROW / max(bob.weight_n for bob in bobs)
    for place, bob in enumerate(bobs):
        pivot, colour = framing.pivot(place), COLOURS[place]
        length, radius = framing.zoom * PER_METRE * bob.pendulum.length_m, framing.zoom * _radius(bob)
        centres.append(centre := hanging(pivot, length, bob.angle_rad))
        trail = tuple(hanging(pivot, length, angle_rad) for angle_rad in bob.trail_rad)
        shapes += (
            Line(((centre[0] - radius, GROUND_Y), (centre[0] + radius, GROUND_Y)), "ink", 6, opacity=0.13),
            Line(trail, colour, 5, opacity=0.2),
            Line(trail[len(trail) // 2 :], colour, 9, opacity=0.2),
            Line((pivot, centre), "ink", 2, opacity=0.7),
            Disc(pivot, 9, "grey", is_ball=True),
            Disc(centre, radius, colour, is_ball=True),
        )
        arrows = _forces(bob, per_newton) if shows_forces else []
        if shows_velocity:
            arrows.append(("velocity", VELOCITY_ARROW_S * length * bob.velocity_rad_s, bob.angle_rad + math.pi / 2))
        for name, size, direction_rad in arrows:
            words, tint = ARROWS[name]
            if abs(size) > SHORTEST_ARROW:
                shapes.append(Line((centre, hanging(centre, size, direction_rad)), tint, 3.5, is_arrow=True))
            if abs(size) > radius + SHORTEST_NAMED_ARROW and place == 0:
                x, y = hanging(centre, size, direction_rad)
                at = (x - NAME_REACH, y) if name == "tension" else (x, y + NAME_GAP)  # a second bob is on the right
                labels.append(Label(at, translated(words), tint))
    radii = [framing.zoom * _radius(bob) for bob in bobs]
    clear = (label for label in labels if not any(map(partial(_covers, label), centres, radii)))
    return Drawing(WIDTH, HEIGHT, tuple(shapes), summary, tuple(clear), grips(centres))


def energy_bars(bobs: Sequence[Bob], shows_joules: bool, summary: str) -> Drawing:
    """One bar for each bob, on one scale: kinetic, then potential, then heat."""
    per_joule = BAR_WIDTH / (max(bob.most_energy_j for bob in bobs) or 1)
    shapes: list[Line | Disc] = []
    labels = []
    for place, bob in enumerate(bobs):
        y = BARS_HEIGHT / 2 + BAR_ROW * (place - (len(bobs) - 1) / 2)
        energies_j = bob.kinetic_j, bob.potential_j, bob.heat_j
        edges = accumulate((per_joule * energy_j for energy_j in energies_j), initial=float(BAR_LEFT))
        shapes += (
            Disc((BAR_LEFT / 2, y), 9, COLOURS[place]),
            *_bars(pairwise(edges), y, 0.8 * BARS_HEIGHT / 2 / len(bobs)),
        )
        if shows_joules:
            labels.append(
                Label(((BAR_LEFT + BAR_WIDTH + WIDTH) / 2, y), f"{number(sum(energies_j), '.2f')} J", "muted")
            )
    return Drawing(WIDTH, BARS_HEIGHT, tuple(shapes), summary, tuple(labels))


def summaries() -> tuple[str, str]:
    """Of the stage and of the bars. They are worded once, and not in every frame."""
    return (
        say("A swinging pendulum. Drag its bob, or use the sliders."),
        say("Bars of energy. Kinetic turns into potential and back, and friction turns both into heat."),
    )


def _covers(label: Label, centre: Point, radius: float) -> bool:
    across, down = abs(label.at[0] - centre[0]) - NAME_REACH, abs(label.at[1] - centre[1]) - NAME_GAP / 2
    return math.hypot(max(across, 0), max(down, 0)) < radius


def _bars(spans: Iterator[tuple[float, float]], y: float, half: float) -> Iterator[Line]:
    for (left, right), colour in zip(spans, ENERGY_COLOURS, strict=True):
        if right > left:
            yield Line(((left, y - half), (right, y - half), (right, y + half), (left, y + half)), colour, filled=True)


def _forces(bob: Bob, per_newton: float) -> list[tuple[str, float, float]]:
    """Each one's name, length and direction."""
    along_rad = bob.angle_rad + math.pi / 2
    return [
        ("weight", per_newton * bob.weight_n, 0.0),
        ("tension", per_newton * bob.tension_n, bob.angle_rad + math.pi),
        ("friction", per_newton * bob.friction_n, along_rad),
        ("drive", per_newton * bob.drive_n, along_rad),
    ]


def _radius(bob: Bob) -> float:
    return RADIUS_OF_1_KG * math.cbrt(bob.mass_kg)
