// Makes a plane of bytes smaller. Each result is the mean of the area that it covers, so no centroid moves.
// A plane is `{ bytes, offset, stride, columns, rows }`. Its bytes are read four at a time, and summed two to a number.

const EVERY_OTHER_BYTE = 0xff00ff;
// The weights of the rows in one mean add up to this, so that a sum of bytes fits in 16 bits.
const WHOLE_WEIGHT = 256;

/** Gives a function that makes planes. It keeps the bytes of each size, to use them for the next frame. */
export function planeMaker() {
  const made = new Map();
  return (columns, rows) => {
    const [key, stride] = [`${columns} ${rows}`, Math.ceil(columns)];
    if (!made.has(key)) made.set(key, { bytes: roomFor(stride * Math.ceil(rows)), offset: 0, stride, columns, rows });
    return made.get(key);
  };
}

export const roomFor = (byteCount) => new DataView(new ArrayBuffer(byteCount + 4));

/** By halves as far as they go, since that is several times quicker than any other ratio. */
export function reduced(plane, [width, height], newPlane) {
  const { columns, rows } = plane;
  if (columns === width && rows === height) return plane;
  const halves = columns >= 2 * width && rows >= 2 * height && columns % 2 === 0 && rows % 2 === 0;
  if (halves) return reduced(halve(plane, newPlane(columns / 2, rows / 2)), [width, height], newPlane);
  return average(plane, newPlane(width, height));
}

function halve({ bytes, offset, stride }, result) {
  const { bytes: halved, columns, rows } = result;
  for (let y = 0; y < rows; y++) halveRow(bytes, (offset + 2 * y * stride) | 0, stride | 0, halved, (y * columns) | 0, columns | 0);
  return result;
}

function halveRow(bytes, from, stride, halved, start, width) {
  for (let x = 0; x < width; x += 2) {
    const above = bytes.getInt32(from + 2 * x, true);
    const below = bytes.getInt32(from + 2 * x + stride, true);
    const evens = (above & EVERY_OTHER_BYTE) + (below & EVERY_OTHER_BYTE);
    const odds = ((above >> 8) & EVERY_OTHER_BYTE) + ((below >> 8) & EVERY_OTHER_BYTE);
    const means = ((evens + odds + 0x20002) >> 2) & EVERY_OTHER_BYTE;
    halved.setUint16(start + x, means | (means >> 8), true);
  }
}

function average({ bytes, offset, stride, columns, rows }, result) {
  const [across, down] = [columns / result.columns, rows / result.rows];
  const words = Math.ceil(columns / 4);
  const [evens, odds, totals] = [words, words, 4 * words + 2].map((length) => new Int32Array(length));
  for (let y = 0; y < result.rows; y++) {
    const top = y * down;
    const bottom = Math.min(rows, top + down);
    evens.fill(0);
    odds.fill(0);
    for (let row = Math.floor(top), weightAbove = 0; row < bottom; row++) {
      const weight = Math.round((WHOLE_WEIGHT * (Math.min(row + 1, bottom) - top)) / down) - weightAbove;
      addRow(bytes, offset + row * stride, weight, evens, odds);
      weightAbove += weight;
    }
    totalAlong(evens, odds, totals);
    shareOut(totals, across, result.bytes, y * result.columns, result.columns);
  }
  return result;
}

function addRow(bytes, start, weight, evens, odds) {
  for (let word = 0; word < evens.length; word++) {
    const four = bytes.getInt32(start + 4 * word, true);
    evens[word] += Math.imul(four & EVERY_OTHER_BYTE, weight);
    odds[word] += Math.imul((four >> 8) & EVERY_OTHER_BYTE, weight);
  }
}

function totalAlong(evens, odds, totals) {
  for (let word = 0, at = 1, sum = 0; word < evens.length; word++) {
    totals[at++] = sum = (sum + (evens[word] & 0xffff)) | 0;
    totals[at++] = sum = (sum + (odds[word] & 0xffff)) | 0;
    totals[at++] = sum = (sum + (evens[word] >>> 16)) | 0;
    totals[at++] = sum = (sum + (odds[word] >>> 16)) | 0;
  }
}

function shareOut(totals, across, result, start, width) {
  const scale = 1 / (across * WHOLE_WEIGHT);
  for (let x = 0, before = 0; x < width; x++) {
    const right = (x + 1) * across;
    const column = right | 0;
    const upToRight = totals[column] + (right - column) * (totals[column + 1] - totals[column]);
    result.setUint8(start + x, ((upToRight - before) * scale + 0.5) | 0);
    before = upToRight;
  }
}
