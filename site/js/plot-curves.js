// A plot's curves: how far they reach, and their strokes on the canvas.
import { colour } from "./canvas.js";

// The column of a point that cannot be shown.
const GAP = -2;
// Most graphs rise, so the first two lie clear of the line.
const TAG_CORNERS = [[-1, -1], [1, 1], [1, -1], [-1, 1]];

const plottable = (value, isLog) => Number.isFinite(value) && (!isLog || value > 0);

// The loops over points call no closures. Those would box every number, and a live plot's garbage would swell the heap.
export const pixelOf = ({ zero, slope, isLog }, value) => zero + slope * (isLog ? Math.log10(value) : value);

/** Where the ends of a range, in decades if it is logarithmic, lie on the canvas. */
export function scaleOf([least, most], [from, to], isLog = false) {
  const slope = (to - from) / (most - least);
  return { zero: from - slope * least, slope, isLog };
}

export function turnsBack({ x }) {
  for (let index = 1; index < x.length; index++) if (x[index] < x[index - 1]) return true;
  return false;
}

/** The least and greatest of an axis over the points in a range of x. Ranges are in decades if logarithmic. */
export function reach(plot, axis, xRange = null) {
  const isLog = plot[`log_${axis}`];
  let least = Infinity;
  let most = -Infinity;
  for (const curve of plot.curves) {
    for (const values of axis === "x" ? [curve.x] : [curve.y, curve.low, curve.high]) {
      for (let index = 0; index < (values?.length ?? 0); index++) {
        const x = plot.log_x ? Math.log10(curve.x[index]) : curve.x[index];
        if (!plottable(values[index], isLog) || (xRange && !(x >= xRange[0] && x <= xRange[1]))) continue;
        least = Math.min(least, values[index]);
        most = Math.max(most, values[index]);
      }
    }
  }
  if (least > most) return [0, 1];
  return isLog ? [Math.log10(least), Math.log10(most)] : [least, most];
}

/** `pixel` is the width of the thinnest stroke. */
export function strokeCurve(pen, curve, across, down, pixel) {
  pen.strokeStyle = pen.fillStyle = colour(curve.colour);
  pen.lineWidth = 1.75 * pixel;
  pen.lineJoin = "round";
  pen.setLineDash(curve.style === "dashed" ? [6 * pixel, 4 * pixel] : []);
  if (curve.style === "points") return strokePoints(pen, curve, across, down, pixel);
  if (curve.low) fillBand(pen, curve, across, down);
  if (curve.style === "band") return;
  pen.beginPath();
  traceLine(pen, curve.x, curve.y, across, down);
  pen.stroke();
}

/** Of each run of points within one pixel's width, or off one side, only the first, lowest, highest and last.
 *  The line looks the same, and costs no more for a million points than for a few thousand. */
function traceLine(pen, xs, ys, across, down) {
  const { width } = pen.canvas;
  let joined = false;
  for (let first = 0, end = 0; first < xs.length; first = end) {
    const column = columnOf(xs, ys, first, across, down, width);
    let low = first;
    let high = first;
    for (end = first + 1; end < xs.length && columnOf(xs, ys, end, across, down, width) === column; end++) {
      if (ys[end] < ys[low]) low = end;
      if (ys[end] > ys[high]) high = end;
    }
    if (column === GAP) joined = false;
    for (let index = first; column !== GAP && index < end; index++) {
      if (index !== first && index !== low && index !== high && index !== end - 1) continue;
      if (joined) pen.lineTo(pixelOf(across, xs[index]), pixelOf(down, ys[index]));
      else pen.moveTo(pixelOf(across, xs[index]), pixelOf(down, ys[index]));
      joined = true;
    }
  }
}

function columnOf(xs, ys, index, across, down, width) {
  const x = pixelOf(across, xs[index]);
  return Number.isFinite(x + pixelOf(down, ys[index])) ? Math.floor(Math.min(Math.max(x, -1), width)) | 0 : GAP;
}

function strokePoints(pen, curve, across, down, pixel) {
  const isCrowd = curve.x.length > 150;
  const radius = (isCrowd ? 1.25 : 3) * pixel;
  pen.lineWidth = pixel;
  const covered = new Set();
  curve.x.forEach((value, index) => {
    const [x, y] = [pixelOf(across, value), pixelOf(down, curve.y[index])];
    if (!Number.isFinite(x + y) || x < 0 || x > pen.canvas.width) return;
    const spot = Math.round(y / radius) * pen.canvas.width + Math.round(x / radius);
    if (isCrowd && !curve.low && covered.has(spot)) return;
    covered.add(spot);
    if (isCrowd) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    if (!curve.low && !curve.x_uncertainty) return;
    pen.beginPath();
    for (const side of curve.x_uncertainty ? [-1, 1] : []) {
      const end = pixelOf(across, value + side * curve.x_uncertainty[index]);
      if (!(Math.abs(end - x) > radius)) continue; // Hidden by the point, where its caps would only blur it.
      pen.moveTo(x, y);
      pen.lineTo(end, y);
      pen.moveTo(end, y - radius);
      pen.lineTo(end, y + radius);
    }
    for (const end of curve.low ? [pixelOf(down, curve.low[index]), pixelOf(down, curve.high[index])] : []) {
      pen.moveTo(x, y);
      pen.lineTo(x, end);
      pen.moveTo(x - radius, end);
      pen.lineTo(x + radius, end);
    }
    pen.stroke();
  });
}

/** Each tag takes a free corner of its point. In a crowd with none it is left out, until a zoom makes room. */
export function writeTags(pen, curves, across, down, pixel) {
  const size = 11 * pixel;
  Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const written = [];
  for (const { tag, x: xs, y: ys, colour: role } of curves.filter((curve) => curve.tag)) {
    const half = pen.measureText(tag).width / 2;
    const isFree = ([x, y]) => written.every((other) => Math.abs(x - other.x) > half + other.half || Math.abs(y - other.y) > size);
    pen.fillStyle = colour(role);
    xs.forEach((value, index) => {
      const [x, y] = [pixelOf(across, value), pixelOf(down, ys[index])];
      const corner = TAG_CORNERS.map(([right, below]) => [x + right * (half + 4 * pixel), y + below * 0.8 * size]).find(isFree);
      if (!corner || !Number.isFinite(x + y)) return;
      written.push({ x: corner[0], y: corner[1], half });
      pen.fillText(tag, ...corner);
    });
  }
}

function fillBand(pen, curve, across, down) {
  let run = [];
  const closeRun = () => {
    run.forEach(([x, low], index) => pen[index ? "lineTo" : "moveTo"](x, low));
    run.reverse().forEach(([x, , high]) => pen.lineTo(x, high));
    run = [];
  };
  pen.beginPath();
  curve.x.forEach((value, index) => {
    const edge = [pixelOf(across, value), pixelOf(down, curve.low[index]), pixelOf(down, curve.high[index])];
    if (edge.every(Number.isFinite)) run.push(edge);
    else closeRun();
  });
  closeRun();
  pen.globalAlpha = 0.22;
  pen.fill();
  pen.globalAlpha = 1;
}
