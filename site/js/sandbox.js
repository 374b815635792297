// The worker that runs a student's code. It can reach neither the notebook nor the network, and its memory is capped.
import { Packs } from "./packs.js";
import { install, startPython } from "./python.js";

// A phone would sooner close the tab than refuse more.
const MOST_BYTES = 160 * 2 ** 20;
const WASM_PAGE_BYTES = 2 ** 16;
const OUT_OF_REACH = ["indexedDB", "caches", "fetch", "XMLHttpRequest", "WebSocket", "EventSource", "BroadcastChannel", "Worker", "navigator"];
const PACKS_FOR_RUNS = ["tables", "later"];
// Of endless output, so much of the beginning and of the end is kept, and it is sent this often.
const KEPT_CHARACTERS = 10_000;
const SEND_EVERY_MS = 200;
// The page is told at once of the first lines, since an endless loop after them would never send them.
const PROMPT_LINES = 50;

const site = new URL(".", import.meta.url).href;
let ready;

onmessage = async ({ data: { code, is_exercise, notebook } }) => {
  const run = await (ready ??= start(notebook.length ? PACKS_FOR_RUNS : [])).catch(() => null);
  if (!run) return postMessage({ trouble: "download" });
  const output = collector();
  try {
    const outcome = run(code, is_exercise, notebook, output.write);
    postMessage({ printed: output.text(), outcome });
  } catch {
    postMessage({ printed: output.text(), trouble: "crash" });
  }
};

async function start(furtherPacks) {
  const packs = new Packs(site, () => {});
  const [runtime, ...libraries] = await Promise.all(["python", "numpy", "pendweb", ...furtherPacks].map((name) => packs.open(name)));
  const python = await startPython(packs, runtime, false, { jsglobals: {} });
  for (const files of libraries) install(python, files);
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) for (const name of OUT_OF_REACH) delete scope[name];
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * WASM_PAGE_BYTES > MOST_BYTES) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
  return python.runPython(`
from pendweb.experiments.programming.program import run_program
lambda code, is_exercise, notebook, write: run_program(code, is_exercise, notebook.to_bytes(), write)`);
}

function collector() {
  let [head, tail, isCut, lines, sentMs] = ["", "", false, 0, 0];
  const text = () => head + (isCut ? "\n…\n" : "") + tail;
  function write(piece) {
    const room = KEPT_CHARACTERS - head.length;
    head += piece.slice(0, room);
    tail += piece.slice(room);
    if (tail.length > 2 * KEPT_CHARACTERS) [tail, isCut] = [tail.slice(-KEPT_CHARACTERS), true];
    if ((piece.endsWith("\n") && ++lines <= PROMPT_LINES) || performance.now() > sentMs + SEND_EVERY_MS) {
      sentMs = performance.now();
      postMessage({ printed: text() });
    }
  }
  return { text, write };
}
