"""What a double pendulum's angles reveal of it, beside what the user measured with scales and a ruler."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pendweb.analysis.pairs.comparison import Comparison, Rig, upper_length_m
from pendweb.dynamics.double import Link, MomentBalance, Number
from pendweb.dynamics.simple import STANDARD_GRAVITY_M_S2
from pendweb.experiments.result import Hint
from pendweb.formats.figures import Table
from pendweb.formats.report import Block
from pendweb.records import Quantity
from pendweb.words.language import measured, number, phrase, say
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, MILLI


@dataclass(frozen=True)
class Parameter:
    """`of` does not change when every coefficient of the balance is multiplied by one number."""

    label: str
    unit: str
    of: Callable[[MomentBalance], Number]


def _parameters(gravity_m_s2: float) -> dict[str, Parameter]:
    return {
        "slow_mode_period_s": Parameter(phrase("Slow mode"), "s", lambda it: it.mode_periods_s()[0]),
        "fast_mode_period_s": Parameter(phrase("Fast mode"), "s", lambda it: it.mode_periods_s()[1]),
        "upper_length_m": Parameter(phrase("Upper link, g·B/W₂"), "m", lambda it: upper_length_m(it, gravity_m_s2)),
        "upper_rate_per_s2": Parameter("W₁/A", "s⁻²", lambda it: it.upper_weight / it.upper_inertia),
        "lower_rate_per_s2": Parameter("W₂/C", "s⁻²", lambda it: it.lower_weight / it.lower_inertia),
        "shared_inertia_ratio": Parameter("B/A", "", lambda it: it.shared_inertia / it.upper_inertia),
        "lower_inertia_ratio": Parameter("C/A", "", lambda it: it.lower_inertia / it.upper_inertia),
    }


FRICTION = {
    "pivot_viscous_per_s": Parameter(phrase("Viscous, at the pivot"), "s⁻¹", lambda it: it.pivot.viscous_n_m_s),
    "elbow_viscous_per_s": Parameter(phrase("Viscous, at the elbow"), "s⁻¹", lambda it: it.elbow.viscous_n_m_s),
    "pivot_dry_per_s2": Parameter(phrase("Dry, at the pivot"), "s⁻²", lambda it: it.pivot.dry_n_m),
    "elbow_dry_per_s2": Parameter(phrase("Dry, at the elbow"), "s⁻²", lambda it: it.elbow.dry_n_m),
    "air_drag": Parameter(phrase("Air drag, k·L₁³/A"), "", lambda it: it.lower_drag),
}
# What the form's fields take, for each unit of friction over A.
FORM_UNITS = {"s⁻¹": "mN·m·s", "s⁻²": "mN·m"}


def fitted_parameters(comparison: Comparison) -> dict[str, Quantity]:
    parameters = _parameters(_gravity_m_s2(comparison)) | FRICTION
    return {name: comparison.fit.quantity(parameter.of) for name, parameter in parameters.items()}


def parameters_blocks(comparison: Comparison) -> tuple[Block, ...]:
    meaning = say(
        "Angles cannot tell masses, only ratios of the inertias A = I₁ + m₁a₁² + m₂L₁², B = m₂L₁a₂ and "
        "C = I₂ + m₂a₂² and the weights W₁ = (m₁a₁ + m₂L₁)g and W₂ = m₂a₂g. "
        "Each link has its centre of mass at a from its joint, and the inertia I about that centre."
    )
    fitted, own = fitted_parameters(comparison), comparison.rig.pendulum.balance if comparison.rig else None
    return Hint(meaning), _bodies_table(fitted, own, _gravity_m_s2(comparison)), _friction_table(fitted, own)


def _bodies_table(fitted: Mapping[str, Quantity], own: MomentBalance | None, gravity_m_s2: float) -> Table:
    rows = tuple(
        (_label(each.label, each.unit), measured(fitted[name]), *([number(each.of(own), "#.4g")] if own else []))
        for name, each in _parameters(gravity_m_s2).items()
    )
    return Table((say("The links"), say("Fitted"), *([say("Your model")] if own else [])), rows)


def _friction_table(fitted: Mapping[str, Quantity], own: MomentBalance | None) -> Table:
    """With the user's own A, in the units of the form, so that the values can be typed into it."""
    rows = []
    for name, each in FRICTION.items():
        if own and each.unit:
            rows.append(
                (_label(each.label, FORM_UNITS[each.unit]), measured(fitted[name].scaled(own.upper_inertia / MILLI)))
            )
        else:
            rows.append((_label(each.label, each.unit), measured(fitted[name])))
    return Table((say("Friction") if own else say("Friction divided by A"), say("Fitted")), tuple(rows))


def _label(label: str, unit: str) -> str:
    return f"{say(label)} ({unit})" if unit else say(label)


def rig_table(rig: Rig) -> Table:
    pendulum, errors = rig.pendulum, rig.uncertainties

    def column(link: Link, mass_kg: float, length_m: float, angle_rad: float) -> tuple[str, ...]:
        return (
            measured(Quantity(link.mass_kg, mass_kg).scaled(1 / GRAM), "g"),
            measured(Quantity(link.length_m, length_m).scaled(1 / CENTIMETRE), "cm"),
            f"{number(link.centre_m / CENTIMETRE, '.4g')} cm",
            f"{number(link.inertia_kg_m2 / GRAM / CENTIMETRE**2, '.6g')} g·cm²",
            f"± {number(angle_rad / DEGREE, '.3g')}°",
        )

    labels = (
        say("Mass"),
        say("Length"),
        say("Joint to centre of mass"),
        say("Inertia about that centre"),
        say("Starting angle"),
    )
    upper = column(pendulum.upper, errors.upper_mass_kg, errors.upper_length_m, errors.angle1_rad)
    lower = column(pendulum.lower, errors.lower_mass_kg, errors.lower_length_m, errors.angle2_rad)
    return Table(("", say("Upper link"), say("Lower link")), tuple(zip(labels, upper, lower, strict=True)))


def _gravity_m_s2(comparison: Comparison) -> float:
    return float(comparison.rig.pendulum.gravity_m_s2) if comparison.rig else STANDARD_GRAVITY_M_S2
