// The page's end of the line to the engine. Frames pass here without touching the page's Python.
import { keepSpare } from "./spares.js";

const isStored = Boolean(navigator.serviceWorker?.controller);

let worker, port, listener;
let isLaunched = false;
let unsent = [];
let waiting = [];

/** For the report of "Check this device". */
export const lastFailure = {};

function adopt(_, started) {
  worker = started;
  worker.onerror = () => {};
  worker.addEventListener("message", ({ data }) => data?.port && connect(data.port));
}

async function launch(withOpenCv) {
  isLaunched = true;
  // Before this, PyScript makes a worker without its hooks, and WebKit would import it half evaluated.
  await customElements.whenDefined("py-script");
  const { PyWorker, hooks } = await import("./vendor/core.js");
  hooks.main.onWorker.add(adopt);
  const wishes = [withOpenCv && "opencv", isStored && "stored"].filter(Boolean).join("&");
  const interpreter = new URL(`worker.js?${wishes}`, document.baseURI).href;
  const options = { version: interpreter, config: { sync_main_only: true }, async: true };
  PyWorker("engine.py", options).catch((error) => fail(port ? "crash" : "download", error));
}

// A stored engine starts beside the page. On a first visit the page goes first, so that the camera can be aimed.
if (isStored) launch(["", "#measure"].includes(location.hash));

/** `listeners` has `progress(received, wanted)`, `failure(kind)` and `reply(reply)`. */
export function start(withOpenCv, listeners) {
  listener = listeners;
  if (!isLaunched) launch(withOpenCv);
}

/** Resolves once the engine has handled the event: to true, or to false if it died first. */
export function send(event, buffer, isPicture = false) {
  const now_s = (performance.timeOrigin + performance.now()) / 1000;
  const message = { json: JSON.stringify({ ...event, now_s }), bytes: buffer && new Uint8Array(buffer), isPicture };
  if (port) post(message);
  else unsent.push(message);
  return new Promise((resolve) => waiting.push(resolve));
}

/** How a device, such as the store, answers the panel that gave it a command: `emit("ClassName", { field })`. */
export const emitter = (panel) => (type, { data, ...fields } = {}) => send({ ...fields, panel, type }, data);

function post(message) {
  port.postMessage(message, message.bytes ? [message.bytes.buffer] : []);
}

function connect(opened) {
  port = opened;
  port.onmessage = ({ data }) => {
    if (data.spare) return keepSpare(data.spare);
    if (data.progress) return listener?.progress(...data.progress);
    if (data.failure) return fail(data.failure, data.detail);
    const reply = JSON.parse(data.json, (_, value) => (value?.$array === undefined ? value : data.arrays[value.$array]));
    waiting.shift()(true);
    listener.reply(reply);
  };
  unsent.splice(0).forEach(post);
}

function fail(kind, detail) {
  if (!worker) return;
  console.error(detail);
  Object.assign(lastFailure, { kind, detail });
  worker.terminate();
  port?.close();
  worker = port = undefined;
  isLaunched = false;
  unsent = [];
  waiting.splice(0).forEach((resolve) => resolve(false));
  listener?.failure(kind);
}
