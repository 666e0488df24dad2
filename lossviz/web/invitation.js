// How to join the class: large at first, and then small in a corner for latecomers.

import { button, element, setAttribute, setText } from "./dom.js";

/** @import { Leader } from "./lecture.js" */

const LOSES_ANSWERS = "End the class? Any answers that you have not saved will be lost.";

export class Invitation {
  isLarge = false;

  /**
   * @param {HTMLElement} corner
   * @param {HTMLElement} screen
   * @param {Leader | undefined} leader
   */
  constructor(corner, screen, leader) {
    this.leader = leader;
    this.small = button(corner, "", () => this.enlarge(true), "lv-corner");
    this.large = element("section", "lv-invitation", screen);
    this.parts = [this.small, this.large].map((root) => {
      const image = Object.assign(element("img", "", root), { alt: "QR code for joining the class" });
      const words = element("span", "", root);
      const address = element("span", "lv-address", words);
      return { image, words, address, code: element("b", "", words), joined: element("span", "", words) };
    });
    this.problem = element("small", "lv-notice", this.parts[1].words);
    const buttons = element("span", "lv-buttons", this.parts[1].words);
    button(buttons, "Carry on", () => this.enlarge(false), "lv-primary");
    this.saver = button(buttons, "Save the answers as CSV", () => leader?.save());
    button(buttons, "End the class", () => (leader?.status.has_answers && !confirm(LOSES_ANSWERS)) || leader?.end());
  }

  /** @param {boolean} isLarge */
  enlarge(isLarge) {
    this.isLarge = isLarge;
    this.draw();
  }

  draw() {
    const { qr, address, joined, has_answers } = this.leader?.isLeading ? this.leader.status : {};
    if (!this.leader?.socket) this.isLarge = false;
    this.small.hidden = !qr;
    this.large.hidden = !(qr && this.isLarge);
    this.problem.replaceChildren(...(this.leader?.problem ? [this.leader.problem] : []));
    this.saver.hidden = !has_answers;
    for (const part of qr ? this.parts : []) {
      setAttribute(part.image, "src", qr);
      setText(part.address, address.replace("http://", ""));
      setText(part.code, this.leader?.code.replace(/^.../, "$& "));
      setText(part.joined, `${joined} joined`);
    }
  }
}
