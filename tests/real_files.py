"""Other people's videos and tables, kept beside the checkout and never in it."""

import csv
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
CLIPS, TABLES = SHARED / "clips", SHARED / "tables"

needs_clips = pytest.mark.skipif(not CLIPS.is_dir(), reason="the real videos in ../shared/clips are absent")
needs_tables = pytest.mark.skipif(not TABLES.is_dir(), reason="the real tables in ../shared/tables are absent")


def listed(folder, *kinds):
    """The rows of a folder's index as test parameters, or one skipped row when the folder is absent."""
    if not folder.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"../shared/{folder.name} is absent"))]
    with (folder / "index.csv").open(encoding="utf-8", newline="") as index:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(index) if row["kind"] in kinds]
