"""The double pendulum's derivation as it stands now: both free-body diagrams, and the numbers of the 6 × 6 system."""

import math
from collections.abc import Sequence

from pendweb.dynamics.double import DoublePendulum, Link, State
from pendweb.formats.figures import Colour, Disc, Drawing, Label, Line, Point
from pendweb.lab.simulate.scene import hanging
from pendweb.lab.view import Part, Text, View
from pendweb.words.language import number, say

# The entries that change, by row and column. The others are 0, 1 or −1, and stand in the HTML.
ENTRIES = ("a11", "a21", "a31", "a33", "a34", "a35", "a36", "a41", "a42", "a51", "a52", "a62", "a65", "a66")
SIDES = ("b1", "b2", "b3", "b4", "b5", "b6")
UNKNOWNS = ("alpha1", "alpha2", "pivot-x", "pivot-y", "elbow-x", "elbow-y")
BOX, LINK, LONGEST_ARROW, LABEL_GAP = 460, 170, 110, 26
# Arrows keep one scale until the largest force is this many times the pendulum's weight, and then shrink to fit.
FULL_SCALE_WEIGHTS = 1.2

Force = tuple[str, Colour, float, complex]  # its name, its colour, where along the link it acts, and x + iy


def system_view(pendulum: DoublePendulum, state: State) -> View:
    """The unknowns are the simulator's own, which never solves this system."""
    matrix, sides = pendulum.balance_system(state)
    at_pivot, at_elbow = pendulum.joint_forces_n(state)
    values = {name: matrix[int(name[1]) - 1][int(name[2]) - 1] for name in ENTRIES}
    values |= zip(SIDES, sides, strict=True)
    values |= zip(UNKNOWNS, (*pendulum.balance.rates(0, state)[2:], *at_pivot, *at_elbow), strict=True)
    return {name: Text(_digits(float(value)), float(value)) for name, value in values.items()}


def free_bodies(pendulum: DoublePendulum, state: State) -> dict[str, Part]:
    upper, lower = pendulum.upper, pendulum.lower
    at_pivot, at_elbow = (complex(*force) for force in pendulum.joint_forces_n(state))
    weight1, weight2 = (-1j * link.mass_kg * pendulum.gravity_m_s2 for link in (upper, lower))
    drag1, drag2 = pendulum.drags_n(state)
    on_upper: list[Force] = [("P", "blue", 0, at_pivot), ("−E", "orange", upper.length_m, -at_elbow)]
    on_upper += ("m₁g", "purple", upper.centre_m, weight1), ("D₁", "green", upper.centre_m, drag1)
    on_lower: list[Force] = [("E", "orange", 0, at_elbow)]
    on_lower += ("m₂g", "purple", lower.centre_m, weight2), ("D₂", "green", lower.centre_m, drag2)
    largest_n = max(FULL_SCALE_WEIGHTS * abs(weight1 + weight2), *(abs(force[3]) for force in on_upper + on_lower))
    return {
        "upper-body": _free_body(upper, state[0], on_upper, largest_n, say("The forces on the upper link.")),
        "lower-body": _free_body(lower, state[1], on_lower, largest_n, say("The forces on the lower link.")),
    }


def _free_body(link: Link, angle_rad: float, forces: Sequence[Force], largest_n: float, summary: str) -> Drawing:
    per_metre = LINK / max(link.length_m, link.centre_m)
    joint = hanging((BOX / 2, BOX / 2), -LINK / 2, angle_rad)

    def along(distance_m: float) -> Point:
        return hanging(joint, per_metre * distance_m, angle_rad)

    shapes: list[Line | Disc] = [Line((joint, hanging(joint, LINK, angle_rad)), "grey", 12, opacity=0.5)]
    shapes += Disc(joint, 9, "ink", filled=False), Disc(along(link.centre_m), 7)
    labels = []
    for name, colour, distance_m, force_n in forces:
        if force_n:
            start, direction_rad = along(distance_m), math.atan2(force_n.real, -force_n.imag)
            size = LONGEST_ARROW * abs(force_n) / largest_n
            shapes.append(Line((start, hanging(start, size, direction_rad)), colour, 3, is_arrow=True))
            labels.append(Label(hanging(start, size + LABEL_GAP, direction_rad), name, colour))
    return Drawing(BOX, BOX, tuple(shapes), summary, tuple(labels))


def _digits(value: float) -> str:
    """Four significant figures, with a power of ten only where the zeros would not fit the table."""
    return number(value, "#.4g" if abs(value) < 1000 else ".0f") if abs(value) > 1e-12 else "0"
