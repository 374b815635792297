// WebKit on iOS 18 miscompiles Wasm GC's `ref.test` in hot code, and the tab crashes (WebKit pull 46379).
// Pyodide uses it in two small modules, and falls back on JavaScript for each that does not compile.

const GC_EXPORTS = ["trampoline_call", "JsvError_Check"];

/** Starts Pyodide as if those two did not compile, on every browser that may have the fault. */
export async function withoutWasmGc(start) {
  // No name tells: an iPad calls itself a Mac. But no WebKit with the fault has this later feature.
  if ("Suspending" in WebAssembly) return start();
  const { Module, compile } = WebAssembly;
  function unlessGc(module) {
    if (Module.exports(module).some(({ name }) => GC_EXPORTS.includes(name))) throw new WebAssembly.CompileError("Wasm GC is avoided.");
    return module;
  }
  WebAssembly.Module = new Proxy(Module, { construct: (_, given) => unlessGc(new Module(...given)) });
  WebAssembly.compile = (...given) => compile(...given).then(unlessGc);
  try {
    return await start();
  } finally {
    Object.assign(WebAssembly, { Module, compile });
  }
}
