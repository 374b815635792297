"""The #notebook panel: the runs on this device, their series, and the file that carries them elsewhere."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.notebook import Entry, Run, new_id, notebook_bytes, read_notebook
from pendweb.formats.tables.sheet import MOST_BYTES
from pendweb.lab.events import Download, Effect, Navigate, Send
from pendweb.lab.legacy import Event
from pendweb.lab.notebook.autosave import Autosave
from pendweb.lab.notebook.run_cards import run_card, title_of
from pendweb.lab.notebook.series.board import SeriesBoard
from pendweb.lab.notebook.series.importing import SeriesImport
from pendweb.lab.notebook.shelf import Shelf
from pendweb.lab.notebook.transfer import Whole, take_in, with_known_cautions, with_samples
from pendweb.lab.view import Button, Part, Rows, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import phrase, say

TROUBLES = {
    "full": phrase(
        "This device's storage is full, so new work is not saved. Download the notebook, or delete old runs."
    ),
    "blocked": phrase("This browser does not let the page save anything. Download the notebook before you leave."),
}
EDITED_FIELDS = {"run-name": "name", "run-notes": "notes", "run-series": "series"}

Then = Callable[[list[Whole], int], Sequence[Effect]]


class NotebookPanel:
    wants_ticks = False

    def __init__(self) -> None:
        self._shelf = Shelf()
        self._autosave = Autosave(self._shelf)
        self._board = SeriesBoard(self._shelf)
        self._import: SeriesImport | None = None
        self._is_open = False
        self._status: Text | None = None
        self._last_deleted: list[str] = []
        self._until_listed: list[Event] = []
        self._until_read: dict[str, tuple[list[str], Then]] = {}

    def handle(self, event: Event) -> Sequence[Effect]:
        trouble = self._shelf.trouble
        effects = [*self._react(event), *self._shelf.take_commands()]
        if self._shelf.trouble != trouble or (event.name == "language" and trouble):
            effects.append(Send("measure", Event("store-trouble", self._trouble_words())))
        return effects

    def view(self) -> View:
        """Nothing is drawn for the saves that arrive while another panel is on the screen."""
        if not self._is_open:
            return {}
        newest_first = sorted(self._shelf.entries.values(), key=lambda entry: -entry.created_s)
        runs = {entry.id: run_card(entry, entry.run) for entry in newest_first if entry.run and not entry.deleted}
        deleted = {entry.id: {"deleted-title": Text(title_of(entry))} for entry in newest_first if entry.deleted}
        parts: dict[str, Part | None] = {
            "runs": Rows(runs),
            "no-runs": Shown() if self._shelf.is_listed and not runs else None,
            "export": Button(enabled=len(newest_first) > len(deleted)),
            "bin": Shown() if deleted else None,
            "deleted": Rows(deleted),
            "notebook-news": Shown(self._status.state) if self._status else None,
            "notebook-status": self._status,
            "undo": Button() if self._last_deleted else None,
            "notebook-trouble": Shown() if self._shelf.trouble else None,
            "notebook-trouble-text": Text(self._trouble_words()),
            "notebook-unreadable": Shown() if self._shelf.unreadable else None,
        }
        shown = {name: part for name, part in parts.items() if part is not None}
        return {**shown, **self._board.view(), **(self._import.view() if self._import else {})}

    def _react(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case name if name.startswith("store-"):
                return self._hear_from_store(event)
            case "import" | "export" | "recover" if not self._shelf.is_listed:
                self._until_listed.append(event)
            case "export" | "run-export" | "run-open" | "recover":
                return self._hand_over(event)
            case "save-run" if isinstance(event.payload, Run):
                self._autosave.save(event.payload)
            case "open":
                self._is_open = True
            case "close" | "language" | "news-close":
                self._is_open &= event.name != "close"
                self._tell(None)
            case name if name.startswith("import"):
                self._take_file(event)
            case _:
                self._edit(event)
                return self._board.handle(event)
        return ()

    def _hand_over(self, event: Event) -> Sequence[Effect]:
        """After the engine crashed, "recover" puts the run back into the Measure panel without leading there."""
        if event.name == "export":
            kept = [entry.id for entry in self._shelf.entries.values() if not entry.deleted]
            return self._with_samples(kept, partial(self._export, event.now_s))
        if event.key not in self._shelf.entries:
            return ()
        if event.name == "run-export":
            return self._with_samples([event.key], partial(self._export, event.now_s))
        return self._with_samples([event.key], partial(self._open, event.name == "run-open"))

    def _hear_from_store(self, event: Event) -> Sequence[Effect]:
        self._shelf.handle(event)
        effects: list[Effect] = []
        if event.key in self._until_read:
            entry_ids, then = self._until_read.pop(event.key)
            whole = with_samples(self._shelf, entry_ids, event.text if event.name == "store-read" else "[]")
            effects += then(whole, len(entry_ids) - len(whole))
        while self._until_listed and self._shelf.is_listed:
            effects += self._react(self._until_listed.pop(0))
        return effects

    def _edit(self, event: Event) -> None:
        entry = self._shelf.entries.get(event.key)
        match event.name:
            case "run-name" | "run-notes" | "run-series" if entry:
                self._shelf.put(replace(entry, **{EDITED_FIELDS[event.name]: event.text}))  # type: ignore[arg-type]
            case "run-delete" | "row-delete" if entry:
                self._delete([entry], say("Deleted “{name}”.", name=title_of(entry)))
            case "series-clear":
                rows = [entry for entry in self._board.entries() if entry.timing]
                self._delete(rows, say("Stopwatch rows deleted: {count}.", count=len(rows)))
            case "undo" | "restore":
                for deleted in filter(None, map(self._shelf.entries.get, [event.key] if entry else self._last_deleted)):
                    self._shelf.put(replace(deleted, deleted=False))
                self._tell(None)
            case "empty-bin":
                for entry_id in [entry.id for entry in self._shelf.entries.values() if entry.deleted]:
                    self._shelf.remove(entry_id)
                self._tell(None)

    def _delete(self, entries: list[Entry], news: str) -> None:
        for entry in entries:
            self._shelf.put(replace(entry, deleted=True))
        self._tell(news)
        self._last_deleted = [entry.id for entry in entries]

    def _take_file(self, event: Event) -> None:
        if event.name == "import" and kind_of_data(event.text, event.data) == "notebook":
            self._import_notebook(event.text, event.data)
        elif event.name == "import":
            table = SeriesImport(event.text, event.data)
            self._tell(explain(table.refusal) if table.refusal and table.is_hopeless else None, "failed")
            self._import = None if table.is_hopeless else table
        elif self._import and event.name in self._import:
            self._import.correct(event.name, event.text)
        elif self._import:
            if event.name == "import-accept":
                self._add_series(self._import, event.now_s)
            self._import = None

    def _import_notebook(self, name: str, data: bytes) -> None:
        try:
            arriving = read_notebook(name, data)
        except Refusal as refusal:
            self._tell(explain(refusal), "failed")
            return
        added = take_in(self._shelf, arriving)
        counts = {"added": len(added), "known": len(arriving) - len(added)}
        self._tell(say("Entries added: {added}. Already here: {known}. Nothing was overwritten.", **counts))

    def _add_series(self, table: SeriesImport, now_s: float) -> None:
        numbered = (f"{table.name} ({number})" if number > 1 else table.name for number in count(1))
        name = next(name for name in numbered if name not in self._board.names)
        entries = table.entries(name, now_s)
        for entry in entries:
            self._shelf.put(entry)
        self._board.show(name)
        self._tell(say("Rows added to the series “{name}”: {count}.", name=name, count=len(entries)))

    def _with_samples(self, entry_ids: list[str], then: Then) -> Sequence[Effect]:
        """Go on at once if this tab holds all the samples, else when the store has sent them."""
        whole = with_samples(self._shelf, entry_ids)
        if len(whole) == len(entry_ids):
            return then(whole, 0)
        purpose = new_id()
        self._until_read[purpose] = entry_ids, then
        self._shelf.fetch(entry_ids, purpose)
        return ()

    def _open(self, navigates: bool, whole: list[Whole], missing: int) -> Sequence[Effect]:
        for entry, samples in whole:
            if entry.run and samples is not None:
                run = Run(entry.id, entry.name, entry.created_s, with_known_cautions(samples), entry.run, entry.notes)
                self._autosave.note_opened(entry)
                opening = Send("measure", Event("open-run", payload=run))
                return (opening, Navigate("measure")) if navigates else (opening,)
        self._tell(say("This run could not be read from the device. Reload the page and try again."), "failed")
        return ()

    def _export(self, now_s: float, whole: list[Whole], missing: int) -> Sequence[Effect]:
        data = notebook_bytes(whole)
        if missing:
            self._tell(say("Runs that could not be read, and are not in the file: {count}.", count=missing), "failed")
        elif len(data) > MOST_BYTES:
            self._tell(say("This file is too large to import again. Export the long runs one by one."), "failed")
        day = time.strftime("%Y-%m-%d", time.localtime(now_s))
        return (Download(f"pendweb-notebook-{day}.json", "application/json", data),)

    def _tell(self, news: str | None, state: str = "done") -> None:
        self._status = Text(news, state=state) if news else None
        self._last_deleted = []

    def _trouble_words(self) -> str:
        return say(TROUBLES[self._shelf.trouble]) if self._shelf.trouble else ""
