// Walks through a lecture's steps, each in a full-screen panel of its own above the page.

import { button, element, mayTakeFocus, setText } from "./dom.js";
import { Panel } from "./panel.js";

// Clickers send one pair or the other. Up and Down are left to move a slider.
export const CLICKER = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

export class Lecture {
  index = null;
  panels = []; // The step on screen, and the next until it has been drawn.

  // `hostFor(scene)` is as for a Panel. `onstep(index)` hears null at the end.
  constructor(parent, steps, hostFor, onstep) {
    Object.assign(this, { parent, steps, hostFor, onstep });
  }

  get panel() {
    return this.panels.at(-1);
  }

  // Going back, a step's answer is already known.
  go(index, isKnown = false) {
    const step = this.steps[index];
    if (!step) return this.end();
    this.index = index;
    const host = { ...this.hostFor(step.scene), only: step.controls, onpresent: () => this.end() };
    const panel = new Panel(this.parent, host);
    for (const undrawn of this.panels.splice(1)) undrawn.remove();
    this.panels.push(panel);
    panel.onpresenting = () => this.panels.splice(0, this.panels.length - 1).forEach((old) => old.remove());
    this.drawHeading(panel, step);
    panel.veil(Boolean(step.question) && !isKnown);
    panel.state.replace("preset", `${step.link}&present=1`);
    panel.drawPresenting(this.panels.length === 1);
    this.onstep(index);
  }

  drawHeading(panel, { caption, question }) {
    const heading = element("header", "lv-step");
    const words = element("h2", "", heading);
    Object.assign(words, { tabIndex: -1, autofocus: mayTakeFocus() }).setAttribute("aria-live", "polite");
    panel.onveil = () => setText(words, (panel.veiled && question) || caption);
    const moves = element("div", "lv-buttons", heading);
    button(moves, "‹", () => this.turn(-1)).setAttribute("aria-label", "Previous step");
    element("span", "", moves, `${this.index + 1} / ${this.steps.length}`);
    button(moves, "›", () => this.turn(1)).setAttribute("aria-label", "Next step");
    button(moves, "Exit", () => this.end());
    panel.root.classList.add("lv-lecture");
    panel.screen.prepend(heading);
  }

  turn(way) {
    if (way > 0 && this.panel.veiled) this.panel.veil(false);
    else if (this.steps[this.index + way]) this.go(this.index + way, way < 0);
  }

  end() {
    if (this.index === null) return;
    for (const panel of this.panels.splice(0)) panel.remove();
    this.onstep((this.index = null));
  }
}
