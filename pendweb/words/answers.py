"""While a class's task says so, pendweb gives times and periods, and leaves what follows from them to the pupil."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

# Readouts, topics and columns.
ANSWERS = {"g", "spring-constant", "budget", "models", "friction", "@g", "g_m_s2", "spring_constant_n_m"}
ANSWERS |= {"implied_length_m"}

_are_hidden = False


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def hide_answers(are_hidden: bool) -> None:
    global _are_hidden
    _are_hidden = are_hidden


def answers_are_hidden() -> bool:
    return _are_hidden


def is_shown(name: str) -> bool:
    return not (_are_hidden and name in ANSWERS)


def only_shown(things: Iterable[N]) -> tuple[N, ...]:
    return tuple(thing for thing in things if is_shown(thing.name))
