"""The sentence for each code of a caution or refusal: what happened, then what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pendweb.records import Caution, Refusal
from pendweb.words import (
    fitting,
    gravity,
    notebook,
    numbers,
    oscillators,
    pairs,
    simulator,
    sources,
    swing,
    tables,
    tracking,
)
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import say

WORDS = {
    code: sentence
    for topic in (fitting, gravity, notebook, numbers, oscillators, pairs, simulator, sources, swing, tables, tracking)
    for code, sentence in topic.WORDS.items()
}


@dataclass(frozen=True)
class Notice:
    """A warning as the user gets it: a stable code for programs and a message for people."""

    code: str
    message: str


class PendwebError(Exception):
    """The input is unreadable or holds nothing to measure. The message says why and what to change."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def explain(problem: Caution | Refusal) -> str:
    """The fact `cause` picks a closer sentence for the same code."""
    cause = problem.facts.get("cause")
    if answers_are_hidden() and problem.code in gravity.WITHOUT_THE_ANSWER:
        return say(gravity.WITHOUT_THE_ANSWER[problem.code])
    return say(WORDS.get(f"{problem.code}/{cause}") or WORDS[problem.code], **problem.facts)


def notice(caution: Caution) -> Notice:
    return Notice(caution.code, explain(caution))


def worded(refusal: Refusal) -> PendwebError:
    return PendwebError(refusal.code, explain(refusal))


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise worded(refusal) from None
