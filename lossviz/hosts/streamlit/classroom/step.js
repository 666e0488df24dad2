// The teacher's step, as a phone shows it. phone.py writes the view.

import { AnswerForm, drawVerdict } from "../../../web/answering.js";
import { drawParagraphs, element } from "../../../web/dom.js";
import { Figure } from "../../../web/figure.js";

/** @typedef {Record<string, any>} View */

export class PhoneStep {
  /** @type {View} */ view = {};
  /** @type {AnswerForm | undefined} */ form;
  hasAnswered = false;

  /**
   * @param {HTMLElement} root
   * @param {string} code
   * @param {(answer: string, round: number) => void} onanswer
   */
  constructor(root, code, onanswer) {
    this.root = root;
    this.code = code;
    this.onanswer = onanswer;
    this.words = element("section", "", root);
    this.figure = new Figure("fit");
    root.append(Object.assign(this.figure.root, { hidden: true }));
    this.asking = element("section", "", root);
    this.status = element("p", "", root);
    this.status.setAttribute("role", "status");
    this.outcome = element("section", "", root);
  }

  /** @type {(view: View, own: View) => void} */
  draw(view, own) {
    // What she is typing or placing must outlast a reconnection, and a move of the teacher's slider.
    const isSameRound = view.round && view.round === this.view.round;
    if (view.key !== this.view.key) scrollTo(0, 0);
    this.view = view;
    this.hasAnswered = "answer" in own;
    this.drawWords(view);
    this.figure.root.hidden = !view.figure;
    if (view.figure) this.figure.draw(view.figure);
    if (!isSameRound) this.drawForm(view, own);
    this.drawOutcome(view, own);
  }

  /** @param {View} view */
  drawWords({ number, count, question, caption, paragraphs = [], poll }) {
    this.words.replaceChildren();
    element("small", "", this.words, number ? `Step ${number} of ${count}` : `Class ${this.code}`);
    element("h1", "", this.words, number ? question || caption : "You have joined. Wait for the first step.");
    drawParagraphs(this.words, paragraphs);
    this.root.parentElement?.classList.toggle("lv-placing", poll?.kind === "line");
  }

  /** @type {(view: View, own: View) => void} */
  drawForm({ poll, round }, { answer }) {
    this.form?.remove();
    this.form = poll && new AnswerForm(this.asking, poll, (text) => this.onanswer(text, round));
    if (!this.form) return;
    const { placer } = this.form;
    if (answer) this.form.show(answer);
    if (round || answer) this.form.placeOn(this.figure);
    if (placer) placer.onmoved = () => this.hasAnswered && this.onanswer(placer.text, round);
    if (round) return;
    this.form.root.hidden = true;
    placer?.fix();
  }

  /** @type {(view: View, own: View) => void} */
  drawOutcome({ poll, round, is_again, stage, question, caption, play }, { answer, verdict }) {
    this.outcome.replaceChildren();
    if (round && answer) this.showReceived(answer, round);
    else if (round) this.say(is_again ? "Asked again: answer once more." : "");
    else if (poll && stage === "answers") this.say(answer ? `Closed. You said: ${this.spelled(answer)}` : "Closed.");
    else this.say("");
    if (verdict) drawVerdict(this.outcome, verdict);
    if (question && caption) element("p", "", this.outcome, caption);
    if (!play) return;
    Object.assign(element("a", "lv-primary", this.outcome, "Play with this view"), { href: play, target: "_blank" });
  }

  /** @param {string} answer */
  spelled(answer) {
    return this.view.poll.kind === "line" ? "your line" : answer;
  }

  /** @param {string} answer */
  showSending(answer) {
    this.hasAnswered = true;
    this.form?.show(answer);
    this.say("Sending…");
  }

  /** @type {(answer: string, round: number) => void} */
  showReceived(answer, round) {
    if (round === this.view.round) this.say(`✓ Received: ${this.spelled(answer)}. You may change it.`);
  }

  /** @param {string} text */
  showProblem(text) {
    this.say(`⚠ ${text}`);
  }

  /** @param {string} text */
  say(text) {
    this.status.textContent = text;
  }

  remove() {
    this.figure.remove();
    this.root.replaceChildren();
  }
}
