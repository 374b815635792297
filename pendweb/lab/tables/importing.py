"""A picked, dropped or pasted table: how it was read, a look at it, and the user's corrections."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from pendweb.formats.tables import Reading, Sheet, TableOptions
from pendweb.formats.tables.recording import recording_in
from pendweb.formats.tables.units import unit_named
from pendweb.lab.events import Effect
from pendweb.lab.form import Form
from pendweb.lab.legacy import Event
from pendweb.lab.tables.corrections import CorrectedTable, Found, Options, automatic, column_options, preview
from pendweb.lab.tables.summary import about_the_sheet, how_it_was_read
from pendweb.lab.view import Button, Part, Sentences, Shown, View
from pendweb.records import Signal, Track
from pendweb.words.language import say
from pendweb.words.numbers import NumberRule

RATE_RULE = NumberRule(least=0.001, most=1e6, positive=True)


class SheetImport(CorrectedTable[Found]):
    """Part of the Measure panel."""

    wants_ticks = False
    value_choices: tuple[str, str]

    def __init__(self, name: str, data: bytes) -> None:
        choices = ("table-time", "table-time-unit", "table-unit", *self.value_choices)
        super().__init__(name, data, "table-", choices, Form({"table-rate": RATE_RULE}))
        self._is_unfolded = self.refusal is not None

    def handle(self, event: Event) -> Sequence[Effect]:
        is_mistyped = event.name in self._form and not self._form.type(event.name, event.text)
        if event.name == "table-correct":
            self._is_unfolded = True
        elif event.name in self and not is_mistyped:  # a slip in the rate leaves the last result standing
            self.correct(event.name, event.text)
        return ()

    def view(self) -> View:
        if self.is_hopeless:
            return {}
        view: dict[str, Part] = {"table-import": Shown("asking" if self.refusal else "read")}
        view |= {"table-corrections": Shown()} if self._is_unfolded else {"table-correct": Button()}
        if (sheet := self._sheet) is None:
            return view | self._selects({})
        columns = column_options(sheet)
        times = {"table-time": (automatic(), *columns), "table-time-unit": None}
        return {
            **view,
            **self._selects({**times, **self._value_options(automatic(), columns)}),
            **self._form.view(),
            "table-summary": Sentences(self._summary(self.found) if self.found else about_the_sheet(sheet)),
            "table-preview": preview(sheet),
        }

    @abstractmethod
    def _find(self, sheet: Sheet, options: TableOptions) -> Found: ...

    @abstractmethod
    def _summary(self, found: Found) -> tuple[str, ...]: ...

    @abstractmethod
    def _value_options(self, automatic: tuple[str, str], columns: Options) -> Mapping[str, Options | None]:
        """The selects to show for the values and their unit."""

    def _find_with_choices(self, sheet: Sheet) -> Found:
        chosen = self._column_choices
        values = [chosen[name] for name in self.value_choices] if chosen[self.value_choices[0]] else []
        options = TableOptions(
            time_column=chosen["table-time"] or None,
            time_unit=unit_named(chosen["table-time-unit"]),
            rate_hz=self._form.get("table-rate"),
            value_columns=tuple(filter(None, values)),
            value_unit=unit_named(chosen["table-unit"]),
        )
        return self._find(sheet, options)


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
        if self._column_choices["table-value"]:
            options["table-second-value"] = (("", say("None")), *columns)
        if not self.found or self.found[1].meaning != "position":
            options["table-unit"] = None
        return options
