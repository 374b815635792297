// Runs before any Python, in any browser, to say so when the page cannot start at all.
(function () {
  function giveUp(id) {
    document.body.setAttribute("data-engine", "failed");
    document.getElementById(id).hidden = false;
  }
  function checkStart(event) {
    var cause = event.reason || event.error || event.target instanceof HTMLScriptElement;
    // Where storage is blocked, PyScript complains and goes on.
    if (!cause || cause instanceof DOMException) return;
    setTimeout(function () {
      if (!document.body.hasAttribute("data-page")) giveUp("page-failed");
    }, 3000);
  }
  // The smallest module that uses WebAssembly's exceptions, which Pyodide needs.
  var exceptions = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0];
  var isRecent = window.DecompressionStream && window.WebAssembly && WebAssembly.validate(new Uint8Array(exceptions));
  if (!isRecent) return giveUp("old-browser");
  window.addEventListener("error", checkStart, true);
  window.addEventListener("unhandledrejection", checkStart);
})();
