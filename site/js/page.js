// What the page's Python calls: the work that it could not do in time, or cannot reach.
export * as engine from "./engine.js";
export * as film from "./film.js";
export * as preferences from "./preferences.js";
export * as store from "./store.js";
export { openFeed } from "./camera-feed.js";
export { saveFile } from "./canvas.js";
export { paintDrawing, paintPicture } from "./drawing.js";
export { within } from "./patience.js";
export { paintPlot } from "./plot.js";
// MicroPython cannot touch a window of another origin.
export const isFramed = window.top !== window;
