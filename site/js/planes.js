// Reads a frame straight from its brightness and colour planes.
// A canvas first converts the whole frame to RGB, which takes most of a frame's time at 720p and 60 fps.
import { planeMaker, reduced, roomFor } from "./reducing.js";
import { spareBuffer } from "./spares.js";

const RED_AND_BLUE_SHARES = { bt709: [0.2126, 0.0722], other: [0.299, 0.114] };
// Colours are mixed in whole numbers, with this many binary places.
const PLACES = 12;
const OPAQUE = 0xff << 24;

export const hasPlanes = (frame) => ["I420", "NV12"].includes(frame.format) && !frame.flip;

/** Gives an async function from a VideoFrame, and its clockwise rotation, to upright RGBA of this size. */
export function planeReader(width, height) {
  const makers = [planeMaker(), planeMaker(), planeMaker()];
  let bytes = roomFor(0);
  return async (frame, rotation) => {
    if (bytes.byteLength - 4 < frame.allocationSize()) bytes = roomFor(frame.allocationSize());
    const [columns, rows] = [frame.visibleRect.width, frame.visibleRect.height];
    const [luma, ...colours] = (await frame.copyTo(bytes)).map(({ offset, stride }, index) => {
      const spacing = index ? 2 : 1;
      return { bytes, offset, stride, columns: columns / spacing, rows: rows / spacing };
    });
    const planes = [luma, ...(frame.format === "NV12" ? parted(colours[0], makers.slice(1)) : colours)];
    const size = rotation % 180 ? [height, width] : [width, height];
    return uprightRgba(planes.map((plane, index) => reduced(plane, size, makers[index])), rotation, frame.colorSpace);
  };
}

/** NV12 interleaves its two colours in one plane. */
function parted({ bytes, offset, stride, columns, rows }, makers) {
  const planes = makers.map((newPlane) => newPlane(columns, rows));
  const [{ bytes: blue, stride: width }, { bytes: red }] = planes;
  for (let y = 0; y < rows; y++) {
    for (let from = offset + y * stride, to = y * width, end = to + width; to < end; from += 4, to += 2) {
      const four = bytes.getInt32(from, true);
      blue.setUint16(to, (four & 0xff) | ((four >> 8) & 0xff00), true);
      red.setUint16(to, ((four >> 8) & 0xff) | ((four >> 16) & 0xff00), true);
    }
  }
  return planes;
}

/** Five gains, and the level of black. */
function gainsOf({ matrix, fullRange }) {
  const [redShare, blueShare] = RED_AND_BLUE_SHARES[matrix] ?? RED_AND_BLUE_SHARES.other;
  const [luma, colour] = fullRange ? [1, 1] : [255 / 219, 255 / 224];
  const [red, blue, greenShare] = [2 * (1 - redShare) * colour, 2 * (1 - blueShare) * colour, 1 - redShare - blueShare];
  const gains = [luma, red, blue, (red * redShare) / greenShare, (blue * blueShare) / greenShare];
  return Int32Array.of(...gains.map((gain) => Math.round(gain * 2 ** PLACES)), fullRange ? 0 : 16);
}

function uprightRgba(planes, rotation, colorSpace) {
  const [{ columns: width, rows: height }] = planes;
  // Where the first pixel goes, and how far a step to the right and a step down move it.
  const [first, right, down] = {
    0: [0, 1, width],
    90: [height - 1, height, -1],
    180: [width * height - 1, -1, -width],
    270: [(width - 1) * height, -height, 1],
  }[rotation];
  const [rgba, gains] = [new Int32Array(spareBuffer(4 * width * height)), gainsOf(colorSpace)];
  const [luma, blue, red] = planes.map(({ bytes, offset, stride }) => ({ levels: new Uint8Array(bytes.buffer, offset), stride }));
  for (let y = 0; y < height; y++) mixRow(luma, blue, red, y, width, gains, rgba, first + y * down, right);
  return new Uint8ClampedArray(rgba.buffer);
}

function mixRow(luma, blue, red, y, width, gains, rgba, start, step) {
  // Unpacked with brackets, these would not be known to be whole, and the loop would take three times as long.
  const lumaGain = gains[0], redGain = gains[1], blueGain = gains[2], redInGreen = gains[3], blueInGreen = gains[4];
  const black = gains[5], lumaRow = (y * luma.stride) | 0, blueRow = (y * blue.stride) | 0, redRow = (y * red.stride) | 0;
  const lumas = luma.levels, blues = blue.levels, reds = red.levels;
  for (let x = 0, to = start | 0; x < (width | 0); x++, to = (to + step) | 0) {
    const grey = Math.imul(lumaGain, lumas[lumaRow + x] - black) + (1 << (PLACES - 1));
    const redder = reds[redRow + x] - 128;
    const bluer = blues[blueRow + x] - 128;
    let r = (grey + Math.imul(redGain, redder)) >> PLACES;
    let g = (grey - Math.imul(redInGreen, redder) - Math.imul(blueInGreen, bluer)) >> PLACES;
    let b = (grey + Math.imul(blueGain, bluer)) >> PLACES;
    if ((r | g | b) >> 8) {
      r = clipped(r);
      g = clipped(g);
      b = clipped(b);
    }
    rgba[to] = OPAQUE | (b << 16) | (g << 8) | r;
  }
}

const clipped = (level) => Math.min(Math.max(level, 0), 255);
