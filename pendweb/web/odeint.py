"""Fetches the stored run of `odeint` for the compare panel, and SciPy itself when the user asks for it."""

import asyncio
import importlib
import sys
import sysconfig
from pathlib import Path

import js
import pendweb_host as host
from pyodide.ffi import JsException

from pendweb.experiments.simulation.odeint import STORED_FILE, read_stored
from pendweb.lab.simulate.compare import OdeintOffered, ScipyAccess

_access = ScipyAccess()
_downloads: list[asyncio.Future[None]] = []  # the event loop alone would not keep one alive


async def offer_odeint() -> OdeintOffered:
    if _access.stored is None:
        try:
            await host.installPack("odeint")
        except JsException:
            _access.has_failed = True
            return OdeintOffered(_access)
        _access.stored = read_stored(Path(sysconfig.get_path("purelib"), STORED_FILE).read_text(encoding="utf-8"))
        _access.has_failed = False
        if await host.hasPack("scipy"):
            _access.start_loading = lambda: _downloads.append(asyncio.ensure_future(_load_scipy()))
    return OdeintOffered(_access)


async def _load_scipy() -> None:
    try:
        await host.installPack("scipy")
        _complete_standard_packages()
        importlib.invalidate_caches()
        _access.odeint = importlib.import_module("scipy.integrate").odeint
    except (JsException, ImportError) as error:
        js.console.warn(str(error))
    finally:
        _access.is_loading, _access.has_failed = False, _access.odeint is None


def _complete_standard_packages() -> None:
    """The pack brings what was trimmed from packages such as `importlib`, which look for it only in their own zip."""
    for folder in Path(sysconfig.get_path("purelib")).iterdir():
        if folder.name in sys.stdlib_module_names and folder.is_dir() and not any(folder.glob("__init__.*")):
            importlib.import_module(folder.name).__path__.append(str(folder))
