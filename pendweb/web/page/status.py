"""The Measure panel's status line, for what the page must say before the engine can."""

from pendweb.web.page.browser import Js, document, find
from pendweb.web.page.language import say


def can_measure() -> bool:
    return bool(document.body.hasAttribute("data-can-measure"))


def set_status(text: str, state: str) -> None:
    line = find("#status")
    line.textContent, line.dataset.state = text, state


async def wait_visibly(answered: Js) -> None:
    """Take the last result off the line at once. It comes back if the engine answers with nothing new."""
    line = find("#status")
    before = line.textContent, line.dataset.state
    set_status(say("One moment…") if can_measure() else say("This starts when the laboratory has loaded."), "waiting")
    await answered
    if line.dataset.state == "waiting":
        set_status(*before)
