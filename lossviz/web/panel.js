// The panel: a lesson's controls beside its live picture, with any details below.
//
// `host.connect(scene)` gives a connection, as client.js describes, and `host.loadPlotly()`
// a promise of Plotly. A host may also offer `upload(file, replaces)`, `download(name, request)`
// with its `downloads`, `details` and `onpresent(isOn)`, and may show `only` some controls.
// With `onward` and `linkTo(link, address)`, the last of the steps leads on to the next lesson.

import { Controls } from "./controls.js";
import { button, changeDetector, element, followTheme, mayTakeFocus } from "./dom.js";
import { enlarge } from "./enlarging.js";
import { Guide } from "./guide.js";
import { LiveView } from "./live.js";
import { PointEditor } from "./points.js";
import { restWhileMoving } from "./resting.js";
import { saveMenu } from "./saving.js";
import { State } from "./state.js";

export const hidesAnswers = ({ key, target, ctrlKey, metaKey, altKey }) =>
  key?.toLowerCase() === "h" && !(ctrlKey || metaKey || altKey) && !target.matches?.("textarea, select, [type=text]");

export class Panel {
  veiled = false;
  presenting = false;
  ondraw = () => {};
  onpresenting = () => {};
  uploads = 0; // How many have been begun.
  state = new State();
  changed = { buttons: changeDetector() };

  constructor(parent, host) {
    this.host = host;
    this.state.oneSliderAtATime = Boolean(host.oneSliderAtATime);
    this.root = element("div", "lv", parent);
    // A dialog, because a modal one covers the host's page and takes its keys when presenting.
    this.screen = element("dialog", "lv-screen", this.root);
    this.screen.setAttribute("aria-label", "Plots and their controls");
    this.screen.open = true;
    this.screen.oncancel = (event) => {
      event.preventDefault();
      this.present(false);
    };
    this.buildSide(element("div", "lv-side", this.screen));
    const stage = element("div", "lv-stage", this.screen);
    this.live = this.liveView(stage, host.scene);
    this.buildStage(stage);
    this.details = (host.details ?? []).map((each) => this.buildDetails(each));
    restWhileMoving(this.state, () => [...this.root.querySelectorAll(".lv-details"), ...(host.words?.() ?? [])]);
    followTheme(this.root, () => this.live.view.figures.forEach((figure) => figure.solid?.schedule()));
  }

  buildSide(side) {
    const main = element("div", "lv-inputs", side);
    this.guide = new Guide(side, this);
    this.more = element("details", "lv-more", side);
    element("summary", "", this.more, "More controls");
    this.more.ontoggle = () => this.root.classList.toggle("lv-expanded", this.more.open);
    this.places = { side: main, more: element("div", "lv-inputs", this.more) };
    this.moreButtons = element("div", "lv-buttons", this.more);
    this.buttons = element("div", "lv-buttons", side);
    this.tools = element("div", "lv-buttons lv-tools", side);
  }

  buildStage(stage) {
    const { state, live } = this;
    element("p", "lv-hidden-note", stage, "Make a prediction. H hides and reveals the answer.");
    const bar = element("div", "lv-bar");
    live.view.listings.before(bar);
    this.controls = new Controls(this, { ...this.places, bar: element("div", "lv-timeline", bar) });
    this.points = new PointEditor(state, live.view, bar);
    this.buildTools();
    live.aim = () => this.aim?.range.isConnected && { ...this.aim, at: this.aim.range.valueAsNumber };
    live.ondraw = (frame, isCurrent) => this.draw(frame, isCurrent);
    live.onframes = () => state.catchUp(live.client.cache);
    live.onproblem = (text) => {
      live.client.forgetWish(); // She may well try again.
      if (state.done.length || state.live) state.abandon();
      live.drawNotice(text);
    };
    state.addEventListener("change", () => queueMicrotask(live.onframes));
    state.addEventListener("change", () => stage.toggleAttribute("data-waiting", state.isWaiting));
    state.addEventListener("interrupt", () => (this.aim = null));
    state.addEventListener("settle", ({ detail }) => live.drawNotice(detail.values.notice.text));
  }

  liveView(parent, scene) {
    const { state, host } = this;
    const onenlarge = host.download && ((plot) => enlarge(this, scene, plot));
    return new LiveView(parent, { state, ...host, onenlarge, connection: host.connect(scene) });
  }

