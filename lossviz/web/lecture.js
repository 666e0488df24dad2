// Walks through a lecture, a click at a time, on a screen of its own above the page.

import { button, element, followTheme, mayTakeFocus, setText } from "./dom.js";
import { Invitation } from "./invitation.js";
import { Notes } from "./notes.js";
import { SlideView } from "./slide.js";

/**
 * @typedef {Record<string, any>} Slide As slide.py describes it.
 * @typedef {{lectures: Record<string, {title: string, slides: Slide[]}>, implied: string, problem: string}} Programme
 * @typedef {{name: string, index: number, stage: string, moved?: string}} Place With the link of the view, if she has moved it.
 * @typedef {import("../hosts/streamlit/classroom/leader.js").Leader} Leader
 *
 * @typedef {object} LectureHost
 * @property {(scene: string) => object} hostFor As for a Panel.
 * @property {(name: string, request: object) => Promise<Blob>} download
 * @property {Leader} [leader] If the host can hold a class.
 * @property {(place: Place | null) => void} onplace It hears null at the end.
 * @property {(event: KeyboardEvent) => void} onkey
 */

const NO_CLASS = "A class needs a server for the phones to reach. Install lossviz, and run: lossviz --share";
const REPLACES_CLASS = "Start a new class? Any answers of your last one that you have not saved will be lost.";

export class Lecture {
  /** @type {SlideView | undefined} */ view;

  /**
   * @param {Element} parent
   * @param {Programme} programme
   * @param {Place} place
   * @param {LectureHost} host
   */
  constructor(parent, programme, place, host) {
    this.programme = programme;
    this.place = place;
    this.host = host;
    /** @type {HTMLElement} */
    this.root = element("div", "lv lv-lecture", parent);
    /** @type {HTMLDialogElement} */
    this.screen = element("dialog", "lv-slide", this.root);
    this.screen.setAttribute("aria-label", "Lecture");
    this.notes = new Notes(host.onkey);
    this.heading = element("header", "lv-step", this.screen);
    this.words = element("div", "", this.heading);
    Object.assign(this.words, { tabIndex: -1, autofocus: mayTakeFocus(), ariaLive: "polite" });
    this.invitation = new Invitation(this.heading, this.screen, host.leader);
    this.body = element("div", "lv-body", this.screen);
    this.foot = element("footer", "lv-buttons", this.screen);
    this.notice = element("div", "lv-notice", this.foot);
    this.notice.setAttribute("role", "alert");
    this.classButton = button(this.foot, "Start a class", () => this.startClass());
    this.notesButton = button(this.foot, "Notes", () => this.notes.open());
    button(this.foot, "‹", () => this.turn(-1)).setAttribute("aria-label", "Previous step");
    this.count = element("span", "", this.foot);
    button(this.foot, "›", () => this.turn(1)).setAttribute("aria-label", "Next step");
    button(this.foot, "Exit", () => this.end());
    this.open();
  }

  open() {
    followTheme(this.root);
    this.screen.onclose = () => this.end();
    // Whatever she has touched gives the keys back, since clickers send those that a control takes.
    this.screen.onpointerup = () =>
      setTimeout(() => this.screen.querySelector("[type=text]:focus") ?? this.takeFocus());
    if (this.host.leader) this.host.leader.onchange = () => this.drawClass();
    this.go(this.place);
    this.screen.inert = !mayTakeFocus(); // An inert dialog opens without taking it.
    this.screen.showModal();
    this.screen.inert = false;
  }

  takeFocus() {
    if (mayTakeFocus() && !this.screen.querySelector("select:focus")) this.words.focus({ preventScroll: true });
  }

  get slides() {
    return this.programme.lectures[this.place.name].slides;
  }

  get slide() {
    return this.slides[this.place.index];
  }

  /** With no class, there are no answers to show. @param {Slide} slide */
  stagesOf({ stages }) {
    return stages.filter((/** @type {string} */ stage) => stage !== "answers" || this.host.leader?.isLeading);
  }

