// A line over a plot, which two handles move up and down. Its places are shares of the axes.

import { element, setAttributes } from "./dom.js";

/** @import { Figure } from "./figure.js" */

/** @type {Record<string, number>} */
const STRIDES = { ArrowUp: 0.01, ArrowDown: -0.01 };
const percent = (/** @type {number} */ share) => `${100 * share}%`;

export class LinePlacer {
  heights = [0.5, 0.5];
  onmoved = () => {};

  /** @param {number[]} across Where the handles are. */
  constructor(across) {
    this.across = across;
    /** @type {HTMLElement} */
    this.root = element("div", "lv-placer");
    /** @type {SVGLineElement} */
    this.line = element("line", "", element("svg", "", this.root));
    /** @type {HTMLElement[]} */
    this.handles = ["Left", "Right"].map((side, index) => this.buildHandle(side, index));
    this.root.onpointerdown = (event) => this.grab(event);
    // Or Chrome takes a quick drag for a fling, and the next tap only for stopping it.
    this.root.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.draw();
  }

  get text() {
    return this.heights.map((height) => height.toFixed(3)).join(" ");
  }

  /** @type {(side: string, index: number) => HTMLElement} */
  buildHandle(side, index) {
    /** @type {HTMLElement} */
    const handle = element("div", "", this.root);
    Object.assign(handle, { tabIndex: 0, role: "slider", ariaOrientation: "vertical" });
    handle.setAttribute("aria-label", `${side} end of your line`);
    handle.onkeydown = (event) => {
      if (!(event.key in STRIDES)) return;
      event.preventDefault();
      this.move(index, this.heights[index] + STRIDES[event.key] * (event.shiftKey ? 10 : 1));
      this.onmoved();
    };
    return handle;
  }

  /** A press on either half of the plot takes that half's handle. @param {PointerEvent} event */
  grab(event) {
    event.stopPropagation(); // The points below must stay where they are.
    const { left, width, bottom, height } = this.root.getBoundingClientRect();
    const index = event.clientX < left + width / 2 ? 0 : 1;
    const heightAt = (/** @type {PointerEvent} */ { clientY }) => (bottom - clientY) / height;
    const offset = event.target === this.handles[index] ? this.heights[index] - heightAt(event) : 0;
    const follow = (/** @type {PointerEvent} */ moved) => this.move(index, heightAt(moved) + offset);
    this.root.setPointerCapture(event.pointerId);
    this.root.onpointermove = follow;
    this.root.onlostpointercapture = () => {
      this.root.onpointermove = null;
      this.onmoved();
    };
    follow(event);
  }

  /** @type {(index: number, height: number) => void} */
  move(index, height) {
    this.heights[index] = Math.min(Math.max(height, 0), 1);
    this.draw();
  }

  /** @param {string} text */
  show(text) {
    this.heights = text ? text.split(" ").map(Number) : [0.5, 0.5];
    this.draw();
  }

  draw() {
    const [left, right] = this.heights;
    const slope = (right - left) / (this.across[1] - this.across[0]);
    const depthAt = (/** @type {number} */ across) => percent(1 - left - slope * (across - this.across[0]));
    const ends = { x1: "0%", y1: depthAt(0), x2: "100%", y2: depthAt(1) };
    setAttributes(this.line, ends);
    this.handles.forEach((handle, index) => {
      Object.assign(handle.style, { left: percent(this.across[index]), top: depthAt(this.across[index]) });
      handle.setAttribute("aria-valuenow", String(Math.round(100 * this.heights[index])));
    });
  }

  /** @param {Figure} figure */
  attach(figure) {
    if (this.root.parentNode !== figure.above) figure.above.append(this.root);
  }

  /** Her line stays on show, and can no longer be moved. */
  fix() {
    this.root.inert = true;
  }

  remove() {
    this.root.remove();
  }
}
