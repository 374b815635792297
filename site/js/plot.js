// Paints a Plot into a figure. uPlot lays out the axes; each curve has an x of its own, so we stroke them.
import "./valid-language.js";
import uPlot from "uplot";
import { colour, keepPainted } from "./canvas.js";
import { send } from "./engine.js";
import { pixelOf, reach, scaleOf, strokeCurve, turnsBack, writeTags } from "./plot-curves.js";
import { followGestures } from "./plot-gestures.js";

// Letters grow with the page's own, and with a plot that fills the screen, so that a class can read them.
const LETTER_PX = 12, MOST_LETTER_PX = 22, WIDTH_IN_LETTERS = 75, LEAST_WIDTH_IN_LETTERS = 20;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// Plots that are off the screen are repainted seldom, and not all in the same frame.
const OFF_SCREEN_REPAINT_MS = 1000;
const figures = new WeakMap();

/** `onChoose(from, to)` reports a span dragged over a figure that has a name. */
export function paintPlot(element, plot, onChoose) {
  if (!figures.has(element)) figures.set(element, new Figure(element, onChoose));
  figures.get(element).show(plot);
}

export const figureOf = (element) => figures.get(element);

// Ranges are kept in the axis's own measure: the value, or its logarithm. uPlot sees only linear axes.
class Figure {
  zoomed = {};
  chooses = true;

  constructor(element, onChoose) {
    element.append(document.querySelector("#plot-template").content.cloneNode(true));
    Object.assign(this, { element, onChoose, frame: element.querySelector(".plot-frame") });
    [this.body, this.dialog] = [".plot-body", "dialog"].map((selector) => element.querySelector(selector));
    const tools = {
      enlarge: () => this.enlarge(),
      close: () => this.dialog.close(),
      in: () => this.zoom(0.5),
      reset: () => this.reset(),
      choose: () => this.switchDrag(),
      ...Object.fromEntries(["png", "svg", "csv"].map((type) => [type, () => this.save(type)])),
    };
    this.dialog.addEventListener("close", () => this.putBack());
    for (const [name, act] of Object.entries(tools)) this.tool(name).addEventListener("click", act);
    followGestures(this.frame, this);
    keepPainted(this.frame, () => this.repaint());
    new IntersectionObserver((entries) => {
      this.inView = entries.at(-1).isIntersecting;
      this.repaint();
    }, { rootMargin: "200px" }).observe(this.frame);
  }

  tool(name) {
    return this.element.querySelector(`[data-tool=${name}]`);
  }

  show(plot) {
    const axes = JSON.stringify([plot.x_label, plot.y_label, plot.log_x, plot.log_y, plot.subject]);
    if (axes !== this.axes) this.zoomed = {};
    Object.assign(this, { plot, axes });
    this.element.querySelector("figcaption p").textContent = plot.summary;
    this.element.querySelector(".plot-equation").textContent = plot.equation ?? "";
    this.showLegend();
    if (this.inView || !this.chart) this.repaint();
    else this.lateRepaint ??= setTimeout(() => this.repaint(), OFF_SCREEN_REPAINT_MS * (1 + Math.random()));
  }

  showLegend() {
    const labelled = this.plot.curves.length > 1 ? this.plot.curves.filter((curve) => curve.label) : [];
    const legend = JSON.stringify(labelled.map((curve) => [curve.label, curve.colour, curve.style]));
    if (legend === this.legend) return;
    this.legend = legend;
    const items = labelled.map(({ label, colour, style }) => {
      const item = Object.assign(document.createElement("li"), { textContent: label, className: style });
      item.style.setProperty("--curve", `var(--${colour})`);
      return item;
    });
    this.element.querySelector(".legend").replaceChildren(...items);
  }

  repaint() {
    clearTimeout(this.lateRepaint);
    this.lateRepaint = null;
    const size = { width: this.frame.clientWidth, height: this.frame.clientHeight };
    if (!size.width) this.dialog.close(); // A hidden dialog would still lock the page.
    if (!this.plot || !size.width) return;
    const wantedPx = Math.max(0.75 * parseFloat(getComputedStyle(document.body).fontSize), this.dialog.open * (size.width / WIDTH_IN_LETTERS));
    const letterPx = Math.round(Math.max(LETTER_PX, Math.min(wantedPx, MOST_LETTER_PX, size.width / LEAST_WIDTH_IN_LETTERS)));
    if (letterPx !== this.letterPx) {
      this.chart?.destroy();
      Object.assign(this, { letterPx, chart: this.newChart(size, letterPx) });
    }
    this.ranges = this.visibleRanges(size);
    const isZoomed = "x" in this.zoomed;
    this.tool("reset").hidden = !isZoomed;
    this.tool("choose").hidden = !(isZoomed && this.element.hasAttribute("name"));
    this.chart.batch(() => {
      if (size.width !== this.chart.width || size.height !== this.chart.height) this.chart.setSize(size);
      for (const axis of "xy") this.chart.setScale(axis, { min: this.ranges[axis][0], max: this.ranges[axis][1] });
      this.chart.redraw(false, true);
    });
  }

