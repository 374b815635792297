import gzip
import json
import os
import re
import shutil
import sys

import pytest

from pendweb.cli.main import main
from pendweb.cli.site import packs, vendor
from pendweb.cli.site.build import CONTENTS, build_site
from pendweb.words import PendwebError


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built over an earlier build, to which its owner had added a file."""
    folder = tmp_path_factory.mktemp("dist")
    (folder / "old.js").touch()
    (folder / CONTENTS).write_text(json.dumps([{"path": "old.js"}]))
    (folder / "CNAME").write_text("pendulum.example")
    build_site(folder)
    return folder


def test_a_new_build_replaces_the_last_and_keeps_the_owners_files(site):
    assert not (site / "old.js").exists()
    assert (site / "CNAME").read_text() == "pendulum.example"


def test_every_file_has_the_hash_that_the_offline_copy_checks(site):
    contents = json.loads((site / CONTENTS).read_bytes())
    assert len(contents) > 20
    assert all(vendor.sha256((site / entry["path"]).read_bytes()) == entry["sha256"] for entry in contents)


def test_the_downloads_stay_within_their_budgets(site):
    index = json.loads((site / "packs.json").read_bytes())
    engine_bytes = sum(index[name]["size"] for name in ("python", "numpy", "opencv", "pendweb"))
    later = re.compile(r"packs/|languages/|licences|video-file|icon-\d")
    paths = [entry["path"] for entry in json.loads((site / CONTENTS).read_bytes()) if not later.search(entry["path"])]
    page_bytes = sum(len(gzip.compress((site / path).read_bytes(), 6)) for path in paths)
    assert page_bytes < 0.6e6
    assert page_bytes + engine_bytes < 13.5e6


def test_the_licences_of_what_is_bundled_come_with_it(site):
    text = (site / "licences.txt").read_text(encoding="utf-8").lower()
    bundled = ("pendweb", "pyodide", "pyscript", "micropython", "numpy", "opencv", "uplot", "mediabunny")
    assert [name for name in bundled if name not in text] == []


def test_a_folder_with_other_files_is_refused_and_left_alone(tmp_path, capsys):
    (tmp_path / "thesis.tex").write_text("years of work")
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_missing_npm_gets_a_plain_message(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PENDWEB_CACHE", str(tmp_path / "cache"))
    assert main(["build", "--out", str(tmp_path / "dist")]) == 1
    assert "needs npm, which comes with Node.js" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Node.js is a shell script")
def test_an_old_node_is_named(tmp_path, monkeypatch):
    (node := tmp_path / "node").write_text("#!/bin/sh\necho v16.20.2\n")
    node.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(vendor, "node_modules", lambda: tmp_path)
    with pytest.raises(PendwebError, match=r"18 or newer, not v16\.20\.2"):
        vendor.run_node_tool("bundle the scripts", "bundle.mjs")


def test_python_is_compiled_again_only_when_it_has_changed(tmp_path, monkeypatch):
    compiled_sources = []

    def compile_by_copying(_purpose, _script, sources, bytecode):
        compiled_sources.append(packs.unzipped(shutil.copy(sources, bytecode)))

    monkeypatch.setenv("PENDWEB_CACHE", str(tmp_path))
    monkeypatch.setattr(vendor, "run_node_tool", compile_by_copying)
    first, edited, renamed = {"a.py": b"x = 1"}, {"a.py": b"x = 2"}, {"b.py": b"x = 1"}
    builds = [first, first, edited, renamed, first]
    assert [packs.compiled(files) for files in builds] == builds
    assert compiled_sources == [first, edited, renamed]


def test_the_cache_forgets_only_the_oldest_of_a_kind(tmp_path, monkeypatch):
    def aged(name, number):
        return vendor.cached(name, bytes([number]), lambda folder: os.utime(folder, (number, number)))

    monkeypatch.setenv("PENDWEB_CACHE", str(tmp_path))
    other_kind = aged("npm", 0)
    folders = [aged("bytecode", number) for number in range(vendor.MOST_CACHED_OF_A_KIND + 2)]
    assert set(tmp_path.iterdir()) == {other_kind, *folders[2:]}
