"""The settings of the simulator's panels, and the address that holds them so that they can be shared."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol
from urllib.parse import parse_qsl, urlencode

from pendweb.dynamics.release import Release
from pendweb.dynamics.simple import Drive, Friction, Pendulum
from pendweb.experiments.simulation.methods import CUSTOM, title
from pendweb.experiments.simulation.settings import (
    ANGLE,
    DEFAULT_METHOD,
    DRIVE,
    DRIVE_FREQUENCY,
    DT,
    EPSILON,
    FRICTION,
    GRAVITY,
    LENGTH,
    MODELS,
    SAFETY,
    VELOCITY,
)
from pendweb.formats.figures import Plot
from pendweb.lab.events import Edited, Effect, Handlers, Navigate, Toggled
from pendweb.lab.form import Form
from pendweb.lab.view import Checkbox, Choice, Field, Part, Rows, View
from pendweb.records import Refusal
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import METHODS, RK4
from pendweb.solvers.notation import read_tableau, write_tableau
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method, RungeKutta
from pendweb.words import explain
from pendweb.words.language import number
from pendweb.words.numbers import NumberRule, as_decimal

ON, OFF = "on", ""
UNTICKED, TICKED = (OFF, ON), (ON, OFF)
MAX_DT = replace(DT, default=0.1)
DRIVE_RULES = {"drive": DRIVE, "drive-frequency": DRIVE_FREQUENCY}
ADAPTIVE_ONLY = ("max-dt", "epsilon", "safety")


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


def brings_tableau(query: str) -> bool:
    return "tableau" in dict(parse_qsl(query))


def of_subject(subject: int, view: View) -> dict[str, Part]:
    """The same parts, with the plots marked as those of one run, so that a zoom does not outlast it."""
    parts = dict(view)
    for name, part in view.items():
        if isinstance(part, Plot):
            parts[name] = replace(part, subject=subject)
        elif isinstance(part, Rows):
            parts[name] = Rows({key: of_subject(subject, row) for key, row in part.views.items()})
    return parts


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


class PendulumForm(Controls):
    """`release` is the last possible one typed."""

    def __init__(self, can_be_pushed: bool = False) -> None:
        rules = {"length": LENGTH, "gravity": GRAVITY, "angle": ANGLE, **FRICTION}
        choices = {"model": MODELS, "friction": UNTICKED}
        if can_be_pushed:
            rules, choices = rules | {"push": VELOCITY, **DRIVE_RULES}, choices | {"driven": UNTICKED}
        super().__init__(rules, choices)
        self._can_be_pushed = can_be_pushed
        self.release = self._release()
        self._standstill: Refusal | None = None

    def type(self, name: str, text: str) -> bool:
        if not super().type(name, text):
            return False
        try:
            self.release, self._standstill = self._release(), None
        except Refusal as refusal:
            self._standstill = refusal
        return self._standstill is None

    def fill(self, pendulum: Pendulum, angle_rad: float) -> None:
        friction = pendulum.friction
        self.type("model", MODELS[pendulum.linear])
        self.type("friction", ON if friction else OFF)
        values = {
            "length": pendulum.length_m,
            "gravity": pendulum.gravity_m_s2,
            "angle": math.degrees(angle_rad),
        }
        if friction:
            values |= {"damping": friction.damping_per_s, "drag": friction.drag_per_rad, "dry": friction.dry_rad_s2}
        for name, value in values.items():
            self.type(name, number(value, ".7g"))

    def view(self) -> dict[str, Part]:
        parts = super().view() | ({"angle": self.refused("angle", self._standstill)} if self._standstill else {})
        unused = (*(() if self.chosen["friction"] else FRICTION), *(() if self.chosen.get("driven") else DRIVE_RULES))
        return without(parts, unused)

    def _release(self) -> Release:
        numbers = self.numbers
        friction = Friction(numbers["dry"], numbers["damping"], numbers["drag"]) if self.chosen["friction"] else None
        is_driven = self.chosen.get("driven") and numbers["drive"]
        drive = Drive(numbers["drive"], numbers["drive-frequency"]) if is_driven else None
        pendulum = Pendulum(
            numbers["length"], numbers["gravity"], self.chosen["model"] == "linear", friction or None, drive
        )
        return Release(pendulum, numbers["angle"], numbers["push"] if self._can_be_pushed else 0.0)


class TableauField:
    """The user's own tableau, which the panels share. `method` is the last one that could be read."""

    def __init__(self) -> None:
        self.method = RungeKutta(CUSTOM, RK4.tableau)
        self._text = write_tableau(RK4.tableau)
        self._refusal: Refusal | None = None

    @property
    def is_refused(self) -> bool:
        return self._refusal is not None

    def type(self, text: str) -> bool:
        self._text, self._refusal = text, None
        try:
            self.method = RungeKutta(CUSTOM, read_tableau(text))
        except Refusal as refusal:
            self._refusal = refusal
        return self._refusal is None

    def view(self) -> Field:
        return Field(self._text, explain(self._refusal) if self._refusal else "")


class SolverForm(Controls):
    def __init__(self, min_dt: NumberRule = DT, epsilon: NumberRule = EPSILON) -> None:
        rules = {"min-dt": min_dt, "max-dt": MAX_DT, "epsilon": epsilon, "safety": SAFETY}
        super().__init__(rules, {"method": (DEFAULT_METHOD, *METHODS, CUSTOM)})
        self.own = TableauField()

    @property
    def names(self) -> Sequence[str]:
        return (*super().names, "tableau")

    @property
    def method(self) -> Method:
        return METHODS.get(self.chosen["method"], self.own.method)

    @property
    def has_method(self) -> bool:
        return not (self.chosen["method"] == CUSTOM and self.own.is_refused)

    @property
    def solver(self) -> Solver | None:
        """None while a field is wrong."""
        return None if has_errors(self.view()) else Solver(self.method, self._control())

    def type(self, name: str, text: str) -> bool:
        if name != "tableau":
            return super().type(name, text)
        self.chosen["method"] = CUSTOM
        return self.own.type(text)

    def view(self) -> dict[str, Part]:
        parts = without(super().view(), ADAPTIVE_ONLY if self.method.error_order is None else ())
        parts["method"] = Choice(self.chosen["method"], tuple((name, title(name)) for name in (*METHODS, CUSTOM)))
        if self.chosen["method"] == CUSTOM:
            parts["tableau"] = self.own.view()
        try:
            self._control()
        except Refusal as refusal:
            parts["min-dt"] = self.refused("min-dt", refusal)
        return parts

    def _control(self) -> StepControl:
        if self.method.error_order is None:
            return StepControl(self.numbers["min-dt"])
        return StepControl(*(self.numbers[name] for name in ("min-dt", *ADAPTIVE_ONLY)))
