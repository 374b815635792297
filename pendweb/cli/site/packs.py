"""The engine's downloads. Each pack is one gzipped tar, trimmed to what runs and compiled to bytecode.

We compress packs ourselves so that their size, progress and resumption do not depend on the host.
"""

import gzip
import io
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from pendweb.cli.site import vendor

Files = Mapping[str, bytes]

UNUSED_STANDARD_LIBRARY = """
    _pydatetime _pyio _pyrepl _pydecimal bdb cProfile cmd compileall configparser dbm difflib doctest email filecmp
    fileinput ftplib http imaplib mailbox mimetypes modulefinder multiprocessing netrc optparse pdb
    pickletools plistlib poplib profile pstats pyclbr pydoc shelve smtplib socketserver sqlite3 symtable tabnanny
    timeit trace unittest wave wsgiref xmlrpc zipapp zoneinfo
    argparse getopt gettext tarfile tomllib logging/config logging/handlers urllib/request urllib/robotparser
    xml/dom xml/sax importlib/metadata asyncio/windows_* concurrent/futures/process concurrent/interpreters
    encodings/big5* encodings/cp[025789]* encodings/cp1[01]* encodings/euc* encodings/gb* encodings/iso2022*
    encodings/koi8* encodings/mac_[acfgilt]* encodings/shift_jis*
""".split()  # noqa: SIM905
UNUSED_NUMPY = """
    _pyinstaller char conftest core ctypeslib doc f2py matlib polynomial testing
""".split()  # noqa: SIM905
NEVER_RUN = ("*/tests/*", "*_tests.cpython*", "*/_examples/*", "*/lapack_lite.cpython*")
# NumPy imports these only to attach its documentation.
ONLY_DOCSTRINGS = ("numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py")
TABLE_READERS = ("charset-normalizer", "python-calamine")
NOT_IN_THE_WORKER = (
    "api/*",
    "cli/*",
    "site/*",
    "web/page/*",
    "__main__.py",
    "formats/setup_file.py",
    "formats/rig_file.py",
)
# What a simple pendulum before the camera never needs. The worker fetches it with the first event that may.
LATER = (
    "analysis/gyroscope.py",
    "analysis/spring.py",
    "experiments/simple/sensor_recorder.py",
    "experiments/spring/*",
    "synthetic/pairs.py",
    "synthetic/spring.py",
    "vision/pairs/*",
)
CLASSROOM = ("experiments/classroom/*", "lab/classroom/*")


def runtime_packs() -> dict[str, bytes]:
    """Python, NumPy and OpenCV. They change only with their pins, so an update rarely fetches them again."""

    def make(folder: Path) -> None:
        numpy, _ = split_numpy()
        for name, files in {"python": _python(), "numpy": compiled(numpy), "opencv": _opencv()}.items():
            (folder / name).write_bytes(pack(files))

    tools = [vendor.SITE / "tools" / name for name in ("compile-python.mjs", "split-opencv.mjs")]
    recipe = [Path(__file__), vendor.SITE / "package-lock.json", *tools]
    folder = vendor.cached("packs", b"".join(map(Path.read_bytes, recipe)) + vendor.WHEELS["numpy"][1].encode(), make)
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def tables_pack() -> bytes:
    """The readers of text and workbooks, which the page installs with the first table."""
    files = {name: data for project in TABLE_READERS for name, data in unzipped(vendor.wheel(project)).items()}
    return pack(
        compiled({name: files[name] for name in files if name.endswith((".py", ".so")) and "/cli/" not in name})
    )


def package_pack() -> bytes:
    sources = {path.relative_to(vendor.PACKAGE).as_posix(): path for path in vendor.PACKAGE.rglob("*.py")}
    wanted = {name: path for name, path in sources.items() if not _matches(name, NOT_IN_THE_WORKER + LATER + CLASSROOM)}
    return pack(compiled({f"pendweb/{name}": path.read_bytes() for name, path in wanted.items()}))


def later_pack() -> bytes:
    return pack(compiled(_own_modules(LATER)))


def classroom_pack() -> bytes:
    """With segno, whose writers of image files are not needed and import modules that are not shipped."""
    wheel = unzipped(vendor.wheel("segno"))
    segno = {f"segno/{name}.py": wheel[f"segno/{name}.py"] for name in ("__init__", "consts", "encoder", "utils")}
    return pack(compiled({**_own_modules(CLASSROOM), **segno, "segno/writers.py": b""}))


def _own_modules(patterns: tuple[str, ...]) -> Files:
    paths = (path for pattern in patterns for path in vendor.PACKAGE.glob(pattern) if path.suffix == ".py")
    return {path.relative_to(vendor.PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}


def split_standard_library() -> tuple[Files, Files]:
    """The modules that are shipped, and the rest."""
    files = unzipped(vendor.node_modules() / "pyodide" / "python_stdlib.zip")
    return _split(files, "", UNUSED_STANDARD_LIBRARY)


def split_numpy() -> tuple[Files, Files]:
    """The modules that are shipped, and the rest."""
    files = {
        name: b"" if name in ONLY_DOCSTRINGS else data
        for name, data in unzipped(vendor.wheel("numpy")).items()
        if name.endswith((".py", ".so")) and not _matches(name, NEVER_RUN)
    }
    return _split(files, "numpy/", UNUSED_NUMPY)


def unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def compiled(files: Files) -> Files:
    """The same files with each module compiled by Pyodide itself, since bytecode belongs to one Python."""
    archive = _zipped(files)

    def make(folder: Path) -> None:
        sources, bytecode = folder / "sources.zip", folder / "bytecode.zip"
        sources.write_bytes(archive)
        vendor.run_node_tool("compile Python for the browser", "compile-python.mjs", sources, bytecode)
        sources.unlink()

    compiler = [vendor.SITE / "package-lock.json", vendor.SITE / "tools" / "compile-python.mjs"]
    return unzipped(
        vendor.cached("bytecode", b"".join(map(Path.read_bytes, compiler)) + archive, make) / "bytecode.zip"
    )


def pack(files: Files) -> bytes:
    """The same files always give the same bytes, so an unchanged pack keeps its name."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return gzip.compress(archive.getvalue(), mtime=0)


def _python() -> Files:
    pyodide = vendor.node_modules() / "pyodide"
    standard_library, _ = split_standard_library()
    files = {name: (pyodide / name).read_bytes() for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")}
    return files | {"python_stdlib.zip": _zipped(compiled(standard_library))}


def _opencv() -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        vendor.run_node_tool("unpack OpenCV", "split-opencv.mjs", scratch)
        return {path.name: path.read_bytes() for path in Path(scratch).iterdir()}


def _split(files: Files, prefix: str, unused_modules: list[str]) -> tuple[Files, Files]:
    patterns = tuple(prefix + module + ending for module in unused_modules for ending in (".py", "/*"))
    rest = {name: data for name, data in files.items() if _matches(name, patterns)}
    return {name: data for name, data in files.items() if name not in rest}, rest


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as uncompressed:
        for name, data in sorted(files.items()):
            uncompressed.writestr(zipfile.ZipInfo(name), data)
    return archive.getvalue()
