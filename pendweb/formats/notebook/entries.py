"""One entry of the notebook as JSON, and a file of them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pendweb.analysis.stopwatch import Timing
from pendweb.formats.notebook.plain import WrongShape, from_plain, to_plain
from pendweb.formats.notebook.runs import Recording, RunDetails
from pendweb.formats.notebook.samples import Layout, as_text, packed, unpacked
from pendweb.formats.tables.sheet import check_size, naming
from pendweb.formats.text import decoded
from pendweb.records import Refusal

FORMAT = "pendweb-notebook"
VERSION = 1
LATEST_DATE_S = 3e10


@dataclass(frozen=True)
class Entry:
    """A run, whose samples are kept apart in pieces, or a row from a stopwatch."""

    id: str
    created_s: float
    name: str = ""
    notes: str = ""
    series: str = ""
    left_out: bool = False
    deleted: bool = False
    run: RunDetails | None = None
    layout: Layout | None = None
    timing: Timing | None = None

    def __post_init__(self) -> None:
        is_run = self.run is not None and self.layout is not None
        if is_run == (self.timing is not None) or not self.id or not 0 <= self.created_s < LATEST_DATE_S:
            raise WrongShape

    @property
    def content(self) -> tuple[RunDetails | None, Layout | None, Timing | None]:
        """What was measured, as against what the user wrote beside it."""
        return self.run, self.layout, self.timing


def entry_text(entry: Entry) -> str:
    return _as_json({"version": VERSION, **to_plain(entry)})


def read_entry(text: str) -> Entry:
    return _entry(_versioned(text))


def notebook_bytes(entries: Iterable[tuple[Entry, Recording | None]]) -> bytes:
    """A file of entries, each run with its samples."""
    listed = []
    for entry, recording in entries:
        layout, pieces = (None, []) if recording is None else packed(recording)
        listed.append({**to_plain(replace(entry, layout=layout)), "pieces": list(map(as_text, pieces))})
    return _as_json({"format": FORMAT, "version": VERSION, "entries": listed}, indent=1).encode("ascii")


def read_notebook(name: str, data: bytes) -> list[tuple[Entry, Recording | None]]:
    """Every entry with its samples, all checked, so that a bad file is refused before anything is stored."""
    with naming(name):
        check_size(len(data))
        if not data.strip():
            raise Refusal("file-empty")
        notebook = _versioned(decoded(data)[0], wanted_format=FORMAT)
        if not isinstance(notebook.get("entries"), list):
            raise Refusal("file-damaged")
        return [_with_pieces(plain) for plain in notebook["entries"]]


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


def _entry(plain: object) -> Entry:
    try:
        return from_plain(Entry, plain)
    except (WrongShape, Refusal):
        raise Refusal("file-damaged") from None


def _with_pieces(plain: Any) -> tuple[Entry, Recording | None]:
    entry = _entry(plain)
    return entry, None if entry.layout is None else unpacked(entry.layout, plain.get("pieces"))
