"""The series on show, as its forms see it: its table, and edits that can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pendweb.experiments.series.result import SeriesResult
from pendweb.experiments.series.rows import series_name
from pendweb.experiments.series.table import SeriesTable, new_definition, table_of
from pendweb.formats.notebook import Entry
from pendweb.lab.store import Store
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import current_language

# Shows news, with the way to undo what it tells of.
Tell = Callable[[str, Callable[[], None]], None]


class OpenSeries:
    def __init__(self, store: Store, tell: Tell) -> None:
        self.store, self._tell = store, tell
        self.wanted_name: str | None = None  # until one is chosen, that of the class's task
        self._names: tuple[int, list[str]] = -1, []
        self._read_at: object = None
        self._basis: object = None
        self._result = SeriesResult.of(table_of("", ()))

    @property
    def names(self) -> list[str]:
        """The series that have an entry. Without a task, new runs join the one whose name is empty."""
        if self._names[0] != self.store.edition:
            entries = [entry for entry in self.store.entries.values() if not entry.deleted]
            typed = {entry.series for entry in entries if entry.series or not entry.defines_series}
            self._names = self.store.edition, sorted(set(map(series_name, typed)))
        return self._names[1]

    @property
    def name(self) -> str:
        wanted = self.store.joined.series if self.wanted_name is None and self.store.joined else self.wanted_name
        return wanted if wanted is not None and wanted in self.names else next(iter(self.names), "")

    @property
    def result(self) -> SeriesResult:
        """Worked out again only after a change, and not for one to the report's words."""
        if self._read_at != (now := (self.store.edition, self.name, current_language().code, answers_are_hidden())):
            entries = self.entries()
            definition = next((it for it in entries if it.defines_series), None) or new_definition(self.name)
            basis = now[1:], [it for it in entries if not it.defines_series], definition.columns, definition.graph
            is_same = basis == self._basis
            self._result = (
                self._result.reworded(definition) if is_same else SeriesResult.of(table_of(self.name, entries))
            )
            self._read_at, self._basis = now, basis
        return self._result

    @property
    def table(self) -> SeriesTable:
        return self.result.table

    @property
    def definition(self) -> Entry:
        return self.table.definition

    def entries(self) -> list[Entry]:
        """With its definition, and the runs that are no row."""
        name = self.name
        return [it for it in self.store.entries.values() if not it.deleted and series_name(it.series) == name]

    def change(self, news: str, entries: Sequence[Entry], removed: Sequence[Entry] = ()) -> None:
        store, name = self.store, self.name
        before = {entry.id: store.entries.get(entry.id) for entry in (*entries, *removed)}
        for entry in entries:
            store.put(entry)
        for entry in removed:
            store.remove(entry.id)
        after = {entry_id: store.entries.get(entry_id) for entry_id in before}

        def undo() -> None:
            """What has been edited again since then stays."""
            for entry_id, earlier in before.items():
                if store.entries.get(entry_id) != (current := after[entry_id]):
                    continue
                if earlier:
                    store.put(earlier)
                elif current and current.defines_series:
                    store.remove(entry_id)
                elif current:
                    store.put(replace(current, deleted=True))
            self.wanted_name = name

        self._tell(news, undo)
