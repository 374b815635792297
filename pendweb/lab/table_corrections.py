"""The review of a table: a role and a unit for each column. It is read again after each of the user's corrections."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar, Generic, TypeVar, cast

from pendweb.experiments.tables import Uses, about_the_sheet, unit_name
from pendweb.formats.tables import Column, Role, Sheet, TableOptions, Unit, read_sheet
from pendweb.formats.tables.sheet import SEPARATORS, naming
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Edited, Pressed
from pendweb.lab.form import Form
from pendweb.lab.view import Button, Choice, Part, Rows, Sentences, Text, View
from pendweb.records import Caution, Refusal
from pendweb.words.language import number, phrase, quoted, say
from pendweb.words.numbers import NumberRule, as_decimal

Found = TypeVar("Found")
# What the user has said, as it is stored with a run: "role-3" and "unit-3" for column 3, and the names of fields.
Choices = dict[str, str]

PREVIEW_ROWS = 4
MOST_SWAPS = 6
SHEET_CONTROLS = ("table-part", "table-separator", "table-decimal")
BUTTONS = ("table-swap", "table-reset")
# No choice of separator or column helps a file that is refused for one of these.
BEYOND_CORRECTION = re.compile(r"file-|tracker-|table-too-(long|wide)")
TIME_UNITS, LENGTH_UNITS, ANGLE_UNITS = ("s", "ms", "us", "ns", "min"), ("m", "cm", "mm", "in"), ("deg", "rad")
UNITS: Mapping[Role, tuple[str, ...]] = {
    "time": TIME_UNITS, "period": TIME_UNITS, "start": TIME_UNITS, "length": LENGTH_UNITS, "mass": ("g", "kg"),
    "angle": ANGLE_UNITS, "amplitude": ANGLE_UNITS, "spin": ("rad/s", "deg/s"),
}  # fmt: skip
NOT_USED = phrase("Not used")


class CorrectedTable(ABC, Generic[Found]):
    """`found` is None while `refusal` says what is missing."""

    roles: ClassVar[Mapping[Role, str]]
    rules: ClassVar[Mapping[str, NumberRule]]

    def __init__(self, name: str, data: bytes, choices: Mapping[str, str]) -> None:
        self.name, self.data = name, data
        self.found: Found | None = None
        self.refusal: Refusal | None = None
        self._sheet: Sheet | None = None
        self._sheet_options: TableOptions | None = None
        self._form = Form(self.rules)
        self._adopt(dict(choices))

    @classmethod
    def controls(cls) -> tuple[str, ...]:
        return *SHEET_CONTROLS, "table-role", "table-unit", *cls.rules

    @property
    def is_hopeless(self) -> bool:
        return bool(self.refusal and BEYOND_CORRECTION.match(self.refusal.code))

    def correct(self, event: Edited | Pressed) -> bool:
        """Says whether it was read again. A slip in a number leaves the last reading standing."""
        name = event.control.removeprefix("table-")
        if isinstance(event, Pressed):
            if (choices := {} if name == "reset" else self._swaps().get(event.row)) is not None:
                self._adopt(choices)
            return choices is not None
        if event.control in self.rules and not self._form.type(event.control, event.text):
            return False
        if event.control in SHEET_CONTROLS:
            self.choices = self._of_the_file() | {name: event.text}
        elif name == "role" and event.text in (*self.roles, "ignored"):
            self.choices = self._with_role(self.choices, event.row, event.text)
        elif name == "unit":
            self.choices = self._with_unit(event.row, event.text)
        else:
            self.choices = self.choices | {name: event.text}
        self.read()
        return True

    def read(self) -> None:
        self.found = self.refusal = None
        chosen = self.choices = {name: text for name, text in self.choices.items() if text}
        mark = chosen.get("decimal")
        options = TableOptions(
            chosen.get("part"), SEPARATORS.get(chosen.get("separator", "")), mark if mark in (".", ",") else None
        )
        try:
            if self._sheet is None or options != self._sheet_options:
                self._sheet, self._sheet_options = None, options
                self._sheet = read_sheet(self.name, self.data, options)
            with naming(self.name):
                self.found = self._find(replace(self._sheet, columns=tuple(map(self._corrected, self._sheet.columns))))
        except Refusal as refusal:
            self.refusal = refusal

    def view(self) -> View:
        sheet, chosen = self._sheet, self.choices
        view: dict[str, Part] = {"table-reset": Button()} if chosen else {}
        if sheet is None or sheet.separator:
            view |= {f"table-{name}": Choice(chosen.get(name, "")) for name in ("separator", "decimal")}
        if sheet is None:
            return view
        if len(sheet.parts) > 1:
            view["table-part"] = Choice(sheet.part, tuple((part, part) for part in sheet.parts))
        uses = self._uses(self.found) if self.found else {}
        return {
            **view,
            **self._form.view(),
            "table-summary": Sentences(self._sentences(self.found, sheet) if self.found else about_the_sheet(sheet)),
            "table-swaps": Rows({words: {"table-swap": Button(words)} for words in self._swaps()}),
            "table-columns": Rows({str(column.number): self._column_view(column, uses) for column in sheet.columns}),
        }

    @abstractmethod
    def _find(self, sheet: Sheet) -> Found: ...

    @abstractmethod
    def _uses(self, found: Found) -> Uses: ...

    @abstractmethod
    def _sentences(self, found: Found, sheet: Sheet) -> tuple[str, ...]: ...

    @abstractmethod
    def _cautions(self, found: Found) -> tuple[Caution, ...]: ...

    @abstractmethod
    def _alternatives(self, problems: Mapping[str, Caution | Refusal], sheet: Sheet) -> Iterator[tuple[str, Choices]]:
        """The words of a button for each doubt, and the choices that it leads to."""

    @abstractmethod
    def _displaces(self, role: str, other: str) -> bool:
        """Whether giving one column this role takes the other from the column that has it."""

    @abstractmethod
    def _completes(self, role: str, other: str) -> bool:
        """Whether the two work as one, as x and y do."""

    def _adopt(self, choices: Choices) -> None:
        self.choices, self._form = choices, Form(self.rules)
        for control in self.rules:
            self._form.type(control, as_decimal(choices.get(control.removeprefix("table-"), "")))
        self.read()

    def _of_the_file(self) -> Choices:
        """The choices that still hold when the columns become others."""
        return {name: text for name, text in self.choices.items() if not name.startswith(("role-", "unit-", "piece"))}

    def _with_role(self, choices: Choices, column: str, role: str) -> Choices:
        uses = self._uses(self.found) if self.found else {}
        beside = {f"role-{place}": used for place, (used, _) in uses.items() if self._completes(role, used)}
        kept = {
            name: text
            for name, text in (beside | choices).items()
            if name != f"unit-{column}" and not (name.startswith("role-") and self._displaces(role, text))
        }
        return kept | {f"role-{column}": role}

    def _instead(self, uses: Uses, sheet: Sheet) -> tuple[str, Choices]:
        roles = {f"role-{place}": role if role in self.roles else "unknown" for place, (role, _) in uses.items()}
        labels = quoted(column.label for column in sheet.columns if column.number in uses)
        return say("Use {columns} instead", columns=labels), self.choices | roles

    def _swaps(self) -> dict[str, Choices]:
        if (sheet := self._sheet) is None:
            return {}
        found = self._cautions(self.found) if self.found else ()
        problems: dict[str, Caution | Refusal] = {it.code: it for it in ([self.refusal] if self.refusal else found)}
        swaps = list(self._alternatives(problems, sheet))
        if "table-several-tables" in problems or self.refusal:
            others = (part for part in sheet.parts if part != sheet.part and len(sheet.parts) > 1)
            swaps += [
                (say("Use the table “{name}”", name=part), self._of_the_file() | {"part": part}) for part in others
            ]
        return dict(swaps[:MOST_SWAPS])

    def _chosen_unit(self, sheet: Sheet, *roles: Role) -> Unit | None:
        """The user's word holds even where the numbers speak against it."""
        named = (self.choices.get(f"unit-{column.number}", "") for column in sheet.with_role(*roles))
        return next(filter(None, map(unit_named, named)), None)

    def _corrected(self, column: Column) -> Column:
        role, symbol = (self.choices.get(f"{kind}-{column.number}", "") for kind in ("role", "unit"))
        heading, is_chosen = column.heading, role in self.roles
        if is_chosen or role == "ignored":
            fits = role in (heading.role, "ignored", "x", "y", "z") or (
                heading.unit and heading.unit.symbol in UNITS.get(cast(Role, role), ())
            )
            heading = replace(heading, role=cast(Role, role), unit=heading.unit if fits else None)
        if unit := unit_named(symbol):
            heading = replace(heading, unit=unit)
        return replace(column, heading=heading, is_chosen=is_chosen)

    def _with_unit(self, column: str, symbol: str) -> Choices:
        """A column that was taken by its numbers alone needs its role said too."""
        used = self._uses(self.found).get(int(column)) if self.found and column.isdigit() else None
        is_unnamed = used and self._sheet and self._sheet.column(column).role != used[0]
        choices = self._with_role(self.choices, column, used[0]) if used and is_unnamed else self.choices
        return choices | {f"unit-{column}": symbol}

    def _column_view(self, column: Column, uses: Uses) -> View:
        """The first values are as they were understood, so that a wrong separator or mark is plain to see."""
        used, unit = uses.get(column.number, ("ignored" if self.found else None, None))
        role = self.choices.get(f"role-{column.number}", used or "")
        role = role if role in (*self.roles, "ignored", "") else "unknown"
        options = [(value, say(words)) for value, words in (*self.roles.items(), ("ignored", NOT_USED))]
        values = ("" if math.isnan(value) else number(value, ".6g") for value in column.values[:PREVIEW_ROWS].tolist())
        view: dict[str, Part] = {
            "table-heading": Text(column.label, state="unused" if role == "ignored" else None),
            "table-values": Sentences(tuple(values)),
            "table-role": Choice(role, (*([] if role else [("", say("Automatic"))]), *options)),
        }
        if symbols := UNITS.get(cast(Role, role or column.role)):
            symbol = self.choices.get(f"unit-{column.number}", "")
            guess = say("{unit} (automatic)", unit=unit_name(unit)) if unit and not symbol else say("Automatic")
            units = ((each.symbol, unit_name(each)) for each in filter(None, map(unit_named, symbols)))
            view["table-unit"] = Choice(symbol, (("", guess), *units))
        return view
