// Play, pause, step, rewind and scrub through a training run.

import { element } from "./draw.js";

export class Playback {
  constructor(panel, { key, label, last }) {
    Object.assign(this, { panel, key, last });
    this.root = element("div", `lv-playback st-key-${key}`, panel.view.bar);
    const button = (text, onclick) => Object.assign(element("button", "", this.root, text), { onclick });
    button("Rewind", () => this.stopAt(0));
    this.toggle = button("Play", () => (this.timer ? this.stopAt(this.now) : this.play()));
    button("Step", () => this.stopAt(Math.min(this.now + 1, last)));
    const field = element("label", "", this.root, label);
    this.slider = Object.assign(element("input", "", field), { type: "range", min: 0, max: last });
    this.slider.oninput = () => {
      this.abandon();
      this.moveTo(this.slider.value);
    };
    this.slider.onchange = () => this.stopAt(this.slider.value);
    this.counter = element("b", "", this.root);
    this.refresh();
  }

  get now() {
    return Number(this.panel.get(this.key));
  }

  play() {
    if (this.now === this.last) this.moveTo(0);
    this.toggle.textContent = "Pause";
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    let previous = performance.now();
    const tick = (time) => {
      const seconds = Math.max(time - previous, 0) / 1000;
      if (seconds >= (calm ? 1 : 0)) {
        previous = time;
        // Most happens early, so start at a step a frame and gather speed.
        const stride = Math.max(1, Math.round(seconds * Math.min(60 + this.now, 600)));
        if (this.now + stride >= this.last) return this.stopAt(this.last);
        this.moveTo(this.now + stride);
      }
      this.timer = requestAnimationFrame(tick);
    };
    this.timer = requestAnimationFrame(tick);
  }

  moveTo(value) {
    this.panel.set(this.key, value);
    this.refresh();
  }

  stopAt(value) {
    this.abandon();
    this.moveTo(value);
    this.panel.commit(this.key);
  }

  // A link is about to set every value, perhaps to what the page already has.
  reset() {
    this.abandon();
    delete this.panel.local[this.key];
    this.panel.sync();
  }

  abandon() {
    cancelAnimationFrame(this.timer);
    this.timer = null;
    this.toggle.textContent = "Play";
  }

  refresh() {
    this.slider.value = this.now;
    this.counter.textContent = this.now.toLocaleString("en");
  }

  remove() {
    this.abandon();
    this.root.remove();
  }
}
