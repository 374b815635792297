"""One entry of the notebook as JSON, and a file of them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pendweb.formats.notebook.entries import Entry
from pendweb.formats.notebook.plain import WrongShape, from_plain, to_plain
from pendweb.formats.notebook.samples import Contents, as_text, packed, unpacked
from pendweb.formats.notebook.version_1 import entry_from_version_1
from pendweb.formats.tables.sheet import check_size, naming
from pendweb.formats.text import decoded
from pendweb.records import Refusal

FORMAT = "pendweb-notebook"
VERSION = 2
Whole = tuple[Entry, Contents | None]


def entry_text(entry: Entry) -> str:
    return _as_json({"version": VERSION, **to_plain(entry)})


def read_entry(text: str) -> Entry:
    plain = _versioned(text)
    return _entry(plain, plain["version"])


def notebook_bytes(entries: Iterable[Whole]) -> bytes:
    """A file of entries, each run with its samples."""
    listed = []
    for entry, contents in entries:
        layout, pieces = (None, []) if contents is None else packed(contents)
        listed.append({**to_plain(replace(entry, layout=layout)), "pieces": list(map(as_text, pieces))})
    return _as_json({"format": FORMAT, "version": VERSION, "entries": listed}, indent=1).encode("ascii")


def read_notebook(name: str, data: bytes) -> list[Whole]:
    """Every entry with its samples, all checked, so that a bad file is refused before anything is stored."""
    with naming(name):
        check_size(len(data))
        if not data.strip():
            raise Refusal("file-empty")
        notebook = _versioned(decoded(data) or "", wanted_format=FORMAT)
        if not isinstance(notebook.get("entries"), list):
            raise Refusal("file-damaged")
        return [_with_pieces(plain, notebook["version"]) for plain in notebook["entries"]]


def _as_json(plain: object, indent: int | None = None) -> str:
    return json.dumps(plain, indent=indent, allow_nan=False)


def _versioned(text: str, wanted_format: str | None = None) -> dict[str, Any]:
    try:
        plain = json.loads(text)
    except (ValueError, RecursionError):
        is_ours = wanted_format is None or wanted_format in text[:200]
        raise (Refusal("file-damaged") if is_ours else Refusal("notebook-foreign")) from None
    if not isinstance(plain, dict) or plain.get("format") != wanted_format:
        raise Refusal("notebook-foreign")
    version = plain.get("version")
    if not isinstance(version, int | float) or not version >= 1:
        raise Refusal("file-damaged")
    if version > VERSION:
        raise Refusal("notebook-newer", version=str(version), known=VERSION)
    return plain


def _entry(plain: object, version: float) -> Entry:
    try:
        return entry_from_version_1(plain) if version < 2 else from_plain(Entry, plain)
    except (WrongShape, Refusal):
        raise Refusal("file-damaged") from None


def _with_pieces(plain: Any, version: float) -> Whole:
    entry = _entry(plain, version)
    return entry, None if entry.layout is None else unpacked(entry.layout, plain.get("pieces"))
