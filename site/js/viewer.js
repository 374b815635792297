// The frame that is being marked: zoomed, turned, and magnified under a finger. Loaded when it is first shown.
import { keepPainted } from "./canvas.js";
import { fittedPen, strokeShapes } from "./drawing.js";
import { figureOf } from "./plot.js";

// Below 1 there is room for a pivot outside the picture.
const LEAST_ZOOM = 0.125, MOST_ZOOM = 16;
const LOUPE_RADIUS_PX = 52, LOUPE_POWER = 3, LOUPE_CLEARANCE_PX = 40;
const LONGEST_TAP_PX = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** One finger aims, and two zoom and pan. The stage's `data-state` says by how many quarters it is turned. */
export class Viewer {
  zoom = 1;
  pointers = new Map();

  constructor(canvas, onTouch) {
    const [stage, section] = [canvas.parentElement, canvas.closest("section")];
    Object.assign(this, { canvas, onTouch, stage, source: stage.querySelector(".viewer-source") });
    keepPainted(canvas, () => this.repaint());
    this.source.addEventListener("painted", () => this.repaint());
    new MutationObserver(() => this.repaint()).observe(stage, { attributeFilter: ["data-state"] });
    for (const button of section.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.zoomOnTheAim(Number(button.dataset.zoom)));
    }
    // The section takes the place of the whole panel, whose button may have been far down.
    new MutationObserver(() => scrollTo(0, 0)).observe(section, { attributeFilter: ["hidden"] });
    scrollTo(0, 0);
    this.followGestures();
    linkPlot(section.querySelector(".plot"), stage.querySelector(".badge"), section.querySelector("[type=range]"));
  }

  show(drawing) {
    if (drawing.width !== this.drawing?.width || drawing.height !== this.drawing?.height) Object.assign(this, { zoom: 1, centre: null, aim: null });
    this.drawing = drawing;
    this.repaint();
  }

  get middle() {
    return { x: this.drawing.width / 2, y: this.drawing.height / 2 };
  }

  /** From the picture's pixels to the canvas's. */
  get matrix() {
    const { clientWidth, clientHeight } = this.canvas;
    const turns = Number(this.stage.dataset.state ?? 0);
    const [width, height] = turns % 2 ? [this.drawing.height, this.drawing.width] : [this.drawing.width, this.drawing.height];
    const { x, y } = this.centre ?? this.middle;
    const scale = this.zoom * Math.min(clientWidth / width, clientHeight / height);
    return new DOMMatrix().translate(clientWidth / 2, clientHeight / 2).rotate(90 * turns).scale(scale).translate(-x, -y);
  }

  placeAt(onScreen) {
    return this.matrix.inverse().transformPoint(onScreen);
  }

  /** Bring a place of the picture to a point of the screen, but never the picture out of sight. */
  hold(place, onScreen, factor) {
    this.zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, this.zoom * factor));
    const [there, { x, y }] = [this.placeAt(onScreen), this.centre ?? this.middle];
    const within = (value, side) => Math.max(0, Math.min(side, value));
    this.centre = this.zoom > 1 ? { x: within(x + place.x - there.x, this.drawing.width), y: within(y + place.y - there.y, this.drawing.height) } : null;
    this.repaint();
  }

  zoomOnTheAim(factor) {
    this.hold(this.aim ?? this.centre ?? this.middle, { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 }, factor);
  }

  followGestures() {
    const { canvas, pointers } = this;
    const at = ({ offsetX: x, offsetY: y }) => ({ x, y });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, at(event));
      this.finger = pointers.size === 1 && event.button === 0 ? at(event) : null;
      this.repaint();
    });
    canvas.addEventListener("pointermove", (event) => {
      const [before, now] = [pointers.get(event.pointerId), at(event)];
      if (!before) return;
      pointers.set(event.pointerId, now);
      const other = [...pointers.values()].find((pointer) => pointer !== now);
      const apart = ({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1;
      const between = ({ x, y }) => ({ x: (x + other.x) / 2, y: (y + other.y) / 2 });
      if (this.finger) Object.assign(this, { finger: now }).repaint();
      else if (other) this.hold(this.placeAt(between(before)), between(now), apart(now) / apart(before));
      else this.hold(this.placeAt(before), now, 1);
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(ending, (event) => {
        if (this.finger && ending === "pointerup") this.aimAt(this.finger);
        pointers.delete(event.pointerId);
        Object.assign(this, { finger: null }).repaint();
      });
    }
    // The wheel belongs to the page until the picture is clicked.
    const turnWheel = (event) => {
      if (!event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.hold(this.placeAt(at(event)), at(event), Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 200));
    };
    canvas.addEventListener("wheel", turnWheel, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [across, down] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 20 : 2));
      const { x, y } = this.matrix.transformPoint(this.aim ?? this.middle);
      this.aimAt({ x: x + across, y: y + down });
    });
  }

  aimAt(onScreen) {
    this.aim = this.placeAt(onScreen);
    this.onTouch("up", this.aim.x, this.aim.y);
  }

  repaint() {
    this.painting ||= requestAnimationFrame(() => {
      this.painting = 0;
      if (!this.drawing || !this.canvas.clientWidth) return;
      const pen = fittedPen(this.canvas);
      this.paintScene(pen, this.matrix);
      if (this.finger) this.paintLoupe(pen, this.finger);
    });
  }

  /** Whole numbers are the middles of pixels. */
  paintScene(pen, matrix) {
    const { a, b, c, d, e, f } = matrix;
    pen.save();
    pen.transform(a, b, c, d, e, f);
    if (!this.source.hidden) pen.drawImage(this.source, -0.5, -0.5, this.drawing.width, this.drawing.height);
    strokeShapes(pen, this.drawing.shapes, Math.hypot(a, b));
    pen.restore();
  }

  /** Above the finger, or beside it where there is no room above. */
  paintLoupe(pen, finger) {
    const [radius, width] = [LOUPE_RADIUS_PX, this.canvas.clientWidth];
    const away = radius + LOUPE_CLEARANCE_PX;
    const hasRoom = finger.y > away + radius;
    const x = Math.max(radius, Math.min(width - radius, hasRoom ? finger.x : finger.x + away * (finger.x > width / 2 ? -1 : 1)));
    const y = hasRoom ? finger.y - away : radius + 2;
    const outline = new Path2D();
    outline.arc(x, y, radius, 0, 2 * Math.PI);
    pen.save();
    pen.clip(outline);
    pen.fillStyle = "#000";
    pen.fill(outline);
    this.paintScene(pen, new DOMMatrix().translate(x, y).scale(LOUPE_POWER).translate(-finger.x, -finger.y).multiply(this.matrix));
    pen.restore();
    for (const [across, down] of Object.values(ARROWS)) {
      outline.moveTo(x + 5 * across, y + 5 * down);
      outline.lineTo(x + 18 * across, y + 18 * down);
    }
    for (const [strokeStyle, lineWidth] of [["#000", 3.5], ["#fff", 1.5]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke(outline);
  }
}

/** The plot's cursor follows the clock, and a tap on the plot moves the slider. */
function linkPlot(plot, clock, slider) {
  const moveCursor = () => figureOf(plot)?.moveCursor(Number(clock.dataset.value));
  new MutationObserver(moveCursor).observe(clock, { attributeFilter: ["data-value"] });
  moveCursor();
  let pressedX;
  plot.addEventListener("pointerdown", (event) => (pressedX = event.clientX));
  plot.addEventListener("click", (event) => {
    if (!event.target.closest(".plot-frame") || Math.abs(event.clientX - pressedX) > LONGEST_TAP_PX) return;
    const figure = figureOf(plot);
    const { left, width } = figure.area();
    slider.value = figure.valueAt("x", (event.clientX - left) / width) / figure.plot.x_range[1];
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
