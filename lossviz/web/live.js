// A view that follows the state, redrawing at most once for each frame of the display.

import { FrameClient } from "./client.js";
import { button, changeDetector, element, typeset } from "./dom.js";
import { keyOf } from "./state.js";
import { View } from "./view.js";

const WORD_TIME = 100;
const OFFLINE = "The server cannot be reached, so the picture may be out of date. Trying again…";

export class LiveView {
  aim = null; // The main view's gives the slider that is likely to move.
  ondraw = () => {};
  onframes = () => {};
  onproblem = (text) => this.drawNotice(text);
  visible = true;
  online = true;

  constructor(root, { state, connection, loadPlotly, onenlarge }) {
    Object.assign(this, { root, state });
    this.notice = element("div", "lv-notice", root);
    this.notice.setAttribute("role", "alert");
    this.noticeChanged = changeDetector();
    this.view = new View(root, loadPlotly, (key, text) => state.act("set", key, text), onenlarge);
    this.client = new FrameClient(connection, {
      onproblem: (text) => this.onproblem(text),
      onframes: () => {
        this.onframes();
        this.schedule();
      },
      onconnection: (isUp) => {
        this.online = isUp;
        this.drawNotice();
        if (isUp) this.follow();
      },
    });
    this.listening = new AbortController();
    state.addEventListener("change", () => this.follow(), { signal: this.listening.signal });
  }

  follow(isBegun = false) {
    if (!this.visible && !isBegun) return;
    const request = this.state.request;
    if (!this.aim) delete request.settings.hover; // Only the main view shows what is pointed at.
    const key = keyOf(request);
    if (key !== this.key) [this.key, this.resume] = [key, ""];
    if (this.resume) request.settings.resume = this.resume;
    this.client.want(request, this.resume ? null : this.aim?.());
    this.schedule();
  }

  // An unfinished frame is taken up again, but not while a hand is still moving.
  carryOn({ resume }) {
    const key = this.key;
    this.pause = setTimeout(() => {
      if (key !== this.key) return;
      this.resume = resume;
      this.follow(true);
    }, this.state.live ? 300 : 0);
  }

  // The finished frame takes the first one's place, and frames can again be fetched ahead.
  finish(frame) {
    this.client.cache.set(this.key, frame);
    this.resume = "";
    this.follow();
  }

  schedule() {
    this.scheduled ??= requestAnimationFrame((time) => {
      this.scheduled = null;
      const next = this.client.next();
      if (next) this.draw(next, this.hasTimeForWords(time));
      else if (this.view.owesWords && this.hasTimeForWords(time)) this.view.drawWords();
      if (this.view.owesWords || (next && !next.isCurrent)) this.schedule();
      this.markIfStalled(Boolean(next));
    });
  }

  // Words and labels are much of a redraw's cost. If a drag drops frames, they follow ten times a second.
  hasTimeForWords(time) {
    const gap = time - this.lastTime;
    if (gap > 25 && gap < 2 * WORD_TIME) this.strainedUntil = time + 5 * WORD_TIME;
    this.lastTime = time;
    if (this.state.live && time < this.strainedUntil && time < this.wordedAt + WORD_TIME) return false;
    this.wordedAt = time;
    return true;
  }

  draw({ frame, isCurrent }, withWords) {
    this.frame = frame;
    this.root.classList.toggle("lv-blocked", Boolean(frame.error));
    if (!frame.error) this.view.draw(frame, withWords);
    this.drawNotice();
    this.ondraw(frame, isCurrent);
    clearTimeout(this.pause);
    if (isCurrent && frame.resume) this.carryOn(frame);
    else if (isCurrent && this.resume) this.finish(frame);
  }

  // A picture that has fallen behind its controls must not pass for the truth.
  markIfStalled(moved) {
    const waiting = this.client.trail.length > 0;
    if (moved || !waiting) {
      this.stalling = clearTimeout(this.stalling);
      this.root.removeAttribute("aria-busy");
    }
    if (waiting) this.stalling ??= setTimeout(() => this.root.setAttribute("aria-busy", true), 200);
  }

  // `problem` is about the last thing done, such as a refused file, and lasts until the next.
  drawNotice(problem = this.problem) {
    this.problem = problem;
    const { error, notice } = this.frame ?? {};
    const question = this.online && error?.options.length ? error : null;
    const usual = question ? "" : error?.text || notice || "";
    const text = this.online ? problem || usual : OFFLINE;
    if (!this.noticeChanged([text, question])) return;
    this.notice.replaceChildren();
    if (text) element("span", "", this.notice, text);
    if (question) this.ask(question); // Even beside a problem, which may be that an answer was refused.
    // On a phone, the reply to what was typed would be above the top of the screen.
    if (this.root.parentElement.querySelector("[type=text]:focus")) this.notice.scrollIntoView({ block: "nearest" });
  }

  ask({ text, key, options }) {
    element("span", "", this.notice, text);
    for (const [name, label] of options) {
      const option = button(this.notice, "", () => this.state.act("set", key, name));
      option.append(typeof label === "string" ? label : typeset(label));
    }
  }

  remove() {
    this.listening.abort();
    cancelAnimationFrame(this.scheduled);
    clearTimeout(this.pause);
    this.client.connection.close?.(this.client);
    this.view.remove();
  }
}
