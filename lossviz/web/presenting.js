// Joins a page to the lectures: Present, the clicker's keys, and the step in the address.

import { OF_THE_LECTURE, tabStorage } from "./address.js";
import { chooseLecture } from "./chooser.js";
import { meaningOf } from "./clicker.js";
import { Lecture } from "./lecture.js";
import { hidesAnswers } from "./panel.js";

/**
 * @import { Leader, Place, Programme } from "./lecture.js"
 * @import { Panel } from "./panel.js"
 *
 * @typedef {object} PresenterHost
 * @property {string} scene
 * @property {string} path
 * @property {(scene: string) => object} hostFor
 * @property {() => Promise<Programme>} programme It gives the same object until a lecture changes.
 * @property {Leader} [leader]
 */

const PLACE = "lossviz lecture";
const WATCH_INTERVAL = 1000;

export class Presenter {
  /** @type {Lecture | undefined} */ lecture;
  /** @type {HTMLDialogElement | undefined} */ chooser;
  hasPaused = false;

  /**
   * @param {Panel} panel
   * @param {PresenterHost} host
   * @param {AbortSignal} signal It ends with the page.
   */
  constructor(panel, host, signal) {
    this.panel = panel;
    this.host = host;
    this.signal = signal;
    panel.host.onpresent = (/** @type {boolean} */ isOn) => this.present(isOn);
    panel.offerLectures(() => this.choose());
    // A view that is presented itself must not come up over the step.
    panel.onpresenting = () => this.lecture && this.open(this.lecture.programme, this.lecture.place);
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal });
    addEventListener("popstate", () => this.followAddress(), { signal });
    const watching = setInterval(() => this.watch(), WATCH_INTERVAL);
    signal.addEventListener("abort", () => {
      clearInterval(watching);
      this.lecture?.remove();
      host.leader?.disconnect();
    });
    this.followAddress();
  }

  /** Where she left a lecture, in this tab or with a class. @returns {Place | undefined} */
  get left() {
    return JSON.parse(tabStorage()[PLACE] ?? "null") ?? this.host.leader?.place;
  }

  /** A view that she has changed is presented as it is. @param {boolean} isOn */
  present(isOn) {
    const { link, settings, done } = this.panel.state;
    const isChanged =
      link || /** @type {any} */ (settings).upload || done.some(([verb, query]) => verb !== "address" || query);
    if (isOn && (!isChanged || this.left)) this.choose();
    else this.panel.state.act("set", "present", isOn ? "1" : "0");
  }

  /** @param {(programme: Programme) => void} action */
  async withProgramme(action) {
    await this.panel.attempt(async () => {
      const programme = await this.host.programme();
      if (!this.signal.aborted) action(programme);
    });
  }

  choose() {
    this.withProgramme((programme) => {
      const onview = () => this.panel.state.act("set", "present", "1");
      this.chooser?.close();
      this.chooser = chooseLecture(this.panel.root, this.offers(programme), {
        onview: this.panel.presenting ? undefined : onview,
        onstart: ({ place, isResumed }, withClass) => {
          this.host.leader?.resume(Boolean(isResumed) && !withClass);
          const [stage] = programme.lectures[place.name].slides[place.index].stages;
          const lecture = this.open(programme, withClass ? { name: place.name, index: place.index, stage } : place);
          if (withClass) lecture.startClass();
        },
      });
    });
  }

  /** From a lesson's page, a lecture starts at that lesson. @param {Programme} programme */
  offers(programme) {
    const offers = Object.entries(programme.lectures).map(([name, { title, slides }]) => {
      const ofThisPage = slides.findIndex(({ scene }) => scene === this.host.scene);
      const index = this.host.path ? Math.max(ofThisPage, 0) : 0;
      const label = index ? `${title}, from step ${index + 1}` : title;
      return { label, place: { name, index, stage: slides[index].stages[0] } };
    });
    const { left } = this;
    if (!left || !isIn(programme, left)) return offers;
    const label = `Carry on from step ${left.index + 1}${this.host.leader?.place ? ", with your class" : ""}`;
    return [{ label, place: left, isResumed: true }, ...offers];
  }

  /** @type {(programme: Programme, place: Place) => Lecture} */
  open(programme, place) {
    this.lecture?.remove();
    this.lecture = new Lecture(/** @type {Element} */ (this.panel.root.parentNode), programme, place, {
      ...this.host,
      download: this.panel.host.download,
      onkey: (event) => this.press(event),
      onplace: (now) => this.remember(programme, now),
    });
    return this.lecture;
  }

  /** @type {(programme: Programme, place: Place | null) => void} */
  remember({ implied }, place) {
    const parts = location.search.slice(1).split("&");
    const query = parts.filter((part) => part && !OF_THE_LECTURE.includes(part.split("=")[0]));
    if (place) {
      tabStorage()[PLACE] = JSON.stringify(place);
      if (place.name !== implied) query.push(`lecture=${place.name}`);
      query.push(`slide=${place.index + 1}`);
      if (place.moved !== undefined) query.push(`moved=${encodeURIComponent(place.moved)}`);
    } else {
      this.hasPaused = Boolean(this.lecture);
      this.lecture = undefined;
    }
    history.replaceState(history.state, "", location.pathname + (query.length ? `?${query.join("&")}` : ""));
  }

  followAddress() {
    const query = new URLSearchParams(location.search);
    const asked = query.get("slide");
    if (asked === null) return this.lecture?.end();
    this.withProgramme((programme) => {
      const name = query.get("lecture") ?? programme.implied;
      const index = Number(asked) - 1;
      const slides = Object.hasOwn(programme.lectures, name) ? programme.lectures[name].slides : undefined;
      if (!slides) return this.refuse(programme, `There is no lecture “${name.slice(0, 20)}”.`);
      if (!slides[index])
        return this.refuse(programme, `There is no step “${asked.slice(0, 20)}”: the lecture has ${slides.length}.`);
      const moved = query.get("moved") ?? undefined;
      const { left } = this;
      const isReload = left?.name === name && left.index === index && isIn(programme, left);
      const stage = isReload ? left.stage : slides[index].stages.at(moved === undefined ? 0 : -1);
      this.host.leader?.resume(false);
      this.open(programme, { name, index, stage, moved });
    });
  }

  /** @type {(programme: Programme, why: string) => void} */
  refuse(programme, why) {
    const { state, live } = this.panel;
    this.lecture?.remove();
    this.remember(programme, null);
    const say = () => live.drawNotice(`${live.problem} ${why}`);
    if (state.link === null) state.addEventListener("settle", say, { once: true });
    else say();
  }

  async watch() {
    if (!this.lecture) return;
    const programme = await this.host.programme().catch(() => undefined); // The panel says that the server is away.
    if (programme && programme !== this.lecture?.programme) this.lecture?.update(programme);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (/** @type {Element} */ (event.target).closest?.(".lv-enlarged")) return;
    const isUsed = this.lecture ? this.pressInLecture(this.lecture, event) : this.pressOnPage(event);
    if (!isUsed) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @type {(lecture: Lecture, event: KeyboardEvent) => boolean} */
  pressInLecture(lecture, event) {
    const meaning = meaningOf(event);
    const panel = lecture.view?.panel;
    if (hidesAnswers(event)) panel?.veil(!panel.veiled);
    else if (typeof meaning === "number") lecture.turn(meaning);
    else if (meaning === "blank") lecture.blank();
    else if (meaning === "escape" && !lecture.uncover()) lecture.end();
    return Boolean(meaning);
  }

  /** @param {KeyboardEvent} event */
  pressOnPage(event) {
    const { panel, left } = this;
    const isForward = event.key === "PageDown" && parent === window;
    // A clicker's one button sends F5 and Escape in turn. On any other page, F5 still reloads.
    const resumes = meaningOf(event) === "resume" && left && this.hasPaused;
    if (this.chooser?.open && (isForward || event.key === "F5")) this.chooser.querySelector("button")?.click();
    else if (resumes) this.withProgramme((programme) => isIn(programme, left) && this.open(programme, left));
    else if (hidesAnswers(event) || (isForward && panel.presenting && panel.veiled)) panel.veil(!panel.veiled);
    else if (isForward && panel.presenting) this.choose();
    else return false;
    return true;
  }
}

/** @type {(programme: Programme, place: Place) => boolean} */
function isIn({ lectures }, { name, index, stage }) {
  return Boolean(lectures[name]?.slides[index]?.stages.includes(stage));
}
