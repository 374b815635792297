"""What a file is, judged by its content, since a picked or dropped file may have any name."""

from typing import Literal

from pendweb.formats.tables import Sheet, read_sheet
from pendweb.formats.text import opening
from pendweb.records import Refusal

VIDEO_ENDINGS = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mpg", ".mpeg", ".ogv", ".3gp", ".wmv", ".y4m")
# MP4 and QuickTime name their first box after four bytes of length; the others start with their signature.
VIDEO_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
VIDEO_STARTS = (b"\x1aE\xdf\xa3", b"RIFF", b"OggS", b"YUV4MPEG", b"FLV", b"GIF8", b"\0\0\1", b"G@", b"0&\xb2u")
# A table of up to this size is cheap to read twice. No series comes near it.
LARGEST_SERIES_BYTES = 200_000


def is_video(name: str, first_bytes: bytes) -> bool:
    """Sixteen bytes are enough. A file named like a video counts as one, so that its failure is told as a video's."""
    return (
        name.lower().endswith(VIDEO_ENDINGS) or first_bytes[4:8] in VIDEO_BOXES or first_bytes.startswith(VIDEO_STARTS)
    )


def kind_of_data(name: str, data: bytes) -> Literal["notebook", "series", "recording"]:
    """What a file that is no video holds. An unreadable one counts as a recording, whose reader says why."""
    if opening(data, 200).startswith(b"{") or name.lower().endswith(".json"):
        return "notebook"
    try:
        return "series" if len(data) <= LARGEST_SERIES_BYTES and _is_series(read_sheet(name, data)) else "recording"
    except Refusal:
        return "recording"


def _is_series(sheet: Sheet) -> bool:
    """A series names a length or a period, or is too short to hold a swing."""
    swings_in_time = sheet.with_role("time", "frame") and sheet.with_role("x", "y", "angle", "spin", "acceleration")
    if sheet.row_count > 100:
        return bool(sheet.with_role("period") and not sheet.with_role("time", "frame"))
    is_named = bool(
        sheet.with_role("period") or (sheet.with_role("length", "mass", "amplitude") and not swings_in_time)
    )
    return is_named or (2 <= sheet.row_count < 20 and len(sheet.columns) > 1 and not swings_in_time)
