"""Entries that arrive in a notebook file, and contents on their way to the Measure panel."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pendweb.formats.notebook import Contents, Entry, Whole
from pendweb.formats.notebook.merging import recordings_conflict
from pendweb.lab.store import Store
from pendweb.records import AnglePair, Caution, Signal, Track
from pendweb.words import explain

Arrival = Literal["added", "updated", "known", "conflict"]


def take_in(store: Store, arriving: Sequence[Whole]) -> Counter[Arrival]:
    """An entry is the one here that has its id, or else its recording. So no run is ever counted twice."""
    arriving_ids = {entry.id for entry, _ in arriving}
    by_recording = {_recording(it): it.id for it in store.entries.values() if it.run and it.id not in arriving_ids}
    counts: Counter[Arrival] = Counter()
    joined_id = store.joined.id if store.joined else ""
    for entry, contents in arriving:
        while entry.id in store.unreadable:  # the same new id each time, so that a second import finds it
            entry = replace(entry, id=f"{entry.id[:32]}-{zlib.crc32(entry.id.encode(errors='replace')):08x}")
        if mine := store.entries.get(entry.id) or store.entries.get(by_recording.pop(_recording(entry), "")):
            counts[_update(store, mine, entry, contents)] += 1
        else:
            store.adopt(entry, contents)
            counts["added"] += 1
    for entry in list(store.lessons.values()):  # only a tap joins or leaves a task, so a teacher's stays their own
        if entry.lesson and entry.lesson.is_joined != (entry.id == joined_id):
            store.put(replace(entry, lesson=replace(entry.lesson, is_joined=entry.id == joined_id)))
    return counts


def _recording(entry: Entry) -> object:
    return entry.run and entry.run.kind, entry.fingerprint


def _update(store: Store, mine: Entry, theirs: Entry, contents: Contents | None) -> Arrival:
    """Whoever imports a run that was deleted here wants it back."""
    is_another_recording = contents is not None and recordings_conflict(mine, theirs)
    if contents and is_another_recording:
        store.keep_beside(theirs, contents)
    entry = store.merge(mine, theirs)
    store.adopt(entry, contents if entry.layout != mine.layout else None)
    store.put(replace(entry, deleted=entry.deleted and theirs.deleted))
    if is_another_recording or any(rival not in mine.rivals for rival in entry.rivals):
        return "conflict"
    return "known" if replace(store.entries[mine.id], edits=mine.edits, findings=mine.findings) == mine else "updated"


def with_known_cautions(contents: Contents) -> Contents:
    """Another release may have saved cautions that this one has no words for."""
    if isinstance(recording := contents.recording, tuple):
        return replace(contents, recording=tuple(replace(pair, cautions=_known_cautions(pair)) for pair in recording))
    return replace(contents, recording=replace(recording, cautions=_known_cautions(recording)))


def _known_cautions(recording: Track | Signal | AnglePair) -> tuple[Caution, ...]:
    return tuple(filter(_has_words, recording.cautions))


def _has_words(caution: Caution) -> bool:
    try:
        return bool(explain(caution))
    except (KeyError, ValueError):
        return False
