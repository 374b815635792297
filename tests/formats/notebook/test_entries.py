"""The notebook's file."""

import base64
import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_equal

from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing
from pendweb.formats.notebook import Contents, Entry, RunDetails, entry_text, notebook_bytes, read_entry, read_notebook
from pendweb.records import AnglePair, Refusal, Signal, StringSighting, Track
from pendweb.words import explain
from tests.formats.notebook.examples import TIME_S, examples, run_entry

VERSION_1 = Path(__file__).with_name("version-1.json").read_bytes()


def parts(recording):
    if isinstance(recording, Contents):
        return [recording.table_data, parts(recording.recording)]
    if recording is None or isinstance(recording, tuple):
        return recording and [parts(pair) for pair in recording]
    return [type(recording), *(getattr(recording, field.name) for field in fields(recording))]


@st.composite
def recordings(draw):
    rows = draw(st.sampled_from([0, 1, 5, 1024, 1025, 2500]))
    time_s = np.arange(rows) / 30
    first, second = (draw(arrays(np.float64, rows)) for _ in range(2))
    kinds = [
        Track(time_s, first, second),
        Track(time_s, first, second, (4, 3), 1.5, np.column_stack([second, first]), "media"),
        Track(time_s, first, second, marked_pivot_px=(2.5, -7.0), string_sightings=(StringSighting(1, 2, 1.5, 0.01),)),
        Signal(time_s, first, "other"),
        (AnglePair(time_s, first, second), AnglePair(time_s[:3], second[:3], first[:3], clock="media")),
    ]
    return draw(st.sampled_from(kinds))


WRITTEN = st.fixed_dictionaries({"name": st.text(), "notes": st.text(), "series": st.text(), "left_out": st.booleans()})
DETAILS = st.builds(RunDetails, setup=st.builds(Setup, st.none() | st.floats(0.01, 70)), finished=st.booleans())
TIMINGS = st.builds(Timing, st.tuples(st.floats(0.1, 999)), st.floats(0.5, 100), length_m=st.floats(0.01, 70))
RUNS = st.builds(lambda *given: run_entry("run", *given[:3], **given[3]), recordings(), DETAILS, st.binary(), WRITTEN)
ROWS = st.builds(lambda timing, written: (Entry("row", 0, timing=timing, **written), None), TIMINGS, WRITTEN)


@given(st.lists(RUNS | ROWS, max_size=3))
def test_a_notebook_comes_back_bit_for_bit(entries):
    read = read_notebook("mine.json", notebook_bytes(entries))
    assert [entry for entry, _ in read] == [entry for entry, _ in entries]
    assert [read_entry(entry_text(entry)) for entry, _ in entries] == [entry for entry, _ in entries]
    assert_equal([parts(samples) for _, samples in read], [parts(samples) for _, samples in entries])


def test_a_file_of_version_1_opens_for_ever():
    """Never write the file anew to make this pass: students keep theirs."""
    read = read_notebook("version-1.json", VERSION_1)
    for (entry, samples), (expected, expected_samples) in zip(read, examples(), strict=True):
        assert (entry.id, entry.name, entry.notes) == (expected.id, expected.name, expected.notes)
        assert (entry.series, entry.left_out) == (expected.series, expected.left_out)
        assert (entry.run, entry.timing) == (expected.run, expected.timing)
        assert type(samples and samples.recording) is type(expected_samples and expected_samples.recording)
    assert read[0][0].findings.summary == examples()[0][0].findings.summary
    assert_allclose(read[0][1].recording.x_px, examples()[0][1].recording.x_px)
    assert read[1][1].recording.cautions == examples()[1][1].recording.cautions


def test_the_samples_can_be_read_as_the_manual_says():
    run = json.loads(VERSION_1)["entries"][0]
    rows = np.frombuffer(b"".join(map(base64.b64decode, run["pieces"])), "<f8").reshape(80, -1)
    assert rows[:, 0].tolist() == TIME_S.tolist()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_survives_an_editor(encoding):
    edited = json.dumps(json.loads(VERSION_1), indent=4, ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")
    assert read_notebook("mine.json", edited.encode(encoding))[0][0].name == "Pêndulo"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "file-empty"),
        (VERSION_1[:-300], "file-damaged"),
        (VERSION_1.replace(b'"AAAA', b'"BAAA', 1), "file-damaged"),
        (VERSION_1.replace(b'"value": 2.0', b'"value": -2.0', 1), "file-damaged"),
        (VERSION_1.replace(b'"version": 1', b'"version": 3'), "notebook-newer"),
        (b'{"cells": []}', "notebook-foreign"),
        (b"[" * 100_000, "notebook-foreign"),
        (bytes(range(256)), "notebook-foreign"),
    ],
    ids=["empty", "cut off", "changed sample", "negative period", "newer", "other JSON", "nested", "binary"],
)
def test_a_bad_notebook_is_refused_by_name_and_cause(data, code):
    with pytest.raises(Refusal, match=code) as refused:
        read_notebook("mine.json", data)
    assert "mine.json" in explain(refused.value)
