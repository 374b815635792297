"""The form in which the user describes the apparatus and the place."""

from dataclasses import replace

from pendweb.analysis.setup import LIMITS, Setup
from pendweb.lab.form import Form
from pendweb.lab.legacy import Event
from pendweb.lab.view import Choice, Part, Shown, View
from pendweb.records import Refusal
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, MILLI, NumberRule

# For each field: what it sets, and the size of the unit in which it is typed.
FIELDS = {
    "length": ("length_m", CENTIMETRE),
    "length-uncertainty": ("length_uncertainty_m", MILLI),
    "bob-diameter": ("bob_diameter_m", MILLI),
    "bob-mass": ("bob_mass_kg", GRAM),
    "string-mass": ("string_mass_kg", GRAM),
    "latitude": ("latitude_rad", DEGREE),
    "height": ("height_m", 1),
    "slowed": ("slowed", 1),
}


class SetupForm:
    """A refused field counts as empty, so that no result rests on a number that is no longer there."""

    def __init__(self) -> None:
        self.setup = Setup()
        self._form = Form({name: setup_rule(*field) for name, field in FIELDS.items()})
        self._texts: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in FIELDS or name == "shape"

    def fill(self, setup: Setup) -> None:
        self.setup = setup
        self._texts.clear()
        for name, (attribute, _) in FIELDS.items():
            self._form.set(name, getattr(setup, attribute))

    def handle(self, event: Event) -> None:
        shape = self.setup.shape
        if event.name == "shape":
            shape = "rod" if event.text == "rod" else "ball"
        else:
            self._texts[event.name] = event.text
        # The first digit of a length can be too short for the bob, and the second put that right: judge all anew.
        for name, text in self._texts.items():
            self._form.type(name, text)
        self.setup = Setup(shape=shape)
        for name, (attribute, _) in FIELDS.items():
            try:
                self.setup = replace(self.setup, **{attribute: self._form.get(name)})  # type: ignore[arg-type]
            except Refusal as refusal:
                self._texts.setdefault(name, self._form.view()[name].text)
                self._form.refuse(name, refusal)

    def refuse_speed(self, refusal: Refusal, slowed: float | None) -> None:
        self._form.refuse("slowed", refusal)
        self.setup = replace(self.setup, slowed=slowed)

    def view(self) -> View:
        view: dict[str, Part] = {**self._form.view(), "shape": Choice(self.setup.shape), "apparatus": Shown()}
        return view | {"rod-fields" if self.setup.shape == "rod" else "ball-fields": Shown()}


def setup_rule(attribute: str, si_per_unit: float) -> NumberRule:
    least, most = (limit / si_per_unit for limit in LIMITS[attribute])
    return NumberRule(least=least, most=most, positive=least > 0, si_per_unit=si_per_unit)
