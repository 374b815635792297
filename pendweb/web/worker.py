"""The engine's entry, run by Pyodide in a worker. Every event from the page gets exactly one reply."""

# ruff: noqa: E402
import gc

# Imports leave no garbage, so none is searched for until the first panel is made.
gc.disable()

import asyncio
import importlib
import importlib.util
import json
import sys
import traceback
from collections.abc import Awaitable
from functools import cache
from typing import Any

import js
import pendweb_host as host
from pyodide.ffi import create_proxy, to_js

from pendweb.lab.events import Event, Panel, PlotWanted
from pendweb.lab.laboratory import Laboratory, LanguageChosen, Reply
from pendweb.web.wire import decode, encode, event_fields

Message = dict[str, Any]

PANELS = {
    "check": ("pendweb.lab.check", "CheckPanel"),
    "measure": ("pendweb.lab.measure.panel", "MeasurePanel"),
    "simulate": ("pendweb.lab.simulate.live", "LivePanel"),
    "play": ("pendweb.lab.simulate.play.panel", "PlayPanel"),
    "compare": ("pendweb.lab.simulate.compare", "ComparePanel"),
    "double": ("pendweb.lab.simulate.double", "DoublePanel"),
    "coupled": ("pendweb.lab.simulate.coupled", "CoupledPanel"),
    "code": ("pendweb.lab.simulate.code", "CodePanel"),
    "notebook": ("pendweb.lab.notebook.panel", "NotebookPanel"),
    "class": ("pendweb.lab.classroom.panel", "ClassPanel"),
    "store": ("pendweb.lab.store", "Store"),
}
SHARING_THE_STORE = ("measure", "class", "notebook", "code")
SHARING_A_TABLEAU = ("simulate", "compare", "double", "coupled")


def make_panel(name: str) -> Panel | None:
    if _needs_opencv(name):
        return None
    module, class_name = PANELS[name]
    shared = [laboratory.panel("store")] if name in SHARING_THE_STORE else []
    shared += [_own_tableau()] if name in SHARING_A_TABLEAU else []
    panel: Panel = getattr(importlib.import_module(module), class_name)(*shared)
    if not gc.isenabled():  # what the imports made stays, and need never be searched for garbage.
        gc.freeze()
        gc.enable()
    return panel


@cache
def _own_tableau() -> Any:
    from pendweb.lab.simulate.forms import TableauField

    return TableauField()


laboratory = Laboratory(make_panel)


def serve() -> None:
    host.serve(create_proxy(answer))


def answer(message_json: str, data: Any) -> Awaitable[None] | None:
    """At once, unless something must be downloaded first. A task for every frame would cost time and memory."""
    message = json.loads(message_json)
    if _needs_opencv(message["panel"], message["type"]) or _needs_odeint(message) or _missing_packs(message):
        return asyncio.ensure_future(_load_and_reply(message, data))
    _reply(message, data)
    return None


def _needs_later_modules(message: Message) -> bool:
    """For the sensor, a file, a stored run and another kind of experiment."""
    is_wanted = (
        message["type"] in ("SensorOn", "FileOffered")
        or message["panel"] in ("notebook", "code", "class")
        or message.get("control") in ("kind", "use-likelier-kind")
    )
    return is_wanted and importlib.util.find_spec("pendweb.analysis.gyroscope") is None


def _missing_packs(message: Message) -> list[str]:
    is_missing = {"later": _needs_later_modules(message), "tables": _needs_table_readers(message)}
    is_missing["class"] = message["panel"] == "class" and importlib.util.find_spec("segno") is None
    return [name for name in is_missing if is_missing[name]]


def _needs_opencv(panel: str, event: str = "") -> bool:
    return (panel in ("measure", "check") or event == "ScanFrame") and "cv2" not in sys.modules


def _needs_odeint(message: Message) -> bool:
    return message["panel"] in ("compare", "code") and message["type"] == "Opened"


def _needs_table_readers(message: Message) -> bool:
    """For a file, and for a stored run that may bring its table back."""
    if message["type"] == "StoreRead" and message.get("key"):
        store: Any = laboratory.panel("store")
        is_wanted = any(entry.run and entry.run.table for entry in store.entries.values())
    else:
        is_wanted = message["type"] in ("FileRead", "FilePicked") and message["panel"] != "class"
    return is_wanted and importlib.util.find_spec("python_calamine") is None


async def _load_and_reply(message: Message, data: Any) -> None:
    for name in _missing_packs(message):
        await host.requirePack(name)
        sys.path_importer_cache.clear()  # `invalidate_caches` needs a module that the packs leave out
    if _needs_opencv(message["panel"], message["type"]):
        from pendweb.web import opencv

        opencv.install(await host.loadOpenCv())
    if _needs_odeint(message):
        from pendweb.web.odeint import offer_odeint

        _reply(message, data, await offer_odeint())
    else:
        _reply(message, data)


def _reply(message: Message, data: Any, *earlier: Event) -> None:
    panel, kind = message.pop("panel"), message.pop("type")
    heading = {"panel": panel, "event": kind}
    try:
        text, arrays = encode(heading | {"reply": _dispatch(panel, kind, event_fields(message, data), *earlier)})
    except MemoryError:
        raise
    except Exception:
        # A fault in one event must not take the student's run with it.
        js.console.error(traceback.format_exc())
        text, arrays = encode(heading | {"reply": None})
    host.reply(text, to_js(arrays))


def _dispatch(panel_name: str, kind: str, fields: Message, *earlier: Event) -> Reply:
    if kind == LanguageChosen.__name__:
        chosen = LanguageChosen(**fields)
        return laboratory.speak(chosen.language, chosen.now_s)
    panel = laboratory.panel(panel_name)
    assert panel  # `answer` has waited for what it needs
    kinds = {**panel.handlers.kinds, PlotWanted.__name__: PlotWanted}
    return laboratory.dispatch(panel_name, *earlier, decode(kind, fields, kinds))
