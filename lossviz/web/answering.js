// Takes an answer: a choice, a number, or a line on the plot. polls.py reads its text.

import { button, element } from "./dom.js";
import { LinePlacer } from "./placing.js";

/**
 * @import { Figure } from "./figure.js"
 * @typedef {{kind: string, options: string[], unit: string, handles: number[]}} Poll As polls.py describes it.
 */

export class AnswerForm {
  /** @type {LinePlacer | undefined} */ placer;
  /** @type {HTMLInputElement | undefined} */ box;

  /**
   * @param {HTMLElement} parent
   * @param {Poll} poll
   * @param {(text: string) => void} onanswer
   */
  constructor(parent, poll, onanswer) {
    /** @type {HTMLFormElement} */
    this.root = element("form", `lv-predict lv-${poll.kind}-answer`, parent);
    if (poll.kind === "choice") {
      for (const option of poll.options) button(this.root, option, () => onanswer(option));
    } else if (poll.kind === "line") {
      const placer = new LinePlacer(poll.handles);
      button(this.root, "This is my line", () => onanswer(placer.text), "lv-primary");
      this.placer = placer;
    } else {
      this.drawBox(poll.unit, onanswer);
    }
  }

  /** @type {(unit: string, onanswer: (text: string) => void) => void} */
  drawBox(unit, onanswer) {
    // Not of type "number", in which some browsers drop a comma and make 2,5 into 25.
    const box = Object.assign(element("input", "", this.root), {
      type: "text",
      inputMode: "decimal",
      required: true,
      maxLength: 30,
    });
    box.setAttribute("aria-label", "Your prediction");
    element("span", "", this.root, unit);
    const flip = () => box.setRangeText(/^[-−]/.test(box.value) ? "" : "-", 0, Number(/^[-−]/.test(box.value)));
    button(this.root, "±", flip, "lv-sign").setAttribute("aria-label", "Change the sign");
    element("button", "lv-primary", this.root, "Predict");
    this.root.onsubmit = (event) => {
      event.preventDefault();
      onanswer(box.value);
    };
    this.box = box;
  }

  /** Shows an answer that she has already given. @param {string} text */
  show(text) {
    this.placer?.show(text);
    if (this.box) this.box.value = text;
    for (const option of this.root.querySelectorAll(".lv-choice-answer button")) {
      option.setAttribute("aria-pressed", String(option.textContent === text));
    }
  }

  /** @param {Figure | undefined} figure The one that a line is placed on. */
  placeOn(figure) {
    if (figure) this.placer?.attach(figure);
  }

  remove() {
    this.placer?.remove();
    this.root.remove();
  }
}

/** @type {(parent: HTMLElement, verdict: {is_right?: boolean | null, text: string}) => void} */
export function drawVerdict(parent, { is_right, text }) {
  if (!text) return;
  const verdict = element("p", "lv-verdict", parent, text);
  verdict.classList.toggle("lv-right", is_right === true);
  verdict.classList.toggle("lv-wrong", is_right === false);
}
