"""Zip files, unpacked within the size limit."""

import io
import zipfile
import zlib
from collections.abc import Callable

from pendweb.formats.tables.sheet import check_size
from pendweb.records import Refusal

# What zipfile raises for a file that is cut off, scrambled, encrypted or packed in an unknown way.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError)


class Archive:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE:
            raise Refusal("file-damaged") from None
        self.sizes = {member.filename: member.file_size for member in self._zip.infolist()}
        check_size(sum(self.sizes.values()))

    def read(self, member: str) -> bytes:
        """At most the size that the member declares, however much its packed bytes would give."""
        try:
            if self._zip.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal("file-damaged")
            with self._zip.open(member) as packed:
                return packed.read(self.sizes[member])
        except DAMAGE:
            raise Refusal("file-damaged") from None

    def repacked(self, check: Callable[[bytes], None]) -> bytes:
        """Uncompressed, for a library that would unpack a member past the size that it declares."""
        stored = io.BytesIO()
        with zipfile.ZipFile(stored, "w") as archive:
            for member in filter(None, self.sizes):
                check(data := self.read(member))
                archive.writestr(member, data)
        return stored.getvalue()
