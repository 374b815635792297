"""The manual's links lead somewhere, and its reference names the whole interface."""

import re

import pytest

import pendweb
from pendweb.cli.main import main
from tests.sentences import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_relative_link_and_anchor_resolves(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^#)"]*)#?([^)"]*)', prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


@pytest.mark.parametrize("command", ["measure", "double", "coupled", "series", "fit", "simulate", "build", "serve"])
def test_the_reference_names_each_option(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    option = re.compile(r"--[a-z][a-z-]*")
    assert set(option.findall(capsys.readouterr().out)) <= set(option.findall(REFERENCE))


def test_the_reference_names_each_export():
    assert set(pendweb.__all__) <= set(re.findall(r"`(\w+)[`(]", REFERENCE))
