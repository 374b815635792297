"""A file's bytes, cut just past its reader's limit, so that a huge or endless one is refused quickly."""

from pathlib import Path

from pendweb.formats.file_kinds import is_video
from pendweb.formats.tables.sheet import MOST_BYTES


def read_limited(path: Path, most_bytes: int = MOST_BYTES) -> bytes:
    with path.open("rb") as file:
        return file.read(most_bytes + 1)


def read_unless_video(path: Path) -> bytes | None:
    """In one opening, since a pipe gives its bytes only once."""
    with path.open("rb") as file:
        first_bytes = file.read(16)
        return None if is_video(path.name, first_bytes) else first_bytes + file.read(MOST_BYTES)
