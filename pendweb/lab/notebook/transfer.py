"""Entries with their samples, coming out of the shelf or going into it from a file."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace

from pendweb.formats.notebook import Entry, Recording, entry_text, read_entry
from pendweb.formats.notebook.samples import unpacked
from pendweb.lab.notebook.shelf import Shelf
from pendweb.records import AnglePair, Caution, Refusal, Signal, Track
from pendweb.words import explain

Whole = tuple[Entry, Recording | None]


def with_samples(shelf: Shelf, entry_ids: Sequence[str], stored_records: str = "[]") -> list[Whole]:
    """The entries whose samples are at hand, in this tab or in the records that the store sent."""
    records = {record["id"]: record for record in json.loads(stored_records)}
    whole: list[Whole] = []
    for entry in filter(None, map(shelf.entries.get, entry_ids)):
        if entry.timing or entry.id in shelf.unsaved_samples:
            whole.append((entry, shelf.unsaved_samples.get(entry.id)))
            continue
        try:
            layout = read_entry(records[entry.id]["entry"]).layout
            if layout:
                whole.append((entry, unpacked(layout, records[entry.id]["pieces"])))
        except (KeyError, Refusal):
            continue
    return whole


def take_in(shelf: Shelf, arriving: Sequence[Whole]) -> list[Entry]:
    """Add what is new. An entry that differs from the one here of the same id is put beside it."""
    added = []
    for entry, samples in arriving:
        # The copy's id comes from its content, so that importing a file twice adds nothing the second time.
        while entry.id in shelf.unreadable or shelf.entries.get(entry.id, entry) != entry:
            entry = replace(entry, id=f"{entry.id[:32]}-{zlib.crc32(entry_text(entry).encode()):08x}")
        if entry.id not in shelf.entries:
            shelf.put(entry, samples)
            added.append(entry)
    return added


def with_known_cautions(recording: Recording) -> Recording:
    """Another release may have saved cautions that this one has no words for."""
    if isinstance(recording, tuple):
        return tuple(replace(pair, cautions=_known_cautions(pair)) for pair in recording)
    return replace(recording, cautions=_known_cautions(recording))


def _known_cautions(recording: Track | Signal | AnglePair) -> tuple[Caution, ...]:
    return tuple(filter(_has_words, recording.cautions))


def _has_words(caution: Caution) -> bool:
    try:
        return bool(explain(caution))
    except (KeyError, ValueError):
        return False
