// Starts Pyodide from our packs, in the engine's worker or in the one for a student's code.
import { withoutWasmGc } from "./wasm-gc.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";

/** `files` are those of the pack "python". With `isStored`, the service worker answers for its WebAssembly. */
export const startPython = (packs, files, isStored, options) => withoutWasmGc(() => start(packs, files, isStored, options));

async function start(packs, files, isStored, options) {
  const [runtime, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importBytes(files.get(name))));
  const wasm = await packs.wasm("python", files.get("pyodide.asm.wasm"), isStored);
  // Pyodide fetches its two large files itself, so they are answered here from the pack.
  const realFetch = fetch;
  globalThis.fetch = async (url) => (String(url).endsWith(".wasm") ? wasm : new Response(files.get("python_stdlib.zip")));
  try {
    const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
    return await runtime.loadPyodide({ ...options, createPyodideModule: core.default, lockFileContents });
  } finally {
    globalThis.fetch = realFetch;
    files.clear();
  }
}

export async function importBytes(bytes) {
  const url = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
  return import(url).finally(() => URL.revokeObjectURL(url));
}

export function install({ FS }, files) {
  for (const [name, bytes] of files) {
    const path = `${SITE_PACKAGES}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true });
  }
}
