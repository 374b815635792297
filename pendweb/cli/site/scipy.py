"""SciPy for the page: its `odeint` run once at build time, and on request Pyodide's own wheel of it."""

import json
import os
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from pendweb.api.simulate import stored_exercise
from pendweb.cli.site import packs, vendor
from pendweb.experiments.simulation.odeint import STORED_FILE
from pendweb.words import PendwebError

PYODIDE_PACKAGES = "https://cdn.jsdelivr.net/pyodide/v{version}/full"
MIRROR_VARIABLE = "PENDWEB_PYODIDE_PACKAGES"
PATIENCE_S = 60
# Fetched when the user asks for it, and so not with the offline copy of the site.
ON_DEMAND_PACK = "packs/scipy-"


def odeint_packs(with_scipy: bool) -> dict[str, bytes]:
    stored = {"odeint": packs.pack({STORED_FILE: stored_exercise().encode()})}
    return stored | ({"scipy": _scipy_pack()} if with_scipy else {})


def locked_scipy() -> tuple[str, str]:
    """The wheel's name and hash, from the lock file of the Pyodide that we ship."""
    entry = json.loads((vendor.node_modules() / "pyodide" / "pyodide-lock.json").read_bytes())["packages"]["scipy"]
    return entry["file_name"], entry["sha256"]


def scipy_wheel() -> Path:
    name, sha256 = locked_scipy()
    version = json.loads((vendor.node_modules() / "pyodide" / "package.json").read_bytes())["version"]
    address = f"{os.environ.get(MIRROR_VARIABLE) or PYODIDE_PACKAGES.format(version=version)}/{name}"

    def download(folder: Path) -> None:
        try:
            with urlopen(address, timeout=PATIENCE_S) as response:
                wheel = response.read()
        except (OSError, HTTPException, ValueError) as error:
            advice = f"Build without --with-scipy, or set {MIRROR_VARIABLE} to the address of a mirror."
            raise PendwebError("scipy-unreachable", f"Could not fetch {address}: {error}. {advice}") from None
        if vendor.sha256(wheel) != sha256:
            raise PendwebError("scipy-altered", f"{address} does not have the hash in Pyodide's lock file.")
        (folder / name).write_bytes(wheel)

    return vendor.cached("scipy", sha256.encode(), download) / name


def _scipy_pack() -> bytes:
    """The wheel, and what the other packs leave out of NumPy and Python, much of which SciPy imports.

    `odeint` alone brings in some 350 modules, which a phone would otherwise compile at each visit.
    """
    wheel = packs.unzipped(scipy_wheel())
    (_, rest_of_numpy), (_, rest_of_python) = packs.split_numpy(), packs.split_standard_library()
    return packs.pack(packs.compiled({**rest_of_numpy, **rest_of_python, **wheel}))
