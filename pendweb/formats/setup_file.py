"""The set-up file: TOML whose keys carry their units."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from pendweb.analysis.setup import LIMITS, Setup, latitude_in_radians
from pendweb.formats.text import decoded
from pendweb.records import Refusal

VERSION = 1
# A set-up is a dozen lines. Anything much larger is some other file.
LARGEST_FILE_BYTES = 100_000
# What a word processor makes of typed quotes, minus signs and spaces.
STRAIGHT = str.maketrans("“”‘’−–\N{NO-BREAK SPACE}", "\"\"''-- ")
KEYS = ("shape", "latitude_deg", *(name for name in LIMITS if name != "latitude_rad"))


def read_setup(data: bytes) -> Setup:
    return setup_from(read_toml(data))


def read_toml(data: bytes) -> dict[str, Any]:
    """Every key and table of a set-up file but its version."""
    text = decoded(data)
    if len(data) > LARGEST_FILE_BYTES or text is None or "\0" in text:
        raise Refusal("setup-not-text")
    try:
        table = tomllib.loads("\n".join(text.translate(STRAIGHT).splitlines()))
    except (ValueError, RecursionError) as error:
        raise Refusal("setup-not-toml", cause=str(error)) from None
    if table.pop("version", VERSION) != VERSION:
        raise Refusal("setup-version")
    return table


def setup_from(table: Mapping[str, Any]) -> Setup:
    refuse_unknown_keys(table, KEYS)
    values = dict(table)
    values["latitude_rad"] = latitude_in_radians(values.pop("latitude_deg", None))
    if "shape" in values:
        values["shape"] = str(values["shape"]).lower()
    return Setup(**values)


def refuse_unknown_keys(table: Mapping[str, object], known: Collection[str]) -> None:
    """A mistyped key must not pass as one that was left out."""
    for key in table:
        if key not in known:
            if alike := difflib.get_close_matches(key.lower(), known, n=1):
                raise Refusal("setup-mistyped-key", key=key, alike=alike[0])
            raise Refusal("setup-unknown-key", key=key, known=", ".join(known))
