// What the page's Python calls: the work that it could not do in time, or cannot reach.
import { within } from "./patience.js";

export * as engine from "./engine.js";
export * as film from "./film.js";
export * as images from "./images.js";
export * as preferences from "./preferences.js";
export * as sensor from "./sensor.js";
export * as store from "./store.js";
export { openFeed } from "./camera-feed.js";
export { saveFile } from "./canvas.js";
export { paintDrawing, paintPicture } from "./drawing.js";
export { within } from "./patience.js";
export { paintPlot } from "./plot.js";
// MicroPython cannot touch a window of another origin.
export const isFramed = window.top !== window;

/** The code panel's commands. Its editor is loaded with the first of them. */
const withEditor = (action) => (given, emit) =>
  within(60, import("./code.js")).then(
    (editor) => editor[action](given, emit),
    () => emit(...(action === "open" ? ["CodeRecalled"] : ["CodeEnded", { trouble: "download" }])),
  );
export const code = Object.fromEntries(["open", "keep", "run", "stop", "close", "share"].map((name) => [name, withEditor(name)]));

/** A script, and the source of these Python modules of the page. */
async function fetchWith(importing, modules) {
  const source = (name) => fetch(`page/${name}`).then((response) => (response.ok ? response.text() : Promise.reject()));
  const [script, ...sources] = await within(60, Promise.all([importing, ...modules.map(source)]));
  return { script, sources };
}
export const fetchCheck = (...modules) => fetchWith(import("./check.js"), modules);
export const fetchClassroom = (...modules) => fetchWith(import("./classroom.js"), modules);
