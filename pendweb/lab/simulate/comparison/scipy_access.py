"""How the page gets at `odeint`: the stored run at once, and SciPy itself on demand where the site has it."""

import json
from collections.abc import Callable
from typing import Any

from pendweb.lab.events import Command, Event
from pendweb.lab.simulate.comparison.odeint import CLASSIC, Exercise, OdeintRun, read_stored, run_odeint
from pendweb.records import Refusal

FETCH, LOAD = Command("odeint.fetch"), Command("odeint.load")
# The answers: the text of odeint.json, SciPy's function as the payload, or neither.
STORED, LOADED, UNREACHABLE = "odeint-stored", "odeint-loaded", "odeint-unreachable"
# It cannot be sliced, so the page gives it only what takes a second or two.
MOST_STEPS_IN_THE_PAGE = 200_000


class ScipyAccess:
    def __init__(self) -> None:
        self.is_waiting = False
        self._stored: OdeintRun | None = None
        self._is_bundled = self._is_unreachable = False
        self._odeint: Callable[..., Any] | None = None

    @property
    def can_load(self) -> bool:
        return self._is_bundled and self._odeint is None and not self.is_waiting

    def fetch(self) -> tuple[Command, ...]:
        return self._ask(FETCH) if self._stored is None and not self.is_waiting else ()

    def load(self) -> tuple[Command, ...]:
        return self._ask(LOAD) if self.can_load else ()

    def take(self, event: Event) -> None:
        self.is_waiting, self._is_unreachable = False, event.name == UNREACHABLE
        if event.name == STORED:
            stored = json.loads(event.text)
            self._stored, self._is_bundled = read_stored(stored), bool(stored["scipy_files"])
        elif callable(event.payload):
            self._odeint = event.payload

    def run(self, exercise: Exercise) -> OdeintRun:
        if self._odeint:
            return run_odeint(self._odeint, exercise, most_steps=MOST_STEPS_IN_THE_PAGE)
        if self._stored and exercise == CLASSIC:
            return self._stored
        if self.is_waiting:
            raise Refusal("odeint-on-its-way")
        if self._is_unreachable:
            raise Refusal("odeint-unreachable")
        raise Refusal("odeint-not-loaded") if self._is_bundled else Refusal("odeint-only-stored")

    def _ask(self, command: Command) -> tuple[Command]:
        self.is_waiting = True
        return (command,)
