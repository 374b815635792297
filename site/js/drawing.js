// Paints a Drawing or a Picture on a canvas, and reports touches in the drawing's own coordinates.
import { colour, keepPainted } from "./canvas.js";

const drawings = new WeakMap();

export function paintPicture(canvas, { width, height, rgba }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width, height), 0, 0);
}

/** `onTouch(phase, x, y)` is given for a canvas that has a name. */
export function paintDrawing(canvas, drawing, onTouch) {
  const isNew = !drawings.has(canvas);
  drawings.set(canvas, drawing);
  if (isNew) {
    canvas.setAttribute("role", "img");
    keepPainted(canvas, () => repaint(canvas));
    if (canvas.hasAttribute("name")) followPointer(canvas, onTouch);
  }
  if (canvas.getAttribute("aria-label") !== drawing.summary) canvas.setAttribute("aria-label", drawing.summary);
  repaint(canvas);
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
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.lineCap = pen.lineJoin = "round";
  for (const shape of drawings.get(canvas).shapes) {
    pen.strokeStyle = pen.fillStyle = colour(shape.colour);
    pen.globalAlpha = shape.opacity;
    pen.lineWidth = shape.screen_width_px ?? 2.5;
    pen.setLineDash(shape.dashed ? [6, 6] : []);
    pen.beginPath();
    const { points, centre } = shape; // A line's points come as one array: x, y, x, y and so on.
    if (points) for (let at = 0; at < points.length; at += 2) pen.lineTo(left + scale * points[at], top + scale * points[at + 1]);
    else pen.arc(left + scale * centre[0], top + scale * centre[1], Math.abs(scale * shape.radius), 0, 2 * Math.PI);
    if (shape.filled) pen.fill();
    else pen.stroke();
  }
}

function followPointer(canvas, onTouch) {
  const report = (phase, event) => {
    const { scale, left, top } = placement(canvas);
    return onTouch(phase, (event.offsetX - left) / scale, (event.offsetY - top) / scale);
  };
  let lastMove = null;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    report("down", event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    if (!lastMove) requestAnimationFrame(() => (lastMove && report("move", lastMove), (lastMove = null)));
    lastMove = event;
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(ending, (event) => {
      lastMove = null;
      report(ending === "pointerup" ? "up" : "cancel", event);
    });
  }
}
