// Two ways to see each frame of a camera. Both give `{ clock, rateHz, next(), close() }`.
// `next()` resolves to a picture, with its `seconds` and a `number` that also counts missed frames, or to nothing at the end.
import { within } from "./patience.js";

const CLOCKS = {
  capture: (_, frame) => frame.captureTime / 1000,
  media: (_, frame) => frame.mediaTime,
  display: (now) => now / 1000,
};
// Enough to ride out the painting of a plot. A camera has few buffers to lend.
const HELD_FRAMES = 4;
const PREVIEW_RATE_HZ = 30;
// A camera that sends no frame for this long has stopped. A copy of its track gets less time, since there is another way.
const SILENCE_S = 10;
const PROOF_S = 3;
// The first count of frames holds up the start, so it is short.
const FIRST_COUNT_S = 0.4;
const COUNT_S = 2;

/**
 * The better way that really works, with the best clock that really runs.
 * This and `next()` reject with the code "stalled" when the camera sends nothing.
 */
export async function watchCamera(video) {
  const stream = video.srcObject;
  const first = await within(SILENCE_S, nextShown(video));
  const second = await within(SILENCE_S, nextShown(video));
  const clock = Object.keys(CLOCKS).find((name) => CLOCKS[name](...second) > CLOCKS[name](...first)) ?? "display";
  const direct = clock === "capture" && window.MediaStreamTrackProcessor && (await watchCopy(video).catch(() => null));
  if (!direct && video.srcObject !== stream) throw { code: "stalled" };
  return direct || within(SILENCE_S, counted(watchVideo(video, clock)));
}

/** Adds `rateHz`, the frames that really come each second. Android states the rate that was asked for, whatever it gives. */
async function counted({ clock, next, close }) {
  let start;
  const watch = {
    clock,
    rateHz: 0,
    close,
    async next() {
      const picture = await within(SILENCE_S, next());
      start ??= picture;
      if (picture?.seconds >= start?.seconds + (watch.rateHz ? COUNT_S : FIRST_COUNT_S)) {
        watch.rateHz = (picture.number - start.number) / (picture.seconds - start.seconds);
        start = picture;
      }
      return picture;
    },
  };
  while (!watch.rateHz) (await watch.next()).close();
  return watch;
}

/** Rejects if another camera has since been given the element. */
async function nextShown(video) {
  const stream = video.srcObject;
  const stamp = await new Promise((resolve) => {
    if (video.requestVideoFrameCallback) return video.requestVideoFrameCallback((...stamp) => resolve(stamp));
    // Without that callback a new frame shows only as a change of the video's time.
    const before = video.currentTime;
    const look = (now) => (video.currentTime !== before ? resolve([now, {}]) : video.srcObject && requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  if (video.srcObject !== stream) throw { code: "stalled" };
  return stamp;
}

/**
 * Works everywhere, but misses a frame whenever the screen does.
 * Its pictures are only drawn, which gives what the screen shows: Safari's `new VideoFrame(video)` is unturned, and does not say so.
 */
function watchVideo(video, clock) {
  let number = 0;
  return {
    clock,
    async next() {
      const [now, shown] = await nextShown(video);
      return {
        seconds: CLOCKS[clock](now, shown),
        number: (number = shown.presentedFrames || number + 1),
        draw: (pen, width, height) => pen.drawImage(video, 0, 0, width, height),
        close() {},
      };
    },
    close() {},
  };
}

/** Takes the frames from a copy of the track, so that the screen need not show them all. Null if that does not work. */
async function watchCopy(video) {
  const [shown] = video.srcObject.getVideoTracks();
  const [copy, wishes] = [shown.clone(), shown.getConstraints()];
  const slowsPreview = shown.getSettings().frameRate > PREVIEW_RATE_HZ;
  // A camera that is turned off during the proof must be free at once, for the next lens.
  video.addEventListener("emptied", () => copy.stop(), { once: true });
  let frames;
  async function prove() {
    if (slowsPreview) await shown.applyConstraints({ ...wishes, frameRate: { max: PREVIEW_RATE_HZ } }).then(() => nextShown(video));
    return counted((frames = watchTrack(copy, video)));
  }
  try {
    return await within(PROOF_S, prove());
  } catch {
    frames?.close();
    copy.stop();
    if (slowsPreview) await within(PROOF_S, shown.applyConstraints(wishes));
    return null;
  }
}

function watchTrack(track, video) {
  const processor = new MediaStreamTrackProcessor({ track, maxBufferSize: HELD_FRAMES });
  const frames = processor.readable.getReader();
  let count = 0;
  return {
    clock: "capture",
    async next() {
      for (let frame; (frame = (await frames.read()).value); frame.close()) {
        // The two differ while the phone is being turned.
        if (frame.displayWidth !== video.videoWidth || frame.displayHeight !== video.videoHeight) continue;
        return {
          seconds: frame.timestamp / 1e6,
          number: ++count + (processor.discardedFrames ?? 0),
          draw: (pen, width, height) => pen.drawImage(frame, 0, 0, width, height),
          frame: () => frame.clone(),
          rotation: frame.rotation,
          close: () => frame.close(),
        };
      }
    },
    async close() {
      track.stop();
      for (let frame; (frame = (await frames.read()).value); ) frame.close();
    },
  };
}
