"""What the page has of `odeint`: the stored run at once, and SciPy itself on demand where the site bundles it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pendweb.lab.events import Event
from pendweb.lab.simulate.compare.odeint import CLASSIC, Exercise, OdeintRun, run_odeint
from pendweb.records import Refusal

# It cannot be cut into slices, so the page gives it only what takes a second or two.
MOST_STEPS_IN_THE_PAGE = 200_000


@dataclass
class ScipyAccess:
    """Whoever supplies `start_loading` also clears `is_loading`, having set `odeint` or `has_failed`."""

    stored: OdeintRun | None = None
    start_loading: Callable[[], None] | None = None
    is_loading: bool = False
    has_failed: bool = False
    odeint: Callable[..., Any] | None = None

    @property
    def can_load(self) -> bool:
        return self.start_loading is not None and self.odeint is None and not self.is_loading

    def load(self) -> None:
        if self.can_load and self.start_loading:
            self.is_loading, self.has_failed = True, False
            self.start_loading()

    def run(self, exercise: Exercise) -> OdeintRun:
        if self.odeint:
            return run_odeint(self.odeint, exercise, most_steps=MOST_STEPS_IN_THE_PAGE)
        if self.stored and exercise == CLASSIC:
            return self.stored
        if self.is_loading:
            raise Refusal("odeint-on-its-way")
        if self.has_failed:
            raise Refusal("odeint-unreachable")
        if self.start_loading:
            raise Refusal("odeint-not-loaded")
        raise Refusal("odeint-only-stored")


@dataclass(frozen=True)
class OdeintOffered(Event):
    """From the worker, just before the panel is opened."""

    access: ScipyAccess
