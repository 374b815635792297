"""The HTML and the panels agree on every name. A panel joins these tests by standing in the worker's table."""

import ast
import importlib
import typing
from collections import defaultdict
from functools import cache
from html.parser import HTMLParser

import pytest

from pendweb.cli.site.build import with_includes
from pendweb.experiments.kinds import KINDS as EXPERIMENTS
from pendweb.lab.events import ControlEvent, Edited, FilePicked, Opened, Pressed, SpanChosen, Toggled, Touched
from pendweb.lab.store import Store
from pendweb.lab.view import Part, Rows
from tests.sentences import ROOT, VOID_ELEMENTS, literals

# What the page's controls.py and painter.py send, by an input's type or else by the tag.
KINDS = {"button": Pressed, "checkbox": Toggled, "details": Toggled, "file": FilePicked}
KINDS |= {"input": Edited, "select": Edited, "textarea": Edited, "canvas": Touched, "figure": SpanChosen}
PARTS = {part.__name__ for part in typing.get_args(Part)}


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.controls, self.views, self._panels = defaultdict(set), defaultdict(set), [None]
        self.feed(with_includes(ROOT / "site" / "index.html"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        panel = attributes.get("data-panel", self._panels[-1])
        if "data-panel" in attributes:
            self.views[panel] = set()
        if panel and (name := attributes.get("name") or attributes.get("data-unfold")):
            self.controls[panel].add((KINDS.get(attributes.get("type")) or KINDS[tag], name))
        if "data-view" in attributes:
            self.views[panel].add(attributes["data-view"])
        if tag not in VOID_ELEMENTS:
            self._panels.append(panel)

    def handle_endtag(self, tag):
        if tag not in VOID_ELEMENTS:
            self._panels.pop()


@cache
def nodes_of(module):
    path = ROOT.joinpath(*module.split("."))
    files = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.exists()]
    return [node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))]


def worker_constant(name):
    """Read from its source, since the worker can be imported only in a browser."""
    assignments = (node for node in nodes_of("pendweb.web.worker") if isinstance(node, ast.Assign))
    return next(ast.literal_eval(node.value) for node in assignments if ast.unparse(node.targets[0]) == name)


PAGE, PANELS = Page(), worker_constant("PANELS")


def new_panel(name):
    module, maker = PANELS[name]
    panel = getattr(importlib.import_module(module), maker)(*[Store()] * (name in worker_constant("SHARING_THE_STORE")))
    for kind in reversed(EXPERIMENTS) if name == "measure" else ():  # each brings fields of its own
        panel.handle(Edited("kind", kind))
    return panel


@cache
def modules_of(panel):
    """Its own, and all that it imports from among the panels and the experiments."""
    found, waiting = set(), [PANELS[panel][0]]
    while waiting:
        if (module := waiting.pop()) not in found and module.startswith(("pendweb.lab", "pendweb.experiments")):
            found.add(module)
            for node in nodes_of(module):
                if isinstance(node, ast.ImportFrom):
                    waiting += [node.module, *(f"{node.module}.{name.name}" for name in node.names)]
    return found


def names_in(view):
    rows = (row for part in view.values() if isinstance(part, Rows) for row in part.views.values())
    return set(view).union(*map(names_in, rows))


def names_shown_at_first(name):
    panel = new_panel(name)
    panel.handle(Opened())
    return names_in(panel.view())


def names_given_a_part(module):
    """Written out as in {"name": Text(…)} or parts["name"] = Text(…), however rare the state that shows them."""
    for node in nodes_of(module):
        pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
            pairs = [(node.targets[0].slice, node.value)]
        for key, value in pairs:
            value = value.body if isinstance(value, ast.IfExp) else value
            if isinstance(value, ast.Call) and ast.unparse(value.func) in PARTS:
                yield from literals(key)


def test_the_page_and_the_worker_have_the_same_panels():
    assert PAGE.views.keys() == PANELS.keys()


@pytest.mark.parametrize("name", PANELS)
def test_each_control_has_a_handler_of_its_kind_and_each_handler_a_control(name):
    handled = {route for route in new_panel(name).handlers.routes if issubclass(route[0], ControlEvent)}
    assert handled == PAGE.controls[name]


@pytest.mark.parametrize("name", PANELS)
def test_each_part_that_a_panel_shows_has_an_element(name):
    assert names_shown_at_first(name) - PAGE.views[name] == set()
    for module in modules_of(name):
        sharers = [panel for panel in PANELS if module in modules_of(panel)]
        assert set(names_given_a_part(module)).difference(*(PAGE.views[panel] for panel in sharers)) == set(), module


@pytest.mark.parametrize("name", PANELS)
def test_each_element_that_waits_for_a_part_is_named_by_its_panel(name):
    written = {node.value for module in modules_of(name) for node in nodes_of(module) if isinstance(node, ast.Constant)}
    fields = {control for kind, control in new_panel(name).handlers.routes if kind in (Edited, Toggled)}
    assert PAGE.views[name] - written - fields - names_shown_at_first(name) == set()
