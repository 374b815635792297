"""Long work that a panel does one slice at a time, so that it can show progress and drop the work to cancel."""

from collections.abc import Generator
from typing import Generic

from pendweb.records import Refusal
from pendweb.slices import Result


class Job(Generic[Result]):
    """The generator yields the share done, or None if it cannot tell, and returns the result."""

    def __init__(self, slices: Generator[float | None, None, Result]) -> None:
        self._slices = slices
        self.running = True
        self.share: float | None = 0.0
        self.result: Result | None = None
        self.refusal: Refusal | None = None

    def do_a_slice(self) -> None:
        if not self.running:
            return
        try:
            self.share = next(self._slices)
        except StopIteration as finished:
            self.result, self.running = finished.value, False
        except Refusal as refusal:
            self.refusal, self.running = refusal, False
