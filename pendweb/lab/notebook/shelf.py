"""The entries as this tab wants them, kept in step with the device's store, which other tabs write to as well.

Each entry has at most one write under way, and that write names the revision it builds on. When another tab was
first, the two versions are merged: neither tab's work is lost. Whatever the store cannot take stays here.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from pendweb.formats.notebook import Entry, Recording, entry_text, new_id, read_entry
from pendweb.formats.notebook.samples import as_text, packed
from pendweb.lab.events import Command
from pendweb.lab.legacy import Event
from pendweb.records import Refusal

CONTENT_FIELDS = ("run", "layout", "timing")


@dataclass(frozen=True)
class Stored:
    revision: int = 0
    entry: Entry | None = None


class Shelf:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.is_listed = False
        self.trouble = ""  # "full" or "blocked"
        self.unreadable: set[str] = set()
        self.unsaved_samples: dict[str, Recording] = {}
        self.moved: dict[str, str] = {}  # where this tab's version of an entry went, after a conflict
        self._stored: dict[str, Stored] = {}
        self._writing: dict[str, Entry | None] = {}
        self._failed: set[str] = set()
        self._commands = [Command("store.watch")]

    def take_commands(self) -> list[Command]:
        commands, self._commands = self._commands, []
        return commands

    def put(self, entry: Entry, samples: Recording | None = None) -> None:
        self.entries[entry.id] = entry
        if samples is not None:
            self.unsaved_samples[entry.id] = samples
        self._write(entry.id)

    def remove(self, entry_id: str) -> None:
        self.entries.pop(entry_id, None)
        self._write(entry_id)

    def fetch(self, entry_ids: list[str], purpose: str) -> None:
        """Ask for the samples of runs. They come in a "store-read" event whose key is the purpose."""
        self._commands.append(Command("store.get", {"ids": entry_ids, "withPieces": True, "purpose": purpose}))

    def handle(self, event: Event) -> None:
        if event.name == "store-failed":
            self._note_failure(event.key, event.text)
        elif event.name == "store-written":
            self._note_written(event.key)
        else:
            self.is_listed = True
            if event.name == "store-conflict":
                self._writing.pop(event.key, None)
            for record in json.loads(event.text):
                self._receive(record)

    def _write(self, entry_id: str) -> None:
        stored, wanted = self._stored.get(entry_id, Stored()), self.entries.get(entry_id)
        if entry_id in self._writing:
            return
        if wanted == stored.entry:
            self.unsaved_samples.pop(entry_id, None)
            self._failed.discard(entry_id)
            return
        self._writing[entry_id] = wanted
        arguments = {
            "id": entry_id,
            "base": stored.revision,
            "entry": entry_text(wanted) if wanted else "",
            "changedPieces": self._changed_pieces(wanted, stored.entry) if wanted else [],
            "pieceCount": len(_checksums(wanted)),
        }
        self._commands.append(Command("store.put", arguments))

    def _changed_pieces(self, wanted: Entry, stored: Entry | None) -> list[list[int | str]]:
        new, old = _checksums(wanted), _checksums(stored)
        if new == old:
            return []
        _, pieces = packed(self.unsaved_samples[wanted.id])
        return [[at, as_text(piece)] for at, piece in enumerate(pieces) if new[at : at + 1] != old[at : at + 1]]

    def _note_written(self, entry_id: str) -> None:
        written = self._writing.pop(entry_id, None)
        revision = self._stored.get(entry_id, Stored()).revision
        self._stored[entry_id] = Stored(revision + 1, written) if written else Stored()
        self._write(entry_id)
        self._failed.discard(entry_id)
        for failed_id in list(self._failed):  # there may be room now, or the store is back
            self._write(failed_id)
        if not self._failed:
            self.trouble = ""

    def _note_failure(self, key: str, trouble: str) -> None:
        self.trouble, self.is_listed = trouble, True
        if key in self._writing:
            tried = self._writing.pop(key)
            self._failed.add(key)
            if tried != self.entries.get(key):
                self._write(key)

    def _receive(self, record: Mapping[str, Any]) -> None:
        """Take in what the store holds. During a write there is no need: if it matters, a conflict will follow."""
        entry_id = record["id"]
        if entry_id in self._writing:
            return
        try:
            theirs = read_entry(record["entry"]) if "entry" in record else None
        except Refusal:
            self.unreadable.add(entry_id)
            theirs = None
        base, mine = self._stored.get(entry_id, Stored()).entry, self.entries.pop(entry_id, None)
        self._stored[entry_id] = Stored(record.get("revision", 0), theirs)
        if mine and _clash(base, mine, theirs):
            self._keep_as_copy(mine)
            mine = base
        if merged := _merged(base, mine, theirs):
            self.entries[entry_id] = merged
        if _checksums(merged) == _checksums(theirs):
            self.unsaved_samples.pop(entry_id, None)
        self._write(entry_id)

    def _keep_as_copy(self, mine: Entry) -> None:
        samples = self.unsaved_samples.pop(mine.id, None)
        if samples is not None or mine.timing:
            self.moved[mine.id] = new_id()
            self.put(replace(mine, id=self.moved[mine.id]), samples)


def _checksums(entry: Entry | None) -> tuple[int, ...]:
    return entry.layout.checksums if entry and entry.layout else ()


def _clash(base: Entry | None, mine: Entry, theirs: Entry | None) -> bool:
    """Whether both tabs changed what was measured, each in its own way."""
    before, other = (entry.content if entry else None for entry in (base, theirs))
    return mine.content != before and other != before and mine.content != other


def _merged(base: Entry | None, mine: Entry | None, theirs: Entry | None) -> Entry | None:
    """Their version, with each field that this tab changed. Notes that both changed are both kept."""
    if mine == base:
        return theirs
    if theirs == base:
        return mine
    if base is None or mine is None or theirs is None:
        return theirs
    names = [field.name for field in fields(Entry) if getattr(mine, field.name) != getattr(base, field.name)]
    changes = {
        name: getattr(mine, name) for name in (*names, *(CONTENT_FIELDS if mine.content != base.content else ()))
    }
    if "notes" in changes and theirs.notes not in (base.notes, mine.notes):
        changes["notes"] = f"{theirs.notes}\n{mine.notes}"
    return replace(theirs, **changes)
