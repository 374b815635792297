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
  curve.x.forEach((value, index) => {
    const [x, y] = [toX(value), toY(curve.y[index])];
    const shown = Number.isFinite(x + y);
    if (shown) pen[joined ? "lineTo" : "moveTo"](x, y);
    joined = shown;
  });
  pen.stroke();
}

function strokePoints(pen, curve, toX, toY) {
  const isCrowd = curve.x.length > 150;
  const radius = (isCrowd ? 1.25 : 3) * devicePixelRatio;
  pen.lineWidth = devicePixelRatio;
  curve.x.forEach((value, index) => {
    const [x, y] = [toX(value), toY(curve.y[index])];
    if (!Number.isFinite(x + y)) return;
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
