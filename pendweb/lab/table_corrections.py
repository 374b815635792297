"""A table that is read again after each of the user's corrections."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from pendweb.formats.figures import Table
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.sheet import SEPARATORS, naming
from pendweb.lab.form import Form
from pendweb.lab.view import Choice, Part
from pendweb.records import Refusal
from pendweb.words.language import number, say
from pendweb.words.numbers import NumberRule, as_decimal

Found = TypeVar("Found")
Options = tuple[tuple[str, str], ...]

PREVIEW_ROWS = 4
SHEET_CHOICES = ("part", "separator", "decimal")
# No choice of separator or column helps a file that is refused for one of these.
BEYOND_CORRECTION = re.compile(r"file-|tracker-|table-too-(long|wide)")


class CorrectedTable(ABC, Generic[Found]):
    """`found` is None while `refusal` says what is missing. Each select is named after the prefix, "" if automatic."""

    prefix: ClassVar[str]
    column_choices: ClassVar[tuple[str, ...]]
    rules: ClassVar[Mapping[str, NumberRule]]

    def __init__(self, name: str, data: bytes, choices: Mapping[str, str]) -> None:
        self.name, self.data = name, data
        self.found: Found | None = None
        self.refusal: Refusal | None = None
        self._sheet: Sheet | None = None
        self._form = Form(self.rules)
        self._chosen = {control: choices.get(control.removeprefix(self.prefix), "") for control in self.controls()}
        for control in self.rules:
            self._form.type(control, as_decimal(self._chosen[control]))
        self.read()

    @classmethod
    def controls(cls) -> tuple[str, ...]:
        return *(cls.prefix + choice for choice in SHEET_CHOICES), *cls.column_choices, *cls.rules

    @property
    def choices(self) -> dict[str, str]:
        """What it takes to read the table like this again."""
        return {control.removeprefix(self.prefix): text for control, text in self._chosen.items() if text}

    @property
    def is_hopeless(self) -> bool:
        return bool(self.refusal and BEYOND_CORRECTION.match(self.refusal.code))

    def correct(self, control: str, text: str) -> bool:
        """Says whether it was read again. A slip in a number leaves the last reading standing."""
        if control in self.rules and not self._form.type(control, text):
            return False
        if control.removeprefix(self.prefix) in SHEET_CHOICES:
            self._sheet = None
            self._chosen |= dict.fromkeys(self.column_choices, "")
        self._chosen[control] = text
        self.read()
        return True

    def read(self) -> None:
        self.found = self.refusal = None
        part, separator, decimal_mark = (self._chosen[self.prefix + choice] for choice in SHEET_CHOICES)
        options = TableOptions(
            part or None, SEPARATORS.get(separator), decimal_mark if decimal_mark in (".", ",") else None
        )
        try:
            self._sheet = self._sheet or read_sheet(self.name, self.data, options)
            with naming(self.name):
                self.found = self._find(self._sheet)
        except Refusal as refusal:
            self.refusal = refusal

    @abstractmethod
    def _find(self, sheet: Sheet) -> Found: ...

    def _selects(self, of_columns: Mapping[str, Options | None]) -> dict[str, Part]:
        """With those that can change how this sheet is read. None stands for options that the HTML lists."""
        sheet, options = self._sheet, dict(of_columns)
        if sheet is None or sheet.source == "text":
            options |= {f"{self.prefix}separator": None, f"{self.prefix}decimal": None}
        if sheet and len(sheet.parts) > 1:
            options[f"{self.prefix}part"] = (automatic(), *((part, part) for part in sheet.parts))
        return {name: Choice(self._chosen[name], listed) for name, listed in options.items()}


def automatic() -> tuple[str, str]:
    return "", say("Automatic")


def column_options(sheet: Sheet) -> Options:
    return tuple((str(column.number), column.label) for column in sheet.columns)


def preview(sheet: Sheet) -> Table:
    """The first rows as they were understood, so that a wrong separator or mark is plain to see."""
    rows = zip(*(column.values[:PREVIEW_ROWS].tolist() for column in sheet.columns), strict=True)
    return Table(
        tuple(column.label for column in sheet.columns),
        tuple(tuple("" if math.isnan(value) else number(value, ".6g") for value in row) for row in rows),
    )
