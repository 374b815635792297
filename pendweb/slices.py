"""Long work is a generator that pauses after each slice and returns its result. So it can be shown and cancelled."""

from collections.abc import Callable, Generator
from typing import TypeVar

Result = TypeVar("Result")
Slices = Generator[None, None, Result]
Progressing = Generator[float | None, None, Result]  # yields the share done, or None if it cannot tell


def finish(slices: Generator[object, None, Result], before_each: Callable[[], object] = lambda: None) -> Result:
    """Do all the work at once."""
    while True:
        before_each()
        try:
            next(slices)
        except StopIteration as finished:
            result: Result = finished.value
            return result
