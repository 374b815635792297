// Runs before any Python, in any browser, to say so when the page cannot start at all.
import "./pyscript-storage.js";

// An error may be a harmless one, so the page gets this long to prove itself.
const GRACE_MS = 3000;
// The smallest module that uses WebAssembly's exceptions, which Pyodide needs.
const WITH_EXCEPTIONS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0];

function giveUp(banner) {
  if (document.body.hasAttribute("data-page")) return;
  document.body.setAttribute("data-engine", "failed");
  document.getElementById(banner).hidden = false;
}

function checkStart(event) {
  if (event.reason || event.error || event.target instanceof HTMLScriptElement) setTimeout(giveUp, GRACE_MS, "page-failed");
}

if (window.DecompressionStream && window.WebAssembly && WebAssembly.validate(new Uint8Array(WITH_EXCEPTIONS))) {
  window.addEventListener("error", checkStart, true);
  window.addEventListener("unhandledrejection", checkStart);
} else {
  giveUp("old-browser");
}
