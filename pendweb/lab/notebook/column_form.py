"""The student's columns: measured, in words, computed, or one of a run's results."""

from dataclasses import replace

from pendweb.experiments.series.importing import GROUP_HEADING
from pendweb.experiments.series.table import BUILT_IN, GROUP, MOST_OWN_COLUMNS, by_symbol, computed
from pendweb.formats.notebook.series import OwnColumn
from pendweb.formats.tables.units import simplified
from pendweb.lab.events import Edited, Handlers, Pressed
from pendweb.lab.notebook.open_series import OpenSeries
from pendweb.lab.notebook.row_form import UNCERTAINTY_RULE
from pendweb.lab.view import Button, Choice, Field, Part, Rows, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import phrase, say
from pendweb.words.numbers import as_typed

KINDS = {
    "number": phrase("Numbers that I type"),
    "text": phrase("Words, such as a group"),
    "formula": phrase("Computed from other columns"),
}
FIELDS = {
    "number": ("column-name", "column-unit", "column-uncertainty"),
    "text": ("column-name",),
    "formula": ("column-formula", "column-name", "column-unit"),
}
ALL_FIELDS = (*FIELDS["number"], "column-formula")


class ColumnForm:
    def __init__(self, handlers: Handlers, series: OpenSeries) -> None:
        self._series = series
        self.clear()
        handlers.on(Edited, self._type, "column-kind", *ALL_FIELDS)
        handlers.on(Pressed, self._save, "column-add")
        handlers.on(Pressed, self._begin, "column-edit")
        handlers.on(Pressed, lambda _: self.clear(), "column-cancel")
        handlers.on(Pressed, self._remove, "column-remove")

    def clear(self) -> None:
        self._kind, self._edited_key = "number", ""
        self._fields = dict.fromkeys(ALL_FIELDS, Field(""))

    def view(self) -> View:
        table = self._series.table
        listed: dict[str, View] = {}
        for own in (own for own in table.own_columns if own.key in table.columns):
            column = table.columns[own.key]
            parts: dict[str, Part] = {
                "column-title": Text(column.heading + f" = {own.formula}" * bool(own.name and own.formula))
            }
            parts |= {} if own.key.startswith(BUILT_IN) else {"column-edit": Button()}
            listed[own.key] = parts | ({"column-trouble": Text(explain(column.refusal))} if column.refusal else {})
        shown = {column.key for column in table.shown()}
        results = ((key, it.heading) for key, it in table.columns.items() if key not in shown)
        view: dict[str, Part] = {
            "own-columns": Rows(listed),
            "column-add": Button(say("Save column") if self._edited_key else say("Add column")),
            **{name: self._fields[name] for name in FIELDS.get(self._kind, ())},
        }
        if self._edited_key:
            view["column-cancel"] = Button()
        else:
            view["column-kind"] = Choice(self._kind, (*((kind, say(label)) for kind, label in KINDS.items()), *results))
        if self._kind == "formula":
            names = ", ".join(by_symbol(table.columns.values())) or "—"
            view["column-symbols"] = Text(say("Such as T^2 or ln(A). You can use: {names}.", names=names))
        return view

    def _type(self, event: Edited) -> None:
        if event.control == "column-kind":
            self._kind = event.text
        else:
            self._fields[event.control] = Field(event.text)

    def _begin(self, event: Pressed) -> None:
        for own in (own for own in self._series.table.own_columns if own.key == event.row):
            self._kind, self._edited_key = "formula" if own.formula else "text" if own.is_text else "number", own.key
            uncertainty = "" if own.uncertainty is None else as_typed(own.uncertainty)
            self._fields = dict(
                zip(ALL_FIELDS, map(Field, (own.name, own.unit, uncertainty, own.formula)), strict=True)
            )

    def _save(self, _: Pressed) -> None:
        table = self._series.table
        self._fields = {name: Field(field.text) for name, field in self._fields.items()}
        column = (
            self._typed() if self._kind in KINDS else OwnColumn(self._kind) if self._kind in table.columns else None
        )
        if column:
            columns = {own.key: own for own in table.own_columns} | {column.key: column}
            self._series.change(
                say("The column is saved."), [replace(table.definition, columns=tuple(columns.values()))]
            )
            self.clear()

    def _typed(self) -> OwnColumn | None:
        table = self._series.table
        name, unit, uncertainty, formula = (
            self._fields[field].text.strip() * (field in FIELDS[self._kind]) for field in ALL_FIELDS
        )
        others = [own for own in table.own_columns if own.key != self._edited_key]
        key = self._edited_key or (
            GROUP if GROUP_HEADING.fullmatch(simplified(name)) else (name or formula).lstrip(BUILT_IN) or "#"
        )
        while any(own.key == key for own in others):
            key += "_"
        field = "column-name"
        try:
            if len(others) >= MOST_OWN_COLUMNS:
                raise Refusal("column-too-many", most=MOST_OWN_COLUMNS)
            if any(name == own.name for own in others) if name else self._kind != "formula":
                raise Refusal("column-name")
            field = "column-uncertainty"
            column = OwnColumn(key, name, unit, UNCERTAINTY_RULE.read(uncertainty), formula, self._kind == "text")
            field, known = "column-formula", (it for it in table.columns.values() if it.key != key)
            if self._kind == "formula" and (trouble := computed(column, known, len(table.entries)).refusal):
                raise trouble
        except Refusal as refusal:
            self._fields[field] = Field(self._fields[field].text, explain(refusal))
            return None
        return column

    def _remove(self, event: Pressed) -> None:
        """A row that held nothing else goes with it."""
        table, key = self._series.table, event.row
        changed = [replace(table.definition, columns=tuple(own for own in table.own_columns if own.key != key))]
        for entry in (entry for entry in table.entries if key in entry.cells and not key.startswith(BUILT_IN)):
            cells = {other: cell for other, cell in entry.cells.items() if other != key}
            changed.append(
                replace(entry, cells=cells) if cells or entry.timing or entry.run else replace(entry, deleted=True)
            )
        self._series.change(say("The column is removed."), changed)
        self.clear()
