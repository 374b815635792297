"""Long work is a generator that pauses after each slice and returns its result. So it can be shown and cancelled."""

from collections.abc import Callable, Generator
from typing import TypeVar

Value = TypeVar("Value")
Slices = Generator[None, None, Value]
Progressing = Generator[float | None, None, Value]  # yields the share done, or None if it cannot tell


def finish(slices: Generator[object, None, Value], before_each: Callable[[], object] = lambda: None) -> Value:
    """Do all the work at once."""
    while True:
        before_each()
        try:
            next(slices)
        except StopIteration as finished:
            result: Value = finished.value
            return result
