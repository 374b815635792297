"""The Measure panel's status line, for what the page must say before the engine can."""

from pendweb.web.page.browser import Js, document, find
from pendweb.web.page.language import phrase, speaker


def can_measure() -> bool:
    return bool(document.body.hasAttribute("data-can-measure"))


def say_status(english: str, state: str) -> None:
    line = find("#status")
    speaker.write(line, english)
    line.dataset.state = state


async def wait_visibly(answered: Js) -> None:
    """Take the last result off the line at once. It comes back if the engine answers with nothing new."""
    line = find("#status")
    before = line.textContent, line.dataset.state
    waiting = phrase("One moment…") if can_measure() else phrase("This starts when the laboratory has loaded.")
    say_status(waiting, "waiting")
    await answered
    if line.dataset.state == "waiting":
        line.textContent, line.dataset.state = before
