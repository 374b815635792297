// Paints a Drawing or a Picture on a canvas, and reports touches in the drawing's own coordinates.
import { colour, keepPainted } from "./canvas.js";

const drawings = new WeakMap();
const viewers = new WeakMap();

export function paintPicture(canvas, { width, height, rgba }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width, height), 0, 0);
  canvas.dispatchEvent(new Event("painted"));
}

/** `onTouch(phase, x, y)` is given for a canvas that has a name. */
export function paintDrawing(canvas, drawing, onTouch) {
  const isNew = !drawings.has(canvas);
  drawings.set(canvas, drawing);
  if (canvas.getAttribute("aria-label") !== drawing.summary) canvas.setAttribute("aria-label", drawing.summary);
  if (isNew) canvas.setAttribute("role", "img");
  if (canvas.hasAttribute("data-viewer")) return showInViewer(canvas, onTouch);
  if (isNew) {
    keepPainted(canvas, () => repaint(canvas));
    if (canvas.hasAttribute("name")) followPointer(canvas, onTouch);
  }
  repaint(canvas);
}

function showInViewer(canvas, onTouch) {
  if (!viewers.has(canvas)) viewers.set(canvas, import("./viewer.js").then(({ Viewer }) => new Viewer(canvas, onTouch)));
  viewers.get(canvas).then((viewer) => viewer.show(drawings.get(canvas)), () => viewers.delete(canvas));
}

/** The drawing's box sits centred in the canvas, as large as fits. */
function placement(canvas) {
  const { width, height } = drawings.get(canvas);
  const scale = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  return { scale, left: (canvas.clientWidth - scale * width) / 2, top: (canvas.clientHeight - scale * height) / 2 };
}

function repaint(canvas) {
  const { scale, left, top } = placement(canvas);
  if (!scale) return;
  const pen = fittedPen(canvas);
  pen.transform(scale, 0, 0, scale, left, top);
  strokeShapes(pen, drawings.get(canvas).shapes, scale);
  writeLabels(pen, drawings.get(canvas).labels, scale);
}

/** Wipes the canvas, and gives a pen that measures in the page's pixels. */
export function fittedPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return pen;
}

/** The pen measures in the drawing's unit, which is `scale` pixels of the page. */
export function strokeShapes(pen, shapes, scale) {
  pen.lineCap = pen.lineJoin = "round";
  for (const shape of shapes) {
    pen.strokeStyle = pen.fillStyle = colour(shape.colour);
    pen.globalAlpha = shape.opacity;
    pen.lineWidth = (shape.screen_width_px ?? 2.5) / scale;
    pen.setLineDash(shape.dashed ? [6 / scale, 6 / scale] : []);
    pen.beginPath();
    const { points, centre } = shape; // A line's points come as one array: x, y, x, y and so on.
    if (points) for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
    else pen.arc(...centre, Math.abs(shape.radius), 0, 2 * Math.PI);
    if (shape.filled) pen.fill();
    else pen.stroke();
    if (shape.is_ball) shade(pen, ...centre, shape.radius);
    if (shape.is_arrow) fillArrowhead(pen, ...points.slice(-4));
  }
}

function writeLabels(pen, labels, scale) {
  pen.scale(1 / scale, 1 / scale);
  Object.assign(pen, { globalAlpha: 1, font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { at, text, colour: role } of labels) {
    pen.fillStyle = colour(role);
    pen.fillText(text, scale * at[0], scale * at[1]);
  }
}

function shade(pen, x, y, radius) {
  const light = pen.createRadialGradient(x - 0.35 * radius, y - 0.4 * radius, 0, x - 0.15 * radius, y - 0.2 * radius, 1.25 * radius);
  for (const [share, tint] of [[0, "#fffc"], [0.45, "#fff0"], [0.5, "#0000"], [1, "#0006"]]) light.addColorStop(share, tint);
  pen.fillStyle = light;
  pen.fill();
}

function fillArrowhead(pen, fromX, fromY, x, y) {
  const size = Math.min(3 * pen.lineWidth, Math.hypot(x - fromX, y - fromY));
  const heading = Math.atan2(y - fromY, x - fromX);
  pen.beginPath();
  for (const turn of [0, 2.3, -2.3]) pen.lineTo(x + 0.8 * size * Math.cos(heading + turn), y + 0.8 * size * Math.sin(heading + turn));
  pen.fill();
}

/** Whether a finger or pointer is where the drawing can be touched. */
function isOnGrip(canvas, { clientX, clientY }) {
  const { scale, left, top } = placement(canvas);
  const box = canvas.getBoundingClientRect();
  const [x, y] = [(clientX - box.left - left) / scale, (clientY - box.top - top) / scale];
  return drawings.get(canvas).grips?.some(({ centre, radius }) => Math.hypot(x - centre[0], y - centre[1]) < radius) ?? true;
}

function followPointer(canvas, onTouch) {
  const report = (phase, event) => {
    const { scale, left, top } = placement(canvas);
    return onTouch(phase, (event.offsetX - left) / scale, (event.offsetY - top) / scale);
  };
  let lastMove = null;
  // A finger that holds a grip does not scroll the page.
  const keepFinger = (event) => drawings.get(canvas).grips && isHeld && event.cancelable && event.preventDefault();
  let isHeld = false;
  canvas.addEventListener("touchstart", keepFinger, { passive: false });
  canvas.addEventListener("pointerdown", (event) => {
    isHeld = isOnGrip(canvas, event);
    if (!isHeld) return;
    canvas.setPointerCapture(event.pointerId);
    report("down", event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drawings.get(canvas).grips) canvas.style.cursor = isHeld ? "grabbing" : isOnGrip(canvas, event) ? "grab" : "auto";
    if (!isHeld) return;
    if (!lastMove) requestAnimationFrame(() => (lastMove && report("move", lastMove), (lastMove = null)));
    lastMove = event;
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(ending, (event) => {
      if (!isHeld) return;
      if (lastMove) report("move", lastMove);
      [lastMove, isHeld] = [null, false];
      report(ending === "pointerup" ? "up" : "cancel", event);
    });
  }
}
