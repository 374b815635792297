"""Groups of controls, and the address that holds whatever differs from their defaults."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol
from urllib.parse import parse_qsl, urlencode

from pendweb.lab.events import Edited, Effect, Handlers, Navigate, Toggled
from pendweb.lab.form import Form
from pendweb.lab.view import Checkbox, Choice, Field, Part, Rows, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.numbers import NumberRule, as_decimal

ON, OFF = "on", ""
UNTICKED, TICKED = (OFF, ON), (ON, OFF)


class Settings(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    def type(self, name: str, text: str) -> bool:
        """Take what the user typed or chose, and say whether it was accepted."""

    def view(self) -> View: ...


class Controls:
    """Number fields, and selects or checkboxes given as their possible values with the default first."""

    def __init__(self, rules: Mapping[str, NumberRule], choices: Mapping[str, Sequence[str]] | None = None) -> None:
        self.numbers = Form(rules)
        self._choices = choices or {}
        self.chosen = {name: values[0] for name, values in self._choices.items()}

    @property
    def names(self) -> Sequence[str]:
        return (*self.numbers.rules, *self.chosen)

    def type(self, name: str, text: str) -> bool:
        if name in self.numbers:
            return self.numbers.type(name, text)
        if text in self._choices[name]:
            self.chosen[name] = text
        return self.chosen[name] == text

    def view(self) -> dict[str, Part]:
        parts: dict[str, Part] = {
            name: Checkbox(value == ON) if ON in self._choices[name] else Choice(value)
            for name, value in self.chosen.items()
        }
        return parts | self.numbers.view()

    def refused(self, name: str, refusal: Refusal) -> Field:
        """A field that does not go with the others. A fault of its own comes first."""
        field = self.numbers.view()[name]
        return Field(field.text, field.error or explain(refusal))


def on_settings(handlers: Handlers, groups: Sequence[Settings], take: Callable[[str, str], Sequence[Effect]]) -> None:
    """Give `take` the name and new text of any of their controls, as an address would hold them."""
    parts = {name: part for group in groups for name, part in group.view().items()}
    for name in (name for group in groups for name in group.names):
        if isinstance(parts.get(name), Checkbox):
            handlers.on(Toggled, lambda event: take(event.control, ON if event.is_on else OFF), name)
        elif not isinstance(parts.get(name), Rows):
            handlers.on(Edited, lambda event: take(event.control, event.text), name)


def without(view: View, names: Iterable[str]) -> dict[str, Part]:
    hidden = set(names)
    return {name: part for name, part in view.items() if name not in hidden}


def has_errors(view: View) -> bool:
    return any(isinstance(part, Field) and part.error for part in view.values())


def write_query(groups: Iterable[Settings], defaults: Sequence[Settings]) -> str:
    even_if_hidden = (group.numbers.view() for group in defaults if isinstance(group, Controls))
    usual = {name: field.text for fields in even_if_hidden for name, field in fields.items()} | _texts(defaults)
    unusual = {name: text for name, text in _texts(groups).items() if usual.get(name) != text}
    return urlencode(unusual, safe=",/", errors="replace")


def address(route: str, query: str) -> Navigate:
    return Navigate(f"{route}?{query}" if query else route, quietly=True)


def read_query(query: str, groups: Sequence[Settings]) -> None:
    """An address is typed into the controls, so a wrong value in it is explained like any other."""
    for name, text in dict(parse_qsl(query, keep_blank_values=True)).items():
        for group in groups:
            if name in group.names:
                group.type(name, as_decimal(text))


def _texts(groups: Iterable[Settings]) -> dict[str, str]:
    texts = {name: _text(part) for group in groups for name, part in group.view().items()}
    return {name: text for name, text in texts.items() if text is not None}


def _text(part: Part) -> str | None:
    match part:
        case Field(text=text, error=""):
            return text
        case Choice(chosen=chosen):
            return chosen
        case Checkbox(checked=checked):
            return ON if checked else OFF
        case Rows(views=rows):
            return ",".join(key for key, row in rows.items() if Checkbox(True) in row.values())
    return None