  newChart(size, letterPx) {
    const font = `${letterPx}px system-ui, sans-serif`;
    const axis = (name) => ({
      scale: name,
      font,
      labelFont: font,
      labelSize: 1.5 * letterPx,
      label: () => this.plot[`${name}_label`],
      stroke: () => colour("muted"),
      grid: { stroke: () => colour("rule"), width: 1 },
      ticks: { show: false },
      splits: (_, __, least, most, step) => splits(least, most, step, this.plot[`log_${name}`]),
      values: (_, values) => tickLabels(values, this.plot[`log_${name}`]),
    });
    const labelsWidth = (_, labels) => 12 + 0.6 * letterPx * Math.max(3, ...(labels ?? []).map((label) => label.length));
    const scale = { time: false, auto: false, range: (_, least, most) => [least, most] };
    const options = {
      ...size,
      padding: [8, 20, 0, 0],
      scales: { x: scale, y: scale },
      axes: [{ ...axis("x"), size: 10 + letterPx, space: 5.3 * letterPx }, { ...axis("y"), size: labelsWidth, space: 2.7 * letterPx }],
      series: [{}, { paths: () => null, points: { show: false } }],
      legend: { show: false },
      cursor: { show: false },
      hooks: { draw: [() => this.ranges && this.strokeCurves()] },
    };
    return new uPlot(options, [[0, 1], [0, 1]], this.frame);
  }

  measure(axis, value) {
    return (axis === "x" ? this.plot.log_x : this.plot.log_y) ? Math.log10(value) : value;
  }

  valueAt(axis, share) {
    const [least, most] = this.ranges[axis];
    const measure = least + share * (most - least);
    return this.plot[`log_${axis}`] ? 10 ** measure : measure;
  }

  visibleRanges(size) {
    const { plot, zoomed } = this;
    const given = (axis) => plot[`${axis}_range`] && widened(plot[`${axis}_range`].map((value) => this.measure(axis, value)), 0);
    const hasMargin = !this.runsForward() || plot.curves.some((curve) => curve.style === "points" && curve.x.length < 150);
    const x = zoomed.x ?? given("x") ?? widened(reach(plot, "x"), hasMargin ? 0.04 : 0);
    const y = zoomed.y ?? (zoomed.x ? null : given("y")) ?? widened(reach(plot, "y", x), 0.08);
    if (!plot.equal_scales || zoomed.x) return { x, y };
    const [width, height] = [size.width - 64, size.height - 48];
    const perPixel = Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
    const around = ([least, most], pixels) => [-1, 1].map((side) => (least + most + side * perPixel * pixels) / 2);
    return { x: around(x, width), y: around(y, height) };
  }

  /** Against time, a zoom moves x and lets y follow the data. A loop, like a phase portrait, zooms both. */
  runsForward() {
    return !this.plot.equal_scales && !this.plot.curves.some((curve) => curve.style !== "points" && turnsBack(curve));
  }

  strokeCurves() {
    const { ctx: pen, bbox: { left, top, width, height } } = this.chart;
    const across = scaleOf(this.ranges.x, [left, left + width], this.plot.log_x);
    const down = scaleOf(this.ranges.y, [top + height, top], this.plot.log_y);
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    const span = this.dragged?.map((at) => left + width * at) ?? this.plot.selection?.map((value) => pixelOf(across, value));
    pen.fillStyle = colour("selection");
    if (span) pen.fillRect(span[0], top, span[1] - span[0], height);
    const pixel = (devicePixelRatio * this.letterPx) / LETTER_PX;
    for (const curve of this.plot.curves) strokeCurve(pen, curve, across, down, pixel);
    if (this.plot.curves.some((curve) => curve.tag)) writeTags(pen, this.plot.curves, across, down, pixel);
    pen.fillStyle = colour("ink");
    if (this.cursor !== undefined) pen.fillRect(pixelOf(across, this.cursor) - devicePixelRatio, top, 2 * devicePixelRatio, height);
    pen.restore();
  }

  moveCursor(x) {
    this.cursor = x;
    if (this.inView) this.chart?.redraw(false);
  }

  area() {
    return this.chart.over.getBoundingClientRect();
  }

  moveRanges(move) {
    for (const axis of this.runsForward() ? "x" : "xy") this.zoomed[axis] = widened(move(axis, ...this.ranges[axis]), 0);
    this.repaint();
  }

  zoom(factor, about = { x: 0.5, y: 0.5 }) {
    if (factor > 1 && !this.zoomed.x) return;
    if (!this.zoomed.x) Object.assign(this, { wholeWidth: this.ranges.x[1] - this.ranges.x[0] }).switchDrag(false);
    if (factor * (this.ranges.x[1] - this.ranges.x[0]) >= this.wholeWidth) return this.reset();
    this.moveRanges((axis, least, most) => {
      const fixed = least + about[axis] * (most - least);
      return [least, most].map((end) => fixed + factor * (end - fixed));
    });
  }

