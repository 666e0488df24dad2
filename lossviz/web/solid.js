// A 3-D figure. Plotly draws it, and is loaded only now. It is slow, so it skips frames.

import { element, setText } from "./dom.js";

export class Solid {
  constructor(parent, loadPlotly) {
    this.root = element("div", "lv-solid", parent, "Loading…");
    loadPlotly().then((Plotly) => {
      this.root.replaceChildren();
      this.Plotly = Plotly;
      this.schedule();
    }, () => setText(this.root, "The 3-D view could not be loaded."));
  }

  draw(figure, size) {
    if (figure === this.figure && size === this.size) return;
    Object.assign(this, { figure, size });
    this.schedule();
  }

  // It rests for a few times as long as it last took, so that the flat plots stay fluid.
  schedule() {
    if (!this.Plotly) return;
    this.timer ??= setTimeout(async () => {
      const { figure, size } = this;
      const { data, layout } = structuredClone(figure);
      const began = performance.now();
      const font = { color: getComputedStyle(this.root).color, size: 0.85 * size.em };
      try {
        await this.Plotly.react(this.root, data, { ...layout, width: size.width, height: size.height, font }, { displayModeBar: false });
      } finally {
        this.took = Math.min(performance.now() - began, 100);
        this.timer = null;
      }
      if (figure !== this.figure || size !== this.size) this.schedule();
    }, 5 * (this.took ?? 0));
  }

  picture() {
    return this.Plotly.toImage(this.root, { format: "png", scale: 3 });
  }

  remove() {
    clearTimeout(this.timer);
    this.Plotly?.purge(this.root);
    this.Plotly = null;
  }
}
