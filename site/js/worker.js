// PyScript loads this module as its interpreter. It starts Pyodide from our packs and gives Python a line to the page.
import { Packs } from "./packs.js";
import "./pyscript-storage.js";
import { importBytes, install, startPython } from "./python.js";

// The engine calls none of PyScript's Python, which would be compiled at every visit.
const PREPARATION = `
import sys, types
sys.modules["pyscript"] = types.ModuleType("pyscript")
`;
const { href: address, searchParams } = new URL(import.meta.url);
const site = new URL(".", address).href;

const { port1: page, port2 } = new MessageChannel();
postMessage({ port: port2 }, [port2]);

const packs = new Packs(site, (received, wanted) => page.postMessage({ progress: [received, wanted] }));
const reportingFailure = (promise) =>
  promise.catch((error) => {
    page.postMessage({ failure: "download", detail: String(error) });
    throw error;
  });

let openCv;
const loadOpenCv = () => (openCv ??= reportingFailure(packs.open("opencv")).then(startOpenCv));
if (searchParams.has("opencv")) loadOpenCv();

export async function loadPyodide(options) {
  const libraries = reportingFailure(Promise.all([packs.open("numpy"), packs.open("pendweb")]));
  const runtime = await reportingFailure(packs.open("python"));
  const python = await startPython(packs, runtime, searchParams.has("stored"), options);
  for (const files of await libraries) install(python, files);
  python.runPython(PREPARATION);
  globalThis.pyodide = python; // For the console, tests and benchmarks.
  python.registerJsModule("pendweb_host", {
    loadOpenCv,
    hasPack: (name) => packs.has(name),
    installPack: async (name) => install(python, await packs.open(name)),
    requirePack: async (name) => install(python, await reportingFailure(packs.open(name))),
    reply: (json, arrays) => page.postMessage({ json, arrays }, arrays.map((array) => array.buffer)),
    serve(handle) {
      // Events are handled strictly in order, also when one has to wait for a download.
      let turn = Promise.resolve();
      const crash = (error) => page.postMessage({ failure: "crash", detail: String(error) });
      python._api.on_fatal = crash;
      const take = async ({ json, bytes, isPicture }) => {
        await handle(json, bytes);
        if (isPicture) page.postMessage({ spare: bytes.buffer }, [bytes.buffer]);
      };
      page.onmessage = ({ data }) => (turn = turn.then(() => take(data)).catch(crash));
    },
  });
  return python;
}

async function startOpenCv(files) {
  const { default: start } = await importBytes(files.get("opencv.mjs"));
  const wasm = files.get("opencv.wasm");
  const cv = await start({ takeWasm: () => wasm });
  structuredClone(null, { transfer: [wasm.buffer] }); // Frees 12 MB that OpenCV would hold on to.
  return cv;
}
