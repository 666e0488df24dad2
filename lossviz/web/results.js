// A class's answers on the projector: first only how many, and then what results.py has made of them.

import { element, setAttributes, setText } from "./dom.js";
import { Figure } from "./figure.js";

/**
 * @typedef {{label: string, is_right?: boolean, counts?: number[], shares?: number[]}} Bar
 * @typedef {Record<string, any>} Shown As results.py writes it.
 */

/** The style of each round, counted from the latest. */
const styleOf = (/** @type {number} */ round, /** @type {number} */ rounds) =>
  round < rounds - 1 ? "earlier" : "latest";

export class Results {
  /** @type {Shown | null | undefined} */ shown;
  /** @type {Figure | undefined} */ strip;

  /**
   * @param {HTMLElement} parent
   * @param {import("./answering.js").Poll} poll
   */
  constructor(parent, poll) {
    this.poll = poll;
    this.root = element("div", "lv-results", parent);
    this.count = element("p", "lv-count", this.root);
    this.chart = element("div", "lv-chart", this.root);
    this.sentence = element("p", "lv-tally", this.root);
    this.sentence.setAttribute("role", "status");
    /** @type {SVGElement} */
    this.bundle = element("svg", "lv-bundle");
  }

  /** @type {(status: Record<string, number> | null, shown: Shown | null, isAgain: boolean) => void} */
  draw(status, shown, isAgain) {
    this.count.hidden = !status;
    if (status) setText(this.count, `${status.answered ?? 0} answered${isAgain ? " again" : ""}`);
    if (shown === this.shown) return;
    this.shown = shown;
    this.strip?.remove();
    this.chart.replaceChildren();
    for (const bar of shown?.bars ?? this.poll.options?.map((label) => ({ label })) ?? []) this.drawBar(bar);
    if (shown?.strip) this.drawStrip(shown.strip);
    this.drawBundles(shown?.bundles ?? []);
    setText(this.sentence, shown?.sentence ?? "");
  }

  /** @param {Bar} bar */
  drawBar({ label, is_right, counts = [], shares = [] }) {
    const row = element("div", is_right ? "lv-option right" : "lv-option", this.chart);
    element("span", "", row, is_right ? `✓ ${label}` : label);
    counts.forEach((count, round) => {
      const words = counts.length > 1 ? `${count} ${round ? "now" : "before"}` : String(count);
      const bar = element("div", `lv-votes ${styleOf(round, counts.length)}`, row, words);
      bar.style.setProperty("--share", shares[round]);
    });
  }

  /** @param {object} figure */
  drawStrip(figure) {
    this.strip = new Figure("answers");
    this.chart.append(this.strip.root);
    this.strip.draw(figure);
  }

  /** The more lines, the fainter each. @param {[number, number][][]} bundles */
  drawBundles(bundles) {
    this.bundle.replaceChildren();
    bundles.forEach((lines, round) => {
      const group = element("g", styleOf(round, bundles.length), this.bundle);
      group.setAttribute("stroke-opacity", Math.min(0.7, 1.8 / Math.sqrt(lines.length)));
      for (const [left, right] of lines) {
        const ends = { x1: "0%", y1: `${100 - 100 * left}%`, x2: "100%", y2: `${100 - 100 * right}%` };
        setAttributes(element("line", "", group), ends);
      }
    });
  }

  /** @param {Figure} figure */
  placeOn(figure) {
    if (this.bundle.parentNode !== figure.below) figure.below.append(this.bundle);
  }

  remove() {
    this.strip?.remove();
    this.bundle.remove();
    this.root.remove();
  }
}
