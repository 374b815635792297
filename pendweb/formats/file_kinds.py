"""What a file is, judged by its content, since a picked or dropped file may have any name."""

from typing import Literal

import numpy as np

from pendweb.formats.tables import Column, Sheet, read_sheet
from pendweb.formats.tables.files import is_packed
from pendweb.formats.text import decoded
from pendweb.records import Refusal

BROWSER_VIDEO_ENDINGS = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".3gp")
OTHER_VIDEO_ENDINGS = (".avi", ".mpg", ".mpeg", ".ogv", ".wmv", ".y4m", ".mts", ".m2ts", ".h264", ".flv", ".gif")
# A table of up to this size is cheap to read twice. No series comes near it.
LARGEST_SERIES_BYTES = 200_000


def is_named_like_a_video(name: str) -> bool:
    """Such a file goes straight to the demuxer, so that its failure is told as a video's. Others do if no table."""
    return name.lower().endswith(BROWSER_VIDEO_ENDINGS + OTHER_VIDEO_ENDINGS)


def kind_of_data(name: str, data: bytes) -> Literal["notebook", "series", "recording", "binary"]:
    """An unreadable table counts as a recording, whose reader says why."""
    if (text := "" if is_packed(data) else decoded(data)) is None:
        return "binary"
    if text[:200].lstrip().startswith("{") or name.lower().endswith(".json"):
        return "notebook"
    try:
        return "series" if len(data) <= LARGEST_SERIES_BYTES and _is_series(read_sheet(name, data)) else "recording"
    except Refusal:
        return "recording"


def _is_series(sheet: Sheet) -> bool:
    """A series names a length or a period, or is too short to hold a swing."""
    swings_in_time = sheet.with_role("time", "frame") and sheet.with_role("x", "y", "angle", "spin", "acceleration")
    # Laps and a gate's log vary nothing. Columns of only times, periods and counts cannot be a series.
    if all(column.role in ("time", "period", "trial", "frame") or _counts_rows(column) for column in sheet.columns):
        return False
    if sheet.row_count > 100:
        return bool(sheet.with_role("period") and not sheet.with_role("time", "frame"))
    is_named = bool(
        sheet.with_role("period") or (sheet.with_role("length", "mass", "amplitude") and not swings_in_time)
    )
    return is_named or (2 <= sheet.row_count < 20 and len(sheet.columns) > 1 and not swings_in_time)


def _counts_rows(column: Column) -> bool:
    return column.role in ("unknown", "swings") and bool(np.all(np.diff(column.values) == 1))
