"""Typed numbers: read with either decimal mark, checked, and explained beside their field."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pendweb.lab.view import Field
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import number

# The units that fields show, in SI units.
GRAM, CENTIMETRE, DEGREE, MILLI = 1e-3, 1e-2, math.pi / 180, 1e-3
DECIMAL_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class NumberRule:
    """What a field accepts, in the unit that it shows. With no default it may stay empty."""

    default: float | None = None
    least: float = -math.inf
    most: float = math.inf
    positive: bool = False
    whole: bool = False
    si_per_unit: float = 1

    def read(self, text: str) -> float | None:
        """The typed number in SI units."""
        plain = text.strip().replace(",", ".").replace("−", "-")
        if not plain and self.default is None:
            return None
        if not DECIMAL_NUMBER.fullmatch(plain) or not math.isfinite(value := float(plain)):
            raise Refusal("not-a-number")
        if self.positive and value <= 0:
            raise Refusal("not-positive")
        if self.whole and not value.is_integer():
            raise Refusal("not-whole")
        if value < self.least:
            raise Refusal("number-too-small", least=self.least)
        if value > self.most:
            raise Refusal("number-too-large", most=self.most)
        return value * self.si_per_unit


class Form:
    """Number fields by name. A refused text stays in its field while the last good value stays in force."""

    def __init__(self, rules: Mapping[str, NumberRule]) -> None:
        self.rules = rules
        self._values: dict[str, float | None] = {}
        self._typed: dict[str, str] = {}
        self._refusals: dict[str, Refusal] = {}
        for name, rule in rules.items():
            self.set(name, None if rule.default is None else rule.default * rule.si_per_unit)

    def __contains__(self, name: str) -> bool:
        return name in self.rules

    def __getitem__(self, name: str) -> float:
        """The SI value of a field that has a default, and so is never empty."""
        value = self._values[name]
        if value is None:
            raise KeyError(name)
        return value

    def get(self, name: str) -> float | None:
        """The SI value of an optional field; None while it is empty or refused."""
        return None if name in self._refusals else self._values[name]

    def set(self, name: str, si_value: float | None) -> None:
        self._values[name] = si_value
        self._typed.pop(name, None)
        self._refusals.pop(name, None)

    def type(self, name: str, text: str) -> bool:
        """Take what the user typed, and say whether it was accepted."""
        try:
            self.set(name, self.rules[name].read(text))
        except Refusal as refusal:
            self.refuse(name, refusal)
        self._typed[name] = text
        return name not in self._refusals

    def refuse(self, name: str, refusal: Refusal) -> None:
        self._refusals[name] = refusal

    def view(self) -> dict[str, Field]:
        return {name: Field(self._text(name), self._error(name)) for name in self.rules}

    def _text(self, name: str) -> str:
        value = self._values[name]
        return self._typed.get(name, "" if value is None else number(value / self.rules[name].si_per_unit, ".10g"))

    def _error(self, name: str) -> str:
        return explain(self._refusals[name]) if name in self._refusals else ""
