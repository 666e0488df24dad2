// The teacher's notes, in a window of their own, for her laptop's screen.

import { element } from "./dom.js";

/** @import { Slide } from "./lecture.js" */

const STYLE = "margin: 1em; font: 1.4rem / 1.4 system-ui, sans-serif; white-space: pre-wrap";
/** @type {Window | null} It outlasts a lecture, so that Escape does not lose it. */
let opened = null;
addEventListener("pagehide", () => opened?.close()); // It could no longer follow.

export class Notes {
  /** @type {[Slide?, Slide?]} */ slides = [];

  /** @param {(event: KeyboardEvent) => void} onkey The clicker must work with either window in front. */
  constructor(onkey) {
    this.onkey = onkey;
  }

  open() {
    opened = window.open("", "lossviz-notes", "popup,width=560,height=480");
    this.show(...this.slides);
  }

  /** @type {(slide?: Slide, next?: Slide) => void} */
  show(slide, next) {
    this.slides = [slide, next];
    if (!opened || opened.closed || !slide) return;
    const { body } = Object.assign(opened.document, { title: "Notes" });
    opened.onkeydown = this.onkey;
    body.style.cssText = STYLE;
    body.replaceChildren();
    element("small", "", body, slide.question || slide.caption);
    element("p", "", body, slide.notes || "This step has no notes.");
    element("small", "", body, next ? `Next: ${next.question || next.caption}` : "This is the last step.");
  }
}
