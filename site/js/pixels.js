// A picture's pixels at the size that the engine asked for, the way up that a person sees them.
import { hasPlanes, planeReader } from "./planes.js";

/**
 * Gives an async function to RGBA. A picture can `draw(pen, width, height)` itself upright.
 * Its `frame()` is quicker to read, but lies as the sensor did. So it is read only if the picture states its `rotation`.
 */
export function pixelReader({ width, height }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
  const readPlanes = planeReader(width, height);
  let planesWork = true;

  function drawn(picture) {
    pen.imageSmoothingQuality = "high";
    picture.draw(pen, width, height);
    return pen.getImageData(0, 0, width, height).data;
  }

  async function fromPlanes(picture) {
    let frame;
    try {
      frame = picture.frame();
      return hasPlanes(frame) ? await readPlanes(frame, picture.rotation) : null;
    } catch {
      return null;
    } finally {
      frame?.close();
    }
  }

  return async (picture) => {
    if (!planesWork || picture.rotation === undefined) return drawn(picture);
    const pixels = await fromPlanes(picture);
    planesWork = Boolean(pixels);
    return pixels ?? drawn(picture);
  };
}
