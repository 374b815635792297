// Runs before any Python, in any browser, to say so when the page cannot start, or has stopped starting.
import { within } from "./patience.js";
import "./pyscript-storage.js";

// An error may be a harmless one, so the page gets this long to prove itself.
const GRACE_MS = 3000;
// Longer than a slow phone takes from the last byte to a working engine.
const STANDSTILL_S = 60;
// The smallest module that uses WebAssembly's exceptions, which Pyodide needs.
const WITH_EXCEPTIONS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0];

/** Chrome 105 and Firefox 121 brought `:has()`, and Safari 16.4 brought `DecompressionStream`. */
function isRecent() {
  const runsPython = window.WebAssembly && WebAssembly.validate(new Uint8Array(WITH_EXCEPTIONS));
  return runsPython && window.DecompressionStream && CSS.supports("selector(:has(a))");
}

function giveUp(banner) {
  if (document.body.hasAttribute("data-page")) return;
  document.body.setAttribute("data-engine", "failed");
  document.getElementById(banner).hidden = false;
}

function checkStart(event) {
  if (event.reason || event.error || event.target instanceof HTMLScriptElement) setTimeout(giveUp, GRACE_MS, "page-failed");
}

/** A request, a store or a worker can hang without any error. Whichever does, the loading stops moving. It may yet go on. */
function watchLoading() {
  const banner = document.getElementById("standstill");
  banner.querySelector("button").onclick = () => location.reload();
  let noteMove = () => {};
  function expectMove() {
    noteMove();
    banner.hidden = true;
    if (document.body.dataset.engine !== "loading") return;
    within(STANDSTILL_S, new Promise((resolve) => (noteMove = resolve))).catch(() => (banner.hidden = false));
  }
  const moves = new MutationObserver(expectMove);
  moves.observe(document.body, { attributeFilter: ["data-engine", "data-page"] });
  moves.observe(document.querySelector("#loading progress"), { attributeFilter: ["value"] });
  expectMove();
}

if (isRecent()) {
  window.addEventListener("error", checkStart, true);
  window.addEventListener("unhandledrejection", checkStart);
  watchLoading();
} else {
  giveUp("old-browser");
}
