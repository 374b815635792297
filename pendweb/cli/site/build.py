"""Assembles the site: a self-contained folder that works under any sub-path."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from pendweb.cli.site import packs, vendor
from pendweb.cli.site.licences import licences
from pendweb.cli.site.packs import Files
from pendweb.cli.site.scipy import ON_DEMAND_PACK, odeint_packs, scipy_wheel
from pendweb.words import PendwebError

INCLUDE = re.compile(r"<!-- include ([\w.*/-]+) -->")
PYSCRIPT_PLUGINS = ("codemirror", "deprecations-manager", "donkey", "error", "py-editor", "py-game", "py-terminal")
# PyScript runs the first itself, and the page fetches the others at #check and #class.
NOT_LOADED_AT_START = ("page/main.py", "page/check", "page/classroom")
# Its presence marks a folder as ours to replace.
CONTENTS = "pendweb-contents.json"


def build_site(out: Path, with_scipy: bool = False) -> None:
    if out.exists() and any(out.iterdir()) and not (out / CONTENTS).exists():
        raise PendwebError("folder-in-use", f"{out} holds other files. Name an empty or a new folder.")
    files = site_files(with_scipy)
    if (out / CONTENTS).exists():
        _remove_earlier_build(out)
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)


def site_files(with_scipy: bool) -> Files:
    all_packs = packs.runtime_packs() | {"pendweb": packs.package_pack()} | odeint_packs(with_scipy)
    all_packs |= {"later": packs.later_pack(), "tables": packs.tables_pack(), "class": packs.classroom_pack()}
    pack_paths = {name: f"packs/{name}-{vendor.sha256(data)[:12]}.pack" for name, data in all_packs.items()}
    index = {name: _entry(pack_paths[name], data) for name, data in all_packs.items()}
    files = {
        "index.html": with_includes(vendor.SITE / "index.html").encode(),
        "engine.py": b"from pendweb.web.worker import serve\nserve()\n",
        "licences.txt": licences(
            [*map(vendor.wheel, vendor.WHEELS), *([scipy_wheel()] if with_scipy else [])]
        ).encode(),
        "packs.json": _json(index),
        **{pack_paths[name]: data for name, data in all_packs.items()},
        **_copied(vendor.SITE, "manifest.webmanifest", "icons/*", "trial-films/*"),
        **_languages(),
        **_page_python(),
        **_scripts_and_styles(),
    }
    # The service worker names every file by its hash, so any change to the site changes the worker too.
    worker = files.pop("service-worker.js")
    contents = _json([_entry(name, data) for name, data in sorted(files.items()) if ON_DEMAND_PACK not in name])
    return files | {
        "service-worker.js": b"const FILES=" + contents + b";" + worker,
        CONTENTS: contents,
        ".nojekyll": b"",
    }


def _remove_earlier_build(out: Path) -> None:
    """Remove what a build wrote, and leave what its owner added, such as a CNAME or a .git."""
    for folder in ("packs", "vendor", "page", "languages", "trial-films"):
        shutil.rmtree(out / folder, ignore_errors=True)
    for entry in json.loads((out / CONTENTS).read_bytes()):
        (out / Path(entry["path"]).name).unlink(missing_ok=True)


def with_includes(path: Path) -> str:
    """An include names a file of site/panels, or a pattern for one in each experiment's folder."""

    def included(found: re.Match[str]) -> str:
        paths = sorted(vendor.PACKAGE.glob(found[1])) if "*" in found[1] else [vendor.SITE / "panels" / found[1]]
        return "".join(map(with_includes, paths))

    return INCLUDE.sub(included, path.read_text(encoding="utf-8"))


def _languages() -> Files:
    files = _copied(vendor.SITE, "languages/*.json")
    names = {Path(path).stem: json.loads(data)["name"] for path, data in files.items()}
    return {**files, "languages.json": _json({"en": "English"} | names)}


def _page_python() -> Files:
    """PyScript, MicroPython, and the page's modules with the configuration that loads them."""
    modules = vendor.node_modules()
    page = _copied(vendor.PACKAGE / "web", "page/*.py")
    no_plugins = {"plugins": [f"!{plugin}" for plugin in PYSCRIPT_PLUGINS]}
    configuration = {
        "interpreter": "./vendor/micropython.mjs",
        "files": {f"./{name}": f"./pendweb/web/{name}" for name in page if not name.startswith(NOT_LOADED_AT_START)},
        "js_modules": {"main": {"./page.js": "page"}},
        **no_plugins,
    }
    runtimes = {
        **_copied(modules / "@pyscript/core/dist", "core.js", "core-*.js", "error-*.js"),
        **_copied(modules / "@micropython/micropython-webassembly-pyscript", "micropython.*"),
    }
    configurations = {"page.json": _json(configuration), "engine.json": _json(no_plugins)}
    return {**page, **configurations, **{f"vendor/{name}": data for name, data in runtimes.items()}}


def _scripts_and_styles() -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        vendor.run_node_tool("bundle the scripts", "bundle.mjs", scratch)
        return _copied(Path(scratch), "*")


def _copied(folder: Path, *patterns: str) -> Files:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _entry(path: str, data: bytes) -> dict[str, str | int]:
    return {"path": path, "size": len(data), "sha256": vendor.sha256(data)}


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
