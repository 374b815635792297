"""Where a run's frames come from. Each source turns its own events into what happens on the bench."""

from collections.abc import Sequence
from typing import Protocol

from pendweb.formats.figures import Point
from pendweb.lab.events import Effect
from pendweb.lab.legacy import Event
from pendweb.lab.view import View


class Source(Protocol):
    @property
    def wants_ticks(self) -> bool: ...

    def handle(self, event: Event) -> Sequence[Effect]:
        """Events that are not this source's are ignored. A refusal ends the run."""

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]: ...

    def close(self) -> Sequence[Effect]:
        """Let go of the camera or the file."""

    def view(self) -> View:
        """Its parts go over the bench's own, the status line among them."""
