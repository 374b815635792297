"""Runs on their way into the store and out of it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.lab.notebook.device import Device

from pendweb.analysis.setup import Setup
from pendweb.formats.notebook import Run, RunDetails, Summary, notebook_bytes, read_notebook
from pendweb.records import Caution, Signal
from tests.formats.notebook.examples import PERIOD_S, examples

NOTEBOOK = notebook_bytes(examples())


def run(rows=50, length_m=1.0, run_id="a", **details):
    recording = Signal(np.arange(rows) / 30, np.arange(rows) / 1000, "angle")
    return Run(run_id, "Camera", 1.7e9, recording, RunDetails(setup=Setup(length_m), **details))


@pytest.fixture
def device():
    return Device()


@pytest.fixture
def tab(device):
    return device.open_tab().do("save-run", payload=run())


def test_a_run_comes_back_in_a_new_tab_with_its_name_notes_and_set_up(device, tab):
    tab.do("run-name", "Brass", key="a").do("run-notes", "Two strings", key="a")
    opened = device.open_tab().opened("a")
    assert (opened.name, opened.notes, opened.details.setup.length_m) == ("Brass", "Two strings", 1)
    assert opened.recording.values.tolist() == run().recording.values.tolist()


def test_analysing_a_run_again_keeps_what_was_written_beside_it(device, tab):
    tab.do("run-name", "Brass", key="a").do("run-notes", "Two strings", key="a").opened("a")
    opened = tab.do("save-run", payload=run(length_m=0.5)).opened("a")
    assert (opened.name, opened.notes, opened.details.setup.length_m) == ("Brass", "Two strings", 0.5)


def test_a_growing_run_writes_only_its_newest_samples(device, tab):
    tab.do("save-run", payload=run(rows=50_000, finished=False))
    before = device.pieces_written
    tab.do("save-run", payload=run(rows=50_090, finished=False))
    assert device.pieces_written == before + 1
    assert len(device.open_tab().opened("a").recording.time_s) == 50_090


def test_after_a_crash_the_run_goes_back_to_the_measure_panel(device, tab):
    restarted = type(tab)(device)
    device.tabs[:] = [restarted]
    assert restarted.do("recover", key="a").sent[-1].payload.id == "a"


def test_the_sample_does_not_move_the_series(tab):
    sample = replace(run(run_id="sample", summary=Summary(PERIOD_S)), is_synthetic=True)
    assert "series-g" not in tab.do("save-run", payload=sample)
    assert "series-g" in tab.do("row-used", "on", key="sample")


def test_deleting_can_be_undone_at_once_or_after_a_reload(device, tab):
    assert not tab.do("run-delete", key="a")["runs"].views
    assert list(tab.do("undo")["runs"].views) == ["a"]
    assert "undo" not in tab.do("run-delete", key="a").do("news-close")
    assert len(device.open_tab().do("restore", key="a").opened("a").recording.time_s) == 50
    tab.do("run-delete", key="a").do("empty-bin")
    assert (device.records, device.pieces) == ({}, {"a": []})


def test_two_tabs_that_write_at_once_both_keep_their_edits(device, tab):
    other = device.open_tab()
    tab.send("run-name", "Brass", key="a").send("run-notes", "first", key="a")
    other.do("run-notes", "second", key="a")
    for each in (tab, other, device.open_tab()):
        assert each.column("runs", "run-name") == ["Brass"]
        assert sorted(each.column("runs", "run-notes")[0].split()) == ["first", "second"]


@pytest.mark.parametrize("at_once", [False, True])
def test_a_run_that_two_tabs_analyse_differently_is_kept_both_ways(device, tab, at_once):
    other = device.open_tab()
    other.opened("a")
    (tab.send if at_once else tab.do)("save-run", payload=run(length_m=0.5))
    other.do("save-run", payload=run(length_m=0.6)).do("save-run", payload=run(length_m=0.7))
    kept = read_notebook("all.json", device.open_tab().saved("export"))
    assert sorted(entry.run.setup.length_m for entry, _ in kept) == [0.5, 0.7]


ACTIONS = ["step"] * 6 + ["grow", "grow", "rename", "note", "delete", "restore", "empty", "open", "full", "room"]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(ACTIONS)), max_size=40))
def test_however_two_tabs_interleave_they_end_up_agreeing_with_a_sound_store(actions):
    device = Device()
    tabs = device.open_tab().do("save-run", payload=run()), device.open_tab()
    events = {"rename": "run-name", "note": "run-notes", "delete": "run-delete", "empty": "empty-bin"}
    for count, (which, action) in enumerate(actions):
        if action == "step":
            tabs[which].step()
        elif action == "grow":
            tabs[which].send("save-run", payload=run(rows=1000 + 9 * count))
        elif action in ("full", "room"):
            device.trouble = "full" if action == "full" else ""
        else:
            tabs[which].send((events | {"open": "run-open"}).get(action, action), str(count), key="a")
    device.trouble = ""
    device.settle()
    for tab in tabs:
        tab.do("save-run", payload=run(run_id=f"last of {id(tab)}"))
    exports = [json.loads(tab.saved("export"))["entries"] for tab in (*tabs, device.open_tab())]
    first, second, fresh = ({entry["id"]: entry for entry in entries} for entries in exports)
    assert first == second == fresh
    assert fresh.keys() == device.open_tab()["runs"].views.keys()


@pytest.mark.parametrize("trouble", ["full", "blocked"])
def test_a_store_in_trouble_is_reported_and_the_run_can_still_be_downloaded(device, trouble):
    device.trouble = trouble
    tab = device.open_tab().do("save-run", payload=run())
    assert "Download" in tab["notebook-trouble-text"].text
    assert tab.sent[-1].name == "store-trouble"
    [(entry, samples)] = read_notebook("all.json", tab.saved("export"))
    assert (entry.id, len(samples.time_s)) == ("a", 50)


def test_what_a_full_store_turned_down_is_saved_once_there_is_room(device, tab):
    device.trouble = "full"
    tab.do("save-run", payload=run(run_id="b")).do("run-delete", key="a").send("empty-bin").step()
    device.trouble = ""
    device.settle()
    assert list(device.records) == ["b"]
    assert "notebook-trouble" not in tab


def test_an_import_adds_what_is_new_and_overwrites_nothing(device):
    tab = device.open_tab().do("import", "mine.json", data=NOTEBOOK)
    assert tab.saved("export") == NOTEBOOK
    tab.do("run-notes", "edited here", key="filmed")
    for _ in range(2):
        tab.do("import", "mine.json", data=NOTEBOOK)
        assert sorted(tab.column("runs", "run-notes")) == ["", "", "Steel ball\nTwo strings", "edited here"]


@pytest.mark.parametrize("data", [b"", NOTEBOOK[:-99], NOTEBOOK.replace(b'"version": 1', b'"version": 2')], ids=len)
def test_a_refused_file_changes_nothing_stored(device, tab, data):
    before = dict(device.records)
    status = tab.do("import", "theirs.json", data=data)["notebook-status"]
    assert (status.state, "theirs.json" in status.text, device.records) == ("failed", True, before)


def test_an_entry_of_a_newer_release_is_left_alone(device, tab):
    device.records["a"]["entry"] = newer = device.records["a"]["entry"].replace('"version": 1', '"version": 2')
    device.tabs.clear()
    older = device.open_tab().do("empty-bin")
    assert ("notebook-unreadable" in older, device.records["a"]["entry"]) == (True, newer)


def test_a_warning_that_this_release_has_no_words_for_is_dropped(tab):
    unknown = replace(run().recording, cautions=(Caution("from-the-future"), Caution("table-cut-short")))
    opened = tab.do("save-run", payload=replace(run(), recording=unknown)).opened("a")
    assert opened.recording.cautions == (Caution("table-cut-short"),)


def places(plain, path=()):
    items = plain.items() if isinstance(plain, dict) else enumerate(plain) if isinstance(plain, list) else ()
    return [found for key, item in items for found in [(*path, key), *places(item, (*path, key))]]


@settings(max_examples=300)
@given(
    st.sampled_from(places(json.loads(NOTEBOOK))),
    st.sampled_from([None, True, 0, -1, 2, 1e-300, 1e299, 10**400, "", "x", [], [0], {}]),
)
def test_a_notebook_with_any_one_value_changed_is_refused_whole_or_works(path, value):
    plain = inner = json.loads(NOTEBOOK)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    device = Device()
    tab = device.open_tab().do("import", "mine.json", data=json.dumps(plain).encode())
    assert len(device.records) == (0 if tab["notebook-status"].state == "failed" else len(plain["entries"]))
    for variable in ("length", "amplitude", "mass"):
        assert tab.do("series-against", variable).saved("series-report").startswith(b"<!doctype html>")
