"""Long work as a generator that pauses after each slice, so that a panel can show progress and drop it to cancel."""

from collections.abc import Generator
from typing import Generic, TypeVar

from pendweb.records import Refusal

Result = TypeVar("Result")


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


def finish(slices: Generator[object, None, Result]) -> Result:
    """Do all the work at once."""
    while True:
        try:
            next(slices)
        except StopIteration as finished:
            result: Result = finished.value
            return result
