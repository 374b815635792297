"""Runs on their way from the Measure panel to the shelf."""

from dataclasses import replace

from pendweb.formats.notebook import Entry, Run, new_id
from pendweb.formats.notebook.samples import packed
from pendweb.lab.notebook.shelf import Shelf


class Autosave:
    """Remembers each run as the Measure panel last had it, and so saves only what that panel changed since."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._in_measure: dict[str, Entry] = {}

    def note_opened(self, entry: Entry) -> None:
        self._shelf.moved.pop(entry.id, None)
        self._in_measure[entry.id] = entry

    def save(self, run: Run) -> None:
        """The name only starts a new entry off: from then on, all that is written beside a run is the notebook's."""
        layout, _ = packed(run.recording)
        # A sample is no measurement, so it must not move the g of the student's series.
        sent = Entry(run.id, run.created_s, run.name, left_out=run.is_synthetic, run=run.details, layout=layout)
        before, self._in_measure[run.id] = self._in_measure.get(run.id), sent
        if before and before.content == sent.content:
            return
        entry_id = run.id
        while entry_id in self._shelf.moved:
            entry_id = self._shelf.moved[entry_id]
        kept = self._shelf.entries.get(entry_id) or replace(sent, id=entry_id)
        if before and kept.content not in (before.content, sent.content):  # another tab has changed it meanwhile
            self._shelf.moved[entry_id] = new_id()
            kept = replace(kept, id=self._shelf.moved[entry_id])
        self._shelf.put(replace(kept, run=sent.run, layout=layout), run.recording)
