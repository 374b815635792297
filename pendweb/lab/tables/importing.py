"""A picked, dropped or pasted table: how it was read, a look at it, and the user's corrections."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from pendweb.formats.figures import Table
from pendweb.formats.tables import Reading, Sheet, TableOptions, read_sheet
from pendweb.formats.tables.recording import recording_in
from pendweb.formats.tables.sheet import SEPARATORS, naming
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Effect, Event
from pendweb.lab.form import Form, NumberRule
from pendweb.lab.language import number, say
from pendweb.lab.tables.summary import about_the_sheet, how_it_was_read
from pendweb.lab.view import Button, Choice, Part, Sentences, Shown, View
from pendweb.records import Refusal, Signal, Track

Found = TypeVar("Found")
Options = tuple[tuple[str, str], ...]

PREVIEW_ROWS = 4
SHEET_CHOICES = ("table-part", "table-separator", "table-decimal")
COLUMN_CHOICES = ("table-time", "table-time-unit", "table-unit")
# No choice of separator or column helps a file that is refused for one of these.
BEYOND_CORRECTION = re.compile(r"file-|tracker-|table-too-(long|wide)")


class SheetImport(ABC, Generic[Found]):
    """Part of a panel. `found` is None while `refusal` says what is missing, and is replaced by each correction."""

    wants_ticks = False
    value_choices: tuple[str, str]

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.found: Found | None = None
        self.refusal: Refusal | None = None
        self._data = data
        self._sheet: Sheet | None = None
        self._chosen = dict.fromkeys(SHEET_CHOICES + COLUMN_CHOICES + self.value_choices, "")
        self._form = Form({"table-rate": NumberRule(positive=True, most=1e6)})
        self._read()
        self._is_unfolded = self.refusal is not None

    def handle(self, event: Event) -> Sequence[Effect]:
        if event.name == "table-correct":
            self._is_unfolded = True
            return ()
        if event.name in SHEET_CHOICES:
            self._chosen |= {**dict.fromkeys(COLUMN_CHOICES + self.value_choices, ""), event.name: event.text}
            self._sheet = None
        elif event.name in self._chosen:
            self._chosen[event.name] = event.text
        elif event.name not in self._form or not self._form.type(event.name, event.text):
            return ()
        self._read()
        return ()

    def view(self) -> View:
        if self.refusal and BEYOND_CORRECTION.match(self.refusal.code):
            return {}
        sheet = self._sheet
        view: dict[str, Part] = {"table-import": Shown("asking" if self.refusal else "read")}
        view |= {"table-corrections": Shown()} if self._is_unfolded else {"table-correct": Button()}
        if sheet is None or sheet.source == "text":
            view |= {name: Choice(self._chosen[name]) for name in ("table-separator", "table-decimal")}
        if sheet is None:
            return view
        summary = self._summary(self.found) if self.found else about_the_sheet(sheet)
        return {
            **view,
            **self._column_choices(sheet),
            **self._form.view(),
            "table-summary": Sentences(summary),
            "table-preview": preview(sheet),
        }

    @abstractmethod
    def _find(self, sheet: Sheet, options: TableOptions) -> Found: ...

    @abstractmethod
    def _summary(self, found: Found) -> tuple[str, ...]: ...

    @abstractmethod
    def _value_options(self, automatic: tuple[str, str], columns: Options) -> Mapping[str, Options | None]:
        """The selects to show for the values and their unit."""

    def _read(self) -> None:
        self.found = self.refusal = None
        options = self._options()
        try:
            self._sheet = self._sheet or read_sheet(self.name, self._data, options)
            with naming(self.name):
                self.found = self._find(self._sheet, options)
        except Refusal as refusal:
            self.refusal = refusal

    def _options(self) -> TableOptions:
        chosen = self._chosen
        values = [chosen[name] for name in self.value_choices] if chosen[self.value_choices[0]] else []
        return TableOptions(
            part=chosen["table-part"] or None,
            separator=SEPARATORS.get(chosen["table-separator"]),
            decimal_mark=chosen["table-decimal"] or None,
            time_column=chosen["table-time"] or None,
            time_unit=unit_named(chosen["table-time-unit"]),
            rate_hz=self._form.get("table-rate"),
            value_columns=tuple(filter(None, values)),
            value_unit=unit_named(chosen["table-unit"]),
        )

    def _column_choices(self, sheet: Sheet) -> View:
        automatic, columns = ("", say("Automatic")), column_options(sheet)
        options = {"table-time": (automatic, *columns), "table-time-unit": None}
        options |= self._value_options(automatic, columns)
        if len(sheet.parts) > 1:
            options["table-part"] = (automatic, *((part, part) for part in sheet.parts))
        return {name: Choice(self._chosen[name], listed) for name, listed in options.items()}


class TableImport(SheetImport[tuple[Track | Signal, Reading]]):
    """The table of one pendulum."""

    value_choices = ("table-value", "table-second-value")

    @property
    def recording(self) -> Track | Signal | None:
        return self.found[0] if self.found else None

    def _find(self, sheet: Sheet, options: TableOptions) -> tuple[Track | Signal, Reading]:
        return recording_in(sheet, options)

    def _summary(self, found: tuple[Track | Signal, Reading]) -> tuple[str, ...]:
        return how_it_was_read(found[1])

    def _value_options(self, automatic: tuple[str, str], columns: Options) -> Mapping[str, Options | None]:
        options: dict[str, Options | None] = {"table-value": (automatic, *columns)}
        if self._chosen["table-value"]:
            options["table-second-value"] = (("", say("None")), *columns)
        if not self.found or self.found[1].meaning != "position":
            options["table-unit"] = None
        return options


def column_options(sheet: Sheet) -> Options:
    return tuple((str(column.number), column.label) for column in sheet.columns)


def preview(sheet: Sheet) -> Table:
    """The first rows as they were understood, so that a wrong separator or mark is plain to see."""
    rows = zip(*(column.values[:PREVIEW_ROWS].tolist() for column in sheet.columns), strict=True)
    return Table(
        tuple(column.label for column in sheet.columns),
        tuple(tuple("" if math.isnan(value) else number(value, ".6g") for value in row) for row in rows),
    )
