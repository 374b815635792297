// Two ways to see each frame of a camera. Both give `{ clock, next(), close() }`.
// `next()` resolves to a picture with its `seconds`, and a `number` that also counts the frames that were missed.

const CLOCKS = {
  capture: (_, frame) => frame.captureTime / 1000,
  media: (_, frame) => frame.mediaTime,
  display: (now) => now / 1000,
};
// Enough to ride out the painting of a plot. A camera has few buffers to lend.
const HELD_FRAMES = 4;
const PREVIEW_RATE_HZ = 30;
const PROOF_MS = 1000;

/** The better way that really works, with the best clock that really runs. */
export async function watchCamera(video) {
  const [first, second] = [await nextShown(video), await nextShown(video)];
  const clock = Object.keys(CLOCKS).find((name) => CLOCKS[name](...second) > CLOCKS[name](...first)) ?? "display";
  const direct = clock === "capture" && window.MediaStreamTrackProcessor && (await watchTrack(video).catch(() => null));
  return direct || watchVideo(video, clock);
}

function nextShown(video) {
  return new Promise((resolve) => {
    if (video.requestVideoFrameCallback) return video.requestVideoFrameCallback((...stamp) => resolve(stamp));
    // Without that callback a new frame shows only as a change of the video's time.
    const before = video.currentTime;
    const look = (now) => (video.currentTime !== before ? resolve([now, {}]) : video.srcObject && requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
}

/** Works everywhere, but misses a frame whenever the screen does. */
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
        frame: () => new VideoFrame(video),
        close() {},
      };
    },
    close() {},
  };
}

/** Takes the frames from a copy of the track, so the screen need not show them all. */
async function watchTrack(video) {
  const [shown] = video.srcObject.getVideoTracks();
  const track = shown.clone();
  let processor, frames;
  let count = 0;
  const fits = (frame) => frame.displayWidth === video.videoWidth && frame.displayHeight === video.videoHeight;
  const watch = {
    clock: "capture",
    async next() {
      const { value: frame } = await frames.read();
      if (!frame) return null;
      // While the phone is being turned, the video element lags behind.
      if (!fits(frame)) return frame.close(), watch.next();
      return {
        seconds: frame.timestamp / 1e6,
        number: ++count + (processor.discardedFrames ?? 0),
        draw: (pen, width, height) => pen.drawImage(frame, 0, 0, width, height),
        frame: () => frame.clone(),
        close: () => frame.close(),
      };
    },
    close() {
      track.stop();
      frames?.cancel().catch(() => {});
    },
  };
  const giveUp = setTimeout(watch.close, PROOF_MS);
  try {
    processor = new MediaStreamTrackProcessor({ track, maxBufferSize: HELD_FRAMES });
    frames = processor.readable.getReader();
    if (!((await nextSeconds(watch)) < (await nextSeconds(watch)))) throw new Error("The track's clock does not run.");
  } catch (error) {
    watch.close();
    throw error;
  } finally {
    clearTimeout(giveUp);
  }
  const { width, height } = shown.getSettings();
  shown.applyConstraints({ width, height, frameRate: { max: PREVIEW_RATE_HZ } }).catch(() => {});
  return watch;
}

async function nextSeconds(watch) {
  const picture = await watch.next();
  picture?.close();
  return picture?.seconds;
}
