// One plot: axes, which seldom change, under the marks.

import { drawAxes } from "./axes.js";
import { button, changeDetector, element, setAttribute, setText } from "./dom.js";
import { placeLabels } from "./labels.js";
import { SHAPES, swatch } from "./shapes.js";
import { Solid } from "./solid.js";

const RESOLUTION = 4000; // As in encoding.py.
const CLIPPED = new Set(["line", "area", "rings", "segments", "squares"]); // Other marks may overhang the axes.

// Undoes _packed in encoding.py.
function shares(packed) {
  const bytes = atob(packed);
  const found = [];
  let place = 0;
  for (let i = 0; i < bytes.length; i += 2) {
    const step = bytes.charCodeAt(i) + 256 * bytes.charCodeAt(i + 1);
    place = ((place + step) << 16) >> 16; // As a signed 16-bit integer.
    found.push(place / RESOLUTION);
  }
  return found;
}

// A mark's points, as shares of the axes from 0 to 1.
export function places({ x, y }) {
  const up = shares(y);
  return shares(x).map((across, i) => [across, up[i]]);
}

function enlargeButton(parent, onclick) {
  const root = Object.assign(button(parent, "", onclick, "lv-enlarge"), { title: "Enlarge" });
  const icon = element("svg", "", root);
  icon.setAttribute("viewBox", "0 0 14 14");
  element("path", "", icon).setAttribute("d", "M8 1h5v5M13 1L8 6M6 13H1V8M1 13l5-5");
  return root;
}

export class Figure {
  constructor(name, loadPlotly = undefined, onenlarge = undefined) {
    this.loadPlotly = loadPlotly;
    this.root = element("div", "lv-figure");
    this.root.dataset.figure = name;
    this.head = element("div", "lv-head", this.root);
    this.title = element("span", "lv-title", this.head);
    this.legend = element("span", "lv-legend", this.head);
    if (onenlarge) this.enlarger = enlargeButton(this.head, () => onenlarge(name));
    this.plot = element("div", "lv-plot", this.root);
    this.plot.setAttribute("role", "img");
    this.axes = element("svg", "lv-axes", this.plot);
    this.below = element("div", "lv-under", this.plot); // For what others lay under the marks.
    // A dense cloud of points gets a layer to itself, so that moving curves do not repaint it.
    this.cloud = element("svg", "lv-marks lv-cloud", this.plot);
    this.overlay = element("svg", "lv-marks lv-overlay", this.plot);
    this.curves = element("svg", "", this.overlay);
    this.points = element("g", "", this.overlay);
    this.above = element("div", "lv-over", this.plot); // For what others lay over the marks.
    [this.legendChanged, this.axesChanged] = [changeDetector(), changeDetector()];
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      const em = parseFloat(getComputedStyle(this.plot).fontSize);
      this.size = { width: contentRect.width, height: contentRect.height, em };
      this.axesChanged(null);
      if (this.figure) this.draw(this.figure);
    });
    this.resizes.observe(this.plot);
    // Labels are measured, so they must be placed again in the font that finally shows them.
    document.fonts.addEventListener("loadingdone", (this.onfonts = () => this.redraw()));
  }

  get marks() {
    return Object.values(this.figure.marks);
  }

  draw(figure, withWords = true) {
    this.figure = figure;
    if (this.legendChanged(figure.legend)) this.drawLegend(figure.legend);
    if (this.size?.width && figure.solid) (this.solid ??= new Solid(this.plot, this.loadPlotly)).draw(figure.solid, this.size);
    else if (this.size?.width) {
      if (this.axesChanged(figure.axes)) this.drawAxes(figure.axes);
      this.drawMarks();
    }
    if (withWords) this.drawWords();
  }

  drawWords() {
    const { title, description } = this.figure;
    setText(this.title, title);
    setAttribute(this.plot, "aria-label", `${title}. ${description}`);
    if (this.enlarger) setAttribute(this.enlarger, "aria-label", `Enlarge: ${title}`);
    if (this.owesLabels) this.drawLabels();
  }

  drawLegend(entries) {
    this.legend.replaceChildren();
    for (const [kind, style, label] of entries) {
      const entry = element("span", "", this.legend);
      swatch(entry, kind, style);
      entry.append(label);
    }
  }

  drawAxes(axes) {
    const { left, top, width, height } = (this.box = drawAxes(this.axes, axes, this.size));
    for (const layer of [this.below, this.cloud, this.overlay, this.above]) {
      layer.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
  }

  redraw() {
    if (!this.box) return;
    this.drawAxes(this.figure.axes);
    this.drawMarks();
    this.drawWords();
  }

  drawMarks() {
    const used = new Map([this.cloud, this.curves, this.points].map((layer) => [layer, 0]));
    let areLabelsStale = false; // They may wait for the other words, but not in another's colour.
    for (const mark of this.marks) {
      const layer = this.layerOf(mark);
      const tag = mark.kind === "text" ? "text" : "path";
      let node = layer.children[used.get(layer)] ?? element(tag, "", layer);
      used.set(layer, used.get(layer) + 1);
      if (node.tagName !== tag) node.replaceWith((node = element(tag, "", layer)));
      // Frames share the marks that they have in common, so most need no drawing.
      if (node.mark === mark && node.box === this.box) continue;
      areLabelsStale ||= tag === "text" && node.mark?.style !== mark.style;
      this.drawMark(node, mark);
      this.owesLabels = true;
    }
    for (const [layer, count] of used) {
      this.owesLabels ||= layer.children.length > count;
      while (layer.children[count]) layer.lastChild.remove();
    }
    if (areLabelsStale) this.drawLabels();
  }

  layerOf({ kind, style }) {
    if (style.includes("cloud")) return this.cloud;
    if (kind === "dots" && style.includes("under")) return this.curves; // So that a curve can lie on top.
    return CLIPPED.has(kind) ? this.curves : this.points;
  }

  drawMark(node, mark) {
    Object.assign(node, { mark, box: this.box });
    const isDisguised = mark.disguise.length && this.root.closest(".lv-veiled");
    const [kind, style] = isDisguised ? mark.disguise : [mark.kind, mark.style];
    setAttribute(node, "class", `${kind} ${style}`);
    node.pixels = places(mark).map((place) => this.pixels(place));
    if (mark.kind !== "text") node.setAttribute("d", SHAPES[kind](node.pixels, this.box, mark));
  }

  pixels([across, up]) {
    const { width, height } = this.box;
    return [Math.round(10 * width * across) / 10, Math.round(10 * height * (1 - up)) / 10];
  }

  drawLabels() {
    this.owesLabels = false;
    for (const [node, spot] of placeLabels([...this.curves.children, ...this.points.children], this.box)) {
      setText(node, spot ? node.mark.text : "");
      if (!spot) continue;
      // A transform moves text without laying it out again.
      const place = [(spot.left + spot.right) / 2, spot.bottom - 0.22 * this.box.em];
      setAttribute(node, "transform", `translate(${place.map(Math.round)})`);
    }
  }

  remove() {
    this.resizes.disconnect();
    document.fonts.removeEventListener("loadingdone", this.onfonts);
    this.solid?.remove();
    this.root.remove();
  }
}
