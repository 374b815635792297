"""Dimensional analysis: the unit of a formula's value, and the units that its parameters must have.

Units are multiplied and divided as they are written, and never converted: cm/m stays cm/m.
"""

import math
import re
from collections.abc import Mapping

from pendweb.analysis.fitting.formula import (
    LOWERED,
    OF_AN_ANGLE,
    RAISED,
    Call,
    Formula,
    Operation,
    evaluate,
    names_in,
    parts_of,
    written,
)

Powers = dict[str, float]  # of each unit's symbol, and of each unit that is still to be found
UNKNOWN = "\0"  # begins the key of one of the latter
DEGREES = "°"
FACTOR = re.compile(r"([*·/ ]*)([^\W\d_]+|[°%]C?|1)(?:\^?(-?\d+(?:\.\d+)?))?")


def unit_of(formula: Formula, units: Mapping[str, str]) -> str:
    return _spelt(_Equations(units).powers(formula))


def units_of_parameters(formula: Formula, x_unit: str, y_unit: str) -> dict[str, str]:
    """Empty for one that has no unit, or whose unit the formula leaves open."""
    equations = _Equations({"x": x_unit})
    equations.equate(_read(y_unit), equations.powers(formula))
    return {name: _spelt(equations.solved({UNKNOWN + name: 1})) for name in names_in(formula) if name != "x"}


def in_radians(formula: Formula, units: Mapping[str, str]) -> Formula:
    """The same, but that a sine or the like converts an argument in degrees, unless its writer seems to have."""
    match formula:
        case Call(function, argument):
            converted = in_radians(argument, units)
            is_in_degrees = function in OF_AN_ANGLE and unit_of(argument, units) == DEGREES
            is_plain = all(part in range(17) for part in parts_of(argument) if isinstance(part, float))
            return Call(function, Operation("*", converted, math.pi / 180) if is_in_degrees and is_plain else converted)
        case Operation(sign, left, right):
            return Operation(sign, in_radians(left, units), in_radians(right, units))
    return formula


class _Equations:
    """Each sum and each function gives a linear equation between powers. They are solved by elimination."""

    def __init__(self, units: Mapping[str, str]) -> None:
        self._units = units
        self._solutions: list[tuple[str, Powers]] = []

    def powers(self, formula: Formula) -> Powers:
        match formula:
            case str():
                return _read(self._units[formula]) if formula in self._units else {UNKNOWN + formula: 1}
            case Call("-" | "abs" | "sqrt" as function, argument):
                return _product({}, self.powers(argument), 0.5 if function == "sqrt" else 1)
            case Call(function, argument):
                inner = self.powers(argument)
                if function not in ("ln", "log10"):  # students take the logarithm of a length as it stands
                    self.equate(inner, {})
                return {"rad": 1} if function in ("asin", "acos", "atan") else {}
            case Operation("*" | "/" as sign, left, right):
                return _product(self.powers(left), self.powers(right), 1 if sign == "*" else -1)
            case Operation("^", left, right):
                return self._raised(self.solved(self.powers(left)), right)
            case Operation(_, left, right):
                return self._of_sum(left, right)
        return {}

    def equate(self, one: Powers, other: Powers) -> None:
        ratio = self.solved(_product(one, other, -1))
        if unknown := next((key for key in ratio if key.startswith(UNKNOWN)), None):
            power = ratio.pop(unknown)
            self._solutions.append((unknown, _product({}, ratio, -1 / power)))

    def solved(self, powers: Powers) -> Powers:
        for unknown, solution in self._solutions:
            rest = {key: power for key, power in powers.items() if key != unknown}
            powers = _product(rest, solution, powers.get(unknown, 0))
        return powers

    def _of_sum(self, left: Formula, right: Formula) -> Powers:
        """A typed number takes the unit of the other term, but for the 1 of 1 + x²/16, which has none."""
        first, second = self.powers(left), self.powers(right)
        if 1.0 in (left, right):
            self.equate(first, second)
            return {}
        if not names_in(left) or not names_in(right):
            return first or second
        self.equate(first, second)
        return first if self.solved(_product(first, second, -1)).keys() <= {"rad"} else {UNKNOWN: 1}

    def _raised(self, base: Powers, exponent: Formula) -> Powers:
        if not any(isinstance(part, str) for part in parts_of(exponent)):
            return _product({}, base, float(evaluate(exponent, {})[0]))
        self.equate(self.powers(exponent), {})
        return {written(Operation("^", key, exponent)): power for key, power in base.items()}


def _product(one: Powers, other: Powers, exponent: float) -> Powers:
    powers = {key: one.get(key, 0) + exponent * other.get(key, 0) for key in one | other}
    return {key: power for key, power in powers.items() if abs(power) > 1e-9}


def _read(unit: str) -> Powers:
    """One that is no product of powers counts as a single symbol."""
    plain = unit.strip().translate(str.maketrans(RAISED + "−", LOWERED + "-"))
    if FACTOR.sub("", plain):
        return {f"({unit})": 1}
    powers: Powers = {}
    for before, symbol, power in FACTOR.findall(plain):
        exponent = float(power or 1) * (-1 if "/" in before else 1)
        powers = _product(powers, {} if symbol == "1" else {DEGREES if symbol == "deg" else symbol: 1}, exponent)
    return powers


def _spelt(powers: Powers) -> str:
    if any(UNKNOWN in key for key in powers):
        return ""
    above, below = (
        [key if abs(power) == 1 else written(Operation("^", key, round(abs(power), 3))) for key, power in side]
        for side in ([it for it in powers.items() if it[1] > 0], [it for it in powers.items() if it[1] < 0])
    )
    return "/".join(["·".join(above) or "1", *below]) if powers else ""
