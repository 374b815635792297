// The trials of "Check this device" that reach past Python. They gather facts and judge nothing. Loaded only at #check.
import { lastFailure } from "./engine.js";
import { frameReader } from "./frames.js";
import { within } from "./patience.js";
import { pixelReader } from "./pixels.js";

export { watchCamera } from "./camera-watch.js";

const FILMS = { "H.264": "h264", HEVC: "hevc", VP9: "vp9" };
const FILM_FRAMES = 6;
const STORE = "pendweb-check";
const COUNTING_MS = 3000;
const TRACKING_MS = 4000;
const LONGEST_TRIAL_S = 15;
// More free space than this makes no difference, and its exact amount would help to tell devices apart.
const PLENTY_MB = 1000;

const causeOf = (error) => String(error?.name ?? error?.code ?? error);

/** Nothing here names a person, a place or the page's address. */
export async function describeDevice() {
  const packs = await within(LONGEST_TRIAL_S, fetch("packs.json").then((response) => response.json())).catch(() => null);
  const features = {
    VideoDecoder: window.VideoDecoder,
    MediaStreamTrackProcessor: window.MediaStreamTrackProcessor,
    requestVideoFrameCallback: HTMLVideoElement.prototype.requestVideoFrameCallback,
    "WebAssembly.Suspending": WebAssembly.Suspending,
    wakeLock: navigator.wakeLock,
  };
  return {
    build: packs?.pendweb.sha256.slice(0, 12),
    browser: navigator.userAgent,
    cores: navigator.hardwareConcurrency,
    memory_gb: navigator.deviceMemory,
    touch: navigator.maxTouchPoints > 0,
    screen: `${screen.width} x ${screen.height}, turned ${screen.orientation?.angle ?? window.orientation}`,
    secure: isSecureContext,
    lacks: Object.keys(features).filter((name) => !features[name]).join(", ") || "nothing",
  };
}

export function engineFailure() {
  const detail = String(lastFailure.detail ?? "").replace(/(blob:)?https?:\/\/\S*\//g, "");
  return { failure: lastFailure.kind ?? "crash", detail: detail.replace(/\s+/g, " ").slice(-300) };
}

/** In a database of its own, so that the notebook is not touched. */
export const tryStorage = () => within(LONGEST_TRIAL_S, (async () => {
  const opening = indexedDB.open(STORE);
  opening.onupgradeneeded = () => opening.result.createObjectStore("trial");
  await new Promise((resolve, reject) => Object.assign(opening, { onsuccess: resolve, onerror: () => reject(opening.error) }));
  try {
    const writing = opening.result.transaction("trial", "readwrite");
    writing.objectStore("trial").put("0".repeat(100_000), "run");
    await new Promise((resolve, reject) => Object.assign(writing, { oncomplete: resolve, onabort: () => reject(writing.error) }));
  } finally {
    opening.result.close();
    indexedDB.deleteDatabase(STORE);
  }
  const space = await navigator.storage?.estimate?.().catch(() => null);
  return {
    free_mb: space?.quota && Math.min(PLENTY_MB, Math.round((space.quota - space.usage) / 1e6)),
    offline_copy: Boolean(navigator.serviceWorker?.controller),
  };
})());

/** For each format, the way that read it: "decoder" or "element". Or else why it was not read. */
export async function tryVideos() {
  const tryOne = async ([format, name]) => [format, await within(LONGEST_TRIAL_S, readFilm(name)).catch(causeOf)];
  return Object.fromEntries(await Promise.all(Object.entries(FILMS).map(tryOne)));
}

/** Each film is stored on its side, as a phone's is. Upright, its top is white and its bottom black. */
async function readFilm(name) {
  const [{ openVideo }, response] = await Promise.all([import("./video-file.js"), fetch(`trial-films/${name}.mp4`)]);
  const video = await openVideo(await response.blob());
  const read = pixelReader({ width: 30, height: 40 });
  let [count, way] = [0, "decoder"];
  try {
    for await (const picture of video.pictures(0)) {
      const pixels = await read(picture).finally(picture.close);
      if (!(pixels[1] > 200 && pixels[4 * 29 + 1] > 200 && pixels.at(-3) < 55)) return "wrong-picture";
      if (!picture.frame) way = "element";
      count++;
    }
  } finally {
    video.close();
  }
  return count === FILM_FRAMES ? way : "frames-lost";
}

/** `use` gets each picture that comes in this time, and at least three. */
async function watchFor(milliseconds, watch, use) {
  for (let count = 0, until = performance.now() + milliseconds; count < 3 || performance.now() < until; count++) {
    const picture = await watch.next();
    if (!picture) throw { code: "ended" };
    await within(LONGEST_TRIAL_S, use(picture)).finally(picture.close);
  }
}

export async function countFrames(watch, video) {
  const { facingMode, frameRate } = video.srcObject.getVideoTracks()[0].getSettings();
  const frames = [];
  await watchFor(COUNTING_MS, watch, async ({ seconds, number }) => frames.push([seconds, number, performance.now() / 1000]));
  return { frames, clock: watch.clock, size: `${video.videoWidth} x ${video.videoHeight}`, facing: facingMode, preview_rate_hz: frameRate };
}

/** Shows a frame as the tracker would get it. Given the engine's working size, also times reading and tracking. */
export async function readFrames(watch, video, workingSize, canvas) {
  const { videoWidth, videoHeight } = video;
  const size = workingSize ?? { width: videoWidth >> 2, height: videoHeight >> 2 };
  const [readPixels, read] = [pixelReader(size), frameReader(size, videoWidth, videoHeight)];
  const facts = {};
  await watchFor(0, watch, async (picture) => {
    const [asOnScreen, pixels] = await Promise.all([readPixels({ draw: picture.draw }), readPixels(picture)]);
    const difference = pixels.reduce((sum, level, index) => sum + Math.abs(level - asOnScreen[index]), 0);
    facts.difference_from_screen = difference / (3 * size.width * size.height);
    facts.orientation = picture.rotation === undefined ? "drawn by the browser" : `planes turned by ${picture.rotation}`;
    Object.assign(canvas, { width: size.width, height: size.height });
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels), size.width), 0, 0);
  });
  if (!workingSize) return facts;
  const [readMs, trackMs] = [[], []];
  await watchFor(TRACKING_MS, watch, async (picture) => {
    const startMs = performance.now();
    const reading = await read("TrialFrame", picture);
    const sentMs = performance.now();
    if (!(await reading.send({ panel: "check" }))) throw { code: "crash" };
    readMs.push(sentMs - startMs);
    trackMs.push(performance.now() - sentMs);
  });
  // A few frames pay for setting up and for a search, which a real run does only at its start.
  const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
  return { ...facts, read_ms: median(readMs), track_ms: median(trackMs), slowest_track_ms: Math.max(...trackMs) };
}

/** Whether the clipboard took the element's text. If not, the text is selected. */
export async function copy(element) {
  try {
    await within(LONGEST_TRIAL_S, navigator.clipboard.writeText(element.textContent));
    return true;
  } catch {
    getSelection().selectAllChildren(element);
    return false;
  }
}
