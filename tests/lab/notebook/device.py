"""Tabs of the notebook on one device, whose store follows the rules of site/js/store.js."""

import json
from collections import deque

from pendweb.lab.events import Command, Download, Send
from pendweb.lab.legacy import Event
from pendweb.lab.notebook.panel import NotebookPanel


class Device:
    def __init__(self):
        self.records, self.pieces, self.tabs, self.trouble = {}, {}, [], ""
        self.pieces_written = 0

    def open_tab(self):
        self.tabs.append(Tab(self))
        return self.tabs[-1].do("open")

    def settle(self):
        while any(tab.step() for tab in self.tabs):
            pass

    def answer(self, tab, command):
        given = command.arguments
        key = given.get("id", given.get("purpose", ""))
        if self.trouble == "blocked" or (self.trouble == "full" and given.get("entry")):
            return Event("store-failed", self.trouble, key=key)
        name, records = getattr(self, command.name.removeprefix("store."))(**given)
        for other in self.tabs:
            if name == "store-written" and other is not tab:
                other.pending.append(Command("store.get", {"ids": [key], "withPieces": False, "purpose": ""}))
        return Event(name, json.dumps(records), key=key)

    def watch(self):
        return "store-listed", list(self.records.values())

    def get(self, ids, **_):
        return "store-read", [{"id": id, **self.records.get(id, {}), "pieces": self.pieces.get(id, [])} for id in ids]

    def put(self, id, base, entry, **samples):
        stored = self.records.get(id, {})
        if stored.get("revision", 0) != base:
            return "store-conflict", [{"id": id, **stored}]
        self.records[id] = {"id": id, "revision": base + 1, "entry": entry}
        if not entry:
            del self.records[id]
        pieces = dict(enumerate(self.pieces.get(id, []))) | dict(samples["changedPieces"])
        self.pieces[id] = [pieces[index] for index in range(samples["pieceCount"])]
        self.pieces_written += len(samples["changedPieces"])
        return "store-written", []


class Tab:
    def __init__(self, device):
        self.device, self.panel = device, NotebookPanel()
        self.pending, self.downloads, self.sent = deque(), [], []

    def send(self, name, text="", **details):
        """An event, without waiting for the store."""
        self._take(Event(name, text, now_s=1.8e9, **details))
        return self

    def do(self, name, text="", **details):
        self.send(name, text, **details).device.settle()
        return self

    def step(self):
        """Let the store carry out one command, or deliver one answer."""
        if not self.pending:
            return False
        waiting = self.pending.popleft()
        if isinstance(waiting, Command):
            self.pending.append(self.device.answer(self, waiting))
        else:
            self._take(waiting)
        return True

    def __getitem__(self, name):
        return self.panel.view()[name]

    def __contains__(self, name):
        return name in self.panel.view()

    def column(self, rows, name):
        return [row[name].text for row in self[rows].views.values()]

    def saved(self, button):
        return self.do(button).downloads[-1].data

    def opened(self, entry_id):
        return self.do("run-open", key=entry_id).sent[-1].payload

    def _take(self, event):
        for effect in self.panel.handle(event):
            if isinstance(effect, Command):
                self.pending.append(effect)
            elif isinstance(effect, Download):
                self.downloads.append(effect)
            elif isinstance(effect, Send):
                self.sent.append(effect.event)
