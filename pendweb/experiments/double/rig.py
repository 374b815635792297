"""A double pendulum as its owner weighed and measured it, as named values in SI units: a run's model."""

from dataclasses import astuple

from pendweb.analysis.monte_carlo import Uncertainties
from pendweb.dynamics.double import LINK_PRESETS, Bearing, DoublePendulum, Link
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.records import Model, Refusal
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, MILLI, NumberRule

LINKS = ("upper", "lower")
LINK_SHAPES = (*LINK_PRESETS, "custom")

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
SIZES = ("mass", "length", "centre", "inertia")


def completed(model: Model) -> dict[str, float | str | None]:
    """What is missing or impossible takes its default. A preset fills in the centre and the inertia."""
    shape = str(model["links"]) if model.get("links") in LINK_SHAPES else LINK_SHAPES[0]
    values = {name: _value(model, name) for name in RULES}
    if preset := LINK_PRESETS.get(shape):
        for name in LINKS:
            link = preset(values[f"{name}-mass"], values[f"{name}-length"])
            values |= {f"{name}-centre": link.centre_m, f"{name}-inertia": link.inertia_kg_m2}
    return {**model, **values, "links": shape}


def objections(model: Model) -> dict[str, Refusal]:
    """To each link that no body could be, by the name of the value at fault."""
    found = {}
    for name in LINKS:
        try:
            _link(model, name)
        except Refusal as refusal:
            found[f"{name}-{FIELD_AT_FAULT[refusal.code]}"] = refusal.detached()
    return found


def pendulum_of(model: Model) -> DoublePendulum:
    upper, lower = (_link(model, name) for name in LINKS)
    pivot, elbow = (
        Bearing(_value(model, f"{joint}-viscous"), _value(model, f"{joint}-dry")) for joint in ("pivot", "elbow")
    )
    return DoublePendulum(upper, lower, pivot, elbow, _value(model, "drag"), _value(model, "gravity"))


def uncertainties_of(model: Model) -> Uncertainties:
    sizes = "mass", "length", "angle"
    return Uncertainties(*(_value(model, f"{link}-{size}-uncertainty") for size in sizes for link in LINKS))


def model_of(pendulum: DoublePendulum, errors: Uncertainties) -> dict[str, float | str | None]:
    values: dict[str, float] = {"drag": pendulum.drag_kg_m, "gravity": pendulum.gravity_m_s2}
    for name, link, joint, bearing, (mass_kg, length_m, angle_rad) in (
        ("upper", pendulum.upper, "pivot", pendulum.pivot, astuple(errors)[0::2]),
        ("lower", pendulum.lower, "elbow", pendulum.elbow, astuple(errors)[1::2]),
    ):
        sizes = {"mass": link.mass_kg, "length": link.length_m, "centre": link.centre_m, "inertia": link.inertia_kg_m2}
        sizes |= {"mass-uncertainty": mass_kg, "length-uncertainty": length_m, "angle-uncertainty": angle_rad}
        values |= {f"{name}-{size}": value for size, value in sizes.items()}
        values |= {f"{joint}-viscous": bearing.viscous_n_m_s, f"{joint}-dry": bearing.dry_n_m}
    return {**values, "links": "custom", "compare": "on"}


def _link(model: Model, name: str) -> Link:
    return Link(*(_value(model, f"{name}-{size}") for size in SIZES))


def _value(model: Model, name: str) -> float:
    """A stored file may hold anything."""
    rule, value = RULES[name], model.get(name)
    try:
        if isinstance(value, int | float):
            rule.check(value)
            return value
    except Refusal:
        pass
    return (rule.default or 0) * rule.si_per_unit
