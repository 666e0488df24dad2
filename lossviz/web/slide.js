// One step of a lecture: its words, its picture, and what it asks.

import { AnswerForm, drawVerdict } from "./answering.js";
import { drawParagraphs, element } from "./dom.js";
import { Panel } from "./panel.js";
import { Results } from "./results.js";

/**
 * @import { Leader, LectureHost, Slide } from "./lecture.js"
 * @typedef {LectureHost & {onanswer(): void, onmoved(link: string | undefined): void}} SlideHost
 */

const PLAY_TIME = 2000;
const REST = 300; // After a move, before the phones are told. A held key would flood them.

export class SlideView {
  /** @type {Panel | undefined} */ panel;
  /** @type {AnswerForm | undefined} */ form;
  /** @type {Results | undefined} */ results;
  /** @type {string | undefined} */ ownLink; // That of the view which the step itself has opened.
  /** @type {string | undefined} */ axes;
  stage = "";
  answer = "";
  playing = 0;
  resting = 0;

  /**
   * @param {HTMLElement} words
   * @param {HTMLElement} body
   * @param {Slide} slide
   * @param {SlideHost} host
   */
  constructor(words, body, slide, host) {
    this.words = words;
    this.body = body;
    this.slide = slide;
    this.host = host;
    body.dataset.poll = slide.poll?.kind ?? "";
    const main = element("div", "lv-shown", body);
    if (slide.paragraphs.length) drawParagraphs(element("div", "lv-text", main), slide.paragraphs);
    if (slide.scene) this.buildPanel(main);
    /** @type {HTMLElement} */
    this.aside = Object.assign(element("aside", "lv-poll", body), { hidden: !slide.poll });
    this.outcome = element("div", "lv-outcome", this.aside);
  }

  /** @param {HTMLElement} parent */
  buildPanel(parent) {
    const { scene, controls } = this.slide;
    const panel = new Panel(parent, { ...this.host.hostFor(scene), only: controls, canPresent: false });
    panel.state.addEventListener("settle", () => this.settled(panel.state.link ?? ""));
    panel.ondraw = () => this.placeLines();
    this.panel = panel;
  }

  /** @type {(stage: string, moved?: string) => void} */
  show(stage, moved) {
    const before = this.stage;
    if (stage === before) return;
    this.stage = stage;
    const isRevealed = stage === "truth";
    this.drawWords(isRevealed);
    this.panel?.veil(this.slide.is_hidden && !isRevealed);
    if (isRevealed && before && this.slide.then) this.play();
    else if (!before || before === "truth" || isRevealed)
      this.open(moved ?? (isRevealed ? this.slide.end : this.slide.link), moved);
    this.drawForm();
  }

  /** The caption holds its room from the start, so that the plot stays still. @param {boolean} isRevealed */
  drawWords(isRevealed) {
    const { question, caption } = this.slide;
    this.words.replaceChildren();
    element("h2", "", this.words, question || caption);
    const after = element("div", "lv-after", this.words);
    if (question) element("p", "lv-caption", after, caption);
    if (this.slide.do) element("p", "lv-do", after, `☞ ${this.slide.do}`);
    after.style.visibility = question && !isRevealed ? "hidden" : "";
  }

  /** @type {(link: string, moved?: string) => void} */
  open(link, moved) {
    cancelAnimationFrame(this.playing);
    this.ownLink = moved === undefined ? undefined : "?"; // No link is "?", so a moved view stays one.
    this.panel?.state.replace(moved === undefined ? "preset" : "address", link);
  }

  /** Moves the slider that the step changes, as a hand would. Other controls simply jump. */
  play() {
    const [[key, text]] = new URLSearchParams(this.slide.then);
    const control = /** @type {any} */ (this.panel?.root.querySelector(`[data-control="${CSS.escape(key)}"]`));
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!control?.slideTo || isCalm) return this.open(this.slide.end);
    const from = control.querySelector("input").valueAsNumber;
    const to = control.stops.findLastIndex((/** @type {string} */ stop) => Number(stop) <= Number(text));
    const began = performance.now();
    const tick = () => {
      const share = (performance.now() - began) / PLAY_TIME;
      if (share >= 1) return this.open(this.slide.end);
      control.slideTo(Math.round(from + share * (Math.max(to, 0) - from)));
      this.playing = requestAnimationFrame(tick);
    };
    control.addEventListener("pointerdown", () => cancelAnimationFrame(this.playing), { once: true });
    control.aim();
    tick();
  }

  /** @param {string} link */
  settled(link) {
    const isOpening = this.ownLink === undefined;
    this.ownLink ??= link;
    clearTimeout(this.resting);
    if (!isOpening) this.resting = setTimeout(() => this.host.onmoved(link === this.ownLink ? undefined : link), REST);
  }

  /** With no class, one person answers here. */
  drawForm() {
    const { poll } = this.slide;
    if (!poll) return;
    const isAsking = this.stage === "ask" && !this.results;
    this.outcome.replaceChildren();
    if (isAsking || !this.answer) {
      this.form?.remove();
      this.form = undefined;
      this.answer = "";
    }
    if (isAsking) this.form = new AnswerForm(this.aside, poll, (text) => this.mark(text));
    else if (!this.results && !this.answer && this.stage === "truth") this.mark("");
    this.placeLines();
  }

  /** Python marks it, and with no answer says only what is right. @param {string} answer */
  async mark(answer) {
    const { form, stage } = this;
    const isStale = () => form !== this.form || stage !== this.stage || this.results || !this.aside.isConnected;
    const settings = { poll: JSON.stringify(this.slide.marking), answer };
    try {
      const verdict = JSON.parse(await (await this.host.download("verdict.json", { settings })).text());
      if (isStale()) return;
      if (answer && !verdict.problem) this.accept(answer);
      this.outcome.replaceChildren();
      drawVerdict(this.outcome, verdict.problem ? { text: verdict.problem } : verdict);
    } catch (error) {
      if (!isStale() && error instanceof Error) this.outcome.replaceChildren(error.message);
    }
  }

  /** @param {string} answer */
  accept(answer) {
    this.answer = answer;
    this.form?.placer?.fix();
    this.form?.root.remove();
    this.host.onanswer();
  }

  /** @param {Leader | undefined} leader */
  drawClass(leader) {
    if (!this.slide.poll) return;
    if (Boolean(leader) !== Boolean(this.results)) {
      this.results?.remove();
      this.results = leader && new Results(this.aside, this.slide.poll);
      this.answer = "";
      this.drawForm();
    }
    if (!leader) return;
    const { status, results } = leader;
    const isAsking = this.stage === "ask";
    const shown = !isAsking && results.key === this.slide.key ? results : null;
    this.results?.draw(isAsking ? status : null, shown, Boolean(status.shown?.includes(this.slide.key)));
    this.placeLines();
  }

  placeLines() {
    const view = this.panel?.live.view;
    if (!view?.frame || this.slide.poll?.kind !== "line") return;
    this.form?.placeOn(view.main);
    this.results?.placeOn(view.main);
    // Lines are shares of the axes that the question had, and mean nothing on any others.
    this.axes ??= this.ownLink === "?" ? undefined : JSON.stringify(view.main.figure.axes);
    this.body.classList.toggle(
      "lv-other-axes",
      Boolean(this.axes) && this.axes !== JSON.stringify(view.main.figure.axes),
    );
  }

  remove() {
    cancelAnimationFrame(this.playing);
    clearTimeout(this.resting);
    this.panel?.remove();
    this.results?.remove();
    this.body.replaceChildren();
    this.body.classList.remove("lv-other-axes");
  }
}
