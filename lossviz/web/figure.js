// One plot. Plotly draws its axes, which seldom change; the marks lie over them in SVG of our own,
// which is many times quicker to move.

import { changeDetector, element, setAttribute, setText } from "./dom.js";
import { SHAPES, swatch } from "./shapes.js";

const RESOLUTION = 4000; // As in encoding.py.
const CLIPPED = new Set(["line", "area", "segments"]); // Other marks may overhang the axes.

// A mark's points, as shares of the axes from 0 to 1. They arrive as steps from one to the next.
export function places({ x, y }) {
  let [across, up] = [0, 0];
  return x.map((step, i) => [(across += step) / RESOLUTION, (up += y[i]) / RESOLUTION]);
}

export class Figure {
  constructor(name, Plotly) {
    this.Plotly = Plotly;
    this.root = element("div", "lv-figure");
    this.root.dataset.figure = name;
    this.root.style.setProperty("--area", name);
    this.head = element("div", "lv-head", this.root);
    this.title = element("span", "lv-title", this.head);
    this.legend = element("span", "lv-legend", this.head);
    this.plot = element("div", "lv-plot", this.root);
    this.plot.setAttribute("role", "img");
    this.axes = element("div", "lv-axes", this.plot);
    // A dense cloud of points gets a layer to itself, so that moving curves do not repaint it.
    this.cloud = element("svg", "lv-marks lv-cloud", this.plot);
    this.overlay = element("svg", "lv-marks lv-overlay", this.plot);
    this.curves = element("svg", "", this.overlay);
    this.points = element("g", "", this.overlay);
    [this.legendChanged, this.axesChanged] = [changeDetector(), changeDetector()];
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      const em = parseFloat(getComputedStyle(this.plot).fontSize);
      this.size = { width: contentRect.width, height: contentRect.height, em };
      this.axesChanged(null);
      this.draw(this.figure);
    });
    this.resizes.observe(this.plot);
  }

  get marks() {
    return Object.values(this.figure.marks);
  }

  draw(figure) {
    this.figure = figure;
    setText(this.title, figure.title);
    setAttribute(this.plot, "aria-label", `${figure.title}. ${figure.description}`);
    if (this.legendChanged(figure.legend)) this.drawLegend(figure.legend);
    if (!this.size?.width) return;
    if (this.axesChanged(figure.axes)) this.drawAxes(figure.axes);
    this.drawMarks();
  }

  drawLegend(entries) {
    this.legend.replaceChildren();
    for (const [kind, style, label] of entries) {
      const entry = element("span", "", this.legend);
      swatch(entry, kind, style);
      entry.append(label);
    }
  }

  drawAxes({ xaxis, yaxis }) {
    const { width, height, em } = this.size;
    const left = (yaxis.tickvals?.length === 0 ? 1 : 3.2) + (yaxis.title.text ? 1.2 : 0);
    const bottom = xaxis.title.text ? 2.9 : 1.6;
    const [l, r, t, b] = [left, 1.2, 0.6, bottom].map((ems) => Math.round(ems * em));
    this.box = { left: l, top: t, width: width - l - r, height: height - t - b, em };
    const styled = (axis, room) => ({
      fixedrange: true,
      automargin: false,
      nticks: Math.max(3, Math.min(7, Math.floor(room))),
      ticklabelstandoff: 3,
      ...structuredClone(axis),
      title: { ...axis.title, standoff: 4, font: { size: em } },
    });
    const layout = {
      width,
      height,
      margin: { l, r, t, b, autoexpand: false },
      font: { size: em * 0.95, family: getComputedStyle(this.plot).fontFamily },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      xaxis: { tickangle: 0, ...styled(xaxis, this.box.width / em / 3) },
      yaxis: styled(yaxis, this.box.height / em / 1.3),
    };
    this.Plotly.react(this.axes, [], layout, { staticPlot: true });
    for (const layer of [this.cloud, this.overlay]) {
      const { width, height } = this.box;
      layer.style.cssText = `left:${l}px;top:${t}px;width:${width}px;height:${height}px`;
    }
  }

  drawMarks() {
    const used = new Map([this.cloud, this.curves, this.points].map((layer) => [layer, 0]));
    for (const mark of this.marks) {
      const layer = this.layerOf(mark);
      const tag = mark.kind === "text" ? "text" : "path";
      let node = layer.children[used.get(layer)] ?? element(tag, "", layer);
      used.set(layer, used.get(layer) + 1);
      if (node.tagName !== tag) node.replaceWith((node = element(tag, "", layer)));
      // Frames share the marks that they have in common, so most need no drawing.
      if (node.mark !== mark || node.box !== this.box) this.drawMark(node, mark);
    }
    for (const [layer, count] of used) while (layer.children[count]) layer.lastChild.remove();
  }

  layerOf({ kind, style }) {
    if (style.includes("cloud")) return this.cloud;
    return CLIPPED.has(kind) ? this.curves : this.points;
  }

  drawMark(node, mark) {
    Object.assign(node, { mark, box: this.box });
    setAttribute(node, "class", `${mark.kind} ${mark.style}`);
    const points = places(mark).map((place) => this.pixels(place));
    if (mark.kind === "text") this.drawText(node, points[0], mark.text);
    else setAttribute(node, "d", SHAPES[mark.kind](points, this.box));
  }

  pixels([across, up]) {
    const { width, height } = this.box;
    return [Math.round(10 * width * across) / 10, Math.round(10 * height * (1 - up)) / 10];
  }

  // Above its point where there is room, and never past an edge.
  drawText(node, [x, y], text) {
    const { width, em } = this.box;
    const half = Math.min(text.length * em * 0.29 + 3, width / 2);
    setText(node, text);
    setAttribute(node, "x", Math.min(Math.max(x, half), width - half));
    setAttribute(node, "y", y + em * (y < 1.8 * em ? 1.6 : node.matches(".on-line") ? 0.35 : -0.8));
  }

  remove() {
    this.resizes.disconnect();
    this.Plotly.purge(this.axes);
    this.root.remove();
  }
}
