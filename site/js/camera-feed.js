// Hands a camera's frames to the engine, at the size and pace that it orders.
import { watchCamera } from "./camera-watch.js";
import { frameReader } from "./frames.js";
import { newTrial } from "./pixels.js";

// A frame waits only while the engine draws or thinks for a moment. One that is later than this is dropped.
const LONGEST_WAIT_S = 0.1;

const trials = new Map();

/** One for each camera and each way of holding the phone. */
function trialOf({ srcObject, videoWidth, videoHeight }) {
  const key = [srcObject.getVideoTracks()[0].label, videoWidth, videoHeight, screen.orientation?.angle].join();
  if (!trials.has(key)) trials.set(key, newTrial());
  return trials.get(key);
}

/** Resolves, once the camera runs, to `{ clock, rateHz, send(order), pause(), close() }`. */
export async function openFeed(video) {
  const rateHz = video.srcObject?.getVideoTracks()[0].getSettings().frameRate ?? 0;
  const watch = await watchCamera(video);
  let line = null;
  let isOpen = true;

  (async () => {
    for (let picture; isOpen && (picture = await watch.next()); picture.close()) {
      await line?.offer(picture).catch(console.error);
    }
  })();

  function pause() {
    line?.close();
    line = null;
  }

  return {
    clock: watch.clock,
    rateHz,
    pause,
    send(order) {
      pause();
      line = lineToEngine(frameReader(order, video.videoWidth, video.videoHeight, trialOf(video)), order.least_gap_s);
    },
    close() {
      isOpen = false;
      pause();
      watch.close();
    },
  };
}

function lineToEngine(read, leastGapSeconds) {
  const waiting = [];
  let [isOpen, isSending, lastSeconds, lastSent] = [true, false, -Infinity, null];

  async function deliver() {
    for (isSending = true; isOpen && waiting.length; ) {
      const { reading, number } = waiting.shift();
      const dropped = number - (lastSent ?? number - 1) - 1;
      lastSent = number;
      if (!(await reading.send({ numbers: [dropped, waiting.length] }))) isOpen = false;
    }
    isSending = false;
  }

  return {
    async offer(picture) {
      const { seconds, number } = picture;
      if (!isOpen || !(seconds > lastSeconds + leastGapSeconds)) return;
      lastSeconds = seconds;
      while (waiting[0]?.seconds < seconds - LONGEST_WAIT_S) waiting.shift().reading.drop();
      waiting.push({ reading: await read("frame", picture), seconds, number });
      if (!isSending) deliver();
    },
    close: () => (isOpen = false),
  };
}
