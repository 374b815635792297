"""Runs on their way into the store and out of it, between tabs and between devices."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pendweb.analysis.setup import Setup
from pendweb.experiments.run import Run
from pendweb.formats.notebook import notebook_bytes, read_notebook
from pendweb.lab.events import Edited, Pressed
from pendweb.lab.notebook.panel import RunLost
from pendweb.lab.store import EntriesChanged
from pendweb.records import Caution, Signal
from tests.formats.notebook.examples import examples
from tests.lab.device import Device
from tests.lab.measure.rig import Rig, swing_table

NOTEBOOK = notebook_bytes(examples())


def save(tab, run_id="a", rows=50, cautions=(), **details):
    """As a live run does, without waiting for the device."""
    recording = Signal(np.arange(rows) / 30, np.arange(rows) / 1000, "angle", cautions)
    name = tab.store.entries[run_id].name if run_id in tab.store.entries else "Camera"
    tab.store.save(run_id, Run(recording=recording, name=name, setup=Setup(1.0), **details), 1.7e9)
    return tab.banner.send(EntriesChanged())


def exported(tab):
    return {
        entry.id: (entry, contents) for entry, contents in read_notebook("all.json", tab.notebook.saved("export").data)
    }


def transfer(source, target):
    return target.notebook.pick("import", "mine.json", source.notebook.saved("export").data)


def card(tab):
    (only,) = tab.notebook["runs"].views.values()
    return only


@pytest.fixture
def device():
    return Device()


@pytest.fixture
def tab(device):
    return save(device.open_tab()).settle().tab


@pytest.fixture
def two_devices():
    """Each has the same run, whose id comes third."""
    first, second = Rig().type("length", "99").open(swing_table()).tab, Device().open_tab()
    transfer(first, second)
    (run_id,) = first.store.entries
    second.notebook.press("run-open", run_id)
    return first, second, run_id


def test_a_run_comes_back_in_a_new_tab_with_its_name_notes_and_set_up(device, tab):
    tab.notebook.type("run-name", "Brass", "a").type("run-notes", "Two strings", "a")
    entry, contents = exported(device.open_tab())["a"]
    assert (entry.name, entry.notes, entry.run.setup.length_m) == ("Brass", "Two strings", 1)
    assert contents.recording.values.tolist() == (np.arange(50) / 1000).tolist()


def test_a_growing_run_writes_only_its_newest_samples(device, tab):
    save(tab, rows=50_000, finished=False).settle()
    before = device.pieces_written
    save(tab, rows=50_090, finished=False).settle()
    assert device.pieces_written == before + 1
    assert len(exported(device.open_tab())["a"][1].recording.time_s) == 50_090


def test_after_a_crash_the_run_goes_back_to_the_measure_panel():
    rig = Rig().open(swing_table())
    restarted = rig.tab.device.reload(rig.tab)
    restarted.notebook.send(RunLost(rig.commands("page.remember_run")[-1]["id"])).settle()
    assert (restarted.measure["period"], restarted.routes) == (rig["period"], [])


def test_deleting_can_be_undone_at_once_or_after_a_reload_and_for_good_only_after_a_question(device, tab):
    assert not tab.notebook.press("run-delete", "a")["runs"].views
    assert list(tab.notebook.press("undo")["runs"].views) == ["a"]
    assert "undo" not in tab.notebook.press("run-delete", "a").press("news-close")
    assert list(exported(device.open_tab().notebook.press("restore", "a").tab)) == ["a"]
    assert "empty-bin-question" in tab.notebook.press("run-delete", "a").press("empty-bin")
    tab.notebook.press("empty-bin-no").press("empty-bin-yes")
    assert list(device.records) == ["a"]
    tab.notebook.press("empty-bin").press("empty-bin-yes")
    assert (device.records, device.pieces) == ({}, {"a": []})


def test_two_tabs_that_write_at_once_both_keep_their_edits(device, tab):
    other = device.open_tab()
    tab.notebook.send(Edited("run-name", "Brass", row="a"), Edited("run-notes", "first", row="a"))
    other.notebook.type("run-notes", "second", "a")
    for each in (tab, other, device.open_tab()):
        assert (card(each)["run-name"].text, sorted(card(each)["run-notes"].text.split())) == (
            "Brass",
            ["first", "second"],
        )


def test_a_run_that_is_open_in_two_tabs_is_one_run():
    rig = Rig().open(swing_table())
    other = Rig(rig.tab.device.open_tab())
    other.notebook.press("run-open", rig.entries()[0].id)
    assert (other.type("length", "99")["g"], rig["length"].text) == (rig["g"], "99")
    rig.send(Edited("length", "50"))
    (entry,) = other.type("length", "60").entries()
    assert {entry.run.setup.length_m, entry.rivals[0].run.setup.length_m} == {0.5, 0.6}
    assert rig["length"].text == other["length"].text


ACTIONS = ["step"] * 6 + [
    "grow",
    "grow",
    "run-name",
    "run-notes",
    "run-delete",
    "restore",
    "empty",
    "run-open",
    "full",
    "",
]


@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(ACTIONS)), max_size=40))
def test_however_two_tabs_interleave_they_end_up_agreeing_with_a_sound_store(actions):
    device = Device()
    tabs = save(device.open_tab()).settle().tab, device.open_tab()
    for count, (which, action) in enumerate(actions):
        tab = tabs[which]
        if action == "step":
            tab.step()
        elif action == "grow":
            save(tab, rows=1000 + 9 * count)
        elif action in ("full", ""):
            device.trouble = action
        elif action == "empty":
            tab.notebook.send(Pressed("empty-bin"), Pressed("empty-bin-yes"))
        else:
            tab.notebook.send(Edited(action, str(count), row="a"), Pressed(action, row="a"))
    device.trouble = ""
    device.settle()
    for number, tab in enumerate(tabs):
        save(tab, f"last of tab {number}").settle()
    exports = [json.loads(tab.notebook.saved("export").data)["entries"] for tab in (*tabs, device.open_tab())]
    first, second, fresh = ({entry["id"]: entry for entry in entries} for entries in exports)
    assert first == second == fresh
    assert fresh.keys() == device.open_tab().notebook["runs"].views.keys()


@pytest.mark.parametrize("trouble", ["full", "blocked"])
def test_a_store_in_trouble_is_reported_and_the_run_can_still_be_downloaded(device, trouble):
    device.trouble = trouble
    banner = save(device.open_tab()).settle()
    assert "Download" in banner["store-trouble"].text
    [(entry, contents)] = read_notebook("all.json", banner.saved("export").data)
    assert (entry.id, len(contents.recording.time_s)) == ("a", 50)


def test_what_a_full_store_turned_down_is_saved_once_there_is_room(device, tab):
    device.trouble = "full"
    save(tab, "b").settle()
    tab.notebook.press("run-delete", "a").send(Pressed("empty-bin"), Pressed("empty-bin-yes")).tab.step()
    device.trouble = ""
    device.settle()
    assert (list(device.records), "store-banner" in tab.banner) == (["b"], False)


def test_an_import_is_exported_as_it_came_and_a_second_one_undoes_no_edit(device):
    notebook = device.open_tab().notebook.pick("import", "mine.json", NOTEBOOK)
    assert notebook.saved("export").data == NOTEBOOK
    notebook.type("run-notes", "edited here", "filmed").pick("import", "mine.json", NOTEBOOK)
    assert sorted(notebook.column("runs", "run-notes")) == ["", "", "edited here"]


def test_edits_to_different_things_on_two_devices_meet_in_one_run(two_devices):
    first, second, run_id = two_devices
    first.notebook.type("run-notes", "Two strings", run_id)
    second.measure.type("length", "99.4")
    assert "Updated: 1" in transfer(first, second)["notebook-status"].text
    transfer(second, first)
    for tab in (first, second):
        (entry,) = tab.store.entries.values()
        assert (entry.notes, entry.run.setup.length_m, entry.rivals) == ("Two strings", pytest.approx(0.994), ())
        assert tab.measure["g"].value == entry.findings.summary.g_m_s2.value
    assert "Already here: 1" in transfer(first, second)["notebook-status"].text


def test_a_real_conflict_keeps_both_edits_marked_in_one_run_until_the_user_chooses(two_devices):
    first, second, run_id = two_devices
    for tab, length, note in ((first, "99.4", "first"), (second, "80", "second")):
        tab.measure.type("length", length)
        tab.notebook.type("run-notes", note, run_id)
    for _ in range(2):
        transfer(first, second)
        assert (card(second)["run-notes"].text, len(second.store.entries[run_id].rivals)) == ("second\nfirst", 1)
    assert ("80 cm" in card(second)["run-facts"].text, "99.4 cm" in card(second)["run-rival"].texts[0]) == (True, True)
    assert second.notebook.press("rival-take", run_id).tab.measure["length"].text == "99.4"
    assert second.notebook.press("undo").tab.measure["length"].text == "80"
    second.notebook.press("rival-drop", run_id)
    transfer(second, first)
    assert ("run-conflict" in card(first), first.measure["length"].text) == (False, "80")


def test_a_backup_brings_a_deleted_run_back_once(two_devices):
    first, second, run_id = two_devices
    second.notebook.press("run-delete", run_id)
    assert (list(transfer(first, second)["runs"].views), second.notebook["deleted"].views) == ([run_id], {})


def test_one_file_measured_on_two_devices_is_one_run():
    first, second = Rig().open(swing_table()).tab, Rig().open(swing_table()).tab
    assert len(transfer(first, second)["runs"].views) == 1


def test_two_recordings_of_one_run_are_both_kept_and_count_once(two_devices):
    first, second, _ = two_devices
    first.measure.type("table-unit", "min", "1")
    second.measure.type("table-unit", "rad", "2")
    for _ in range(2):
        assert sorted(entry.left_out for entry in transfer(first, second).tab.store.entries.values()) == [False, True]


@pytest.mark.parametrize(
    "data",
    [b"", NOTEBOOK[:-99], NOTEBOOK.replace(b'"version": 2', b'"version": 3'), NOTEBOOK.replace(b"coupled", b"triple")],
    ids=["empty", "cut off", "newer", "unknown kind"],
)
def test_a_refused_file_changes_nothing_stored(device, tab, data):
    before = dict(device.records)
    status = tab.notebook.pick("import", "theirs.json", data)["notebook-status"]
    assert (status.state, "theirs.json" in status.text, device.records) == ("failed", True, before)


def test_an_entry_of_a_newer_release_is_left_alone(device, tab):
    device.records["a"]["entry"] = newer = device.records["a"]["entry"].replace('"version": 2', '"version": 3')
    older = device.reload(tab).notebook.press("empty-bin").press("empty-bin-yes")
    assert ("notebook-unreadable" in older, device.records["a"]["entry"]) == (True, newer)


def test_a_warning_that_this_release_has_no_words_for_is_dropped(device, tab):
    save(tab, cautions=(Caution("from-the-future"), Caution("table-cut-short"))).settle()
    tab = device.reload(tab).notebook.press("run-open", "a").tab
    assert tab.store.run("a").recording.cautions == (Caution("table-cut-short"),)


def test_names_of_series_that_read_the_same_are_the_same():
    rig = Rig().open(*(swing_table(period_s) for period_s in (1, 1.2, 1.4, 1.6)))
    for entry, name in zip(rig.entries(), ("Lab 2", " Lab  2 ", "My series", ""), strict=True):
        rig.notebook.type("run-series", name, entry.id)
    assert [entry.series for entry in rig.entries()] == ["Lab 2", "Lab 2", "", ""]


def places(plain, path=()):
    items = plain.items() if isinstance(plain, dict) else enumerate(plain) if isinstance(plain, list) else ()
    return [found for key, item in items for found in [(*path, key), *places(item, (*path, key))]]


@settings(max_examples=150)
@given(
    st.sampled_from(places(json.loads(NOTEBOOK))),
    st.sampled_from([None, True, 0, -1, 2, 1e-300, 1e299, 10**400, "", "{x}", [], [0], {}]),
)
def test_a_notebook_with_any_one_value_changed_is_refused_whole_or_works(path, value):
    plain = inner = json.loads(NOTEBOOK)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    device = Device()
    notebook = device.open_tab().notebook.pick("import", "mine.json", json.dumps(plain).encode())
    assert len(device.records) == (0 if notebook["notebook-status"].state == "failed" else len(plain["entries"]))
    assert notebook.saved("series-report").data.startswith(b"<!doctype html>")
