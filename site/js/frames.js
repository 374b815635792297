// Camera frames on their way to the engine, each with its true time.
import { send } from "./engine.js";
import { newTrial, pixelReader } from "./pixels.js";

/** Reads a source's pictures at one size. Each reading gives a function that sends it to the Measure panel. */
export function frameReader(size, fullWidth, fullHeight, trial) {
  const read = pixelReader(size, trial);
  return async (name, picture) => {
    const { buffer } = await read(picture);
    const numbers = [picture.seconds, size.width, size.height, fullWidth, fullHeight];
    return (dropped = 0) => send({ panel: "measure", name, numbers: [...numbers, dropped] }, buffer, true);
  };
}

const CLOCKS = {
  capture: (_, frame) => frame.captureTime / 1000,
  media: (_, frame) => frame.mediaTime,
  display: (now) => now / 1000,
};

function onNextFrame(video, take) {
  if (video.requestVideoFrameCallback) return video.requestVideoFrameCallback(take);
  // Without that callback a new frame shows only as a change of the video's time.
  const before = video.currentTime;
  const look = (now) => (video.currentTime !== before ? take(now, {}) : video.srcObject && requestAnimationFrame(look));
  requestAnimationFrame(look);
}

/** The best clock that really runs. One is chosen for as long as the camera is on. */
export async function chooseClock(video) {
  const next = () => new Promise((resolve) => onNextFrame(video, (...stamp) => resolve(stamp)));
  const [first, second] = [await next(), await next()];
  return Object.keys(CLOCKS).find((clock) => CLOCKS[clock](...second) > CLOCKS[clock](...first)) ?? "display";
}

const trials = new Map();

/** One for each camera and each way of holding the phone. */
function trialOf({ srcObject, videoWidth, videoHeight }) {
  const key = [srcObject.getVideoTracks()[0].label, videoWidth, videoHeight, screen.orientation?.angle].join();
  if (!trials.has(key)) trials.set(key, newTrial());
  return trials.get(key);
}

let stopPump = () => {};
export const stopFrames = () => stopPump();

/** While the engine is busy, only the newest frame waits for it: late frames are dropped, never queued. */
export function pumpFrames(video, clock, order) {
  stopPump();
  const read = frameReader(order, video.videoWidth, video.videoHeight, trialOf(video));
  const source = { draw: (pen, width, height) => pen.drawImage(video, 0, 0, width, height), frame: () => new VideoFrame(video) };
  let [running, isReading, isSending, newest, lastSeconds] = [true, false, false, null, -Infinity];
  let [offered, lastSent] = [0, null];
  stopPump = () => (running = false);

  async function deliver() {
    for (isSending = true; running && newest; ) {
      const { sendFrame, number } = newest;
      const dropped = number - (lastSent ?? number - 1) - 1;
      [newest, lastSent] = [null, number];
      if (!(await sendFrame(dropped))) running = false;
    }
    isSending = false;
  }

  onNextFrame(video, async function take(now, frame) {
    if (!running) return;
    onNextFrame(video, take);
    const seconds = CLOCKS[clock](now, frame);
    if (!(seconds > lastSeconds + order.least_gap_s)) return;
    const number = (offered = frame.presentedFrames || offered + 1); // The browser also counts frames that we never saw.
    if (isReading) return;
    [isReading, lastSeconds] = [true, seconds];
    const sendFrame = await read("frame", { ...source, seconds }).finally(() => (isReading = false));
    newest = { sendFrame, number };
    if (!isSending) deliver();
  });
}
