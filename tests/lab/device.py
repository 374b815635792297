"""Tabs of the real laboratory on one device, whose store and files answer as site/js/store.js and film.js do."""

import json
from collections import deque
from dataclasses import replace

from pendweb.lab.classroom.panel import ClassPanel
from pendweb.lab.events import Command, Download, Edited, FilePicked, Navigate, Opened, Pressed, Tick, Toggled
from pendweb.lab.laboratory import Laboratory
from pendweb.lab.measure.files import FileOffered, FileRead
from pendweb.lab.measure.panel import MeasurePanel
from pendweb.lab.notebook.panel import NotebookPanel
from pendweb.lab.store import Store, StoreConflict, StoreFailed, StoreRead, StoreWritten
from pendweb.lab.view import Rows


class Device:
    def __init__(self):
        self.records, self.pieces, self.tabs, self.trouble = {}, {}, [], ""
        self.pieces_written = 0
        self.now_s = 1.8e9

    def open_tab(self):
        self.tabs.append(tab := Tab(self))
        tab.measure.send(Opened())
        tab.notebook.send(Opened()).settle()
        return tab

    def reload(self, tab):
        """What the tab had not yet written is lost."""
        self.tabs.remove(tab)
        return self.open_tab()

    def settle(self):
        while any(tab.step() for tab in self.tabs):
            pass

    def answer(self, tab, command):
        given = command.arguments
        key = given.get("id", given.get("purpose", ""))
        if self.trouble == "blocked" or (self.trouble == "full" and given.get("entry")):
            return StoreFailed(key, self.trouble)
        if command.name == "store.watch":
            return StoreRead(json.dumps(list(self.records.values())))
        if command.name == "store.get":
            records = [{"id": id, **self.records.get(id, {}), "pieces": self.pieces.get(id, [])} for id in given["ids"]]
            return StoreRead(json.dumps(records), key)
        stored = self.records.get(key, {})
        if stored.get("revision", 0) != given["base"]:
            return StoreConflict(json.dumps([{"id": key, **stored}]), key)
        self._write(key, given)
        for other in self.tabs:
            if other is not tab:
                other.pending.append(Command("store.get", {"ids": [key], "withPieces": False, "purpose": ""}))
        return StoreWritten(key)

    def _write(self, key, given):
        self.records[key] = {"id": key, "revision": given["base"] + 1, "entry": given["entry"]}
        if not given["entry"]:
            del self.records[key]
        pieces = dict(enumerate(self.pieces.get(key, []))) | dict(given["changedPieces"])
        self.pieces[key] = [pieces[index] for index in range(given["pieceCount"])]
        self.pieces_written += len(given["changedPieces"])


class Tab:
    def __init__(self, device):
        self.device, self.store = device, Store()
        panels = {"store": self.store, "measure": MeasurePanel(self.store), "notebook": NotebookPanel(self.store)}
        panels["class"], self.classroom = ClassPanel(self.store), Screen(self, "class")
        self.laboratory = Laboratory(panels.get)
        self.measure, self.notebook, self.banner = (Screen(self, name) for name in ("measure", "notebook", "store"))
        self.pending, self.effects, self.ticking = deque(), [], ()
        self.shown = {name: {} for name in panels}
        self.files = []  # each is its name and its bytes

    def dispatch(self, panel, event):
        reply = self.laboratory.dispatch(panel, replace(event, now_s=self.device.now_s))
        self.ticking = reply.ticking
        for name, changes in reply.changes.items():
            self.shown[name] = {key: part for key, part in (self.shown[name] | changes).items() if part is not None}
        for _, effect in reply.effects:
            self.effects.append(effect)
            if isinstance(effect, Command) and (effect.name.startswith("store.") or effect.name == "film.read"):
                self.pending.append(effect)

    def step(self):
        """Let a device carry out one command, or deliver one answer, or else let one tick pass."""
        waiting = self.pending.popleft() if self.pending else None
        if isinstance(waiting, Command) and waiting.name == "film.read":
            self.dispatch("measure", FileRead(*self.files[waiting.arguments["index"]]))
        elif isinstance(waiting, Command):
            self.pending.append(self.device.answer(self, waiting))
        elif waiting:
            self.dispatch("store", waiting)
        elif self.ticking:
            self.device.now_s += 0.1
            self.dispatch(self.ticking[0], Tick())
        else:
            return False
        return True

    def commands(self, name):
        return [effect.arguments for effect in self.effects if isinstance(effect, Command) and effect.name == name]

    @property
    def routes(self):
        return [effect.route for effect in self.effects if isinstance(effect, Navigate)]


class Screen:
    """One panel as the page shows it. `send` does not wait for the devices and fits, and what the user does, does."""

    def __init__(self, tab, panel):
        self.tab, self._panel = tab, panel

    def send(self, *events):
        for event in events:
            self.tab.dispatch(self._panel, event)
        return self

    def settle(self):
        self.tab.device.settle()
        return self

    def press(self, control, row=""):
        self.tab.device.now_s += 1
        return self.send(Pressed(control, row=row)).settle()

    def type(self, control, text, row=""):
        return self.send(Edited(control, text, row=row)).settle()

    def tick(self, control, is_on=True, row=""):
        return self.send(Toggled(control, is_on, row=row)).settle()

    def pick(self, control, name, data):
        return self.send(FilePicked(control, name, data)).settle()

    def offer(self, *files):
        """To the Measure panel. A table is then read by itself, and a video waits for its events."""
        self.tab.files = files
        self.tab.pending = deque(it for it in self.tab.pending if getattr(it, "name", "") != "film.read")
        offers = (FileOffered(at, len(files), name, len(data)) for at, (name, data) in enumerate(files))
        return self.send(*offers)

    def open(self, *files):
        return self.offer(*files).settle()

    def saved(self, button, row=""):
        """The file that a button downloads."""
        before = len(self.tab.effects)
        (download,) = (it for it in self.press(button, row).tab.effects[before:] if isinstance(it, Download))
        return download

    def __getitem__(self, name):
        """A part, or a readout by its name."""
        return self._parts()[name]

    def __contains__(self, name):
        return name in self._parts()

    def column(self, rows, name):
        return [row[name].text for row in self[rows].views.values()]

    def _parts(self):
        view = self.tab.shown[self._panel]
        rows = (view.get(name, Rows({})).views for name in ("headline", "readouts"))
        return view | {name: row["readout"] for views in rows for name, row in views.items()}
