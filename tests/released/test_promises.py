"""What the first release offered and stored. It wrote the files beside this: never write them anew."""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest
from pytest import approx

import pendweb
from pendweb.cli.main import main
from pendweb.cli.site.build import with_includes
from tests.lab.device import Device
from tests.lab.measure.rig import swing_table
from tests.pair_scenes import BEATING, angles_table, measured
from tests.sentences import ROOT

HERE = Path(__file__).parent
INTERFACE = json.loads((HERE / "interface.json").read_text(encoding="utf-8"))
# A readout of each run, and its true value.
RUNS = {
    "camera": ("g", 9.810),
    "unfinished": ("g", 9.810),
    "slowed": ("period", 1.42),
    "signal": ("period", 1.7),
    "double": ("horizon", 0.266),
    "coupled": ("beat", 6.767),
}
INPUTS = {
    "measure": swing_table()[1],
    "double": angles_table(measured(duration_s=3)),
    "coupled": angles_table(measured(BEATING, duration_s=16, rate_hz=20)),
    "series": b"length (m),period (s)\n0.25,1.003\n0.5,1.419\n1.0,2.006\n",
    "simulate": None,
}


def from_the_file():
    return Device().open_tab().notebook.pick("import", "mine.json", (HERE / "notebook.json").read_bytes()).tab


def from_the_browsers_store():
    device, stored = Device(), json.loads((HERE / "store.json").read_text(encoding="utf-8"))
    device.records, device.pieces = {record["id"]: record for record in stored["records"]}, stored["pieces"]
    return device.open_tab()


@pytest.mark.parametrize("opened", [from_the_file, from_the_browsers_store])
def test_a_notebook_of_version_1_opens_whole(opened):
    tab = opened()
    cards = tab.notebook["runs"].views
    assert (cards.keys(), tab.notebook["series-g"].value) == (RUNS.keys(), approx(9.802817995404586, rel=1e-12))
    written = cards["camera"]["run-name"], cards["camera"]["run-notes"], cards["signal"]["run-series"]
    assert [field.text for field in written] == ["Pêndulo <1>", "Steel ball\nTwo strings", "Sensors"]
    assert cards["camera"]["run-readouts"].views["g"]["run-readout"].value == 9.811419138087965
    for run_id, (readout, true) in RUNS.items():
        tab.notebook.press("run-open", run_id)
        assert (tab.measure["status"].state, tab.measure[readout].value) == ("done", approx(true, rel=3e-3)), run_id
        if run_id == "slowed":
            assert (tab.measure["slowed"].text, tab.measure["angle-plot"].selection) == ("4", approx((1, 9), abs=0.1))
        if run_id == "double":
            assert (tab.measure["has-rig"].checked, tab.measure["rig-upper-mass"].text) == (True, "120")


def test_a_store_of_version_1_keeps_its_deleted_run_and_takes_its_own_export_as_known():
    tab = from_the_browsers_store()
    tab.notebook.type("run-notes", "edited since", "camera").press("restore", "deleted").press("run-open", "deleted")
    assert tab.measure["period"].value == approx(1.8, rel=1e-4)
    before = dict(tab.store.entries)
    assert tab.notebook.pick("import", "mine.json", (HERE / "notebook.json").read_bytes()).tab.store.entries == before


def test_a_note_edited_in_a_file_of_version_1_is_not_lost():
    edited = (HERE / "notebook.json").read_bytes().replace(b"Two strings", b"One string")
    tab = from_the_file().notebook.pick("import", "mine.json", edited).tab
    assert tab.store.entries["camera"].notes == "Steel ball\nTwo strings\nSteel ball\nOne string"
    assert tab.notebook["runs"].views.keys() == RUNS.keys()


@pytest.mark.parametrize(("name", "members"), INTERFACE["python"].items())
def test_each_released_function_takes_its_arguments_and_each_class_has_its_fields(name, members):
    exported = getattr(pendweb, name)
    assert name in pendweb.__all__
    if inspect.isfunction(exported):
        by_place, by_name = (part.split(", ") for part in members.split(", *, "))
        assert list(inspect.signature(exported).parameters)[: len(by_place)] == by_place
        inspect.signature(exported).bind(*by_place, **dict.fromkeys(by_name))
    elif members:
        inspect.signature(exported).bind(*members.split())
        assert [field.name for field in dataclasses.fields(exported)][: len(members.split())] == members.split()
    assert all(hasattr(exported, attribute) for attribute in INTERFACE["attributes"].get(name, "").split())


@pytest.mark.parametrize(("command", "flags"), INTERFACE["flags"].items())
def test_each_released_command_has_its_flags(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(flags.split()) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))


@pytest.mark.parametrize("command", INPUTS)
def test_each_released_command_gives_its_keys_and_columns(command, tmp_path, capsys):
    (tmp_path / "in.csv").write_bytes(INPUTS[command] or b"")
    files = [str(tmp_path / "in.csv")] if INPUTS[command] else []
    assert main([command, *files, "--json", "--csv", str(tmp_path / "out.csv")]) == 0
    printed = json.loads(capsys.readouterr().out)
    for path in INTERFACE["json"][command].split():
        inner = printed
        for key in path.split("."):
            inner = (inner[0] if isinstance(inner, list) else inner)[key]
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").startswith(INTERFACE["csv"][command])


def test_the_page_has_its_routes_and_marks():
    html = with_includes(ROOT / "site" / "index.html")
    assert set(INTERFACE["routes"]) <= set(re.findall('data-route="(.+?)"', html))
    assert set(INTERFACE["marks"]) <= set(re.findall('data-testid="(.+?)"', html))
