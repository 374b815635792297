// The Measure panel's commands for files: the page holds them, and the engine asks for what it needs.
import { frameReader } from "./frames.js";
import { within } from "./patience.js";

// Decoding runs this far ahead of tracking, so that the two overlap.
const FRAMES_AHEAD = 3;
// A file may lie in a cloud drive, and the video reader is fetched when first needed.
const LONGEST_WAIT_S = 60;
const LATE_MS = 30, LONGEST_STILL_MS = 200;

let files = [];
let film = null;

/** Keep the user's files, and describe them to the engine. */
export async function offer(chosen, emit) {
  files = [...chosen];
  const describe = ({ name, size }, index) => ({ index, count: files.length, name, size_bytes: size });
  await Promise.all(files.map((file, index) => emit("FileOffered", describe(file, index))));
}

export async function read({ index }, emit) {
  try {
    emit("FileRead", { name: files[index].name, data: await within(LONGEST_WAIT_S, files[index].arrayBuffer()) });
  } catch {
    emit("FileFailed", { cause: "gone" });
  }
}

export async function open({ index }, emit) {
  close();
  const opening = (film = {});
  const { openVideo } = await within(LONGEST_WAIT_S, import("./video-file.js")).catch(() => ({}));
  try {
    if (!openVideo) throw { code: "download" };
    const video = await openVideo(files[index]);
    if (film !== opening) return video.close();
    film.video = video;
    const { width, height, duration: duration_s, captureRate: capture_rate_hz, frameInterval: frame_interval_s } = video;
    emit("VideoOpened", { size_px: [width, height], duration_s, capture_rate_hz, frame_interval_s });
  } catch ({ code, codec }) {
    if (film === opening) emit("FileFailed", { cause: typeof code === "string" ? code : "unreadable", codec: codec ?? "" });
  }
}

/** Every frame of a stretch, as fast as the engine takes them. */
export async function play({ from = 0, to, ...size }, emit) {
  const playing = film;
  if (!playing?.video) return;
  const pass = (playing.pass = {});
  const isWanted = () => film === playing && playing.pass === pass;
  const read = frameReader(size, playing.video.width, playing.video.height);
  const sent = [emit("VideoStarted")];
  let ending = "whole";
  try {
    for await (const picture of playing.video.pictures(from)) {
      if (picture.seconds > (to ?? Infinity)) {
        picture.close();
        break;
      }
      const reading = await within(LONGEST_WAIT_S, read("VideoFrame", picture)).finally(picture.close);
      if (!isWanted()) return;
      sent.push(reading.send());
      if (sent.length >= FRAMES_AHEAD && !(await sent.shift())) return;
    }
  } catch (error) {
    ending = error?.code === "stalled" ? "stalled" : "damaged";
  }
  if (isWanted()) emit("VideoEnded", { ending });
}

/** A stretch at its own pace, for the eye. Frames that are late are left out, but not all of them. */
export async function watch({ from, to, ...size }, emit) {
  const playing = film;
  if (!playing?.video) return;
  const pass = (playing.pass = {});
  const isWanted = () => film === playing && playing.pass === pass;
  const read = frameReader(size, playing.video.width, playing.video.height);
  let originMs, shownMs;
  try {
    for await (const picture of playing.video.pictures(from)) {
      originMs ??= performance.now() - 1000 * picture.seconds;
      const earlyMs = originMs + 1000 * picture.seconds - performance.now();
      const isOver = !isWanted() || picture.seconds > to;
      if (isOver || (earlyMs < -LATE_MS && performance.now() - shownMs < LONGEST_STILL_MS)) {
        picture.close();
        if (isOver) break;
        continue;
      }
      const reading = await within(LONGEST_WAIT_S, read("VideoScrubbed", picture)).finally(picture.close);
      await new Promise((resolve) => setTimeout(resolve, originMs + 1000 * picture.seconds - performance.now()));
      if (!isWanted()) return reading.drop();
      await reading.send();
      shownMs = performance.now();
    }
  } catch {
    // It stops where the file is damaged.
  }
  if (isWanted()) emit("VideoEnded", { ending: "whole" });
}

export function pause() {
  if (film) film.pass = null;
}

/** Show one moment. While a picture is being decoded, only the latest wish is kept. */
export async function scrub({ seconds, ...size }) {
  const shown = film;
  if (!shown?.video) return;
  const busy = shown.wanted !== undefined;
  shown.wanted = seconds;
  if (busy) return;
  shown.read ??= frameReader(size, shown.video.width, shown.video.height);
  try {
    for (let done; film === shown && done !== shown.wanted; ) {
      done = shown.wanted;
      const picture = await shown.video.pictureAt(done);
      const reading = await within(LONGEST_WAIT_S, shown.read("VideoScrubbed", picture)).finally(picture.close);
      await reading.send();
    }
  } catch {
    // A damaged moment leaves the last picture in place.
  }
  shown.wanted = undefined;
}

export function close() {
  film?.video?.close();
  film = null;
}
