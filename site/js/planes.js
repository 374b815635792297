// Reduces a frame straight from its brightness and colour planes.
// A canvas first converts the whole frame to RGB, which takes most of a frame's time at 720p and 60 fps.
import { spareBuffer } from "./spares.js";

// The weights of the rows in one mean add up to this, so that a sum of bytes fits in 16 bits.
const WHOLE_WEIGHT = 256;
const RED_AND_BLUE_SHARES = { bt709: [0.2126, 0.0722], other: [0.299, 0.114] };

export const hasPlanes = (frame) => ["I420", "NV12"].includes(frame.format) && !frame.flip;

/** Gives an async function from a VideoFrame, and its clockwise rotation, to upright RGBA of this size. */
export function planeReader(width, height) {
  const reduced = [0, 1, 2].map(() => new Float32Array(width * height));
  let bytes = new DataView(new ArrayBuffer(0));
  return async (frame, rotation) => {
    const needed = frame.allocationSize() + 4; // Bytes are read four at a time.
    if (bytes.byteLength < needed) bytes = new DataView(new ArrayBuffer(needed));
    const [luma, blue, red] = await frame.copyTo(bytes);
    const [columns, rows] = [frame.visibleRect.width, frame.visibleRect.height];
    const size = rotation % 180 ? [height, width] : [width, height];
    average(bytes, luma, [columns, rows], [reduced[0]], size);
    // NV12 interleaves its two colours in one plane.
    average(bytes, blue, [columns / 2, rows / 2], red ? [reduced[1]] : reduced.slice(1), size);
    if (red) average(bytes, red, [columns / 2, rows / 2], [reduced[2]], size);
    return uprightRgba(reduced, size, rotation, frame.colorSpace);
  };
}

/** Each result is the mean of the area that it covers, parts of pixels included, so no centroid moves. */
function average(bytes, { offset, stride }, [columns, rows], results, [width, height]) {
  const [across, down] = [columns / width, rows / height];
  const words = Math.ceil((Math.ceil(columns) * results.length) / 4);
  const [evens, odds] = [new Int32Array(words), new Int32Array(words)];
  const totals = results.map(() => new Int32Array(4 * words + 2));
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [y * down, Math.min(rows, (y + 1) * down)];
    const weightAbove = (edge) => Math.round((WHOLE_WEIGHT * (Math.min(Math.max(edge, top), bottom) - top)) / down);
    evens.fill(0);
    odds.fill(0);
    for (let row = Math.floor(top); row < bottom; row++) {
      addRow(bytes, offset + row * stride, weightAbove(row + 1) - weightAbove(row), evens, odds);
    }
    (results.length === 1 ? totalAll : totalByTurns)(evens, odds, totals[0], totals[1]);
    results.forEach((result, index) => shareOut(totals[index], across, result, y * width, width));
  }
}

/** Two bytes share each 32-bit sum, which makes this loop over every pixel four times shorter. */
function addRow(bytes, start, weight, evens, odds) {
  for (let word = 0; word < evens.length; word++) {
    const four = bytes.getInt32(start + 4 * word, true);
    evens[word] += Math.imul(four & 0xff00ff, weight);
    odds[word] += Math.imul((four >> 8) & 0xff00ff, weight);
  }
}

/** Running totals along the row. */
function totalAll(evens, odds, totals) {
  for (let word = 0, at = 1, sum = 0; word < evens.length; word++) {
    totals[at++] = sum += evens[word] & 0xffff;
    totals[at++] = sum += odds[word] & 0xffff;
    totals[at++] = sum += evens[word] >>> 16;
    totals[at++] = sum += odds[word] >>> 16;
  }
}

function totalByTurns(evens, odds, evenTotals, oddTotals) {
  for (let word = 0, at = 1, even = 0, odd = 0; word < evens.length; word++, at += 2) {
    evenTotals[at] = even += evens[word] & 0xffff;
    oddTotals[at] = odd += odds[word] & 0xffff;
    evenTotals[at + 1] = even += evens[word] >>> 16;
    oddTotals[at + 1] = odd += odds[word] >>> 16;
  }
}

function shareOut(totals, across, result, start, width) {
  const scale = 1 / (across * WHOLE_WEIGHT);
  for (let x = 0, before = 0; x < width; x++) {
    const right = (x + 1) * across;
    const column = right | 0;
    const upToRight = totals[column] + (right - column) * (totals[column + 1] - totals[column]);
    result[start + x] = (upToRight - before) * scale;
    before = upToRight;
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
