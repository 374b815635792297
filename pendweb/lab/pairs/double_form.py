"""The fields that describe a double pendulum and how well it is known, for simulating and for comparing."""

from collections.abc import Mapping

from pendweb.dynamics.double import LINK_PRESETS, Bearing, DoublePendulum, Link
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.lab.form import Form
from pendweb.lab.view import Choice, Field, Part
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import number
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, MILLI, NumberRule

LINKS = ("upper", "lower")
SHAPES = (*LINK_PRESETS, "custom")

LINK_RULES = {
    "mass": NumberRule(100, least=0.1, most=1e6, positive=True, si_per_unit=GRAM),
    "length": NumberRule(25, least=1, most=2000, positive=True, si_per_unit=CENTIMETRE),
    "centre": NumberRule(12.5, positive=True, si_per_unit=CENTIMETRE),
    "inertia": NumberRule(5200, least=0, si_per_unit=GRAM * CENTIMETRE**2),
    "mass-uncertainty": NumberRule(1, least=0, si_per_unit=GRAM),
    "length-uncertainty": NumberRule(0.1, least=0, si_per_unit=CENTIMETRE),
    "angle-uncertainty": NumberRule(0.5, least=0, most=90, si_per_unit=DEGREE),
}
RULES = {
    **{f"{link}-{name}": rule for link in LINKS for name, rule in LINK_RULES.items()},
    **{
        f"{joint}-{law}": NumberRule(0, least=0, most=1000, si_per_unit=MILLI)
        for joint in ("pivot", "elbow")
        for law in ("viscous", "dry")
    },
    "drag": NumberRule(0, least=0, most=1000, si_per_unit=GRAM),
    "gravity": NumberRule(STANDARD_GRAVITY_M_S2, least=0.1, most=300),
}
FIELD_AT_FAULT = {"link-centre-impossible": "centre", "link-inertia-impossible": "inertia"}


class DoubleForm:
    """Every name is a key of `RULES`, or "shape", after the prefix. `pendulum` is the last possible one typed."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._form = Form(RULES)
        self._impossible: dict[str, Refusal] = {}
        self.shape = "bar"
        self.pendulum = self._assemble(*map(self._link, LINKS))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._prefix + name for name in (*RULES, "shape"))

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> float:
        """An SI value by its name without the prefix, such as "upper-mass-uncertainty"."""
        return self._form[name]

    def type(self, name: str, text: str) -> bool:
        """Take what the user typed or chose, and say whether it gave a pendulum."""
        name = name.removeprefix(self._prefix)
        if name != "shape":
            return self._form.type(name, text) and self._rebuild()
        if text in SHAPES:
            self.shape = text
        return self._rebuild()

    def values(self) -> dict[str, float | str]:
        """The whole form in SI units, for storing or sharing."""
        return {"shape": self.shape} | {name: self._form[name] for name in RULES}

    def restore(self, values: Mapping[str, object]) -> None:
        """Take back what `values` gave. What is unknown is passed over, and what is wrong is refused in its field."""
        for name, value in values.items():
            if name in RULES and isinstance(value, int | float):
                self._form.type(name, number(value / RULES[name].si_per_unit, ".10g"))
        self.type("shape", str(values.get("shape")))

    def view(self) -> dict[str, Part]:
        fields = self._form.view()
        for name, refusal in self._impossible.items():
            fields[name] = Field(fields[name].text, fields[name].error or explain(refusal))
        if self.shape in LINK_PRESETS:
            fields = {name: field for name, field in fields.items() if not name.endswith(("centre", "inertia"))}
        parts: dict[str, Part] = {"shape": Choice(self.shape), **fields}
        return {self._prefix + name: part for name, part in parts.items()}

    def _rebuild(self) -> bool:
        self._impossible, links = {}, []
        for name in LINKS:
            try:
                links.append(self._link(name))
            except Refusal as refusal:
                self._impossible[f"{name}-{FIELD_AT_FAULT[refusal.code]}"] = refusal
        if not self._impossible:
            self.pendulum = self._assemble(*links)
        return not self._impossible

    def _link(self, name: str) -> Link:
        form = self._form
        mass_kg, length_m = form[f"{name}-mass"], form[f"{name}-length"]
        if self.shape not in LINK_PRESETS:
            return Link(mass_kg, length_m, form[f"{name}-centre"], form[f"{name}-inertia"])
        link = LINK_PRESETS[self.shape](mass_kg, length_m)
        # Choosing "custom" next then starts from the preset.
        form.set(f"{name}-centre", link.centre_m)
        form.set(f"{name}-inertia", link.inertia_kg_m2)
        return link

    def _assemble(self, upper: Link, lower: Link) -> DoublePendulum:
        form = self._form
        pivot, elbow = (Bearing(form[f"{joint}-viscous"], form[f"{joint}-dry"]) for joint in ("pivot", "elbow"))
        return DoublePendulum(upper, lower, pivot, elbow, form["drag"], form["gravity"])
