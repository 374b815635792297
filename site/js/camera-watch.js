// Two ways to see each frame of a camera. Both give `{ clock, next(), close() }`.
// `next()` resolves to a picture, with its `seconds` and a `number` that also counts missed frames, or to nothing at the end.

const CLOCKS = {
  capture: (_, frame) => frame.captureTime / 1000,
  media: (_, frame) => frame.mediaTime,
  display: (now) => now / 1000,
};
// Enough to ride out the painting of a plot. A camera has few buffers to lend.
const HELD_FRAMES = 4;
const PREVIEW_RATE_HZ = 30;
const PROOF_MS = 2000;

/** The better way that really works, with the best clock that really runs. */
export async function watchCamera(video) {
  const [first, second] = [await nextShown(video), await nextShown(video)];
  const clock = Object.keys(CLOCKS).find((name) => CLOCKS[name](...second) > CLOCKS[name](...first)) ?? "display";
  const direct = clock === "capture" && window.MediaStreamTrackProcessor && (await watchCopy(video).catch(() => null));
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

/** Takes the frames from a copy of the track, so that the screen need not show them all. Null if that does not work. */
async function watchCopy(video) {
  const [shown] = video.srcObject.getVideoTracks();
  const [copy, wishes] = [shown.clone(), shown.getConstraints()];
  const isFast = shown.getSettings().frameRate > 1.5 * PREVIEW_RATE_HZ;
  let watch;
  async function prove() {
    watch = watchTrack(copy, video);
    if (isFast) await shown.applyConstraints({ ...wishes, frameRate: { max: PREVIEW_RATE_HZ } }).then(() => nextShown(video));
    return (await nextSeconds(watch)) < (await nextSeconds(watch));
  }
  const tooLong = new Promise((resolve) => setTimeout(resolve, PROOF_MS));
  if (await Promise.race([prove().catch(() => false), tooLong])) return watch;
  watch?.close();
  copy.stop();
  if (isFast) await shown.applyConstraints(wishes);
  return null;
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

async function nextSeconds(watch) {
  const picture = await watch.next();
  picture?.close();
  return picture?.seconds;
}