  /** @param {number} way */
  turn(way) {
    if (this.uncover()) return;
    const { name, index, stage } = this.place;
    const order = this.slide.stages;
    const stages = this.stagesOf(this.slide);
    const ahead = stages.filter((/** @type {string} */ each) => way * (order.indexOf(each) - order.indexOf(stage)) > 0);
    const neighbour = this.slides[index + way];
    if (ahead.length) this.go({ name, index, stage: ahead.at(way > 0 ? 0 : -1) });
    else if (neighbour) this.go({ name, index: index + way, stage: this.firstStage(neighbour, way) });
  }

  /** Passing through a question that the class has answered must not ask it again. @type {(slide: Slide, way: number) => string} */
  firstStage({ key, stages }, way) {
    const { leader } = this.host;
    if (way < 0) return stages.at(-1);
    return leader?.isLeading && leader.status.shown?.includes(key) ? "answers" : stages[0];
  }

  /** @param {Place} place */
  go(place) {
    this.place = place;
    const { slide, slides } = this;
    if (slide !== this.view?.slide) {
      this.view?.remove();
      this.view = new SlideView(this.words, this.body, slide, {
        ...this.host,
        onanswer: () => this.go({ ...this.place, stage: "truth" }),
        onmoved: (moved) => this.announce({ ...this.place, moved }),
      });
    }
    this.view.show(place.stage, place.moved);
    setText(this.count, `${place.index + 1} / ${slides.length}`);
    this.notesButton.hidden = !slides.some(({ notes }) => notes);
    this.notes.show(slide, slides[place.index + 1]);
    this.announce(place);
    this.drawClass();
    if (this.screen.open) this.takeFocus();
  }

  /** @param {Place} place */
  announce(place) {
    this.place = place;
    this.host.leader?.show(place, place.moved ?? null);
    this.host.onplace(place);
  }

  /** She has saved her file. The step stays on show, wherever it now stands. @param {Programme} programme */
  update(programme) {
    const { slide, place } = this;
    const count = this.slides.length;
    this.programme = programme;
    if (!programme.lectures[place.name]) return this.end();
    const distance = (/** @type {number} */ index) => Math.abs(index - place.index);
    const isSame = (/** @type {Slide} */ each) =>
      each.key === slide.key && (each.question || each.caption === slide.caption);
    const [same] = [...this.slides.keys()]
      .filter((i) => isSame(this.slides[i]))
      .sort((a, b) => distance(a) - distance(b));
    const index = same ?? Math.min(place.index, this.slides.length - 1);
    if (JSON.stringify(this.slides[index]) === JSON.stringify(slide)) this.slides[index] = slide; // It is left as it is.
    const { stages, link, poll } = this.slides[index];
    const isMended =
      String([link, poll?.kind, poll?.options]) === String([slide.link, slide.poll?.kind, slide.poll?.options]);
    const stays = (same !== undefined || (isMended && this.slides.length === count)) && stages.includes(place.stage);
    this.go(stays ? { ...place, index } : { name: place.name, index, stage: stages[0] });
  }

  startClass() {
    if (!this.host.leader) return setText(this.notice, NO_CLASS);
    if (this.host.leader.place && !confirm(REPLACES_CLASS)) return;
    this.host.leader.start();
    this.invitation.enlarge(true);
    this.announce(this.place);
  }

  drawClass() {
    const { leader } = this.host;
    const problem = leader?.problem || this.programme.problem;
    if (problem !== this.notice.textContent) this.notice.replaceChildren(...(problem ? [problem] : []));
    this.classButton.hidden = Boolean(leader?.socket);
    this.invitation.draw();
    this.view?.drawClass(leader?.isLeading ? leader : undefined);
  }

  blank() {
    this.screen.classList.toggle("lv-blank");
  }

  /** Takes away a black screen, or the large invitation. Tells whether there was one. */
  uncover() {
    const isBlank = this.screen.classList.contains("lv-blank");
    const isCovered = isBlank || this.invitation.isLarge;
    if (isBlank) this.blank();
    else this.invitation.enlarge(false);
    return isCovered;
  }

  end() {
    this.remove();
    this.host.onplace(null);
  }

  remove() {
    this.screen.onclose = null;
    this.screen.close();
    if (this.host.leader) this.host.leader.onchange = () => {};
    this.view?.remove();
    this.root.remove();
  }
}
