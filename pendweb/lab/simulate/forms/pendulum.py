"""The simple pendulum and the angle that it is let go from."""

import math

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG, Release
from pendweb.dynamics.simple import Friction, Pendulum
from pendweb.lab.simulate.forms.controls import OFF, ON, UNTICKED, Controls, without
from pendweb.lab.view import Part
from pendweb.records import Refusal
from pendweb.words.language import number
from pendweb.words.numbers import DEGREE, NumberRule

MODELS = ("nonlinear", "linear")
LENGTH = NumberRule(1, least=0.001, most=10_000, positive=True)
GRAVITY = NumberRule(9.81, least=0.001, most=1000, positive=True)
ANGLE = NumberRule(10, least=-HIGHEST_RELEASE_DEG, most=HIGHEST_RELEASE_DEG, si_per_unit=DEGREE)
DURATION = NumberRule(10, least=1e-6, most=1e9, positive=True)
FRICTION = {
    "damping": NumberRule(0.05, least=0, most=100),
    "drag": NumberRule(0, least=0, most=10),
    "dry": NumberRule(0, least=0, most=100),
}


class PendulumForm(Controls):
    """`release` is the last possible one typed."""

    def __init__(self) -> None:
        rules = {"length": LENGTH, "gravity": GRAVITY, "angle": ANGLE, **FRICTION}
        super().__init__(rules, {"model": MODELS, "friction": UNTICKED})
        self.release = Release(self._pendulum(), self.numbers["angle"])

    def type(self, name: str, text: str) -> bool:
        if not super().type(name, text):
            return False
        try:
            self.release = Release(
                self._pendulum(), self.numbers["angle"] if name == "angle" else self.release.angle_rad
            )
        except Refusal as refusal:
            self.numbers.refuse(name, refusal)
            return False
        return True

    def fill(self, pendulum: Pendulum, angle_rad: float) -> None:
        friction = pendulum.friction
        self.type("model", MODELS[pendulum.linear])
        self.type("friction", ON if friction else OFF)
        values = {
            "length": pendulum.length_m,
            "gravity": pendulum.gravity_m_s2,
            "angle": math.degrees(angle_rad),
        }
        if friction:
            values |= {"damping": friction.damping_per_s, "drag": friction.drag_per_rad, "dry": friction.dry_rad_s2}
        for name, value in values.items():
            self.type(name, number(value, ".7g"))

    def view(self) -> dict[str, Part]:
        return without(super().view(), () if self.chosen["friction"] else FRICTION)

    def _pendulum(self) -> Pendulum:
        numbers = self.numbers
        friction = Friction(numbers["dry"], numbers["damping"], numbers["drag"]) if self.chosen["friction"] else None
        return Pendulum(numbers["length"], numbers["gravity"], self.chosen["model"] == "linear", friction or None)
