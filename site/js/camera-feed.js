// Hands a camera's frames to the engine, at the size and pace that it orders.
import { watchCamera } from "./camera-watch.js";
import { frameReader } from "./frames.js";

// A frame waits only while the engine draws or thinks for a moment. One that is later than this is dropped.
const LONGEST_WAIT_S = 0.1;

/**
 * Resolves, once the camera runs, to `{ clock, rateHz, listen(listeners), send(order), pause(), close() }`.
 * `listeners` has `rate()`, for each new count of the frames, and `silence()`, for when they stop coming.
 */
export async function openFeed(video) {
  const watch = await watchCamera(video);
  let [line, listener, isOpen] = [null, null, true];

  async function pump() {
    for (let picture; isOpen && (picture = await watch.next()); picture.close()) {
      await line?.offer(picture).catch(console.error);
      if (!isOpen || feed.rateHz === watch.rateHz) continue;
      feed.rateHz = watch.rateHz;
      listener?.rate();
    }
  }

  function pause() {
    line?.close();
    line = null;
  }

  const feed = {
    clock: watch.clock,
    rateHz: watch.rateHz,
    listen: (listeners) => (listener = listeners),
    pause,
    send(order) {
      pause();
      line = lineToEngine(frameReader(order, video.videoWidth, video.videoHeight), order.least_gap_s);
    },
    close() {
      isOpen = false;
      pause();
      watch.close();
    },
  };
  pump().catch(() => isOpen && listener?.silence());
  return feed;
}

function lineToEngine(read, leastGapSeconds) {
  const waiting = [];
  let [isOpen, isSending, lastSeconds, lastSent] = [true, false, -Infinity, null];

  async function deliver() {
    for (isSending = true; isOpen && waiting.length; ) {
      const { reading, number } = waiting.shift();
      const dropped = number - (lastSent ?? number - 1) - 1;
      lastSent = number;
      if (!(await reading.send({ dropped, waiting: waiting.length }))) isOpen = false;
    }
    isSending = false;
  }

  return {
    async offer(picture) {
      const { seconds, number } = picture;
      if (!isOpen || !(seconds > lastSeconds + leastGapSeconds)) return;
      lastSeconds = seconds;
      while (waiting[0]?.seconds < seconds - LONGEST_WAIT_S) waiting.shift().reading.drop();
      waiting.push({ reading: await read("CameraFrame", picture), seconds, number });
      if (!isSending) deliver();
    },
    close: () => (isOpen = false),
  };
}
