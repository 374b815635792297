"""Number fields, each with its rule, and a refusal explained beside it."""

from collections.abc import Mapping

from pendweb.lab.view import Field
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.numbers import NumberRule, as_typed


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
        return self._typed.get(name, "" if value is None else as_typed(value / self.rules[name].si_per_unit))

    def _error(self, name: str) -> str:
        return explain(self._refusals[name]) if name in self._refusals else ""
