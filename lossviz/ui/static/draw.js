// Draws frames. Plotly draws each plot's axes, which seldom change; the marks lie over them in
// SVG of our own, which is many times quicker to move. It imports nothing: slides embed it whole.

export const RESOLUTION = 4000; // As in figures.py.
const SVG = "http://www.w3.org/2000/svg";

export function element(tag, className, parent, text = "") {
  const isSvg = tag === "svg" || parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (className) node.setAttribute("class", className);
  node.textContent = text;
  parent?.append(node);
  return node;
}

// Writing what is already there would still cost a layout or a repaint.
function set(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

function write(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

const each = (shape) => (points, box) => points.map((point) => shape(point, box)).join("");
const eachPair = (shape) => (points, box) =>
  points.map((point, i) => (i % 2 ? shape(points[i - 1], point, box) : "")).join("");

function arrowhead([x, y], angle, size) {
  const corner = (turn) => [x - size * Math.cos(angle + turn), y - size * Math.sin(angle + turn)];
  return `M${corner(0.55)}L${x},${y}L${corner(-0.55)}`;
}

const SHAPES = {
  line: (points) => (points.length ? `M${points.join("L")}` : ""),
  area: (points) => `M${points.join("L")}Z`,
  dots: each((point) => `M${point}h0`),
  crosses: each((point, { em }) => {
    const a = em / 4;
    return `M${point}m${-a},${-a}l${2 * a},${2 * a}m0,${-2 * a}l${-2 * a},${2 * a}`;
  }),
  halos: each((point, { em }) => {
    const r = em * 0.6;
    return `M${point}m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  }),
  pins: each(([x, y], { width, height, em }) => {
    const turns = x <= 0 ? 2 : x > width - 0.1 ? 0 : y < height / 2 ? 3 : 1;
    return `${arrowhead([x, y], (turns * Math.PI) / 2, em * 0.7)}Z`;
  }),
  segments: eachPair((from, to) => `M${from}L${to}`),
  arrows: eachPair((from, to, { em }) => {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const size = Math.min(em / 2, Math.hypot(dx, dy));
    return size ? `M${from}L${to}${arrowhead(to, Math.atan2(dy, dx), size)}` : "";
  }),
};

function swatch(parent, kind, style) {
  const svg = element("svg", "lv-swatch", parent);
  svg.setAttribute("viewBox", "0 0 36 20");
  svg.setAttribute("aria-hidden", "true");
  const points = { line: [[0, 10], [36, 10]], area: [[0, 2], [36, 2], [36, 18], [0, 18]] };
  const path = element("path", `${kind} ${style}`, svg);
  path.setAttribute("d", SHAPES[kind](points[kind] ?? [[24, 10]], { em: 16 }));
}

class Figure {
  constructor(name, parent, Plotly) {
    this.Plotly = Plotly;
    this.root = element("div", "lv-figure", parent);
    this.root.dataset.figure = this.root.style.gridArea = name;
    const head = element("div", "lv-head", this.root);
    this.title = element("span", "lv-title", head);
    this.legend = element("span", "lv-legend", head);
    this.plot = element("div", "lv-plot", this.root);
    this.plot.setAttribute("role", "img");
    this.axes = element("div", "lv-axes", this.plot);
    // A dense cloud of points gets a layer to itself, so that moving curves do not repaint it.
    this.cloud = element("svg", "lv-marks lv-cloud", this.plot);
    this.overlay = element("svg", "lv-marks", this.plot);
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      const em = parseFloat(getComputedStyle(this.plot).fontSize);
      this.size = { width: contentRect.width, height: contentRect.height, em };
      this.draw(this.figure);
    });
    this.resizes.observe(this.plot);
  }

  draw(figure) {
    this.figure = figure;
    write(this.title, figure.title);
    set(this.plot, "aria-label", `${figure.title}. ${figure.description}`);
    if (this.changed("legend", figure.legend)) {
      this.legend.replaceChildren();
      for (const [kind, style, label] of figure.legend) {
        const entry = element("span", "", this.legend);
        swatch(entry, kind, style);
        entry.append(label);
      }
    }
    if (!this.size?.width) return;
    if (this.changed("axes", [figure.axes, this.size])) this.drawAxes(figure.axes);
    this.drawMarks(figure);
  }

  changed(part, value) {
    const [before, now] = [this[`${part}Drawn`], JSON.stringify(value)];
    this[`${part}Drawn`] = now;
    return before !== now;
  }

  drawAxes({ xaxis, yaxis }) {
    const { width, height, em } = this.size;
    const left = (yaxis.tickvals?.length === 0 ? 1 : 3.2) + (yaxis.title.text ? 1.2 : 0);
    const [l, r, t, b] = [left, 1.2, 0.4, xaxis.title.text ? 2.9 : 1.6].map((n) => Math.round(n * em));
    const common = (axis) => ({
      fixedrange: true,
      automargin: false,
      nticks: 7,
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
      xaxis: { tickangle: 0, ...common(xaxis) },
      yaxis: common(yaxis),
    };
    this.Plotly.react(this.axes, [], layout, { staticPlot: true, showSendToCloud: false });
    this.box = { left: l, top: t, width: width - l - r, height: height - t - b, em };
    for (const layer of [this.cloud, this.overlay]) {
      layer.style.cssText = `left:${l}px;top:${t}px;width:${this.box.width}px;height:${this.box.height}px`;
    }
  }

  drawMarks({ marks, x, y }) {
    const { width, height } = this.box;
    const pixel = (value, length) => Math.round((10 * length * value) / RESOLUTION) / 10;
    const used = new Map([[this.cloud, 0], [this.overlay, 0]]);
    this.handles = [];
    let start = 0;
    for (const [kind, style, count, text, ids] of marks) {
      const [xs, ys] = [x.slice(start, start + count), y.slice(start, (start += count))];
      if (ids) this.handles.push({ ids, xs, ys });
      const layer = style.includes("cloud") ? this.cloud : this.overlay;
      const index = used.get(layer);
      used.set(layer, index + 1);
      const tag = kind === "text" ? "text" : "path";
      let node = layer.children[index] ?? element(tag, "", layer);
      if (node.tagName !== tag) node.replaceWith((node = element(tag, "", layer)));
      set(node, "class", `${kind} ${style}`);
      const same = (old, now) => old.length === now.length && old.every((v, i) => v === now[i]);
      const last = node.drawn;
      node.drawn = { kind, text, xs, ys, box: this.box };
      if (last?.box === this.box && last.kind === kind && last.text === text) {
        if (same(last.xs, xs) && same(last.ys, ys)) continue;
      }
      const points = xs.map((value, i) => [pixel(value, width), pixel(RESOLUTION - ys[i], height)]);
      if (kind === "text") this.drawText(node, points[0], text);
      else node.setAttribute("d", SHAPES[kind](points, this.box));
    }
    for (const [layer, count] of used) while (layer.children[count]) layer.lastChild.remove();
  }

  // Above its point where there is room, and never past an edge.
  drawText(node, [x, y], text) {
    const { width, em } = this.box;
    const half = Math.min(text.length * em * 0.27 + 3, width / 2);
    write(node, text);
    set(node, "x", Math.min(Math.max(x, half), width - half));
    set(node, "y", y + em * (y < 1.8 * em ? 1.6 : node.matches(".on-line") ? 0.35 : -0.8));
  }

  remove() {
    this.resizes.disconnect();
    this.Plotly.purge(this.axes);
    this.root.remove();
  }
}

export class View {
  constructor(parent, Plotly) {
    this.Plotly = Plotly;
    this.figures = new Map();
    this.root = element("div", "lv", parent);
    this.readouts = element("div", "lv-readouts", this.root);
    this.grid = element("div", "lv-grid", this.root);
    this.bar = element("div", "lv-bar", this.root);
    this.sentence = element("p", "lv-sentence", this.root);
    this.sentence.setAttribute("role", "status");
  }

  draw(frame, layout) {
    this.root.classList.toggle("lv-error", "error" in frame);
    if ("error" in frame) return write(this.sentence, `This cannot be drawn: ${frame.error}.`);
    this.frame = frame;
    this.grid.style.setProperty("--layout", layout);
    for (const [name, figure] of this.figures) {
      if (!frame.figures[name] && this.figures.delete(name)) figure.remove();
    }
    for (const [name, figure] of Object.entries(frame.figures)) {
      if (!this.figures.has(name)) this.figures.set(name, new Figure(name, this.grid, this.Plotly));
      this.figures.get(name).draw(figure);
    }
    this.drawReadouts(frame.readouts);
    write(this.sentence, frame.sentence);
  }

  drawReadouts(readouts) {
    const styles = readouts.map(({ style }) => `[${style}]`).join();
    if (styles !== this.styles) {
      this.styles = styles;
      this.readouts.replaceChildren();
      this.readouts.classList.toggle("many", readouts.length > 4);
      this.readouts.classList.toggle("crowded", readouts.length > 6);
      for (const { style } of readouts) {
        const card = element("div", `lv-readout ${style}`, this.readouts);
        const label = element("div", "", card);
        if (style) swatch(label, "line", style);
        card.parts = [element("span", "", label), element("b", "", card), element("small", "", card)];
      }
    }
    readouts.forEach(({ label, value, note }, i) => {
      [label, value, note].forEach((text, k) => write(this.readouts.children[i].parts[k], text));
    });
  }

  remove() {
    for (const figure of this.figures.values()) figure.remove();
    this.root.remove();
  }
}
