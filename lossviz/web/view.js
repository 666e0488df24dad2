// Draws a frame: its cards, plots, tables and sentence.

import { button, changeDetector, element, setAttribute, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { swatch } from "./shapes.js";

export class View {
  constructor(parent, loadPlotly, onset, onenlarge) {
    Object.assign(this, { loadPlotly, onset, onenlarge });
    this.figures = new Map();
    this.progress = Object.assign(element("progress", "lv-progress", parent), { hidden: true });
    this.progress.setAttribute("aria-label", "Work done");
    this.cards = element("div", "lv-readouts", parent);
    this.grid = element("div", "lv-grid", parent);
    this.listings = element("div", "lv-listings", parent);
    this.code = element("div", "lv-listings", parent);
    this.sentence = element("p", "lv-sentence", parent);
    this.sentence.setAttribute("role", "status");
    this.changed = { order: changeDetector(), cards: changeDetector(), listings: changeDetector(), code: changeDetector() };
    this.holdHeights();
  }

  get main() {
    return this.figures.get(this.frame.order[0]);
  }

  draw(frame, withWords) {
    this.frame = frame;
    if (this.changed.order([frame.order, frame.roles])) this.arrange(frame);
    for (const [name, figure] of this.figures) figure.draw(frame.figures[name], false);
    this.owesWords = true;
    if (withWords) this.drawWords();
  }

  drawWords() {
    const { frame } = this;
    this.owesWords = false;
    for (const figure of this.figures.values()) figure.drawWords();
    this.drawCards(Object.values(frame.readouts));
    if (this.changed.listings(frame.listings)) this.drawListings(frame.listings);
    if (this.changed.code(frame.code)) this.code.replaceChildren(...frame.code.map(codeBlock));
    setText(this.sentence, frame.sentence);
    if (frame.progress < 1 || !this.progress.hidden) Object.assign(this.progress, { value: frame.progress, hidden: frame.progress === 1 });
  }

  arrange({ order, roles }) {
    for (const [name, figure] of this.figures) {
      if (!order.includes(name) && this.figures.delete(name)) figure.remove();
    }
    for (const name of order) {
      if (!this.figures.has(name)) this.figures.set(name, new Figure(name, this.loadPlotly, this.onenlarge));
    }
    this.pin(this.pinned);
    this.grid.replaceChildren();
    const main = element("div", "lv-above", order.length ? this.grid : null);
    const places = { main, beside: element("div", "lv-beside"), below: element("div", "lv-below") };
    order.forEach((name, i) => places[roles[i]].append(this.figures.get(name).root));
    if (roles.includes("beside")) main.append(places.beside);
    if (roles.includes("below")) this.grid.append(places.below);
    const asShown = [...this.grid.querySelectorAll("[data-figure]")].map(({ dataset }) => dataset.figure);
    this.figures = new Map(asShown.map((name) => [name, this.figures.get(name)]));
    this.releaseHeights();
  }

  // On a phone, this plot stays in view. If there is none of that name, the first does.
  pin(name) {
    this.pinned = name;
    const pinned = this.figures.get(name) ?? (this.frame && this.main);
    for (const figure of this.figures.values()) figure.root.classList.toggle("lv-main", figure === pinned);
  }

  drawCards(readouts) {
    if (this.changed.cards(readouts.map(({ style, click }) => [style, click.length]))) {
      this.cards.replaceChildren(...readouts.map((readout) => card(readout, this.onset)));
      this.releaseHeights();
    }
    readouts.forEach(({ label, value, note, click, is_off }, i) => {
      const root = Object.assign(this.cards.children[i], { change: click });
      [label, value, note].forEach((text, k) => setText(root.parts[k], text));
      if (click.length) setAttribute(root, "aria-pressed", !is_off);
    });
  }

  drawListings(listings) {
    this.listings.replaceChildren();
    for (const { caption, head, rows, styles } of listings) {
      const scroller = Object.assign(element("div", "lv-table", this.listings), { tabIndex: 0 });
      const table = element("table", "", scroller);
      element("caption", "", table, caption);
      [head, ...rows].forEach((cells, i) => {
        const row = element("tr", styles[i - 1], table);
        for (const cell of cells) element(i ? "td" : "th", "", row, cell);
      });
    }
  }

  // Text may take another line when it needs one, but keeps it, so that the plots hold still.
  holdHeights() {
    let width;
    this.resizes = new ResizeObserver((entries) => {
      if (width !== (width = this.sentence.offsetWidth)) return this.releaseHeights();
      for (const { target } of entries) target.style.minHeight = `${target.offsetHeight}px`;
    });
    for (const node of [this.cards, this.sentence]) this.resizes.observe(node);
  }

  releaseHeights() {
    requestAnimationFrame(() => {
      for (const node of [this.cards, this.sentence]) node.style.minHeight = "";
    });
  }

  remove() {
    this.resizes.disconnect();
    for (const figure of this.figures.values()) figure.remove();
  }
}

function card({ style, click }, onset) {
  const root = element(click.length ? "button" : "div", `lv-readout ${style}`);
  if (click.length) Object.assign(root, { title: "Show or hide its curve", onclick: () => onset(...root.change) });
  const label = element("span", "lv-name", root);
  if (style) swatch(label, "line", style);
  root.parts = [element("span", "", label), element("b", "", root), element("small", "", root)];
  return root;
}

export function codeBlock([caption, text]) {
  const root = element("div", "lv-code");
  element("b", "", root, caption);
  // The clipboard's newer interface needs HTTPS, which a shared laptop lacks.
  button(root, "Copy", () => {
    getSelection().selectAllChildren(code);
    document.execCommand("copy");
  }).setAttribute("aria-label", `Copy the ${caption} code`);
  const code = element("pre", "", root, text);
  return root;
}
