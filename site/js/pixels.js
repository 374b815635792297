// A picture's pixels at the size that the engine asked for, by the quickest way that gives the right ones.
import { hasPlanes, planeReader } from "./planes.js";

// Two ways to reduce one picture differ by less than this many grey levels, on average.
const MOST_DIFFERENCE = 10;

/** How far a source's planes have proved right. Chromium caches each frame that is drawn, so a source keeps its trial. */
export const newTrial = () => ({ frames: 0, trustsPlanes: true });

/** Gives an async function to RGBA. A picture can `draw(pen, width, height)`, and may give a `frame()` and its `rotation`. */
export function pixelReader({ width, height }, trial = newTrial()) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
  const readPlanes = planeReader(width, height);

  function drawn(picture) {
    pen.imageSmoothingQuality = trial.trustsPlanes ? "low" : "high"; // Chromium caches copies of what it smooths well.
    picture.draw(pen, width, height);
    return pen.getImageData(0, 0, width, height).data;
  }

  async function fromPlanes(picture) {
    let frame;
    try {
      frame = picture.frame();
      return hasPlanes(frame) ? await readPlanes(frame, picture.rotation ?? frame.rotation ?? 0) : null;
    } catch {
      return null;
    } finally {
      frame?.close();
    }
  }

  // A browser may turn a phone's picture without saying so, so frames 1, 16, 256 and so on are read both ways.
  return async (picture) => {
    if (!trial.trustsPlanes) return drawn(picture);
    const reference = Math.log2(++trial.frames) % 4 === 0 ? drawn(picture) : null;
    const pixels = await fromPlanes(picture);
    trial.trustsPlanes = pixels && (!reference || showTheSame(pixels, reference));
    return trial.trustsPlanes ? pixels : (reference ?? drawn(picture));
  };
}

function showTheSame(some, others) {
  let [upright, upsideDown] = [0, 0];
  for (let green = 1; green < some.length; green += 4) {
    upright += Math.abs(some[green] - others[green]);
    upsideDown += Math.abs(some[green] - others[some.length - 2 - green]);
  }
  return upright <= Math.min(upsideDown, (MOST_DIFFERENCE * some.length) / 4);
}
