"""Two copies of one entry become one, whether they come from two tabs or from two devices.

Each part of an entry has a version vector: how many edits each writer has made to it. A copy whose vector is at least
the other's everywhere has seen all of the other's edits, and wins. Otherwise both were edited, and both are kept.
"""

from dataclasses import replace
from typing import Any

from pendweb.formats.notebook.entries import PARTS, Entry, Rival, VersionVector, WriteUp


def stamped(before: Entry | None, after: Entry, writer: str) -> Entry:
    """With one more edit by this writer to each part that changed."""
    edits = dict(after.edits if before is None else before.edits)
    for part in PARTS:
        if after.part(part) != before.part(part) if before else any(after.part(part).values()):
            edits[part] = _advanced(edits.get(part, {}), writer)
    return replace(after, edits=edits)


def merged(mine: Entry, theirs: Entry, writer: str) -> Entry:
    """Where neither recording descends from the other, this has mine. See `recordings_conflict`."""
    changes: dict[str, Any] = {}
    edits: dict[str, VersionVector] = {}
    in_conflict = []
    for part in PARTS:
        own, other = mine.edits.get(part, {}), theirs.edits.get(part, {})
        edits[part] = {name: max(own.get(name, 0), other.get(name, 0)) for name in sorted({*own, *other})}
        if mine.part(part) == theirs.part(part) or _is_later(own, other):
            continue
        if _is_later(other, own):
            changes |= theirs.part(part)
        else:
            in_conflict.append(part)
            edits[part] = _advanced(edits[part], writer)
    entry = replace(mine, **changes, edits={part: vector for part, vector in edits.items() if vector})
    if entry.part("run") == theirs.part("run") and (entry.findings is None or "run" in changes):
        entry = replace(entry, findings=theirs.findings)
    reconciled = _reconciled(entry, theirs, in_conflict)
    if reconciled.rivals == entry.rivals:
        return reconciled
    return replace(reconciled, edits={**entry.edits, "rivals": _advanced(edits["rivals"], writer)})


def recordings_conflict(mine: Entry, theirs: Entry) -> bool:
    """Whether each copy was given another recording. One entry cannot hold both."""
    own, other = mine.edits.get("run", {}), theirs.edits.get("run", {})
    return mine.fingerprint != theirs.fingerprint and not _is_later(own, other) and not _is_later(other, own)


def _advanced(vector: VersionVector, writer: str) -> VersionVector:
    return {**vector, writer: vector.get(writer, 0) + 1}


def _is_later(one: VersionVector, other: VersionVector) -> bool:
    return one != other and all(one.get(writer, 0) >= count for writer, count in other.items())


def _joined(own: WriteUp, other: WriteUp) -> WriteUp:
    texts = {}
    for name in {**own.texts, **other.texts}:
        mine, theirs = own.texts.get(name, ""), other.texts.get(name, "")
        texts[name] = max(mine, theirs, key=len) if mine in theirs or theirs in mine else f"{mine}\n{theirs}"
    return WriteUp(texts, {**other.sections, **own.sections}, own.photo or other.photo)


def _united(own: Any, other: Any) -> tuple[object, object]:
    """The cells or columns of both: once with mine where they clash, and once with theirs."""
    if not isinstance(own, tuple):
        return {**other, **own}, {**own, **other}
    mine, theirs = ({column.key: column for column in each} for each in (own, other))
    return tuple((mine | theirs | mine).values()), tuple((mine | theirs).values())


def _reconciled(entry: Entry, theirs: Entry, parts: list[str]) -> Entry:
    """Notes are joined, and what is empty gives way. Any other edit of theirs is kept as a rival."""
    changes: dict[str, Any] = {}
    rival: dict[str, Any] = {}
    for part in parts:
        own, other = getattr(entry, part), getattr(theirs, part)
        match part:
            case "notes" if own in other or other in own:
                changes[part] = max(own, other, key=len)
            case "notes":
                changes[part], rival["notes_were_joined"] = f"{own}\n{other}", True
            case "write_up":
                changes[part] = _joined(own or WriteUp(), other or WriteUp())
            case "deleted" | "left_out":
                changes[part] = part == "left_out"
            case "rivals" | "kept_graphs":
                changes[part] = (*own, *(each for each in other if each not in own))
            case "cells" | "columns":
                changes[part], contrary = _united(own, other)
                rival |= {part: contrary} if contrary != changes[part] else {}
            case "name" | "series" | "graph" | "lesson" if part == "lesson" or not (own and other):
                changes[part] = own or other
            case _ if own != other and entry.fingerprint == theirs.fingerprint:
                rival |= {part: other, "findings": theirs.findings} if part == "run" else {part: other}
    entry = replace(entry, **changes)
    return (
        replace(entry, rivals=(*entry.rivals, Rival(**rival)))
        if rival and Rival(**rival) not in entry.rivals
        else entry
    )
