"""The engine's entry, run by Pyodide in a worker. Every event from the page gets exactly one reply."""

import asyncio
import gc
import importlib
import json
import sys
import traceback
from collections.abc import Awaitable
from typing import Any

import js
import numpy as np
import pendweb_host as host
from pyodide.ffi import create_proxy, to_js

from pendweb.lab.events import Event, Panel
from pendweb.lab.laboratory import Laboratory, Reply
from pendweb.records import Frame
from pendweb.web.wire import encode
from pendweb.words.language import Language

Message = dict[str, Any]

PANELS = {
    "measure": ("pendweb.lab.measure.panel", "MeasurePanel"),
    "simulate": ("pendweb.lab.simulate.live.panel", "LivePanel"),
    "compare": ("pendweb.lab.simulate.compare.panel", "ComparePanel"),
    "double": ("pendweb.lab.simulate.double.panel", "DoublePanel"),
    "coupled": ("pendweb.lab.simulate.coupled", "CoupledPanel"),
    "notebook": ("pendweb.lab.notebook.panel", "NotebookPanel"),
}
EVENTS_WITH_A_PICTURE = ("frame", "scrubbed")


def make_panel(name: str) -> Panel | None:
    if _needs_opencv(name):
        return None
    module, class_name = PANELS[name]
    panel: Panel = getattr(importlib.import_module(module), class_name)()
    if not gc.isenabled():  # worker.js paused it. What the imports made stays, and need never be searched for garbage.
        gc.freeze()
        gc.enable()
    return panel


laboratory = Laboratory(make_panel)


def serve() -> None:
    host.serve(create_proxy(answer))


def answer(message_json: str, data: Any) -> Awaitable[None] | None:
    """At once, unless something must be downloaded first. A task for every frame would cost time and memory."""
    message = json.loads(message_json)
    if _needs_opencv(message["panel"]) or _needs_odeint(message):
        return asyncio.ensure_future(_load_and_reply(message, data))
    _reply(message, data)
    return None


def _needs_opencv(panel: str) -> bool:
    return panel == "measure" and "cv2" not in sys.modules


def _needs_odeint(message: Message) -> bool:
    return (message["panel"], message["name"]) == ("compare", "open")


async def _load_and_reply(message: Message, data: Any) -> None:
    if _needs_odeint(message):
        from pendweb.web.odeint import scipy_access

        message["payload"] = await scipy_access()
    else:
        from pendweb.web import opencv

        opencv.install(await host.loadOpenCv())
    _reply(message, data)


def _reply(message: Message, data: Any) -> None:
    heading = {"panel": message.pop("panel"), "event": message["name"]}
    try:
        text, arrays = encode(heading | {"reply": _dispatch(heading["panel"], _event(message, data))})
    except MemoryError:
        raise
    except Exception:
        # A fault in one event must not take the student's run with it.
        js.console.error(traceback.format_exc())
        text, arrays = encode(heading | {"reply": None})
    host.reply(text, to_js(arrays))


def _dispatch(panel: str, event: Event) -> Reply:
    if event.name != "language":
        return laboratory.dispatch(panel, event)
    catalogue = json.loads(event.text)
    language = Language(event.key, catalogue["decimal_mark"], catalogue["translations"], names_options=False)
    return laboratory.speak(language, event.now_s)


def _event(message: Message, data: Any) -> Event:
    numbers = tuple(message.pop("numbers", ()))
    if message["name"] in EVENTS_WITH_A_PICTURE:
        time_s, width, height, full_width, full_height, *others = numbers
        pixels = np.empty(height * width * 4, np.uint8)
        data.assign_to(pixels)
        frame = Frame(float(time_s), pixels.reshape(height, width, 4), (full_width, full_height))
        return Event(**message, numbers=tuple(others), payload=frame)
    return Event(**message, numbers=numbers, data=data.to_bytes() if data else b"")
