"""A recording as rows of numbers, cut into pieces so that a growing run only ever rewrites its last one."""

import base64
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from pendweb.records import AnglePair, Axis, Caution, Clock, Floats, Recording, Refusal, Signal, StringSighting, Track

PIECE_ROWS = 1024
NUMBER_TYPE = "<f8"
COLUMNS = {"track": 3, "shifted-track": 5, "angle": 2, "other": 2, "passages": 2, "pairs": 3}
# A table is kept with its run, so that its reading can be corrected, unless it would crowd the device.
LARGEST_KEPT_TABLE_BYTES = 5_000_000


@dataclass(frozen=True)
class Contents:
    """The bulk of a run: its recording, and the table that it was read from, if that is kept."""

    recording: Recording
    table_data: bytes = b""


@dataclass(frozen=True)
class TrialLayout:
    rows: int
    cautions: tuple[Caution, ...] = ()
    clock: Clock | None = None  # of a pair of angles


@dataclass(frozen=True)
class Layout:
    """All of a recording but its numbers. The checksums tell which pieces changed, and that none is damaged."""

    kind: Literal["track", "shifted-track", "angle", "other", "passages", "pairs"]
    trials: tuple[TrialLayout, ...]
    checksums: tuple[int, ...] = ()
    duration_s: float = 0
    clock: Clock = "table"
    frame_size_px: tuple[int, int] | None = None
    bob_radius_px: float | None = None
    least_timing_s: float = 0
    scale_uncertainty: float = 0
    axis: Axis | None = None
    table_checksum: int | None = None  # of the last piece, which is the table, compressed
    marked_pivot_px: tuple[float, float] | None = None
    string_sightings: tuple[StringSighting, ...] = ()

    @property
    def piece_checksums(self) -> tuple[int, ...]:
        return self.checksums if self.table_checksum is None else (*self.checksums, self.table_checksum)


def packed(contents: Contents) -> tuple[Layout, list[bytes]]:
    layout, tables = _taken_apart(contents.recording)
    numbers = np.concatenate(tables).astype(NUMBER_TYPE, copy=False)
    pieces = [numbers[start : start + PIECE_ROWS].tobytes() for start in range(0, len(numbers), PIECE_ROWS)]
    duration_s = sum(float(table[-1, 0] - table[0, 0]) for table in tables if len(table))
    layout = replace(layout, checksums=tuple(map(zlib.crc32, pieces)), duration_s=duration_s)
    if not contents.table_data:
        return layout, pieces
    # The checksum is of the table itself, since two devices may compress it differently.
    return replace(layout, table_checksum=zlib.crc32(contents.table_data)), [
        *pieces,
        zlib.compress(contents.table_data),
    ]


def unpacked(layout: Layout, texts: Sequence[str]) -> Contents:
    try:
        pieces = [base64.b64decode(text, validate=True) for text in texts]
        has_table = layout.table_checksum is not None
        table_data = zlib.decompressobj().decompress(pieces.pop(), LARGEST_KEPT_TABLE_BYTES) if has_table else b""
    except (TypeError, ValueError, IndexError, zlib.error):
        raise Refusal("file-damaged") from None
    ends = [0, *accumulate(trial.rows for trial in layout.trials)]
    is_whole = sum(map(len, pieces)) == ends[-1] * COLUMNS[layout.kind] * 8 and ends == sorted(ends)
    has_trials = len(layout.trials) == 1 or layout.kind == "pairs"
    if not (
        is_whole
        and has_trials
        and tuple(map(zlib.crc32, [*pieces, *[table_data] * has_table])) == layout.piece_checksums
    ):
        raise Refusal("file-damaged")
    numbers = np.frombuffer(b"".join(pieces), dtype=NUMBER_TYPE).reshape(-1, COLUMNS[layout.kind])
    tables = [numbers[start:end].T.astype(np.float64, order="C") for start, end in pairwise(ends)]
    return Contents(_put_together(layout, tables), table_data)


def as_text(piece: bytes) -> str:
    return base64.b64encode(piece).decode("ascii")


def _taken_apart(recording: Recording) -> tuple[Layout, list[Floats]]:
    if isinstance(recording, tuple):
        tables = [np.column_stack([pair.time_s, pair.angle1_rad, pair.angle2_rad]) for pair in recording]
        return Layout("pairs", tuple(map(_trial, recording))), tables or [np.empty((0, 3))]
    trials = (_trial(recording),)
    if isinstance(recording, Signal):
        layout = Layout(recording.kind, trials, clock=recording.clock, least_timing_s=recording.least_timing_s)
        layout = replace(layout, scale_uncertainty=recording.scale_uncertainty, axis=recording.axis)
        return layout, [np.column_stack([recording.time_s, recording.values])]
    shift = [] if recording.camera_shift_px is None else [recording.camera_shift_px]
    layout = Layout(
        "shifted-track" if shift else "track",
        trials,
        clock=recording.clock,
        frame_size_px=recording.frame_size_px,
        bob_radius_px=recording.bob_radius_px,
        marked_pivot_px=recording.marked_pivot_px,
        string_sightings=recording.string_sightings,
    )
    return layout, [np.column_stack([recording.time_s, recording.x_px, recording.y_px, *shift])]


def _trial(recording: Track | Signal | AnglePair) -> TrialLayout:
    """JSON has no NaN, and a caution that states one has nothing to tell."""
    cautions = tuple(
        caution
        for caution in recording.cautions
        if all(isinstance(fact, str) or math.isfinite(fact) for fact in caution.facts.values())
    )
    return TrialLayout(len(recording.time_s), cautions, recording.clock if isinstance(recording, AnglePair) else None)


def _put_together(layout: Layout, tables: list[Floats]) -> Recording:
    if layout.kind == "pairs":
        return tuple(
            AnglePair(table[0], table[1], table[2], trial.cautions, trial.clock)
            for table, trial in zip(tables, layout.trials, strict=True)
        )
    table, cautions = tables[0], layout.trials[0].cautions
    if layout.kind == "angle" or layout.kind == "other" or layout.kind == "passages":
        signal = Signal(table[0], table[1], layout.kind, cautions, layout.least_timing_s, layout.clock)
        return replace(signal, scale_uncertainty=layout.scale_uncertainty, axis=layout.axis)
    shift = table[3:].T if layout.kind == "shifted-track" else None
    track = Track(
        table[0], table[1], table[2], layout.frame_size_px, layout.bob_radius_px, shift, layout.clock, cautions
    )
    return replace(track, marked_pivot_px=layout.marked_pivot_px, string_sightings=layout.string_sightings)
