"""The play view's sliders, switches and planets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG
from pendweb.dynamics.simple import Drive, Friction, Pendulum
from pendweb.lab.simulate.forms import TICKED, UNTICKED, Controls, without
from pendweb.lab.view import Field, Part, Text, View
from pendweb.words.language import number, phrase, say
from pendweb.words.numbers import DEGREE, NumberRule

PLANETS = {
    "earth": (phrase("Earth"), 9.81),
    "moon": (phrase("Moon"), 1.62),
    "mars": (phrase("Mars"), 3.71),
    "jupiter": (phrase("Jupiter"), 24.79),
}
UNKNOWN, OWN = "unknown", "own"
WEAKEST_UNKNOWN_M_S2, STRONGEST_UNKNOWN_M_S2 = 2, 20
# Its multiples never fall near one another, so each unknown planet differs clearly from the last.
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
LONGEST_M = 1.2
LONGEST_NAME = 80


@dataclass(frozen=True)
class Slider:
    rule: NumberRule
    unit: str
    digits: str = ".2f"


def _of_a_bob(suffix: str, length_m: float) -> dict[str, Slider]:
    angle = NumberRule(30, least=-HIGHEST_RELEASE_DEG, most=HIGHEST_RELEASE_DEG, si_per_unit=DEGREE)
    return {
        f"length{suffix}": Slider(NumberRule(length_m, least=0.1, most=LONGEST_M), " m"),
        f"mass{suffix}": Slider(NumberRule(1, least=0.1, most=2), " kg"),
        f"angle{suffix}": Slider(angle, "°", ".0f"),
    }


SUFFIXES = ("", "2")
SLIDERS = {
    **_of_a_bob("", 1),
    **_of_a_bob("2", 0.6),
    "gravity": Slider(NumberRule(9.81, least=0.5, most=25), " m/s²"),
    "friction": Slider(NumberRule(0, least=0, most=100, si_per_unit=0.01), " %", ".0f"),
    "push": Slider(NumberRule(0, least=-720, most=720, si_per_unit=DEGREE), " °/s", ".0f"),
    "drive": Slider(NumberRule(0, least=0, most=15), " rad/s²"),
    "drive-frequency": Slider(NumberRule(0.5, least=0.1, most=2), " Hz"),
}
SWITCHES = {"second": UNTICKED, "velocity-arrow": TICKED, "force-arrows": UNTICKED}
SELECTS = {"swings": ("5", "1", "10", "20"), "timed": ("0", "1")}
BUTTONS = {"planet": (*PLANETS, UNKNOWN, OWN), "timer": ("stopwatch", "gate")}
# Where timings go: a link from a class task names them.
DESTINATION = ("series", "group")


class PlaySettings(Controls):
    def __init__(self) -> None:
        rules = {name: slider.rule for name, slider in SLIDERS.items()}
        super().__init__(
            rules | {"mystery": NumberRule(1, least=1, most=1e6, whole=True)}, SWITCHES | SELECTS | BUTTONS
        )
        self.destination = dict.fromkeys(DESTINATION, "")

    @property
    def names(self) -> Sequence[str]:
        return (*super().names, *DESTINATION)

    @property
    def suffixes(self) -> tuple[str, ...]:
        return SUFFIXES if self.chosen["second"] else SUFFIXES[:1]

    @property
    def is_unknown(self) -> bool:
        return self.chosen["planet"] == UNKNOWN

    @property
    def gravity_m_s2(self) -> float:
        if self.is_unknown:
            share = self.numbers["mystery"] * GOLDEN_RATIO % 1
            return round(WEAKEST_UNKNOWN_M_S2 + share * (STRONGEST_UNKNOWN_M_S2 - WEAKEST_UNKNOWN_M_S2), 2)
        return self.numbers["gravity"] if self.chosen["planet"] == OWN else PLANETS[self.chosen["planet"]][1]

    @property
    def planets_series(self) -> str:
        """Each gravity has its own, so that no fit mixes two planets."""
        if self.chosen["planet"] in PLANETS:
            place = say(PLANETS[self.chosen["planet"]][0])
        elif self.is_unknown:
            place = say("Planet X-{number}", number=int(self.numbers["mystery"]))
        else:
            place = f"g = {number(self.gravity_m_s2)} m/s²"
        return say("Simulated: {place}", place=place)

    def pendulum(self, suffix: str) -> Pendulum:
        """Friction grows with a ball's radius, as in Stokes's law, so it slows a heavy ball less."""
        numbers = self.numbers
        friction = Friction(damping_per_s=numbers["friction"] / numbers[f"mass{suffix}"] ** (2 / 3))
        drive = Drive(numbers["drive"], numbers["drive-frequency"]) if numbers["drive"] else None
        return Pendulum(numbers[f"length{suffix}"], self.gravity_m_s2, friction=friction or None, drive=drive)

    def type(self, name: str, text: str) -> bool:
        if name in DESTINATION:
            self.destination[name] = text[:LONGEST_NAME]
            return True
        is_accepted = super().type(name, text)
        if is_accepted and name == "gravity":
            self.chosen["planet"] = OWN
        return is_accepted

    def view(self) -> dict[str, Part]:
        """What the address holds. A slider reads only a decimal point."""
        fields = self.numbers.view()
        parts = super().view() | {name: Field(text) for name, text in self.destination.items()}
        parts |= {name: Field(f"{self._shown(name):.10g}", fields[name].error) for name in SLIDERS}
        unused = {"gravity": self.chosen["planet"] != OWN, "mystery": not self.is_unknown}
        return without(parts, (name for name, is_unused in unused.items() if is_unused))

    def controls(self) -> View:
        parts = without(self.view(), (*BUTTONS, "mystery", "group", *(() if self.chosen["second"] else ("timed",))))
        parts["gravity"] = Field(f"{self.gravity_m_s2:.10g}", self.numbers.view()["gravity"].error)
        for name, slider in SLIDERS.items():
            parts[f"{name}-value"] = Text(number(self._shown(name), slider.digits) + slider.unit)
        return without(parts, ("gravity", "gravity-value") if self.is_unknown else ())

    def _shown(self, name: str) -> float:
        return self.gravity_m_s2 if name == "gravity" else self.numbers[name] / SLIDERS[name].rule.si_per_unit
