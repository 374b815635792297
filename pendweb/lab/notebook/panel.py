"""The #notebook panel: the runs on this device, their series, and the file that carries them elsewhere."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from pendweb.experiments.run import title_of
from pendweb.experiments.series.rows import series_name
from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.notebook import Entry, Whole, notebook_bytes, read_notebook
from pendweb.formats.tables.sheet import MOST_BYTES, naming
from pendweb.lab.events import (
    Closed,
    Download,
    Edited,
    Effect,
    Event,
    FilePicked,
    Handlers,
    LanguageChanged,
    Navigate,
    Opened,
    Pressed,
    Send,
)
from pendweb.lab.notebook.run_cards import RIVAL_PARTS, run_card
from pendweb.lab.notebook.series import SeriesView
from pendweb.lab.notebook.series_import import SeriesImport
from pendweb.lab.notebook.transfer import take_in, with_known_cautions
from pendweb.lab.store import ExportRequested, RunOpened, SeriesWanted, Store, known_kind
from pendweb.lab.table_corrections import BUTTONS
from pendweb.lab.view import Button, Part, Rows, Shown, Text, View, present
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import current_language, say

# Painting thousands would stall the page. Restoring one brings the next into the list.
MOST_LISTED_DELETIONS = 100


@dataclass(frozen=True)
class RunLost(Event):
    """The engine crashed. Its run goes back into the Measure panel, without leading there."""

    run_id: str


class NotebookPanel:
    def __init__(self, store: Store) -> None:
        store.watchers.append("notebook")
        self._store, self.handlers = store, Handlers()
        self._series = SeriesView(self.handlers, store, self._offer_undo)
        self._lists: tuple[object, View] = None, {}
        self._imports: list[SeriesImport] = []  # tables that wait for a look, the first of them on show
        self._is_open = self._asks_to_empty = False
        self._status: Text | None = None
        self._undo: Callable[[], None] | None = None
        on = self.handlers.on
        on(Opened, self._show)
        on(Closed, self._show)
        on(SeriesWanted, lambda event: self._series.show(event.name))
        on(LanguageChanged, lambda _: self._tell(None))
        on(Pressed, lambda _: self._tell(None), "news-close")
        on(Edited, lambda event: store.when_listed(partial(self._edit, event)), "run-name", "run-notes", "run-series")
        on(Pressed, self._delete, "run-delete")
        on(Pressed, lambda event: self._restore([event.row]), "restore")
        on(Pressed, lambda _: self._undo() if self._undo else None, "undo")
        on(Pressed, self._empty_bin, "empty-bin", "empty-bin-yes", "empty-bin-no")
        on(Pressed, self._settle_conflict, "rival-drop", "rival-take")
        on(Pressed, lambda event: self._open(event.row, Navigate("measure")), "run-open")
        on(RunLost, lambda event: store.when_listed(partial(self._open, event.run_id)))
        on(Pressed, lambda event: self._export(event.now_s, event.row), "export", "run-export")
        on(ExportRequested, lambda event: self._export(event.now_s))
        on(FilePicked, lambda event: store.when_listed(partial(self._import, event.name, event.data)), "import")
        on(Edited, self._correct_import, *SeriesImport.controls())
        on(Pressed, self._correct_import, *BUTTONS)
        on(Pressed, self._end_import, "import-accept", "import-cancel")

    @property
    def wants_ticks(self) -> bool:
        return self._is_open and self._series.is_behind

    def handle(self, event: Event) -> Sequence[Effect]:
        self._series.note(event)
        return [*self.handlers.handle(event), *self._store.news()]

    def view(self) -> View:
        """Nothing is drawn for the saves that arrive while another panel is on the screen."""
        if not self._is_open:
            return {}
        series = self._series.view()
        now = self._store.edition, self._store.is_listed, current_language().code
        if self._lists[0] != now and not self._series.is_behind:
            self._lists = now, self._lists_view()
        parts: dict[str, Part | None] = {
            **self._lists[1],
            "empty-bin": None if self._asks_to_empty else Button(),
            "empty-bin-question": Shown() if self._asks_to_empty else None,
            "notebook-news": Shown(self._status.state) if self._status else None,
            "notebook-status": self._status,
            "undo": Button() if self._undo else None,
            "notebook-unreadable": Shown() if self._store.unreadable else None,
        }
        return {**present(parts), **series, **(self._imports[0].view() if self._imports else {})}

    def _lists_view(self) -> View:
        newest_first = sorted(self._store.entries.values(), key=lambda entry: -entry.created_s)
        runs = {entry.id: run_card(entry, entry.run) for entry in newest_first if entry.run and not entry.deleted}
        deleted = sorted((entry for entry in newest_first if entry.deleted), key=lambda entry: entry.is_typed_row)
        parts: dict[str, Part | None] = {
            "runs": Rows(runs),
            "no-runs": Shown() if self._store.is_listed and not runs else None,
            "export": Button(enabled=len(newest_first) > len(deleted)),
            "bin": Shown() if deleted else None,
            "deleted": Rows({it.id: {"deleted-title": Text(title_of(it))} for it in deleted[:MOST_LISTED_DELETIONS]}),
        }
        return present(parts)

    def _show(self, event: Opened | Closed) -> None:
        self._is_open, self._asks_to_empty = isinstance(event, Opened), False
        if not self._is_open:
            self._tell(None)

    def _edit(self, event: Edited) -> None:
        if entry := self._store.entries.get(event.row):
            text = series_name(event.text) if event.control == "run-series" else event.text
            self._store.put(replace(entry, **{event.control.removeprefix("run-"): text}))  # type: ignore[arg-type]

    def _delete(self, event: Pressed) -> None:
        if entry := self._store.entries.get(event.row):
            self._store.put(replace(entry, deleted=True))
            self._offer_undo(say("Deleted “{name}”.", name=title_of(entry)), partial(self._restore, [entry.id]))

    def _offer_undo(self, news: str, undo: Callable[[], None]) -> None:
        def undo_once() -> None:
            undo()
            self._tell(None)

        self._tell(news)
        self._undo, self._asks_to_empty = undo_once, False

    def _restore(self, entry_ids: Sequence[str]) -> None:
        for entry in filter(None, map(self._store.entries.get, entry_ids)):
            self._store.put(replace(entry, deleted=False))
        self._tell(None)

    def _empty_bin(self, event: Pressed) -> None:
        if event.control == "empty-bin-yes" and self._asks_to_empty:
            for entry_id in [entry.id for entry in self._store.entries.values() if entry.deleted]:
                self._store.remove(entry_id)
            self._tell(None)
        self._asks_to_empty = event.control == "empty-bin"

    def _settle_conflict(self, event: Pressed) -> None:
        if not (before := self._store.entries.get(event.row)) or not before.rivals:
            return
        rival, entry = before.rivals[0], replace(before, rivals=before.rivals[1:])
        if event.control == "rival-take":
            taken = {part: getattr(rival, part) for part in RIVAL_PARTS}
            entry = replace(entry, **{part: value for part, value in taken.items() if value is not None})
            entry = replace(entry, findings=rival.findings) if rival.run else entry
        self._store.put(entry)
        self._tell(say("One copy of “{name}” is kept.", name=title_of(entry)))
        self._undo = partial(self._put_back, before, self._store.entries[entry.id])

    def _put_back(self, before: Entry, after: Entry) -> None:
        if self._store.entries.get(after.id) == after:
            self._store.put(before)
        self._tell(None)

    def _import(self, name: str, data: bytes) -> None:
        if kind_of_data(name, data) == "notebook":
            self._import_notebook(name, data)
            return
        table = SeriesImport(name, data, {})
        if table.refusal and table.is_hopeless:
            self._tell(explain(table.refusal), "failed")
        else:
            self._imports.append(table)

    def _import_notebook(self, name: str, data: bytes) -> None:
        try:
            with naming(name):
                arriving = [(known_kind(entry), contents) for entry, contents in read_notebook(name, data)]
        except Refusal as refusal:
            self._tell(explain(refusal), "failed")
            return
        counts = take_in(self._store, arriving)
        facts = {"added": counts["added"], "updated": counts["updated"], "known": counts["known"]}
        news = say("Entries added: {added}. Updated: {updated}. Already here: {known}.", **facts)
        if counts["conflict"]:
            news += " " + say("Edited in both places, and marked below: {count}.", count=counts["conflict"])
        self._tell(news, "warning" if counts["conflict"] else "done")

    def _correct_import(self, event: Edited | Pressed) -> None:
        if self._imports:
            self._imports[0].correct(event)

    def _end_import(self, event: Pressed) -> None:
        table = self._imports.pop(0) if self._imports else None
        if table is None or event.control == "import-cancel":
            return
        numbered = (series_name(f"{table.name} ({number})" if number > 1 else table.name) for number in count(1))
        name = next(name for name in numbered if name not in self._series.names)
        entries = table.entries(name, event.now_s)
        for entry in entries:
            self._store.put(entry)
        self._series.show(name)
        row_count = sum(entry.is_typed_row for entry in entries)
        self._tell(say("Rows added to the series “{name}”: {count}.", name=name, count=row_count))

    def _open(self, run_id: str, *effects: Effect) -> Sequence[Effect]:
        def hand_over(whole: list[Whole]) -> Sequence[Effect]:
            for _, contents in whole:
                if contents:
                    return Send("measure", RunOpened(run_id, with_known_cautions(contents))), *effects
            self._tell(say("This run could not be read from the device. Reload the page and try again."), "failed")
            return ()

        return self._store.with_contents([run_id], hand_over) if run_id in self._store.entries else ()

    def _export(self, now_s: float, only_id: str = "") -> Sequence[Effect]:
        def gather() -> Sequence[Effect]:
            entries = self._store.entries.values()
            entry_ids = [entry.id for entry in entries if not entry.deleted and only_id in ("", entry.id)]
            return self._store.with_contents(entry_ids, partial(self._save_file, now_s, len(entry_ids)))

        return self._store.when_listed(gather)

    def _save_file(self, now_s: float, wanted: int, whole: list[Whole]) -> Sequence[Effect]:
        data = notebook_bytes(whole)
        if missing := wanted - len(whole):
            self._tell(say("Runs that could not be read, and are not in the file: {count}.", count=missing), "failed")
        elif len(data) > MOST_BYTES:
            self._tell(say("This file is too large to import again. Export the long runs one by one."), "failed")
        day = time.strftime("%Y-%m-%d", time.localtime(now_s))
        return (Download(f"pendweb-notebook-{day}.json", "application/json", data),)

    def _tell(self, news: str | None, state: str = "done") -> None:
        self._status, self._undo = Text(news, state=state) if news else None, None
