"""What `site/js/wasm-gc.js` assumes about Pyodide. `tests/e2e/test_phones.py` shows that it works."""

import base64
import re

from pendweb.cli.site import vendor

# By the name that each exports. If an upgrade changes these, find which of its modules use Wasm GC, and update both.
KNOWN_MODULES = {"trampoline_call": "91e89143c2d1b106", "JsvError_Check": "cefe7f653901df7b"}
# Emscripten's wrapper for a function, and Pyodide's probe with an empty module. Neither uses Wasm GC.
KNOWN_BUILT_FROM_NUMBERS = 2


def test_pyodides_scripts_hold_just_the_modules_that_are_kept_from_ios_18():
    scripts = [vendor.node_modules() / "pyodide" / name for name in ("pyodide.mjs", "pyodide.asm.mjs")]
    text = "".join(script.read_text(encoding="utf-8") for script in scripts)
    modules = [bytes.fromhex(found) for found in re.findall(r"0061736d[0-9a-f]+", text)]
    modules += [base64.b64decode(found) for found in re.findall(r"AGFzbQ[\w+/=]+", text)]
    by_hash = {vendor.sha256(module)[:16]: module for module in modules}
    assert set(by_hash) == set(KNOWN_MODULES.values())
    assert len(re.findall(r"\b0,97,115,109\b", text)) == KNOWN_BUILT_FROM_NUMBERS
    avoided = (vendor.SITE / "js" / "wasm-gc.js").read_text(encoding="utf-8")
    for export, digest in KNOWN_MODULES.items():
        assert export.encode() in by_hash[digest]
        assert f'"{export}"' in avoided
