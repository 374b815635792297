"""Hands the run on show to the notebook whenever it has changed."""

import math

from pendweb.formats.notebook.runs import Run, new_id
from pendweb.lab.events import Command, Effect, Send
from pendweb.lab.experiment import Kept
from pendweb.lab.legacy import Event

# A crash may lose five seconds at most, and a save takes a moment to reach the disk.
SAVE_EVERY_S = 3.0


class Autosave:
    def __init__(self, name: str, created_s: float, run_id: str = "", already_kept: Kept | None = None) -> None:
        self.name, self._created_s, self._id = name, created_s, run_id or new_id()
        self._kept = already_kept
        self._saved_s = -math.inf
        self.is_synthetic = False

    def save(self, kept: Kept | None, now_s: float) -> tuple[Effect, ...]:
        if kept is None or kept is self._kept:
            return ()
        if not kept.details.finished and now_s < self._saved_s + SAVE_EVERY_S:
            return ()
        self._kept, self._saved_s = kept, now_s
        run = Run(self._id, self.name, self._created_s, kept.recording, kept.details, is_synthetic=self.is_synthetic)
        return Send("notebook", Event("save-run", payload=run)), self.remember()

    def remember(self) -> Command:
        """The page outlives the engine, and asks for this run again after a crash."""
        return Command("page.remember_run", {"id": self._id})