  buildTools() {
    this.presenter = button(this.tools, "Present", () => this.present(!this.presenting));
    this.presenter.hidden = this.host.canPresent === false;
    const listPlots = saveMenu(this.tools, this);
    this.state.addEventListener("settle", () => requestAnimationFrame(() => requestAnimationFrame(listPlots)));
  }

  // A view that is presented as it is leads on to the lectures.
  offerLectures(onclick) {
    this.presenter.after(button(null, "Lecture or class", onclick, "lv-lectures"));
  }

  // It asks for frames only while it is open and on screen.
  buildDetails({ title, scene, place, open }) {
    const box = Object.assign(element("details", "lv-details", this.root), { open });
    element("summary", "", box, title);
    this.controls.places[place] = element("section", "lv-inputs", box);
    const body = element("div", "", box);
    const live = this.liveView(body, scene);
    let inSight = false;
    const update = () => {
      live.visible = inSight && box.open;
      live.follow();
    };
    box.ontoggle = update;
    new IntersectionObserver((sightings) => {
      inSight = sightings.at(-1).isIntersecting;
      update();
    }).observe(body);
    update();
    return live;
  }

  draw(frame, isCurrent) {
    this.points.draw(frame, isCurrent);
    this.ondraw();
    if (!isCurrent) return; // The controls are ahead of this frame, under the visitor's hand.
    this.values = frame.values;
    this.controls.draw(frame);
    this.guide.draw(frame);
    this.root.classList.toggle("lv-untouched", !this.state.undos.length && !frame.state.chosen && !frame.state.edits);
    if (this.changed.buttons([frame.buttons, "seed" in frame.values, "edits" in frame.values])) this.drawButtons(frame);
    this.drawPresenting(frame.values.present.text === "1");
    if (this.aim === null) this.screen.querySelector(".lv-lead")?.aim(); // The likeliest to move.
  }

  drawButtons({ buttons, values }) {
    const anySeed = () => String(Math.floor(Math.random() * 1e6));
    this.buttons.replaceChildren();
    this.moreButtons.replaceChildren();
    for (const label of buttons) button(this.moreButtons, label, () => this.state.act("press", label));
    if (values.seed) button(this.moreButtons, "New sample", () => this.state.act("set", "seed", anySeed()));
    button(this.buttons, "Reset", () => this.state.replace("reset"));
    // Where points can be edited, Undo is among their tools. The slides file has no Python for it.
    if (!values.edits && !this.host.oneSliderAtATime) button(this.buttons, "Undo", () => this.state.undo(), "lv-later");
  }

  present(isOn) {
    if (this.host.onpresent) this.host.onpresent(isOn);
    else this.state.act("set", "present", isOn ? "1" : "0");
  }

  // Predict, then reveal: hides the curves, the cards and the sentence, and leaves the data.
  veil(isOn) {
    this.root.classList.toggle("lv-veiled", (this.veiled = isOn));
    for (const figure of this.live.view.figures.values()) figure.redraw();
  }

  drawPresenting(isOn) {
    if (isOn === this.presenting) return;
    this.presenting = isOn;
    this.presenter.textContent = isOn ? "Exit" : "Present";
    this.root.classList.toggle("lv-presenting", isOn);
    this.screen.inert = !mayTakeFocus(); // An inert dialog opens without taking it.
    this.screen.close();
    if (isOn) this.screen.showModal();
    else this.screen.open = true;
    this.screen.inert = false;
    if (isOn) this.onpresenting();
  }

  aimAt(slider) {
    if (slider.range === this.aim?.range) return;
    this.aim = slider;
    this.live.follow();
  }

  // Tells whether it worked. A null file clears the upload. The last one chosen wins.
  async upload(key, file) {
    const turn = ++this.uploads;
    this.live.drawNotice(file ? `Reading ${file.name}…` : "");
    try {
      const token = await this.host.upload(file, this.state.latest(key));
      if (turn === this.uploads || !file) this.state.replace("set", key, token);
      else await this.host.upload(null, token);
    } catch (error) {
      if (turn === this.uploads) this.live.drawNotice(error.message);
      return false;
    }
    return turn === this.uploads;
  }

  async attempt(task) {
    try {
      await task();
      return true;
    } catch (error) {
      this.live.drawNotice(error.message);
      return false;
    }
  }

  remove() {
    for (const part of [this.controls, this.live, ...this.details]) part.remove();
    this.root.remove();
  }
}