  pan(x, y) {
    if (this.zoomed.x) this.moveRanges((axis, least, most) => [least, most].map((end) => end - { x, y }[axis] * (most - least)));
  }

  reset() {
    this.zoomed = {};
    this.switchDrag(true);
    this.repaint();
  }

  switchDrag(chooses = !this.chooses) {
    this.chooses = chooses;
    this.tool("choose").setAttribute("aria-pressed", chooses);
  }

  dragChooses() {
    return this.element.hasAttribute("name") && (this.chooses || !this.zoomed.x);
  }

  preview(span) {
    if (!span && !this.dragged) return;
    this.dragged = span;
    this.chart.redraw(false);
  }

  choose(...shares) {
    if (!this.element.hasAttribute("name")) return;
    this.onChoose(...shares.sort((a, b) => a - b).map((share) => this.valueAt("x", Math.max(0, Math.min(1, share)))));
  }

  point(at) {
    const inside = at && [at.x, at.y].every((share) => share >= 0 && share <= 1);
    const digits = (axis) => localNumber(this.valueAt(axis, at[axis]), { maximumSignificantDigits: 4 });
    this.element.querySelector(".plot-pointer").textContent = inside ? `${digits("x")} | ${digits("y")}` : "";
  }

  /** The figure keeps its height meanwhile, so that the page behind does not move. */
  enlarge() {
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
    this.dialog.querySelector("header").after(this.body);
    this.dialog.showModal();
    this.repaint();
  }

  putBack() {
    this.element.prepend(this.body);
    this.element.style.minHeight = "";
  }

  /** The engine draws the file, with the code that draws its reports. */
  save(file_type) {
    const path = [this.element.dataset.view];
    for (let row = this.element.closest("[data-key]"); row; row = row.parentElement.closest("[data-key]")) {
      path.unshift(row.parentElement.dataset.view, row.dataset.key);
    }
    const panel = this.element.closest("[data-panel]");
    const [x_range, y_range] = ["x", "y"].map((axis) => this.zoomed.x && [0, 1].map((share) => this.valueAt(axis, share)));
    const [title, decimal_mark] = [this.dialog.querySelector("input"), panel.querySelector("[name$=csv-style]")].map((field) => field?.value);
    send({ panel: panel.dataset.panel, type: "PlotWanted", path, file_type, title, decimal_mark, x_range, y_range });
  }
}

/** With a margin, and never so narrow that its ticks would be rounding errors. */
function widened([least, most], margin) {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const extra = most - least > size * 1e-11 ? (most - least) * margin : size * 1e-3 || 1;
  return [least - extra, most + extra];
}

function splits(least, most, step, isLog) {
  const multiples = (from, to, of) => Array.from({ length: Math.max(0, Math.floor(to / of) - Math.ceil(from / of) + 1) }, (_, index) => (Math.ceil(from / of) + index) * of);
  const roundStep = (rough) => [1, 2, 5, 10].map((lead) => lead * 10 ** Math.floor(Math.log10(rough))).find((round) => round >= rough * 0.999);
  if (!isLog) {
    const ticks = multiples(least, most, roundStep(Math.max(step, (most - least) / 12)));
    return ticks.length > 1 ? ticks : multiples(least, most, roundStep((most - least) / 5)); // One tick gives no scale.
  }
  if (most - least > 2.5) return multiples(least, most, Math.ceil(step));
  if (most - least < 0.9) return multiples(10 ** least, 10 ** most, roundStep((10 ** most - 10 ** least) / 5)).map(Math.log10);
  const decades = multiples(least - 1, most, 1);
  return decades.flatMap((decade) => [1, 2, 5].map((lead) => decade + Math.log10(lead))).filter((at) => at >= least && at <= most);
}

function tickLabels(measures, isLog) {
  const values = isLog ? measures.map((measure) => 10 ** measure) : measures;
  const size = Math.max(...values.map(Math.abs));
  const isExtreme = size >= 1e6 || (isLog ? values[0] : size) < 1e-3 * 0.999;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(values[1] - values[0]) - 1e-3), 0), 15);
  const digits = isLog || isExtreme || values.length < 2 ? { maximumSignificantDigits: 13 } : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return values.map((value) => {
    if (!isExtreme || value === 0) return localNumber(value + 0, digits);
    const [lead, exponent] = value.toExponential(9).split("e").map(Number);
    const power = `10${String(exponent).replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[digit])}`;
    return lead === 1 ? power : `${localNumber(lead, { maximumSignificantDigits: 10 })}×${power}`;
  });
}

function localNumber(value, options) {
  const digits = value.toLocaleString("en", { ...options, useGrouping: false });
  return digits.replace("-", "−").replace(".", document.documentElement.dataset.decimalMark ?? ".");
}
