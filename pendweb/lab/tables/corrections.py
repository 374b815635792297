"""A table that is read again after each of the user's corrections."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from pendweb.formats.figures import Table
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.sheet import SEPARATORS, naming
from pendweb.lab.form import Form
from pendweb.lab.view import Choice, Part
from pendweb.records import Refusal
from pendweb.words.language import number, say

Found = TypeVar("Found")
Options = tuple[tuple[str, str], ...]

PREVIEW_ROWS = 4
SHEET_CHOICES = ("part", "separator", "decimal")
# No choice of separator or column helps a file that is refused for one of these.
BEYOND_CORRECTION = re.compile(r"file-|tracker-|table-too-(long|wide)")


class CorrectedTable(ABC, Generic[Found]):
    """`found` is None while `refusal` says what is missing. Each select is named after the prefix, "" if automatic."""

    def __init__(self, name: str, data: bytes, prefix: str, column_choices: Iterable[str], form: Form) -> None:
        self.name = name
        self.found: Found | None = None
        self.refusal: Refusal | None = None
        self._data, self._prefix, self._form = data, prefix, form
        self._sheet: Sheet | None = None
        self._sheet_choices = {prefix + choice: "" for choice in SHEET_CHOICES}
        self._column_choices = dict.fromkeys(column_choices, "")
        self._read()

    def __contains__(self, name: str) -> bool:
        return name in self._form or name in self._sheet_choices or name in self._column_choices

    @property
    def is_hopeless(self) -> bool:
        return bool(self.refusal and BEYOND_CORRECTION.match(self.refusal.code))

    def correct(self, name: str, text: str) -> None:
        if name in self._sheet_choices:
            self._sheet_choices[name] = text
            self._sheet, self._column_choices = None, dict.fromkeys(self._column_choices, "")
        elif name in self._column_choices:
            self._column_choices[name] = text
        else:
            self._form.type(name, text)
        self._read()

    @abstractmethod
    def _find_with_choices(self, sheet: Sheet) -> Found: ...

    def _read(self) -> None:
        self.found = self.refusal = None
        part, separator, decimal_mark = self._sheet_choices.values()
        options = TableOptions(part or None, SEPARATORS.get(separator), decimal_mark or None)
        try:
            self._sheet = self._sheet or read_sheet(self.name, self._data, options)
            with naming(self.name):
                self.found = self._find_with_choices(self._sheet)
        except Refusal as refusal:
            self.refusal = refusal

    def _selects(self, of_columns: Mapping[str, Options | None]) -> dict[str, Part]:
        """With those that can change how this sheet is read. None stands for options that the HTML lists."""
        sheet, options = self._sheet, dict(of_columns)
        if sheet is None or sheet.source == "text":
            options |= {f"{self._prefix}separator": None, f"{self._prefix}decimal": None}
        if sheet and len(sheet.parts) > 1:
            options[f"{self._prefix}part"] = (automatic(), *((part, part) for part in sheet.parts))
        chosen = self._sheet_choices | self._column_choices
        return {name: Choice(chosen[name], listed) for name, listed in options.items()}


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
