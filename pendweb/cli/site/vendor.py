"""Other people's runtimes, pinned by version and hash, fetched once into the user's cache."""

import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from pendweb.words import PendwebError

PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries site/ inside the package; a checkout has it beside.
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent / "site"

OLDEST_NODE = 18
# The version of each project's own WebAssembly wheel, and its hash.
WHEELS = {
    "numpy": ("2.6.0rc1", "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8"),
    "charset-normalizer": ("3.5.3", "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f"),
    "segno": ("1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"),
    "python-calamine": ("0.11.0", "8cb9411f6507e603e0591ee763bd2fc7450e3ebd4f679bec089d89cdefad7e59"),
}
PYODIDE_WHEELS = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:")
# Each edit of the package leaves its bytecode in the cache, which must not grow without end.
MOST_CACHED_OF_A_KIND = 20


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def cached(name: str, recipe: bytes, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, made once for each recipe. It appears whole or not at all."""
    cache = Path(os.environ.get("PENDWEB_CACHE") or Path.home() / ".cache" / "pendweb")
    folder = cache / f"{name}-{sha256(recipe)[:16]}"
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch) / name
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another build got there first
                    raise
        _forget_oldest(cache, name)
    return folder


def _forget_oldest(cache: Path, name: str) -> None:
    with contextlib.suppress(OSError):  # another build may be doing the same
        for folder in sorted(cache.glob(f"{name}-{'?' * 16}"), key=os.path.getmtime)[:-MOST_CACHED_OF_A_KIND]:
            with tempfile.TemporaryDirectory(dir=cache) as bin_folder:
                folder.rename(Path(bin_folder, name))  # so that it also vanishes whole or not at all


def run_tool(purpose: str, program: str, *arguments: str | Path, cwd: Path | None = None) -> str:
    executable = shutil.which(program)
    if not executable:
        raise PendwebError("tool-missing", f"Building the site needs {program}, which comes with Node.js.")
    done = subprocess.run([executable, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise PendwebError("build-failed", f"Could not {purpose}:\n{done.stderr.strip()[-2000:]}")
    return done.stdout


def node_modules() -> Path:
    """The npm packages, which npm checks against the hashes in package-lock.json."""

    def install(folder: Path) -> None:
        print("Fetching the site's runtimes ...", file=sys.stderr)
        for name in ("package.json", "package-lock.json"):
            shutil.copy(SITE / name, folder)
        run_tool("fetch the npm packages", "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)

    return cached("npm", (SITE / "package-lock.json").read_bytes(), install) / "node_modules"


def wheel(name: str) -> Path:
    version, pinned_sha256 = WHEELS[name]

    def download(folder: Path) -> None:
        pin = folder / "requirements.txt"
        pin.write_text(f"{name}=={version} --hash=sha256:{pinned_sha256}\n", encoding="utf-8")
        pip_download = ("-m", "pip", "download", "--no-deps", *PYODIDE_WHEELS)
        run_tool(f"fetch {name} for the browser", sys.executable, *pip_download, "-r", pin, "-d", folder)

    return next(cached(name, pinned_sha256.encode(), download).glob("*.whl"))


def run_node_tool(purpose: str, script: str, *arguments: str | Path) -> None:
    """Run one of site/tools, which find the npm packages through their first argument."""
    modules, version = node_modules(), run_tool("start Node.js", "node", "--version").strip()
    if int(version.removeprefix("v").partition(".")[0]) < OLDEST_NODE:
        message = f"Building the site needs Node.js {OLDEST_NODE} or newer, not {version}. See https://nodejs.org/"
        raise PendwebError("tool-too-old", message)
    run_tool(purpose, "node", SITE / "tools" / script, modules, *arguments)
