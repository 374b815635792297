"""One text with the licence of everything that the site bundles."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from pendweb.cli.site import packs, vendor

# Not shipped: these build the site, test it, or hold only types.
BUILD_TOOLS = ("esbuild", "@esbuild/", "axe-core", "ws", "@types/", "@opencvjs/types")
# Packages that name their licence but come without its text.
LICENCE_TEXTS = {
    "MPL-2.0": "mediabunny/LICENSE",
    "Apache-2.0": "@opencvjs/web/LICENSE",
}
IN_A_WHEEL = re.compile(r"\.dist-info/(licenses/|LICENSE)")
PREFACE = """\
pendweb bundles the works below. The source of each package is published under its name and version, on npm
or on PyPI. Changes: scripts are minified, Python modules are compiled and unused ones left out,
and OpenCV's WebAssembly is moved out of its script into a file of its own."""


def licences(wheels: Iterable[Path]) -> str:
    own = next(path for path in (vendor.SITE / "LICENSE", vendor.SITE.parent / "LICENSE") if path.exists())
    texts = {"pendweb": own.read_text(encoding="utf-8"), **_npm_licences()}
    texts |= {path.stem: path.read_text(encoding="utf-8") for path in sorted((vendor.SITE / "licences").iterdir())}
    for wheel in wheels:
        files = packs.unzipped(wheel)
        texts |= {name: data.decode(errors="replace") for name, data in files.items() if IN_A_WHEEL.search(name)}
        texts |= {name: _compiled_in(data) for name, data in files.items() if name.endswith(".cyclonedx.json")}
    return "\n\n".join([PREFACE, *(f"{'=' * 100}\n{name}\n\n{text.strip()}" for name, text in texts.items())]) + "\n"


def _compiled_in(bill_of_materials: bytes) -> str:
    """The Rust crates inside a wheel, each with its authors and its licence."""
    return "\n".join(
        f"{crate['name']} {crate['version']}, {crate.get('author', 'see crates.io')}: "
        + ", ".join(licence.get("expression", "") for licence in crate.get("licenses", ()))
        for crate in json.loads(bill_of_materials)["components"]
    )


def _npm_licences() -> dict[str, str]:
    modules = vendor.node_modules()
    locked = json.loads((vendor.SITE / "package-lock.json").read_bytes())["packages"]
    texts = {}
    for location, package in locked.items():
        name = location.rpartition("node_modules/")[2]
        if not name or name.startswith(BUILD_TOOLS):
            continue
        licence = package.get("license", "see below")
        files = sorted((modules.parent / location).glob("[Ll][Ii][Cc][Ee][Nn][Ss][Ee]*"))
        if not files and licence in LICENCE_TEXTS:
            files = [modules / LICENCE_TEXTS[licence]]
        texts[f"{name} {package['version']} ({licence})"] = "\n".join(f.read_text(encoding="utf-8") for f in files)
    return texts
