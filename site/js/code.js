// The code panel's commands: its editor, the code kept on the device, and the worker that runs it. Loaded only there.
import { recall, remember } from "./preferences.js";

const INDENT = "    ";
const [frame, area, gutter] = ["[data-view=editor]", "[name=code]", ".gutter"].map((part) => document.querySelector(`[data-panel=code] ${part}`));
const keyOf = (sheet) => `pendweb-code-${sheet}`;

let worker = null;
let readsRuns = false;
let leavesOnTab = false;

export function open(_, emit) {
  const kept = (sheet) => (recall(keyOf(sheet)) ? JSON.parse(recall(keyOf(sheet))).code : undefined);
  emit("CodeRecalled", { exercise: kept("exercise"), free: kept("free") }).then(numberLines);
}

export function keep({ sheet, code }) {
  remember(keyOf(sheet), JSON.stringify({ version: 1, code }));
  numberLines();
}

export function run(program, emit) {
  // A worker that has started can fetch nothing more.
  if (program.notebook.length && !readsRuns) stop();
  if (!worker) {
    readsRuns = program.notebook.length > 0;
    // A worker made from a blob is bound by the page's content security policy.
    const address = URL.createObjectURL(new Blob([`import "${new URL("sandbox.js", document.baseURI)}";`], { type: "text/javascript" }));
    worker = new Worker(address, { type: "module" });
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
  const end = (fields) => {
    if (fields.trouble) stop();
    emit("CodeEnded", fields);
  };
  worker.onerror = (event) => (event.preventDefault(), end({ trouble: "download" }));
  worker.onmessage = ({ data: { printed, ...ending } }) => {
    if (printed !== undefined) emit("CodePrinted", { text: printed });
    if (ending.outcome || ending.trouble) end(ending);
  };
  worker.postMessage(program);
}

export function stop() {
  worker?.terminate();
  worker = null;
}

export const close = stop;

export function share({ route }) {
  history.replaceState(null, "", `#${route}`);
  if (navigator.share) navigator.share({ url: location.href }).catch(() => {});
  else navigator.clipboard?.writeText(location.href).catch(() => {});
}

function numberLines() {
  const failed = Number(frame.querySelector("[data-view=failed-line]:not([hidden])")?.textContent);
  const count = area.value.split("\n").length;
  const line = (_, index) => Object.assign(document.createElement(index + 1 === failed ? "mark" : "div"), { textContent: index + 1 });
  gutter.replaceChildren(...Array.from({ length: Math.min(count, 2000) }, line));
  area.rows = Math.min(Math.max(count + 1, 8), 2000);
}

/** In a way that the browser's own undo knows of. */
function insert(text) {
  area.focus();
  if (document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

const lineBeforeCaret = () => area.value.slice(0, area.selectionStart).split("\n").at(-1);

area.addEventListener("input", () => keep({ sheet: frame.dataset.state, code: area.value }));
// A phone's keyboard sends no key codes, but it does say what it is about to insert.
area.addEventListener("beforeinput", (event) => {
  const line = lineBeforeCaret();
  const straight = event.inputType === "insertText" && event.data?.length === 1 && { "“": '"', "”": '"', "‘": "'", "’": "'" }[event.data];
  const indent = event.inputType === "insertLineBreak" && line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : "");
  if (event.inputType === "deleteContentBackward" && area.selectionStart === area.selectionEnd && /^( {4})+$/.test(line)) {
    area.selectionStart -= INDENT.length;
  } else if (straight || indent) {
    event.preventDefault();
    insert(straight || `\n${indent}`);
  }
});
area.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) document.querySelector("[name=run-code]").click();
  else if (event.key === "Tab" && !event.shiftKey && !leavesOnTab) insert(INDENT);
  else return void (leavesOnTab = event.key === "Escape");
  event.preventDefault();
});
// Someone who only tabs through the page must not be caught in the editor.
area.addEventListener("focus", () => (leavesOnTab = true));
area.addEventListener("pointerup", () => (leavesOnTab = false));
const keys = frame.querySelector(".keys");
keys.addEventListener("pointerdown", (event) => event.preventDefault()); // the keyboard stays up
keys.addEventListener("click", ({ target }) => target.value && insert(target.value));
new MutationObserver(numberLines).observe(frame, { subtree: true, attributeFilter: ["hidden", "data-state"] });
