import gzip
import json
import re

import pytest

from pendweb.cli.main import main
from pendweb.cli.site import vendor
from pendweb.cli.site.build import CONTENTS, build_site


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
    packs = json.loads((site / "packs.json").read_bytes())
    engine_bytes = sum(packs[name]["size"] for name in ("python", "numpy", "opencv", "pendweb"))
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
