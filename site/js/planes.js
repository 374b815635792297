// Reduces a frame straight from its brightness and colour planes.
// A canvas first converts the whole frame to RGB, which takes most of a frame's time at 720p and 60 fps.
import { spareBuffer } from "./spares.js";

const RED_AND_BLUE_SHARES = { bt709: [0.2126, 0.0722], other: [0.299, 0.114] };

export const hasPlanes = (frame) => ["I420", "NV12"].includes(frame.format) && !frame.flip;

/** Gives an async function from a VideoFrame, and its clockwise rotation, to upright RGBA of this size. */
export function planeReader(width, height) {
  const reduced = [0, 1, 2].map(() => new Float32Array(width * height));
  let bytes = new Uint8Array(0);
  return async (frame, rotation) => {
    if (bytes.length < frame.allocationSize()) bytes = new Uint8Array(frame.allocationSize());
    const [luma, blue, red] = await frame.copyTo(bytes);
    const [columns, rows] = [frame.visibleRect.width, frame.visibleRect.height];
    const size = rotation % 180 ? [height, width] : [width, height];
    const step = red ? 1 : 2; // NV12 interleaves its two colours.
    average(bytes, luma, 1, [columns, rows], reduced[0], size);
    average(bytes, blue, step, [columns / 2, rows / 2], reduced[1], size);
    average(bytes, red ?? { ...blue, offset: blue.offset + 1 }, step, [columns / 2, rows / 2], reduced[2], size);
    return uprightRgba(reduced, size, rotation, frame.colorSpace);
  };
}

/** Each result is the mean of the area that it covers, parts of pixels included, so no centroid moves. */
function average(bytes, { offset, stride }, step, [columns, rows], result, [width, height]) {
  const [across, down, count] = [columns / width, rows / height, Math.ceil(columns)];
  const line = new Float64Array(count + 1);
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [y * down, Math.min(rows, (y + 1) * down)];
    line.fill(0);
    for (let row = Math.floor(top); row < bottom; row++) {
      const weight = (Math.min(bottom, row + 1) - Math.max(top, row)) / (across * down);
      for (let x = 0, at = offset + row * stride; x < count; x++, at += step) line[x] += weight * bytes[at];
    }
    for (let x = 0, column = 0, sum = 0, before = 0; x < width; x++) {
      const right = (x + 1) * across;
      while (column + 1 <= right) sum += line[column++];
      const upToRight = sum + (right - column) * line[column];
      result[y * width + x] = upToRight - before;
      before = upToRight;
    }
  }
}

function uprightRgba([luma, blue, red], [width, height], rotation, { matrix, fullRange }) {
  const [redShare, blueShare] = RED_AND_BLUE_SHARES[matrix] ?? RED_AND_BLUE_SHARES.other;
  const [black, lumaGain, colourGain] = fullRange ? [0, 1, 1] : [16, 255 / 219, 255 / 224];
  const [redGain, blueGain] = [2 * (1 - redShare) * colourGain, 2 * (1 - blueShare) * colourGain];
  const [redInGreen, blueInGreen] = [redShare, blueShare].map((share) => share / (1 - redShare - blueShare));
  // Where the first pixel goes, and how far a step to the right and a step down move it.
  const [first, right, down] = {
    0: [0, 1, width],
    90: [height - 1, height, -1],
    180: [width * height - 1, -1, -width],
    270: [(width - 1) * height, -height, 1],
  }[rotation];
  const rgba = new Uint8ClampedArray(spareBuffer(4 * width * height));
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0, to = 4 * (first + y * down); x < width; x++, from++, to += 4 * right) {
      const grey = lumaGain * (luma[from] - black);
      const redder = redGain * (red[from] - 128);
      const bluer = blueGain * (blue[from] - 128);
      rgba[to] = grey + redder;
      rgba[to + 1] = grey - redInGreen * redder - blueInGreen * bluer;
      rgba[to + 2] = grey + bluer;
      rgba[to + 3] = 255;
    }
  }
  return rgba;
}
