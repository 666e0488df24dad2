// "Try this": the step that she is on. guide.py says what it asks, and marks her answers.

import { AnswerForm, drawVerdict } from "./answering.js";
import { button, changeDetector, element, mayTakeFocus } from "./dom.js";
import { LinePlacer } from "./placing.js";
import { markDone } from "./progress.js";

/**
 * @import { Frame } from "./client.js"
 * @import { Panel } from "./panel.js"
 * @typedef {Record<string, any>} Task As guide.py writes it.
 */

export class Guide {
  /** @type {Frame} */ frame = {};
  /** @type {LinePlacer | undefined} */ line;
  seen = ""; // The step whose outcome she has reached. That stays on show while she plays on.
  hasChanged = changeDetector();
  isHidden = false;
  wantsFocus = false;

  /**
   * @param {HTMLElement} parent
   * @param {Panel} panel
   */
  constructor(parent, panel) {
    this.panel = panel;
    /** @type {HTMLElement} */
    this.root = element("section", "lv-guide", parent);
    this.root.setAttribute("aria-label", "Try this");
    this.root.setAttribute("aria-live", "polite");
    panel.state.addEventListener("settle", (event) => this.finishMove(/** @type {CustomEvent} */ (event).detail.guide));
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.frame = frame;
    const task = this.latched(frame.guide);
    if (!this.hasChanged(task)) return;
    const hadFocus = this.root.matches(":focus-within");
    this.panel.root.classList.toggle("lv-guided", Boolean(task.link));
    this.hideAnswer(Boolean(task.is_hidden));
    this.root.replaceChildren();
    this.line?.remove();
    this.root.dataset.stage = task.stage ?? "";
    if (task.stage === "invitation") this.drawInvitation(task);
    else if (task.stage) this.drawTask(task);
    if (this.wantsFocus || hadFocus) this.takeFocus();
    else if (task.link && !this.panel.state.live && mayTakeFocus()) this.comeIntoView();
  }

  /** @type {(task: Task) => Task} */
  latched(task) {
    if (!task.link) {
      this.seen = "";
      return task;
    }
    // A hand that passes the goal may go on, so it counts only once she lets go.
    const isOnTheWay = task.stage === "near" || (task.stage === "see" && this.panel.state.live);
    const stage = isOnTheWay ? "do" : task.stage;
    if (stage === "see" && task.link !== this.seen) markDone(task.topic, task.number);
    const hasSeen = stage === "see" || (stage === "do" && task.link === this.seen);
    this.seen = hasSeen ? task.link : "";
    return { ...task, stage: hasSeen ? "see" : stage };
  }

  /** @param {Task} task */
  finishMove({ stage, link, show }) {
    if (stage === "near" && link !== this.seen) queueMicrotask(() => this.panel.state.replace("preset", show));
  }

  /** @param {boolean} isHidden */
  hideAnswer(isHidden) {
    if (isHidden !== this.isHidden) this.panel.veil(isHidden);
    this.isHidden = isHidden;
  }

  /** The button that she pressed has gone, so the keyboard carries on from the new words. */
  takeFocus() {
    this.wantsFocus = false;
    const words = /** @type {HTMLElement | null} */ (
      this.root.querySelector(".lv-outcome") ?? this.root.querySelector("p")
    );
    words?.setAttribute("tabindex", "-1");
    words?.focus({ preventScroll: true });
    this.comeIntoView();
  }

  /** If the page has to scroll for it, the page's heading goes altogether, and not by half. */
  comeIntoView() {
    const { screen } = this.panel;
    const before = screen.getBoundingClientRect().top;
    this.root.scrollIntoView({ block: "nearest" });
    if (screen.getBoundingClientRect().top >= before) return;
    screen.scrollIntoView({ block: "start" });
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {Task} task */
  drawInvitation({ ask, next }) {
    element("p", "", this.root, ask);
    button(this.root, "Try this, step by step", () => this.open(next), "lv-primary");
  }

  /** @param {Task} task */
  drawTask(task) {
    const { stage, title, number, count } = task;
    const heading = element("header", "", this.root);
    element("b", "", heading, stage === "ending" ? `${title}: remember` : `${title}: step ${number} of ${count}`);
    button(heading, "×", () => this.leave()).setAttribute("aria-label", "Leave the steps");
    element("p", "lv-ask", this.root, task.ask);
    if (stage === "see") this.drawOutcome(task);
    else if (task.has_strayed) this.drawWayBack(task);
    else if (stage === "predict") this.drawPrediction(task);
    else if (stage === "do") this.drawInstruction(task);
    if (task.answer && task.prediction.kind === "line" && !task.has_strayed) this.drawHerLine(task);
    this.drawMoves(task);
  }

  /** @param {Task} task */
  drawPrediction({ prediction, refused }) {
    const form = new AnswerForm(this.root, prediction, (text) => this.answer(text));
    if (refused) drawVerdict(this.root, { text: refused.why });
    if (refused && form.box) form.show(refused.answer);
    form.placeOn(this.panel.live.view.figures.get("fit"));
    this.line = form.placer;
  }

  /** @param {Task} task */
  drawHerLine({ prediction, answer }) {
    this.line = new LinePlacer(prediction.handles);
    this.line.show(answer);
    this.line.fix();
    this.line.attach(this.panel.live.view.figures.get("fit"));
  }

  /** @param {Task} task */
  drawInstruction(task) {
    element("p", "lv-do", this.root, task.do);
    button(this.root, "Do it for me", () => this.show(task.show));
  }

  /** @param {Task} task */
  drawWayBack({ link }) {
    element("p", "", this.root, "You have changed the view that this step is about.");
    button(this.root, "Bring it back", () => this.show(link), "lv-primary");
  }

  /** @param {Task} task */
  drawOutcome({ verdict, why }) {
    const outcome = element("div", "lv-outcome", this.root);
    if (verdict) drawVerdict(outcome, verdict);
    element("p", "", outcome, why);
  }

  /** @param {Task} task */
  drawMoves({ stage, previous, link, next, topic }) {
    const moves = element("div", "lv-buttons", this.root);
    if (previous) button(moves, "Back", () => this.open(previous));
    if (stage === "see") button(moves, "Again", () => this.open(link));
    if (next)
      button(moves, stage === "see" ? "Next" : "Skip", () => this.open(next), stage === "see" ? "lv-primary" : "");
    const { onward, linkTo } = this.panel.host;
    if (stage !== "ending" || !onward) return;
    const [title, address] = onward[topic];
    linkTo(element("a", "lv-primary", moves, `Next: ${title}`), address);
  }

  leave() {
    this.set("task", "0");
    if (this.frame.state.omit) this.set("omit", "");
  }

  /** Opens a step afresh. @param {string} link */
  open(link) {
    this.seen = "";
    if (this.frame.state.answer) this.set("answer", "");
    this.show(link);
  }

  /** @param {string} link */
  show(link) {
    this.wantsFocus = true;
    this.panel.state.replace("preset", link);
  }

  /** @param {string} text */
  answer(text) {
    this.set("answer", `${this.frame.state.task}:${text}`);
  }

  /** @type {(key: string, text: string) => void} */
  set(key, text) {
    this.wantsFocus = true;
    this.panel.state.act("set", key, text);
  }
}
