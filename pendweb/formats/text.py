"""Bytes to text, in whichever encoding an editor or a spreadsheet saved it."""

import codecs
import re

BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
SAMPLE_CHARACTERS = 100_000
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Random bytes hold 10 % of control characters. Text has a stray one at most.
MOST_CONTROL_SHARE = 0.02


def decoded(data: bytes) -> tuple[str, str]:
    """The text and the name of its encoding. A character that was cut off at the end is dropped."""
    encoding = next((name for mark, name in BYTE_ORDER_MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data).removeprefix("\ufeff"), encoding
    except UnicodeError:
        return data.decode("Windows-1252", errors="replace"), "Windows-1252"


def is_binary(text: str) -> bool:
    """Whether what was decoded is some other kind of file."""
    sample = text[:SAMPLE_CHARACTERS].rstrip("\0") or text[:SAMPLE_CHARACTERS]
    return len(CONTROL_CHARACTER.findall(sample)) > max(2, MOST_CONTROL_SHARE * len(sample))


def opening(data: bytes, byte_count: int) -> bytes:
    """The first signs of a text that begins in ASCII, whatever its encoding."""
    return data[:byte_count].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _unmarked(data: bytes) -> str:
    """In UTF-16, every digit has a zero byte on the same side."""
    even, odd = data[0:400:2], data[1:400:2]
    for name, high, low in (("UTF-16-LE", odd, even), ("UTF-16-BE", even, odd)):
        if 2 * high.count(0) > len(high) and not low.count(0):
            return name
    return "UTF-8"
