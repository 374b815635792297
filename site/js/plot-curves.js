// A plot's curves: how far they reach, and their strokes on the canvas.
import { colour } from "./canvas.js";

const plottable = (value, isLog) => Number.isFinite(value) && (!isLog || value > 0);

/** The least and greatest of an axis, in decades if it is logarithmic, over the points whose x is `wanted`. */
export function reach(plot, axis, wanted = () => true) {
  const isLog = plot[`log_${axis}`];
  let [least, most] = [Infinity, -Infinity];
  for (const curve of plot.curves) {
    for (const values of axis === "x" ? [curve.x] : [curve.y, curve.low, curve.high]) {
      values?.forEach((value, index) => {
        if (!plottable(value, isLog) || !wanted(curve.x[index])) return;
        least = Math.min(least, value);
        most = Math.max(most, value);
      });
    }
  }
  if (least > most) return [0, 1];
  return isLog ? [Math.log10(least), Math.log10(most)] : [least, most];
}

/** `toX` and `toY` turn a value into canvas pixels, or into NaN where it cannot be shown. */
export function strokeCurve(pen, curve, toX, toY) {
  pen.strokeStyle = pen.fillStyle = colour(curve.colour);
  pen.lineWidth = 1.75 * devicePixelRatio;
  pen.lineJoin = "round";
  pen.setLineDash(curve.style === "dashed" ? [6 * devicePixelRatio, 4 * devicePixelRatio] : []);
  if (curve.style === "points") return strokePoints(pen, curve, toX, toY);
  if (curve.low) fillBand(pen, curve, toX, toY);
  if (curve.style === "band") return;
  pen.beginPath();
  let joined = false;
  for (const index of visibleCorners(curve, toX, toY, pen.canvas.width)) {
    const x = toX(curve.x[index]);
    const y = toY(curve.y[index]);
    const shown = Number.isFinite(x + y);
    if (shown) pen[joined ? "lineTo" : "moveTo"](x, y);
    joined = shown;
  }
  pen.stroke();
}

/** Of each run of points within one pixel's width, or off one side, the first, lowest, highest and last.
 *  The line looks the same, and costs no more for a million points than for a few thousand. */
function visibleCorners(curve, toX, toY, width) {
  const kept = [];
  const keep = (index) => index !== kept.at(-1) && kept.push(index);
  let [runsColumn, low, high] = [null, 0, 0];
  for (let index = 0; index <= curve.x.length; index++) {
    const x = toX(curve.x[index]);
    const column = Number.isFinite(x + toY(curve.y[index])) ? Math.floor(Math.min(Math.max(x, -1), width)) : "gap";
    if (column !== runsColumn || index === curve.x.length) {
      if (index) keep(Math.min(low, high)), keep(Math.max(low, high)), keep(index - 1);
      if (index < curve.x.length) keep(index);
      runsColumn = column;
      low = high = index;
    }
    if (curve.y[index] < curve.y[low]) low = index;
    if (curve.y[index] > curve.y[high]) high = index;
  }
  return kept;
}

function strokePoints(pen, curve, toX, toY) {
  const isCrowd = curve.x.length > 150;
  const radius = (isCrowd ? 1.25 : 3) * devicePixelRatio;
  pen.lineWidth = devicePixelRatio;
  const covered = new Set();
  curve.x.forEach((value, index) => {
    const [x, y] = [toX(value), toY(curve.y[index])];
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
    if (!curve.low) return;
    pen.beginPath();
    for (const end of [toY(curve.low[index]), toY(curve.high[index])]) {
      pen.moveTo(x, y);
      pen.lineTo(x, end);
      pen.moveTo(x - radius, end);
      pen.lineTo(x + radius, end);
    }
    pen.stroke();
  });
}

function fillBand(pen, curve, toX, toY) {
  let run = [];
  const closeRun = () => {
    run.forEach(([x, low], index) => pen[index ? "lineTo" : "moveTo"](x, low));
    run.reverse().forEach(([x, , high]) => pen.lineTo(x, high));
    run = [];
  };
  pen.beginPath();
  curve.x.forEach((value, index) => {
    const edge = [toX(value), toY(curve.low[index]), toY(curve.high[index])];
    if (edge.every(Number.isFinite)) run.push(edge);
    else closeRun();
  });
  closeRun();
  pen.globalAlpha = 0.22;
  pen.fill();
  pen.globalAlpha = 1;
}
