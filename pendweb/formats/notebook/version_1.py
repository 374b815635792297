"""The migration of an entry from version 1."""

import zlib
from dataclasses import replace
from typing import Any

from pendweb.analysis.plausibility import cautions_about
from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Readout
from pendweb.formats.notebook.entries import PARTS, Entry, Findings, Summary
from pendweb.formats.notebook.plain import from_plain


def entry_from_version_1(plain: Any) -> Entry:
    """The summary moves out of the run, and a double pendulum's `pair_setup` becomes its model."""
    entry = from_plain(Entry, _with_model(plain))
    if entry.run and plain["run"].get("summary") is not None:
        entry = replace(entry, findings=_findings(from_plain(Summary, plain["run"]["summary"]), entry.run.setup))
    # No edits were counted. With each value as its own writer, equal copies agree and unequal ones conflict.
    edited = (part for part in PARTS if any(entry.part(part).values()))
    return replace(
        entry, edits={part: {f"v1-{zlib.crc32(ascii(entry.part(part)).encode()):08x}": 1} for part in edited}
    )


def _with_model(plain: Any) -> Any:
    run = plain.get("run") if isinstance(plain, dict) else None
    if not (isinstance(run, dict) and isinstance(links := run.get("pair_setup"), dict) and links):
        return plain
    model = {"links" if key == "shape" else key: value for key, value in links.items()}
    return {**plain, "run": {**run, "model": {**model, "compare": "on"}}}


def _findings(summary: Summary, setup: Setup) -> Findings:
    """The stored count holds only the warnings about the swing, so g is judged anew."""
    g_m_s2 = summary.g_m_s2
    # A stored file may hold any number, and `cautions_about` divides by it.
    is_g_in_doubt = g_m_s2 is not None and (
        summary.small_angle_period_s is None or g_m_s2.value < 1 or bool(cautions_about(g_m_s2, setup))
    )
    headline = Readout("period", "Period", "s").of(summary.period_s), Readout("g", "Gravity, g", "m/s²").of(g_m_s2)
    return Findings.of(headline, summary.warning_count > 0 or is_g_in_doubt, summary)
