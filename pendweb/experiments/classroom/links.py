"""Tasks and results as text for a link, a QR code or a file. What comes in is untrusted.

A code is a version, a dot, and the record's fields in order, as JSON, deflated, in base 32. A QR code holds that
alphabet most densely, no messaging app takes it for formatting, and zlib's checksum notices a link that was cut short.
"""

import base64
import dataclasses
import json
import re
import zlib
from typing import Any

from pendweb.experiments.classroom.task import HandedRow, HandIn, Task
from pendweb.formats.notebook.plain import WrongShape, from_plain
from pendweb.records import Refusal
from pendweb.words.language import phrase

VERSION = 1
LONGEST_CODE, MOST_JSON_BYTES, LONGEST_TEXT = 12_000, 40_000, 500_000
CODE = re.compile(r"\b(task|results)=(\d{1,6})\.([A-Za-z2-7]*)", re.ASCII)

NO_CODE = phrase("That is no link of a task or of a group's results.")
DAMAGED = phrase("That link is damaged or cut short. Ask for it again.")
NEWER = phrase("That link comes from a newer pendweb. Reload the page to update it.")
TOO_LARGE = phrase("That is too large for a task or a group's results.")


class Unreadable(ValueError):
    """Its one argument is the phrase that says why."""


def query_of(record: Task | HandIn) -> str:
    text = json.dumps(_in_order(record), separators=(",", ":"), ensure_ascii=False)
    code = base64.b32encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    return f"{'task' if isinstance(record, Task) else 'results'}={VERSION}.{code}"


def read_all(text: str) -> list[Task | HandIn | Unreadable]:
    """Each link in any text, such as a pasted chat. One that is damaged does not cost the others."""
    if len(text) > LONGEST_TEXT:
        return [Unreadable(TOO_LARGE)]
    return [_read(*found) for found in dict.fromkeys(CODE.findall(text))] or [Unreadable(NO_CODE)]


def _in_order(value: object) -> object:
    if dataclasses.is_dataclass(value):
        fields = [(getattr(value, field.name), field.default) for field in dataclasses.fields(value)]
        while fields[-1][0] == fields[-1][1]:
            fields.pop()
        return [_in_order(item) for item, _ in fields]
    if isinstance(value, tuple):
        return list(map(_in_order, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _read(kind: str, version: str, code: str) -> Task | HandIn | Unreadable:
    if int(version) > VERSION:
        return Unreadable(NEWER)
    if len(code) > LONGEST_CODE:
        return Unreadable(TOO_LARGE)
    try:
        inflater = zlib.decompressobj()
        text = inflater.decompress(base64.b32decode(code + "=" * (-len(code) % 8), casefold=True), MOST_JSON_BYTES)
        if not inflater.eof:
            return Unreadable(TOO_LARGE if inflater.unconsumed_tail else DAMAGED)
        if text.count(b"[") > 2000:  # nested, they could exhaust a browser's stack
            return Unreadable(DAMAGED)
        if kind == "task":
            return from_plain(Task, _named(Task, json.loads(text)))
        fields = _named(HandIn, json.loads(text))
        return from_plain(HandIn, fields | {"rows": [_named(HandedRow, row) for row in fields["rows"]]})
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error, Refusal):
        return Unreadable(DAMAGED)


def _named(kind: Any, values: object) -> dict[str, Any]:
    """Further values are ignored, so that a version can gain optional fields."""
    if not isinstance(values, list):
        raise WrongShape
    return dict(zip((field.name for field in dataclasses.fields(kind)), values, strict=False))
