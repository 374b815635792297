"""The simulator's fields that describe a double pendulum, and how well it is known."""

from pendweb.analysis.monte_carlo import LARGEST_RELATIVE_UNCERTAINTY, Uncertainties
from pendweb.dynamics.double import LINK_PRESETS
from pendweb.experiments.double import rig
from pendweb.lab.form import Form
from pendweb.lab.view import Choice, Field, Part
from pendweb.records import Model, Refusal
from pendweb.words import explain


class DoubleForm:
    """`pendulum` is the last possible one that was typed."""

    names = (*rig.RULES, "shape")

    def __init__(self) -> None:
        self._form = Form(rig.RULES)
        self.shape = rig.LINK_SHAPES[0]
        self.pendulum = rig.pendulum_of(self.values())

    @property
    def uncertainties(self) -> Uncertainties:
        return rig.uncertainties_of(self.values())

    def type(self, name: str, text: str) -> bool:
        """Take what the user typed or chose, and say whether it gave a pendulum."""
        model = self.values()
        if name == "shape" and text in rig.LINK_SHAPES:
            self.shape = text
            for derived in _DERIVED:  # another body starts from the preset
                self._form.set(derived, float(model[derived] or 0))
        if (name != "shape" and not self._form.type(name, text)) or rig.objections(self.values()):
            return False
        self.pendulum = rig.pendulum_of(self.values())
        return True

    def values(self) -> Model:
        return rig.completed({"links": self.shape} | {name: self._form[name] for name in rig.RULES})

    def view(self) -> dict[str, Part]:
        fields = self._form.view()
        for name, refusal in (rig.objections(self.values()) | self._too_uncertain()).items():
            fields[name] = Field(fields[name].text, fields[name].error or explain(refusal))
        hidden = _DERIVED if self.shape in LINK_PRESETS else ()
        return {"shape": Choice(self.shape), **{name: field for name, field in fields.items() if name not in hidden}}

    def _too_uncertain(self) -> dict[str, Refusal]:
        return {
            f"{size}-uncertainty": Refusal("uncertainty-too-large", percent=100 * LARGEST_RELATIVE_UNCERTAINTY)
            for size in ("upper-mass", "lower-mass", "upper-length", "lower-length")
            if self._form[f"{size}-uncertainty"] > LARGEST_RELATIVE_UNCERTAINTY * self._form[size]
        }


_DERIVED = tuple(name for name in rig.RULES if name.endswith(("centre", "inertia")))
