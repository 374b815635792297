"""The few ways in which the page reaches the browser."""

import asyncio

from js import clearTimeout, setTimeout
from pyscript import document
from pyscript.ffi import to_js
from pyscript.js_modules import page as scripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any

    Js = Any
    Handler = Callable[..., object]
    Task = Coroutine[Any, Any, object]
else:
    Js = Handler = Task = object

# The object itself: PyScript offers a module in its place, whose methods MicroPython calls on the wrong object.
window = document.defaultView

# Timers never go through `window`. That would bind them to it for asyncio too, whose next task would then fail.
__all__ = [
    "Handler",
    "Js",
    "clearTimeout",
    "document",
    "find",
    "find_all",
    "listen",
    "scripts",
    "send",
    "setTimeout",
    "settled",
    "spawn",
    "to_js",
    "window",
]


def find(selector: str, within: Js = document) -> Js:
    return within.querySelector(selector)


def find_all(selector: str, within: Js = document) -> list[Js]:
    found = within.querySelectorAll(selector)
    return [found.item(index) for index in range(found.length)]


def listen(target: Js, event_name: str, handler: Handler, capture: bool = False) -> None:
    (find(target) if isinstance(target, str) else target).addEventListener(event_name, handler, capture)


async def settled(promise: Js) -> Js:
    """The promise's outcome, with the browser's own error object if it failed."""
    return (await window.Promise.allSettled(window.Array.of(promise))).at(0)


def spawn(task: Task) -> None:
    asyncio.create_task(task)  # noqa: RUF006  (the browser's event loop holds the task)


def send(panel: str, kind: str, **fields: object) -> Js:
    """Hand a panel an event, named by its class, and promise the answer. It waits while the engine is loading."""
    fields.update({"panel": panel, "type": kind})
    return scripts.engine.send(to_js(fields))
