"""The one copy of every run and stopwatch row, kept in step with the device's store, which other tabs write to too.

Each entry has at most one write under way, and that write names the revision it builds on. When another tab was
first, the two versions are merged: neither tab's work is lost. Whatever the device cannot take stays here.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pendweb.experiments.kinds import KINDS
from pendweb.experiments.run import Run
from pendweb.formats.notebook import Contents, Entry, Findings, Rival, Whole, entry_text, new_id, read_entry
from pendweb.formats.notebook.merging import merged, recordings_conflict, stamped
from pendweb.formats.notebook.samples import as_text, packed, unpacked
from pendweb.lab.events import Command, Effect, Event, Handlers, Pressed, Send
from pendweb.lab.view import Shown, Text, View
from pendweb.records import Refusal
from pendweb.words.language import phrase, say

TROUBLES = {
    "full": phrase(
        "This device's storage is full, so new work is not saved. Download the notebook, or delete old runs."
    ),
    "blocked": phrase("This browser does not let the page save anything. Download the notebook before you leave."),
}
Then = Callable[[list[Whole]], Sequence[Effect]]


@dataclass(frozen=True)
class StoreRead(Event):
    """Records as JSON: all of them at first, later those that were asked for or that another tab changed."""

    records: str
    key: str = ""  # the purpose that they were asked for with


@dataclass(frozen=True)
class StoreWritten(Event):
    key: str


@dataclass(frozen=True)
class StoreConflict(Event):
    """A write was turned down. The records hold what another tab has written."""

    records: str
    key: str


@dataclass(frozen=True)
class StoreFailed(Event):
    key: str
    trouble: str


@dataclass(frozen=True)
class EntriesChanged(Event):
    """From a panel to the store, which then writes them, and from the store to each panel that shows them."""


@dataclass(frozen=True)
class EntryMade(Event):
    """From a panel that does not hold the store."""

    entry: Entry


@dataclass(frozen=True)
class RunOpened(Event):
    """From the notebook to Measure."""

    run_id: str
    contents: Contents


@dataclass(frozen=True)
class KindWanted(Event):
    """To Measure, for its next run."""

    kind: str


@dataclass(frozen=True)
class ExportRequested(Event):
    """To the notebook."""


@dataclass(frozen=True)
class SeriesWanted(Event):
    """To the notebook."""

    name: str


@dataclass(frozen=True)
class _OnDevice:
    revision: int = 0
    entry: Entry | None = None


class Store:
    """Also a panel, whose view is the banners that say when nothing can be saved, and which task is being done."""

    wants_ticks = False

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.runs: dict[str, Entry] = {}  # those of them that are runs: few, where typed rows may be thousands
        self.lessons: dict[str, Entry] = {}  # those that define the series of a class's task
        self.edition = 0  # grows whenever the entries change, so that a panel need not look through them
        self.is_listed = False
        self.unreadable: set[str] = set()
        self.watchers: list[str] = []
        self._writer = new_id()[:8]
        self._trouble = ""
        self._on_device: dict[str, _OnDevice] = {}
        self._unsaved: dict[str, Contents] = {}
        self._held: dict[str, tuple[tuple[int, ...], Contents]] = {}  # of the runs in use, after their checksums
        self._changed: dict[str, None] = {}
        self._writing: dict[str, Entry | None] = {}
        self._failed: set[str] = set()
        self._until_listed: list[Callable[[], Sequence[Effect] | None]] = []
        self._until_read: dict[str, tuple[Sequence[str], Then]] = {}
        self._commands = [Command("store.watch")]
        self.handlers = Handlers()
        self.handlers.on(EntryMade, lambda event: self.put(event.entry))
        self.handlers.on(StoreRead, self._note_read)
        self.handlers.on(StoreWritten, self._note_written)
        self.handlers.on(StoreConflict, self._note_conflict)
        self.handlers.on(StoreFailed, self._note_failure)
        self.handlers.on(Pressed, lambda _: [Send("notebook", ExportRequested())], "export")

    @property
    def joined(self) -> Entry | None:
        """The definition of the series that new runs join, while a task is being done."""
        return next((entry for entry in self.lessons.values() if entry.lesson and entry.lesson.is_joined), None)

    @property
    def hides_answers(self) -> bool:
        return bool((joined := self.joined) and joined.lesson and joined.lesson.hides_answers)

    def put(self, entry: Entry, contents: Contents | None = None) -> None:
        """An edit that was made here. Contents are needed when the layout is new."""
        self.adopt(stamped(self.entries.get(entry.id), entry, self._writer), contents)

    def adopt(self, entry: Entry, contents: Contents | None = None) -> None:
        """An entry whose edits are already counted."""
        self.edition += self.entries.get(entry.id) != entry
        self.entries[entry.id], self._changed[entry.id] = entry, None
        if entry.run:
            self.runs[entry.id] = entry
        if entry.lesson and not entry.deleted:
            self.lessons[entry.id] = entry
        else:
            self.lessons.pop(entry.id, None)
        if contents is not None:
            self._unsaved[entry.id] = contents

    def merge(self, mine: Entry, theirs: Entry) -> Entry:
        return merged(mine, theirs, self._writer)

    def keep_beside(self, entry: Entry, contents: Contents) -> None:
        """Another recording of a run that is here. It does not count in a series until the user says so."""
        self.put(replace(entry, id=new_id(), left_out=True, rivals=(Rival(is_another_recording=True),)), contents)

    def remove(self, entry_id: str) -> None:
        self.runs.pop(entry_id, None)
        self.lessons.pop(entry_id, None)
        self.edition += self.entries.pop(entry_id, None) is not None
        self._changed[entry_id] = None

    def run(self, run_id: str) -> Run | None:
        """One that is held, unless it has been deleted, or another tab has given it another recording."""
        entry, contents = self.entries.get(run_id), self._held_contents(self.entries.get(run_id))
        return (
            Run.stored(entry, entry.run, contents) if entry and entry.run and contents and not entry.deleted else None
        )

    def save(self, run_id: str, run: Run, created_s: float, *, left_out: bool = False) -> None:
        """And hold it. Its findings are void until it has been analysed again."""
        if run == self.run(run_id):
            return
        entry = self.entries.get(run_id)
        is_new_recording = not entry or run.contents != self._held_contents(entry)
        layout = entry.layout if entry and not is_new_recording else packed(run.contents)[0]
        series = self.joined.series if self.joined else ""
        entry = entry or Entry(run_id, created_s, series=series, left_out=left_out, run=run.details, layout=layout)
        entry = replace(entry, name=run.name, run=run.details, layout=layout, findings=None, deleted=False)
        self._held[run_id] = _checksums(entry), run.contents
        self.put(entry, run.contents if is_new_recording else None)

    def note_findings(self, run_id: str, findings: Findings) -> None:
        if self.entries[run_id].findings != findings:
            self.adopt(replace(self.entries[run_id], findings=findings))

    def hold(self, run_id: str, contents: Contents) -> None:
        self._held[run_id] = packed(contents)[0].piece_checksums, contents

    def hold_only(self, run_ids: Collection[str]) -> None:
        self._held = {run_id: held for run_id, held in self._held.items() if run_id in run_ids}

    def when_listed(self, then: Callable[[], Sequence[Effect] | None]) -> Sequence[Effect]:
        if self.is_listed:
            return then() or ()
        self._until_listed.append(then)
        return ()

    def with_contents(self, entry_ids: Sequence[str], then: Then) -> Sequence[Effect]:
        """Go on with those that can be read: at once if this tab has them all, else when the device has sent them."""
        whole = self._whole(entry_ids, {})
        if len(whole) == len(entry_ids):
            return then(whole)
        purpose = new_id()
        self._until_read[purpose] = entry_ids, then
        self._commands.append(Command("store.get", {"ids": entry_ids, "withPieces": True, "purpose": purpose}))
        return ()

    def news(self) -> Sequence[Effect]:
        """A panel that may have used the store adds this to its effects."""
        return [Send("store", EntriesChanged())] if self._changed or self._commands else ()

    def handle(self, event: Event) -> Sequence[Effect]:
        effects = [*self.handlers.handle(event)]
        while self._until_listed and self.is_listed:
            effects += self._until_listed.pop(0)() or ()
        changed, self._changed = self._changed, {}
        for entry_id in changed:
            self._write(entry_id)
        commands, self._commands = self._commands, []
        return [*commands, *(Send(panel, EntriesChanged()) for panel in self.watchers), *effects]

    def view(self) -> View:
        view: View = {"task-banner": Shown(), "task-name": Text(self.joined.series)} if self.joined else {}
        if not self._trouble:
            return view
        return {**view, "store-banner": Shown(), "store-trouble": Text(say(TROUBLES[self._trouble]))}

    def _held_contents(self, entry: Entry | None) -> Contents | None:
        checksums, contents = self._held.get(entry.id if entry else "", (None, None))
        return contents if checksums == _checksums(entry) else None

    def _whole(self, entry_ids: Sequence[str], records: Mapping[str, Any]) -> list[Whole]:
        whole: list[Whole] = []
        for entry in filter(None, map(self.entries.get, entry_ids)):
            if not entry.run or entry.id in self._unsaved:
                whole.append((entry, self._unsaved.get(entry.id)))
                continue
            try:
                if layout := read_entry(records[entry.id]["entry"]).layout:
                    whole.append((entry, unpacked(layout, records[entry.id]["pieces"])))
            except (KeyError, Refusal):
                continue
        return whole

    def _write(self, entry_id: str) -> None:
        stored, wanted = self._on_device.get(entry_id, _OnDevice()), self.entries.get(entry_id)
        if entry_id in self._writing:
            return
        if wanted == stored.entry:
            self._unsaved.pop(entry_id, None)
            self._failed.discard(entry_id)
            return
        self._writing[entry_id] = wanted
        new, old = _checksums(wanted), _checksums(stored.entry)
        pieces = packed(self._unsaved[entry_id])[1] if new and new != old else []
        arguments = {
            "id": entry_id,
            "base": stored.revision,
            "entry": entry_text(wanted) if wanted else "",
            "changedPieces": [
                [at, as_text(piece)] for at, piece in enumerate(pieces) if (new[at],) != old[at : at + 1]
            ],
            "pieceCount": len(new),
        }
        self._commands.append(Command("store.put", arguments))

    def _note_written(self, event: StoreWritten) -> None:
        written = self._writing.pop(event.key, None)
        revision = self._on_device.get(event.key, _OnDevice()).revision
        self._on_device[event.key] = _OnDevice(revision + 1, written) if written else _OnDevice()
        self._failed.discard(event.key)
        self._changed |= dict.fromkeys([event.key, *self._failed])  # there may be room now, or the device is back
        if not self._failed:
            self._trouble = ""

    def _note_failure(self, event: StoreFailed) -> Sequence[Effect]:
        self._trouble, self.is_listed = event.trouble, True
        if event.key in self._writing:
            self._failed.add(event.key)
            if self._writing.pop(event.key) != self.entries.get(event.key):
                self._changed[event.key] = None
        return self._go_on(event.key, {})

    def _note_conflict(self, event: StoreConflict) -> None:
        self._writing.pop(event.key, None)
        self._receive(*json.loads(event.records))

    def _note_read(self, event: StoreRead) -> Sequence[Effect]:
        self.is_listed = True
        records = json.loads(event.records)
        for record in records:
            self._receive(record)
        return self._go_on(event.key, {record["id"]: record for record in records})

    def _go_on(self, purpose: str, records: Mapping[str, Any]) -> Sequence[Effect]:
        if purpose not in self._until_read:
            return ()
        entry_ids, then = self._until_read.pop(purpose)
        return then(self._whole(entry_ids, records))

    def _receive(self, record: Mapping[str, Any]) -> None:
        """Take in what the device holds. During a write there is no need: if it matters, a conflict will follow."""
        entry_id = record["id"]
        if entry_id in self._writing:
            return
        try:
            theirs = known_kind(read_entry(record["entry"])) if "entry" in record else None
        except Refusal:
            self.unreadable.add(entry_id)
            theirs = None
        base, mine = self._on_device.get(entry_id, _OnDevice()).entry, self.entries.get(entry_id)
        self._on_device[entry_id] = _OnDevice(record.get("revision", 0), theirs)
        if entry := mine if theirs == base else theirs if mine in (base, None) else self._reconciled(mine, theirs):
            self.adopt(entry)
        else:
            self.remove(entry_id)
        if _checksums(entry) == _checksums(theirs):
            self._unsaved.pop(entry_id, None)

    def _reconciled(self, mine: Entry | None, theirs: Entry | None) -> Entry | None:
        """Both tabs have changed the entry. Mine outlives their removal of it, if this tab still has its contents."""
        assert mine
        contents = self._unsaved.get(mine.id) or self._held_contents(mine)
        if theirs is None:
            if mine.id in self.unreadable or (mine.run and not contents):
                return None
            self.adopt(mine, contents)
            return mine
        if contents and recordings_conflict(mine, theirs):
            self.keep_beside(mine, contents)
        entry = self.merge(theirs, mine)
        if _checksums(entry) != _checksums(theirs):
            if contents is None:
                return replace(entry, run=theirs.run, layout=theirs.layout, findings=theirs.findings)
            self._unsaved[mine.id] = contents
        return entry


def known_kind(entry: Entry) -> Entry:
    if entry.run and entry.run.kind not in KINDS:
        raise Refusal("notebook-unknown-kind", kind=entry.run.kind[:40])
    return entry


def _checksums(entry: Entry | None) -> tuple[int, ...]:
    return entry.layout.piece_checksums if entry and entry.layout else ()
